//! Screening against cuts of the published lists, and against OpenSanctions' labelled pairs of names.

use crate::reference;
use owed_core::slices::screening::{Entry, Index, Name, read_lists};

/// Common given names and surnames of ten countries.
#[rustfmt::skip]
const ORDINARY: &[(&str, &str)] = &[
    ("Anna Maria Ursula Sabine Petra Monika Julia Laura Katrin Heike Peter Michael Thomas Andreas Wolfgang Klaus Jürgen Stefan Hans Jan",
     "Müller Schmidt Schneider Fischer Weber Meyer Wagner Becker Schulz Hoffmann Koch Bauer Richter Klein Wolf Neumann Schwarz Braun Krüger Lange"),
    ("Mary Sarah Susan Emma Helen Olivia Karen Claire Emily Jane John David James Paul Robert William Mark Richard Ian George",
     "Smith Jones Taylor Brown Williams Wilson Johnson Davies Robinson Wright Thompson Evans Walker White Roberts Green Hall Wood Clarke Murphy"),
    ("Marie Jeanne Catherine Nathalie Isabelle Sylvie Anne Camille Sophie Françoise Jean Pierre Michel Philippe Alain Nicolas Jacques Louis Daniel Éric",
     "Martin Bernard Thomas Petit Robert Richard Durand Dubois Moreau Laurent Simon Michel Lefebvre Leroy Roux David Bertrand Morel Fournier Girard"),
    ("Johanna Maria Anna Cornelia Sanne Lotte Marieke Ingrid Els Femke Jan Johannes Pieter Willem Hendrik Daan Kees Bram Dirk Joost",
     "de_Jong Jansen de_Vries van_den_Berg van_Dijk Bakker Visser Smit Meijer de_Boer Mulder de_Groot Bos Vos Peters Hendriks Dekker Brouwer Peeters Maes"),
    ("Maria Anna Giulia Francesca Rosa Angela Chiara Sara Paola Elena Giuseppe Giovanni Antonio Mario Luigi Francesco Marco Andrea Luca Paolo",
     "Rossi Russo Ferrari Esposito Bianchi Romano Colombo Ricci Marino Greco Bruno Gallo Conti De_Luca Mancini Costa Giordano Rizzo Lombardi Moretti"),
    ("María Carmen Ana Isabel Laura Cristina Marta Lucía Elena Pilar Antonio Manuel José Francisco David Juan Javier Daniel Carlos Miguel",
     "García Rodríguez González Fernández López Martínez Sánchez Pérez Gómez Martín Jiménez Hernández Ruiz Díaz Moreno Muñoz Álvarez Romero Alonso Navarro"),
    ("Maria Ana Joana Inês Beatriz Sofia Teresa Rita Catarina Margarida João José António Francisco Pedro Rui Tiago Nuno Paulo Miguel",
     "Silva Santos Ferreira Pereira Oliveira Costa Rodrigues Martins Jesus Sousa Fernandes Gonçalves Gomes Lopes Marques Alves Almeida Ribeiro Pinto Carvalho"),
    ("Anna Maria Katarzyna Małgorzata Agnieszka Barbara Ewa Zofia Joanna Magdalena Piotr Krzysztof Andrzej Tomasz Jan Paweł Michał Marcin Jakub Adam",
     "Nowak Kowalski Wiśniewski Wójcik Kowalczyk Kamiński Lewandowski Zieliński Szymański Woźniak Dąbrowski Kozłowski Mazur Jankowski Kwiatkowski Krawczyk Kaczmarek Zając Król Wieczorek"),
    ("Anna Eva Karin Kristina Lena Sara Kerstin Ingrid Emma Hanne Lars Mikael Anders Johan Erik Per Karl Jens Ole Nils",
     "Andersson Johansson Karlsson Nilsson Eriksson Larsson Olsson Persson Svensson Lindberg Jensen Nielsen Hansen Pedersen Larsen Olsen Berg Virtanen Korhonen Nieminen"),
    ("Jana Eva Hana Elena Ioana Ana Erzsébet Katalin Petra Lucie Jiří Jan Petr Josef Ion Andrei Gheorghe László István Ivan",
     "Novák Svoboda Novotný Dvořák Černý Procházka Popa Popescu Ionescu Radu Dumitru Stan Nagy Kovács Tóth Szabó Horváth Varga Horvat Ivanov"),
];

