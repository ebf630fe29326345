//! Bordereaux on real stores and folders.

use crate::support::*;
use owed_core::{
    engine::store::{Filter, Sort},
    sheets::ImportOutcome,
    slice::{IntakeReport, Office},
    slices::{
        bordereaux::{BORDEREAUX, CEDING},
        claims::NewClaim,
    },
};

on_both_databases!(what_comes_later_is_in_the_next_bordereau);

pub async fn import(office: &Office, rows: &str) -> IntakeReport {
    import_columns(office, "commission_percent,from,until", rows).await
}

async fn import_columns(office: &Office, after_the_share: &str, rows: &str) -> IntakeReport {
    let path = office.options().machine.data_dir().join("treaties.csv");
    std::fs::write(&path, format!("product,reinsurer,share_percent,{after_the_share}\n{rows}\n")).unwrap();
    office.import_treaties(&path, &Default::default()).await.unwrap()
}

async fn import_book(office: &Office, rows: &str) {
    let path = office.options().machine.data_dir().join("book.csv");
    std::fs::write(
        &path,
        format!("policy_id,holder,premium,tax,product,starts_on,cooling_off_ends_on,iban\n{rows}\n"),
    )
    .unwrap();
    assert_eq!(
        office.import_policies(&path, &Default::default(), &|_, _| ()).await.unwrap().refused.count,
        0
    );
}

/// Each as its party, policy, kind, gross, part and commission.
async fn lines(office: &Office, period: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut take = |it: owed_core::slices::bordereaux::Line| {
        let (party, policy, kind) = (it.reinsurer, it.policy, it.kind);
        lines.push(format!(
            "{party} {policy} {kind:?} {} {} {}",
            it.gross_cents, it.ceded_cents, it.commission_cents
        ));
    };
    office.bordereau_lines(period.parse().unwrap(), &mut take).await.unwrap();
    lines.sort();
    lines
}

async fn listed(office: &Office) -> Vec<String> {
    let filter = Filter { lists: vec![BORDEREAUX], ..Filter::default() };
    let rows = office.page(&filter, Sort::default(), None, 100).await.unwrap().rows;
    let mut rows: Vec<_> =
        rows.iter().map(|it| format!("{}{}", it.id, if it.overdue { " late" } else { "" })).collect();
    rows.sort();
    rows
}

async fn what_comes_later_is_in_the_next_bordereau(database: Database) {
    let share = tempfile::tempdir().unwrap();
    let folder = share.path().join("not-made-yet");
    let office = Scratch::new(database, &[("OWED_BORDEREAUX_OUTBOX", folder.display().to_string())]).await;
    office.set_setting("approvals", "off").await.unwrap();
    let book = format!(
        "P1,Ada Example,119,19,Motor,2027-01-01,2027-03-01,{IBAN}\nP2,Ben Sample,50,,Pet,2027-01-01,,{OTHER_IBAN}"
    );
    import_book(&office, &book).await;
    import(&office, "Motor,Re,40,25,2027-01-01,").await;
    office.work_at("2027-01-01T06:00:00Z").await;
    assert_eq!(listed(&office).await, ["cession-2027-01", "product-pet"]);
    let (claim_id, policy_id, holder) = ("C1".into(), "P1".into(), "Ada Example".into());
    let claim = NewClaim {
        claim_id,
        policy_id,
        holder,
        amount: "300".into(),
        iban: IBAN.into(),
        ..NewClaim::default()
    };
    office.enter_claim(&claim).await.unwrap();
    office.work_once().await.unwrap();

    office.work_at("2027-02-01T06:00:00Z").await;
    let january = [
        "Re P1 Claim 30000 12000 0",
        "Re P1 Premium 10000 4000 1000",
        "retained P1 Claim 30000 18000 0",
        "retained P1 Premium 10000 6000 0",
        "unmapped P2 Premium 5000 5000 0",
    ];
    assert_eq!(lines(&office, "2027-01").await, january);
    let file =
        |folder: &std::path::Path| std::fs::read_to_string(folder.join("bordereau-2027-01-re.csv")).unwrap();
    let delivered = file(&folder);
    assert!(
        delivered.contains("Re,2027-01,P1,Motor,premium,2027-01-01,EUR,100.00,40%,40.00,10.00,30.00,,"),
        "{delivered}"
    );
    assert!(
        delivered.contains("300.00,40%,120.00,0.00,-120.00,")
            && folder.join("bordereau-2027-01-re.xlsx").exists()
    );
    // The program that sends it may run as another user.
    std::fs::write(folder.join("any"), "").unwrap();
    let rights = |name: &str| std::fs::metadata(folder.join(name)).unwrap().permissions();
    assert_eq!(rights("bordereau-2027-01-re.csv"), rights("any"));

    // The cancellation takes both of P1's premiums back at the share at which they were ceded.
    import(&office, "Pet,Re,100,,2027-01-01,\nMotor,Re,10,,2027-02-05,").await;
    assert_eq!(listed(&office).await, ["cession-2027-02"]);
    office.clock.set(at("2027-02-10T06:00:00Z"));
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    office.work_at("2027-03-01T06:00:00Z").await;
    let mut february = lines(&office, "2027-02").await;
    february.retain(|line| !line.starts_with("retained"));
    let (refund, pet) = ("Re P1 Refund -10000 -4000 -1000", "Re P2 Premium 5000 5000 0");
    assert_eq!(february, [january[1], refund, refund, pet, pet, "unmapped P2 Premium -5000 -5000 0"]);

    let again = tempfile::tempdir().unwrap();
    office.save_bordereaux("2027-01".parse().unwrap(), again.path()).await.unwrap();
    assert_eq!(
        (file(again.path()), lines(&office, "2027-01").await),
        (delivered, january.map(String::from).into())
    );
    assert!(office.verify(None, &|_, _| ()).await.unwrap().finding.is_none());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn missed_months_are_caught_up_and_are_late_until_they_have_gone() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    import_book(&office, &format!("P1,Ada Example,100,,Motor,2027-01-01,,{IBAN}")).await;
    assert_eq!(
        import(&office, "Motor,Re,60,,2020-01-01,\nMotor,Other Re,60,,2027-01-01,").await.outcome,
        ImportOutcome::Refused
    );
    office.clock.set(at("2027-01-01T00:00:00Z"));
    import(&office, "Motor,Re,60,,2020-01-01,\nHome,Idle Re,60,,2027-02-01,").await;
    office.pause(CEDING, true, "").await.unwrap();
    for month in 1..=3 {
        office.work_at(&format!("2027-0{month}-01T06:00:00Z")).await;
    }
    assert_eq!(listed(&office).await, ["cession-2027-01 late"]);
    office.pause(CEDING, false, "").await.unwrap();
    office.work_once().await.unwrap();
    let open =
        ["bordereau-2027-01-re late", "bordereau-2027-02-idle-re", "bordereau-2027-02-re", "cession-2027-03"];
    assert_eq!(listed(&office).await, open);
    assert_eq!(
        lines(&office, "2027-01").await,
        ["Re P1 Premium 10000 6000 0", "retained P1 Premium 10000 4000 0"]
    );

    assert_eq!(import(&office, "Motor,Re,50,,2020-01-01,").await.changed, 1);
    office.work_at("2027-04-01T06:00:00Z").await;
    let march = lines(&office, "2027-03").await;
    let count = |line: &str| march.iter().filter(|it| *it == line).count();
    assert_eq!((count("Re P1 Premium -10000 -6000 0"), count("Re P1 Premium 10000 5000 0")), (2, 3));
}

