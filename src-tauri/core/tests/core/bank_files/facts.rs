//! Each fact from a bank counts once, and none is dropped, whatever references are missing.

use crate::support::*;
use owed_core::{
    domain::Person,
    engine::{
        Decision, Executor, Facts, Family, Tag,
        store::State::{self, NeedsAttention, Paid, Pending, Retrying},
    },
    payments::TransferEvent,
    slice::{Act, Action, Office},
    slices::{
        bank_files::{BankFileState, BankImportOutcome, BankImportView},
        claims::NewClaim,
    },
};
use owed_testkit::bank::{CREDITOR, SentFile, detail, empty_outbox, entry, notification, statement};
use std::{fs, path::PathBuf};

on_both_databases!(a_return_that_fits_several_waits_for_a_person_and_so_do_their_refunds);

const P1: &str = "collection-P1-2027-01";
const P2: &str = "collection-P2-2027-01";

/// Each policy with its mandate, and January's file of their debits.
async fn insurer(database: Database, policies: &[(&str, &str)]) -> (Scratch, SentFile) {
    let office = Scratch::new(database, &[]).await;
    for (key, value) in CREDITOR.into_iter().chain([("approvals", "off")]) {
        office.set_setting(key, value).await.unwrap();
    }
    for (id, mandate) in policies {
        let (mandate_id, mandate_signed_on) = (Some(mandate.to_string()), "2026-12-01".parse().ok());
        let (holder, iban) = ("Ada Example".into(), IBAN.parse().ok());
        office
            .issue_to(&Person { holder, iban, mandate_id, mandate_signed_on, ..Person::default() }, &[id])
            .await;
    }
    let file = files_at(&office, "2027-01-01T06:00:00Z").await.remove(0);
    office.clock.set(at("2027-01-08T06:00:00Z"));
    (office, file)
}

async fn two_mandates() -> (Scratch, SentFile) {
    insurer(Database::Sqlite, &[("P1", "M1"), ("P2", "M2")]).await
}

async fn one_mandate(database: Database) -> (Scratch, SentFile) {
    let (office, file) = insurer(database, &[("P1", "M1"), ("P2", "M1")]).await;
    import(&office, &statement(&[file.sum("170.00", 2)])).await;
    (office, file)
}

async fn folders(office: &Office) -> (PathBuf, PathBuf) {
    let folders = office.bank_folders().await.unwrap();
    (folders.outbox.unwrap(), folders.inbox.unwrap())
}

async fn files_at(office: &Scratch, now: &str) -> Vec<SentFile> {
    office.work_at(now).await;
    empty_outbox(&folders(office).await.0)
}

async fn import(office: &Scratch, xml: &str) -> BankImportView {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, xml).unwrap();
    office.import_bank_file(file.path()).await.unwrap().import
}

async fn state(office: &Scratch, id: &str) -> State {
    office.row(&subject(id)).await.unwrap().state
}

async fn cases(office: &Office) -> Vec<(String, Tag)> {
    let cases = office.dashboard(100).await.unwrap().needs_attention.items.into_iter();
    let mut cases: Vec<_> = cases.map(|case| (case.reason.unwrap(), case.subject)).collect();
    cases.sort();
    cases
}

async fn causes(office: &Office) -> Vec<String> {
    cases(office).await.into_iter().map(|(cause, _)| cause).collect()
}

async fn told(office: &Scratch, subject: &Tag) -> String {
    let entries = office.timeline(subject).await.unwrap();
    entries
        .iter()
        .map(|entry| format!("{} {}\n", entry.text, entry.note.as_deref().unwrap_or_default()))
        .collect()
}

async fn act(office: &Scratch, subject: &Tag, action: Action) -> Result<(), &'static str> {
    let act = Act { subject, seen: None, action: &action, reason: "The bank says so" };
    office.act(act).await.map(drop).map_err(|refusal| refusal.code)
}

fn on(day: u32, entry: &str) -> String {
    entry.replace("2027-01-06", &format!("2027-01-{day:02}"))
}

fn with(element: &str, entry: &str) -> String {
    entry.replace("<NtryDtls>", &format!("{element}<NtryDtls>"))
}

fn referenced(reference: &str, entry: &str) -> String {
    with(&format!("<AcctSvcrRef>{reference}</AcctSvcrRef>"), entry)
}

/// A return of a debit that gives its mandate and account, and no id.
fn unnamed(mandate: &str, amount: &str, code: &str) -> String {
    let account = format!("<RltdPties><DbtrAcct><Id><IBAN>{IBAN}</IBAN></Id></DbtrAcct></RltdPties>");
    let details = detail("NOTPROVIDED", code)
        .replace("</Refs>", &format!("<MndtId>{mandate}</MndtId></Refs>{account}"));
    entry(amount, "DBIT", &details)
}

