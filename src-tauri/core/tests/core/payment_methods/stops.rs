//! A final answer stops a method, later premiums wait behind its one case, and one fix releases them.

use super::*;
use owed_core::{
    engine::{Decision, Executor, Facts, Family, Reason},
    payments::TransferEvent,
};
use owed_testkit::{
    bank::{detail, entry},
    gateway::{FakeGateway, Kind, Reply, Status},
};

on_both_databases!(
    a_final_return_stops_the_mandate_and_one_fix_releases_what_waited,
    a_gateway_account_is_stopped_for_all_who_use_it_until_a_person_retries,
    a_case_that_an_earlier_release_left_open_stops_its_method,
    a_retry_on_another_account_leaves_the_old_one_stopped,
);

fn two_on_one_mandate() -> [String; 2] {
    ["P1", "P2"].map(|policy| row(policy, "Ada Example", IBAN, "M1"))
}

async fn a_final_return_stops_the_mandate_and_one_fix_releases_what_waited(database: Database) {
    let book = [
        row("P1", "Ada Example", IBAN, "M1"),
        row("P2", "Bo Sample", OTHER_IBAN, "M2"),
        row("P3", "Cy Specimen", THIRD_IBAN, "M3"),
        row("P4", "Di Instance", FOURTH_IBAN, "M4"),
    ];
    let office = insurer(database, &book).await;
    let file = sent_at(&office, JANUARY).await;
    let returns = [("P1", "MD01"), ("P2", "AC04"), ("P3", "MD07")];
    bank_says(&office, &returns.map(|(policy, code)| file.return_of(policy, "85.00", code))).await;
    bank_says(&office, &[file.booking("P4", "85.00")]).await;
    let open = [
        "collection-P1-2027-01 no_mandate",
        "collection-P2-2027-01 account_closed",
        "collection-P3-2027-01 holder_deceased",
    ];

    let file = sent_at(&office, FEBRUARY).await;
    assert_eq!(debited(&file), ["2027-02 P4"]);
    bank_says(&office, &[file.booking("P4", "85.00")]).await;
    assert_eq!(debited(&sent_at(&office, MARCH).await), ["2027-03 P4"]);
    assert_eq!(cases(&office).await, open);
    assert_eq!(state(&office, "P2-2027-03").await, State::Waiting);
    assert_eq!(office.dashboard(0).await.unwrap().premiums_not_collected.count, 7);

    act(&office, "P2-2027-01", retry(Some(account(NEW_IBAN)))).await.unwrap();
    let file = sent_at(&office, MARCH).await;
    assert_eq!(debited(&file), ["2027-01 P2", "2027-02 P2", "2027-03 P2"]);
    assert!(!file.0.contains(OTHER_IBAN) && file.0.matches(NEW_IBAN).count() == 3);

    // Another account is no cure for a mandate that was revoked. A newly signed one is, on the policy's page too.
    correct(&office, "P1", account("ES9121000418450200051332")).await.unwrap();
    assert!(debited(&sent_at(&office, MARCH).await).is_empty());
    correct(&office, "P1", mandate("M1b", Some("2027-02-25"))).await.unwrap();
    assert_eq!(debited(&sent_at(&office, MARCH).await), ["2027-01 P1", "2027-02 P1", "2027-03 P1"]);
    assert_eq!(cases(&office).await, open[2..]);
    verifies(&office).await;
}

#[tokio::test]
async fn policies_on_one_mandate_share_one_case_and_a_fix_on_either_releases_both() {
    let office = insurer(Database::Sqlite, &two_on_one_mandate()).await;
    let file = sent_at(&office, JANUARY).await;
    bank_says(&office, &["P1", "P2"].map(|policy| file.return_of(policy, "85.00", "AC04"))).await;
    assert!(debited(&sent_at(&office, FEBRUARY).await).is_empty());
    assert_eq!(cases(&office).await, ["collection-P1-2027-01 account_closed"]);

    act(&office, "P2-2027-02", retry(Some(account(NEW_IBAN)))).await.unwrap();
    let file = sent_at(&office, FEBRUARY).await;
    assert_eq!(debited(&file), ["2027-01 P1", "2027-01 P2", "2027-02 P1", "2027-02 P2"]);
    assert!(!file.0.contains(IBAN) && cases(&office).await.is_empty());
}

