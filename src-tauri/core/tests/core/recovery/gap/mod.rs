//! What happened in the gap is neither repeated nor hidden, in whatever order people take the steps of a recovery.

mod debits;
mod lost_acts;
mod other_rails;

use super::{dump, files_taken, posts, put_back, resume, with_a_bank};
use crate::{rails::desk::state, support::*, verify::verified};
use owed_core::{
    domain::Correction,
    engine::{
        Result,
        store::{Filter, Lane, State},
    },
    office::Selection,
    payments::COLLECTING,
    slice::{Act, Action, Office},
    slices::{claims::NewClaim, policies::PolicyChange},
};
use owed_testkit::{
    bank::{CREDITOR, detail, empty_outbox, entry, statement},
    gateway::{FakeGateway, Kind, Reply, Status},
    mail::MailServer,
};

on_both_databases!(
    notices_that_may_have_left_wait_for_a_person,
    a_premium_found_again_goes_back_only_to_an_account_that_a_person_gives,
    a_collected_premium_is_found_whenever_the_cancellation_is_entered_again,
    a_late_return_in_the_gap_is_found,
    a_lost_claim_is_in_doubt_however_late_it_is_entered_again,
    a_refund_from_the_gap_is_not_hidden_by_a_return,
    a_premium_that_is_found_after_its_policy_s_refund_gets_its_own,
    a_premium_that_was_retried_and_came_back_in_the_gap_is_owed_again,
    an_empty_mark_pauses_the_store,
    what_people_did_in_the_gap_is_listed,
);

const PREMIUM: &str = "collection-P1-2027-01";
const REFUND: &str = "payout-refund-P1-2027-01";

async fn act(office: &Office, id: &str, action: Action) -> Result<()> {
    office
        .act(Act { subject: &office.subject(id).await?, seen: None, action: &action, reason: "By phone" })
        .await
}

fn retry_with(iban: Option<&str>) -> Action {
    let correction = iban.map(|iban| Correction { iban: Some(iban.into()), ..Correction::default() });
    Action::retry(correction, false)
}

async fn cause(office: &Office, id: &str) -> Option<String> {
    let row = office.row(&office.subject(id).await.unwrap()).await.unwrap();
    row.reason.filter(|_| row.lane == Lane::Attention)
}

async fn import(office: &Office, book: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, book).unwrap();
    let report = office.import_policies(file.path(), &Default::default(), &|_, _| ()).await.unwrap();
    assert_eq!(report.refused.count, 0);
}

/// Gives how many cases of that cause it was done to.
async fn in_bulk(office: &Office, cause: &str, action: Action) -> i64 {
    let selection = Selection::Matching { filter: Filter { reason: Some(cause.into()), ..Filter::cases() } };
    let plan = office.plan_bulk(&selection, action, &|_, _| ()).await.unwrap();
    office.act_in_bulk(&plan, "Checked", &|_, _| (), &Default::default()).await.unwrap().done.count
}

async fn notices_that_may_have_left_wait_for_a_person(database: Database) {
    let (mail, gateway) = (MailServer::plain(), FakeGateway::start());
    let mut office =
        Scratch::new(database, &[&mail.environment()[..], &gateway.environment()].concat()).await;
    let on =
        [("creditor.name", "Example Insurance"), ("notices.from", "office@example.com"), ("notices", "on")];
    for (key, value) in on {
        office.set_setting(key, value).await.unwrap();
    }
    let header = "policy_id,rail,iban,mandate_id,holder,premium,starts_on,email,mandate_signed_on";
    let row = |id: &str, rail: &str, iban: &str| {
        format!("{header}\n{id},{rail},{iban},M-{id},Ada Example,85,2027-01-01,ada@example.com,2026-12-01")
    };
    import(&office, &row("P1", "gateway", IBAN)).await;
    import(&office, &row("P2", "sepa", OTHER_IBAN)).await;
    gateway.reply_to_all(Reply::Is(Status::Failed("insufficient_funds")));
    let dump = dump(&office).await;
    office.work_at("2026-12-21T06:00:00Z").await;
    import(&office, &row("P3", "sepa", OTHER_IBAN)).await;
    office.work_once().await.unwrap();
    office.work_at("2027-01-01T06:00:00Z").await;
    assert_eq!(mail.received().len(), 3, "two advance notices and a failed payment");

    put_back(&mut office, &dump).await;
    office.clock.set(at("2027-01-02T06:00:00Z"));
    import(&office, &row("P3", "sepa", OTHER_IBAN)).await;
    office.work_once().await.unwrap();
    resume(&office, Some(false)).await;
    assert_eq!(mail.received().len(), 3);
    let failed = "notice-failed-payment-collection-P1-2027-01";
    assert_eq!(cause(&office, failed).await.as_deref(), Some("mailed_before_restore"));

    act(&office, failed, retry_with(None)).await.unwrap();
    office.work_once().await.unwrap();
    assert_eq!(mail.received().len(), 4, "one that a person sends again goes");
    assert_eq!(in_bulk(&office, "mailed_before_restore", Action::named("posted")).await, 2);
    import(&office, &row("P4", "sepa", OTHER_IBAN)).await;
    office.work_once().await.unwrap();
    assert_eq!(mail.received().len(), 5, "a new policy is told");
    office.work_at("2027-01-08T06:00:00Z").await;
    assert_eq!(mail.received().len(), 6, "and so is a new failure");
}