fn taken_back(returned: &str) -> String {
    with("<RvslInd>true</RvslInd>", &returned.replace("DBIT", "CRDT"))
}

/// Imports the files in every order and then again in other bytes, and gives the office of each order.
async fn in_any_order<const N: usize>(
    start: impl AsyncFn() -> (Scratch, SentFile),
    answers: impl Fn(&SentFile) -> [String; N],
    states: [State; 2],
    expected: &[&str],
) -> Vec<Scratch> {
    let orders =
        (0..N.pow(N as u32)).map(|n| std::array::from_fn::<_, N, _>(|place| n / N.pow(place as u32) % N));
    let mut offices = Vec::new();
    for order in orders.filter(|order| (0..N).all(|index| order.contains(&index))) {
        let (office, file) = start().await;
        for ending in ["", "\n"] {
            for index in order {
                import(&office, &[&answers(&file)[index], ending].concat()).await;
            }
            office.work_once().await.unwrap();
            assert_eq!(
                [state(&office, P1).await, state(&office, P2).await],
                states,
                "in the order {order:?}"
            );
            assert_eq!(causes(&office).await, expected, "in the order {order:?}");
        }
        offices.push(office);
    }
    offices
}

#[tokio::test]
async fn two_returns_of_one_day_are_two_in_one_file_or_in_two() {
    let together = |file: &SentFile| {
        let returns = [unnamed("M1", "85.00", "AM04"), file.return_of("P1", "85.00", "AM04")];
        [statement(&returns.map(|entry| referenced("NONREF", &entry)))]
    };
    in_any_order(async || one_mandate(Database::Sqlite).await, together, [Retrying; 2], &[]).await;
    let apart = |_: &SentFile| {
        ["M1", "M2"].map(|mandate| notification(&[referenced("NONREF", &unnamed(mandate, "85.00", "AM04"))]))
    };
    in_any_order(two_mandates, apart, [Retrying; 2], &[]).await;
}

#[tokio::test]
async fn a_return_without_its_id_is_matched_where_one_debit_fits_and_is_not_refunded() {
    let answers =
        |file: &SentFile| [statement(&[file.sum("170.00", 2)]), statement(&[unnamed("M1", "88.00", "AM04")])];
    for office in in_any_order(two_mandates, answers, [Retrying, Paid], &[]).await {
        assert!(told(&office, &subject(P1)).await.contains("3.00 EUR"));
        office.cancel_policy(&policy("P1"), None, "").await.unwrap();
        assert!(files_at(&office, "2027-01-20T06:00:00Z").await.is_empty());
    }
}

#[tokio::test]
async fn a_mandate_alone_or_our_own_words_find_the_debit() {
    let mandate_alone = |_: &SentFile| [statement(&[unnamed("M2", "85.00", "AM04").replace(IBAN, "")])];
    in_any_order(two_mandates, mandate_alone, [Pending, Retrying], &[]).await;
    let words = "<RmtInf><Ustrd>Premium 2027-01 policy P2</Ustrd></RmtInf></TxDtls>";
    let quoting = |_: &SentFile| [statement(&[unnamed("M1", "85.00", "AM04").replace("</TxDtls>", words)])];
    in_any_order(async || one_mandate(Database::Sqlite).await, quoting, [Paid, Retrying], &[]).await;
}

#[tokio::test]
async fn two_notifications_with_references_of_their_own_are_two_returns() {
    let returned = |reference| referenced(reference, &unnamed("M1", "85.00", "AM04"));
    let answers = |_: &SentFile| {
        [
            notification(&[returned("A")]),
            notification(&[returned("B")]),
            statement(&[returned("C"), returned("D")]),
        ]
    };
    in_any_order(async || one_mandate(Database::Sqlite).await, answers, [Paid; 2], &["return_unclear"; 2])
        .await;
}

#[tokio::test]
async fn a_supplier_s_debit_under_a_mandate_is_not_ours() {
    let (office, _) = two_mandates().await;
    let done = import(&office, &statement(&[unnamed("RENT", "85.00", "").replace(IBAN, OTHER_IBAN)])).await;
    assert_eq!((&*done.summary, done.outcome), ("1 not ours", BankImportOutcome::NothingOurs));
}

