//! The period report adds up, and every figure leads to exactly its rows.

use crate::{
    support::*,
    verify::{tamper, troubled},
};
use owed_core::{
    domain::{Report, Retry, Verdict},
    engine::{Executor, Money, Reason, Tally},
    payments::RecordPaymentResult,
    rails,
    sheets::{ImportOptions, ImportOutcome},
    slice::{Act, Action, Office},
    slices::{
        policies::{PolicyChange, book::NewTerms},
        runs::{BillPolicy, LookBack},
    },
    views::report::{Line, PeriodReport, ReportChoice, ReportRow, RunStage, Section},
};

on_both_databases!(
    every_policy_is_in_the_line_that_says_what_became_of_it,
    a_run_that_has_not_started_or_is_half_billed_adds_up,
    returns_fees_refunds_and_payouts_add_up,
    a_total_that_the_events_do_not_give_shows_as_unbalanced,
    charges_and_credits_count_in_the_period_in_which_they_were_entered,
    a_troubled_book_adds_up_and_is_exported,
);

async fn import(office: &Office, rows: &[&str]) {
    let header = "policy_id,holder,premium,starts_on,currency,frequency,status,paid_until,ends_on";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), format!("{header}\n{}", rows.join("\n"))).unwrap();
    let report = office.import_policies(file.path(), &ImportOptions::default(), &|_, _| ()).await.unwrap();
    assert_eq!((report.outcome, report.refused.faults), (ImportOutcome::Imported, vec![]));
}

async fn act(office: &Office, id: &str, action: Action) {
    office
        .act(Act { subject: &subject(id), seen: None, action: &action, reason: "Agreed by phone" })
        .await
        .unwrap();
}

async fn executor(office: &Scratch) -> Executor {
    Executor::new(office.store().clone(), office.clock.clone(), office.session().await.unwrap().actor)
}

/// Read two at a time, so that every way of going on from a page is used.
async fn rows(
    office: &Office,
    report: &PeriodReport,
    section: Section,
    line: Option<Line>,
) -> Vec<ReportRow> {
    let choice = ReportChoice {
        period: report.period,
        as_of: Some(report.head_position),
        section: Some(section),
        line,
    };
    let (mut rows, mut after) = (Vec::new(), None);
    loop {
        let page = office.report_rows(choice, after, 2).await.unwrap();
        rows.extend(page.rows);
        after = page.next;
        if after.is_none() {
            return rows;
        }
    }
}

async fn checked(office: &Office, period: &str) -> PeriodReport {
    let report = office.report(period.parse().unwrap()).await.unwrap();
    assert!(report.balanced, "{report:#?}");
    assert_eq!(report.sections[0].lines.iter().map(|line| line.count).sum::<i64>(), report.policies);
    for section in &report.sections {
        for line in &section.lines {
            let rows = rows(office, &report, section.section, Some(line.line)).await;
            let sum: Tally = rows.iter().map(|row| row.amount.unwrap_or(Money::NONE)).collect();
            assert_eq!((sum.count, &sum.totals), (line.count, &line.totals), "{:?}", line.line);
        }
    }
    report
}

async fn lines(office: &Office, report: &PeriodReport, section: Section) -> Vec<String> {
    let rows = rows(office, report, section, None).await;
    rows.into_iter().map(|row| format!("{} {}", row.policy.unwrap(), row.line)).collect()
}

fn total(report: &PeriodReport, section: Section) -> (i64, String) {
    let total = &report.sections.iter().find(|it| it.section == section).unwrap().total;
    (total.count, total.amounts())
}

