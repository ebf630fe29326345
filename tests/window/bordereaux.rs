//! Bordereaux, from importing treaties to sending the files.

use crate::harness::Insurer;

#[tokio::test(flavor = "multi_thread")]
async fn treaties_are_imported_and_a_bordereau_is_sent() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    insurer.run().await;
    // The month's run is due at 06:00 on the first.
    insurer.office.move_clock(chrono::TimeDelta::hours(6)).await.unwrap();
    let window = insurer.window(&[]).await;
    window.click("Bordereaux").await;
    window.click("Import treaties").await;
    let rows = "product,reinsurer,share_percent,from\nMotor,Example Re,40,2020-01-01\n";
    let file = window.session.file("treaties.csv", rows);
    window.fill("File", &file).await;
    window.click("Preview").await;
    window.sees("New 1 Changed 0").await;
    window.inspect("bordereaux-import").await;
    window.click("Import").await;
    window.sees("The file was imported").await;
    window.click("Close").await;
    window.dialog_closes().await;
    window.click("Show the treaties").await;
    window.sees("Motor Example Re 40%").await;
    window.inspect("bordereaux-treaties").await;
    window.click("Close").await;
    window.sees_in("[role=grid]", "Example Re").await;
    window.inspect("bordereaux-list").await;

    window.click("Save the files").await;
    window.choose("Month", &insurer.period.to_string()).await;
    window.fill("Folder", file.trim_end_matches("treaties.csv")).await;
    window.inspect("bordereaux-save").await;
    window.press("Enter").await;
    window.sees("2 files saved").await;
    window.click("Done").await;
    window.dialog_closes().await;
    window.click("Example Re").await;
    window.inspect("bordereaux-row").await;
    window.click("Mark as sent").await;
    window.press("Enter").await;
    window.sees("It was marked as sent").await;
    window.command("product-(none)").await;
    window.sees("No treaty knows this product").await;
    window.inspect("bordereaux-case").await;
}
