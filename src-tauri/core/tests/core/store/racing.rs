//! Writers on separate connections race with random conditions. The log, replayed, then says who was right.

use super::{Place, append, append_as_automation, event, item, sound_log};
use crate::support::*;
use fastrand::Rng;
use owed_core::engine::{
    Event,
    store::{Append, Condition, QueryItem, Store},
};

on_both_databases!(
    no_condition_is_violated_no_conflict_is_false_and_no_position_is_skipped,
    nor_when_the_automations_of_two_processes_race_with_a_person,
);

const TYPES: [&str; 3] = ["A", "B", "C"];

#[derive(Clone, Copy)]
enum Writer {
    Person,
    Automation,
}

struct Try {
    condition: Condition,
    /// Where its events went, if it passed.
    positions: Vec<i64>,
    /// No event after this can have been what failed it.
    latest_rival: i64,
}

fn some<'a>(random: &mut Rng, of: &[&'a str], count: std::ops::Range<usize>) -> Vec<&'a str> {
    let count = random.usize(count);
    random.choose_multiple(of.iter().copied(), count)
}

async fn write(store: Store, writer: Writer, tags: usize, seed: u64) -> Vec<Try> {
    let tags: Vec<String> = (0..tags).map(|n| format!("tag{n}")).collect();
    let tags: Vec<&str> = tags.iter().map(String::as_str).collect();
    let (mut random, mut tries) = (Rng::with_seed(seed), Vec::new());
    // A processor's conditions always name a tag.
    let least_tags = usize::from(matches!(writer, Writer::Automation));
    for _ in 0..40 {
        let head = store.head().await.unwrap().position;
        let mut batch = Vec::new();
        for _ in 0..random.usize(1..5) {
            let query: Vec<QueryItem> = (0..random.usize(0..3))
                .map(|_| item(&some(&mut random, &TYPES, 0..3), &some(&mut random, &tags, least_tags..3)))
                .collect();
            let after = (head - [0, 0, 0, 3, 40][random.usize(..5)]).max(0);
            let events = (0..random.usize(1..3))
                .map(|_| event(TYPES[random.usize(..3)], &some(&mut random, &tags, 1..4)))
                .collect();
            batch.push(Append { events, condition: Condition::new(query, after) });
        }
        let passes = match writer {
            Writer::Person => append(&store, &mut batch).await,
            Writer::Automation => append_as_automation(&store, &mut batch).await,
        };
        let mut latest_rival = store.head().await.unwrap().position;
        for (append, passed) in batch.into_iter().zip(passes).rev() {
            let positions: Vec<i64> =
                append.events.iter().map(|event| event.position).filter(|_| passed).collect();
            latest_rival = positions.first().map_or(latest_rival, |first| first - 1);
            tries.push(Try { condition: append.condition, positions, latest_rival });
        }
    }
    tries
}

fn conflicts(log: &[Event], one: &Try) -> bool {
    let matches = |item: &QueryItem, event: &Event| {
        (item.types.is_empty() || item.types.contains(&event.name.to_string()))
            && item.tags.iter().all(|tag| event.subject == *tag || event.tags.contains(tag))
    };
    one.condition.0.iter().any(|(item, after)| {
        log[*after as usize..one.latest_rival as usize].iter().any(|event| matches(item, event))
    })
}

async fn no_condition_is_violated_no_conflict_is_false_and_no_position_is_skipped(database: Database) {
    let place = Place::new(database).await;
    let store = place.open().await;
    let mut writers = tokio::task::JoinSet::new();
    for seed in 0..4 {
        writers.spawn(write(place.open().await, Writer::Person, 8, seed));
    }
    judge(&store, writers.join_all().await).await;
}

/// With this many tags, some batches meet no other and some do.
async fn nor_when_the_automations_of_two_processes_race_with_a_person(database: Database) {
    let place = Place::new(database).await;
    let (store, other) = (place.open().await, place.open().await);
    let mut writers = tokio::task::JoinSet::new();
    for (seed, store) in (0..).zip([&store, &store, &store, &store, &other, &other]) {
        writers.spawn(write(store.clone(), Writer::Automation, 150, seed));
    }
    writers.spawn(write(place.open().await, Writer::Person, 150, 9));
    judge(&store, writers.join_all().await).await;
}

async fn judge(store: &Store, tries: Vec<Vec<Try>>) {
    let tries: Vec<Try> = tries.into_iter().flatten().collect();
    let log = store.log(0, i64::MAX).await.unwrap();
    let mut claimed: Vec<i64> = tries.iter().flat_map(|one| one.positions.clone()).collect();
    claimed.sort_unstable();
    assert_eq!(claimed, (1..=log.len() as i64).collect::<Vec<_>>());
    assert_eq!(sound_log(store).await.len(), log.len());
    for one in &tries {
        assert_eq!(
            conflicts(&log, one),
            one.positions.is_empty(),
            "{:?} at {:?}",
            one.condition,
            one.positions
        );
    }
    let failed = tries.iter().filter(|one| one.positions.is_empty()).count();
    assert!(failed > 40 && tries.len() - failed > 40, "{failed} of {} failed", tries.len());
}
