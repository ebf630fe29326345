//! Keeps unsent bank files up to date. A file whose payments have changed is withdrawn, and they are written anew. If a
//! person has saved the file it becomes a case, as only they know whether it was uploaded.

use super::{
    file,
    leave::{WithdrawFile, Withdrawer, is_overtaken},
    settle::subjects_in,
};
use crate::{
    domain::SubjectIds,
    payments::{
        COLLECTING,
        bank::bank_file::{self, BankFile, BankFileEvent, Route, Withdrawal},
    },
};
use async_trait::async_trait;
use engine::{
    Automation, Context, Decision, Executor, Facts, Family, Faults, Position, Processor, Result, Tag,
    store::Queue,
};
use std::collections::BTreeSet;
use tokio_util::sync::CancellationToken;

/// The events by which a run bills, sends and books. They are most of the log, and none bears on another payment.
const ROUTINE: &[&str] = &[
    "PolicyIssued",
    "CoolingOffEnded",
    "CollectionRunProgressed",
    "PremiumFellDue",
    "PremiumCollectionRequested",
    "PremiumCollectionPrepared",
    "PremiumCollectionSubmitted",
    "PremiumCollected",
    "BankEntryRecorded",
    "NoticeFellDue",
    "NoticeRequested",
    "NoticeSent",
    "PremiumAwaitsNotice",
];

/// The requests of a file, or only those on which something since `after` may bear.
async fn touched_since(
    executor: &Executor,
    file: &BankFile,
    after: Position,
) -> Result<Vec<(Position, Tag)>> {
    let changed = executor.store.subjects_changed(after, ROUTINE).await?;
    let bears_on_all = |subject: &Tag| matches!(subject.kind(), "settings" | "stop") || file.contents.payouts;
    let policies: BTreeSet<_> = changed.iter().filter_map(Tag::policy).collect();
    let all = changed.iter().any(bears_on_all);
    if !all && policies.is_empty() {
        return Ok(Vec::new());
    }
    let mut members = subjects_in(executor, file).await?;
    members.retain(|(_, subject)| all || subject.policy().is_some_and(|policy| policies.contains(&policy)));
    Ok(members)
}

/// Whether something that was recorded after a position has made a file out of date.
pub(super) async fn is_overtaken_since(
    executor: &Executor,
    file: &BankFile,
    after: Position,
) -> Result<bool> {
    let members = touched_since(executor, file, after).await?;
    Ok(!members.is_empty() && executor.view(|facts| is_overtaken(facts, &members)).await?)
}

/// It reads no list, and works on any machine, with or without an outbox and whether files are paused or not.
pub(super) struct ChangeProcessor;

impl ChangeProcessor {
    async fn follow(&self, executor: &Executor, seen: &BankFile) -> Result<()> {
        let subject = &seen.subject;
        if seen.route == Route::Saved {
            let flag = |facts: &Facts| {
                let is_news = has_not_left(facts, &file(facts, subject)?);
                Decision::record(is_news.then(|| BankFileEvent::BankFileOvertaken {}.on(subject)))
            };
            return executor.execute(flag).await;
        }
        let (members, why) = (&subjects_in(executor, seen).await?, Withdrawal::Overtaken);
        executor
            .execute(WithdrawFile { subject, members, by: Withdrawer::Worker { found: &seen.route, why } })
            .await
    }
}

fn has_not_left(facts: &Facts, file: &BankFile) -> bool {
    matches!(file.route, Route::Unsent | Route::Saved)
        && !(file.overtaken || file.is_answered() || file.may_have_left(&facts.settings))
}

/// A stale file can no longer leave at all.
fn files_not_left(facts: &Facts) -> Result<Vec<BankFile>> {
    let recent = bank_file::written(facts, |file| facts.now < file.stale_at)?;
    let recent = recent.iter().map(|event| event.subject.clone());
    let files = facts.streams(recent)?.into_iter().filter_map(|stream| BankFile::fold(&stream).ok()?);
    Ok(files.filter(|file| has_not_left(facts, file)).collect())
}

#[async_trait]
impl Processor for ChangeProcessor {
    fn automation(&self) -> Automation {
        COLLECTING
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        Vec::new()
    }

    async fn work(&self, _: &Executor, _: &[Tag], _: &CancellationToken) -> Result<Faults> {
        Ok(Faults::new())
    }

    async fn before_pass(&self, executor: &Executor, _: &Context) -> Result<()> {
        let look = |after: Position, _| async move {
            let files = executor.view(files_not_left).await?;
            for file in &files {
                // A file that is new to this follower may have gone out of date between its requests and its writing.
                let since = if file.record > after { file.contents.requests.first() } else { after };
                if is_overtaken_since(executor, file, since).await? {
                    // A refusal means that the file has left meanwhile.
                    self.follow(executor, file)
                        .await
                        .or_else(|error| if error.is_refusal() { Ok(()) } else { Err(error) })?;
                }
            }
            Ok(!files.is_empty())
        };
        executor.store.follow("bank-file-changes", look).await
    }
}
