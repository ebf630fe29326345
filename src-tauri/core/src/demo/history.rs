//! Three months at a small insurer, acted out through the real import, commands and processors.

use crate::{
    domain::{self, Correction, Fix, PolicyId},
    payments::PREMIUMS,
    rails::rehearsal::Trouble,
    sheets::ImportOptions,
    slice::{
        Action, Office, Progress,
        demo::{Scene, Stage},
    },
    slices::{
        notices,
        policies::{
            PolicyChange,
            book::NewPolicy,
            demo::{self as cast, TROUBLE_PERCENT},
        },
        runs::STARTING_RUNS,
    },
    views::lists::RowView,
};
use chrono::TimeDelta;
use engine::{
    Instant, Period, Result,
    store::{Filter, Sort},
};

/// Hours after a run at which to work again: for look-ups, retries after faults, and retries after a lack of funds.
const HOURS_TO_LOOK_AGAIN: [i64; 6] = [0, 2, 7, 12, 7 * 24, 16 * 24];

/// The story of the book and its runs, with the chapters of the slices in between.
pub(super) async fn act_out(office: &Office, now: Instant, progress: Progress<'_>) -> Result<()> {
    let stage = &Stage::new(office, now, progress).await?;
    let latest = stage.overdue.plus(-1);
    set_up(stage).await?;
    chapters(stage, Scene::Opening).await?;
    for period in [latest.plus(-2), latest.plus(-1)] {
        collect(stage, period).await?;
        clear_cases(stage).await?;
    }
    hold_some(stage).await?;
    chapters(stage, Scene::BeforeTheLatestRun).await?;
    let leavers = sign_up_leavers(stage, latest).await?;
    collect(stage, latest).await?;
    begin_on_cases(stage).await?;
    stage.admin.pause(STARTING_RUNS, true, "Waiting for the new rates to be confirmed").await?;
    chapters(stage, Scene::AfterTheRuns).await?;

    stage.until(stage.hours_ago(120)).await?;

    for leaver in &leavers {
        stage.staff.cancel_policy(leaver, None, "Notice by email").await?;
    }
    for hours in [120, 118, 113, 72] {
        stage.until(stage.hours_ago(hours)).await?;
    }
    late_arrivals(stage, latest).await?;
    chapters(stage, Scene::LastDays).await?;
    stage.until(stage.hours_ago(28)).await?;
    short_of_funds(stage, latest).await?;
    stage.until(stage.now).await
}

async fn chapters(stage: &Stage<'_>, scene: Scene) -> Result<()> {
    for chapter in crate::registry::chapters(scene) {
        (chapter.act)(stage).await?;
    }
    Ok(())
}

async fn set_up(stage: &Stage<'_>) -> Result<()> {
    let admin = &stage.admin;
    for (setting, value) in [
        (domain::DEFAULT_RAIL, "rehearsal"),
        (domain::TROUBLE_PERCENT, &TROUBLE_PERCENT.to_string()),
        (domain::CREDITOR_NAME, "Example Mutual"),
        (domain::CREDITOR_IBAN, &cast::iban(1)),
        (domain::CREDITOR_ID, "DE98ZZZ09999999999"),
    ] {
        admin.set_setting(setting.key, value).await?;
    }
    let book = admin.options().machine.data_dir().join("book.csv");
    cast::write_book(stage, &book)?;
    admin.import_policies(&book, &ImportOptions::default(), &|_, _| ()).await?;
    admin.schedule_runs(stage.overdue.plus(-3), stage.run_day, false).await
}

async fn collect(stage: &Stage<'_>, period: Period) -> Result<()> {
    for hours in HOURS_TO_LOOK_AGAIN {
        stage.until(stage.run_at(period) + TimeDelta::hours(hours)).await?;
    }
    Ok(())
}

async fn premium_cases(stage: &Stage<'_>) -> Result<Vec<RowView>> {
    let cases = Filter { lists: vec![PREMIUMS], ..Filter::cases() };
    Ok(stage.staff.page(&cases, Sort::LargestAmount, None, 500).await?.rows)
}

