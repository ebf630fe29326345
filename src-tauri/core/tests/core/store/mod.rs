//! The one contract of the event store, on both databases.

mod racing;

use crate::support::*;
use owed_core::{
    engine::{
        Application, Event, Money, Result, Stamp, Stream, Tag,
        store::{Append, Condition, Contents, Head, Location, QueryItem, Row, Sort, Store, Streams},
    },
    payments::PREMIUMS,
    registry::application,
};

on_both_databases!(
    a_query_is_an_or_of_items_that_want_any_type_and_all_tags,
    a_condition_fails_only_on_a_matching_event_after_its_position,
    each_append_of_a_batch_passes_or_fails_alone_and_sees_those_before_it,
    the_log_cannot_be_changed_and_its_commits_are_chained,
    pages_visit_every_row_once_in_every_order,
    a_newer_store_is_refused,
);

/// Each subject is a row of as many cents as it has events, late on a day that its name decides.
fn counting(stream: &Stream) -> Result<Option<Row>> {
    let late_at = at("2027-01-01T00:00:00Z")
        + chrono::TimeDelta::days(stream.tag.as_str().bytes().map(i64::from).sum::<i64>() % 40);
    Ok(Some(Row {
        amount: Money::eur(stream.version().into()),
        late_at: Some(late_at),
        ..Row::new(PREMIUMS, late_at)
    }))
}

static COUNTING: std::sync::LazyLock<Application> =
    std::sync::LazyLock::new(|| Application { row: counting, ..application() });

struct Place {
    location: Location,
    _folder: tempfile::TempDir,
}

impl Place {
    async fn new(database: Database) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let location = match database {
            Database::Sqlite => Location::Embedded(folder.path().join("store")),
            Database::Postgres => Location::Postgres(owed_testkit::postgres::scratch_database().await),
        };
        Self { location, _folder: folder }
    }

    async fn open(&self) -> Store {
        Store::open(&self.location, true, &COUNTING).await.unwrap()
    }
}

fn event(name: &str, tags: &[&str]) -> Event {
    Event::raw(
        name.to_owned(),
        tags[0].into(),
        tags[1..].iter().map(|&tag| tag.into()).collect(),
        "{}".into(),
    )
}

fn item(types: &[&str], tags: &[&str]) -> QueryItem {
    QueryItem {
        types: types.iter().map(|&name| name.into()).collect(),
        tags: tags.iter().map(|&tag| tag.into()).collect(),
    }
}

fn always(events: impl IntoIterator<Item = Event>) -> Append {
    Append { events: events.into_iter().collect(), condition: Condition::default() }
}

fn unless(item: QueryItem, after: i64, events: impl IntoIterator<Item = Event>) -> Append {
    Append { condition: Condition::new(vec![item], after), ..always(events) }
}

async fn append(store: &Store, batch: &mut [Append]) -> Vec<bool> {
    let stamp = Stamp { at: chrono::Utc::now(), actor: store.actor().await.unwrap().name, automation: None };
    store.append(&stamp, batch, &Streams::default()).await.unwrap()
}

/// As a processor does it, with the streams of its subjects read first.
async fn append_as_automation(store: &Store, batch: &mut [Append]) -> Vec<bool> {
    let (actor, automation) = (store.actor().await.unwrap().name, Some("runs".into()));
    let subjects: Vec<Tag> = batch.iter().flat_map(|it| &it.events).map(|it| it.subject.clone()).collect();
    let known = store.subjects(&subjects).await.unwrap();
    store.append(&Stamp { at: chrono::Utc::now(), actor, automation }, batch, &known).await.unwrap()
}

/// The subjects of all events in order, once the digests and the totals are found to agree with them.
async fn sound_log(store: &Store) -> Vec<String> {
    let mut head = Head::default();
    for commit in store.commits(0, 10_000).await.unwrap() {
        let events = store.log(commit.first_position - 1, commit.last_position).await.unwrap();
        head = Head {
            position: commit.last_position,
            digest: Contents::of(&events, |_| None).digest(&head, &commit.stamp),
        };
    }
    assert_eq!(head, store.head().await.unwrap());
    let log = store.log(0, i64::MAX).await.unwrap();
    assert!(log.iter().map(|event| event.position).eq(1..=head.position));
    assert_eq!(store.totals().await.unwrap().iter().map(|it| it.amount.cents).sum::<i64>(), head.position);
    log.iter().map(|event| event.subject.to_string()).collect()
}

async fn a_query_is_an_or_of_items_that_want_any_type_and_all_tags(database: Database) {
    let place = Place::new(database).await;
    let store = place.open().await;
    append(
        &store,
        &mut [always([
            event("A", &["x"]),
            event("B", &["x", "y"]),
            event("A", &["y", "x", "z"]),
            event("C", &["ü'"]),
        ])],
    )
    .await;
    for (query, after, expected) in [
        (vec![item(&[], &["x"])], 0, vec![1, 2, 3]),
        (vec![item(&[], &["x"])], 2, vec![3]),
        (vec![item(&[], &["y", "x"])], 0, vec![2, 3]),
        (vec![item(&["A"], &["y"])], 0, vec![3]),
        (vec![item(&["B", "C"], &[])], 0, vec![2, 4]),
        (vec![item(&["B"], &["x"]), item(&[], &["ü'"]), item(&[], &["y"])], 0, vec![2, 3, 4]),
        (vec![item(&["C"], &["x"])], 0, vec![]),
    ] {
        let found = store.read(&query, after).await.unwrap();
        assert_eq!(
            (found.events.iter().map(|event| event.position).collect::<Vec<_>>(), found.as_of),
            (expected, 4),
            "{query:?}"
        );
    }
}

