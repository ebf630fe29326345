//! A store of 0.1.0 has cases for final answers that stopped nothing. Their methods are stopped before any is used again.

use super::after_final_answer;
use crate::{
    automation::{Clerk, Decision, Facts},
    domain::{
        error::Result,
        ids::Tag,
        payment_method::Stop,
        reason::{Reason, Stops},
        transfer::{ATTEMPTS_MAX, Outcome, Stage},
    },
    store::{Lane, List, Sort},
};

const CASES_PER_BATCH: usize = 1000;

/// It records nothing for a case whose method is stopped already.
pub async fn stop_methods_of_open_cases(clerk: &Clerk) -> Result<()> {
    let mut shelves = clerk.store.totals().await?;
    shelves.retain(|total| {
        let stops =
            total.shelf.reason.as_deref().is_some_and(|code| Reason::new(code).stops() != Stops::Nothing);
        (total.shelf.list, total.shelf.lane) == (List::Premiums, Lane::Attention) && total.count > 0 && stops
    });
    let mut after = None;
    loop {
        let mut page =
            clerk.store.page(&shelves, Sort::EarliestDeadline, after.as_ref(), CASES_PER_BATCH).await?;
        if page.is_empty() {
            return Ok(());
        }
        let commands: Vec<_> =
            page.iter().map(|row| |facts: &Facts| stop_method_of(facts, &row.subject)).collect();
        clerk.execute_all(&commands).await?;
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
