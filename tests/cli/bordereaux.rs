//! Bordereaux, from outside.

use crate::support::*;
use serde_json::json;

#[tokio::test(flavor = "multi_thread")]
async fn a_bordereau_is_printed_saved_and_marked_as_sent() {
    let owed = Owed::rehearsal(Database::Sqlite, &[]).await;
    owed.file("book.csv", "policy_id,holder,premium,starts_on,product\nP1,Ada Example,85,2027-01-01,Motor");
    owed.ok(&["policies", "import", "book.csv"]);
    let treaties = "product,reinsurer,share_percent,from\nMotor,Muster Rück,50,2027-01-01";
    owed.file("fraction.csv", treaties.replace("50", "0.5"));
    assert!(
        owed.refused(&["treaties", "import", "fraction.csv"], "RowsRefused")
            .contains("line 2, share_percent")
    );
    owed.file("treaties.csv", treaties);
    owed.ok(&["treaties", "import", "treaties.csv"]);
    assert!(owed.ok(&["treaties", "show"]).contains("50%"));
    owed.refused(&["bordereau", "2027-01", "--save", "."], "BordereauxNotWritten");

    owed.at("2027-01-01T12:00:00Z").ok(&["work", "--once"]);
    owed.at("2027-02-20T06:00:00Z").ok(&["work", "--once"]);
    let lines = owed.json(&["bordereau", "2027-01"]);
    let said = |it: &serde_json::Value| {
        json!(["reinsurer", "policy", "kind", "grossCents", "cededCents"].map(|key| &it[key]))
    };
    let lines: Vec<_> = lines.as_array().unwrap().iter().map(said).collect();
    assert_eq!(lines, [json!(["Muster Rück", "P1", "premium", 8500, 4250])]);
    let id = "bordereau-2027-01-muster-ruck";
    assert!(owed.json(&["dashboard"])["lateElsewhere"].to_string().contains(id));
    assert!(owed.ok(&["bordereau", "2027-01", "--save", "to-send"]).contains(&format!("{id}.xlsx")));
    owed.ok(&["cases", "mark-sent", id]);
    assert!(!owed.json(&["dashboard"]).to_string().contains(id));
}
