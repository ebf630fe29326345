//! Printing letters, and opening a year's statements.

use crate::rig::{BEFORE_THE_RUN, Outcome, RUN_IS_DUE, Rig};
use owed_testkit::bank::CREDITOR;

pub const STATEMENTS_ARE_DUE: &str = "2028-01-15T06:00:00Z";

pub fn switch_notices_on(rig: &Rig, now: &str) -> Outcome {
    let own = [("default-rail", "rehearsal"), ("notices.from", "office@example.com"), ("notices", "on")];
    for (key, value) in CREDITOR.into_iter().chain(own) {
        rig.owed(now, &["settings", "set", key, value])?;
    }
    Ok(())
}

/// Lapse warnings, which have items and a QR code, to holders with no account and no email address.
pub async fn print(letters: usize) -> Outcome {
    const WARNED: &str = "2027-01-16T06:00:00Z";
    let rig = Rig::new(Vec::new()).await?;
    let row = |number: usize| {
        let country = ["DE", "FR", "NL", "IE"][number % 4];
        format!(
            "P{number:08},Żaneta Beispiel {number},85,2027-01-01,sepa,Musterweg {number},00100,Musterstadt,{country}\n"
        )
    };
    let [book, pdf] =
        ["book.csv", "letters.pdf"].map(|name| rig.folder.path().join(name).display().to_string());
    let header = "policy_id,holder,premium,starts_on,rail,street,postcode,town,country\n";
    std::fs::write(&book, (1..=letters).map(row).fold(header.to_owned(), |all, row| all + &row))?;
    rig.owed(BEFORE_THE_RUN, &["policies", "import", &book])?;
    switch_notices_on(&rig, BEFORE_THE_RUN)?;
    rig.owed(RUN_IS_DUE, &["work", "--once"])?;
    rig.owed(RUN_IS_DUE, &["letters", "print", &pdf])?;
    rig.owed(RUN_IS_DUE, &["letters", "posted"])?;
    rig.owed(WARNED, &["work", "--once"])?;
    let printed = rig.owed(WARNED, &["letters", "print", &pdf, "--yes", "--json"])?;
    assert_eq!(printed.json()?["letters"], letters, "letters printed");
    rig.tell("print letters", letters, &printed);
    rig.tell("mark them as posted", letters, &rig.owed(WARNED, &["letters", "posted"])?);
    rig.finish().await
}

pub async fn statements(policies: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    switch_notices_on(&rig, BEFORE_THE_RUN)?;
    rig.import(policies)?;
    rig.tell("run with notices on", policies, &rig.owed(RUN_IS_DUE, &["work", "--once"])?);
    rig.owed("2027-06-01T06:00:00Z", &["settings", "set", "notices.statements", "on"])?;
    open_statements(&rig, policies)?;
    rig.finish().await
}

/// It leaves runs and notices paused.
pub fn open_statements(rig: &Rig, policies: usize) -> Outcome {
    for automation in ["runs", "notices"] {
        rig.owed(STATEMENTS_ARE_DUE, &["pause", automation])?;
    }
    rig.tell("open statements", policies, &rig.owed(STATEMENTS_ARE_DUE, &["work", "--once"])?);
    let report = rig.owed(STATEMENTS_ARE_DUE, &["report", "2028-01", "--json"])?;
    let sections = report.json()?["sections"].as_array().cloned().unwrap_or_default();
    let section =
        sections.iter().find(|it| it["section"] == "statements").ok_or("the report has no statements")?;
    assert_eq!(section["total"]["count"], policies, "statements in the report");
    rig.tell("report with statements", policies, &report);
    Ok(())
}
