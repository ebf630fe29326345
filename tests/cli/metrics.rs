//! `/metrics` and the example rules, as Prometheus's own tool reads them.

use crate::support::*;
use owed_testkit::gateway::{FakeGateway, Kind, Outage, Reply, Status};
use std::{fs::File, process::Command};

const RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/prometheus-rules.yml");

#[track_caller]
fn passes(promtool: &mut Command) {
    let output = promtool.output().expect("promtool is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

#[tokio::test]
async fn the_metrics_give_each_list_and_rail_and_name_nobody() {
    let gateway = FakeGateway::start();
    gateway.script(Kind::Charge, "P-1", [Reply::Is(Status::Rejected("account_closed"))]);
    gateway.script(Kind::Charge, "P-2", [Reply::Is(Status::Failed("timeout"))]);
    let mut owed = Owed::rehearsal(Database::Postgres, &gateway.environment()).await;
    owed.file(
        "book.csv",
        "policy_id,holder,premium,starts_on\nP-1,Ada Example,85,2020-01-01\nP-2,Ben Sample,12.50,2020-01-01",
    );
    owed.ok(&["policies", "import", "book.csv"]);
    owed.at("2027-01-01T06:00:00Z").ok(&["work", "--once"]);
    gateway.set_outage(Some(Outage::Http(503)));
    let worker = owed.at("2027-01-03T06:00:00Z").worker();
    let down = r#"owed_rail_state{rail="gateway",state="down"} 1"#;
    eventually("the rail is down", || worker.get("/metrics", "").1.contains(down));
    let (_, metrics) = worker.get("/metrics", "");
    for line in [
        "owed_working 0",
        r#"owed_rows{list="premiums",lane="open"} 1"#,
        r#"owed_rows{list="payouts",lane="open"} 0"#,
        r#"owed_amount{list="premiums",lane="case",currency="EUR"} 85.00"#,
        r#"owed_late_amount{list="premiums",lane="open",currency="EUR"} 12.50"#,
        r#"owed_oldest_age_seconds{list="premiums",lane="open"} 172800"#,
        r#"owed_lateness_seconds{list="premiums",lane="open"} 86400"#,
    ] {
        assert!(metrics.lines().any(|it| it == line), "{line} is not in {metrics}");
    }
    assert!(!["P-1", "Ada", "Ben"].iter().any(|personal| metrics.contains(personal)));
    passes(
        Command::new("promtool")
            .args(["check", "metrics"])
            .stdin(File::open(owed.file("metrics", &metrics)).unwrap()),
    );
    passes(Command::new("promtool").args(["check", "rules", RULES]));
    let rules = std::fs::read_to_string(RULES).unwrap();
    for name in
        rules.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.starts_with("owed_"))
    {
        assert!(metrics.contains(&format!("# TYPE {name} ")), "{name}");
    }

    let relayed = "X-Forwarded-For: 192.0.2.7\r\n";
    assert_eq!(worker.get("/metrics", relayed).0, 403);
    owed.environment.push(("OWED_METRICS_TOKEN", "example-token".into()));
    let worker = owed.worker();
    for (token, status) in [("", 403), ("another", 403), ("example-token", 200)] {
        assert_eq!(worker.get("/metrics", &format!("{relayed}Authorization: Bearer {token}\r\n")).0, status);
    }
}