#[tokio::test]
async fn closing_the_case_resumes_nothing_and_the_oldest_premium_takes_its_place() {
    let office = insurer(Database::Sqlite, &two_on_one_mandate()[..1]).await;
    let file = sent_at(&office, JANUARY).await;
    bank_says(&office, &[file.return_of("P1", "85.00", "MD07")]).await;
    sent_at(&office, FEBRUARY).await;

    act(&office, "P1-2027-01", Action::named("settle")).await.unwrap();
    assert_eq!(cases(&office).await, ["collection-P1-2027-02 holder_deceased"]);
    act(&office, "P1-2027-02", Action::named("withdraw")).await.unwrap();
    assert!(cases(&office).await.is_empty());
    assert!(debited(&sent_at(&office, MARCH).await).is_empty());
    assert_eq!(cases(&office).await, ["collection-P1-2027-03 holder_deceased"]);
}

#[tokio::test]
async fn a_policy_that_comes_later_is_stopped_too_and_an_import_can_bring_the_fix() {
    let office = insurer(Database::Sqlite, &two_on_one_mandate()[..1]).await;
    let file = sent_at(&office, JANUARY).await;
    bank_says(&office, &[file.return_of("P1", "85.00", "AC04")]).await;
    import(&office, &two_on_one_mandate()).await;
    assert!(debited(&sent_at(&office, JANUARY).await).is_empty());
    assert_eq!(cases(&office).await, ["collection-P1-2027-01 account_closed"]);

    import(&office, &["P1", "P2"].map(|policy| row(policy, "Ada Example", NEW_IBAN, "M1"))).await;
    assert_eq!(debited(&sent_at(&office, JANUARY).await), ["2027-01 P1", "2027-01 P2"]);
}

#[tokio::test]
async fn a_lack_of_funds_or_a_disputed_debit_stops_nothing() {
    let book = [row("P1", "Ada Example", IBAN, "M1"), row("P2", "Bo Sample", OTHER_IBAN, "M2")];
    let office = insurer(Database::Sqlite, &book).await;
    let file = sent_at(&office, JANUARY).await;
    bank_says(&office, &[file.return_of("P1", "85.00", "AM04"), file.return_of("P2", "85.00", "MD06")]).await;
    assert_eq!(debited(&sent_at(&office, FEBRUARY).await), ["2027-01 P1", "2027-02 P1", "2027-02 P2"]);
}

#[tokio::test]
async fn a_hold_and_its_release_leave_a_premium_behind_the_case() {
    let office = insurer(Database::Sqlite, &two_on_one_mandate()[..1]).await;
    let file = sent_at(&office, JANUARY).await;
    bank_says(&office, &[file.return_of("P1", "85.00", "AC04")]).await;
    sent_at(&office, FEBRUARY).await;
    for change in [PolicyChange::Hold, PolicyChange::Release { waive_arrears: false }] {
        office.change_policy(&policy("P1"), None, &change, "Asked for").await.unwrap();
        assert!(debited(&sent_at(&office, FEBRUARY).await).is_empty());
    }
    assert_eq!(state(&office, "P1-2027-02").await, State::Waiting);
}

async fn a_gateway_account_is_stopped_for_all_who_use_it_until_a_person_retries(database: Database) {
    let gateway = FakeGateway::start();
    let office = Scratch::new(database, &gateway.environment()).await;
    let book = [("P1", "Ada Example", IBAN), ("P2", "Al Example", IBAN), ("P3", "Bo Sample", OTHER_IBAN)];
    import(
        &office,
        &book.map(|(id, holder, iban)| format!("{id},{holder},85.00,2027-01-01,gateway,{iban},,,")),
    )
    .await;
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("stolen_card"))]);
    office.work_at(JANUARY).await;
    office.work_at(FEBRUARY).await;
    for (premium, expected) in [("P1", State::Waiting), ("P2", State::Waiting), ("P3", State::Paid)] {
        assert_eq!(state(&office, &format!("{premium}-2027-02")).await, expected, "{premium}");
    }
    assert_eq!(cases(&office).await, ["collection-P1-2027-01 stolen_card"]);

    act(&office, "P1-2027-01", retry(None)).await.unwrap();
    office.work_at(MARCH).await;
    assert_eq!(office.dashboard(0).await.unwrap().premiums_not_collected.count, 0);
    verifies(&office).await;
}

async fn a_case_that_an_earlier_release_left_open_stops_its_method(database: Database) {
    let office = insurer(database, &two_on_one_mandate()[..1]).await;
    sent_at(&office, JANUARY).await;
    let (premium, reason) = (subject("collection-P1-2027-01"), Reason::new("holder_deceased"));
    let as_of_old = |_: &Facts| {
        let returned =
            TransferEvent::Returned { attempt: 1, reason: reason.clone(), fee: None, retry_at: None };
        let escalated = TransferEvent::Escalated { attempts: 1, reason: reason.clone() };
        Decision::record([returned.on(&premium), escalated.on(&premium)])
    };
    let actor = office.session().await.unwrap().actor;
    Executor::new(office.store().clone(), office.clock.clone(), actor).execute(as_of_old).await.unwrap();

    assert!(debited(&sent_at(&office, FEBRUARY).await).is_empty());
    assert_eq!(cases(&office).await, ["collection-P1-2027-01 holder_deceased"]);
}

