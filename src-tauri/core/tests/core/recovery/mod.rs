//! A store that has gone back in time sends nothing a second time.

mod gap;
mod stripe;

use crate::{
    rails::desk::{cases, listen, retry, state, times},
    support::*,
    verify::verified,
};
use owed_core::{
    domain::{Correction, Person},
    engine::{
        Decision, Facts, Family, drain,
        store::{Location, State},
    },
    payments::{
        COLLECTING, PAYING_OUT,
        bank::bank_file::{self, BankFileEvent},
    },
    slice::{Act, Action, Office},
    slices::{bank_files::BankFileState, policies::PolicyChange},
    views::{health::ConcernCode, verify::Breach},
};
use owed_testkit::{
    bank::{CREDITOR, empty_outbox},
    gateway::{FakeGateway, Kind, Outage, Reply, Status, webhook},
};
use serde_json::json;
use std::{path::PathBuf, process::Command};

on_both_databases!(
    a_run_that_was_lost_whole_is_found_at_the_gateway,
    attempts_that_the_store_never_saw_are_caught_up_with,
    a_store_that_has_grown_past_the_mark_is_noticed,
    nothing_is_sent_until_the_rail_has_answered,
    a_run_that_was_brought_forward_is_traced_too,
    sepa_waits_for_a_person_s_word,
    a_bank_file_that_may_have_left_stays,
    a_file_whose_staged_copy_is_gone_can_be_withdrawn,
    a_file_that_was_taken_in_the_gap_is_seen_to_be_taken_again,
    a_late_success_does_not_pay_a_premium_that_came_back_in_the_gap,
);

/// As an administrator would take it, with no help from Owed in putting it back.
async fn dump(office: &Scratch) -> PathBuf {
    let path = office.options().machine.data_dir().join("dump");
    match office.options().location() {
        Location::Embedded(_) => _ = office.back_up(Some(&path)).await.unwrap(),
        Location::Postgres(url) => assert!(
            Command::new("pg_dump").args(["-Fc", "-d", &url, "-f"]).arg(&path).status().unwrap().success()
        ),
    }
    path
}

async fn put_back(office: &mut Scratch, dump: &PathBuf) {
    office.store().close().await;
    match office.options().location() {
        Location::Embedded(file) => _ = std::fs::copy(dump, file).unwrap(),
        Location::Postgres(url) => assert!(
            Command::new("pg_restore")
                .args(["--clean", "-1", "-d", &url])
                .arg(dump)
                .status()
                .unwrap()
                .success()
        ),
    }
    office.office = office.reopen().await;
}

async fn resume(office: &Scratch, bank_files_went_out: Option<bool>) {
    office.resume_after_restore(bank_files_went_out, "Checked", true).await.unwrap();
    office.work_once().await.unwrap();
}

fn posts(gateway: &FakeGateway) -> usize {
    gateway.calls().iter().filter(|call| call.body.is_some()).count()
}

/// One pass without updating the high-water mark afterwards, as when a worker is killed right after a call.
async fn one_pass(office: &Office) {
    let worker = office.worker().unwrap();
    for processor in &worker.processors {
        _ = drain(processor, &worker.executor, &Default::default()).await;
    }
}

