//! What a person needs beside a row: whose account it is, and what happens next.

mod next;
mod working;

pub use next::what_comes_next;
pub use working::{Step, entry_in_words, working};

use crate::{
    domain::{Address, Bic, Person, Policy, PolicyFacts, RowOwner, SubjectIds},
    payments::{Direction, Stage, Transfer},
    slices::bank_files::may_have_come_back,
};
use engine::{Date, Facts, Result, Tag};
use serde::Serialize;

/// As much of a stored message as anyone reads in a panel.
const MESSAGE_CHARACTERS_SHOWN: usize = 20_000;

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct AccountView {
    pub holder: String,
    pub name_on_account: String,
    pub masked_iban: Option<String>,
    pub bic: Option<Bic>,
    pub email: Option<String>,
    pub mandate_id: Option<String>,
    pub mandate_signed_on: Option<Date>,
    pub stripe_customer: Option<String>,
    pub stripe_payment_method: Option<String>,
    pub address: Option<Address>,
}

impl From<&Person> for AccountView {
    fn from(person: &Person) -> Self {
        let name_on_account = person.name_on_account().into();
        let person = person.clone();
        Self {
            holder: person.holder,
            name_on_account,
            masked_iban: person.iban.map(|iban| iban.masked()),
            bic: person.bic,
            email: person.email,
            mandate_id: person.mandate_id,
            mandate_signed_on: person.mandate_signed_on,
            stripe_customer: person.stripe_customer,
            stripe_payment_method: person.stripe_payment_method,
            address: person.address.map(|address| *address),
        }
    }
}

/// A payout has an account of its own. Any other row has its policy's.
///
/// A case must open even when it is one because its events cannot be read, so those give no account.
pub fn account_of<'a>(facts: &Facts<'a>, subject: &Tag) -> Result<Option<&'a Person>> {
    let stream = facts.stream(subject)?;
    let transfer = Direction::of(subject).and_then(|_| Transfer::fold(&stream).ok().flatten());
    let record = match (transfer.and_then(|payout| payout.account), facts.row(subject)?) {
        (Some(own), _) => Some(own),
        (None, row) => {
            let policy = row.and_then(|row| row.policy()).or_else(|| subject.policy());
            let stream = policy.map(|policy| facts.stream(&policy.tag())).transpose()?;
            stream.and_then(|stream| Policy::fold(&stream).ok().flatten()).map(|policy| policy.record)
        }
    };
    Ok(record.and_then(|record| facts.person(record).ok().flatten()))
}

/// An outside message as it came, unless it has been erased.
pub fn message_of(facts: &Facts, subject: &Tag) -> Result<Option<String>> {
    let received = facts
        .stream(subject)?
        .events
        .first()
        .copied()
        .filter(|_| matches!(subject.kind(), "message" | "bankcase"));
    let record = received.map(|event| facts.record(event.position)).transpose()?.flatten();
    let raw = record.and_then(|record| record.raw.as_deref());
    Ok(raw.map(|raw| raw.chars().take(MESSAGE_CHARACTERS_SHOWN).collect()))
}

/// What comes next for a refund or pay-back that is held up by a return which may be of its premium.
pub fn wait_for_a_pick(facts: &Facts, subject: &Tag) -> Result<Option<String>> {
    let payout =
        Direction::of(subject).and_then(|_| Transfer::fold(&facts.stream(subject).ok()?).ok().flatten());
    let Some(payout) = payout.filter(|payout| matches!(payout.stage(), Stage::Waiting(_))) else {
        return Ok(None);
    };
    let Some(premium) = &payout.premium else { return Ok(None) };
    let waits = may_have_come_back(premium, &facts.concerning(&payout.policy)?)?;
    Ok(waits.then(|| {
        format!("The payout waits until a person has said whether a return is of {}.", premium.id())
    }))
}
