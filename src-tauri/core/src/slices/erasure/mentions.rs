//! Finds the unmatched messages and bank entries that mention one person.

use super::{ErasureRefusal, Shared};
use crate::{
    domain::{Person, PolicyFacts, PolicyId, RowOwner, SubjectIds},
    payments::receipt::Receipt,
    slices::inbox::InboxEvent,
};
use engine::{Facts, RecordId, Result, Stream, Tag, store::Lane};
use serde_json::value::RawValue;
use std::collections::BTreeSet;

/// A shorter text, such as a first name alone, would be found in everybody's messages.
const CHARACTERS_MIN: usize = 6;

/// Every name, account and email address that a person has had, as others may write them.
#[derive(Debug, Default)]
pub struct Identifiers(pub Vec<String>);

impl Identifiers {
    pub(super) fn of<'a>(versions: impl Iterator<Item = &'a Person>) -> Self {
        let mut texts = BTreeSet::new();
        for person in versions {
            texts.extend(
                std::iter::once(&person.holder)
                    .chain(&person.account_holder)
                    .flat_map(|name| spellings(name)),
            );
            let ids = [&person.email, &person.stripe_customer, &person.stripe_payment_method];
            texts.extend(ids.into_iter().flatten().cloned());
            texts.extend(person.iban.iter().map(|iban| iban.as_str().to_owned()));
        }
        Self(texts.into_iter().filter(|text| text.chars().count() >= CHARACTERS_MIN).collect())
    }

    /// Only whole words count: Anna Berg is not in "Anna Bergmann", "Johanna Berg" or "Anna Berg-Olsen".
    fn is_in(&self, text: &str) -> bool {
        // In JSON, a line break before a name is written with a letter.
        let text = text.replace("\\n", " ").replace("\\t", " ").to_lowercase();
        self.0.iter().map(|identifiers| identifiers.to_lowercase()).any(|identifiers| {
            let joiners = match () {
                _ if identifiers.contains('@') => "._+-",
                _ if identifiers.contains(' ') => "-'’",
                _ => "",
            };
            text.match_indices(&identifiers).any(|(at, _)| {
                !goes_on(text[..at].chars().rev(), joiners)
                    && !goes_on(text[at + identifiers.len()..].chars(), joiners)
            })
        })
    }

    /// A part of a bank import is a JSON list, with an item for each thing that the bank said.
    pub fn taken_out_of(&self, part: &str) -> String {
        let mut items: Vec<&RawValue> = serde_json::from_str(part).unwrap_or_default();
        items.retain(|item| !self.is_in(item.get()));
        serde_json::to_string(&items).expect("it was JSON before")
    }
}

/// Whether a word goes on with these characters, at once or after one that joins its parts.
fn goes_on(mut beside: impl Iterator<Item = char>, joiners: &str) -> bool {
    let next = beside.next();
    let next = if next.is_some_and(|next| joiners.contains(next)) { beside.next() } else { next };
    next.is_some_and(char::is_alphanumeric)
}

/// Banks write names in capitals, without accents or with "ue" for "ü", and some put the surname first.
fn spellings(name: &str) -> Vec<String> {
    let turned =
        name.rsplit_once(' ').map(|(given, last)| [format!("{last} {given}"), format!("{last}, {given}")]);
    let spelt = |name: String| {
        let capitals = name.to_uppercase();
        let german = capitals.replace('Ä', "AE").replace('Ö', "OE").replace('Ü', "UE");
        [deunicode::deunicode(&name), deunicode::deunicode(&german), capitals, name]
    };
    turned.into_iter().flatten().chain([name.to_owned()]).flat_map(spelt).collect()
}

/// The outside text that is a person's, although it was matched to no payment of theirs.
#[derive(Debug, Default)]
pub struct Mentions {
    pub records: Vec<RecordId>,
    /// Parts of bank imports, which hold other people's entries too.
    pub parts: Vec<Shared>,
    /// The payouts that gave back receipts among them.
    pub pay_backs: Vec<Tag>,
}

impl Mentions {
    /// The kinds of subject that hold such text.
    pub const KINDS: [&str; 6] = ["feed", "message", "bankcase", "bankpart", "receipt", "bankdebit"];

    /// Finds the person's mentions. Erasure must wait while one is still open, as it cannot be found without the name.
    /// A part of an import has no row, and counts as open while `importing`.
    pub fn among(
        facts: &Facts,
        (policy, identifiers): (&PolicyId, &Identifiers),
        candidates: &[Tag],
        importing: bool,
    ) -> Result<Self> {
        let mut mentions = Self::default();
        for stream in facts.streams(candidates.iter().cloned())? {
            let (naming, row) = (naming(facts, &stream, identifiers), facts.row(&stream.tag)?);
            // A matched message is erased with the policy that it was matched to, even if that is a namesake's.
            let matched = stream.of::<InboxEvent>().flatten().any(
                |(_, happened)| matches!(happened, InboxEvent::MessageTranslated { about } if !about.is_empty()),
            );
            let another_s = row.as_ref().and_then(|row| row.policy()).is_some_and(|other| other != *policy);
            let receipt = Receipt::fold(&stream)?;
            if naming.is_empty()
                || matched
                || another_s
                || receipt.as_ref().is_some_and(Receipt::is_on_a_policy)
            {
                continue;
            } else if row.map_or(importing, |row| row.lane != Lane::Closed) {
                let what = format!("{}, which has the holder's name or account in it,", stream.tag.id());
                return Err(ErasureRefusal::SomethingStillOpen(what).into());
            }
            for payout in super::receipts::pay_backs(facts, receipt.as_ref())? {
                mentions.records.extend(payout.events.iter().map(|event| event.position));
                mentions.pay_backs.push(payout.tag);
            }
            let first = stream.events[0].position;
            if stream.tag.kind() == "bankpart" {
                mentions.parts.push(Shared { subject: stream.tag, record: first });
            } else if naming.contains(&first) || receipt.is_some() {
                mentions.records.extend(stream.events.iter().map(|event| event.position));
            } else {
                mentions.records.extend(naming);
            }
        }
        Ok(mentions)
    }
}

fn naming(facts: &Facts, stream: &Stream, identifiers: &Identifiers) -> Vec<RecordId> {
    let names = |id: &RecordId| {
        let record = facts.record(*id).ok().flatten();
        record.is_some_and(|record| record.raw.iter().chain(&record.note).any(|text| identifiers.is_in(text)))
    };
    stream.events.iter().map(|event| event.position).filter(names).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_name_or_address_is_hers() {
        let email = Some("anna@example.com".into());
        let anna = Person { holder: "Anna Bürg".into(), email, ..Person::default() };
        let identifiers = Identifiers::of([&anna].into_iter());
        for hers in [
            "ANNA BÜRG",
            "Premium of Anna Burg.",
            "BUERG, ANNA · 12.00",
            r#""Hi\nAnna Bürg""#,
            "<anna@example.com>",
        ] {
            assert!(identifiers.is_in(hers), "{hers}");
        }
        for other in
            ["Anna Bürgmann", "Johanna Bürg", "Anna Bürg-Olsen", "jo.anna@example.com", "anna@example.com.au"]
        {
            assert!(!identifiers.is_in(other), "{other}");
        }
    }
}
