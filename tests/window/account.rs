//! A policy's account: what changes it, what a person sees beforehand, and what then moves.

use crate::harness::{Insurer, NEW_IBAN, Window};
use owed_core::engine::{Date, month_in_words};
use owed_testkit::gateway::{Kind, Reply, Status};

const ACCOUNT: &str = "table[aria-label=Account]";
const WORKING: &str = "[aria-label='The working']";

/// Last month's premiums are collected.
async fn paid_up(holders: &[&str]) -> Insurer {
    let insurer = Insurer::of(holders, None).await;
    insurer.gateway.reply_to_all(Reply::Is(Status::Succeeded));
    insurer.run().await;
    insurer
}

async fn fill_day(window: &Window, label: &str, day: Date) {
    window.fill_date(label, &day.format("%d%m%Y").to_string()).await;
}

async fn confirm(window: &Window, reason: &str) {
    window.fill("Reason", reason).await;
    window.press("Enter").await;
    window.dialog_closes().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn new_terms_a_charge_and_a_credit_are_shown_first_and_end_up_on_the_statement() {
    let mut insurer = paid_up(&["Ada Example"]).await;
    let window = insurer.window(&[]).await;
    window.command("Ada Ex").await;
    window.sees("Balance €0.00 Nothing to pay").await;

    window.command("change the terms").await;
    window.fill("New premium", "1029").await;
    fill_day(&window, "Effective from", insurer.period.day(1)).await;
    window.choose("Collection day", "15").await;
    window.sees("Charged to the account €30.00").await;
    window.sees("The next premium comes to 1059.00 EUR").await;
    window.inspect("change-terms").await;
    confirm(&window, "A second driver").await;
    window.sees("Collected Day 15 of the month").await;

    for (command, amount, shown, reason) in [
        ("add a charge", "3,50", "Charged to the account €3.50", "=New documents"),
        ("add a credit", "10", "Credited to the account €10.00", "Goodwill"),
    ] {
        window.command(command).await;
        window.fill("Amount in EUR", amount).await;
        window.sees(shown).await;
        window.inspect(&command.replace(' ', "-")).await;
        confirm(&window, reason).await;
    }
    window.sees("Balance €23.50 The holder owes this").await;
    window.sees("Next premium €1,052.50").await;
    window.sees_in(ACCOUNT, "Credit: Goodwill -€10.00 €23.50").await;
    window.inspect("account").await;

    window.click("Export the statement").await;
    let saved = window.save_as("statement.csv", "5 rows saved").await;
    assert!(saved.ends_with(",credit,Credit: Goodwill,,,-10.00,23.50,EUR,P1\n"), "{saved}");
    window.click(&format!("Payment for {}", month_in_words(insurer.period))).await;
    window.sees_in("main h1", "Premium").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_death_the_credit_goes_to_the_estate_with_its_working_in_view() {
    let mut insurer = paid_up(&["Ada Example"]).await;
    let window = insurer.window(&[]).await;
    window.command("Ada Ex").await;
    window.sees("What comes next").await;
    window.command("record a death").await;
    fill_day(&window, "Day of the death", insurer.period.plus(-1).day(20)).await;
    window.sees("Credited to the account €999.00").await;
    window.inspect("record-a-death").await;
    confirm(&window, "Letter from the family").await;
    window.sees("Holder has died").await;
    window.sees("A credit of €999.00 waits to be refunded.").await;

    window.sees_in(ACCOUNT, "Unearned premium").await;
    window.inspect("account-in-credit").await;
    window.click("Open").await;
    window.sees_in(WORKING, "999.00 EUR was billed. None of these days is insured €999.00").await;
    window.fill("The estate’s IBAN", NEW_IBAN).await;
    window.fill("Name on the account", "Estate of Ada Example").await;
    window.sees("To be paid out €999.00").await;
    window.inspect("refund-to-estate").await;
    confirm(&window, "Certificate seen").await;
    window.sees("No credit is left to refund").await;
    window.click("Back").await;
    window.sees_in(ACCOUNT, "Refund paid €999.00 €0.00").await;
    let paid = insurer.gateway.moved(Kind::Payout).into_iter().map(|it| (it.amount_cents, it.iban));
    assert_eq!(paid.collect::<Vec<_>>(), [(99_900, Some(NEW_IBAN.into()))]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_of_changes_shows_its_money_and_what_it_leaves_is_worked_in_bulk() {
    let mut insurer = paid_up(&["Ada Example", "Ben Sample", "Cleo Specimen", "Dario Muster"]).await;
    let (first, before) = (insurer.period.day(1), insurer.period.plus(-1).day(31));
    let earlier = insurer.period.plus(-2).day(31);
    let lapse = owed_core::slices::policies::PolicyChange::Lapse;
    insurer.office.change_policy(&"P1".parse().unwrap(), None, &lapse, "Unpaid").await.unwrap();
    let changes = format!(
        "policy_id,premium,effective_from,ends_on,paid_until,status\nP1,1000,{first},,,in_force\n\
         P2,,,{before},,\nP3,,,{before},,\nP4,,,,{earlier},"
    );
    let window = insurer.window(&[]).await;
    window.click("Policies").await;
    window.click("Import the book").await;
    window.fill("File", &window.session.file("changes.csv", &changes)).await;
    window.click("Preview").await;
    window
        .sees(
            "Charged for billed cover €1.00 1 policy Credited for billed cover €1,995.00 2 policies \
             For an admin to bill or not €996.00 1 policy",
        )
        .await;
    window.sees("Owed keeps another status than the file gives, for 1 policy.").await;
    window.inspect("import-changes").await;
    window.click("Import").await;
    window.sees("The file was imported").await;

    window.click("Joined late").await;
    window.click("Dario Muster").await;
    window.sees_in(WORKING, "Cover that no run billed €996.00").await;
    window.inspect("difference").await;
    window.click("Bill").await;
    window.sees_in("[role=dialog]", "Charged to the account €996.00").await;
    window.click("Bill").await;
    window.dialog_closes().await;

    window.click("Cases").await;
    window.sees_in(WORKING, "was billed").await;
    window.inspect("credits").await;
    window.press("Ctrl+a").await;
    window.command("refund…").await;
    window.sees_in("[role=dialog]", "To be paid out €1,995.00").await;
    window.fill("Reason", "Checked").await;
    window.inspect("credits-in-bulk").await;
    window.click("Refund: 2 rows").await;
    window.click("Done").await;
    crate::harness::eventually(async || (insurer.gateway.moved(Kind::Payout).len() == 2).then_some(()))
        .await
        .unwrap();

    window.click("Period report").await;
    window.choose("Period", &insurer.period.plus(1).to_string()).await;
    window.sees("Every section adds up").await;
    window.sees("Credits refunded 2 €1,995.00").await;
    window.inspect("report-accounts").await;
    window.click("Net change").await;
    window.sees_in("[role=grid]", "Dario Muster P4 Charged for cover that no run billed €996.00").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_form_of_a_new_policy_says_when_its_cover_will_be_listed() {
    let mut insurer = paid_up(&["Ada Example"]).await;
    let window = insurer.window(&[]).await;
    window.click("Policies").await;
    window.click("Issue a policy").await;
    for (label, text) in [("Policy id", "N1"), ("Holder", "Nils Sample"), ("Premium", "600")] {
        window.fill(label, text).await;
    }
    window.choose("Frequency", "yearly").await;
    window.choose("Collection day", "start").await;
    fill_day(&window, "Starts on", insurer.period.plus(-13).day(1)).await;
    fill_day(&window, "Paid outside", insurer.period.plus(-2).day(31)).await;
    window.sees("For an admin to bill or not €600.00").await;
    window.sees("listed under Joined late").await;
    window.inspect("issue-listed").await;
    window.click("Issue the policy").await;
    window.sees("An admin has yet to decide on this cover, which is not in the balance: €600.00").await;
    window.sees("Collected When the cover starts").await;
    window.inspect("account-undecided").await;
    window.click("Open").await;
    window.click("Do not bill").await;
    window.sees("Waived for good €600.00").await;
    confirm(&window, "The broker billed it").await;
    window.click("Back").await;
    window.sees("What comes next").await;
    window.stops_seeing("An admin has yet to decide").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_older_export_is_imported_only_once_its_question_is_answered() {
    let mut insurer = paid_up(&["Ada Example"]).await;
    let newer = insurer.session().file("newer.csv", "policy_id,premium\nP1,1100");
    insurer.office.import_policies(newer.as_ref(), &Default::default(), &|_, _| ()).await.unwrap();
    let window = insurer.window(&[]).await;
    let older = window.session.file(
        "older.csv",
        "policy_id,holder,premium,starts_on\nP1,Ada Example,999,2020-01-01\nN1,Nils Sample,5,2020-01-01",
    );
    let long_ago = std::time::SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(1_600_000_000);
    std::fs::File::options().write(true).open(&older).unwrap().set_modified(long_ago).unwrap();
    window.click("Policies").await;
    window.click("Import the book").await;
    window.fill("File", &older).await;
    window.click("Preview").await;
    window.sees("1 new policy has no paid_until").await;
    window.sees("older").await;
    window.inspect("import-older").await;
    window.click("Import").await;
    window.sees("Confirm and go ahead").await;
    assert_eq!(insurer.office.policy_count().await.unwrap(), 1);
    window.click("Confirm and go ahead").await;
    window.sees("The file was imported").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn ten_years_open_on_their_latest_lines() {
    let mut insurer = paid_up(&["Ada Example"]).await;
    let (office, first) = (&insurer.office, insurer.period);
    for period in first.plus(1).through(first.plus(119)) {
        let today = office.session().await.unwrap().now.date_naive();
        office.move_clock(period.plus(1).day(1) - today).await.unwrap();
        office.start_run(period, Some("For the test")).await.unwrap();
        office.work_once().await.unwrap();
    }
    let window = insurer.window(&[]).await;
    window.command("Ada Ex").await;
    window.sees("Balance €0.00").await;
    window.inspect("ten-years").await;
    let oldest = format!("Premium for {}", month_in_words(first));
    assert!(!window.text(ACCOUNT).await.contains(&oldest));
    window.click("Show all 240 lines").await;
    window.sees_in(ACCOUNT, &oldest).await;
}

#[tokio::test]
async fn the_demo_has_accounts_to_look_at() {
    let window = Window::open(&["--demo"]).await;
    window.sees("Needs attention").await;
    window.command("Alma Example").await;
    window.sees_in(ACCOUNT, "Charge: Fee for new documents €7.50").await;
    window.inspect("demo-account").await;
    window.command("Edda Example").await;
    window.sees("waits to be refunded").await;
    window.click("Open").await;
    window.sees_in(WORKING, "1200.00 EUR was billed").await;
    window.inspect("demo-credit").await;
    window.click("Period report").await;
    window.sees("Every section adds up").await;
    window.sees("Credits set against premiums").await;
}
