//! Notices, through the office and a real mail server.

use crate::support::*;
use owed_core::{
    domain::{Correction, Person},
    engine::{
        Reason, Settings,
        store::{Filter, Sort, State},
    },
    machine::Machine,
    payments::{Delivery, Lease, Mail},
    rails::mail::mailer,
    sheets::ImportOptions,
    slice::{Act, Action},
    slices::{
        claims::NewClaim,
        notices::{NOTICES, NOTIFYING, Topic},
        policies::PolicyChange,
    },
};
use owed_testkit::{
    gateway::{FakeGateway, Kind, Reply, Status},
    mail::MailServer,
};
use std::time::SystemTime;

on_both_databases!(
    sepa_payers_are_told_on_issue_and_on_a_change_of_amount_or_date,
    an_unpaid_premium_leads_to_a_warning_and_then_a_person_lapses_the_policy,
    a_bad_address_is_a_case_that_is_corrected_or_posted,
    three_workers_send_each_notice_once,
);

const WARNING: &str = "notice-lapse-warning-collection-P1-2027-01";
const DEBITS: &str = "notice-debits-policy-P1";

struct Post {
    office: Scratch,
    mail: MailServer,
    gateway: FakeGateway,
}

impl std::ops::Deref for Post {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.office
    }
}

impl Post {
    async fn new(database: Database) -> Self {
        let (mail, gateway) = (MailServer::plain(), FakeGateway::start());
        let office =
            Scratch::new(database, &[&mail.environment()[..], &gateway.environment()].concat()).await;
        for (key, value) in [
            ("creditor.name", "Example Insurance"),
            ("notices.from", "office@example.com"),
            ("notices", "on"),
        ] {
            office.set_setting(key, value).await.unwrap();
        }
        Self { office, mail, gateway }
    }

    /// Rows of id, premium, rail and email, which start on 1 January 2027.
    async fn book(&self, rows: &[&str]) {
        let file = tempfile::NamedTempFile::new().unwrap();
        let rows: String =
            rows.iter().map(|row| format!("{row},Ada Müller,2027-01-01,{IBAN},M1,2026-12-01\n")).collect();
        let header = "policy_id,premium,rail,email,holder,starts_on,iban,mandate_id,mandate_signed_on";
        std::fs::write(file.path(), format!("{header}\n{rows}")).unwrap();
        let report = self.import_policies(file.path(), &ImportOptions::default(), &|_, _| ()).await.unwrap();
        assert_eq!(report.refused.faults, []);
    }

    /// P1's January premium is rejected, and the holder is told.
    async fn with_an_unpaid_premium(database: Database) -> Self {
        let post = Self::new(database).await;
        post.gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
        post.book(&["P1,85,gateway,ada@example.com"]).await;
        post.work_at("2027-01-01T07:00:00Z").await;
        post
    }

    async fn does(&self, id: &str, action: Action) -> Result<(), &'static str> {
        let act = Act { subject: &subject(id), seen: None, action: &action, reason: "Agreed" };
        self.act(act).await.map_err(|error| error.code)
    }

    async fn stands(&self, id: &str) -> (State, String) {
        let row = self.row(&subject(id)).await.unwrap();
        (row.state, row.reason.unwrap_or_default())
    }

    fn subjects(&self) -> Vec<String> {
        self.mail.received().iter().map(|mail| mail.header("Subject").unwrap().into()).collect()
    }

    #[track_caller]
    fn last_says(&self, count: usize, part: &str) {
        let mails = self.mail.received();
        assert!(mails.len() == count && mails[count - 1].body.contains(part), "{mails:?}");
    }
}

fn case(reason: &str) -> (State, String) {
    (State::NeedsAttention, reason.into())
}

async fn sepa_payers_are_told_on_issue_and_on_a_change_of_amount_or_date(database: Database) {
    let post = Post::new(database).await;
    post.book(&["P1,85,sepa,ada@example.com", "P2,85,gateway,ben@example.com"]).await;
    post.work_once().await.unwrap();
    post.last_says(
        1,
        "85.00 EUR for policy P1 by SEPA direct debit on or shortly after 3 Jan 2027, and monthly",
    );
    post.last_says(1, "Dear Ada Müller");
    post.last_says(1, "Mandate: M1");

    post.book(&["P1,85,sepa,new@example.com"]).await;
    post.work_once().await.unwrap();
    post.book(&["P1,90,sepa,"]).await;
    post.book(&["P1,95,sepa,"]).await;
    post.work_once().await.unwrap();
    post.last_says(2, "95.00 EUR");

    post.schedule_runs("2027-01".parse().unwrap(), 15, false).await.unwrap();
    post.work_once().await.unwrap();
    post.last_says(3, "after 15 Jan 2027");
    assert_eq!(post.mail.received()[2].recipients, ["new@example.com"]);
}

