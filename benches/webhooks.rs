//! Signed webhooks from 64 connections, each of which settles a pending premium.

use crate::rig::{Outcome, RUN_IS_DUE, Rig, rounded};
use owed_testkit::{
    gateway::{FakeGateway, Reply, Status, webhook},
    webhook::{Webhook, client},
};
use serde_json::json;
use std::{
    io::{BufRead, BufReader},
    process::Stdio,
    time::Instant,
};

const CONNECTIONS: usize = 64;

pub async fn run(premiums: usize) -> Outcome {
    let gateway = FakeGateway::start();
    gateway.reply_to_all(Reply::Is(Status::Pending));
    let rig = Rig::new(gateway.environment()).await?;
    rig.import(premiums)?;
    rig.owed(RUN_IS_DUE, &["work", "--once"])?;
    let mut hooks: Vec<Webhook> = (1..=premiums)
        .map(|n| {
            let key = format!("collection-P{n:08}-2027-01");
            webhook(&json!({ "id": format!("evt_{:x}", fastrand::u64(..)), "type": "charge.succeeded", "idempotency_key": key, "attempt": 1 }))
        })
        .collect();
    fastrand::shuffle(&mut hooks);

    let mut worker =
        rig.command(RUN_IS_DUE, &["work", "--listen", "127.0.0.1:0"])?.stderr(Stdio::piped()).spawn()?;
    let mut log = BufReader::new(worker.stderr.take().ok_or("no log")?).lines().map_while(Result::ok);
    let address = log.find_map(|line| Some(line.split_once("listening on ")?.1.trim().to_owned()));
    let (address, client, start) = (address.ok_or("the worker did not listen")?, client(), Instant::now());
    let mut senders = tokio::task::JoinSet::new();
    for share in hooks.chunks(premiums.div_ceil(CONNECTIONS)) {
        let (share, client, address) = (share.to_vec(), client.clone(), address.clone());
        senders.spawn(async move {
            let mut accepted = 0;
            for hook in share {
                accepted += usize::from(hook.deliver_by(&client, &address).await == 200);
            }
            accepted
        });
    }
    let (accepted, seconds) =
        (senders.join_all().await.into_iter().sum::<usize>(), start.elapsed().as_secs_f64());
    // What was answered must be durable, so the worker gets no time to tidy up.
    worker.kill()?;
    worker.wait()?;
    let dashboard = rig.owed(RUN_IS_DUE, &["dashboard", "--json"])?.json()?;
    assert!(accepted == premiums && dashboard["premiumsNotCollected"]["count"] == 0, "premiums collected");
    let line = json!({
        "benchmark": "webhooks", "database": rig.database(), "webhooks": premiums, "seconds": rounded(seconds),
        "perSecond": (premiums as f64 / seconds).round(),
    });
    println!("{line}");
    rig.finish().await
}
