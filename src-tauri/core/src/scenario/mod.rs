//! Given, when, then, with no database: the real decisions and rows over a log in memory.

mod words;

pub use words::{
    IBAN, OTHER_IBAN, P1, POLICY, PREMIUM, REFUND, account, act, bill, cancel, cancel_received, change, day,
    discrepancy, disputed, fault, iban_of, issue_refund, issued, it_is, latest_order, look_up_finds, month,
    next_order, no_funds, on_sepa, premium_collected, premium_due, premium_rejected, premium_requested,
    prepared, rail_reports, rail_says, refund_issued, rejected, replies, request, request_through, retry,
    retry_with, returned_for_lack_of_funds, run_billed, run_started, schedule, start,
    state_not_paid_and_retry, terms, terms_changed,
};

use crate::{rails, registry::APPLICATION};
use chrono::NaiveDateTime;
use engine::{
    Actor, Command, Context, Decision, Event, Facts, Instant, Position, Result, Role, Setting, Settings,
    Stamp, Stream, Tag,
    store::{Lane, Row, State},
    testing::MemoryLog,
};
use strum::VariantArray;

/// `2027-01-01 06:00`, in UTC.
pub fn time(text: &str) -> Instant {
    NaiveDateTime::parse_from_str(text, "%Y-%m-%d %H:%M").unwrap().and_utc()
}

/// It starts on Friday 1 January 2027 at 06:00, with the gateway as the default rail and one person in every role.
pub fn given(events: impl IntoIterator<Item = Event>) -> Scenario {
    let scenario = Scenario {
        log: Vec::new(),
        now: time("2027-01-01 06:00"),
        actor: Actor { name: "ada".into(), roles: Role::VARIANTS.to_vec() },
        team: false,
    };
    scenario.and_given(events)
}

#[derive(Clone)]
pub struct Scenario {
    log: Vec<(Event, Stamp)>,
    now: Instant,
    actor: Actor,
    team: bool,
}

impl Scenario {
    pub fn and_given(mut self, events: impl IntoIterator<Item = Event>) -> Self {
        for mut event in events {
            event.position = self.log.len() as Position + 1;
            let automation = (event.by == [Role::Worker]).then(|| "a processor".into());
            self.log.push((event, Stamp { at: self.now, actor: self.actor.name.clone(), automation }));
        }
        self
    }

    /// More history, made by a command that must record something.
    #[track_caller]
    pub fn and(self, command: impl Command) -> Self {
        let events = self.decide(&command).expect("the history is refused").events;
        assert!(!events.is_empty(), "the history records nothing");
        self.and_given(events)
    }

    pub fn at(self, now: &str) -> Self {
        Self { now: time(now), ..self }
    }

    /// Moves on to the time at which a processor next looks at this row.
    #[track_caller]
    pub fn once_due(self, subject: &Tag) -> Self {
        Self { now: self.row(subject).next.expect("no processor reads this row").1.max(self.now), ..self }
    }

    pub fn by(self, name: &str, roles: &[Role]) -> Self {
        Self { actor: Actor { name: name.into(), roles: roles.into() }, ..self }
    }

    pub fn on_a_team(self) -> Self {
        Self { team: true, ..self }
    }

    pub fn with(self, setting: &Setting, typed: &str) -> Self {
        self.and(crate::slices::settings::ChangeSetting { setting, typed })
    }

    pub fn when<C: Command>(self, command: C) -> Then<C::Outcome> {
        Then { decided: self.decide(&command), scenario: self }
    }

    #[track_caller]
    pub fn see<T: Send>(&self, look: impl Fn(&Facts) -> Result<T> + Send + Sync) -> T {
        self.decide(&|facts: &Facts| Decision::with([], look(facts)?)).unwrap().outcome
    }

    #[track_caller]
    pub fn row(&self, subject: &Tag) -> Row {
        self.see(|facts| facts.row(subject)).expect("it has no row")
    }

    #[track_caller]
    pub fn leaves(self, subject: &Tag, state: State) -> Self {
        assert_eq!(self.row(subject).state, state);
        self
    }

    #[track_caller]
    pub fn waits_until(self, subject: &Tag, until: &str) -> Self {
        assert_eq!(self.row(subject).next.map(|(_, at)| at), Some(time(until)));
        self
    }

    #[track_caller]
    pub fn a_person_has(self, subject: &Tag, reason: &str) -> Self {
        let Row { lane, next, reason: found, .. } = self.row(subject);
        assert_eq!((lane, next, found.map(|found| found.code)), (Lane::Attention, None, Some(reason.into())));
        self
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.log.iter().map(|(event, _)| event)
    }

    pub fn decide<C: Command>(&self, command: &C) -> Result<Decision<C::Outcome>> {
        let settings = Stream::new(&Settings::subject(), self.log.iter().map(|(event, _)| event));
        let context = Context {
            now: self.now,
            settings: crate::domain::settings_from(&settings)?.into(),
            actor: self.actor.clone().into(),
            team: self.team,
            rails: vec![rails::gateway::NAME, rails::sepa::NAME],
            default_rail: Some(rails::gateway::NAME),
        };
        MemoryLog(&self.log).decide(&APPLICATION, &context, command)
    }
}

#[must_use]
pub struct Then<T> {
    scenario: Scenario,
    decided: Result<Decision<T>>,
}

impl<T> Then<T> {
    /// Exactly these event types are recorded, and the scenario goes on from there.
    #[track_caller]
    pub fn then<const N: usize>(self, expected: [&str; N]) -> Scenario {
        let events = self.decided.expect("it is refused").events;
        assert_eq!(events.iter().map(|event| &*event.name).collect::<Vec<_>>(), expected);
        self.scenario.and_given(events)
    }

    #[track_caller]
    pub fn then_nothing(self) -> Scenario {
        self.then([])
    }

    #[track_caller]
    pub fn then_refused(self, code: &str) -> Scenario {
        let refusal = self.decided.err().expect("it is not refused");
        assert!(refusal.is_refusal() && refusal.code == code, "expected {code}, found {refusal}");
        self.scenario
    }

    #[track_caller]
    pub fn outcome(self) -> T {
        self.decided.expect("it is refused").outcome
    }
}