#[tokio::test]
async fn no_import_revives_a_dead_holder_s_mandate_and_no_other_date_escapes_its_stop() {
    let [first, second] = two_on_one_mandate();
    let office = insurer(Database::Sqlite, &[first, second.replace("2026-12-01", "2026-12-15")]).await;
    let file = sent_at(&office, JANUARY).await;
    bank_says(&office, &[file.return_of("P1", "85.00", "MD07"), file.booking("P2", "85.00")]).await;
    let moved = ["P1", "P2"].map(|policy| row(policy, "Ada Example", NEW_IBAN, "M1"));
    import(&office, &[moved[0].clone(), moved[1].replace("2026-12-01", "2026-12-15")]).await;
    assert!(debited(&sent_at(&office, FEBRUARY).await).is_empty());
    assert_eq!(cases(&office).await, ["collection-P1-2027-01 holder_deceased"]);
}

async fn a_retry_on_another_account_leaves_the_old_one_stopped(database: Database) {
    for in_one_step in [true, false] {
        let book = [row("P1", "Ada Example", IBAN, "M1"), row("P2", "Ada Example", IBAN, "M2")];
        let office = insurer(database, &book).await;
        let file = sent_at(&office, JANUARY).await;
        bank_says(&office, &[file.return_of("P1", "85.00", "MD07"), file.booking("P2", "85.00")]).await;
        assert!(debited(&sent_at(&office, FEBRUARY).await).is_empty());

        if !in_one_step {
            correct(&office, "P1", account(NEW_IBAN)).await.unwrap();
        }
        act(&office, "P1-2027-01", retry(in_one_step.then(|| account(NEW_IBAN)))).await.unwrap();
        let file = sent_at(&office, FEBRUARY).await;
        assert_eq!(debited(&file), ["2027-01 P1", "2027-02 P1"]);
        assert!(!file.0.contains(IBAN));
        assert_eq!(cases(&office).await, ["collection-P2-2027-02 holder_deceased"]);

        act(&office, "P2-2027-02", retry(None)).await.unwrap();
        assert_eq!(debited(&sent_at(&office, FEBRUARY).await), ["2027-02 P2"]);
        verifies(&office).await;
    }
}

#[tokio::test]
async fn a_refund_is_not_sent_to_an_account_that_is_known_to_be_closed() {
    let office = insurer(Database::Sqlite, &two_on_one_mandate()).await;
    let file = sent_at(&office, JANUARY).await;
    bank_says(&office, &[file.booking("P1", "85.00"), file.return_of("P2", "85.00", "AC04")]).await;
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    assert_eq!(sent_at(&office, "2027-01-20T09:00:00Z").await.0, "");
    assert_eq!(
        cases(&office).await,
        ["collection-P2-2027-01 account_closed", "payout-refund-P1-2027-01 account_closed"]
    );
}

#[tokio::test]
async fn a_final_return_stops_its_mandate_before_anybody_knows_which_debit_it_is() {
    let office = insurer(Database::Sqlite, &two_on_one_mandate()).await;
    let file = sent_at(&office, JANUARY).await;
    let details = detail("NOTPROVIDED", "MD07").replace("</Refs>", "<MndtId>M1</MndtId></Refs>");
    bank_says(&office, &[file.sum("170.00", 2), entry("85.00", "DBIT", &details)]).await;
    assert!(cases(&office).await[0].ends_with("return_unclear"));
    assert!(debited(&sent_at(&office, FEBRUARY).await).is_empty());
    assert_eq!(cases(&office).await[1..], ["collection-P1-2027-02 holder_deceased"]);
}

#[tokio::test]
async fn a_death_stops_the_holder_s_other_mandate_too() {
    let office = insurer(
        Database::Sqlite,
        &[row("P1", "Ada Example", IBAN, "M1"), row("P2", "Ada Example", IBAN, "M2")],
    )
    .await;
    let file = sent_at(&office, JANUARY).await;
    bank_says(&office, &[file.return_of("P1", "85.00", "MD07"), file.booking("P2", "85.00")]).await;
    assert!(debited(&sent_at(&office, FEBRUARY).await).is_empty());
}
