//! The store that this window has open, with the processors working on it.

use crate::{launch::Launch, live};
use owed_core::{
    engine::{Error, ErrorKind, Result, Role},
    machine::Machine,
    office::Connected,
    slice::{Office, Options},
    slices::settings::StoreKind,
};
use std::{sync::RwLock, time::Duration};
use tauri::{AppHandle, Manager};
use tokio::{sync::Mutex, task::JoinHandle};
use tokio_util::sync::CancellationToken;

const NO_PANIC: &str = "nothing panics under this lock";
const REOPEN_EVERY: Duration = Duration::from_secs(10);

/// How long batches in hand get to finish when the app quits. One that is cut short is looked up later.
const QUIT_PATIENCE: Duration = Duration::from_secs(10);

pub struct Host {
    app: AppHandle,
    launch: Launch,
    /// A team joined in the window, with its password, so that it lasts while the app runs even without a keychain.
    database_url: RwLock<Option<String>>,
    office: RwLock<Result<Office>>,
    /// Held while a store opens or closes.
    working: Mutex<Working>,
}

struct Working {
    demo: bool,
    running: Option<(CancellationToken, JoinHandle<()>)>,
}

impl Host {
    /// Opens the store while the window is still loading, and keeps trying if its database is out of reach.
    pub fn start(app: &AppHandle, launch: Launch) {
        let office = RwLock::new(Err(Error::unavailable("StoreNotOpen", "the store is still opening")));
        let working = Mutex::new(Working { demo: launch.demo, running: None });
        let database_url = RwLock::new(launch.database_url.clone());
        app.manage(Self { app: app.clone(), launch, database_url, office, working });
        let app = app.clone();
        tauri::async_runtime::spawn(async move {
            while app.state::<Self>().opened().await.is_err_and(|error| error.kind == ErrorKind::Unavailable)
            {
                tokio::time::sleep(REOPEN_EVERY).await;
            }
        });
    }

    pub fn office(&self) -> Result<Office> {
        self.office.read().expect(NO_PANIC).clone()
    }

    /// The office, opened now if it was not yet.
    pub async fn opened(&self) -> Result<Office> {
        let mut working = self.working.lock().await;
        if working.running.is_none() {
            let opened = self.open(working.demo).await;
            self.take_over(&mut working, opened).await;
        }
        self.office()
    }

    /// Opens the store afresh, as is needed once this machine's settings have changed, or changes to or from the demo.
    pub async fn reopen(&self, demo: Option<bool>) -> Result<Office> {
        let mut working = self.working.lock().await;
        working.demo = demo.unwrap_or(working.demo);
        let opened = self.open(working.demo).await;
        self.take_over(&mut working, opened).await;
        self.office()
    }

    pub async fn create(&self, kind: StoreKind) -> Result<()> {
        let mut working = self.working.lock().await;
        let created = Office::create(self.options()?, kind).await?;
        working.demo = false;
        self.take_over(&mut working, Ok(created)).await;
        Ok(())
    }

    /// Changes to a team's store. Gives the reason if the next start will not open it by itself.
    pub async fn join(&self, connected: Connected) -> Result<Option<Error>> {
        let not_remembered = self.remember(connected);
        self.reopen(Some(false)).await.map(|_| not_remembered)
    }

    /// Makes a team's store the one that is opened from now on.
    pub fn remember(&self, Connected { office, not_remembered }: Connected) -> Option<Error> {
        *self.database_url.write().expect(NO_PANIC) = office.options().database_url.clone();
        not_remembered
    }

    /// For a job that needs the store to itself. Whatever store is there afterwards is opened, also if it failed.
    pub async fn while_closed<T>(&self, job: impl Future<Output = Result<T>>) -> Result<T> {
        let mut working = self.working.lock().await;
        working.stop().await;
        let outcome = job.await;
        let opened = self.open(working.demo).await;
        self.take_over(&mut working, opened).await;
        outcome
    }

    /// In the demo, switches the role that the window acts in. The processors keep running.
    pub async fn play(&self, role: Role) -> Result<()> {
        let _shift = self.working.lock().await;
        self.show(Ok(self.office()?.as_role(role).await?));
        Ok(())
    }

    pub async fn restart_demo(&self) -> Result<()> {
        self.while_closed(Office::reset_demo(&self.launch.data_dir)).await?;
        self.office().map(drop)
    }

    pub async fn close(&self) {
        let stopped = async { self.working.lock().await.stop().await };
        _ = tokio::time::timeout(QUIT_PATIENCE, stopped).await;
    }

    /// This machine's own store, whether or not it exists yet.
    pub fn options(&self) -> Result<Options> {
        let machine = Machine::load(&self.launch.data_dir)?;
        let database_url = self.database_url.read().expect(NO_PANIC).clone();
        Ok(Options { database_url, ..Options::new(machine) })
    }

    /// Tells the window how far one of the office's long jobs has got.
    pub fn progress(&self) -> impl Fn(u64, Option<u64>) + Sync {
        live::progress(&self.app)
    }

    async fn open(&self, demo: bool) -> Result<Office> {
        match demo {
            true => Office::demo(&self.launch.data_dir, Default::default(), &self.progress()).await,
            false => Office::open(self.options()?).await,
        }
    }

    fn show(&self, office: Result<Office>) {
        *self.office.write().expect(NO_PANIC) = office;
    }

    /// The store that was open finishes its batches in hand before the next one starts.
    async fn take_over(&self, working: &mut Working, next: Result<Office>) {
        self.show(next.clone());
        working.stop().await;
        let Ok(office) = next else { return };
        let (app, stop) = (self.app.clone(), CancellationToken::new());
        let stopped = stop.clone();
        let task = tokio::spawn(async move {
            // Boxed, since a debug build copies each future on a task's small stack.
            let work = async {
                match office.worker() {
                    Ok(worker) => drop(tokio::join!(
                        Box::pin(worker.until(&stopped)),
                        Box::pin(keep_alerter(&office, &stopped))
                    )),
                    Err(why) => tracing::info!(code = why.code, "this desktop runs no processors"),
                }
            };
            tokio::join!(work, stopped.run_until_cancelled(Box::pin(live::follow(&app, &office))));
            office.close().await;
        });
        working.running = Some((stop, task));
    }
}

async fn keep_alerter(office: &Office, stop: &CancellationToken) {
    match office.alerter().await {
        Ok(mut alerter) => alerter.until(stop).await,
        Err(error) => tracing::warn!(%error, "this desktop sends no alerts"),
    }
}

impl Working {
    async fn stop(&mut self) {
        if let Some((stop, task)) = self.running.take() {
            stop.cancel();
            _ = task.await;
        }
    }
}
