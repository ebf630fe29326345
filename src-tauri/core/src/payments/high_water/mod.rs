//! The high-water mark: the latest commit that this machine has seen, kept in a file outside the store.
//!
//! It names the commit by its digest, so a store that lacks it was restored from an older copy, even one that has since
//! grown past the same position. It is on disk before a rail is called, so no payment lies beyond it.

mod entries;
mod logbook;
mod lost_acts;

pub use entries::Entries;
pub use logbook::Logbooks;
pub use lost_acts::LostActsFacts;

use crate::domain::{KnownRestores, LEAD_DAYS, PolicyFacts, Record, SettingsEvent, run_lead_days};
use easy_ext::ext;
use engine::{
    Decision, Error, Executor, Facts, Family, Instant, Period, Position, Result, Settings, StoreMark,
    add_business_days, create_private_folder, folder_of, off_thread, store::Head, sync_folder,
};
use logbook::{Logbook, NotedDeed};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::{
    any::Any,
    fs::File,
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
};

/// The mark is padded to this and written in place. It lies within one sector, which a disk writes whole.
const MARK_BYTES: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    position: Position,
    digest: String,
    at: Option<Instant>,
    /// How many restores the store knew of then.
    restores: usize,
    /// The latest period of which this machine has sent a premium.
    period: Option<Period>,
}

impl Mark {
    /// A mark that matches no store. It stands for one that is empty, damaged, or lost with its machine.
    const LOST: Self =
        Self { position: Position::MAX, digest: String::new(), at: None, restores: usize::MAX, period: None };

    /// Whether another worker has already recorded this restore, covering all that this machine had sent.
    fn is_allowed_for(&self, settings: &Settings) -> bool {
        settings
            .restores()
            .get(self.restores..)
            .unwrap_or_default()
            .iter()
            .any(|it| self.period <= Some(it.through))
    }
}

pub struct HighWater {
    path: PathBuf,
    /// The head that this process last kept, which saves an idle worker all work on the file.
    kept: Mutex<Head>,
    logbook: Logbook,
}

impl HighWater {
    pub fn new(data_dir: &Path, store_id: &str) -> Self {
        let (path, logbook) = (data_dir.join("high-water").join(store_id), Logbook::new(data_dir, store_id));
        Self { path, kept: Mutex::default(), logbook }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Invalidates the mark, so that the next comparison treats the store as restored.
    pub async fn declare_lost(&self) -> Result<()> {
        *self.kept.lock() = Head::default();
        self.change(true, |old| Mark { period: old.and_then(|old| old.period), ..Mark::LOST }).await
    }

    async fn read(&self) -> Result<Option<Mark>> {
        self.on_disk(|path| match File::open(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            file => {
                file.and_then(|mut file| file.lock_shared().and_then(|()| read_from(&mut file))).map(Some)
            }
        })
        .await
    }

    /// Under a lock, since several processes may share the folder.
    async fn change(
        &self,
        durably: bool,
        change: impl Fn(Option<Mark>) -> Mark + Send + 'static,
    ) -> Result<()> {
        self.on_disk(move |path| {
            if !path.exists() && create(path, &change(None))? {
                return Ok(());
            }
            let mut file = File::options().read(true).write(true).open(path)?;
            file.lock()?;
            let old = read_from(&mut file)?;
            file.rewind()?;
            write_to(&mut file, &change(Some(old)))?;
            file.unlock()?;
            if durably { file.sync_data() } else { Ok(()) }
        })
        .await
    }

    async fn on_disk<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
    ) -> Result<T> {
        let path = self.path.clone();
        off_thread(move || Ok(work(&path))).await?.map_err(|cause| {
            Error::unavailable("HighWaterUnavailable", format!("{}: {cause}", self.path.display()))
        })
    }
}

/// The first mark appears whole or not at all, so an empty file can only be a damaged one. Says whether this was the
/// first, as another process may be quicker.
fn create(path: &Path, mark: &Mark) -> io::Result<bool> {
    create_private_folder(folder_of(path))?;
    let mut draft = tempfile::NamedTempFile::new_in(folder_of(path))?;
    write_to(draft.as_file_mut(), mark)?;
    draft.as_file().sync_data()?;
    match draft.persist_noclobber(path) {
        Ok(_) => path.ancestors().take(2).map(folder_of).try_for_each(sync_folder).map(|()| true),
        Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(failed) => Err(failed.error),
    }
}

fn write_to(file: &mut File, mark: &Mark) -> io::Result<()> {
    file.write_all(format!("{:MARK_BYTES$}", serde_json::to_string(mark)?).as_bytes())?;
    file.set_len(MARK_BYTES as u64)
}

