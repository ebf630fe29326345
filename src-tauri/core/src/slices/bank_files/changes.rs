//! A file that has not left follows every change to what it holds. One that nobody has yet is withdrawn, and its
//! payments are written anew. One that a person has saved becomes a case, as only they know where it is.

use super::{WithdrawFile, Withdrawer, file, is_overtaken, subjects_in};
use crate::{
    automation::{Clerk, Context, Decision, Facts, Faults, Processor, transfers::Flows},
    domain::{
        bank_file::{self, BankFile, BankFileEvent, Route, Withdrawal},
        error::Result,
        event::Family,
        ids::{Position, Tag},
        settings::Automation,
    },
    store::{Map, Queue},
};
use async_trait::async_trait;
use parking_lot::Mutex;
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
];

/// The requests of a file, or only those on which something since `after` may bear.
async fn touched_since(clerk: &Clerk, file: &BankFile, after: Position) -> Result<Vec<(Position, Tag)>> {
    let changed = clerk.store.subjects_changed(after, ROUTINE).await?;
    let bears_on_all = |subject: &Tag| matches!(subject.kind(), "settings" | "stop") || file.contents.payouts;
    let policies: BTreeSet<_> = changed.iter().filter_map(Tag::policy).collect();
    let all = changed.iter().any(bears_on_all);
    if !all && policies.is_empty() {
        return Ok(Vec::new());
    }
    let mut members = subjects_in(clerk, file).await?;
    members.retain(|(_, subject)| all || subject.policy().is_some_and(|policy| policies.contains(&policy)));
    Ok(members)
}

/// Whether something that was recorded after a position has overtaken a file.
pub(super) async fn is_overtaken_since(
    clerk: &Clerk,
    flows: Flows,
    file: &BankFile,
    after: Position,
) -> Result<bool> {
    let members = touched_since(clerk, file, after).await?;
    Ok(!members.is_empty() && clerk.view(|facts| is_overtaken(facts, flows, &members)).await?)
}

/// It reads no list, and works on any machine, with or without an outbox and whether files are paused or not.
pub(super) struct ChangeProcessor {
    flows: Flows,
    /// For each file that has not left, the position up to which it was found to be right.
    checked: Mutex<Map<Tag, Position>>,
}

impl ChangeProcessor {
    pub fn new(flows: Flows) -> Self {
        Self { flows, checked: Mutex::default() }
    }

    async fn follow(&self, clerk: &Clerk, seen: &BankFile) -> Result<()> {
        let subject = &seen.subject;
        if seen.route == Route::Saved {
            let flag = |facts: &Facts| {
                let is_news = has_not_left(facts, &file(facts, subject)?);
                Decision::record(is_news.then(|| BankFileEvent::BankFileOvertaken {}.on(subject)))
            };
            return clerk.execute(flag).await;
        }
        let (members, why) = (&subjects_in(clerk, seen).await?, Withdrawal::Overtaken);
        clerk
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
    let register = facts.tagged(&bank_file::register())?;
    let recent = register.of().flatten().filter_map(|(event, written)| match written {
        BankFileEvent::BankFileWritten { contents } if facts.now < contents.stale_at => {
            Some(event.subject.clone())
        }
        _ => None,
    });
    let files = facts.streams(recent)?.into_iter().filter_map(|stream| BankFile::fold(&stream).ok()?);
    Ok(files.filter(|file| has_not_left(facts, file)).collect())
}

#[async_trait]
impl Processor for ChangeProcessor {
    fn automation(&self) -> Automation {
        Automation::Premiums
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        Vec::new()
    }

    async fn work(&self, _: &Clerk, _: &[Tag], _: &CancellationToken) -> Result<Faults> {
        Ok(Faults::new())
    }

    async fn tend(&self, clerk: &Clerk, _: &Context) -> Result<()> {
        let (head, files) = (clerk.store.head().await?.position, clerk.view(files_not_left).await?);
        let before = std::mem::take(&mut *self.checked.lock());
        for file in files {
            let after = before.get(&file.subject).copied().unwrap_or(file.contents.requests.first());
            let outcome = match is_overtaken_since(clerk, self.flows, &file, after).await {
                Ok(true) => self.follow(clerk, &file).await,
                Ok(false) => Ok(_ = self.checked.lock().insert(file.subject, head)),
                Err(error) => Err(error),
            };
            // A refusal means that the file has left meanwhile.
            outcome.or_else(|error| if error.is_refusal() { Ok(()) } else { Err(error) })?;
        }
        Ok(())
    }
}
