//! The stages of arrears, the advance notice and annual statements, through the office.

mod changes;

use crate::support::*;
use owed_core::{
    domain::Language,
    engine::store::State,
    slice::{Act, Action},
    slices::{
        notices::{Letter, Topic},
        policies::PolicyChange,
    },
};
use owed_testkit::{
    bank::{CREDITOR, statement, transfer},
    gateway::{FakeGateway, Kind, Reply, Status},
};

on_both_databases!(
    one_letter_asks_for_the_whole_balance_and_payment_stops_the_ladder,
    statements_catch_up_and_a_broken_template_is_one_case_that_skips_nobody,
);

const LADDER: &str = "notice-lapse-warning-collection-P1-2027-01";
const JANUARY: &str = "collection-P1-2027-01";
const FEBRUARY: &str = "collection-P1-2027-02";

struct Insurer(Scratch, FakeGateway);

impl std::ops::Deref for Insurer {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Insurer {
    /// Rows of id, rail, country and email, for 300.00 a month from January.
    async fn new(database: Database, rows: &[&str]) -> Self {
        Self::with_premium(database, rows, 300).await
    }

    async fn with_premium(database: Database, rows: &[&str], premium: u32) -> Self {
        let gateway = FakeGateway::start();
        let insurer = Self(Scratch::new(database, &gateway.environment()).await, gateway);
        for (key, value) in
            CREDITOR.into_iter().chain([("notices.from", "office@example.com"), ("notices", "on")])
        {
            insurer.set_setting(key, value).await.unwrap();
        }
        let header = "policy_id,rail,country,email,iban,mandate_id,mandate_signed_on,holder,street,town,premium,starts_on";
        let line = |row: &&str| {
            let (id, rest) = (&row[..2], "2026-12-01,Ada Example,1 Sample Street,Exampleton");
            format!("\n{row},{},M-{id},{rest},{premium},2027-01-01", own_iban(id))
        };
        insurer.import(&format!("{header}{}", String::from_iter(rows.iter().map(line)))).await;
        insurer
    }

    async fn in_arrears(database: Database, row: &str) -> Self {
        let insurer = Self::new(database, &[row]).await;
        insurer.1.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
        insurer.on("2027-01-01").await;
        insurer
    }

    async fn import(&self, text: &str) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let report = self.import_policies(file.path(), &Default::default(), &|_, _| ()).await.unwrap();
        assert_eq!(report.refused.faults, []);
    }

    async fn on(&self, day: &str) {
        self.work_at(&format!("{day}T07:00:00Z")).await;
    }

    async fn print(&self) -> u32 {
        self.print_letters(&self.options().machine.data_dir().join("post.pdf")).await.unwrap().letters
    }

    async fn post(&self) -> u32 {
        self.print().await;
        self.mark_letters_posted(None).await.unwrap()
    }

    async fn does(&self, id: &str, action: Action) -> Result<(), &'static str> {
        self.act(Act { subject: &subject(id), seen: None, action: &action, reason: "Agreed" })
            .await
            .map_err(|it| it.code)
    }

    async fn sent(&self, id: &str) -> Vec<Letter> {
        self.sent_letters(&subject(id)).await.unwrap().into_iter().map(|it| it.letter).collect()
    }

    async fn stands(&self, id: &str) -> (State, String) {
        let row = self.row(&subject(id)).await.unwrap();
        (row.state, row.reason.unwrap_or_default())
    }

    async fn is_sound(&self) {
        assert!(self.verify(None, &|_, _| ()).await.unwrap().finding.is_none());
    }
}

async fn one_letter_asks_for_the_whole_balance_and_payment_stops_the_ladder(database: Database) {
    let insurer = Insurer::in_arrears(database, "P1,gateway,IE,ada@example.com").await;
    insurer.on("2027-02-01").await;
    insurer
        .change_policy(&policy("P1"), None, &PolicyChange::Charge { amount_cents: 300 }, "Fee")
        .await
        .unwrap();
    insurer.on("2027-02-16").await;
    assert_eq!(insurer.post().await, 1);
    let formal = insurer.sent(LADDER).await.pop().unwrap();
    let items = Vec::from_iter(formal.items.iter().map(|(label, amount)| format!("{label} {amount}")));
    let right = [
        "Premium for January 2027 300.00 EUR",
        "Premium for February 2027 300.00 EUR",
        "Other charges 3.00 EUR",
        "To pay 603.00 EUR",
    ];
    assert_eq!((formal.topic, items), (Topic::FormalNotice, right.map(String::from).into()));
    assert!(insurer.row(&subject("notice-lapse-warning-collection-P1-2027-02")).await.is_err());

    insurer.does(JANUARY, Action::named("settle")).await.unwrap();
    assert_eq!(insurer.stands(LADDER).await.0, State::Waiting);
    insurer.does(FEBRUARY, Action::named("settle")).await.unwrap();
    assert_eq!(insurer.stands(LADDER).await.0, State::Withdrawn);
    insurer.is_sound().await;
}

