//! A mail that the server took may still come back. It then counts as never sent, and goes by post.

use super::{
    NOTIFYING,
    events::NoticeEvent,
    late_at, notice,
    state::{Notice, NoticeStage},
};
use crate::{
    payments::{Bounce, Mailer},
    slice::{Office, mail_id},
};
use async_trait::async_trait;
use chrono::TimeDelta;
use engine::{
    Automation, Context, Decision, Executor, Facts, Family, Faults, Instant, Processor, Result, Tag,
    store::Queue,
};
use parking_lot::Mutex;
use std::sync::Arc;
use tokio_util::sync::CancellationToken;

/// It holds how far the mailbox has been read, and goes back with a restore.
const CURSOR: &str = "bounces-read";
const LOOK_EVERY: TimeDelta = TimeDelta::minutes(2);

/// The same for every attempt at one letter.
pub(super) fn mail_key(notice: &Notice) -> String {
    format!("{} {}", notice.subject, notice.round)
}

/// On each request to the mail server, so that a bounce leads back to its notice.
pub(super) fn mail_tag(mail_id: &str) -> Tag {
    Tag::new("mail", mail_id)
}

/// A second report changes nothing, nor does one about a letter that a later one has replaced.
fn record(facts: &Facts, bounce: &Bounce) -> Result<Decision> {
    use NoticeStage::*;
    let Some(&request) = facts.tagged(&mail_tag(&bounce.mail_id))?.events.first() else {
        return Decision::nothing();
    };
    let notice = notice(facts, &request.subject)?;
    let rests_on_it = notice.is_mailed
        && matches!(notice.stage, Done | Warned(_) | InFlight(_) | Waiting(_))
        && mail_id(&facts.settings, &mail_key(&notice)) == bounce.mail_id;
    let bounced = NoticeEvent::NoticeBounced {
        reason: bounce.reason.clone(),
        at: facts.now,
        late_at: late_at(facts.now),
    };
    Decision::record(rests_on_it.then(|| bounced.on(&notice.subject)))
}

pub(super) struct BounceProcessor {
    mailer: Arc<dyn Mailer>,
    /// When the mailbox was last looked at, and what came of that.
    latest: Mutex<Option<(Instant, Result<()>)>>,
}

impl BounceProcessor {
    pub fn of(office: &Office) -> Option<Arc<dyn Processor>> {
        Some(Arc::new(Self { mailer: office.mail_server().ok()?, latest: Mutex::default() }))
    }

    async fn read(&self, executor: &Executor, context: &Context) -> Result<()> {
        let known = executor.store.heartbeats().await?.into_iter().find(|it| it.name == CURSOR);
        let mut after = known.map(|it| it.detail).unwrap_or_default();
        while let Some(read) = self.mailer.bounces(&after).await? {
            let decisions =
                Vec::from_iter(read.found.iter().map(|bounce| move |facts: &Facts| record(facts, bounce)));
            // A notice that cannot be read is a case already, and must not keep other bounces from being read.
            for fault in executor.execute_all(&decisions).await?.into_iter().filter_map(Result::err) {
                if fault.kind == engine::ErrorKind::Unavailable {
                    return Err(fault);
                }
            }
            executor.store.leave_heartbeat(CURSOR, context.now, &read.through).await?;
            if !read.has_more {
                break;
            }
            after = read.through;
        }
        Ok(())
    }
}

#[async_trait]
impl Processor for BounceProcessor {
    fn automation(&self) -> Automation {
        NOTIFYING
    }

    /// No row is ever in it.
    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![Queue::named("bounces")]
    }

    fn hears_answers(&self) -> bool {
        true
    }

    async fn work(&self, _: &Executor, _: &[Tag], _: &CancellationToken) -> Result<Faults> {
        Ok(Faults::new())
    }

    /// Fails, and so shows on the overview, for as long as the mailbox cannot be read.
    async fn before_pass(&self, executor: &Executor, context: &Context) -> Result<()> {
        let latest = self.latest.lock().clone();
        match latest {
            _ if context.settings.paused.contains(&NOTIFYING) => Ok(()),
            Some((at, outcome)) if (context.now - at).abs() < LOOK_EVERY => outcome,
            _ => {
                let outcome = self.read(executor, context).await;
                *self.latest.lock() = Some((context.now, outcome.clone()));
                outcome
            }
        }
    }
}
