//! What the policy system sends, and what it is told.

mod inbox;
mod team;
mod updates;

pub use updates::with_a_failed_webhook;

use crate::support::*;
use owed_core::{
    engine::{Result, Tag},
    slice::{Act, Action, Office},
    slices::feeds::FeedKind,
};
use std::{
    path::PathBuf,
    time::{Duration, SystemTime},
};

fn folder(office: &Office, name: &str) -> PathBuf {
    let folder = office.options().machine.data_dir().join(name);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// Dated back a little, so that nothing waits for it to stand still.
fn put(office: &Office, name: &str, content: impl AsRef<[u8]>) {
    let path = folder(office, "feed-in").join(name);
    std::fs::write(&path, content).unwrap();
    let file = std::fs::File::options().write(true).open(path).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(10)).unwrap();
}

async fn feed(office: &Office, name: &str, content: impl AsRef<[u8]>) {
    put(office, name, content);
    office.work_once().await.unwrap();
}

/// P1 and up, at 10.00 a month from January.
fn book(policies: usize) -> String {
    let row = |n| format!("P{n},Holder{n} Example,10.00,2027-01-01,{}\n", own_iban(&format!("P{n}")));
    (1..=policies).map(row).fold("policy_id,holder,premium,starts_on,iban\n".into(), |all, row| all + &row)
}

/// Of each feed, oldest first.
async fn states(office: &Office) -> Vec<String> {
    let all = office.exchanges(None, 100).await.unwrap().items;
    all.iter().rev().filter(|it| it.came_in).map(|it| format!("{} {}", it.name, it.state)).collect()
}

/// The latest feed of that name.
async fn named(office: &Office, name: &str) -> Tag {
    office.exchanges(None, 100).await.unwrap().items.into_iter().find(|it| it.name == name).unwrap().subject
}

/// The cause of a feed's case, and what the case says of it.
async fn why(office: &Office, name: &str) -> String {
    let case = office.case(&named(office, name).await).await.unwrap();
    let words = case.details.into_iter().find(|(label, _)| *label == "Why").unwrap_or_default().1;
    format!("{}: {words}", case.row.reason.unwrap_or_default())
}

async fn act(office: &Office, subject: &Tag, action: &'static str) -> Result<()> {
    office.act(Act { subject, seen: None, action: &Action::named(action), reason: "Checked" }).await
}

async fn settle(office: &Office, name: &str, action: &'static str) {
    act(office, &named(office, name).await, action).await.unwrap();
    office.work_once().await.unwrap();
}

/// Of every policy, in order of id.
async fn premiums(office: &Office) -> Vec<i64> {
    let rows = office.list_policies(&Default::default(), Default::default(), None, 1000).await.unwrap().rows;
    rows.iter().map(|row| row.premium.cents / 100).collect()
}
