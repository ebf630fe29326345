//! What the console shows and does, through the office.

mod bulk;
mod demo;
mod desk;
mod health;
mod policies;
mod search;
mod timeline;

use crate::support::*;
use owed_core::{
    engine::store::{Filter, Sort},
    slice::{Act, Action, Office},
    views::lists::RowView,
};
use owed_testkit::gateway::{FakeGateway, Kind, Reply, Status};

const QUIET: owed_core::slice::Progress = &|_, _| ();

async fn rows(office: &Office, filter: &Filter) -> Vec<RowView> {
    office.page(filter, Sort::default(), None, 5000).await.unwrap().rows
}

async fn act(office: &Office, id: &str, action: Action) {
    office.act(Act { subject: &subject(id), seen: None, action: &action, reason: "Agreed" }).await.unwrap();
}

/// After the January run: P1 is collected, P2 and P3 have closed accounts, and P4 waits for money.
async fn after_a_run(database: Database) -> (Scratch, FakeGateway) {
    let gateway = FakeGateway::start();
    let office = Scratch::new(database, &gateway.environment()).await;
    office.issue_apart(&["P1", "P2", "P3", "P4"]).await;
    for closed in ["P2", "P3"] {
        gateway.script(Kind::Charge, closed, [Reply::Is(Status::Rejected("account_closed"))]);
    }
    gateway.script(Kind::Charge, "P4", [Reply::Is(Status::Failed("insufficient_funds"))]);
    office.work_at("2027-01-01T06:00:00Z").await;
    (office, gateway)
}
