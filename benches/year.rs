//! Twelve runs in a row, and then the console on a year of history.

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
    console::look_at_an_open_run(&rig, "2028-01-01T06:00:00Z", policies).await?.close().await;
    rig.finish().await
}
