//! Whole years of a small insurer over the real core, store and rails, with everything going wrong that can. A seed
//! fixes each choice, and a judge that shares no rule with the core says whether the promises held.
//!
//! It is part of the library's tests because it stops actors on both sides of each commit, for which a shipped
//! build has no hook. `OWED_SEEDS=17` replays one seed and prints its log; `OWED_SEEDS=0..10000` runs many.

mod in_turn;
mod judge;
mod line;
mod outside;
mod people;
mod post;
mod restore;
pub mod stage;
mod world;

pub use judge::Calendar;

use engine::Result;
use std::{ops::Range, panic::catch_unwind};
use world::World;

const SEEDS: Range<u64> = 0..16;
const SEEDS_ON_POSTGRES: Range<u64> = 6..8;

/// A safeguard taken away, to show that the judge notices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    NoAppendCondition,
    NoIdempotencyKey,
    NoMessageId,
    DroppedRow,
    NoHighWater,
    NoStop,
    NoRefundCeiling,
    NoComparison,
    NoScreening,
    NoFormalNotice,
    /// The payouts that would wait for a second person with this cause go without.
    NoApproval(&'static str),
}

#[derive(Clone, Copy, Debug, Default)]
struct Trial {
    seed: u64,
    postgres: bool,
    flaw: Option<Flaw>,
    prints_log: bool,
}

impl Trial {
    fn has_a_restore(self) -> bool {
        self.flaw.map_or(self.seed % 5 % 2 == 1, |flaw| flaw == Flaw::NoHighWater)
    }

    /// On PostgreSQL each person has a login. On SQLite they only have names, and the rules are switched on for them.
    fn has_a_team(self) -> bool {
        self.postgres || self.seed % 7 < 4 || matches!(self.flaw, Some(Flaw::NoApproval(_)))
    }

    /// How often each type of event was recorded, or what the judge found.
    fn run(self) -> Result<judge::Census, String> {
        let year = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.block_on(async { World::new(self).await.live_through_a_year().await })
        };
        catch_unwind(year).unwrap_or_else(|_| Err("it panicked".into()))
    }
}

fn seeds_asked_for() -> Option<Range<u64>> {
    let asked = std::env::var("OWED_SEEDS").ok()?;
    let number = |text: &str| text.parse::<u64>().expect("OWED_SEEDS is a seed, or a range such as 0..100");
    Some(match asked.split_once("..") {
        Some((from, to)) => number(from)..number(to),
        None => number(&asked)..number(&asked) + 1,
    })
}

fn run_all(seeds: Range<u64>, postgres: bool) -> judge::Census {
    let (mut census, mut failed) = (judge::Census::new(), Vec::new());
    for seed in seeds.clone() {
        let prints_log = seeds.end - seeds.start == 1;
        match (Trial { seed, postgres, prints_log, flaw: None }).run() {
            Ok(counts) => {
                counts.into_iter().for_each(|(name, count)| *census.entry(name).or_default() += count)
            }
            Err(finding) => {
                eprintln!("OWED_SEEDS={seed}: {finding}");
                failed.push(seed);
            }
        }
    }
    eprintln!("seeds {seeds:?} recorded {census:?}");
    assert!(failed.is_empty(), "these seeds failed, and OWED_SEEDS replays one: {failed:?}");
    census
}

