//! What importing a book and importing claims share: reading the file with what people have said of earlier ones.

use super::{
    import_events::{FileKind, ImportEvent},
    office::Office,
    operation::Operation,
};
use crate::sheets::{self, ImportOptions, Layout, ReadOptions, Register, Registered};
use engine::{Decision, Facts, Family, Result, off_thread};
use std::path::Path;

impl Office {
    async fn remembering(&self, kind: FileKind, options: &ReadOptions) -> Result<ReadOptions> {
        self.allow(Operation::Import)?;
        let remembered =
            self.executor.view(|facts| ImportEvent::matchings(&facts.stream(&kind.subject())?)).await?;
        Ok(ReadOptions { remembered, ..options.clone() })
    }

    pub(crate) async fn layout_of<T: Registered>(
        &self,
        kind: FileKind,
        path: &Path,
        options: &ReadOptions,
    ) -> Result<Layout> {
        let (path, options, columns) = (path.to_owned(), self.remembering(kind, options).await?, T::COLUMNS);
        off_thread(move || sheets::layout(&path, columns, &options)).await
    }

    pub(crate) async fn read_to_import<T: Registered + Send + 'static>(
        &self,
        kind: FileKind,
        path: &Path,
        options: &ImportOptions,
    ) -> Result<Register<T>> {
        let read = self.remembering(kind, &options.read).await?;
        let (path, options) = (path.to_owned(), ImportOptions { read, ..options.clone() });
        off_thread(move || Register::to_import(&path, &options)).await
    }

    /// Only once a file is imported, so that neither a dry run nor a wrong try leaves anything behind.
    pub(crate) async fn remember_matchings(&self, kind: FileKind, layout: &Layout) -> Result<()> {
        let Some(matchings) = &layout.to_remember else { return Ok(()) };
        let remembered = || ImportEvent::MatchingsRemembered { matchings: matchings.clone() };
        self.executor.execute(|_: &Facts| Decision::record([remembered().on(&kind.subject())])).await
    }
}
