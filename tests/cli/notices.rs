//! The notice never sent, from outside: the built `owed`, a gateway and an encrypted mail server.

use crate::support::*;
use owed_testkit::{
    gateway::{FakeGateway, Kind, Reply, Status},
    mail::MailServer,
};

on_both_databases!(a_warning_to_a_refused_address_is_a_case_and_no_policy_lapses_untold);

const WARNING: &str = "notice-lapse-warning-collection-P1-2027-01";

async fn with_notices(database: Database, environment: &[(&'static str, String)]) -> Owed {
    let owed = Owed::rehearsal(database, environment).await;
    for (key, value) in
        [("creditor.name", "Example Insurance"), ("notices.from", "office@example.com"), ("notices", "on")]
    {
        owed.ok(&["settings", "set", key, value]);
    }
    owed
}

async fn a_warning_to_a_refused_address_is_a_case_and_no_policy_lapses_untold(database: Database) {
    let (mail, gateway) = (MailServer::encrypted(), FakeGateway::start());
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
    let owed = with_notices(database, &[&mail.environment()[..], &gateway.environment()].concat()).await;
    let book = "policy_id,holder,premium,starts_on,iban,email,town\nP1,Ada Example,85,2027-01-01,DE89370400440532013000,gone@example.com,Exampleton";
    owed.file("book.csv", book);
    owed.ok(&["policies", "import", "book.csv"]);
    owed.file("broken.txt", "Subject: Pay\n\n{{ amount }} by {{ dedline }}");
    owed.refused(&["notices", "replace", "lapse-warning", "broken.txt"], "BrokenTemplate");
    owed.file("good.txt", "Subject: Pay\n\n{{ amount }} by {{ deadline }}");
    assert!(owed.ok(&["notices", "replace", "lapse-warning", "good.txt"]).contains("85.00 EUR by"));

    for now in ["2027-01-01T07:00:00Z", "2027-01-15T07:00:00Z", "2027-01-31T07:00:00Z"] {
        owed.at(now).ok(&["work", "--once"]);
    }
    let cases = owed.json(&["dashboard"])["needsAttention"]["items"].clone();
    let warning = cases.as_array().unwrap().iter().find(|case| case["id"] == WARNING).unwrap();
    assert_eq!((&warning["kind"], &warning["reason"]), (&"notice".into(), &"email_refused".into()));
    owed.refused(&["cases", "lapse", WARNING, "--reason", "Unpaid"], "NoLapseToDecide");
    assert!(owed.ok(&["notices", "letter", WARNING]).contains("Ada Example\nExampleton\n"));

    owed.ok(&["cases", "retry", WARNING, "--email", "ada@example.com", "--reason", "By phone"]);
    owed.ok(&["work", "--once"]);
    assert!(mail.received().last().unwrap().body.starts_with("85.00 EUR by 14 Feb 2027"));
    owed.at("2027-02-15T07:00:00Z").ok(&["work", "--once"]);
    owed.ok(&["cases", "posted", WARNING]);
    owed.at("2027-03-18T07:00:00Z").ok(&["work", "--once"]);
    owed.ok(&["cases", "lapse", WARNING, "--reason", "Unpaid"]);
    assert!(owed.ok(&["policies", "export"]).contains(",lapsed,"));
}

#[tokio::test]
async fn mail_is_encrypted_and_its_server_is_verified_unless_that_is_turned_off() {
    let (plain, encrypted) = (MailServer::plain(), MailServer::encrypted());
    let mut owed = with_notices(Database::Sqlite, &[]).await;
    let own = owed.environment.clone();
    let mut check = |server: &MailServer, left_out: &str, added: &[(&'static str, String)]| {
        let variables = server.environment().into_iter().filter(|(name, _)| *name != left_out);
        owed.environment = own.iter().cloned().chain(variables).chain(added.iter().cloned()).collect();
        String::from_utf8(owed.run(&["notices", "check"]).stderr).unwrap()
    };
    assert_eq!(check(&encrypted, "", &[]), "");
    assert!(check(&plain, "OWED_SMTP_TLS", &[]).contains("No encrypted connection"));
    assert!(check(&encrypted, "SSL_CERT_FILE", &[]).contains("No encrypted connection"));
    assert!(check(&encrypted, "", &[("OWED_SMTP_PASSWORD", "wrong".into())]).contains("refused our login"));
}

#[tokio::test]
async fn a_server_that_takes_our_login_over_tls_but_not_our_sender_is_not_ready() {
    let mail = MailServer::encrypted();
    let owed = Owed::rehearsal(Database::Sqlite, &mail.environment()).await;
    assert!(owed.ok(&["notices", "check"]).contains("Check again once"));
    for sender in ["banned@example.com", "foreign@example.com"] {
        owed.ok(&["settings", "set", "notices.from", sender]);
        assert!(
            owed.refused(&["notices", "check"], "MailUnavailable").contains("refused our login or sender")
        );
    }
    for sender in ["office@example.com", "gone@example.com"] {
        owed.ok(&["settings", "set", "notices.from", sender]);
        owed.ok(&["notices", "check"]);
    }
    assert_eq!(mail.received().len(), 0);
}

#[tokio::test]
async fn a_notice_waits_while_the_password_is_wrong_and_then_leaves_over_tls() {
    let (mail, gateway) = (MailServer::encrypted(), FakeGateway::start());
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
    let mut owed =
        with_notices(Database::Sqlite, &[&mail.environment()[..], &gateway.environment()].concat()).await;
    owed.file(
        "book.csv",
        "policy_id,holder,premium,starts_on,email\nP1,Ada Example,85,2027-01-01,ada@example.com",
    );
    owed.ok(&["policies", "import", "book.csv"]);
    owed.environment.push(("OWED_SMTP_PASSWORD", "a wrong one".into()));
    let said = owed.at("2027-01-01T07:00:00Z").run(&["work", "--once"]).stderr;
    assert!(!String::from_utf8_lossy(&said).contains("a wrong one"));
    assert_eq!(
        (mail.received().len(), &owed.json(&["dashboard"])["needsAttention"]["count"]),
        (0, &1.into())
    );

    owed.environment.pop();
    owed.at("2027-01-01T08:00:00Z").ok(&["work", "--once"]);
    assert_eq!(Vec::from_iter(mail.received().into_iter().map(|it| it.recipients)), [["ada@example.com"]]);
}
