//! What an auditor asks for, backups and erasure.

use crate::harness::{Insurer, NEW_IBAN};
use owed_core::{domain::Correction, slice::Action};
use owed_testkit::gateway::Kind;

#[tokio::test(flavor = "multi_thread")]
async fn a_figure_leads_to_its_rows_and_the_report_s_digest_verifies() {
    let mut insurer = Insurer::of(&["Ada Example", "Ben Sample", "Cleo Specimen"], None).await;
    insurer.run().await;
    insurer.colleague("P2", Action::named("write-off"), "No reply to three letters").await;
    let window = insurer.window(&[]).await;
    window.click("Period report").await;
    window.sees("With a person 2 €1,996.00 Written off 1 €998.00 Due 3 €2,994.00").await;
    let digest = window.text("main code").await;
    window.click("Export the figures").await;
    assert!(window.save_as("report.csv", "The report is saved").await.contains(&digest));

    window.click("Written off").await;
    window.sees("Row 1 of 1").await;
    window.inspect("report-rows").await;
    window.click("Export").await;
    assert!(window.save_as("rows.csv", "1 row saved").await.contains("Ben Sample,998.00"));
    window.click("Ben Sample").await;
    window.sees("No reply to three letters").await;

    window.click("Audit log").await;
    window.sees_in("aside[aria-label=Details]", "No reply to three letters").await;
    window.choose("Person", &insurer.office.session().await.unwrap().actor.name).await;
    window.click("Export this log").await;
    assert!(window.save_as("log.csv", "rows saved").await.contains("No reply to three letters"));
    window.click("Export all events").await;
    assert!(window.save_as("events.jsonl", "events saved").await.contains(&digest));
    window.fill_date("To", "01012020").await;
    window.sees("Nobody did anything that fits").await;

    window.click("Verify the store").await;
    window.fill("A digest noted earlier", "0123456789abcdef").await;
    window.click("Verify").await;
    window.sees_in("[role=dialog] [role=alert]", "restore a backup that verifies").await;
    window.fill("A digest noted earlier", &digest).await;
    window.click("Verify").await;
    window.sees("Noted digest Found at event").await;
    window.inspect("verify").await;
    window.click("Rebuild the lists").await;
    window.sees("Every list is made anew").await;
    window.click("Rebuild").await;
    window.sees("The lists were made anew").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_restored_store_comes_up_paused_and_charges_nobody_again() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    insurer.run().await;
    let window = insurer.window(&[]).await;
    window.command("settings backups").await;
    window.click("Back up now").await;
    window.sees("By hand").await;
    window.inspect("backups").await;
    let correction = Some(Correction { iban: Some(NEW_IBAN.into()), ..Correction::default() });
    insurer.colleague("P1", Action::retry(correction, false), "By phone").await;
    insurer.office.work_once().await.unwrap();
    insurer.office.close().await;

    window.click("Restore…").await;
    window.click("Check the backup").await;
    window.sees("This takes the store back to").await;
    window.click("Confirm and go ahead").await;
    window.sees("The store has gone back in time").await;
    window.click("Overview").await;
    window.click("Open the recovery").await;
    window.sees("Has answered Gateway").await;
    window.fill("Reason", "Nothing to enter again").await;
    window.inspect("recovery").await;
    window.click("Resume").await;
    window.click("Confirm and go ahead").await;
    window.stops_seeing("The store has gone back in time").await;

    window.command(&format!("collection-P1-{}", insurer.period)).await;
    window.sees("Nothing more is due").await;
    assert_eq!(insurer.gateway.moved(Kind::Charge).len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_holder_is_erased_only_once_the_policy_is_over() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = insurer.window(&[]).await;
    window.command("Ada Ex").await;
    window.sees_in("main h1", "Ada Example").await;
    window.command("erase").await;
    window.sees_in("[role=dialog]", "The policy is in force").await;
    window.click("Cancel").await;

    window.command("mark as lapsed").await;
    window.fill("Reason", "Asked to be forgotten").await;
    window.press("Enter").await;
    window.sees("The policy was marked as lapsed").await;
    let backup = insurer.office.back_up(None).await.unwrap();
    window.command("erase").await;
    window.click("Erase").await;
    window.click("Confirm and go ahead").await;
    window.sees("Where copies may remain").await;
    window.inspect("erased").await;
    window.click("Delete Owed’s copies").await;
    window.click("Delete the copies").await;
    window.click("Confirm and go ahead").await;
    window.sees("Copies deleted").await;
    assert!(!backup.exists());
    window.sees("personal data has been erased").await;
    window.stops_seeing("Ada Example").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_store_too_damaged_to_open_is_restored_from_the_window() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let backup = insurer.office.back_up(None).await.unwrap();
    insurer.office.close().await;
    std::fs::write(insurer.session().data_dir().join("owed.sqlite"), [b'?'; 8192]).unwrap();
    let window = insurer.open(&[]).await;
    window.sees("This could not be read").await;
    window.inspect("damaged").await;
    window.click("Restore a backup").await;
    window.fill("Backup", backup.to_str().unwrap()).await;
    window.click("Check the backup").await;
    window.click("Confirm and go ahead").await;
    window.sees("Before restore").await;
    window.command("Ada Ex").await;
    window.sees_in("main h1", "Ada Example").await;
}