#[tokio::test]
async fn a_placeholder_makes_no_two_returns_one() {
    for reference in ["NONREF", "not provided", "0000", "R1"] {
        let (office, file) = two_mandates().await;
        let returns = [file.return_of("P1", "85.00", "AM04"), entry("85.00", "DBIT", &detail("", "AM04"))];
        let done = import(&office, &statement(&returns.map(|entry| referenced(reference, &entry)))).await;
        assert_eq!(
            (&*done.summary, done.outcome),
            ("1 returned, 1 case opened", BankImportOutcome::OpenedCases)
        );

        let (_, case) = cases(&office).await.remove(0);
        assert_eq!(
            act(&office, &case, Action { payment: Some(P1.into()), ..Action::named("pick") }).await,
            Err("PaymentDoesNotFit")
        );
        act(&office, &case, Action { payment: Some(P2.into()), ..Action::named("pick") }).await.unwrap();
        office.work_once().await.unwrap();
        assert_eq!((state(&office, P2).await, causes(&office).await), (Retrying, vec![]));
    }
}

async fn a_return_that_fits_several_waits_for_a_person_and_so_do_their_refunds(database: Database) {
    let (office, _) = one_mandate(database).await;
    act(&office, &subject(P2), Action { amount_cents: Some(1000), ..Action::named("pay-back") })
        .await
        .unwrap();
    import(&office, &statement(&[unnamed("M1", "85.00", "AM04")])).await;
    let (cause, case) = cases(&office).await.remove(0);
    let offered: Vec<String> =
        office.case(&case).await.unwrap().candidates.into_iter().map(|it| it.id).collect();
    assert_eq!((&*cause, offered), ("return_unclear", vec![P1.to_owned(), P2.into()]));
    assert!(told(&office, &policy("P1").tag()).await.contains(&format!("It may be {P1} or {P2}.")));

    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    assert!(files_at(&office, "2027-01-20T06:00:00Z").await.is_empty());
    assert!(
        office.case(&subject("payout-payback-P2-2027-01-1")).await.unwrap().next.contains("whether a return")
    );
    let pick = |id: &str| Action { payment: Some(id.into()), ..Action::named("pick") };
    assert_eq!(act(&office, &case, pick("collection-P3-2027-01")).await, Err("NotACandidate"));
    act(&office, &case, pick(P1)).await.unwrap();
    assert_eq!(act(&office, &case, pick(P2)).await, Err("NothingToPick"));

    let files = files_at(&office, "2027-01-20T07:00:00Z").await;
    assert_eq!(files.iter().map(|file| file.first("CtrlSum")).collect::<Vec<_>>(), ["10.00"]);
    assert_eq!([state(&office, P1).await, state(&office, P2).await], [State::Withdrawn, Paid]);
    assert!(causes(&office).await.is_empty());
}

#[tokio::test]
async fn refunds_go_on_once_a_person_finds_that_the_return_is_none_of_theirs() {
    let (office, _) = one_mandate(Database::Sqlite).await;
    import(&office, &statement(&[unnamed("M1", "85.00", "MD06")])).await;
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    assert!(files_at(&office, "2027-01-20T06:00:00Z").await.is_empty());
    act(&office, &cases(&office).await[0].1, Action::named("settle")).await.unwrap();
    assert_eq!(files_at(&office, "2027-01-20T07:00:00Z").await[0].first("CtrlSum"), "85.00");
}

#[tokio::test]
async fn a_bare_return_and_its_reason_and_fee_give_one_result_in_either_order() {
    for (bare, code, result, expected) in [
        ("", "AM04", Retrying, &[][..]),
        ("MS03", "MD07", NeedsAttention, &["holder_deceased"]),
        ("", "AC04", NeedsAttention, &["account_closed"]),
    ] {
        let answers = |file: &SentFile| {
            [
                statement(&[file.return_of("P1", "85.00", bare)]),
                notification(&[file.return_of("P1", "88.00", code)]),
            ]
        };
        for office in in_any_order(two_mandates, answers, [result, Pending], expected).await {
            assert_eq!(told(&office, &subject(P1)).await.matches("3.00 EUR").count(), 1);
        }
    }
    let reject_and_return = |file: &SentFile| {
        [file.report("PART", "", &[("P1", "")]), statement(&[file.return_of("P1", "85.00", "AM04")])]
    };
    in_any_order(two_mandates, reject_and_return, [Retrying, Pending], &[]).await;
}

#[tokio::test]
async fn a_return_that_one_file_names_and_another_does_not_counts_once() {
    let answers = |file: &SentFile| {
        [notification(&[file.return_of("P1", "85.00", "")]), statement(&[unnamed("M1", "85.00", "AM04")])]
    };
    in_any_order(async || one_mandate(Database::Sqlite).await, answers, [Retrying, Paid], &[]).await;
}

