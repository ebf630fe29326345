//! Each movement counts once, in whatever files and order it comes, and statements follow on.

use super::*;
use owed_testkit::bank::{SentFile, entry, numbered_statement, referenced, report};

fn tennis(amount: &str) -> String {
    transfer(amount, "Pat Stranger", OTHER_IBAN, "Tennis")
}

/// Imports the files forwards and backwards, and then again in other bytes.
async fn either_way<const N: usize>(files: impl Fn(&SentFile) -> [String; N], receipts: &[i64], cents: i64) {
    for backwards in [false, true] {
        let office = insurer(Database::Sqlite, "sepa").await;
        let mut files = files(&outbox(&office).await[0]);
        if backwards {
            files.reverse();
        }
        for ending in ["", "\n"] {
            for file in &files {
                import(&office, &[file, ending].concat()).await;
            }
            assert_eq!(
                (&unmatched(&office).await[..], at_the_bank(&office).await),
                (receipts, cents),
                "{files:#?}"
            );
        }
        assert_eq!(cases(&office).await.iter().find(|it| !it.starts_with("receipt_")), None);
        verifies(&office).await;
    }
}

async fn cases(office: &Scratch) -> Vec<String> {
    office
        .dashboard(100)
        .await
        .unwrap()
        .needs_attention
        .items
        .into_iter()
        .filter_map(|case| case.reason)
        .collect()
}

#[tokio::test]
async fn three_kinds_of_file_show_one_movement_under_three_references() {
    let files = |file: &SentFile| {
        let entries = |mark: &str| {
            let entries = [tennis("60.00"), file.booking("P1", "85.00"), entry("3.00", "DBIT", "")];
            Vec::from_iter(
                entries.iter().zip(1..).map(|(entry, number)| referenced(&format!("{mark}{number}"), entry)),
            )
        };
        [
            report(&entries("A")),
            notification(&entries("B")),
            statement(&entries("C")).replace("Tennis", "TENNIS CLUB"),
        ]
    };
    either_way(files, &[6000], 14_200).await;
}

#[tokio::test]
async fn two_transfers_that_look_alike_are_two() {
    let twice = [tennis("60.00"), tennis("60.00")];
    either_way(|_| [report(&twice[..1]), report(&twice), statement(&twice)], &[6000, 6000], 12_000).await;
    either_way(|_| ["A", "B"].map(|it| notification(&[referenced(it, &twice[0])])), &[6000, 6000], 12_000)
        .await;
    let of_one_day =
        |number, opening| numbered_statement(number, "2027-01-06", [opening, opening + 6000], &twice[..1]);
    either_way(|_| [of_one_day(1, 0), of_one_day(2, 6000)], &[6000, 6000], 12_000).await;
}

#[tokio::test]
async fn a_bare_sum_gives_way_to_the_details_that_a_notification_has() {
    let details = [tennis("60.00"), transfer("15.00", "Kim Stranger", "", "")];
    let bare = |amount, batch| statement(&[entry(amount, "CRDT", batch)]);
    either_way(|_| [bare("75.00", ""), notification(&details)], &[1500, 6000], 7500).await;
    either_way(|_| [bare("60.00", ""), notification(&details[..1])], &[6000], 6000).await;
    let of_three = "<Btch><NbOfTxs>3</NbOfTxs></Btch>";
    either_way(|_| [bare("100.00", of_three), notification(&details)], &[1500, 2500, 6000], 10_000).await;
    either_way(|file| [bare("85.00", ""), notification(&[file.booking("P1", "85.00")])], &[], 8500).await;
}

#[tokio::test]
async fn a_bare_entry_is_matched_once_another_file_says_who_paid() {
    let office = insurer(Database::Sqlite, "transfer").await;
    assert_eq!(import(&office, &statement(&[entry("85.00", "CRDT", "")])).await, "1 receipt unmatched");
    assert_eq!(
        import(&office, &notification(&[transfer("85.00", "Ada Example", IBAN, "")])).await,
        "1 receipt matched"
    );
    assert_eq!((balance(&office).await, at_the_bank(&office).await), (0, 8500));
}

