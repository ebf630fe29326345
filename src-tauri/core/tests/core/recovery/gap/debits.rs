//! Debits that may have left in a bank file in the gap.

use super::*;
use owed_core::slices::{inbox::TRANSLATING, journal::EntryFilter};
use owed_testkit::bank::SentFile;

on_both_databases!(
    a_cancellation_does_not_hide_a_debit_that_may_have_left,
    a_debit_that_is_settled_by_hand_after_its_policy_s_refund_leaves_a_case,
    a_waiver_does_not_hide_a_debit_that_may_have_left,
    payments_in_no_file_are_stated_not_paid_in_bulk,
    the_gap_s_statements_close_its_cases,
    a_lost_debit_that_comes_back_months_later_is_owed_again,
    a_return_that_comes_before_its_premium_is_found_again_keeps_it_unpaid,
    a_return_is_measured_by_what_the_lost_debit_asked_for,
    a_return_without_an_id_fits_a_lost_debit_from_the_start_of_the_gap,
    a_statement_that_comes_again_settles_a_debit_that_was_billed_since,
    a_statement_that_comes_again_undoes_no_return,
    a_statement_that_comes_again_waits_in_a_paused_inbox,
);

async fn a_cancellation_does_not_hide_a_debit_that_may_have_left(database: Database) {
    let mut office = with_a_bank(database, &[("P1", "Ada Example", IBAN)]).await;
    let dump = dump(&office).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    assert_eq!(files_taken(&office).await, 1);

    put_back(&mut office, &dump).await;
    office.work_at("2027-01-03T06:00:00Z").await;
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    resume(&office, Some(true)).await;
    assert_eq!(cause(&office, PREMIUM).await.as_deref(), Some("sent_before_restore"));
    assert_eq!(office.row(&policy("P1").tag()).await.unwrap().state, State::Waiting, "the refund waits");
}

async fn a_debit_that_is_settled_by_hand_after_its_policy_s_refund_leaves_a_case(database: Database) {
    let mut office = with_a_bank(database, &[]).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    office.work_at("2027-02-01T06:00:00Z").await;
    import(&office, &book("rail", "85", "sepa")).await;
    let dump = dump(&office).await;
    act(&office, PREMIUM, Action::named("bill")).await.unwrap();
    office.work_at("2027-02-02T06:00:00Z").await;

    put_back(&mut office, &dump).await;
    office.work_at("2027-02-05T06:00:00Z").await;
    office.cancel_policy(&policy("P1"), "2027-01-29".parse().ok(), "").await.unwrap();
    resume(&office, Some(true)).await;
    act(&office, "P1", Action::named("settle")).await.unwrap();
    act(&office, PREMIUM, Action::named("bill")).await.unwrap();
    office.work_at("2027-02-08T06:00:00Z").await;
    assert_eq!(in_bulk(&office, "sent_before_restore", Action::named("settle")).await, 1);
    let cases = office.dashboard(9).await.unwrap().needs_attention.items;
    let cases: Vec<_> = cases.iter().map(|case| (case.reason.as_deref(), case.amount_cents)).collect();
    assert!(cases.contains(&(Some("doubted_after_refund"), 8500)), "{cases:?}");
}

async fn a_waiver_does_not_hide_a_debit_that_may_have_left(database: Database) {
    // A waiver that is only entered again has nothing to wait for.
    for waived_in_the_gap in [false, true] {
        let mut office = with_a_bank(database, &[("P1", "Ada Example", IBAN)]).await;
        let release = async |office: &Office, waive_arrears: bool| {
            let release = PolicyChange::Release { waive_arrears };
            office.change_policy(&policy("P1"), None, &release, "Asked").await.unwrap();
        };
        office.change_policy(&policy("P1"), None, &PolicyChange::Hold, "Asked").await.unwrap();
        office.work_at("2027-01-01T06:00:00Z").await;
        let dump = dump(&office).await;
        office.clock.set(at("2027-01-05T06:00:00Z"));
        release(&office, waived_in_the_gap).await;
        office.work_once().await.unwrap();
        assert_eq!(files_taken(&office).await, usize::from(!waived_in_the_gap));

        put_back(&mut office, &dump).await;
        office.work_at("2027-01-06T06:00:00Z").await;
        release(&office, true).await;
        resume(&office, Some(true)).await;
        if !waived_in_the_gap {
            assert_eq!(cause(&office, PREMIUM).await.as_deref(), Some("sent_before_restore"));
            act(&office, PREMIUM, Action::retry(None, true)).await.unwrap();
            office.work_once().await.unwrap();
        }
        assert_eq!((state(&office, PREMIUM).await, files_taken(&office).await), (State::Withdrawn, 0));
        assert_eq!(office.dashboard(9).await.unwrap().needs_attention.count, 0);
    }
}

