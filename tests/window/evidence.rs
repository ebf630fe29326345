//! The evidence chase, on every screen that shows it.

use crate::harness::{Insurer, Window, eventually};
use chrono::TimeDelta;
use owed_core::slices::evidence::CHASING;
use owed_testkit::mail::MailServer;

async fn enter_and_import(window: &Window) {
    window.click("Evidence").await;
    window.click("Request evidence").await;
    for (label, text) in [
        ("Request id", "E1"),
        ("Policy or application number", "P1"),
        ("What is wanted", "Blood test"),
        ("From whom", "Dr Vera Specimen"),
        ("Email address", "vera@example.com"),
    ] {
        window.fill(label, text).await;
    }
    window.inspect("evidence-form").await;
    window.press("Enter").await;
    window.sees("The request was mailed").await;
    window.inspect("evidence-request").await;

    let rows = "request_id,reference,wanted,from,email\nE1,P1,Blood test,Dr Vera Specimen,vera@example.com\n\
        E2,A-77,Roof survey,Sample Surveyors,gone@example.com\n";
    window.click("Evidence").await;
    window.click("Import a file").await;
    window.fill("File", &window.session.file("evidence.csv", rows)).await;
    window.click("Preview").await;
    window.sees("New 1 Changed 0 Closed 0 Unchanged 1 Refused 0").await;
    window.inspect("evidence-import").await;
    window.click("Import").await;
    window.sees("The file was imported").await;
    window.click("Show the list").await;
    window.dialog_closes().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn evidence_is_requested_put_right_found_late_and_waived() {
    let mail = MailServer::plain();
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    insurer.office.set_setting("notices.from", "office@example.com").await.unwrap();
    insurer.office.set_setting("creditor.name", "Example Mutual").await.unwrap();
    insurer.session().environment.extend(mail.environment().into_iter().map(|(name, it)| (name.into(), it)));
    let window = insurer.window(&[]).await;
    enter_and_import(&window).await;

    window.click("Cases").await;
    window.sees("The request could not be mailed").await;
    window.fill("Email address", "roofs@example.com").await;
    window.fill("Reason", "By phone").await;
    window.inspect("evidence-case").await;
    window.press("Enter").await;
    let second = eventually(async || mail.received().into_iter().nth(1)).await.unwrap();
    assert_eq!(second.recipients, ["roofs@example.com"]);
    window.command("E2").await;
    window.sees("The request was mailed").await;

    insurer.office.pause(CHASING, true, "").await.unwrap();
    insurer.office.move_clock(TimeDelta::days(9)).await.unwrap();
    window.click("Overview").await;
    window.sees("2 rows are late on the evidence list").await;
    window.inspect("evidence-overview").await;
    window.click("Evidence").await;
    window.sees_in("[role=grid]", "Roof survey").await;
    window.inspect("evidence-list").await;
    window.click("Dr Vera Specimen").await;
    window.click("Waive the evidence").await;
    window.fill("Reason", "No longer needed").await;
    window.press("Enter").await;
    window.sees("The evidence was waived").await;

    window.command("P1").await;
    window.sees("Evidence was requested for P1").await;
    window.inspect("evidence-policy").await;
    window.click("Period report").await;
    window.choose("Period", &insurer.period.plus(1).to_string()).await;
    window.sees("Asked for, and awaited 1").await;
    window.inspect("evidence-report").await;
    window.click("Settings").await;
    window.fill("Days from the first mail to the first reminder", "10").await;
    window.press("Enter").await;
    window.sees("Saved.").await;
    window.inspect("evidence-settings").await;
}
