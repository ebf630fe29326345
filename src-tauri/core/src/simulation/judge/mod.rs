//! The judge compares three things: what the providers really did, the log as plain JSON, and the stored lists.

mod approvals;
mod bordereaux;
mod cover;
pub mod days;
pub mod journal;
mod letters;
mod methods;
mod model;
mod receipts;
mod sanctions;

pub use days::Calendar;

use super::{
    Trial,
    outside::{Fate, Payment},
    people::is_typed,
    world::LAST_NOTICE,
};
use crate::{
    domain::SubjectIds,
    payments::PREMIUMS,
    slice::Office,
    slices::{
        refunds::{CREDITS, REFUNDS},
        runs::RUNS,
    },
    views::lists::RowView,
};
use approvals::Approvals;
use engine::{
    Instant, Result,
    store::{Lane, State, Store},
};
use methods::Methods;
use model::{Debt, Model};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// How often each type of event was recorded.
pub type Census = BTreeMap<String, usize>;
pub type Verdict = Result<(), String>;

fn require(holds: bool, id: &str, otherwise: &str) -> Verdict {
    if holds { Ok(()) } else { Err(format!("{id} {otherwise}")) }
}

/// Asked after every step.
pub fn nothing_moved_twice(payments: &[Payment]) -> Verdict {
    let mut seen = BTreeSet::new();
    let mut live = payments.iter().filter(|payment| payment.standing != Fate::Gone);
    live.try_for_each(|payment| require(seen.insert(&payment.key), &payment.key, "moved twice"))
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap_or_default()
}

/// An event, with what its commit and its record say.
pub struct Entry {
    position: i64,
    at: Instant,
    /// The person who recorded it. An automation is none.
    by: Option<String>,
    pub id: String,
    pub name: String,
    pub data: Value,
    pub person: Value,
    has_note: bool,
    pub raw: Option<String>,
    /// The id of the mail that it requests.
    mail: Option<String>,
}

impl std::fmt::Display for Entry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { position, at, by, id, name, data, person, .. } = self;
        let iban = text(&person["iban"]);
        write!(f, "{position} {at} {} {id} {name} {data} {iban}", by.as_deref().unwrap_or("-"))
    }
}

/// The log after a position.
pub async fn entries(store: &Store, after: i64) -> Vec<Entry> {
    let log = store.log(after, i64::MAX).await.unwrap();
    let positions = || log.iter().map(|event| event.position).collect();
    let (stamps, mut records) =
        (store.stamps(positions()).await.unwrap(), store.records(positions()).await.unwrap());
    let entries = log.iter().map(|event| {
        let record = records.remove(&event.position).transpose().unwrap();
        let record = record.as_ref().map(crate::domain::Record::of).cloned().unwrap_or_default();
        let stamp = &stamps[&event.position];
        Entry {
            position: event.position,
            at: stamp.at,
            by: stamp.automation.is_none().then(|| stamp.actor.clone()),
            id: event.subject.id(),
            name: event.name.to_string(),
            data: serde_json::from_str(&event.data).unwrap(),
            person: serde_json::to_value(&record.person).unwrap(),
            has_note: record.note.is_some(),
            raw: record.raw,
            mail: event.tags.iter().find(|tag| tag.kind() == "mail").map(|tag| tag.name().into()),
        }
    });
    entries.collect()
}

pub struct Evidence<'a> {
    pub payments: &'a [Payment],
    pub mails_taken: Vec<String>,
    /// What the account really holds, and all that came in by transfer.
    pub bank: (i64, i64),
    pub rows: &'a [RowView],
    /// What a restore took out of the log.
    pub lost: &'a [Entry],
    pub closed: &'a [journal::ClosedMonth],
}

/// The final check, once the faults have stopped and no work is left.
pub(super) async fn hold_court(
    office: &Office,
    evidence: Evidence<'_>,
    trial: Trial,
) -> Result<Census, String> {
    let (Evidence { payments, mails_taken, bank, rows, lost, closed }, log) =
        (evidence, entries(office.store(), 0).await);
    if trial.prints_log {
        lost.iter().for_each(|entry| eprintln!("lost: {entry}"));
        log.iter().for_each(|entry| eprintln!("{entry}"));
        payments.iter().for_each(|payment| eprintln!("{payment:?}"));
    }
    nothing_moved_twice(payments)?;
    let (mut model, mut methods, mut approvals) =
        (Model::new(lost), Methods::default(), Approvals::default());
    let (mut census, mut messages) = (Census::new(), BTreeSet::new());
    let (mut covers, mut letters) = (cover::Covers::default(), letters::Letters::new(mails_taken));
    for entry in &log {
        *census.entry(entry.name.clone()).or_default() += 1;
        let is_new = entry.name != "MessageReceived" || messages.insert(&entry.raw);
        require(is_new, &entry.id, "was stored twice")
            .and_then(|()| model.read(&entry.id, &entry.name, &entry.data))
            .and_then(|()| covers.read(&entry.id, &entry.name, &entry.data))
            .and_then(|()| letters.read(entry))
            .and_then(|()| methods.read(entry))
            .and_then(|()| if trial.has_a_team() { approvals.read(entry, is_typed) } else { Ok(()) })
            .map_err(|found| format!("{found} (event {})", entry.position))?;
    }
    sanctions::held_back_every_listed_payee(&log)?;
    bordereaux::add_up_to_the_journal(office, &log, rows).await?;
    covers.are_accounted_for(|id| rows.iter().any(|row| row.id == id))?;
    letters.were_all_opened()?;
    receipts::are_accounted_for(&log, bank, |id| rows.iter().any(|row| row.id == id))?;
    let court = Court { model, methods, payments, rows, lost };
    court.sit()?;
    if trial.flaw.is_none() {
        let policies = court.model.policies.keys().map(String::as_str).collect();
        journal::Ledger { office, closed, rows, bank_cents: bank.0 }.is_right(policies).await?;
    }
    match office.verify(None, &|_, _| ()).await.unwrap().finding {
        Some(finding) => Err(format!("the store fails its verification: {}", finding.message)),
        None => Ok(census),
    }
}

