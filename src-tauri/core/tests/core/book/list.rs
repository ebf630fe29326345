//! The list of policies follows the events, under every filter and in every order.

use crate::{support::*, team::join};
use owed_core::{
    domain::{Correction, PolicyStatus},
    engine::Role,
    rails,
    slice::Office,
    slices::policies::{PolicyChange, PolicyFilter, PolicyOrder, PolicySort},
};
use owed_testkit::{
    bank::CREDITOR,
    gateway::{FakeGateway, Kind, Reply, Status},
};

on_both_databases!(
    pages_visit_every_matching_policy_once_in_every_order,
    the_list_follows_changes_and_the_calendar,
    what_cannot_be_collected_is_listed_previewed_and_exported,
    a_stopped_method_cannot_be_collected_until_it_is_replaced,
    an_emptied_index_is_filled_on_opening_and_erasure_clears_the_name,
);

const HEADER: &str =
    "policy_id,holder,premium,starts_on,product,status,ends_on,rail,iban,mandate_id,mandate_signed_on";

async fn import(office: &Office, rows: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), format!("{HEADER}\n{rows}")).unwrap();
    let report = office.import_policies(file.path(), &Default::default(), &|_, _| ()).await.unwrap();
    assert_eq!(report.refused.faults, []);
}

async fn listed(office: &Office, filter: &PolicyFilter, order: PolicyOrder) -> Vec<String> {
    let (mut ids, mut after) = (Vec::new(), None);
    loop {
        let page = office.list_policies(filter, order, after.as_deref(), 17).await.unwrap();
        ids.extend(page.rows.iter().map(|row| row.id.to_string()));
        after = page.next;
        if after.is_none() {
            assert_eq!(office.count_policies(filter).await.unwrap().matching, ids.len() as i64);
            return ids;
        }
    }
}

async fn with_standing(office: &Office, standing: PolicyStatus) -> Vec<String> {
    listed(
        office,
        &PolicyFilter { standing: Some(standing), ..PolicyFilter::default() },
        PolicyOrder::default(),
    )
    .await
}

async fn uncollectable(office: &Office) -> Vec<String> {
    listed(office, &PolicyFilter { uncollectable: true, ..PolicyFilter::default() }, PolicyOrder::default())
        .await
}

async fn change(office: &Office, id: &str, change: PolicyChange) {
    office.change_policy(&policy(id), None, &change, "By phone").await.unwrap();
}

async fn pages_visit_every_matching_policy_once_in_every_order(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let name = |n: u32| ["Özil", "adams", "Ann Berg", "Ann", "Zorn"][n as usize % 5];
    let place = |n: u32| [3, 0, 2, 1, 4][n as usize % 5];
    let (euros, product) = (|n: u32| 1 + n * 37 % 120, |n: u32| if n < 100 { n % 40 } else { 7 });
    let row = |n: u32| {
        let status = if n.is_multiple_of(7) { "lapsed" } else { "in_force" };
        format!("P{n:03},{},{},2027-01-01,Plan {},{status}\n", name(n), euros(n), product(n))
    };
    import(&office, &(0..200).map(row).collect::<String>()).await;

    for (plan, lapsed) in [(None, false), (Some(7), false), (None, true), (Some(7), true), (Some(99), false)]
    {
        let (product_named, standing) =
            (plan.map(|plan| format!("Plan {plan}")), lapsed.then_some(PolicyStatus::Lapsed));
        let filter = PolicyFilter { product: product_named, standing, ..PolicyFilter::default() };
        for sort in [PolicySort::Id, PolicySort::Holder, PolicySort::Premium] {
            let matches =
                |n: &u32| plan.is_none_or(|plan| plan == product(*n)) && (!lapsed || n.is_multiple_of(7));
            let mut expected: Vec<u32> = (0..200).filter(matches).collect();
            expected.sort_by_key(|&n| match sort {
                PolicySort::Id => 0,
                PolicySort::Holder => place(n),
                PolicySort::Premium => euros(n),
            });
            let mut expected: Vec<String> = expected.iter().map(|n| format!("P{n:03}")).collect();
            assert_eq!(listed(&office, &filter, PolicyOrder { sort, descending: false }).await, expected);
            expected.reverse();
            assert_eq!(listed(&office, &filter, PolicyOrder { sort, descending: true }).await, expected);
        }
    }
}

async fn the_list_follows_changes_and_the_calendar(database: Database) {
    let office = Scratch::new(database, &[]).await;
    import(&office, "P1,Ada,85,2027-01-01\nP2,Ben,10,2027-01-01\nP3,Cleo,5,2026-01-01,,,2026-12-31").await;
    change(&office, "P1", PolicyChange::Lapse).await;
    office.cancel_policy(&policy("P2"), None, "").await.unwrap();
    assert_eq!(with_standing(&office, PolicyStatus::Lapsed).await, ["P1"]);
    assert_eq!(with_standing(&office, PolicyStatus::Cancelled).await, ["P2"]);

    for (now, standing) in [
        ("2026-12-31T23:00:00Z", PolicyStatus::InForce),
        ("2027-01-01T00:00:00Z", PolicyStatus::Ended),
        ("2026-12-31T12:00:00Z", PolicyStatus::InForce),
    ] {
        office.clock.set(at(now));
        assert_eq!(with_standing(&office, standing).await, ["P3"], "{now}");
    }

    import(&office, "P3,Aaron,500,2026-01-01,Home").await;
    let order = |sort| PolicyOrder { sort, descending: false };
    assert_eq!(
        listed(&office, &PolicyFilter::default(), order(PolicySort::Holder)).await,
        ["P3", "P1", "P2"]
    );
    assert_eq!(
        listed(&office, &PolicyFilter::default(), order(PolicySort::Premium)).await,
        ["P2", "P1", "P3"]
    );
    let products = office.count_policies(&PolicyFilter::default()).await.unwrap().products;
    assert_eq!(products, [(String::new(), 2), ("Home".into(), 1)]);
}

