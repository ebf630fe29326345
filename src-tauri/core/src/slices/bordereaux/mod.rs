//! Bordereaux. Each month a run shares the journal's premiums and claims out by the treaties, and each reinsurer's
//! bordereau is a row until it has gone. A product that no treaty knows is a case, and its lines wait.

mod demo;
mod events;
mod files;
mod import;
mod lines;
mod office;
mod products;
mod run;
#[cfg(test)]
mod tests;
mod treaties;

pub use events::Totals;
pub use lines::{Line, LineKind};
pub use office::TreatyView;

use crate::{
    domain::{EventRecords, Fix, Holder::NotTold, Known, Stops},
    slice::{
        Act, ActionKind, AutomationKind, Bulk, ListReport, Operation, Particulars, ReasonRule, Slice,
        SubjectKind, SubjectWords, TodoList,
        demo::{Chapter, Scene},
    },
};
use engine::{
    Automation, Decision, Events, Facts, Family, List, Period, Reason, Refusal, Result, Setting, Shape,
    Stream, Tag, month_in_words,
    store::{Lane, Queue, Row, State},
};
use events::BordereauEvent::{self, *};
use std::sync::Arc;

pub const BORDEREAUX: List = List::new("bordereaux");
pub const CEDING: Automation = Automation::new("bordereaux");
const TO_RUN: Queue = Queue::named("bordereaux");
/// Worked only on machines that have the folder.
const TO_DELIVER: Queue = Queue::named("bordereaux-outbox");

const fn subject(kind: &'static str, link: &'static str, finer: &'static [(&str, &str)]) -> SubjectKind {
    SubjectKind { kind, words: SubjectWords { finer, ..SubjectWords::named(link) }, row, closed_by_hand: &[] }
}

pub static SLICE: Slice = Slice {
    events: &[Events::of::<BordereauEvent>()],
    subjects: &[
        subject("cession", "The month's bordereaux", &[("cession:", "Bordereau run")]),
        subject("bordereau", "The bordereau", &[]),
        subject("product", "The product", &[("product:", "Unmapped product")]),
    ],
    lists: &[TodoList {
        list: BORDEREAUX,
        kind: "bordereau",
        short_title: "Bordereaux",
        title: "Bordereaux to send",
        one: "Bordereau",
        clear: "There are no treaties, so no bordereau is written.",
        sidebar: Some((13, "q")),
        next: "is due",
    }],
    automation: Some(AutomationKind { name: CEDING, paused_by_a_restore: true }),
    processors: |office| vec![Arc::new(run::BordereauProcessor(office.clone()))],
    actions: &[ActionKind {
        explains: "You have sent the reinsurer its files. Save them first, from the list of bordereaux.",
        not_meant: &["NoBordereauToSend"],
        reason: ReasonRule::Optional,
        button: Some(0),
        ..ActionKind::new(
            "mark-sent",
            "Mark as sent",
            Operation::SeeReports,
            Bulk::Lists(&[BORDEREAUX]),
            mark_sent,
        )
    }],
    causes: CAUSES,
    settings: &[SEND_BY],
    duties: &[
        ("BordereauRunScheduled", &["BordereauRunFinished"]),
        ("BordereauWritten", &["BordereauPutInOutbox", "BordereauSent"]),
        ("ProductFoundUnmapped", &["ProductMapped"]),
    ],
    report: Some(ListReport {
        list: BORDEREAUX,
        title: "Bordereaux that were written in the period",
        total_label: "Written",
        tag: events::written_in,
        lines: &[(State::Done, "delivered", "Gone to the reinsurer")],
    }),
    particulars: Some(particulars),
    demo: &[
        Chapter { scene: Scene::Opening, act: |stage| Box::pin(demo::import_treaties(stage)) },
        Chapter { scene: Scene::LastDays, act: |stage| Box::pin(demo::send_them(stage)) },
    ],
    ..Slice::NOTHING
};