async fn every_policy_is_in_the_line_that_says_what_became_of_it(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.set_setting("approvals", "off").await.unwrap();
    #[rustfmt::skip]
    import(&office, &[
        "A,Ada,10,2026-01-01", "B,Ben,20,2026-01-01,CHF", "C,Cy,30,2026-01-01", "D,Di,40,2026-01-01",
        "E,Ed,50,2026-01-01", "F,Flo,60,2026-01-01", "G,Gus,1,2026-12-01,,quarterly", "H,Hal,1,2026-01-01,,,lapsed",
        "I,Ivy,1,2026-01-01,,,,2027-06-30", "J,Jo,1,2026-01-01,,,,,2026-12-31", "K,Kim,1,2027-03-01", "L,Lu,1,2026-12-15",
    ]).await;
    office.cancel_policy(&policy("L"), None, "").await.unwrap();
    office.change_policy(&policy("C"), None, &PolicyChange::Hold, "Asked for").await.unwrap();
    office.clock.set(at("2027-01-01T06:00:00Z"));
    office.start_run("2027-01".parse().unwrap(), None).await.unwrap();
    office.bill_run("2027-01".parse().unwrap(), &Default::default()).await.unwrap();
    act(&office, "collection-D-2027-01", Action::named("settle")).await;
    act(&office, "collection-E-2027-01", Action::named("write-off")).await;
    act(&office, "collection-F-2027-01", Action::named("withdraw")).await;
    let before_sending = checked(&office, "2027-01").await;

    #[rustfmt::skip]
    import(&office, &[
        "M,Max,100,2027-01-10", "N,Nia,200,2026-01-01", "O,Oz,400,2026-01-01", "P,Pia,800,2026-01-01", "Q,Quin,1,2027-05-01",
    ]).await;
    act(&office, "collection-N-2027-01", Action::named("bill")).await;
    act(&office, "collection-O-2027-01", Action::named("do-not-bill")).await;
    // What happens after the run does not rewrite why it billed nothing.
    office.change_policy(&policy("H"), None, &PolicyChange::Reinstate, "Paid up").await.unwrap();
    office.change_policy(&policy("G"), None, &PolicyChange::Lapse, "Gone").await.unwrap();
    office.work_at("2027-02-01T06:00:00Z").await;

    let report = checked(&office, "2027-01").await;
    assert_eq!(
        (report.run, total(&report, Section::Premiums)),
        (RunStage::Billed, (8, "20.00 CHF + 490.00 EUR".into()))
    );
    assert_eq!(
        lines(&office, &report, Section::Premiums).await.join(", "),
        "A collected, B collected, C held, D settled_elsewhere, E written_off, F withdrawn, G not_due, H joined_late, \
         I paid_up, J ended, K not_started, L cancelled, M collected, N collected, O dismissed, P joined_late, \
         Q arrived_later"
    );
    assert_eq!(report.head_digest, office.store().head().await.unwrap().digest);
    let then = lines(&office, &before_sending, Section::Premiums).await;
    assert_eq!((then.len(), then[0].as_str()), (12, "A queued"));
}

#[tokio::test]
async fn what_a_run_leaves_out_goes_to_a_person() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let book = tempfile::NamedTempFile::new().unwrap();
    let rows = "policy_id,holder,premium,starts_on,frequency,paid_until,ends_on,status\n\
                CUT,Ada,1200,2026-01-01,yearly,,2027-01-01,\n\
                LAPSED,Ben,1200,2026-01-01,yearly,,,lapsed\n\
                PART,Cleo,365,2025-01-01,yearly,2027-01-05,,";
    for rows in [rows, &rows.replace("lapsed", "in_force")] {
        std::fs::write(&book, rows).unwrap();
        office.import_policies(book.path(), &Default::default(), &|_, _| ()).await.unwrap();
        office.work_at("2027-01-01T06:00:00Z").await;
    }
    let standing =
        async || lines(&office, &checked(&office, "2027-01").await, Section::Premiums).await.join(", ");
    assert_eq!(standing().await, "CUT collected, LAPSED joined_late, PART joined_late");
    office.clock.set(at("2027-01-09T06:00:00Z"));
    assert_eq!(office.dashboard(9).await.unwrap().late_elsewhere.count, 2);

    assert_eq!(office.row(&subject("collection-CUT-2027-01")).await.unwrap().amount_cents, 328);
    act(&office, "collection-LAPSED-2027-01", Action::named("do-not-bill")).await;
    act(&office, "collection-PART-2027-01", Action::named("bill")).await;
    office.work_once().await.unwrap();
    assert_eq!(standing().await, "CUT collected, LAPSED dismissed, PART collected");
    assert_eq!(office.row(&subject("collection-PART-2027-01")).await.unwrap().amount_cents, 36_000);
    assert_eq!(crate::verify::verified(&office).await.finding, None);
}

