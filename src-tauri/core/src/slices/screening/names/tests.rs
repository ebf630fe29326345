use super::{Index, Name};
use crate::slices::screening::entry::Entry;

fn hits(screened: &str, listed: &str) -> bool {
    let index = Index::new(vec![Entry { names: vec![listed.into()], ..Entry::default() }]);
    !index.screener().matches(&Name::new(screened)).is_empty()
}

#[test]
fn a_name_is_found_however_it_is_written() {
    for screened in [
        "Vasily Primerov",
        "PRIMEROV, Vasily Ivanovich",
        "Dr. Wassilij Primerow",
        "Василий Примеров",
        "VasilyPrimerov",
        "Vasily Pirmerov",
        "Vas1ly Primer0v",
        "V.I. Primerov",
        "Primerov",
        "Vasily\u{200b} Prime\u{ad}rov",
        "Vasily and Anna Primerov",
    ] {
        assert!(hits(screened, "Vasily Ivanovich Primerov"), "{screened}");
    }
    for (screened, listed) in [
        ("Juergen Mustermann", "Jürgen Mustermann"),
        ("Abdulkarim Mithal", "Abdul Karim AL-MITHAL"),
        ("كريم مثال النموذج", "Karim Mithal Alnamudhaj"),
        ("Specimen Shipping Limited", "SPECIMEN SHIPPING S.A."),
        ("Specimenta Europe GmbH", "Specimenta"),
        ("P. Exampleton", "Philip Exampleton"),
        ("Philip Exampleton", "EXAMPLETON, P."),
    ] {
        assert!(hits(screened, listed), "{screened}");
    }
}

#[test]
fn one_shared_word_is_no_match() {
    for (screened, listed) in [
        ("Anna Primerov", "Vasily Primerov"),
        ("Vasily Obraztsov", "Vasily Primerov"),
        ("K. Primerov", "Vasily Primerov"),
        ("Victoria Example", "VICTORIA"),
        ("Example Trading Ltd", "Specimen Trading Ltd"),
        ("?", "-"),
    ] {
        assert!(!hits(screened, listed), "{screened}");
    }
}