#[tokio::test]
async fn a_return_that_the_bank_takes_back_is_paid_again_and_not_retried() {
    for code in ["AM04", "AC04"] {
        let answers = |file: &SentFile| {
            let returned = file.return_of("P1", "85.00", code);
            [
                statement(&[file.sum("170.00", 2)]),
                statement(&[on(8, &taken_back(&returned))]),
                statement(&[on(7, &returned)]),
            ]
        };
        for office in in_any_order(two_mandates, answers, [Paid; 2], &[]).await {
            assert!(files_at(&office, "2027-01-20T06:00:00Z").await.is_empty());
            assert_eq!(files_at(&office, "2027-02-01T06:00:00Z").await[0].first("NbOfTxs"), "2");
        }
    }
}

#[tokio::test]
async fn a_debit_can_come_back_again_after_its_return_was_taken_back() {
    let answers = |file: &SentFile| {
        let returned = file.return_of("P1", "85.00", "AM04");
        [on(6, &returned), on(7, &taken_back(&returned)), on(8, &returned)].map(|entry| statement(&[entry]))
    };
    in_any_order(two_mandates, answers, [Retrying, Pending], &[]).await;
}

#[tokio::test]
async fn a_return_is_taken_back_without_its_id_too() {
    let (office, _) = two_mandates().await;
    let returned = unnamed("M1", "85.00", "AM04");
    assert_eq!(
        import(&office, &statement(&[returned.clone(), on(7, &taken_back(&returned))])).await.summary,
        "1 paid, 1 returned"
    );
    assert_eq!(state(&office, P1).await, Paid);
}

#[tokio::test]
async fn a_debit_booked_twice_is_a_case() {
    let booking = |file: &SentFile, day| on(day, &file.booking("P1", "85.00"));
    let two_days = |file: &SentFile| [6, 7].map(|day| statement(&[booking(file, day)]));
    in_any_order(two_mandates, two_days, [Paid, Pending], &["booked_twice"]).await;
    let one_statement = |file: &SentFile| [statement(&[booking(file, 6), booking(file, 6)])];
    in_any_order(two_mandates, one_statement, [Paid, Pending], &["booked_twice"]).await;
    let beside_a_sum =
        |file: &SentFile| [statement(&[file.sum("170.00", 2)]), statement(&[booking(file, 7)])];
    in_any_order(two_mandates, beside_a_sum, [Paid; 2], &["booked_twice"]).await;
    let seen_twice = |file: &SentFile| [notification(&[booking(file, 6)]), statement(&[booking(file, 7)])];
    in_any_order(two_mandates, seen_twice, [Paid, Pending], &[]).await;
}

#[tokio::test]
async fn a_debit_that_was_booked_before_entries_were_kept_is_not_booked_again_unnoticed() {
    let (office, file) = two_mandates().await;
    // As 0.1.0 recorded a booking.
    let paid = || TransferEvent::Paid {
        attempt: 1,
        amount_cents: 8500,
        at: at("2027-01-08T06:00:00Z"),
        assumed: false,
    };
    let paid = [P1, P2].map(subject).map(|premium| paid().on(&premium));
    let executor =
        Executor::new(office.store().clone(), office.clock.clone(), office.session().await.unwrap().actor);
    executor.execute(|_: &Facts| Decision::record(paid.clone())).await.unwrap();
    office.clock.set(at("2027-01-13T06:00:00Z"));
    import(&office, &statement(&[on(6, &file.booking("P2", "85.00"))])).await;
    assert!(cases(&office).await.is_empty(), "its own statement, delivered again");
    import(&office, &statement(&[on(12, &file.booking("P1", "85.00"))])).await;
    assert_eq!(causes(&office).await, ["booked_twice"]);
}

#[tokio::test]
async fn a_debit_returned_twice_is_a_case() {
    let answers =
        |file: &SentFile| [6, 7].map(|day| statement(&[on(day, &file.return_of("P1", "85.00", "AM04"))]));
    in_any_order(two_mandates, answers, [Retrying, Pending], &["returned_twice"]).await;
}

#[tokio::test]
async fn reversing_a_second_booking_reopens_no_premium() {
    let (office, file) = two_mandates().await;
    let booking = file.booking("P1", "85.00");
    for entry in [
        on(6, &booking),
        on(7, &booking),
        on(8, &with("<RvslInd>true</RvslInd>", &booking.replace("CRDT", "DBIT"))),
    ] {
        import(&office, &statement(&[entry])).await;
    }
    assert_eq!((state(&office, P1).await, causes(&office).await), (Paid, vec!["booked_twice".into()]));
}

