//! Keeps the book of the insurer's account: every booked line once, and statements that follow on.
//!
//! Each step works out what should be on record and records the difference, so any of them may be repeated.

mod chain;
mod day;
mod movements;
mod statements;
#[cfg(test)]
mod tests;

pub(super) use statements::after_a_gap_is_given_up;
pub use statements::silent_since;

use super::{
    bank_case::{self, BankCase, Concerning},
    import::{BankImportEvent, lines_subject},
    matching::{BATCHES_AT_ONCE, Matching, stored_in},
};
use crate::{
    domain::PolicyFacts,
    payments::bank::{
        book::{Statement, account_subject},
        findings::joined,
        lines::{Line, LineKind, View},
    },
    slices::receipts::{likely_number, match_receipts},
};
use engine::{Cache, Currency, Date, Decision, Executor, Facts, Money, Result, Tag, day_in_words};
use movements::{DayOfLines, Opening, Restate};
use std::collections::{BTreeMap, BTreeSet};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

const LINES_PER_COMMIT: usize = 4000;

/// Says whether it got to the end.
pub(super) async fn keep_the_book(matching: &mut Matching<'_>, stop: &CancellationToken) -> Result<bool> {
    let Matching { executor, import, .. } = *matching;
    let (parts, statements, received_on) = executor.view(|facts| contents(facts, import)).await?;
    let mut days: BTreeMap<(Date, String, Currency, usize), Vec<Line>> = BTreeMap::new();
    for index in 0..parts {
        for line in lines_in(executor, &lines_subject(import, index)).await? {
            let day = line.booked_on.unwrap_or(received_on);
            days.entry((day, line.account.clone(), line.amount.currency, line.section))
                .or_default()
                .push(line);
        }
    }
    let batch = executor.view(|facts| Ok(facts.schedule()?.policies_per_batch(LINES_PER_COMMIT))).await?;
    let mut accounts: BTreeSet<Tag> =
        statements.iter().map(|it| account_subject(&it.account, it.currency)).collect();
    for ((on, account, currency, _), mut lines) in days {
        let subject = account_subject(&account, currency);
        accounts.insert(subject.clone());
        let is_in_doubt = |line: &Line| line.is_undated && line.view != View::Statement;
        if lines.iter().any(is_in_doubt)
            && executor.view(|facts| statements::are_sent(facts, &subject)).await?
        {
            // The statement may have it on another day, where it would count a second time.
            matching.counts.not_booked += lines.extract_if(.., |line| is_in_doubt(line)).count() as i64;
        }
        if !lines.is_empty()
            && !book_a_day(matching, &DayOfLines::new(account, currency, on, import, lines), batch, stop)
                .await?
        {
            return Ok(false);
        }
    }
    for account in &accounts {
        let follow_on = |facts: &Facts| statements::follow_on(facts, account, &statements, import);
        matching.counts.cases_opened += executor.execute(follow_on).await?;
    }
    Ok(true)
}

fn contents(facts: &Facts, import: &Tag) -> Result<(usize, Vec<Statement>, Date)> {
    Ok(match facts.stream(import)?.of().next().transpose()? {
        Some((_, BankImportEvent::BankImportReceived { line_parts, statements, at, .. })) => {
            (*line_parts, statements.clone(), facts.settings.day(*at))
        }
        _ => (0, Vec::new(), facts.today()),
    })
}

async fn lines_in(executor: &Executor, part: &Tag) -> Result<Vec<Line>> {
    let mut lines: Vec<Line> = executor.view(|facts| stored_in(facts, part)).await?;
    let cases = |facts: &Facts| {
        let keys = lines.iter().filter_map(|line| line.perhaps_ours.as_deref());
        Ok(Vec::from_iter(
            facts.streams(keys.map(bank_case::subject))?.iter().map(|it| !it.events.is_empty()),
        ))
    };
    let are_ours = executor.view(cases).await?;
    let doubtful = lines.iter_mut().filter(|line| line.perhaps_ours.is_some());
    doubtful.zip(are_ours).filter(|(_, is_ours)| *is_ours).for_each(|(line, _)| line.kind = LineKind::Ours);
    Ok(lines)
}

