//! The case desk, down to what reaches the gateway.

mod bank;

use crate::harness::{Insurer, NEW_IBAN, Window};
use owed_core::slice::Action;
use owed_testkit::gateway::{Kind, Reply, Status};

pub const OPEN_CASE: &str = "aside[aria-label=Details] h2";

pub async fn desk(insurer: &mut Insurer) -> Window {
    insurer.run().await;
    let window = insurer.window(&[]).await;
    window.press("g c").await;
    window.sees("Timeline").await;
    window
}

#[tokio::test(flavor = "multi_thread")]
async fn a_typical_case_takes_three_keystrokes_and_the_next_one_opens() {
    let mut insurer = Insurer::of(&["Ada Example", "Ben Sample"], None).await;
    let window = desk(&mut insurer).await;
    window.sees_in(OPEN_CASE, "Ada Example").await;

    window.press("Enter").await;
    window.focus_reaches("New IBAN").await;
    window.types(NEW_IBAN).await;
    window.press("Tab").await;
    window.types("By phone").await;
    window.press("Enter").await;

    window.sees_in(OPEN_CASE, "Ben Sample").await;
    window.sees("Last finished Ada Example Paid").await;
    assert_eq!(window.value("New IBAN").await, "");
    let moved: Vec<_> =
        insurer.gateway.moved(Kind::Charge).into_iter().map(|it| (it.policy_id, it.iban)).collect();
    assert_eq!(moved, [("P1".into(), Some(NEW_IBAN.into()))]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refusal_says_why_and_keeps_what_was_typed() {
    let mut insurer = Insurer::of(&["Ada Example", "Ben Sample"], None).await;
    let window = desk(&mut insurer).await;
    window.fill("New IBAN", "NL91ABNA0417164301").await;
    window.fill("Reason", "By phone").await;
    window.press("Enter").await;
    window.sees("wrong check digits").await;
    assert_eq!(window.value("Reason").await, "By phone");

    window.fill("New IBAN", NEW_IBAN).await;
    insurer.colleague("P1", Action::named("settle"), "Paid at the counter").await;
    window.sees("1 case ·").await;
    window.press("Enter").await;
    window.sees_in("[data-code=CaseChanged]", "settled elsewhere").await;
    window.sees_in(OPEN_CASE, "Ada Example").await;
    assert_eq!(
        (window.value("New IBAN").await, window.value("Reason").await),
        (NEW_IBAN.into(), "By phone".into())
    );
    window.inspect("case-changed").await;
    assert_eq!(insurer.gateway.moved(Kind::Charge), []);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_person_s_own_claim_does_not_make_their_form_stale() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = desk(&mut insurer).await;
    window.press("c").await;
    window.sees("The case was assigned").await;
    window.fill("New IBAN", NEW_IBAN).await;
    window.fill("Reason", "By phone").await;
    window.press("Enter").await;
    window.sees("Last finished Ada Example Paid").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_name_is_text_wherever_it_is_shown() {
    const NAME: &str = "<img src=x onerror=alert(1)>";
    let mut insurer = Insurer::of(&[NAME], None).await;
    let window = desk(&mut insurer).await;
    let no_picture =
        async || assert_eq!(window.script("return !!document.querySelector('img[src=x]')", &[]).await, None);
    window.sees_in(OPEN_CASE, NAME).await;
    window.sees_in("[role=grid]", NAME).await;
    no_picture().await;
    window.press("g o /").await;
    window.types("P1").await;
    window.sees_in("[role=listbox]", NAME).await;
    window.sees_in("main", NAME).await;
    no_picture().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bulk_retry_takes_the_set_that_was_confirmed_and_leaves_out_the_unknown() {
    let holders: Vec<String> = (1..=130).map(|number| format!("Holder {number}")).collect();
    let mut insurer = Insurer::of(&holders, None).await;
    insurer.gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Pending)]);
    let window = desk(&mut insurer).await;
    insurer.office.move_clock(chrono::TimeDelta::days(4)).await.unwrap();
    window.sees("130 cases").await;

    window.press("x").await;
    window.sees("Live updates paused").await;
    window.click("Select all 130 matching").await;
    window.click("Retry…").await;
    window.sees("Rows 129 Total €120,486.00").await;
    window.sees("Left out: 1 row. It is not known whether").await;
    window.focus_reaches("Reason").await;
    window.inspect("bulk").await;
    insurer.colleague("P2", Action::named("settle"), "Paid at the counter").await;
    window.types("The bank mended it").await;
    window.click("Retry: 129 rows").await;
    window.sees("Done 128 €119,488.00 Skipped 0 Refused 2").await;
    window.click("Done").await;

    window.sees("1 case ·").await;
    window.sees("The provider or bank confirms that it was not paid").await;
    crate::harness::eventually(async || (insurer.gateway.moved(Kind::Charge).len() == 128).then_some(()))
        .await
        .unwrap();
    assert_eq!(insurer.gateway.posts(&format!("collection-P1-{}", insurer.period)), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_list_pages_sorts_keeps_its_place_and_exports_whole() {
    let mut holders: Vec<String> = (1..=350).map(|number| format!("Holder {number}")).collect();
    holders[0] = "=1+1".into();
    let mut insurer = Insurer::of(&holders, None).await;
    let window = desk(&mut insurer).await;
    let to_the_end = "document.querySelector('[role=grid]').scrollTop = 1e9; return words(document.body).includes('Holder 350')";
    crate::harness::eventually(async || window.script(to_the_end, &[]).await)
        .await
        .expect("the last row loads");
    let drawn = window.script("return document.querySelectorAll('[role=row]').length", &[]).await.unwrap();
    assert!(drawn.as_u64().unwrap() < 50);

    window.click("Amount").await;
    window.sees_in(OPEN_CASE, "Holder 350").await;
    window.press("j j").await;
    window.sees_in(OPEN_CASE, "Holder 348").await;
    window.press("g o Escape").await;
    window.sees_in(OPEN_CASE, "Holder 348").await;

    let path = window.session.home.path().join("cases.csv");
    std::fs::write(&path, "precious").unwrap();
    window.click("Export").await;
    window.fill("Save as", path.to_str().unwrap()).await;
    window.press("Enter").await;
    window.sees("It will be replaced").await;
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "precious");
    window.click("Confirm and go ahead").await;
    window.sees("350 rows saved").await;
    let saved = std::fs::read_to_string(&path).unwrap();
    assert!(saved.lines().count() == 351 && saved.contains("'=1+1"), "{saved}");
}
