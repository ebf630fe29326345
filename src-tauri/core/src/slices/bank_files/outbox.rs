//! Puts each file in the outbox once, although the bank's client takes files away and we may stop at any step.
//!
//! 1. A copy and a marker are written to a staging folder, under a fresh token.
//! 2. `BankFileStaged` names that token. No other copy may ever be moved.
//! 3. The copy is renamed into the outbox, which is atomic and can succeed only once.
//!
//! After a restart the staging folder tells how far it got: a marker without its copy means that the rename
//! happened. A machine without the marker leaves the file alone. Markers are kept for good, since a restore can take
//! the store back to any of these steps.

use super::{
    changes::is_overtaken_since,
    file,
    folders::{Folders, at, create, files_in, move_file, name_of, reach},
    leave::{WithdrawFile, Withdrawer, bytes_of, is_overtaken},
    settle::subjects_in,
};
use crate::{
    machine::Machine,
    payments::{
        COLLECTING, HighWaterMarks, PAYING_OUT,
        bank::{
            self,
            bank_file::{BankFile, BankFileEvent, Route, Withdrawal},
        },
    },
};
use async_trait::async_trait;
use engine::{
    Automation, Context, Decision, Error, ErrorKind, Executor, Facts, Family, Faults, Processor, Result, Tag,
    create_private_folder, off_thread, store::Queue, sync_folder,
};
use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};
use tokio_util::sync::CancellationToken;

/// A younger file is not rechecked for changes that come from time alone, such as a policy's last day passing.
const FRESH_FOR: chrono::TimeDelta = chrono::TimeDelta::minutes(1);

/// The error for an outbox that was replaced by another folder. It holds up no other file.
const OUTBOX_REPLACED: &str = "OutboxReplaced";

pub(super) fn queue(payouts: bool) -> Queue {
    Queue::named(if payouts { "payout-files" } else { "debit-files" })
}

/// One file's places on this machine.
#[derive(Clone)]
struct Places {
    outbox: PathBuf,
    name: String,
    /// Out of the client's sight in the data folder, or hidden in the outbox where that is another file system.
    staging: [PathBuf; 2],
}

impl Places {
    fn copy(&self, folder: &Path, token: &str) -> PathBuf {
        folder.join(format!("{}.{token}.part", self.name))
    }

    fn marker(&self, folder: &Path, token: &str) -> PathBuf {
        folder.join(format!("{}.{token}.mark", self.name))
    }

    fn voided(&self, folder: &Path, token: &str) -> PathBuf {
        folder.join(format!("{}.{token}.void", self.name))
    }

    fn stage(&self, token: &str, xml: &str) -> Result<()> {
        let [near, hidden] = &self.staging;
        at(near, create_private_folder(near))?;
        let (probe, arrived) = (self.marker(near, token), self.outbox.join(format!(".owed-{token}")));
        at(&probe, File::create(&probe))?;
        let folder = if fs::rename(&probe, &arrived).is_ok() { near } else { hidden };
        _ = fs::remove_file(if folder == near { arrived } else { probe });
        create(folder)?;
        for (path, text) in [(self.copy(folder, token), xml), (self.marker(folder, token), &self.identity())]
        {
            at(
                &path,
                File::create(&path).and_then(|mut file| file.write_all(text.as_bytes()).and(file.sync_all())),
            )?;
        }
        // Some network shares refuse to sync a folder, which must not hold a file back.
        _ = sync_folder(folder);
        Ok(())
    }

    /// Tells the outbox from another folder at its path, such as the empty mount point of a share that has gone.
    fn identity(&self) -> String {
        let made = self.outbox.metadata().and_then(|about| about.created()).ok();
        let since_1970 = made.and_then(|made| made.duration_since(UNIX_EPOCH).ok());
        since_1970.map(|time| time.as_nanos().to_string()).unwrap_or_default()
    }

    /// Where this machine staged it, if it did.
    fn staged_in(&self, token: &str) -> Option<&PathBuf> {
        self.staging.iter().find(|folder| self.marker(folder, token).exists())
    }

    /// Says whether the file has reached the outbox, now or earlier.
    fn put(&self, token: &str) -> Result<bool> {
        let Some(folder) = self.staged_in(token) else { return Ok(false) };
        move_file(&self.copy(folder, token), &self.outbox.join(&self.name))?;
        _ = (sync_folder(&self.outbox), sync_folder(folder));
        Ok(!self.voided(folder, token).exists() && self.staged_in(token).is_some())
    }

