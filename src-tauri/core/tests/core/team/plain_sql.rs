//! What each role can and cannot do with psql.

use super::*;
use owed_core::slices::settings::StoreKind;
use owed_testkit::postgres::{psql, scratch_database};

const HEAD: &str = "(SELECT max(last_position) FROM commits)";

fn commit(actor: &str, automation: &str, first: i64, last: i64) -> String {
    format!(
        "INSERT INTO commits (first_position, last_position, at, actor, automation, digest) \
         VALUES ({HEAD} + {first}, {HEAD} + {last}, extract(epoch FROM now()), {actor}, {automation}, '');"
    )
}

/// One event in a commit of its own. The arguments may hold escapes such as `\x1e`.
fn record(name: &str, subject: &str, tags: &str, data: &str) -> String {
    commit("session_user", "NULL", 1, 1) + &event(name, subject, tags, data)
}

fn event(name: &str, subject: &str, tags: &str, data: &str) -> String {
    format!("INSERT INTO events VALUES ({HEAD}, E'{name}', E'{subject}', E'{tags}', E'{data}');")
}

fn note() -> String {
    event("CaseNoted", "policy:P1", "", "{}")
}

/// Goes through every check that a commit meets, and leaves nothing behind.
async fn tried(url: &str, sql: &str) -> Result<u64, String> {
    psql(url, &format!("BEGIN; {sql}; SET CONSTRAINTS ALL IMMEDIATE; ROLLBACK")).await
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn each_role_records_just_the_events_that_their_families_declare_for_it() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    for role in [Role::Staff, Role::Supervisor, Role::Admin, Role::Worker] {
        let person = join(&owner, "ada", &[role]).await;
        let actor = person.session().await.unwrap().actor;
        let families = &owed_core::registry::APPLICATION.families;
        for kind in families.kinds() {
            let subject = format!("{}:x", families.subjects_of(kind)[0]);
            let outcome =
                tried(&person.url, &record(kind.name, &subject, "", r#"{"login":"x","roles":[]}"#)).await;
            let refusal = format!("{} may not record {}", person.login, kind.name);
            let no_case = matches!(kind.name, "CaseSettledElsewhere" | "CaseWrittenOff")
                .then(|| format!("{subject} is no case, so it cannot be closed as one"));
            let refused = actor.require(kind.by).err().map(|_| refusal);
            assert_eq!(outcome.err(), refused.clone().or(no_case), "{role}");
            let astray = tried(&person.url, &record(kind.name, "other:x", "", "{}")).await.unwrap_err();
            assert!(refused.is_some() || astray.contains("belongs to a"), "{astray}");
        }
        person.close().await;
    }
}

/// A statement, who may run it, and what the others are told.
#[expect(clippy::too_many_lines, reason = "a table")]
fn statements(login: &str) -> Vec<(String, &'static str, &'static str)> {
    let (own, noted) = (commit("session_user", "NULL", 1, 1), record("CaseNoted", "policy:P1", "", "{}"));
    let grant = format!(r#"{{"login":"{login}","roles":["admin","worker"]}}"#);
    let people = "staff supervisor admin";
    let mut all = vec![
        ("SELECT * FROM events, commits, records, todo LIMIT 1".into(), "staff supervisor admin worker", ""),
        (format!("{noted} INSERT INTO records VALUES ({HEAD}, '{{}}')"), people, "may not record"),
        (commit("'postgres'", "NULL", 1, 1) + &note(), "", "somebody else"),
        (
            commit("session_user", "'runs'", 1, 1) + &event("RowStalled", "run:x", "", "{}"),
            "worker",
            "as an automation",
        ),
        (
            commit("session_user", "NULL", 2, 2) + &event("PremiumHeld", "collection:x", "", "{}"),
            "",
            "without a gap",
        ),
        (commit("session_user", "NULL", -1, -1), "", "without a gap"),
        (commit("session_user", "NULL", 1, 0), "", "must hold its events"),
        (own.clone(), "", "must hold its events"),
        (note().replace(HEAD, &format!("{HEAD} + 1")), "", "same transaction"),
        (record("PremiumHeld", "collection:x", "of:P1", "{}"), "admin worker", "no such tag"),
        (record("PolicyIssued", "policy:x", "like:x", "{}"), "staff supervisor admin worker", ""),
        (record("PolicyHeld", "policy:x", "", "{}"), people, "may not record"),
        (record("Invented", "x", "", "{}"), "", "does not know that event type"),
        (record("PremiumHeld", "payout:x", "", "{}"), "", "belongs to a collection"),
        (
            commit("session_user", "NULL", 1, 2) + &event("PremiumHeld", "collection:x", "", "{}"),
            "",
            "its events",
        ),
        (record("MemberRolesChanged", "team", "", &grant), "admin", "may not record"),
        (
            format!(
                "CREATE TEMP TABLE members AS SELECT '{login}'::text AS login, '{{admin}}'::text[] AS roles; {}",
                record("SettingChanged", "settings", "", "{}")
            ),
            "admin",
            "may not record",
        ),
        (format!("SELECT set_roles('{login}', '{{admin}}')"), "", "permission denied"),
        (format!("SELECT create_login('{login}x')"), "admin", "admin role"),
        ("INSERT INTO event_tags VALUES ('schedule', 1)".into(), "", "permission denied"),
        ("DELETE FROM records; DELETE FROM record_terms".into(), "admin", "permission denied"),
        ("INSERT INTO records VALUES (1, '{\"person\":{}}')".into(), "", "row-level security"),
        ("INSERT INTO records VALUES (1, '{\"raw\":\"\",\"person\":{}}')".into(), "", "row-level security"),
        ("INSERT INTO records VALUES (1, '{\"raw\":\"redacted\"}')".into(), "", "row-level security"),
        ("INSERT INTO record_terms VALUES ('ada', 1)".into(), "admin", "row-level security"),
        (
            "INSERT INTO todo (id, shelf, minus_cents) VALUES ('x', 0, 0)".into(),
            "admin worker",
            "row-level security",
        ),
        ("INSERT INTO todo_totals VALUES (0, '', 1, 1)".into(), "admin", "row-level security"),
        ("TRUNCATE todo, todo_totals".into(), "admin", "permission denied"),
        ("INSERT INTO pulses VALUES ('worker/x', 0, '')".into(), "admin worker", "permission denied"),
        ("ALTER TABLE events DISABLE TRIGGER USER".into(), "", "must be owner"),
        ("SET session_replication_role = replica".into(), "", "permission denied"),
        ("UPDATE records SET body = '{}'".into(), "", "permission denied"),
        ("TRUNCATE records".into(), "", "permission denied"),
    ];
    let columns = [
        ("events", "data"),
        ("event_tags", "tag"),
        ("commits", "actor"),
        ("members", "login"),
        ("event_kinds", "type"),
        ("deleted_records", "digest"),
    ];
    for (table, column) in columns {
        let changes = [
            format!("UPDATE {table} SET {column} = ''"),
            format!("DELETE FROM {table}"),
            format!("TRUNCATE {table}"),
        ];
        all.extend(changes.map(|sql| (sql, "", "permission denied")));
    }
    for framing in ["\\x1d", "\\x1e", "\\x1f"] {
        let held = record("PremiumHeld", "collection:x", "", "{}");
        let framed = [
            record(&format!("PremiumHeld{framing}"), "collection:x", "", "{}"),
            record("PremiumHeld", &format!("collection:{framing}"), "", "{}"),
            record("PremiumHeld", "collection:x", "", &format!("{framing}\\x1e")),
            record("PremiumHeld", "collection:x", &format!("{framing}\\x1e"), "{}"),
            format!("{held} INSERT INTO records VALUES ({HEAD}, E'{framing}')"),
        ];
        all.extend(framed.map(|sql| (sql, "", "control")));
    }
    all
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn every_statement_is_run_or_refused_for_every_role() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    for role in [Role::Staff, Role::Supervisor, Role::Admin, Role::Worker] {
        let person = join(&owner, "ada", &[role]).await;
        owner.issue(&[&format!("{role}-1"), &format!("{role}-2")]).await;
        for (sql, who, told) in statements(&person.login) {
            match (tried(&person.url, &sql).await, who.split(' ').any(|name| name == role.to_string())) {
                (Ok(_), true) => {}
                (Err(refusal), false) if refusal.contains(told) => {}
                (outcome, _) => panic!("{role}: {sql}: {outcome:?}"),
            }
        }
        person.close().await;
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn staff_cannot_take_a_row_off_a_list_without_an_event_about_it() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    owner.issue(&["P1", "P2"]).await;
    let staff = join(&owner, "ada", &[Role::Staff]).await;
    for sql in ["DELETE FROM todo", "UPDATE todo SET queue = NULL", "DELETE FROM todo_totals"] {
        assert_eq!(tried(&staff.url, sql).await, Ok(0), "{sql}");
    }
    let inserts = 2;
    let with_a_note = record("CaseNoted", "policy:P1", "", "{}") + "DELETE FROM todo";
    assert_eq!(tried(&staff.url, &with_a_note).await, Ok(inserts + 1));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_live_store_takes_no_commit_from_another_time() {
    let scratch = Scratch::new(Database::Sqlite, &[]).await;
    let database_url = Some(scratch_database().await);
    let options = Options { database_url, ..Options::new(scratch.options().machine.clone()) };
    let owner = Office::create(options, StoreKind::Live).await.unwrap();
    let staff = join(&owner, "ada", &[Role::Staff]).await;
    let noted = record("CaseNoted", "policy:P1", "", "{}");
    assert_eq!(tried(&staff.url, &noted).await, Ok(2));
    for shifted in ["now() - interval '1 hour'", "now() + interval '1 hour'"] {
        let refusal = tried(&staff.url, &noted.replace("now()", shifted)).await.unwrap_err();
        assert!(refusal.contains("its own time"), "{refusal}");
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_database_s_copy_of_the_declarations_is_renewed_when_the_owner_opens_the_store() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    owner.issue(&["P1"]).await;
    let staff = join(&owner, "ada", &[Role::Staff]).await;
    let url = owner.options().database_url.clone().unwrap();
    psql(&url, "DELETE FROM event_kinds WHERE type = 'CaseNoted'").await.unwrap();
    assert_eq!(code(act(&staff, "policy-P1", Action::named("note")).await), "NotAllowed");
    owner.reopen().await;
    assert_eq!(code(act(&staff, "policy-P1", Action::named("note")).await), "done");
}
