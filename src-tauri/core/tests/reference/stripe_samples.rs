//! Events that Stripe itself once sent, under older API versions, against the table of what they say.

use crate::reference;
use owed_core::{
    domain::{Report, Retry, SubjectIds, Verdict},
    engine::{Reason, Settings, Tag},
    machine::Machine,
    payments::{About, Moment, Translation},
};
use owed_testkit::stripe::{Endpoint, FakeStripe, WEBHOOK_SECRET, sign};
use serde_json::{Value, json};
use std::collections::HashMap;

const PREMIUM: &str = "collection-P1-2027-01";

type Row = HashMap<String, String>;

fn expected(row: &Row) -> Vec<Translation> {
    let subject = Tag::from_id(PREMIUM).unwrap();
    let intent = About::Object(subject.clone(), row["payment_intent"].clone());
    let (about, verdict) = match &*row["status"] {
        "succeeded" => (intent, Verdict::Paid),
        "requires_payment_method" => {
            let reason = Reason::from_rail(&row["code"], &row["decline_code"]);
            (About::Subject(subject), Verdict::Failed(reason, Retry::InDays))
        }
        // A debit under way is no news, and the sample's dispute is about a charge that this account lacks.
        "processing" | "warning_needs_response" => return Vec::new(),
        other => panic!("no expectation for {other}"),
    };
    vec![Translation {
        about,
        report: Report { attempt: None, verdict, amount_cents: row["amount_minor"].parse().ok() },
    }]
}

#[tokio::test]
async fn each_sample_is_ignored_as_it_is_and_read_rightly_once_it_is_marked_as_ours() {
    let (stripe, folder, mut settings) =
        (FakeStripe::start(), tempfile::tempdir().unwrap(), Settings::default());
    (settings.store_id, settings.rehearsal) = ("store1".into(), true);
    let machine = Machine::with_environment(folder.path(), stripe.environment()).unwrap();
    let rail = (owed_core::rails::stripe::RAIL.connect)(&machine, &settings).unwrap().unwrap();
    let moment = Moment { now: chrono::Utc::now(), settings: settings.into() };
    let read = async |body: &str| {
        let hook = sign(WEBHOOK_SECRET, moment.now.timestamp(), body);
        let message = rail.authenticate(&hook.headers, body.as_bytes(), moment.now).unwrap();
        (
            serde_json::from_str::<Value>(&message.body).unwrap(),
            rail.translate(&message.body, &moment).await.unwrap(),
        )
    };

    let table = csv::ReaderBuilder::new().delimiter(b'\t').from_path(reference("rails/expected-stripe.tsv"));
    let rows: Vec<Row> = table.unwrap().deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 4);
    for row in &rows {
        let body = std::fs::read_to_string(reference(&format!("rails/samples/{}", row["file"]))).unwrap();
        let (stored, says) = read(&body).await;
        assert_eq!(says, [], "{}", row["file"]);
        for (column, pointer) in [
            ("event_type", "/type"),
            ("api_version", "/api_version"),
            ("object", "/data/object/object"),
            ("currency", "/data/object/currency"),
            ("status", "/data/object/status"),
            ("idempotency_key", "/request/idempotency_key"),
        ] {
            assert_eq!(stored.pointer(pointer).and_then(Value::as_str).unwrap_or_default(), row[column]);
        }
        let mut ours: Value = serde_json::from_str(&body).unwrap();
        ours["data"]["object"]["metadata"] = json!({"owed_store": "store1", "owed_id": PREMIUM});
        assert_eq!(read(&ours.to_string()).await.1, expected(row), "{}", row["file"]);
    }
    assert_eq!(
        stripe.calls(Endpoint::ReadCharge).len(),
        2,
        "a dispute without an intent is traced by its charge"
    );
}
