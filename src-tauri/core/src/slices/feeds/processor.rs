//! Works the feeds in order. One that is stuck holds back later ones for the same policies, and no others.

use super::{
    KIND, TO_IMPORT,
    events::FeedEvent,
    folders::Folders,
    importing::{DRAFTS, Importer},
    kind::FeedKind,
    named::Named,
    pickup::{strays, take_files},
    state::{Feed, Stage},
};
use crate::{domain::FEEDING, sheets::FILE_BYTES_MAX, slice::Office};
use async_trait::async_trait;
use engine::{
    Automation, Cache, Context, Decision, ErrorKind, Executor, Facts, Family, Faults, Map, Processor, Result,
    Tag, store::Queue,
};
use parking_lot::Mutex;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use tokio_util::sync::CancellationToken;

/// How often the kept files are looked through.
const REVIEW: Duration = Duration::from_secs(60);
/// A webhook is imported in seconds, so a draft this old was left by a worker that was killed.
const DRAFT_AGE_MAX: Duration = Duration::from_secs(600);

pub(super) struct FeedProcessor {
    office: Office,
    reviewed: Mutex<Option<Instant>>,
    /// Of the open feeds, since one that waits is looked at in every pass.
    named: Mutex<Map<Tag, Arc<Named>>>,
}

#[async_trait]
impl Processor for FeedProcessor {
    fn automation(&self) -> Automation {
        FEEDING
    }

    /// So that a run bills the book as the policy system last gave it.
    fn hears_answers(&self) -> bool {
        true
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![TO_IMPORT]
    }

    async fn before_pass(&self, executor: &Executor, context: &Context) -> Result<()> {
        if context.settings.paused.contains(&FEEDING) {
            return Ok(());
        }
        let is_due = self.reviewed.lock().is_none_or(|at| at.elapsed() >= REVIEW);
        if is_due {
            self.remove_old_drafts();
            *self.reviewed.lock() = Some(Instant::now());
        }
        let Some(inbox) = Folders::inbox(&self.office.options.machine, &context.settings)? else {
            return Ok(());
        };
        let office = Office { executor: executor.clone(), ..self.office.clone() };
        let strays = if is_due { strays(&office, context, &inbox).await? } else { Vec::new() };
        take_files(&office, context, &inbox, strays).await
    }

    /// The due rows do not say which feeds are ahead of them, so all open ones are gone through.
    async fn work(&self, executor: &Executor, _: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        let (office, context) =
            (Office { executor: executor.clone(), ..self.office.clone() }, executor.context().await?);
        let inbox = Folders::of(&office.options.machine, &context.settings).inbox;
        let importer = Importer { office: &office, settings: &context.settings, inbox };
        let (mut ahead, mut faults) = (Vec::new(), Faults::new());
        for (feed, is_due) in self.open_feeds(executor).await? {
            if stop.is_cancelled() {
                break;
            }
            match if is_due { self.work_one(&importer, &feed, &ahead).await } else { Ok(false) } {
                Ok(true) => continue,
                Ok(false) => {}
                Err(error) if error.kind == ErrorKind::Broken => faults.push((feed.subject.clone(), error)),
                Err(error) => return Err(error),
            }
            ahead.push(feed);
        }
        Ok(faults)
    }
}

impl FeedProcessor {
    pub fn new(office: &Office) -> Self {
        Self { office: office.clone(), reviewed: Mutex::default(), named: Mutex::default() }
    }

    /// In order, each with whether it is a worker's turn. One whose events cannot be read is a case, and is left out.
    async fn open_feeds(&self, executor: &Executor) -> Result<Vec<(Feed, bool)>> {
        let subjects = executor.store.listed(KIND).await?;
        let look = |facts: &Facts, subject: &Tag| {
            let next = facts.row(subject)?.and_then(|row| row.next);
            Ok((Feed::of(facts, subject)?, next.is_some_and(|(_, at)| at <= facts.now)))
        };
        let mut open = Vec::from_iter(
            executor.view_each(&mut Cache::default(), &subjects, look).await?.into_iter().flatten(),
        );
        open.retain(|(feed, _)| feed.is_open());
        open.sort_by_key(|(feed, _)| feed.place);
        self.named.lock().retain(|subject, _| subjects.binary_search(subject).is_ok());
        Ok(open)
    }

    /// Says whether the feed is done with.
    async fn work_one(&self, importer: &Importer<'_>, feed: &Feed, ahead: &[Feed]) -> Result<bool> {
        let Some(earlier) = self.holding_back(importer, feed, ahead).await? else {
            self.named.lock().remove(&feed.subject);
            return importer.import(feed).await;
        };
        let hold_back = |facts: &Facts| {
            // An earlier feed that is merely in another worker's hands is not worth a line of the story.
            let waits_long = matches!(
                Feed::of(facts, &earlier.subject)?.stage,
                Stage::WithAPerson { .. } | Stage::Behind(_)
            );
            let is_news = waits_long && Feed::of(facts, &feed.subject)?.stage == Stage::Received;
            let held_back = FeedEvent::FeedHeldBack { behind: earlier.subject.clone() };
            Decision::with(is_news.then(|| held_back.on(&feed.subject)), false)
        };
        if feed.stage == Stage::Received {
            importer.office.executor.execute(hold_back).await
        } else {
            Ok(false)
        }
    }

    /// Claims and evidence do not hold back policies: a refused claim may be waiting for its policy to come.
    async fn holding_back<'a>(
        &self,
        importer: &Importer<'_>,
        feed: &Feed,
        ahead: &'a [Feed],
    ) -> Result<Option<&'a Feed>> {
        // It is refused unread, so it overtakes nothing and need not wait for its turn.
        if feed.file.as_ref().is_some_and(|file| file.bytes > FILE_BYTES_MAX) {
            return Ok(None);
        }
        for earlier in ahead.iter().filter(|it| it.kind == FeedKind::Policies || it.kind == feed.kind) {
            if self.named(importer, earlier).await?.meets(&*self.named(importer, feed).await?) {
                return Ok(Some(earlier));
            }
        }
        Ok(None)
    }

    async fn named(&self, importer: &Importer<'_>, feed: &Feed) -> Result<Arc<Named>> {
        if let Some(known) = self.named.lock().get(&feed.subject) {
            return Ok(known.clone());
        }
        let named = Arc::new(importer.named(feed).await?);
        // A file that is out of reach now may be back for the next pass.
        if matches!(*named, Named::Policies(_)) {
            self.named.lock().insert(feed.subject.clone(), named.clone());
        }
        Ok(named)
    }

    fn remove_old_drafts(&self) {
        let drafts = std::fs::read_dir(self.office.options.machine.data_dir().join(DRAFTS));
        for draft in drafts.into_iter().flatten().flatten() {
            let age =
                draft.metadata().and_then(|about| about.modified()).ok().and_then(|at| at.elapsed().ok());
            if age.is_some_and(|age| age > DRAFT_AGE_MAX) {
                _ = std::fs::remove_file(draft.path());
            }
        }
    }
}
