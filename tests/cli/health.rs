//! Each dependency is broken in turn. Every signal must say so, recover when it is mended, and blame no customer.

use crate::support::*;
use chrono::{Datelike, Months, TimeDelta, Utc};
use owed_core::{
    domain::SettingsEvent,
    engine::{Decision, Facts, Family, Settings},
    machine::Machine,
    slice::{Office, Options},
    views::health::Level,
};
use owed_testkit::{
    bank::CREDITOR,
    cable::Cable,
    gateway::{FakeGateway, Kind, Outage, Reply, Status},
    listener::Listener,
    mail::MailServer,
    postgres::{psql, scratch_database},
    stripe::FakeStripe,
};
use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
    time::Duration,
};
use tokio::runtime::Runtime;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    ReadOnlyDatabase,
    SilentDatabase,
    Folder(&'static str),
    GatewayDown,
    GatewaySilent,
    GatewayElsewhere,
    StripeDown,
    MailQuota,
    ClockBehind,
}

/// Each with words that the alert must hold.
const FAULTS: [(Fault, &str); 13] = [
    (Fault::ReadOnlyDatabase, "read-only"),
    (Fault::SilentDatabase, "answer"),
    (Fault::Folder("outbox"), "outbox"),
    (Fault::Folder("inbox"), "inbox"),
    (Fault::Folder("high-water"), "high-water"),
    (Fault::Folder("feed-in"), "feed-in"),
    (Fault::Folder("feed-out"), "feed-out"),
    (Fault::GatewayElsewhere, "its address"),
    (Fault::GatewayDown, "the gateway"),
    (Fault::GatewaySilent, "the gateway"),
    (Fault::StripeDown, "Stripe"),
    (Fault::MailQuota, "sent too much"),
    (Fault::ClockBehind, "clock"),
];

/// A rehearsal with three policies, just before its run.
struct Insurer {
    fault: Fault,
    owed: Owed,
    /// As a desktop has it open.
    office: Office,
    runtime: Runtime,
    listener: Listener,
    gateway: FakeGateway,
    stripe: FakeStripe,
    mail: Option<MailServer>,
    database: Option<(String, Cable)>,
    until_the_run: TimeDelta,
}

impl Insurer {
    fn awaiting(fault: Fault) -> Self {
        use Fault::*;
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let (listener, gateway, stripe) = (Listener::start(), FakeGateway::start(), FakeStripe::start());
        let mail = (fault == MailQuota).then(MailServer::plain);
        let mut environment = vec![
            ("OWED_ALERT_URL", listener.url("/chat")),
            ("OWED_PING_URL", listener.url("/ping")),
            ("OWED_GATEWAY_TIMEOUT_SECONDS", if fault == GatewaySilent { "3" } else { "30" }.into()),
        ];
        environment.extend(if fault == StripeDown { stripe.environment() } else { gateway.environment() });
        environment.extend(mail.iter().flat_map(MailServer::environment));
        let database = matches!(fault, ReadOnlyDatabase | SilentDatabase).then(|| {
            let url = runtime.block_on(scratch_database());
            let port = owed_core::engine::store::postgres::parse_url(&url).unwrap().port().unwrap_or(5432);
            let cable = Cable::to(port);
            environment.push(("OWED_DATABASE_URL", format!("{url}?port={}", cable.port)));
            (url, cable)
        });
        let owed = runtime.block_on(Owed::new(Database::Sqlite, &environment));
        let due =
            (Utc::now() + Months::new(2)).with_day(1).unwrap().date_naive().and_hms_opt(7, 0, 0).unwrap();
        let rail = match fault {
            Folder("outbox" | "inbox") | MailQuota => "sepa",
            StripeDown => "stripe",
            _ => "gateway",
        };
        let today = Utc::now().date_naive() - TimeDelta::days(1);
        let row = |n| {
            format!(
                "P{n},Ada Example,85,2020-01-01,{rail},DE89370400440532013000,M{n},{today},cus_ada,pm_card,ada@example.com\n"
            )
        };
        let header = "policy_id,holder,premium,starts_on,rail,iban,mandate_id,mandate_signed_on,stripe_customer,stripe_payment_method,email\n";
        owed.file("book.csv", header.to_owned() + &String::from_iter((1..=3).map(row)));
        owed.ok(&["init", "--rehearsal"]);
        if let Folder("feed-in" | "feed-out") = fault {
            for name in ["data/feed-in", "data/feed-out"] {
                fs::create_dir(owed.folder.path().join(name)).unwrap();
            }
        }
        let machine = Machine::with_environment(&owed.folder.path().join("data"), environment).unwrap();
        let office = runtime.block_on(Office::open(Options::new(machine))).unwrap();
        for (key, value) in
            CREDITOR.into_iter().chain([("time-zone", "UTC"), ("notices.from", "office@example.com")])
        {
            runtime.block_on(office.set_setting(key, value)).unwrap();
        }
        owed.ok(&["policies", "import", "book.csv"]);
        owed.ok(&["runs", "schedule", "--from", &due.format("%Y-%m").to_string(), "--day", "1"]);
        // The outbox is made on first use, and only one that has been used can be missed.
        owed.ok(&["check", "--rail", "sepa"]);
        let until_the_run = due.and_utc() - Utc::now();
        Self { fault, owed, office, runtime, listener, gateway, stripe, mail, database, until_the_run }
    }

