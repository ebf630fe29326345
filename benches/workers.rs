//! One worker against three, each with the same concurrency, on a gateway that takes 100 ms a call.

use crate::rig::{Outcome, RUN_IS_DUE, Rig, rounded};
use owed_testkit::gateway::{FakeGateway, Kind};
use std::{
    process::Stdio,
    time::{Duration, Instant},
};

pub async fn run(policies: usize, concurrency: u32) -> Outcome {
    let (one, three) = (timed(policies, concurrency, 1).await?, timed(policies, concurrency, 3).await?);
    let line = serde_json::json!({
        "items": policies,
        "concurrency": concurrency,
        "seconds_one_worker": rounded(one),
        "seconds_three_workers": rounded(three),
        "speed_up": rounded(one / three),
    });
    println!("{line}");
    Ok(())
}

async fn timed(policies: usize, concurrency: u32, workers: usize) -> Outcome<f64> {
    let gateway = FakeGateway::start();
    gateway.set_latency(Duration::from_millis(100));
    let rig = Rig::new(
        [gateway.environment(), vec![("OWED_GATEWAY_CONCURRENCY", concurrency.to_string())]].concat(),
    )
    .await?;
    rig.import(policies)?;
    let start = Instant::now();
    let spawn = |_| Ok(rig.command(RUN_IS_DUE, &["work", "--once"])?.stdout(Stdio::null()).spawn()?);
    for mut worker in (0..workers).map(spawn).collect::<Outcome<Vec<_>>>()? {
        assert!(worker.wait()?.success(), "a worker failed");
    }
    let seconds = start.elapsed().as_secs_f64();
    assert_eq!(
        (gateway.moved(Kind::Charge).len(), gateway.calls().len()),
        (policies, policies),
        "charges and calls"
    );
    rig.finish().await?;
    Ok(seconds)
}
