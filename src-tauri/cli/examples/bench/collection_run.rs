//! One collection run, timed as the peers time theirs: from its start, billing included, until all is collected.

use crate::rig::{Outcome, RUN_IS_DUE, Rig, rounded};
use owed_core::store::sql::Value;

pub async fn run(policies: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    rig.import(policies)?;
    let office = rig.office(RUN_IS_DUE).await?;
    if office.store().is_team() {
        // The statistics that mislead a planner most: those of an empty todo list.
        office.store().database().write().await?.execute("ANALYZE events, records, todo", &[]).await?;
    }
    office.close().await;

    let run = rig.owed(RUN_IS_DUE, &["work", "--once", "--json"])?;
    assert_eq!(run.json()?["collected"]["count"], policies, "premiums collected");
    let mut connection = rig.office(RUN_IS_DUE).await?.store().database().read().await?;
    for step in ["PremiumFellDue", "PremiumCollectionRequested", "PremiumCollected"] {
        let sql = "SELECT count(*), count(DISTINCT subject) FROM events WHERE type = $1";
        assert_eq!(
            connection.fetch::<(i64, i64)>(sql, &[Value::Text(step)]).await?,
            [(policies as i64, policies as i64)],
            "{step}"
        );
    }
    let (peer, seconds, pace) =
        (format!("owed-{}", rig.database()), rounded(run.seconds), (policies as f64 / run.seconds).round());
    println!(r#"{{"peer":"{peer}","items":{policies},"seconds":{seconds},"items_per_second":{pace}}}"#);
    rig.finish().await
}
