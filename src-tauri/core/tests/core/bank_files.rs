//! What a bank's files do to our payments, in whatever order they come.

mod facts;

use crate::support::*;
use owed_core::{
    domain::Person,
    engine::store::State::{self, NeedsAttention, Paid, Pending, Retrying},
    payments::bank::bank_file,
    slice::{Act, Action},
    slices::{bank_files::BankFileState, inbox::TRANSLATING},
};
use owed_testkit::bank::{CREDITOR, SentFile, detail, empty_outbox, entry, notification, statement};

const POLICIES: [&str; 3] = ["P1", "P2", "P3"];

async fn insurer(policies: &[&str], settings: &[(&str, &str)]) -> Scratch {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    for (key, value) in CREDITOR.iter().chain(settings) {
        office.set_setting(key, value).await.unwrap();
    }
    let (mandate_id, mandate_signed_on) = (Some("M1".into()), "2026-12-01".parse().ok());
    let person = Person {
        holder: "Ada Example".into(),
        iban: IBAN.parse().ok(),
        mandate_id,
        mandate_signed_on,
        ..Person::default()
    };
    office.issue_to(&person, policies).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    office
}

async fn taken(office: &Scratch) -> Vec<SentFile> {
    empty_outbox(&office.bank_folders().await.unwrap().outbox.unwrap())
}

async fn import(office: &Scratch, xml: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, xml).unwrap();
    office.import_bank_file(file.path()).await.unwrap();
}

async fn standing(office: &Scratch) -> (Vec<State>, Vec<String>) {
    let mut states = Vec::new();
    for policy in POLICIES {
        states.push(office.row(&subject(&format!("collection-{policy}-2027-01"))).await.unwrap().state);
    }
    let mut cases: Vec<String> = office
        .dashboard(100)
        .await
        .unwrap()
        .needs_attention
        .items
        .into_iter()
        .filter_map(|case| case.reason)
        .collect();
    cases.sort();
    (states, cases)
}

/// Imports the answers to one file of three debits in every order, and then once more in other bytes.
async fn in_any_order<const N: usize>(
    answers: impl Fn(&SentFile) -> [String; N],
    states: [State; 3],
    cases: &[&str],
) {
    let orders =
        (0..N.pow(N as u32)).map(|n| std::array::from_fn::<_, N, _>(|place| n / N.pow(place as u32) % N));
    for order in orders.filter(|order| (0..N).all(|index| order.contains(&index))) {
        let office = insurer(&POLICIES, &[]).await;
        let answers = answers(&taken(&office).await[0]);
        for ending in ["", "\n"] {
            for index in order {
                import(&office, &[&answers[index], ending].concat()).await;
            }
            office.work_once().await.unwrap();
            let expected = (states.to_vec(), cases.iter().map(|case| case.to_string()).collect());
            assert_eq!(standing(&office).await, expected, "in the order {order:?}");
            assert!(taken(&office).await.is_empty(), "something was sent again");
        }
    }
}

#[tokio::test]
async fn a_net_sum_pays_all_but_the_rejected() {
    let answers = |file: &SentFile| {
        [
            file.report("PART", "", &[("P1", "AC01")]),
            statement(&[file.sum("170.00", 2)]),
            notification(&[file.return_of("P2", "88.00", "AM04")]),
        ]
    };
    in_any_order(answers, [NeedsAttention, Retrying, Paid], &["invalid_iban"]).await;
}

#[tokio::test]
async fn a_gross_sum_and_its_reject_debited_back_count_as_one_failure() {
    let answers = |file: &SentFile| {
        [
            file.report("PART", "", &[("P1", "MS03")]),
            statement(&[file.sum("255.00", 3)]),
            statement(&[file.return_of("P1", "85.00", "MS03")]),
        ]
    };
    in_any_order(answers, [Retrying, Paid, Paid], &[]).await;
}

#[tokio::test]
async fn a_notification_s_details_explain_a_statement_s_sum() {
    let answers = |file: &SentFile| {
        [
            statement(&[file.sum("170.00", 2)]),
            notification(&[file.booking("P1", "85.00"), file.booking("P3", "85.00")]),
        ]
    };
    in_any_order(answers, [Paid, Pending, Paid], &[]).await;
}

#[tokio::test]
async fn a_sum_that_fits_nothing_pays_nothing() {
    in_any_order(|file| [statement(&[file.sum("170.00", 2)])], [Pending; 3], &["sum_does_not_fit"]).await;
}

#[tokio::test]
async fn a_file_booked_twice_is_a_case() {
    let answers = |file: &SentFile| {
        let first = statement(&[file.sum("255.00", 3)]);
        [first.replace("2027-01-06", "2027-01-07"), first]
    };
    in_any_order(answers, [Paid; 3], &["file_booked_twice"]).await;
}

#[tokio::test]
async fn an_acceptance_never_undoes_the_reject_of_a_file() {
    let answers = |file: &SentFile| [file.report("RJCT", "FF01", &[]), file.report("ACCP", "", &[])];
    in_any_order(answers, [NeedsAttention; 3], &["file_refused"; 3]).await;
}

