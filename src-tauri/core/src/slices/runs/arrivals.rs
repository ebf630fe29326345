//! Instalments that their run did not bill. That of a new policy is billed at once. That of one that joined late, was
//! reinstated or has paid a part is billed when an admin says so.

use super::{
    ARRIVALS, RunRefusal,
    balance::carry_the_balance,
    bill::{as_before_the_restore, on_its_first_rail, premium},
    gap::GapFacts,
    overtakes,
};
use crate::{
    domain::{Exclusion, PolicyFacts, Record, SubjectIds, month_tags},
    payments::{LostActsFacts, Premium, TransferEvent},
    slice::{Act, ActionKind, Bulk, Operation::RunCollections, ReasonRule},
    slices::account::{Account, ArrivalEvent, compare},
};
use engine::{
    Command, Decision, Facts, Family, Money, Reason, Result, Role, Stream, Tag, deadline,
    store::{Lane, Queue, Row, State},
};

pub(super) const TO_BILL: Queue = Queue::named("arrivals");
pub(super) const HOURS_TO_DECIDE: i64 = 7 * 24;

const ON_ARRIVALS: Bulk = Bulk::Lists(&[ARRIVALS]);

pub const ACTIONS: &[ActionKind] = &[
    ActionKind {
        explains: "The cover is billed and collected. Make sure that it was not billed elsewhere.",
        reason: ReasonRule::NotAsked,
        button: Some(1),
        not_meant: &["NotAnArrival"],
        ..ActionKind::new("bill", "Bill", RunCollections, ON_ARRIVALS, bill)
    },
    ActionKind {
        explains: "The cover is waived, and never collected by Owed.",
        button: Some(1),
        not_meant: &["NotAnArrival"],
        ..ActionKind::new("do-not-bill", "Do not bill", RunCollections, ON_ARRIVALS, dismiss)
    },
];

/// The row of a collection that has not fallen due.
pub fn arrival_row(stream: &Stream) -> Result<Option<Row>> {
    let opened = |amount, at| Row {
        amount,
        owner: stream.tag.policy().map(|policy| policy.tag()),
        period: stream.tag.period(),
        ..Row::new(ARRIVALS, at)
    };
    let to_bill =
        |amount, at| Row { late_at: Some(deadline(at, 24)), next: Some((TO_BILL, at)), ..opened(amount, at) };
    let to_decide = |amount, at| Row {
        state: State::JoinedLate,
        late_at: Some(deadline(at, HOURS_TO_DECIDE)),
        ..opened(amount, at)
    };
    let mut row = None;
    for member in stream.of::<ArrivalEvent>() {
        row = match *member?.1 {
            ArrivalEvent::FirstPremiumOwed { amount, at } => Some(to_bill(amount, at)),
            ArrivalEvent::BillingFailed { at } => Some(to_bill(Money::NONE, at)),
            ArrivalEvent::PolicyJoinedLate { amount, at } => Some(to_decide(amount, at)),
            ArrivalEvent::InstalmentListedAgain { amount, at } => row.map(|row: Row| match row.lane {
                Lane::Closed => Row { reason: row.reason, ..to_decide(amount, at) },
                _ => Row { amount, ..row },
            }),
            ArrivalEvent::InstalmentLeftOut { why, amount, at, terms_lost } => {
                let code = match why {
                    _ if terms_lost => "terms_lost",
                    Exclusion::PartlyPaid => "partly_paid",
                    Exclusion::Lapsed | Exclusion::Ended => "reinstated",
                    _ => "cover_not_billed",
                };
                Some(Row { reason: Some(Reason::new(code)), ..to_decide(amount, at) })
            }
            ArrivalEvent::ArrivalNotBilled { .. } => row.map(|row: Row| row.closed(State::Withdrawn)),
        };
    }
    Ok(row.filter(|_| stream.of::<TransferEvent>().next().is_none()))
}

pub struct BillArrival {
    pub subject: Tag,
}

