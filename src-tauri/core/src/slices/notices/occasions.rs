//! Which events call for a notice. It is opened in the same commit, so none can be missed, and none is ever opened
//! for what happened while notices were off.

use super::{
    advance::needs_advance_notice,
    arrears::{is_the_holder_s_to_mend, is_to_be_transferred},
    events::{NoticeEvent, WithdrawnBecause},
    ladder, late_at,
    settings::SEND_NOTICES,
    shared_events::MailingEvent,
    state::{Notice, NoticeStage},
    topic::Topic,
};
use crate::{
    domain::{
        AccountEvent, CREDITOR_ID, CREDITOR_NAME, DEFAULT_RAIL, EventRecords, KnownRail, Person, Policy,
        PolicyEvent, PolicyFacts, PolicyId, RunEvent, SettingsEvent, SubjectIds, rail_named,
    },
    payments::{Direction, Payout, Premium, Transfer, TransferEvent, TransferFacts},
};
use engine::{Event, Facts, Family, Instant, Money, Reaction, Result, Tag};
use std::collections::BTreeMap;

pub const OCCASIONS: Reaction = Reaction { is_on: |settings| settings.is_on(&SEND_NOTICES), follow };

fn follow(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    let mut opener = Opener { facts, decided, events: Vec::new(), in_arrears: BTreeMap::new() };
    for event in decided {
        if let Some(happened) = event.get()? {
            opener.after_transfer(&event.subject, happened)?;
        } else if let Some(happened) = event.get()? {
            opener.after_policy(&event.subject, happened)?;
            opener.after_new_mandate(event)?;
        } else if let Some(entry) = event.get()? {
            opener.after_entry(&event.subject, entry)?;
        } else if let Some(NoticeEvent::NoticeWithdrawn { why: WithdrawnBecause::NoLongerOwed }) =
            event.get()?
        {
            let ended = Notice::fold(&facts.stream(&event.subject)?)?.filter(Notice::is_a_ladder);
            opener.in_arrears.extend(ended.map(|ladder| (ladder.policy, true)));
        } else if concerns_all_debits(facts, event)? {
            opener.events.push(MailingEvent::MailingFellDue { at: facts.now }.on(&MailingEvent::subject()));
        }
    }
    for (policy, may_begin) in std::mem::take(&mut opener.in_arrears) {
        ladder::review(facts, &policy, decided, may_begin)?
            .into_iter()
            .for_each(|event| opener.add(Some(event)));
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
            (Topic::Debits | Topic::FailedPayment | Topic::Instalments, _) if !known.is_unwritten() => {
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

fn asks_for_a_transfer(happened: &TransferEvent) -> bool {
    match happened {
        TransferEvent::FellDue(Premium { rail, .. }) | TransferEvent::Rerouted { rail } => {
            rail.is_some_and(KnownRail::is_paid_by_transfer)
        }
        _ => false,
    }
}

struct Opener<'a> {
    facts: &'a Facts<'a>,
    decided: &'a [Event],
    events: Vec<Event>,
    /// The policies whose arrears have changed, each with whether that may begin a ladder.
    in_arrears: BTreeMap<PolicyId, bool>,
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
            (Some(Direction::Collect), _) if is_the_holder_s_to_mend(happened) => {
                let Some(policy) = subject.policy() else { return Ok(()) };
                // A premium that waits behind a stopped method was not tried, so there is no failure to tell of.
                if !matches!(happened, Blocked { .. }) {
                    self.add(open(facts, Topic::FailedPayment, &policy, Some(subject), facts.now)?);
                }
                self.in_arrears.insert(policy, true);
                Ok(())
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
                let is_asked_for =
                    |it: &TransferEvent| is_the_holder_s_to_mend(it) || asks_for_a_transfer(it);
                let was_asked_for = facts.stream(subject)?.of().flatten().any(|(_, it)| is_asked_for(it));
                if let Some(policy) = subject.policy().filter(|_| was_asked_for) {
                    let notices =
                        [Topic::FailedPayment, Topic::PaymentRequest].map(|topic| topic.subject(subject));
                    self.withdraw(notices, WithdrawnBecause::NoLongerOwed)?;
                    self.in_arrears.entry(policy).or_default();
                }
                Ok(())
            }
            (Some(Direction::Collect), _) if asks_for_a_transfer(happened) => self.request_payment(subject),
            // What had paid it is taken off the policy again.
            (Some(Direction::Collect), Adjusted { .. }) => {
                let was_paid =
                    Transfer::fold(&facts.stream(subject)?)?.is_some_and(|it| it.amount.cents == 0);
                self.in_arrears.extend(subject.policy().filter(|_| was_paid).map(|policy| (policy, true)));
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

    /// No event says that a transfer is late, so its warning is opened now. It is withdrawn if the money comes, or if an
    /// older warning is running by then. So a run need not read the policy's past.
    fn request_payment(&mut self, subject: &Tag) -> Result<()> {
        let facts = self.facts;
        let premium = Transfer::fold(&facts.stream(subject)?.followed_by(self.decided))?;
        let Some(premium) = premium.filter(|it| it.amount.cents > 0 && is_to_be_transferred(it)) else {
            return Ok(());
        };
        let request = open(facts, Topic::PaymentRequest, &premium.policy, Some(subject), facts.now);
        let warn_at = ladder::warn_at(facts, &premium).map(|at| at.max(facts.now));
        let warning = open(facts, Topic::LapseWarning, &premium.policy, Some(subject), warn_at?)?;
        [request?, warning].into_iter().for_each(|notice| self.add(notice));
        Ok(())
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
                    subjects.filter(|it| {
                        Topic::of(it).is_some_and(|it| !matches!(it, Topic::Refund | Topic::Statement))
                    }),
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
            let notice = Notice::fold(&stream).ok().flatten().filter(Notice::can_be_withdrawn);
            self.add(notice.map(|notice| NoticeEvent::NoticeWithdrawn { why }.on(&notice.subject)));
        }
        Ok(())
    }
}
