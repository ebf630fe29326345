//! The command line can do what the window can: every action, singly and in bulk, and a policy's changes.

use crate::support::*;
use owed_core::slice::{Action, ActionKind, Ask, ReasonRule};
use serde_json::{Value, json};

on_both_databases!(cases_are_listed_shown_and_closed_in_bulk_after_a_plan);

const IBAN: &str = "DE89370400440532013000";

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// P1, P2 and P3, whose January premiums are billed and not yet sent.
async fn billed(database: Database) -> Owed {
    let owed = Owed::rehearsal(database, &[]).await;
    for id in ["P1", "P2", "P3"] {
        let terms = "--premium 85.00 --starts-on 2026-06-01 --paid-until 2026-12-31";
        owed.ok(&words(&format!("policies issue {id} --holder Example --iban {IBAN} {terms}")));
    }
    owed.ok(&["pause", "premiums"]);
    owed.at("2027-01-01T07:00:00Z").ok(&["work", "--once"]);
    owed
}

fn listed(owed: &Owed, filters: &str) -> Value {
    let page = owed.json(&words(&format!("cases list {filters}")));
    page["rows"].as_array().unwrap().iter().map(|row| row["policy"].clone()).collect()
}

/// A run is meant for no action but a note, so each command must get as far as its own slice's refusal.
#[tokio::test]
async fn every_declared_action_is_reachable() {
    let owed = billed(Database::Sqlite).await;
    for kind in ActionKind::all() {
        let mut line = vec!["cases", kind.name, "2027-01"];
        line.extend(kind.asks.iter().flat_map(|ask| match ask {
            Ask::Account => vec!["--iban", IBAN],
            Ask::Amount | Ask::OptionalAmount => vec!["--amount", "1.00"],
            Ask::NotPaid => vec!["--not-paid"],
            Ask::FutureDate(_) | Ask::PastDate(_) => vec!["--date", "2027-01-01"],
            Ask::Email => vec!["--email", "ada@example.com"],
            Ask::Days => vec!["--days", "3"],
            Ask::Colleague => vec!["--to", "ada"],
            Ask::Payment => vec!["collection-P1-2027-01"],
            Ask::Policy => vec!["P1"],
            Ask::Provider => vec!["--provider", "gateway"],
            Ask::Always => vec!["--always"],
            Ask::Settlement => vec!["--reference", "R-1"],
        }));
        line.extend(if kind.reason == ReasonRule::NotAsked { vec![] } else { vec!["--reason", "Agreed"] });
        let output = owed.run(&line);
        let error = String::from_utf8(output.stderr).unwrap();
        match kind.name {
            "note" => assert!(output.status.success(), "{error}"),
            _ => {
                let action = Action::named(kind.name);
                let mut codes = action.declarations().flat_map(|it| it.not_meant);
                assert!(codes.any(|code| error.contains(code)), "{line:?}: {error}")
            }
        }
    }
}

async fn cases_are_listed_shown_and_closed_in_bulk_after_a_plan(database: Database) {
    let owed = billed(database).await;
    owed.ok(&words("policies lapse P1 --reason Gone"));
    owed.ok(&words("policies lapse P2 --reason Gone"));
    owed.ok(&words("policies hold P3 --reason Complaint"));
    assert_eq!(listed(&owed, "--cause policy_lapsed"), json!(["P1", "P2"]));
    assert_eq!(listed(&owed, "--open --list premiums --state held"), json!(["P3"]));
    let shown = owed.ok(&words("cases show collection-P3-2027-01"));
    assert!(shown.lines().any(|line| line.contains("postpone") && line.contains("on hold")), "{shown}");

    owed.ok(&words("cases assign collection-P1-2027-01 --to ada"));
    owed.ok(&words("cases snooze collection-P2-2027-01 --days 3"));
    assert_eq!(listed(&owed, "--assignee ada"), json!(["P1"]));
    let snoozed = owed.json(&words("cases show collection-P2-2027-01"));
    assert_eq!(snoozed["row"]["snoozedUntil"], "2027-01-04T07:00:00Z");

    assert_eq!(owed.run(&words("cases list --list premium")).status.code(), Some(2));
    for wrong in ["withdraw", "withdraw --late", "withdraw collection-P1-2027-01 --late", "approve --all"] {
        assert_eq!(
            owed.run(&words(&format!("cases {wrong} --reason Gone"))).status.code(),
            Some(2),
            "{wrong}"
        );
    }
    owed.refused(&words(&format!("cases retry --all --iban {IBAN} --reason Moved --yes")), "NotInBulk");
    let withdraw = "cases withdraw --all --cause policy_lapsed --reason Gone";
    assert!(owed.refused(&words(withdraw), "ConfirmationRequired").contains("Withdraw: 2, for 170.00 EUR"));
    assert_eq!(listed(&owed, ""), json!(["P1", "P2"]));
    assert_eq!(owed.json(&words(&format!("{withdraw} --yes")))["report"]["done"]["count"], 2);
    assert_eq!(listed(&owed, ""), json!([]));
    assert_eq!(listed(&owed, "--open --list premiums"), json!(["P3"]));
}

#[tokio::test]
async fn a_policy_is_changed_and_a_claim_entered() {
    let owed = billed(Database::Sqlite).await;
    for (change, event) in [
        ("hold P1", "PolicyHeld"),
        ("release P1 --waive-arrears", "PolicyReleased"),
        ("end P1 --on 2027-06-30", "PolicyEnded"),
        ("remove-end P1", "PolicyEndOverruled"),
        ("lapse P1", "PolicyLapsed"),
        ("reinstate P1", "PolicyReinstated"),
    ] {
        owed.ok(&words(&format!("policies {change} --reason Agreed")));
        assert!(owed.story("P1").contains(&event.into()), "{change}");
    }
    assert_eq!(listed(&owed, "--open --list premiums"), json!(["P2", "P3"]));
    owed.refused(&words("policies reinstate P1 --reason Again"), "NothingChanged");
    owed.ok(&words("policies correct P2 --email new@example.com --reason Moved"));
    assert!(owed.ok(&["policies", "export"]).contains("new@example.com"));

    owed.ok(&words(&format!("claims enter C1 --policy P2 --amount 420.00 --holder Example --iban {IBAN}")));
    owed.ok(&words("claims correct C1 --amount 42.00 --reason Typo"));
    assert_eq!(owed.json(&words("cases show C1"))["row"]["amountCents"], 4200);
}
