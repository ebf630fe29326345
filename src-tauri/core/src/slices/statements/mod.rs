//! Annual statements: a run for each year opens a notice for every policy that had cover or payments in it. A run that
//! is late is still on its list, and each one that ends schedules the next, so no year is left out.

mod events;
mod run;

use crate::{
    domain::{RUN_HOUR, SettingsEvent},
    slice::{AutomationKind, ListReport, Slice, SubjectKind, SubjectWords, TodoList},
    slices::notices::{
        STATEMENTS,
        settings::{STATEMENT_DAY, STATEMENTS_ON, statement_day},
        statements_of,
    },
};
use chrono::Datelike;
use engine::{
    Automation, Event, Events, Facts, Family, Reaction, Result, Settings, Stream, deadline, local_time,
    store::{Queue, Row, State},
};
use events::{Run, StatementEvent};
use std::sync::Arc;

const OPENING: Automation = Automation::new("statements");
const TO_OPEN: Queue = Queue::named("statement-runs");

pub static SLICE: Slice = Slice {
    events: &[Events::of::<StatementEvent>()],
    subjects: &[SubjectKind {
        kind: "statements",
        words: SubjectWords {
            finer: &[("statements:", "Statement run")],
            ..SubjectWords::named("The statement run")
        },
        row,
        closed_by_hand: &[],
    }],
    lists: &[TodoList {
        list: STATEMENTS,
        kind: "statement",
        short_title: "Statements",
        title: "Annual statements to send",
        one: "Statement",
        clear: "No annual statement is waiting to be sent.",
        sidebar: Some((10, "z")),
        next: "is due to go out",
    }],
    // It only opens notices, whose sending a restore does pause.
    automation: Some(AutomationKind { name: OPENING, paused_by_a_restore: false }),
    processors: |_| vec![Arc::new(run::RunProcessor)],
    reactions: &[Reaction::always(follow_the_settings)],
    duties: &[("StatementRunScheduled", &["StatementRunFinished", "StatementRunCalledOff"])],
    report: Some(ListReport {
        list: STATEMENTS,
        title: "Annual statements that fell due in the period",
        total_label: "To send",
        tag: |period| statements_of(period.day(1).year() - 1),
        lines: &[(State::Done, "statement_sent", "Sent or posted")],
    }),
    ..Slice::NOTHING
};

fn row(stream: &Stream) -> Result<Option<Row>> {
    Ok(Run::fold(stream)?.map(|run| {
        let row = Row { late_at: Some(deadline(run.due_at, 24)), ..Row::new(STATEMENTS, run.due_at) };
        run.closed.map_or(Row { next: Some((TO_OPEN, run.due_at)), ..row.clone() }, |state| row.closed(state))
    }))
}

fn schedule(settings: &Settings, year: i32) -> Event {
    let due_at = local_time(settings.zone, statement_day(settings, year), RUN_HOUR);
    StatementEvent::StatementRunScheduled { due_at }.on(&Run::subject(year))
}

/// Turning statements on schedules the first year whose day is still to come. A run that has begun goes on as it is.
fn follow_the_settings(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    let mut after: Option<Settings> = None;
    for event in decided.iter().filter(|event| event.name == "SettingChanged") {
        if let Some(SettingsEvent::SettingChanged { key, value }) = event.get()?
            && let Some(setting) = [STATEMENTS_ON, STATEMENT_DAY].iter().find(|it| it.key == key)
        {
            after = Some(after.as_ref().unwrap_or(&facts.settings).with(setting, value));
        }
    }
    let Some(after) = after else { return Ok(Vec::new()) };
    let latest = facts.tagged(&Run::tag())?.events.iter().map(|event| event.subject.clone()).max();
    let latest = latest.map(|subject| Run::fold(&facts.stream(&subject)?)).transpose()?.flatten();
    let last_year = facts.today().year() - 1;
    let coming = last_year + i32::from(statement_day(&after, last_year) < facts.today());
    Ok(Vec::from_iter(match (latest, after.is_on(&STATEMENTS_ON)) {
        (Some(Run { closed: None, through: Some(_), .. }), _) => None,
        (Some(run @ Run { closed: None, .. }), true) => Some(schedule(&after, run.year)),
        (Some(run @ Run { closed: None, .. }), false) => {
            Some(StatementEvent::StatementRunCalledOff {}.on(&Run::subject(run.year)))
        }
        // One that was only called off is caught up on, if it is last year's.
        (Some(run @ Run { closed: Some(State::Withdrawn), .. }), true) => {
            Some(schedule(&after, run.year.max(last_year)))
        }
        (latest, true) => Some(schedule(&after, latest.map_or(coming, |run| coming.max(run.year + 1)))),
        (_, false) => None,
    }))
}
