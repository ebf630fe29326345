//! The real window on a store with a whole run open: its launch, its screens, what it costs when left alone, and a
//! person's acts while it collects that run and while a colleague imports as many policies again.

use crate::rig::{Outcome, RUN_IS_DUE, Rig, rounded};
use chrono::{TimeDelta, Utc};
use owed_testkit::{session::Session, webhook::client};
use serde_json::{Map, Value, json};
use std::{
    process::Stdio,
    time::{Duration, Instant},
};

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

/// The window takes no fixed time, so the rehearsal's clock is moved there.
async fn move_the_clock(rig: &Rig, now: &str) -> Outcome {
    let (office, ahead) = (rig.office(now).await?, now.parse::<chrono::DateTime<Utc>>()? - Utc::now());
    for _ in 0..(ahead + TimeDelta::days(2)).num_days() {
        office.move_clock(TimeDelta::days(1)).await?;
    }
    office.close().await;
    Ok(())
}

/// Calls a function of `window.js`.
async fn call(execute: &str, function: &str, id: &str) -> Outcome<Value> {
    let script = include_str!("window.js");
    let script =
        format!("{script}\n{function}(arguments[0]).then(arguments[1], (e) => arguments[1]('' + e))");
    post(execute, json!({ "script": script, "args": [id] })).await
}

/// Milliseconds until the form closes, and until the page behind it shows the change.
async fn acts(
    execute: &str,
    function: &str,
    first: usize,
    mut goes_on: impl FnMut() -> bool,
) -> Outcome<Value> {
    let mut acts: Vec<[u64; 2]> = Vec::new();
    while let Some(act) =
        serde_json::from_value(call(execute, function, &format!("P{:08}", first + acts.len())).await?)?
        && goes_on()
    {
        acts.push(act);
    }
    let [confirmed, shown] = [0, 1].map(|which| {
        let mut times: Vec<u64> = acts.iter().map(|act| act[which]).collect();
        times.sort_unstable();
        json!({ "median": times.get(times.len() / 2), "slowest": times.last() })
    });
    Ok(json!({ "count": acts.len(), "confirmed": confirmed, "shown": shown }))
}

pub async fn run(policies: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    rig.import(policies)?;
    rig.owed(RUN_IS_DUE, &["pause", "premiums"])?;
    rig.owed(RUN_IS_DUE, &["work", "--once"])?;
    look_at_an_open_run(&rig, RUN_IS_DUE, policies).await?;
    rig.finish().await
}

pub async fn look_at_an_open_run(rig: &Rig, now: &str, policies: usize) -> Outcome {
    rig.owed(now, &["pause", "runs"])?;
    rig.owed(now, &["month-end", &now[..7]])?;
    move_the_clock(rig, now).await?;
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
        tours.push(call(&execute, "tour", &format!("P{:08}", 1 + nth * policies / TOURS)).await?);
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

    rig.owed(now, &["resume", "premiums"])?;
    let during_run = acts(&execute, "holdDuringRun", 1, || true).await?;
    let book = rig.book(policies)?;
    std::fs::write(&book, std::fs::read_to_string(&book)?.replace("\nP", "\nQ"))?;
    let mut import = rig.command(now, &["policies", "import"])?.arg(book).stdout(Stdio::null()).spawn()?;
    let during_import =
        acts(&execute, "hold", policies / 2, || matches!(import.try_wait(), Ok(None))).await?;
    assert!(import.wait()?.success(), "the import failed");
    let line = json!({
        "benchmark": "window", "database": rig.database(), "openRows": policies, "launchSeconds": rounded(launch),
        "milliseconds": screens, "idlePercentOfACore": rounded(idle),
        "actsDuringRun": during_run, "actsDuringImport": during_import,
    });
    println!("{line}");
    Ok(())
}
