//! Which events call for a notice. It is opened in the same commit, so none can be missed, and none is ever opened
//! for what happened while notices were off.

use super::{
    events::{MailingEvent, NoticeEvent, WithdrawnBecause},
    late_at,
    settings::{SEND_NOTICES, WARN_AFTER_DAYS},
    state::{Notice, NoticeStage},
    topic::Topic,
};
use crate::{
    domain::{
        AccountEvent, CREDITOR_ID, CREDITOR_NAME, DEFAULT_RAIL, EventRecords, Explained, KnownRail, Person,
        Policy, PolicyEvent, PolicyFacts, PolicyId, RunEvent, SettingsEvent, SubjectIds, rail_named,
    },
    payments::{Direction, Payout, Transfer, TransferEvent, TransferFacts},
};
use chrono::TimeDelta;
use engine::{Event, Facts, Family, Instant, Money, Reaction, Result, Tag};

pub const OCCASIONS: Reaction = Reaction { is_on: |settings| settings.is_on(&SEND_NOTICES), follow };

fn follow(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    let mut opener = Opener { facts, decided, events: Vec::new() };
    for event in decided {
        if let Some(happened) = event.get()? {
            opener.after_transfer(&event.subject, happened)?;
        } else if let Some(happened) = event.get()? {
            opener.after_policy(&event.subject, happened)?;
            opener.after_new_mandate(event)?;
        } else if let Some(entry) = event.get()? {
            opener.after_entry(&event.subject, entry)?;
        } else if concerns_all_debits(facts, event)? {
            opener.events.push(MailingEvent::MailingFellDue { at: facts.now }.on(&MailingEvent::subject()));
        }
    }
    Ok(opener.events)
}

fn concerns_all_debits(facts: &Facts, event: &Event) -> Result<bool> {
    Ok(match (event.get()?, event.get()?) {
        (Some(RunEvent::CollectionScheduleSet { from, day }), _) => {
            let before = facts.schedule()?;
            let start_moved = |first| first != *from && before.started().next().is_none();
            before.plan.is_none_or(|(first, old_day)| old_day != *day || start_moved(first))
        }
        (_, Some(SettingsEvent::SettingChanged { key, value })) => {
            let is_new_creditor = [CREDITOR_ID, CREDITOR_NAME]
                .iter()
                .any(|it| it.key == key && !facts.settings.text(it).is_empty());
            (is_new_creditor
                || (key == DEFAULT_RAIL.key
                    && rail_named(value).is_ok_and(|rail| rail.terms().needs_advance_notice)))
                && facts.schedule()?.plan.is_some()
        }
        _ => false,
    })
}

pub(super) fn needs_advance_notice(facts: &Facts, policy: &Policy) -> bool {
    policy.terms.rail.or(facts.default_rail).is_some_and(|rail| rail.terms().needs_advance_notice)
}

/// Whether the holder has yet to be told of their next debit.
pub(super) fn awaits_its_advance_notice(facts: &Facts, policy: &Policy) -> Result<bool> {
    if !facts.settings.is_on(&SEND_NOTICES) || !needs_advance_notice(facts, policy) {
        return Ok(false);
    }
    let notice = Notice::fold(&facts.stream(&Topic::Debits.subject(&policy.id.tag()))?)?;
    Ok(notice.is_some_and(|notice| !matches!(notice.stage, NoticeStage::Done | NoticeStage::Withdrawn(_))))
}

/// The event that puts a notice on the list, unless it is there already or has been dealt with for good.
pub(super) fn open(
    facts: &Facts,
    topic: Topic,
    policy: &PolicyId,
    about: Option<&Tag>,
    due_at: Instant,
) -> Result<Option<Event>> {
    let (subject, late_at) = (topic.subject(about.unwrap_or(&policy.tag())), late_at(due_at));
    let event = match Notice::fold(&facts.stream(&subject)?) {
        Ok(None) => NoticeEvent::NoticeFellDue {
            policy: policy.clone(),
            topic,
            about: about.cloned(),
            due_at,
            late_at,
        },
        Ok(Some(known)) => match (topic, known.stage) {
            (Topic::Debits | Topic::FailedPayment, _) if !known.is_at_rest() => {
                NoticeEvent::NoticeFellDueAgain { due_at, late_at }
            }
            (_, NoticeStage::Withdrawn(why)) if why != WithdrawnBecause::ByAPerson => {
                NoticeEvent::NoticeFellDueAgain { due_at, late_at }
            }
            _ => return Ok(None),
        },
        // An unreadable notice is a case already, and must not keep a payment from being recorded.
        Err(_) => return Ok(None),
    };
    Ok(Some(event.on(&subject)))
}

struct Opener<'a> {
    facts: &'a Facts<'a>,
    decided: &'a [Event],
    events: Vec<Event>,
}

