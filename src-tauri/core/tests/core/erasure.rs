//! Erasure is refused while anything can still happen, and then leaves nothing of the person in the store.

use crate::{
    recovery::with_a_bank,
    support::*,
    team::join,
    verify::{tamper, verified},
};
use owed_core::{
    domain::{Correction, Person},
    engine::{Role, store::sql::Value},
    slice::{Act, Action, Office},
    slices::{claims::NewClaim, policies::PolicyChange, runs::STARTING_RUNS},
    views::verify::Breach,
};
use owed_testkit::{
    bank::{empty_outbox, entry, statement},
    gateway::{FakeGateway, Kind, Reply, Status, webhook},
};

on_both_databases!(
    a_refusal_says_why_and_until_when_and_then_nothing_is_left,
    stored_bank_files_lose_this_person_and_no_other,
    only_her_own_entries_go_from_what_the_bank_said,
    nothing_new_begins_on_an_erased_policy,
    a_record_that_is_gone_without_an_erasure_is_found,
);

const HOLDER: &str = "Zoë Quillfeather";
const NEW_IBAN: &str = "FR1420041010050500013M02606";

async fn obstacle(office: &Office) -> String {
    office.erase(&[policy("P1")], true).await.unwrap_err().to_string()
}

async fn end(office: &Office, id: &str) {
    let on = "2027-01-31".parse().unwrap();
    office
        .change_policy(&policy(id), None, &PolicyChange::End { on }, "Quillfeather moved abroad")
        .await
        .unwrap();
}

/// All bytes of the embedded store's files, or of the server's files of the two tables, in lower case.
async fn stored(office: &Office) -> String {
    let mut bytes = Vec::new();
    if office.store().is_team() {
        let mut connection = office.store().database().write().await.unwrap();
        connection.execute("CHECKPOINT", &[]).await.unwrap();
        let files = "SELECT encode(pg_read_binary_file(pg_relation_filepath($1::text::regclass)), 'escape')";
        for table in ["records", "record_terms", "record_terms_pkey"] {
            bytes.extend(connection.fetch_text(files, &[Value::Text(table)]).await.unwrap().bytes());
        }
        // Long records are stored compressed.
        bytes.extend(
            connection.fetch_text("SELECT string_agg(body, '') FROM records", &[]).await.unwrap().bytes(),
        );
    } else {
        for name in ["owed.sqlite", "owed.sqlite-wal"] {
            // Closing a file drops this process's locks on it, so another one reads it.
            let copy = std::process::Command::new("cat")
                .arg(office.options().machine.data_dir().join(name))
                .output();
            bytes.extend(copy.unwrap().stdout);
        }
    }
    String::from_utf8_lossy(&bytes).to_lowercase()
}

async fn nothing_brings_the_holder_back(office: &Office) {
    let book = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &book,
        format!("policy_id,holder,premium,starts_on,iban\nP1,{HOLDER},90,2027-01-01,{NEW_IBAN}"),
    )
    .unwrap();
    assert_eq!(office.import_policies(book.path(), &Default::default(), &|_, _| ()).await.unwrap().closed, 1);
    let reinstated = office.change_policy(&policy("P1"), None, &PolicyChange::Hold, "Quillfeather").await;
    assert_eq!(reinstated.unwrap_err().code, "PersonErased");
}

