//! Importing a book: every row is first decided against the store, and only then is anything recorded.

use super::{
    book::{Book, Entry},
    listing::{Effect, Listed},
    preview::ImportPreview,
};
use crate::{
    domain::{Policy, PolicyId, PolicyStatus},
    sheets::{ImportOutcome, Layout, RefusedRows, RowFault},
    slice::{ABSENT_LISTED_MAX, AbsentPolicies, BookFile, ImportEvent},
};
use engine::{Command, Decision, Error, Executor, Facts, Family, Instant, Result, Tag, Tally, store::Store};
use futures::{Stream, TryStreamExt, stream};
use serde::Serialize;

const EVENTS_PER_PAGE: usize = 4096;

#[derive(Clone, Debug, Default, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ImportReport {
    pub outcome: ImportOutcome,
    pub new: u32,
    pub changed: u32,
    pub unchanged: u32,
    /// Of the unchanged, those that no import touches, as they are cancelled or erased.
    pub closed: u32,
    /// Of the new, those with an instalment in a run that had already started.
    pub arrivals: u32,
    /// Of the new, those that started earlier and have no `paid_until`. Their cover before the first run counts as paid.
    pub assumed_paid: u32,
    /// Of the changed, those that would go back to a premium which a later one has replaced.
    pub outdated: u32,
    /// Where Owed keeps what it has, such as what a person entered, although the file says otherwise.
    pub disagreements: Vec<Disagreement>,
    pub refused: RefusedRows,
    /// The good rows, and their premiums per instalment.
    pub premiums: Tally,
    pub absent: AbsentPolicies,
    pub layout: Layout,
    /// These two are given by a dry run, and by an import that confirms one.
    pub digest: Option<String>,
    pub preview: Option<ImportPreview>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
pub struct Disagreement {
    /// A column of the book.
    pub field: &'static str,
    pub count: u32,
    /// The first 1,000.
    pub ids: Vec<PolicyId>,
}

impl ImportReport {
    fn disagree(&mut self, field: &'static str, policy: &PolicyId) {
        match self.disagreements.iter_mut().find(|known| known.field == field) {
            Some(known) => {
                known.count += 1;
                known.ids.extend((known.ids.len() < ABSENT_LISTED_MAX).then(|| policy.clone()));
            }
            None => self.disagreements.push(Disagreement { field, count: 1, ids: vec![policy.clone()] }),
        }
    }

    /// Counts what became of a row. Only a fault that is not the row's own is an error.
    pub fn count(&mut self, entry: &Entry, outcome: &Result<Result<Listed, RowFault>>) -> Result<()> {
        match outcome {
            Ok(Ok(listed)) => {
                *match listed.effect {
                    Effect::New => &mut self.new,
                    Effect::Changed => &mut self.changed,
                    Effect::Unchanged | Effect::Closed => &mut self.unchanged,
                } += 1;
                self.closed += u32::from(listed.effect == Effect::Closed);
                self.arrivals += u32::from(!listed.arrivals.is_empty());
                self.premiums.add(1, listed.premium);
                self.assumed_paid += u32::from(listed.assumed_paid);
                self.outdated += u32::from(listed.is_outdated);
                listed.disagrees.iter().for_each(|field| self.disagree(field, &entry.id));
            }
            Ok(Err(fault)) => self.refused.add([fault.clone()]),
            Err(error) => {
                let column =
                    if error.code == "MandateHasAnotherAccount" { "mandate_id" } else { "policy_id" };
                self.refused.add([RowFault::from_error(entry.line, column, error)?]);
            }
        }
        Ok(())
    }
}

/// Every policy in order of id, a page at a time. One that cannot be read is a case already, and is left out.
pub fn policy_pages(store: &Store) -> impl Stream<Item = Result<Vec<Policy>>> + Send {
    stream::try_unfold(None::<Tag>, move |after| async move {
        let page = store.subjects_in_order("policy:", after.as_ref(), EVENTS_PER_PAGE).await?;
        let policies =
            page.iter().filter_map(|(subject, loaded)| Policy::fold(&loaded.stream(subject)).ok()?);
        Ok::<_, Error>(page.last().map(|(last, _)| (policies.collect(), Some(last.clone()))))
    })
}

pub async fn absent_from(book: &Book, executor: &Executor) -> Result<AbsentPolicies> {
    if book.layout.lists_changes {
        return Ok(AbsentPolicies::default());
    }
    let (today, mut absent) = (executor.context().await?.today(), AbsentPolicies::default());
    let mut pages = std::pin::pin!(policy_pages(&executor.store));
    while let Some(page) = pages.try_next().await? {
        for policy in page
            .into_iter()
            .filter(|it| it.standing(today) == PolicyStatus::InForce && !book.names(it.id.as_str()))
        {
            absent.count += 1;
            absent.ids.extend((absent.ids.len() < ABSENT_LISTED_MAX).then_some(policy.id));
        }
    }
    Ok(absent)
}

/// Records an import, unless it changed nothing and lacks the same policies as the import before it.
pub struct RecordImport<'a> {
    pub report: &'a ImportReport,
    pub file: &'a BookFile,
}

impl Command for RecordImport<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let &ImportReport { new, changed, unchanged, ref refused, ref absent, .. } = self.report;
        let latest = ImportEvent::latest(&facts.stream(&ImportEvent::subject())?)?;
        // What the latest whole book lacked still holds after a file of changes.
        let absent = latest.filter(|_| self.report.layout.lists_changes).map_or(absent, |(_, before)| before);
        if new + changed == 0 && latest.is_some_and(|(_, before)| before == absent) {
            return Decision::nothing();
        }
        let (refused, absent) = (refused.count, absent.clone());
        let imported = ImportEvent::BookImported {
            new,
            changed,
            unchanged,
            refused,
            absent,
            file: Some(self.file.clone()),
        };
        Decision::record([imported.on(&ImportEvent::subject())])
    }
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct LatestImport {
    pub at: Instant,
    pub actor: String,
    /// Less those of the listed ids that are no longer in force.
    pub absent: AbsentPolicies,
}

pub fn latest_import(facts: &Facts) -> Result<Option<LatestImport>> {
    let Some((position, absent)) = ImportEvent::latest(&facts.stream(&ImportEvent::subject())?)? else {
        return Ok(None);
    };
    let (stamp, mut ids) = (facts.stamp(position)?, Vec::new());
    for stream in facts.streams(absent.ids.iter().map(PolicyId::tag))? {
        let in_force =
            Policy::fold(&stream)?.filter(|it| it.standing(facts.today()) == PolicyStatus::InForce);
        ids.extend(in_force.map(|policy| policy.id));
    }
    let absent = AbsentPolicies { count: absent.count - (absent.ids.len() - ids.len()) as u32, ids };
    Ok(Some(LatestImport { at: stamp.at, actor: stamp.actor.clone(), absent }))
}