    fn move_clock(&self, by: TimeDelta) {
        self.runtime.block_on(self.office.move_clock(by)).unwrap();
    }

    fn set_broken(&self, broken: bool) {
        match (self.fault, &self.database) {
            (Fault::ReadOnlyDatabase, Some((url, _))) => {
                let (server, name) = url.rsplit_once('/').unwrap();
                for sql in [
                    format!("ALTER DATABASE {name} SET default_transaction_read_only = {broken}"),
                    format!(
                        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
                    ),
                ] {
                    self.runtime.block_on(psql(&format!("{server}/postgres"), &sql)).unwrap();
                }
            }
            (_, Some((_, cable))) => cable.set_silent(broken),
            (Fault::Folder(name), _) => {
                let data = self.owed.folder.path().join("data");
                let [folder, aside] = [name, "aside"].map(|name| data.join(name));
                match broken {
                    true => fs::rename(&folder, aside).and(fs::write(folder, "")).unwrap(),
                    false => fs::remove_file(&folder).and(fs::rename(aside, folder)).unwrap(),
                }
            }
            (Fault::GatewayDown, _) => self.gateway.set_outage(broken.then_some(Outage::NoConnection)),
            (Fault::GatewayElsewhere, _) => self.gateway.set_outage(broken.then_some(Outage::Http(404))),
            (Fault::GatewaySilent, _) if broken => self.gateway.reply_to_all(Reply::Hangs(Status::Succeeded)),
            // Requests without an answer are looked up after the answer window.
            (Fault::GatewaySilent, _) => self.move_clock(TimeDelta::minutes(70)),
            (Fault::StripeDown, _) => self.stripe.set_reachable(!broken),
            (Fault::MailQuota, _) => {
                self.mail
                    .as_ref()
                    .unwrap()
                    .refuse_all(broken.then_some("550 5.4.5 Daily sending quota exceeded"));
                // A new collection day is announced to all who pay by SEPA.
                self.owed.ok(&["settings", "set", "notices", "on"]);
                let from = (Utc::now() + self.until_the_run).format("%Y-%m").to_string();
                self.owed.ok(&["runs", "schedule", "--from", &from, "--day", "2"]);
            }
            (_, _) if broken => {
                [1, 47, 1].into_iter().for_each(|hours| self.move_clock(TimeDelta::hours(hours)));
                // No command sets a rehearsal's clock back.
                let back = |_: &Facts| {
                    Decision::record([
                        SettingsEvent::ClockMoved { offset_seconds: 0 }.on(&Settings::subject())
                    ])
                };
                self.runtime.block_on(self.office.worker().unwrap().executor.execute(back)).unwrap();
            }
            _ => {}
        }
        // The run falls due during the fault, where the store and its clock allow.
        let runs_during =
            !matches!(self.fault, Fault::ClockBehind | Fault::MailQuota) && self.database.is_none();
        if broken == runs_during && self.fault != Fault::MailQuota {
            eventually("the store answers", || self.runtime.block_on(self.office.session()).is_ok());
            self.move_clock(self.until_the_run);
        }
    }