async fn a_run_that_has_not_started_or_is_half_billed_adds_up(database: Database) {
    let (office, period) = (Scratch::new(database, &[]).await, "2027-01".parse().unwrap());
    office.issue(&["P1", "P2", "P3"]).await;
    for (period, stage) in [("2026-11", RunStage::NotScheduled), ("2027-01", RunStage::NotStarted)] {
        let report = checked(&office, period).await;
        assert_eq!(
            (report.run, report.sections[0].lines[0].line, report.policies),
            (stage, Line::NotBilledYet, 3)
        );
    }

    let due_at = at("2027-01-01T06:00:00Z");
    office.clock.set(due_at);
    office.start_run(period, None).await.unwrap();
    let bill = BillPolicy {
        policy: policy("P2"),
        period,
        due_at,
        started: i64::MAX,
        looks_back: LookBack::AtNone,
        overtakes: false,
    };
    executor(&office).await.execute(bill).await.unwrap();
    import(&office, &["P4,Ada,15,2027-01-05"]).await;
    let report = checked(&office, "2027-01").await;
    assert_eq!(
        (report.run, total(&report, Section::Premiums)),
        (RunStage::Billing, (2, "100.00 EUR".into()))
    );
    assert_eq!(
        lines(&office, &report, Section::Premiums).await,
        ["P1 not_billed_yet", "P2 queued", "P3 not_billed_yet", "P4 queued"]
    );

    // One worker counts P3 as lapsed. Another, which comes to it after it was put back in force, leaves it to an admin.
    office.change_policy(&policy("P3"), None, &PolicyChange::Lapse, "Gone").await.unwrap();
    office.bill_run(period, &Default::default()).await.unwrap();
    office.change_policy(&policy("P3"), None, &PolicyChange::Reinstate, "Back").await.unwrap();
    let bill = BillPolicy {
        policy: policy("P3"),
        period,
        due_at,
        started: i64::MAX,
        looks_back: LookBack::AtNone,
        overtakes: false,
    };
    executor(&office).await.execute(bill).await.unwrap();
    assert_eq!(total(&checked(&office, "2027-01").await, Section::Premiums), (3, "185.00 EUR".into()));
    act(&office, "collection-P3-2027-01", Action::named("bill")).await;
    assert_eq!(total(&checked(&office, "2027-01").await, Section::Premiums), (4, "270.00 EUR".into()));
}

async fn returns_fees_refunds_and_payouts_add_up(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.set_setting("time-zone", "Europe/Berlin").await.unwrap();
    office.issue(&["P1", "P2", "P3", "P4", "P5"]).await;
    office.cancel_policy(&policy("P5"), None, "").await.unwrap();
    office.work_at("2027-01-01T06:00:00Z").await;
    for (id, fee) in [("P1", Some(Money::eur(350))), ("P2", None)] {
        let verdict = Verdict::Returned(Reason::new("disputed"), Retry::Never, fee);
        let (subject, rail) = (subject(&format!("collection-{id}-2027-01")), rails::rehearsal::NAME);
        let report = Report { attempt: Some(1), verdict, amount_cents: None };
        executor(&office).await.execute(RecordPaymentResult { subject, rail, report }).await.unwrap();
    }
    act(&office, "collection-P2-2027-01", Action::retry(None, false)).await;
    office.cancel_policy(&policy("P3"), None, "").await.unwrap();
    office.work_at("2027-01-02T06:00:00Z").await;
    // It is February in Berlin.
    office.clock.set(at("2027-01-31T23:30:00Z"));
    act(&office, "collection-P4-2027-01", Action { amount_cents: Some(1000), ..Action::named("pay-back") })
        .await;

    let (december, january) = (checked(&office, "2026-12").await, checked(&office, "2027-01").await);
    assert_eq!(lines(&office, &december, Section::Refunds).await, ["P5 nothing_to_refund"]);
    assert_eq!(lines(&office, &january, Section::Returns).await, ["P1 with_a_person", "P2 collected"]);
    assert_eq!(lines(&office, &january, Section::Payouts).await, ["P3 paid"]);
    let totals =
        [Section::Returns, Section::Fees, Section::Refunds].map(|section| total(&january, section).1);
    assert_eq!(totals, ["170.00 EUR", "3.50 EUR", "85.00 EUR"]);
    assert_eq!(total(&checked(&office, "2027-02").await, Section::Payouts), (1, "10.00 EUR".into()));
}

async fn a_total_that_the_events_do_not_give_shows_as_unbalanced(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.issue(&["P1", "P2"]).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    tamper(&office, &["UPDATE todo_totals SET amount_cents = amount_cents - 1 WHERE amount_cents > 0"]).await;
    let report = office.report("2027-01".parse().unwrap()).await.unwrap();
    assert_eq!((report.balanced, total(&report, Section::Premiums).1.as_str()), (false, "170.00 EUR"));
}

