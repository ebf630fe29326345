//! Verification finds what was done to a store behind Owed's back, and nothing else.

use crate::support::*;
use owed_core::{
    engine::{Decision, Executor, Facts, Family},
    payments::{Payout, TransferEvent},
    rails,
    slice::{Act, Action, Office},
    views::verify::{Breach, Finding, Verification},
};
use tokio_util::sync::CancellationToken;

on_both_databases!(
    a_sound_store_passes_unchanged_and_a_rebuild_gives_the_same_lists,
    others_writing_raise_no_alarm,
    an_edited_or_removed_event_is_found,
    an_edited_record_is_found_and_moves_no_money,
    a_removed_commit_is_found,
    a_removed_last_commit_is_found,
    damage_to_the_lists_is_found_and_rebuilt,
    damage_to_the_tags_is_found,
    events_that_break_a_promise_are_found,
    a_stated_refund_of_more_than_was_paid_is_found,
);

/// Two months of 60 policies with trouble of every kind, and a refund.
pub async fn troubled(database: Database) -> Scratch {
    let office = Scratch::new(database, &[]).await;
    office.set_setting("rehearsal.trouble-percent", "50").await.unwrap();
    let ids: Vec<String> = (1..=60).map(|n| format!("P{n}")).collect();
    office.issue(&ids.iter().map(String::as_str).collect::<Vec<_>>()).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    for id in ["P1", "P2", "P3", "P4"] {
        office.cancel_policy(&policy(id), None, "").await.unwrap();
    }
    for day in ["01-02", "01-08", "01-20", "02-01"] {
        office.work_at(&format!("2027-{day}T06:00:00Z")).await;
    }
    office
}

pub async fn verified(office: &Office) -> Verification {
    office.verify(None, &|_, _| {}).await.unwrap()
}

async fn found(office: &Office) -> Finding {
    verified(office).await.finding.expect("something is wrong")
}

/// Runs statements as the database's owner could, with the guards on the log taken off.
pub async fn tamper(office: &Office, statements: &[&str]) {
    let mut connection = office.store().database().write().await.unwrap();
    for table in ["events", "event_tags", "commits"] {
        let unguard = match office.store().is_team() {
            true => vec![format!("ALTER TABLE {table} DISABLE TRIGGER USER")],
            false => ["stay", "remain"].map(|name| format!("DROP TRIGGER IF EXISTS {table}_{name}")).into(),
        };
        for statement in unguard {
            connection.execute(&statement, &[]).await.unwrap();
        }
    }
    for statement in statements {
        connection.execute(statement, &[]).await.unwrap();
    }
}

async fn a_sound_store_passes_unchanged_and_a_rebuild_gives_the_same_lists(database: Database) {
    let office = troubled(database).await;
    let (head, totals) = (office.store().head().await.unwrap(), office.store().totals().await.unwrap());
    let first = verified(&office).await;
    assert_eq!((first.ok, &first.finding, first.events), (true, &None, head.position));
    assert!(first.listed_rows > 10);
    assert_eq!(office.store().head().await.unwrap(), head);

    office.rebuild(&|_, _| {}).await.unwrap();
    assert_eq!(office.store().totals().await.unwrap(), totals);
    office.work_at("2027-03-01T06:00:00Z").await;
    let later = office.verify(Some(&head.digest[..20].to_uppercase()), &|_, _| {}).await.unwrap();
    assert_eq!((later.finding, later.noted_position), (None, Some(head.position)));
    assert_eq!(office.verify(Some("abc"), &|_, _| {}).await.unwrap_err().code, "InvalidText");
}

async fn others_writing_raise_no_alarm(database: Database) {
    let (office, done) = (troubled(database).await, CancellationToken::new());
    let auditor = office.reopen().await;
    let work = async {
        for month in 3..=6 {
            office.work_at(&format!("2027-0{month}-01T06:00:00Z")).await;
        }
        done.cancel();
    };
    let audit = async {
        while !done.is_cancelled() {
            assert_eq!(verified(&auditor).await.finding, None);
        }
    };
    tokio::join!(work, audit);
}

async fn an_edited_or_removed_event_is_found(database: Database) {
    let office = troubled(database).await;
    let paid = office.timeline(&subject("collection-P9-2027-02")).await.unwrap()[0].position;
    tamper(
        &office,
        &[&format!("UPDATE events SET data = replace(data, '8500', '8400') WHERE position = {paid}")],
    )
    .await;
    let finding = found(&office).await;
    assert_eq!(finding.breach, Breach::ChainBroken);
    let commit = office.store().commits(paid - 1, 1).await.unwrap().remove(0);
    assert_eq!(finding.position, Some(commit.first_position));

    tamper(&office, &["DELETE FROM events WHERE position = 20"]).await;
    assert_eq!(found(&office).await.message, "Event 20 was removed.");
    tamper(&office, &["UPDATE commits SET actor = 'somebody else' WHERE last_position = 1"]).await;
    assert_eq!(found(&office).await.position, Some(1));
}