async fn a_run_that_was_lost_whole_is_found_at_the_gateway(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1", "P2"]).await;
    let dump = dump(&office).await;
    office.issue(&["P3"]).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    office.work_at("2027-01-02T06:00:00Z").await;
    assert_eq!(posts(&gateway), 4);

    put_back(&mut office, &dump).await;
    assert_eq!(verified(&office).await.finding.unwrap().breach, Breach::StoreWentBack);
    assert_eq!(
        office
            .health()
            .await
            .unwrap()
            .concerns
            .iter()
            .filter(|it| it.code == ConcernCode::StoreWentBack)
            .count(),
        1
    );
    office.work_at("2027-01-03T06:00:00Z").await;
    let recovery = office.recovery().await.unwrap().unwrap();
    assert_eq!((recovery.restored_to, recovery.to_ask), (at("2026-12-20T12:00:00Z"), vec![]));
    assert!(recovery.paused.contains(&COLLECTING) && recovery.paused.contains(&PAYING_OUT));
    assert_eq!(state(&office, "collection-P2-2027-01").await, State::Paid);

    assert_eq!(
        office.resume_after_restore(None, "Checked", false).await.unwrap_err().code,
        "ConfirmationRequired"
    );
    resume(&office, None).await;
    // What was lost is entered again only now, and a new policy with it.
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    let book = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&book, "policy_id,holder,premium,starts_on\nP3,Ada,85,2027-01-01\nP4,Ben,85,2027-01-01")
        .unwrap();
    office.import_policies(book.path(), &Default::default(), &|_, _| ()).await.unwrap();
    office.work_at("2027-01-04T06:00:00Z").await;
    for id in ["payout-refund-P1-2027-01", "collection-P3-2027-01", "collection-P4-2027-01"] {
        assert_eq!((state(&office, id).await, gateway.posts(id)), (State::Paid, 1), "{id}");
    }

    let calls = gateway.calls().len();
    office.work_at("2027-02-01T06:00:00Z").await;
    assert_eq!((posts(&gateway), gateway.calls().len() - calls), (8, 3), "a later run needs no look-ups");
    assert_eq!((office.recovery().await.unwrap(), verified(&office).await.finding), (None, None));
}

async fn attempts_that_the_store_never_saw_are_caught_up_with(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    let (failed, rejected) =
        (Reply::Is(Status::Failed("technical_error")), Reply::Is(Status::Rejected("account_closed")));
    office.issue_apart(&["P1", "P2", "P3", "P4", "P5", "P6"]).await;
    gateway.script(Kind::Charge, "P1", [failed, failed, failed]);
    gateway.script(Kind::Charge, "P2", [rejected]);
    gateway.script(Kind::Charge, "P3", [failed, Reply::Is(Status::Pending)]);
    gateway.script(Kind::Charge, "P6", [rejected, failed]);
    office.work_at("2027-01-01T06:00:00Z").await;
    let dump = dump(&office).await;

    let correction = Some(Correction { iban: Some(OTHER_IBAN.into()), ..Correction::default() });
    let action = &Action::retry(correction, false);
    office
        .act(Act { subject: &subject("collection-P2-2027-01"), seen: None, action, reason: "By phone" })
        .await
        .unwrap();
    gateway.settle("collection-P4-2027-01", Status::Returned("disputed"));
    let returned = gateway.settle("collection-P5-2027-01", Status::Returned("insufficient_funds"));
    let (address, listening) = crate::rails::desk::listen(&office).await;
    returned.deliver(address).await;
    drop(listening);
    for now in ["2027-01-01T07:00:00Z", "2027-01-01T11:00:00Z"] {
        office.work_at(now).await;
    }
    gateway.settle("collection-P3-2027-01", Status::Succeeded);
    office.work_at("2027-01-07T06:00:00Z").await;
    office
        .act(Act { subject: &subject("collection-P6-2027-01"), seen: None, action, reason: "By phone" })
        .await
        .unwrap();
    office.work_once().await.unwrap();
    let sent = posts(&gateway);

    put_back(&mut office, &dump).await;
    office.work_once().await.unwrap();
    let mut rows = Vec::new();
    for number in 1..=6 {
        let row = office.row(&subject(&format!("collection-P{number}-2027-01"))).await.unwrap();
        rows.push((row.state, row.attempts));
    }
    use State::*;
    assert_eq!(
        rows,
        [(NeedsAttention, 3), (Paid, 2), (Paid, 2), (NeedsAttention, 1), (Paid, 2), (Retrying, 2)]
    );
    resume(&office, None).await;
    // Two cases are premiums, and two are the accounts that P2 and P6 were given in the gap.
    assert_eq!((posts(&gateway), office.dashboard(9).await.unwrap().needs_attention.count), (sent, 4));

    let correction = Correction { iban: Some("AT611904300234573201".into()), ..Correction::default() };
    let correct = PolicyChange::Correct { correction: correction.into() };
    office.change_policy(&policy("P6"), None, &correct, "Entered again").await.unwrap();
    assert_eq!(office.dashboard(9).await.unwrap().needs_attention.count, 3);
    // The gateway fails the test if a number is used again with another account.
    office.work_at("2027-01-08T06:00:00Z").await;
    assert_eq!(
        gateway.attempts().last().map(|last| (last.attempt, last.status)),
        Some((3, Status::Succeeded))
    );
    assert_eq!(verified(&office).await.finding, None);
}

