//! The one API that the desktop and the command line call: who may do what, then the slice.

mod approvals;
mod audit_log;
mod backups;
mod bank;
mod book;
mod bulk;
mod check;
mod claims;
mod confirm;
mod connecting;
mod counts;
mod demo;
mod desk;
mod erasure;
mod export;
mod imports;
mod lookout;
mod members;
mod notices;
mod overview;
mod policies;
mod policy_list;
mod policy_page;
mod report;
mod runs;
mod settings;
mod standing;
mod verify;
mod views;
mod webhooks;
mod wiring;
mod work;

pub use crate::slice::{Act, Action, Operation};
pub use backups::Restored;
pub use bank::BankImported;
pub use bulk::{BulkPlan, BulkRefusals, BulkReport, SeenRow, Selection};
pub use check::Check;
pub use confirm::{Confirmation, Done, Movement, MovementLine, Preview, Proposal};
pub use connecting::{Connected, TeamAddress};
pub use counts::Counted;
pub use desk::{CaseView, Offer};
pub use erasure::Erased;
pub use lookout::Lookout;
pub use members::Member;
pub use overview::Overview;
pub use policy_page::{PolicyAct, PolicyPage};
pub use report::ReportChoice;
pub use runs::RunPreview;
pub use settings::{SettingChange, SettingView};
pub use standing::Standing;
pub use views::Session;
pub use wiring::{FLOWS, Lists};

use crate::{
    automation::{Clerk, Clock, HighWater, mail::Mailer, rail::Rail},
    domain::{
        actor::{Actor, Role},
        error::{Error, Result},
        ids::Position,
    },
    files::create_private_folder,
    machine::{DATABASE_URL, Machine},
    slices::settings::{CreateStore, SettingsRefusal, StoreKind},
    store::{Location, Store, StoreRefusal},
};
use std::sync::Arc;
use strum::VariantArray;
use tokio::sync::watch;

const STORE_FILE: &str = "owed.sqlite";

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
    clerk: Clerk,
    options: Arc<Options>,
    /// Why this machine's rails could not be set up. Reading still works; working does not.
    rails_problem: Option<Error>,
    mailer: Result<Option<Arc<dyn Mailer>>>,
}

impl Office {
    /// Makes a new store, live or rehearsal for good. It has no schedule, so it charges nobody yet.
    pub async fn create(options: Options, kind: StoreKind) -> Result<Self> {
        if kind == StoreKind::Live && options.clock.fixed_at().is_some() {
            return Err(SettingsRefusal::LiveStoreKeepsRealTime.into());
        }
        let folder = options.machine.data_dir();
        create_private_folder(folder).map_err(|cause| Error::file(folder, cause))?;
        let clerk = connect(&options, true).await?;
        let store_id = std::iter::repeat_with(|| fastrand::digit(36).to_ascii_uppercase()).take(10).collect();
        let zone = iana_time_zone::get_timezone().ok().and_then(|name| name.parse::<chrono_tz::Tz>().ok());
        clerk
            .execute(CreateStore { kind, store_id, time_zone: zone.unwrap_or_default().name().into() })
            .await?;
        Self::furnish(clerk, options).await
    }

    pub async fn open(options: Options) -> Result<Self> {
        Self::furnish(connect(&options, false).await?, options).await
    }

    async fn furnish(mut clerk: Clerk, options: Options) -> Result<Self> {
        let settings = clerk.context().await?.settings;
        if settings.store_id.is_empty() {
            return Err(StoreRefusal::StoreNotFound.into());
        } else if !settings.rehearsal && options.clock.fixed_at().is_some() {
            return Err(SettingsRefusal::LiveStoreKeepsRealTime.into());
        }
        clerk.high_water = Some(HighWater::new(options.machine.data_dir(), &settings.store_id).into());
        let rails = crate::rails::connect(&options.machine, &settings);
        let rails_problem = rails.as_ref().err().cloned();
        Ok(Self {
            clerk: clerk.with_rails(rails.unwrap_or_default()),
            mailer: crate::rails::mail::mailer(&options.machine, &settings),
            options: options.into(),
            rails_problem,
        })
    }

    /// The same office with other rails, as a simulation needs.
    pub fn with_rails(&self, rails: Vec<Arc<dyn Rail>>) -> Self {
        Self { clerk: self.clerk.with_rails(rails), rails_problem: None, ..self.clone() }
    }

    #[cfg(test)]
    pub(crate) fn with_mailer(self, mailer: Arc<dyn Mailer>) -> Self {
        Self { mailer: Ok(Some(mailer)), ..self }
    }

    pub fn allow(&self, operation: Operation) -> Result<()> {
        Ok(self.clerk.actor().require(operation.roles())?)
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn store(&self) -> &Store {
        &self.clerk.store
    }

    /// Changes with each commit of this process, and with those of others once they are looked for.
    pub fn commits(&self) -> watch::Receiver<Position> {
        self.store().watch()
    }

    pub async fn look_for_commits(&self) -> Result<()> {
        self.store().head().await.map(drop)
    }

    /// Lets SQLite fold its write-ahead log into the store's file.
    pub async fn close(&self) {
        if self.store().appends_made() > 0 {
            // Only what is sent depends on the mark, and that is marked before it leaves.
            _ = self.clerk.keep_mark().await;
        }
        self.clerk.store.close().await;
    }
}

async fn connect(options: &Options, create: bool) -> Result<Clerk> {
    let store = Store::open(&options.unlocked_location().await?, create, Arc::new(Lists)).await?;
    // Roles can be granted while the program runs.
    let actor = Actor { roles: Role::VARIANTS.to_vec(), ..store.actor().await? };
    Ok(Clerk::new(store, options.clock.clone(), actor).with_sequels(wiring::SEQUELS))
}
