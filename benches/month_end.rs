//! Booking a month, its figures and its exports. One premium in fifty meets trouble, so that there is debt to age.

use crate::rig::{BEFORE_THE_RUN, Outcome, RUN_IS_DUE, Rig};

const MONTH_IS_OVER: &str = "2027-02-01T01:00:00Z";

pub async fn run(policies: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    rig.owed(BEFORE_THE_RUN, &["settings", "set", "rehearsal.trouble-percent", "2"])?;
    rig.import(policies)?;
    rig.tell("run", policies, &rig.owed(RUN_IS_DUE, &["work", "--once"])?);
    rig.tell("book the run", policies, &rig.owed("2027-01-01T06:01:00Z", &["work", "--once"])?);

    let month = rig.owed(MONTH_IS_OVER, &["month-end", "2027-01", "--json"])?;
    assert_eq!(month.json()?["figures"][0]["receivables"]["lines"][0]["count"], policies, "premiums billed");
    rig.tell("month end", policies, &month);
    for (step, command, name) in [
        ("journal as CSV", "journal", "journal.csv"),
        ("journal as xlsx", "journal", "journal.xlsx"),
        ("workbook", "month-end", "month.xlsx"),
    ] {
        let path = rig.folder.path().join(name).display().to_string();
        rig.tell(step, policies, &rig.owed(MONTH_IS_OVER, &[command, "2027-01", "--export", &path])?);
    }
    rig.tell("close", policies, &rig.owed(MONTH_IS_OVER, &["close", "2027-01", "--yes"])?);
    rig.finish().await
}
