//! Whether the statements of one account follow on. Each check needs its facts, and is left out without them.

use crate::payments::bank::{book::Statement, findings::key};
use chrono::Datelike;
use engine::Money;

/// Something is missing between two statements.
#[derive(Clone, Copy)]
pub(super) struct Gap<'a> {
    pub before: &'a Statement,
    pub after: &'a Statement,
}

impl Gap<'_> {
    /// What the account moved by in between, if both balances are known.
    pub fn cents(self) -> Option<i64> {
        Some(self.after.opening?.amount.cents - self.before.closing?.amount.cents)
    }

    fn balances_differ(self) -> bool {
        self.cents().is_some_and(|cents| cents != 0)
    }

    pub fn amount(self) -> Money {
        Money::new(self.cents().unwrap_or(0).abs(), self.after.currency)
    }

    /// The key of its case.
    pub fn key(self) -> String {
        let [before, after] =
            [self.before, self.after].map(|it| serde_json::to_string(it).expect("it is plain data"));
        format!("{KEY_START}{}", key(&[&before, &after]))
    }

    pub fn in_words(self) -> String {
        let Self { before, after } = self;
        let closes = before.closing.map(|it| format!(", which closes at {},", it.amount)).unwrap_or_default();
        let opens = after.opening.map(|it| format!(", which opens at {}", it.amount)).unwrap_or_default();
        format!(
            "On {}, {}{closes} is followed by {}{opens}.",
            after.account,
            before.in_words(),
            after.in_words()
        )
    }
}

pub(super) const KEY_START: &str = "statement_missing-";

/// Puts them in the bank's order, each once.
pub(super) fn in_order(statements: &mut Vec<&Statement>) {
    let balances = |it: &Statement| [it.opening, it.closing].map(|it| it.map(|it| it.amount.cents));
    statements.sort_by_key(|it| (it.last_day(), it.number, it.is_final, balances(it), it.first_day));
    statements.dedup();
}

pub(super) fn gaps<'a>(in_order: &[&'a Statement]) -> Vec<Gap<'a>> {
    let (mut gaps, mut last_numbered): (Vec<Gap>, Option<&Statement>) = Default::default();
    for (index, &after) in in_order.iter().enumerate() {
        let is_numbered = after.is_final && after.number.is_some() && after.last_day().is_some();
        match last_numbered.filter(|before| is_numbered && before.number != after.number) {
            Some(before) => gaps.extend(Some(Gap { before, after }).filter(|gap| skips(*gap, in_order))),
            None => gaps.extend(by_balance(&in_order[..index], after)),
        }
        last_numbered = is_numbered.then_some(after).or(last_numbered);
    }
    gaps
}

fn skips(gap: Gap, all: &[&Statement]) -> bool {
    let (Some(before), Some(after)) = (gap.before.number, gap.after.number) else { return false };
    let year = |it: &Statement| it.last_day().map(|day| day.year());
    // Many banks count afresh each year, some with the year in front. Some count their reports in the same series.
    let counts_afresh = after < before || (year(gap.before) != year(gap.after) && after - before > 500);
    let is_a_report = |number| all.iter().any(|it| !it.is_final && it.number == Some(number));
    gap.balances_differ() || (!counts_afresh && !(before + 1..after).all(is_a_report))
}

/// Reports, and statements that a person exports, can cover any days, so only one that starts after all the others
/// must open as they closed.
fn by_balance<'a>(earlier: &[&'a Statement], after: &'a Statement) -> Option<Gap<'a>> {
    let opening = after.opening?;
    let mut closed = earlier.iter().rev().filter_map(|&before| Some((before, before.closing?.on)));
    let (before, day) = closed.next()?;
    let overlaps =
        opening.on < day || after.last_day() <= Some(day) || after.first_day.is_some_and(|it| it <= day);
    let mut that_day = closed.take_while(|(_, on)| *on == day).map(|(it, _)| it).chain([before]);
    (!overlaps && that_day.all(|before| Gap { before, after }.balances_differ()))
        .then_some(Gap { before, after })
}
