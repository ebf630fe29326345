//! One row, with each cell read as its column says.

use super::TEXT_CHARACTERS_MAX;
use super::{
    amount::{self, Amount, DecimalMark},
    cell::{Cell, ColumnFormat, Line, key, quoted},
    columns::{Column, Holds},
    date::{self, DateOrder},
    matching::Matching,
    options::ReadOptions,
    refused::RowFault,
};
use engine::{Currency, Date, Result};
use std::{borrow::Cow, collections::BTreeMap, fmt::Display, str::FromStr};

/// What exports write where they have no value. In a required column it counts as text: Null is a surname.
const PLACEHOLDERS: [&str; 6] = ["-", "–", "n/a", "null", "\\N", "nan"];
const FORMULA_ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NV"];
const TOTALS: [&str; 11] = [
    "total",
    "totals",
    "subtotal",
    "grand",
    "sum",
    "summe",
    "gesamt",
    "gesamtsumme",
    "totaal",
    "totale",
    "somme",
];

/// What is known of a table beyond the row in hand.
pub(super) struct Table<'a> {
    pub columns: &'a [Column],
    pub matching: &'a Matching,
    day_zero: Option<Date>,
    marks: Vec<ColumnFormat<DecimalMark>>,
    orders: Vec<ColumnFormat<DateOrder>>,
    words: Vec<BTreeMap<String, &'static str>>,
}

impl<'a> Table<'a> {
    pub fn new(
        columns: &'a [Column],
        matching: &'a Matching,
        options: &ReadOptions,
        day_zero: Option<Date>,
    ) -> Self {
        let marks = vec![ColumnFormat::new(options.decimal_mark); columns.len()];
        Self {
            columns,
            matching,
            day_zero,
            marks,
            orders: vec![ColumnFormat::new(options.date_order); columns.len()],
            words: columns.iter().map(|column| options.words_for(column)).collect(),
        }
    }

    /// Learns how each column is written, and says whether this line must wait for the rest of its columns.
    pub fn observe(&mut self, line: &Line) -> bool {
        let mut waits = false;
        for (index, column) in self.columns.iter().enumerate() {
            let Some(text) = self.matching.places[index].and_then(|place| line.cell(place).as_text()) else {
                continue;
            };
            let text = unescaped(text, column.holds);
            waits |=
                match column.holds {
                    Holds::Amount => amount::reading(amount::split_unit(text).0)
                        .is_ok_and(|it| self.marks[index].observe(&it)),
                    Holds::Date => date::reading(text, self.orders[index])
                        .is_ok_and(|it| self.orders[index].observe(&it)),
                    Holds::Text | Holds::Id | Holds::Currency => false,
                };
        }
        waits
    }

    fn filled<'b>(&'b self, line: &'b Line) -> impl Iterator<Item = (Holds, &'b Cell)> {
        (self.columns.iter().zip(&self.matching.places))
            .filter_map(|(column, place)| Some((column.holds, line.cell((*place)?))))
            .filter(|(_, cell)| !cell.is_empty())
    }

    /// A remark beside the table, the header again, or a total that says it is one.
    pub fn is_no_data(&self, line: &Line) -> bool {
        let is_label =
            |text: &str| text.split([' ', ':']).next().is_some_and(|word| TOTALS.contains(&&*key(word)));
        let fits_a_total = |(holds, cell): (Holds, &Cell)| match (holds, cell.as_text()) {
            (Holds::Amount, _) => true,
            (Holds::Date, text) => text.is_some_and(is_label),
            (_, Some(text)) => {
                text.parse::<Currency>().is_ok() || text.parse::<u32>().is_ok() || is_label(text)
            }
            (_, None) => true,
        };
        let starts_with_label =
            || line.cells.iter().find(|it| !it.is_empty()).and_then(Cell::as_text).is_some_and(is_label);
        self.filled(line).next().is_none()
            || self.matching.places.iter().flatten().all(|at| line.cell(*at) == self.matching.line.cell(*at))
            || (self.filled(line).all(fits_a_total) && starts_with_label())
    }

    /// A total without a label, if nothing follows it.
    pub fn holds_only_amounts(&self, line: &Line) -> bool {
        self.filled(line).all(|(holds, _)| holds == Holds::Amount)
    }
}

