//! Verification and the report of a book that has been collected once. Each policy has four events by then.

use crate::rig::{Outcome, RUN_IS_DUE, Rig, rounded};
use serde_json::{Value, json};

pub async fn run(policies: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    rig.import(policies)?;
    rig.owed(RUN_IS_DUE, &["settings", "set", "rehearsal.trouble-percent", "3"])?;
    rig.owed(RUN_IS_DUE, &["work", "--once"])?;
    for (command, sound) in
        [(&["report", "2027-01"][..], "balanced"), (&["verify"], "ok"), (&["rebuild"], "done")]
    {
        let timed = rig.owed(RUN_IS_DUE, &[command, &["--json"]].concat())?;
        let answer: Value = serde_json::from_str(&timed.output)?;
        assert_eq!(answer[sound], true);
        let line = json!({
            "benchmark": command[0], "database": rig.database(), "policies": policies, "events": answer["headPosition"],
            "seconds": rounded(timed.seconds), "megabytes": timed.megabytes,
        });
        println!("{line}");
    }
    rig.finish().await
}
