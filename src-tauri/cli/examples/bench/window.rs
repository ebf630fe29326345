//! The real window on a store with a whole run open: its launch, its screens, and what it costs when left alone.

use crate::rig::{Outcome, RUN_IS_DUE, Rig, rounded};
use owed_testkit::{session::Session, webhook::client};
use serde_json::{Map, Value, json};
use std::time::{Duration, Instant};

const TOURS: usize = 5;
const IDLE: Duration = Duration::from_secs(30);
const FILLED: &str = "const look = () => document.querySelector('main')?.textContent.includes('Premiums not collected') \
                      ? arguments[0](true) : setTimeout(look, 5); look()";

async fn post(url: &str, body: Value) -> Outcome<Value> {
    let reply = client().post(url).json(&body).send().await?;
    let (worked, mut answer) = (reply.status().is_success(), reply.json::<Value>().await?);
    if worked { Ok(answer["value"].take()) } else { Err(answer.to_string().into()) }
}

/// Of the app and its webview's processes, which all have the session's home.
fn cpu_seconds(session: &Session) -> Outcome<f64> {
    let home = format!("HOME={}", session.home.path().display());
    let ticks = std::fs::read_dir("/proc")?.flatten().filter_map(|process| {
        let read = |name| std::fs::read_to_string(process.path().join(name)).ok();
        read("environ").filter(|environment| environment.contains(&home))?;
        let status = read("stat")?;
        let fields = status.rsplit_once(')')?.1.split_whitespace();
        Some(fields.skip(11).take(2).filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>())
    });
    Ok(ticks.sum::<f64>() / 100.0)
}

pub async fn run(policies: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    rig.import(policies)?;
    rig.owed(RUN_IS_DUE, &["pause", "premiums"])?;
    rig.owed(RUN_IS_DUE, &["work", "--once"])?;
    rig.owed(RUN_IS_DUE, &["pause", "runs"])?;
    let mut session = Session::start();
    session.environment =
        rig.environment.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
    let (driver, program) = (session.start_driver().await, Rig::program("owed-desktop")?);

    let start = Instant::now();
    let wanted =
        json!({ "capabilities": { "alwaysMatch": { "webkitgtk:browserOptions": { "binary": program } } } });
    let id = post(&format!("{driver}/session"), wanted).await?["sessionId"].take();
    let execute = format!("{driver}/session/{}/execute/async", id.as_str().ok_or("no session")?);
    while post(&execute, json!({ "script": FILLED, "args": [] })).await.is_err() && start.elapsed() < IDLE {}
    let launch = start.elapsed().as_secs_f64();

    let mut tours = Vec::new();
    for nth in 0..TOURS {
        let script = format!(
            "{}\ntour(arguments[0]).then(arguments[1], (e) => arguments[1]('' + e))",
            include_str!("window.js")
        );
        let id = format!("P{:08}", 1 + nth * policies / TOURS);
        tours.push(post(&execute, json!({ "script": script, "args": [id] })).await?);
    }
    let median = |screen: &String| {
        let mut times: Vec<_> = tours.iter().map(|tour| tour[screen].as_i64()).collect();
        times.sort_unstable();
        (screen.clone(), json!({ "first": tours[0][screen], "median": times[TOURS / 2] }))
    };
    let screens: Map<_, _> = tours[0].as_object().ok_or(tours[0].to_string())?.keys().map(median).collect();

    // The scroll bars take some seconds to fade.
    tokio::time::sleep(Duration::from_secs(10)).await;
    let before = cpu_seconds(&session)?;
    tokio::time::sleep(IDLE).await;
    let idle = (cpu_seconds(&session)? - before) / IDLE.as_secs_f64() * 100.0;
    let line = json!({
        "benchmark": "window", "database": rig.database(), "openRows": policies, "launchSeconds": rounded(launch),
        "milliseconds": screens, "idlePercentOfACore": rounded(idle),
    });
    println!("{line}");
    drop(session);
    rig.finish().await
}