struct Court<'a> {
    model: Model,
    methods: Methods,
    payments: &'a [Payment],
    rows: &'a [RowView],
    lost: &'a [Entry],
}

impl Court<'_> {
    fn sit(&self) -> Verdict {
        for payment in self.payments {
            let was_owed =
                self.model.debts.get(&payment.key).is_some_and(|debt| debt.amounts.contains(&payment.cents));
            // A credit may have gone against it at another moment than in the time that a restore took away.
            let is_flagged = payment.standing == Fate::Gone || self.model.doubted.contains(&payment.key);
            // What a restore took away need not be known again if it moved nothing, or while it waits for a person.
            let waits = self.row(&payment.key).is_some() || self.refund_is_open(&payment.key);
            let forgotten = self.was_lost(&payment.key, "Requested") && (is_flagged || waits);
            require(was_owed || forgotten, &payment.key, "was tried for an amount that is not owed")?;
        }
        self.model.policies.keys().try_for_each(|policy| self.got_back_no_more_than_it_paid(policy))?;
        for (id, debt) in &self.model.debts {
            self.is_settled_or_listed(id, debt)?;
            if id.starts_with("collection-") {
                self.is_given_back_rightly(id, debt)?;
            }
        }
        self.model
            .unanswered
            .iter()
            .try_for_each(|id| require(self.row(id).is_some(), id, "is owed and on no list"))?;
        self.model.is_billed_through("2027-11")?;
        self.rows
            .iter()
            .try_for_each(|row| require(self.may_rest(row), &row.id, "is neither settled nor with a person"))
    }

    fn was_lost(&self, id: &str, ending: &str) -> bool {
        self.lost.iter().any(|entry| entry.id == id && entry.name.ends_with(ending))
    }

    fn refund_is_open(&self, payout: &str) -> bool {
        let policy = payout.strip_prefix("payout-refund-").and_then(|rest| rest.split('-').next());
        let premium = payout.replacen("payout-refund", "collection", 1);
        policy.is_some_and(|policy| self.row(policy).is_some()) || self.model.doubted.contains(&premium)
    }

    /// By all routes together. A premium that came back after it was given back has its case.
    fn got_back_no_more_than_it_paid(&self, policy: &str) -> Verdict {
        let own = || {
            self.model
                .debts
                .iter()
                .filter(|(id, debt)| debt.policy == policy && !id.starts_with("payout-claim"))
        };
        let (mut paid, mut given) = (self.model.paid_outside_at_most(policy), 0);
        for (id, debt) in own() {
            let moved = self.moved(id).map(|payment| payment.cents);
            let has_a_case =
                || own().any(|(id, payout)| payout.gives_back.is_some() && self.model.doubted.contains(id));
            match id.starts_with("payout-") {
                true => given += moved.unwrap_or(0),
                // The case is about the payment that came back, though a credit may have reduced the premium since.
                false if debt.came_back && has_a_case() => paid += debt.cents.max(debt.most_paid_cents),
                false if debt.was_settled_by_hand() => paid += debt.cents,
                false => paid += moved.unwrap_or(0),
            }
        }
        require(given <= paid, policy, "got back more than it paid")
    }

    fn row(&self, id: &str) -> Option<&RowView> {
        self.rows.iter().find(|row| row.id == id)
    }

    fn is_a_case(&self, id: &str) -> bool {
        self.row(id).is_some_and(|row| row.lane == Lane::Attention)
    }

    fn is_held(&self, id: &str) -> bool {
        self.row(id).is_some_and(|row| row.state == State::Held)
    }

    fn moved(&self, id: &str) -> Option<&Payment> {
        self.payments.iter().find(|payment| payment.key == id && payment.standing == Fate::Moved)
    }

    fn may_rest(&self, row: &RowView) -> bool {
        let waits_for_a_case = || {
            (self.rows.iter()).any(|other| {
                other.policy == row.policy && other.outcome_unknown && other.lane == Lane::Attention
            })
        };
        let is_on_hold = || row.policy.as_ref().is_some_and(|id| self.model.policies[id.as_str()].held);
        let premium_cases =
            || self.rows.iter().filter(|it| it.list == PREMIUMS && it.lane == Lane::Attention);
        let waits_behind_a_stop = || {
            let mut pairs = premium_cases().filter_map(|case| case.policy.as_ref().zip(row.policy.as_ref()));
            pairs.any(|(one, other)| self.methods.are_shared(one.as_str(), other.as_str()))
        };
        // A bank cannot be asked, so whether a held premium was debited in a restore's gap comes up at its release.
        // So does what became of a charge that got no answer, since a hold forbids the resend that would tell. And one
        // that was held while it was at an earlier rail is asked about at its policy's once more.
        let waits_for_a_release = || {
            self.rows.iter().any(|held| {
                let may_be_lost =
                    held.rail == Some(crate::rails::sepa::NAME) && self.model.may_be_in_a_lost_file(&held.id);
                (held.list == PREMIUMS && held.state == State::Held && held.policy == row.policy)
                    && (may_be_lost || held.outcome_unknown || self.model.is_at_an_earlier_rail(held))
            })
        };
        // A rail is asked about a case from before a restore when a person retries it.
        let waits_for_a_retry = || {
            premium_cases()
                .any(|case| case.policy == row.policy && self.model.may_have_left_in_the_gap(&case.id))
        };
        row.lane == Lane::Attention
            || (row.list == PREMIUMS && row.state == State::Waiting && waits_behind_a_stop())
            || (["notice-lapse-warning", "notice-payment-request"].iter().any(|it| row.id.starts_with(it))
                && (is_on_hold() || row.next_at > LAST_NOTICE.parse().ok()))
            || matches!(row.state, State::Held | State::JoinedLate)
            || (row.list == PREMIUMS && row.rail == Some(crate::rails::transfer::NAME))
            || (row.list == RUNS && row.id.as_str() > "2027-12")
            || (matches!(row.subject.kind(), "sanctions" | "hit") && row.state == State::Waiting)
            // Nobody sends a bordereau here, and the next is always to come.
            || matches!(row.subject.kind(), "bordereau" | "cession")
            || (row.list == RUNS && !row.overdue)
            || (matches!(row.list, REFUNDS | CREDITS) && waits_for_a_case())
            || (row.list == CREDITS && waits_for_a_retry())
            || (row.list == CREDITS && is_on_hold() && waits_for_a_release())
    }

    fn is_settled_or_listed(&self, id: &str, debt: &Debt) -> Verdict {
        let moved = self.moved(id).is_some();
        if !debt.paid.is_empty() {
            return require(moved, id, "counts as paid, and no money has moved");
        }
        require(
            debt.closed.is_some() || debt.cents == 0 || self.row(id).is_some(),
            id,
            "is owed and on no list",
        )?;
        // A refund that was withdrawn before the rail of the gap could be asked has a case that says so.
        let has_a_case = self.was_lost(id, "Rerouted") && self.model.doubted.contains(id);
        let seen_by_a_person = self.row(id).is_some() || debt.was_settled_by_hand() || has_a_case;
        require(!moved || seen_by_a_person, id, "has moved money, and nobody knows")
    }

    fn is_given_back_rightly(&self, id: &str, premium: &Debt) -> Verdict {
        let payouts =
            || self.model.debts.iter().filter(|(_, payout)| payout.gives_back.as_deref() == Some(id));
        let (mut given, mut with_people) = (0, 0);
        for (payout_id, payout) in payouts() {
            let by_hand = payout.closed.as_deref().is_some_and(|how| !how.ends_with("Withdrawn"));
            match self.moved(payout_id) {
                Some(payment) => {
                    let payers = || self.payments.iter().filter(|paid| paid.key == id);
                    let corrected = payout.corrected || self.was_lost(payout_id, "AccountCorrected");
                    let to_the_payer = corrected || payers().any(|paid| paid.iban == payment.iban);
                    require(to_the_payer, payout_id, "went to an account that did not pay")?;
                    given += payment.cents;
                }
                None if by_hand || self.is_a_case(payout_id) || self.is_held(payout_id) => {
                    with_people += payout.cents
                }
                None => {}
            }
        }
        let flagged =
            self.model.doubted.contains(id) || payouts().any(|(id, _)| self.model.doubted.contains(id));
        let kept = self.moved(id).map_or(0, |payment| payment.cents) - given;
        // A refund is what was collected, which is more than was billed if a lost run had billed more.
        let collected = if self.model.doubted.contains(id) { premium.most_paid_cents } else { 0 };
        require(
            given <= premium.amounts.last().copied().unwrap_or(0).max(collected) && (kept >= 0 || flagged),
            id,
            "had more given back than was kept",
        )?;
        let refund_is_open = self.row(&premium.policy).is_some() || premium.was_settled_by_hand();
        let owes_a_refund = self.model.policies[&premium.policy].cancelled && kept > with_people;
        require(!owes_a_refund || refund_is_open || flagged, id, "is kept although its policy was cancelled")
    }
}
