//! Letters when the facts change on the way: a plan, a postponement, a new premium, or money that is known late.

use super::*;
use owed_core::{domain::PaymentReference, slices::runs::STARTING_RUNS};
use owed_testkit::bank::referenced;

const SECOND_LADDER: &str = "notice-lapse-warning-collection-P1-2027-02";

async fn paying_100_by(rail: &str) -> Insurer {
    Insurer::with_premium(Database::Sqlite, &[&format!("P1,{rail},IE,ada@example.com")], 100).await
}

fn postpone(day: &str) -> Action {
    Action { date: day.parse().ok(), ..Action::named("postpone") }
}

impl Insurer {
    async fn receives(&self, amount: &str, booked_on: &str) {
        let text = PaymentReference::of(&policy("P1")).to_string();
        let entry = transfer(amount, "Ada Example", &own_iban("P1"), &text).replace("2027-01-06", booked_on);
        let file = self.options().machine.data_dir().join("statement.xml");
        std::fs::write(&file, statement(&[referenced(booked_on, &entry)])).unwrap();
        self.import_bank_file(&file).await.unwrap();
        self.work_once().await.unwrap();
        assert!(self.unmatched_receipts(1).await.unwrap().is_empty(), "{amount} on {booked_on}");
    }
}

#[tokio::test]
async fn who_keeps_a_plan_and_pays_later_premiums_is_not_warned() {
    let insurer = paying_100_by("transfer").await;
    for day in ["2027-01-01", "2027-01-15", "2027-02-01", "2027-02-02"] {
        insurer.on(day).await;
    }
    let date = "2027-02-10".parse().ok();
    let plan = Action { amount_cents: Some(5000), date, ..Action::named("agree-instalments") };
    insurer.does(LADDER, plan).await.unwrap();
    for month in 2..=5 {
        let premium = (month > 2).then_some((1, Some("100.00")));
        for (day, amount) in premium.into_iter().chain([(10, Some("50.00")), (17, None), (25, None)]) {
            let day = format!("2027-{month:02}-{day:02}");
            insurer.on(&day).await;
            if let Some(amount) = amount {
                insurer.receives(amount, &day).await;
            }
        }
    }
    for month in 1..=5 {
        let ladder = format!("notice-lapse-warning-collection-P1-2027-{month:02}");
        let (letters, state) = (insurer.sent(&ladder).await.len(), insurer.stands(&ladder).await.0);
        assert_eq!((letters, state), (usize::from(month == 1), State::Withdrawn), "{ladder}");
    }
    insurer.is_sound().await;
}

#[tokio::test]
async fn a_rise_or_a_charge_waits_for_its_notice_although_a_later_premium_is_on_file() {
    let (february, june) = ("P1,150,2027-02-01", "P1,170,2027-06-01");
    for (rows, later) in [
        // A premium replaces what was said about the time from its day on, unless the book says that again.
        (&[february][..], "and monthly from then on"),
        (&[february, "P1,170.00,2027-06-01"], "150.00 EUR monthly (1 Jun 2027: 170.00 EUR monthly)"),
        (&[], "100.00 EUR monthly (1 Jun 2027: 170.00 EUR monthly)"),
    ] {
        let insurer = paying_100_by("sepa").await;
        insurer.on("2026-12-21").await;
        insurer.on("2027-01-04").await;
        let import =
            async |row: &str| insurer.import(&format!("policy_id,premium,effective_from\n{row}")).await;
        import(june).await;
        insurer.on("2027-01-05").await;
        insurer.on("2027-01-25").await;
        for row in rows {
            import(row).await;
        }
        if rows.is_empty() {
            let charge = PolicyChange::Charge { amount_cents: 5000 };
            insurer.change_policy(&policy("P1"), None, &charge, "Fee").await.unwrap();
        }
        insurer.work_once().await.unwrap();
        let body = insurer.sent("notice-debits-policy-P1").await.pop().unwrap().body;
        assert!(["collect 150.00 EUR", "8 Feb 2027", later].iter().all(|it| body.contains(it)), "{body}");
        for (day, is_requested) in [("2027-01-29", false), ("2027-02-07", false), ("2027-02-08", true)] {
            insurer.on(day).await;
            let story = insurer.story(FEBRUARY).await;
            assert_eq!(story.contains(&"PremiumCollectionRequested".into()), is_requested, "{day} {story:?}");
        }
    }
}

