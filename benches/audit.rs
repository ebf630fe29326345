//! Verification and the report of a book that has been collected once. Each policy has four events by then.

use crate::rig::{Outcome, RUN_IS_DUE, Rig};

pub async fn run(policies: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    rig.import(policies)?;
    rig.owed(RUN_IS_DUE, &["settings", "set", "rehearsal.trouble-percent", "3"])?;
    rig.owed(RUN_IS_DUE, &["work", "--once"])?;
    for (command, sound) in
        [(&["report", "2027-01"][..], "balanced"), (&["verify"], "ok"), (&["rebuild"], "done")]
    {
        let timed = rig.owed(RUN_IS_DUE, &[command, &["--json"]].concat())?;
        assert_eq!(timed.json()?[sound], true);
        rig.tell(command[0], policies, &timed);
    }
    rig.finish().await
}
