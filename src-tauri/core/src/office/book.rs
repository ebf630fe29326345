//! Importing, exporting and issuing policies.

use super::{Office, Operation, Progress, policies::WithPremiums};
use crate::{
    automation::{Cache, Clerk, Command, Decision, Facts},
    domain::{
        error::Result,
        ids::{PolicyId, Tag},
        run::ArrivalEvent,
    },
    files::off_thread,
    sheets::{self, Layout, ReadOptions, RowFault, TableWriter},
    slices::{
        collection_runs::BillArrival,
        policies::{
            ImportOptions, ImportOutcome, ImportPolicy, ImportReport, IssuePolicy, LatestImport, Listed,
            RecordImport, absent_from,
            book::{Book, COLUMNS, Entry, NewPolicy},
            export_book, export_headers, latest_import,
        },
    },
};
use futures::{Stream, StreamExt, TryStreamExt, stream};
use std::{io::Write, path::Path, sync::Arc};

const ROWS_PER_BATCH: usize = 3000;
const BATCHES_AT_ONCE: usize = 3;

/// Rows by their index in the book, each with what became of it.
type Decided = Vec<(usize, Result<Result<Listed, RowFault>>)>;

impl Office {
    /// The headers of a book with their columns and first values, for a person to match the rest.
    pub async fn book_layout(&self, path: &Path, options: &ReadOptions) -> Result<Layout> {
        self.allow(Operation::Import)?;
        let (path, options) = (path.to_owned(), options.clone());
        off_thread(move || sheets::layout(&path, COLUMNS, &options)).await
    }

    /// Refused rows are no error: the report's outcome says whether anything was taken.
    /// An import that is cut short has stored whole policies only, and running it again completes it.
    pub async fn import_policies(
        &self,
        path: &Path,
        options: &ImportOptions,
        progress: Progress<'_>,
    ) -> Result<ImportReport> {
        self.allow(Operation::Import)?;
        progress(0, None);
        let (path, read) = (path.to_owned(), options.read.clone());
        let book = Arc::new(off_thread(move || Book::read(&path, &read)).await?);
        let (refused, layout) = (book.refused.clone(), book.layout.clone());
        let absent = absent_from(&book, &self.clerk).await?;
        let mut settled = ImportReport { refused, layout, absent, ..ImportReport::default() };
        let mut changes: Vec<usize> = (0..book.entries.len()).collect();
        let (mut done, rows) = (0, changes.len() as u64);

        // An empty store has nothing that could refuse a row, so the first import is spared the trial.
        let is_first = self.policy_count().await? == 0;
        if !is_first || options.outcome(&settled.refused) != ImportOutcome::Imported {
            let (mut trial, passes) = (settled.clone(), if options.dry_run { 1 } else { 2 });
            let mut batches = batches(&self.clerk, &book, std::mem::take(&mut changes), true).boxed();
            while let Some(batch) = batches.try_next().await? {
                done += batch.len() as u64;
                for (index, outcome) in batch {
                    let entry = &book.entries[index];
                    match &outcome {
                        Ok(Ok(listed)) if listed.records => changes.push(index),
                        _ => settled.count(entry, &outcome)?,
                    }
                    trial.count(entry, &outcome)?;
                }
                progress(done / passes, Some(rows));
            }
            trial.outcome = options.outcome(&trial.refused);
            if trial.outcome != ImportOutcome::Imported {
                return Ok(trial);
            }
        }

        let (tried, to_store, mut stored) = (done / 2, changes.len() as u64, 0);
        let mut batches = batches(&self.clerk, &book, changes, false).boxed();
        while let Some(batch) = batches.try_next().await? {
            stored += batch.len() as u64;
            batch.iter().try_for_each(|(index, outcome)| settled.count(&book.entries[*index], outcome))?;
            progress(tried + (rows - tried) * stored / to_store, Some(rows));
        }
        self.clerk.execute(RecordImport(&settled)).await?;
        progress(rows, Some(rows));
        Ok(ImportReport { outcome: ImportOutcome::Imported, ..settled })
    }

