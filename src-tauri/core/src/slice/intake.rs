//! How people bring rows onto a list: many from a file, or one by a form. A slice declares it once, and gets
//! `owed NAME import`, `enter` and `erase`, and an import and a form on the list's page.

use super::{
    imports::{Imported, ImportedRow},
    office::{Office, Progress},
    operation::Operation,
};
use crate::{
    registry,
    sheets::{self, Column, ImportOptions, ImportOutcome, Layout, ReadOptions, RefusedRows},
};
use engine::{Decision, Facts, Invalid, List, Result, Tag};
use futures::future::BoxFuture;
use serde::Serialize;
use std::path::Path;

type Enter = fn(&Facts, List, &[(usize, String)]) -> Result<Decision<Tag>>;
type Import = for<'a> fn(
    &'a Office,
    List,
    &'a Path,
    &'a ImportOptions,
    Progress<'a>,
) -> BoxFuture<'a, Result<IntakeReport>>;

#[derive(Clone, Copy, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Intake {
    /// Its name is also that of the command, and the kind of the rows' subjects.
    pub list: List,
    /// What an import does.
    pub explains: &'static str,
    /// What the form is called, and what its button says.
    pub form: &'static str,
    /// Who may use the form. Any import takes an admin.
    pub operation: Operation,
    /// The form's labels for the first columns of the file, in their order. All of them must be filled.
    pub fields: &'static [&'static str],
    #[serde(skip)]
    pub rows: IntakeRows,
}

/// The type of an intake's rows, which a list of declarations cannot name.
#[derive(Clone, Copy, Debug)]
pub struct IntakeRows {
    pub columns: &'static [Column],
    import: Import,
    enter: Enter,
}

impl IntakeRows {
    pub const fn of<T: ImportedRow<Outcome = Taken>>() -> Self {
        Self {
            columns: T::COLUMNS,
            import: |office, list, path, options, progress| {
                Box::pin(import::<T>(office, list, path, options, progress))
            },
            enter: enter::<T>,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Taken {
    New,
    Changed,
    Closed,
    Unchanged,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct IntakeReport {
    pub outcome: ImportOutcome,
    pub new: usize,
    pub changed: usize,
    pub closed: usize,
    pub unchanged: usize,
    pub refused: RefusedRows,
    pub layout: Layout,
    pub digest: Option<String>,
}

async fn import<T: ImportedRow<Outcome = Taken>>(
    office: &Office,
    list: List,
    path: &Path,
    options: &ImportOptions,
    progress: Progress<'_>,
) -> Result<IntakeReport> {
    let Imported { outcome, file, outcomes, refused, digest } =
        office.import_rows::<T>(list.as_str(), path, options, progress).await?;
    let [new, changed, closed, unchanged] = [Taken::New, Taken::Changed, Taken::Closed, Taken::Unchanged]
        .map(|wanted| outcomes.iter().filter(|(_, taken)| *taken == wanted).count());
    Ok(IntakeReport { outcome, new, changed, closed, unchanged, refused, layout: file.layout, digest })
}

/// A form only opens rows, so that a mistyped id cannot change somebody else's.
fn enter<T: ImportedRow<Outcome = Taken>>(
    facts: &Facts,
    list: List,
    typed: &[(usize, String)],
) -> Result<Decision<Tag>> {
    let row = sheets::read_form::<T>(typed)?;
    match row.decide(facts)? {
        Decision { events, outcome: Taken::New } => Decision::with(events, Tag::new(list.as_str(), row.id())),
        _ => {
            Err(Invalid::InvalidText(format!("the id {} is in use already", sheets::quoted(row.id()))).into())
        }
    }
}

fn intake(list: List) -> Result<&'static Intake> {
    let unknown = || Invalid::InvalidText(format!("nothing can be entered on the list {list}"));
    Ok(registry::intakes().find(|intake| intake.list == list).ok_or_else(unknown)?)
}

impl Office {
    pub async fn intake_layout(&self, list: List, path: &Path, options: &ReadOptions) -> Result<Layout> {
        self.layout_of(list.as_str(), intake(list)?.rows.columns, path, options).await
    }

    pub async fn import_intake(
        &self,
        list: List,
        path: &Path,
        options: &ImportOptions,
        progress: Progress<'_>,
    ) -> Result<IntakeReport> {
        (intake(list)?.rows.import)(self, list, path, options, progress).await
    }

    /// Takes a text for each of the intake's fields, and gives the new row's subject.
    pub async fn enter_row(&self, list: List, typed: Vec<String>) -> Result<Tag> {
        let intake = intake(list)?;
        self.allow(intake.operation)?;
        let typed: Vec<(usize, String)> = (0..intake.fields.len()).zip(typed).collect();
        self.executor.execute(|facts: &Facts| (intake.rows.enter)(facts, list, &typed)).await
    }
}
