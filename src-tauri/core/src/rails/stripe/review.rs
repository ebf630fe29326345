//! What has become of a payment's money since it was collected. Its intent stays `succeeded` throughout, so only its
//! disputes and refunds can tell.

use super::{
    Stripe,
    api::Fault,
    objects::{Dispute, DisputeStage, Refund},
    refund,
};
use crate::{
    domain::{Report, Retry, Verdict},
    payments::{About, Translation},
};
use engine::{Reason, Result};

impl Stripe {
    /// Says nothing about a payment that is not ours.
    pub(super) async fn review(
        &self,
        intent: Option<&str>,
        charge: Option<&str>,
    ) -> Result<Vec<Translation>, Fault> {
        let id = match (intent, charge) {
            (None, Some(charge)) => self.api.charge(charge).await?.payment_intent,
            (intent, _) => intent.map(Into::into),
        };
        let Some(id) = id else { return Ok(Vec::new()) };
        let intent = self.api.intent(&id).await?;
        let Some(premium) = intent.metadata.subject(&self.store_id) else { return Ok(Vec::new()) };
        let (disputes, refunds) = (self.api.disputes(&id).await?, self.api.refunds(&id).await?);

        let (mut says, mut by_others) = (Vec::new(), Vec::new());
        for refund in refunds {
            match refund.metadata.subject(&self.store_id) {
                Some(payout) => {
                    says.push(Translation { about: About::Subject(payout), report: of_payout(&refund) })
                }
                None => by_others.push(refund),
            }
        }
        says.extend(of_premium(intent.amount, &disputes, &by_others).into_iter().map(|(verdict, cents)| {
            Translation {
                about: About::Object(premium.clone(), id.clone()),
                report: Report { attempt: None, verdict, amount_cents: Some(cents) },
            }
        }));
        Ok(says)
    }
}

/// A refund can fail after it has succeeded, so its failure must outrank that.
fn of_payout(refund: &Refund) -> Report {
    let verdict = match refund::verdict(refund) {
        Verdict::Failed(reason, retry) => Verdict::Returned(reason, retry, None),
        verdict => verdict,
    };
    Report { attempt: refund.metadata.attempt(), verdict, amount_cents: Some(refund.amount) }
}

fn of_premium(paid: i64, disputes: &[Dispute], refunds_by_others: &[Refund]) -> Vec<(Verdict, i64)> {
    let took_money = |dispute: &&Dispute| matches!(dispute.stage(), DisputeStage::Open | DisputeStage::Lost);
    let disputed = disputes.iter().filter(took_money).map(|dispute| dispute.amount);
    let refunded = refunds_by_others.iter().filter(|refund| refund.stands()).map(|refund| refund.amount);
    let gone = disputed.chain(refunded).fold(0, i64::saturating_add);
    if gone >= paid {
        let reason = match disputes.iter().find(took_money) {
            Some(dispute) => Reason::from_rail("disputed", dispute.reason.as_deref().unwrap_or_default()),
            None => Reason::new("refunded_at_provider"),
        };
        return vec![(Verdict::Returned(reason, Retry::Never, None), paid)];
    }
    let at_stage = |stage| disputes.iter().find(|dispute| dispute.stage() == stage);
    let undone = at_stage(DisputeStage::Won).or(at_stage(DisputeStage::Dropped)).is_some()
        || !refunds_by_others.iter().all(Refund::stands);
    let asked = |inquiry: &Dispute| (Verdict::Questioned(Reason::new("dispute_inquiry")), inquiry.amount);
    let verdicts = [
        undone.then_some((Verdict::Reinstated, paid)),
        (gone > 0 || undone).then_some((Verdict::PartlyReturned, gone)),
        at_stage(DisputeStage::Inquiry).map(asked),
    ];
    verdicts.into_iter().flatten().collect()
}