async fn clear_cases(stage: &Stage<'_>) -> Result<()> {
    for (nth, case) in premium_cases(stage).await?.into_iter().enumerate() {
        let new_account = Correction { iban: Some(cast::iban(900_000 + nth)), ..Correction::default() };
        let retry = |correction| Action::retry(correction, true);
        let (who, action, reason) = match (nth % 8, case.cause.map(|cause| cause.fix)) {
            (3, _) => (&stage.staff, Action::named("settle"), "Paid by bank transfer"),
            (7, _) => (
                &stage.supervisor,
                Action { not_paid: true, ..Action::named("write-off") },
                "No reply to three letters",
            ),
            (_, Some(Fix::CorrectAccount)) => {
                (&stage.staff, retry(Some(new_account)), "New account given by phone")
            }
            _ => (&stage.staff, retry(None), "The customer asked us to try again"),
        };
        stage.act(who, &case.subject, action, reason).await?;
    }
    stage.work().await
}

async fn hold_some(stage: &Stage<'_>) -> Result<()> {
    for nth in 0..6 {
        let reason = ["Complaint being looked into", "Payment break agreed"][nth % 2];
        stage.staff.change_policy(&cast::regular(nth), None, &PolicyChange::Hold, reason).await?;
    }
    Ok(())
}

/// New customers who will cancel in cooling-off. Some refunds go through, and each of the others fails in its own way.
async fn sign_up_leavers(stage: &Stage<'_>, period: Period) -> Result<Vec<PolicyId>> {
    let closed = Some(Trouble::Rejected("account_closed"));
    let refunds =
        [None, None, closed, closed, Some(Trouble::Rejected("invalid_iban")), Some(Trouble::FaultThreeTimes)];
    let leaver = |number| NewPolicy {
        cooling_off_ends_on: Some(stage.today + TimeDelta::days(5)),
        ..cast::policy(number, period.day(stage.run_day))
    };
    let (mut leavers, mut number) = (Vec::new(), 20_000);
    for refund in refunds {
        number = cast::number_with(number + 1, period, None, refund);
        leavers.push(stage.staff.issue_policy(&leaver(number)).await?);
    }
    let paid_until = Some(period.plus(1).day(stage.run_day) - TimeDelta::days(1));
    leavers.push(stage.staff.issue_policy(&NewPolicy { paid_until, ..leaver(number + 1) }).await?);
    Ok(leavers)
}

/// Starts work on a few of the latest run's cases, and leaves the rest for the visitor.
async fn begin_on_cases(stage: &Stage<'_>) -> Result<()> {
    let (staff, later) = (&stage.staff, stage.now + TimeDelta::days(4));
    let acts = [
        (Action::named("claim"), ""),
        (Action::named("note"), "Left a message. The customer will call back"),
        (
            Action { date: Some(later.date_naive()), ..Action::named("postpone") },
            "Asked us to collect after pay day",
        ),
        (Action { until: Some(later), ..Action::named("snooze") }, "Abroad until next week"),
        (Action { date: Some(later.date_naive()), ..Action::named("postpone") }, "Changing banks"),
    ];
    for (case, (action, reason)) in premium_cases(stage).await?.iter().skip(2).zip(acts) {
        stage.act(staff, &case.subject, action, reason).await?;
    }
    staff.change_policy(&cast::regular(0), None, &PolicyChange::Lapse, "No contact for two months").await
}

/// Older policies taken over from a broker, which may have billed them already.
async fn late_arrivals(stage: &Stage<'_>, latest: Period) -> Result<()> {
    for number in 13_001..=13_003 {
        stage.staff.issue_policy(&cast::policy(number, latest.plus(-8).day(1))).await?;
    }
    Ok(())
}

/// First premiums that failed a day ago, so that they are overdue and days away from their next attempt.
async fn short_of_funds(stage: &Stage<'_>, period: Period) -> Result<()> {
    let mut number = 60_000;
    for nth in 0..5 {
        number = cast::number_with(number + 1, period, Some(Trouble::FundsOnce), None);
        stage
            .staff
            .issue_policy(&notices::demo::hard_to_reach(cast::policy(number, period.day(28)), nth))
            .await?;
    }
    stage.work().await
}
