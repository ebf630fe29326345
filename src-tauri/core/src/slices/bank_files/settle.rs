//! What the bank says about a whole file, worked out for each payment in it.
//!
//! It is worked out afresh from all that is known, so the order in which the bank's files came makes no difference.

use super::{
    bank_case::{self, BankCase, BankCaseEvent, Concerning},
    matching::{Effect, Matching},
    payment::{PAYEE_UNCONFIRMED, Payment},
};
use crate::{
    domain::{Report, Verdict},
    payments::{
        Direction, Outcome, RecordPaymentResult, TransferFacts,
        bank::{
            self, DUPLICATE,
            bank_entry::{self, Entries, Movement, Sighting},
            bank_file::{self, BankFile, BankFileEvent, Route, Sum},
            findings::Said,
        },
    },
};
use engine::{Cache, Decision, Executor, Facts, Family, Money, Position, Reason, Result, Tag};

const PAYMENTS_PER_COMMIT: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
enum Doubt {
    SumDoesNotFit,
    FileBookedTwice,
    FileDuplicate,
    FilePartlyRejected,
    FileRejectedAndBooked,
    FileHeld,
    WithdrawnFileAtBank,
}

/// One attempt in a file.
struct Member {
    subject: Tag,
    attempt: u32,
    cents: i64,
    outcome: Outcome,
    /// It is a case of its own, as the bank could not confirm its payee.
    payee_unconfirmed: bool,
    /// Although the file was booked as a sum, a statement books it singly on another day.
    booked_apart: bool,
}

