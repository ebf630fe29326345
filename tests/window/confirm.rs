//! What a person confirms in the window is what happens, and its messages say what did.

use crate::harness::{Insurer, NEW_IBAN, Window};
use owed_core::{
    domain::SubjectIds,
    engine::{Tag, store::State},
    slice::Action,
    slices::{
        claims::NewClaim,
        policies::{PolicyChange, book::NewPolicy},
    },
};
use owed_testkit::gateway::{Kind, Reply, Status};

const PREVIEW: &str = "[aria-label='What this does']";

/// Ada's page, once last month's premium of 999.00 has been collected.
async fn after_paying(insurer: &mut Insurer) -> Window {
    insurer.gateway.reply_to_all(Reply::Is(Status::Succeeded));
    insurer.run().await;
    let window = insurer.window(&[]).await;
    window.command("Ada Ex").await;
    window
}

async fn state(insurer: &Insurer, period: owed_core::engine::Period) -> State {
    insurer.office.row(&Tag::from_id(&format!("collection-P1-{period}")).unwrap()).await.unwrap().state
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pay_back_needs_an_amount_and_is_refused_once_a_colleague_has_made_it() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = after_paying(&mut insurer).await;
    window.click("Pay back").await;
    window.fill("Reason", "Charged too much").await;
    window.press("Enter").await;
    window.sees("This is needed").await;

    window.fill("Amount in EUR", "27.46").await;
    window.sees_in(PREVIEW, "To be paid out €27.46 Ada Example, P1").await;
    insurer
        .colleague("P1", Action { amount_cents: Some(2746), ..Action::named("pay-back") }, "Charged too much")
        .await;
    window.press("Enter").await;
    window.sees_in("[data-code=CaseChanged]", "27.46 EUR of a collected premium is to be paid back").await;
    assert_eq!(window.value("Amount in EUR").await, "27.46");
    window.inspect("pay-back-refused").await;
    insurer.office.work_once().await.unwrap();
    assert_eq!(insurer.office.policy_page(&"P1".parse().unwrap()).await.unwrap().policy.other_rows.len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_is_not_started_for_more_than_was_counted() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = insurer.window(&[]).await;
    window.click("Runs").await;
    window.click("Start now").await;
    window.sees("Bill 1 premium").await;
    let (id, holder, premium) = ("P2".into(), "Ben Sample".into(), "900".into());
    let form =
        NewPolicy { id, holder, premium, starts_on: "2020-01-01".parse().ok(), ..NewPolicy::default() };
    insurer.office.issue_policy(&form).await.unwrap();
    window.click("Bill 1 premium").await;
    window.sees_in("[data-code=PreviewChanged]", "so it was not started").await;
    window.sees_in("[role=dialog]", "€1,899.00").await;
    assert!(!insurer.office.preview_run(insurer.period, &|_, _| ()).await.unwrap().started);
    window.click("Bill 2 premiums").await;
    window.sees(&format!("The {} run started", insurer.period)).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn waiving_shows_the_months_that_it_gives_up_and_leaves_the_one_from_before_the_hold() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    insurer.office.change_policy(&"P1".parse().unwrap(), None, &PolicyChange::Hold, "Abroad").await.unwrap();
    insurer.run().await;
    // Whatever today is, the run after next lies ahead, so it falls due during the hold.
    insurer.office.move_clock(chrono::TimeDelta::days(65)).await.unwrap();
    let (before, during) = (insurer.period, insurer.period.plus(2));
    insurer.office.start_run(during, None).await.unwrap();
    insurer.office.work_once().await.unwrap();
    let window = insurer.window(&[]).await;
    window.command("Ada Ex").await;
    window.click("Release collection").await;
    window.click("Waive them").await;
    let month = during.day(1).format("%B %Y");
    window.sees_in(PREVIEW, &format!("Never collected €999.00 Ada Example, P1 Premium for {month}")).await;
    window.sees_in(PREVIEW, "To be collected €999.00").await;
    window.fill("Reason", "Agreed").await;
    window.inspect("waive").await;
    window.press("Enter").await;
    window.sees(&format!("The {during} premium was waived")).await;
    window.sees("Paid €999.00").await;
    assert_eq!(
        (state(&insurer, before).await, state(&insurer, during).await),
        (State::Paid, State::Withdrawn)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_large_claim_is_questioned_and_a_known_one_is_told_as_paid() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = after_paying(&mut insurer).await;
    for is_known in [false, true] {
        window.click("Claims").await;
        window.click("Enter a claim").await;
        for (label, text) in [
            ("Claim id", "C1"),
            ("Policy id", "P1"),
            ("Amount", "80000"),
            ("Name on the account", "Other Payee Ltd"),
            ("IBAN", NEW_IBAN),
        ] {
            window.fill(label, text).await;
        }
        if is_known {
            window.sees_in(PREVIEW, "entered before, and has been paid").await;
            continue;
        }
        window.sees_in(PREVIEW, "Account: Other Payee Ltd, NL91 •••• 4300").await;
        window.press("Enter").await;
        window.sees("80000.00 EUR is a lot for a policy of 999.00 EUR monthly").await;
        window.inspect("claim-questioned").await;
        assert_eq!(insurer.gateway.moved(Kind::Payout), []);
        window.click("Confirm and go ahead").await;
        window.sees("The payout was paid").await;
    }
    assert_eq!(insurer.gateway.moved(Kind::Payout).len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn no_case_is_closed_or_sent_back_unchanged_by_enter_alone() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    insurer.office.start_run(insurer.period, Some("For the test")).await.unwrap();
    insurer.office.bill_run(insurer.period, &Default::default()).await.unwrap();
    // Two doubts, of which the case shows one and a retry names the other.
    for change in [PolicyChange::Died { on: insurer.period.day(10) }, PolicyChange::Lapse] {
        insurer.office.change_policy(&"P1".parse().unwrap(), None, &change, "By letter").await.unwrap();
    }
    let window = insurer.window(&[]).await;
    window.press("g c").await;
    window.sees("Claim it from the estate").await;
    window.press("Enter").await;
    assert_eq!(
        window.script("return document.querySelector('aside[aria-label=Details] form')", &[]).await,
        None
    );
    window.inspect("case-to-decide").await;

    insurer.gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
    window.click("Retry").await;
    window.sees_in(PREVIEW, "It is collected all the same").await;
    window.fill("Reason", "Still owed").await;
    window.press("Enter").await;
    window.dialog_closes().await;
    window.sees("Account closed").await;

    window.click("Overview").await;
    window.click("Cases").await;
    window.fill("Reason", "Called them").await;
    window.press("Enter").await;
    window.sees_in("[data-code=NothingCorrected]", "Nothing that you entered differs").await;
    assert_eq!(state(&insurer, insurer.period).await, State::NeedsAttention);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_end_date_is_set_changed_and_removed() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = after_paying(&mut insurer).await;
    for (command, digits, told) in [
        ("End the policy", "31012090", "with cover until 31 Jan 2090"),
        ("Change the end date", "28022090", "with cover until 28 Feb 2090"),
        ("Remove the end date", "", "The end date was removed"),
    ] {
        window.click("Other actions").await;
        window.click(command).await;
        if !digits.is_empty() {
            window.fill_date("Last day of cover", digits).await;
        }
        window.fill("Reason", "By letter").await;
        window.press("Enter").await;
        window.dialog_closes().await;
        window.sees_in("main", told).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn settings_with_one_bad_value_store_nothing_and_name_the_field() {
    const ANSWER: &str = "Minutes until an unanswered request is looked up";
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = insurer.window(&[]).await;
    let before = insurer.office.settings().await.unwrap().into_iter().map(|it| it.value).collect::<Vec<_>>();
    window.click("Settings").await;
    window.fill(ANSWER, "30").await;
    window.fill("Hours until a premium is overdue", "many").await;
    window.press("Enter").await;
    window
        .sees_in("[data-code=InvalidSetting]", "Hours until a premium is overdue: must be a whole number")
        .await;
    assert_eq!(window.value(ANSWER).await, "30");
    window.click("Rails").await;
    window.click("Business").await;
    window.holds(ANSWER, "30").await;
    let after = insurer.office.settings().await.unwrap().into_iter().map(|it| it.value).collect::<Vec<_>>();
    assert_eq!(after, before);
}

#[tokio::test(flavor = "multi_thread")]
async fn both_exports_of_a_report_agree_with_its_screen() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = after_paying(&mut insurer).await;
    window.click("Period report").await;
    window.choose("Period", &insurer.period.plus(1).to_string()).await;
    window.sees("Every section adds up").await;
    let digest = window.text("main code").await;
    let (claim_id, policy_id, amount) = ("C1".into(), "P1".into(), "420".into());
    let (holder, iban) = ("Ada Example".into(), NEW_IBAN.into());
    let claim = NewClaim { claim_id, policy_id, amount, holder, iban, ..NewClaim::default() };
    insurer.office.enter_claim(&claim).await.unwrap();

    window.click("Export the figures").await;
    let figures = window.save_as("figures.csv", "The report is saved").await;
    window.click("Export every row").await;
    let rows = window.save_as("rows.csv", "saved to").await;
    assert!(
        figures.contains(&digest) && !figures.contains("420.00") && !rows.contains("420.00"),
        "{figures}{rows}"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_street_keeps_the_town_and_a_malformed_email_is_refused() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = after_paying(&mut insurer).await;
    let change = async |fields: &[(&str, &str)]| {
        window.click("Change payment details").await;
        window.click("More fields").await;
        for (label, text) in fields.iter().chain(&[("Reason", "Moved")]) {
            window.fill(label, text).await;
        }
        window.press("Enter").await;
    };
    change(&[("Street", "Old Road 1"), ("Town", "Berlin"), ("Country", "Germany")]).await;
    window.dialog_closes().await;
    change(&[("Street", "New Road 2"), ("Email address", "ada at example.com")]).await;
    window.sees("The email must be one address").await;
    window.fill("Email address", "ada@example.com").await;
    window.press("Enter").await;
    window.sees("New Road 2, Berlin, DE").await;
}
