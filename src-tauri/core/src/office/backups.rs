//! Backup, restore, and the recovery that follows a restore.

use crate::{
    payments::{HighWater, HighWaterMarks, MAILED_BEFORE_RESTORE, SENT_BEFORE_RESTORE},
    registry::APPLICATION,
    slice::{Office, Operation, Options, Progress},
    slices::recovery::{self, Doubted, Gap, Recovery, ResumeAfterRestore},
    views::verify::{self, Breach, Finding},
};
use engine::{
    Decision, Error, Facts, Instant, Invalid, Result, Settings, create_private_folder, off_thread,
    store::{Backup, BackupRefusal, Backups, Filter, Location, Store, log_of, tally},
    time_in_words,
};
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Restored {
    /// Where the store that was replaced is kept.
    pub replaced: Option<PathBuf>,
    /// `None` if the backup lacked nothing.
    pub recovery: Option<Recovery>,
}

impl Office {
    /// The newest first.
    pub fn backups(&self) -> Result<Vec<Backup>> {
        self.allow(Operation::Configure)?;
        self.store().backups()
    }

    /// To a new file, or among the store's own backups. Others may go on working.
    pub async fn back_up(&self, to: Option<&Path>) -> Result<PathBuf> {
        self.allow(Operation::Configure)?;
        self.store().back_up(to).await
    }

    /// Replaces the embedded store, which may be damaged or missing. Close every office on it first.
    pub async fn restore(
        options: Options,
        backup: &Path,
        confirmed: bool,
        progress: Progress<'_>,
    ) -> Result<Restored> {
        let Location::Embedded(store_file) = options.location() else {
            return Err(BackupRefusal::NotAnEmbeddedStore.into());
        };
        let folder = options.machine.data_dir();
        let scratch = create_private_folder(folder)
            .and_then(|()| tempfile::TempDir::with_prefix_in(".restore-", folder));
        let scratch = scratch.map_err(|cause| Error::file(folder, cause))?;
        let copy = scratch.path().join("store.sqlite");
        let unusable =
            |error: Error| BackupRefusal::BackupUnusable(backup.display().to_string(), error.message);
        let (settings, written_at) = examine(backup, &copy, progress).await.map_err(unusable)?;

        match Self::open(options.clone()).await {
            Ok(present) => present.hand_over(&settings).await?,
            Err(error) if error.is_refusal() && !["StoreNotFound", "StoreTooNew"].contains(&error.code) => {
                return Err(error);
            }
            Err(_) => {}
        }
        if !confirmed {
            let time = time_in_words(settings.zone, written_at);
            let question =
                format!("This takes the store back to {time}. What people did since must be entered again.");
            return Err(Invalid::ConfirmationRequired(question).into());
        }
        let high_water = HighWater::new(folder, &settings.store_id);
        if !high_water.exists() {
            high_water.declare_lost().await?;
        }
        let replaced = Backups::beside(&store_file).replace(&store_file, &copy).await?;
        let office = Self::open(options).await?;
        office.executor.keep_mark().await?;
        let recovery = office.recovery().await;
        office.close().await;
        Ok(Restored { replaced, recovery: recovery? })
    }

    /// Sets the high-water mark to this store's head, so that the restored store can tell everything that it lost.
    async fn hand_over(self, backup: &Settings) -> Result<()> {
        let same = self.executor.context().await.map(|context| context.settings.store_id == backup.store_id);
        // A store too damaged for this keeps the mark that it has, which covers all that it sent.
        _ = self.executor.keep_mark().await;
        self.close().await;
        if same == Ok(false) { Err(BackupRefusal::BackupOfAnotherStore.into()) } else { Ok(()) }
    }

    /// `None` unless the store was restored and waits for an admin to resume it.
    pub async fn recovery(&self) -> Result<Option<Recovery>> {
        self.allow(Operation::See)?;
        Ok(Recovery::of(&self.executor.context().await?, &self.store().heartbeats().await?))
    }