    /// Whether the overview and `check` find the work going on. They must come to agree.
    fn seems_well(&self, check: &[&str]) -> [bool; 2] {
        let overview = self.runtime.block_on(self.office.overview());
        [overview.is_ok_and(|it| it.health.level != Level::Stopped), self.owed.run(check).status.success()]
    }

    fn was_told(&self, words: &str, of_its_end: bool) -> bool {
        self.listener
            .heard("/chat")
            .iter()
            .any(|it| it.contains(words) && it.contains("No longer so") == of_its_end)
    }

    fn pings(&self) -> usize {
        self.listener.heard("/ping").len()
    }

    fn work_is_done(&self) -> bool {
        match self.fault {
            Fault::Folder("outbox" | "inbox") => {
                !self.owed.json(&["bank", "files"]).to_string().contains("unsent")
            }
            Fault::StripeDown => self.stripe.charged().len() == 3,
            Fault::MailQuota => self.mail.as_ref().unwrap().received().len() == 3,
            _ => self.gateway.moved(Kind::Charge).len() == 3,
        }
    }

    fn blamed_nobody(&self) {
        assert_eq!(self.owed.json(&["dashboard"])["needsAttention"]["count"], 0);
    }
}

/// They run side by side, since each mostly waits.
fn for_each_fault(story: fn(Insurer, &str)) {
    std::thread::scope(|scope| {
        for (fault, words) in FAULTS {
            let thread = std::thread::Builder::new().name(format!("{fault:?}"));
            thread.spawn_scoped(scope, move || story(Insurer::awaiting(fault), words)).unwrap();
        }
    });
}

fn at_leisure(what: &str, mut holds: impl FnMut() -> bool) {
    eventually(what, || {
        let held = holds();
        std::thread::sleep(Duration::from_secs(if held { 0 } else { 2 }));
        held
    });
}

#[test]
fn every_signal_follows_each_fault_under_a_worker() {
    for_each_fault(|insurer, words| {
        let worker = insurer.owed.worker();
        let all_say = |well: bool| {
            healthz(&worker).starts_with("200") == well
                && insurer.seems_well(&["check"]) == [well; 2]
                && worker.get("/metrics", "").1.contains(&format!("\nowed_working {}\n", u8::from(well)))
        };
        at_leisure("all is well", || all_say(true));
        insurer.set_broken(true);
        // Nothing moves the store's clock on from here, so it runs as the machine's does.
        let broken_at = std::time::Instant::now();
        at_leisure("every signal says so", || all_say(false));
        let pings = insurer.pings();
        at_leisure("somebody is told", || insurer.was_told(words, false));
        assert!(broken_at.elapsed() < Duration::from_secs(120), "it took {:?}", broken_at.elapsed());
        assert_eq!(insurer.pings(), pings);

        insurer.set_broken(false);
        // A rail that was down is tried again when its pause is over.
        at_leisure("the work goes on", || {
            _ = insurer.runtime.block_on(insurer.office.move_clock(TimeDelta::seconds(30)));
            insurer.work_is_done() && all_say(true)
        });
        at_leisure("its end is told", || insurer.was_told(words, true));
        at_leisure("it pings again", || insurer.pings() > pings);
        insurer.blamed_nobody();
    });
}

