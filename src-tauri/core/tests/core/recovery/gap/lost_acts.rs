//! What people did in the gap holds up a policy's money until it is entered again.

use super::*;

on_both_databases!(
    a_lost_pay_back_is_not_refunded_too,
    a_lost_change_of_rail_is_not_collected_on_the_old_one_too,
    a_lost_change_of_account_debits_nothing_from_the_old_one,
    a_lost_change_of_frequency_bills_no_day_twice,
    a_lost_charge_has_the_instalment_listed_until_it_is_entered_again,
    a_lost_run_s_row_is_waived_only_once_its_rail_has_answered,
    each_lost_credit_needs_one_of_its_own_amount,
    a_charge_that_is_lost_again_is_listed_once,
    a_lost_repricing_goes_with_the_run_that_collected_it,
    a_lost_policy_is_listed_for_every_lost_run,
    a_lost_reinstatement_is_a_case_that_leads_to_its_premium,
    a_premium_that_was_settled_in_the_gap_waits_until_a_person_releases_it,
);

/// Restores on 5 January, and resumes without entering anything again.
async fn restore_in_a_hurry(office: &mut Scratch, dump: &std::path::PathBuf) {
    put_back(office, dump).await;
    office.work_at("2027-01-05T06:00:00Z").await;
    resume(office, Some(false)).await;
    assert_eq!(cause(office, LOST).await.as_deref(), Some("lost_acts"));
}

async fn a_lost_pay_back_is_not_refunded_too(database: Database) {
    // The second time, the policy itself came in the gap.
    for issued_in_the_gap in [false, true] {
        let gateway = FakeGateway::start();
        let mut office = Scratch::new(database, &gateway.environment()).await;
        let early = if issued_in_the_gap { Some(dump(&office).await) } else { None };
        office.issue(&["P1"]).await;
        office.work_at("2027-01-01T06:00:00Z").await;
        let dump = if let Some(early) = early { early } else { dump(&office).await };
        office.clock.set(at("2027-01-02T06:00:00Z"));
        act(&office, PREMIUM, Action { amount_cents: Some(2500), ..Action::named("pay-back") })
            .await
            .unwrap();
        office.work_once().await.unwrap();

        restore_in_a_hurry(&mut office, &dump).await;
        let case = office.case(&subject(LOST)).await.unwrap();
        assert!(format!("{case:?}").contains("payout-payback-P1-2027-01-1: "), "{case:?}");
        if issued_in_the_gap {
            import(&office, &book("rail", "85", "gateway")).await;
            office.work_once().await.unwrap();
        }
        office.cancel_policy(&policy("P1"), None, "").await.unwrap();
        office.work_once().await.unwrap();
        assert_eq!(office.row(&policy("P1").tag()).await.unwrap().state, State::Waiting);

        act(&office, PREMIUM, Action { amount_cents: Some(2500), ..Action::named("pay-back") })
            .await
            .unwrap();
        office.work_once().await.unwrap();
        let pay_back = "payout-payback-P1-2027-01-1";
        assert_eq!((state(&office, pay_back).await, gateway.posts(pay_back)), (State::Paid, 1));
        assert_eq!(office.row(&subject(REFUND)).await.unwrap().amount_cents, 6000);
        assert_eq!((cause(&office, LOST).await, verified(&office).await.finding), (None, None));
    }
}

async fn a_lost_change_of_rail_is_not_collected_on_the_old_one_too(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    for (key, value) in owed_testkit::bank::CREDITOR {
        office.set_setting(key, value).await.unwrap();
    }
    import(&office, &book("rail", "85", "sepa")).await;
    let dump = dump(&office).await;
    import(&office, &book("rail", "85", "gateway")).await;
    office.work_at("2027-01-01T06:00:00Z").await;

    restore_in_a_hurry(&mut office, &dump).await;
    assert_eq!((state(&office, PREMIUM).await, files_taken(&office).await), (State::Paid, 0));
    import(&office, &book("rail", "85", "gateway")).await;
    assert_eq!(cause(&office, LOST).await, None);
    office.work_once().await.unwrap();
    assert_eq!(
        (state(&office, PREMIUM).await, posts(&gateway), files_taken(&office).await),
        (State::Paid, 1, 0)
    );
    assert_eq!(verified(&office).await.finding, None);
}

async fn a_lost_change_of_account_debits_nothing_from_the_old_one(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1"]).await;
    let dump = dump(&office).await;
    let correction = Correction { iban: Some(OTHER_IBAN.into()), ..Correction::default() }.into();
    let change = PolicyChange::Correct { correction };
    office.change_policy(&policy("P1"), None, &change, "By phone").await.unwrap();
    office.work_at("2026-12-31T06:00:00Z").await;

    restore_in_a_hurry(&mut office, &dump).await;
    assert_eq!((cause(&office, PREMIUM).await.as_deref(), posts(&gateway)), (Some("after_lost_acts"), 0));
    office.change_policy(&policy("P1"), None, &change, "By phone").await.unwrap();
    assert_eq!(cause(&office, LOST).await, None);
    act(&office, PREMIUM, retry_with(None)).await.unwrap();
    office.work_once().await.unwrap();
    let debited: Vec<_> = gateway.moved(Kind::Charge).into_iter().map(|payment| payment.iban).collect();
    assert_eq!(debited, [Some(OTHER_IBAN.into())]);
}