/// `batch` is how many receipts are matched in one commit.
async fn book_a_day(
    matching: &mut Matching<'_>,
    day: &DayOfLines<'_>,
    batch: usize,
    stop: &CancellationToken,
) -> Result<bool> {
    let (executor, mut cache) = (matching.executor, Cache::default());
    let subjects = executor.execute_in(&mut cache, &[|facts: &Facts| day.note(facts)]).await?.remove(0)?;
    let lines: Vec<(&Line, &Tag)> = day
        .lines
        .iter()
        .zip(&subjects)
        .filter_map(|(line, subject)| Some((line, subject.as_ref()?)))
        .collect();
    for &(line, subject) in lines.iter().filter(|(line, _)| line.is_reversal && line.amount.cents < 0) {
        matching.counts.cases_opened +=
            executor.execute(|facts: &Facts| reversal_case(facts, line, subject)).await?;
    }
    let (detailed, bare): (Vec<(&Line, &Tag)>, Vec<_>) =
        lines.iter().partition(|(line, _)| line.kind == LineKind::Detailed);
    // The sums shrink first, so that the account is never shown with both them and their parts.
    let restate = Restate { day, bare: bare.iter().map(|&(line, subject)| (subject, line)).collect() };
    let opened = executor.execute_in(&mut cache, &[restate]).await?.remove(0)?;
    let opened: BTreeSet<&Tag> = opened.iter().collect();
    for lines in bare.chunks(batch) {
        let are_new = lines.iter().map(|(_, subject)| opened.contains(subject)).collect();
        let new = new_receipts(matching, lines, are_new);
        count(matching, match_receipts(executor, &mut Cache::default(), &new).await?);
    }
    let (mut numbered, mut unnumbered) = (Vec::new(), Vec::new());
    for (line, subject) in detailed {
        match likely_number(&line.remittance) {
            number if number.is_empty() => unnumbered.push((line, subject)),
            number => numbered.push((number, (line, subject))),
        }
    }
    if numbered.len() > batch {
        // Each commit then writes to one stretch of the book's indexes, and not to all of their pages.
        numbered.sort_by(|a, b| a.0.cmp(&b.0));
    }
    // Those that name no policy go by what is still owed, so they come last.
    for lines in [numbered.into_iter().map(|(_, line)| line).collect(), unnumbered] {
        open_and_match(matching, day, &lines, batch, stop).await?;
    }
    Ok(!stop.is_cancelled())
}

async fn open_and_match(
    matching: &mut Matching<'_>,
    day: &DayOfLines<'_>,
    lines: &[(&Line, &Tag)],
    batch: usize,
    stop: &CancellationToken,
) -> Result<()> {
    let (executor, mut running) = (matching.executor, JoinSet::new());
    for lines in lines.chunks(batch).take_while(|_| !stop.is_cancelled()) {
        let mut cache = Cache::default();
        let openings = Vec::from_iter(lines.iter().map(|&(line, subject)| Opening { day, line, subject }));
        let are_new = executor.execute_in(&mut cache, &openings).await?.into_iter().collect::<Result<_>>()?;
        let (new, executor) = (new_receipts(matching, lines, are_new), executor.clone());
        running.spawn(async move { match_receipts(&executor, &mut cache, &new).await });
        if running.len() >= BATCHES_AT_ONCE
            && let Some(matched) = running.join_next().await
        {
            count(matching, matched??);
        }
    }
    while let Some(matched) = running.join_next().await {
        count(matching, matched??);
    }
    Ok(())
}

/// A credit that the bank takes back may be a receipt, which would otherwise go on paying its policy.
fn reversal_case(facts: &Facts, line: &Line, subject: &Tag) -> Result<Decision<i64>> {
    let (from, amount) = (&line.remittance, Money { cents: -line.amount.cents, ..line.amount });
    let day = line.booked_on.map(day_in_words).unwrap_or_default();
    let words = joined(&[
        &format!("A credit of {amount} was taken back"),
        &day,
        &from.name,
        &from.iban,
        from.purpose(),
    ]);
    let key = format!("credit_reversed-{}", subject.name());
    let opening = BankCase { key, code: "credit_reversed", amount, concerning: Concerning::default(), words }
        .opening(facts)?;
    let opened = i64::from(opening.is_some());
    Decision::with(opening, opened)
}

/// A receipt that is left out here, as after a crash, is on its list, where a worker finds it.
fn new_receipts(matching: &mut Matching<'_>, lines: &[(&Line, &Tag)], are_new: Vec<bool>) -> Vec<Tag> {
    let credits = lines.iter().zip(are_new).filter(|((line, _), _)| line.amount.cents > 0);
    let (new, known): (Vec<_>, Vec<_>) = credits.partition(|(_, is_new)| *is_new);
    matching.counts.already_known += known.len() as i64;
    new.into_iter().map(|(&(_, subject), _)| subject.clone()).collect()
}

fn count(matching: &mut Matching<'_>, matched: Vec<Result<bool>>) {
    for outcome in matched {
        match outcome {
            Ok(true) => matching.counts.receipts_matched += 1,
            _ => matching.counts.receipts_unmatched += 1,
        }
    }
}
