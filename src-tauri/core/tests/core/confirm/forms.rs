//! A form keeps, refuses or saves all that was typed.

use super::*;
use owed_core::{domain::Address, slices::settings::SettingChange};

on_both_databases!(
    a_new_street_keeps_the_rest_of_the_address,
    impossible_dates_and_addresses_are_refused,
    settings_are_saved_all_or_none,
);

fn address(street: &str, postcode: &str, town: &str, country: &str) -> Correction {
    let [street, postcode, town, country] = [street, postcode, town, country].map(|it| Some(it.to_string()));
    Correction { address: Some(Address { street, postcode, town, country }), ..Correction::default() }
}

async fn a_new_street_keeps_the_rest_of_the_address(database: Database) {
    let (office, _gateway) = insurer(database).await;
    confirmed(&office, correct(address("Old Road 1", "10115", "Berlin", "Germany"))).await;
    confirmed(&office, correct(address("New Road 2", "", "", ""))).await;
    let account = office.policy_page(&policy("P1")).await.unwrap().policy.account.unwrap();
    assert_eq!(account.address, address("New Road 2", "10115", "Berlin", "DE").address);
}

async fn impossible_dates_and_addresses_are_refused(database: Database) {
    let (office, gateway) = insurer(database).await;
    refuse_next(&gateway);
    office.work_at("2027-01-01T06:00:00Z").await;
    let signed = |day: &str| Correction { mandate_signed_on: day.parse().ok(), ..Correction::default() };
    for (correction, cause) in [
        (signed("2099-01-01"), "lies in the future"),
        (signed("0027-01-02"), "check the year"),
        (Correction { email: Some("ada at example.com".into()), ..Correction::default() }, "one address"),
        (address("", "", "Berlin", "Atlantis"), "two letters"),
    ] {
        let retry = on(JANUARY, Action::retry(Some(correction.clone()), false));
        let form = NewPolicy { account: correction.clone(), ..new_policy("P2", "2027-02-01") }.into();
        for proposal in [retry, Proposal::IssuePolicy { form }, correct(correction)] {
            let refusal = refusal(&office, proposal).await;
            assert!(
                refusal.contains(cause) || cause == "check the year" && refusal.contains("0027"),
                "{refusal}"
            );
        }
    }
    for before_the_policy in ["0027-01-02", "2026-11-30"] {
        let cancel =
            Proposal::CancelPolicy { policy: policy("P1"), received_on: before_the_policy.parse().unwrap() };
        assert!(refusal(&office, cancel).await.starts_with("NoticeBeforeThePolicy"));
    }
    assert!(refusal(&office, end_on("9027-01-31")).await.contains("check the year"));
}

async fn settings_are_saved_all_or_none(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let set = |key: &str, typed: &str| SettingChange { key: key.into(), was: None, typed: typed.into() };
    let own =
        |port: &str| vec![("smtp.host".into(), "localhost".into()), ("smtp.port".into(), port.to_string())];
    let (head, file) = (office.head().await.unwrap(), office.options().machine.data_dir().join("owed.toml"));

    let one_bad = [set("answer-window-minutes", "30"), set("grace-hours", "many")];
    assert_eq!(
        office.save_settings(&one_bad, own("25")).await.unwrap_err().message,
        "Hours until a premium is overdue: must be a whole number from 0 to 720"
    );
    let told = office.save_settings(&one_bad[..1], own("0")).await.unwrap_err();
    assert!(told.message.starts_with("Mail server's port"), "{told}");
    assert_eq!((office.head().await.unwrap(), file.exists()), (head, false));

    // The switch needs the other two, which come after it in the same form.
    let notices =
        [set("notices", "on"), set("notices.from", "office@example.com"), set("creditor.name", "Example")];
    office.save_settings(&notices, own("25")).await.unwrap();
    assert_eq!((office.head().await.unwrap(), file.exists()), (head + 3, true));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_fault_of_the_system_is_told_without_its_number() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let under_a_file = office.options().machine.data_dir().join("owed.sqlite").join("book.csv");
    let told = office
        .export_policies(&Default::default(), Default::default(), &under_a_file, &|_, _| ())
        .await
        .unwrap_err()
        .message;
    assert!(told.contains("book.csv") && !told.contains("os error"), "{told}");
}
