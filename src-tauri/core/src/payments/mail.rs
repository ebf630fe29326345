//! What the notices need from a mail server. Its vocabulary never passes this trait.

use super::rail::{Answer, Lease};
use crate::domain::{Report, Retry, Verdict};
use async_trait::async_trait;
use engine::{Reason, Result};
use lettre::{Address, message::Mailbox};

#[derive(Clone)]
pub struct Mail {
    /// The same on every attempt, so that a mail that did arrive can be told from its repeat.
    pub id: String,
    pub from: Mailbox,
    pub to: Mailbox,
    /// One line.
    pub subject: String,
    pub body: String,
    pub lease: Lease,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Delivery {
    Accepted,
    Failed(Reason, Retry),
    /// Not this mail's fault: no connection, bad credentials, a refused sender.
    NotTried(Reason),
}

/// What a delivery says about the server's health. A server that fails every mail is down, whatever its reasons.
impl From<&Delivery> for Answer {
    fn from(delivery: &Delivery) -> Self {
        match delivery {
            Delivery::Accepted => {
                Self::Reported(Report { attempt: None, verdict: Verdict::Pending, amount_cents: None })
            }
            Delivery::Failed(..) => Self::Unknown,
            Delivery::NotTried(reason) => Self::NotTried(reason.clone()),
        }
    }
}

/// A report that a mail which the server took was not delivered.
pub struct Bounce {
    pub mail_id: String,
    pub reason: Reason,
}

pub struct Bounces {
    pub found: Vec<Bounce>,
    /// How far the mailbox has now been read.
    pub through: String,
    pub has_more: bool,
}

#[async_trait]
pub trait Mailer: Send + Sync {
    /// Answers for each mail, in the same order.
    async fn send(&self, mails: &[Mail]) -> Vec<Delivery>;

    /// Tries address, encryption, credentials and sender, and sends nothing.
    async fn check(&self, from: Option<&Address>) -> Result<()>;

    /// The most mails that it sends in a minute, if an admin has limited that.
    fn per_minute(&self) -> Option<u32> {
        None
    }

    /// Those that came after an earlier `through`, or without one, lately. `None` where there is no mailbox.
    async fn bounces(&self, _after: &str) -> Result<Option<Bounces>> {
        Ok(None)
    }
}
