//! Collecting in two steps on one intent. Stripe never lets an intent pay twice, and unlike an idempotency key, that
//! never expires.

use super::{
    account::MISSING,
    api::{Api, Fault},
    marks::{Marks, Reference},
    objects::{DisputeStage, Failure, Intent, IntentStatus, Refund},
    report,
};
use crate::{
    domain::{Report, Retry, Verdict},
    payments::{Answer, Order, Trace},
};
use chrono::TimeDelta;
use engine::{Reason, Result};

/// Idempotency keys last 24 hours. A request later than this may repeat one that was lost in a restore.
const KEYS_TRUSTED: TimeDelta = TimeDelta::hours(20);

pub struct Collecting<'a> {
    pub api: &'a Api,
    pub store_id: &'a str,
    pub order: &'a Order,
}

impl Collecting<'_> {
    /// Finds the collection's intent, or creates it.
    pub async fn prepare(&self) -> Result<String, Answer> {
        let earlier = match &self.order.earlier_reference {
            Some(reference) => Some(self.api.intent(Reference::read(reference).intent).await),
            None if self.order.requested_at - self.order.due_at < KEYS_TRUSTED => None,
            None => self.forgotten_intent().await.transpose(),
        };
        if let Some(intent) = earlier.transpose().map_err(|fault| self.unprepared(fault))?
            && self.still_serves(&intent).await?
        {
            return Ok(Reference::write(&intent));
        }
        match self.create().await {
            Ok(intent) => Ok(intent.id),
            Err(Fault::Refused(failure)) => Err(self.ends(failed(&failure))),
            Err(fault) => Err(fault.given_back()),
        }
    }

    /// An intent names only the attempt that created it, so tries that failed on it since are not counted.
    pub async fn trace(&self) -> Result<Trace, Fault> {
        let found = if self.customer().is_empty() { None } else { self.forgotten_intent().await? };
        let Some(intent) = found else { return Ok(Answer::NoTrace.into()) };
        let attempt = intent.metadata.attempt();
        let reported =
            |verdict| Answer::Reported(Report { attempt, verdict, amount_cents: Some(intent.amount) });
        let answer = verdict(self.api, &intent).await?.map_or(Answer::NoTrace, reported);
        Ok(Trace { answer, reference: Some(intent.id) })
    }

    async fn forgotten_intent(&self) -> Result<Option<Intent>, Fault> {
        let order = self.order;
        let mut intents =
            match self.api.list::<Intent>("payment_intents", &[("customer", self.customer())]).await {
                Err(fault) if fault.has_code(MISSING) => return Ok(None),
                intents => intents?,
            };
        intents.retain(|intent| {
            intent.status != IntentStatus::Canceled
                && intent.metadata.subject(self.store_id).as_ref() == Some(&order.subject)
        });
        // The newest that has taken money, or else the newest.
        Ok(intents.into_iter().min_by_key(|intent| !intent.has_taken_money()))
    }

    /// Whether to keep using the intent: false only once it can no longer result in money that we keep.
    async fn still_serves(&self, intent: &Intent) -> Result<bool, Answer> {
        let amount = self.order.amount;
        let unchanged = intent.amount == amount.cents
            && intent.currency.eq_ignore_ascii_case(amount.currency.code())
            && intent.customer.as_deref() == Some(self.customer());
        match intent.status {
            IntentStatus::Canceled => Ok(false),
            IntentStatus::Succeeded => self.money_was_kept(intent).await,
            IntentStatus::Processing | IntentStatus::Other => Ok(true),
            _ if unchanged => Ok(true),
            _ => {
                let (path, key) = (["payment_intents", &intent.id, "cancel"], self.key_of_request("cancel"));
                let cancelled = self.api.post::<Intent>(&path, &key, &[], &self.order.lease).await;
                Ok(cancelled.map_err(Fault::given_back)?.status != IntentStatus::Canceled)
            }
        }
    }

    /// An intent stays `succeeded` whatever happens to its money.
    async fn money_was_kept(&self, intent: &Intent) -> Result<bool, Answer> {
        let mut gone = 0;
        for dispute in self.api.disputes(&intent.id).await.map_err(Fault::given_back)? {
            match dispute.stage() {
                DisputeStage::Open => return Err(self.ends(to_a_person("dispute_open"))),
                DisputeStage::Lost => gone += dispute.amount,
                DisputeStage::Won | DisputeStage::Inquiry | DisputeStage::Dropped => {}
            }
        }
        let refunds = self.api.refunds(&intent.id).await.map_err(Fault::given_back)?;
        gone += refunds.into_iter().filter(Refund::stands).map(|refund| refund.amount).sum::<i64>();
        match gone {
            0 => Ok(true),
            _ if gone >= intent.amount => Ok(false),
            _ => Err(self.ends(to_a_person("partly_returned"))),
        }
    }

    async fn create(&self) -> Result<Intent, Fault> {
        let (order, marks) = (self.order, Marks::new(self.store_id, self.order));
        let (amount, currency) =
            (order.amount.cents.to_string(), order.amount.currency.code().to_lowercase());
        let mut fields = vec![
            ("amount", &*amount),
            ("currency", &*currency),
            ("customer", self.customer()),
            // Stripe drops a type that the currency or the account rules out.
            ("allowed_payment_method_types[]", "card"),
            ("allowed_payment_method_types[]", "sepa_debit"),
        ];
        fields.extend(marks.metadata());
        let path = ["payment_intents"];
        match self.api.post(&path, &marks.key("create"), &fields, &order.lease).await {
            // The same key fetches a lost reply. A stored 500 would be replayed for a day, and needs another key:
            // at worst that leaves an intent which nobody ever confirms.
            Err(Fault::Unknown) => {
                match self.api.post(&path, &marks.key("create"), &fields, &order.lease).await {
                    Err(Fault::Unknown) => {
                        self.api.post(&path, &self.key_of_request("create"), &fields, &order.lease).await
                    }
                    second => second,
                }
            }
            first => first,
        }
    }

    /// Differs even between two requests of an attempt that was given back. Only for steps that move no money.
    fn key_of_request(&self, step: &str) -> String {
        Marks::new(self.store_id, self.order).key(&format!("{step}-{}", self.order.request))
    }

    pub async fn send(&self) -> Result<Report, Answer> {
        let order = self.order;
        let reference = self.reference().ok_or_else(|| Answer::NotTried(Reason::new("not_sent")))?;
        let method = order.person.stripe_payment_method.as_deref().unwrap_or_default();
        let (path, key) = (
            ["payment_intents", reference.intent, "confirm"],
            Marks::new(self.store_id, order).key("confirm"),
        );
        let fields = [("payment_method", method), ("off_session", "true")];
        let intent = match self.api.post(&path, &key, &fields, &order.lease).await {
            Ok(intent) => Ok(intent),
            Err(Fault::NotTried(reason)) => return Err(Answer::NotTried(reason)),
            Err(Fault::Refused(failure))
                if failure.code.as_deref() != Some("payment_intent_unexpected_state") =>
            {
                return self.refused(reference, &failure).await;
            }
            Err(Fault::Refused(_) | Fault::Unknown) => self.api.intent(reference.intent).await,
        };
        // A confirmation that shows no effect yet may still be running at Stripe.
        let standing = self.standing(&intent.map_err(|_| Answer::Unknown)?, reference).await;
        standing.ok().flatten().ok_or(Answer::Unknown)
    }

    /// Stripe may refuse a parameter before it looks at the intent, which an earlier attempt may have paid.
    async fn refused(&self, reference: Reference<'_>, failure: &Failure) -> Result<Report, Answer> {
        if reference.earlier_try.is_some() && failure.r#type.as_deref() != Some("card_error") {
            let intent = self.api.intent(reference.intent).await.map_err(|_| Answer::Unknown)?;
            if intent.has_taken_money() {
                return self.standing(&intent, reference).await.ok().flatten().ok_or(Answer::Unknown);
            }
        }
        Ok(report(self.order, failed(failure), None))
    }

    pub async fn look_up(&self) -> Result<Report, Answer> {
        let reference = self.reference().ok_or(Answer::NoTrace)?;
        let intent = self.api.intent(reference.intent).await.map_err(|fault| self.unanswered(fault))?;
        self.standing(&intent, reference)
            .await
            .map_err(|fault| self.unanswered(fault))?
            .ok_or(Answer::NoTrace)
    }

    async fn standing(&self, intent: &Intent, reference: Reference<'_>) -> Result<Option<Report>, Fault> {
        let untouched = reference.earlier_try.is_some() && reference.earlier_try == intent.last_try();
        if untouched
            && matches!(intent.status, IntentStatus::RequiresPaymentMethod | IntentStatus::RequiresAction)
        {
            return Ok(None);
        }
        Ok(verdict(self.api, intent).await?.map(|verdict| report(self.order, verdict, Some(intent.amount))))
    }

    fn reference(&self) -> Option<Reference<'_>> {
        self.order.reference.as_deref().map(Reference::read)
    }

    fn customer(&self) -> &str {
        self.order.person.stripe_customer.as_deref().unwrap_or_default()
    }

    fn ends(&self, verdict: Verdict) -> Answer {
        Answer::Reported(report(self.order, verdict, None))
    }

    fn unprepared(&self, fault: Fault) -> Answer {
        match fault {
            Fault::Unknown => fault.given_back(),
            fault => self.unanswered(fault),
        }
    }

    fn unanswered(&self, fault: Fault) -> Answer {
        super::unanswered(self.order, fault)
    }
}

