//! An open store on one machine, for one person. Each slice adds to it what the hosts may ask of that slice.

use super::operation::Operation;
use crate::{
    machine::{DATABASE_URL, Machine},
    payments::{Direction, Mailer, Rail, Receiver, Sender},
};
use engine::{
    Actor, Clock, Error, Executor, Processor, RailHere, RailName, Result, Role, Zone,
    store::{Location, Store},
};
use std::sync::Arc;
pub const STORE_FILE: &str = "owed.sqlite";

/// Hears how much of a long job is done, and how much there is where that is known.
pub type Progress<'a> = &'a (dyn Fn(u64, Option<u64>) + Sync);

/// Which store to open, from which machine.
#[derive(Clone)]
pub struct Options {
    pub machine: Machine,
    /// Overrides the machine's setting. With neither, the store is the SQLite file in the data folder.
    pub database_url: Option<String>,
    /// Only a rehearsal store accepts a fixed one.
    pub clock: Clock,
}

impl Options {
    pub fn new(machine: Machine) -> Self {
        Self { machine, database_url: None, clock: Clock::default() }
    }

    pub fn location(&self) -> Location {
        match self.database_url.as_deref().or(self.machine.text(&DATABASE_URL)) {
            Some(url) => Location::Postgres(url.into()),
            None => Location::Embedded(self.machine.data_dir().join(STORE_FILE)),
        }
    }
}

/// Cheap to clone. Open it again after the machine's settings have changed.
#[derive(Clone)]
pub struct Office {
    pub(crate) executor: Executor,
    /// Those that this machine has set up.
    pub(crate) rails: Arc<[Arc<dyn Rail>]>,
    pub(crate) options: Arc<Options>,
    /// Why this machine's rails could not be set up. Reading still works; working does not.
    pub(crate) rails_problem: Option<Error>,
    pub(crate) mailer: Result<Option<Arc<dyn Mailer>>>,
    pub(crate) receiver: Result<Option<Arc<dyn Receiver>>>,
}

impl Office {
    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn store(&self) -> &Store {
        &self.executor.store
    }

    /// The zone in which the store's days begin and its times are shown.
    pub async fn zone(&self) -> Result<Zone> {
        Ok(self.executor.context().await?.settings.zone)
    }

    /// The office as the demo's person in this role. It keeps the worker role, as the processors run inside the app.
    pub(crate) fn played_by(&self, role: Role) -> Self {
        let name = match role {
            Role::Staff => "Sam Staff",
            Role::Supervisor => "Sue Supervisor",
            Role::Admin | Role::Worker => "Alex Admin",
        };
        let mut office = self.clone();
        office.executor.actor = Actor { name: name.into(), roles: vec![role, Role::Worker] }.into();
        office
    }

    pub fn allow(&self, operation: Operation) -> Result<()> {
        Ok(self.executor.actor().require(operation.roles())?)
    }

    /// If this machine has set it up.
    pub fn rail(&self, name: RailName) -> Option<&Arc<dyn Rail>> {
        self.rails.iter().find(|rail| rail.name() == name)
    }

    /// The same office with these rails.
    pub fn with_rails(&self, rails: Vec<Arc<dyn Rail>>) -> Self {
        let office = Self { rails: rails.into(), rails_problem: None, ..self.clone() };
        let here = |rail: &Arc<dyn Rail>| {
            let rail = rail.clone();
            let is_worked = office.rails_to_work().any(|worked| worked.name() == rail.name());
            RailHere {
                name: rail.name(),
                is_worked,
                is_ready: Box::new(move |settings| rail.is_ready(settings)),
            }
        };
        Self { executor: self.executor.with_rails(office.rails.iter().map(here).collect()), ..office }
    }

    /// In a team, a machine that lacks a rail's secret leaves its rows to others. Alone, it tries and reports why not.
    pub(crate) fn rails_to_work(&self) -> impl Iterator<Item = &Arc<dyn Rail>> {
        self.rails.iter().filter(|rail| rail.has_secrets() || !self.store().is_team())
    }

    pub(crate) fn senders(&self, direction: Direction) -> Vec<Arc<dyn Processor>> {
        self.rails_to_work().map(|rail| Arc::new(Sender::new(rail.clone(), direction)) as _).collect()
    }
}