async fn an_unpaid_premium_leads_to_a_warning_and_then_a_person_lapses_the_policy(database: Database) {
    let post = Post::with_an_unpaid_premium(database).await;
    post.last_says(1, "The reason: Account closed.");
    post.work_at("2027-01-15T05:00:00Z").await;
    assert_eq!(post.subjects().len(), 1);
    post.work_at("2027-01-15T06:00:00Z").await;
    post.last_says(2, "If it has not reached us by 29 Jan 2027");

    post.work_at("2027-01-30T00:00:00Z").await;
    assert_eq!(post.stands(WARNING).await, case("no_postal_address"));
    post.does(WARNING, Action::named("posted")).await.unwrap();
    post.work_at("2027-03-01T23:59:00Z").await;
    assert_eq!(post.does(WARNING, Action::named("lapse")).await, Err("NoLapseToDecide"));
    post.work_at("2027-03-02T00:00:00Z").await;
    assert_eq!(post.stands(WARNING).await, case("lapse_deadline_passed"));
    assert!(!post.story("P1").await.contains(&"PolicyLapsed".into()));
    post.does(WARNING, Action::named("lapse")).await.unwrap();
    assert!(post.story("P1").await.contains(&"PolicyLapsed".into()));
    assert_eq!(post.stands(WARNING).await.0, State::Done);
}

async fn a_bad_address_is_a_case_that_is_corrected_or_posted(database: Database) {
    let post = Post::new(database).await;
    post.book(&["P1,85,sepa,", "P3,85,sepa,gone@example.com", "P4,85,sepa,a@example.com"]).await;
    // Only an earlier release let a malformed address in.
    post.set_setting("default-rail", "sepa").await.unwrap();
    let (holder, email) = ("Ada Müller".into(), Some("ada at example.com".into()));
    let (iban, mandate_id, mandate_signed_on) =
        (IBAN.parse().ok(), Some("M1".into()), "2026-12-01".parse().ok());
    let person = Person { holder, email, iban, mandate_id, mandate_signed_on, ..Person::default() };
    post.issue_to(&person, &["P2"]).await;
    post.work_once().await.unwrap();
    for (id, reason) in [("P1", "no_email"), ("P2", "email_unusable"), ("P3", "email_refused")] {
        assert_eq!(post.stands(&format!("notice-debits-policy-{id}")).await, case(reason));
    }
    post.last_says(1, "policy P4");

    let retry = |email: &str| {
        let correction = Some(Correction { email: Some(email.into()), ..Correction::default() });
        Action::retry(correction, false)
    };
    assert_eq!(post.does(DEBITS, retry("ada@example")).await, Err("InvalidText"));
    post.does(DEBITS, retry("ada@example.com")).await.unwrap();
    let letter = post.letter(&subject("notice-debits-policy-P2")).await.unwrap();
    assert!(letter.to == ["Ada Müller"] && letter.body.contains("85.00 EUR"));
    post.does("notice-debits-policy-P2", Action::named("posted")).await.unwrap();
    post.does("notice-debits-policy-P3", Action::named("do-not-send")).await.unwrap();
    post.work_once().await.unwrap();
    post.last_says(2, "policy P1");
    let notices = Filter { lists: vec![NOTICES], ..Filter::default() };
    assert_eq!(post.page(&notices, Sort::EarliestDeadline, None, 10).await.unwrap().rows, []);
}

async fn three_workers_send_each_notice_once(database: Database) {
    let post = Post::new(database).await;
    let rows: Vec<String> =
        (0..60).map(|number| format!("P{number},85,sepa,p{number}@example.com")).collect();
    post.book(&rows.iter().map(String::as_str).collect::<Vec<_>>()).await;
    let (second, third) = (post.reopen().await, post.reopen().await);
    tokio::try_join!(post.work_once(), second.work_once(), third.work_once()).unwrap();
    let subjects = post.subjects();
    assert_eq!((subjects.len(), subjects.iter().collect::<std::collections::BTreeSet<_>>().len()), (60, 60));
}

#[tokio::test]
async fn turning_notices_on_sends_nothing_for_the_past() {
    let post = Post::new(Database::Sqlite).await;
    post.book(&["P1,85,sepa,ada@example.com"]).await;
    post.set_setting("notices", "off").await.unwrap();
    post.gateway.script(Kind::Charge, "P2", [Reply::Is(Status::Rejected("account_closed"))]);
    post.book(&["P2,85,gateway,ben@example.com", "P3,85,sepa,cleo@example.com"]).await;
    post.work_at("2027-01-01T07:00:00Z").await;
    post.set_setting("notices", "on").await.unwrap();
    post.work_at("2027-01-25T07:00:00Z").await;
    assert_eq!((post.subjects(), post.stands(DEBITS).await.0), (vec![], State::Withdrawn));
}