    /// Voids a staged copy, unless it is in the outbox already. Of the two renames, only one can succeed.
    fn void(&self, token: &str) -> Result<bool> {
        let Some(folder) = self.staged_in(token) else { return Ok(false) };
        move_file(&self.copy(folder, token), &self.voided(folder, token))?;
        let voided = self.voided(folder, token);
        if !voided.exists() {
            return Ok(false);
        }
        // Empties the voided copy: its name is kept as a marker, but its personal data is not.
        at(&voided, File::create(&voided))?;
        Ok(true)
    }

    /// An outbox that cannot be seen just now has not been emptied.
    fn is_taken(&self, token: &str) -> Result<bool> {
        let gone = self.outbox.join(&self.name).try_exists().is_ok_and(|exists| !exists);
        let Some(folder) = self.staged_in(token).filter(|_| gone && self.outbox.is_dir()) else {
            return Ok(false);
        };
        let Ok(put_into) = fs::read_to_string(self.marker(folder, token)) else { return Ok(false) };
        if !put_into.is_empty() && put_into != self.identity() {
            let (outbox, name) = (self.outbox.display(), &self.name);
            let cause = format!(
                "{outbox} is not the folder that {name} was put into. Mount its share again, or ask the bank whether it has the file"
            );
            return Err(Error::unavailable(OUTBOX_REPLACED, cause));
        }
        Ok(true)
    }

    /// Removes this file's markers and unused copies, except those of one token.
    fn tidy(&self, keep: Option<&str>) -> Result<()> {
        for folder in self.staging.iter().filter(|folder| folder.is_dir()) {
            for path in files_in(folder)? {
                let name = name_of(&path);
                if name.starts_with(&self.name) && keep.is_none_or(|token| !name.contains(token)) {
                    _ = fs::remove_file(path);
                }
            }
        }
        Ok(())
    }
}

pub(super) struct OutboxProcessor {
    pub machine: Machine,
    pub payouts: bool,
}

#[async_trait]
impl Processor for OutboxProcessor {
    /// Pausing premiums or payouts holds their files back too.
    fn automation(&self) -> Automation {
        if self.payouts { PAYING_OUT } else { COLLECTING }
    }

    fn queues(&self, context: &Context) -> Vec<Queue> {
        Folders::of(&self.machine, &context.settings)
            .outbox
            .map(|_| queue(self.payouts))
            .into_iter()
            .collect()
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        let (mut faults, mut outage) = (Faults::new(), None);
        for subject in subjects.iter().take_while(|_| !stop.is_cancelled()) {
            match self.advance(executor, subject).await {
                Err(error) if error.code == OUTBOX_REPLACED => outage = Some(error),
                Err(error) if error.kind == ErrorKind::Unavailable => return Err(error),
                Err(error) if error.kind == ErrorKind::Broken => faults.push((subject.clone(), error)),
                _ => {}
            }
        }
        outage.map_or(Ok(faults), Err)
    }
}

impl OutboxProcessor {
    async fn was_overtaken_while_it_waited(&self, executor: &Executor, file: &BankFile) -> Result<bool> {
        if executor.view(|facts| Ok(facts.now - facts.stamp(file.record)?.at < FRESH_FOR)).await? {
            return is_overtaken_since(executor, file, file.contents.requests.first()).await;
        }
        let members = subjects_in(executor, file).await?;
        executor.view(|facts| is_overtaken(facts, &members)).await
    }

    async fn advance(&self, executor: &Executor, subject: &Tag) -> Result<()> {
        let Context { now, settings, .. } = executor.context().await?;
        let Some(outbox) = Folders::of(&self.machine, &settings).outbox else { return Ok(()) };
        let mut file = executor.view(|facts| file(facts, subject)).await?;
        if file.route != Route::Unsent || settings.is_on(&bank::format().use_outbox) {
            reach(&self.machine, &outbox)?;
        }
        let staging = [self.machine.data_dir().join("staging"), outbox.join(".owed-staging")];
        let places = Places { outbox, name: file.name(settings.rehearsal), staging };
        let stale = now >= file.contents.stale_at;
        if !stale && file.may_have_left(&settings) {
            return Ok(());
        }
        if file.route == Route::Unsent && settings.is_on(&bank::format().use_outbox) {
            if stale {
                return withdraw(executor, &file, Withdrawal::Stale).await;
            }
            file = stage(executor, &places, &file).await?;
        }
        let Some(token) = file.token().map(String::from) else { return Ok(()) };
        if matches!(file.route, Route::Staged(_)) {
            // Asked only now, so that no change slips in between the question and the staging.
            if (stale || self.was_overtaken_while_it_waited(executor, &file).await?) && places.void(&token)? {
                withdraw(executor, &file, if stale { Withdrawal::Stale } else { Withdrawal::Overtaken })
                    .await?;
                return places.tidy(Some(&token));
            }
            executor.secure_mark(None).await?;
            let (places, token) = (places.clone(), token.clone());
            if !off_thread(move || places.put(&token)).await? {
                return Ok(());
            }
            file = step(executor, &file, BankFileEvent::BankFilePutInOutbox {}).await?;
        }
        if matches!(file.route, Route::InOutbox(_)) && places.is_taken(&token)? {
            step(executor, &file, BankFileEvent::BankFileTaken {}).await?;
            places.tidy(Some(&token))?;
        }
        Ok(())
    }
}

