//! Some policyholders pay by SEPA file and some by transfer, and the rehearsal bank answers.

use super::rehearsal::{send_transfer, vault};
use crate::{
    domain::PaymentReference,
    payments::bank::{REHEARSAL_BANK, lines::Remittance},
    rails,
    slice::{Action, demo::Stage},
    slices::policies::{book::NewPolicy, demo as cast},
};
use engine::{Money, Result};
use std::ops::RangeInclusive;

/// Enough for a few returns in every run.
const PAYERS: RangeInclusive<usize> = 70_001..=70_150;
const BY_TRANSFER: RangeInclusive<usize> = 15_001..=15_012;
const LANDLORD: &str = "Sample Properties";

pub async fn sign_up_direct_debits(stage: &Stage<'_>) -> Result<()> {
    stage.admin.set_setting(REHEARSAL_BANK.key, "on").await?;
    for number in PAYERS.chain(BY_TRANSFER) {
        let starts_on = stage.overdue.plus(-6 - number as i32 % 30).day(1 + number as u32 % 28);
        let mut policy = NewPolicy { rail: Some(rails::sepa::NAME), ..cast::policy(number, starts_on) };
        if BY_TRANSFER.contains(&number) {
            policy.rail = Some(rails::transfer::NAME);
            (policy.account.mandate_id, policy.account.mandate_signed_on) = (None, None);
        }
        stage.staff.issue_policy(&policy).await?;
    }
    Ok(())
}

async fn transfer(stage: &Stage<'_>, (name, account): (&str, usize), cents: i64, text: &str) -> Result<()> {
    let from = Remittance {
        name: name.into(),
        iban: cast::iban(account),
        text: text.into(),
        ..Remittance::default()
    };
    let today = stage.admin.executor.context().await?.today();
    send_transfer(&vault(&stage.admin.options().machine), &from, Money::eur(cents), today)
}

/// The holder of a policy, and all that they owe.
async fn debtor(stage: &Stage<'_>, number: usize) -> Result<(String, i64)> {
    let owed = stage.staff.account(&cast::id(number), None).await?.balance_cents;
    Ok((cast::policy(number, stage.today).holder, owed))
}

pub async fn pay_arrears(stage: &Stage<'_>) -> Result<()> {
    for number in BY_TRANSFER {
        let (holder, owed) = debtor(stage, number).await?;
        transfer(stage, (&holder, number), owed, &PaymentReference::of(&cast::id(number)).to_string())
            .await?;
    }
    Ok(())
}

/// Half of them are matched, and the others wait for the visitor. The last holder does not pay.
pub async fn pay_in_all_ways(stage: &Stage<'_>) -> Result<()> {
    for (nth, number) in BY_TRANSFER.take(10).enumerate() {
        let ((holder, owed), id) = (debtor(stage, number).await?, cast::id(number));
        let (payer, cents, text) = match nth {
            0 => ((&*holder, number), owed, PaymentReference::of(&id).to_string()),
            1 => ((&*holder, number), owed, format!("policy no. {number}")),
            2 => ((&*holder, number), owed - 40, format!("Premium {id}")),
            3 => ((&*holder, number), owed / 2, format!("{id}, the rest follows")),
            4 => ((&*holder, number), owed * 2, "Insurance".into()),
            5 => ((&*holder, 915_000), owed, "Insurance premium".into()),
            6 => ((&*holder, number), owed, format!("Policy {}", cast::id(number - 3))),
            7 => (
                ("Example Joinery", 915_001),
                owed + debtor(stage, number + 3).await?.1,
                format!("{id} and {}", cast::id(number + 3)),
            ),
            8 => (("Pat Stranger", 915_002), 6000, "Tennis club, spring".into()),
            _ => ((LANDLORD, 915_003), 12_500, "Service charges refunded".into()),
        };
        transfer(stage, payer, cents, &text).await?;
    }
    Ok(())
}

pub async fn know_a_payer(stage: &Stage<'_>) -> Result<()> {
    for receipt in stage.staff.unmatched_receipts(100).await?.iter().filter(|it| it.payer == LANDLORD) {
        let always = Action { always: true, ..Action::named("other-business") };
        stage.act(&stage.staff, &stage.staff.subject(&receipt.id).await?, always, "Our landlord").await?;
    }
    Ok(())
}
