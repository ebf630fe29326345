//! The HTTP rails against their fakes, without a store.

mod gateway;

use owed_core::{
    automation::rail::{Answer, Lease, Moment, Order, Rail},
    domain::{
        account::Person,
        calendar::Period,
        error::Result,
        ids::PolicyId,
        money::Money,
        rail::{Report, Verdict},
        reason::Reason,
        settings::Settings,
        transfer::Direction,
    },
    machine::Machine,
};
use std::sync::Arc;

fn settings(rehearsal: bool) -> Settings {
    let mut settings = Settings::default();
    (settings.store_id, settings.rehearsal) = ("store1".into(), rehearsal);
    settings
}

fn moment() -> Moment {
    Moment { now: chrono::Utc::now(), settings: Arc::new(settings(true)) }
}

fn connect(variables: Vec<(&str, String)>, settings: &Settings) -> Result<Vec<Arc<dyn Rail>>> {
    let folder = tempfile::tempdir().unwrap();
    owed_core::rails::connect(&Machine::with_environment(folder.path(), variables)?, settings)
}

fn rail(mut variables: Vec<(&'static str, String)>, changes: &[(&'static str, &str)]) -> Arc<dyn Rail> {
    variables.retain(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
    variables.extend(changes.iter().map(|(name, value)| (*name, value.to_string())));
    connect(variables, &settings(true)).unwrap().remove(0)
}

fn order(policy: &str, attempt: u32) -> Order {
    let (policy, now): (PolicyId, _) = (policy.parse().unwrap(), chrono::Utc::now());
    Order {
        subject: policy.collection(Period::new(2027, 1)),
        direction: Direction::Collect,
        policy,
        attempt,
        request: attempt.into(),
        requested_at: now,
        due_at: now,
        amount: Money::eur(8500),
        person: Person {
            holder: "Ada Example".into(),
            iban: Some("DE89370400440532013000".parse().unwrap()),
            stripe_customer: Some("cus_ada".into()),
            stripe_payment_method: Some("pm_card".into()),
            ..Person::default()
        },
        account_changed: false,
        reference: None,
        earlier_reference: None,
        refunds_reference: None,
        lease: Lease::starting_now(),
    }
}

fn orders(count: usize) -> Vec<Order> {
    (0..count).map(|number| order(&format!("P{number}"), 1)).collect()
}

fn reported(attempt: u32, verdict: Verdict) -> Answer {
    Answer::Reported(Report { attempt: Some(attempt), verdict, amount_cents: Some(8500) })
}

fn not_tried(code: &str) -> Answer {
    Answer::NotTried(Reason::new(code))
}
