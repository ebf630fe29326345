//! Declaring a restore, and what the window asks and shows after one.

use crate::harness::Insurer;
use owed_core::slices::policies::PolicyChange;
use owed_testkit::bank::{CREDITOR, empty_outbox};

#[tokio::test(flavor = "multi_thread")]
async fn a_declared_restore_pauses_the_store_until_it_is_resumed() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = insurer.window(&[]).await;
    window.command("settings backups").await;
    window.click("Declare a restore").await;
    window.sees_in("[role=dialog]", "Nothing is sent until an admin resumes").await;
    window.inspect("declare-restore").await;
    window.click("Pause and ask the rails").await;
    window.sees("The store has gone back in time").await;
    insurer.office.start_run(insurer.period, Some("For the test")).await.unwrap();
    insurer.office.work_once().await.unwrap();
    let premium = format!("collection-P1-{}", insurer.period);
    assert_eq!(insurer.gateway.posts(&premium), 0);

    window.fill("Reason", "Nothing to enter again").await;
    window.click("Resume").await;
    window.click("Confirm and go ahead").await;
    window.stops_seeing("The store has gone back in time").await;
    insurer.office.work_once().await.unwrap();
    window.command(&premium).await;
    window.sees("Account closed").await;
    assert_eq!(insurer.gateway.posts(&premium), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_restore_the_window_lists_the_gap_and_asks_about_bank_files() {
    let mut insurer = Insurer::of(&["Cleo Specimen"], None).await;
    let office = insurer.office.clone();
    for (key, value) in CREDITOR {
        office.set_setting(key, value).await.unwrap();
    }
    let book = format!(
        "policy_id,holder,premium,starts_on,rail,iban,mandate_id,mandate_signed_on\n\
         P3,Ada Example,85.00,{start},sepa,FR1420041010050500013M02606,M3,{start}\n\
         P2,Ben Sample,40.00,{start},sepa,NL91ABNA0417164300,M2,{start}\n",
        start = insurer.period.plus(-1).day(1)
    );
    let book = insurer.session().file("debits.csv", &book);
    office.import_policies(book.as_ref(), &Default::default(), &|_, _| ()).await.unwrap();
    office.start_run(insurer.period, Some("For the test")).await.unwrap();
    let backup = office.back_up(None).await.unwrap();
    office.work_once().await.unwrap();
    let outbox = office.bank_folders().await.unwrap().outbox.unwrap();
    assert_eq!(empty_outbox(&outbox).len(), 1);
    office.change_policy(&"P2".parse().unwrap(), None, &PolicyChange::Hold, "Asked").await.unwrap();
    office.close().await;

    let window = insurer.window(&[]).await;
    window.command("settings backups").await;
    window.click("Restore from a file").await;
    window.fill("Backup", backup.to_str().unwrap()).await;
    window.click("Check the backup").await;
    window.click("Confirm and go ahead").await;
    window.sees("P2: Collection was put on hold.").await;
    window.sees("did any file go out since?").await;
    window.click("Some did, or may have").await;
    window.fill("Reason", "Looked in the portal").await;
    window.inspect("recovery-gap").await;
    window.click("Resume").await;
    window.click("Confirm and go ahead").await;
    window.sees("2 SEPA payments").await;
    window.inspect("recovery-doubts").await;
    assert!(empty_outbox(&outbox).is_empty());

    window.click("None went out…").await;
    window.click("The bank confirms that none of these was paid").await;
    window.sees_in("[role=dialog]", "€125.00").await;
    window.fill("Reason", "The bank never had the file").await;
    window.inspect("recovery-not-paid").await;
    window.click("Retry: 2 rows").await;
    window.click("Done").await;
    window.stops_seeing("May have left before the restore").await;
    let file = crate::harness::eventually(async || empty_outbox(&outbox).pop()).await.unwrap();
    assert_eq!(file.first("CtrlSum"), "85.00", "the policy whose hold was lost is not debited");
}
