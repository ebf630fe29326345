//! The demo: a rehearsal store in a folder of its own. It knows nothing of the machine's store, database or rails.

mod history;

use crate::{
    machine::Machine,
    slice::{Office, Options, Progress},
    slices::settings::StoreKind,
};
use engine::{Clock, Error, Refusal, Result, Role, create_private_folder, off_thread};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

/// Marks the folder as the demo's, and is locked while it is built. It stays empty until the history is whole.
const MARK: &str = "this-is-the-demo";

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum DemoRefusal {
    #[error(
        "{0} holds other files, so the demo cannot be built there. Move them, or use another data folder"
    )]
    DemoFolderInUse(String),
    #[error("only the demo lets a person change their role")]
    NotTheDemo,
}

impl Refusal for DemoRefusal {}

struct DemoFolder {
    path: PathBuf,
    mark: File,
}

impl DemoFolder {
    /// Waits for any other process that is building it.
    async fn lock(data_dir: &Path) -> Result<Self> {
        let path = data_dir.join("demo");
        off_thread(move || {
            let unavailable = |cause| Error::file(&path, cause);
            create_private_folder(&path).map_err(unavailable)?;
            let is_empty = fs::read_dir(&path).map_err(unavailable)?.next().is_none();
            if !is_empty && !path.join(MARK).exists() {
                return Err(DemoRefusal::DemoFolderInUse(path.display().to_string()).into());
            }
            let mark = File::options().write(true).create(true).truncate(false).open(path.join(MARK));
            let mark = mark.and_then(|mark| mark.lock().map(|()| mark)).map_err(unavailable)?;
            Ok(Self { path, mark })
        })
        .await
    }

    fn is_whole(&self) -> bool {
        self.mark.metadata().is_ok_and(|mark| mark.len() > 0)
            && self.path.join(crate::slice::STORE_FILE).exists()
    }

    fn empty(&self) -> io::Result<()> {
        self.mark.set_len(0)?;
        fs::read_dir(&self.path)?.try_for_each(|entry| match entry? {
            entry if entry.file_name() == MARK => Ok(()),
            entry if entry.file_type()?.is_dir() => fs::remove_dir_all(entry.path()),
            entry => fs::remove_file(entry.path()),
        })
    }

    fn options(&self, clock: Clock) -> Result<Options> {
        Ok(Options { clock, ..Options::new(Machine::with_environment(&self.path, [])?) })
    }
}

impl Office {
    /// Opens the demo as its admin. Where there is none, or only half of one, it first acts out three months that
    /// end at the clock's time.
    pub async fn demo(data_dir: &Path, clock: Clock, progress: Progress<'_>) -> Result<Self> {
        let folder = DemoFolder::lock(data_dir).await?;
        let unavailable = |cause| Error::file(&folder.path, cause);
        if !folder.is_whole() {
            folder.empty().map_err(unavailable)?;
            let now = clock.fixed_at().unwrap_or_else(chrono::Utc::now);
            let office = Self::create(
                folder.options(Clock::fixed(crate::slice::demo::opening(now)))?,
                StoreKind::Demo,
            )
            .await?;
            let acted = history::act_out(&office, now, progress).await;
            office.close().await;
            acted?;
            (&folder.mark).write_all(b"Everyone in this store is fictional.\n").map_err(unavailable)?;
        }
        Ok(Self::open(folder.options(clock)?).await?.played_by(Role::Admin))
    }

    /// Throws the demo away, so that it is built afresh when it is next opened. Close it first.
    pub async fn reset_demo(data_dir: &Path) -> Result<()> {
        let folder = DemoFolder::lock(data_dir).await?;
        folder.empty().map_err(|cause| Error::file(&folder.path, cause))
    }

    /// The demo as another of its three people sees it.
    pub async fn as_role(&self, role: Role) -> Result<Self> {
        match self.executor.context().await?.settings.demo {
            true => Ok(self.played_by(role)),
            false => Err(DemoRefusal::NotTheDemo.into()),
        }
    }
}
