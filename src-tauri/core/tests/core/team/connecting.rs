//! Passwords, TLS and an owner that is no superuser, on a server of the test's own.

use super::*;
use owed_core::{
    engine::Error,
    machine::{Keychain, Machine},
    slices::settings::StoreKind,
};
use owed_testkit::{
    cluster::{CERTIFIED_HOST, Cluster},
    postgres::psql,
};
use secrecy::SecretString;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

#[derive(Default)]
struct Secrets(Mutex<HashMap<String, Option<SecretString>>>);

impl Keychain for Secrets {
    fn read(&self, entry: &str) -> Result<SecretString> {
        let secret = self.0.lock().unwrap().get(entry).cloned().flatten();
        secret.ok_or(Error::unavailable("KeychainUnavailable", "no such entry"))
    }

    fn write(&self, entry: &str, secret: Option<SecretString>) -> Result<()> {
        self.0.lock().unwrap().insert(entry.into(), secret);
        Ok(())
    }
}

struct Laptop(tempfile::TempDir, Arc<Secrets>);

impl Laptop {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), Arc::default())
    }

    fn options(&self) -> Options {
        Options::new(Machine::with_environment(self.0.path(), []).unwrap().with_keychain(self.1.clone()))
    }

    async fn connect(&self, url: &str, password: &str, create: Option<StoreKind>) -> Result<Office> {
        let connected = Office::connect(self.options(), url, password, create).await?;
        assert_eq!(connected.not_remembered, None);
        Ok(connected.office)
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_owner_that_is_no_superuser_sets_up_a_team_that_logs_in_with_passwords() {
    let (cluster, laptop) = (Cluster::start_secured(), Laptop::new());
    let (server, url, live) =
        (cluster.url("postgres", "postgres"), cluster.url("chief", "owed"), Some(StoreKind::Live));
    psql(&server, "CREATE ROLE chief LOGIN PASSWORD 'p@ss/w&rd'; CREATE ROLE ben LOGIN; CREATE ROLE crew")
        .await
        .unwrap();
    assert_eq!(code(laptop.connect(&url, "wrong", live).await), "LoginRefused");
    assert_eq!(code(laptop.connect(&url, "p@ss/w&rd", None).await), "DatabaseNotFound");
    assert_eq!(code(laptop.connect(&url, "p@ss/w&rd", live).await), "CannotCreateDatabase");
    assert_eq!(
        code(laptop.connect(&cluster.url("chief", "postgres"), "p@ss/w&rd", live).await),
        "CannotCreateStore"
    );
    assert!(laptop.options().team_address().is_none());

    psql(&server, "CREATE DATABASE owed OWNER chief").await.unwrap();
    psql(&server, "REVOKE ALL ON DATABASE owed FROM PUBLIC").await.unwrap();
    let chief = laptop.connect(&url, "p@ss/w&rd", live).await.unwrap();
    chief.set_setting("grace-hours", "48").await.unwrap();
    chief.work_once().await.unwrap();
    assert_eq!(chief.add_member("ben", &[Role::Staff]).await, Ok(None));
    assert_eq!(code(chief.add_member("crew", &[Role::Staff]).await), "NotALogin");
    let refusal = chief.add_member("ada", &[Role::Admin]).await.unwrap_err();
    assert!(refusal.code == "CannotCreateLogin" && refusal.message.contains("CREATEROLE"), "{refusal}");
    psql(&server, "ALTER ROLE chief CREATEROLE").await.unwrap();
    let first = chief.add_member("ada", &[Role::Admin]).await.unwrap().unwrap();

    let (laptop, url) = (Laptop::new(), cluster.url("ada", "owed"));
    let ada = laptop.connect(&url, &first, None).await.unwrap();
    assert!(ada.add_member("cleo", &[Role::Staff]).await.unwrap().is_some());
    assert_eq!(code(ada.change_password("short").await), "InvalidText");
    ada.change_password("it's a better one").await.unwrap();
    assert_eq!(code(Laptop::new().connect(&url, &first, None).await), "LoginRefused");
    assert_eq!(Office::open(laptop.options()).await.unwrap().session().await.unwrap().actor.name, "ada");
    let elsewhere = Options { database_url: Some(url.replace("127.0.0.1", "localhost")), ..laptop.options() };
    assert_eq!(code(Office::open(elsewhere).await), "LoginRefused");

    let written = std::fs::read_to_string(laptop.0.path().join("owed.toml")).unwrap() + &cluster.log();
    assert!(!written.contains(&first) && !written.contains("better one"), "{written}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_server_under_another_name_than_loopback_must_prove_who_it_is() {
    let (secured, plain, laptop) = (Cluster::start_secured(), Cluster::start(), Laptop::new());
    let url = |cluster: &Cluster, host: &str, more: &str| {
        format!("postgres://postgres@{host}:{}/owed?hostaddr=127.0.0.1{more}", cluster.port)
    };
    let trusting = format!("&sslrootcert={}", secured.root_certificate().display());
    for (url, expected) in [
        (url(&plain, CERTIFIED_HOST, ""), "TlsNotVerified"),
        (url(&secured, CERTIFIED_HOST, ""), "TlsNotVerified"),
        (url(&secured, "other.example.com", &trusting), "TlsNotVerified"),
        (url(&secured, CERTIFIED_HOST, &trusting), "done"),
        (url(&plain, CERTIFIED_HOST, "&sslmode=disable"), "done"),
    ] {
        let outcome = laptop.connect(&url, "", Some(StoreKind::Live)).await.map(drop);
        assert_eq!(code(outcome.clone()), expected, "{url}: {outcome:?}");
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_worker_does_its_work_over_tls_and_only_under_the_authority_that_was_named() {
    let (cluster, other, laptop) = (Cluster::start_secured(), Cluster::start_secured(), Laptop::new());
    let server = cluster.url("postgres", "postgres");
    psql(&server, "CREATE ROLE remote LOGIN CREATEDB PASSWORD 'over the wire'").await.unwrap();
    let connect = async |mode: &str, authority: &std::path::Path| {
        let url = cluster.url("remote", "owed").replace("127.0.0.1", "localhost");
        let url = format!("{url}?sslmode={mode}&sslrootcert={}", authority.display());
        laptop.connect(&url, "over the wire", Some(StoreKind::Live)).await
    };
    assert_eq!(code(connect("disable", &cluster.root_certificate()).await), "LoginRefused");
    for mode in ["require", "verify-ca", "verify-full"] {
        assert_eq!(code(connect(mode, &other.root_certificate()).await), "TlsNotVerified", "{mode}");
    }
    let Err(missing) = connect("verify-full", "no-such.pem".as_ref()).await else { panic!("it connected") };
    assert!(missing.message.contains("no-such.pem"), "{missing}");

    connect("verify-full", &cluster.root_certificate()).await.unwrap();
    let office = Office::open(laptop.options()).await.unwrap();
    office.work_once().await.unwrap();
    assert!(office.verify(None, &|_, _| ()).await.unwrap().ok);
    let encrypted =
        "SELECT FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE usename = 'remote' AND ssl";
    assert!(psql(&server, encrypted).await.unwrap() > 0);
}
