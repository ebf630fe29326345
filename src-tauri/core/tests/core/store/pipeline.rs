//! Batches that PostgreSQL writes side by side, each held in turn just before it would commit.

use super::*;
use owed_core::engine::store::sql::Connection;
use std::time::Duration;
use tokio::task::JoinHandle;

/// While its transaction is open, every append stops at the totals.
async fn hold_totals(observer: &Store) -> Connection {
    let mut connection = observer.database().snapshot().await.unwrap();
    connection.execute("LOCK todo_totals IN EXCLUSIVE MODE", &[]).await.unwrap();
    connection
}

/// Waits until this many server processes have, or wait for, locks of some kind, and gives their ids.
async fn once_locks(observer: &Store, count: usize, kind: &str) -> Vec<(i32,)> {
    let sql = format!(
        "SELECT DISTINCT pid FROM pg_locks WHERE {kind} \
         AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
    );
    for _ in 0..3000 {
        let found = observer.database().read().await.unwrap().fetch(&sql, &[]).await.unwrap();
        if found.len() == count {
            return found;
        }
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    panic!("there were never {count} with {kind}");
}

const WAITS: &str = "NOT granted";
const WROTE_EVENTS: &str = "relation = 'events'::regclass AND mode = 'RowExclusiveLock'";

fn start(store: &Store, append: Append) -> JoinHandle<Vec<bool>> {
    let store = store.clone();
    tokio::spawn(async move { append_as_automation(&store, &mut [append]).await })
}

/// Batches about `a` and `b`, both with their events written and neither committed.
async fn two_under_way(store: &Store, observer: &Store) -> (Connection, [JoinHandle<Vec<bool>>; 2]) {
    let held = hold_totals(observer).await;
    let first = start(store, always([event("A", &["a"])]));
    once_locks(observer, 1, WAITS).await;
    let second = start(store, always([event("A", &["b"])]));
    once_locks(observer, 2, WROTE_EVENTS).await;
    (held, [first, second])
}

async fn passes(batches: impl IntoIterator<Item = JoinHandle<Vec<bool>>>) -> Vec<bool> {
    futures::future::try_join_all(batches).await.unwrap().concat()
}

#[tokio::test]
async fn batches_are_written_side_by_side_and_another_process_takes_its_turn_after_them() {
    let place = Place::new(Database::Postgres).await;
    let (store, other) = (place.open().await, place.open().await);
    let (held, [first, second]) = two_under_way(&store, &other).await;
    let third = start(&other, always([event("A", &["c"])]));
    once_locks(&other, 2, WAITS).await;
    assert_eq!(other.head().await.unwrap().position, 0);
    drop(held);
    assert_eq!(passes([first, second, third]).await, [true; 3]);
    assert_eq!(sound_log(&store).await, ["a", "b", "c"]);
}

#[tokio::test]
async fn a_condition_meets_the_events_of_a_batch_that_has_not_committed_yet() {
    let place = Place::new(Database::Postgres).await;
    let (store, observer) = (place.open().await, place.open().await);
    let (held, [first, second]) = two_under_way(&store, &observer).await;
    let third = start(&store, unless(item(&[], &["b"]), 0, [event("A", &["c"])]));
    once_locks(&observer, 2, WAITS).await;
    drop(held);
    assert_eq!(passes([first, second, third]).await, [true, true, false]);
    assert_eq!(sound_log(&store).await, ["a", "b"]);
}

#[tokio::test]
async fn when_a_batch_loses_its_connection_it_and_those_behind_it_are_stored_once() {
    let place = Place::new(Database::Postgres).await;
    let (store, observer) = (place.open().await, place.open().await);
    let (held, batches) = two_under_way(&store, &observer).await;
    let cut = format!("SELECT pg_terminate_backend({})", once_locks(&observer, 1, WAITS).await[0].0);
    observer.database().read().await.unwrap().execute(&cut, &[]).await.unwrap();
    once_locks(&observer, 1, WROTE_EVENTS).await;
    drop(held);
    assert_eq!(passes(batches).await, [true; 2]);
    let mut log = sound_log(&store).await;
    log.sort();
    assert_eq!(log, ["a", "b"]);
}

#[tokio::test]
async fn a_batch_stops_waiting_for_a_slow_one_before_the_server_cuts_it_off() {
    let place = Place::new(Database::Postgres).await;
    let (store, observer) = (place.open().await, place.open().await);
    let (held, batches) = two_under_way(&store, &observer).await;
    once_locks(&observer, 2, WAITS).await;
    drop(held);
    assert_eq!(passes(batches).await, [true; 2]);
    assert_eq!(sound_log(&store).await, ["a", "b"]);
}

#[tokio::test]
async fn what_others_put_at_the_positions_of_abandoned_batches_is_not_overlooked() {
    let place = Place::new(Database::Postgres).await;
    let (store, other) = (place.open().await, place.open().await);
    let (held, batches) = two_under_way(&store, &other).await;
    batches.iter().for_each(JoinHandle::abort);
    drop(held);
    append(&other, &mut [always([event("A", &["x"]), event("A", &["y"]), event("A", &["z"])])]).await;
    let guarded = start(&store, unless(item(&[], &["x"]), 0, [event("A", &["c"])]));
    assert_eq!(passes([guarded]).await, [false]);
    assert_eq!(sound_log(&store).await, ["x", "y", "z"]);
}
