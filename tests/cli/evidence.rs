//! The evidence chase, from outside: the built `owed` and a real mail server.

use crate::support::*;
use owed_testkit::mail::MailServer;
use serde_json::{Value, json};

on_both_databases!(a_chase_runs_from_a_file_to_its_receipt_its_waiver_or_a_person);

const FILE: &str = "request_id,reference,wanted,from,email,received_on
E1,P1,Blood test,Dr Vera Specimen,vera@example.com,
E2,A-77,Roof survey,Sample Surveyors,gone@example.com,
E3,A-78,Valuation,Muster Jewellers,shop@example.com,";

fn import(owed: &Owed, file: &str) -> Value {
    owed.file("evidence.csv", file);
    let report = owed.json(&["evidence", "import", "evidence.csv"]);
    json!([report["new"], report["changed"], report["closed"], report["unchanged"]])
}

fn items(owed: &Owed, list: &str) -> Vec<String> {
    let items = owed.json(&["dashboard"])[list]["items"].as_array().unwrap().clone();
    let mut own: Vec<_> = (items.iter().filter(|it| it["list"] == "evidence"))
        .map(|it| format!("{} {}", it["id"].as_str().unwrap(), it["reason"].as_str().unwrap_or("late")))
        .collect();
    own.sort();
    own
}

async fn a_chase_runs_from_a_file_to_its_receipt_its_waiver_or_a_person(database: Database) {
    let mail = MailServer::plain();
    let owed = Owed::rehearsal(database, &mail.environment()).await;
    let work = |now: &str| {
        let before = mail.received().len();
        owed.at(&format!("{now}T13:00:00Z")).ok(&["work", "--once"]);
        let mut to: Vec<_> = mail.received().drain(before..).flat_map(|it| it.recipients).collect();
        to.sort();
        to.join(" ").replace("@example.com", "")
    };
    owed.ok(&["settings", "set", "notices.from", "office@example.com"]);
    owed.ok(&["settings", "set", "creditor.name", "Example Mutual"]);
    owed.file("book.csv", "policy_id,holder,premium,starts_on\nP1,Ada Example,85,2027-06-01");
    owed.ok(&["policies", "import", "book.csv"]);
    owed.file("bad.csv", FILE.replace("shop@", "shop at "));
    assert!(owed.refused(&["evidence", "import", "bad.csv"], "RowsRefused").contains("line 4, email"));
    assert_eq!(import(&owed, FILE), json!([3, 0, 0, 0]));

    assert_eq!(work("2026-12-20"), "shop vera");
    assert!(
        mail.received()
            .iter()
            .any(|it| it.body.contains("Dear Dr Vera Specimen") && it.body.contains("Blood test"))
    );
    assert_eq!(items(&owed, "needsAttention"), ["evidence-E2 evidence_undelivered"]);
    owed.ok(&["cases", "correct-address", "E2", "--email", "roofs@example.com", "--reason", "By phone"]);
    assert_eq!(import(&owed, FILE), json!([0, 0, 0, 3]));
    assert_eq!(
        [work("2026-12-20"), work("2026-12-26"), work("2026-12-27")],
        ["roofs", "", "roofs shop vera"]
    );
    assert_eq!(import(&owed, &format!("{FILE}2026-12-27")), json!([0, 0, 1, 2]));

    owed.at("2027-01-20T09:00:00Z");
    assert_eq!(items(&owed, "lateElsewhere"), ["evidence-E1 late", "evidence-E2 late"]);
    assert_eq!([work("2027-01-20"), work("2027-01-23")], ["roofs vera", ""]);
    assert_eq!(
        items(&owed, "needsAttention"),
        ["evidence-E1 evidence_not_received", "evidence-E2 evidence_not_received"]
    );
    owed.refused(&["evidence", "erase", "E2", "--yes"], "SomethingStillOpen");
    owed.ok(&["cases", "waive", "E2", "--reason", "The roof is new"]);
    assert!(owed.story("P1").contains(&"EvidenceChaseEscalated".into()));

    let report = owed.json(&["report", "2026-12"]);
    let section =
        report["sections"].as_array().unwrap().iter().find(|it| it["section"] == "evidence").unwrap();
    let lines: Vec<_> =
        section["lines"].as_array().unwrap().iter().map(|it| json!([it["line"], it["count"]])).collect();
    assert_eq!(json!(lines), json!([["received", 1], ["waived", 1], ["with_a_person", 1]]));
    assert!(
        owed.ok(&["report", "2026-12", "--section", "evidence", "--line", "waived"])
            .contains("Sample Surveyors")
    );

    let events = owed.ok(&["events"]);
    assert!(["Specimen", "vera@", "roofs@", "Blood"].iter().all(|personal| !events.contains(personal)));
    owed.ok(&["evidence", "erase", "evidence-E2", "--yes"]);
    let shown = owed.ok(&["cases", "show", "E2", "--json"]);
    assert!(
        !shown.contains("Surveyors") && !shown.contains("roofs@") && !shown.contains("Roof survey"),
        "{shown}"
    );
    assert_eq!(import(&owed, FILE), json!([0, 0, 0, 3]));

    let enter: Vec<_> =
        "evidence enter E4 --reference A-79 --wanted X-ray --from Clinic --email c@example.com"
            .split(' ')
            .collect();
    owed.ok(&enter);
    owed.refused(&enter, "in use already");
    owed.ok(&["verify"]);
}
