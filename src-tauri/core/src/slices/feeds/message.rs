//! A webhook's rows. They are stored as they come, and imported as the table that they stand for.

use super::{
    KIND, UNREADABLE,
    events::FeedEvent,
    kind::FeedKind,
    receive::{HEARD, short_digest},
};
use crate::{
    domain::{FEEDING, Record},
    sheets::{TableWriter, Value, quoted},
    slice::Office,
    slices::bank_files::folders::at,
};
use engine::{Decision, Facts, Family, Invalid, Reason, Result, Tag};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::{collections::BTreeMap, path::Path};
use tempfile::NamedTempFile;

/// From a column's name to its cell.
type Cells = BTreeMap<String, String>;

#[derive(Debug, PartialEq, Eq)]
pub enum Posted {
    Recorded,
    AlreadyKnown,
    KeptAsCase(String),
}

#[derive(Deserialize)]
struct Body<'a> {
    #[serde(borrow)]
    rows: Vec<BTreeMap<String, &'a RawValue>>,
}

/// A number keeps its digits, so that no amount passes through a float.
pub(super) fn rows_of(kind: FeedKind, body: &[u8]) -> Result<Vec<Cells>, String> {
    let Body { rows } = serde_json::from_slice(body).map_err(|cause| {
        let (line, column) = (cause.line(), cause.column());
        format!(r#"the body is not JSON of the form {{"rows": [{{...}}]}}; see line {line}, column {column}"#)
    })?;
    let cell = |row: usize, name: String, value: &RawValue| {
        let text = match value.get() {
            _ if kind.columns().iter().all(|column| column.name != name) => {
                return Err(format!("row {row}: {kind} have no column {}", quoted(&name)));
            }
            "null" => Some(String::new()),
            number if number.starts_with(|c: char| c.is_ascii_digit() || c == '-') => Some(number.into()),
            text => serde_json::from_str(text).ok(),
        };
        let text = text.ok_or_else(|| format!("row {row}, {name}: give a text, a number or null"))?;
        Ok((name, text))
    };
    let cells = |(row, values): (usize, BTreeMap<String, &RawValue>)| {
        let cells: Cells =
            values.into_iter().map(|(name, it)| cell(row, name, it)).collect::<Result<_, _>>()?;
        // A table's reader would pass over such a row as an empty line.
        let id = kind.columns()[0].name;
        let has_an_id = cells.get(id).is_some_and(|text| !text.trim().is_empty());
        has_an_id.then_some(cells).ok_or_else(|| format!("row {row}, {id}: it is empty, but is required"))
    };
    (1..).zip(rows).map(cells).collect()
}

/// Writes the rows as CSV, with row 1 on line 2. The file is private, and goes when it is dropped.
pub(super) fn as_a_table(kind: FeedKind, body: &str, folder: &Path) -> Result<NamedTempFile> {
    let rows = rows_of(kind, body.as_bytes()).map_err(Invalid::InvalidText)?;
    let in_use =
        kind.columns().iter().filter(|it| it.required || rows.iter().any(|row| row.contains_key(it.name)));
    let headers: Vec<&str> = in_use.map(|column| column.name).collect();
    let file = at(folder, NamedTempFile::new_in(folder))?;
    let mut table = TableWriter::csv(at(folder, file.reopen())?, &headers)?;
    for row in &rows {
        table.row(&Vec::from_iter(
            headers.iter().map(|name| Value::from(row.get(*name).map(String::as_str))),
        ))?;
    }
    table.finish().map(|()| file)
}

impl Office {
    /// Stores a webhook whose signature has been checked. A worker imports it in its turn.
    pub async fn take_posted(&self, kind: FeedKind, id: &str, body: &[u8]) -> Result<Posted> {
        let (subject, rows) = (Tag::new(KIND, &short_digest(&[kind.matchings(), id])), rows_of(kind, body));
        // In one spelling, so that an erasure finds a policy's rows.
        let stored = match &rows {
            Ok(rows) => serde_json::json!({ "rows": rows }).to_string(),
            Err(_) => String::from_utf8_lossy(body).into(),
        };
        let receive = |facts: &Facts| {
            if !facts.stream(&subject)?.events.is_empty() {
                return Decision::with([], (Posted::AlreadyKnown, facts.now));
            }
            let (at, newer) = (facts.now, Vec::new());
            let received =
                FeedEvent::FeedReceived { kind, at, file: None, place: None, newer, repeats: false };
            let received = received.on(&subject).with(Record::raw(stored.clone()));
            let Err(cause) = &rows else { return Decision::with([received], (Posted::Recorded, at)) };
            let stopped = FeedEvent::FeedStopped { reason: Reason::new(UNREADABLE), counts: None };
            let stopped = stopped.on(&subject).with(Record::raw(cause.clone()));
            Decision::with([received, stopped], (Posted::KeptAsCase(cause.clone()), at))
        };
        let (posted, now) = self.executor.running(FEEDING).execute(receive).await?;
        if kind == FeedKind::Policies {
            self.store().leave_heartbeat(HEARD, now, "").await?;
        }
        Ok(posted)
    }
}