    /// What recent restores have left for people to do.
    pub async fn gap(&self) -> Result<Gap> {
        self.allow(Operation::See)?;
        let (totals, now) = (self.store().totals().await?, self.executor.context().await?.now);
        let doubted = |cause: &str| {
            let filter = Filter { reason: Some(cause.into()), ..Filter::cases() };
            Doubted { tally: tally(&filter.choose(&totals, now)), filter }
        };
        let (payments, notices) = (doubted(SENT_BEFORE_RESTORE), doubted(MAILED_BEFORE_RESTORE));
        Ok(Gap { deeds: self.executor.view(recovery::lost_deeds).await?, payments, notices })
    }

    /// Whether the store is older than this machine last saw it, and no worker has noticed yet.
    pub async fn has_gone_back(&self) -> Result<bool> {
        self.allow(Operation::See)?;
        self.executor.has_gone_back().await
    }

    /// For a restore that no mark can show, as when the whole data folder came back with it or the machine is new.
    pub async fn declare_restored(&self) -> Result<()> {
        self.allow(Operation::PauseAutomations)?;
        // Changing the mark records no event, so an empty decision runs first to let a guard refuse.
        self.executor.execute(|_: &Facts| Decision::nothing()).await?;
        if let Some(high_water) = self.executor.high_water() {
            high_water.declare_lost().await?;
        }
        self.executor.keep_mark().await
    }

    /// `bank_files_went_out` is required where a rail sends bank files. If they did go out, each payment that may have
    /// been in one goes to a person instead of the bank.
    pub async fn resume_after_restore(
        &self,
        bank_files_went_out: Option<bool>,
        reason: &str,
        confirmed: bool,
    ) -> Result<()> {
        self.allow(Operation::PauseAutomations)?;
        let heartbeats = &self.store().heartbeats().await?;
        self.executor.execute(ResumeAfterRestore { heartbeats, bank_files_went_out, reason, confirmed }).await
    }
}

/// Copies a backup, brings the copy up to date and checks it. Gives its settings and the time of its last commit.
async fn examine(backup: &Path, copy: &Path, progress: Progress<'_>) -> Result<(Settings, Instant)> {
    let (from, to) = (backup.to_owned(), copy.to_owned());
    off_thread(move || {
        // A store's file that was copied by hand may have its latest commits in its write-ahead log.
        let log = Some((log_of(&from), log_of(&to))).filter(|(log, _)| log.exists());
        [(from, to)].into_iter().chain(log).try_for_each(|(from, to)| {
            let copied = std::fs::File::open(&from).and_then(|mut source| {
                let mut target = std::fs::File::create(to)?;
                std::io::copy(&mut source, &mut target).and_then(|_| target.sync_all())
            });
            copied.map_err(|cause| Error::unavailable("FileUnavailable", cause))
        })
    })
    .await?;
    let store =
        Store::open(&Location::Embedded(copy.into()), false, &APPLICATION).await.map_err(|error| {
            if error.code == "StoreNotFound" {
                Error { message: "it is not a store of Owed's".into(), ..error }
            } else {
                error
            }
        })?;
    let checked = check(&store, progress).await;
    store.close().await;
    checked
}

async fn check(store: &Store, progress: Progress<'_>) -> Result<(Settings, Instant)> {
    store.check_pages().await?;
    let verification = verify::verify(store, None, progress).await?;
    // Wrong lists can be rebuilt and wrong payments are history, but a damaged log or index cannot be repaired.
    let beyond_repair =
        |finding: &Finding| matches!(finding.breach, Breach::ChainBroken | Breach::TagIndexWrong);
    if let Some(finding) = verification.finding.filter(beyond_repair) {
        return Err(finding.into());
    }
    let subject = Settings::subject();
    let settings = crate::domain::settings_from(
        &store.subjects(std::slice::from_ref(&subject)).await?[&subject].stream(&subject),
    )?;
    let written_at = store.last_commit(verification.head_position, None).await?.map(|(_, at)| at);
    Ok((settings, written_at.ok_or_else(|| Error::broken("StoreDamaged", "it is empty"))?))
}
