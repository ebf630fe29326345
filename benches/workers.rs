//! One worker against three, each with the same concurrency.

use crate::rig::{Outcome, RUN_IS_DUE, Rig, rounded};
use owed_testkit::gateway::{FakeGateway, Kind};
use std::{
    process::Stdio,
    time::{Duration, Instant},
};

/// `latency` is that of a gateway's calls. Without one, the rehearsal rail answers.
pub async fn run(policies: usize, concurrency: u32, latency: Option<Duration>) -> Outcome {
    for workers in [1, 3] {
        let gateway = latency.map(|latency| {
            let gateway = FakeGateway::start();
            gateway.set_latency(latency);
            gateway
        });
        let mut environment = gateway.as_ref().map(FakeGateway::environment).unwrap_or_default();
        environment.push(("OWED_GATEWAY_CONCURRENCY", concurrency.to_string()));
        let rig = Rig::new(environment).await?;
        rig.import(policies)?;
        let (start, busy) = (Instant::now(), busy_seconds());
        let spawn = |_| Ok(rig.command(RUN_IS_DUE, &["work", "--once"])?.stdout(Stdio::null()).spawn()?);
        for mut worker in (0..workers).map(spawn).collect::<Outcome<Vec<_>>>()? {
            assert!(worker.wait()?.success(), "a worker failed");
        }
        let line = serde_json::json!({
            "items": policies,
            "workers": workers,
            "seconds": rounded(start.elapsed().as_secs_f64()),
            "processor_seconds": busy_seconds().zip(busy).map(|(now, then)| rounded(now - then)),
        });
        assert_eq!(
            rig.owed(RUN_IS_DUE, &["dashboard", "--json"])?.json()?["premiumsNotCollected"]["count"],
            0
        );
        if let Some(gateway) = gateway {
            let made = (gateway.moved(Kind::Charge).len(), gateway.calls().len());
            assert_eq!(made, (policies, policies), "charges and calls");
        }
        println!("{line}");
        rig.finish().await?;
    }
    Ok(())
}

/// The processor time of the whole machine, and so of the database server too, where the system tells.
fn busy_seconds() -> Option<f64> {
    let all = std::fs::read_to_string("/proc/stat").ok()?;
    let hundredths = all.split_whitespace().skip(1).take(3).map(|field| field.parse::<f64>().ok());
    hundredths.sum::<Option<f64>>().map(|user_nice_and_system| user_nice_and_system / 100.0)
}
