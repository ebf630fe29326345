//! Who gets an annual statement, and its figures. They are the lines of the policy's account that moved money.

use super::{events::NoticeEvent, topic::Topic};
use crate::{
    domain::{Policy, PolicyEvent, PolicyFacts, PolicyId},
    slices::account::{LineKind, view},
};
use chrono::Datelike;
use engine::{
    Currency, Date, Event, Facts, Family, Instant, Period, Position, Result, Stream, Tag, deadline,
};

/// A million mails take weeks at the pace that some providers allow.
const HOURS_TO_SEND: i64 = 30 * 24;

/// The start of the subjects of a year's statements, as in `notice:statement-2027-policy-P1`.
pub fn statements_of(year: i32) -> Tag {
    Tag::new("notice", &format!("{}-{year}-", Topic::Statement))
}

pub(super) fn year_of(subject: &Tag) -> Option<i32> {
    subject.name().split('-').nth(1)?.parse().ok()
}

fn statement_subject(policy: &PolicyId, year: i32) -> Tag {
    Tag::joined(&[statements_of(year).as_str(), "policy-", policy.as_str()])
}

pub fn statement_fell_due(policy: &PolicyId, year: i32, due_at: Instant) -> Event {
    let (subject, late_at) = (statement_subject(policy, year), deadline(due_at, HOURS_TO_SEND));
    NoticeEvent::NoticeFellDue {
        policy: policy.clone(),
        topic: Topic::Statement,
        about: None,
        due_at,
        late_at,
    }
    .on(&subject)
}

fn entered_on(facts: &Facts, policy: &Policy) -> Result<Date> {
    Ok(facts.settings.day(facts.stamp(policy.issued)?.at))
}

/// Whether it was in Owed and had cover or payments in the year. For one that is in force, its own events say so.
pub fn is_owed_a_statement(facts: &Facts, policy: &Policy, stream: &Stream, year: i32) -> Result<bool> {
    if entered_on(facts, policy)?.year() > year {
        return Ok(false);
    }
    let (first, starts_on) = (Period::new(year, 1).day(1), policy.terms.starts_on);
    let is_insured = policy.cancellation.is_none()
        && starts_on.year() <= year
        && policy.last_day().is_none_or(|last| last >= first.max(starts_on));
    let lapse = stream.of().flatten().filter(|(_, it)| matches!(it, PolicyEvent::PolicyLapsed { .. })).last();
    let had_cover = match lapse.filter(|_| is_insured && policy.lapsed) {
        None => is_insured,
        Some((lapse, _)) => {
            let (lapsed, issued) = (facts.stamp(lapse.position), facts.stamp(policy.issued));
            // One that came into Owed as lapsed did not lapse on that day.
            lapsed.clone()?.at > issued?.at && facts.settings.day(lapsed?.at) >= first
        }
    };
    Ok(had_cover || paid_in(facts, policy, year)?.iter().any(|(_, sums)| *sums != [0; 4]))
}

/// Where the figures of a year's statement were fixed, if it has gone out.
fn written_at(facts: &Facts, policy: &PolicyId, year: i32) -> Result<Option<Position>> {
    use NoticeEvent::*;
    let (mut drafted, mut written) = (None, None);
    for (event, happened) in facts.stream(&statement_subject(policy, year))?.of().flatten() {
        match happened {
            NoticeRequested { .. } | LetterPrinted { .. } => drafted = Some(event.position),
            NoticeAttemptFailed { .. } | NoticeGivenBack { .. } | NoticeBounced { .. } => drafted = None,
            NoticeSent { .. } | NoticePosted { .. } => written = drafted.or(Some(event.position)),
            _ => {}
        }
    }
    Ok(written)
}

/// For each currency: what was paid; below zero, what came back and what was refunded; and what belongs to earlier
/// years but came too late for their statements.
pub(super) fn paid_in(facts: &Facts, policy: &Policy, year: i32) -> Result<Vec<(Currency, [i64; 4])>> {
    let mut paid: Vec<(Currency, [i64; 4])> = Vec::new();
    let (account, before, entered) =
        (view(facts, &policy.id, None), written_at(facts, &policy.id, year - 1), entered_on(facts, policy));
    let (account, before, is_the_first) = (account?, before?, entered?.year() == year);
    for line in account.lines.iter().filter(|line| line.moves_money()) {
        let is_late =
            line.date.year() < year && before.map_or(is_the_first, |written| line.position > written);
        if line.date.year() != year && !is_late {
            continue;
        }
        let nth = paid.iter().position(|(currency, _)| *currency == line.currency).unwrap_or(paid.len());
        paid.extend((nth == paid.len()).then_some((line.currency, [0; 4])));
        let part = [LineKind::Return, LineKind::Refund]
            .iter()
            .position(|it| *it == line.kind)
            .map_or(0, |it| it + 1);
        paid[nth].1[if is_late { 3 } else { part }] -= line.amount_cents;
    }
    paid.extend(paid.is_empty().then_some((account.currency, [0; 4])));
    Ok(paid)
}

/// The day on which Owed took the policy over, if premiums may have been paid earlier in the year without it.
pub(super) fn known_since(facts: &Facts, policy: &Policy, year: i32) -> Result<Option<Date>> {
    let (entered, schedule) = (entered_on(facts, policy), facts.schedule());
    let first_run = schedule?.started().next().map(|period| period.day(1));
    let since = entered?.max(first_run.unwrap_or_default());
    let began_elsewhere = policy.terms.starts_on < since || policy.terms.paid_until.is_some();
    Ok((began_elsewhere && since > Period::new(year, 1).day(1)).then_some(since))
}
