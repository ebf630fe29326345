//! A mail server that is away at times, defers and refuses mails, takes some without saying so, and bounces some.

use super::outside::{DAY, Happening, Outside};
use crate::{
    domain::Retry,
    payments::{Bounce, Bounces, Delivery, Mail, Mailer},
};
use engine::{Reason, Result, testing::step};
use parking_lot::Mutex;
use std::sync::Arc;

pub(super) struct Post(pub Arc<Mutex<Outside>>);

#[async_trait::async_trait]
impl Mailer for Post {
    async fn send(&self, mails: &[Mail]) -> Vec<Delivery> {
        let mut deliveries = Vec::new();
        for mail in mails {
            step().await;
            let mut outside = self.0.lock();
            let failed = |code, retry| Delivery::Failed(Reason::new(code), retry);
            let (taken, delivery) = match outside.goes_wrong() {
                false => (true, Delivery::Accepted),
                true => outside.one_of([
                    (false, Delivery::NotTried(Reason::new("mail_unreachable"))),
                    (false, failed("mail_unanswered", Retry::InHours)),
                    (true, failed("mail_unanswered", Retry::InHours)),
                    (false, failed("email_refused", Retry::Never)),
                ]),
            };
            outside.mails_taken.extend(taken.then(|| mail.id.clone()));
            if taken && mail.to.email.user() == "gone" {
                let id = mail.id.clone();
                outside.plan(DAY, Happening::AtTheProvider(Box::new(|outside| outside.bounces.push(id))));
                outside.plan(DAY + 1, Happening::News("bounces".into()));
            }
            deliveries.push(delivery);
        }
        deliveries
    }

    async fn bounces(&self, after: &str) -> Result<Option<Bounces>> {
        let all = self.0.lock().bounces.clone();
        let (through, new) = (all.len().to_string(), all.into_iter().skip(after.parse().unwrap_or(0)));
        let found = new.map(|mail_id| Bounce { mail_id, reason: Reason::new("email_bounced") }).collect();
        Ok(Some(Bounces { found, through, has_more: false }))
    }

    async fn check(&self, _: Option<&lettre::Address>) -> Result<()> {
        Ok(())
    }
}
