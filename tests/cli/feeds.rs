//! Feeds and updates, from outside: the built `owed` against a scripted policy system, and the manual's example.

use crate::support::*;
use owed_core::{
    engine::Role,
    machine::Machine,
    slice::{Office, Options},
};
use owed_testkit::postgres::{as_login, scratch_login};
use std::{
    io::{Read, Write},
    process::Command,
};

on_both_databases!(after_three_months_the_policy_system_knows_who_has_paid);

const MANUAL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/feeds.md");

fn secrets() -> Vec<(&'static str, String)> {
    vec![
        ("OWED_FEED_WEBHOOK_SECRET", "whsec_ZXhhbXBsZS1zZWNyZXQtZm9yLWZlZWRzLWlu".into()),
        ("OWED_FEED_SIGNING_SECRET", "whsec_ZXhhbXBsZS1zZWNyZXQtZm9yLWZlZWRzLW91dA==".into()),
    ]
}

#[track_caller]
fn succeeds(command: &mut Command) -> String {
    let ran = command.output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap()
}

async fn after_three_months_the_policy_system_knows_who_has_paid(database: Database) {
    let owed = Owed::rehearsal(database, &secrets()).await;
    owed.ok(&["settings", "set", "default-rail", "gateway"]);
    let mut script = Command::new("python3");
    script.args(["-c", include_str!("policy_system.py"), env!("CARGO_BIN_EXE_owed"), MANUAL]);
    // On a team, the worker has a login with no other role.
    if let Some((_, url)) = owed.environment.iter().find(|(name, _)| *name == "OWED_DATABASE_URL") {
        let login = scratch_login("worker");
        let machine = Machine::with_environment(owed.folder.path(), owed.environment.clone()).unwrap();
        let owner = Office::open(Options::new(machine)).await.unwrap();
        let password = owner.add_member(&login, &[Role::Worker]).await.unwrap();
        script.arg(as_login(url, &login, password.as_deref()));
    }
    let libraries = std::env::home_dir().unwrap().join(".cache/owed-tests/python");
    succeeds(script.envs(owed.environment.clone()).env("PYTHONPATH", libraries));
}

#[tokio::test]
async fn the_manual_s_curl_example_issues_a_policy_and_a_body_past_the_limit_is_refused() {
    let owed = Owed::rehearsal(Database::Sqlite, &secrets()).await;
    let (worker, manual) = (owed.worker(), std::fs::read_to_string(MANUAL).unwrap());
    let example =
        manual.split("```").find(|block| block.contains("curl ")).unwrap().strip_prefix("sh").unwrap();
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-ec", example])
        .envs(secrets())
        .env("ADDRESS", worker.address.to_string())
        .env("no_proxy", "*");
    assert_eq!(succeeds(&mut shell), r#"{"result":"Recorded"}"#);
    eventually("it is imported", || owed.ok(&["feeds", "list"]).contains("1 new, 0 changed"));
    assert!(owed.ok(&["policies", "export"]).contains("P-1,Ada Example,85.00,2027-01-01"));

    // The reply comes although most of the body is never sent.
    let (mut socket, mut status) = (std::net::TcpStream::connect(worker.address).unwrap(), [0; 12]);
    socket
        .write_all(b"POST /webhooks/claims HTTP/1.1\r\nhost: owed\r\ncontent-length: 900000000\r\n\r\n")
        .unwrap();
    _ = socket.write_all(&vec![b' '; (1 << 20) + 1]);
    socket.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");
}
