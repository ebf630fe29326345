//! The desk of unmatched receipts, worked by keyboard.

use crate::harness::{Insurer, NEW_IBAN};
use chrono::Utc;
use owed_testkit::bank::{CREDITOR, statement, transfer};

#[tokio::test(flavor = "multi_thread")]
async fn receipts_are_allocated_split_sent_back_and_undone() {
    let mut insurer = Insurer::of(&["Ada Example", "Ben Sample", "Cleo Specimen"], None).await;
    for (key, value) in CREDITOR {
        insurer.office.set_setting(key, value).await.unwrap();
    }
    insurer.run().await;
    let entries = [
        transfer("999.00", "EXAMPLE, ADA", "", "Insurance <b>premium</b>"),
        transfer("1995.00", "Example Joinery", "", "P2 and P3"),
        transfer("60.00", "Pat Stranger", NEW_IBAN, "Tennis club"),
    ];
    let xml = statement(&entries).replace("2027-01-06", &Utc::now().date_naive().to_string());
    let path = insurer.session().file("statement.xml", &xml);
    insurer.office.import_bank_file(path.as_ref()).await.unwrap();

    let window = insurer.window(&[]).await;
    window.press("g u").await;
    window.sees("3 receipts").await;
    window.click("EXAMPLE, ADA").await;
    window.sees("“Insurance <b>premium</b>”").await;
    window.sees("Same name, the amount fits").await;
    window.press("Enter").await;
    window.focus_reaches("Policy").await;
    window.press("Down").await;
    window.sees("P1, Ada Example: 999.00 EUR came in by transfer").await;
    window.inspect("receipts-desk").await;
    window.press("Enter").await;
    window.sees("2 receipts").await;

    window.click("Example Joinery").await;
    window.sees("“P2 and P3”").await;
    window.press("t").await;
    window.fill("Policy", "P2").await;
    window.fill("Amount in EUR", "998").await;
    window.sees("997.00 EUR is then unmatched").await;
    window.inspect("receipts-split").await;
    window.press("Enter").await;
    window.dialog_closes().await;
    window.sees("998.00 EUR as a payment on policy P2").await;
    window.press("u").await;
    window.fill("Reason", "The wrong way round").await;
    window.sees("was taken off the policy").await;
    window.press("Enter").await;
    window.dialog_closes().await;
    window.sees("It was taken off its place").await;

    window.click("Pat Stranger").await;
    window.sees("“Tennis club”").await;
    window.press("b").await;
    window.fill("Reason", "Not a customer").await;
    window.sees_in("[role=dialog]", "Pat Stranger, NL91 •••• 4300").await;
    window.inspect("receipts-send-back").await;
    window.press("Enter").await;
    window.sees("1 receipt ").await;

    for (policy, cents) in [("P1", 0), ("P2", 99_800)] {
        assert_eq!(
            insurer.office.account(&policy.parse().unwrap(), None).await.unwrap().balance_cents,
            cents
        );
    }
}
