//! The demo's list is fictional. One holder is a namesake and is cleared, and one hit still holds a claim.

use super::{
    entry::{Birth, Entry},
    formats::Edition,
    lists::LoadLists,
};
use crate::{
    slice::{Action, demo::Stage},
    slices::{
        claims::NewClaim,
        policies::{book::NewPolicy, demo as cast},
    },
};
use engine::{Result, Tag};

pub async fn load_a_list(stage: &Stage<'_>) -> Result<()> {
    let entry = |id: &str, names: &[&str], birth| Entry {
        id: id.into(),
        names: names.iter().map(|name| name.to_string()).collect(),
        births: Vec::from_iter(Birth::read(birth, false)),
        ..Entry::default()
    };
    let entries = vec![
        entry("S-1", &["PRIMEROV, Vasily Ivanovich", "Василий Примеров"], "1961-04-12"),
        entry("S-2", &["Karim Fictivi"], ""),
    ];
    let editions = &[Edition { list: "own", entries, generated_on: None }];
    let starts_on = stage.overdue.plus(1).day(1);
    let policies = [(18_001, "Wassili Primerow"), (18_002, "Karin Fictivi")]
        .map(|(number, holder)| NewPolicy { holder: holder.into(), ..cast::policy(number, starts_on) });
    for policy in &policies {
        stage.staff.issue_policy(policy).await?;
    }
    stage.admin.executor.execute(LoadLists { editions, is_checked: false }).await?;
    let [held, namesake] = policies;
    let claim = NewClaim {
        claim_id: "C-18001".into(),
        policy_id: held.id,
        amount: "640.00".into(),
        holder: held.holder,
        iban: held.account.iban.unwrap_or_default(),
        ..NewClaim::default()
    };
    stage.staff.enter_claim(&claim).await?;
    stage.work().await?;
    let hit = Tag::new("hit", &format!("{}-1", namesake.id));
    stage.act(&stage.supervisor, &hit, Action::named("clear-hit"), "Her passport shows another person").await
}