async fn a_store_that_has_grown_past_the_mark_is_noticed(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1"]).await;
    let dump = dump(&office).await;
    office.clock.set(at("2027-01-01T06:00:00Z"));
    one_pass(&office).await;
    let marked = office.store().head().await.unwrap().position;

    put_back(&mut office, &dump).await;
    office.clock.set(at("2027-01-01T09:00:00Z"));
    for hours in 1..=20 {
        office.set_setting("grace-hours", &hours.to_string()).await.unwrap();
    }
    assert!(office.store().head().await.unwrap().position > marked);
    one_pass(&office).await;
    assert_eq!(posts(&gateway), 1);
    office.work_at("2027-01-01T10:00:00Z").await;
    assert_eq!(office.recovery().await.unwrap().unwrap().restored_to, at("2026-12-20T12:00:00Z"));
    resume(&office, None).await;
    assert_eq!((posts(&gateway), state(&office, "collection-P1-2027-01").await), (1, State::Paid));
}

async fn nothing_is_sent_until_the_rail_has_answered(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1"]).await;
    let dump = dump(&office).await;
    office.work_at("2027-01-01T06:00:00Z").await;

    put_back(&mut office, &dump).await;
    gateway.set_outage(Some(Outage::Http(500)));
    assert_eq!(office.work_once().await.unwrap_err().code, "RailUnavailable");
    office.resume_after_restore(None, "In a hurry", true).await.unwrap();
    assert_eq!(office.work_once().await.unwrap_err().code, "RailUnavailable");
    assert_eq!(state(&office, "collection-P1-2027-01").await, State::Open);
    gateway.set_outage(None);
    office.work_at("2027-01-01T07:00:00Z").await;
    assert_eq!((posts(&gateway), state(&office, "collection-P1-2027-01").await), (1, State::Paid));
}

async fn a_run_that_was_brought_forward_is_traced_too(database: Database) {
    let (gateway, period) = (FakeGateway::start(), "2027-01".parse().unwrap());
    let mut office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1"]).await;
    let dump = dump(&office).await;
    office.start_run(period, Some("Holidays")).await.unwrap();
    office.work_once().await.unwrap();

    put_back(&mut office, &dump).await;
    office.work_once().await.unwrap();
    resume(&office, None).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    assert_eq!((posts(&gateway), state(&office, "collection-P1-2027-01").await), (1, State::Paid));
}

async fn a_late_success_does_not_pay_a_premium_that_came_back_in_the_gap(database: Database) {
    for attempt in [None, Some(1)] {
        let (gateway, premium) = (FakeGateway::start(), "collection-P1-2027-01");
        let mut office = Scratch::new(database, &gateway.environment()).await;
        office.issue(&["P1"]).await;
        gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Succeeded), Reply::Is(Status::Pending)]);
        let dump = dump(&office).await;
        office.work_at("2027-01-01T06:00:00Z").await;
        let (address, listening) = listen(&office).await;
        gateway.settle(premium, Status::Returned("insufficient_funds")).deliver(address).await;
        drop(listening);
        office.work_at("2027-01-07T06:00:00Z").await;
        assert_eq!(posts(&gateway), 2);

        put_back(&mut office, &dump).await;
        office.work_once().await.unwrap();
        resume(&office, None).await;
        let (address, _guard) = listen(&office).await;
        let late = json!({"id": "evt_late", "type": "charge.succeeded", "idempotency_key": premium, "attempt": attempt});
        assert_eq!(webhook(&late).deliver(address).await, 200);
        assert_eq!(state(&office, premium).await, State::Pending);

        gateway.settle(premium, Status::Failed("insufficient_funds"));
        office.work_at("2027-01-07T08:00:00Z").await;
        assert_eq!((state(&office, premium).await, verified(&office).await.finding), (State::Retrying, None));
    }
}

