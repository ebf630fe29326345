//! A file that was matched while a forgotten payment was not owed again yet could not settle it. So when the file
//! comes again, what it says about forgotten payments is heard again. All else in it is on record, and is left alone.

use super::{forgotten::Forgotten, match_named, stored_in, take_turn};
use crate::{
    payments::bank::{
        findings::{Finding, Said},
        ids::{Level, Mark},
    },
    slices::{
        bank_files::{
            bank_case,
            import::{BankImportEvent, part_subject},
        },
        inbox::TRANSLATING,
    },
};
use engine::{Decision, ErrorKind, Executor, Facts, Result, Tag};

/// Says whether it is done with the file. It is not if there is something to hear and that has to wait.
pub async fn match_again(executor: &Executor, import: &Tag, may_work: bool) -> Result<bool> {
    let forgotten = Forgotten::load(executor).await?;
    if forgotten.is_empty() {
        return Ok(true);
    }
    let _turn = take_turn().await;
    let settings = executor.context().await?.settings;
    let (mark, paused) = (Mark::of(&settings), settings.paused.contains(&TRANSLATING));
    let parts = executor.view(|facts| parts_matched(facts, import)).await?;
    for index in 0..parts {
        let findings: Vec<Finding> =
            match executor.view(|facts| stored_in(facts, &part_subject(import, index))).await {
                // An erasure may have taken the part. Its payments then stay cases.
                Err(error) if error.kind == ErrorKind::Broken => continue,
                stored => stored?,
            };
        if !forgotten.is_named_in(&mark, &findings) {
            continue;
        }
        if paused || !may_work {
            return Ok(false);
        }
        let (translations, noted) = forgotten.translate(executor, &mark, &findings).await?;
        let (mut translated, mut answered) = (Vec::new(), Vec::new());
        for (finding, instead) in findings.iter().zip(translations) {
            // The case about a whole file stays, as it stands for all that any report said of that file.
            if let (Finding::Payment(id, Said::Booked { .. }), Some(_)) = (finding, &instead) {
                answered.push(format!("booked-{}", mark.write(Level::Payment, *id)));
            }
            translated.extend(instead.unwrap_or_default());
        }
        let (effects, _) =
            match_named(executor.clone(), translated, noted, import.clone(), mark.clone()).await?;
        for outcome in effects {
            outcome?;
        }
        answered.sort_unstable();
        answered.dedup();
        executor.execute(|facts: &Facts| close_cases(facts, &answered)).await?;
    }
    Ok(true)
}

/// An import has none while it waits to be matched, or once a person has given it up.
fn parts_matched(facts: &Facts, import: &Tag) -> Result<usize> {
    let (stream, mut stored) = (facts.stream(import)?, 0);
    for member in stream.of::<BankImportEvent>() {
        match *member?.1 {
            BankImportEvent::BankImportReceived { parts, .. } => stored = parts,
            BankImportEvent::BankImportMatched { .. } => return Ok(stored),
            _ => {}
        }
    }
    Ok(0)
}

fn close_cases(facts: &Facts, keys: &[String]) -> Result<Decision> {
    // All are asked for before any answer is needed, so that they come in one read.
    let closings: Vec<_> = keys.iter().map(|key| bank_case::closing(facts, key)).collect();
    let mut events = Vec::new();
    for closing in closings {
        events.extend(closing?);
    }
    Decision::record(events)
}
