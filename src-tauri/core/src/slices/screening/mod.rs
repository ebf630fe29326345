//! Sanctions screening. Each version of a list is a row until every holder has been screened against it, and each list
//! is a row that is late unless it is renewed. A hit is a case, and holds its policy's payouts.

mod actions;
mod demo;
mod entry;
mod events;
mod formats;
mod hits;
mod lists;
mod names;
mod office;
mod payouts;
#[cfg(test)]
mod scenarios;
mod sources;
mod sweep;

pub use entry::Entry;
pub use formats::read_lists;
pub use names::{Index, Name};
pub use office::HitView;

use crate::{
    domain::{Fix, Holder::NotTold, Known, Stops},
    payments::{Direction, Veto},
    slice::{
        AutomationKind, ListReport, Particulars, Slice, SubjectKind, SubjectWords, TodoList,
        demo::{Chapter, Scene},
    },
};
use engine::{
    Automation, Events, Facts, List, Reaction, Refusal, Result, Setting, Shape, Stream, Tag, deadline,
    store::{Queue, Row, State},
};
use events::{HitEvent, ListEvent, list_in_words};
use std::sync::Arc;

pub const SCREENING: List = List::new("screening");
pub const HITS: List = List::new("hits");
pub const SCREENING_HOLDERS: Automation = Automation::new("screening");
const QUEUE: Queue = Queue::named("screening");

pub static SLICE: Slice = Slice {
    events: &[Events::of::<ListEvent>(), Events::of::<HitEvent>()],
    subjects: &[
        SubjectKind { kind: "screening", words: SubjectWords::named("The update"), row, closed_by_hand: &[] },
        SubjectKind {
            kind: "sanctions",
            words: SubjectWords {
                finer: &[("sanctions:", "Sanctions list")],
                ..SubjectWords::named("The list")
            },
            row,
            closed_by_hand: &[],
        },
        SubjectKind {
            kind: "hit",
            words: SubjectWords::named("The hit"),
            row: hits::row,
            closed_by_hand: &[],
        },
    ],
    lists: &[
        TodoList {
            list: SCREENING,
            kind: "sanctions_update",
            short_title: "Sanctions",
            title: "Sanctions lists to apply and renew",
            one: "Sanctions update",
            clear: "No sanctions list is loaded, so nobody is screened.",
            sidebar: Some((12, "x")),
            next: "is due",
        },
        TodoList {
            list: HITS,
            kind: "sanctions_hit",
            short_title: "Sanctions hits",
            title: "Sanctions hits",
            one: "Sanctions hit",
            clear: "No hit holds a payout.",
            sidebar: None,
            next: "is confirmed, and holds its policy's payouts for",
        },
    ],
    // A list can only hold money back, so screening goes on after a restore.
    automation: Some(AutomationKind { name: SCREENING_HOLDERS, paused_by_a_restore: false }),
    processors: |office| {
        vec![Arc::new(sweep::ScreeningProcessor(sources::Sources::of(&office.options.machine)))]
    },
    reactions: &[Reaction::always(payouts::note_versions)],
    vetoes: &[Veto { direction: Direction::PayOut, objects: payouts::veto }],
    actions: actions::ACTIONS,
    causes: CAUSES,
    settings: &[RENEW_DAYS],
    duties: &[
        ("SanctionsListLoaded", &["HoldersScreened"]),
        ("SanctionsListRenewed", &["SanctionsListRetired"]),
        ("SanctionsHitRaised", &["SanctionsHitCleared"]),
        ("SanctionsHitRaisedAgain", &["SanctionsHitCleared"]),
    ],
    report: Some(ListReport {
        list: HITS,
        title: "Sanctions hits that were raised in the period",
        total_label: "Raised",
        tag: events::raised_in,
        lines: &[(State::Waiting, "confirmed", "Confirmed"), (State::Done, "cleared", "Cleared")],
    }),
    particulars: Some(particulars),
    demo: &[Chapter { scene: Scene::LastDays, act: |stage| Box::pin(demo::load_a_list(stage)) }],
    ..Slice::NOTHING
};