async fn payments_in_no_file_are_stated_not_paid_in_bulk(database: Database) {
    let mut office =
        with_a_bank(database, &[("P1", "Ada Example", IBAN), ("P2", "Ben Sample", OTHER_IBAN)]).await;
    let dump = dump(&office).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    assert_eq!(files_taken(&office).await, 1);

    put_back(&mut office, &dump).await;
    office.work_once().await.unwrap();
    resume(&office, Some(true)).await;
    let not_paid = Action::retry(None, true);
    assert_eq!(in_bulk(&office, "sent_before_restore", not_paid).await, 2);
    office.work_once().await.unwrap();
    assert_eq!((files_taken(&office).await, state(&office, PREMIUM).await), (1, State::Pending));
}

async fn the_gap_s_statements_close_its_cases(database: Database) {
    for (as_one_sum, before_resuming) in [(true, false), (false, true)] {
        let mut office =
            with_a_bank(database, &[("P1", "Ada Example", IBAN), ("P2", "Ben Sample", OTHER_IBAN)]).await;
        let dump = dump(&office).await;
        office.work_at("2027-01-01T06:00:00Z").await;
        let file = empty_outbox(&office.bank_folders().await.unwrap().outbox.unwrap()).remove(0);
        let bank_says = async |office: &Office, entries: &[String]| {
            let path = office.options().machine.data_dir().join("statement.xml");
            std::fs::write(&path, statement(entries)).unwrap();
            office.import_bank_file(&path).await.unwrap();
        };
        let booked = match as_one_sum {
            true => vec![file.sum("170.00", 2)],
            false => vec![file.booking("P1", "85.00"), file.booking("P2", "85.00")],
        };

        put_back(&mut office, &dump).await;
        office.work_at("2027-01-07T06:00:00Z").await;
        if before_resuming {
            bank_says(&office, &booked).await;
        }
        resume(&office, Some(true)).await;
        bank_says(&office, &booked).await;
        for id in [PREMIUM, "collection-P2-2027-01"] {
            assert_eq!(state(&office, id).await, State::Paid, "{id}");
        }
        assert_eq!(office.dashboard(9).await.unwrap().needs_attention.count, 0);

        bank_says(&office, &[file.return_of("P1", "85.00", "AM04")]).await;
        office.work_at("2027-01-20T06:00:00Z").await;
        assert_eq!(
            cause(&office, PREMIUM).await.as_deref(),
            Some("sent_before_restore"),
            "the gap may have retried it"
        );
        assert_eq!((files_taken(&office).await, verified(&office).await.finding), (0, None));
    }
}

async fn a_lost_debit_that_comes_back_months_later_is_owed_again(database: Database) {
    let mut office = with_a_bank(database, &[("P1", "Ada Example", IBAN)]).await;
    let dump = dump(&office).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let file = empty_outbox(&office.bank_folders().await.unwrap().outbox.unwrap()).remove(0);
    let bank_says = async |office: &Office, entry: String| {
        let path = office.options().machine.data_dir().join("statement.xml");
        std::fs::write(&path, statement(&[entry])).unwrap();
        office.import_bank_file(&path).await.unwrap();
    };

    put_back(&mut office, &dump).await;
    office.work_at("2027-01-07T06:00:00Z").await;
    resume(&office, Some(true)).await;
    bank_says(&office, file.booking("P1", "85.00")).await;
    assert_eq!(state(&office, PREMIUM).await, State::Paid);
    for month in 2..=6 {
        office.work_at(&format!("2027-{month:02}-01T06:00:00Z")).await;
        assert!(files_taken(&office).await > 0, "a month's first file clears out the logbook");
    }
    bank_says(&office, file.return_of("P1", "85.00", "MD01")).await;
    assert_ne!(state(&office, PREMIUM).await, State::Paid);
}

