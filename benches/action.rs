//! How long a person's act takes during a run: beside the processors, as in the window, and from another process.

use crate::rig::{Outcome, RUN_IS_DUE, Rig, rounded};
use owed_core::slice::{Act, Action};
use std::{
    sync::Arc,
    time::{Duration, Instant},
};

pub async fn run(policies: usize) -> Outcome {
    let rig = Arc::new(Rig::new(Vec::new()).await?);
    rig.import(policies)?;
    let office = rig.office(RUN_IS_DUE).await?;
    let worker = office.clone();
    let running = tokio::spawn(async move { worker.work_once().await });
    let (mut window, mut command_line) = (Vec::new(), Vec::new());
    while !running.is_finished() {
        tokio::time::sleep(Duration::from_millis(50)).await;
        let (subject, start) = (&office.subject("2027-01").await?, Instant::now());
        office.act(Act { subject, seen: None, action: &Action::named("note"), reason: "Looks fine" }).await?;
        window.push(start.elapsed().as_secs_f64());

        let (rig, hours) = (rig.clone(), (window.len() % 2 + 25).to_string());
        let set = move || {
            rig.owed(RUN_IS_DUE, &["settings", "set", "grace-hours", &hours]).map_err(|e| e.to_string())
        };
        command_line.push(tokio::task::spawn_blocking(set).await??.seconds);
    }
    running.await??;
    for (interface, mut seconds) in [("window", window), ("command line", command_line)] {
        seconds.sort_by(f64::total_cmp);
        let at = |percent: usize| rounded(seconds[(seconds.len() - 1) * percent / 100] * 1000.0);
        let line = serde_json::json!({
            "benchmark": "action", "database": rig.database(), "policies": policies, "interface": interface,
            "acts": seconds.len(), "milliseconds": { "median": at(50), "p95": at(95), "slowest": at(100) },
        });
        println!("{line}");
    }
    office.close().await;
    rig.finish().await
}
