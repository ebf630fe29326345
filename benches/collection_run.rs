//! One collection run, timed as the peers time theirs: from its start, billing included, until all is collected.

use crate::rig::{BEFORE_THE_RUN, Outcome, RUN_IS_DUE, Rig, rounded};
use owed_core::engine::store::sql::Value;
use std::time::Instant;

pub async fn run(policies: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    rig.import(policies)?;
    let office = rig.office(BEFORE_THE_RUN).await?;
    if office.store().is_team() {
        // The statistics that mislead a planner most: those of an empty todo list.
        office.store().database().write().await?.execute("ANALYZE events, records, todo", &[]).await?;
    }
    // Like the peers' workers, ours is connected and idle when the run falls due: it has booked the import.
    let (worker, stop) = (office.worker()?, Default::default());
    for now in [BEFORE_THE_RUN, "2026-12-31T12:00:00Z"] {
        office.options().clock.set(now.parse()?);
        worker.once(&stop).await?;
    }
    office.options().clock.set(RUN_IS_DUE.parse()?);
    let (start, mut commits, mut seconds) = (Instant::now(), office.store().watch(), 0.0);
    // As for the peers, the clock stops at the last commit, and not when the worker has found nothing more to do.
    let mut working = std::pin::pin!(worker.once(&stop));
    loop {
        tokio::select! {
            biased;
            _ = commits.changed() => seconds = start.elapsed().as_secs_f64(),
            outcome = &mut working => break outcome?,
        }
    }

    assert_eq!(office.dashboard(0).await?.premiums_not_collected.count, 0, "premiums not collected");
    let mut connection = office.store().database().read().await?;
    for step in ["PremiumFellDue", "PremiumCollectionRequested", "PremiumCollected"] {
        let sql = "SELECT count(*), count(DISTINCT subject) FROM events WHERE type = $1";
        assert_eq!(
            connection.fetch::<(i64, i64)>(sql, &[Value::Text(step)]).await?,
            [(policies as i64, policies as i64)],
            "{step}"
        );
    }
    let (peer, seconds, pace) =
        (format!("owed-{}", rig.database()), rounded(seconds), (policies as f64 / seconds).round());
    println!(r#"{{"peer":"{peer}","items":{policies},"seconds":{seconds},"items_per_second":{pace}}}"#);
    rig.finish().await
}