#[tokio::test]
async fn a_premium_that_no_letter_asked_for_gets_a_warning_of_its_own() {
    let insurer = Insurer::in_arrears(Database::Sqlite, "P1,gateway,IE,ada@example.com").await;
    insurer.on("2027-01-15").await;
    insurer.on("2027-01-30").await;
    insurer.post().await;
    insurer.on("2027-02-01").await;
    insurer.does(JANUARY, Action::named("settle")).await.unwrap();
    insurer.on("2027-03-02").await;
    assert_eq!(insurer.does(LADDER, Action::named("lapse")).await, Err("NoLapseToDecide"));
    assert_eq!(
        insurer.sent("notice-lapse-warning-collection-P1-2027-02").await[0].topic,
        Topic::LapseWarning
    );
}

#[tokio::test]
async fn a_country_sets_days_and_channel_and_a_deadline_runs_from_posting() {
    let insurer = Insurer::in_arrears(Database::Sqlite, "P1,gateway,FR,ada@example.com").await;
    insurer
        .set_setting("notices.countries", "NL: days-to-pay=1; FR: days-to-pay=5 warn-by=post")
        .await
        .unwrap();
    insurer.on("2027-01-15").await;
    assert_eq!(insurer.mark_letters_posted(None).await.unwrap(), 0, "it is not printed yet");
    assert_eq!(insurer.print().await, 1);
    insurer.on("2027-01-18").await;
    assert_eq!(insurer.mark_letters_posted(Some(1)).await.unwrap(), 0, "it was printed later");
    insurer.mark_letters_posted(None).await.unwrap();
    assert!(insurer.sent(LADDER).await[0].subject.ends_with("20 janvier 2027"));

    insurer.1.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
    insurer.does(JANUARY, Action::retry(None, false)).await.unwrap();
    insurer.on("2027-01-23").await;
    assert_eq!(insurer.stands(LADDER).await.0, State::Waiting);
    insurer.on("2027-01-24").await;
    assert_eq!(insurer.letter(&subject(LADDER)).await.unwrap().topic, Topic::FormalNotice);
}

#[tokio::test]
async fn instalments_pause_the_ladder_until_one_is_missed() {
    let insurer = Insurer::in_arrears(Database::Sqlite, "P1,gateway,IE,ada@example.com").await;
    insurer.on("2027-02-01").await;
    insurer.pause(owed_core::slices::runs::STARTING_RUNS, true, "").await.unwrap();
    let plan = |cents, day: &str| Action {
        amount_cents: Some(cents),
        date: day.parse().ok(),
        ..Action::named("agree-instalments")
    };
    for wrong in [plan(100, "2027-02-10"), plan(30_000, "2027-01-10")] {
        assert_eq!(insurer.does(LADDER, wrong).await, Err("InvalidText"));
    }
    insurer.does(LADDER, plan(30_000, "2027-02-10")).await.unwrap();
    insurer.does(JANUARY, Action::named("settle")).await.unwrap();
    insurer.on("2027-03-15").await;
    assert_eq!(insurer.sent("notice-instalments-collection-P1-2027-01").await[0].items.len(), 3);
    assert_eq!(insurer.stands(LADDER).await.0, State::Postponed);
    insurer.on("2027-03-16").await;
    let formal = insurer.letter(&subject(LADDER)).await.unwrap();
    assert_eq!((formal.topic, &*formal.items[1].1), (Topic::FormalNotice, "300.00 EUR"));
    insurer.is_sound().await;
}

