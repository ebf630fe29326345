//! What a slice declares about itself, and what it is given to work with.

mod action;
pub mod demo;
mod import_events;
mod imports;
mod intake;
mod mail;
mod office;
mod operation;

pub use action::{
    Act, Action, ActionKind, Ask, Bulk, CORRECT_AND_RETRY, Decide, MenuPlace, RETRY, ReasonRule,
};
pub use import_events::{ABSENT_LISTED_MAX, AbsentPolicies, BookFile, ImportEvent};
pub use imports::{Imported, ImportedRow};
pub use intake::{Intake, IntakeReport, IntakeRows, Taken};
pub use mail::{MAIL_FROM, MailWork, Outgoing, mail_id, mail_to, on_one_line};
pub use office::{Office, Options, Progress, STORE_FILE};
pub use operation::Operation;

use crate::{
    domain::{Known, Policy},
    payments::Veto,
};
use engine::{
    Automation, Closing, Event, Events, Facts, List, Period, Processor, Reaction, Result, Setting, Stream,
    Tag,
    store::{Row, State},
};
use serde::Serialize;
use std::sync::Arc;

/// All that the rest of Owed knows of a piece of business. The window and the command line offer it from this.
pub struct Slice {
    pub events: &'static [Events],
    pub subjects: &'static [SubjectKind],
    pub lists: &'static [TodoList],
    pub automation: Option<AutomationKind>,
    /// Builds the slice's processors that this machine can run.
    pub processors: fn(&Office) -> Vec<Arc<dyn Processor>>,
    pub reactions: &'static [Reaction],
    pub vetoes: &'static [Veto],
    /// Whether a run must leave what was charged to this policy for a later run.
    pub defers_charges: fn(&Facts, &Policy) -> Result<bool>,
    pub actions: &'static [ActionKind],
    pub causes: &'static [Known],
    pub settings: &'static [Setting],
    pub duties: &'static [Duty],
    pub intake: Option<Intake>,
    pub report: Option<ListReport>,
    /// Given where its rows have a person of their own, and not their policy's holder.
    pub particulars: Option<Describe>,
    /// Whether an event is hidden until asked for on timelines other than its subject's, such as a policy's.
    pub folds: fn(&Event) -> bool,
    pub demo: &'static [demo::Chapter],
}

impl Slice {
    /// For the parts that a slice does not have.
    pub const NOTHING: Self = Self {
        events: &[],
        subjects: &[],
        lists: &[],
        automation: None,
        processors: |_| Vec::new(),
        reactions: &[],
        vetoes: &[],
        defers_charges: |_, _| Ok(false),
        actions: &[],
        causes: &[],
        settings: &[],
        duties: &[],
        intake: None,
        report: None,
        particulars: None,
        folds: |_| false,
        demo: &[],
    };
}

/// A kind of subject that has rows. Where two slices name the same kind, at most one gives a subject a row.
pub struct SubjectKind {
    pub kind: &'static str,
    pub words: SubjectWords,
    pub row: fn(&Stream) -> Result<Option<Row>>,
    /// How a person may close its cases, where it has no closing events of its own.
    pub closed_by_hand: &'static [Closing],
}

/// What the window calls the subjects of a kind.
#[derive(Clone, Copy, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct SubjectWords {
    /// A timeline's link to one, such as "The premium".
    pub link: &'static str,
    /// False where its id would tell a person nothing. The audit log then shows `link` instead.
    pub id_is_readable: bool,
    /// The start of a subject, and what such a row is called instead of its list's `one`.
    pub finer: &'static [(&'static str, &'static str)],
}

impl SubjectWords {
    pub const fn named(link: &'static str) -> Self {
        Self { link, id_is_readable: true, finer: &[] }
    }

    pub const fn nameless(link: &'static str) -> Self {
        Self { id_is_readable: false, ..Self::named(link) }
    }
}

#[derive(Clone, Copy, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct TodoList {
    pub list: List,
    /// What JSON calls one of its rows.
    pub kind: &'static str,
    /// Its name in the sidebar, and over its page.
    pub short_title: &'static str,
    pub title: &'static str,
    /// What the window calls one of its rows.
    pub one: &'static str,
    /// What is said when it is empty.
    pub clear: &'static str,
    /// Its place under "Lists" in the sidebar, and the key that opens it after `g`.
    pub sidebar: Option<(u8, &'static str)>,
    /// What happens next to an open row, as in "The run is due to start on 1 Feb".
    #[serde(skip)]
    pub next: &'static str,
}

/// A section of the period report, which counts the rows of a list by the period of their `due_at`.
pub struct ListReport {
    pub list: List,
    pub title: &'static str,
    pub total_label: &'static str,
    /// Carried by an event of each row that is due in that period. A list with a row for every policy gives the start
    /// of their subjects instead. Its rows have a `period`, and are counted from the totals.
    pub tag: fn(Period) -> Tag,
    /// The states that have a line of their own, each with its name and label. The others get the usual lines.
    pub lines: &'static [(State, &'static str, &'static str)],
}

impl ListReport {
    /// The start of the subjects of a period's rows, where that is what its tag is.
    pub fn prefix(&self, period: Period) -> Option<Tag> {
        Some((self.tag)(period)).filter(|tag| crate::registry::subject_kinds(tag).next().is_some())
    }
}

pub type Describe = fn(&Facts, &Tag) -> Result<Particulars>;

/// What lists and cases show of a row from its records. What is erased is left out.
#[derive(Default)]
pub struct Particulars {
    pub name: Option<String>,
    pub about: Option<String>,
    /// Each with its label.
    pub details: Vec<(&'static str, String)>,
}

/// An automation has the name of the list that it works.
#[derive(Clone, Copy)]
pub struct AutomationKind {
    pub name: Automation,
    /// True for one that sends anything, or acts on what was sent.
    pub paused_by_a_restore: bool,
}

/// The type of event that opens a duty, and those that end it. In between, `verify` requires the subject on a list.
pub type Duty = (&'static str, &'static [&'static str]);
