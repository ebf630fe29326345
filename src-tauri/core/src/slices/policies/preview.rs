//! What an import would do, field by field. It is read off the events that the real decision would record.

use super::{
    book::{Entry, MandateUse},
    export::row,
    obstacles::{Uncollectable, obstacle},
};
use crate::slices::account::Effect;
use crate::{
    domain::{
        COOLING_OFF_DAYS, EventRecords, KnownRail, Person, Policy, PolicyFacts, PolicyId, PolicyStatus,
    },
    sheets::Value,
    slices::policies::book::COLUMNS,
};
use engine::{Event, Facts, Money, Result, Tag, Tally};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

const CHANGES_LISTED_MAX: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
pub struct FieldChange {
    pub policy: PolicyId,
    /// A column of the book.
    pub field: &'static str,
    /// Empty where there is no value.
    pub from: String,
    pub to: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
pub struct DefaultTaken {
    pub field: &'static str,
    pub value: String,
    pub policies: u32,
}

#[derive(Clone, Debug, Default, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ImportPreview {
    /// The first 10,000 changes to known policies.
    pub changes: Vec<FieldChange>,
    /// How many changes each field has, listed or not.
    pub changes_by_field: BTreeMap<&'static str, u32>,
    /// What new policies take where their row says nothing.
    pub defaults: Vec<DefaultTaken>,
    /// Of the file's policies, as they would be afterwards.
    pub uncollectable: Uncollectable,
    /// What it charges and credits for cover that is billed already, and what it lists for an admin to bill or not.
    pub charged: Tally,
    pub credited: Tally,
    pub listed: Tally,
    /// What a person must answer before the file is imported.
    pub question: Option<String>,
    /// The yearly premiums of new policies, and by how much those of the others would rise or fall.
    #[serde(skip)]
    pub premiums_moved: Tally,
}

/// What one row would do.
#[derive(Debug, Serialize)]
pub struct RowPreview {
    premium: Money,
    premium_moved: Money,
    /// A new policy's values. They are not listed, but an import is held to them.
    issued: Vec<FieldChange>,
    /// To its own policy, and to others that share its mandate.
    changes: Vec<FieldChange>,
    defaults: Vec<(&'static str, String)>,
    obstacle: Option<String>,
    effect: Effect,
}

/// A policy before a row's events and after them.
struct Comparison<'a> {
    before: Option<(Policy, &'a Person)>,
    policy: Policy,
    person: &'a Person,
}

impl<'a> Comparison<'a> {
    fn of(facts: &Facts<'a>, subject: &Tag, events: &'a [Event]) -> Result<Option<Self>> {
        let stream = facts.stream(subject)?;
        let (before, after) = (Policy::fold(&stream)?, Policy::fold(&stream.followed_by(events))?);
        let person_before = before.as_ref().map(|policy| facts.person(policy.record)).transpose()?.flatten();
        let mut own = events.iter().rev().filter(|event| event.subject == *subject);
        let person = own.find_map(|event| event.new_person()).or(person_before);
        Ok(after.zip(person).map(|(policy, person)| Self {
            before: before.zip(person_before),
            policy,
            person,
        }))
    }

    fn premium_moved(&self) -> Money {
        let after = self.policy.terms.yearly_premium();
        match self.before.as_ref().map(|(policy, _)| policy.terms.yearly_premium()) {
            Some(before) if before.currency == after.currency => {
                Money { cents: (after.cents - before.cents).abs(), ..after }
            }
            before => before.unwrap_or(after),
        }
    }