async fn a_removed_commit_is_found(database: Database) {
    let office = troubled(database).await;
    let commit = office.store().commits(100, 1).await.unwrap().remove(0);
    let (first, last) = (commit.first_position, commit.last_position);
    let events = format!("DELETE FROM events WHERE position BETWEEN {first} AND {last}");
    tamper(&office, &[&events, &format!("DELETE FROM commits WHERE last_position = {last}")]).await;
    let finding = found(&office).await;
    assert_eq!((finding.breach, finding.position), (Breach::ChainBroken, Some(first)));
}

async fn a_removed_last_commit_is_found(database: Database) {
    let office = troubled(database).await;
    office.set_setting("grace-hours", "48").await.unwrap();
    let head = office.store().head().await.unwrap();
    tamper(&office, &[&format!("DELETE FROM commits WHERE last_position = {}", head.position)]).await;
    let finding = found(&office).await;
    assert_eq!((finding.breach, finding.position), (Breach::ChainBroken, Some(head.position)));

    tamper(&office, &[&format!("DELETE FROM events WHERE position = {}", head.position)]).await;
    let finding = office.verify(Some(&head.digest), &|_, _| {}).await.unwrap().finding.unwrap();
    assert_eq!(finding.breach, Breach::NotedDigestMissing);
}

async fn damage_to_the_lists_is_found_and_rebuilt(database: Database) {
    let office = troubled(database).await;
    let case = office.dashboard(1).await.unwrap().needs_attention.items.remove(0).subject;
    let stray = |id: &str| format!("INSERT INTO todo (id, shelf, minus_cents) VALUES ('{id}', 1, 0)");
    let damage = [
        (format!("DELETE FROM todo WHERE id = '{case}'"), Breach::OwedVanished, Some(case.as_str())),
        (
            format!("UPDATE todo SET minus_cents = -1 WHERE id = '{case}'"),
            Breach::ListsDiffer,
            Some(case.as_str()),
        ),
        (
            "UPDATE todo SET next_at = next_at + 1 WHERE id = 'run:2027-03'".into(),
            Breach::ListsDiffer,
            Some("run:2027-03"),
        ),
        (stray("run:2027-01"), Breach::ListsDiffer, Some("run:2027-01")),
        (stray("payout:none"), Breach::ListsDiffer, Some("payout:none")),
        (stray("zebra"), Breach::ListsDiffer, Some("zebra")),
        ("UPDATE todo_totals SET amount_cents = amount_cents + 1".into(), Breach::ListsDiffer, None),
        ("INSERT INTO todo_totals VALUES (1, 'x', 1, 1)".into(), Breach::ListsDiffer, None),
    ];
    for (statement, breach, about) in damage {
        tamper(&office, &[&statement]).await;
        let finding = found(&office).await;
        assert_eq!(
            (finding.breach, finding.subject.as_ref().map(|tag| tag.as_str())),
            (breach, about),
            "{statement}"
        );
        office.rebuild(&|_, _| {}).await.unwrap();
        assert_eq!(verified(&office).await.finding, None);
    }
}

async fn damage_to_the_tags_is_found(database: Database) {
    let office = troubled(database).await;
    tamper(&office, &["INSERT INTO event_tags (tag, position) VALUES ('runs', 1)"]).await;
    assert_eq!(found(&office).await.breach, Breach::TagIndexWrong);
    tamper(&office, &["DELETE FROM event_tags WHERE tag = 'like:p7'"]).await;
    let (finding, issued) =
        (found(&office).await, office.timeline(&policy("P7").tag()).await.unwrap()[0].position);
    assert_eq!((finding.breach, finding.position), (Breach::TagIndexWrong, Some(issued)));
}

/// Chain and lists are sound here, as they would be if a rule of the program were wrong.
async fn events_that_break_a_promise_are_found(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.issue(&["P1", "P2", "P3"]).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let executor =
        Executor::new(office.store().clone(), office.clock.clone(), office.session().await.unwrap().actor);
    let (at, rail) = (at("2027-01-01T06:00:00Z"), rails::rehearsal::NAME);
    let paid = |attempt| TransferEvent::Paid { attempt, amount_cents: 8500, at, assumed: false };
    let again = TransferEvent::Requested { attempt: 2, rail, account: 1, amount_cents: 8500, at, ask_at: at };
    let wrongs = [
        ("P3", paid(1), Breach::MovedTwice, "was paid twice, and no case was opened"),
        ("P2", again, Breach::MovedTwice, "was requested after it was paid"),
        ("P1", paid(7), Breach::Unexplained, "never requested"),
    ];
    for (id, happened, breach, words) in wrongs {
        let event = happened.on(&subject(&format!("collection-{id}-2027-01")));
        executor.execute(|_: &Facts| Decision::record([event.clone()])).await.unwrap();
        let finding = found(&office).await;
        assert!(finding.breach == breach && finding.message.contains(words), "{finding:?}");
    }
}

