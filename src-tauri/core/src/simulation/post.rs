//! A mail server that is away at times, defers and refuses mails, and takes some without saying so.

use super::outside::Outside;
use crate::{
    domain::Retry,
    payments::{Delivery, Mail, Mailer},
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
            deliveries.push(delivery);
        }
        deliveries
    }

    async fn check(&self, _: Option<&lettre::Address>) -> Result<()> {
        Ok(())
    }
}
