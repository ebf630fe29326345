//! Sanctions screening, from outside.

use crate::support::*;
use serde_json::json;

#[tokio::test(flavor = "multi_thread")]
async fn a_hit_holds_a_claim_until_it_is_cleared() {
    let owed = Owed::rehearsal(Database::Sqlite, &[]).await;
    let book = "policy_id,holder,premium,starts_on,born_on\n\
        P1,Wassili Primerow,85,2027-06-01,1961-04-12\nP2,Wassili Primerow,85,2027-06-01,1990-04-12";
    owed.file("book.csv", book);
    owed.ok(&["policies", "import", "book.csv"]);
    assert!(owed.ok(&["policies", "export"]).contains("1961-04-12"));
    owed.file(
        "list.csv",
        "id,name,born_on\nS1,Vasily Primerov,1961\nS2,Ida Range,\nS3,Karim Mithal,\nS4,Nils Sample,",
    );
    owed.ok(&["screening", "load", "list.csv"]);
    owed.file(
        "claims.csv",
        "claim_id,policy_id,amount,holder,iban\nC1,P1,100,Ada Example,NL91ABNA0417164300",
    );
    owed.ok(&["claims", "import", "claims.csv", "--yes"]);
    owed.ok(&["work", "--once"]);
    let hits = owed.json(&["screening", "hits"]);
    let hits: Vec<_> =
        hits.as_array().unwrap().iter().map(|it| json!([it["policy"], it["entry"], it["name"]])).collect();
    assert_eq!(hits, [json!(["P1", "S1", "Vasily Primerov"])]);
    assert_eq!(owed.story("C1"), ["ClaimApproved", "PayoutHeld"]);

    owed.file("short.csv", "id,name\nS2,Ida Range");
    assert!(owed.refused(&["screening", "load", "short.csv"], "ListShrunk").contains("from 4 names to 1"));
    owed.ok(&["cases", "clear-hit", "hit-P1-1", "--reason", "Another man", "--yes"]);
    owed.ok(&["work", "--once"]);
    assert_eq!(owed.story("C1")[2..], ["PayoutReleased", "PayoutRequested", "PayoutScreened", "PayoutPaid"]);
    owed.ok(&["screening", "load", "short.csv", "--checked"]);
    owed.ok(&["verify"]);
}
