//! One line taken as the header: which of its cells is which column.

use super::{
    FileRefusal, amount,
    cell::{Cell, ColumnFormat, Line, key, quoted, quoted_list},
    columns::{Column, Header, Holds, MatchStrength},
    date,
    options::{Matchings, ReadOptions},
};
use sha2::{Digest, Sha256};

/// What a person has said of a header: its column, or with `None` to ignore it.
type Said = (MatchStrength, Option<String>);

#[derive(Debug)]
pub(super) struct Matching {
    pub line: Line,
    pub headers: Vec<Header>,
    /// For each header.
    pub said: Vec<Option<Said>>,
    /// For each wanted column, where it stands in a line.
    pub places: Vec<Option<usize>>,
    /// Why the rows cannot be read under it.
    pub fault: Option<FileRefusal>,
    pub fit: Fit,
    is_fed: bool,
}

/// How much a line looks like the header, the most important criterion first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    /// Every required column has a header, if perhaps more than one.
    pub complete: bool,
    /// It lacks only columns that a new entry needs, and has too few unknown headers to hold them all.
    pub lists_changes: bool,
    /// It has a cell for each required column, as few titles have.
    wide: bool,
    /// It holds no amount or date. So a row whose product is called "Premium" never outranks unknown headers.
    only_words: bool,
    required_found: usize,
    found: usize,
    filled: usize,
}

impl Fit {
    pub fn is_usable(self) -> bool {
        self.complete || self.lists_changes
    }
}

impl Matching {
    pub fn new(line: &Line, columns: &[Column], options: &ReadOptions) -> Self {
        let headers = Header::all(&line.cells.iter().map(Cell::shown).collect::<Vec<_>>());
        let (said, mut fault) = said_of(&headers, columns, options);
        let (mut places, mut missing, mut found) = (Vec::new(), Vec::new(), 0);
        for column in columns {
            let best = strongest_claims(column, &headers, &said);
            found += usize::from(!best.is_empty());
            places.push(best.first().copied().filter(|_| best.len() == 1));
            if let [first, second, ..] = best[..] {
                let (first, second) = (quoted(&headers[first].label), quoted(&headers[second].label));
                fault.get_or_insert(FileRefusal::AmbiguousColumns { column: column.name, first, second });
            } else if best.is_empty() && column.required {
                missing.push(column);
            }
        }
        let filled: Vec<&str> = headers.iter().map(|it| &*it.text).filter(|it| !it.is_empty()).collect();
        let required = columns.iter().filter(|column| column.required).count();
        let is_known =
            |at: usize| headers[at].text.is_empty() || said[at].is_some() || places.contains(&Some(at));
        let lists_changes = !missing.is_empty()
            && missing.iter().all(|column| column.only_if_new)
            && found > 1
            && (0..headers.len()).filter(|at| !is_known(*at)).count() < missing.len();
        let fit = Fit {
            complete: missing.is_empty(),
            lists_changes,
            wide: filled.len() >= required,
            only_words: !line.cells.iter().any(|cell| is_amount(cell) || is_date(cell)),
            required_found: required - missing.len(),
            found,
            filled: filled.len(),
        };
        let amount_heads_amounts = (columns.iter().zip(&places)).any(|(column, at)| {
            column.holds == Holds::Amount && at.is_some_and(|at| is_amount(line.cell(at)))
        });
        if looks_like_a_row(line, columns) && (amount_heads_amounts || !fit.is_usable()) {
            fault = Some(FileRefusal::NoHeader(line.number));
        } else if !fit.is_usable() && !matches!(fault, Some(FileRefusal::UnknownHeader(_))) {
            let names: Vec<&str> = missing.iter().map(|column| column.name).collect();
            let (missing, found) = (names.join(", "), quoted_list(filled));
            fault = Some(FileRefusal::MissingColumns { missing, line: line.number, found });
        }
        Self { line: line.clone(), headers, said, places, fault, fit, is_fed: options.fed.is_some() }
    }

    pub fn needs_header(&self, column: &Column) -> bool {
        column.required && !(column.only_if_new && self.fit.lists_changes)
    }

    /// Whether every row must fill the column.
    pub fn requires(&self, column: &Column) -> bool {
        self.needs_header(column) && !(column.only_if_new && self.is_fed)
    }

    pub fn header_of(&self, column: usize) -> Option<&Header> {
        self.places[column].map(|place| &self.headers[place])
    }

    pub fn column_at(&self, place: usize) -> Option<usize> {
        self.places.iter().position(|it| *it == Some(place))
    }

