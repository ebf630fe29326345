//! Records the request, calls the mail server, records its answer.

use super::{
    NOTIFYING, TO_SEND, TO_WATCH,
    events::MailingEvent,
    mailing,
    send::{RecordDelivery, Request, RequestNotice},
    settings::SEND_NOTICES,
};
use crate::{
    domain::{Explained, NO_PROVIDER_RESULT},
    payments::{Answer, Delivery, HighWaterMarks, Lease, Mail, Mailer, Pace, RailHealth},
};
use async_trait::async_trait;
use engine::{
    Automation, BatchLimits, Cache, Context, Error, Executor, Faults, Processor, Reason, Result, Tag, faults,
    store::Queue,
};
use parking_lot::Mutex;
use std::sync::Arc;
use tokio_util::sync::CancellationToken;

/// Each batch is one connection. Many servers allow about a hundred mails on one, and three at once.
const PACE: Pace = Pace { first_batch: 10, batch: 100, batches_at_once: 3 };

pub struct NoticeProcessor {
    /// A fault in the mail settings stops the notices, and nothing else.
    mailer: Result<Option<Arc<dyn Mailer>>>,
    health: Mutex<RailHealth>,
}

pub fn no_mail_server() -> Error {
    Error::unavailable("MailNotConfigured", "no mail server is set up on this machine; set OWED_SMTP_HOST")
}

impl NoticeProcessor {
    pub fn new(mailer: Result<Option<Arc<dyn Mailer>>>) -> Self {
        Self { mailer, health: Mutex::default() }
    }

    fn mailer(&self) -> Result<Arc<dyn Mailer>> {
        self.mailer.clone()?.ok_or_else(no_mail_server)
    }
}

#[async_trait]
impl Processor for NoticeProcessor {
    fn automation(&self) -> Automation {
        NOTIFYING
    }

    /// While notices are off, those still waiting are withdrawn, which takes no mail server.
    fn queues(&self, context: &Context) -> Vec<Queue> {
        let can_work = self.mailer().is_ok() || !context.settings.is_on(&SEND_NOTICES);
        [TO_WATCH].into_iter().chain(can_work.then_some(TO_SEND)).collect()
    }

    fn limits(&self, context: &Context) -> BatchLimits {
        let limits = self.health.lock().limits(PACE, context.now);
        let paused = context.settings.paused.contains(&self.automation());
        BatchLimits { batch: if paused { 0 } else { limits.batch }, ..limits }
    }

    /// Fails, and so shows on the dashboard, for as long as mail cannot leave.
    async fn tend(&self, executor: &Executor, context: &Context) -> Result<()> {
        let another_worker_may = context.team && matches!(self.mailer, Ok(None));
        if !context.settings.is_on(&SEND_NOTICES) || another_worker_may {
            return Ok(());
        }
        self.mailer()?;
        let outage = self.health.lock().outage().filter(|reason| reason.code != NO_PROVIDER_RESULT).cloned();
        match outage {
            Some(reason) if !executor.store.due(TO_SEND, context.now, None, 1).await?.is_empty() => {
                Err(Error::unavailable(
                    "MailUnavailable",
                    format!(
                        "{reason}. {}",
                        reason.cause().advice.trim_end_matches('.'),
                        reason = reason.in_words()
                    ),
                ))
            }
            _ => Ok(()),
        }
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        let (mailing, lease, mut cache) = (MailingEvent::subject(), Lease::starting_now(), Cache::default());
        let notices = || subjects.iter().filter(|subject| **subject != mailing);
        let commands: Vec<_> = notices().map(|subject| RequestNotice { subject, lease }).collect();
        let outcomes = executor.execute_in(&mut cache, &commands).await?;
        let mut found = faults(notices(), &outcomes);
        let requests: Vec<Request> = outcomes.into_iter().flatten().flatten().collect();
        if !requests.is_empty() {
            let mails: Vec<Mail> = requests.iter().map(|request| request.mail.clone()).collect();
            let deliveries = match executor.secure_mark(None).await {
                Ok(()) => self.mailer()?.send(&mails).await,
                Err(_) => vec![Delivery::NotTried(Reason::new("high_water_unavailable")); mails.len()],
            };
            let (answers, now) =
                (deliveries.iter().map(Answer::from).collect::<Vec<_>>(), executor.context().await?.now);
            self.health.lock().observe(&answers, now);
            let records: Vec<_> = requests
                .iter()
                .zip(deliveries)
                .map(|(request, delivery)| RecordDelivery { request, delivery })
                .collect();
            let recorded = executor.execute_in(&mut cache, &records).await?;
            found.extend(faults(requests.iter().map(|request| &request.subject), &recorded));
        }
        if subjects.contains(&mailing) {
            mailing::open_notices(executor, stop).await?;
        }
        Ok(found)
    }
}