#[tokio::test]
async fn a_duplicate_reject_sends_nothing_again_and_yields_to_the_booking() {
    in_any_order(|file| [file.report("RJCT", "DU01", &[])], [Pending; 3], &["file_duplicate"]).await;
    in_any_order(
        |file| [file.report("PART", "", &[("P1", "AM05")])],
        [NeedsAttention, Pending, Pending],
        &["duplicate"],
    )
    .await;
    in_any_order(
        |file| [file.report("RJCT", "DU01", &[]), statement(&[file.sum("255.00", 3)])],
        [Paid; 3],
        &[],
    )
    .await;
}

#[tokio::test]
async fn a_reject_that_names_only_some_leaves_the_rest_to_a_person() {
    let answers = |file: &SentFile| [file.report("RJCT", "", &[("P1", "AM04")])];
    in_any_order(answers, [Retrying, Pending, Pending], &["file_partly_rejected"]).await;
}

#[tokio::test]
async fn a_reject_after_the_booking_reopens_nothing() {
    let office = insurer(&POLICIES, &[]).await;
    let file = &taken(&office).await[0];
    import(&office, &statement(&[file.sum("255.00", 3)])).await;
    import(&office, &file.report("RJCT", "DT01", &[])).await;
    assert_eq!(standing(&office).await, (vec![Paid; 3], vec!["file_rejected_and_booked".into()]));
}

#[tokio::test]
async fn a_rejected_file_that_is_booked_or_called_a_duplicate_is_never_sent_again() {
    type Answer = fn(&SentFile) -> String;
    let answers: [(Answer, &str); 3] = [
        (|file| statement(&POLICIES.map(|id| file.booking(id, "85.00"))), "file_rejected_and_booked"),
        (|file| statement(&[file.sum("255.00", 3)]), "file_rejected_and_booked"),
        (|file| file.report("RJCT", "DU01", &[]), "file_duplicate"),
    ];
    for (answer, case) in answers {
        let office = insurer(&POLICIES, &[]).await;
        let file = &taken(&office).await[0];
        import(&office, &file.report("RJCT", "TM01", &[])).await;
        import(&office, &answer(file)).await;
        office.work_at("2027-01-02T06:00:00Z").await;
        let (states, cases) = standing(&office).await;
        assert!(states == [NeedsAttention; 3] && cases.contains(&case.into()), "{states:?} {cases:?}");
        assert!(taken(&office).await.is_empty());
    }
}

#[tokio::test]
async fn two_notifications_with_references_of_their_own_are_two_bookings() {
    let sum = |file: &SentFile, reference: &str| {
        [file
            .sum("255.00", 3)
            .replace("<NtryDtls>", &format!("<AcctSvcrRef>{reference}</AcctSvcrRef><NtryDtls>"))]
    };
    in_any_order(|file| [notification(&sum(file, "A")), statement(&sum(file, "B"))], [Paid; 3], &[]).await;
    let twice = |file: &SentFile| [notification(&sum(file, "A")), notification(&sum(file, "B"))];
    in_any_order(twice, [Paid; 3], &["file_booked_twice"]).await;
}

#[tokio::test]
async fn a_sum_may_name_its_file_in_a_detail() {
    let named =
        |file: &SentFile| format!("<TxDtls><Refs><MsgId>{}</MsgId></Refs></TxDtls>", file.first("MsgId"));
    in_any_order(|file| [statement(&[entry("255.00", "CRDT", &named(file))])], [Paid; 3], &[]).await;
}

#[tokio::test]
async fn a_file_that_has_not_left_yields_to_a_cancellation_and_to_a_return() {
    let office = insurer(&POLICIES, &[("sepa.use-outbox", "off")]).await;
    let outbox_at = async |now: &str| {
        office.set_setting("sepa.use-outbox", "on").await.unwrap();
        office.work_at(now).await;
        office.set_setting("sepa.use-outbox", "off").await.unwrap();
        taken(&office).await
    };
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    let (waiting, folder) =
        (office.bank_files(None, 1).await.unwrap().items.remove(0), tempfile::tempdir().unwrap());
    assert_eq!(
        office.save_bank_file(&waiting.subject, folder.path()).await.unwrap_err().code,
        "BankFileOvertaken"
    );
    let debits = &outbox_at("2027-01-01T07:00:00Z").await[0];
    assert_eq!(debits.all("EndToEndId").len(), 2);
    assert_eq!(standing(&office).await.0, [State::Withdrawn, Pending, Pending]);

    import(&office, &statement(&[debits.sum("170.00", 2)])).await;
    office.cancel_policy(&policy("P2"), None, "").await.unwrap();
    office.work_at("2027-01-12T06:00:00Z").await;
    let refund = async || office.row(&subject("payout-refund-P2-2027-01")).await.unwrap().state;
    assert_eq!(refund().await, Pending);
    import(&office, &statement(&[debits.return_of("P2", "85.00", "MD06")])).await;
    assert!(outbox_at("2027-01-12T07:00:00Z").await.is_empty());
    assert_eq!(refund().await, State::Withdrawn);
}

