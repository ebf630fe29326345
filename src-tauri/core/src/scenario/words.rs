//! Helpers that scenarios are written in. They are about one policy, P1, of 85.00 EUR a month from January 2027.

use super::{Scenario, given};
use crate::{
    domain::{
        Correction, Person, PolicyEvent, PolicyFacts, PolicyId, Record, Report, Retry, RunEvent, SubjectIds,
        Terms, Verdict,
    },
    payments::{
        Answer, Call, Direction, Lease, Moment, Order, Pace, Rail, RecordAnswer, RecordPaymentResult,
        Recorded, RequestTransfer, TransferEvent, TransferFacts, order_for,
    },
    rails,
    slice::{Act, Action},
    slices::{
        cooling_off::CancelInCoolingOff,
        policies::{ChangePolicy, PolicyChange},
        refunds::IssueCoolingOffRefund,
        runs::{BillPolicy, Billed, LookBack, SetSchedule, Start, StartCollectionRun},
    },
};
use engine::{
    Command, Date, Decision, Event, Facts, Family, Money, Period, RailName, Reason, Result, Settings, Tag,
};
use std::sync::LazyLock;

pub const IBAN: &str = "DE89370400440532013000";
pub const OTHER_IBAN: &str = "NL91ABNA0417164300";

pub static P1: LazyLock<PolicyId> = LazyLock::new(|| "P1".parse().unwrap());
pub static POLICY: LazyLock<Tag> = LazyLock::new(|| P1.tag());
pub static PREMIUM: LazyLock<Tag> = LazyLock::new(|| P1.collection(month("2027-01")));
pub static REFUND: LazyLock<Tag> = LazyLock::new(|| "payout:refund-P1-2027-01".into());

pub fn day(text: &str) -> Date {
    text.parse().unwrap()
}

pub fn month(text: &str) -> Period {
    text.parse().unwrap()
}

pub fn terms() -> Terms {
    Terms::new(Money::eur(8500), day("2027-01-01"))
}

pub fn on_sepa() -> Terms {
    Terms { rail: Some(rails::sepa::NAME), ..terms() }
}

pub fn issued(terms: Terms) -> Event {
    let window_closes_at = terms.window_closes_at(chrono_tz::UTC, super::time("2026-12-20 12:00"));
    let person = Person { holder: "Ada Example".into(), iban: IBAN.parse().ok(), ..Person::default() };
    PolicyEvent::PolicyIssued { terms, window_closes_at }.on(&POLICY).with(Record::person(person))
}

pub fn terms_changed(terms: Terms) -> Event {
    PolicyEvent::PolicyTermsChanged { terms, window_closes_at: None }.on(&POLICY)
}

pub fn schedule(from: &str) -> SetSchedule {
    SetSchedule { from: month(from), day: 1, confirmed: true }
}

pub fn start(period: &str, how: Start) -> StartCollectionRun {
    StartCollectionRun { period: month(period), how }
}

/// What the run of a period does with the policy.
pub fn bill(period: &str) -> impl Command<Outcome = Billed> + use<> {
    let period = month(period);
    move |facts: &Facts| {
        let run = facts.schedule()?.runs[&period];
        BillPolicy {
            policy: P1.clone(),
            period,
            due_at: run.due_at,
            started: run.started.unwrap(),
            looks_back: LookBack::of(facts, period)?,
            overtakes: crate::slices::runs::overtakes(facts, period)?,
        }
        .decide(facts)
    }
}

pub fn run_started(terms: Terms) -> Scenario {
    given([issued(terms)]).and(schedule("2027-01")).and(start("2027-01", Start::Automatic))
}

pub fn premium_due(terms: Terms) -> Scenario {
    run_started(terms).and(bill("2027-01"))
}

pub fn premium_requested(terms: Terms) -> Scenario {
    premium_due(terms).and(request(&PREMIUM))
}

pub fn premium_collected(terms: Terms) -> Scenario {
    premium_requested(terms).and(rail_says(&PREMIUM, 1, Verdict::Paid))
}

pub fn premium_rejected() -> Scenario {
    premium_requested(terms()).and(rail_says(&PREMIUM, 1, rejected("account_closed")))
}

pub fn refund_issued() -> Scenario {
    premium_collected(terms()).and(cancel()).and(issue_refund())
}

pub fn run_billed(period: &str) -> Event {
    RunEvent::CollectionRunBilled {}.on(&Tag::new("run", period))
}

impl Scenario {
    /// The next attempt is made when it is due, and this is what becomes of it.
    #[track_caller]
    pub fn attempt(self, subject: &Tag, verdict: Verdict) -> Self {
        let report = Report { attempt: None, verdict, amount_cents: None };
        self.once_due(subject).and(request(subject)).and(replies(subject, Answer::Reported(report)))
    }

    /// The next attempt is made when it is due, and after the window the rail has no trace of it.
    #[track_caller]
    pub fn silent_attempt(self, subject: &Tag) -> Self {
        self.once_due(subject)
            .and(request(subject))
            .once_due(subject)
            .and(look_up_finds(subject, Answer::NoTrace))
    }
}

pub fn fault() -> Verdict {
    Verdict::Failed(Reason::new("technical_error"), Retry::InHours)
}

pub fn no_funds() -> Verdict {
    Verdict::Failed(Reason::new("insufficient_funds"), Retry::InDays)
}

pub fn rejected(code: &str) -> Verdict {
    Verdict::Failed(Reason::new(code), Retry::Never)
}

