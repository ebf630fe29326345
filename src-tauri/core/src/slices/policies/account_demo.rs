//! The demo's accounts: premiums that change after the fact, a fee, goodwill, policies that end early, and a death.

use super::{
    PolicyChange,
    book::{NewPolicy, NewTerms},
    demo as cast,
};
use crate::{
    domain::{Frequency, PolicyId},
    slice::{
        Action,
        demo::{Chapter, Scene, Stage},
    },
};
use chrono::Days;
use engine::{Date, Money, Result, Tag};

pub(super) const CHAPTERS: &[Chapter] = &[
    Chapter { scene: Scene::Opening, act: |stage| Box::pin(sign_up(stage)) },
    Chapter { scene: Scene::BeforeTheLatestRun, act: |stage| Box::pin(change_premiums(stage)) },
    Chapter { scene: Scene::LastDays, act: |stage| Box::pin(end_early(stage)) },
];

/// The first three pay 100.00 a month, and the others 1,200.00 a year.
const HOLDERS: [&str; 6] = ["Alma", "Boris", "Cora", "Dirk", "Edda", "Fritz"];
const MONTHLY: usize = 3;

/// The first day of the first run's month, on which these policies start.
fn start(stage: &Stage) -> Date {
    stage.overdue.plus(-3).day(1)
}

/// A policy whose premiums all go through.
fn number(stage: &Stage, nth: usize) -> usize {
    let is_untroubled = |number: &usize| {
        (-3..=0).all(|months| cast::number_with(*number, stage.overdue.plus(months), None, None) == *number)
    };
    (14_001 + nth * 100..).find(is_untroubled).expect("most numbers fit")
}

async fn sign_up(stage: &Stage<'_>) -> Result<()> {
    for (nth, name) in HOLDERS.into_iter().enumerate() {
        let (premium, frequency) =
            if nth < MONTHLY { ("100.00", Frequency::Monthly) } else { ("1200.00", Frequency::Yearly) };
        let policy =
            NewPolicy { holder: format!("{name} Example"), ..cast::policy(number(stage, nth), start(stage)) };
        stage
            .staff
            .issue_policy(&NewPolicy { premium: premium.into(), frequency: Some(frequency), ..policy })
            .await?;
    }
    Ok(())
}

async fn change_terms(stage: &Stage<'_>, policy: &PolicyId, terms: NewTerms, reason: &str) -> Result<()> {
    stage.admin.change_policy(policy, None, &PolicyChange::Terms { terms: terms.into() }, reason).await
}

async fn change_premiums(stage: &Stage<'_>) -> Result<()> {
    let (policy, billed) = (|nth| cast::id(number(stage, nth)), stage.overdue.plus(-2).day(1));
    for (nth, cents, from, reason) in [
        (0, 13_000, billed, "A second driver was added"),
        (1, 7000, billed, "The no-claims discount was left out"),
        (2, 10_500, stage.overdue.plus(2).day(1), "Yearly indexation"),
    ] {
        let terms = NewTerms {
            premium: Money::eur(cents).decimal(),
            effective_from: Some(from),
            ..NewTerms::default()
        };
        change_terms(stage, &policy(nth), terms, reason).await?;
    }
    let (fee, goodwill) =
        (PolicyChange::Charge { amount_cents: 750 }, PolicyChange::Credit { amount_cents: 1500 });
    stage.staff.change_policy(&policy(0), None, &fee, "Fee for new documents").await?;
    stage.supervisor.change_policy(&policy(2), None, &goodwill, "Goodwill for a late reply").await
}

/// One credit is refunded. The other two are left to the visitor, and so is cover that no run billed.
async fn end_early(stage: &Stage<'_>) -> Result<()> {
    let (policy, on) = (|nth| cast::id(number(stage, MONTHLY + nth)), stage.today - Days::new(10));
    for (nth, change, reason) in [
        (0, PolicyChange::End { on }, "The house was sold"),
        (1, PolicyChange::End { on }, "Moving abroad"),
        (2, PolicyChange::Died { on }, "Letter from the family"),
    ] {
        stage.staff.change_policy(&policy(nth), None, &change, reason).await?;
    }
    let credit = Tag::new("credit", &format!("{}-1", policy(0)));
    stage.act(&stage.supervisor, &credit, Action::named("refund-credit"), "The working is right").await?;

    let paid_until = (start(stage) - Days::new(32)).to_string();
    let terms = NewTerms { paid_until, ..NewTerms::default() };
    change_terms(stage, &cast::regular(30), terms, "The old system's last debit came back").await?;
    stage.work().await
}
