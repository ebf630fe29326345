use super::{
    book::{Book, Entry, MandateUse, NewPolicy, mandates_with_two_accounts},
    import::{ImportReport, LatestImport, RecordImport, absent_from, latest_import},
    listing::{ImportPolicy, IssuePolicy, Listed},
    older_export::{self, book_file},
    preview::{ImportPreview, RowPreview, mandate_use},
};
use crate::{
    domain::{PolicyFacts, PolicyId},
    payments::methods::keep_mandates_whole,
    sheets::{Fed, ImportOptions, ImportOutcome, Layout, ReadOptions, Registered, RowFault, Shown},
    slice::{Office, Operation, Progress},
    slices::{account::ArrivalEvent, runs::BillArrival},
};
use engine::{Cache, Command, Decision, Error, Executor, Facts, Invalid, Result, Tag};
use futures::{Stream, StreamExt, TryStreamExt, stream};
use std::{path::Path, sync::Arc};

pub const BOOK: &str = "book";
const ROWS_PER_BATCH: usize = 2000;
const BATCHES_AT_ONCE: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    Try,
    /// Tries each row, and works out what a person is shown of it.
    Preview,
    Store,
    /// Into a store without policies, where no mandate can be in use yet.
    StoreFirst,
}

impl Pass {
    fn stores(self) -> bool {
        matches!(self, Self::Store | Self::StoreFirst)
    }
}

/// What became of a row.
struct Decided {
    /// In the book.
    index: usize,
    outcome: Result<Result<Listed, RowFault>>,
    preview: Option<RowPreview>,
    mandate: Option<MandateUse>,
}

impl Office {
    /// The headers of a book with their columns and first values, for a person to match the rest.
    pub async fn book_layout(&self, path: &Path, options: &ReadOptions) -> Result<Layout> {
        self.layout_of(BOOK, Entry::COLUMNS, path, options).await
    }

    /// Refused rows are no error: the report's outcome says whether anything was taken.
    /// An import that is cut short has stored whole policies only, and running it again completes it.
    pub async fn import_policies(
        &self,
        path: &Path,
        options: &ImportOptions,
        progress: Progress<'_>,
    ) -> Result<ImportReport> {
        progress(0, None);

        let mut book: Book = self.read_to_import(BOOK, path, options).await?;
        let (file, today) = (book_file(path).await?, self.executor.context().await?.today());
        book.refuse(book.entries.iter().filter_map(|entry| entry.check_days(today).err()).collect());
        book.refuse(mandates_with_two_accounts(MandateUse::stated(&book.entries, today)));
        // A feed's changes hold new policies too, so its columns do not show whether it is the whole book.
        book.layout.lists_changes |= match options.read.fed {
            Some(Fed::File) => 2 * (book.entries.len() as i64) < self.policy_count().await?,
            fed => fed.is_some(),
        };
        let book = Arc::new(book);
        let (refused, layout) = (book.refused.clone(), book.layout.clone());
        let absent = absent_from(&book, &self.executor).await?;
        let mut settled = ImportReport { refused, layout, absent, ..ImportReport::default() };
        let (mut changes, rows) = ((0..book.entries.len()).collect(), book.entries.len() as u64);

        // An empty store has nothing that could refuse a row, so the first import skips the dry run.
        let is_first = !book.layout.lists_changes && self.policy_count().await? == 0;
        let is_tried =
            !is_first || book.shown.is_some() || options.outcome(&settled.refused) != ImportOutcome::Imported;
        if is_tried {
            let passes = if options.dry_run { 1 } else { 2 };
            let tried = |done| progress(done / passes, Some(rows));
            let mut trial;
            (trial, changes) = try_out(&self.executor, &book, options, &mut settled, &tried).await?;
            let question = self.executor.view(|facts| older_export::question(facts, &file, &trial)).await?;
            trial.preview.iter_mut().for_each(|preview| preview.question.clone_from(&question));
            if trial.outcome != ImportOutcome::Imported {
                return Ok(trial);
            }
            if let Some(question) = question.filter(|_| !options.answered) {
                return Err(Invalid::ConfirmationRequired(question).into());
            }
            (settled.digest, settled.preview) = (trial.digest, trial.preview);
        }

        let (tried, to_store, mut stored) = (if is_tried { rows / 2 } else { 0 }, changes.len() as u64, 0);
        let mut batches =
            batches(&self.executor, &book, changes, if is_first { Pass::StoreFirst } else { Pass::Store })
                .boxed();
        while let Some(batch) = batches.try_next().await? {
            stored += batch.len() as u64;
            batch.iter().try_for_each(|row| settled.count(&book.entries[row.index], &row.outcome))?;
            progress(tried + (rows - tried) * stored / to_store, Some(rows));
        }
        if options.read.fed != Some(Fed::Message) {
            self.executor.execute(RecordImport { report: &settled, file: &file }).await?;
        }
        self.remember_matchings(BOOK, &book.layout).await?;
        progress(rows, Some(rows));
        Ok(ImportReport { outcome: ImportOutcome::Imported, ..settled })
    }

