//! The one API that the desktop and the command line call: who may do what, then the slice.

mod alerts;
mod approvals;
mod backups;
mod bulk;
mod case;
mod check;
mod confirm;
mod connecting;
mod feeds;
mod lone_alert;
mod policy_page;
mod views;

pub use backups::Restored;
pub use bulk::{BulkPlan, BulkReport, SeenRow, Selection};
pub use case::CaseView;
pub use check::Check;
pub use confirm::{Confirmation, Done, Movement, Preview, Proposal};
pub use connecting::{Connected, TeamAddress};
pub use policy_page::{PolicyAct, PolicyPage};
pub use views::Session;

pub use crate::slice::{Act, Action, Operation};
use crate::{
    payments::HighWater,
    registry::APPLICATION,
    slice::{Office, Options},
    slices::settings::{CreateStore, SettingsRefusal, StoreKind},
};
use engine::{
    Actor, Error, Executor, Position, Result, Role, Worker, create_private_folder,
    store::{Store, StoreRefusal},
};
use std::sync::Arc;
use strum::VariantArray;
use tokio::sync::watch;

impl Office {
    /// Makes a new store, live or rehearsal for good. It has no schedule, so it charges nobody yet.
    pub async fn create(options: Options, kind: StoreKind) -> Result<Self> {
        if kind == StoreKind::Live && options.clock.fixed_at().is_some() {
            return Err(SettingsRefusal::LiveStoreKeepsRealTime.into());
        }
        let folder = options.machine.data_dir();
        create_private_folder(folder).map_err(|cause| Error::file(folder, cause))?;
        let executor = connect(&options, true).await?;
        let store_id = std::iter::repeat_with(|| fastrand::digit(36).to_ascii_uppercase()).take(10).collect();
        let zone = iana_time_zone::get_timezone().ok().and_then(|name| name.parse::<chrono_tz::Tz>().ok());
        executor
            .execute(CreateStore { kind, store_id, time_zone: zone.unwrap_or_default().name().into() })
            .await?;
        Self::furnish(executor, options).await
    }

    pub async fn open(options: Options) -> Result<Self> {
        Self::furnish(connect(&options, false).await?, options).await
    }

    async fn furnish(mut executor: Executor, options: Options) -> Result<Self> {
        let settings = executor.context().await?.settings;
        if settings.store_id.is_empty() {
            return Err(StoreRefusal::StoreNotFound.into());
        } else if !settings.rehearsal && options.clock.fixed_at().is_some() {
            return Err(SettingsRefusal::LiveStoreKeepsRealTime.into());
        }
        executor.mark = Some(Arc::new(HighWater::new(options.machine.data_dir(), &settings.store_id)));
        let rails = crate::rails::connect(&options.machine, &settings);
        let rails_problem = rails.as_ref().err().cloned();
        let mailer = crate::rails::mail::mailer(&options.machine, &settings);
        let receiver = crate::rails::policy_system::receiver(&options.machine, &settings);
        let office = Self {
            executor,
            rails: [].into(),
            mailer,
            receiver,
            options: options.into(),
            rails_problem: None,
        };
        Ok(Self { rails_problem, ..office.with_rails(rails.unwrap_or_default()) })
    }

    /// Every processor that this machine can run. A worker remembers which rails are down, so keep it.
    pub fn worker(&self) -> Result<Worker> {
        self.allow(Operation::Work)?;
        self.rails_problem.clone().map_or(Ok(()), Err)?;
        Ok(Worker {
            processors: crate::slices::SLICES.iter().flat_map(|slice| (slice.processors)(self)).collect(),
            executor: self.executor.clone(),
            place: self.options.machine.data_dir().display().to_string(),
        })
    }

    /// Works every list until nothing more is due.
    pub async fn work_once(&self) -> Result<()> {
        self.worker()?.once(&Default::default()).await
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
            // Failure is harmless here: the mark is always written before anything is sent.
            _ = self.executor.keep_mark().await;
        }
        self.executor.store.close().await;
    }
}

async fn connect(options: &Options, create: bool) -> Result<Executor> {
    let store = Store::open(&options.unlocked_location().await?, create, &APPLICATION).await?;
    // Roles can be granted while the program runs.
    let actor = Actor { roles: Role::VARIANTS.to_vec(), ..store.actor().await? };
    Ok(Executor::new(store, options.clock.clone(), actor))
}
