//! A fed file of changes, and the status files, on a large book. Each step is a whole `owed work --once`.

use crate::rig::{BEFORE_THE_RUN, Outcome, RUN_IS_DUE, Rig};
use std::{
    fmt::Write,
    fs::{self, File},
    path::Path,
    time::{Duration, SystemTime},
};

const ROWS: usize = 1000;
const THE_DAY_AFTER: &str = "2027-01-02T06:00:00Z";

pub async fn run(policies: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    let [inbox, outbox, aside] =
        ["feed-in", "feed-out", "aside"].map(|name| rig.folder.path().join("data").join(name));
    let work =
        |step: &str, now| rig.owed(now, &["work", "--once"]).map(|timed| rig.tell(step, policies, &timed));
    rig.import(policies)?;
    fs::create_dir(&outbox)?;
    work("full status file", BEFORE_THE_RUN)?;

    // Without its folders, a rehearsal writes no status file, so the run is not part of the next figure.
    fs::remove_dir(&inbox).and(fs::rename(&outbox, &aside))?;
    work("run", RUN_IS_DUE)?;
    work("book the run in the journal", "2027-01-01T06:01:00Z")?;
    fs::create_dir(&inbox).and(fs::rename(&aside, &outbox))?;
    work("status file after a run", THE_DAY_AFTER)?;
    let status = fs::read_to_string(outbox.join("status-000002-2027-01-02.csv"))?;
    assert_eq!(
        status.lines().filter(|line| line.contains(",0.00,EUR,")).count(),
        policies,
        "policies paid up"
    );

    work("nothing to do", THE_DAY_AFTER)?;
    feed_changes(&rig, THE_DAY_AFTER, policies)?;

    File::create(inbox.join("changes-2.csv"))?.set_len(2 << 30)?;
    has_stood_still(&inbox.join("changes-2.csv"))?;
    work("file past the limit", THE_DAY_AFTER)?;
    assert_eq!(latest(&rig, THE_DAY_AFTER)?["state"], "needs_attention");
    rig.finish().await
}

pub fn feed_changes(rig: &Rig, now: &str, policies: usize) -> Outcome {
    let path = rig.folder.path().join("data/feed-in/changes-1.csv");
    let (mut changes, rows) = (String::from("policy_id,premium,email\n"), ROWS.min(policies / 50));
    for number in (1..=rows).map(|row| row * (policies / rows)) {
        writeln!(changes, "P{number:08},150.01,new{number}@example.com")?;
    }
    fs::write(&path, changes)?;
    has_stood_still(&path)?;
    rig.tell(&format!("change file of {rows} rows"), policies, &rig.owed(now, &["work", "--once"])?);
    assert_eq!(latest(rig, now)?["summary"], format!("0 new, {rows} changed, 0 unchanged"));
    Ok(())
}

/// Owed waits two seconds for a file that has just been written.
fn has_stood_still(path: &Path) -> Outcome {
    Ok(File::options().write(true).open(path)?.set_modified(SystemTime::now() - Duration::from_secs(10))?)
}

fn latest(rig: &Rig, now: &str) -> Outcome<serde_json::Value> {
    Ok(rig.owed(now, &["feeds", "list", "--json"])?.json()?["items"][0].take())
}