#[tokio::test]
async fn no_debit_comes_before_its_notice_period_is_over() {
    let insurer = Insurer::new(Database::Sqlite, &["P1,sepa,IE,", "P2,sepa,IE,ben@example.com"]).await;
    let requested_on = async |day: &str, id: &str| {
        insurer.on(day).await;
        insurer.story(id).await.contains(&"PremiumCollectionRequested".into())
    };
    insurer.on("2026-12-21").await;
    assert!(!requested_on("2027-01-03", "collection-P2-2027-01").await);
    assert!(requested_on("2027-01-04", "collection-P2-2027-01").await);
    assert!(!requested_on("2027-01-20", JANUARY).await, "its letter has not been posted");
    insurer.post().await;
    assert!(insurer.sent("notice-debits-policy-P1").await[0].body.contains("after 3 Feb 2027"));

    // News of March holds no debit of February back.
    insurer.import("policy_id,premium,effective_from\nP2,310,2027-03-01").await;
    assert!(requested_on("2027-01-29", "collection-P2-2027-02").await);
    assert!(!requested_on("2027-02-02", JANUARY).await);
    assert!(requested_on("2027-02-03", JANUARY).await);

    insurer.set_setting("notices", "off").await.unwrap();
    assert!(insurer.nobody_gives_advance_notice().await.unwrap());
    insurer.set_setting("notices.advance-by", "The policy system").await.unwrap();
    assert!(!insurer.nobody_gives_advance_notice().await.unwrap());
}

#[tokio::test]
async fn a_template_is_for_one_language_or_as_in_the_first_release_for_all() {
    let insurer = Insurer::new(Database::Sqlite, &["P1,sepa,FR,", "P2,sepa,NL,"]).await;
    let body =
        async |id: &str| insurer.letter(&subject(&format!("notice-debits-policy-{id}"))).await.unwrap().body;
    insurer.set_setting("notices.language", "Deutsch").await.unwrap();
    for (language, word) in [(Some(Language::Fr), "le"), (None, "am")] {
        let source = format!("Subject: x\n{{{{ amount }}}} {word} {{{{ date }}}}");
        insurer.replace_template(Topic::Debits, language, Some(&source)).await.unwrap();
    }
    assert_eq!(body("P1").await, "300,00\u{a0}€ le 3 janvier 2027\n");
    assert_eq!(body("P2").await, "300,00\u{a0}€ am 3. Januar 2027\n");
    insurer.replace_template(Topic::Debits, Some(Language::Nl), None).await.unwrap();
    assert!(body("P2").await.starts_with("Beste Ada Example"));
}

#[tokio::test]
async fn what_was_sent_is_erased_with_its_holder() {
    let insurer = Insurer::new(Database::Sqlite, &["P1,sepa,IE,", "P2,sepa,IE,ben@example.com"]).await;
    insurer.on("2026-12-21").await;
    insurer.post().await;
    for id in ["P1", "P2"] {
        insurer.cancel_policy(&policy(id), None, "").await.unwrap();
        insurer.on("2026-12-22").await;
        let notice = format!("notice-debits-policy-{id}");
        assert_eq!(insurer.sent(&notice).await[0].to[0], "Ada Example");
        insurer.erase(&[policy(id)], true).await.unwrap();
        assert_eq!(insurer.sent(&notice).await, []);
    }
    insurer.is_sound().await;
}

