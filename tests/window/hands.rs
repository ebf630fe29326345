//! Live updates keep what a person is working on: the open row, the keys, the typed text and the selection.

use crate::{
    cases::{OPEN_CASE, desk},
    harness::{Insurer, NEW_IBAN},
};
use owed_core::{
    domain::SubjectIds,
    engine::{
        Tag,
        store::{Filter, Sort},
    },
    slice::Action,
};

const PANE: &str = "aside[aria-label=Details]";

async fn open_cases(insurer: &Insurer) -> Vec<String> {
    let page = insurer.office.page(&Filter::cases(), Sort::default(), None, 500).await.unwrap();
    page.rows.into_iter().filter_map(|row| row.holder).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_case_that_a_colleague_finishes_stays_open_and_its_keys_reach_no_other() {
    let mut insurer = Insurer::of(&["Ada Example", "Ben Sample", "Cy Specimen"], None).await;
    let window = desk(&mut insurer).await;
    window.press("Enter").await;
    window.focus_reaches("New IBAN").await;
    insurer.colleague("P1", Action::named("settle"), "Paid at the counter").await;
    window.sees_in(PANE, "This has left the list").await;
    window.types("DE89370400440532013000").await;
    window.holds("New IBAN", "DE89370400440532013000").await;
    window.sees_in(OPEN_CASE, "Ada Example").await;
    window.inspect("case-finished-by-a-colleague").await;
    window.click("Move on").await;
    window.sees_in(OPEN_CASE, "Ben Sample").await;

    // This time the form is gone before the person reaches for it. `n` would add a note, and `2` change the filter.
    insurer.colleague("P2", Action::named("settle"), "Paid at the counter").await;
    window.sees_in(PANE, "This has left the list").await;
    window.stops_seeing("New IBAN").await;
    window.press("Enter n l 2 j d Enter").await;
    window.sees("There is no field to type into").await;
    window.sees_in(OPEN_CASE, "Ben Sample").await;
    window.dialog_closes().await;
    window.press("Escape j").await;
    window.sees_in(OPEN_CASE, "Cy Specimen").await;
    window.stops_seeing("Ben Sample").await;
    assert_eq!(open_cases(&insurer).await, ["Cy Specimen"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_was_typed_is_still_there_after_a_look_at_the_policy() {
    let mut insurer = Insurer::of(&["Ada Example", "Ben Sample"], None).await;
    let window = desk(&mut insurer).await;
    window.fill("New IBAN", NEW_IBAN).await;
    window.click("More fields").await;
    window.fill("Mandate signed on", "02/01").await;
    window.press("Escape p").await;
    window.sees("What comes next").await;
    window.press("Escape").await;
    window.holds("New IBAN", NEW_IBAN).await;
    window.holds("Mandate signed on", "02/01").await;

    // It belongs to that case alone.
    window.press("j").await;
    window.sees_in(OPEN_CASE, "Ben Sample").await;
    window.holds("New IBAN", "").await;
    window.press("k").await;
    window.holds("New IBAN", NEW_IBAN).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_date_is_read_whole_or_refused() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = insurer.window(&[]).await;
    window.click("Policies").await;
    window.click("Issue a policy").await;
    for (label, text) in
        [("Policy id", "N1"), ("Holder", "Nils Sample"), ("Premium", "42.50"), ("IBAN", NEW_IBAN)]
    {
        window.fill(label, text).await;
    }
    window.fill("Starts on", "1.1.2026").await;
    for (typed, refusal) in [
        ("31/12", "Give day, month and year"),
        ("31/12/26", "Give the year with four digits"),
        ("31/11/2026", "There is no such day"),
    ] {
        window.fill("Paid outside Owed until", typed).await;
        window.press("Enter").await;
        window.sees(refusal).await;
        window.holds("Paid outside Owed until", typed).await;
    }
    window.inspect("date-refused").await;
    assert_eq!(insurer.office.subject("N1").await.unwrap_err().code, "UnknownId");
    window.fill("Paid outside Owed until", "31/12/2026").await;
    window.press("Enter").await;
    window.sees("until 31 Dec 2026").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn all_but_one_of_a_long_list_is_exactly_that() {
    let holders: Vec<String> = (1..=210).map(|number| format!("Holder {number}")).collect();
    let mut insurer = Insurer::of(&holders, None).await;
    let window = desk(&mut insurer).await;
    window.press("Ctrl+a").await;
    window.sees("All 210 matching selected").await;
    window.press("j x").await;
    window.sees("209 selected").await;
    window.inspect("all-but-one").await;
    window.press("c").await;
    window.click("Claim: 209 rows").await;
    window.sees("Done 209").await;

    let page = insurer.office.page(&Filter::cases(), Sort::default(), None, 500).await.unwrap();
    let unclaimed: Vec<Tag> =
        page.rows.into_iter().filter(|row| row.assignee.is_none()).map(|row| row.subject).collect();
    assert_eq!(unclaimed, [Tag::from_id(&format!("collection-P2-{}", insurer.period)).unwrap()]);
}