async fn a_lost_change_of_frequency_bills_no_day_twice(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    import(&office, &book("frequency", "85", "monthly")).await;
    let dump = dump(&office).await;
    import(&office, &book("frequency", "1000", "yearly")).await;
    office.work_at("2027-01-01T06:00:00Z").await;

    restore_in_a_hurry(&mut office, &dump).await;
    assert_eq!(act(&office, PREMIUM, Action::named("bill")).await.unwrap_err().code, "TermsLostInRestore");
    import(&office, &book("frequency", "1000", "yearly")).await;
    act(&office, PREMIUM, Action::named("bill")).await.unwrap();
    office.work_at("2027-02-01T06:00:00Z").await;
    let premium = office.row(&subject(PREMIUM)).await.unwrap();
    assert_eq!((premium.state, premium.amount_cents, posts(&gateway)), (State::Paid, 100_000, 1));
    assert_eq!(
        (office.dashboard(9).await.unwrap().needs_attention.count, verified(&office).await.finding),
        (0, None)
    );
}

async fn a_lost_charge_has_the_instalment_listed_until_it_is_entered_again(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1"]).await;
    let dump = dump(&office).await;
    let charge = PolicyChange::Charge { amount_cents: 500 };
    office.change_policy(&policy("P1"), None, &charge, "A fee").await.unwrap();
    office.work_at("2027-01-01T06:00:00Z").await;

    restore_in_a_hurry(&mut office, &dump).await;
    assert_eq!(act(&office, PREMIUM, Action::named("bill")).await.unwrap_err().code, "TermsLostInRestore");
    office.change_policy(&policy("P1"), None, &charge, "A fee").await.unwrap();
    act(&office, PREMIUM, Action::named("bill")).await.unwrap();
    office.work_once().await.unwrap();
    let premium = office.row(&subject(PREMIUM)).await.unwrap();
    assert_eq!((premium.state, premium.amount_cents, posts(&gateway)), (State::Paid, 9000, 1));

    office.work_at("2027-02-01T06:00:00Z").await;
    let collected: Vec<_> =
        gateway.moved(Kind::Charge).into_iter().map(|payment| payment.amount_cents).collect();
    assert_eq!(collected.iter().sum::<i64>(), 9000 + 8500);
    assert_eq!(
        (office.dashboard(9).await.unwrap().needs_attention.count, verified(&office).await.finding),
        (0, None)
    );
}

async fn a_lost_run_s_row_is_waived_only_once_its_rail_has_answered(database: Database) {
    for collected in [true, false] {
        let gateway = FakeGateway::start();
        let mut office = Scratch::new(database, &gateway.environment()).await;
        office.issue(&["P1"]).await;
        let dump = dump(&office).await;
        let charge = PolicyChange::Charge { amount_cents: 500 };
        office.change_policy(&policy("P1"), None, &charge, "A fee").await.unwrap();
        office.work_at(if collected { "2027-01-01T06:00:00Z" } else { "2026-12-31T06:00:00Z" }).await;

        restore_in_a_hurry(&mut office, &dump).await;
        office.change_policy(&policy("P1"), None, &charge, "A fee").await.unwrap();
        let refusal = act(&office, PREMIUM, Action::named("do-not-bill")).await.unwrap_err();
        assert_eq!(refusal.code, "MayHaveBeenCollected");
        office.change_policy(&policy("P1"), None, &PolicyChange::Hold, "Not owed").await.unwrap();
        act(&office, PREMIUM, Action::named("bill")).await.unwrap();
        office.work_once().await.unwrap();
        let expected = if collected { (State::Paid, 1) } else { (State::Held, 0) };
        assert_eq!((state(&office, PREMIUM).await, posts(&gateway)), expected);
        assert_eq!(act(&office, PREMIUM, Action::named("withdraw")).await.is_err(), collected);
    }
}

async fn each_lost_credit_needs_one_of_its_own_amount(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    let credit = async |office: &Office, amount_cents: i64| {
        let credit = PolicyChange::Credit { amount_cents };
        office.change_policy(&policy("P1"), None, &credit, "Goodwill").await.unwrap();
    };
    office.issue(&["P1"]).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let dump = dump(&office).await;
    office.clock.set(at("2027-01-02T06:00:00Z"));
    credit(&office, 500).await;
    credit(&office, 500).await;
    office.work_once().await.unwrap();

    restore_in_a_hurry(&mut office, &dump).await;
    for (cents, case) in [(700, Some("lost_acts")), (500, Some("lost_acts")), (500, None)] {
        credit(&office, cents).await;
        assert_eq!(cause(&office, LOST).await.as_deref(), case);
    }
}