async fn a_refusal_says_why_and_until_when_and_then_nothing_is_left(database: Database) {
    let gateway = FakeGateway::start();
    let office = Scratch::new(database, &gateway.environment()).await;
    let email = Some("zq@example.com".into());
    office
        .issue_to(
            &Person { holder: HOLDER.into(), iban: OTHER_IBAN.parse().ok(), email, ..Person::default() },
            &["P1"],
        )
        .await;
    // Enough others that the pages holding the person are split, which leaves copies behind.
    let others: Vec<String> = (2..150).map(|n| format!("P{n}")).collect();
    office.issue(&others.iter().map(String::as_str).collect::<Vec<_>>()).await;
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
    office.work_at("2027-01-01T06:00:00Z").await;
    assert!(obstacle(&office).await.starts_with("PolicyInForce: P1: the policy is in force."));
    end(&office, "P1").await;
    assert!(obstacle(&office).await.contains("in force until 31 Jan 2027"));
    office.pause(STARTING_RUNS, true, "").await.unwrap();
    office.work_at("2027-02-02T06:00:00Z").await;
    assert!(obstacle(&office).await.contains("collection-P1-2027-01 is still open"));

    let correction = Some(Correction { iban: Some(NEW_IBAN.into()), ..Correction::default() });
    let (premium, action) = (subject("collection-P1-2027-01"), &Action::retry(correction, false));
    office
        .act(Act { subject: &premium, seen: None, action, reason: "Spoke to Ms Quillfeather" })
        .await
        .unwrap();
    office.work_once().await.unwrap();

    let (address, _listening) = crate::rails::desk::listen(&office).await;
    for (id, key) in [("matched", "collection-P1-2027-01"), ("unmatched", "collection-P0-2027-01")] {
        let body = serde_json::json!({"id": id, "type": "charge.succeeded", "idempotency_key": key, "attempt": 2, "iban": NEW_IBAN});
        webhook(&body).deliver(address).await;
    }
    let action = &Action::named("settle");
    office
        .act(Act {
            subject: &subject("message-gateway-unmatched"),
            seen: None,
            action,
            reason: "Quillfeather's",
        })
        .await
        .unwrap();
    office.clock.set(at("2028-03-05T12:00:00Z"));
    assert!(obstacle(&office).await.contains("collection-P1-2027-01 can still come back until 5 Mar 2028"));

    office.clock.set(at("2028-03-06T12:00:00Z"));
    let secrets = ["quillfeather", "zq@example.com", &OTHER_IBAN.to_lowercase(), &NEW_IBAN.to_lowercase()];
    let (bytes, story, totals) =
        (stored(&office).await, office.story("P1").await, office.store().totals().await.unwrap());
    assert!(secrets.iter().all(|secret| bytes.contains(secret)));
    assert_eq!(office.erase(&[policy("P1")], false).await.unwrap_err().code, "ConfirmationRequired");
    assert_eq!(office.erase(&[policy("P1"), policy("P2")], true).await.unwrap_err().code, "PolicyInForce");
    let erased = office.erase(&[policy("P1")], true).await.unwrap();
    assert_eq!(erased.remains.len(), if office.store().is_team() { 2 } else { 1 }, "{erased:?}");

    nothing_brings_the_holder_back(&office).await;
    let bytes = stored(&office).await;
    assert_eq!(secrets.iter().find(|secret| bytes.contains(**secret)), None);
    assert!(bytes.contains("ada example"));
    assert_eq!(office.story("P1").await, [story, vec!["PolicyholderErased".into()]].concat());
    assert_eq!((office.store().totals().await.unwrap(), verified(&office).await.finding), (totals, None));
    assert!(office.report("2027-01".parse().unwrap()).await.unwrap().balanced);
}

async fn stored_bank_files_lose_this_person_and_no_other(database: Database) {
    let office = with_a_bank(
        database,
        &[("P1", HOLDER, OTHER_IBAN), ("P2", "Ada Example", IBAN), ("P3", "Ben Last", NEW_IBAN)],
    )
    .await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let file = empty_outbox(&office.bank_folders().await.unwrap().outbox.unwrap()).remove(0);
    let stray = "<TxDtls><RltdPties><Dbtr><Nm>ZOE QUILLFEATHER</Nm></Dbtr></RltdPties><RtrInf><Rsn><Cd>MD06</Cd></Rsn></RtrInf></TxDtls>";
    let answer = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&answer, statement(&[file.sum("255.00", 3), entry("12.00", "DBIT", stray)])).unwrap();
    office.import_bank_file(answer.path()).await.unwrap();
    for id in ["P1", "P2", "P3"] {
        end(&office, id).await;
    }
    office.work_at("2027-02-02T06:00:00Z").await;
    let case = office.dashboard(9).await.unwrap().needs_attention.items.remove(0);
    office.clock.set(at("2028-06-01T12:00:00Z"));

    assert!(obstacle(&office).await.contains(&format!("{}, which has the holder's name", case.id)));
    office
        .act(Act { subject: &case.subject, seen: None, action: &Action::named("settle"), reason: "Done" })
        .await
        .unwrap();

    // On a team store, an admin who does not own the tables.
    let admin = if office.store().is_team() {
        join(&office, "ada", &[Role::Admin]).await.office
    } else {
        office.office.clone()
    };
    let erased = admin.erase(&[policy("P1"), policy("P3")], true).await.unwrap();
    assert_eq!(erased.bank_files_redacted, 2);
    assert_eq!(erased.remains.iter().any(|text| text.contains("VACUUM")), office.store().is_team());

    let kept = office
        .store()
        .database()
        .read()
        .await
        .unwrap()
        .fetch_text("SELECT body FROM records WHERE body LIKE '%CstmrDrctDbtInitn%'", &[])
        .await
        .unwrap();
    assert!(
        kept.contains(IBAN)
            && kept.contains("MANDATE-P2")
            && kept.contains("erased --></PmtInf></CstmrDrctDbtInitn>")
    );
    office.erase(&[policy("P1"), policy("P2")], true).await.unwrap();
    let bytes = stored(&office).await;
    for secret in ["mandate-p", "ben last", &OTHER_IBAN.to_lowercase(), "zoe quillfeather", "ada example"] {
        assert!(!bytes.contains(secret), "{secret}");
    }
    assert_eq!(verified(&office).await.finding, None);
}

async fn a_record_that_is_gone_without_an_erasure_is_found(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.issue(&["P1"]).await;
    tamper(&office, &["DELETE FROM records"]).await;
    assert_eq!(verified(&office).await.finding.unwrap().breach, Breach::RecordMissing);
}

async fn erasable(database: Database, holder: &str) -> Scratch {
    let office = with_a_bank(database, &[("P1", holder, OTHER_IBAN)]).await;
    office.set_setting("default-rail", "rehearsal").await.unwrap();
    end(&office, "P1").await;
    office.work_at("2027-01-01T06:00:00Z").await;
    office.work_at("2027-02-02T06:00:00Z").await;
    office.clock.set(at("2028-06-01T12:00:00Z"));
    office
}

