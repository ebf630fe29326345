//! The audit log, and the export of all events.

use super::{AuditFilter, AuditPage, DEEDS_MAX};
use crate::{
    sheets::TableWriter,
    slice::{Office, Operation, Progress},
    views::{audit_log, lists::PAGE_ROWS_MAX, timeline::Entry},
};
use engine::{Error, Position, Result, folder_of, off_thread};
use std::{io::Write, path::Path};

const HEADERS: [&str; 7] = ["position", "time", "person", "type", "id", "what", "note"];

impl Office {
    pub async fn audit_log(
        &self,
        filter: &AuditFilter,
        before: Option<Position>,
        limit: usize,
    ) -> Result<AuditPage> {
        self.allow(Operation::SeeReports)?;
        audit_log::page(&self.executor, filter, before, limit).await
    }

    /// Everybody who has done anything.
    pub async fn audit_people(&self) -> Result<Vec<String>> {
        self.allow(Operation::SeeReports)?;
        self.store().people().await
    }

    /// More events of a large commit: those after one position, through another, and at most 5,000.
    pub async fn audit_entries(&self, after: Position, through: Position) -> Result<Vec<Entry>> {
        self.allow(Operation::SeeReports)?;
        let events = self.store().log(after, through.min(after.saturating_add(PAGE_ROWS_MAX as i64))).await?;
        audit_log::entries(&self.executor, &events).await
    }

    /// Every event of every deed that matches, the newest first, as xlsx or CSV. Gives their count.
    pub async fn export_audit_log(
        &self,
        filter: &AuditFilter,
        path: &Path,
        progress: Progress<'_>,
    ) -> Result<u64> {
        self.allow(Operation::SeeReports)?;
        let zone = self.executor.context().await?.settings.zone;
        let (mut table, mut written, mut before) =
            (TableWriter::create(path, "Audit log", &HEADERS)?, 0, None);
        loop {
            let commits = audit_log::commits(&self.executor, filter, before, DEEDS_MAX).await?;
            let Some(oldest) = commits.last() else {
                return off_thread(|| table.finish()).await.map(|()| written);
            };
            before = Some(oldest.first_position);
            let positions: Vec<Position> = commits
                .iter()
                .flat_map(|commit| (commit.first_position..=commit.last_position).rev())
                .collect();
            for part in positions.chunks(PAGE_ROWS_MAX) {
                let entries =
                    audit_log::entries(&self.executor, &self.store().at(part.into()).await?).await?;
                written += entries.len() as u64;
                table = off_thread(move || {
                    for Entry { position, at, actor, name, id, text, note, .. } in entries.into_iter().rev() {
                        let time = at.with_timezone(&zone).format("%Y-%m-%d %H:%M:%S").to_string();
                        table.row(&[
                            position.into(),
                            time.into(),
                            actor.into(),
                            name.into(),
                            id.into(),
                            text.into(),
                            note.into(),
                        ])?;
                    }
                    Ok(table)
                })
                .await?;
                progress(written, None);
            }
        }
    }

    /// Every event as JSON Lines. The file appears only once it is whole. Gives the count.
    pub async fn export_events(&self, path: &Path, progress: Progress<'_>) -> Result<u64> {
        self.allow(Operation::SeeReports)?;
        let draft =
            tempfile::NamedTempFile::new_in(folder_of(path)).map_err(|cause| Error::file(path, cause))?;
        let count =
            self.print_events(draft.reopen().map_err(|cause| Error::file(path, cause))?, progress).await?;
        draft.persist(path).map(|_| count).map_err(|cause| Error::file(path, cause.error))
    }

    /// A reader that has seen enough, such as `head`, ends it without an error.
    pub async fn print_events(
        &self,
        mut to: impl Write + Send + 'static,
        progress: Progress<'_>,
    ) -> Result<u64> {
        self.allow(Operation::SeeReports)?;
        let (head, mut after) = (self.store().head().await?.position, 0);
        while after < head {
            let (lines, written);
            (lines, after) = audit_log::json_lines(self.store(), after, head).await?;
            (written, to) =
                off_thread(move || Ok((to.write_all(&lines).and_then(|()| to.flush()), to))).await?;
            match written {
                Err(cause) if cause.kind() == std::io::ErrorKind::BrokenPipe => break,
                written => written.map_err(|cause| Error::unavailable("ExportFailed", cause))?,
            }
            progress(after as u64, Some(head as u64));
        }
        Ok(after as u64)
    }
}