#[test]
fn every_signal_follows_each_fault_under_single_passes() {
    for_each_fault(|insurer, words| {
        let (pass, check) = (["work", "--once"], ["check", "--without-worker"]);
        insurer.owed.ok(&pass);
        assert_eq!((insurer.seems_well(&check), insurer.pings()), ([true; 2], 1));
        insurer.set_broken(true);
        insurer.owed.run(&pass);
        assert_eq!((insurer.seems_well(&check), insurer.pings()), ([false; 2], 1));
        let told = insurer.listener.heard("/chat");
        assert!(insurer.was_told(words, false), "{told:?}");
        if insurer.fault != Fault::SilentDatabase {
            insurer.owed.run(&pass);
            assert_eq!((insurer.listener.heard("/chat"), insurer.pings()), (told, 1));
        }

        insurer.set_broken(false);
        insurer.owed.ok(&pass);
        assert_eq!((insurer.seems_well(&check), insurer.pings()), ([true; 2], 2));
        assert!(insurer.was_told(words, true) && insurer.work_is_done());
        insurer.blamed_nobody();
    });
}

#[tokio::test]
async fn a_team_whose_only_worker_has_no_mail_server_is_not_well_once_notices_are_on() {
    let mail = MailServer::plain();
    let owed = Owed::new(Database::Postgres, &[]).await;
    owed.ok(&["init"]);
    for (key, value) in
        [("creditor.name", "Example Insurance"), ("notices.from", "office@example.com"), ("notices", "on")]
    {
        owed.ok(&["settings", "set", key, value]);
    }
    let worker = owed.worker();
    eventually("the worker says so", || healthz(&worker).contains("AutomationFailing"));
    assert!(owed.refused(&["check"], "AutomationFailing").contains("OWED_SMTP_HOST"));
    let mut with_mail = owed.command(&WORK);
    with_mail.envs(mail.environment());
    let _other = Worker::start(with_mail);
    eventually("it is well", || healthz(&worker).starts_with("200"));
}

#[tokio::test]
async fn a_claim_that_came_in_while_the_clock_was_a_year_ahead_is_paid_once_it_is_right() {
    let gateway = FakeGateway::start();
    for (database, rail) in [(Database::Sqlite, "sepa"), (Database::Postgres, "gateway")] {
        let owed = Owed::rehearsal(database, &gateway.environment()).await;
        CREDITOR
            .into_iter()
            .chain([("approvals", "off")])
            .for_each(|(key, value)| _ = owed.ok(&["settings", "set", key, value]));
        let header = "policy_id,holder,premium,starts_on,rail,iban,mandate_id,mandate_signed_on";
        owed.file(
            "book.csv",
            format!("{header}\nP1,Ada Example,85,2027-01-01,{rail},DE89370400440532013000,M1,2026-12-01"),
        );
        owed.file(
            "claims.csv",
            "claim_id,policy_id,amount,holder,iban\nC1,P1,800,Ada Example,DE89370400440532013000",
        );
        owed.ok(&["policies", "import", "book.csv"]);
        owed.at("2027-12-21T12:00:00Z").ok(&["claims", "import", "claims.csv"]);
        owed.at("2026-12-21T12:00:00Z").refused(&["check", "--without-worker"], "ClockWentBack");
        owed.ok(&["work", "--once"]);
        owed.ok(&["check", "--without-worker"]);
        assert_eq!(owed.story("C1")[..3], ["ClaimApproved", "RowRedated", "PayoutRequested"]);
        let files = owed_testkit::bank::empty_outbox(&owed.folder.path().join("data/outbox"));
        assert_eq!(files.len() + gateway.moved(Kind::Payout).len(), 1);
        assert!(owed.json(&["report", "2026-12"])["sections"].to_string().contains("80000"));
        owed.ok(&["verify"]);
    }
}