async fn a_return_that_comes_before_its_premium_is_found_again_keeps_it_unpaid(database: Database) {
    let mut office = with_a_bank(database, &[]).await;
    let (dump, book) = (dump(&office).await, book("rail", "85", "sepa"));
    import(&office, &book).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let file = empty_outbox(&office.bank_folders().await.unwrap().outbox.unwrap()).remove(0);
    let bank_says = async |office: &Office, entry: String| {
        let path = office.options().machine.data_dir().join("statement.xml");
        std::fs::write(&path, statement(&[entry])).unwrap();
        office.import_bank_file(&path).await.unwrap();
    };

    put_back(&mut office, &dump).await;
    office.work_at("2027-01-07T06:00:00Z").await;
    resume(&office, Some(true)).await;
    bank_says(&office, file.return_of("P1", "85.00", "AM04")).await;
    import(&office, &book).await;
    office.work_once().await.unwrap();
    assert_eq!(cause(&office, PREMIUM).await.as_deref(), Some("sent_before_restore"));
    bank_says(&office, file.booking("P1", "85.00")).await;
    assert_eq!(cause(&office, PREMIUM).await.as_deref(), Some("sent_before_restore"));
    assert_eq!((files_taken(&office).await, verified(&office).await.finding), (0, None));
}

async fn a_return_is_measured_by_what_the_lost_debit_asked_for(database: Database) {
    for (sent, order) in [("60.00", [0, 1]), ("60.00", [1, 0]), ("100.00", [1, 0]), ("60.00", [0, 2])] {
        let mut office = with_a_bank(database, &[]).await;
        let dump = dump(&office).await;
        import(&office, &book("rail", sent, "sepa")).await;
        office.work_at("2027-01-01T06:00:00Z").await;
        let file = empty_outbox(&office.bank_folders().await.unwrap().outbox.unwrap()).remove(0);
        let no_id = detail("NOTPROVIDED", "AM04").replace("</Refs>", "<MndtId>M1</MndtId></Refs>");
        let answers =
            [file.booking("P1", sent), file.return_of("P1", sent, "AM04"), entry(sent, "DBIT", &no_id)];

        put_back(&mut office, &dump).await;
        office.work_at("2027-01-06T06:00:00Z").await;
        resume(&office, Some(true)).await;
        import(&office, &book("rail", "85", "sepa")).await;
        office.work_once().await.unwrap();
        for index in order {
            let path = office.options().machine.data_dir().join("statement.xml");
            std::fs::write(&path, statement(&answers[index..=index])).unwrap();
            office.import_bank_file(&path).await.unwrap();
        }
        assert_eq!(state(&office, PREMIUM).await, State::Retrying, "{sent} {order:?}");
        let timeline = office.timeline(&subject(PREMIUM)).await.unwrap();
        assert!(timeline.iter().all(|step| !step.text.contains("The bank charged")), "{sent} {order:?}");
        assert_eq!(verified(&office).await.finding, None);
    }
}

async fn a_return_without_an_id_fits_a_lost_debit_from_the_start_of_the_gap(database: Database) {
    for (mandate, booked_on, then) in [
        ("<MndtId>MANDATE-P1</MndtId>", "2027-01-06", State::Retrying),
        ("", "2027-01-06", State::Retrying),
        ("<MndtId>MANDATE-P1</MndtId>", "2026-12-01", State::NeedsAttention),
    ] {
        let mut office = with_a_bank(database, &[("P1", "Ada Example", IBAN)]).await;
        let dump = dump(&office).await;
        office.work_at("2027-01-01T06:00:00Z").await;
        assert_eq!(files_taken(&office).await, 1);

        put_back(&mut office, &dump).await;
        office.work_at("2027-01-08T06:00:00Z").await;
        resume(&office, Some(true)).await;
        let no_id = detail("NOTPROVIDED", "AM04").replace("</Refs>", &format!("{mandate}</Refs>"));
        let returned = entry("85.00", "DBIT", &no_id).replace("2027-01-06", booked_on);
        let path = office.options().machine.data_dir().join("statement.xml");
        std::fs::write(&path, statement(&[returned])).unwrap();
        office.import_bank_file(&path).await.unwrap();
        if mandate.is_empty() {
            let cases = office.dashboard(9).await.unwrap().needs_attention.items;
            let case = cases.iter().find(|it| it.reason.as_deref() == Some("unmatched_return")).unwrap();
            let pick = Action { payment: Some(PREMIUM.into()), ..Action::named("pick") };
            act(&office, case.id.as_str(), pick).await.unwrap();
            office.work_once().await.unwrap();
        }
        assert_eq!(state(&office, PREMIUM).await, then, "{mandate} {booked_on}");
    }
}

/// A debit of 60.00 left in the gap. The store knows a premium of 85.00, and lists the instalment under "Joined late".
async fn with_a_listed_debit(database: Database) -> (Scratch, SentFile) {
    let mut office = with_a_bank(database, &[]).await;
    import(&office, &book("rail", "85", "sepa")).await;
    let dump = dump(&office).await;
    import(&office, &book("rail", "60", "sepa")).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let file = empty_outbox(&office.bank_folders().await.unwrap().outbox.unwrap()).remove(0);

    put_back(&mut office, &dump).await;
    office.work_at("2027-01-07T06:00:00Z").await;
    resume(&office, Some(true)).await;
    assert_eq!(state(&office, PREMIUM).await, State::JoinedLate);
    (office, file)
}

