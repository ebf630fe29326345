//! How close a run comes to the pace that Stripe's rate limits allow.

use crate::rig::{Outcome, REAL_TIME, RUN_IS_DUE, Rig, rounded};
use chrono::{TimeDelta, Utc};
use owed_testkit::stripe::{Endpoint, FakeStripe};
use std::time::Duration;

pub async fn run(policies: usize, sandbox: bool) -> Outcome {
    let stripe = FakeStripe::start().rate_limited();
    let stripe = if sandbox { stripe } else { stripe.live() };
    stripe.set_latency(Duration::from_millis(300));
    // A collection takes two requests. Live, each has its endpoint's 25 a second; in a sandbox they share them.
    let (rig, now, allowed) = match sandbox {
        true => (Rig::new(stripe.environment()).await?, RUN_IS_DUE, 12.5),
        false => (live_store(&stripe).await?, REAL_TIME, 25.0),
    };
    let rows = (1..=policies).map(|n| format!("P{n},Ada Example,85.00,2020-01-01,cus_{n},pm_card_{n}\n"));
    let header = "policy_id,holder,premium,starts_on,stripe_customer,stripe_payment_method\n";
    let book = rig.folder.path().join("book.csv");
    std::fs::write(&book, header.to_owned() + &String::from_iter(rows))?;
    rig.owed(now, &["policies", "import", &book.display().to_string()])?;

    let run = rig.owed(now, &["work", "--once", "--json"])?;
    assert_eq!(run.json()?["collected"]["count"], policies, "premiums collected");
    assert_eq!((stripe.intents().len(), stripe.charged().len()), (policies, policies), "intents and charges");
    let calls =
        [Endpoint::ListIntents, Endpoint::Create, Endpoint::Confirm].map(|endpoint| stripe.calls(endpoint));
    let pace = policies as f64 / run.seconds;
    let figures = serde_json::json!({
        "benchmark": "stripe-run",
        "database": rig.database(),
        "sandbox": sandbox,
        "items": policies,
        "seconds": rounded(run.seconds),
        "items_per_second": rounded(pace),
        "share_of_allowed_pace": rounded(pace / allowed),
        "replies_429": calls.iter().flatten().filter(|call| call.status == 429).count(),
    });
    println!("{figures}");
    rig.finish().await
}

/// With the latest run whose time has passed still to start.
async fn live_store(stripe: &FakeStripe) -> Outcome<Rig> {
    let rig = Rig::without_store(stripe.environment()).await?;
    let period = (Utc::now() - TimeDelta::hours(6)).format("%Y-%m").to_string();
    rig.owed(REAL_TIME, &["init"])?;
    rig.owed(REAL_TIME, &["settings", "set", "time-zone", "UTC"])?;
    rig.owed(REAL_TIME, &["runs", "schedule", "--from", &period, "--yes"])?;
    Ok(rig)
}
