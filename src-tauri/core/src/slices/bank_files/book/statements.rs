//! What follows from an account's statements: its opening balance, a case for each gap, and a worry when they stop.

use super::chain::{self, Gap};
use crate::{
    payments::bank::{
        bank_file::{self, BankFile, Route},
        book::{Adjustment, BookEvent, Statement, account_subject},
    },
    slices::bank_files::{
        bank_case::{self, BankCase, BankCaseEvent, Concerning},
        import::{self, BankImportEvent},
    },
};
use chrono::Days;
use engine::{Date, Decision, Event, Facts, Family, Handling, Money, Result, Stream, Tag, add_business_days};
use std::collections::BTreeMap;

const SILENT_BUSINESS_DAYS: i64 = 5;
/// For eight weeks a payer can take a debit back without a reason.
const DAYS_OF_RETURNS: Days = Days::new(56);

/// Records an import's statements, and gives the number of cases that it opens.
pub(super) fn follow_on(
    facts: &Facts,
    account: &Tag,
    new: &[Statement],
    import: &Tag,
) -> Result<Decision<i64>> {
    let (stream, imports, cases) = (
        facts.stream(account),
        facts.tagged(&import::register()),
        facts.tagged(&bank_case::gap_cases(account)),
    );
    let (stream, imports, cases) = (stream?, imports?, cases?);
    let is_own = |it: &&Statement| account_subject(&it.account, it.currency) == *account;
    let mut events: Vec<Event> = Vec::new();
    for statement in new.iter().filter(is_own) {
        if !recorded(&stream.followed_by(&events)).contains(&statement) {
            let (statement, import) = (statement.clone(), import.clone());
            events.push(BookEvent::BankStatementRecorded { statement, import }.on(account));
        }
    }
    // Files that wait to be matched count too, so that a week's files, taken in any order, open no case.
    let received = imports.of().flatten().flat_map(|(_, happened)| match happened {
        BankImportEvent::BankImportReceived { statements, .. } => &statements[..],
        _ => &[],
    });
    let mut statements: Vec<&Statement> = received.filter(is_own).collect();
    chain::in_order(&mut statements);
    let (gaps, mut opened) = (chain::gaps(&statements), 0);
    let keys: Vec<String> = gaps.iter().map(|gap| gap.key()).collect();
    facts.streams(
        keys.iter()
            .map(|key| bank_case::subject(key))
            .chain(cases.events.iter().map(|it| it.subject.clone())),
    )?;
    for gap in gaps {
        let concerning = Concerning { account: Some(account.clone()), ..Concerning::default() };
        let case = BankCase {
            key: gap.key(),
            code: "statement_missing",
            amount: gap.amount(),
            concerning,
            words: gap.in_words(),
        };
        let opening = case.opening(facts)?;
        opened += i64::from(opening.is_some());
        events.extend(opening);
    }
    for case in cases.events.iter().filter(|case| keys.iter().all(|key| key != case.subject.name())) {
        events.extend(bank_case::closing(facts, case.subject.name())?);
    }
    events.extend(adjustments(facts, account, &events)?);
    Decision::with(events, opened)
}

/// Whether the bank has ever sent a statement of this account.
pub(super) fn are_sent(facts: &Facts, account: &Tag) -> Result<bool> {
    Ok(recorded(&facts.stream(account)?).iter().any(|statement| statement.is_final))
}

fn recorded<'a>(account: &Stream<'a>) -> Vec<&'a Statement> {
    let statements = account.of().flatten().filter_map(|(_, happened)| match happened {
        BookEvent::BankStatementRecorded { statement, .. } => Some(statement),
        _ => None,
    });
    statements.collect()
}

