//! Money is shown before it moves, and a message tells what was recorded.

use super::*;
use owed_core::{
    engine::{
        Money,
        store::{Filter, State},
    },
    office::Selection,
    slices::runs::STARTING_RUNS,
    views::report::ReportChoice,
};

on_both_databases!(
    a_pay_back_is_refused_once_a_colleague_has_made_the_same,
    money_that_was_not_shown_is_not_moved,
    waiving_gives_up_just_the_arrears_of_the_hold,
    an_amount_far_above_the_premiums_is_questioned,
    a_refusal_names_the_colleague_and_not_the_automation_that_followed,
    a_message_tells_what_was_recorded,
    a_retry_on_an_ended_policy_is_collected,
    an_end_date_is_changed_or_removed_and_the_months_passed_over_come_back,
    a_report_is_exported_as_it_was_shown,
    a_correction_shows_the_premiums_that_it_releases,
    a_refund_that_was_written_off_is_still_kept,
);

async fn state(office: &Office, id: &str) -> State {
    office.row(&subject(id)).await.unwrap().state
}

async fn a_pay_back_is_refused_once_a_colleague_has_made_the_same(database: Database) {
    let (office, gateway) = insurer(database).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let pay_back = || on(JANUARY, Action { amount_cents: Some(2746), ..Action::named("pay-back") });
    let form = Form::open(&office, pay_back()).await;
    assert_eq!(form.money(), ["To be paid out, 27.46 EUR: Refund of the premium for January 2027"]);
    let line = &form.shows.movements[0].lines[0];
    assert_eq!(line.account.as_deref(), Some("Ada Example, DE89 •••• 3000"));

    confirmed(&office.reopen().await, pay_back()).await;
    let told = form.send(false).await.unwrap_err();
    assert!(told.code == "CaseChanged" && told.message.contains("27.46 EUR"), "{told}");
    let digest_alone = Confirmation { digest: Some(form.shows.digest.clone()), ..reason() };
    assert_eq!(office.confirm(&pay_back(), &digest_alone).await.unwrap_err().code, "PreviewChanged");
    office.work_once().await.unwrap();
    assert_eq!(gateway.moved(Kind::Payout).len(), 1);
}

fn reason() -> Confirmation {
    Confirmation { reason: "By phone".into(), ..Confirmation::default() }
}

async fn money_that_was_not_shown_is_not_moved(database: Database) {
    let (office, _gateway) = insurer(database).await;
    confirmed(&office, change(PolicyChange::Hold)).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let waive = || change(PolicyChange::Release { waive_arrears: true });
    for unseen in [waive(), claim("10")] {
        assert_eq!(office.confirm(&unseen, &reason()).await.unwrap_err().code, "NotPreviewed");
    }
    // No person touches the policy, and yet February joins the arrears.
    let form = Form::open(&office, waive()).await;
    office.work_at("2027-02-01T06:00:00Z").await;
    let digest = Some(form.shows.digest);
    let told = office.confirm(&waive(), &Confirmation { digest, ..reason() }).await.unwrap_err();
    assert_eq!((told.code, state(&office, JANUARY).await), ("PreviewChanged", State::Held));
}

async fn waiving_gives_up_just_the_arrears_of_the_hold(database: Database) {
    let (office, gateway) = insurer(database).await;
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Failed("insufficient_funds"))]);
    office.work_at("2027-01-01T06:00:00Z").await;
    office.clock.set(at("2027-01-02T06:00:00Z"));
    confirmed(&office, change(PolicyChange::Hold)).await;
    office.work_at("2027-02-01T06:00:00Z").await;
    office.work_at("2027-03-01T06:00:00Z").await;
    // An end inside March, since taken back, leaves that premium as it was.
    confirmed(&office, end_on("2027-03-20")).await;
    confirmed(&office, change(PolicyChange::RemoveEnd)).await;
    assert_eq!(state(&office, "collection-P1-2027-03").await, State::Held);

    let form = Form::open(&office, change(PolicyChange::Release { waive_arrears: true })).await;
    assert_eq!(
        form.money(),
        [
            "To be collected, 85.00 EUR: Premium for January 2027",
            "Never collected, 170.00 EUR: Premium for February 2027; Premium for March 2027"
        ]
    );
    form.send(false).await.unwrap();
    office.work_once().await.unwrap();
    assert_eq!(state(&office, JANUARY).await, State::Paid);
    for waived in ["collection-P1-2027-02", "collection-P1-2027-03"] {
        assert_eq!(state(&office, waived).await, State::Withdrawn);
    }
}

