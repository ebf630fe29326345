//! What the stories look at and do, as a person at the desk would.

use crate::support::{Scratch, own_iban, subject};
use owed_core::{
    domain::{Correction, Person},
    engine::store::State,
    slice::{Act, Action, Office},
};
use std::{net::SocketAddr, time::Duration};
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};

pub const PREMIUM: &str = "collection-P1-2027-01";
pub const REFUND: &str = "payout-refund-P1-2027-01";
pub const DUE: &str = "2027-01-01T06:00:00Z";

/// Serves webhooks until the guard is dropped.
pub async fn listen(office: &Office) -> (SocketAddr, DropGuard) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, stop, office) = (listener.local_addr().unwrap(), CancellationToken::new(), office.clone());
    let guard = stop.clone().drop_guard();
    tokio::spawn(async move { office.serve(listener, &stop).await.unwrap() });
    (address, guard)
}

pub async fn state(office: &Office, id: &str) -> State {
    office.row(&subject(id)).await.unwrap().state
}

/// The reason of every case, in alphabetical order.
pub async fn cases(office: &Office) -> Vec<String> {
    let cases = office.dashboard(1000).await.unwrap().needs_attention.items;
    let mut reasons: Vec<String> = cases.into_iter().filter_map(|case| case.reason).collect();
    reasons.sort();
    reasons
}

pub async fn times(office: &Scratch, id: &str, event: &str) -> usize {
    office.story(id).await.iter().filter(|name| *name == event).count()
}

pub async fn retry(office: &Office, id: &str, correction: Option<Correction>) {
    let action = &Action::retry(correction, false);
    office.act(Act { subject: &subject(id), seen: None, action, reason: "By phone" }).await.unwrap();
}

/// The reason codes that the dashboard has for rails that are down.
pub async fn outages(office: &Office) -> Vec<String> {
    let heartbeats = office.store().heartbeats().await.unwrap().into_iter();
    let down = heartbeats
        .filter(|heartbeat| heartbeat.name.starts_with("rail-outage/") && !heartbeat.detail.is_empty());
    down.map(|heartbeat| heartbeat.detail).collect()
}

pub async fn issue_many(office: &Scratch, count: usize) {
    let ids = Vec::from_iter((1..=count).map(|number| format!("P{number}")));
    let person = super::order("P1", 1).person;
    let own = |id: &str| Person { iban: own_iban(id).parse().ok(), ..(*person).clone() };
    office.issue_each(&Vec::from_iter(ids.iter().map(String::as_str)), own).await;
}

pub async fn until(condition: impl Fn() -> bool) {
    let waiting = async {
        while !condition() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(120), waiting).await.expect("it never came about");
}
