use super::{
    BankFileRefusal,
    folders::Folders,
    import::{self, receive},
    leave::{MarkUploaded, SaveFile, WithdrawFile, Withdrawer, bytes_of},
    matching::{match_again, match_import},
    settle::subjects_in,
    views::{BankFileView, BankImportView, BankPage, page},
};
use crate::{
    payments::{HighWaterMarks, bank::bank_file},
    slice::{Office, Operation},
    slices::{bank_files, inbox::TRANSLATING},
};
use engine::{Error, Position, Result, Tag, folder_of};
use serde::Serialize;
use std::{
    io::Write,
    path::{Path, PathBuf},
};

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct BankImported {
    /// The same bytes had been imported before. `import` says what they did then.
    pub repeated: bool,
    pub import: BankImportView,
}

impl Office {
    /// This machine's.
    pub async fn bank_folders(&self) -> Result<Folders> {
        self.allow(Operation::See)?;
        Ok(Folders::of(&self.options.machine, &self.executor.context().await?.settings))
    }

    pub async fn bank_files(&self, before: Option<Position>, limit: usize) -> Result<BankPage<BankFileView>> {
        self.allow(Operation::See)?;
        self.executor.view(|facts| page(facts, &bank_file::register(), before, limit, BankFileView::of)).await
    }

    pub async fn bank_file(&self, file: &Tag) -> Result<BankFileView> {
        self.allow(Operation::See)?;
        self.executor.view(|facts| BankFileView::of(facts, file)).await
    }

    pub async fn bank_imports(
        &self,
        before: Option<Position>,
        limit: usize,
    ) -> Result<BankPage<BankImportView>> {
        self.allow(Operation::See)?;
        self.executor.view(|facts| page(facts, &import::register(), before, limit, BankImportView::of)).await
    }

    /// Stores a pain.002, a camt file or a zip of them. It is matched at once if this login may work and the
    /// inbox is not paused, and otherwise by a worker.
    pub async fn import_bank_file(&self, path: &Path) -> Result<BankImported> {
        self.allow(Operation::Import).or_else(|refusal| self.allow(Operation::Work).or(Err(refusal)))?;
        let (import, new) = receive(&self.executor, path).await?;
        let paused = self.executor.context().await?.settings.paused.contains(&TRANSLATING);
        let (executor, may_work) = (self.executor.running(TRANSLATING), self.allow(Operation::Work).is_ok());
        if !new && !match_again(&executor, &import, may_work).await? {
            return Err(BankFileRefusal::BankFileNotMatchedAgain.into());
        }
        if may_work && !paused {
            match_import(&executor, &import, &Default::default()).await?;
        }
        Ok(BankImported {
            repeated: !new,
            import: self.executor.view(|facts| BankImportView::of(facts, &import)).await?,
        })
    }

    /// Saves a file for a person to upload, under its own name if `to` is a folder. Gives the path.
    pub async fn save_bank_file(&self, file: &Tag, to: &Path) -> Result<PathBuf> {
        self.allow(Operation::Import)?;
        let name = self.executor.view(|facts| BankFileView::of(facts, file)).await?.name;
        let xml = self.executor.view(|facts| bytes_of(facts, file)).await?;
        let path = std::path::absolute(if to.is_dir() { to.join(name) } else { to.into() });
        let path = path.map_err(|cause| Error::file(to, cause))?;
        let unavailable = |cause| Error::file(&path, cause);
        // The place is tried before the route is fixed, and no byte is written until it is.
        let mut draft = tempfile::NamedTempFile::new_in(folder_of(&path)).map_err(unavailable)?;
        self.executor.execute(SaveFile { subject: file, members: &self.members_of(file).await? }).await?;
        self.executor.secure_mark(None).await?;
        draft
            .write_all(xml.as_bytes())
            .and_then(|()| engine::put_in_place(draft, &path))
            .map_err(unavailable)?;
        Ok(path)
    }

    async fn members_of(&self, file: &Tag) -> Result<Vec<(Position, Tag)>> {
        let file = self.executor.view(|facts| bank_files::file(facts, file)).await?;
        subjects_in(&self.executor, &file).await
    }

    pub async fn mark_bank_file_uploaded(&self, file: &Tag) -> Result<()> {
        self.allow(Operation::Import)?;
        self.executor.execute(MarkUploaded(file)).await
    }

    /// Its payments are open again, and go into a new file unless something stops them. A file that has been
    /// saved needs `confirmed`.
    pub async fn withdraw_bank_file(&self, subject: &Tag, reason: &str, confirmed: bool) -> Result<()> {
        self.allow(Operation::Import)?;
        let members = &self.members_of(subject).await?;
        self.executor
            .execute(WithdrawFile { subject, members, by: Withdrawer::Person { reason, confirmed } })
            .await
    }
}
