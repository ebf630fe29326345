//! A day in each role, in the demo.

use crate::harness::{NEW_IBAN, Window};

async fn demo() -> Window {
    in_the_demo(Window::open(&["--demo"]).await).await
}

async fn in_the_demo(window: Window) -> Window {
    for list in ["Runs not started", "Premiums not collected", "Needs attention", "No real money can move"] {
        window.sees(list).await;
    }
    window
}

#[tokio::test]
async fn a_member_of_staff_works_by_keyboard_alone() {
    let window = demo().await;
    window.command("work as staff").await;
    window.sees("Sam Staff").await;
    window.press("g c").await;
    window.sees("Timeline").await;
    window.press("?").await;
    window.sees("Next row").await;
    window.inspect("shortcuts").await;
    window.press("Escape w").await;
    window.sees("it takes the supervisor role").await;

    window.press("n").await;
    window.focus_reaches("Note").await;
    window.types("Rang twice").await;
    window.press("Enter").await;
    window.sees("A note was added. Rang twice").await;
    window.press("s").await;
    window.focus_reaches("Reason, if any").await;
    window.press("Enter").await;
    window.sees("Snoozed 2").await;

    window.command("kind payout").await;
    window.command("cause account closed").await;
    window.sees("3 cases").await;
    window.sees("Claim payout of").await;
    window.press("Enter").await;
    window.focus_reaches("New IBAN").await;
    window.types(NEW_IBAN).await;
    window.press("Tab").await;
    window.types("New account given by phone").await;
    window.press("Enter").await;
    window.sees_in("aside[aria-label=Details] [role=status]", "Paid").await;
    window.sees("2 cases ·").await;

    window.command("ada").await;
    window.sees_in("main h1", "Ada").await;
    window.inspect("policy").await;
    window.press("Escape").await;
    window.sees("2 cases ·").await;
}

#[tokio::test]
async fn a_supervisor_follows_the_figures_and_writes_off() {
    let window = demo().await;
    window.inspect("overview").await;
    window.click("Supervisor").await;
    window.sees("Sue Supervisor").await;
    window.click("Cases").await;
    window.click("Wrong account number").await;
    window.sees("Timeline").await;
    window.press("j").await;
    window.inspect("cases").await;
    window.click("Show the IBAN").await;
    window.stops_seeing("••••").await;
    window.click("Other actions").await;
    window.click("Write off").await;
    window.fill("Reason", "No reply to three letters").await;
    window.inspect("write-off").await;
    window.click("Write off").await;
    window.click("Last finished").await;
    window.sees("No reply to three letters").await;
    window.sees("Written off").await;
    window.inspect("row").await;

    window.click("Overview").await;
    window.click("late · €").await;
    window.sees_in("[aria-label='Which rows'] [aria-pressed=true]", "Late").await;
    window.sees("Waiting to retry").await;
    window.inspect("premiums").await;
    window.click("Views").await;
    window.click("Save this view").await;
    window.fill("Name", "Morning round").await;
    window.click("Save").await;
    window.sees("The view is saved").await;
    window.click("Reset").await;
    window.command("morning round").await;
    window.sees_in("[aria-label='Which rows'] [aria-pressed=true]", "Late").await;
    window.click("+1 week").await;
    window.stops_seeing("Waiting to retry").await;

    window.click("Period report").await;
    window.sees("Every section adds up to the cent").await;
    window.inspect("report").await;
    window.click("Switch theme").await;
    window.click("Messages").await;
    window.sees("0 rows").await;
    window.inspect("empty-list-in-the-dark").await;
}

#[tokio::test]
async fn an_admin_starts_the_overdue_run_and_bills_those_who_joined_late() {
    let window = Window::open(&[]).await;
    window.click("Explore the demo").await;
    let window = in_the_demo(window).await;
    window.click("Was due").await;
    window.sees("Would be billed").await;
    window.inspect("runs").await;
    window.click("Bill all…").await;
    window.click("Bill: 4 rows").await;
    window.sees("Done 4").await;
    window.click("Done").await;
    window.click("Start now").await;
    window.sees_in("[role=dialog]", "Would be billed").await;
    window.inspect("start-run").await;
    window.click("Bill").await;
    window.sees("Billed by the run").await;
    window.click("Resume automatic starts").await;
    window.click("Resume").await;
    window.sees("The runs automation was resumed").await;

    for (place, words) in [
        ("go to bank files", "Message id"),
        ("go to policies", "policies in the book"),
        ("settings business", "Waits between attempts"),
        ("settings rails", "SEPA creditor id"),
        ("settings notices", "Lapse warning"),
        ("settings this machine", "Data folder"),
    ] {
        window.command(place).await;
        window.sees(words).await;
        window.inspect(&place.replace(' ', "-")).await;
    }
    window.command("settings business").await;
    window.fill("Hours until a premium is overdue", "48").await;
    window.press("Enter").await;
    window.sees("Saved.").await;
    window.click("Audit log").await;
    window.sees_in("[role=grid]", "48").await;
    window.inspect("audit-log").await;
    window.command("leave the demo").await;
    window.sees("Welcome to Owed").await;
}