#[tokio::test]
async fn nothing_is_sent_while_the_mark_cannot_be_written() {
    let gateway = FakeGateway::start();
    let office = Scratch::new(Database::Sqlite, &gateway.environment()).await;
    office.issue(&["P1"]).await;
    let in_the_way = office.options().machine.data_dir().join("high-water");
    std::fs::write(&in_the_way, "").unwrap();
    office.clock.set(at("2027-01-01T06:00:00Z"));
    one_pass(&office).await;
    assert_eq!((posts(&gateway), office.work_once().await.unwrap_err().code), (0, "HighWaterUnavailable"));
    std::fs::remove_file(in_the_way).unwrap();
    office.work_once().await.unwrap();
    assert_eq!((posts(&gateway), office.recovery().await.unwrap()), (1, None));
}

#[tokio::test]
async fn a_second_machine_does_not_pause_the_store_again() {
    let (mut office, elsewhere) = (Scratch::new(Database::Postgres, &[]).await, tempfile::tempdir().unwrap());
    let machine =
        owed_core::machine::Machine::with_environment(elsewhere.path(), Vec::<(&str, String)>::new())
            .unwrap();
    let options = owed_core::slice::Options { machine, ..office.options().clone() };
    office.issue(&["P1"]).await;
    let dump = dump(&office).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    Office::open(options.clone()).await.unwrap().work_once().await.unwrap();

    put_back(&mut office, &dump).await;
    office.work_once().await.unwrap();
    resume(&office, None).await;
    Office::open(options).await.unwrap().work_once().await.unwrap();
    assert_eq!(office.recovery().await.unwrap(), None);
}

pub async fn with_a_bank(database: Database, people: &[(&str, &str, &str)]) -> Scratch {
    let office = Scratch::new(database, &[]).await;
    for (key, value) in CREDITOR {
        office.set_setting(key, value).await.unwrap();
    }
    for &(id, holder, iban) in people {
        let (mandate_id, mandate_signed_on) = (Some(format!("MANDATE-{id}")), "2026-12-01".parse().ok());
        let person = Person {
            holder: holder.into(),
            iban: iban.parse().ok(),
            mandate_id,
            mandate_signed_on,
            ..Person::default()
        };
        office.issue_to(&person, &[id]).await;
    }
    office
}

async fn files_taken(office: &Office) -> usize {
    empty_outbox(&office.bank_folders().await.unwrap().outbox.unwrap()).len()
}

async fn sepa_waits_for_a_person_s_word(database: Database) {
    for went_out in [true, false] {
        let mut office = with_a_bank(database, &[("P1", "Ada Example", IBAN)]).await;
        let dump = dump(&office).await;
        office.work_at("2027-01-01T06:00:00Z").await;
        assert_eq!(files_taken(&office).await, 1);

        put_back(&mut office, &dump).await;
        office.work_once().await.unwrap();
        assert_eq!(
            office.resume_after_restore(None, "Checked", true).await.unwrap_err().code,
            "BankFilesUnconfirmed"
        );
        office.pause(COLLECTING, false, "").await.unwrap();
        office.work_once().await.unwrap();
        assert_eq!(files_taken(&office).await, 0);

        resume(&office, Some(went_out)).await;
        assert_eq!(files_taken(&office).await, usize::from(!went_out));
        if went_out {
            let case = office.dashboard(9).await.unwrap().needs_attention.items.remove(0);
            assert_eq!((case.reason.as_deref(), case.outcome_unknown), (Some("sent_before_restore"), true));
            let action = &Action::retry(None, true);
            office
                .act(Act { subject: &case.subject, seen: None, action, reason: "It is in no file" })
                .await
                .unwrap();
            office.work_once().await.unwrap();
            assert_eq!(files_taken(&office).await, 1);
        }
        assert_eq!(verified(&office).await.finding, None);
    }
}

