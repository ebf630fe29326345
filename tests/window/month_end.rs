//! Closing a month, and what the accountant takes away.

use crate::harness::{Insurer, Window};

#[tokio::test(flavor = "multi_thread")]
async fn a_month_s_figures_lead_to_their_rows_and_are_closed_as_shown() {
    let mut insurer = Insurer::of(&["Ada Example", "Ben Sample"], None).await;
    insurer.run().await;
    let window = insurer.window(&[]).await;
    window.click("Month end").await;
    window.sees("Billed 2 €1,997.00 Closing balance €1,997.00").await;

    window.click("Up to 30 days").await;
    window.sees("Ben Sample P2").await;
    window.inspect("month-end-items").await;
    window.click("Export").await;
    assert!(window.save_as("open.csv", "2 rows saved").await.contains(",998.00,EUR"));
    window.click("Back to month end").await;

    window.click("Billed").await;
    window.sees_in("aside[aria-label=Details]", "Debit receivable Credit premium Amount €999.00").await;
    window.inspect("journal").await;
    window.click("Export").await;
    window.click("Sum each day's entries").await;
    window.inspect("journal-export").await;
    assert!(window.save_as("days.csv", "1 row saved").await.contains("receivable,premium,1997.00"));
    window.click("Back to month end").await;

    window.click("Close the month").await;
    window.sees_in("[role=dialog]", "Receivables €1,997.00").await;
    window.click("Close for good").await;
    window.sees("Its figures never change").await;
    assert!(insurer.office.month_end(insurer.period).await.unwrap().closed.is_some());
    window.click("Export the workbook").await;
    window.fill("Save as", &window.session.data_dir().join("month.xlsx").display().to_string()).await;
    window.click("Export").await;
    window.sees("The workbook is saved").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_demo_has_a_month_to_close() {
    let window = Window::open(&["--demo"]).await;
    window.click("Month end").await;
    window.sees("Tax by country and product").await;
    window.inspect("month-end").await;
    window
        .script("document.querySelector('main [tabindex=\"0\"].overflow-y-auto').scrollTop = 620", &[])
        .await;
    window.inspect("month-end-below").await;
    window.click("Close the month").await;
    window.click("Close for good").await;
    window.sees_in("[role=dialog] [role=alert]", "is not ready").await;
    window.click("Confirm and go ahead").await;
    window.sees("Its figures never change").await;
}