const SEND_BY: Setting = Setting::new(
    "bordereaux.send-by-day",
    "15",
    Shape::Number(1, 31),
    "Day of the next month by which a bordereau must have gone",
);

const UNMAPPED_PRODUCT: &str = "product_unmapped";
const MAYBE_SENT: &str = "bordereau_sent_before_restore";

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    (UNMAPPED_PRODUCT, "No treaty knows this product", "Have an admin import a treaty for it, or a row that says it is retained. That closes this case, and its lines go into the next bordereaux.", Fix::Action("note"), NotTold, Stops::Nothing),
    (MAYBE_SENT, "A bordereau for this month may have gone before the store was restored", "Save this one and compare it with what the reinsurer has. Send it if they have none or it differs, and mark it as sent.", Fix::Action("mark-sent"), NotTold, Stops::Nothing),
];

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum BordereauRefusal {
    #[error("this is no bordereau that waits to be sent")]
    NoBordereauToSend,
    #[error("the bordereaux of {0} have not been written. That is done once the month is over and billed")]
    BordereauxNotWritten(Period),
    #[error("no reinsurer has a bordereau for {0}")]
    NothingCeded(Period),
    #[error("a colleague has just imported treaties. Import the file again")]
    TreatiesChanged,
}

impl Refusal for BordereauRefusal {}

fn row(stream: &Stream) -> Result<Option<Row>> {
    stream.of().try_fold(None, |row: Option<Row>, member| {
        let open = |period, queue, at, late_at| Row {
            period: Some(period),
            next: Some((queue, at)),
            late_at: Some(late_at),
            ..Row::new(BORDEREAUX, at)
        };
        Ok(match *member?.1 {
            BordereauRunScheduled { period, due_at, late_at } => Some(open(period, TO_RUN, due_at, late_at)),
            BordereauWritten { period, at, late_at, in_doubt, .. } => {
                let row = open(period, TO_DELIVER, at, late_at);
                Some(if in_doubt { row.with_a_person(Reason::new(MAYBE_SENT)) } else { row })
            }
            ProductFoundUnmapped { at, .. } => (row.filter(|row| row.lane != Lane::Closed))
                .or(Some(Row::new(BORDEREAUX, at).with_a_person(Reason::new(UNMAPPED_PRODUCT)))),
            BordereauRunFinished { .. } | BordereauPutInOutbox {} | BordereauSent {} | ProductMapped {} => {
                row.map(|row| Row { reason: None, ..row.closed(State::Done) })
            }
            TreatiesImported { .. } => row,
        })
    })
}

fn mark_sent(facts: &Facts, act: &Act) -> Result<Decision> {
    if act.subject.kind() != "bordereau" || facts.row(act.subject)?.is_none_or(|row| row.lane == Lane::Closed)
    {
        return Err(BordereauRefusal::NoBordereauToSend.into());
    }
    Decision::record([BordereauSent {}.on(act.subject).with_any_note(act.reason)?])
}

fn particulars(facts: &Facts, subject: &Tag) -> Result<Particulars> {
    facts.stream(subject)?.of().try_fold(Particulars::default(), |so_far, member| {
        let (name, about, details) = match member?.1 {
            BordereauRunScheduled { period, .. } => {
                ("All reinsurers", format!("Write {}", month_in_words(*period)), vec![])
            }
            BordereauWritten { period, reinsurer, totals, .. } => {
                let details = vec![("Ceded", totals.in_words()), ("Commission", totals.commission.amounts())];
                (reinsurer.as_str(), format!("Send {}", month_in_words(*period)), details)
            }
            ProductFoundUnmapped { product, days, .. } => {
                let details =
                    vec![("Product", product.clone()), ("Without a treaty", events::days_in_words(*days))];
                (product.as_str(), "Map the product".into(), details)
            }
            _ => return Ok(so_far),
        };
        Ok(Particulars { name: Some(name.into()), about: Some(about), details })
    })
}
