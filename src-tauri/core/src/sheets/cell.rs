//! One cell as the file holds it, before its column gives it a meaning.

use compact_str::CompactString;
use engine::{Date, Result};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Cell {
    #[default]
    Empty,
    /// Trimmed, and never empty.
    Text(CompactString),
    Number(f64),
    Date(Date),
    /// What a failed formula shows, such as `#REF!`.
    Error(CompactString),
}

impl Cell {
    pub fn text(text: &str) -> Self {
        let invisible = |c: char| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}');
        match text.trim_matches(invisible) {
            "" => Self::Empty,
            text => Self::Text(text.into()),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn shown(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) | Self::Error(text) => text.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Date(day) => day.to_string(),
        }
    }
}

/// A row with at least one filled cell.
#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub number: u32,
    pub cells: Vec<Cell>,
}

impl Line {
    pub fn cell(&self, index: usize) -> &Cell {
        self.cells.get(index).unwrap_or(&Cell::Empty)
    }
}

/// Lower-case ASCII letters and digits only, so that `Policy No.` and `policy_no` are the same word.
pub fn key(text: &str) -> String {
    let mut plain = deunicode::deunicode(text);
    plain.retain(|c| c.is_ascii_alphanumeric());
    plain.make_ascii_lowercase();
    plain
}

/// A value as a message repeats it: in quotes, short, and harmless to a terminal.
pub fn quoted(text: &str) -> String {
    const CHARACTERS_MAX: usize = 40;
    let start: String =
        text.chars().take(CHARACTERS_MAX).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let more = if text.chars().nth(CHARACTERS_MAX).is_some() { "…" } else { "" };
    format!("\"{start}{more}\"")
}

pub(super) fn quoted_list<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    texts.into_iter().take(30).map(quoted).collect::<Vec<_>>().join(", ")
}

/// A parsed value, and what it reveals about its column's format `W`, such as the date order or the decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading<T, W> {
    /// Has the same meaning in any format.
    Plain(T),
    /// Is valid in only one format, which shows the column's format. `13/02/2027` is an example.
    Decisive(T, W),
    /// Makes sense both ways, with different results.
    Ambiguous([(T, W); 2]),
}

/// A column's format, as far as a person has stated it or its values have shown it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ColumnFormat<W> {
    Unknown,
    Chosen(W),
    Seen(W),
    Mixed,
}

impl<W: Copy + PartialEq> ColumnFormat<W> {
    pub fn new(chosen: Option<W>) -> Self {
        chosen.map_or(Self::Unknown, Self::Chosen)
    }

    /// Takes note of a value, and says whether it can be read only once the whole column has been seen.
    pub fn observe<T>(&mut self, reading: &Reading<T, W>) -> bool {
        match (reading, *self) {
            (Reading::Decisive(_, way), Self::Unknown) => *self = Self::Seen(*way),
            (Reading::Decisive(_, way), Self::Seen(seen)) if *way != seen => *self = Self::Mixed,
            _ => {}
        }
        matches!(reading, Reading::Ambiguous(_)) && !matches!(self, Self::Chosen(_))
    }

    pub fn settle<T: Copy>(self, reading: Reading<T, W>) -> Result<T, Doubt<T>> {
        match (reading, self) {
            (Reading::Decisive(_, way), Self::Chosen(chosen)) if way != chosen => Err(Doubt::AgainstChoice),
            (Reading::Plain(value) | Reading::Decisive(value, _), _) => Ok(value),
            (Reading::Ambiguous([first, second]), Self::Chosen(way) | Self::Seen(way)) => {
                Ok(if first.1 == way { first.0 } else { second.0 })
            }
            (Reading::Ambiguous([first, second]), _) => Err(Doubt::Either(first.0, second.0)),
        }
    }
}

pub(super) enum Doubt<T> {
    Either(T, T),
    AgainstChoice,
}
