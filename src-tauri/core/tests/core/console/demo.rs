use super::*;
use owed_core::{
    engine::{Clock, Role},
    payments::{PAYOUTS, PREMIUMS},
    slices::settings::StoreKind,
};
use std::{collections::BTreeSet, fs};
use tempfile::TempDir;

async fn opens_with_work_to_do(now: &str) -> (Office, TempDir) {
    let folder = TempDir::new().unwrap();
    let office = Office::demo(folder.path(), Clock::fixed(at(now)), QUIET).await.unwrap();
    office.options().clock.set(at(now) + chrono::TimeDelta::hours(3));
    office.work_once().await.unwrap();

    let (dashboard, figures) =
        (office.dashboard(500).await.unwrap(), office.overview().await.unwrap().figures);
    assert_eq!((dashboard.runs_not_started.overdue, figures.periods.len()), (1, 3), "{now}");
    assert!(figures.policies > 2000 && figures.periods.iter().all(|period| period.collected.count > 1700));
    assert!(dashboard.premiums_not_collected.overdue >= 10, "{now}");
    for list in [PREMIUMS, PAYOUTS] {
        let cases = dashboard.needs_attention.items.iter().filter(|case| case.list == list);
        assert!(cases.map(|case| &case.reason).collect::<BTreeSet<_>>().len() >= 3, "{now}: {list}");
    }
    let reasons: Vec<_> =
        dashboard.needs_attention.items.iter().filter_map(|case| case.reason.as_deref()).collect();
    for reason in [
        "no_email",
        "email_refused",
        "lapse_deadline_passed",
        "evidence_not_received",
        "evidence_undelivered",
        "receipt_no_policy",
        "receipt_several_policies",
        "receipt_doubtful",
    ] {
        assert!(reasons.contains(&reason), "{now}: {reason}");
    }
    assert!(dashboard.needs_attention.items.iter().any(|case| case.id.starts_with("payout-claim-")), "{now}");
    let files = office.bank_files(None, 100).await.unwrap().items;
    assert!(
        files.iter().filter(|file| file.count > 100 && file.state.to_string() == "booked").count() == 3,
        "{now}"
    );
    (office, folder)
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_demo_opens_with_work_to_do_after_short_months_and_holidays() {
    for now in ["2027-04-02T00:10:00Z", "2028-03-02T23:00:00Z"] {
        opens_with_work_to_do(now).await;
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_demo_has_three_roles_keeps_what_was_done_and_can_be_reset() {
    let (admin, folder) = opens_with_work_to_do("2027-01-01T09:00:00Z").await;
    let beside: Vec<_> =
        fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(beside, ["demo"]);

    let (staff, period) = (admin.as_role(Role::Staff).await.unwrap(), "2026-12".parse().unwrap());
    assert_eq!(staff.start_run(period, None).await.unwrap_err().code, "NotAllowed");
    let case = staff.case(&rows(&staff, &Filter::cases()).await[0].subject).await.unwrap();
    let barred = case.offers.iter().filter_map(|offer| Some((offer.kind, offer.refusal.as_ref()?.code)));
    assert_eq!(barred.collect::<Vec<_>>(), [("write-off", "NotAllowed")]);
    staff.as_role(Role::Admin).await.unwrap().start_run(period, None).await.unwrap();
    admin.close().await;

    let overdue_runs = async || {
        let demo = Office::demo(folder.path(), admin.options().clock.clone(), QUIET).await.unwrap();
        assert_eq!(demo.session().await.unwrap().kind, StoreKind::Demo);
        let overdue = demo.dashboard(1).await.unwrap().runs_not_started.overdue;
        demo.close().await;
        overdue
    };
    assert_eq!(overdue_runs().await, 0);
    // A reset leaves the mark empty, as a crash halfway does.
    Office::reset_demo(folder.path()).await.unwrap();
    fs::write(folder.path().join("demo/owed.sqlite"), "half a store").unwrap();
    assert_eq!(overdue_runs().await, 1);
}

#[tokio::test]
async fn the_demo_never_empties_a_folder_that_is_not_its_own() {
    let folder = TempDir::new().unwrap();
    let theirs = folder.path().join("demo/owed.sqlite");
    fs::create_dir(folder.path().join("demo")).unwrap();
    fs::write(&theirs, "a real store").unwrap();
    assert_eq!(
        Office::demo(folder.path(), Clock::default(), QUIET).await.err().unwrap().code,
        "DemoFolderInUse"
    );
    assert_eq!(Office::reset_demo(folder.path()).await.unwrap_err().code, "DemoFolderInUse");
    assert_eq!(fs::read_to_string(theirs).unwrap(), "a real store");
}

#[tokio::test]
async fn only_the_demo_switches_roles() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    assert_eq!(office.as_role(Role::Admin).await.err().unwrap().code, "NotTheDemo");
}
