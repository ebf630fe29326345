//! Mandates, cards and gateway accounts: what stops them, who shares them, and what a bank is told of them.

mod mandates;
mod stops;
mod unsent_files;

use crate::support::*;
use owed_core::{
    domain::Correction,
    engine::{Result, store::State},
    sheets::ImportOptions,
    slice::{Act, Action},
    slices::policies::{ImportReport, PolicyChange},
};
use owed_testkit::bank::{CREDITOR, SentFile, empty_outbox, statement};

const THIRD_IBAN: &str = "FR1420041010050500013M02606";
const FOURTH_IBAN: &str = "BE68539007547034";
const NEW_IBAN: &str = "AT611904300234573201";
const JANUARY: &str = "2027-01-01T06:00:00Z";
const FEBRUARY: &str = "2027-02-01T06:00:00Z";
const MARCH: &str = "2027-03-01T06:00:00Z";

/// 85.00 a month by SEPA from January 2027, under a mandate that was signed in December.
fn row(policy: &str, holder: &str, iban: &str, mandate: &str) -> String {
    format!("{policy},{holder},85.00,2027-01-01,sepa,{iban},{mandate},2026-12-01,")
}

async fn import(office: &Scratch, rows: &[String]) -> ImportReport {
    let header =
        "policy_id,holder,premium,starts_on,rail,iban,mandate_id,mandate_signed_on,mandate_last_used_on";
    let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
    std::fs::write(&file, format!("{header}\n{}\n", rows.join("\n"))).unwrap();
    office.import_policies(file.path(), &ImportOptions::default(), &|_, _| ()).await.unwrap()
}

async fn insurer(database: Database, rows: &[String]) -> Scratch {
    let office = Scratch::new(database, &[]).await;
    for (key, value) in CREDITOR {
        office.set_setting(key, value).await.unwrap();
    }
    assert_eq!(import(&office, rows).await.new as usize, rows.len());
    office
}

/// Works at this time, and takes what is in the outbox as one text.
async fn sent_at(office: &Scratch, now: &str) -> SentFile {
    office.work_at(now).await;
    let files = empty_outbox(&office.bank_folders().await.unwrap().outbox.unwrap());
    office.work_once().await.unwrap();
    SentFile(files.into_iter().map(|file| file.0).collect())
}

fn debited(file: &SentFile) -> Vec<String> {
    let mut debits: Vec<String> = (file.all("Ustrd").iter())
        .map(|text| text.rsplit_once("Premium ").unwrap().1.replace(" policy", ""))
        .collect();
    debits.sort();
    debits
}

/// A policy's debit as its file has it.
fn debit_of(file: &SentFile, policy: &str) -> SentFile {
    let debit = file.0.split("<DrctDbtTxInf>").find(|debit| debit.contains(&format!("policy {policy}<")));
    SentFile(debit.expect("the policy is in the file").into())
}

async fn bank_says(office: &Scratch, entries: &[String]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, statement(entries)).unwrap();
    office.import_bank_file(file.path()).await.unwrap();
}

async fn cases(office: &Scratch) -> Vec<String> {
    let items = office.dashboard(100).await.unwrap().needs_attention.items;
    let mut cases: Vec<String> =
        items.into_iter().map(|case| format!("{} {}", case.id, case.reason.unwrap())).collect();
    cases.sort();
    cases
}

async fn state(office: &Scratch, premium: &str) -> State {
    office.row(&subject(&format!("collection-{premium}"))).await.unwrap().state
}

async fn act(office: &Scratch, premium: &str, action: Action) -> Result<()> {
    let subject = subject(&format!("collection-{premium}"));
    office
        .act(Act { subject: &subject, seen: None, action: &action, reason: "The customer called" })
        .await
        .map(drop)
}

fn retry(correction: Option<Correction>) -> Action {
    Action::retry(correction, false)
}

fn account(iban: &str) -> Correction {
    Correction { iban: Some(iban.into()), ..Correction::default() }
}

fn mandate(id: &str, signed_on: Option<&str>) -> Correction {
    let mandate_signed_on = signed_on.map(|day| day.parse().unwrap());
    Correction { mandate_id: Some(id.into()), mandate_signed_on, ..Correction::default() }
}

async fn correct(office: &Scratch, id: &str, correction: Correction) -> Result<()> {
    let change = PolicyChange::Correct { correction: correction.into() };
    office.change_policy(&policy(id), None, &change, "The customer called").await.map(drop)
}

async fn verifies(office: &Scratch) {
    let verification = office.verify(None, &|_, _| ()).await.unwrap();
    assert!(verification.finding.is_none(), "{verification:?}");
}
