//! What all imports share: reading a file with what people have said of earlier ones, and deciding on its rows.

use super::{
    import_events::ImportEvent,
    office::{Office, Progress},
    operation::Operation,
};
use crate::sheets::{
    self, Column, ImportOptions, ImportOutcome, Layout, ReadOptions, RefusedRows, Register, Registered,
    RowFault,
};
use engine::{Cache, Command, Decision, Facts, Family, Invalid, Result, off_thread};
use serde::Serialize;
use std::path::Path;

const ROWS_PER_BATCH: usize = 2000;

/// A row of a file that is its own command.
pub trait ImportedRow: Registered + Command<Outcome: Serialize + Sync> + 'static {
    /// The column that a refusal with this code is about.
    fn column_at_fault(_code: &str) -> &'static str {
        Self::COLUMNS[0].name
    }

    /// What a person must answer before a previewed file goes in.
    fn question(_outcomes: &[(usize, Self::Outcome)]) -> Option<String> {
        None
    }
}

pub struct Imported<T: ImportedRow> {
    pub outcome: ImportOutcome,
    pub file: Register<T>,
    /// What became of each row that was not refused, with its index among the file's entries.
    pub outcomes: Vec<(usize, T::Outcome)>,
    pub refused: RefusedRows,
    /// Of a dry run, and of an import that confirms one.
    pub digest: Option<String>,
}

impl Office {
    pub(crate) async fn remembering(&self, kind: &str, options: &ReadOptions) -> Result<ReadOptions> {
        self.allow(if options.fed.is_some() { Operation::Work } else { Operation::Import })?;
        let subject = ImportEvent::matchings_subject(kind);
        let remembered = self.executor.view(|facts| ImportEvent::matchings(&facts.stream(&subject)?)).await?;
        Ok(ReadOptions { remembered, ..options.clone() })
    }

    pub(crate) async fn layout_of(
        &self,
        kind: &str,
        columns: &'static [Column],
        path: &Path,
        options: &ReadOptions,
    ) -> Result<Layout> {
        let (path, options) = (path.to_owned(), self.remembering(kind, options).await?);
        off_thread(move || sheets::layout(&path, columns, &options)).await
    }

    pub(crate) async fn read_to_import<T: Registered + Send + 'static>(
        &self,
        kind: &str,
        path: &Path,
        options: &ImportOptions,
    ) -> Result<Register<T>> {
        let read = self.remembering(kind, &options.read).await?;
        let (path, options) = (path.to_owned(), ImportOptions { read, ..options.clone() });
        off_thread(move || Register::to_import(&path, &options)).await
    }

    /// Only once a file is imported, so that neither a dry run nor a wrong try leaves anything behind.
    pub(crate) async fn remember_matchings(&self, kind: &str, layout: &Layout) -> Result<()> {
        let Some(matchings) = &layout.to_remember else { return Ok(()) };
        let remembered = || ImportEvent::MatchingsRemembered { matchings: matchings.clone() };
        let subject = ImportEvent::matchings_subject(kind);
        self.executor.execute(|_: &Facts| Decision::record([remembered().on(&subject)])).await
    }

    /// Tries every row, and then records them. Refused rows are no error: the outcome says if anything was taken.
    pub(crate) async fn import_rows<T: ImportedRow>(
        &self,
        kind: &str,
        path: &Path,
        options: &ImportOptions,
        progress: Progress<'_>,
    ) -> Result<Imported<T>> {
        progress(0, None);
        let mut file = self.read_to_import::<T>(kind, path, options).await?;
        let (mut outcomes, mut refused) = self.decide_rows(&file, true, progress).await?;
        let digest = file.shown.take().map(|mut shown| {
            shown.note(&(&outcomes, &refused));
            shown.confirm(options)
        });
        let (digest, outcome) = (digest.transpose()?, options.outcome(&refused));
        if outcome == ImportOutcome::Imported {
            let is_asked = options.confirms.is_some() && !options.answered;
            if let Some(question) = T::question(&outcomes).filter(|_| is_asked) {
                return Err(Invalid::ConfirmationRequired(question).into());
            }
            (outcomes, refused) = self.decide_rows(&file, false, progress).await?;
            self.remember_matchings(kind, &file.layout).await?;
        }
        Ok(Imported { outcome, file, outcomes, refused, digest })
    }

    async fn decide_rows<T: ImportedRow>(
        &self,
        file: &Register<T>,
        dry_run: bool,
        progress: Progress<'_>,
    ) -> Result<(Vec<(usize, T::Outcome)>, RefusedRows)> {
        let (mut outcomes, mut refused, all) = (Vec::new(), file.refused.clone(), file.entries.len());
        for (batch, rows) in file.entries.chunks(ROWS_PER_BATCH).enumerate() {
            let decided: Vec<Result<T::Outcome>> = match dry_run {
                true => {
                    let tried = self.executor.preview_in(&mut Cache::default(), rows).await?;
                    tried.into_iter().map(|one| Ok(one?.outcome)).collect()
                }
                false => self.executor.execute_all(rows).await?,
            };
            let first = batch * ROWS_PER_BATCH;
            for ((index, row), outcome) in (first..).zip(rows).zip(decided) {
                match outcome {
                    Ok(outcome) => outcomes.push((index, outcome)),
                    Err(error) => refused.add([RowFault::from_error(
                        row.line(),
                        T::column_at_fault(error.code),
                        &error,
                    )?]),
                }
            }
            progress((first + rows.len() + if dry_run { 0 } else { all }) as u64 / 2, Some(all as u64));
        }
        Ok((outcomes, refused))
    }
}
