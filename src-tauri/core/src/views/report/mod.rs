//! The period report: every policy in exactly one line, every cent of what is due in exactly one, and the rows
//! behind each figure. All of it is as of one commit, whose digest it names.

mod accounts;
mod items;
mod lines;
mod office;
mod policies;
mod premiums;
mod view;

pub use items::Item;
pub use lines::{Line, Section};
pub use office::ReportChoice;

use super::lists::{PAGE_ROWS_MAX, policy_count};
use crate::{
    domain::{Explained, PolicyFacts, PolicyId, SubjectIds},
    registry,
};
use engine::{
    Cache, Executor, Facts, Instant, List, Money, Period, Position, Result, Tag, Tally, store::Total,
};
use items::Items;
use serde::Serialize;
use std::collections::BTreeMap;
use view::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "snake_case", rename = "ReportRunStage")]
pub enum RunStage {
    NotScheduled,
    NotStarted,
    Billing,
    Billed,
}

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct PeriodReport {
    pub period: Period,
    pub at: Instant,
    pub run: RunStage,
    /// The lines of the premiums section count each of them once.
    pub policies: i64,
    /// Every section adds up. If not, the lists differ from the events, and a verification says where.
    pub balanced: bool,
    pub sections: Vec<ReportSection>,
    pub head_position: Position,
    pub head_digest: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ReportSection {
    #[specta(type = String)]
    pub section: Section,
    pub title: &'static str,
    pub total_label: &'static str,
    /// What the lines that are `due` add up to.
    pub total: Tally,
    pub balanced: bool,
    /// Only those that hold anything.
    pub lines: Vec<ReportLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ReportLine {
    #[specta(type = String)]
    pub line: Line,
    pub label: &'static str,
    pub due: bool,
    pub count: i64,
    pub totals: Vec<Money>,
}

#[derive(Default)]
struct Lines(BTreeMap<Line, Tally>);

impl Lines {
    fn add(&mut self, line: Line, count: i64, amount: Money) {
        self.0.entry(line).or_default().add(count, amount);
    }

    fn sum(&self, of: impl Fn(Line) -> bool) -> Tally {
        let mut sum = Tally::default();
        self.0.iter().filter(|(line, _)| of(**line)).for_each(|(_, tally)| sum.merge(tally));
        sum
    }

    fn into_section(self, section: Section, total: Tally) -> ReportSection {
        let ((title, total_label), balanced) = (section.in_words(), self.sum(Line::is_due) == total);
        let lines = self.0.into_iter().filter(|(_, tally)| tally.count != 0).map(
            |(line, Tally { count, totals })| ReportLine {
                line,
                label: line.in_words(),
                due: line.is_due(),
                count,
                totals,
            },
        );
        let mut lines: Vec<ReportLine> = lines.collect();
        lines.sort_by_key(|it| !matches!(it.line, Line::Declared(_)));
        ReportSection { section, title, total_label, total, balanced, lines }
    }
}

fn from_the_totals(list: List, period: Period, totals: &[Total]) -> (Lines, Tally) {
    let mut lines = Lines::default();
    for Total { bucket, count, amount, .. } in totals {
        if (bucket.list, bucket.period) == (list, Some(period)) {
            lines.add(Line::of(list, bucket.lane, bucket.state), *count, *amount);
        }
    }
    let total = lines.sum(Line::is_due);
    (lines, total)
}

pub async fn report(executor: &Executor, period: Period) -> Result<PeriodReport> {
    let mut snapshot = executor.store.snapshot().await?;
    let (totals, head) = (snapshot.totals().await?, snapshot.head.clone());
    drop(snapshot);
    let view = View::at(executor, period, head.position).await?;
    let mut sections = vec![premiums::section(&view, &totals).await?];
    for section in Section::all().into_iter().filter(|section| *section != Section::Premiums) {
        let (lines, total) = match section {
            Section::Of(list) if registry::report(list).is_some_and(|it| it.prefix(period).is_some()) => {
                from_the_totals(list, period, &totals)
            }
            _ => Items::of(&view, section, None, None).await?.add_up().await?,
        };
        sections.push(lines.into_section(section, total));
    }
    Ok(PeriodReport {
        period,
        at: view.context.now,
        run: view.stage(),
        policies: policy_count(&totals),
        balanced: sections.iter().all(|section| section.balanced),
        sections,
        head_position: head.position,
        head_digest: head.digest,
    })
}

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ReportRow {
    pub id: String,
    /// A premium, payout or case, or the policy itself where it has none.
    pub subject: Tag,
    /// Of the event that entered a charge or credit.
    pub position: Option<Position>,
    pub policy: Option<PolicyId>,
    /// `None` once erased.
    pub holder: Option<String>,
    #[specta(type = String)]
    pub line: Line,
    /// The line in words.
    pub label: &'static str,
    pub amount: Option<Money>,
    /// The latest failure, or why a person has it.
    pub cause: Option<String>,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ReportRows {
    pub rows: Vec<ReportRow>,
    /// Where the next page starts. `None` on the last.
    pub next: Option<Tag>,
}

/// The rows of one line, or of a whole section, in order of id. Charges and credits are in the order of the log.
pub async fn rows(
    view: &View,
    section: Section,
    line: Option<Line>,
    after: Option<Tag>,
    limit: usize,
) -> Result<ReportRows> {
    let (mut items, limit) = (Items::of(view, section, line, after).await?, limit.clamp(1, PAGE_ROWS_MAX));
    let mut found = Vec::new();
    while found.len() <= limit {
        let Some(page) = items.next().await? else { break };
        found.extend(page);
    }
    let next = (found.len() > limit).then(|| found[limit - 1].place());
    found.truncate(limit);
    Ok(ReportRows { rows: named(&view.executor, found).await?, next })
}

pub async fn named(executor: &Executor, items: Vec<Item>) -> Result<Vec<ReportRow>> {
    let holder = |facts: &Facts, item: &Item| {
        if let Some(particulars) = registry::particulars(facts, &item.subject)? {
            return Ok(particulars.name);
        }
        let Some(policy) = &item.policy else { return Ok(None) };
        Ok(facts.person(facts.policy(policy)?.record)?.map(|person| person.holder.clone()))
    };
    let holders = executor.view_each(&mut Cache::default(), &items, holder).await?;
    let rows = items.into_iter().zip(holders).map(
        |(Item { subject, position, policy, line, amount, reason }, holder)| ReportRow {
            id: subject.id(),
            subject,
            position,
            policy,
            holder: holder.ok().flatten(),
            line,
            label: line.in_words(),
            amount,
            cause: reason.map(|reason| reason.in_words()),
        },
    );
    Ok(rows.collect())
}