async fn a_stated_refund_of_more_than_was_paid_is_found(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.set_setting("approvals", "off").await.unwrap();
    let book = tempfile::NamedTempFile::new().unwrap();
    let row = |id| format!("{id},Ada Example,85,2026-12-15,2027-01-14,{IBAN}");
    let header = "policy_id,holder,premium,starts_on,paid_until,iban";
    std::fs::write(&book, format!("{header}\n{}\n{}", row("P1"), row("P2"))).unwrap();
    office.import_policies(book.path(), &Default::default(), &|_, _| ()).await.unwrap();
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    office.work_once().await.unwrap();
    let action =
        &Action { amount_cents: Some(8500), account: Some(Default::default()), ..Action::named("refund") };
    office.act(Act { subject: &policy("P1").tag(), seen: None, action, reason: "By phone" }).await.unwrap();
    office.work_once().await.unwrap();
    let state = office.row(&subject("payout-refund-P1-outside")).await.unwrap().state;
    assert_eq!((state, verified(&office).await.finding), (owed_core::engine::store::State::Paid, None));

    let (at, rail, amount_cents) = (at("2026-12-20T12:00:00Z"), rails::rehearsal::NAME, 8501);
    let payout = Payout {
        policy: policy("P2"),
        amount_cents,
        currency: "EUR".parse().unwrap(),
        due_at: at,
        late_at: at,
        rail: None,
        account: Some(1),
        account_changed: false,
        asked: Vec::new(),
        premium: None,
    };
    let sent = TransferEvent::Requested { attempt: 1, rail, account: 1, amount_cents, at, ask_at: at };
    let events =
        [TransferEvent::RefundStated(payout), sent].map(|it| it.on(&subject("payout-refund-P2-outside")));
    let executor =
        Executor::new(office.store().clone(), office.clock.clone(), office.session().await.unwrap().actor);
    executor.execute(|_: &Facts| Decision::record(events.clone())).await.unwrap();
    let finding = found(&office).await;
    assert_eq!((finding.breach, finding.subject), (Breach::MovedTwice, Some(policy("P2").tag())));
}

async fn an_edited_record_is_found_and_moves_no_money(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.issue(&["P1", "P2"]).await;
    let record = office.timeline(&policy("P1").tag()).await.unwrap()[0].position;
    let unguard = if office.store().is_team() { " ON records" } else { "" };
    let edit = format!(
        "UPDATE records SET body = replace(body, '{IBAN}', '{OTHER_IBAN}') WHERE position = {record}"
    );
    for statement in [format!("DROP TRIGGER records_stay{unguard}"), edit] {
        office.store().database().write().await.unwrap().execute(&statement, &[]).await.unwrap();
    }
    let finding = found(&office).await;
    assert_eq!((finding.breach, finding.subject), (Breach::RecordEdited, Some(policy("P1").tag())));
    office.clock.set(at("2027-01-01T06:00:00Z"));
    office.reopen().await.work_once().await.unwrap();
    assert_eq!(office.story("collection-P1-2027-01").await, ["PremiumFellDue", "RowStalled"]);
    assert!(office.story("collection-P2-2027-01").await.contains(&"PremiumCollected".into()));

    // With a digest to match, it is the chain that no longer holds.
    let salted = format!("SELECT salt || body FROM records WHERE position = {record}");
    let salted = office.store().database().read().await.unwrap().fetch_text(&salted, &[]).await.unwrap();
    let digest = hex::encode(&<sha2::Sha256 as sha2::Digest>::digest(salted)[..16]);
    tamper(&office, &[&format!("UPDATE records SET digest = '{digest}' WHERE position = {record}")]).await;
    assert_eq!(found(&office).await.breach, Breach::ChainBroken);
}

#[tokio::test]
async fn a_record_from_an_older_store_is_sealed_once_and_no_other_later() {
    let folder = tempfile::tempdir().unwrap();
    let older = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cli/releases/0.1.0/sqlite/owed.sqlite");
    std::fs::copy(older, folder.path().join("owed.sqlite")).unwrap();
    let machine = owed_core::machine::Machine::with_environment(folder.path(), []).unwrap();
    let office = Office::open(owed_core::slice::Options::new(machine)).await.unwrap();
    assert_eq!(verified(&office).await.finding, None);
    let replace = "REPLACE INTO records (position, body) SELECT position, replace(body, 'DE', 'NL') FROM records LIMIT 1";
    tamper(&office, &[replace]).await;
    assert_eq!(
        found(&Office::open(office.options().clone()).await.unwrap()).await.breach,
        Breach::RecordEdited
    );
}