async fn a_troubled_book_adds_up_and_is_exported(database: Database) {
    let (office, folder) = (troubled(database).await, tempfile::tempdir().unwrap());
    checked(&office, "2027-02").await;
    let report = checked(&office, "2027-01").await;
    let (period, path) = (report.period, folder.path().join("report.csv"));
    office.export_report(period, &path).await.unwrap();
    let figures = std::fs::read_to_string(&path).unwrap();
    assert!(
        figures.contains("2027-01,premiums,total,Due,no,60,5100.00,EUR")
            && figures.contains(&report.head_digest)
    );

    let choice = ReportChoice { period, as_of: None, section: None, line: None };
    let count = office.export_report_rows(choice, &path, &|_, _| ()).await.unwrap();
    assert_eq!(
        count as i64,
        report.sections.iter().flat_map(|section| &section.lines).map(|line| line.count).sum::<i64>()
    );
    assert!(
        std::fs::read_to_string(&path).unwrap().contains("collection-P60-2027-01,P60,Ada Example,85.00,EUR")
    );
}

async fn charges_and_credits_count_in_the_period_in_which_they_were_entered(database: Database) {
    let office = Scratch::new(database, &[]).await;
    #[rustfmt::skip]
    import(&office, &[
        "A,Ada,100,2027-01-01", "B,Ben,100,2027-01-01", "C,Cy,1200,2027-01-01,,yearly", "D,Di,1200,2027-01-01,,yearly",
        "E,Ed,10,2026-01-01,,,,2026-10-31", "F,Flo,20,2026-01-01,,,,2026-11-30", "G,Gus,50,2027-01-01,CHF",
    ]).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let from_january = |premium: &str| {
        let terms = NewTerms {
            premium: premium.into(),
            effective_from: "2027-01-01".parse().ok(),
            ..Default::default()
        };
        PolicyChange::Terms { terms: terms.into() }
    };
    let end = || PolicyChange::End { on: "2027-03-31".parse().unwrap() };
    for (id, change) in [
        ("A", from_january("130")),
        ("A", PolicyChange::Charge { amount_cents: 350 }),
        ("A", PolicyChange::Credit { amount_cents: 100 }),
        ("B", from_january("70")),
        ("C", end()),
        ("D", end()),
        ("G", PolicyChange::Charge { amount_cents: 200 }),
    ] {
        office.change_policy(&policy(id), None, &change, "Agreed").await.unwrap();
    }
    act(&office, "cover-E", Action::named("do-not-bill")).await;
    act(&office, "credit-C-1", Action::named("refund-credit")).await;
    office.clock.set(at("2027-02-01T06:00:00Z"));
    office.start_run("2027-02".parse().unwrap(), None).await.unwrap();
    office.bill_run("2027-02".parse().unwrap(), &Default::default()).await.unwrap();
    office
        .change_policy(&policy("B"), None, &PolicyChange::Credit { amount_cents: 500 }, "Goodwill")
        .await
        .unwrap();

    let figures = |report: &PeriodReport, section| {
        let lines = &report.sections.iter().find(|it| it.section == section).unwrap().lines;
        Vec::from_iter(
            lines.iter().map(|it| format!("{} {}", it.line, Tally::from_iter(it.totals.clone()).amounts())),
        )
        .join(", ")
    };
    let [december, january, february] = [
        checked(&office, "2026-12").await,
        checked(&office, "2027-01").await,
        checked(&office, "2027-02").await,
    ];
    assert_eq!(
        figures(&january, Section::Accounts),
        "charged_for_terms 30.00 EUR, charges_added 2.00 CHF + 3.50 EUR, credited_for_terms -1838.22 EUR, \
         credits_added -1.00 EUR, refunded 904.11 EUR, cover_waived 20.00 EUR"
    );
    assert_eq!(
        figures(&february, Section::Accounts),
        "credits_added -5.00 EUR, added_to_premiums -2.00 CHF + -32.50 EUR, set_off 35.00 EUR"
    );
    assert_eq!(
        [&january, &february].map(|it| total(it, Section::Accounts).1),
        ["2.00 CHF + -901.61 EUR", "-2.00 CHF + -2.50 EUR"]
    );
    assert_eq!(total(&february, Section::Premiums), (5, "52.00 CHF + 227.50 EUR".into()));
    assert_eq!(figures(&january, Section::Credits), "with_a_person 904.11 EUR, settled 904.11 EUR");
    assert_eq!(figures(&december, Section::Differences), "to_decide 20.00 EUR, decided 20.00 EUR");
    assert_eq!(rows(&office, &january, Section::Accounts, None).await.len(), 9);
}