#[tokio::test]
async fn a_clock_that_falls_behind_cuts_no_wait_short() {
    let gateway = FakeGateway::start();
    gateway.reply_to_all(Reply::Is(Status::Failed("insufficient_funds")));
    let owed = Owed::rehearsal(Database::Sqlite, &gateway.environment()).await;
    owed.ok(&["policies", "import", EXAMPLE_BOOK]);
    for now in
        ["2027-01-01T07:00:00Z", "2020-01-01T00:00:00Z", "2026-12-22T12:00:00Z", "2027-01-01T08:00:00Z"]
    {
        owed.at(now).ok(&["work", "--once"]);
        assert_eq!(gateway.attempts().len(), 12, "{now}");
    }
}

#[tokio::test]
async fn single_passes_give_no_all_clear_until_a_silent_rail_has_answered() {
    let gateway = FakeGateway::start();
    gateway.reply_to_all(Reply::NeverArrives);
    let owed = Owed::rehearsal(Database::Sqlite, &gateway.environment()).await;
    owed.ok(&["policies", "import", EXAMPLE_BOOK]);
    owed.at("2027-01-01T07:00:00Z").run(&["work", "--once"]);
    // Its first premium is the only request of the next pass.
    owed.file(
        "late.csv",
        "policy_id,holder,premium,starts_on,iban\nP99,Ada Example,85,2027-01-01,DE89370400440532013000",
    );
    owed.at("2027-01-01T07:01:00Z").ok(&["policies", "import", "late.csv"]);
    gateway.set_outage(Some(Outage::Http(500)));
    owed.at("2027-01-01T07:02:00Z").run(&["work", "--once"]);
    owed.at("2027-01-01T07:02:00Z").refused(&["check", "--without-worker"], "RailOutage");
}

#[tokio::test]
async fn a_single_pass_does_its_work_when_the_reader_of_its_log_has_gone() {
    let gateway = FakeGateway::start();
    let owed = Owed::rehearsal(Database::Sqlite, &gateway.environment()).await;
    owed.ok(&["policies", "import", EXAMPLE_BOOK]);
    for outage in [Some(Outage::Http(503)), None] {
        gateway.set_outage(outage);
        let mut command = owed.at("2027-01-01T07:00:00Z").command(&["work", "--once"]);
        let mut pass = command.stderr(Stdio::piped()).spawn().unwrap();
        drop(pass.stderr.take());
        let (ended, check) =
            (pass.wait().unwrap(), owed.at("2027-01-01T07:00:00Z").run(&["check", "--without-worker"]));
        assert!(matches!(ended.code(), Some(0 | 1)), "{ended}");
        assert_eq!(check.status.success(), outage.is_none());
    }
    assert_eq!(gateway.moved(Kind::Charge).len(), 12);
}

#[tokio::test]
async fn the_work_goes_on_and_can_be_stopped_when_the_reader_of_the_log_has_gone_or_reads_no_more() {
    for has_gone in [true, false] {
        let gateway = FakeGateway::start();
        gateway.set_outage(Some(Outage::Http(503)));
        let owed = Owed::rehearsal(Database::Sqlite, &gateway.environment()).await;
        owed.ok(&["policies", "import", EXAMPLE_BOOK]);
        let mut command = owed.at("2027-01-01T07:00:00Z").command(&WORK);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
        let address =
            log.find_map(|line| line.ok()?.split_once("listening on ")?.1.trim().parse().ok()).unwrap();
        let worker = Worker { child, address };
        let _log = (!has_gone).then(|| {
            // A second writer fills the pipe.
            let mut pipe = fs::File::create(format!("/proc/{}/fd/2", worker.child.id())).unwrap();
            std::thread::spawn(move || std::io::copy(&mut std::io::repeat(b'.'), &mut pipe));
            log
        });
        eventually("the outage shows", || healthz(&worker).contains("RailOutage"));
        gateway.set_outage(None);
        eventually("all are charged", || {
            gateway.moved(Kind::Charge).len() == 12 && healthz(&worker).starts_with("200")
        });
        terminate(worker);
    }
}