#[tokio::test]
async fn a_booking_and_a_return_lead_to_their_statements() {
    let (office, file) = two_mandates().await;
    let booked = import(&office, &statement(&[file.sum("170.00", 2)])).await.subject;
    let returned = import(&office, &statement(&[file.return_of("P1", "85.00", "AM04")])).await.subject;
    let entries = office.timeline(&subject(P1)).await.unwrap();
    let links: Vec<_> =
        entries.iter().filter_map(|entry| Some((&*entry.name, entry.statement.clone()?))).collect();
    assert_eq!(links, [("PremiumCollected", booked), ("PremiumReturned", returned)]);
}

#[tokio::test]
async fn a_payee_s_other_name_is_a_case_on_that_payout_before_and_after_an_acceptance() {
    for order in [[0, 1], [1, 0]] {
        let (office, _) = two_mandates().await;
        let [claim_id, policy_id, amount, holder, iban] =
            ["C1", "P1", "420.00", "Ben Sample", OTHER_IBAN].map(String::from);
        office
            .enter_claim(&NewClaim { claim_id, policy_id, amount, holder, iban, ..NewClaim::default() })
            .await
            .unwrap();
        let file = files_at(&office, "2027-01-08T07:00:00Z").await.remove(0);
        let close_match = "<TxSts>RVMC</TxSts><StsRsnInf><AddtlInf>Benjamin Sample</AddtlInf></StsRsnInf>";
        let reports = [
            file.report("RVCM", "", &[("P1", "")]).replace("<TxSts>RJCT</TxSts>", close_match),
            file.report("ACCP", "", &[]),
        ];
        for index in order {
            import(&office, &reports[index]).await;
        }
        let payout = subject("payout-claim-C1");
        assert_eq!(cases(&office).await, [("payee_unconfirmed".into(), payout.clone())]);
        let story = told(&office, &payout).await;
        assert!(story.contains("\"Ben Sample\"") && story.contains("\"Benjamin Sample\""), "{story}");
        import(&office, &statement(&[file.sum("420.00", 1)])).await;
        assert!(causes(&office).await.is_empty());
    }
}

#[tokio::test]
async fn a_broken_file_is_a_case_each_time_it_arrives_and_its_case_follows_it() {
    let (office, file) = two_mandates().await;
    let path = folders(&office).await.1.join("statement.xml");
    let after_a_restart = async || {
        let office = office.reopen().await;
        office.work_once().await.unwrap();
        cases(&office).await
    };
    fs::write(&path, "").unwrap();
    let first = after_a_restart().await;
    assert_eq!((first.len(), &after_a_restart().await), (1, &first));
    act(&office, &first[0].1, Action::named("settle")).await.unwrap();
    assert!(after_a_restart().await.is_empty());

    fs::remove_file(&path).unwrap();
    fs::write(&path, "").unwrap();
    let second = after_a_restart().await;
    assert_eq!(second.len(), 1);
    fs::rename(&path, path.with_extension("old")).unwrap();
    assert_eq!(after_a_restart().await, second);
    fs::write(&path, statement(&[file.sum("170.00", 2)])).unwrap();
    assert_eq!(after_a_restart().await, second, "a good file of that name may be another day's");
    assert_eq!(state(&office, P1).await, Paid);
}

#[tokio::test]
async fn a_folder_that_vanishes_is_an_outage_and_takes_no_file() {
    let (office, _) = one_mandate(Database::Sqlite).await;
    office.work_at("2027-02-01T06:00:00Z").await;
    let (outbox, inbox) = folders(&office).await;
    let newest = async || office.bank_files(None, 1).await.unwrap().items.remove(0).state;
    for folder in [&outbox, &inbox] {
        let away = folder.with_extension("away");
        fs::rename(folder, &away).unwrap();
        assert_eq!(office.work_once().await.unwrap_err().code, "FileUnavailable");
        assert!(!folder.exists());
        fs::rename(&away, folder).unwrap();
    }
    // An unmounted share leaves an empty folder in its place.
    let away = outbox.with_extension("away");
    fs::rename(&outbox, &away).and_then(|()| fs::create_dir(&outbox)).unwrap();
    assert_eq!(office.work_once().await.unwrap_err().code, "OutboxReplaced");
    fs::remove_dir(&outbox).and_then(|()| fs::rename(&away, &outbox)).unwrap();
    office.work_once().await.unwrap();
    assert_eq!((newest().await, empty_outbox(&outbox).len()), (BankFileState::InOutbox, 1));
    office.work_once().await.unwrap();
    assert_eq!(newest().await, BankFileState::Taken);
}
