//! Version 0.1.0 made cases of final answers but stopped no method. This stops them before any is used again.

use super::{method::Stop, stop::after_final_answer};
use crate::{
    domain::{Explained, Stops},
    payments::{
        facts::TransferFacts,
        sending::PREMIUMS,
        transfer::{Outcome, Stage},
    },
};
use engine::{
    ATTEMPTS_MAX, Decision, Executor, Facts, Reason, Result, Tag,
    store::{Lane, Sort},
};

const CASES_PER_BATCH: usize = 1000;

/// It records nothing for a case whose method is stopped already.
pub async fn stop_methods_of_open_cases(executor: &Executor) -> Result<()> {
    let mut buckets = executor.store.totals().await?;
    buckets.retain(|total| {
        let stops =
            total.bucket.reason.as_deref().is_some_and(|code| Reason::new(code).stops() != Stops::Nothing);
        (total.bucket.list, total.bucket.lane) == (PREMIUMS, Lane::Attention) && total.count > 0 && stops
    });
    let mut after = None;
    loop {
        let mut page =
            executor.store.page(&buckets, Sort::EarliestDeadline, after.as_ref(), CASES_PER_BATCH).await?;
        if page.is_empty() {
            return Ok(());
        }
        let commands: Vec<_> =
            page.iter().map(|row| |facts: &Facts| stop_method_of(facts, &row.subject)).collect();
        executor.execute_all(&commands).await?;
        drop(commands);
        after = page.pop();
    }
}

fn stop_method_of(facts: &Facts, subject: &Tag) -> Result<Decision> {
    let (premium, cases) = (facts.transfer(subject), facts.tagged(&Stop::case_tag(subject)));
    let premium = premium?;
    let (Some(attempt), Some(reason), true) =
        (premium.attempts.last(), &premium.reason, cases?.events.is_empty())
    else {
        return Decision::nothing();
    };
    // A plain decline is a case only at its third failure, which is no final answer.
    let ran_out = premium.attempts_since_retry() >= ATTEMPTS_MAX
        && (reason.code == "card_declined" || !reason.is_known());
    let was_answered =
        matches!(attempt.outcome, Outcome::Failed | Outcome::Returned) && premium.attempts_since_retry() > 0;
    match premium.stage() == Stage::WithAPerson && was_answered && !ran_out {
        true => Decision::record(after_final_answer(facts, &premium, attempt, reason)?),
        false => Decision::nothing(),
    }
}
