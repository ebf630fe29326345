//! Runs the built `owed` on a scratch store.

use serde_json::Value;
use std::{
    io::{BufRead, BufReader, Read, Write},
    path::PathBuf,
    process::{Child, Command, Output, Stdio},
    sync::Mutex,
    time::{Duration, Instant},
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
            #[tokio::test]
            async fn sqlite() {
                super::$name($crate::support::Database::Sqlite).await;
            }

            #[tokio::test]
            async fn postgres() {
                super::$name($crate::support::Database::Postgres).await;
            }
        }
    )+};
}
pub(crate) use on_both_databases;

pub const EXAMPLE_BOOK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/book.csv");

pub struct Owed {
    pub folder: TempDir,
    pub environment: Vec<(&'static str, String)>,
    now: Mutex<Option<String>>,
}

impl Owed {
    /// No store yet, and none of this machine's own `OWED_` variables.
    pub async fn new(database: Database, environment: &[(&'static str, String)]) -> Self {
        let (folder, mut environment) = (TempDir::new().unwrap(), environment.to_vec());
        environment.push(("OWED_DATA_DIR", folder.path().join("data").display().to_string()));
        if let Database::Postgres = database {
            environment.push(("OWED_DATABASE_URL", owed_testkit::postgres::scratch_database().await));
        }
        Self { folder, environment, now: Mutex::default() }
    }

    /// A rehearsal store in UTC on 20 December 2026, with runs on the first of each month from January.
    pub async fn rehearsal(database: Database, environment: &[(&'static str, String)]) -> Self {
        let owed = Self::new(database, environment).await;
        owed.at("2026-12-20T12:00:00Z").ok(&["init", "--rehearsal"]);
        owed.ok(&["settings", "set", "time-zone", "UTC"]);
        owed.ok(&["runs", "schedule", "--from", "2027-01", "--day", "1"]);
        owed
    }

    /// Sets `--now` for this and every later command.
    pub fn at(&self, now: &str) -> &Self {
        *self.now.lock().unwrap() = Some(now.into());
        self
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_owed"));
        std::env::vars()
            .filter(|(name, _)| name.starts_with("OWED_"))
            .for_each(|(name, _)| _ = command.env_remove(name));
        command
            .envs(self.environment.clone())
            .current_dir(self.folder.path())
            .stdin(Stdio::null())
            .args(arguments);
        command.args(self.now.lock().unwrap().iter().flat_map(|now| ["--now", now]));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// Standard error of a command that must exit with 1 and name this code.
    #[track_caller]
    pub fn refused(&self, arguments: &[&str], code: &str) -> String {
        let output = self.run(arguments);
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1) && error.contains(code),
            "{arguments:?}: {} {error}",
            output.status
        );
        error
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }

    /// The event types on a timeline.
    #[track_caller]
    pub fn story(&self, id: &str) -> Vec<String> {
        self.json(&["timeline", id])
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["type"].as_str().unwrap().into())
            .collect()
    }

    /// `owed work` on a free loopback port.
    pub fn worker(&self) -> Worker {
        Worker::start(self.command(&WORK))
    }
}

pub const WORK: [&str; 3] = ["work", "--listen", "127.0.0.1:0"];

impl Worker {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let address = log.find_map(|line| line.split_once("listening on ")?.1.trim().parse().ok());
        std::thread::spawn(move || log.for_each(|line| eprintln!("worker: {line}")));
        Worker { address: address.expect("the worker ended before it listened"), child }
    }

    /// The status and the body. Each header ends in a line break.
    pub fn get(&self, path: &str, headers: &str) -> (u16, String) {
        let (mut socket, mut reply) = (std::net::TcpStream::connect(self.address).unwrap(), String::new());
        socket.write_all(format!("GET {path} HTTP/1.0\r\n{headers}\r\n").as_bytes()).unwrap();
        socket.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into())
    }
}

/// Killed when it is dropped.
pub struct Worker {
    pub child: Child,
    pub address: std::net::SocketAddr,
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(180), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub async fn as_member(url: &str, environment: &[(&'static str, String)]) -> Owed {
    Owed::new(Database::Sqlite, &[environment, &[("OWED_DATABASE_URL", url.into())]].concat()).await
}

pub fn healthz(worker: &Worker) -> String {
    let (status, body) = worker.get("/healthz", "");
    format!("{status} {body}")
}

pub fn terminate(mut worker: Worker) {
    assert!(Command::new("kill").arg(worker.child.id().to_string()).status().unwrap().success());
    eventually("the worker ends", || worker.child.try_wait().unwrap().is_some());
    assert!(worker.child.wait().unwrap().success());
}
