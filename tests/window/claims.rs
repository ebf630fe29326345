//! The claim never paid, down to what reaches the gateway.

use crate::harness::{Insurer, NEW_IBAN, eventually};
use owed_core::slices::claims::NewClaim;
use owed_testkit::gateway::{Kind, Reply, Status};

#[tokio::test(flavor = "multi_thread")]
async fn a_claim_is_paid_once_whether_it_is_entered_or_imported() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    insurer.gateway.reply_to_all(Reply::Is(Status::Succeeded));
    let window = insurer.window(&[]).await;
    window.click("Claims").await;
    window.click("Enter a claim").await;
    let claim = ["C1", "P1", "420.00", "Ada Example", NEW_IBAN];
    for (label, text) in ["Claim id", "Policy id", "Amount", "Name on the account", "IBAN"].iter().zip(claim)
    {
        window.fill(label, text).await;
    }
    window.sees("To be paid out €420.00").await;
    window.inspect("enter-claim").await;
    window.click("Pay the claim").await;
    window.sees("Nothing more is due").await;

    let rows =
        format!("{}\nC2,P1,75.50,Ada Example,{NEW_IBAN}\nC3,P9,1.00,Nobody,{NEW_IBAN}", claim.join(","));
    let file = window.session.file("claims.csv", &format!("claim_id,policy_id,amount,holder,iban\n{rows}\n"));
    window.click("Claims").await;
    window.fill("File", &file).await;
    window.click("Preview").await;
    window.sees("New 1 Already known 1 Refused 1 To pay out €75.50").await;
    window.sees("There is no policy").await;
    window.inspect("claims").await;
    window.click("Take the good rows").await;
    window.click("Import").await;
    window.sees("The file was imported").await;

    let paid = || insurer.gateway.moved(Kind::Payout).iter().map(|it| it.amount_cents).collect::<Vec<_>>();
    eventually(async || (paid().len() > 1).then_some(())).await;
    assert_eq!(paid(), [42_000, 7550]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_claim_that_awaits_approval_shows_its_payee_and_can_be_put_right() {
    let mut insurer =
        Insurer::of(&["Anna Example"], Some(owed_testkit::postgres::scratch_database().await)).await;
    let [claim_id, policy_id, amount, holder, iban] =
        ["C1", "P1", "8000", "Other Payee Ltd", NEW_IBAN].map(String::from);
    let claim = NewClaim { claim_id, policy_id, amount, holder, iban, ..NewClaim::default() };
    insurer.office.enter_claim(&claim).await.unwrap();
    insurer.office.work_once().await.unwrap();
    let url = insurer.office.options().database_url.clone().unwrap();
    let window = insurer.window(&["--database-url", &url]).await;
    window.click("Approvals").await;
    window.sees("Payee Other Payee Ltd").await;
    window.inspect("claim-approval").await;

    window.click("Correct the claim").await;
    window.fill("Amount in EUR", "800").await;
    window.fill("Reason", "A zero too many").await;
    window.sees("To be paid out €800.00").await;
    window.inspect("correct-claim").await;
    window.press("Enter").await;
    window.sees("The claim was corrected, and is now for 800.00 EUR").await;
    let payout = insurer.office.subject("C1").await.unwrap();
    assert_eq!(insurer.office.row(&payout).await.unwrap().amount_cents, 80_000);
}
