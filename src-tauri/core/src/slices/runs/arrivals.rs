//! Instalments that their run did not bill. That of a new policy is billed at once. That of one that joined late, was
//! reinstated or has paid a part is billed when an admin says so.

use super::{
    ARRIVALS, RunRefusal,
    arrival_events::ArrivalEvent,
    billing::{as_before_the_restore, covers_near, premium},
};
use crate::{
    domain::{
        Exclusion, Policy, PolicyEvent, PolicyFacts, Record, RunProgress, SubjectIds, changed_policies,
        month_tags,
    },
    payments::{LostActsFacts, Premium, TransferEvent},
    slice::{Act, ActionKind, Bulk, Operation::RunCollections, ReasonRule},
};
use engine::{
    Command, Decision, Event, Facts, Family, Money, Reason, Result, Role, Stream, Tag, deadline,
    store::{Queue, Row, State},
};

pub(super) const TO_BILL: Queue = Queue::named("arrivals");
const HOURS_TO_DECIDE: i64 = 7 * 24;

const ON_ARRIVALS: Bulk = Bulk::Lists(&[ARRIVALS]);

pub const ACTIONS: &[ActionKind] = &[
    ActionKind {
        explains: "The instalment is collected. Make sure that it was not billed elsewhere.",
        reason: ReasonRule::NotAsked,
        button: Some(1),
        not_meant: &["NotAnArrival"],
        ..ActionKind::new("bill", "Bill", RunCollections, ON_ARRIVALS, |facts, act| {
            BillArrival { subject: act.subject.clone() }.decide(facts)
        })
    },
    ActionKind {
        explains: "The instalment is never collected by Owed.",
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
            ArrivalEvent::InstalmentLeftOut { why, amount, at } => {
                let code = match why {
                    Exclusion::PartlyPaid => "partly_paid",
                    Exclusion::NotDue => "terms_lost",
                    _ => "reinstated",
                };
                Some(Row { reason: Some(Reason::new(code)), ..to_decide(amount, at) })
            }
            ArrivalEvent::ArrivalNotBilled { .. } => row.map(|row: Row| row.closed(State::Withdrawn)),
        };
    }
    Ok(row.filter(|_| stream.of::<TransferEvent>().next().is_none()))
}

/// The instalments that runs passed over while a policy was lapsed or ended, and that a change makes due again.
fn left_out_meanwhile(facts: &Facts, before: &Policy, policy: &Policy) -> Result<Vec<Event>> {
    let runs_longer = before.last_day().is_some_and(|was| policy.last_day().is_none_or(|last| last > was));
    if policy.lapsed || !(before.lapsed || runs_longer) {
        return Ok(Vec::new());
    }
    let stream = facts.stream(&policy.id.tag())?;
    let lapses = stream.of().flatten().filter(|(_, it)| matches!(it, PolicyEvent::PolicyLapsed { .. }));
    let (lapsed, schedule) = (lapses.last().map_or(0, |(event, _)| event.position), facts.schedule()?);
    let runs = facts.streams(schedule.started().map(RunProgress::subject));
    let collections = facts.streams(schedule.started().map(|period| policy.id.collection(period)));
    let (amount, at, mut events) = (policy.terms.premium(), facts.now, Vec::new());
    for ((period, run), collection) in schedule.started().zip(runs?).zip(collections?) {
        let started = schedule.runs[&period].started.unwrap_or_default();
        let progress = RunProgress::fold(&run)?;
        let passed = progress.finished || progress.through.as_ref() >= Some(&policy.id);
        let (why, since) = match before.instalment(period, &[]) {
            Err(Exclusion::Lapsed) => (Exclusion::Lapsed, lapsed),
            Err(Exclusion::Ended) => (Exclusion::Ended, 0),
            _ => continue,
        };
        let event = match started > policy.issued {
            _ if !collection.events.is_empty() => continue,
            true if passed && run.events.last().is_some_and(|last| last.position > since) => {
                ArrivalEvent::InstalmentLeftOut { why, amount, at }
            }
            false if schedule.started().next_back() == Some(period) => {
                ArrivalEvent::PolicyJoinedLate { amount, at }
            }
            _ => continue,
        };
        if policy.instalment(period, &covers_near(facts, policy, period)?).is_ok() {
            events.push(event.on(&collection.tag));
        }
    }
    Ok(events)
}

pub struct BillArrival {
    pub subject: Tag,
}

impl Command for BillArrival {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let (policy, period) =
            self.subject.policy().zip(self.subject.period()).ok_or(RunRefusal::NotAnArrival)?;
        let by_an_admin = match ArrivalEvent::latest(&facts.stream(&self.subject)?)? {
            Some(ArrivalEvent::ArrivalNotBilled { .. }) | None => return Err(RunRefusal::NotAnArrival.into()),
            Some(arrival) => arrival.awaits_an_admin(),
        };
        by_an_admin.then(|| facts.actor.require(&[Role::Admin])).transpose()?;
        let policy = facts.policy(&policy)?;
        if by_an_admin && facts.has_lost_its_instalments(&policy)? {
            return Err(RunRefusal::TermsLostInRestore.into());
        }
        let due_at = facts.schedule()?.runs.get(&period).map_or(facts.now, |run| run.due_at.max(facts.now));
        let billed = covers_near(facts, &policy, period)?;
        let whole = policy.instalment(period, &billed).map(|cover| (cover, policy.terms.premium()));
        let rest = |why| policy.unpaid_rest(period, &billed).filter(|_| by_an_admin).ok_or(why);
        let owed = whole.or_else(rest).map(|(cover, amount)| Premium {
            amount_cents: amount.cents,
            ..premium(facts, &policy, cover, due_at)
        });
        let lost = as_before_the_restore(facts, &policy, period, &billed, due_at)?
            .filter(|_| !by_an_admin || owed.is_err());
        Decision::record([match lost.map_or(owed, Ok) {
            Ok(premium) => {
                let late_at = deadline(premium.late_at, 0);
                let mut fell_due = TransferEvent::FellDue(Premium { late_at, ..premium }).on(&self.subject);
                fell_due.tags.push(month_tags::billed_late(period));
                fell_due
            }
            Err(why) => ArrivalEvent::ArrivalNotBilled { exclusion: Some(why) }.on(&self.subject),
        }])
    }
}

fn dismiss(facts: &Facts, act: &Act) -> Result<Decision> {
    if !ArrivalEvent::latest(&facts.stream(act.subject)?)?.is_some_and(ArrivalEvent::awaits_an_admin) {
        return Err(RunRefusal::NotAnArrival.into());
    }
    Decision::record([ArrivalEvent::ArrivalNotBilled { exclusion: None }
        .on(act.subject)
        .with(Record::note(act.reason)?)])
}

pub(super) fn after_a_change(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for (before, after) in changed_policies(facts, decided)? {
        events.extend(left_out_meanwhile(facts, &before, &after)?);
    }
    Ok(events)
}