async fn bill_again(office: &Office, at_the_lost_premium: bool) {
    match at_the_lost_premium {
        true => import(office, &book("rail", "60", "sepa")).await,
        false => act(office, LOST, Action::named("settle")).await.unwrap(),
    }
    act(office, PREMIUM, Action::named("bill")).await.unwrap();
    office.work_once().await.unwrap();
    assert_eq!(cause(office, PREMIUM).await.as_deref(), Some("sent_before_restore"));
}

async fn import_statement(office: &Office, entry: &str) {
    let path = office.options().machine.data_dir().join("statement.xml");
    std::fs::write(&path, statement(&[entry.to_owned()])).unwrap();
    office.import_bank_file(&path).await.unwrap();
}

async fn open_causes(office: &Office) -> Vec<String> {
    let cases = office.dashboard(9).await.unwrap().needs_attention.items;
    cases.into_iter().filter_map(|case| case.reason).collect()
}

async fn a_statement_that_comes_again_settles_a_debit_that_was_billed_since(database: Database) {
    for (as_one_sum, same_amount, left) in
        [(false, true, None), (false, false, Some("wrong_amount")), (true, true, Some("unmatched_id"))]
    {
        let (office, file) = with_a_listed_debit(database).await;
        let booked = if as_one_sum { file.sum("60.00", 1) } else { file.booking("P1", "60.00") };
        import_statement(&office, &booked).await;
        assert!(open_causes(&office).await.iter().any(|cause| cause == "unmatched_id"));
        bill_again(&office, same_amount).await;

        import_statement(&office, &booked).await;
        assert_eq!(state(&office, PREMIUM).await, State::Paid);
        assert_eq!(open_causes(&office).await, Vec::from_iter(left));
        let head = office.store().head().await.unwrap().position;
        import_statement(&office, &booked).await;
        assert_eq!(office.store().head().await.unwrap().position, head, "a third import changes nothing");

        office.work_once().await.unwrap();
        let january = "2027-01".parse().unwrap();
        let journal = office.journal(&EntryFilter::months(january, january), None, 99).await.unwrap().rows;
        let in_transit = |account: &str| account.starts_with("transit");
        let collected = journal.iter().filter(|it| in_transit(&it.debit)).map(|it| it.amount_cents);
        let arrived = journal.iter().filter(|it| in_transit(&it.credit)).map(|it| it.amount_cents);
        assert_eq!((collected.sum::<i64>(), arrived.sum::<i64>()), (6000, 6000));
        assert_eq!((files_taken(&office).await, verified(&office).await.finding), (0, None));
    }
}

async fn a_statement_that_comes_again_undoes_no_return(database: Database) {
    for (returned_while_listed, then) in [(false, State::Retrying), (true, State::NeedsAttention)] {
        let (office, file) = with_a_listed_debit(database).await;
        let (booked, returned) = (file.booking("P1", "60.00"), file.return_of("P1", "60.00", "AM04"));
        import_statement(&office, &booked).await;
        if returned_while_listed {
            import_statement(&office, &returned).await;
        }
        bill_again(&office, true).await;
        for entry in [&returned, &booked, &returned, &booked] {
            import_statement(&office, entry).await;
            assert_eq!(state(&office, PREMIUM).await, then);
        }
        assert_eq!(verified(&office).await.finding, None);
    }
}

async fn a_statement_that_comes_again_waits_in_a_paused_inbox(database: Database) {
    let (office, file) = with_a_listed_debit(database).await;
    let booked = file.booking("P1", "60.00");
    import_statement(&office, &booked).await;
    bill_again(&office, true).await;

    let inbox = office.bank_folders().await.unwrap().inbox.unwrap();
    std::fs::create_dir_all(&inbox).unwrap();
    std::fs::write(inbox.join("again.xml"), statement(&[booked])).unwrap();
    for (paused, then) in [(true, State::NeedsAttention), (false, State::Paid)] {
        office.pause(TRANSLATING, paused, "Checking").await.unwrap();
        office.work_once().await.unwrap();
        assert_eq!((state(&office, PREMIUM).await, inbox.join("again.xml").exists()), (then, paused));
        let by_hand =
            office.import_bank_file(&office.options().machine.data_dir().join("statement.xml")).await;
        assert_eq!(by_hand.err().map(|refusal| refusal.code), paused.then_some("BankFileNotMatchedAgain"));
    }
}
