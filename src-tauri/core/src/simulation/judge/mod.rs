//! The judge compares three things: what the providers really did, the log as plain JSON, and the stored lists.

mod model;

use super::outside::{Payment, Standing};
use crate::{
    office::Office,
    slices::lists::RowView,
    store::{Lane, List, State},
};
use model::{Debt, Model};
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
    let mut live = payments.iter().filter(|payment| payment.standing != Standing::Gone);
    live.try_for_each(|payment| require(seen.insert(&payment.key), &payment.key, "moved twice"))
}

/// Once the faults have stopped and all has come to rest.
pub async fn hold_court(
    office: &Office,
    payments: &[Payment],
    mails_taken: usize,
    rows: &[RowView],
    prints_log: bool,
) -> Result<Census, String> {
    let store = office.store();
    let log = store.log(0, i64::MAX).await.unwrap();
    if prints_log {
        let stamps = store.stamps(log.iter().map(|event| event.position).collect()).await.unwrap();
        for event in &log {
            eprintln!(
                "{} {} {} {} {}",
                event.position,
                stamps[&event.position].at,
                event.subject.id(),
                event.name,
                event.data
            );
        }
        payments.iter().for_each(|payment| eprintln!("{payment:?}"));
    }
    nothing_moved_twice(payments)?;
    let (mut model, mut census) = (Model::default(), Census::new());
    for event in &log {
        *census.entry(event.name.to_string()).or_default() += 1;
        let data = serde_json::from_str(&event.data).unwrap();
        model
            .read(&event.subject.id(), &event.name, &data)
            .map_err(|found| format!("{found} (event {})", event.position))?;
    }
    let sent = census.get("NoticeSent").copied().unwrap_or_default();
    require(sent <= mails_taken, "a notice", "counts as sent, and no mail server took it")?;
    let messages = log.iter().filter(|event| event.name == "MessageReceived").map(|event| event.position);
    let mut bodies = BTreeSet::new();
    for (position, record) in store.records(messages.collect()).await.unwrap() {
        require(
            bodies.insert(record.unwrap().raw),
            &format!("the message of event {position}"),
            "was stored twice",
        )?;
    }
    Court { model, payments, rows }.sit()?;
    match office.verify(None, &|_, _| ()).await.unwrap().finding {
        Some(finding) => Err(format!("the store fails its verification: {}", finding.message)),
        None => Ok(census),
    }
}

struct Court<'a> {
    model: Model,
    payments: &'a [Payment],
    rows: &'a [RowView],
}

impl Court<'_> {
    fn sit(&self) -> Verdict {
        for payment in self.payments {
            let owed = self.model.debts.get(&payment.key).map(|debt| debt.cents);
            require(owed == Some(payment.cents), &payment.key, "was tried for an amount that is not owed")?;
        }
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

    fn row(&self, id: &str) -> Option<&RowView> {
        self.rows.iter().find(|row| row.id == id)
    }

    fn is_a_case(&self, id: &str) -> bool {
        self.row(id).is_some_and(|row| row.lane == Lane::Attention)
    }

    fn moved(&self, id: &str) -> Option<&Payment> {
        self.payments.iter().find(|payment| payment.key == id && payment.standing == Standing::Moved)
    }

    fn may_rest(&self, row: &RowView) -> bool {
        let waits_for_a_case = || {
            (self.rows.iter()).any(|other| {
                other.policy == row.policy && other.outcome_unknown && other.lane == Lane::Attention
            })
        };
        let is_on_hold = || row.policy.as_ref().is_some_and(|id| self.model.policies[id.as_str()].held);
        row.lane == Lane::Attention
            || (row.id.starts_with("notice-lapse-warning") && is_on_hold())
            || matches!(row.state, State::Held | State::JoinedLate)
            || (row.list == List::Runs && row.id.as_str() > "2027-12")
            || (row.list == List::Runs && !row.overdue)
            || (row.list == List::Refunds && waits_for_a_case())
    }

    fn is_settled_or_listed(&self, id: &str, debt: &Debt) -> Verdict {
        let moved = self.moved(id).is_some();
        if !debt.paid.is_empty() {
            return require(moved, id, "counts as paid, and no money has moved");
        }
        require(debt.closed.is_some() || self.row(id).is_some(), id, "is owed and on no list")?;
        let seen_by_a_person = self.row(id).is_some() || debt.was_settled_by_hand();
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
                    let to_the_payer = payout.corrected || payers().any(|paid| paid.iban == payment.iban);
                    require(to_the_payer, payout_id, "went to an account that did not pay")?;
                    given += payment.cents;
                }
                None if by_hand || self.is_a_case(payout_id) => with_people += payout.cents,
                None => {}
            }
        }
        let flagged =
            self.model.doubted.contains(id) || payouts().any(|(id, _)| self.model.doubted.contains(id));
        let kept = self.moved(id).map_or(0, |payment| payment.cents) - given;
        require(given <= premium.cents && (kept >= 0 || flagged), id, "had more given back than was kept")?;
        let refund_is_open = self.row(&premium.policy).is_some() || premium.was_settled_by_hand();
        let owes_a_refund = self.model.policies[&premium.policy].cancelled && kept > with_people;
        require(!owes_a_refund || refund_is_open || flagged, id, "is kept although its policy was cancelled")
    }
}
