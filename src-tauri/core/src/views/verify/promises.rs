//! Money moves at most once, nothing owed vanishes, and everything is explained.

use super::{
    Breach, Finding, Halt,
    ledger::Ledger,
    receipts::{self, Receipts},
    stated,
};
use crate::{
    domain::{PolicyId, RunProgress, SubjectIds},
    payments::DiscrepancyEvent,
    registry::APPLICATION,
};
use engine::{Event, Map, Period, Result, Stream, Tag, store::Snapshot};
use std::collections::{BTreeMap, BTreeSet};

const PREMIUMS_PER_READ: usize = 2048;

pub(super) const CLOSINGS_BY_HAND: &[&str] = &["CaseSettledElsewhere", "CaseWrittenOff"];

/// What it remembers grows with runs, refunds and discrepancies, and not with premiums.
#[derive(Default)]
pub(super) struct Promises {
    policies: i64,
    policies_at_start: Map<Period, i64>,
    premiums: Map<Period, i64>,
    /// Policies on which a run failed. Each has a row of its own.
    set_aside: Map<Period, i64>,
    paid_twice: BTreeSet<Tag>,
    with_a_case: BTreeSet<Tag>,
    pub given_back_cents: BTreeMap<Tag, i64>,
    stated_cents: BTreeMap<PolicyId, i64>,
    receipts: Receipts,
}

impl Promises {
    /// Sees every event in the order of the log, before any subject is checked.
    pub fn in_order(&mut self, event: &Event) {
        let count = |counts: &mut Map<Period, i64>, by: i64| {
            event.subject.period().into_iter().for_each(|period| *counts.entry(period).or_default() += by);
        };
        self.receipts.in_order(event);
        match &*event.name {
            "PolicyIssued" => self.policies += 1,
            "PremiumFellDue" => count(&mut self.premiums, 1),
            "BillingFailed" => count(&mut self.set_aside, 1),
            "CollectionRunStarted" => count(&mut self.policies_at_start, self.policies),
            _ => {}
        }
    }

    pub fn of_subject(&mut self, stream: &Stream, listed: bool) -> Result<(), Finding> {
        if let Some(event) = stream.events.iter().find(|event| !APPLICATION.families.is_readable(event)) {
            let what = format!("has an event that cannot be read (event {}, {})", event.position, event.name);
            return Err(Finding::unexplained(&stream.tag, event.position, &what));
        }
        let belongs = |event: &Event| APPLICATION.families.belongs(event);
        if let Some(event) = stream.events.iter().find(|event| !belongs(event)) {
            let what =
                format!("has an event that does not belong there (event {}, {})", event.position, event.name);
            return Err(Finding::unexplained(&stream.tag, event.position, &what));
        }
        receipts::adds_up(stream, listed)?;
        let ledger = Ledger::of(stream)?;
        if !listed && is_owed(stream, &ledger) {
            let what = "is on no list, and no event took it off";
            return Err(Finding::about(&stream.tag, Breach::OwedVanished, what));
        }
        self.paid_twice.extend(ledger.paid_twice.then(|| stream.tag.clone()));
        if let Some((policy, cents)) = ledger.stated() {
            *self.stated_cents.entry(policy).or_default() += cents;
        }
        if let (Some(premium), Some(cents), false) = (ledger.gives_back, ledger.owed_cents, ledger.called_off)
        {
            *self.given_back_cents.entry(premium).or_default() += cents;
        }
        match stream.tag.kind() {
            "run" => self.of_run(stream)?,
            "discrepancy" => {
                for (_, DiscrepancyEvent::DiscrepancyFound { about, .. }) in stream.of().flatten() {
                    self.with_a_case.insert(about.clone());
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// A run that says it is done has looked at every policy there was, and each premium that it counts exists.
    fn of_run(&self, stream: &Stream) -> Result<(), Finding> {
        let (Ok(run), Some(period)) = (RunProgress::fold(stream), stream.tag.period()) else { return Ok(()) };
        let count = |counts: &Map<Period, i64>| counts.get(&period).copied().unwrap_or_default();
        let (policies, premiums) = (count(&self.policies_at_start), count(&self.premiums));
        let expected = policies - count(&self.set_aside)..=policies;
        let what = if run.finished && !expected.contains(&run.billing.policies()) {
            format!("is a run that accounts for {} of its {policies} policies", run.billing.policies())
        } else if run.billing.billed.count > premiums {
            format!("is a run that billed {} premiums, of which {premiums} exist", run.billing.billed.count)
        } else {
            return Ok(());
        };
        Err(Finding::about(&stream.tag, Breach::OwedVanished, &what))
    }

    /// Once every subject has been seen. Gives the number of second payments, each of which has a case.
    pub async fn across_subjects(&self, snapshot: &mut Snapshot) -> Result<i64, Halt> {
        self.receipts.sides_agree()?;
        if let Some(subject) = self.paid_twice.difference(&self.with_a_case).next() {
            let what = "was paid twice, and no case was opened";
            return Err(Finding::about(subject, Breach::MovedTwice, what).into());
        }
        let premiums: Vec<Tag> = self.given_back_cents.keys().cloned().collect();
        for premiums in premiums.chunks(PREMIUMS_PER_READ) {
            let streams = snapshot.subjects(premiums).await?;
            for premium in premiums {
                if Ledger::of(&streams[premium].stream(premium))?.most_paid_cents
                    < self.given_back_cents[premium]
                {
                    let what = "has more paid back than was collected";
                    return Err(Finding::about(premium, Breach::MovedTwice, what).into());
                }
            }
        }
        let mut runs: Vec<Period> = self.policies_at_start.keys().copied().collect();
        runs.sort_unstable();
        for (policy, &cents) in &self.stated_cents {
            stated::check(snapshot, &runs, policy, cents).await?;
        }
        Ok(self.paid_twice.len() as i64)
    }
}

fn is_owed(stream: &Stream, ledger: &Ledger) -> bool {
    let (mut ends, mut by_hand) = (None, false);
    for name in stream.events.iter().map(|event| &*event.name) {
        by_hand |= CLOSINGS_BY_HAND.contains(&name);
        let opened = crate::registry::duties().iter().find(|duty| duty.0 == name).map(|duty| duty.1);
        ends = opened.or(ends.filter(|ends: &&[&str]| !ends.contains(&name)));
    }
    ledger.is_outstanding() || (ends.is_some() && !by_hand)
}