async fn stage(executor: &Executor, places: &Places, file: &BankFile) -> Result<BankFile> {
    let erased =
        |error: Error| if error.is_refusal() { Error::broken(error.code, error.message) } else { error };
    let xml = executor.view(|facts| bytes_of(facts, &file.subject)).await.map_err(erased)?;
    let token = format!("{:016x}", fastrand::u64(..));
    let (here, ours) = (places.clone(), token.clone());
    off_thread(move || here.stage(&ours, &xml)).await?;
    let file = step(executor, file, BankFileEvent::BankFileStaged { token }).await?;
    places.tidy(file.token())?;
    Ok(file)
}

async fn withdraw(executor: &Executor, file: &BankFile, why: Withdrawal) -> Result<()> {
    let (members, by) = (&subjects_in(executor, file).await?, Withdrawer::Worker { found: &file.route, why });
    executor.execute(WithdrawFile { subject: &file.subject, members, by }).await
}

/// Records the next step unless the file has moved on, and gives the file as it is then.
async fn step(executor: &Executor, seen: &BankFile, event: BankFileEvent) -> Result<BankFile> {
    let record = |facts: &Facts| {
        let now = file(facts, &seen.subject)?;
        let unchanged = now.route == seen.route && !(now.route == Route::Unsent && now.is_answered());
        Decision::record(unchanged.then(|| event.clone().on(&seen.subject)))
    };
    executor.execute(record).await?;
    executor.view(|facts| file(facts, &seen.subject)).await
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(root: &Path, machine: &str) -> Places {
        let outbox = root.join("outbox");
        create(&outbox).unwrap();
        Places { staging: [root.join(machine), outbox.join(".owed-staging")], outbox, name: "a.xml".into() }
    }

    #[test]
    fn a_file_taken_away_before_a_restart_is_not_put_again() {
        let root = tempfile::tempdir().unwrap();
        let (places, file) = (places(root.path(), "here"), root.path().join("outbox/a.xml"));
        places.stage("lost", "before a crash").unwrap();
        places.stage("kept", "recorded").unwrap();
        assert_eq!(fs::read_dir(&places.outbox).unwrap().count(), 0);
        assert!(places.put("kept").unwrap() && !places.is_taken("kept").unwrap());
        assert_eq!(fs::read_to_string(&file).unwrap(), "recorded");
        fs::remove_file(&file).unwrap();
        assert!(places.put("kept").unwrap() && places.is_taken("kept").unwrap() && !file.exists());
        places.tidy(None).unwrap();
        assert!(files_in(&places.staging[0]).unwrap().is_empty());
    }

    #[test]
    fn a_copy_is_put_or_voided_and_never_both() {
        let root = tempfile::tempdir().unwrap();
        let places = places(root.path(), "here");
        places.stage("old", "text").and(places.stage("new", "text")).unwrap();
        assert!(places.void("old").unwrap() && !places.put("old").unwrap());
        assert_eq!(fs::read_to_string(places.voided(&places.staging[0], "old")).unwrap(), "");
        assert!(places.void("old").unwrap(), "a restored store asks again");
        assert!(places.put("new").unwrap() && !places.void("new").unwrap());
    }

    #[test]
    fn another_machine_does_not_take_a_missing_copy_for_a_delivered_one() {
        let root = tempfile::tempdir().unwrap();
        places(root.path(), "here").stage("token", "text").unwrap();
        let other = places(root.path(), "there");
        assert!(!other.put("token").unwrap() && !other.is_taken("token").unwrap());
    }
}
