//! Turning stored messages into our own events.

use super::events::InboxEvent;
use crate::{
    domain::{KnownRail, KnownRestores, PolicyFacts, Report, SubjectIds, Verdict},
    payments::{
        About, Answer, Direction, Lease, MessageRefusal, Moment, Order, Outcome, Rail, Recorded, Routing,
        Transfer, TransferFacts, Translation, order_for, record_report,
    },
};
use engine::{
    Cache, Command, Decision, Error, Event, Executor, Facts, Family, Invalid, RailName, Reason, Result, Tag,
    store::Lane,
};
use futures::{StreamExt, stream};

const TRANSLATIONS_AT_ONCE: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Receipt {
    Recorded,
    AlreadyKnown,
    /// It is safe, and its processor will translate it.
    Stored,
    /// With the code of the refusal.
    KeptAsCase(String),
}

pub(super) enum Step {
    Done(Receipt),
    LookUp(Box<Question>),
}

/// The latest attempt, to be looked up, and what hangs on the answer.
pub(super) struct Question {
    order: Order,
    /// The message's return is kept for an earlier attempt, in case it is not the latest one's.
    earlier_return: Option<Report>,
    /// It counts as paid only on a success that named no attempt.
    only_assumed: bool,
}

pub(super) struct TranslateMessage<'a> {
    pub subject: &'a Tag,
    pub rail: RailName,
    pub says: Result<Vec<Translation>>,
    /// `says` is the rail's answer to the look-up that the message prompted.
    pub looked_up: bool,
}

impl Command for TranslateMessage<'_> {
    type Outcome = Step;

    fn decide(&self, facts: &Facts) -> Result<Decision<Step>> {
        let row = facts.row(self.subject)?.ok_or_else(|| Invalid::UnknownId(self.subject.id()))?;
        match (row.lane, row.reason) {
            (Lane::Open, _) => {}
            (Lane::Attention, Some(reason)) => {
                return Decision::with([], Step::Done(Receipt::KeptAsCase(reason.code)));
            }
            _ => return Decision::with([], Step::Done(Receipt::AlreadyKnown)),
        }
        match self.record(facts) {
            Err(refusal) if refusal.is_refusal() => self.keep_as_case(Vec::new(), &refusal),
            decided => decided,
        }
    }
}

impl TranslateMessage<'_> {
    fn keep_as_case(&self, mut events: Vec<Event>, refusal: &Error) -> Result<Decision<Step>> {
        events.push(InboxEvent::MessageKeptAsCase { reason: Reason::new(refusal.code) }.on(self.subject));
        Decision::with(events, Step::Done(Receipt::KeptAsCase(refusal.code.into())))
    }

    /// Whether a success may be the delayed message of an earlier attempt, whose return a restore took away.
    /// A rail that prepares has its returns fetched again.
    fn may_be_outdated(&self, transfer: &Transfer, report: &Report) -> bool {
        let mut later = transfer.attempts.iter().filter(|attempt| attempt.rail == self.rail).skip(1);
        report.verdict == Verdict::Paid
            && !self.looked_up
            && !self.rail.terms().prepares
            && !transfer.traced.is_empty()
            && transfer.payment().is_none()
            && later.any(|attempt| report.attempt.is_none_or(|named| named < attempt.number))
    }

    fn record(&self, facts: &Facts) -> Result<Decision<Step>> {
        let (mut events, mut about): (Vec<Event>, Vec<Tag>) = Default::default();
        // A restore can take a payment away for good, and that must not hide what else the message says.
        let (restored, mut unmatched) = (!facts.settings.restores().is_empty(), None);
        for translation in self.says.as_ref().map_err(Error::clone)? {
            let (About::Subject(subject) | About::Object(subject, _)) = translation.about.clone();
            Direction::of(&subject).ok_or(MessageRefusal::UnknownCollection)?;
            let stream = facts.stream(&subject)?;
            let mut report = translation.report.clone();
            if let About::Object(_, object) = &translation.about {
                let attempt =
                    Transfer::fold(&stream)?.and_then(|t| Some(t.attempt_on(self.rail, object)?.number));
                // A preparation that was given back leaves an object that nobody confirmed, and the next may cancel it.
                if attempt.is_none() && matches!(report.verdict, Verdict::Cancelled(_)) {
                    continue;
                }
                if attempt.is_none() && restored {
                    unmatched = Some(Error::from(MessageRefusal::UnknownCollection));
                    continue;
                }
                report.attempt = Some(attempt.ok_or(MessageRefusal::UnknownCollection)?);
            }
            let decision = match record_report(facts, &stream.followed_by(&events), self.rail, &report) {
                Err(refusal) if restored && refusal.is_refusal() => {
                    unmatched = Some(refusal);
                    continue;
                }
                decided => decided?,
            };
            let in_doubt = restored
                && decision.outcome == Recorded::New
                && self.may_be_outdated(&facts.transfer(&subject)?, &report);
            if decision.outcome == Recorded::NeedsLookUp || in_doubt {
                if self.looked_up {
                    // The rail speaks of an attempt from a gap that has not been traced yet.
                    return Err(MessageRefusal::UnknownCollection.into());
                }
                let transfer = facts.transfer(&subject)?;
                let latest = transfer.attempts.iter().rfind(|attempt| attempt.rail == self.rail);
                let latest = latest.ok_or(MessageRefusal::UnknownCollection)?;
                let order = order_for(facts, &transfer, latest, Lease::starting_now())?;
                let payment = transfer.payment().filter(|payment| payment.rail == self.rail);
                let earlier_return = (payment.or(transfer.perhaps_paid(self.rail)))
                    .filter(|it| it.number < order.attempt && matches!(report.verdict, Verdict::Returned(..)))
                    .map(|it| Report { attempt: Some(it.number), ..report });
                let only_assumed = matches!(latest.outcome, Outcome::Paid { assumed: true, .. });
                let question = Question { order, earlier_return, only_assumed };
                return Decision::with([], Step::LookUp(question.into()));
            }
            events.extend(decision.events);
            about.push(subject);
        }
        if let Some(refusal) = unmatched {
            return self.keep_as_case(events, &refusal);
        }
        about.dedup();
        events.push(InboxEvent::MessageTranslated { about }.on(self.subject));
        Decision::with(events, Step::Done(Receipt::Recorded))
    }
}

