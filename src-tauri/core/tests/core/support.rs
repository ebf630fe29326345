//! A scratch rehearsal office on either database.

use owed_core::{
    domain::{Person, PolicyEvent, PolicyId, Record, SubjectIds, Terms},
    engine::{Clock, Decision, Executor, Facts, Family, Instant, Money, Tag},
    machine::Machine,
    slice::{Office, Options},
    slices::settings::StoreKind,
};
use tempfile::TempDir;

#[derive(Clone, Copy, Debug)]
pub enum Database {
    Sqlite,
    Postgres,
}

/// Makes two tests of each `async fn name(database: Database)`.
macro_rules! on_both_databases {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn sqlite() {
                super::$name($crate::support::Database::Sqlite).await;
            }

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn postgres() {
                super::$name($crate::support::Database::Postgres).await;
            }
        }
    )+};
}
pub(crate) use on_both_databases;

pub const IBAN: &str = "DE89370400440532013000";
pub const OTHER_IBAN: &str = "NL91ABNA0417164300";

/// [`IBAN`] for P1, and for P2, P3 and so on an account at a bank that does not exist.
pub fn own_iban(policy: &str) -> String {
    match policy[1..].parse::<u64>().unwrap() {
        1 => IBAN.into(),
        account => format!("DE{:02}00000000{account:010}", 98 - (account * 1_000_000 + 131_400) % 97),
    }
}

pub fn at(text: &str) -> Instant {
    text.parse().unwrap()
}

pub fn policy(id: &str) -> PolicyId {
    id.parse().unwrap()
}

pub fn subject(id: &str) -> Tag {
    Tag::from_id(id).unwrap()
}

pub struct Scratch {
    pub office: Office,
    pub clock: Clock,
    _folder: TempDir,
}

impl std::ops::Deref for Scratch {
    type Target = Office;

    fn deref(&self) -> &Office {
        &self.office
    }
}

impl Scratch {
    /// In UTC on 20 December 2026, with runs on the first of each month from January and no rehearsal trouble.
    pub async fn new(database: Database, environment: &[(&str, String)]) -> Self {
        let (folder, clock) = (TempDir::new().unwrap(), Clock::fixed(at("2026-12-20T12:00:00Z")));
        let variables = environment.iter().cloned();
        let machine = Machine::with_environment(folder.path(), variables).unwrap();
        let database_url = match database {
            Database::Sqlite => None,
            Database::Postgres => Some(owed_testkit::postgres::scratch_database().await),
        };
        let options = Options { machine, database_url, clock: clock.clone() };
        let office = Office::create(options, StoreKind::Rehearsal).await.unwrap();
        office.set_setting("time-zone", "UTC").await.unwrap();
        office.set_setting("rehearsal.trouble-percent", "0").await.unwrap();
        office.schedule_runs("2027-01".parse().unwrap(), 1, false).await.unwrap();
        Self { office, clock, _folder: folder }
    }

    /// The same store on connections of its own, as another process would have it.
    pub async fn reopen(&self) -> Office {
        Office::open(self.options().clone()).await.unwrap()
    }

    /// Monthly policies of 85.00 EUR that start on 1 January 2027.
    pub async fn issue(&self, ids: &[&str]) {
        let person = Person { holder: "Ada Example".into(), iban: IBAN.parse().ok(), ..Person::default() };
        self.issue_to(&person, ids).await;
    }

    /// The same, but each from an account of its own, so that a final answer for one stops no other.
    pub async fn issue_apart(&self, ids: &[&str]) {
        let person = Person { holder: "Ada Example".into(), ..Person::default() };
        self.issue_each(ids, |id| Person { iban: own_iban(id).parse().ok(), ..person.clone() }).await;
    }

    pub async fn issue_to(&self, person: &Person, ids: &[&str]) {
        self.issue_each(ids, |_| person.clone()).await;
    }

    pub async fn issue_each(&self, ids: &[&str], person_of: impl Fn(&str) -> Person + Send + Sync) {
        let executor =
            Executor::new(self.store().clone(), self.clock.clone(), self.session().await.unwrap().actor);
        let issue = |facts: &Facts| {
            let terms = Terms::new(Money::eur(8500), "2027-01-01".parse().unwrap());
            let window_closes_at = terms.window_closes_at(facts.settings.zone, facts.now);
            let issued = |id: &&str| {
                PolicyEvent::PolicyIssued { terms: terms.clone(), window_closes_at }.on(&policy(id).tag())
            };
            Decision::record(ids.iter().map(|id| issued(id).with(Record::person(person_of(id)))))
        };
        executor.execute(issue).await.unwrap();
    }

    pub async fn work_at(&self, now: &str) {
        self.clock.set(at(now));
        self.work_once().await.unwrap();
    }

    /// The event types on a timeline.
    pub async fn story(&self, id: &str) -> Vec<String> {
        let entries = self.timeline(&self.subject(id).await.unwrap()).await.unwrap();
        entries.into_iter().map(|entry| entry.name).collect()
    }
}