    /// Who last imported the book, and which policies in force that file lacked.
    pub async fn latest_import(&self) -> Result<Option<LatestImport>> {
        self.allow(Operation::See)?;
        self.clerk.view(latest_import).await
    }

    pub async fn issue_policy(&self, form: &NewPolicy) -> Result<PolicyId> {
        self.allow(Operation::ChangePolicies)?;
        let entry = form.entry()?;
        let listed = self.clerk.execute(IssuePolicy(&entry)).await?;
        bill_first_premiums(&self.clerk, listed.arrivals).await?;
        Ok(entry.id)
    }

    /// Writes xlsx if the name ends so, and otherwise CSV. Gives the number of policies.
    pub async fn export_policies(&self, path: &Path, progress: Progress<'_>) -> Result<u64> {
        self.allow(Operation::SeeReports)?;
        self.export_to(TableWriter::create(path, "Policies", &export_headers())?, progress).await
    }

    pub async fn print_policies(&self, to: impl Write + Send + 'static) -> Result<u64> {
        self.allow(Operation::SeeReports)?;
        self.export_to(TableWriter::csv(to, &export_headers())?, &|_, _| ()).await
    }

    async fn export_to(&self, mut table: TableWriter, progress: Progress<'_>) -> Result<u64> {
        let policies = Some(self.policy_count().await? as u64);
        let count = export_book(self.store(), &mut table, &|done| progress(done, policies)).await?;
        off_thread(|| table.finish()).await?;
        Ok(count)
    }
}

/// While one batch is committed, the next are read and decided.
fn batches(
    clerk: &Clerk,
    book: &Arc<Book>,
    rows: Vec<usize>,
    dry_run: bool,
) -> impl Stream<Item = Result<Decided>> + Send + use<> {
    let (clerk, book) = (clerk.clone(), book.clone());
    let spawn = move |rows: Vec<usize>| {
        let (clerk, book) = (clerk.clone(), book.clone());
        let task = tokio::spawn(async move { decide(&clerk, &book.entries, rows, dry_run).await });
        async { task.await? }
    };
    stream::iter(rows).chunks(ROWS_PER_BATCH).map(spawn).buffered(BATCHES_AT_ONCE)
}

async fn decide(clerk: &Clerk, entries: &[Entry], rows: Vec<usize>, dry_run: bool) -> Result<Decided> {
    let command = |&index: &usize| {
        let entry = &entries[index];
        WithPremiums { policy: &entry.id, seen: None, command: ImportPolicy(entry) }
    };
    let (commands, mut cache) = (rows.iter().map(command).collect::<Vec<_>>(), Cache::default());
    if dry_run {
        let decisions = clerk.preview_in(&mut cache, &commands).await?;
        return Ok(rows.into_iter().zip(decisions.into_iter().map(|one| Ok(one?.outcome))).collect());
    }
    let outcomes = clerk.execute_in(&mut cache, &commands).await?;
    let arrivals = outcomes.iter().flatten().flatten().flat_map(|listed| listed.arrivals.clone()).collect();
    bill_first_premiums(clerk, arrivals).await?;
    Ok(rows.into_iter().zip(outcomes).collect())
}

/// What this actor may not bill stays on the arrivals list for a worker, and what joined late for an admin.
async fn bill_first_premiums(clerk: &Clerk, arrivals: Vec<Tag>) -> Result<()> {
    let bills: Vec<_> = (arrivals.iter())
        .map(|subject| {
            move |facts: &Facts| match ArrivalEvent::latest(&facts.stream(subject)?)? {
                Some(ArrivalEvent::FirstPremiumOwed { .. }) => {
                    BillArrival { subject: subject.clone() }.decide(facts)
                }
                _ => Decision::nothing(),
            }
        })
        .collect();
    clerk.execute_all(&bills).await.map(drop)
}
