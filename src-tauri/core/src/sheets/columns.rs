//! Which header is which column.

use super::{
    FileRefusal, ReadOptions, amount,
    cell::{Line, key, quoted, quoted_list},
};
use crate::domain::money::Currency;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Text,
    /// A number that names something, and that a spreadsheet must not have rounded.
    Id,
    Amount,
    Date,
}

/// A column that a caller wants.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub name: &'static str,
    pub holds: Holds,
    pub required: bool,
    /// Other headers for it, each as its [`key`], with spaces between them.
    pub aliases: &'static str,
}

impl Column {
    pub const fn required(name: &'static str, holds: Holds, aliases: &'static str) -> Self {
        Self { name, holds, required: true, aliases }
    }

    pub const fn optional(name: &'static str, holds: Holds, aliases: &'static str) -> Self {
        Self { name, holds, required: false, aliases }
    }

    fn claim(&self, header: &Header<'_>) -> Option<Claim> {
        let remark_is_harmless = match self.holds {
            Holds::Amount => header.currency.is_some(),
            Holds::Date => header.remark.contains("mm"),
            Holds::Text | Holds::Id => false,
        } || matches!(&*header.remark, "required" | "optional");
        let names = [Some(&header.whole), remark_is_harmless.then_some(&header.stem)];
        let mut names = names.into_iter().flatten().filter(|name| !name.is_empty());
        if names.clone().any(|name| name.chars().eq(self.name.chars().filter(|c| *c != '_'))) {
            Some(Claim::Name)
        } else {
            names.any(|name| self.aliases.split(' ').any(|alias| alias == name)).then_some(Claim::Alias)
        }
    }
}

/// Of several headers for one column, the strongest claim wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Alias,
    Name,
    Chosen,
}

/// `Premium (EUR)` has the stem `premium` and the remark `eur`.
struct Header<'a> {
    text: &'a str,
    whole: String,
    stem: String,
    remark: String,
    currency: Option<Currency>,
}

impl<'a> Header<'a> {
    fn new(text: &'a str) -> Self {
        let parts = text.split_once(['(', '[']).or_else(|| text.rsplit_once([' ', '_', '\n']));
        let (stem, remark) = parts.unwrap_or((text, ""));
        let currency = amount::currency_named(remark.trim_matches([' ', ')', ']']));
        Self { text, whole: key(text), stem: key(stem), remark: key(remark), currency }
    }
}

/// How a file was understood.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase", rename = "FileLayout")]
pub struct Layout {
    pub sheet: Option<String>,
    /// Every visible sheet of a workbook.
    pub sheets: Vec<String>,
    pub header_line: u32,
    pub headings: Vec<Heading>,
    /// Required columns that no header was matched to.
    pub missing: Vec<String>,
    /// Optional columns that no header was matched to.
    pub absent: Vec<String>,
    /// The first of the lines below the header that held a total or a remark. Known once the file is read.
    pub skipped_lines: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase", rename = "FileHeading")]
pub struct Heading {
    pub header: String,
    /// `None` when it is ignored.
    pub column: Option<String>,
    /// Its first few values. Only [`super::layout`] gives them.
    pub samples: Vec<String>,
}

impl Layout {
    pub fn ignored(&self) -> impl Iterator<Item = &str> {
        self.headings.iter().filter(|heading| heading.column.is_none()).map(|heading| &*heading.header)
    }
}

/// A line taken as the header.
#[derive(Debug)]
pub(super) struct Matching {
    pub header: Line,
    /// For each wanted column, where it stands in a line.
    pub places: Vec<Option<usize>>,
    /// For each wanted column, the currency that its header names.
    pub currencies: Vec<Option<Currency>>,
    /// Why the rows cannot be read under it.
    pub fault: Option<FileRefusal>,
    /// Required columns found, all columns found, and cells that look like headers.
    pub fit: (usize, usize, usize),
    /// Every required column has a header, if perhaps more than one.
    pub complete: bool,
}

impl Matching {
    pub fn new(line: &Line, columns: &[Column], options: &ReadOptions) -> Self {
        let texts: Vec<String> = line.cells.iter().map(|cell| cell.shown()).collect();
        let headers: Vec<Header<'_>> = texts.iter().map(|text| Header::new(text)).collect();
        let (mut places, mut missing, mut fault, mut found) = (Vec::new(), Vec::new(), None, 0);
        for column in columns {
            let best = strongest_claims(column, &headers, options);
            found += usize::from(!best.is_empty());
            places.push(best.first().copied().filter(|_| best.len() == 1));
            if let [first, second, ..] = best[..] {
                let (first, second) = (quoted(&texts[first]), quoted(&texts[second]));
                fault = Some(FileRefusal::AmbiguousColumns { column: column.name, first, second });
            } else if best.is_empty() && column.required {
                missing.push(column.name);
            }
        }
        let filled = || texts.iter().map(String::as_str).filter(|text| !text.is_empty());
        if let Some(name) = options.columns.keys().find(|name| !headers.iter().any(|it| it.is(name))) {
            fault = Some(FileRefusal::UnknownHeader(quoted(name)));
        } else if !missing.is_empty() {
            let (missing, found) = (missing.join(", "), quoted_list(filled()));
            fault = Some(FileRefusal::MissingColumns { missing, line: line.number, found });
        }
        let required = columns.iter().filter(|column| column.required).count() - missing.len();
        let words = filled().filter(|text| !text.contains(|c: char| c.is_ascii_digit())).count();
        Self {
            header: line.clone(),
            currencies: places.iter().map(|place| headers[(*place)?].currency).collect(),
            places,
            fault,
            fit: (required, found, words),
            complete: missing.is_empty(),
        }
    }

    pub fn layout(&self, columns: &[Column], samples: &[Line]) -> Layout {
        let unmatched = |required: bool| {
            (columns.iter().zip(&self.places))
                .filter(|(column, place)| place.is_none() && column.required == required)
                .map(|(column, _)| column.name.into())
                .collect()
        };
        let headings = (self.header.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()))
            .map(|(place, cell)| Heading {
                header: cell.shown(),
                column: self
                    .places
                    .iter()
                    .position(|it| *it == Some(place))
                    .map(|it| columns[it].name.into()),
                samples: samples.iter().map(|line| line.cell(place).shown()).collect(),
            })
            .collect();
        let (missing, absent) = (unmatched(true), unmatched(false));
        Layout { header_line: self.header.number, headings, missing, absent, ..Layout::default() }
    }
}

impl Header<'_> {
    fn is(&self, name: &str) -> bool {
        self.text == name || (!self.whole.is_empty() && self.whole == key(name))
    }
}

fn strongest_claims(column: &Column, headers: &[Header<'_>], options: &ReadOptions) -> Vec<usize> {
    let claim = |header: &Header<'_>| {
        let loosely = || options.columns.iter().find(|(name, _)| header.is(name)).map(|(_, chosen)| chosen);
        match options.columns.get(header.text).or_else(loosely) {
            Some(chosen) => (chosen.as_deref() == Some(column.name)).then_some(Claim::Chosen),
            None => column.claim(header),
        }
    };
    let claims: Vec<Option<Claim>> = headers.iter().map(claim).collect();
    let strongest = claims.iter().flatten().max();
    (0..claims.len()).filter(|place| strongest.is_some() && claims[*place].as_ref() == strongest).collect()
}