#[tokio::test]
async fn a_gap_is_a_case_until_its_statement_comes_and_the_balance_is_the_bank_s_either_way() {
    for is_given_up in [false, true] {
        let office = insurer(Database::Sqlite, "transfer").await;
        import(&office, &numbered_statement(1, "2027-01-04", [10_000, 10_000], &[])).await;
        assert_eq!(
            import(&office, &numbered_statement(3, "2027-01-06", [5000, 5000], &[])).await,
            "1 case opened"
        );
        let case = office.dashboard(1).await.unwrap().needs_attention.items.remove(0);
        let words = office.case(&case.subject).await.unwrap().message.unwrap();
        assert!(
            words.contains(
                "statement 1 of 4 Jan 2027, which closes at 100.00 EUR, is followed by statement 3"
            ),
            "{words}"
        );
        if is_given_up {
            act(&office, &case.subject, Action::named("settle")).await;
            assert_eq!(at_the_bank(&office).await, 5000);
        }
        import(&office, &numbered_statement(2, "2027-01-05", [10_000, 5000], &[entry("50.00", "DBIT", "")]))
            .await;
        assert_eq!((cases(&office).await, at_the_bank(&office).await), (vec![], 5000));
        verifies(&office).await;
    }
}

#[tokio::test]
async fn five_business_days_without_a_statement_are_a_concern_unless_the_bank_only_notifies() {
    for (only_notifies, concerns) in [(false, [false, true, false]), (true, [false; 3])] {
        let office = insurer(Database::Sqlite, "sepa").await;
        let sum = [outbox(&office).await[0].sum("85.00", 1)];
        import(&office, &if only_notifies { notification(&sum) } else { statement(&sum) }).await;
        for (day, is_expected) in ["2027-01-13", "2027-01-14", "2027-03-15"].into_iter().zip(concerns) {
            office.clock.set(at(&format!("{day}T12:00:00Z")));
            let concerns = office.overview().await.unwrap().health.concerns;
            assert_eq!(concerns.iter().any(|it| it.code.to_string() == "NoStatement"), is_expected, "{day}");
        }
    }
}

#[tokio::test]
async fn another_format_in_the_inbox_is_a_case_that_names_it() {
    let office = insurer(Database::Sqlite, "transfer").await;
    let path = office.bank_folders().await.unwrap().inbox.unwrap().join("statement.sta");
    std::fs::write(&path, ":20:STARTUMS\r\n:25:12030000/202051\r\n:28C:1\r\n:60F:C270104EUR100,00\r\n")
        .unwrap();
    std::fs::File::options().write(true).open(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    office.work_once().await.unwrap();
    let case = office.dashboard(1).await.unwrap().needs_attention.items.remove(0);
    assert_eq!(case.cause.unwrap().rail_code.unwrap(), "MT940");
    assert!(office.import_bank_file(&path).await.unwrap_err().message.ends_with("It looks like MT940"));
}

#[tokio::test]
async fn a_transfer_that_the_bank_takes_back_is_a_case() {
    let office = insurer(Database::Sqlite, "transfer").await;
    let paid = transfer("85.00", "Ada Example", IBAN, "P1");
    let reversed = paid.replace("CRDT</CdtDbtInd>", "DBIT</CdtDbtInd><RvslInd>true</RvslInd>");
    for file in [statement, notification] {
        import(&office, &file(&[paid.clone(), reversed.clone()])).await;
    }
    assert_eq!((cases(&office).await, at_the_bank(&office).await), (vec!["credit_reversed".into()], 0));
}

#[tokio::test]
async fn a_file_that_leaves_out_the_account_or_the_booking_day_shows_the_same_transfer() {
    let (whole, by_name) =
        (referenced("A", &tennis("60.00")), transfer("60.00", "Pat Stranger", "", "Tennis"));
    either_way(
        |_| [notification(std::slice::from_ref(&whole)), statement(std::slice::from_ref(&by_name))],
        &[6000],
        6000,
    )
    .await;
    let day_before = [whole.replace("2027-01-06", "2027-01-05")];
    either_way(
        |_| [notification(&day_before).replace("BookgDt", "ValDt"), statement(&day_before)],
        &[6000],
        6000,
    )
    .await;
}

#[tokio::test]
async fn the_payer_s_own_ids_tell_two_transfers_apart() {
    let with_id = |id| {
        tennis("60.00").replace("<TxDtls>", &format!("<TxDtls><Refs><EndToEndId>{id}</EndToEndId></Refs>"))
    };
    either_way(|_| ["A", "B"].map(|id| notification(&[with_id(id)])), &[6000, 6000], 12_000).await;
}

#[tokio::test]
async fn a_transfer_that_names_no_policy_is_matched_after_those_that_do() {
    let rows = ["P1", "P2"].map(|id| format!("{id},Ada Example,85.00,2027-01-01,transfer,{IBAN},,,"));
    let office = insurer_of(Database::Sqlite, &rows.join("\n"), &[]).await;
    let paid = ["", "Policy P1"].map(|text| transfer("85.00", "Ada Example", IBAN, text));
    assert_eq!(import(&office, &statement(&paid)).await, "2 receipts matched");
    assert_eq!(office.account(&policy("P2"), None).await.unwrap().balance_cents, 0);
}