#[tokio::test]
async fn a_postponed_premium_does_not_silence_the_next_one_s_warning() {
    let insurer = paying_100_by("transfer").await;
    insurer.on("2027-01-01").await;
    insurer.does(JANUARY, postpone("2027-03-20")).await.unwrap();
    for day in ["2027-01-15", "2027-02-01", "2027-02-15"] {
        insurer.on(day).await;
    }
    assert_eq!(insurer.sent(LADDER).await, []);
    let items = insurer.sent(SECOND_LADDER).await.remove(0).items;
    let items = Vec::from_iter(items.iter().map(|(label, amount)| format!("{label} {amount}")));
    assert_eq!(items, ["Premium for February 2027 100.00 EUR", "To pay 100.00 EUR"]);
}

#[tokio::test]
async fn more_time_after_the_formal_notice_leads_to_a_new_deadline_and_not_to_a_lapse() {
    for is_held in [false, true] {
        let insurer = paying_100_by("transfer").await;
        let change = async |to| insurer.change_policy(&policy("P1"), None, &to, "Agreed").await.unwrap();
        insurer.on("2027-01-01").await;
        insurer.pause(STARTING_RUNS, true, "").await.unwrap();
        insurer.on("2027-01-15").await;
        insurer.on("2027-01-30").await;
        assert_eq!(insurer.post().await, 1);
        if is_held {
            change(PolicyChange::Hold).await;
        } else {
            insurer.does(JANUARY, postpone("2027-03-20")).await.unwrap();
        }
        insurer.on("2027-03-05").await;
        assert_eq!(insurer.does(LADDER, Action::named("lapse")).await, Err("NoLapseToDecide"));
        assert_eq!(insurer.post().await, 0);
        if is_held {
            change(PolicyChange::Release { waive_arrears: false }).await;
        }
        insurer.on("2027-03-22").await;
        assert_eq!(insurer.post().await, 1);
        let formal = insurer.sent(LADDER).await.pop().unwrap();
        assert!(
            formal.topic == Topic::FormalNotice && formal.body.contains("21 Apr 2027"),
            "{}",
            formal.body
        );
        insurer.on("2027-04-22").await;
        assert_eq!(insurer.stands(LADDER).await.1, "lapse_deadline_passed");
        insurer.is_sound().await;
    }
}

#[tokio::test]
async fn money_that_came_too_late_for_its_year_s_statement_counts_once_in_the_next() {
    let insurer = paying_100_by("transfer").await;
    insurer.set_setting("notices.statements", "on").await.unwrap();
    insurer.on("2027-01-01").await;
    insurer.on("2027-02-01").await;
    insurer.pause(STARTING_RUNS, true, "").await.unwrap();
    insurer.on("2028-01-05").await;
    insurer.receives("100.00", "2027-12-29").await;
    insurer.on("2028-01-15").await;
    insurer.receives("100.00", "2027-12-30").await;
    insurer.on("2029-01-15").await;
    insurer.on("2030-01-15").await;
    let items = async |year: i32| {
        let items = insurer.sent(&format!("notice-statement-{year}-policy-P1")).await.remove(0).items;
        Vec::from_iter(items.iter().map(|(label, amount)| format!("{label} {amount}")))
    };
    assert_eq!(items(2027).await, ["Payments 100.00 EUR", "Total 100.00 EUR"]);
    assert_eq!(
        items(2028).await,
        ["Payments 0.00 EUR", "Added for earlier years 100.00 EUR", "Total 100.00 EUR"]
    );
    assert_eq!(items(2029).await, ["Payments 0.00 EUR", "Total 0.00 EUR"]);
}

#[tokio::test]
async fn a_policy_that_came_after_the_year_s_end_gets_no_statement_for_it() {
    let insurer = paying_100_by("transfer").await;
    insurer.set_setting("notices.statements", "on").await.unwrap();
    insurer.on("2027-01-01").await;
    insurer.pause(STARTING_RUNS, true, "").await.unwrap();
    insurer.on("2028-01-05").await;
    let header = "policy_id,holder,premium,starts_on,rail,email";
    insurer.import(&format!("{header}\nP2,Ben Sample,100,2025-01-01,transfer,ben@example.com")).await;
    insurer.on("2028-01-15").await;
    insurer.on("2029-01-15").await;
    for (id, is_owed) in [("2027-policy-P1", true), ("2027-policy-P2", false), ("2028-policy-P2", true)] {
        assert_eq!(insurer.row(&subject(&format!("notice-statement-{id}"))).await.is_ok(), is_owed, "{id}");
    }
}
