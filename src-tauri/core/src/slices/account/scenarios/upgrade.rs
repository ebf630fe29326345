//! The differences that a store of 0.1.0 brings along.

use super::*;

/// A store of 0.1.0 that has collected January.
fn inherited(terms: Terms) -> Scenario {
    let (store_id, time_zone, cents) = ("old".into(), "UTC".into(), terms.premium_cents);
    let created = SettingsEvent::StoreCreated {
        store_id,
        rehearsal: true,
        demo: false,
        time_zone,
        keeps_accounts: false,
    };
    let scenario =
        given([]).at("2026-12-20 12:00").and_given([created.on(&Settings::subject()), issued(terms)]);
    scenario.and(schedule("2027-01")).collects("2027-01", cents)
}

fn compared() -> impl Command {
    |facts: &Facts| Decision::record(compare(facts, &P1, &[])?)
}

#[test]
fn an_older_store_s_differences_move_no_money_until_an_admin_says_so() {
    let scenario = inherited(monthly(10_000))
        .and_given([terms_changed(Terms { starts_on: day("2027-01-15"), ..monthly(10_000) })])
        .when(compared())
        .then(["DifferencesListed"])
        .has_a_balance_of(0)
        .collects("2027-02", 10_000)
        .leaves(&COVER, State::JoinedLate);
    let undecided = scenario.see(|facts| view(facts, &P1, None)).undecided;
    assert_eq!(Vec::from_iter(undecided.iter().map(|it| it.cents)), [-4517, 4517]);
    for decision in ["bill", "do-not-bill"] {
        scenario.clone().and(does(&COVER, decision)).leaves(&COVER, State::Done).collects("2027-03", 10_000);
    }
}

#[test]
fn an_older_store_s_unearned_premium_waits_for_a_supervisor() {
    inherited(yearly(120_000, "2027-01-01"))
        .and_given([PolicyEvent::PolicyEnded { on: day("2027-03-31") }.on(&POLICY)])
        .and(compared())
        .a_person_has(&CREDIT, "credit_to_refund")
        .owes(&CREDIT, 90_411);
}

#[test]
fn an_older_store_s_changes_of_premium_count_from_the_instalment_after_them() {
    let undated = || PolicyEvent::PolicyPremiumChanged {
        premium_cents: 13_000,
        currency: terms().currency,
        frequency: None,
        applies: None,
    };
    let scenario = inherited(monthly(10_000)).and_given([undated().on(&POLICY)]);
    scenario.clone().when(compared()).then(["PolicyPremiumDated"]).collects("2027-02", 13_000);
    // A change that is made after the upgrade is charged as in any store.
    scenario.and(costs(13_000, "2027-01-01")).collects("2027-02", 16_000);
}