/// What it takes, beyond the movements, for the book to have the bank's balances.
fn adjustments(facts: &Facts, account: &Tag, decided: &[Event]) -> Result<Vec<Event>> {
    let stream = facts.stream(account)?.followed_by(decided);
    let (mut statements, mut moved) = (recorded(&stream), BTreeMap::<Date, i64>::new());
    let mut differences: BTreeMap<(Adjustment, Date), i64> = BTreeMap::new();
    chain::in_order(&mut statements);
    for (_, happened) in stream.of().flatten() {
        match *happened {
            BookEvent::BankDayMoved { on, amount } => *moved.entry(on).or_default() += amount.cents,
            BookEvent::BankBalanceAdjusted { on, amount, why, .. } => {
                *differences.entry((why, on)).or_default() -= amount.cents
            }
            _ => {}
        }
    }
    let moved = |after: Option<Date>, through| -> i64 {
        moved.range(..=through).filter(|(day, _)| Some(**day) > after).map(|(_, cents)| cents).sum()
    };
    let eve = |it: &Statement| it.first_day.or(it.last_day())?.pred_opt();
    let start = |it: &Statement| match it.opening {
        Some(opening) => Some((eve(it)?, opening.amount.cents - moved(None, eve(it)?))),
        None => Some((eve(it)?, it.closing?.amount.cents - moved(None, it.closing?.on))),
    };
    if let Some((on, cents)) = statements.iter().find_map(|it| start(it)) {
        *differences.entry((Adjustment::Opening, on)).or_default() += cents;
    }
    for gap @ Gap { before, after } in chain::gaps(&statements) {
        let case = facts.stream(&bank_case::subject(&gap.key()))?.followed_by(decided);
        if let (Some(_), Some(cents), Some(on)) = (Handling::fold(&case)?.closing, gap.cents(), eve(after)) {
            *differences.entry((Adjustment::Gap, on)).or_default() += cents - moved(before.last_day(), on);
        }
    }
    let Some(Statement { account: iban, currency, .. }) = statements.first() else { return Ok(Vec::new()) };
    let adjusted = |((why, on), cents)| {
        BookEvent::BankBalanceAdjusted {
            account: iban.clone(),
            on,
            amount: Money::new(cents, *currency),
            why,
        }
        .on(account)
    };
    Ok(differences.into_iter().filter(|(_, cents)| *cents != 0).map(adjusted).collect())
}

pub fn after_a_gap_is_given_up(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    let is_given_up = |event: &&Event| {
        matches!(&*event.name, "CaseSettledElsewhere" | "CaseWrittenOff")
            && event.subject.name().starts_with(chain::KEY_START)
    };
    let Some(closing) = decided.iter().find(is_given_up) else { return Ok(Vec::new()) };
    match facts.stream(&closing.subject)?.of().next().transpose()? {
        Some((
            _,
            BankCaseEvent::BankCaseOpened { concerning: Concerning { account: Some(account), .. }, .. },
        )) => adjustments(facts, account, decided),
        _ => Ok(Vec::new()),
    }
}

/// The day since which no statement has come, once that is five business days ago and debits can still come back.
/// A bank that sends only notifications sends none on a quiet day, so its silence says nothing.
pub fn silent_since(facts: &Facts) -> Result<Option<Date>> {
    let today = facts.today();
    let recent = bank_file::written(facts, |it| {
        !it.payouts && it.settles_on <= today && today <= it.settles_on + DAYS_OF_RETURNS
    })?;
    let files = facts.streams(recent.iter().map(|event| event.subject.clone()))?;
    let at_the_bank = files
        .iter()
        .filter_map(|stream| BankFile::fold(stream).ok()?)
        .filter(|file| file.is_answered() || matches!(file.route, Route::Taken | Route::Uploaded));
    let Some(first_debit) = at_the_bank.map(|file| file.contents.settles_on).min() else { return Ok(None) };
    let (mut last_statement, mut has_notified) = (None, false);
    for (_, happened) in facts.tagged(&import::register())?.of().flatten() {
        if let BankImportEvent::BankImportReceived { at, message_types, .. } = happened {
            let holds = |kind| message_types.iter().any(|it| it.starts_with(kind));
            has_notified |= holds("camt.054");
            last_statement =
                (holds("camt.053") || holds("camt.052")).then(|| facts.settings.day(*at)).or(last_statement);
        }
    }
    let since = last_statement.map_or(first_debit, |day| day.max(first_debit));
    let expects_statements = last_statement.is_some() || !has_notified;
    Ok((expects_statements && add_business_days(since, SILENT_BUSINESS_DAYS) < today).then_some(since))
}