async fn a_premium_found_again_goes_back_only_to_an_account_that_a_person_gives(database: Database) {
    // The account on file is as good an answer as any, once a person has given it.
    for given in [OTHER_IBAN, IBAN] {
        let gateway = FakeGateway::start();
        let mut office = Scratch::new(database, &gateway.environment()).await;
        office.issue(&["P1"]).await;
        gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
        let dump = dump(&office).await;
        office.work_at("2027-01-01T06:00:00Z").await;
        act(&office, PREMIUM, retry_with(Some(OTHER_IBAN))).await.unwrap();
        office.work_once().await.unwrap();

        put_back(&mut office, &dump).await;
        office.work_at("2027-01-02T06:00:00Z").await;
        resume(&office, None).await;
        // The new account was lost too, and a person goes on without it.
        act(&office, LOST, Action::named("settle")).await.unwrap();
        act(&office, PREMIUM, Action { amount_cents: Some(8500), ..Action::named("pay-back") })
            .await
            .unwrap();
        office.work_once().await.unwrap();
        let pay_back = "payout-payback-P1-2027-01-1";
        assert_eq!(cause(&office, pay_back).await.as_deref(), Some("paying_account_unknown"));
        assert_eq!(act(&office, pay_back, retry_with(None)).await.unwrap_err().code, "InvalidText");
        assert_eq!(gateway.posts(pay_back), 0);

        act(&office, pay_back, retry_with(Some(given))).await.unwrap();
        office.work_once().await.unwrap();
        match database {
            Database::Sqlite => assert_eq!(gateway.attempts().last().unwrap().iban.as_deref(), Some(given)),
            Database::Postgres => {
                assert_eq!(
                    (state(&office, pay_back).await, gateway.posts(pay_back)),
                    (State::AwaitingApproval, 0)
                )
            }
        }
    }
}

async fn a_collected_premium_is_found_whenever_the_cancellation_is_entered_again(database: Database) {
    for noticed_first in [false, true] {
        let gateway = FakeGateway::start();
        let mut office = Scratch::new(database, &gateway.environment()).await;
        office.issue(&["P1", "P2", "P3", "P4"]).await;
        let dump = dump(&office).await;
        office.clock.set(at("2026-12-28T06:00:00Z"));
        office.cancel_policy(&policy("P4"), None, "").await.unwrap();
        office.work_at("2027-01-01T06:00:00Z").await;

        put_back(&mut office, &dump).await;
        office.clock.set(at("2027-01-03T06:00:00Z"));
        if noticed_first {
            office.declare_restored().await.unwrap();
        }
        for id in ["P1", "P4"] {
            office.cancel_policy(&policy(id), None, "").await.unwrap();
        }
        office.change_policy(&policy("P2"), None, &PolicyChange::Lapse, "Asked").await.unwrap();
        import(
            &office,
            "policy_id,holder,premium,starts_on,paid_until\nP3,Ada Example,85,2027-01-01,2027-01-31",
        )
        .await;
        if noticed_first {
            office.resume_after_restore(None, "In a hurry", true).await.unwrap();
        }
        office.work_once().await.unwrap();
        if !noticed_first {
            resume(&office, None).await;
        }
        for id in [PREMIUM, "collection-P2-2027-01", "collection-P3-2027-01"] {
            assert_eq!(state(&office, id).await, State::Paid, "{id}");
        }
        assert_eq!(state(&office, "collection-P4-2027-01").await, State::Withdrawn);
        let cases = office.dashboard(9).await.unwrap().needs_attention.items;
        let cases: Vec<_> = cases.iter().map(|case| (case.id.as_str(), case.amount_cents)).collect();
        assert_eq!((cases, posts(&gateway)), (vec![(REFUND, 8500)], 3));
        assert_eq!(verified(&office).await.finding, None);
    }
}

