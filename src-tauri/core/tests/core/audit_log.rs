//! What people did, and the export of all events.

use crate::{support::*, verify::troubled};
use owed_core::{
    domain::{PolicyEvent, Record},
    engine::{Actor, Decision, Executor, Facts, Family, Role},
    slice::{Office, Options},
    views::audit_log::AuditFilter,
};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

on_both_databases!(
    the_log_shows_what_people_did_by_person_and_day,
    the_chain_can_be_checked_from_the_export_alone
);

async fn the_log_shows_what_people_did_by_person_and_day(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.set_setting("time-zone", "Europe/Berlin").await.unwrap();
    office.issue(&["P1", "P2", "P3", "P4", "P5", "P6", "P7"]).await;
    office.work_at("2027-01-01T23:30:00Z").await;
    let name = owed_testkit::postgres::scratch_login("sam");
    let store = match &office.options().database_url {
        Some(url) => {
            let password = office.add_member(&name, &[Role::Staff]).await.unwrap();
            let database_url = Some(owed_testkit::postgres::as_login(url, &name, password.as_deref()));
            Office::open(Options { database_url, ..office.options().clone() }).await.unwrap().store().clone()
        }
        None => office.store().clone(),
    };
    let sam =
        Executor::new(store, office.clock.clone(), Actor { name: name.clone(), roles: vec![Role::Staff] });
    let held = PolicyEvent::PolicyHeld {}.on(&policy("P1").tag()).with(Record::note("=Asked for").unwrap());
    sam.execute(|_: &Facts| Decision::record([held.clone()])).await.unwrap();

    let (mut deeds, mut before) = (Vec::new(), None);
    while deeds.is_empty() || before.is_some() {
        let page = office.audit_log(&AuditFilter::default(), before, 2).await.unwrap();
        before = page.next;
        deeds.extend(page.deeds);
    }
    let events: i64 = deeds.iter().map(|deed| deed.entries.len() as i64 + deed.more).sum();
    deeds.retain(|deed| deed.entries[0].name != "MemberRolesChanged");
    let names: Vec<&str> = deeds.iter().map(|deed| deed.entries[0].name.as_str()).collect();
    assert_eq!(
        (&names[..3], names.last()),
        (&["PolicyHeld", "PolicyIssued", "SettingChanged"][..], Some(&"StoreCreated"))
    );
    assert_eq!((deeds[0].entries[0].note.as_deref(), deeds[1].more), (Some("=Asked for"), 2));
    let rest = office.audit_entries(deeds[1].entries[4].position, deeds[1].last_position).await.unwrap();
    assert_eq!(rest.iter().map(|entry| entry.id.as_str()).collect::<Vec<_>>(), ["P6", "P7"]);

    let day = |text: &str| text.parse().ok();
    let filters = [
        (AuditFilter { person: Some(name.to_uppercase()), ..Default::default() }, 1),
        (
            AuditFilter { from: day("2027-01-02"), to: day("2027-01-02"), person: None },
            1 + usize::from(office.store().is_team()),
        ),
        (AuditFilter { from: day("2027-01-01"), to: day("2027-01-01"), person: None }, 0),
    ];
    for (filter, count) in filters {
        assert_eq!(office.audit_log(&filter, None, 50).await.unwrap().deeds.len(), count, "{filter:?}");
    }
    assert!(office.audit_people().await.unwrap().contains(&name));

    let file = tempfile::NamedTempFile::new().unwrap();
    let count = office.export_audit_log(&AuditFilter::default(), file.path(), &|_, _| ()).await.unwrap();
    assert_eq!(count as i64, events);
    let exported = std::fs::read_to_string(file.path()).unwrap();
    assert!(exported.lines().nth(1).unwrap().contains(&format!("2027-01-02 00:30:00,{name},PolicyHeld,P1")));
}

#[derive(serde::Deserialize)]
struct Exported {
    position: i64,
    r#type: String,
    subject: String,
    tags: Vec<String>,
    at: chrono::DateTime<chrono::Utc>,
    actor: String,
    automation: Option<String>,
    data: Box<RawValue>,
    record: Option<String>,
    digest: Option<String>,
}

/// Follows the recipe in docs/audit.md.
async fn the_chain_can_be_checked_from_the_export_alone(database: Database) {
    let (office, file) = (troubled(database).await, tempfile::NamedTempFile::new().unwrap());
    let count = office.export_events(file.path(), &|_, _| ()).await.unwrap();
    let text = std::fs::read_to_string(file.path()).unwrap();
    assert!(!text.contains("Ada") && !text.contains(IBAN));
    let events: Vec<Exported> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut digest = String::new();
    for commit in events.split_inclusive(|event| event.digest.is_some()) {
        let Exported { at, actor, automation, .. } = &commit[0];
        let mut fields: Vec<Vec<u8>> = Vec::new();
        for event in commit {
            let texts = [&event.r#type, &event.subject].into_iter().chain(&event.tags).map(String::as_str);
            fields.extend(texts.chain(["", event.data.get()]).chain(event.record.as_deref()).map(Vec::from));
        }
        fields.extend([commit[0].position, at.timestamp()].map(|number| number.to_be_bytes().into()));
        fields.extend([actor.clone(), automation.clone().unwrap_or_default(), digest].map(Vec::from));
        let framed = fields.iter().map(|field| [&(field.len() as u32).to_be_bytes()[..], field].concat());
        digest = hex::encode(Sha256::digest(framed.collect::<Vec<_>>().concat()));
        assert_eq!(commit.last().unwrap().digest.as_ref(), Some(&digest));
    }
    let head = office.store().head().await.unwrap();
    assert_eq!((digest, events.len() as i64, count as i64), (head.digest, head.position, head.position));
}