#[tokio::test]
async fn what_does_not_match_is_a_case_and_moves_nothing() {
    let answers = |file: &SentFile| {
        let id = file.id_of("P1");
        let of_a_restored_store = format!("{}ZZZZZZ", &id[..id.len() - 6]);
        [statement(&[
            entry("85.00", "CRDT", &detail(&of_a_restored_store, "")),
            entry("12.00", "DBIT", &detail("SOMEBODY-ELSE", "AM04")),
            file.return_of("P2", "40.00", "AM04"),
        ])]
    };
    in_any_order(answers, [Pending; 3], &["unmatched_id", "unmatched_return", "unmatched_return"]).await;
}

#[tokio::test]
async fn silence_goes_to_a_person_and_sends_nothing_again() {
    let office = insurer(&POLICIES, &[]).await;
    assert_eq!(taken(&office).await.len(), 1);
    office.work_at("2027-01-20T06:00:00Z").await;
    assert_eq!(standing(&office).await, (vec![NeedsAttention; 3], vec!["pending_too_long".into(); 3]));
    assert!(taken(&office).await.is_empty());
}

#[tokio::test]
async fn a_file_left_in_the_outbox_is_overdue_until_it_is_taken() {
    let office = insurer(&POLICIES, &[]).await;
    let newest = async || office.bank_files(None, 1).await.unwrap().items.remove(0);
    office.work_at("2027-01-04T10:00:00Z").await;
    assert_eq!((newest().await.state, newest().await.overdue), (BankFileState::InOutbox, true));
    taken(&office).await;
    office.work_once().await.unwrap();
    assert_eq!((newest().await.state, newest().await.overdue), (BankFileState::Taken, false));
}

#[tokio::test]
async fn a_file_whose_payment_a_person_has_sent_again_never_leaves() {
    let office = insurer(&POLICIES, &[("sepa.use-outbox", "off")]).await;
    let old = office.bank_files(None, 1).await.unwrap().items.remove(0).subject;
    office.work_at("2027-01-20T06:00:00Z").await;
    let (premium, action) = (subject("collection-P1-2027-01"), Action::retry(None, true));
    office
        .act(Act { subject: &premium, seen: None, action: &action, reason: "Never uploaded" })
        .await
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(office.save_bank_file(&old, folder.path()).await.unwrap_err().code, "BankFileStale");

    office.set_setting("sepa.use-outbox", "on").await.unwrap();
    office.work_once().await.unwrap();
    let files = taken(&office).await;
    assert_eq!(files.iter().map(|file| file.all("EndToEndId").len()).sum::<usize>(), 3);
    assert!(files.iter().all(|file| bank_file::subject(file.first("MsgId")) != old));
}

#[tokio::test]
async fn a_run_fills_its_files_although_it_bills_page_by_page() {
    let ids: Vec<String> = (0..4500).map(|n| format!("P{n}")).collect();
    let office =
        insurer(&Vec::from_iter(ids.iter().map(String::as_str)), &[("sepa.file-size", "3000")]).await;
    let mut sizes: Vec<usize> =
        taken(&office).await.iter().map(|file| file.all("EndToEndId").len()).collect();
    sizes.sort_unstable();
    assert_eq!(sizes, [1500, 3000]);
}

#[tokio::test]
async fn the_rehearsal_bank_answers_as_the_clock_moves() {
    let office = insurer(&POLICIES, &[("rehearsal.bank", "on")]).await;
    let newest = async || office.bank_files(None, 1).await.unwrap().items.remove(0);
    assert_eq!(
        (newest().await.state, standing(&office).await.0),
        (BankFileState::Accepted, vec![Pending; 3])
    );
    assert!(newest().await.name.starts_with("REHEARSAL-"));
    office.work_at("2027-01-06T17:00:00Z").await;
    assert_eq!(standing(&office).await.0, [Pending; 3]);
    office.work_at("2027-01-25T06:00:00Z").await;
    assert_eq!((newest().await.state, standing(&office).await.0), (BankFileState::Booked, vec![Paid; 3]));
    assert!(!office.story("collection-P1-2027-01").await.contains(&"PremiumCollectionEscalated".into()));
}

#[tokio::test]
async fn an_import_waits_in_the_store_while_the_inbox_is_paused() {
    let office = insurer(&POLICIES, &[]).await;
    let file = &taken(&office).await[0];
    office.pause(TRANSLATING, true, "").await.unwrap();
    import(&office, &statement(&[file.sum("255.00", 3)])).await;
    office.work_once().await.unwrap();
    assert_eq!(standing(&office).await.0, [Pending; 3]);
    office.pause(TRANSLATING, false, "").await.unwrap();
    office.work_once().await.unwrap();
    assert_eq!(office.bank_imports(None, 9).await.unwrap().items[0].summary, "3 paid");
}