async fn an_amount_far_above_the_premiums_is_questioned(database: Database) {
    let (office, gateway) = insurer(database).await;
    refuse_next(&gateway);
    office.work_at("2027-01-01T06:00:00Z").await;
    confirmed(&office, on(JANUARY, Action::named("settle"))).await;
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    office.work_once().await.unwrap();
    let refund = |amount_cents| Proposal::Act {
        subject: policy("P1").tag(),
        seen: None,
        action: Action {
            amount_cents: Some(amount_cents),
            account: Some(iban(IBAN)),
            ..Action::named("refund")
        }
        .into(),
    };
    assert!(refusal(&office, refund(9_999_900)).await.starts_with("MoreThanPaid"));
    for usual in [refund(8500), claim("800")] {
        assert_eq!(Form::open(&office, usual).await.shows.question, None);
    }
    let form = Form::open(&office, claim("8000")).await;
    let asked = form.send(false).await.unwrap_err();
    assert!(asked.code == "ConfirmationRequired" && asked.message.contains("85.00 EUR monthly"), "{asked}");
    assert_eq!(office.head().await.unwrap(), form.since);
    form.send(true).await.unwrap();
}

async fn a_refusal_names_the_colleague_and_not_the_automation_that_followed(database: Database) {
    let (office, gateway) = insurer(database).await;
    refuse_next(&gateway);
    office.work_at("2027-01-01T06:00:00Z").await;
    let form = Form::open(&office, on(JANUARY, Action::named("settle"))).await;
    confirmed(&office, on(JANUARY, Action::retry(Some(iban(OTHER_IBAN)), false))).await;
    office.work_once().await.unwrap();
    let (told, name) =
        (form.send(false).await.unwrap_err().message, office.session().await.unwrap().actor.name);
    assert!(told.starts_with(&format!("{name} changed")) && told.contains("account was changed"), "{told}");
}

async fn a_message_tells_what_was_recorded(database: Database) {
    let (office, gateway) = insurer(database).await;
    refuse_next(&gateway);
    office.work_at("2027-01-01T06:00:00Z").await;
    for nothing_new in [Correction::default(), iban(IBAN)] {
        let retry = on(JANUARY, Action::retry(Some(nothing_new), false));
        assert!(refusal(&office, retry).await.starts_with("NothingCorrected"));
    }
    let written_off = confirmed(&office, on(JANUARY, Action::named("write-off"))).await;
    match database {
        Database::Sqlite => assert_eq!(written_off, "The 2027-01 premium was written off."),
        Database::Postgres => {
            assert!(written_off.contains("Another supervisor must approve"), "{written_off}")
        }
    }

    let own = || match claim("10") {
        Proposal::EnterClaim { form } => Proposal::EnterClaim {
            form: NewClaim { iban: IBAN.into(), holder: "Ada Example".into(), ..*form }.into(),
        },
        other => other,
    };
    assert_eq!(confirmed(&office, own()).await, "An approved claim of 10.00 EUR is to be paid.");
    office.work_once().await.unwrap();
    assert!(confirmed(&office, own()).await.contains("entered before, and has been paid"));

    let earlier = Proposal::ScheduleRuns { from: "2026-12".parse().unwrap(), day: 1 };
    assert!(confirmed(&office, earlier).await.starts_with("No run is added for December 2026"));

    confirmed(&office, change(PolicyChange::Lapse)).await;
    confirmed(&office, end_on("2026-12-31")).await;
    assert!(confirmed(&office, change(PolicyChange::Reinstate)).await.contains("the policy stays ended"));

    office.pause(STARTING_RUNS, true, "").await.unwrap();
    office.clock.set(at("2027-02-10T06:00:00Z"));
    office.schedule_runs("2027-03".parse().unwrap(), 1, true).await.unwrap();
    let asked = office.schedule_runs("2027-02".parse().unwrap(), 1, false).await.unwrap_err().message;
    assert!(asked.contains("paused") && !asked.contains("by itself"), "{asked}");
}

async fn a_retry_on_an_ended_policy_is_collected(database: Database) {
    let (office, gateway) = insurer(database).await;
    office.clock.set(at("2027-01-15T06:00:00Z"));
    confirmed(&office, change(PolicyChange::Died { on: "2027-01-10".parse().unwrap() })).await;
    office.work_once().await.unwrap();
    confirmed(&office, change(PolicyChange::Lapse)).await;
    let retry = Action::retry(None, false);
    let cases = Selection::Matching { filter: Filter::cases() };
    let in_bulk = office.plan_bulk(&cases, retry.clone(), &|_, _| ()).await.unwrap().report;
    assert_eq!(in_bulk.refused.causes[0].0.code, "SecondDoubt");
    let form = Form::open(&office, on(JANUARY, retry)).await;
    assert_eq!(form.shows.remarks, ["The policy has lapsed. It is collected all the same."]);
    form.send(false).await.unwrap();
    office.work_once().await.unwrap();
    assert_eq!((state(&office, JANUARY).await, gateway.moved(Kind::Charge).len()), (State::Paid, 1));
}

