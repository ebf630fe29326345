//! A scratch store for a benchmark, reached through the built `owed` or in this process.

use owed_core::{
    engine::Clock,
    machine::Machine,
    slice::{Office, Options},
};
use sqlx::{Connection, PgConnection};
use std::{
    io::{BufWriter, Write},
    path::PathBuf,
    process::{Command, Stdio},
    time::Instant,
};

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

pub const BEFORE_THE_RUN: &str = "2026-12-20T12:00:00Z";
pub const RUN_IS_DUE: &str = "2027-01-01T06:00:00Z";
/// The only time that a live store takes.
pub const REAL_TIME: &str = "";

/// On PostgreSQL everything goes into this schema, which is dropped before and after.
const SCHEMA: &str = "owed_bench";

pub struct Rig {
    pub folder: tempfile::TempDir,
    pub environment: Vec<(&'static str, String)>,
    server: Option<String>,
}

/// What one run of `owed` took.
pub struct Timed {
    pub seconds: f64,
    /// Its peak resident memory, where the system tells.
    pub megabytes: Option<u64>,
    pub output: String,
}

impl Timed {
    pub fn json(&self) -> Outcome<serde_json::Value> {
        Ok(serde_json::from_str(&self.output)?)
    }
}

impl Rig {
    /// A rehearsal store in UTC with runs from January 2027, whose rail gives no trouble.
    pub async fn new(environment: Vec<(&'static str, String)>) -> Outcome<Self> {
        let rig = Self::without_store(environment).await?;
        rig.owed(BEFORE_THE_RUN, &["init", "--rehearsal"])?;
        rig.owed(BEFORE_THE_RUN, &["settings", "set", "time-zone", "UTC"])?;
        rig.owed(BEFORE_THE_RUN, &["settings", "set", "rehearsal.trouble-percent", "0"])?;
        rig.owed(BEFORE_THE_RUN, &["runs", "schedule", "--from", "2027-01"])?;
        Ok(rig)
    }

    pub async fn without_store(environment: Vec<(&'static str, String)>) -> Outcome<Self> {
        let mut rig =
            Self { folder: tempfile::tempdir()?, environment, server: std::env::var("DATABASE_URL").ok() };
        rig.environment.push(("OWED_DATA_DIR", rig.folder.path().join("data").display().to_string()));
        if let Some(url) = &rig.server {
            let mut connection = PgConnection::connect(url).await?;
            let fsync: String = sqlx::query_scalar("SHOW fsync").fetch_one(&mut connection).await?;
            assert_eq!(fsync, "on", "commits must be durable");
            let fresh = format!("DROP SCHEMA IF EXISTS {SCHEMA} CASCADE; CREATE SCHEMA {SCHEMA}");
            sqlx::raw_sql(sqlx::AssertSqlSafe(fresh)).execute(&mut connection).await?;
            let joint = if url.contains('?') { '&' } else { '?' };
            rig.environment.push(("OWED_DATABASE_URL", format!("{url}{joint}options[search_path]={SCHEMA}")));
        }
        Ok(rig)
    }

    pub fn database(&self) -> &'static str {
        if self.server.is_some() { "postgres" } else { "sqlite" }
    }

    /// One that was built beside this program.
    pub fn program(name: &str) -> Outcome<PathBuf> {
        Ok(std::env::current_exe()?
            .with_file_name("..")
            .join(format!("{name}{}", std::env::consts::EXE_SUFFIX)))
    }

    pub fn command(&self, now: &str, arguments: &[&str]) -> Outcome<Command> {
        let mut command = Command::new(Self::program("owed")?);
        std::env::vars()
            .filter(|(name, _)| name.starts_with("OWED_"))
            .for_each(|(name, _)| _ = command.env_remove(name));
        command.envs(self.environment.clone()).args(arguments);
        if now != REAL_TIME {
            command.args(["--now", now]);
        }
        Ok(command)
    }

    pub fn owed(&self, now: &str, arguments: &[&str]) -> Outcome<Timed> {
        let start = Instant::now();
        let child = self.command(now, arguments)?.stdout(Stdio::piped()).spawn()?;
        let status = format!("/proc/{}/status", child.id());
        let peak = std::thread::spawn(move || {
            let read = || {
                std::thread::sleep(std::time::Duration::from_millis(10));
                let status = std::fs::read_to_string(&status).ok()?;
                status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()
            };
            std::iter::from_fn(read).max().map(|kilobytes| kilobytes / 1024)
        });
        let output = child.wait_with_output()?;
        let seconds = start.elapsed().as_secs_f64();
        assert!(output.status.success(), "owed {arguments:?} failed");
        Ok(Timed {
            seconds,
            megabytes: peak.join().ok().flatten(),
            output: String::from_utf8(output.stdout)?,
        })
    }

    pub fn tell(&self, step: &str, policies: usize, timed: &Timed) {
        let line = serde_json::json!({
            "benchmark": step, "database": self.database(), "policies": policies,
            "seconds": rounded(timed.seconds), "megabytes": timed.megabytes,
        });
        println!("{line}");
    }

    pub async fn office(&self, now: &str) -> Outcome<Office> {
        let machine = Machine::with_environment(&self.folder.path().join("data"), self.environment.clone())?;
        Ok(Office::open(Options { clock: Clock::fixed(now.parse()?), ..Options::new(machine) }).await?)
    }

    /// A book of monthly policies `P00000001` and up, in random order, with names, accounts and mandates.
    pub fn book(&self, policies: usize) -> Outcome<PathBuf> {
        let path = self.folder.path().join("book.csv");
        let (mut file, mut random) =
            (BufWriter::new(std::fs::File::create(&path)?), fastrand::Rng::with_seed(policies as u64));
        let mut numbers: Vec<usize> = (1..=policies).collect();
        random.shuffle(&mut numbers);
        writeln!(file, "policy_id,holder,premium,starts_on,email,iban,mandate_id,mandate_signed_on")?;
        for number in numbers {
            let (holder, cents) =
                (format!("{} {}", name(&mut random, 2), name(&mut random, 3)), random.u32(500..30_000));
            let start =
                format!("{}-{:02}-{:02}", random.u32(2019..2026), random.u32(1..=12), random.u32(1..=28));
            let (premium, iban) =
                (format!("{}.{:02}", cents / 100, cents % 100), iban(random.u64(..10_000_000_000)));
            writeln!(
                file,
                "P{number:08},{holder},{premium},{start},p{number}@example.com,{iban},M{number},{start}"
            )?;
        }
        file.flush()?;
        Ok(path)
    }

    pub fn import(&self, policies: usize) -> Outcome<Timed> {
        self.owed(BEFORE_THE_RUN, &["policies", "import", &self.book(policies)?.display().to_string()])
    }

    pub async fn finish(&self) -> Outcome {
        if let Some(url) = &self.server {
            let drop = sqlx::AssertSqlSafe(format!("DROP SCHEMA {SCHEMA} CASCADE"));
            sqlx::raw_sql(drop).execute(&mut PgConnection::connect(url).await?).await?;
        }
        Ok(())
    }
}

fn name(random: &mut fastrand::Rng, syllables: usize) -> String {
    const SYLLABLES: [&str; 16] = [
        "an", "bel", "cor", "da", "el", "fen", "gra", "hol", "is", "jo", "ka", "lu", "mer", "no", "ri", "sto",
    ];
    let name: String = (0..syllables).map(|_| SYLLABLES[random.usize(..SYLLABLES.len())]).collect();
    name[..1].to_uppercase() + &name[1..]
}

/// At bank code 00000000, which no bank has.
fn iban(account: u64) -> String {
    format!("DE{:02}00000000{account:010}", 98 - (u128::from(account) * 1_000_000 + 131_400) % 97)
}

pub fn rounded(seconds: f64) -> f64 {
    (seconds * 1000.0).round() / 1000.0
}