    /// Who last imported the book, and which policies in force that file lacked.
    pub async fn latest_import(&self) -> Result<Option<LatestImport>> {
        self.allow(Operation::See)?;
        self.executor.view(latest_import).await
    }

    pub async fn issue_policy(&self, form: &NewPolicy) -> Result<PolicyId> {
        self.allow(Operation::ChangePolicies)?;
        let entry = form.entry()?;
        let issue = |facts: &Facts| {
            let issued = IssuePolicy(&entry).decide(facts)?;
            // A new policy moves no mandate, but is refused if its mandate has another account.
            keep_mandates_whole(facts, &issued.events, &|_| false).map(|_| issued)
        };
        let listed = self.executor.execute(issue).await?;
        bill_first_premiums(&self.executor, listed.arrivals).await?;
        Ok(entry.id)
    }
}

/// Decides every row and stores none. Gives what the import would do, and the rows that have something to record.
/// The others are counted in `settled`.
async fn try_out(
    executor: &Executor,
    book: &Arc<Book>,
    options: &ImportOptions,
    settled: &mut ImportReport,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<(ImportReport, Vec<usize>)> {
    let mut trial = try_rows(executor, book, settled, &[], progress).await?;
    let clashes = mandates_with_two_accounts(std::mem::take(&mut trial.mandates));
    if !clashes.is_empty() {
        trial = try_rows(executor, book, settled, &clashes, progress).await?;
    }
    let Trial { mut report, without_changes, changes, shown, preview, .. } = trial;
    *settled = without_changes;
    if let Some(mut shown) = shown {
        shown.note(&(
            report.new,
            report.changed,
            report.closed,
            report.arrivals,
            &report.refused,
            &report.absent,
        ));
        (report.digest, report.preview) = (Some(shown.confirm(options)?), Some(preview));
    }
    report.outcome = options.outcome(&report.refused);
    Ok((report, changes))
}

#[derive(Default)]
struct Trial {
    report: ImportReport,
    /// Counts only the rows that have nothing to record.
    without_changes: ImportReport,
    changes: Vec<usize>,
    shown: Option<Shown>,
    preview: ImportPreview,
    mandates: Vec<MandateUse>,
}

/// `refused` has faults that only an earlier trial of all rows could show, in order of line.
async fn try_rows(
    executor: &Executor,
    book: &Arc<Book>,
    start: &ImportReport,
    refused: &[RowFault],
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Trial> {
    let (report, without_changes, shown) = (start.clone(), start.clone(), book.shown.clone());
    let pass = if shown.is_some() { Pass::Preview } else { Pass::Try };
    let (mut trial, mut done) = (Trial { report, without_changes, shown, ..Trial::default() }, 0);
    let mut batches = batches(executor, book, (0..book.entries.len()).collect(), pass).boxed();
    while let Some(batch) = batches.try_next().await? {
        done += batch.len() as u64;
        for mut row in batch {
            let entry = &book.entries[row.index];
            if let Ok(at) = refused.binary_search_by_key(&entry.line, |fault| fault.line) {
                row.outcome = Ok(Err(refused[at].clone()));
                row.preview = None;
            }
            match &row.outcome {
                Ok(Ok(listed)) if listed.records => trial.changes.push(row.index),
                outcome => trial.without_changes.count(entry, outcome)?,
            }
            trial.report.count(entry, &row.outcome)?;
            trial.mandates.extend(row.mandate);
            if let Some((shown, row)) = trial.shown.as_mut().zip(row.preview) {
                shown.note(&(&entry.id, &row));
                trial.preview.add(&entry.id, row);
            }
        }
        progress(done);
    }
    Ok(trial)
}

/// While one batch is committed, the next are read and decided.
fn batches(
    executor: &Executor,
    book: &Arc<Book>,
    rows: Vec<usize>,
    pass: Pass,
) -> impl Stream<Item = Result<Vec<Decided>>> + Send + use<> {
    let (executor, book) = (executor.clone(), book.clone());
    let store = executor.clone();
    let spawn = move |rows: Vec<usize>| {
        let (executor, book) = (executor.clone(), book.clone());
        let task = tokio::spawn(async move { decide(&executor, &book, rows, pass).await });
        async { task.await? }
    };
    let sized = async move {
        let size = store.view(|facts| Ok(facts.schedule()?.policies_per_batch(ROWS_PER_BATCH))).await?;
        Ok::<_, Error>(stream::iter(rows).chunks(size).map(spawn).buffered(BATCHES_AT_ONCE))
    };
    stream::once(sized).try_flatten()
}

async fn decide(executor: &Executor, book: &Book, rows: Vec<usize>, pass: Pass) -> Result<Vec<Decided>> {
    // A row without an IBAN does not set its policy's account, so that policy moves with its mandate.
    let sees_to = &|policy: &PolicyId| book.entry(policy.as_str()).is_some_and(Entry::states_iban);
    let command = |&index: &usize| {
        let entry = &book.entries[index];
        move |facts: &Facts| {
            let Decision { mut events, outcome } = ImportPolicy(entry).decide(facts)?;
            if pass != Pass::StoreFirst {
                events.extend(keep_mandates_whole(facts, &events, sees_to)?);
            }
            let is_shown = pass == Pass::Preview && outcome.is_ok();
            let preview = if is_shown { RowPreview::of(facts, entry, &events)? } else { None };
            let is_tried = !pass.stores() && outcome.is_ok();
            let mandate = if is_tried { mandate_use(facts, entry, &events)? } else { None };
            // What follows from a row refuses nothing, so a trial need not work it out.
            events.retain(|_| pass.stores());
            Ok(Decision { events, outcome: (outcome, preview, mandate) })
        }
    };
    let (commands, mut cache) = (rows.iter().map(command).collect::<Vec<_>>(), Cache::default());
    // One row goes ahead and brings what all need, such as the schedule. Otherwise each would be decided once more for it.
    executor.preview_in(&mut cache, &commands[..1]).await?;
    let outcomes = if pass.stores() {
        let outcomes = executor.execute_in(&mut cache, &commands).await?;
        let listed = outcomes.iter().flatten().filter_map(|(outcome, ..)| outcome.as_ref().ok());
        let arrivals = listed.flat_map(|listed| listed.arrivals.clone()).collect();
        bill_first_premiums(executor, arrivals).await?;
        outcomes
    } else {
        executor.preview_in(&mut cache, &commands).await?.into_iter().map(|one| Ok(one?.outcome)).collect()
    };
    let decided = |(index, outcome): (usize, Result<_>)| match outcome {
        Ok((outcome, preview, mandate)) => Decided { index, outcome: Ok(outcome), preview, mandate },
        Err(error) => Decided { index, outcome: Err(error), preview: None, mandate: None },
    };
    Ok(rows.into_iter().zip(outcomes).map(decided).collect())
}

/// Bills new policies' first premiums. What this actor may not bill waits for a worker, late joiners for an admin.
async fn bill_first_premiums(executor: &Executor, arrivals: Vec<Tag>) -> Result<()> {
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
    executor.execute_all(&bills).await.map(drop)
}
