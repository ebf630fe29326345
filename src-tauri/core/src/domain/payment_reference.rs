//! The reference that a payer quotes: an ISO 11649 creditor reference, whose check digits their bank verifies.
//!
//! It holds the policy's id, so that a person can read it, and three digits that follow from the id. These tell `P-1`
//! from `P1`, and keep a mistyped reference from passing for a shorter one.

use super::{
    ids::PolicyId,
    search_terms::{Reference, plain},
};
use sha2::{Digest, Sha256};
use std::fmt;

const BODY_CHARACTERS_MAX: usize = 21;
const SEAL_DIGITS: usize = 3;
/// Starts the body for an id that does not fit, which is all digest.
const LONG: &str = "ZZ";

/// In upper case without spaces, with valid check digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PaymentReference(String);

fn remainder(body: &str, check: &str) -> Option<u32> {
    let mut values = body.chars().chain("RF".chars()).chain(check.chars()).map(|c| c.to_digit(36));
    values.try_fold(0, |rest, value| value.map(|it| (rest * if it < 10 { 10 } else { 100 } + it) % 97))
}

fn fits(plain_id: &str) -> bool {
    (1..=BODY_CHARACTERS_MAX - SEAL_DIGITS).contains(&plain_id.len())
}

impl PaymentReference {
    pub fn of(policy: &PolicyId) -> Self {
        Self::of_id(policy.as_str())
    }

    fn of_id(id: &str) -> Self {
        let seal = Sha256::digest(id)[..8].iter().fold(0_u64, |sum, byte| sum << 8 | u64::from(*byte));
        let body = match plain(id) {
            plain if fits(&plain) => format!("{}{:03}", plain.to_ascii_uppercase(), seal % 1000),
            _ => format!("{LONG}{:018}", seal % 10_u64.pow(18)),
        };
        let check = 98 - remainder(&body, "00").expect("it is letters and digits");
        Self(format!("RF{check:02}{body}"))
    }

    /// Any valid creditor reference, ours or not. The text has no spaces.
    pub fn read(text: &str) -> Option<Self> {
        let text = text.to_ascii_uppercase();
        let (check, body) = text.strip_prefix("RF")?.split_at_checked(2)?;
        let is_shaped =
            check.bytes().all(|c| c.is_ascii_digit()) && (1..=BODY_CHARACTERS_MAX).contains(&body.len());
        (is_shaped && remainder(body, check)? == 1).then_some(Self(text))
    }

    /// As files and QR codes hold it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn body(&self) -> &str {
        &self.0[4..]
    }

    /// The search term of the policies that it can be of.
    pub fn term(&self) -> String {
        match self.body() {
            body if body.len() == LONG.len() + 18 && body.starts_with(LONG) => format!("%{}", plain(body)),
            body => Reference::of(&body[..body.len().saturating_sub(SEAL_DIGITS)]).term(),
        }
    }

    /// The term that a policy needs because its id's own term does not follow from its reference.
    pub(super) fn further_term(id: &str) -> Option<String> {
        // Nearly every id is short and plain, and costs an import nothing here.
        let is_usual = fits(id)
            && id.is_ascii()
            && id.starts_with(|c: char| c.is_ascii_alphanumeric() && !matches!(c, 'Z' | 'z'));
        (!is_usual).then(|| Self::of_id(id).term()).filter(|term| term.starts_with('%'))
    }
}

/// In groups of four, as letters print it.
impl fmt::Display for PaymentReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups = (0..self.0.len()).step_by(4).map(|start| &self.0[start..self.0.len().min(start + 4)]);
        f.write_str(&Vec::from_iter(groups).join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{Person, terms_of};

    #[test]
    fn the_standard_s_own_example_is_valid_and_a_slip_is_not() {
        assert_eq!(PaymentReference::read("rf18539007547034").unwrap().to_string(), "RF18 5390 0754 7034");
        assert_eq!(PaymentReference::read("RF18539007547043"), None);
    }

    #[test]
    fn every_id_has_a_valid_reference_of_its_own_that_leads_back_to_it() {
        let ids = [
            "P1",
            "P-1",
            "000123",
            "Ü 1/2",
            "---",
            "ABC",
            "ZZ123456789012345",
            "0b9d6e1c-7a52-4f0e-9c1d-3e5f7a9b1c2d",
        ];
        let mut seen = Vec::new();
        for id in ids.map(|id| id.parse::<PolicyId>().unwrap()) {
            let reference = PaymentReference::of(&id);
            assert_eq!(PaymentReference::read(reference.as_str()).as_ref(), Some(&reference), "{id}");
            assert!(terms_of(&id.tag(), &Person::default()).contains(&reference.term()), "{id}");
            assert!(!seen.contains(&reference), "{id}");
            seen.push(reference);
        }
    }
}
