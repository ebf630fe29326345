//! From an empty folder to premiums booked by the bank, on a live store, without the command line.

use crate::harness::{Window, in_checkout};
use owed_testkit::bank::{CREDITOR, SentFile, statement};

async fn set_up(window: &Window) {
    window.sees("Welcome to Owed").await;
    window.inspect("welcome").await;
    window.click("Set up a real book").await;
    window.choose("Time zone", "Europe/Berlin").await;
    window.click("Continue").await;

    let [name, iban, id] = CREDITOR.map(|(_, value)| value);
    window.fill("The insurer's name", name).await;
    window.fill("The insurer's IBAN", iban).await;
    window.fill("SEPA creditor id", id).await;
    window.inspect("setup-rail").await;
    window.click("Save and check").await;
    window.sees("SEPA is ready").await;

    window.fill("File", in_checkout("examples/book.csv").to_str().unwrap()).await;
    window.sees("Ada Example · Ben Sample").await;
    window.inspect("setup-columns").await;
    window.click("Preview").await;
    window.sees("Nothing has changed yet").await;
    window.inspect("setup-preview").await;
    window.click("Import").await;
    window.sees("The file was imported").await;
    window.click("Continue").await;
    window.click("Set the schedule").await;
    window.sees("at 06:00 in Europe/Berlin").await;
}

/// Gives the file as it was saved.
async fn save_the_file(window: &Window, name: &str) -> SentFile {
    window.sees_in("aside[aria-label=Details]", "Not sent yet").await;
    window.click("Save the file").await;
    let saved = window.save_as(name, "Saved to").await;
    window.sees_in("aside[aria-label=Details]", "Saved, not uploaded").await;
    SentFile(saved)
}

#[tokio::test]
async fn a_new_insurer_imports_its_book_and_collects_it_through_the_bank() {
    let window = Window::open(&[]).await;
    set_up(&window).await;
    window.click("Bring forward").await;
    window.fill("Reason", "Going live").await;
    window.sees_in("[role=dialog]", "Would be billed").await;
    window.click("Bill").await;
    window.sees("run was brought forward and started").await;

    window.click("Bank files").await;
    let withdrawn = save_the_file(&window, "first.xml").await;
    window.click("Withdraw").await;
    window.fill("Reason", "Saved on the wrong laptop").await;
    window.click("Withdraw the file").await;
    window.click("Confirm and go ahead").await;
    window.sees("Row 2 of 2").await;
    window.press("k").await;
    let file = save_the_file(&window, "second.xml").await;
    assert_ne!(file.first("MsgId"), withdrawn.first("MsgId"));
    window.inspect("bank-files").await;
    window.click("Mark as uploaded").await;
    window.click("The bank has it").await;
    window.sees_in("[role=grid]", "Uploaded").await;

    let debits = file.all("EndToEndId").len();
    let answer = window.session.file("statement.xml", &statement(&[file.sum(file.first("CtrlSum"), debits)]));
    for said in [format!("{debits} paid"), "It was imported before".into()] {
        window.click("Import from the bank").await;
        window.fill("File", &answer).await;
        window.click("Import 1 file").await;
        window.sees_in("[role=dialog]", &said).await;
        window.click("Done").await;
    }
    window.sees_in("[role=grid]", "statement.xml").await;
    window.inspect("bank-imports").await;
    window.click("To the bank").await;
    window.sees_in("[role=grid]", "Booked").await;
}