async fn an_end_date_is_changed_or_removed_and_the_months_passed_over_come_back(database: Database) {
    let gateway = FakeGateway::start();
    let office = Scratch::new(database, &gateway.environment()).await;
    let import = async |ends_on: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        let header = "policy_id,holder,premium,starts_on,iban,ends_on";
        std::fs::write(&file, format!("{header}\nP1,Ada Example,85.00,2027-01-01,{IBAN},{ends_on}\n"))
            .unwrap();
        office.import_policies(file.path(), &Default::default(), &|_, _| ()).await.unwrap();
    };
    let ends_on =
        async || office.policy_page(&policy("P1")).await.unwrap().policy.ends_on.map(|it| it.to_string());
    import("2027-01-31").await;
    office.work_at("2027-01-01T06:00:00Z").await;
    office.work_at("2027-02-01T06:00:00Z").await;

    let form = Form::open(&office, end_on("2027-06-30")).await;
    assert_eq!(form.money(), ["For an admin to bill or not, 85.00 EUR: Premium for February 2027"]);
    assert!(form.send(false).await.unwrap().message.contains("30 Jun 2027"));
    import("2027-01-31").await;
    assert_eq!(ends_on().await.as_deref(), Some("2027-06-30"), "a stale book undoes nothing");
    confirmed(&office, on("collection-P1-2027-02", Action::named("bill"))).await;
    confirmed(&office, change(PolicyChange::RemoveEnd)).await;
    assert_eq!(ends_on().await, None);
    office.work_at("2027-03-01T06:00:00Z").await;
    assert_eq!(gateway.moved(Kind::Charge).len(), 3);
    import("2027-12-31").await;
    assert_eq!(ends_on().await.as_deref(), Some("2027-12-31"), "a new day in the book counts");
    assert!(crate::verify::verified(&office).await.finding.is_none());
}

async fn a_report_is_exported_as_it_was_shown(database: Database) {
    let (office, _gateway) = insurer(database).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let shown = office.report("2027-01".parse().unwrap()).await.unwrap();
    confirmed(&office, claim("420")).await;
    office.work_once().await.unwrap();
    let folder = tempfile::TempDir::new().unwrap();
    let (figures, rows) = (folder.path().join("figures.csv"), folder.path().join("rows.csv"));
    office.write_report(&shown, &figures).await.unwrap();
    let choice =
        ReportChoice { period: shown.period, as_of: Some(shown.head_position), section: None, line: None };
    office.export_report_rows(choice, &rows, &|_, _| ()).await.unwrap();
    let [figures, rows] = [figures, rows].map(|path| std::fs::read_to_string(path).unwrap());
    assert!(figures.contains(&shown.head_digest));
    for text in [figures, rows] {
        assert!(text.contains(&Money::eur(8500).decimal()) && !text.contains("420.00"), "{text}");
    }
}

async fn a_correction_shows_the_premiums_that_it_releases(database: Database) {
    let (office, gateway) = insurer(database).await;
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
    for month in 1..=3 {
        office.work_at(&format!("2027-0{month}-01T06:00:00Z")).await;
    }
    let retry = on(JANUARY, Action::retry(Some(iban(OTHER_IBAN)), false));
    assert_eq!(office.confirm(&retry, &reason()).await.unwrap_err().code, "NotPreviewed");
    let form = Form::open(&office, retry).await;
    let months = "Premium for January 2027; Premium for February 2027; Premium for March 2027";
    assert_eq!(form.money(), [format!("To be collected, 255.00 EUR: {months}")]);
    assert!(form.send(false).await.unwrap().message.ends_with("To be collected: 3, for 255.00 EUR."));
    office.work_once().await.unwrap();
    assert_eq!(gateway.moved(Kind::Charge).len(), 3);
}

async fn a_refund_that_was_written_off_is_still_kept(database: Database) {
    let (office, gateway) = insurer(database).await;
    office.set_setting("approvals", "off").await.unwrap();
    gateway.script(Kind::Payout, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
    office.work_at("2027-01-01T06:00:00Z").await;
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    office.work_once().await.unwrap();
    confirmed(&office, on("payout-refund-P1-2027-01", Action::named("write-off"))).await;
    let page = office.policy_page(&policy("P1")).await.unwrap();
    assert_eq!(page.policy.premiums[0].kept, Some(Money::eur(8500)));
}
