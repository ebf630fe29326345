//! Every rail that a policy has had since the backup is asked before its premium or claim goes by another.

use super::*;

on_both_databases!(
    a_premium_is_traced_on_its_old_rail_before_it_takes_a_new_one,
    a_case_that_was_retried_in_the_gap_is_found_on_the_rail_that_its_policy_had,
    a_lost_claim_is_found_on_the_rail_that_its_policy_had,
    a_policy_that_came_and_moved_in_the_gap_is_asked_about_on_every_rail,
    a_new_claim_goes_by_its_own_rail_once_the_others_have_answered,
);

const CLAIM: &str = "payout-claim-C1";

async fn with_two_rails(database: Database) -> (FakeGateway, Scratch) {
    let gateway = FakeGateway::start();
    let office = Scratch::new(database, &gateway.environment()).await;
    for (key, value) in CREDITOR {
        office.set_setting(key, value).await.unwrap();
    }
    (gateway, office)
}

async fn move_to(office: &Office, rail: &str) {
    // A file that was imported before would be questioned.
    let unlike_the_last = "\n".repeat(office.store().head().await.unwrap().position as usize);
    import(office, &(book("rail", "85", rail) + &unlike_the_last)).await;
}

async fn bill_without_sending(office: &Scratch) {
    office.pause(COLLECTING, true, "Checking").await.unwrap();
    office.work_at("2027-01-01T06:00:00Z").await;
    office.pause(COLLECTING, false, "Checked").await.unwrap();
}

async fn was_collected_once(office: &Scratch, gateway: &FakeGateway) {
    office.work_once().await.unwrap();
    assert_eq!(
        (state(office, PREMIUM).await, posts(gateway), files_taken(office).await),
        (State::Paid, 1, 0)
    );
}

async fn a_premium_is_traced_on_its_old_rail_before_it_takes_a_new_one(database: Database) {
    for (billed_before_the_backup, declared_late) in [(false, false), (true, false), (true, true)] {
        let (gateway, mut office) = with_two_rails(database).await;
        move_to(&office, "gateway").await;
        if billed_before_the_backup {
            bill_without_sending(&office).await;
        }
        let dump = dump(&office).await;
        office.work_at("2027-01-01T07:00:00Z").await;

        put_back(&mut office, &dump).await;
        office.clock.set(at("2027-01-03T06:00:00Z"));
        if declared_late {
            std::fs::remove_dir_all(office.options().machine.data_dir().join("high-water")).unwrap();
        }
        move_to(&office, "sepa").await;
        if declared_late {
            office.declare_restored().await.unwrap();
        }
        office.work_once().await.unwrap();
        resume(&office, Some(false)).await;
        was_collected_once(&office, &gateway).await;
    }
}

async fn a_case_that_was_retried_in_the_gap_is_found_on_the_rail_that_its_policy_had(database: Database) {
    for moved_in_the_gap in [false, true] {
        let (gateway, mut office) = with_two_rails(database).await;
        move_to(&office, "sepa").await;
        bill_without_sending(&office).await;
        office.change_policy(&policy("P1"), None, &PolicyChange::Lapse, "Asked").await.unwrap();
        if !moved_in_the_gap {
            move_to(&office, "gateway").await;
        }
        let dump = dump(&office).await;
        office.clock.set(at("2027-01-02T06:00:00Z"));
        move_to(&office, "gateway").await;
        act(&office, PREMIUM, retry_with(None)).await.unwrap();
        was_collected_once(&office, &gateway).await;

        put_back(&mut office, &dump).await;
        office.work_at("2027-01-03T06:00:00Z").await;
        move_to(&office, "sepa").await;
        resume(&office, Some(false)).await;
        let credit = PolicyChange::Credit { amount_cents: 8500 };
        office.change_policy(&policy("P1"), None, &credit, "Goodwill").await.unwrap();
        assert_eq!(cause(&office, PREMIUM).await.as_deref(), Some("policy_lapsed"), "the credit waits");
        act(&office, PREMIUM, retry_with(None)).await.unwrap();
        was_collected_once(&office, &gateway).await;
    }
}

async fn a_lost_claim_is_found_on_the_rail_that_its_policy_had(database: Database) {
    // The change of rail comes after the claim and is entered again before it, or the other way round.
    for first in ["gateway", "sepa"] {
        let (gateway, mut office) = with_two_rails(database).await;
        office.set_setting("approvals", "off").await.unwrap();
        move_to(&office, first).await;
        let dump = dump(&office).await;
        move_to(&office, "gateway").await;
        office.enter_claim(&a_claim()).await.unwrap();
        office.work_at("2026-12-21T06:00:00Z").await;
        assert_eq!(gateway.posts(CLAIM), 1);

        put_back(&mut office, &dump).await;
        office.work_at("2026-12-22T06:00:00Z").await;
        move_to(&office, "sepa").await;
        office.enter_claim(&a_claim()).await.unwrap();
        resume(&office, Some(false)).await;
        office.work_once().await.unwrap();
        assert_eq!((state(&office, CLAIM).await, gateway.posts(CLAIM)), (State::Paid, 1));
        assert_eq!((files_taken(&office).await, verified(&office).await.finding), (0, None));
    }
}

async fn a_policy_that_came_and_moved_in_the_gap_is_asked_about_on_every_rail(database: Database) {
    let (gateway, mut office) = with_two_rails(database).await;
    let dump = dump(&office).await;
    move_to(&office, "gateway").await;
    office.work_at("2027-01-01T06:00:00Z").await;
    move_to(&office, "sepa").await;
    office.work_once().await.unwrap();

    put_back(&mut office, &dump).await;
    office.clock.set(at("2027-01-03T06:00:00Z"));
    move_to(&office, "sepa").await;
    office.work_once().await.unwrap();
    resume(&office, Some(false)).await;
    was_collected_once(&office, &gateway).await;
}

async fn a_new_claim_goes_by_its_own_rail_once_the_others_have_answered(database: Database) {
    // No bank file can have held dollars.
    for (currency, case) in [("EUR", Some("sent_before_restore")), ("USD", None)] {
        let (gateway, mut office) = with_two_rails(database).await;
        office.set_setting("approvals", "off").await.unwrap();
        move_to(&office, "sepa").await;
        let dump = dump(&office).await;
        move_to(&office, "gateway").await;
        office.work_once().await.unwrap();

        put_back(&mut office, &dump).await;
        office.work_at("2026-12-22T06:00:00Z").await;
        move_to(&office, "gateway").await;
        office.enter_claim(&NewClaim { currency: currency.into(), ..a_claim() }).await.unwrap();
        resume(&office, Some(true)).await;
        office.work_once().await.unwrap();
        assert_eq!(cause(&office, CLAIM).await.as_deref(), case);
        if case.is_some() {
            act(&office, CLAIM, Action::retry(None, true)).await.unwrap();
            office.work_once().await.unwrap();
        }
        assert_eq!((state(&office, CLAIM).await, gateway.posts(CLAIM)), (State::Paid, 1));
        assert_eq!((files_taken(&office).await, verified(&office).await.finding), (0, None));
    }
}
