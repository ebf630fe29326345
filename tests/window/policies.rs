//! The policy page, down to what reaches the gateway.

use crate::harness::{Insurer, NEW_IBAN, Window};
use chrono::{TimeDelta, Utc};
use owed_testkit::gateway::{Kind, Reply, Status};

async fn give_reason(window: &Window, done: &str) {
    window.fill("Reason", "Asked by phone").await;
    window.press("Enter").await;
    window.dialog_closes().await;
    window.sees(done).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_policy_is_held_released_paid_back_in_part_and_ended() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    insurer.gateway.reply_to_all(Reply::Is(Status::Succeeded));
    let window = insurer.window(&[]).await;
    window.command("Ada Ex").await;
    window.click("Hold collection").await;
    give_reason(&window, "Collection was put on hold").await;
    window.click("Change payment details").await;
    window.fill("New IBAN", NEW_IBAN).await;
    give_reason(&window, "NL91 ••••").await;
    insurer.run().await;
    window.sees("On hold €999.00").await;
    assert_eq!(insurer.gateway.moved(Kind::Charge), []);

    window.click("Release collection").await;
    window.click("Collect them").await;
    window.sees("To be collected €999.00").await;
    window.inspect("release").await;
    give_reason(&window, "Paid €999.00").await;
    window.click("Pay back").await;
    window.fill("Amount in EUR", "99,50").await;
    window.sees("To be paid out €99.50").await;
    give_reason(&window, "Payout Paid €99.50").await;
    let back = insurer.gateway.moved(Kind::Payout).into_iter().map(|it| (it.amount_cents, it.iban));
    assert_eq!(back.collect::<Vec<_>>(), [(9950, Some(NEW_IBAN.into()))]);

    window.command("end the policy").await;
    give_reason(&window, "The policy was ended").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_policy_is_cancelled_in_cooling_off_with_the_refund_that_was_shown() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    insurer.gateway.reply_to_all(Reply::Is(Status::Succeeded));
    insurer.run().await;
    // On the second day of a later month, a policy from the first is in cooling-off whatever today is.
    let (period, today) = (insurer.period.plus(2), Utc::now().date_naive());
    insurer.office.move_clock(period.day(2) - today + TimeDelta::hours(1)).await.unwrap();
    let window = insurer.window(&[]).await;
    window.click("Policies").await;
    window.click("Issue a policy").await;
    for (label, text) in
        [("Policy id", "N1"), ("Holder", "Nils Sample"), ("Premium", "42.50"), ("IBAN", NEW_IBAN)]
    {
        window.fill(label, text).await;
    }
    window.fill_date("Starts on", &period.day(1).format("%d%m%Y").to_string()).await;
    window.inspect("issue-policy").await;
    window.click("Issue the policy").await;
    window.sees_in("main h1", "Nils Sample").await;
    for period in [period.plus(-1), period] {
        insurer.office.start_run(period, Some("For the test")).await.unwrap();
    }
    window.sees("Paid €42.50").await;

    window.command("cancel in cooling").await;
    window.fill_date("Notice received on", &period.day(2).format("%d%m%Y").to_string()).await;
    window.sees("To be paid out €42.50").await;
    window.inspect("cancel").await;
    window.click("Cancel the policy").await;
    window.sees("Payout Paid €42.50").await;
    assert_eq!(insurer.gateway.moved(Kind::Payout).len(), 1);
}