    /// All that people have said of these headers, for the next file that has them.
    pub fn to_remember(&self, columns: &[Column], options: &ReadOptions) -> Option<Matchings> {
        let said = self.headers.iter().enumerate().filter(|(place, _)| self.said[*place].is_some());
        let matched = |place| self.column_at(place).map(|column| columns[column].name.into());
        let matchings = Matchings {
            headers: digest(&self.headers),
            columns: said.map(|(place, header)| (header.label.clone(), matched(place))).collect(),
            words: options.words.clone(),
        };
        let known = options.remembered.iter().rfind(|earlier| earlier.headers == matchings.headers);
        let new_word = |column: &Column| {
            let earlier = ReadOptions { remembered: options.remembered.clone(), ..ReadOptions::default() };
            earlier.words_for(column) != options.words_for(column)
        };
        let new_header =
            !options.columns.is_empty() && known.is_none_or(|it| it.columns != matchings.columns);
        (new_header || columns.iter().any(new_word)).then_some(matchings)
    }
}

fn digest(headers: &[Header]) -> String {
    let labels: Vec<&str> = headers.iter().map(|header| &*header.label).collect();
    hex::encode(&Sha256::digest(labels.join("\n"))[..8])
}

/// An ignored header stays so only among the same headers: in another export, "State" may be the status.
fn said_of(
    headers: &[Header],
    columns: &[Column],
    options: &ReadOptions,
) -> (Vec<Option<Said>>, Option<FileRefusal>) {
    let digest = digest(headers);
    let same_headers = options.remembered.iter().rfind(|earlier| earlier.headers == digest);
    let remembered = |header: &Header| {
        if let Some(same) = same_headers {
            return Some((MatchStrength::Remembered, same.columns.get(&header.label)?.clone()));
        } else if header.text.is_empty() || columns.iter().any(|column| column.claim(header).is_some()) {
            return None;
        }
        let latest = options.remembered.iter().rev().find_map(|it| it.columns.get(&header.label)?.clone());
        Some((MatchStrength::Learned, Some(latest?)))
    };
    let (mut said, mut fault) = (headers.iter().map(remembered).collect::<Vec<_>>(), None);

    // Loose names first, so that an exact one has the last word.
    let mut chosen: Vec<_> = options.columns.iter().collect();
    let is_exact = |name: &str| headers.iter().any(|header| header.label == name);
    chosen.sort_by_key(|(name, _)| is_exact(name));
    for (name, column) in chosen {
        let (exact, loose, mut found) = (is_exact(name), key(name), false);
        for (header, said) in headers.iter().zip(&mut said) {
            let alike = || !loose.is_empty() && (header.whole == loose || key(&header.label) == loose);
            if header.label == *name || (!exact && alike()) {
                (*said, found) = (Some((MatchStrength::Chosen, column.clone())), true);
            }
        }
        fault = fault.or((!found).then(|| FileRefusal::UnknownHeader(quoted(name))));
    }
    (said, fault)
}

fn strongest_claims(column: &Column, headers: &[Header], said: &[Option<Said>]) -> Vec<usize> {
    let claim = |(header, said): (&Header, &Option<Said>)| match said {
        Some((claim, chosen)) => (chosen.as_deref() == Some(column.name)).then_some(*claim),
        None => column.claim(header),
    };
    // A match that was learned from another file ranks no higher than a known alias.
    let rank = |claim| if claim == MatchStrength::Learned { MatchStrength::Alias } else { claim };
    let claims: Vec<Option<MatchStrength>> = headers.iter().zip(said).map(|it| claim(it).map(rank)).collect();
    let strongest = claims.iter().flatten().max();
    (0..claims.len()).filter(|place| strongest.is_some() && claims[*place].as_ref() == strongest).collect()
}

pub(super) fn is_amount(cell: &Cell) -> bool {
    let reads = |text| {
        let (number, unit) = amount::split_unit(text);
        amount::reading(number).is_ok()
            && (matches!(unit, "" | "$") || amount::currency_named(unit).is_some())
    };
    matches!(cell, Cell::Number(_)) || cell.as_text().is_some_and(reads)
}

fn is_date(cell: &Cell) -> bool {
    matches!(cell, Cell::Date(_))
        || cell.as_text().is_some_and(|it| date::reading(it, ColumnFormat::Unknown).is_ok())
}

/// It has a cell for each required column, with an amount and a date where those are required.
pub(super) fn looks_like_a_row(line: &Line, columns: &[Column]) -> bool {
    let required = || columns.iter().filter(|column| column.required);
    line.cells.iter().filter(|cell| !cell.is_empty()).count() >= required().count()
        && required().all(|column| match column.holds {
            Holds::Amount => line.cells.iter().any(is_amount),
            Holds::Date => line.cells.iter().any(is_date),
            Holds::Text | Holds::Id | Holds::Currency => true,
        })
}
