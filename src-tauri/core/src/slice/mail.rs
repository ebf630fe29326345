//! The processor for any list whose rows send mail. It records the attempt, calls the mail server and records its answer.
//!
//! A mail cannot be looked up, and a repeat does no harm, so one that got no answer is sent again under the same id.

use super::office::Office;
use crate::{
    domain::{CREDITOR_NAME, Explained, NO_PROVIDER_RESULT, Person, email_address},
    payments::{Answer, Delivery, HighWaterMarks, Lease, Mail, Mailer, Pace, RailHealth},
};
use async_trait::async_trait;
use engine::{
    Automation, BatchLimits, Cache, Context, Decision, Error, Executor, Facts, Faults, Processor, Reason,
    Result, Setting, Settings, Shape, Tag, faults, store::Queue,
};
use futures::future::BoxFuture;
use lettre::message::Mailbox;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use std::sync::Arc;
use tokio_util::sync::CancellationToken;

pub const MAIL_FROM: Setting =
    Setting::new("notices.from", "", Shape::Text(address), "The address that notices come from");

fn address(typed: &str) -> Result<String, String> {
    email_address(typed).map(|_| typed.into()).ok_or("must be one address, such as office@example.com".into())
}

/// Each batch is one connection. Many servers allow about a hundred mails on one, and three at once.
const PACE: Pace = Pace { first_batch: 10, batch: 100, batches_at_once: 3 };

type RecordDelivery = Box<dyn Fn(&Facts, Delivery) -> Result<Decision> + Send + Sync>;
type Step = fn(&Facts, &Tag, Lease) -> Result<Decision<Option<Outgoing>>>;
type Afterwards = for<'a> fn(&'a Executor, &'a [Tag], &'a CancellationToken) -> BoxFuture<'a, Result<()>>;

/// A mail whose attempt is recorded, and the decision that records what the server made of it.
pub struct Outgoing {
    pub mail: Mail,
    pub record: RecordDelivery,
}

#[derive(Clone, Copy)]
pub struct MailWork {
    pub automation: Automation,
    /// Worked only on machines that have a mail server, unless mail is off.
    pub to_send: Queue,
    /// Worked on any machine.
    pub to_watch: Queue,
    /// Mail is off until a sender is set, and while this setting is off.
    pub switch: Option<Setting>,
    /// Takes a due row one step on. It gives no mail while mail is off.
    pub step: Step,
    /// Further work on a batch that is more than one decision for each row.
    pub afterwards: Option<Afterwards>,
}

impl MailWork {
    pub fn processor(self, office: &Office) -> Arc<dyn Processor> {
        Arc::new(MailProcessor { work: self, mailer: office.mailer.clone(), health: Mutex::default() })
    }

    fn is_on(&self, settings: &Settings) -> bool {
        !settings.text(&MAIL_FROM).is_empty() && self.switch.is_none_or(|switch| settings.is_on(&switch))
    }
}

/// `key` is the same for every attempt at this mail, and for no other mail. The error is the code of a cause.
pub fn mail_to(
    context: &Context,
    person: &Person,
    key: &str,
    (subject, body): (String, String),
    lease: Lease,
) -> Result<Mail, &'static str> {
    let settings = &context.settings;
    let from = email_address(settings.text(&MAIL_FROM)).ok_or("mail_sender_refused")?;
    let to = email_address(person.email.as_deref().ok_or("no_email")?).ok_or("email_unusable")?;
    let named =
        |name: &str, address| Mailbox::new(Some(on_one_line(name)).filter(|it| !it.is_empty()), address);
    let (from, to) = (named(settings.text(&CREDITOR_NAME), from), named(&person.holder, to));
    Ok(Mail { id: mail_id(settings, key), from, to, subject: on_one_line(&subject), body, lease })
}

pub fn mail_id(settings: &Settings, key: &str) -> String {
    hex::encode(&Sha256::digest(format!("{} {key}", settings.store_id))[..16])
}

/// No value can start a line of its own, in a header or in the text.
pub fn on_one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

impl Office {
    pub(crate) fn mail_server(&self) -> Result<Arc<dyn Mailer>> {
        self.mailer.clone()?.ok_or_else(no_mail_server)
    }
}

fn no_mail_server() -> Error {
    Error::unavailable("MailNotConfigured", "no mail server is set up on this machine; set OWED_SMTP_HOST")
}

struct MailProcessor {
    work: MailWork,
    /// A fault in the mail settings stops the mail, and nothing else.
    mailer: Result<Option<Arc<dyn Mailer>>>,
    health: Mutex<RailHealth>,
}