#[tokio::test]
async fn the_report_accounts_for_each_notice_and_verify_misses_none() {
    let post = Post::with_an_unpaid_premium(Database::Sqlite).await;
    let lines = async || {
        let report = post.report("2027-01".parse().unwrap()).await.unwrap();
        let notices = report.sections.into_iter().find(|it| it.section.to_string() == "notices").unwrap();
        assert!(notices.balanced && notices.total.count == 2);
        notices.lines.iter().map(|line| line.line.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(lines().await, ["sent", "queued"]);
    post.work_at("2027-01-16T07:00:00Z").await;
    assert_eq!(lines().await, ["sent", "warned"]);
    post.work_at("2027-01-31T07:00:00Z").await;
    assert_eq!(lines().await, ["sent", "with_a_person"]);

    let drop_it = "DELETE FROM todo WHERE id LIKE 'notice:%'";
    post.store().database().write().await.unwrap().execute(drop_it, &[]).await.unwrap();
    let finding = post.verify(None, &|_, _| ()).await.unwrap().finding.unwrap();
    assert_eq!(<&str>::from(finding.breach), "OwedVanished");
}

#[tokio::test]
async fn the_first_advance_notice_names_the_debit_that_waits_for_it() {
    let post = Post::new(Database::Sqlite).await;
    for (key, value) in owed_testkit::bank::CREDITOR {
        post.set_setting(key, value).await.unwrap();
    }
    post.book(&["P1,85,sepa,ada@example.com"]).await;
    post.pause(NOTIFYING, true, "").await.unwrap();
    post.work_at("2027-01-02T07:00:00Z").await;
    post.pause(NOTIFYING, false, "").await.unwrap();
    post.work_once().await.unwrap();
    post.last_says(1, "16 Jan 2027");
}

#[tokio::test]
async fn a_provider_s_own_code_is_not_shown_to_the_holder() {
    let post = Post::new(Database::Sqlite).await;
    post.gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("hub_error"))]);
    post.book(&["P1,85,gateway,ada@example.com"]).await;
    post.work_at("2027-01-01T07:00:00Z").await;
    post.last_says(1, "January 2027");
    assert!(!post.mail.received()[0].body.contains("hub_error"));
}

#[tokio::test]
async fn notices_cannot_be_on_without_a_sender() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    assert!(office.set_setting("notices", "on").await.unwrap_err().message.contains("notices.from"));
}

#[tokio::test]
async fn a_payment_takes_the_warning_and_its_case_off_the_list() {
    for paid_on in ["2027-01-10T07:00:00Z", "2027-01-31T07:00:00Z"] {
        let post = Post::with_an_unpaid_premium(Database::Sqlite).await;
        post.work_at(paid_on.min("2027-01-15T07:00:00Z")).await;
        post.work_at(paid_on).await;
        post.does("collection-P1-2027-01", Action::retry(None, false)).await.unwrap();
        post.work_once().await.unwrap();
        assert_eq!(post.stands(WARNING).await.0, State::Withdrawn);
    }
}

#[tokio::test]
async fn no_warning_presses_for_a_premium_on_hold_and_a_posted_one_starts_its_deadline() {
    let post = Post::with_an_unpaid_premium(Database::Sqlite).await;
    post.change_policy(&policy("P1"), None, &PolicyChange::Hold, "In hospital").await.unwrap();
    post.work_at("2027-01-15T07:00:00Z").await;
    assert_eq!(post.subjects().len(), 1);
    post.does(WARNING, Action::named("posted")).await.unwrap();
    post.work_at("2027-01-30T07:00:00Z").await;
    assert_eq!(
        post.story(WARNING).await[1..],
        ["NoticeDeferred", "NoticePosted", "FormalNoticeFellDue", "NoticeDeferred"]
    );
}

#[tokio::test]
async fn a_lack_of_funds_is_told_with_the_next_try_and_a_fault_of_ours_is_not() {
    let post = Post::new(Database::Sqlite).await;
    post.gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Failed("insufficient_funds"))]);
    post.gateway.script(Kind::Charge, "P2", [Reply::Is(Status::Failed("technical_error"))]);
    post.book(&["P1,85,gateway,ada@example.com", "P2,85,gateway,ben@example.com"]).await;
    post.work_at("2027-01-01T07:00:00Z").await;
    post.last_says(1, "We will try again on or shortly after 6 Jan 2027");
}

#[tokio::test]
async fn a_refund_is_told_once_and_a_claim_is_not() {
    let post = Post::new(Database::Sqlite).await;
    post.book(&["P1,85,gateway,ada@example.com"]).await;
    let [claim_id, policy_id, amount, holder, iban] = ["C1", "P1", "10", "Ada", IBAN].map(String::from);
    post.enter_claim(&NewClaim { claim_id, policy_id, amount, holder, iban, ..NewClaim::default() })
        .await
        .unwrap();
    post.work_at("2027-01-02T07:00:00Z").await;
    post.cancel_policy(&policy("P1"), None, "").await.unwrap();
    post.work_once().await.unwrap();
    post.last_says(1, "a refund of 85.00 EUR to the account DE89 •••• 3000");
}