fn failed(failure: &Failure) -> Verdict {
    let (reason, retry) = failure.meaning();
    Verdict::Failed(reason, retry)
}

pub fn to_a_person(code: &str) -> Verdict {
    Verdict::Failed(Reason::new(code), Retry::Never)
}

/// What became of an intent's latest try. `None` if there has been none.
pub async fn verdict(api: &Api, intent: &Intent) -> Result<Option<Verdict>, Fault> {
    Ok(Some(match intent.status {
        IntentStatus::Succeeded => Verdict::Paid,
        IntentStatus::Processing | IntentStatus::Other => Verdict::Pending,
        IntentStatus::Canceled => Verdict::Cancelled(Reason::new("cancelled_at_provider")),
        IntentStatus::RequiresAction => to_a_person("authentication_required"),
        IntentStatus::RequiresConfirmation => return Ok(None),
        IntentStatus::RequiresPaymentMethod => match (intent.last_payment_error.clone(), intent.last_try()) {
            (None, None) => return Ok(None),
            (Some(failure), None) => failed(&failure),
            (Some(failure), _) if failure.decline_code.is_some() => failed(&failure),
            // A debit's cause is known to be on its charge.
            (failure, Some(charge)) => {
                let failure = failure.unwrap_or_default();
                failed(&Failure { code: api.charge(charge).await?.failure_code.or(failure.code), ..failure })
            }
        },
    }))
}