impl Opener<'_> {
    /// One decision may give several occasions for the same notice.
    fn add(&mut self, event: Option<Event>) {
        let is_new =
            |event: &Event| self.events.iter().chain(self.decided).all(|it| it.subject != event.subject);
        if let Some(event) = event.filter(is_new) {
            self.events.push(event);
        }
    }

    fn after_transfer(&mut self, subject: &Tag, happened: &TransferEvent) -> Result<()> {
        use TransferEvent::*;
        let facts = self.facts;
        match (Direction::of(subject), happened) {
            (
                Some(Direction::Collect),
                AttemptFailed { reason, .. } | Returned { reason, .. } | ReasonGiven { reason, .. },
            ) if reason.is_told_to_the_holder() == Some(true) => self.after_failure(subject),
            // A provider's own code counts once it is final.
            (Some(Direction::Collect), Escalated { reason, .. })
                if reason.is_told_to_the_holder() != Some(false) =>
            {
                self.after_failure(subject)
            }
            (
                Some(Direction::Collect),
                Paid { .. }
                | SettledElsewhere {}
                | WrittenOff {}
                | Withdrawn { .. }
                | Adjusted { amount: Money { cents: 0, .. } },
            ) => {
                // A premium that was paid at its first attempt costs no read.
                if Transfer::fold(&facts.stream(subject)?)?
                    .is_some_and(|it| it.reason.is_some() || !it.overruled.is_empty())
                {
                    let notices =
                        [Topic::FailedPayment, Topic::LapseWarning].map(|topic| topic.subject(subject));
                    self.withdraw(notices, WithdrawnBecause::NoLongerOwed)?;
                }
                Ok(())
            }
            (Some(Direction::Collect), Postponed { .. }) => {
                let policy = facts.policy(&facts.transfer(subject)?.policy)?;
                if needs_advance_notice(facts, &policy) {
                    self.add(open(facts, Topic::Debits, &policy.id, Some(subject), facts.now)?);
                }
                Ok(())
            }
            (Some(Direction::PayOut), Submitted { .. } | Paid { .. })
                if Payout::claim_id(subject).is_none() && !Payout::is_of_a_receipt(subject) =>
            {
                self.add(open(
                    facts,
                    Topic::Refund,
                    &facts.transfer(subject)?.policy,
                    Some(subject),
                    facts.now,
                )?);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn after_failure(&mut self, subject: &Tag) -> Result<()> {
        let (facts, premium) = (self.facts, self.facts.transfer(subject)?);
        let warn_at = premium.due_at + TimeDelta::days(facts.settings.number(&WARN_AFTER_DAYS));
        let notices = [(Topic::FailedPayment, facts.now), (Topic::LapseWarning, warn_at.max(facts.now))]
            .map(|(topic, due_at)| open(facts, topic, &premium.policy, Some(subject), due_at));
        notices.into_iter().try_for_each(|notice| notice.map(|notice| self.add(notice)))
    }

    fn after_policy(&mut self, subject: &Tag, happened: &PolicyEvent) -> Result<()> {
        use PolicyEvent::*;
        let (facts, stream) = (self.facts, self.facts.stream(subject)?);
        let debits = |policy: &Policy| {
            let terms = &policy.terms;
            (
                (policy.rates.clone(), terms.currency),
                terms.starts_on,
                terms.collection_day,
                needs_advance_notice(facts, policy),
                policy.lapsed,
            )
        };
        match happened {
            PolicyIssued { .. }
            | PolicyPremiumChanged { .. }
            | PolicyTermsChanged { .. }
            | PolicyReinstated { .. } => {
                let (before, after) =
                    (Policy::fold(&stream)?, Policy::fold(&stream.followed_by(self.decided))?);
                let changed = after.filter(|after| before.as_ref().map(debits) != Some(debits(after)));
                // Without a schedule there is no date to tell. Setting one tells everybody.
                if let Some(policy) =
                    changed.filter(|policy| needs_advance_notice(facts, policy) && !policy.lapsed)
                    && facts.schedule()?.plan.is_some()
                {
                    self.add(open(facts, Topic::Debits, &policy.id, None, facts.now)?);
                }
            }
            PolicyLapsed { .. } | PolicyCancelledInCoolingOff { .. } if !stream.events.is_empty() => {
                let concerning =
                    subject.policy().map(|policy| facts.tagged(&policy.concerning_tag())).transpose()?;
                let subjects =
                    concerning.iter().flat_map(|stream| &stream.events).map(|event| event.subject.clone());
                self.withdraw(
                    subjects.filter(|it| Topic::of(it).is_some_and(|it| it != Topic::Refund)),
                    WithdrawnBecause::NotInForce,
                )?;
            }
            _ => {}
        }
        Ok(())
    }

    /// A charge makes the next debit higher than the holder was told.
    fn after_entry(&mut self, subject: &Tag, entry: &AccountEvent) -> Result<()> {
        let facts = self.facts;
        if entry.cents() > 0
            && let Some(policy) = Policy::fold(&facts.stream(subject)?.followed_by(self.decided))?
            && policy.balance_cents > 0
            && needs_advance_notice(facts, &policy)
        {
            self.add(open(facts, Topic::Debits, &policy.id, None, facts.now)?);
        }
        Ok(())
    }

    /// The advance notice names the mandate, by which holders know the debit on their statement.
    fn after_new_mandate(&mut self, event: &Event) -> Result<()> {
        let (facts, person) = (self.facts, event.new_person());
        if let Some(Person { mandate_id: mandate @ Some(_), .. }) = person
            && let Some(policy) = Policy::fold(&facts.stream(&event.subject)?)?
            && facts.person(policy.record)?.is_some_and(|before| before.mandate_id != *mandate)
            && needs_advance_notice(facts, &policy)
            && facts.schedule()?.plan.is_some()
        {
            self.add(open(facts, Topic::Debits, &policy.id, None, facts.now)?);
        }
        Ok(())
    }

    /// Withdraws notices early, so that lists are current and cases close. Each is checked again before it is sent.
    fn withdraw(&mut self, subjects: impl IntoIterator<Item = Tag>, why: WithdrawnBecause) -> Result<()> {
        for stream in self.facts.streams(subjects)? {
            let notice = Notice::fold(&stream).ok().flatten().filter(Notice::is_at_rest);
            self.add(notice.map(|notice| NoticeEvent::NoticeWithdrawn { why }.on(&notice.subject)));
        }
        Ok(())
    }
}