async fn statements_catch_up_and_a_broken_template_is_one_case_that_skips_nobody(database: Database) {
    let rows = [
        "P1,gateway,IE,ada@example.com",
        "P2,gateway,IE,ben@example.com",
        "P3,gateway,IE,",
        "P4,gateway,IE,",
    ];
    let insurer = Insurer::new(database, &rows).await;
    insurer.set_setting("notices.statements", "on").await.unwrap();
    assert!(insurer.set_setting("notices", "off").await.is_err());
    insurer.cancel_policy(&policy("P4"), None, "").await.unwrap();
    insurer.on("2027-01-01").await;
    insurer.on("2027-02-01").await;
    insurer.does(JANUARY, Action { amount_cents: Some(5000), ..Action::named("pay-back") }).await.unwrap();
    insurer.on("2027-02-02").await;
    insurer.pause(owed_core::slices::runs::STARTING_RUNS, true, "").await.unwrap();
    // It passes the checks, whose sample has another id.
    let broken =
        "Subject: x\n{{ amount }} {{ year }}{% if policy_id != 'P-1001' %}{{ holder.a.b }}{% endif %}";
    insurer.replace_template(Topic::Statement, None, Some(broken)).await.unwrap();

    insurer.on("2029-03-01").await;
    let cases = insurer.dashboard(10).await.unwrap().needs_attention.items;
    assert_eq!(Vec::from_iter(cases.iter().map(|it| it.reason.as_deref())), [Some("template_failed")]);
    let lines = async |period: &str| {
        let report = insurer.report(period.parse().unwrap()).await.unwrap();
        let section = report.sections.into_iter().find(|it| it.section.to_string() == "statements").unwrap();
        Vec::from_iter(section.lines.iter().map(|line| format!("{} {}", line.line, line.count)))
    };
    assert_eq!(lines("2028-01").await, ["queued 3"]);

    insurer.replace_template(Topic::Statement, None, None).await.unwrap();
    insurer.on("2029-03-02").await;
    assert_eq!(insurer.post().await, 2);
    assert_eq!([lines("2028-01").await, lines("2029-01").await], [["statement_sent 3"]; 2]);
    let statement = insurer.sent("notice-statement-2027-policy-P1").await.remove(0);
    assert!(
        statement
            .body
            .contains("In 2027 you paid 550.00 EUR for policy P1, after returned payments and refunds.\n")
    );
    assert_eq!(insurer.stands("mailing-templates").await.0, State::Done);
    assert_eq!(insurer.stands("statements-2029").await.0, State::Open);
    insurer.is_sound().await;
}

#[tokio::test]
async fn a_payer_by_transfer_is_asked_and_then_warned_once_for_all_that_is_due() {
    let insurer = Insurer::new(Database::Sqlite, &["P1,transfer,IE,ada@example.com"]).await;
    insurer.on("2027-01-01").await;
    let request = insurer.sent("notice-payment-request-collection-P1-2027-01").await.remove(0);
    assert!(request.text().contains(&owed_core::domain::PaymentReference::of(&policy("P1")).to_string()));
    insurer.on("2027-02-01").await;
    insurer.on("2027-02-15").await;
    let second = "notice-lapse-warning-collection-P1-2027-02";
    assert_eq!((insurer.sent(LADDER).await.len(), insurer.stands(second).await.0), (1, State::Withdrawn));
    for premium in [JANUARY, FEBRUARY] {
        insurer.does(premium, Action::named("settle")).await.unwrap();
    }
    assert_eq!([insurer.stands(LADDER).await.0, insurer.stands(second).await.0], [State::Withdrawn; 2]);
    insurer.is_sound().await;
}

#[tokio::test]
async fn a_payment_that_is_undone_does_not_restart_the_deadline() {
    let insurer = Insurer::in_arrears(Database::Sqlite, "P1,gateway,IE,ada@example.com").await;
    insurer.on("2027-01-15").await;
    let file = insurer.options().machine.data_dir().join("statement.xml");
    std::fs::write(&file, statement(&[transfer("300.00", "Pat Stranger", OTHER_IBAN, "Tennis")])).unwrap();
    insurer.import_bank_file(&file).await.unwrap();
    let receipt = insurer.unmatched_receipts(1).await.unwrap().remove(0).id;
    insurer.does(&receipt, Action { policy: Some("P1".into()), ..Action::named("allocate") }).await.unwrap();
    assert_eq!(insurer.stands(LADDER).await.0, State::Withdrawn);

    insurer.on("2027-01-20").await;
    insurer.does(&receipt, Action::named("undo")).await.unwrap();
    insurer.on("2027-01-30").await;
    assert_eq!(insurer.sent(LADDER).await.len(), 1);
    assert_eq!(insurer.letter(&subject(LADDER)).await.unwrap().topic, Topic::FormalNotice);
    insurer.is_sound().await;
}

#[tokio::test]
async fn a_postponed_transfer_is_asked_for_once_its_new_day_has_passed() {
    let insurer = Insurer::new(Database::Sqlite, &["P1,transfer,IE,ada@example.com"]).await;
    insurer.on("2027-01-01").await;
    insurer
        .does(JANUARY, Action { date: "2027-01-20".parse().ok(), ..Action::named("postpone") })
        .await
        .unwrap();
    for (day, letters) in [("2027-01-15", 0), ("2027-01-22", 1)] {
        insurer.on(day).await;
        assert_eq!(insurer.sent(LADDER).await.len(), letters);
    }
}
