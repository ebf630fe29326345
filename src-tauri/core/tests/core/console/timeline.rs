//! A timeline leads with the money.

use super::*;
use owed_core::views::timeline::Way;

on_both_databases!(money_stands_out_and_attempts_fold_away);

async fn money_stands_out_and_attempts_fold_away(database: Database) {
    let (office, _gateway) = after_a_run(database).await;
    act(&office, "collection-P2-2027-01", Action::named("settle")).await;
    let told = async |id: &str| {
        let entries = office.timeline(&subject(id)).await.unwrap();
        let unfolded = entries.into_iter().filter(|entry| !entry.folded);
        unfolded
            .map(|entry| (entry.name, entry.money.map(|it| (it.way, it.amount.cents))))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        told("collection-P1-2027-01").await,
        [("PremiumFellDue".to_string(), None), ("PremiumCollected".to_string(), Some((Way::In, 8500)))]
    );
    assert_eq!(
        told("collection-P2-2027-01").await.last(),
        Some(&("PremiumSettledElsewhere".to_string(), Some((Way::Closed, 8500))))
    );
    assert_eq!(told("collection-P4-2027-01").await, [("PremiumFellDue".to_string(), None)]);
    assert!(office.story("collection-P4-2027-01").await.contains(&"PremiumCollectionAttemptFailed".into()));
    assert_eq!(
        office.policy_page(&policy("P3")).await.unwrap().policy.next[0],
        "The 2027-01 premium of 85.00 EUR waits for a person: Account closed."
    );
}
