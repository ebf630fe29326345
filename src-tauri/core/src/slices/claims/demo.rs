//! The demo's claims: two are paid, and one comes back from a closed account.

use super::file::NewClaim;
use crate::{
    payments::Payout,
    rails::rehearsal::{Trouble, trouble},
    slice::demo::Stage,
    slices::policies::demo::{self as cast, TROUBLE_PERCENT},
};
use engine::Result;

pub async fn approve_some(stage: &Stage<'_>) -> Result<()> {
    let mut ids = (5001..).map(|number| format!("C-{number}"));
    let claims = [("420.00", None), ("1850.00", Some(Trouble::Rejected("account_closed"))), ("96.40", None)];
    for (nth, (amount, fate)) in claims.into_iter().enumerate() {
        let meets_it = |id: &String| trouble(&Payout::of_claim(id), TROUBLE_PERCENT) == fate;
        let policy = cast::policy(10_101 + nth, stage.today);
        let claim = NewClaim {
            claim_id: ids.find(meets_it).expect("one id in some hundreds fits"),
            policy_id: policy.id,
            amount: amount.into(),
            holder: policy.holder,
            iban: policy.account.iban.unwrap_or_default(),
            ..NewClaim::default()
        };
        stage.staff.enter_claim(&claim).await?;
    }
    stage.work().await
}
