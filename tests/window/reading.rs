//! Finding a person, and reading what is shown of them on the smallest screen.

use crate::{
    cases::desk,
    harness::{Insurer, Window},
};
use owed_core::{domain::SubjectIds, engine::Tag, slices::policies::book::NewPolicy};
use owed_testkit::gateway::{Reply, Status};

const CHOSEN: &str = "[role=option][aria-selected=true]";

#[tokio::test(flavor = "multi_thread")]
async fn people_come_before_commands_and_a_stray_enter_runs_none() {
    let mut insurer = Insurer::of(&["Mark Müller", "Ben Sample"], None).await;
    let window = desk(&mut insurer).await;
    window.press("/").await;
    window.types("Cl").await;
    window.sees("No policy matches").await;
    window.sees_in("[role=listbox]", "Claim").await;
    window.press("Enter").await;
    window.inspect("search-finds-nobody").await;
    window.press("Ctrl+a").await;
    window.types("Mueller").await;
    window.press("Enter").await;
    window.sees_in("main h1", "Mark Müller").await;
    let case = Tag::from_id(&format!("collection-P1-{}", insurer.period)).unwrap();
    assert_eq!(insurer.office.row(&case).await.unwrap().assignee, None);

    window.press("/").await;
    window.types("Mark").await;
    window.sees_in(CHOSEN, "Mark Müller").await;
    window.sees_in("[role=listbox]", "Mark as lapsed").await;
    window.inspect("search").await;
    window.press("Down").await;
    window.sees_in(CHOSEN, "Mark as lapsed").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_timeline_leads_with_the_money_and_unfolds_its_attempts() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    insurer.gateway.reply_to_all(Reply::Is(Status::Succeeded));
    insurer.run().await;
    let window = insurer.window(&[]).await;
    window.command("Ada Ex").await;
    window.sees(&format!("+€999.00 The {} premium was collected.", insurer.period)).await;
    assert!(!window.text("main").await.contains("was requested"));
    window.inspect("timeline").await;
    window.click("Show attempts and mails").await;
    window.sees("was requested through the gateway, attempt 1").await;
}

#[tokio::test]
async fn a_booking_leads_to_its_statement() {
    let window = Window::open(&["--demo"]).await;
    window.sees("Needs attention").await;
    window.command("70002").await;
    window.sees("Bank statement").await;
    window.inspect("policy-with-statements").await;
    window.click("Bank statement").await;
    window.sees("A file from the bank was received").await;
    window.inspect("statement").await;
}

/// Fails unless the text is on screen, and nowhere cut off by what holds it.
async fn shows_whole(window: &Window, text: &str) {
    window.sees(text).await;
    let cut = window.script("return cutOff(arguments[0])", &[text]).await;
    assert_eq!(cut, Some(serde_json::json!([])), "{text}");
}

#[tokio::test(flavor = "multi_thread")]
async fn long_names_large_amounts_and_several_currencies_keep_their_columns() {
    const NAME: &str =
        "Maximiliane Wilhelmina Beispiel-Mustermann von und zu Probenstein-Exempelhausen GmbH & Co. KG";
    const ID: &str = "HOME-2020-000123";
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    for (id, holder, currency) in
        [(ID, NAME, "EUR"), ("C1", "Ben Sample", "CHF"), ("G1", "Cy Specimen", "GBP")]
    {
        let policy = NewPolicy {
            id: id.into(),
            holder: holder.into(),
            premium: "1234567.89".into(),
            currency: Some(currency.into()),
            starts_on: "2020-01-01".parse().ok(),
            ..NewPolicy::default()
        };
        insurer.office.issue_policy(&policy).await.unwrap();
    }
    let window = desk(&mut insurer).await;
    window.sees("4 cases").await;
    window.inspect("wide-cases").await;
    for text in [ID, "€1,234,567.89", "CHF 1,234,567.89"] {
        shows_whole(&window, text).await;
    }
    window.press("g o").await;
    window.sees("Needs attention").await;
    window.inspect("wide-overview").await;
    shows_whole(&window, "€1,234,567.89").await;
    window.command("Probenstein").await;
    window.sees("What comes next").await;
    window.inspect("wide-policy").await;
    shows_whole(&window, ID).await;

    window.click("Period report").await;
    window.sees("Every section adds up").await;
    window.inspect("wide-report").await;
    shows_whole(&window, "CHF 1,234,567.89").await;
    let edges = "return new Set(within('[data-count]').map((it) => it.getBoundingClientRect().right)).size";
    assert_eq!(window.script(edges, &[]).await, Some(1.into()));
}