async fn a_condition_fails_only_on_a_matching_event_after_its_position(database: Database) {
    let place = Place::new(database).await;
    let writer = place.open().await;
    append(&writer, &mut [always([event("A", &["x", "y"]), event("B", &["z"])])]).await;
    // One store remembers the events; a fresh one has to find them in the index.
    for store in [writer, place.open().await] {
        for (guard, after, passes) in [
            (item(&["A"], &["x"]), 0, false),
            (item(&[], &["y"]), 0, false),
            (item(&["B"], &[]), 1, false),
            (item(&["A"], &["x"]), 1, true),
            (item(&["B"], &["x"]), 0, true),
            (item(&[], &["x", "z"]), 0, true),
        ] {
            assert_eq!(
                append(&store, &mut [unless(guard.clone(), after, [event("C", &["other"])])]).await,
                [passes],
                "{guard:?}"
            );
        }
    }
}

async fn each_append_of_a_batch_passes_or_fails_alone_and_sees_those_before_it(database: Database) {
    let place = Place::new(database).await;
    let store = place.open().await;
    let mut batch = [
        unless(item(&[], &["x"]), 0, [event("A", &["x"])]),
        unless(item(&[], &["x"]), 0, [event("B", &["x"]), event("B", &["y"])]),
        unless(item(&[], &["y"]), 0, [event("C", &["y"])]),
    ];
    assert_eq!(append(&store, &mut batch).await, [true, false, true]);
    let log = store.log(0, i64::MAX).await.unwrap();
    assert_eq!(
        log.iter().map(|event| (event.position, &*event.name)).collect::<Vec<_>>(),
        [(1, "A"), (2, "C")]
    );
    assert_eq!(store.commits(0, 10).await.unwrap().len(), 1);
    assert_eq!(store.totals().await.unwrap().iter().map(|total| total.amount.cents).sum::<i64>(), 2);
}

async fn the_log_cannot_be_changed_and_its_commits_are_chained(database: Database) {
    let place = Place::new(database).await;
    let store = place.open().await;
    append(&store, &mut [always([event("A", &["x", "y"])])]).await;
    append(&store, &mut [always([event("B", &["x"]), event("C", &["z"])])]).await;
    for sql in [
        "UPDATE events SET data = '[]'",
        "DELETE FROM events",
        "DELETE FROM event_tags",
        "UPDATE commits SET actor = ''",
    ] {
        let refusal = store.database().write().await.unwrap().execute(sql, &[]).await.unwrap_err();
        assert!(refusal.message.contains("never changed"), "{sql}: {refusal}");
    }
    assert_eq!(sound_log(&store).await, ["x", "x", "z"]);
}

async fn pages_visit_every_row_once_in_every_order(database: Database) {
    let place = Place::new(database).await;
    let store = place.open().await;
    let mut random = fastrand::Rng::with_seed(7);
    append(
        &store,
        &mut [always(
            (0..1500).map(|_| event("A", &[&format!("row:{}", random.u32(..u32::MAX) % 300 * 7919)])),
        )],
    )
    .await;
    let streams = store.subjects_in_order("row:", None, 10_000).await.unwrap();
    let rows: Vec<(Tag, Row)> = streams
        .iter()
        .map(|(tag, loaded)| (tag.clone(), counting(&loaded.stream(tag)).unwrap().unwrap()))
        .collect();
    let totals = store.totals().await.unwrap();
    for (sort, by_deadline, reversed) in [
        (Sort::EarliestDeadline, true, false),
        (Sort::LatestDeadline, true, true),
        (Sort::LargestAmount, false, false),
        (Sort::SmallestAmount, false, true),
    ] {
        let mut expected = rows.clone();
        expected
            .sort_by_key(|(tag, row)| (row.late_at.filter(|_| by_deadline), -row.amount.cents, tag.clone()));
        let (mut seen, mut after) = (Vec::new(), None);
        while let page @ [.., last] = &store.page(&totals, sort, after.as_ref(), 17).await.unwrap()[..] {
            seen.extend(page.iter().map(|place| place.subject.clone()));
            after = Some(last.clone());
        }
        if reversed {
            seen.reverse();
        }
        assert_eq!(seen, expected.into_iter().map(|(tag, _)| tag).collect::<Vec<_>>(), "{sort:?}");
    }
}

async fn a_newer_store_is_refused(database: Database) {
    let place = Place::new(database).await;
    let mut connection = place.open().await.database().write().await.unwrap();
    connection.execute("UPDATE _sqlx_migrations SET version = version + 1000", &[]).await.unwrap();
    assert_eq!(Store::open(&place.location, true, &COUNTING).await.err().unwrap().code, "StoreTooNew");
}