#[tokio::test]
async fn a_column_that_a_treaty_file_lacks_changes_nothing() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let terms = async || {
        let it = office.treaties().await.unwrap().remove(0);
        format!("{} {} {:?}", it.share, it.commission, it.until)
    };
    import(&office, "Motor,Re,50,20,2027-01-01,2027-12-31").await;
    assert_eq!(import_columns(&office, "from", "Motor,Re,50,2027-01-01").await.unchanged, 1);
    import_columns(&office, "from", "Motor,Re,40,2027-01-01").await;
    assert_eq!(terms().await, "40% 20% Some(2027-12-31)");
    import(&office, "Motor,Re,40,,2027-01-01,").await;
    assert_eq!(terms().await, "40% 0% None");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_older_treaty_that_is_imported_second_gets_a_run_for_each_of_its_months() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    import_book(&office, &format!("P1,Ada Example,100,,Motor,2027-01-01,,{IBAN}")).await;
    import(&office, "Motor,Late Re,30,,2027-04-01,").await;
    import(&office, "Motor,Early Re,50,,2027-01-01,2027-03-31").await;
    for month in 1..=5 {
        office.work_at(&format!("2027-0{month}-01T06:00:00Z")).await;
    }
    let early = ["01", "02", "03"].map(|month| format!("bordereau-2027-{month}-early-re late"));
    let rest = ["bordereau-2027-04-late-re", "cession-2027-05"].map(String::from);
    assert_eq!(listed(&office).await, [&early[..], &rest[..]].concat());
    for period in ["2027-01", "2027-02", "2027-03"] {
        let right = ["Early Re P1 Premium 10000 5000 0", "retained P1 Premium 10000 5000 0"];
        assert_eq!(lines(&office, period).await, right);
    }
    let april = ["Late Re P1 Premium 10000 3000 0", "retained P1 Premium 10000 7000 0"];
    assert_eq!(lines(&office, "2027-04").await, april);
    assert!(office.verify(None, &|_, _| ()).await.unwrap().finding.is_none());
}

#[tokio::test]
async fn a_later_retained_row_without_a_share_is_refused_while_a_cession_runs() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    for (until, outcome) in [("", ImportOutcome::Refused), ("2027-01-31", ImportOutcome::Imported)] {
        import(&office, &format!("Motor,Re,30,,2027-01-01,{until}")).await;
        assert_eq!(import(&office, "Motor,retained,,,2027-02-01,").await.outcome, outcome);
    }
}