async fn only_her_own_entries_go_from_what_the_bank_said(database: Database) {
    let office = erasable(database, "Anna Berg").await;
    let stray = |(amount, name): (&str, &str)| {
        let details = format!(
            "<TxDtls><RltdPties><Dbtr><Nm>{name}</Nm></Dbtr></RltdPties><RtrInf><Rsn><Cd>MD06</Cd></Rsn></RtrInf></TxDtls>"
        );
        entry(amount, "DBIT", &details)
    };
    let answer = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&answer, statement(&[("12.00", "ANNA BERG"), ("13.00", "Anna Bergmann")].map(stray)))
        .unwrap();
    office.import_bank_file(answer.path()).await.unwrap();
    let cases = office.dashboard(9).await.unwrap().needs_attention.items;
    let hers = &cases.iter().find(|case| case.amount_cents == 1200).unwrap().subject;
    office
        .act(Act { subject: hers, seen: None, action: &Action::named("settle"), reason: "Done" })
        .await
        .unwrap();

    office.erase(&[policy("P1")], true).await.unwrap();
    let named = "SELECT lower(body) FROM records WHERE lower(body) LIKE '%anna berg%'";
    let left = office.store().database().read().await.unwrap().fetch::<(String,)>(named, &[]).await.unwrap();
    // The other's case, and her entry in the stored import.
    assert_eq!(left.len(), 2, "{left:?}");
    assert!(left.iter().all(|(body,)| !body.replace("anna bergmann", "").contains("anna berg")), "{left:?}");
    assert_eq!(verified(&office).await.finding, None);
}

async fn nothing_new_begins_on_an_erased_policy(database: Database) {
    let office = erasable(database, HOLDER).await;
    office.erase(&[policy("P1")], true).await.unwrap();
    let [claim_id, policy_id, amount, holder, iban] =
        ["C1", "P1", "10", HOLDER, OTHER_IBAN].map(String::from);
    let claim = NewClaim { claim_id, policy_id, amount, holder, iban, ..NewClaim::default() };
    assert_eq!(office.enter_claim(&claim).await.unwrap_err().code, "PersonErased");
    let subject = &subject("collection-P1-2027-01");
    for action in &[Action { amount_cents: Some(100), ..Action::named("pay-back") }, Action::named("note")] {
        let refusal = office.act(Act { subject, seen: None, action, reason: HOLDER }).await.unwrap_err();
        assert_eq!(refusal.code, "PersonErased");
    }
    let cancelled = office.cancel_policy(&policy("P1"), "2027-01-10".parse().ok(), HOLDER).await;
    assert_eq!(cancelled.unwrap_err().code, "PersonErased");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_frozen_file_and_its_backups_are_named_and_can_be_deleted() {
    let file = erasable(Database::Sqlite, HOLDER).await;
    let folder = file.options().machine.data_dir();
    let backup = file.store().back_up(None).await.unwrap();
    let another_s = folder.join("backups/owed-20270101T000000.000Z-daily.sqlite");
    Scratch::new(Database::Sqlite, &[]).await.store().back_up(Some(&another_s)).await.unwrap();
    file.close().await;
    let url = owed_testkit::postgres::scratch_database().await;
    let team = Office::move_to(file.options().clone(), &url, "", &|_, _| ()).await.unwrap().0.office;

    let erased = team.erase(&[policy("P1")], true).await.unwrap();
    assert!(
        erased.copies.contains(&backup) && erased.copies.contains(&folder.join("owed.sqlite")),
        "{erased:?}"
    );
    assert!(erased.remains.concat().contains(backup.to_str().unwrap()));
    assert_eq!(team.delete_copies(false).await.unwrap_err().code, "ConfirmationRequired");
    assert_eq!(team.delete_copies(true).await.unwrap(), erased.copies);
    assert!(erased.copies.iter().all(|copy| !copy.exists()) && another_s.exists());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn deleting_an_embedded_store_s_backups_leaves_a_new_one_without_her() {
    let office = erasable(Database::Sqlite, HOLDER).await;
    office.store().back_up(None).await.unwrap();
    office.erase(&[policy("P1")], true).await.unwrap();
    office.delete_copies(true).await.unwrap();
    let [backup] = &office.store().backups().unwrap()[..] else { panic!("one backup is left") };
    assert!(!String::from_utf8_lossy(&std::fs::read(&backup.path).unwrap()).contains("Quillfeather"));
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_store_s_files_are_their_owner_s_alone_also_in_an_older_store() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let files =
        ["", "-wal", "-shm"].map(|end| office.options().machine.data_dir().join(format!("owed.sqlite{end}")));
    let modes = || files.each_ref().map(|file| fs::metadata(file).unwrap().permissions().mode() & 0o777);
    assert_eq!(modes(), [0o600; 3]);
    files.iter().for_each(|file| fs::set_permissions(file, fs::Permissions::from_mode(0o644)).unwrap());
    office.reopen().await;
    assert_eq!(modes(), [0o600; 3]);
}