const RENEW_DAYS: Setting = Setting::new(
    "screening.renew-days",
    "7",
    Shape::Number(1, 366),
    "Days until a sanctions list must be renewed",
);

const HOURS_TO_APPLY: i64 = 4;

const CAUSE_HIT: &str = "sanctions_hit";
const CAUSE_DELISTED: &str = "sanctions_delisted";
const CAUSE_NO_NAME: &str = "payee_not_screened";

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    (CAUSE_HIT, "A name matches a sanctions list", "Compare both sides. A supervisor clears or confirms the hit, and until then the policy's payouts are held.", Fix::Action("clear-hit"), NotTold, Stops::Nothing),
    (CAUSE_DELISTED, "The entry of a hit is no longer listed", "Check that it was delisted. The policy's payouts are held until a supervisor clears the hit.", Fix::Action("clear-hit"), NotTold, Stops::Nothing),
    (CAUSE_NO_NAME, "The payee's name cannot be screened", "The name has no letters. Correct it and retry.", Fix::CorrectAccount, NotTold, Stops::Nothing),
];

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum ScreeningRefusal {
    #[error("{0} is truncated. Download it again; the list that was in force still is")]
    ListTruncated(String),
    #[error("{file} is not loaded: {cause}")]
    ListUnreadable { file: String, cause: String },
    #[error(
        "{list}: it has shrunk from {before} names to {after}, so the old one stands. If the file is whole and right, \
         load it as checked"
    )]
    ListShrunk { list: String, before: usize, after: usize },
    #[error(
        "{list}: the file is of {after} and the list in force of {before}, so the newer one stands. If the older one \
         is right, load it as checked"
    )]
    ListOutdated { list: String, before: String, after: String },
    #[error("this is no sanctions hit, or it has been decided")]
    NotSuchAHit,
    #[error("this is no sanctions list that is in force")]
    NotAListInForce,
}

impl Refusal for ScreeningRefusal {}

/// The row of an update or of a list.
fn row(stream: &Stream) -> Result<Option<Row>> {
    stream.of().try_fold(None, |row: Option<Row>, member| {
        Ok(match *member?.1 {
            ListEvent::SanctionsListLoaded(events::Loaded { at, .. }) => {
                let late_at = Some(deadline(at, HOURS_TO_APPLY));
                Some(Row { late_at, next: Some((QUEUE, at)), ..Row::new(SCREENING, at) })
            }
            ListEvent::SanctionsListRenewed { late_at, .. } => {
                Some(Row { state: State::Waiting, late_at: Some(late_at), ..Row::new(SCREENING, late_at) })
            }
            ListEvent::HoldersScreened {} => row.map(|row| row.closed(State::Done)),
            ListEvent::SanctionsListRetired {} => row.map(|row| row.closed(State::Withdrawn)),
            ListEvent::PayoutScreened { .. } => row,
        })
    })
}

fn particulars(facts: &Facts, subject: &Tag) -> Result<Particulars> {
    if let Some(hit) = hits::Hit::fold(&facts.stream(subject)?)? {
        return hits::particulars(facts, &hit);
    }
    let (lists, is_an_update) = (lists::Lists::of(facts)?, subject.kind() == "screening");
    let is_its_own =
        |it: &events::Version| it.subject() == *subject || events::list_subject(&it.list) == *subject;
    let Some(loaded) = lists.all.into_iter().map(|it| it.loaded).rfind(|it| is_its_own(&it.version)) else {
        return Ok(Particulars::default());
    };
    let about = if is_an_update { "Screen every holder against version" } else { "Renew version" };
    Ok(Particulars {
        name: Some(list_in_words(&loaded.version.list)),
        about: Some(format!("{about} {}", loaded.version.number)),
        details: vec![("Version", loaded.version.to_string()), ("Holds", loaded.to_string())],
    })
}