fn entries(files: &[&str]) -> Vec<Entry> {
    let paths: Vec<_> = files.iter().map(|file| reference(&format!("sanctions/lists/{file}"))).collect();
    read_lists(&paths, &Default::default()).unwrap().into_iter().flat_map(|edition| edition.entries).collect()
}

fn all_lists() -> Index {
    let eu = ["eu-fsf-1.1-cut.xml", "eu-fsf-1.1-cut.csv"];
    Index::new(entries(&[eu[0], eu[1], "un-consolidated-cut.xml", "ofac-sdn-cut.csv", "ofac-alt-cut.csv"]))
}

#[test]
fn every_entry_is_read() {
    let expected = std::fs::read_to_string(reference("sanctions/lists/expected.tsv")).unwrap();
    for line in expected.lines().skip(1) {
        let [files, count, names, ..] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let entries = entries(&files.split('+').collect::<Vec<_>>());
        assert_eq!(entries.len().to_string(), count, "{files}");
        // The UN's aliases are split here, and OFAC's weak ones are read, which that count leaves out.
        let read: usize = entries.iter().map(|entry| entry.names.len() + entry.weak_names.len()).sum();
        assert!(read >= names.parse().unwrap(), "{files}: {read} names");
    }
}

#[test]
fn every_listed_name_finds_its_entry() {
    let index = all_lists();
    let mut screener = index.screener();
    for entry in &index.entries {
        for name in &entry.names {
            assert!(
                screener.matches(&Name::new(name)).iter().any(|found| found.entry.id == entry.id),
                "{name}"
            );
        }
    }
}

/// The rules were tuned on the first, third, fifth … pair. Of the others, only the totals were ever looked at.
#[test]
fn the_labelled_pairs_are_told_apart() {
    let pairs = csv::Reader::from_path(reference("sanctions/pairs.csv")).unwrap().into_records();
    let judge = |pair: csv::StringRecord| {
        let index = Index::new(vec![Entry { names: vec![pair[2].into()], ..Entry::default() }]);
        (&pair[3] == "true", !index.screener().matches(&Name::new(&pair[1])).is_empty())
    };
    let judged: Vec<(bool, bool)> = pairs.map(Result::unwrap).map(judge).collect();
    let measure = |part: &str, skip: usize, step: usize| {
        let count = |kind| judged.iter().skip(skip).step_by(step).filter(|it| **it == kind).count() as f64;
        let (found, missed, false_hits) = (count((true, true)), count((true, false)), count((false, true)));
        let (recall, f1) = (found / (found + missed), 2.0 * found / (2.0 * found + missed + false_hits));
        println!("{part}: recall {recall:.3}, F1 {f1:.3}");
        (recall, f1)
    };
    measure("tuned on", 0, 2);
    measure("not tuned on", 1, 2);
    let (recall, f1) = measure("all", 0, 1);
    assert!(recall >= 0.92 && f1 > 0.814);
}

#[test]
fn fewer_than_one_in_a_thousand_ordinary_names_hit() {
    let index = all_lists();
    let (mut screener, mut names) = (index.screener(), Vec::new());
    for (given, surnames) in ORDINARY {
        let full = |given: &str| {
            surnames.split(' ').map(|it| format!("{given} {}", it.replace('_', " "))).collect::<Vec<_>>()
        };
        names.extend(given.split(' ').flat_map(full));
    }
    let hit =
        |name: &String| Some(format!("{name} ~ {}", screener.matches(&Name::new(name)).first()?.listed_name));
    let hits: Vec<String> = names.iter().filter_map(hit).collect();
    println!("{} of {} hit: {hits:#?}", hits.len(), names.len());
    assert!(hits.len() * 1000 < names.len());
}
