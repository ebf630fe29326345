//! Every operation against every role, through the core.

use super::*;
use owed_core::{
    payments::COLLECTING,
    slice::Operation::{self, *},
    slices::policies::PolicyChange,
};
use strum::VariantArray;

const ROLES: [Role; 4] = [Role::Staff, Role::Supervisor, Role::Admin, Role::Worker];

const WHO_MAY: &[(Operation, &str)] = &[
    (See, "staff supervisor admin worker"),
    (WorkCases, "staff supervisor admin"),
    (ChangePolicies, "staff supervisor admin"),
    (Approve, "supervisor admin"),
    (WriteOff, "supervisor admin"),
    (PayBack, "supervisor admin"),
    (SeeReports, "supervisor admin"),
    (CloseMonths, "supervisor admin"),
    (RunCollections, "admin"),
    (PauseAutomations, "admin"),
    (Import, "admin"),
    (Configure, "admin"),
    (Work, "worker"),
];

/// A store in which `paid` is collected, `open` waits, and somebody has asked to write `asked` off.
async fn store_with_work() -> Scratch {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    owner.issue(&["paid"]).await;
    owner.work_at("2027-01-01T06:00:00Z").await;
    owner.issue(&["open", "asked"]).await;
    owner.pause(COLLECTING, true, "").await.unwrap();
    owner.work_at("2027-02-01T06:00:00Z").await;
    act(&owner, "collection-asked-2027-02", Action::named("write-off")).await.unwrap();
    owner
}

async fn attempt(office: &Office, operation: Operation) -> Result<()> {
    match operation {
        See => office.dashboard(10).await.map(drop),
        WorkCases => act(office, "collection-paid-2027-02", Action::named("settle")).await,
        ChangePolicies => {
            office.change_policy(&policy("paid"), None, &PolicyChange::Hold, "Moving house").await
        }
        Approve => act(office, "collection-asked-2027-02", Action::named("approve")).await,
        WriteOff => act(office, "collection-open-2027-02", Action::named("write-off")).await,
        PayBack => {
            act(
                office,
                "collection-paid-2027-01",
                Action { amount_cents: Some(100), ..Action::named("pay-back") },
            )
            .await
        }
        SeeReports => office.print_policies(&Default::default(), std::io::sink()).await.map(drop),
        CloseMonths => office.close_month("2027-01".parse().unwrap(), None, true).await.map(drop),
        RunCollections => office.start_run("2027-03".parse().unwrap(), Some("Holidays")).await,
        PauseAutomations => office.pause(COLLECTING, false, "").await,
        Import => {
            let book = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/book.csv");
            office.import_policies(book.as_ref(), &Default::default(), &|_, _| ()).await.map(drop)
        }
        Configure => {
            office.set_setting("grace-hours", "48").await?;
            office.add_member(&scratch_login("new"), &[Role::Staff]).await.map(drop)
        }
        Work => {
            office.options().clock.set(at("2027-03-01T06:00:00Z"));
            office.work_once().await
        }
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn every_operation_is_done_or_refused_for_every_role() {
    assert_eq!(WHO_MAY.iter().map(|row| row.0).collect::<Vec<_>>(), Operation::VARIANTS);
    for role in ROLES {
        let owner = store_with_work().await;
        let person = join(&owner, "ada", &[role]).await;
        let shown = person.session().await.unwrap().may;
        for &(operation, who) in WHO_MAY {
            let may = who.split(' ').any(|name| name == role.to_string());
            let before = owner.store().head().await.unwrap();
            let outcome = attempt(&person, operation).await;
            assert_eq!(
                code(outcome.clone()),
                if may { "done" } else { "NotAllowed" },
                "{role} {operation:?} {outcome:?}"
            );
            assert_eq!(shown.contains(&operation), may, "{role} {operation:?}");
            let recorded = owner.store().head().await.unwrap() != before;
            assert_eq!(recorded, may && !matches!(operation, See | SeeReports), "{role} {operation:?}");
        }
        person.close().await;
        owner.close().await;
    }
}