/// Columns are named by their index in the list that was given to [`super::read`].
/// An empty cell and an absent column are both `None`.
pub struct Row<'a> {
    pub(super) table: &'a Table<'a>,
    pub(super) line: &'a Line,
    /// How many cells a line may have, where a stray separator could have made more.
    pub(super) width: Option<usize>,
}

impl Row<'_> {
    pub fn line(&self) -> u32 {
        self.line.number
    }

    pub fn fault(&self, column: usize, cause: impl Display) -> RowFault {
        RowFault::new(self.line(), self.table.columns[column].name, cause)
    }

    /// Insists on the value of a required column.
    pub fn needed<T>(&self, column: usize, value: Option<T>) -> Result<T, RowFault> {
        value.ok_or_else(|| self.fault(column, "it is empty, but is required"))
    }

    /// As [`Self::needed`], unless this file may leave the column out.
    pub fn if_needed<T>(&self, column: usize, value: Option<T>) -> Result<Option<T>, RowFault> {
        if self.requires(column) { self.needed(column, value).map(Some) } else { Ok(value) }
    }

    /// Whether the file has this column.
    pub fn has(&self, column: usize) -> bool {
        self.table.matching.places[column].is_some()
    }

    fn requires(&self, column: usize) -> bool {
        self.table.matching.requires(&self.table.columns[column])
    }

    fn cell(&self, column: usize) -> Result<&Cell, RowFault> {
        let Some(place) = self.table.matching.places[column] else { return Ok(&Cell::Empty) };
        if let Some(width) = self.width.filter(|width| self.line.cells.len() > *width) {
            let cause = format!(
                "the line has {} cells, not {width}; put a value that holds the separator in quotation marks",
                self.line.cells.len()
            );
            return Err(RowFault { line: self.line(), column: None, cause });
        }
        let failed = |text| Err(self.fault(column, format!("a formula failed here with {}", quoted(text))));
        match self.line.cell(place) {
            Cell::Error(text) => failed(text),
            Cell::Text(text) if FORMULA_ERRORS.contains(&&**text) => failed(text),
            Cell::Text(text) if !self.requires(column) && is_placeholder(text) => Ok(&Cell::Empty),
            cell => Ok(cell),
        }
    }

    /// Whether the cell holds just this word, in any letter case.
    pub fn says(&self, column: usize, word: &str) -> bool {
        matches!(self.cell(column), Ok(Cell::Text(text)) if text.eq_ignore_ascii_case(word))
    }

    /// Text on one line, without control characters.
    pub fn text(&self, column: usize) -> Result<Option<Cow<'_, str>>, RowFault> {
        let (cell, holds) = (self.cell(column)?, self.table.columns[column].holds);
        if holds == Holds::Id && is_mangled(cell) {
            let shown = quoted(&cell.shown());
            let fix = "format the column as text and fill it again from the source";
            return Err(self.fault(column, format!("{shown} is what a spreadsheet made of the id; {fix}")));
        }
        let text = match cell {
            Cell::Empty => return Ok(None),
            Cell::Text(text) => unescaped(text, holds),
            other => return Ok(Some(other.shown().into())),
        };
        if text.len() > TEXT_CHARACTERS_MAX && text.chars().nth(TEXT_CHARACTERS_MAX).is_some() {
            Err(self.fault(column, format!("the text is longer than {TEXT_CHARACTERS_MAX} characters")))
        } else if !text.contains(|c: char| c.is_control() || c == '\u{fffd}') {
            Ok(Some(text.into()))
        } else if text.contains(|c: char| c == '\u{fffd}' || (c.is_control() && !c.is_whitespace())) {
            Err(self.fault(
                column,
                "a character cannot be read; type it again, and save as \"CSV UTF-8\" or xlsx",
            ))
        } else {
            Ok(Some(text.split_whitespace().collect::<Vec<_>>().join(" ").into()))
        }
    }

    pub fn parsed<T, E: Display>(
        &self,
        column: usize,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, RowFault> {
        self.text(column)?.map(|text| parse(&text).map_err(|cause| self.fault(column, cause))).transpose()
    }

    pub fn required<T: FromStr<Err: Display>>(&self, column: usize) -> Result<T, RowFault> {
        self.needed(column, self.parsed(column, str::parse)?)
    }

    /// The value of a column that has only a few, by what a person has said of the word or else by its usual sense.
    pub fn word(&self, column: usize) -> Result<Option<&'static str>, RowFault> {
        let (wanted, said) = (&self.table.columns[column], &self.table.words[column]);
        self.parsed(column, |word| {
            let said = (!said.is_empty()).then(|| said.get(&word.to_lowercase()).copied()).flatten();
            said.or_else(|| wanted.value_of(word)).ok_or_else(|| {
                let choices = wanted.values().collect::<Vec<_>>().join(", ");
                format!("{} is not known; write one of {choices}, or say which it means", quoted(word))
            })
        })
    }

    /// The [`key`] of a column's header.
    pub fn header(&self, column: usize) -> &str {
        self.table.matching.header_of(column).map_or("", |header| &header.whole)
    }

    /// A code such as `EUR`, or a sign that stands for only one currency.
    pub fn currency(&self, column: usize) -> Result<Option<Currency>, RowFault> {
        self.parsed(column, |text| amount::currency_named(text).map_or_else(|| text.parse(), Ok))
    }

    /// The amount, and the currency on which `stated`, the header and the cell agree, if any of them names one.
    pub fn amount(
        &self,
        column: usize,
        stated: Option<Currency>,
    ) -> Result<Option<(Amount, Option<Currency>)>, RowFault> {
        let headed = self.table.matching.header_of(column).and_then(|header| header.currency);
        let read = match (self.cell(column)?, stated.zip(headed)) {
            (Cell::Empty, _) => return Ok(None),
            (_, Some((stated, headed))) if stated != headed => {
                Err(format!("the header says {headed}, but the currency is {stated}"))
            }
            (Cell::Number(number), _) => {
                Amount::from_number(*number).map(|amount| (amount, stated.or(headed)))
            }
            (Cell::Text(text), _) => {
                amount::read(unescaped(text, Holds::Amount), self.table.marks[column], stated.or(headed))
            }
            (other, _) => Err(format!("the cell holds the date {}; type the amount again", other.shown())),
        };
        read.map(Some).map_err(|cause| self.fault(column, cause))
    }

    pub fn date(&self, column: usize) -> Result<Option<Date>, RowFault> {
        let order = self.table.orders[column];
        let read = match (self.cell(column)?, self.table.day_zero) {
            (Cell::Empty, _) => return Ok(None),
            (Cell::Date(day), _) => Ok(*day),
            // A date that lost its format, from about 1954 to 2119.
            (Cell::Number(serial @ 20_000.0..80_000.0), Some(day_zero)) => {
                return Ok(date::from_serial(*serial, day_zero));
            }
            (Cell::Text(text), _) => date::read(unescaped(text, Holds::Date), order),
            (other, _) => date::read(&other.shown(), order),
        };
        read.map(Some).map_err(|cause| self.fault(column, cause))
    }
}

pub(super) fn is_placeholder(text: &str) -> bool {
    PLACEHOLDERS.iter().any(|it| it.eq_ignore_ascii_case(text))
}

/// Drops the apostrophe that marks a cell as text, but not that of `'t Hart`.
fn unescaped(text: &str, holds: Holds) -> &str {
    let belongs = |c: char| if holds == Holds::Text { c.is_alphabetic() } else { c.is_lowercase() };
    match text.strip_prefix('\'') {
        Some(rest) if !rest.is_empty() && !rest.starts_with(belongs) => rest.trim_start(),
        _ => text,
    }
}

/// A spreadsheet keeps 15 digits, shows long numbers as `1.23E+11`, and takes `1-2` for a date.
fn is_mangled(cell: &Cell) -> bool {
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match cell {
        Cell::Number(number) => number.fract() != 0.0 || number.abs() >= 1e15,
        Cell::Date(_) => true,
        Cell::Text(text) => text.split_once('+').is_some_and(|(start, power)| {
            let number = start.strip_suffix(['E', 'e']);
            digits(power) && number.is_some_and(|number| number.splitn(2, ['.', ',']).all(digits))
        }),
        Cell::Empty | Cell::Error(_) => false,
    }
}