impl Command for BillArrival {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let (policy, period) =
            self.subject.policy().zip(self.subject.period()).ok_or(RunRefusal::NotAnArrival)?;
        let stream = facts.stream(&self.subject)?;
        let by_an_admin = match ArrivalEvent::latest(&stream)? {
            Some(ArrivalEvent::ArrivalNotBilled { .. }) | None => return Err(RunRefusal::NotAnArrival.into()),
            Some(arrival) => arrival.awaits_an_admin(),
        };
        by_an_admin.then(|| facts.actor.require(&[Role::Admin])).transpose()?;
        let account = Account::of(facts, &policy, &[])?;
        let policy = &account.policy;
        if by_an_admin && facts.has_lost_its_instalments(policy)? {
            return Err(RunRefusal::TermsLostInRestore.into());
        }
        let due_at = facts.schedule()?.runs.get(&period).map_or(facts.now, |run| run.due_at.max(facts.now));
        let owed = account.to_bill(policy, period, by_an_admin);
        let stands_for_its_run = ArrivalEvent::stands_for_its_run(&stream)?;
        let as_then =
            stands_for_its_run.then(|| on_its_first_rail(facts, policy, period, due_at)).transpose()?;
        let billed_as = as_then.as_ref().unwrap_or(policy);
        let owed = owed.map(|owed| premium(facts, billed_as, period, Some(owed.cover), owed.cents, due_at));
        let lost =
            as_before_the_restore(facts, &account, period, due_at)?.filter(|_| !by_an_admin || owed.is_err());
        let owed = lost.map_or(owed, Ok);
        let billed = match stands_for_its_run {
            true => carry_the_balance(facts, policy, period, due_at, overtakes(facts, period)?, owed)?,
            false => owed.map(|premium| (premium, Vec::new())),
        };
        let mut events = match billed {
            Ok((premium, entries)) => {
                let late_at = deadline(premium.late_at, 0);
                let mut fell_due = TransferEvent::FellDue(Premium { late_at, ..premium }).on(&self.subject);
                fell_due.tags.push(month_tags::billed_late(period));
                Vec::from_iter([fell_due].into_iter().chain(entries))
            }
            Err(why) => {
                vec![ArrivalEvent::ArrivalNotBilled { exclusion: Some(why), cover: None }.on(&self.subject)]
            }
        };
        events.extend(compare(facts, &policy.id, &events)?);
        Decision::record(events)
    }
}

fn bill(facts: &Facts, act: &Act) -> Result<Decision> {
    match act.subject.kind() {
        "cover" => super::differences::decide(facts, act, true),
        _ => BillArrival { subject: act.subject.clone() }.decide(facts),
    }
}

fn dismiss(facts: &Facts, act: &Act) -> Result<Decision> {
    if act.subject.kind() == "cover" {
        return super::differences::decide(facts, act, false);
    }
    let stream = facts.stream(act.subject)?;
    let is_listed = ArrivalEvent::latest(&stream)?.is_some_and(ArrivalEvent::awaits_an_admin);
    let instalment = act.subject.policy().zip(act.subject.period()).filter(|_| is_listed);
    let (policy, period) = instalment.ok_or(RunRefusal::NotAnArrival)?;
    let account = Account::of(facts, &policy, &[])?;
    let stands_for_its_run = ArrivalEvent::stands_for_its_run(&stream)?;
    if stands_for_its_run {
        // Only a premium is traced, so without one nobody would find what the lost run collected.
        let states = facts.policy_since_the_gap(&account.policy, period, facts.now)?;
        if states.iter().any(|then| facts.may_have_collected(period, &[then.terms.rail])) {
            return Err(RunRefusal::MayHaveBeenCollected.into());
        }
    }
    let cover = account.listed_in(period);
    // A row that is listed only for the balance waives no days, should they be owed later.
    let exclusion = (cover.is_none() && stands_for_its_run)
        .then(|| account.policy.instalment(period).err().unwrap_or(Exclusion::PaidUp));
    let dismissed = ArrivalEvent::ArrivalNotBilled { exclusion, cover };
    Decision::record([dismissed.on(act.subject).with(Record::note(act.reason)?)])
}