async fn a_charge_that_is_lost_again_is_listed_once(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    let charge_at = async |office: &Scratch, now: &str| {
        office.clock.set(at(now));
        let charge = PolicyChange::Charge { amount_cents: 500 };
        office.change_policy(&policy("P1"), None, &charge, "A fee").await.unwrap();
        office.work_once().await.unwrap();
        cause(office, LOST).await
    };
    office.issue(&["P1"]).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let dump = dump(&office).await;
    office.clock.set(at("2027-01-02T06:00:00Z"));
    office
        .change_policy(&policy("P1"), None, &PolicyChange::Charge { amount_cents: 500 }, "A fee")
        .await
        .unwrap();
    office.work_once().await.unwrap();

    restore_in_a_hurry(&mut office, &dump).await;
    assert_eq!(charge_at(&office, "2027-01-06T06:00:00Z").await, None);
    // This one is new.
    charge_at(&office, "2027-01-07T06:00:00Z").await;

    put_back(&mut office, &dump).await;
    office.work_at("2027-01-08T06:00:00Z").await;
    resume(&office, Some(false)).await;
    assert_eq!(charge_at(&office, "2027-01-09T06:00:00Z").await.as_deref(), Some("lost_acts"));
    assert_eq!(charge_at(&office, "2027-01-10T06:00:00Z").await, None);
}

async fn a_lost_repricing_goes_with_the_run_that_collected_it(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    let dearer = book("frequency,effective_from", "1120", "yearly,2027-01-01");
    import(&office, &book("frequency", "1000", "yearly")).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let dump = dump(&office).await;
    office.work_at("2027-02-01T06:00:00Z").await;
    office.clock.set(at("2027-02-10T06:00:00Z"));
    import(&office, &dearer).await;
    office.work_at("2027-03-01T06:00:00Z").await;
    assert_eq!(gateway.moved(Kind::Charge).len(), 2);

    put_back(&mut office, &dump).await;
    office.work_at("2027-03-05T06:00:00Z").await;
    office.start_run("2027-02".parse().unwrap(), None).await.ok();
    office.work_once().await.unwrap();
    resume(&office, Some(false)).await;
    import(&office, &dearer).await;
    for premium in ["collection-P1-2027-02", "collection-P1-2027-03"] {
        act(&office, premium, Action::named("bill")).await.unwrap();
        office.work_once().await.unwrap();
    }
    assert_eq!(
        (state(&office, "collection-P1-2027-03").await, gateway.moved(Kind::Charge).len()),
        (State::Paid, 2)
    );
}

async fn a_lost_policy_is_listed_for_every_lost_run(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    let book = format!("policy_id,holder,premium,starts_on,iban\nP1,Ada Example,85,2025-01-01,{IBAN}");
    let dump = dump(&office).await;
    import(&office, &book).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    office.work_at("2027-02-01T06:00:00Z").await;

    put_back(&mut office, &dump).await;
    office.work_at("2027-02-05T06:00:00Z").await;
    office.start_run("2027-01".parse().unwrap(), None).await.ok();
    office.work_once().await.unwrap();
    resume(&office, Some(false)).await;
    import(&office, &book).await;
    for premium in [PREMIUM, "collection-P1-2027-02"] {
        act(&office, premium, Action::named("bill")).await.unwrap();
        office.work_once().await.unwrap();
        assert_eq!((state(&office, premium).await, posts(&gateway)), (State::Paid, 2));
    }
}

async fn a_lost_reinstatement_is_a_case_that_leads_to_its_premium(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    import(&office, &book("status", "85", "lapsed")).await;
    let dump = dump(&office).await;
    office.change_policy(&policy("P1"), None, &PolicyChange::Reinstate, "Asked").await.unwrap();
    office.work_at("2027-01-01T06:00:00Z").await;

    restore_in_a_hurry(&mut office, &dump).await;
    office.change_policy(&policy("P1"), None, &PolicyChange::Reinstate, "Asked").await.unwrap();
    act(&office, PREMIUM, Action::named("bill")).await.unwrap();
    office.work_once().await.unwrap();
    assert_eq!(
        (state(&office, PREMIUM).await, posts(&gateway), cause(&office, LOST).await),
        (State::Paid, 1, None)
    );
}

async fn a_premium_that_was_settled_in_the_gap_waits_until_a_person_releases_it(database: Database) {
    let gateway = FakeGateway::start();
    let mut office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1"]).await;
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Failed("technical_error"))]);
    office.work_at("2027-01-01T06:00:00Z").await;
    let dump = dump(&office).await;
    act(&office, PREMIUM, Action::named("settle")).await.unwrap();
    office.work_at("2027-01-02T06:00:00Z").await;

    restore_in_a_hurry(&mut office, &dump).await;
    assert_eq!((cause(&office, PREMIUM).await.as_deref(), posts(&gateway)), (Some("after_lost_acts"), 1));
    act(&office, LOST, Action::named("settle")).await.unwrap();
    office.work_at("2027-02-01T06:00:00Z").await;
    assert_eq!((gateway.posts(PREMIUM), state(&office, "collection-P1-2027-02").await), (1, State::Paid));
}