    fn changes(&self) -> Vec<FieldChange> {
        let (was, mut changes) =
            (self.before.as_ref().map(|(policy, person)| row(policy, person)), Vec::new());
        for (index, to) in row(&self.policy, self.person).into_iter().enumerate() {
            let from = was.as_ref().map_or(&Value::Empty, |was| &was[index]);
            if *from != to {
                let (policy, field) = (self.policy.id.clone(), COLUMNS[index].name);
                changes.push(FieldChange { policy, field, from: from.to_string(), to: to.to_string() });
            }
        }
        changes
    }
}

impl RowPreview {
    /// `None` for a row whose policy is erased.
    pub fn of(facts: &Facts, entry: &Entry, events: &[Event]) -> Result<Option<Self>> {
        let Some(own) = Comparison::of(facts, &entry.id.tag(), events)? else { return Ok(None) };
        let (mut issued, mut changes) = (Vec::new(), Vec::new());
        let subjects: BTreeSet<&Tag> = events.iter().map(|event| &event.subject).collect();
        for subject in subjects.into_iter().filter(|subject| subject.kind() == "policy") {
            if let Some(compared) = Comparison::of(facts, subject, events)? {
                let list = if compared.before.is_some() { &mut changes } else { &mut issued };
                list.extend(compared.changes());
            }
        }
        Ok(Some(Self {
            premium: own.policy.terms.premium(),
            premium_moved: own.premium_moved(),
            issued,
            changes,
            defaults: if own.before.is_none() { defaults(facts, entry, &own.policy) } else { Vec::new() },
            obstacle: obstacle(facts, &own.policy, Some(own.person))?,
            effect: Effect::of(facts, &entry.id, events)?,
        }))
    }
}

/// The mandate and account that a row would leave its policy with, which a person's correction may have decided.
/// A row that gives neither a new mandate nor any IBAN has none, since its policy moves with the mandate.
pub fn mandate_use(facts: &Facts, entry: &Entry, events: &[Event]) -> Result<Option<MandateUse>> {
    let Some(Comparison { before, policy, person }) = Comparison::of(facts, &entry.id.tag(), events)? else {
        return Ok(None);
    };
    let (Some(mandate), Some(iban)) = (&person.mandate_id, &person.iban) else { return Ok(None) };
    let is_new = before.is_none_or(|(_, was)| was.mandate_id != person.mandate_id || was.iban != person.iban);
    let in_use = matches!(policy.standing(facts.today()), PolicyStatus::InForce | PolicyStatus::Lapsed);
    let counts = in_use && (is_new || entry.states_iban());
    Ok(counts.then(|| MandateUse::new(mandate, iban.as_str(), entry.line, is_new)))
}

fn defaults(facts: &Facts, entry: &Entry, policy: &Policy) -> Vec<(&'static str, String)> {
    let terms = &policy.terms;
    let rail = facts.default_rail.map_or("none yet", |rail| rail.in_words());
    let all = [
        ("currency", !entry.states_currency(), terms.currency.to_string()),
        ("frequency", !entry.states_frequency(), terms.frequency.to_string()),
        ("status", !entry.states_status(), "in force".into()),
        ("paid_until", terms.paid_until.is_none(), "nothing was paid ahead".into()),
        ("ends_on", terms.ends_on.is_none(), "no end".into()),
        (
            "cooling_off_ends_on",
            terms.cooling_off_ends_on.is_none(),
            format!("{COOLING_OFF_DAYS} days after the start"),
        ),
        ("rail", terms.rail.is_none(), rail.into()),
    ];
    all.into_iter().filter_map(|(field, taken, value)| taken.then_some((field, value))).collect()
}

impl ImportPreview {
    pub fn add(&mut self, policy: &PolicyId, row: RowPreview) {
        let Effect { charged, credited, listed } = row.effect;
        for (sum, amount) in
            [(&mut self.charged, charged), (&mut self.credited, credited), (&mut self.listed, listed)]
        {
            sum.add(i64::from(amount.cents != 0), amount);
        }
        self.premiums_moved.add(1, row.premium_moved);
        for change in row.changes {
            *self.changes_by_field.entry(change.field).or_default() += 1;
            self.changes.extend((self.changes.len() < CHANGES_LISTED_MAX).then_some(change));
        }
        for (field, value) in row.defaults {
            match self.defaults.iter_mut().find(|taken| taken.field == field) {
                Some(taken) => taken.policies += 1,
                None => self.defaults.push(DefaultTaken { field, value, policies: 1 }),
            }
        }
        row.obstacle.into_iter().for_each(|cause| self.uncollectable.add(policy, row.premium, cause));
    }
}
