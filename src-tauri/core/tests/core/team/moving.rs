//! Moving an embedded store to PostgreSQL, whole or with a crash at each step.

use super::*;
use owed_core::machine::Machine;
use owed_testkit::{
    gateway::{FakeGateway, Kind},
    postgres::{psql, scratch_database},
};
use tokio::sync::Notify;

async fn embedded(gateway: &FakeGateway) -> Scratch {
    let office = Scratch::new(Database::Sqlite, &gateway.environment()).await;
    office.issue(&["P1", "Pü'\"\\2"]).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    office.clock.set(at("2027-02-01T06:00:00Z"));
    office
}

async fn move_to(from: &Scratch, url: &str) -> Result<Office> {
    Ok(Office::move_to(from.options().clone(), url, "", &|_, _| ()).await?.0.office)
}

async fn on_file(office: &Scratch, sql: &str) {
    office.store().database().write().await.unwrap().execute(sql, &[]).await.unwrap();
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_moved_store_goes_on_where_it_was_and_its_file_never_works_again() {
    let (gateway, url) = (FakeGateway::start(), scratch_database().await);
    let file = embedded(&gateway).await;
    let timeline =
        async |office: &Office| serde_json::json!(office.timeline(&subject("policy-P1")).await.unwrap());
    let (head, story) = (file.store().head().await.unwrap(), timeline(&file).await);

    let team = move_to(&file, &url).await.unwrap();
    assert_eq!((team.store().head().await.unwrap(), timeline(&team).await), (head, story));
    assert_eq!(code(file.work_once().await), "StoreMoved");
    assert_eq!(code(Office::open(file.options().clone()).await), "StoreMoved");
    assert_eq!(gateway.moved(Kind::Charge).len(), 2);
    join(&team, "worker", &[Role::Worker]).await.work_once().await.unwrap();
    assert_eq!((gateway.moved(Kind::Charge).len(), gateway.calls().len()), (4, 4));

    let folder = Machine::with_environment(file.options().machine.data_dir(), []).unwrap();
    assert!(Options::new(folder).team_address().is_some());
    assert_eq!(code(move_to(&file, &url).await), "done");
    assert_eq!(code(move_to(&file, &scratch_database().await).await), "StoreMoved");
    let forged = "INSERT INTO commits VALUES (1000, 1000, 0, 'somebody', NULL, '')";
    assert!(psql(&url, forged).await.unwrap_err().contains("somebody else"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_move_that_fails_leaves_the_file_working() {
    let gateway = FakeGateway::start();
    let (file, taken) = (embedded(&gateway).await, Scratch::new(Database::Postgres, &[]).await);
    assert_eq!(code(move_to(&file, taken.options().database_url.as_ref().unwrap()).await), "StoreExists");

    let url = scratch_database().await;
    let location = owed_core::engine::store::Location::Postgres(url.clone());
    let empty =
        owed_core::engine::store::Store::open(&location, true, &owed_core::registry::APPLICATION).await;
    let spoil = "CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.body = '{}'; RETURN NEW; END $$; \
                 CREATE TRIGGER spoil BEFORE INSERT ON records FOR EACH ROW EXECUTE FUNCTION spoil()";
    psql(&url, spoil).await.unwrap();
    assert_eq!(code(move_to(&file, &url).await), "CopyDiffers");
    assert_eq!(empty.unwrap().head().await.unwrap().position, 0);
    file.work_once().await.unwrap();
    assert_eq!(gateway.moved(Kind::Charge).len(), 4);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn after_a_crash_in_the_copy_neither_side_works_until_the_move_is_run_again() {
    let (gateway, url, copying) = (FakeGateway::start(), scratch_database().await, Notify::new());
    let file = embedded(&gateway).await;
    let progress = |_, _| copying.notify_one();
    tokio::select! {
        biased;
        () = copying.notified() => {}
        _ = Office::move_to(file.options().clone(), &url, "", &progress) => panic!("the move was not cut short"),
    }
    assert_eq!(code(file.work_once().await), "StoreFrozen");
    let there = Options { database_url: Some(url.clone()), ..file.options().clone() };
    assert_eq!(code(Office::open(there).await), "StoreNotFound");
    assert_eq!(gateway.moved(Kind::Charge).len(), 2);

    move_to(&file, &url).await.unwrap().work_once().await.unwrap();
    assert_eq!(gateway.calls().len(), 4);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn after_a_crash_around_the_copy_s_commit_the_store_can_go_nowhere_else() {
    for committed in [false, true] {
        let (gateway, url) = (FakeGateway::start(), scratch_database().await);
        let file = embedded(&gateway).await;
        move_to(&file, &url).await.unwrap().close().await;
        if !committed {
            psql(&url, "DROP SCHEMA public CASCADE; CREATE SCHEMA public").await.unwrap();
            assert_eq!(code(move_to(&file, &url).await), "StoreMoved");
        }
        on_file(&file, "UPDATE moved SET stage = 'Bound'").await;
        assert_eq!(code(file.work_once().await), "StoreFrozen");
        assert_eq!(code(move_to(&file, &scratch_database().await).await), "StoreFrozen");
        move_to(&file, &url).await.unwrap().work_once().await.unwrap();
        assert_eq!((gateway.calls().len(), code(file.work_once().await)), (4, "StoreMoved"));
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_running_program_stops_when_its_store_is_upgraded() {
    let office = Scratch::new(Database::Postgres, &[]).await;
    on_file(&office, "UPDATE _sqlx_migrations SET version = version + 1000").await;
    assert_eq!(code(office.work_once().await), "StoreTooNew");
}
