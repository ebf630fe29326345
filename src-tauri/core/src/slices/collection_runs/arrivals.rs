//! Instalments of policies that arrived after their run: a new policy's is billed at once, an older one's when an
//! admin says so.

use super::{
    RunRefusal,
    billing::{instalment, premium},
};
use crate::{
    automation::{Command, Decision, Facts},
    domain::{
        actor::Role,
        case::deadline,
        error::Result,
        event::{Family, Stream},
        ids::Tag,
        money::Money,
        month_tags,
        record::Record,
        run::ArrivalEvent,
        transfer::{Premium, TransferEvent},
    },
    store::{List, Queue, Row, State},
};

pub(super) const ARRIVALS: Queue = Queue::named("arrivals");

/// The row of a collection that has not fallen due.
pub fn arrival_row(stream: &Stream) -> Result<Option<Row>> {
    let opened = |amount, at| Row {
        amount,
        policy: stream.tag.policy(),
        period: stream.tag.period(),
        ..Row::new(List::Arrivals, at)
    };
    let to_bill = |amount, at| Row {
        late_at: Some(deadline(at, 24)),
        next: Some((ARRIVALS, at)),
        ..opened(amount, at)
    };
    let mut row = None;
    for member in stream.of::<ArrivalEvent>() {
        row = match *member?.1 {
            ArrivalEvent::FirstPremiumOwed { amount, at } => Some(to_bill(amount, at)),
            ArrivalEvent::BillingFailed { at } => Some(to_bill(Money::NONE, at)),
            ArrivalEvent::PolicyJoinedLate { amount, at } => {
                Some(Row { state: State::JoinedLate, ..opened(amount, at) })
            }
            ArrivalEvent::ArrivalNotBilled { .. } => row.map(|row: Row| row.closed(State::Withdrawn)),
        };
    }
    Ok(row)
}

pub struct BillArrival {
    pub subject: Tag,
}

impl Command for BillArrival {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let (policy, period) =
            self.subject.policy().zip(self.subject.period()).ok_or(RunRefusal::NotAnArrival)?;
        match ArrivalEvent::latest(&facts.stream(&self.subject)?)? {
            Some(ArrivalEvent::FirstPremiumOwed { .. } | ArrivalEvent::BillingFailed { .. }) => {}
            Some(ArrivalEvent::PolicyJoinedLate { .. }) => facts.actor.require(&[Role::Admin])?,
            Some(ArrivalEvent::ArrivalNotBilled { .. }) | None => return Err(RunRefusal::NotAnArrival.into()),
        }
        let policy = facts.policy(&policy)?;
        let due_at = facts.schedule()?.runs.get(&period).map_or(facts.now, |run| run.due_at.max(facts.now));
        Decision::record([match instalment(facts, &policy, period)? {
            Ok(cover) => {
                let premium = premium(facts, &policy, cover, due_at);
                let late_at = deadline(premium.late_at, 0);
                let mut fell_due = TransferEvent::FellDue(Premium { late_at, ..premium }).on(&self.subject);
                fell_due.tags.push(month_tags::billed_late(period));
                fell_due
            }
            Err(why) => ArrivalEvent::ArrivalNotBilled { exclusion: Some(why) }.on(&self.subject),
        }])
    }
}

pub struct DismissArrival<'a> {
    pub subject: &'a Tag,
    pub reason: &'a str,
}

impl Command for DismissArrival<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let Some(ArrivalEvent::PolicyJoinedLate { .. }) = ArrivalEvent::latest(&facts.stream(self.subject)?)?
        else {
            return Err(RunRefusal::NotAnArrival.into());
        };
        Decision::record([ArrivalEvent::ArrivalNotBilled { exclusion: None }
            .on(self.subject)
            .with(Record::note(self.reason)?)])
    }
}