async fn a_late_return_in_the_gap_is_found(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    import(&office, &book("frequency", "1000", "yearly")).await;
    for month in 1..=6 {
        office.work_at(&format!("2027-0{month}-01T06:00:00Z")).await;
    }
    let dump = dump(&office).await;
    gateway.settle(PREMIUM, Status::Returned("disputed"));
    office.work_at("2027-07-01T06:00:00Z").await;

    put_back(&mut office, &dump).await;
    office.work_at("2027-07-02T06:00:00Z").await;
    assert_eq!(cause(&office, PREMIUM).await.as_deref(), Some("disputed"));
}

fn a_claim() -> NewClaim {
    let [claim_id, policy_id, amount, holder, iban] =
        ["C1", "P1", "250", "Ada Example", IBAN].map(String::from);
    NewClaim { claim_id, policy_id, amount, holder, iban, ..Default::default() }
}

async fn a_lost_claim_is_in_doubt_however_late_it_is_entered_again(database: Database) {
    let mut office = with_a_bank(database, &[("P1", "Ada Example", IBAN)]).await;
    let claim = a_claim();
    let dump = dump(&office).await;
    office.enter_claim(&claim).await.unwrap();
    office.work_at("2026-12-21T06:00:00Z").await;
    assert_eq!(files_taken(&office).await, 1);

    put_back(&mut office, &dump).await;
    office.work_at("2026-12-22T06:00:00Z").await;
    resume(&office, Some(true)).await;
    assert_eq!(office.dashboard(9).await.unwrap().needs_attention.count, 0);
    office.work_at("2027-06-01T06:00:00Z").await;
    office.enter_claim(&claim).await.unwrap();
    office.work_once().await.unwrap();
    assert_eq!(cause(&office, "payout-claim-C1").await.as_deref(), Some("sent_before_restore"));
}

async fn a_refund_from_the_gap_is_not_hidden_by_a_return(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1"]).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let dump = dump(&office).await;
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    office.work_at("2027-01-02T06:00:00Z").await;
    assert_eq!(gateway.posts(REFUND), 1);
    gateway.settle(PREMIUM, Status::Returned("disputed"));

    put_back(&mut office, &dump).await;
    office.work_at("2027-01-05T06:00:00Z").await;
    office.cancel_policy(&policy("P1"), "2027-01-01".parse().ok(), "").await.unwrap();
    resume(&office, None).await;
    let cases = office.dashboard(9).await.unwrap().needs_attention.items;
    let cases: Vec<_> = cases.iter().map(|case| (case.reason.as_deref(), case.amount_cents)).collect();
    assert_eq!(cases, [(Some("refunded_before_restore"), 8500)]);
}

async fn a_premium_that_is_found_after_its_policy_s_refund_gets_its_own(database: Database) {
    for closed_by_hand in [false, true] {
        let gateway = FakeGateway::start();
        let mut office = Scratch::new(database, &gateway.environment()).await;
        office.work_at("2027-01-01T06:00:00Z").await;
        office.work_at("2027-02-01T06:00:00Z").await;
        import(&office, &book("frequency", "85", "monthly")).await;
        let dump = dump(&office).await;
        act(&office, PREMIUM, Action::named("bill")).await.unwrap();
        office.work_at("2027-02-02T06:00:00Z").await;
        office.cancel_policy(&policy("P1"), "2027-01-29".parse().ok(), "").await.unwrap();
        office.work_at("2027-02-03T06:00:00Z").await;
        assert_eq!(gateway.posts(REFUND), 1);

        put_back(&mut office, &dump).await;
        office.work_at("2027-02-05T06:00:00Z").await;
        office.cancel_policy(&policy("P1"), "2027-01-29".parse().ok(), "").await.unwrap();
        resume(&office, None).await;
        assert_eq!(cause(&office, "P1").await.as_deref(), Some("paid_outside"));
        if closed_by_hand {
            act(&office, "P1", Action::named("settle")).await.unwrap();
        }
        act(&office, PREMIUM, Action::named("bill")).await.unwrap();
        office.work_once().await.unwrap();
        if closed_by_hand {
            assert_eq!(cause(&office, REFUND).await.as_deref(), Some("found_after_refund"));
            act(&office, REFUND, retry_with(None)).await.unwrap();
        }
        office.work_at("2027-02-06T06:00:00Z").await;
        assert_eq!((state(&office, REFUND).await, posts(&gateway)), (State::Paid, 2));
        assert_eq!(verified(&office).await.finding, None);
    }
}