async fn a_file_that_was_taken_in_the_gap_is_seen_to_be_taken_again(database: Database) {
    let mut office = with_a_bank(database, &[("P1", "Ada Example", IBAN)]).await;
    let file = async |office: &Office| office.bank_files(None, 9).await.unwrap().items[0].state;
    office.work_at("2027-01-01T06:00:00Z").await;
    let dump = dump(&office).await;
    assert_eq!(files_taken(&office).await, 1);
    office.work_once().await.unwrap();
    assert_eq!(file(&office).await, BankFileState::Taken);

    put_back(&mut office, &dump).await;
    assert_eq!(file(&office).await, BankFileState::InOutbox);
    office.work_once().await.unwrap();
    resume(&office, Some(true)).await;
    assert_eq!((file(&office).await, files_taken(&office).await), (BankFileState::Taken, 0));
}

async fn a_bank_file_that_may_have_left_stays(database: Database) {
    let mut office = with_a_bank(database, &[("P1", "Ada Example", IBAN)]).await;
    let outbox = owed_core::rails::sepa::settings::USE_OUTBOX.key;
    office.set_setting(outbox, "off").await.unwrap();
    office.work_at("2027-01-01T06:00:00Z").await;
    office.set_setting(outbox, "on").await.unwrap();
    let dump = dump(&office).await;
    one_pass(&office).await;
    assert_eq!(files_taken(&office).await, 1);

    put_back(&mut office, &dump).await;
    one_pass(&office).await;
    resume(&office, Some(true)).await;
    assert_eq!(files_taken(&office).await, 0);
    let file = office.store().subjects_tagged(&bank_file::register(), i64::MAX).await.unwrap().remove(0);
    let saved = office.save_bank_file(&file, office.options().machine.data_dir()).await;
    assert_eq!(saved.unwrap_err().code, "BankFileMayHaveLeft");
    office.mark_bank_file_uploaded(&file).await.unwrap();
    assert_eq!(state(&office, "collection-P1-2027-01").await, State::Pending);
}

async fn a_file_whose_staged_copy_is_gone_can_be_withdrawn(database: Database) {
    for (went_out, now) in [(true, "2027-01-02T06:00:00Z"), (false, "2027-02-01T00:00:00Z")] {
        let mut office = with_a_bank(database, &[("P1", "Ada Example", IBAN)]).await;
        office.set_setting(owed_core::rails::sepa::settings::USE_OUTBOX.key, "off").await.unwrap();
        office.work_at("2027-01-01T06:00:00Z").await;
        let file = office.bank_files(None, 1).await.unwrap().items.remove(0).subject;
        let staged =
            |_: &Facts| Decision::record([BankFileEvent::BankFileStaged { token: "gone".into() }.on(&file)]);
        office.worker().unwrap().executor.execute(staged).await.unwrap();
        assert_eq!(
            office.withdraw_bank_file(&file, "Stuck", true).await.unwrap_err().code,
            "BankFileHasLeft"
        );
        let dump = dump(&office).await;
        office.issue(&["P2"]).await;
        office.work_once().await.unwrap();

        put_back(&mut office, &dump).await;
        office.work_at(now).await;
        resume(&office, Some(went_out)).await;
        let unasked = office.withdraw_bank_file(&file, "The bank has none", false).await;
        assert_eq!(unasked.unwrap_err().code, "ConfirmationRequired");
        office.withdraw_bank_file(&file, "The bank has none", true).await.unwrap();
        assert_eq!(office.row(&file).await.unwrap().state, State::Withdrawn);
    }
}