#[derive(Default)]
struct Settlement<'m> {
    /// What to record, and for which members.
    verdict: Option<(Verdict, Vec<&'m Member>)>,
    /// Rejected payments that may have moved all the same, and so must not be retried unasked.
    stopped: Option<(Verdict, Vec<&'m Member>)>,
    doubts: Vec<Doubt>,
}

/// The position and subject of each request in a file.
pub async fn subjects_in(executor: &Executor, file: &BankFile) -> Result<Vec<(Position, Tag)>> {
    let requests = executor.store.at(file.contents.requests.iter().collect()).await?;
    Ok(requests.into_iter().map(|event| (event.position, event.subject)).collect())
}

/// Files with an open case, which any import may have answered.
pub(super) fn files_in_doubt(facts: &Facts) -> Result<Vec<Tag>> {
    let openings = facts.tagged(&bank_case::file_cases())?;
    facts.streams(openings.events.iter().map(|event| event.subject.clone()))?;
    let mut files = Vec::new();
    for member in openings.of::<BankCaseEvent>() {
        if let (event, BankCaseEvent::BankCaseOpened { concerning: Concerning { file: Some(file), .. }, .. }) =
            member?
            && bank_case::is_open(facts, &event.subject)?
        {
            files.push(file.clone());
        }
    }
    Ok(files)
}

pub(super) fn files_holding(facts: &Facts, requests: &[Position]) -> Result<Vec<BankFile>> {
    let holding = bank_file::written(facts, |file| requests.iter().any(|it| file.requests.contains(*it)))?;
    let streams = facts.streams(holding.iter().map(|event| event.subject.clone()))?;
    streams.iter().filter_map(|stream| BankFile::fold(stream).transpose()).collect()
}

/// The files that conflict with bookings which changed no payment: files that were rejected whole (now noted as
/// booked), and files booked as a sum on another day. Each booking comes with the position of its request.
pub(super) fn booked_against_their_files(
    facts: &Facts,
    bookings: &[(Position, &Sighting)],
) -> Result<Decision<Vec<Tag>>> {
    let requests: Vec<Position> = bookings.iter().map(|(request, _)| *request).collect();
    let (mut events, mut files) = (Vec::new(), Vec::new());
    for file in files_holding(facts, &requests)? {
        let rejected = file.rejections.iter().any(|(_, named)| *named == 0);
        events.extend((rejected && !file.booked).then(|| BankFileEvent::BankFileBooked {}.on(&file.subject)));
        if rejected
            || bookings.iter().any(|(it, seen)| is_apart(seen, &file) && file.contents.requests.contains(*it))
        {
            files.push(file.subject);
        }
    }
    Decision::with(events, files)
}

pub(super) async fn settle(matching: &mut Matching<'_>, subject: &Tag) -> Result<()> {
    let (executor, mut cache) = (matching.executor, Cache::default());
    let Some(file) = executor.view(|facts| BankFile::fold(&facts.stream(subject)?)).await? else {
        return Ok(());
    };
    let concerns_members = file.held || !file.sums.is_empty() || !file.rejections.is_empty();
    let members = if concerns_members { members(executor, &mut cache, &file).await? } else { Vec::new() };
    let Settlement { verdict, stopped, doubts } = settlement(&file, &members);
    for (verdict, members) in verdict.iter().chain(&stopped) {
        for members in members.chunks(PAYMENTS_PER_COMMIT) {
            let command = |member: &&Member| {
                let report =
                    Report { attempt: Some(member.attempt), verdict: verdict.clone(), amount_cents: None };
                RecordPaymentResult { subject: member.subject.clone(), rail: bank::format().rail, report }
            };
            let outcomes =
                executor.execute_in(&mut cache, &members.iter().map(command).collect::<Vec<_>>()).await?;
            matching.count(
                subject,
                outcomes.into_iter().map(|recorded| Ok(vec![Effect::of(verdict, recorded?)])).collect(),
            )?;
        }
    }
    if let Some((Verdict::Paid, paid)) = &verdict
        && paid.len() >= members.iter().filter(|member| member.outcome != Outcome::Failed).count()
    {
        for member in paid.iter().filter(|member| member.booked_apart) {
            book_again(matching, &file, member).await?;
        }
    }
    let booked = matches!(verdict, Some((Verdict::Paid, _)));
    matching.counts.cases_opened +=
        executor.execute(|facts: &Facts| conclusion(facts, subject, booked, &doubts)).await?;
    Ok(())
}

/// Whether a statement books a payment on a day on which its file's sums were not booked.
fn is_apart(seen: &Sighting, file: &BankFile) -> bool {
    let other_day = |sum: &Sum| sum.booked_on.zip(seen.booked_on).is_some_and(|(one, other)| one != other);
    !seen.notified && !file.sums.is_empty() && file.sums.iter().all(other_day)
}

/// Puts the sum beside the payment's own entry, where it counts as a second booking.
async fn book_again(matching: &mut Matching<'_>, file: &BankFile, member: &Member) -> Result<()> {
    let (Matching { executor, import, .. }, sum) = (&*matching, &file.sums[0]);
    let notified = sum.source.as_ref().is_some_and(|(notified, _)| *notified);
    let seen = Sighting { booked_on: sum.booked_on, notified, ..Sighting::default() };
    let said = Said::Booked { cents: None, fee: 0, seen };
    let book = |facts: &Facts| {
        let transfer = facts.transfer(&member.subject)?;
        let payment = Payment::all_of(&transfer).find(|payment| payment.attempt.number == member.attempt);
        payment.map_or(Decision::with([], Vec::new()), |payment| payment.hear(facts, &said, import))
    };
    let effects = executor.execute(book).await?;
    matching.counts.cases_opened += i64::from(effects.contains(&Effect::CaseOpened));
    Ok(())
}

/// Those that a withdrawal gave back and that were requested again are no longer there.
async fn members(executor: &Executor, cache: &mut Cache, file: &BankFile) -> Result<Vec<Member>> {
    let member = |facts: &Facts, (request, subject): &(Position, Tag)| {
        let (transfer, entries) = (facts.transfer(subject), facts.stream(&bank_entry::subject(*request)));
        let (transfer, entries) = (transfer?, Entries::fold(&entries?)?);
        let booked_apart = entries.of(Movement::Booked).any(|entry| is_apart(&entry.seen, file));
        Ok(transfer.attempts.iter().find(|attempt| attempt.request == *request).map(|attempt| Member {
            subject: subject.clone(),
            attempt: attempt.number,
            cents: attempt.cents,
            outcome: attempt.outcome,
            payee_unconfirmed: transfer
                .reason
                .as_ref()
                .is_some_and(|reason| reason.code == PAYEE_UNCONFIRMED),
            booked_apart,
        }))
    };
    let found = executor.view_each(cache, &subjects_in(executor, file).await?, member).await?;
    found.into_iter().filter_map(Result::transpose).collect()
}

fn settlement<'m>(file: &BankFile, members: &'m [Member]) -> Settlement<'m> {
    let any = |test: fn(Outcome) -> bool| members.iter().any(|member| test(member.outcome));
    let money_moved = !file.sums.is_empty() || file.booked || any(Outcome::is_paid);
    let (duplicates, others): (Vec<_>, Vec<_>) =
        file.rejections.iter().partition(|(reason, _)| reason.code == DUPLICATE);
    let of_all = others.iter().find(|(_, named)| *named == 0);
    let first = file.sums.first().and_then(|sum| covered(std::slice::from_ref(sum), file, members));
    let (fit, twice) = match covered(&file.sums, file, members) {
        Some(fit) => (Some(fit), false),
        None => (first.clone(), first.is_some()),
    };
    let unanswered = fit.is_none() && any(Outcome::is_open);
    let held_by_name = members.iter().any(|member| member.payee_unconfirmed);
    let doubts = [
        (Doubt::SumDoesNotFit, !file.sums.is_empty() && fit.is_none() && file.route != Route::Withdrawn),
        (Doubt::FileBookedTwice, twice),
        (
            Doubt::FileDuplicate,
            (unanswered || (of_all.is_some() && !money_moved))
                && duplicates.iter().any(|(_, named)| *named < members.len() as i64),
        ),
        (Doubt::FilePartlyRejected, unanswered && !others.is_empty() && of_all.is_none()),
        (Doubt::FileRejectedAndBooked, money_moved && of_all.is_some()),
        (Doubt::FileHeld, unanswered && file.held && !held_by_name && of_all.is_none()),
        (Doubt::WithdrawnFileAtBank, file.route == Route::Withdrawn && file.is_answered()),
    ];
    let verdict = match of_all {
        // After a duplicate reject another copy is live, and which copy this reject is of cannot be told.
        Some((reason, _)) if !money_moved && duplicates.is_empty() => {
            let direction = if file.contents.payouts { Direction::PayOut } else { Direction::Collect };
            let code = reason.rail_code.as_deref().unwrap_or_default();
            Some((bank::format().rejected(code, direction), members.iter().collect()))
        }
        _ => fit.map(|paid| (Verdict::Paid, paid)),
    };
    let contradiction = of_all.and(match duplicates.first() {
        _ if money_moved => Some(Reason::new(Doubt::FileRejectedAndBooked.into())),
        duplicate => duplicate.map(|(reason, _)| reason.clone()),
    });
    let failed = || members.iter().filter(|member| member.outcome == Outcome::Failed).collect();
    Settlement {
        verdict,
        stopped: contradiction.map(|reason| (Verdict::Cancelled(reason), failed())),
        doubts: doubts.into_iter().filter(|(_, holds)| *holds).map(|(doubt, _)| doubt).collect(),
    }
}

