//! What the policy system hears back: a daily file of the policies whose standing changed, and a webhook for each
//! public event. Both only read what others have recorded, so no money waits for them.

mod changed;
mod events;
mod messages;
mod outage;
mod sending;
mod status_file;
mod status_line;

pub use messages::ping;
pub use outage::Outage;
pub use sending::SENT;
pub use status_file::StatusFile;

use crate::{
    domain::{Fix, Holder::NotTold, Known, Stops},
    slice::{AutomationKind, Particulars, Slice, SubjectKind, SubjectWords, TodoList},
};
use engine::{Automation, Events, Facts, List, Processor, Result, Setting, Shape, Tag};
use std::sync::Arc;

pub const UPDATES: List = List::new("updates");
pub const UPDATING: Automation = Automation::new("updates");

pub static SLICE: Slice = Slice {
    events: &[Events::of::<events::StatusEvent>(), Events::of::<events::ReceiverEvent>()],
    subjects: &[
        SubjectKind {
            kind: events::STATUS,
            words: SubjectWords {
                finer: &[("status:", "Status file")],
                ..SubjectWords::named("The status file")
            },
            row: status_file::row,
            closed_by_hand: &[],
        },
        SubjectKind {
            kind: events::RECEIVER,
            words: SubjectWords {
                finer: &[("receiver:", "Webhooks")],
                ..SubjectWords::nameless("The webhooks")
            },
            row: outage::row,
            closed_by_hand: &[],
        },
    ],
    lists: &[TodoList {
        list: UPDATES,
        kind: "update",
        short_title: "Updates",
        title: "Updates for the policy system",
        one: "Update",
        clear: "Nothing waits to go to the policy system.",
        sidebar: None,
        next: "is due to go to the policy system",
    }],
    automation: Some(AutomationKind { name: UPDATING, paused_by_a_restore: true }),
    processors: |office| {
        let mut all: Vec<Arc<dyn Processor>> = vec![Arc::new(status_file::StatusWriter(office.clone()))];
        if let Some(receiver) = office.receiver.clone().transpose() {
            all.extend([Arc::new(sending::FirstCursor) as _, Arc::new(sending::Sender(receiver)) as _]);
        }
        all
    },
    actions: outage::ACTIONS,
    causes: CAUSES,
    settings: &[STATUS_HOUR],
    duties: &[
        ("StatusFileFellDue", &["StatusFileWritten"]),
        ("WebhookFailed", &["WebhooksResumed", "WebhookSkipped"]),
    ],
    particulars: Some(particulars),
    ..Slice::NOTHING
};

const STATUS_HOUR: Setting = Setting::new(
    "feeds.status-hour",
    "0",
    Shape::Number(0, 23),
    "Hour at which the daily status file is due",
);

const RECEIVER_AWAY: &str = "webhooks_not_taken";

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    (RECEIVER_AWAY, "The policy system takes no webhooks", "Ask whoever runs it, then retry. All webhooks wait in order, and none is lost. If it will never take this one, an admin skips it.", Fix::Retry, NotTold, Stops::Nothing),
];

fn particulars(facts: &Facts, subject: &Tag) -> Result<Particulars> {
    let stream = facts.stream(subject)?;
    let file = StatusFile::fold(&stream)?.map(|file| file.name(&facts.settings));
    let details =
        Outage::fold(&stream)?.into_iter().flat_map(|it| [("Last try", it.cause), ("Stuck at", it.about)]);
    let name = file.unwrap_or("The policy system".into());
    Ok(Particulars { name: Some(name), about: None, details: details.collect() })
}
