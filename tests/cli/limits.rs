//! Too much of everything, for a worker with capped memory and open files, while premiums go on being sent.

use crate::support::*;
use owed_testkit::gateway::{FakeGateway, Kind, Reply, Status, webhook};
use std::{io::Write, net::TcpStream, process::Command, time::Duration};

const MEGABYTES_MAX: u64 = 250;

fn capped(owed: &Owed, arguments: &[&str]) -> Command {
    let (own, mut command) = (owed.command(arguments), Command::new("prlimit"));
    command.args(["--nofile=1024", "--data=600000000"]).arg(own.get_program()).args(own.get_args());
    command.env_clear().envs(owed.environment.clone()).current_dir(owed.folder.path());
    command
}

fn peak_megabytes(worker: &Worker) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", worker.child.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    let peak = line.trim_end_matches("kB").trim().parse::<u64>().unwrap() / 1024;
    eprintln!("peak: {peak} MB");
    peak
}

async fn before_a_run(policies: usize, gateway: &FakeGateway) -> Owed {
    let owed = Owed::rehearsal(Database::Sqlite, &gateway.environment()).await;
    let rows = String::from_iter((1..=policies).map(|n| format!("P{n},Ada Example,85,2020-01-01\n")));
    owed.file("book.csv", format!("policy_id,holder,premium,starts_on\n{rows}"));
    owed.ok(&["policies", "import", "book.csv"]);
    owed.at("2027-01-01T07:00:00Z");
    owed
}

#[tokio::test]
async fn silent_callers_and_stalled_uploads_hold_up_neither_premiums_nor_webhooks() {
    let own = std::process::id().to_string();
    assert!(Command::new("prlimit").args(["--pid", &own, "--nofile=4096:"]).status().unwrap().success());
    let gateway = FakeGateway::start();
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Pending)]);
    let owed = before_a_run(400, &gateway).await;
    owed.ok(&["pause", "premiums"]);
    let worker = Worker::start(capped(&owed, &WORK));
    let connect = || TcpStream::connect(worker.address).unwrap();
    let _silent = Vec::from_iter((0..1100).map(|_| connect()));
    let upload = format!(
        "POST /webhooks/gateway HTTP/1.1\r\nContent-Length: 1048576\r\n\r\n{}",
        " ".repeat(1_040_000)
    );
    let _stalled = Vec::from_iter((0..800).map(|_| {
        let mut socket = connect();
        socket.set_write_timeout(Some(Duration::from_millis(5))).unwrap();
        _ = socket.write_all(upload.as_bytes());
        socket
    }));
    owed.ok(&["resume", "premiums"]);
    eventually("the premiums are sent", || gateway.moved(Kind::Charge).len() == 399);
    let paid = gateway.settle("collection-P1-2027-01", Status::Succeeded);
    assert_eq!(paid.deliver(worker.address).await, 200);
    assert!(peak_megabytes(&worker) < MEGABYTES_MAX);
    terminate(worker);

    let worker = owed.worker();
    let padded = |bytes| {
        webhook(&serde_json::json!({ "id": "evt_large", "type": "other", "more": " ".repeat(bytes) }))
    };
    assert_eq!(padded(900_000).deliver(worker.address).await, 422);
    assert_eq!(padded(1 << 20).deliver(worker.address).await, 413);
}

#[tokio::test]
async fn replies_of_17_mb_are_not_read() {
    let gateway = FakeGateway::start();
    let owed = before_a_run(800, &gateway).await;
    (1..=800)
        .step_by(2)
        .for_each(|n| gateway.script(Kind::Charge, &format!("P{n}"), [Reply::Bloated(Status::Succeeded)]));
    let worker = Worker::start(capped(&owed, &WORK));
    eventually("the premiums are sent", || gateway.moved(Kind::Charge).len() == 800);
    assert!(peak_megabytes(&worker) < MEGABYTES_MAX);
    terminate(worker);
    owed.at("2027-01-01T09:00:00Z").ok(&["work", "--once"]);
    assert_eq!(
        (&owed.json(&["dashboard"])["premiumsNotCollected"]["count"], gateway.attempts().len()),
        (&0.into(), 800)
    );
}

#[tokio::test]
async fn a_small_workbook_that_repeats_a_long_text_is_refused() {
    let owed = Owed::rehearsal(Database::Sqlite, &[]).await;
    let script = r#"
import zipfile
with zipfile.ZipFile("book.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
    link = '<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s" Target="%s"/></Relationships>'
    book.writestr("_rels/.rels", link % ("officeDocument", "xl/workbook.xml"))
    book.writestr("xl/_rels/workbook.xml.rels", link % ("worksheet", "worksheets/sheet1.xml"))
    book.writestr("xl/workbook.xml", '<workbook xmlns:r="r"><sheets><sheet name="Book" sheetId="1" r:id="a"/></sheets></workbook>')
    book.writestr("xl/sharedStrings.xml", "<sst><si><t>%s</t></si></sst>" % ("x" * 4000000))
    row = "<row>%s</row>" % ('<c t="s"><v>0</v></c>' * 500)
    book.writestr("xl/worksheets/sheet1.xml", "<worksheet><sheetData>%s</sheetData></worksheet>" % (row * 100))
"#;
    assert!(
        Command::new("python3")
            .args(["-c", script])
            .current_dir(owed.folder.path())
            .status()
            .unwrap()
            .success()
    );
    let said = capped(&owed, &["policies", "import", "book.xlsx"]).output().unwrap().stderr;
    assert_eq!(String::from_utf8_lossy(&said), "error: UnreadableFile: line 1 is longer than 1 MB\n");
}

#[tokio::test]
async fn a_worker_that_is_told_to_stop_begins_no_call_and_leaves_no_outage_behind() {
    let gateway = FakeGateway::start();
    gateway.set_latency(Duration::from_secs(4));
    let mut owed = before_a_run(40, &gateway).await;
    owed.environment.push(("OWED_GATEWAY_CONCURRENCY", "4".into()));
    let worker = owed.worker();
    eventually("calls are under way", || gateway.call_count() == 4);
    terminate(worker);
    assert_eq!(gateway.call_count(), 4);
    assert_eq!(owed.json(&["dashboard"])["premiumsNotCollected"]["count"], 36);
    owed.ok(&["check", "--without-worker"]);
    gateway.set_latency(Duration::ZERO);
    owed.ok(&["work", "--once"]);
    assert_eq!(Vec::from_iter(gateway.attempts().iter().map(|payment| payment.attempt)), [1; 40]);
}
