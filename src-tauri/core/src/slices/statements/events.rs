//! The events of one year's run, and what they add up to.

use crate::domain::PolicyId;
use chrono_tz::Tz;
use engine::{
    BY_ADMIN, BY_WORKER, BY_WORKER_OR_ADMIN, Family, Instant, Kind, Result, Stream, Tag, store::State,
    time_in_words,
};
use serde::{Deserialize, Serialize};

/// Every policy that a run has looked at is in one of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub opened: u64,
    pub without_cover: u64,
    pub erased: u64,
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum StatementEvent {
    StatementRunScheduled {
        due_at: Instant,
    },
    StatementRunCalledOff {},
    /// The counts are those so far.
    StatementRunProgressed {
        through: PolicyId,
        counts: Counts,
    },
    StatementRunFinished {
        counts: Counts,
    },
}

impl Family for StatementEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("StatementRunScheduled", &["statements"], BY_WORKER_OR_ADMIN),
        Kind::new("StatementRunCalledOff", &["statements"], BY_ADMIN),
        Kind::new("StatementRunProgressed", &["statements"], BY_WORKER),
        Kind::new("StatementRunFinished", &["statements"], BY_WORKER),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        Vec::from_iter(matches!(self, Self::StatementRunScheduled { .. }).then(Run::tag))
    }

    fn sentence(&self, subject: &Tag, zone: Tz) -> String {
        let year = subject.name();
        match self {
            Self::StatementRunScheduled { due_at } => {
                format!("The annual statements for {year} are due on {}.", time_in_words(zone, *due_at))
            }
            Self::StatementRunCalledOff {} => {
                format!("Statements were turned off, so none go out for {year}.")
            }
            Self::StatementRunProgressed { through, .. } => {
                format!("Statements were opened up to policy {through}.")
            }
            Self::StatementRunFinished { counts: Counts { opened, without_cover, erased } } => format!(
                "Statements opened for {year}: {opened}. Policies without cover or payments in that year: \
                 {without_cover}. Erased holders: {erased}."
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// The year that its statements are about.
    pub year: i32,
    pub due_at: Instant,
    pub through: Option<PolicyId>,
    pub counts: Counts,
    pub closed: Option<State>,
}

impl Run {
    pub fn subject(year: i32) -> Tag {
        Tag::new("statements", &year.to_string())
    }

    /// On each event that schedules a run.
    pub fn tag() -> Tag {
        Tag::new("scheduled", "statements")
    }

    pub fn fold(stream: &Stream) -> Result<Option<Self>> {
        use StatementEvent::*;
        let (mut run, year) = (None::<Self>, stream.tag.name().parse().unwrap_or_default());
        for member in stream.of() {
            run = match *member?.1 {
                StatementRunScheduled { due_at } => {
                    Some(Self { year, due_at, through: None, counts: Counts::default(), closed: None })
                }
                StatementRunCalledOff {} => run.map(|it| Self { closed: Some(State::Withdrawn), ..it }),
                StatementRunProgressed { ref through, counts } => {
                    run.map(|it| Self { through: Some(through.clone()), counts, ..it })
                }
                StatementRunFinished { .. } => run.map(|it| Self { closed: Some(State::Done), ..it }),
            };
        }
        Ok(run)
    }
}
