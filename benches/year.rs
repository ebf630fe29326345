//! Twelve runs in a row, and then the subledger and the console on a year of history.

use crate::{
    console,
    rig::{Outcome, Rig},
};

pub async fn run(policies: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    rig.import(policies)?;
    for month in 1..=12 {
        let run = rig.owed(&format!("2027-{month:02}-01T06:00:00Z"), &["work", "--once", "--json"])?;
        assert_eq!(run.json()?["collected"]["count"], policies, "premiums collected");
        rig.tell(&format!("run of month {month}"), policies, &run);
    }
    subledger(&rig, policies)?;
    console::look_at_an_open_run(&rig, "2028-01-01T06:00:00Z", policies).await?.close().await;
    rig.finish().await
}

fn subledger(rig: &Rig, policies: usize) -> Outcome {
    let path = |name: &str| rig.folder.path().join(name).display().to_string();
    let (changes, journal) = (path("changes.csv"), path("journal.csv"));
    let rows = (1..=policies).step_by(100).map(|number| format!("P{number:08},301.00,2027-07-01\n"));
    std::fs::write(
        &changes,
        rows.fold("policy_id,premium,effective_from\n".to_owned(), |all, row| all + &row),
    )?;
    for (step, command) in [
        ("book the last run", &["work", "--once"][..]),
        ("month end", &["month-end", "2027-11"]),
        ("journal as CSV", &["journal", "2027-11", "--export", &journal]),
        ("close", &["close", "2027-11", "--yes"]),
        ("account", &["account", "P00000001"]),
        ("report", &["report", "2027-11"]),
        ("backdate one premium in a hundred by five months", &["policies", "import", &changes]),
    ] {
        rig.tell(step, policies, &rig.owed("2027-12-02T06:00:00Z", command)?);
    }
    Ok(())
}