/// A message that cannot be translated just now is a fault of its row, which then waits.
fn cannot_now(cause: impl std::fmt::Display) -> Error {
    Error::broken("RailUnavailable", cause)
}

async fn read(rail: &dyn Rail, body: Result<String>, moment: &Moment) -> Result<Vec<Translation>> {
    rail.translate(&body?, moment)
        .await
        .map_err(|error| if error.is_refusal() { error } else { cannot_now(error) })
}

pub async fn translate_all(
    executor: &Executor,
    cache: &mut Cache,
    rail: &dyn Rail,
    subjects: &[Tag],
) -> Result<Vec<Result<Receipt>>> {
    if subjects.is_empty() {
        return Ok(Vec::new());
    }
    let body = |facts: &Facts, subject: &Tag| {
        let received = facts.stream(subject)?.events.first().map_or(0, |event| event.position);
        Ok(facts.record(received)?.and_then(|record| record.raw.clone()).unwrap_or_default())
    };
    let (bodies, moment) =
        (executor.view_each(cache, subjects, body).await?, executor.context().await?.moment());
    let reads: Vec<_> = bodies.into_iter().map(|body| read(rail, body, &moment)).collect();
    let said: Vec<_> = stream::iter(reads).buffered(TRANSLATIONS_AT_ONCE).collect().await;
    let commands: Vec<TranslateMessage> = subjects
        .iter()
        .zip(said)
        .map(|(subject, says)| TranslateMessage { subject, rail: rail.name(), says, looked_up: false })
        .collect();
    let steps = executor.execute_in(cache, &commands).await?;

    let mut receipts = Vec::with_capacity(steps.len());
    for (command, step) in commands.into_iter().zip(steps) {
        receipts.push(match step {
            Ok(Step::Done(receipt)) => Ok(receipt),
            Ok(Step::LookUp(question)) => look_up(executor, rail, command, *question, &moment).await,
            Err(error) => Err(error),
        });
    }
    Ok(receipts)
}

/// The message named no attempt or may be outdated, so what the rail says now is recorded in its place.
async fn look_up(
    executor: &Executor,
    rail: &dyn Rail,
    command: TranslateMessage<'_>,
    Question { order, earlier_return, only_assumed }: Question,
    moment: &Moment,
) -> Result<Receipt> {
    let mut answer = rail.look_up(std::slice::from_ref(&order), moment).await.pop();
    // An attempt that only waited on an earlier one has no trace once that has failed. Asking about the first shows it.
    if answer == Some(Answer::NoTrace) && (only_assumed || earlier_return.is_some()) {
        answer = rail.look_up(&[Order { attempt: 1, ..order.clone() }], moment).await.pop();
    }
    let says = match answer {
        Some(Answer::Reported(report)) => {
            // If the rail's last try has failed, no payment stands, whichever attempt it was assumed to be.
            let disproves = only_assumed && matches!(report.verdict, Verdict::Failed(..));
            let attempt = report.attempt.filter(|_| !disproves).or(Some(order.attempt));
            let report = Report { attempt, ..report };
            // If the return were dropped, a late success message for that payment would mark it as paid.
            let overtaken = matches!(report.verdict, Verdict::Failed(..) | Verdict::Pending);
            let reports = earlier_return.filter(|_| overtaken).into_iter().chain([report]);
            reports
                .map(|report| Translation { about: About::Subject(order.subject.clone()), report })
                .collect()
        }
        Some(Answer::NoTrace) => Vec::new(),
        _ => return Err(cannot_now("the look-up that the message prompts got no answer")),
    };
    match executor.execute(TranslateMessage { says: Ok(says), looked_up: true, ..command }).await? {
        Step::Done(receipt) => Ok(receipt),
        Step::LookUp(..) => unreachable!("a look-up prompts no other"),
    }
}
