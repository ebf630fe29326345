//! What the insurer's people do through the year. They do odd things at odd moments, but they never lie: before
//! they state that something was not paid, they ask the provider.

mod book;
mod desk;
mod errands;

use super::outside::Outside;
use crate::{
    domain::{Correction, PolicyId},
    slice::{Act, Action, Office, Options},
};
use engine::{Date, RailName, Result, Role, Tag, store::Store};
use futures::future::LocalBoxFuture;
use owed_testkit::postgres::{as_login, scratch_login};
use std::path::PathBuf;

const REASON: &str = "The customer called";
pub type Deed = LocalBoxFuture<'static, Result<()>>;

/// Accounts at this bank are the ones that people type. The book lists none of them.
const TYPED_BANK: &str = "50010517";
const BOOK_BANK: &str = "37040044";
/// How the sanctions list writes a name, and how a claim does.
const LISTED: &str = "PRIMEROV Vasily Ivanovich";
pub const LISTED_PAYEE: &str = "Wassili Primerow";
const STAFF: [&str; 3] = ["ada", "ben", "cleo"];

/// Policies with one `mandate` have one payer.
#[derive(Clone)]
struct Payer {
    mandate: String,
    signed_on: &'static str,
    iban: String,
    method: &'static str,
}

struct Listed {
    id: PolicyId,
    euros: u32,
    starts_on: Date,
    frequency: &'static str,
    rail: RailName,
    may_change_rail: bool,
    payer: Payer,
    email: &'static str,
}

/// Around a restore, people leave out what docs/backup.md says only they can put right: pay-backs and stated refunds
/// in the gap, changes of premium or frequency, and a second change of rail.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Ordinary,
    BackedUp,
    Recovering,
    Resumed,
}

impl Phase {
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Ordinary | Self::Resumed)
    }
}

pub struct People {
    /// The admin's.
    pub office: Office,
    pub rails: Vec<RailName>,
    pub folder: PathBuf,
    pub phase: Phase,
    has_treaties: bool,
    /// The names of the supervisors, or on PostgreSQL their URLs.
    logins: Vec<String>,
    staff: Vec<Office>,
    book: Vec<Listed>,
    serial: u32,
}

fn iban_at(bank: &str, number: u32) -> String {
    let account = format!("{bank}{number:010}");
    format!("DE{:02}{account}", 98 - format!("{account}131400").parse::<u128>().unwrap() % 97)
}

pub fn is_typed(iban: &str) -> bool {
    iban[4..].starts_with(TYPED_BANK)
}

impl People {
    pub async fn new(office: Office, team: bool, rails: Vec<RailName>, folder: PathBuf) -> Self {
        let mut logins = Vec::new();
        for name in STAFF.into_iter().filter(|_| team) {
            logins.push(match &office.options().database_url {
                None => name.into(),
                Some(url) => {
                    let login = scratch_login(name);
                    let password = office.add_member(&login, &[Role::Supervisor]).await.unwrap();
                    as_login(url, &login, password.as_deref())
                }
            });
        }
        Self {
            office,
            rails,
            folder,
            phase: Phase::Ordinary,
            has_treaties: false,
            logins,
            staff: Vec::new(),
            book: Vec::new(),
            serial: 0,
        }
    }

    pub async fn log_in(&mut self, office: Office) {
        self.staff.clear();
        for login in &self.logins {
            self.staff.push(match office.store().is_team() {
                false => office.as_person(login),
                true => {
                    let options = Options { database_url: Some(login.clone()), ..office.options().clone() };
                    Office::open(options).await.unwrap()
                }
            });
        }
        self.office = office;
    }

    pub fn stores(&self) -> impl Iterator<Item = &Store> {
        let with_their_own = self.staff.iter().map(Office::store).filter(|store| store.is_team());
        with_their_own.chain([self.office.store()])
    }

    fn somebody(&self, outside: &mut Outside) -> Office {
        outside.dice.choice(&self.staff).unwrap_or(&self.office).clone()
    }

    fn has_a_bank(&self) -> bool {
        self.rails.contains(&crate::rails::sepa::NAME)
    }

    fn listed(&self, policy: &PolicyId) -> Option<&Listed> {
        self.book.iter().find(|listed| listed.id == *policy)
    }
}

fn act(office: Office, subject: Tag, seen: Option<u32>, action: Action) -> Deed {
    Box::pin(
        async move { office.act(Act { subject: &subject, seen, action: &action, reason: REASON }).await },
    )
}

fn new_account(outside: &mut Outside) -> Correction {
    Correction { iban: Some(iban_at(TYPED_BANK, outside.dice.u32(100..))), ..Correction::default() }
}

impl Office {
    /// An embedded store knows one person. The simulation has several.
    pub(super) fn as_person(&self, name: &str) -> Self {
        let mut office = self.clone();
        std::sync::Arc::make_mut(&mut office.executor.actor).name = name.into();
        office
    }

    pub(super) fn with_mailer(self, mailer: std::sync::Arc<dyn crate::payments::Mailer>) -> Self {
        Self { mailer: Ok(Some(mailer)), ..self }
    }
}
