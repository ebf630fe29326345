//! The notice never sent, down to what reaches the mail server.

use crate::harness::{Insurer, Window, eventually};
use chrono::TimeDelta;
use owed_testkit::mail::MailServer;

async fn turn_notices_on(window: &Window) {
    window.command("settings notices").await;
    window.click("Send notices to policyholders").await;
    window.fill("The insurer's name", "Example Insurance").await;
    window.fill("The address that notices come from", "office@example.com").await;
    window.press("Enter").await;
    window.sees("Saved.").await;
    window.fill("Days that a premium is unpaid", "60").await;
    window.press("Enter").await;
    window.click("Check the mail server").await;
    window.sees("The mail server takes our login and sender").await;

    for topic in ["Notice of a refund", "Lapse warning"] {
        window.click(topic).await;
        window.fill("Template", "Subject: Pay\n\n{{ amount }} by {{ dedline }}").await;
        window.sees_in("[data-code=BrokenTemplate]", "cannot be used").await;
        let words = if topic == "Lapse warning" { "by {{ deadline }}" } else { "back" };
        window.fill("Template", &format!("Subject: Our words\n\n{{{{ amount }}}} {words}")).await;
        window.sees("Preview Our words").await;
        window.inspect("template").await;
        window.click("Replace the template").await;
        window.sees(&format!("{topic} Your own")).await;
    }
    window.click("Notice of a refund").await;
    window.click("Use the built-in one").await;
    window.sees("Your own text is no longer used").await;
    window.click("Use the built-in one").await;
    window.sees("Notice of a refund Built in").await;
}

async fn post_the_letters(window: &Window) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("letters.pdf");
    window.click("Notices").await;
    window.click("Print 1 letter").await;
    window.fill("Save as", &file.display().to_string()).await;
    window.inspect("post").await;
    window.press("Enter").await;
    window.sees("1 letter saved to").await;
    assert!(std::fs::read(&file).unwrap().starts_with(b"%PDF"));
    window.sees("Printed, and not marked").await;
    window.click("Mark printed letters as posted").await;
    window.click("Mark as posted").await;
    window.sees("1 letter marked as posted").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn notices_are_corrected_or_posted_and_a_person_decides_the_lapse() {
    let mail = MailServer::plain();
    let mut insurer = Insurer::of(&["Ada Example", "Ben Sample"], None).await;
    insurer.session().environment.extend(mail.environment().into_iter().map(|(name, it)| (name.into(), it)));
    let window = insurer.window(&[]).await;
    turn_notices_on(&window).await;
    insurer.office.start_run(insurer.period, Some("For the test")).await.unwrap();

    window.click("Notices").await;
    window.click("With a person 2").await;
    window.sees_in("[role=grid]", "Failure notice").await;
    window.inspect("notices").await;
    window.click("Ada Example").await;
    window.fill("Email address", "ada@example.com").await;
    window.fill("Reason", "By phone").await;
    window.press("Enter").await;
    window.sees_in("aside[aria-label=Details] h2", "Ben Sample").await;
    window.click("Print the letter").await;
    window.sees_in("[role=dialog]", "Dear Ben Sample").await;
    window.inspect("letter").await;
    window.click("Mark as posted").await;
    window.focus_reaches("Reason, if any").await;
    window.press("Enter").await;
    window.sees("was posted as a letter").await;
    let arrived = async |count| eventually(async || mail.received().into_iter().nth(count)).await.unwrap();
    assert_eq!(arrived(0).await.recipients, ["ada@example.com"]);

    insurer.office.move_clock(TimeDelta::days(61)).await.unwrap();
    assert_eq!(arrived(1).await.header("Subject"), Some("Our words"));
    window.command(&format!("notice-lapse-warning-collection-P1-{}", insurer.period)).await;
    window.sees("a person decides on the lapse").await;
    insurer.office.move_clock(TimeDelta::days(16)).await.unwrap();
    window.sees("No postal address on file").await;
    window.fill("Street", "1 Sample Street").await;
    window.fill("Town", "Exampleton").await;
    window.fill("Reason", "By phone").await;
    window.press("Enter").await;
    window.sees("waits to be printed").await;
    post_the_letters(&window).await;
    window.command(&format!("notice-lapse-warning-collection-P1-{}", insurer.period)).await;
    window.click("Show what was sent").await;
    window.sees_in("[role=dialog]", "Formal notice for policy P1").await;
    window.inspect("sent").await;
    window.press("Escape").await;
    insurer.office.move_clock(TimeDelta::days(32)).await.unwrap();
    window.sees("Unpaid after the lapse warning's deadline").await;
    window.fill("Reason", "Still unpaid").await;
    window.inspect("lapse").await;
    window.click("Lapse the policy").await;
    window.sees("The policy was marked as lapsed").await;
    window.click("P1").await;
    window.sees_in("main header", "Lapsed").await;
}