/// The members that these sums together stand for: all (gross), all but the rejected (net), or just those that
/// details have shown as booked. A returned payment was booked first, so it never explains a smaller sum.
fn covered<'m>(sums: &[Sum], file: &BankFile, members: &'m [Member]) -> Option<Vec<&'m Member>> {
    const CHOICES: [fn(Outcome) -> bool; 4] = [
        |_| true,
        |outcome| outcome != Outcome::Failed,
        |outcome| outcome.is_paid() || outcome == Outcome::Returned,
        Outcome::is_paid,
    ];
    let total = |part: fn(&Sum) -> i64| sums.iter().map(|sum| i128::from(part(sum))).sum::<i128>();
    let (cents, fee) = (total(|sum| sum.cents), total(|sum| sum.fee_cents));
    let without_fee = if file.contents.payouts { cents - fee } else { cents + fee };
    let count: Option<i128> = sums.iter().map(|sum| sum.count.map(i128::from)).sum();
    let chosen = CHOICES
        .iter()
        .map(|choice| members.iter().filter(|member| choice(member.outcome)).collect::<Vec<_>>());
    chosen.filter(|chosen| !sums.is_empty() && !chosen.is_empty()).find(|chosen| {
        let sum: i128 = chosen.iter().map(|member| i128::from(member.cents)).sum();
        let counted =
            count.is_none_or(|count| count == chosen.len() as i128 || count == members.len() as i128);
        counted && (sum == cents || sum == without_fee)
    })
}

/// Marks the file as booked, opens a case for each new doubt and closes those that are answered.
fn conclusion(facts: &Facts, subject: &Tag, booked: bool, doubts: &[Doubt]) -> Result<Decision<i64>> {
    let key = |doubt: &Doubt| format!("{}-{}", <&str>::from(doubt), subject.name());
    let all = <Doubt as strum::VariantArray>::VARIANTS;
    facts.streams(all.iter().map(|doubt| bank_case::subject(&key(doubt))).chain([subject.clone()]))?;
    let file = super::file(facts, subject)?;
    let sums: Vec<String> = file.sums.iter().map(|sum| Money::eur(sum.cents).to_string()).collect();
    let sums =
        if sums.is_empty() { String::new() } else { format!(" The bank booked {}.", sums.join(" and ")) };
    let words = format!("{} holds {}.{sums}", file.name(facts.settings.rehearsal), file.contents.in_words());
    let mut events = Vec::new();
    for doubt in doubts {
        let amount = file.contents.total;
        let concerning = Concerning { file: Some(subject.clone()), ..Concerning::default() };
        events.extend(
            BankCase { key: key(doubt), code: doubt.into(), amount, concerning, words: words.clone() }
                .opening(facts)?,
        );
    }
    let opened = events.len() as i64;
    for answered in all.iter().filter(|doubt| !doubts.contains(doubt)) {
        events.extend(bank_case::closing(facts, &key(answered))?);
    }
    events.extend((booked && !file.booked).then(|| BankFileEvent::BankFileBooked {}.on(subject)));
    Decision::with(events, opened)
}
