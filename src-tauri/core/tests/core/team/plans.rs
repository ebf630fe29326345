//! What PostgreSQL reads for a look-up once it has statistics, as every store has after its first day.

use super::*;
use owed_core::domain::{Person, iban_term};
use owed_testkit::postgres::psql;
use std::time::Duration;

const POLICIES: usize = 2000;
const WANTED: usize = 100;

/// A connection reports what it has read as it ends.
async fn when_alone(url: &str, sql: &str) -> u64 {
    let others = "SELECT FROM pg_stat_activity WHERE datname = current_database() \
                  AND backend_type = 'client backend' AND pid <> pg_backend_pid()";
    for _ in 0..600 {
        if psql(url, others).await.unwrap() == 0 {
            return psql(url, sql).await.unwrap();
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("the store's connections never ended");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn looking_up_terms_reads_only_their_own_entries() {
    let scratch = Scratch::new(Database::Postgres, &[]).await;
    let url = scratch.options().database_url.clone().unwrap();
    let ids = Vec::from_iter((1..=POLICIES).map(|number| format!("P{number}")));
    let person = |id: &str| Person {
        holder: format!("Example {id}"),
        iban: own_iban(id).parse().ok(),
        ..Person::default()
    };
    scratch.issue_each(&Vec::from_iter(ids.iter().map(String::as_str)), person).await;
    scratch.store().close().await;
    when_alone(&url, "ANALYZE").await;
    when_alone(&url, "SELECT pg_stat_reset()").await;

    let office = scratch.reopen().await;
    let terms = Vec::from_iter(ids[..WANTED].iter().map(|id| iban_term(&own_iban(id))));
    let found = office.store().subjects_by_term(&terms).await.unwrap();
    office.store().close().await;

    for (id, term) in ids.iter().zip(&terms) {
        assert_eq!(found[term], [policy(id).tag()]);
    }
    let a_row_for_each = "SELECT generate_series(1, sum(idx_tup_read)::int) FROM pg_stat_user_indexes \
                          WHERE relname = 'record_terms'";
    let read = when_alone(&url, a_row_for_each).await as usize;
    assert!((WANTED..2 * WANTED).contains(&read), "{read} entries were read");
}