impl MailProcessor {
    fn mailer(&self) -> Result<Arc<dyn Mailer>> {
        self.mailer.clone()?.ok_or_else(no_mail_server)
    }

    fn is_for_others(&self, context: &Context) -> bool {
        context.team && matches!(self.mailer, Ok(None))
    }

    async fn if_mail_waits(
        &self,
        problem: Option<Error>,
        executor: &Executor,
        context: &Context,
    ) -> Result<Option<Error>> {
        let Some(problem) = problem.filter(|_| self.work.is_on(&context.settings)) else { return Ok(None) };
        // Whoever turned a switch on expects mail, and should hear at once that none can leave.
        let waits = (self.work.switch.is_some() && self.mailer().is_err())
            || !executor.store.due(self.work.to_send, context.now, None, 1).await?.is_empty();
        Ok(waits.then_some(problem))
    }
}

#[async_trait]
impl Processor for MailProcessor {
    fn automation(&self) -> Automation {
        self.work.automation
    }

    fn queues(&self, context: &Context) -> Vec<Queue> {
        let can_work = self.mailer().is_ok() || !self.work.is_on(&context.settings);
        [self.work.to_watch].into_iter().chain(can_work.then_some(self.work.to_send)).collect()
    }

    fn limits(&self, context: &Context) -> BatchLimits {
        // At a set pace, a batch is what goes in ten seconds, so that its lease holds and a stop is soon heard.
        let paced = self.mailer().ok().and_then(|mailer| mailer.per_minute()).map(|per_minute| {
            let batch = (per_minute as usize / 6).clamp(1, PACE.batch);
            Pace { first_batch: batch.min(PACE.first_batch), batch, batches_at_once: 1 }
        });
        let limits = self.health.lock().limits(paced.unwrap_or(PACE), context.now);
        let paused = context.settings.paused.contains(&self.automation());
        BatchLimits { batch: if paused { 0 } else { limits.batch }, ..limits }
    }

    /// Fails, and so shows on the dashboard, for as long as mail cannot leave.
    async fn before_pass(&self, executor: &Executor, context: &Context) -> Result<()> {
        let outage = self.health.lock().outage().filter(|reason| reason.code != NO_PROVIDER_RESULT).cloned();
        let outage = outage.map(|reason| {
            let advice = reason.cause().advice.trim_end_matches('.');
            Error::unavailable("MailUnavailable", format!("{}. {advice}", reason.in_words()))
        });
        let problem = self.mailer().err().or(outage).filter(|_| !self.is_for_others(context));
        self.if_mail_waits(problem, executor, context).await?.map_or(Ok(()), Err)
    }

    async fn leaves_to_others(&self, executor: &Executor, context: &Context) -> Result<Option<Error>> {
        let lack = "no worker has a mail server; set OWED_SMTP_HOST on one";
        let lack = self.is_for_others(context).then(|| Error::unavailable("MailNotConfigured", lack));
        self.if_mail_waits(lack, executor, context).await
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        let (lease, step, mut cache) = (&Lease::until(stop), self.work.step, Cache::default());
        let steps: Vec<_> =
            subjects.iter().map(|subject| move |facts: &Facts| step(facts, subject, lease.clone())).collect();
        let outcomes = executor.execute_in(&mut cache, &steps).await?;
        let mut found = faults(subjects, &outcomes);
        let (senders, outgoing): (Vec<&Tag>, Vec<Outgoing>) =
            subjects.iter().zip(outcomes).filter_map(|(subject, one)| Some((subject, one.ok()??))).unzip();
        if !outgoing.is_empty() {
            let mails: Vec<Mail> = outgoing.iter().map(|it| it.mail.clone()).collect();
            let deliveries = match executor.secure_mark(None).await {
                Ok(()) => self.mailer()?.send(&mails).await,
                Err(_) => vec![Delivery::NotTried(Reason::new("high_water_unavailable")); mails.len()],
            };
            let (answers, now) =
                (deliveries.iter().map(Answer::from).collect::<Vec<_>>(), executor.context().await?.now);
            if !lease.is_stopped() {
                self.health.lock().observe(&answers, now);
            }
            let records: Vec<_> = (outgoing.iter().zip(&deliveries))
                .map(|(it, delivery)| move |facts: &Facts| (it.record)(facts, delivery.clone()))
                .collect();
            let recorded = executor.execute_in(&mut cache, &records).await?;
            found.extend(faults(senders, &recorded));
        }
        if let Some(afterwards) = self.work.afterwards {
            afterwards(executor, subjects, stop).await?;
        }
        Ok(found)
    }
}
