//! A customer as a bank file may describe them: the SEPA character set, countries, address and mandate.

use crate::domain::{Address, Bic, Person};
use chrono::Datelike;
use engine::{Date, Reason, Result};

pub const NAME_CHARACTERS_MAX: usize = 70;

const EEA: &str = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IS IT LI LT LU LV MT NL NO PL PT RO SE SI SK";
const SEPA_BEYOND_EEA: &str = "AD AL CH GB GI MC MD ME MK RS SM VA";

fn lists(countries: &str, iban: &str) -> bool {
    countries.split(' ').any(|country| iban.starts_with(country))
}

pub fn is_in_eea(iban: &str) -> bool {
    lists(EEA, iban)
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || "/-?:().,'+ ".contains(c)
}

/// Ids are never transliterated or cut: the bank would no longer know them.
pub fn is_identifier(text: &str) -> bool {
    (1..=35).contains(&text.len())
        && text.chars().all(is_allowed)
        && !(text.starts_with('/') || text.ends_with('/') || text.contains("//"))
}

/// Any text in the SEPA character set, cut to a length after it is transliterated.
pub fn plain(text: &str, characters_max: usize) -> String {
    let latin = deunicode::deunicode_with_tofu_cow(text, " ");
    let mut plain = String::with_capacity(latin.len());
    for c in latin.chars() {
        let c = match c {
            '&' => '+',
            '"' | '`' => '\'',
            '_' => '-',
            c if is_allowed(c) => c,
            _ => ' ',
        };
        if c != ' ' || !(plain.is_empty() || plain.ends_with(' ')) {
            plain.push(c);
        }
    }
    plain.truncate(characters_max);
    plain.truncate(plain.trim_end().len());
    plain
}

pub struct PostalAddress<'a> {
    pub street: String,
    pub postcode: String,
    pub town: String,
    pub country: &'a str,
}

impl<'a> PostalAddress<'a> {
    /// `None` without a town and a country, which banks demand of every address.
    pub fn new(address: &'a Address) -> Option<Self> {
        let line = |text: &Option<String>, most| plain(text.as_deref().unwrap_or_default(), most);
        let country = address.country.as_deref()?;
        let (street, postcode, town) =
            (line(&address.street, 70), line(&address.postcode, 16), line(&address.town, 35));
        let complete =
            !town.is_empty() && country.len() == 2 && country.bytes().all(|c| c.is_ascii_uppercase());
        complete.then_some(Self { street, postcode, town, country })
    }
}

pub struct Party<'a> {
    pub name: String,
    pub iban: &'a str,
    pub bic: Option<&'a str>,
    /// One of the two banks lies outside the EEA. The law then asks for the payer's address.
    pub beyond_eea: bool,
    pub address: Option<PostalAddress<'a>>,
    /// Its id and the day it was signed. Payouts need none.
    pub mandate: Option<(&'a str, Date)>,
}

impl<'a> Party<'a> {
    /// An address goes along only if one of the two banks lies outside the EEA.
    pub fn new(person: &'a Person, debited: bool, our_bank_in_eea: bool) -> Result<Self, Reason> {
        let iban = person.iban.as_ref().ok_or_else(|| Reason::new("no_account"))?.as_str();
        if !is_in_eea(iban) && !lists(SEPA_BEYOND_EEA, iban) {
            return Err(Reason::new("outside_sepa"));
        }
        let name = plain(person.name_on_account(), NAME_CHARACTERS_MAX);
        if name.is_empty() {
            return Err(Reason::new("name_unusable"));
        }
        let mandate = debited.then(|| mandate(person)).transpose()?;
        let (bic, beyond_eea) = (person.bic.as_ref().map(Bic::as_str), !(our_bank_in_eea && is_in_eea(iban)));
        let address = person.address.as_deref().filter(|_| beyond_eea).and_then(PostalAddress::new);
        if debited && beyond_eea && address.is_none() {
            return Err(Reason::new("address_needed"));
        } else if !is_in_eea(iban) && bic.is_none() {
            return Err(Reason::new("bic_needed"));
        }
        Ok(Self { name, iban, bic, beyond_eea, address, mandate })
    }
}

fn mandate(person: &Person) -> Result<(&str, Date), Reason> {
    match (person.mandate_id.as_deref(), person.mandate_signed_on) {
        (Some(id), Some(day)) if is_identifier(id) && (1900..=9999).contains(&day.year()) => Ok((id, day)),
        (Some(_), Some(_)) => Err(Reason::new("mandate_unusable")),
        _ => Err(Reason::new("no_mandate")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn names_in_any_script_stay_readable() {
        assert_eq!(plain("Jürgen Weiß & Søn", 70), "Jurgen Weiss + Son");
        assert_eq!(plain(" Иван\t<Петров> ", 70), "Ivan Petrov");
        assert_eq!(plain("王伟", 70), "Wang Wei");
        assert_eq!(plain("ßß ßß", 5), "ssss");
    }

    #[test]
    fn an_id_that_a_bank_would_refuse_is_known_beforehand() {
        assert!(is_identifier("M-2027/01 (a)"));
        for refused in ["", "M_1", "/M1", "M1/", "M//1", "Ä1", &"9".repeat(36)] {
            assert!(!is_identifier(refused), "{refused}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_comes_out_in_the_character_set(text in proptest::collection::vec(any::<char>(), 0..99)) {
            let plain = plain(&String::from_iter(text), 70);
            prop_assert!(plain.len() <= 70 && plain.chars().all(is_allowed) && plain.trim() == plain);
        }
    }
}
