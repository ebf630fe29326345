//! What came from the policy system and went to it, its cases and its settings.

use crate::harness::Insurer;

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_feed_is_seen_and_put_right_and_the_next_follows() {
    let mut insurer = Insurer::of(&["Ada Example", "Ben Sample"], None).await;
    let inbox = insurer.session().data_dir().join("feed-in");
    let window = insurer.window(&[]).await;
    window.click("Policy system").await;
    window.sees("Nothing has come or gone").await;
    window.inspect("feeds-empty").await;

    std::fs::create_dir(&inbox).unwrap();
    for (name, rows) in [
        ("changes-1.csv", "P2,80.00\n"),
        ("changes-2.csv", "P1,eighty\nP2,81.00\nP404,5.00\n"),
        ("changes-3.csv", "P1,82.00\n"),
    ] {
        std::fs::write(inbox.join(name), format!("policy_id,premium\n{rows}")).unwrap();
    }
    insurer.office.work_once().await.unwrap();
    window.sees("Behind changes-2.csv").await;
    window.sees("2 policies").await;
    window.inspect("feeds").await;

    window.click("Cases").await;
    window.sees("line 4, policy_id: there is no policy").await;
    window.fill("Reason", "The rest is right").await;
    window.inspect("feeds-case").await;
    window.press("Enter").await;
    window.sees("without its refused rows").await;
    window.click("Policy system").await;
    window.sees("0 new, 1 changed, 0 unchanged, 2 refused").await;
    window.click("Full status file").await;
    window.sees("status-000002").await;

    window.click("Set up").await;
    window.click("Check").await;
    window.sees("The inbox can be written to.").await;
    window.inspect("feeds-settings").await;
}
