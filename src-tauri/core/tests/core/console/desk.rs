use super::*;
use owed_core::office::CaseView;

on_both_databases!(a_row_offers_what_is_meant_for_it_and_says_what_comes_next);

fn offers(case: &CaseView) -> Vec<(&str, Option<&str>)> {
    case.offers.iter().map(|offer| (offer.kind, offer.refusal.as_ref().map(|refusal| refusal.code))).collect()
}

async fn a_row_offers_what_is_meant_for_it_and_says_what_comes_next(database: Database) {
    let (office, gateway) = after_a_run(database).await;
    let closed_account = subject("collection-P2-2027-01");
    let case = office.case(&closed_account).await.unwrap();
    let allowed = [
        "correct-and-retry",
        "retry",
        "settle",
        "postpone",
        "withdraw",
        "write-off",
        "claim",
        "assign",
        "snooze",
        "note",
    ];
    assert_eq!(offers(&case), allowed.map(|kind| (kind, None)));
    assert_eq!(case.next, "The 2027-01 premium of 85.00 EUR waits for a person: Account closed.");
    assert_eq!(office.case(&closed_account).await.unwrap().row.version, case.row.version);
    assert!(!serde_json::to_string(&case).unwrap().contains(&own_iban("P2")));
    assert_eq!(office.reveal_iban(&closed_account).await.unwrap().unwrap(), own_iban("P2"));

    let paid = office.case(&subject("collection-P1-2027-01")).await.unwrap();
    assert_eq!(offers(&paid), [("pay-back", None), ("note", None)]);
    let waiting = office.case(&subject("collection-P4-2027-01")).await.unwrap();
    assert_eq!(
        waiting.next,
        "The 2027-01 premium of 85.00 EUR failed: Not enough money in the account. It is tried again on 6 Jan 2027 06:00."
    );

    gateway.script(Kind::Charge, "P4", [Reply::Is(Status::Pending)]);
    office.work_at("2027-01-06T06:00:00Z").await;
    let in_flight = office.case(&waiting.row.subject).await.unwrap();
    assert!(offers(&in_flight).contains(&("withdraw", Some("InFlight"))));
    assert_eq!(office.case(&subject("collection-P9-2027-01")).await.unwrap_err().code, "UnknownId");
}
