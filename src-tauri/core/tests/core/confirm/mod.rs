//! What a person confirms is what happens.

mod accounts;
mod commands;
mod forms;
mod relatives;
mod stories;
mod table;

use crate::support::*;
use owed_core::{
    domain::Correction,
    engine::{Position, Result},
    office::{Confirmation, Done, Preview, Proposal},
    slice::{Act, Action, Office},
    slices::{
        claims::NewClaim,
        policies::{
            PolicyChange,
            book::{NewPolicy, NewTerms},
        },
    },
};
use owed_testkit::gateway::{FakeGateway, Kind, Reply, Status};

const JANUARY: &str = "collection-P1-2027-01";

/// A form as the window has it: opened at some position, and showing a preview.
struct Form<'a> {
    office: &'a Office,
    proposal: Proposal,
    since: Position,
    shows: Preview,
}

impl<'a> Form<'a> {
    async fn open(office: &'a Office, proposal: Proposal) -> Self {
        let since = office.head().await.unwrap();
        let shows = office.preview(&proposal, Some(since)).await.unwrap();
        assert_eq!(office.head().await.unwrap(), since, "a preview records nothing");
        Self { office, proposal, since, shows }
    }

    async fn send(&self, answered: bool) -> Result<Done> {
        let (since, digest) = (Some(self.since), Some(self.shows.digest.clone()));
        let confirmation = Confirmation { since, digest, reason: "By phone".into(), answered };
        self.office.confirm(&self.proposal, &confirmation).await
    }

    /// Each movement's title and total, and what is in it.
    fn money(&self) -> Vec<String> {
        let in_words = |movement: &owed_core::office::Movement| {
            let lines: Vec<&str> = movement.lines.iter().map(|line| line.what.as_str()).collect();
            format!("{}, {}: {}", movement.title, movement.total.amounts(), lines.join("; "))
        };
        self.shows.movements.iter().map(in_words).collect()
    }
}

/// Gives the message.
async fn confirmed(office: &Office, proposal: Proposal) -> String {
    Form::open(office, proposal).await.send(true).await.unwrap().message
}

async fn refusal(office: &Office, proposal: Proposal) -> String {
    office.preview(&proposal, None).await.unwrap_err().to_string()
}

fn on(id: &str, action: Action) -> Proposal {
    Proposal::Act { subject: subject(id), seen: None, action: action.into() }
}

fn change(change: PolicyChange) -> Proposal {
    Proposal::ChangePolicy { policy: policy("P1"), change }
}

fn correct(correction: Correction) -> Proposal {
    change(PolicyChange::Correct { correction: correction.into() })
}

fn end_on(day: &str) -> Proposal {
    change(PolicyChange::End { on: day.parse().unwrap() })
}

fn premium_from(premium: &str, day: &str) -> Proposal {
    let terms = NewTerms { premium: premium.into(), effective_from: day.parse().ok(), ..NewTerms::default() };
    change(PolicyChange::Terms { terms: terms.into() })
}

fn iban(iban: &str) -> Correction {
    Correction { iban: Some(iban.into()), ..Correction::default() }
}

fn claim(amount: &str) -> Proposal {
    let form = NewClaim {
        claim_id: "C1".into(),
        policy_id: "P1".into(),
        amount: amount.into(),
        holder: "Other Payee Ltd".into(),
        iban: OTHER_IBAN.into(),
        ..NewClaim::default()
    };
    Proposal::EnterClaim { form: form.into() }
}

fn new_policy(id: &str, starts_on: &str) -> NewPolicy {
    let (holder, premium) = ("Nils Sample".into(), "10.00".into());
    let (starts_on, account) = (starts_on.parse().ok(), iban(OTHER_IBAN));
    NewPolicy { id: id.into(), holder, premium, starts_on, account, ..NewPolicy::default() }
}

async fn act(office: &Office, subject: &owed_core::engine::Tag, action: Action) {
    office.act(Act { subject, seen: None, action: &action, reason: "Agreed" }).await.unwrap();
}

/// P1 pays 85.00 a month through the gateway, from a run that has not come yet.
async fn insurer(database: Database) -> (Scratch, FakeGateway) {
    let gateway = FakeGateway::start();
    let office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1"]).await;
    (office, gateway)
}

/// The next charge becomes a case, and leaves the account usable.
fn refuse_next(gateway: &FakeGateway) {
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("refused_by_customer"))]);
}
