//! The book's tax column, and the totals that follow from it.

use super::*;

const HEADER: &str = "policy_id,holder,premium,tax,starts_on,frequency,country,product";

async fn taxes(office: &Office, month: &str) -> Vec<String> {
    let line = |it: &owed_core::slices::month_end::TaxLine| {
        let [tax, premium] = [it.tax.cents, it.premium_cents].map(|cents| Money::eur(cents).decimal());
        format!("{}: {tax} in {premium}", it.tax.label)
    };
    figures(office, month).await.tax.iter().map(line).collect()
}

async fn billed(rows: &str) -> Scratch {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    import(&office, &format!("{HEADER}\n{rows}")).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    office
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn tax_is_totalled_by_country_and_product_and_outlasts_an_erasure() {
    let office = billed(
        "A,Ada,119,19,2027-01-01,,Germany,Home\nB,Ben,59.50,9.50,2027-01-01,,DE,Home\n\
         C,Cy,121,21,2027-01-01,,NL,Home\nD,Di,11,1,2027-01-01,,,\nE,Ed,50,0,2027-01-01,,DE,Life\nF,Flo,50,,2027-01-01",
    )
    .await;
    let january =
        ["No country, no product: 1.00 in 11.00", "DE, Home: 28.50 in 178.50", "NL, Home: 21.00 in 121.00"];
    assert_eq!(taxes(&office, "2027-01").await, january);

    import(&office, "policy_id,ends_on\nC,2027-01-31").await;
    office.work_at("2027-02-01T01:00:00Z").await;
    office.clock.set(at("2029-01-01T00:00:00Z"));
    office.erase(&[policy("C")], true).await.unwrap();
    office.rebuild(QUIET).await.unwrap();
    assert_eq!(taxes(&office, "2027-01").await, january);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_credit_takes_tax_back_in_the_proportion_in_which_it_was_billed() {
    let office = billed("A,Ada,1200,191.60,2027-01-01,yearly,DE,Home").await;
    office.work_at("2027-02-10T12:00:00Z").await;
    import(&office, "policy_id,tax,country\nA,100,AT").await;
    import(&office, "policy_id,ends_on\nA,2027-03-31").await;
    assert_eq!(taxes(&office, "2027-02").await, ["DE, Home: -144.36 in -904.11"]);

    office.work_at("2027-03-10T12:00:00Z").await;
    import(&office, "policy_id,ends_on\nA,2026-12-31").await;
    assert_eq!(taxes(&office, "2027-03").await, ["DE, Home: -47.24 in -295.89"]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_new_tax_counts_from_the_day_of_its_premium() {
    let office = billed("A,Ada,119,19,2027-01-01,,DE,Ahead\nB,Ben,119,19,2027-01-01,,DE,Back\nC,Cy,119,19,2027-01-01,,DE,Share").await;
    import(
        &office,
        "policy_id,premium,tax,effective_from\nA,121,21,2027-03-01\nB,121,21,2027-01-01\nC,238,,",
    )
    .await;
    // An export that still shows today's figures takes nothing back.
    import(&office, "policy_id,premium,tax\nA,119,19").await;
    assert_eq!(taxes(&office, "2027-01").await[1], "DE, Back: 21.00 in 121.00");
    office.work_at("2027-02-01T06:00:00Z").await;
    assert_eq!(
        taxes(&office, "2027-02").await,
        ["DE, Ahead: 19.00 in 119.00", "DE, Back: 21.00 in 121.00", "DE, Share: 38.00 in 238.00"]
    );
    office.work_at("2027-03-01T06:00:00Z").await;
    assert_eq!(taxes(&office, "2027-03").await[0], "DE, Ahead: 21.00 in 121.00");

    let (folder, before) = (tempfile::tempdir().unwrap(), office.head().await.unwrap());
    let export = folder.path().join("book.csv");
    office.export_policies(&Default::default(), Default::default(), &export, QUIET).await.unwrap();
    let report = office.import_policies(&export, &ImportOptions::default(), QUIET).await.unwrap();
    assert_eq!((report.unchanged, office.head().await.unwrap()), (3, before));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_pay_back_and_a_cancellation_take_tax_back() {
    let office = billed("A,Ada,119,19,2027-01-01,,DE,Paid back\nB,Ben,119,19,2027-01-01,,DE,Cancelled").await;
    act(&office, "collection-A-2027-01", Action { amount_cents: Some(5950), ..Action::named("pay-back") })
        .await;
    office.cancel_policy(&policy("B"), None, "By letter").await.unwrap();
    assert_eq!(
        taxes(&office, "2027-01").await,
        ["DE, Cancelled: 0.00 in 0.00", "DE, Paid back: 9.50 in 59.50"]
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_tax_that_cannot_be_part_of_its_premium_is_refused() {
    let (office, file) = (Scratch::new(Database::Sqlite, &[]).await, tempfile::NamedTempFile::new().unwrap());
    std::fs::write(
        &file,
        format!("{HEADER}\nA,Ada,19,119,2027-01-01\nB,Ben,119,19%,2027-01-01\nC,Cy,119,-1,2027-01-01"),
    )
    .unwrap();
    let faults =
        office.import_policies(file.path(), &ImportOptions::default(), QUIET).await.unwrap().refused.faults;
    assert_eq!(faults.len(), 3);
    assert!(faults.iter().all(|fault| format!("{fault:?}").contains("\"tax\"")), "{faults:?}");
}