#[test]
fn the_promises_hold_on_sqlite() {
    if let Some(seeds) = seeds_asked_for() {
        run_all(seeds, false);
        return;
    }
    let census = run_all(SEEDS, false);
    let trouble = [
        "crash",
        "PremiumCollectionGivenBack",
        "PremiumCollectionUnanswered",
        "PremiumCollectionEscalated",
        "PremiumStatedNotPaid",
        "PremiumReturned",
        "PremiumHeld",
        "PremiumAdjusted",
        "CoverRepriced",
        "CreditRefunded",
        "CoolingOffRefundIssued",
        "PayoutReturned",
        "PayoutAccountCorrected",
        "ClaimApproved",
        "DiscrepancyFound",
        "BankFileTaken",
        "PremiumPaidByTransfer",
        "ShortfallWrittenOff",
        "ReceiptLeftToAPerson",
        "BankCaseExplained",
        "NoticeAttemptFailed",
        "NoticePosted",
        "NoticeBounced",
        "FormalNoticeFellDue",
        "PremiumAwaitsNotice",
        "LapseDecided",
        "PaymentMethodStopped",
        "PremiumBlocked",
        "PayoutApproved",
        "PeriodClosed",
        "BordereauWritten",
        "ProductFoundUnmapped",
        "PayoutHeld",
        "PayoutReleased",
        "StoreWentBack",
        "PremiumCollectionRecovered",
    ];
    for name in trouble {
        assert!(census.contains_key(name), "the seeds have grown tame: none of them has a {name}");
    }
}

#[test]
fn the_promises_hold_on_postgres() {
    run_all(seeds_asked_for().unwrap_or(SEEDS_ON_POSTGRES), true);
}

#[track_caller]
fn the_judge_finds(flaw: Flaw, words: &str) {
    // These seeds use the gateway alone. Only a bank, which the others use, pays again what a store has forgotten.
    let first = if flaw == Flaw::NoHighWater { 4 } else { 0 };
    let trials = (first..400).step_by(8).map(|seed| Trial { seed, flaw: Some(flaw), ..Trial::default() });
    let mut findings = trials.filter_map(|trial| trial.run().err()).inspect(|finding| eprintln!("{finding}"));
    assert!(findings.any(|finding| finding.contains(words)), "the judge does not notice {flaw:?}");
}

#[test]
fn the_judge_fails_a_store_without_the_append_condition() {
    the_judge_finds(Flaw::NoAppendCondition, "twice");
}

#[test]
fn the_judge_fails_a_rail_without_de_duplication() {
    the_judge_finds(Flaw::NoIdempotencyKey, "moved twice");
}

#[test]
fn the_judge_fails_an_inbox_without_de_duplication() {
    the_judge_finds(Flaw::NoMessageId, "was stored twice");
}

#[test]
fn the_judge_fails_a_dropped_row() {
    the_judge_finds(Flaw::DroppedRow, "is owed and on no list");
}

#[test]
fn the_judge_fails_a_restore_that_goes_unnoticed() {
    the_judge_finds(Flaw::NoHighWater, "moved twice");
}

#[test]
fn the_judge_fails_a_final_answer_that_stops_nothing() {
    the_judge_finds(Flaw::NoStop, "was sent to a stopped payment method");
}

#[test]
fn the_judge_fails_a_payout_that_is_not_screened() {
    the_judge_finds(Flaw::NoScreening, "left for a listed payee");
}

#[test]
fn the_judge_fails_refunds_without_a_ceiling() {
    the_judge_finds(Flaw::NoRefundCeiling, "got back more than it paid");
}

#[test]
fn the_judge_fails_an_unapproved_payout_to_a_typed_account() {
    the_judge_finds(Flaw::NoApproval("approval_changed_account"), "that a person typed with one person");
}

#[test]
fn the_judge_fails_unapproved_payouts_beyond_the_limit() {
    the_judge_finds(Flaw::NoApproval("approval_large_amount"), "beyond the limit with one person");
}

#[test]
fn the_judge_fails_an_unapproved_refund_on_a_backdated_notice() {
    the_judge_finds(Flaw::NoApproval("approval_late_notice"), "dated far back with one person");
}

#[test]
fn the_judge_fails_a_change_that_is_not_compared() {
    the_judge_finds(Flaw::NoComparison, "is not billed at its own rate");
    the_judge_finds(Flaw::NoComparison, "that nobody accounts for");
}

#[test]
fn the_judge_fails_a_lapse_without_a_formal_notice() {
    the_judge_finds(Flaw::NoFormalNotice, "led to a lapse with nobody told");
}