pub fn returned_for_lack_of_funds() -> Verdict {
    Verdict::Returned(Reason::new("insufficient_funds"), Retry::InDays, None)
}

pub fn disputed() -> Verdict {
    Verdict::Returned(Reason::new("disputed"), Retry::Never, None)
}

/// Decisions never call a rail. They only ask for its name and its objections.
pub struct Unplugged(pub RailName);

#[async_trait::async_trait]
impl Rail for Unplugged {
    fn name(&self) -> RailName {
        self.0
    }

    fn pace(&self, _: &Settings) -> Pace {
        unreachable!("a decision called a rail")
    }

    fn objection(&self, _: Direction, person: &Person, _: Money) -> Option<Reason> {
        person.iban.is_none().then(|| Reason::new("no_account"))
    }

    async fn send(&self, _: &[Order], _: &Moment) -> Vec<Answer> {
        unreachable!("a decision called a rail")
    }

    async fn look_up(&self, _: &[Order], _: &Moment) -> Vec<Answer> {
        unreachable!("a decision called a rail")
    }

    async fn check(&self, _: &Moment) -> Result<()> {
        unreachable!("a decision called a rail")
    }
}

fn rail_of(facts: &Facts, subject: &Tag) -> Result<RailName> {
    Ok(facts.transfer(subject)?.route().unwrap_or(rails::gateway::NAME))
}

pub fn request(subject: &Tag) -> impl Command<Outcome = Call> {
    move |facts: &Facts| request_through(rail_of(facts, subject)?, subject).decide(facts)
}

pub fn request_through(rail: RailName, subject: &Tag) -> impl Command<Outcome = Call> {
    move |facts: &Facts| {
        RequestTransfer { subject, rail: &Unplugged(rail), lease: Lease::starting_now() }.decide(facts)
    }
}

pub fn prepared(attempt: u32) -> Event {
    TransferEvent::Prepared { attempt, reference: format!("R{attempt}"), indexed: false }.on(&PREMIUM)
}

pub fn latest_order(facts: &Facts, subject: &Tag) -> Result<(Order, RailName)> {
    let transfer = facts.transfer(subject)?;
    let attempt = transfer.attempts.last().unwrap();
    Ok((order_for(facts, &transfer, attempt, Lease::starting_now())?, attempt.rail))
}

fn answers(subject: &Tag, answer: Answer, looked_up: bool) -> impl Command {
    move |facts: &Facts| {
        let (order, rail) = latest_order(facts, subject)?;
        RecordAnswer { order: &order, rail, answer: answer.clone(), looked_up }.decide(facts)
    }
}

/// To the latest request.
pub fn replies(subject: &Tag, answer: Answer) -> impl Command {
    answers(subject, answer, false)
}

pub fn look_up_finds(subject: &Tag, answer: Answer) -> impl Command {
    answers(subject, answer, true)
}

pub fn it_is(verdict: Verdict) -> Answer {
    Answer::Reported(Report { attempt: None, verdict, amount_cents: None })
}

pub fn rail_reports(subject: &Tag, report: Report) -> impl Command<Outcome = Recorded> {
    move |facts: &Facts| {
        let (subject, rail, report) = (subject.clone(), rail_of(facts, subject)?, report.clone());
        RecordPaymentResult { subject, rail, report }.decide(facts)
    }
}

pub fn rail_says(subject: &Tag, attempt: u32, verdict: Verdict) -> impl Command<Outcome = Recorded> {
    rail_reports(subject, Report { attempt: Some(attempt), verdict, amount_cents: None })
}

pub fn cancel() -> impl Command {
    cancel_received(None)
}

pub fn cancel_received(on: Option<&str>) -> impl Command {
    CancelInCoolingOff { policy: &P1, received_on: on.map(day), reason: "" }
}

pub fn change(change: PolicyChange) -> impl Command {
    move |facts: &Facts| {
        let command = ChangePolicy { policy: &P1, change: &change, reason: "The customer called" };
        command.decide(facts)
    }
}

pub fn issue_refund() -> IssueCoolingOffRefund {
    IssueCoolingOffRefund(P1.clone())
}

pub fn act(subject: &Tag, action: Action) -> impl Command {
    move |facts: &Facts| -> Result<Decision> {
        Act { subject, seen: None, action: &action, reason: "The customer called" }.decide(facts)
    }
}

pub fn account(iban: &str) -> Correction {
    Correction { iban: Some(iban.into()), ..Correction::default() }
}

pub fn retry(subject: &Tag) -> impl Command {
    act(subject, Action::retry(None, false))
}

pub fn retry_with(subject: &Tag, iban: &str) -> impl Command {
    act(subject, Action::retry(Some(account(iban)), false))
}

pub fn state_not_paid_and_retry(subject: &Tag) -> impl Command {
    act(subject, Action::retry(None, true))
}

pub fn discrepancy(code: &str, about: &Tag, attempt: u32) -> Tag {
    Tag::new("discrepancy", &format!("{code}-{}-{attempt}", about.id()))
}

/// The order that the next request would give the rail.
#[track_caller]
pub fn next_order(scenario: Scenario, subject: &Tag) -> Order {
    match scenario.once_due(subject).when(request(subject)).outcome() {
        Call::Send(order) => order,
        other => panic!("nothing is sent: {other:?}"),
    }
}

pub fn iban_of(order: &Order) -> &str {
    order.person.iban.as_ref().unwrap().as_str()
}