async fn what_cannot_be_collected_is_listed_previewed_and_exported(database: Database) {
    let office = Scratch::new(database, &[]).await;
    for (key, value) in CREDITOR.into_iter().chain([("default-rail", "rehearsal")]) {
        office.set_setting(key, value).await.unwrap();
    }
    let rows = format!(
        "P1,Ada,85,2027-01-01,,,,sepa,{IBAN},M1,2026-12-01\nP2,Ben,10,2027-01-01,,,,sepa,{OTHER_IBAN}\n\
         P3,Cleo,5,2027-01-01\nP4,Di,7,2027-02-01,,,,sepa\nP5,Ed,9,2027-01-01,,lapsed,,sepa"
    );
    import(&office, &rows).await;
    assert_eq!(uncollectable(&office).await, ["P2", "P4"]);
    let preview = office.preview_run("2027-01".parse().unwrap(), &|_, _| ()).await.unwrap().uncollectable;
    assert_eq!(
        (preview.policies, preview.premiums.amounts()),
        (vec![(policy("P2"), "No valid mandate".into())], "10.00 EUR".into())
    );

    office.set_setting("default-rail", "sepa").await.unwrap();
    let (mandate_id, mandate_signed_on) = (Some("M2".into()), "2026-12-01".parse().ok());
    let correction = Correction { mandate_id, mandate_signed_on, ..Correction::default() }.into();
    change(&office, "P2", PolicyChange::Correct { correction }).await;
    assert_eq!(uncollectable(&office).await, ["P3", "P4"]);

    let file = tempfile::NamedTempFile::new().unwrap();
    let filter =
        PolicyFilter { uncollectable: true, rail: Some(rails::sepa::NAME), ..PolicyFilter::default() };
    let order = PolicyOrder { sort: PolicySort::Premium, descending: true };
    office.export_policies(&filter, order, file.path(), &|_, _| ()).await.unwrap();
    let exported = std::fs::read_to_string(file.path()).unwrap();
    assert_eq!(exported.lines().skip(1).map(|line| &line[..2]).collect::<Vec<_>>(), ["P4", "P3"]);
}

async fn a_stopped_method_cannot_be_collected_until_it_is_replaced(database: Database) {
    let gateway = FakeGateway::start();
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
    let office = Scratch::new(database, &gateway.environment()).await;
    import(&office, &format!("P1,Ada,85,2027-01-01,,,,,{IBAN}\nP2,Ada,10,2027-02-01,,,,,{IBAN}")).await;
    office.work_at("2027-01-01T07:00:00Z").await;
    assert_eq!(uncollectable(&office).await, ["P1", "P2"]);
    let february = office.preview_run("2027-02".parse().unwrap(), &|_, _| ()).await.unwrap();
    assert_eq!(february.uncollectable.causes, [("Account closed".into(), 2)].into());

    import(&office, &format!("P2,Ada,10,2027-02-01,,,,,{OTHER_IBAN}")).await;
    assert_eq!(uncollectable(&office).await, ["P1"]);
}

async fn an_emptied_index_is_filled_on_opening_and_erasure_clears_the_name(database: Database) {
    let office = Scratch::new(database, &[]).await;
    import(&office, "P1,Ada Example,85,2020-01-01,,,2020-12-31\nP2,Ben Sample,10,2027-01-01").await;
    let mut connection = office.store().database().write().await.unwrap();
    for table in ["policy_index", "policy_buckets"] {
        connection.execute(&format!("DELETE FROM {table}"), &[]).await.unwrap();
    }
    drop(connection);
    assert_eq!(with_standing(&office.reopen().await, PolicyStatus::Ended).await, ["P1"]);

    office.erase(&[policy("P1")], true).await.unwrap();
    let mut connection = office.store().database().read().await.unwrap();
    let names =
        connection.fetch::<(String,)>("SELECT by_holder FROM policy_index ORDER BY id", &[]).await.unwrap();
    assert_eq!(names, [("\tP1".into(),), ("ben sample\tP2".into(),)]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn staff_keep_the_list_in_step() {
    let office = Scratch::new(Database::Postgres, &[]).await;
    import(&office, "P1,Ada,85,2026-01-01,,,2026-12-31\nP2,Ben,10,2027-01-01").await;
    let staff = join(&office, "ada", &[Role::Staff]).await;
    change(&staff, "P2", PolicyChange::Lapse).await;
    office.clock.set(at("2027-01-01T12:00:00Z"));
    assert_eq!(with_standing(&staff, PolicyStatus::Ended).await, ["P1"]);
    assert_eq!(with_standing(&staff, PolicyStatus::Lapsed).await, ["P2"]);
}
