//! The CSV files of the EU and OFAC, and an insurer's own table.

use super::{Draft, FILE_BYTES_MAX, Fault, bytes_of, eu_birth, is_low_quality};
use crate::{
    sheets::{self, Column, Holds, ReadOptions, Row, RowFault},
    slices::screening::{entry::Birth, names::Name},
};
use engine::Date;
use std::path::Path;

fn rows(text: &str, delimiter: u8) -> Result<Vec<csv::StringRecord>, Fault> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).from_reader(text.as_bytes());
    reader.into_records().collect::<Result<_, _>>().map_err(|cause| Fault::Unreadable(cause.to_string()))
}

pub fn eu(text: &str, draft: &mut Draft) -> Result<(), Fault> {
    if !text.ends_with('\n') {
        return Err(Fault::Truncated);
    }
    let rows = rows(text, b';')?;
    let Some((headers, rows)) = rows.split_first() else { return Err(Fault::Truncated) };
    let places: engine::Map<&str, usize> = headers.iter().zip(0..).collect();
    for row in rows {
        let get = |header: &str| places.get(header).map_or("", |&at| row[at].trim());
        let generated_on = Date::parse_from_str(get("fileGenerationDate"), "%d/%m/%Y").ok();
        draft.generated_on = draft.generated_on.max(generated_on);
        let entry = draft.entry(get("Entity_LogicalId"));
        let parts = ["NameAlias_FirstName", "NameAlias_MiddleName", "NameAlias_LastName"].map(get).join(" ");
        let name = Some(get("NameAlias_WholeName")).filter(|name| !name.is_empty()).unwrap_or(&parts);
        entry.add_name(name, is_low_quality(get("NameAlias_Remark")));
        let range = (get("BirthDate_YearRangeFrom"), get("BirthDate_YearRangeTo"));
        let birth = eu_birth(get("BirthDate_BirthDate"), get("BirthDate_Year"), range);
        entry.births.extend(Birth::read(&birth, get("BirthDate_Circa") == "YES"));
    }
    Ok(())
}

/// OFAC ends each file with the byte 0x1A, which is the only sign that no row is missing.
fn ofac_rows(text: &str, columns: usize) -> Result<Vec<csv::StringRecord>, Fault> {
    let rows = rows(text.trim_end().strip_suffix('\u{1a}').ok_or(Fault::Truncated)?, b',')?;
    match rows.first().is_some_and(|row| row.len() == columns) {
        true => Ok(rows),
        false => Err(Fault::Unreadable("of OFAC's files, only SDN.CSV and ALT.CSV are read".into())),
    }
}

pub fn ofac_entries(text: &str, draft: &mut Draft) -> Result<(), Fault> {
    for row in ofac_rows(text, 12)? {
        let entry = draft.entry(row[0].trim());
        entry.add_name(&row[1], false);
        for remark in row[11].split(';').map(|remark| remark.trim().trim_end_matches('.')) {
            if let Some(birth) = remark.trim_start_matches("alt. ").strip_prefix("DOB ") {
                entry
                    .births
                    .extend(Birth::read(birth.trim_start_matches("circa "), birth.starts_with("circa")));
            } else if let Some((_, alias)) = remark.split_once(".k.a. ") {
                entry.add_name(alias.trim_matches('\''), true);
            }
        }
    }
    Ok(())
}

pub fn ofac_aliases(text: &str, draft: &mut Draft) -> Result<(), Fault> {
    if draft.entries.is_empty() {
        return Err(Fault::Unreadable("it holds only OFAC's aliases; load it together with SDN.CSV".into()));
    }
    for row in ofac_rows(text, 5)? {
        draft.entries.get_mut(row[0].trim()).into_iter().for_each(|entry| entry.add_name(&row[3], false));
    }
    Ok(())
}

const ID: usize = 0;
const NAME: usize = 1;
const BORN_ON: usize = 2;

const COLUMNS: &[Column] = &[
    Column::required("id", Holds::Id, "entry entryid reference ref number no nr nummer"),
    Column::required("name", Holds::Text, "fullname wholename listedname naam nom"),
    sheets::usual::BORN_ON,
];

/// Rows that share an id are the names of one entry. A list with a bad row is refused whole, as that row is somebody.
pub fn own(path: &Path, options: &ReadOptions, draft: &mut Draft) -> Result<(), Fault> {
    let mut first_fault = None;
    let layout = sheets::read(path, COLUMNS, options, |row| {
        first_fault = first_fault.take().or(own_row(row, draft).err());
    });
    let layout = layout.map_err(|error| Fault::Unreadable(error.message))?;
    if layout.ends_short && !ends_its_last_line(path)? {
        return Err(Fault::Truncated);
    }
    let cause = match (first_fault, layout.rows_above.first()) {
        (Some(RowFault { line, column: Some(column), cause }), _) => {
            format!("line {line}, {column}: {cause}")
        }
        (Some(RowFault { line, cause, .. }), _) => format!("line {line}: {cause}"),
        (None, Some(line)) => format!("line {line} looks like a row, but stands above the header"),
        (None, None) => return Ok(()),
    };
    Err(Fault::Unreadable(cause))
}

fn ends_its_last_line(path: &Path) -> Result<bool, Fault> {
    let bytes = bytes_of(path, FILE_BYTES_MAX).map_err(|error| Fault::Unreadable(error.message))?;
    // UTF-16 may put a zero after the line break.
    Ok(matches!(bytes[..], [.., b'\n' | b'\r'] | [.., b'\n' | b'\r', 0]))
}

fn own_row(row: &Row<'_>, draft: &mut Draft) -> Result<(), RowFault> {
    let (id, name) = (row.required::<String>(ID)?, row.required::<String>(NAME)?);
    if Name::new(&name).is_empty() {
        return Err(row.fault(NAME, "it has no letters"));
    }
    // Only the year counts, so a year alone will do, and so will a day and month in either order.
    let birth = match row.date(BORN_ON) {
        Ok(day) => day.and_then(|day| Birth::read(&day.to_string(), false)),
        Err(fault) => Some(
            row.text(BORN_ON)?
                .and_then(|text| Birth::read(&text, text.contains(char::is_alphabetic)))
                .ok_or(fault)?,
        ),
    };
    let entry = draft.entry(&id);
    entry.add_name(&name, false);
    entry.births.extend(birth);
    Ok(())
}
