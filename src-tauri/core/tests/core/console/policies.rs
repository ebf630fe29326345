use super::*;
use owed_core::{
    domain::{Correction, PolicyStatus},
    engine::Money,
    office::{PolicyAct, Proposal},
    slices::policies::{PolicyChange, book::NewPolicy},
    views::search::{HITS_MAX, Matched},
};

on_both_databases!(a_policy_is_found_as_people_name_it, a_policy_page_tells_what_is_kept_and_what_comes_next);

async fn a_policy_is_found_as_people_name_it(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let ids: Vec<String> = (100..500).map(|number| format!("P-{number}")).collect();
    office.issue(&ids.iter().map(String::as_str).collect::<Vec<_>>()).await;
    let form = NewPolicy {
        id: "P-7".into(),
        holder: "Zoë Maria Müster".into(),
        premium: "10".into(),
        starts_on: "2027-01-01".parse().ok(),
        account: Correction { iban: Some(OTHER_IBAN.into()), ..Correction::default() },
        ..NewPolicy::default()
    };
    office.issue_policy(&form).await.unwrap();
    for typed in ["P-7", " p-7 ", "7", "zoe", "MUSTER", "Müster, Zoë", "zoe must", "nl91 abna", OTHER_IBAN]
    {
        let found = office.search(typed).await.unwrap().policies;
        assert_eq!(found.iter().map(|hit| hit.policy.as_str()).collect::<Vec<_>>(), ["P-7"], "{typed}");
    }
    for typed in ["", "%", "_", "' OR 1=1", "\0", "nobody"] {
        assert!(office.search(typed).await.unwrap().policies.is_empty(), "{typed}");
    }
    let many = office.search("ada").await.unwrap();
    assert_eq!((many.policies.len(), many.more), (HITS_MAX, true));

    let correction = Correction { iban: Some(IBAN.into()), ..Correction::default() }.into();
    office.change_policy(&policy("P-7"), None, &PolicyChange::Correct { correction }, "Moved").await.unwrap();
    assert_eq!(office.search(OTHER_IBAN).await.unwrap().policies[0].matched, Matched::OtherAccount);
    assert_eq!(office.search("zoe").await.unwrap().policies[0].matched, Matched::NameOrIban);
    office.work_at("2027-01-01T06:00:00Z").await;
    assert_eq!(office.search("collection-P-7-2027-01").await.unwrap().row.unwrap().amount_cents, 1000);
}

async fn a_policy_page_tells_what_is_kept_and_what_comes_next(database: Database) {
    let (office, _gateway) = after_a_run(database).await;
    act(&office, "collection-P1-2027-01", Action { amount_cents: Some(500), ..Action::named("pay-back") })
        .await;
    let page = office.policy_page(&policy("P1")).await.unwrap();
    assert_eq!(page.policy.premiums[0].kept, Some(Money::eur(8000)));
    assert_eq!(
        page.policy.next,
        [
            "The payout of 5.00 EUR is due to be sent now.",
            "The cooling-off window closes on 1 Feb 2027 00:00.",
            "The next premium, 85.00 EUR, is billed by the 2027-02 run, due on 1 Feb 2027."
        ]
    );
    let offered: Vec<_> = page.offers.iter().map(|offer| offer.kind).collect();
    use PolicyAct::*;
    assert_eq!(offered, [Correct, Hold, Cancel, End, Lapse, Terms, Charge, Credit, Died]);

    let cancel =
        |id, day: &str| Proposal::CancelPolicy { policy: policy(id), received_on: day.parse().unwrap() };
    let refund = office.preview(&cancel("P1", "2027-01-01"), None).await.unwrap().movements.remove(0);
    assert_eq!((refund.title, refund.total.amounts()), ("To be paid out", "80.00 EUR".into()));
    assert_eq!(refund.lines[0].what, "Refund of the premium for January 2027");
    assert_eq!(refund.lines[0].account.as_deref(), Some("Ada Example, DE89 •••• 3000"));
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    office.work_at("2027-01-02T06:00:00Z").await;
    assert_eq!(office.row(&subject("payout-refund-P1-2027-01")).await.unwrap().amount_cents, 8000);
    let page = office.policy_page(&policy("P1")).await.unwrap();
    assert_eq!(
        (page.policy.standing, &*page.policy.next[0]),
        (PolicyStatus::Cancelled, "No further premium will be billed.")
    );
    assert!(page.offers.iter().all(|offer| offer.refusal.is_some()));
    assert_eq!(page.pay_backs[0].refusal.as_ref().unwrap().code, "MoreThanKept");

    office.clock.set(at("2027-02-05T06:00:00Z"));
    assert_eq!(
        office.preview(&cancel("P4", "2027-02-05"), None).await.unwrap_err().code,
        "CoolingOffPeriodOver"
    );
}
