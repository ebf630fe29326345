//! Given, when, then, with no database: the real decisions and rows over a log in memory.

mod words;

pub use words::*;

use super::{Cache, Command, Context, Decision, Facts, facts::Missing};
use crate::{
    domain::{
        actor::{Actor, Role, Stamp},
        calendar::Instant,
        error::Result,
        event::{Event, Stream},
        ids::{Position, Tag},
        payment_method::Stop,
        search_terms::terms_of,
        settings::{Setting, Settings},
    },
    office::Lists,
    rails,
    store::{Lane, Loaded, Row, State},
};
use chrono::NaiveDateTime;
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

    fn loaded(&self, belongs: impl Fn(&Event) -> bool) -> Loaded {
        let events = self.log.iter().map(|(event, _)| event).filter(|event| belongs(event)).cloned();
        Loaded { events: events.collect(), as_of: self.log.len() as Position }
    }

    fn decide<C: Command>(&self, command: &C) -> Result<Decision<C::Outcome>> {
        let settings = Stream::new(&Settings::subject(), self.log.iter().map(|(event, _)| event));
        let context = Context {
            now: self.now,
            settings: Settings::fold(&settings)?.into(),
            actor: self.actor.clone().into(),
            team: self.team,
            rails: vec![rails::gateway::NAME, rails::sepa::NAME],
            default_rail: Some(rails::gateway::NAME),
        };
        let mut cache = Cache::default();
        loop {
            let facts = Facts::new(&context, &cache, &Lists);
            let mut outcome = None;
            let mut decide = || {
                let decision = command.decide(&facts)?;
                outcome = Some(decision.outcome);
                Ok(decision.events)
            };
            if let Some(decided) = facts.decide(&mut decide) {
                return decided.map(|append| Decision { events: append.events, outcome: outcome.unwrap() });
            }
            let missing = facts.into_missing();
            self.load(&mut cache, missing);
        }
    }

    fn load(&self, cache: &mut Cache, missing: Missing) {
        let entry = |position: Position| self.log.get(usize::try_from(position - 1).ok()?);
        for tag in missing.subjects {
            cache.subjects.insert(tag.clone(), self.loaded(|event| event.subject == tag));
        }
        for tag in missing.tagged {
            cache.tagged.insert(tag.clone(), self.loaded(|event| event.tags.contains(&tag)));
        }
        for id in missing.records {
            cache.records.insert(id, Ok(entry(id).and_then(|(event, _)| event.record.as_deref().cloned())));
        }
        for term in missing.terms {
            let holds_it = |event: &Event| {
                let person = event.record.as_ref().and_then(|record| record.person.as_deref());
                person.is_some_and(|person| terms_of(&event.subject, person).contains(&term))
            };
            let subjects: std::collections::BTreeSet<Tag> =
                self.loaded(holds_it).events.into_iter().map(|event| event.subject).collect();
            cache.terms.insert(term, subjects.into_iter().collect());
        }
        let stops = self.loaded(|event| event.tags.contains(&Stop::register()));
        let index = cache.stops.insert(Default::default());
        index.add(&stops.events, stops.as_of, |id| entry(id)?.0.record.as_deref()).unwrap();
        for position in missing.stamps {
            cache.stamps.insert(position, entry(position).map(|(_, stamp)| stamp.clone()));
        }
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