#[tokio::test]
async fn the_third_failure_goes_to_a_person_and_a_lost_reply_is_sent_again_as_the_same_mail() {
    let post = Post::new(Database::Sqlite).await;
    post.book(&["P1,85,sepa,busy@example.com", "P2,85,sepa,lost@example.com"]).await;
    for now in ["2026-12-20T12:00:00Z", "2026-12-20T13:00:00Z"] {
        post.work_at(now).await;
        assert_eq!(post.stands(DEBITS).await, (State::Retrying, "email_delayed".into()));
    }
    post.work_at("2026-12-20T17:00:00Z").await;
    assert_eq!(post.stands(DEBITS).await, case("email_delayed"));
    let mails = post.mail.received();
    assert_eq!((mails.len(), mails[0].header("Message-ID")), (2, mails[1].header("Message-ID")));
}

#[tokio::test]
async fn a_refused_sender_is_an_outage_and_makes_no_case() {
    let post = Post::new(Database::Sqlite).await;
    post.set_setting("notices.from", "banned@example.com").await.unwrap();
    post.book(&["P1,85,sepa,ada@example.com"]).await;
    for _ in 0..4 {
        assert_eq!(post.work_once().await.unwrap_err().code, "MailUnavailable");
    }
    assert_eq!(post.stands(DEBITS).await.0, State::Open);
    post.set_setting("notices.from", "office@example.com").await.unwrap();
    post.work_once().await.unwrap();
    assert_eq!(post.subjects().len(), 1);
}

#[tokio::test]
async fn a_policy_that_refuses_every_mail_is_an_outage_and_one_that_refuses_one_holds_up_no_other() {
    let post = Post::new(Database::Sqlite).await;
    post.mail.refuse_all(Some("554 5.2.0 OutboundSpamException"));
    post.book(&["P1,85,sepa,filtered@example.com", "P2,85,sepa,ada@example.com"]).await;
    assert_eq!(post.work_once().await.unwrap_err().code, "MailUnavailable");
    assert_eq!(post.stands(DEBITS).await.0, State::Open);
    post.mail.refuse_all(None);
    post.work_once().await.unwrap();
    assert_eq!(
        (post.stands(DEBITS).await, post.subjects().len()),
        ((State::Retrying, "mail_refused".into()), 1)
    );
}

#[tokio::test]
async fn a_stale_mail_is_never_sent() {
    let (server, folder) = (MailServer::plain(), tempfile::tempdir().unwrap());
    let machine = Machine::with_environment(folder.path(), server.environment()).unwrap();
    let smtp = mailer(&machine, &Settings::default()).unwrap().unwrap();
    let mail = |name: &str, lease| Mail {
        id: name.into(),
        from: "office@example.com".parse().unwrap(),
        to: format!("{name}@example.com").parse().unwrap(),
        subject: "Your premium".into(),
        body: "85.00 EUR".into(),
        lease,
    };
    let stale = Lease::starting_at(SystemTime::now() - Lease::LENGTH);
    let deliveries = smtp.send(&[mail("ada", Lease::starting_now()), mail("ben", stale)]).await;
    assert_eq!(deliveries, [Delivery::Accepted, Delivery::NotTried(Reason::new("not_sent"))]);
    assert_eq!(Vec::from_iter(server.received().into_iter().map(|it| it.recipients)), [["ada@example.com"]]);
}

#[tokio::test]
async fn a_line_break_in_a_name_adds_no_header() {
    let post = Post::new(Database::Sqlite).await;
    post.gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
    let holder = "Ada\r\nBcc: eve@example.com\r\n\r\n.\r\n\"{{ 1 }}\" <x@example.com>".into();
    let person = Person {
        holder,
        iban: IBAN.parse().ok(),
        email: Some("ada@example.com".into()),
        ..Default::default()
    };
    post.issue_to(&person, &["P1"]).await;
    post.replace_template(Topic::FailedPayment, None, Some("Subject: For {{ holder }}\n\n{{ amount }}"))
        .await
        .unwrap();
    post.work_at("2027-01-01T07:00:00Z").await;
    let mails = post.mail.received();
    assert_eq!(
        (&mails[0].recipients[..], mails[0].header("Bcc")),
        (&["ada@example.com".to_string()][..], None)
    );
    assert_eq!(post.subjects(), ["For Ada Bcc: eve@example.com . \"{{ 1 }}\" <x@example.com>"]);
    assert_eq!(mails[0].body.trim_end(), "85.00 EUR");
}
