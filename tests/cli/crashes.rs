//! The real binary is killed, or its disk fills up, in the middle of runs. `OWED_KILLS=200` kills it that often.

use crate::support::*;
use chrono::{DateTime, Months, TimeDelta, Utc};
use owed_testkit::gateway::{FakeGateway, Kind};
use std::{
    collections::BTreeSet,
    os::unix::process::ExitStatusExt,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

on_both_databases!(killed_in_the_middle_of_runs_it_charges_once_and_loses_nothing);

const POLICIES: usize = 300;
const SIGKILL: i32 = 9;

struct Insurer {
    gateway: FakeGateway,
    owed: Owed,
    now: DateTime<Utc>,
    runs: u32,
}

impl Insurer {
    async fn new(database: Database) -> Self {
        let gateway = FakeGateway::start();
        let owed = Owed::rehearsal(database, &gateway.environment()).await;
        let rows = (0..POLICIES).map(|number| format!("P{number},Ada Example,85.00,2026-06-01\n"));
        owed.file(
            "book.csv",
            rows.fold("policy_id,holder,premium,starts_on\n".to_owned(), |all, row| all + &row),
        );
        owed.ok(&["policies", "import", "book.csv"]);
        Self { gateway, owed, now: DateTime::UNIX_EPOCH, runs: 0 }
    }

    fn set_clock(&mut self, now: DateTime<Utc>) {
        self.now = now;
        self.owed.at(&now.to_rfc3339());
    }

    fn run_day(run: u32) -> DateTime<Utc> {
        "2027-01-01T06:00:00Z".parse::<DateTime<Utc>>().unwrap() + Months::new(run)
    }

    fn next_run_falls_due(&mut self) {
        self.set_clock(Self::run_day(self.runs));
        self.runs += 1;
    }

    /// Longer than the answer window and than any wait after a technical fault.
    fn hours_pass(&mut self) {
        self.set_clock(self.now + TimeDelta::hours(5));
    }

    fn has_work(&self) -> bool {
        let lists = self.owed.json(&["dashboard", "--limit", "1"]);
        let billing = || {
            !self.owed.story(&self.now.format("%Y-%m").to_string()).contains(&"CollectionRunBilled".into())
        };
        lists["premiumsNotCollected"]["count"] != 0 || billing()
    }

    /// A premium whose request died with the process three times is with a person, and was never sent.
    fn recovers_with_each_premium_charged_once_or_with_a_person(&mut self) {
        for _ in 0..8 {
            self.hours_pass();
            self.owed.ok(&["work", "--once"]);
        }
        assert!(!self.has_work());
        let lists = self.owed.json(&["dashboard", "--limit", "1000000"]);
        let cases = lists["needsAttention"]["items"].as_array().unwrap();
        assert!(
            cases.iter().all(|case| case["reason"] == "NoProviderResult" && case["attempts"] == 3),
            "{cases:?}"
        );

        // The gateway would absorb a repeat, so requests are counted, and not only payments.
        let posts = self.gateway.calls().into_iter().filter(|call| call.body.is_some()).map(|call| call.key);
        let mut accounted: Vec<String> = posts.collect();
        assert_eq!(self.gateway.moved(Kind::Charge).len(), accounted.len(), "a charge was sent twice");
        let charged = accounted.len();
        accounted.extend(cases.iter().map(|case| case["id"].as_str().unwrap().into()));
        accounted.sort();
        let owed: BTreeSet<String> = (0..self.runs)
            .map(|run| Self::run_day(run).format("%Y-%m"))
            .flat_map(|period| (0..POLICIES).map(move |number| format!("collection-P{number}-{period}")))
            .collect();
        assert!(
            accounted.iter().eq(&owed),
            "{} of {} premiums are accounted for",
            accounted.len(),
            owed.len()
        );
        self.owed.ok(&["verify"]);
        eprintln!("{} runs: {charged} charged once, {} with a person", self.runs, cases.len());
    }
}

async fn killed_in_the_middle_of_runs_it_charges_once_and_loses_nothing(database: Database) {
    let wanted =
        std::env::var("OWED_KILLS").map_or(6, |kills| kills.parse().expect("OWED_KILLS is a number"));
    let (mut insurer, mut dice, mut kills) = (Insurer::new(database).await, fastrand::Rng::with_seed(1), 0);
    insurer.gateway.set_latency(Duration::from_millis(5));
    insurer.next_run_falls_due();
    while kills < wanted {
        // By the clock it strikes start-up, billing and commits, and by the calls it strikes with money on its way.
        let (calls_before, start) = (insurer.gateway.call_count(), Instant::now());
        let (calls, millis) =
            if dice.bool() { (dice.usize(1..POLICIES / 2), 60_000) } else { (POLICIES, dice.u64(20..300)) };
        let mut child = insurer.owed.command(&["work", "--once"]).stdout(Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none()
            && insurer.gateway.call_count() < calls_before + calls
            && start.elapsed() < Duration::from_millis(millis)
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        let status = child.wait().unwrap();
        assert!(status.success() || status.signal() == Some(SIGKILL), "{status}");
        let cut_short = insurer.has_work();
        kills += usize::from(cut_short && !status.success());
        if cut_short { insurer.hours_pass() } else { insurer.next_run_falls_due() }
    }
    insurer.recovers_with_each_premium_charged_once_or_with_a_person();
}

/// No file may grow past the limit, so writes fail as on a full disk, and it takes no root.
fn with_room_for(kilobytes: u64, owed: Command) -> Command {
    let mut limited = Command::new("sh");
    let script = format!("trap '' XFSZ; ulimit -f {}; exec \"$@\"", kilobytes * 2);
    limited.args(["-c", &script, "sh"]).arg(owed.get_program()).args(owed.get_args());
    for (name, value) in owed.get_envs() {
        match value {
            Some(value) => limited.env(name, value),
            None => limited.env_remove(name),
        };
    }
    limited.stdout(Stdio::null()).stderr(Stdio::piped());
    limited
}

#[tokio::test]
async fn on_a_full_disk_it_says_so_charges_once_and_loses_nothing() {
    let mut insurer = Insurer::new(Database::Sqlite).await;
    let log = insurer.owed.folder.path().join("data/owed.sqlite-wal");
    let mut cut_short_with_money_moved = 0;
    for kilobytes in [64, 256, 360, 440, 560] {
        insurer.next_run_falls_due();
        let moved_before = insurer.gateway.moved(Kind::Charge).len();
        let mut child = with_room_for(kilobytes, insurer.owed.command(&["work", "--once"])).spawn().unwrap();
        let is_full = || log.metadata().is_ok_and(|about| about.len() >= kilobytes * 1024);
        eventually("the disk is full", || child.try_wait().unwrap().is_some() || is_full());
        if child.try_wait().unwrap().is_none() {
            // It would hold on to answers that it cannot store for a minute.
            Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap();
        }
        // A log that has been folded into the store has room again, so a worker may also get by.
        let output = child.wait_with_output().unwrap();
        let (said, failed) = (String::from_utf8(output.stderr).unwrap(), !output.status.success());
        assert_eq!(said.contains("error: StoreUnavailable"), failed, "with {kilobytes} kB: {said}");
        let moved = insurer.gateway.moved(Kind::Charge).len() > moved_before;
        cut_short_with_money_moved += usize::from(failed && moved && insurer.has_work());
        insurer.recovers_with_each_premium_charged_once_or_with_a_person();
    }
    assert!(cut_short_with_money_moved > 0, "the disk never filled up in the middle of collecting");
    assert_eq!(insurer.gateway.moved(Kind::Charge).len(), 5 * POLICIES);
}
