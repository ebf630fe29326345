//! Browsing the book, and exporting all or part of it.

use super::{
    export::{export_book, export_headers},
    index::PolicyOrder,
    list::{
        PolicyCounts, PolicyFilter, PolicyRow, PolicyRows, count_policies, list_policies, matching_policies,
    },
    obstacles::Uncollectable,
};
use crate::{
    domain::PolicyId,
    sheets::TableWriter,
    slice::{Office, Operation, Progress},
    slices::runs::{BillPolicy, Billed},
};
use engine::{Cache, Command, Facts, Period, Position, Result, off_thread};
use futures::TryStreamExt;
use std::{io::Write, path::Path};

impl Office {
    /// `after` is the `next` of the page before.
    pub async fn list_policies(
        &self,
        filter: &PolicyFilter,
        order: PolicyOrder,
        after: Option<&str>,
        limit: usize,
    ) -> Result<PolicyRows> {
        self.allow(Operation::See)?;
        list_policies(&self.executor, filter, order, after, limit).await
    }

    pub async fn count_policies(&self, filter: &PolicyFilter) -> Result<PolicyCounts> {
        self.allow(Operation::See)?;
        count_policies(&self.executor, filter).await
    }

    /// The whole book. It writes xlsx if the name ends so, and otherwise CSV. Gives the number of policies.
    pub async fn export_policies(&self, path: &Path, progress: Progress<'_>) -> Result<u64> {
        self.export_matching(&PolicyFilter::default(), PolicyOrder::default(), path, progress).await
    }

    pub async fn export_matching(
        &self,
        filter: &PolicyFilter,
        order: PolicyOrder,
        path: &Path,
        progress: Progress<'_>,
    ) -> Result<u64> {
        self.allow(Operation::SeeReports)?;
        self.export_to(TableWriter::create(path, "Policies", &export_headers())?, filter, order, progress)
            .await
    }

    pub async fn print_policies(
        &self,
        filter: &PolicyFilter,
        to: impl Write + Send + 'static,
    ) -> Result<u64> {
        self.allow(Operation::SeeReports)?;
        self.export_to(TableWriter::csv(to, &export_headers())?, filter, PolicyOrder::default(), &|_, _| ())
            .await
    }

    async fn export_to(
        &self,
        mut table: TableWriter,
        filter: &PolicyFilter,
        order: PolicyOrder,
        progress: Progress<'_>,
    ) -> Result<u64> {
        let policies = Some(count_policies(&self.executor, filter).await?.matching as u64);
        let count =
            export_book(&self.executor, filter, order, &mut table, &|done| progress(done, policies)).await?;
        off_thread(|| table.finish()).await?;
        Ok(count)
    }

    /// Of the premiums that a run would bill. Only the policies that the index names are looked at.
    pub(crate) async fn uncollectable_in(&self, period: Period) -> Result<Uncollectable> {
        let filter = PolicyFilter { uncollectable: true, ..PolicyFilter::default() };
        let look = |facts: &Facts, id: &PolicyId| {
            let bill = BillPolicy { policy: id.clone(), period, due_at: facts.now, started: Position::MAX };
            Ok(match bill.decide(facts)?.outcome {
                Billed::Premium(amount) => PolicyRow::of(facts, id)?.obstacle.map(|cause| (amount, cause)),
                Billed::Excluded(_) | Billed::ArrivedLater => None,
            })
        };
        let mut pages = std::pin::pin!(matching_policies(&self.executor, &filter, PolicyOrder::default()));
        let mut found = Uncollectable::default();
        while let Some(ids) = pages.try_next().await? {
            for (id, seen) in
                ids.iter().zip(self.executor.view_each(&mut Cache::default(), &ids, look).await?)
            {
                seen.into_iter().flatten().for_each(|(amount, cause)| found.add(id, amount, cause));
            }
        }
        Ok(found)
    }
}
