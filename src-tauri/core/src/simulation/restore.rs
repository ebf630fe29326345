//! A backup, weeks later its restore, and the steps of the recovery in whatever order the seed gives.

use super::{
    Flaw,
    judge::{self, Entry},
    outside::{DAY, HOUR, Happening},
    people::Phase,
    world::{Part, World},
};
use crate::{
    domain::KnownRestores,
    slice::{Act, Action},
};
use chrono::TimeDelta;
use engine::store::Location;
use std::{path::PathBuf, process::Command};

#[derive(Clone, Copy)]
pub enum Step {
    BackUp,
    Restore,
    EnterAgain,
    Resume,
    /// After a lost debit is billed again.
    FetchBankFiles,
}

#[derive(Default)]
pub struct Gap {
    last_kept: i64,
    files_at_the_bank: usize,
    /// All that the restore took away.
    pub lost: Vec<Entry>,
}

fn run(program: &mut Command) {
    assert!(program.status().unwrap().success(), "{program:?} failed");
}

impl World {
    pub(super) async fn take(&mut self, step: Step) {
        match step {
            Step::BackUp => self.back_up().await,
            Step::Restore => self.restore().await,
            Step::EnterAgain => self.enter_again().await,
            Step::Resume => self.resume().await,
            Step::FetchBankFiles => self.fetch_bank_files(),
        }
    }

    fn plan(&self, step: Step, minutes_most: &[i64]) {
        let mut outside = self.outside.lock();
        let most = *outside.one_of(minutes_most);
        let minutes = outside.dice.i64(0..=most);
        outside.plan(minutes, Happening::Recovery(step));
    }

    fn backup(&self) -> PathBuf {
        self.people.folder.join("backup")
    }

    /// Actors stand where they are, so a backup may hold a request and not its answer.
    async fn back_up(&mut self) {
        let office = self.people.office.clone();
        match office.options().location() {
            Location::Embedded(_) => _ = office.back_up(Some(&self.backup())).await.unwrap(),
            Location::Postgres(url) => {
                run(Command::new("pg_dump").args(["-Fc", "-d", &url, "-f"]).arg(self.backup()))
            }
        }
        self.gap.last_kept = office.store().head().await.unwrap().position;
        self.gap.files_at_the_bank = self.outside.lock().bank.files_lodged.len();
        self.people.phase = Phase::BackedUp;
        self.plan(Step::Restore, &[2 * DAY, 20 * DAY, 45 * DAY, 45 * DAY]);
    }

    async fn restore(&mut self) {
        while !self.actors.is_empty() {
            self.crash(0).await;
        }
        let office = self.people.office.clone();
        self.processes[0].executor.keep_mark().await.unwrap();
        self.gap.lost = judge::entries(office.store(), self.gap.last_kept).await;
        self.closed.retain(|month| month.position <= self.gap.last_kept);
        self.close().await;
        match office.options().location() {
            Location::Embedded(file) => _ = std::fs::copy(self.backup(), file).unwrap(),
            Location::Postgres(url) => {
                run(Command::new("pg_restore").args(["--clean", "-1", "-d", &url]).arg(self.backup()))
            }
        }
        if self.trial.flaw == Some(Flaw::NoHighWater) {
            std::fs::remove_dir_all(self.people.folder.join("high-water")).unwrap();
        }
        self.move_clock(self.now() + TimeDelta::minutes(HOUR));
        self.start_up().await;
        self.people.phase = Phase::Recovering;
        match self.chance(50) {
            true => self.enter_again().await,
            false => self.plan(Step::EnterAgain, &[HOUR, 3 * DAY]),
        }
        // As a worker does when it starts.
        self.processes[0].executor.keep_mark().await.unwrap();
    }

    async fn enter_again(&mut self) {
        self.people.enter_again(&self.gap.lost).await;
        let minutes = self.outside.lock().one_of([0, HOUR, 5 * DAY]);
        self.outside.lock().send_all_files_again(minutes);
        self.plan(Step::Resume, &[0, HOUR, 3 * DAY]);
    }

