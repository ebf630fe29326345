//! Everything that the command line makes a person wait for, from an import to the end of its first run.

use crate::rig::{BEFORE_THE_RUN, Outcome, RUN_IS_DUE, Rig};

pub async fn run(policies: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    let book = rig.book(policies)?.display().to_string();
    let steps: [(&str, &str, &[&str]); 7] = [
        ("import", BEFORE_THE_RUN, &["policies", "import", &book]),
        ("import again", BEFORE_THE_RUN, &["policies", "import", &book]),
        ("export", BEFORE_THE_RUN, &["policies", "export"]),
        ("preview", BEFORE_THE_RUN, &["runs", "preview", "2027-01"]),
        ("run", RUN_IS_DUE, &["work", "--once"]),
        ("dashboard", RUN_IS_DUE, &["dashboard"]),
        ("timeline", RUN_IS_DUE, &["timeline", "P00000001"]),
    ];
    for (step, now, arguments) in steps {
        rig.tell(step, policies, &rig.owed(now, arguments)?);
    }
    let report = rig.owed(RUN_IS_DUE, &["report", "2027-01", "--json"])?.json()?;
    let collected = &report["sections"][0]["lines"][0];
    assert!(collected["line"] == "collected" && collected["count"] == policies, "{collected}");
    rig.finish().await
}