fn read_from(file: &mut File) -> io::Result<Mark> {
    let mut bytes = Vec::new();
    file.take(MARK_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(serde_json::from_slice(&bytes).unwrap_or(Mark::LOST))
}

#[async_trait::async_trait]
impl StoreMark for HighWater {
    async fn keep(&self, executor: &Executor) -> Result<()> {
        let head = executor.store.head().await?;
        let moved = *self.kept.lock() != head;
        if moved { executor.raise(self, false, None).await.map(drop) } else { Ok(()) }
    }
}

#[ext(HighWaterMarks)]
pub impl Executor {
    fn high_water(&self) -> Option<&HighWater> {
        (self.mark.as_deref()? as &dyn Any).downcast_ref()
    }

    /// Call this after recording a request and before sending it. On an error, do not send. `period` is the latest one
    /// whose premiums are about to be sent.
    async fn secure_mark(&self, period: Option<Period>) -> Result<()> {
        let Some(high_water) = self.high_water() else { return Ok(()) };
        match self.raise(high_water, true, period).await? {
            true => Ok(()),
            false => {
                Err(Error::unavailable("StoreWentBack", "the store has gone back in time, and is paused"))
            }
        }
    }

    /// Whether the store lacks what this machine has seen of it, and that has not been recorded yet. It only reads.
    async fn has_gone_back(&self) -> Result<bool> {
        let Some(high_water) = self.high_water() else { return Ok(false) };
        Ok(match self.lost(high_water.read().await?).await? {
            Some(mark) => !mark.is_allowed_for(&self.context().await?.settings),
            None => false,
        })
    }

    /// The mark, if the store lacks it.
    async fn lost(&self, mark: Option<Mark>) -> Result<Option<Mark>> {
        let Some(mark) = mark else { return Ok(None) };
        let held = self.store.holds(&Head { position: mark.position, digest: mark.digest.clone() }).await?;
        Ok((!held).then_some(mark))
    }

    /// Records the restore, and gives the last position that survived it.
    async fn notice_restore(&self, mark: &Mark) -> Result<Position> {
        let now = self.context().await?.now;
        let (last_kept, restored_to) =
            self.store.last_commit(mark.position, mark.at).await?.unwrap_or((0, now));
        let deeds = self.deeds_lost(restored_to, now).await?;
        // Without a mark, whatever people did since a worker last ran may have come after the restore.
        let kept = if mark.at.is_some() { last_kept } else { self.store.last_automated().await? };
        self.execute(|facts: &Facts| record_restore(facts, mark, (kept, restored_to), &deeds)).await?;
        Ok(last_kept)
    }

    /// Says whether the store still held the mark.
    async fn raise(&self, high_water: &HighWater, durably: bool, period: Option<Period>) -> Result<bool> {
        let mark = high_water.read().await?;
        let lost = self.lost(mark.clone()).await?;
        let seen = match &lost {
            Some(mark) => Some(self.notice_restore(mark).await?),
            None => mark.map(|mark| mark.position),
        };
        let (head, context, held) = (self.store.head().await?, self.context().await?, lost.is_none());
        self.note_deeds(seen, head.position, context.settings.zone).await?;
        let (digest, restores) = (head.digest.clone(), context.settings.restores().len());
        let new = Mark { position: head.position, digest, at: Some(context.now), restores, period };
        let higher = move |old: Option<Mark>| match old {
            Some(old) if old.position >= new.position && Some(&old) != lost.as_ref() => {
                Mark { period: old.period.max(period), ..old }
            }
            old => Mark { period: old.and_then(|old| old.period).max(period), ..new.clone() },
        };
        high_water.change(durably || !held, higher).await?;
        *high_water.kept.lock() = head;
        Ok(held)
    }
}

fn record_restore(
    facts: &Facts,
    mark: &Mark,
    (kept, restored_to): (Position, Instant),
    deeds: &[NotedDeed],
) -> Result<Decision> {
    let (settings, schedule) = (facts.stored_settings()?, facts.schedule()?);
    if mark.is_allowed_for(&settings) {
        return Decision::nothing();
    }
    // The latest run that the schedule can have started. One that was brought forward shows in the mark.
    let lead_days = settings.number(&LEAD_DAYS).max(run_lead_days(&settings, &facts.rails));
    let reach = add_business_days(facts.today(), lead_days);
    let (month, day) = (Period::of(reach), schedule.plan.map_or(1, |(_, day)| day));
    let by_schedule = if reach >= month.day(day) { month } else { month.plus(-1) };
    let through = schedule.started().chain(mark.period).fold(by_schedule, Period::max);
    let (lost, cases) = lost_acts::cases(facts, deeds, restored_to, settings.restores().len() + 1)?;
    let paused =
        crate::registry::automations().filter(|it| it.paused_by_a_restore).map(|it| it.name).collect();
    let default_rails = deeds.iter().filter_map(|noted| noted.default_rail.clone()).collect();
    let (at, kept) = (facts.now, Some(kept));
    let went_back =
        SettingsEvent::StoreWentBack { at, restored_to, through, paused, lost, kept, default_rails };
    let deeds: Vec<_> = deeds.iter().map(|noted| &noted.deed).collect();
    let deeds = Record::raw(serde_json::to_string(&deeds).expect("deeds are plain data"));
    Decision::record([went_back.on(&Settings::subject()).with(deeds)].into_iter().chain(cases))
}