async fn a_premium_that_was_retried_and_came_back_in_the_gap_is_owed_again(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1"]).await;
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Failed("technical_error"))]);
    let dump = dump(&office).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    office.work_at("2027-01-01T07:00:00Z").await;
    gateway.settle(PREMIUM, Status::Returned("disputed"));

    put_back(&mut office, &dump).await;
    office.work_at("2027-01-05T06:00:00Z").await;
    assert_eq!((cause(&office, PREMIUM).await.as_deref(), posts(&gateway)), (Some("disputed"), 2));
}

async fn an_empty_mark_pauses_the_store(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1"]).await;
    let dump = dump(&office).await;
    office.work_at("2027-01-01T06:00:00Z").await;

    put_back(&mut office, &dump).await;
    for mark in std::fs::read_dir(office.options().machine.data_dir().join("high-water")).unwrap() {
        std::fs::write(mark.unwrap().path(), "").unwrap();
    }
    office.work_once().await.unwrap();
    assert!(office.recovery().await.unwrap().is_some());
    resume(&office, None).await;
    assert_eq!((posts(&gateway), state(&office, PREMIUM).await), (1, State::Paid));
}

async fn what_people_did_in_the_gap_is_listed(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1", "P2"]).await;
    office.work_once().await.unwrap();
    let dump = dump(&office).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let correction = Correction { iban: Some(OTHER_IBAN.into()), ..Correction::default() };
    let correct = PolicyChange::Correct { correction: correction.into() };
    office.change_policy(&policy("P1"), None, &correct, "Ada Example has moved").await.unwrap();
    office.change_policy(&policy("P2"), None, &PolicyChange::Hold, "Asked").await.unwrap();
    office.work_at("2027-01-02T06:00:00Z").await;

    put_back(&mut office, &dump).await;
    office.clock.set(at("2027-01-03T06:00:00Z"));
    office.change_policy(&policy("P1"), None, &PolicyChange::Hold, "After the restore").await.unwrap();
    office.work_once().await.unwrap();
    resume(&office, None).await;
    let deeds = office.gap().await.unwrap().deeds;
    let steps: Vec<_> = deeds.iter().map(|deed| (&*deed.steps[0].id, &*deed.steps[0].text)).collect();
    assert_eq!(steps, [("P1", "The account was changed."), ("P2", "Collection was put on hold.")]);
    assert_eq!(deeds[0].at, at("2027-01-01T06:00:00Z"));
    for file in std::fs::read_dir(office.options().machine.data_dir().join("logbook")).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(!text.contains("Ada") && !text.contains(OTHER_IBAN), "{text}");
    }
}

const LOST: &str = "discrepancy-lost_acts-P1-1";

fn book(column: &str, premium: &str, value: &str) -> String {
    let header = "policy_id,holder,premium,starts_on,iban,mandate_id,mandate_signed_on";
    format!("{header},{column}\nP1,Ada Example,{premium},2027-01-01,{IBAN},M1,2026-12-01,{value}")
}

#[tokio::test]
async fn a_backup_with_a_zeroed_index_page_is_refused() {
    let mut office = Scratch::new(Database::Sqlite, &[]).await;
    office.issue(&["P1"]).await;
    let dump = dump(&office).await;
    let mut copy =
        <sqlx::SqliteConnection as sqlx::Connection>::connect(dump.to_str().unwrap()).await.unwrap();
    let sql = "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE type = 'index' AND tbl_name = 'todo'";
    let (page, size): (i64, i64) = sqlx::query_as(sql).fetch_one(&mut copy).await.unwrap();
    sqlx::Connection::close(copy).await.unwrap();
    let mut bytes = std::fs::read(&dump).unwrap();
    bytes[((page - 1) * size) as usize..][..size as usize].fill(0);
    std::fs::write(&dump, bytes).unwrap();

    office.close().await;
    let refusal = Office::restore(office.options().clone(), &dump, true, &|_, _| ()).await.unwrap_err();
    assert!(refusal.code == "BackupUnusable" && refusal.message.contains("damaged"), "{refusal}");
    put_back(&mut office, &dump).await;
    assert!(verified(&office).await.finding.unwrap().message.contains("damaged"));
}