    /// Not while somebody is at work, who may still be billing.
    fn fetch_bank_files(&self) {
        let mut outside = self.outside.lock();
        match self.actors.iter().any(|(part, _)| matches!(part, Part::Person)) {
            true => outside.plan(HOUR, Happening::Recovery(Step::FetchBankFiles)),
            false => outside.send_all_files_again(HOUR),
        }
    }

    /// The messages about what was requested in the gap and has not been asked for on that rail since, such as a refund
    /// that is no longer owed. Nothing in the store can match them, so they are rightly cases, and no retry helps.
    pub(super) async fn messages_about_the_forgotten(&self) -> Vec<String> {
        if self.gap.lost.is_empty() {
            return Vec::new();
        }
        let log = judge::entries(self.people.office.store(), self.gap.last_kept).await;
        let is_traced = |lost: &Entry| {
            (log.iter()).any(|it| {
                it.id == lost.id && it.name.ends_with("Traced") && it.data["rail"] == lost.data["rail"]
            })
        };
        let forgotten =
            self.gap.lost.iter().filter(|lost| lost.name.ends_with("Requested") && !is_traced(lost));
        let keys: Vec<String> = forgotten.map(|lost| format!("\"{}\"", lost.id)).collect();
        // Stripe is asked about all of a payment's refunds, whichever refund or dispute of it a message tells of.
        let intents: Vec<String> = (self.gap.lost.iter())
            .filter(|lost| lost.name == "PayoutPrepared" && keys.contains(&format!("\"{}\"", lost.id)))
            .map(|lost| format!("\"payment_intent\":{}", lost.data["reference"]))
            .collect();
        let has_any = |body: &str, texts: &[String]| texts.iter().any(|text| body.contains(text.as_str()));
        // A dispute may name only the charge.
        let charges: Vec<String> = (log.iter())
            .filter_map(|it| it.raw.as_deref().filter(|body| has_any(body, &intents)))
            .filter_map(|body| {
                let event: serde_json::Value = serde_json::from_str(body).ok()?;
                let object = &event["data"]["object"];
                let charge = object[if object["object"] == "charge" { "id" } else { "charge" }].as_str()?;
                Some(format!("\"charge\":\"{charge}\""))
            })
            .collect();
        let names_one =
            |body: &str| has_any(body, &keys) || has_any(body, &intents) || has_any(body, &charges);
        (log.iter())
            .filter(|it| it.name == "MessageReceived" && it.raw.as_deref().is_some_and(names_one))
            .map(|it| it.id.clone())
            .collect()
    }

    /// The admin looks in the bank's portal first, and tells the truth.
    async fn resume(&mut self) {
        let (office, lodged) = (self.people.office.clone(), self.outside.lock().bank.files_lodged.clone());
        let went_out = lodged.len() > self.gap.files_at_the_bank || self.chance(20);
        if office.recovery().await.unwrap().is_some() {
            office.resume_after_restore(Some(went_out), "Checked", true).await.unwrap();
        }
        // All that matters has been entered again. A case that has closed by itself refuses.
        for lost in
            self.processes[0].executor.context().await.unwrap().settings.lost_acts().values().flatten()
        {
            let action = &Action::named("settle");
            _ = office.act(Act { subject: &lost.case, seen: None, action, reason: "Checked" }).await;
        }
        for file in office.bank_files(None, 1000).await.unwrap().items {
            if file.why_not_save.is_some_and(|why| why.contains("restored")) {
                // A refusal leaves the file on its list, where the judge finds it.
                _ = match lodged.contains(&file.id) {
                    true => office.mark_bank_file_uploaded(&file.subject).await,
                    false => office.withdraw_bank_file(&file.subject, "The bank has none", true).await,
                };
            }
        }
        self.people.phase = Phase::Resumed;
        self.wake_all();
    }
}
