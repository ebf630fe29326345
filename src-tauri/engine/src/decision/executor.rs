//! The executor carries out commands for one actor, in batches.

use super::{
    batch::{self, Commands},
    facts::{Cache, Command, Context, Decision, Facts},
    key_index::KeyIndex,
};
use crate::{
    Actor, Automation, Event, Instant, LastReport, Position, Progress, RailName, Result, Role, Settings,
    store::{Store, Unlisted},
};
use chrono::{SubsecRound, TimeDelta};
use parking_lot::Mutex;
use std::{
    any::Any,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

/// The store's own time, unless a rehearsal has fixed another. Clones share one setting.
#[derive(Clone, Debug, Default)]
pub struct Clock(Arc<Mutex<Option<Instant>>>);

impl Clock {
    pub fn fixed(at: Instant) -> Self {
        let clock = Self::default();
        clock.set(at);
        clock
    }

    pub fn set(&self, at: Instant) {
        *self.0.lock() = Some(at.trunc_subsecs(0));
    }

    pub fn fixed_at(&self) -> Option<Instant> {
        *self.0.lock()
    }
}

/// A rail that this machine has set up.
pub struct RailHere {
    pub name: RailName,
    /// Whether this machine works its rows, or leaves them to others.
    pub is_worked: bool,
    pub is_ready: Box<dyn Fn(&Settings) -> bool + Send + Sync>,
}

/// What this machine has seen of the store, kept outside it.
#[async_trait::async_trait]
pub trait StoreMark: Any + Send + Sync {
    /// Advances the mark to the head of the log. If the store is behind the mark, records the restore first.
    async fn keep(&self, executor: &Executor) -> Result<()>;
}

#[derive(Clone)]
pub struct Executor {
    pub store: Store,
    pub clock: Clock,
    /// Its roles are an upper limit. On a team store, the database says which of them the actor holds now.
    pub actor: Arc<Actor>,
    /// The rails that this machine can reach.
    pub rails: Arc<[RailHere]>,
    /// Without a mark, a restore of an older copy of the store goes unnoticed.
    pub mark: Option<Arc<dyn StoreMark>>,

    pub(super) guard: Option<Arc<dyn Guard>>,
    pub(super) unlisted: Option<Unlisted>,
    pub(super) keys: Arc<tokio::sync::Mutex<KeyIndex>>,
    pub(super) automation: Option<Automation>,
    pub(crate) progress: Arc<Progress>,
    pub(crate) last_report: Arc<LastReport>,
    settings: Arc<Mutex<(Position, Arc<Settings>)>>,
    failovers: Arc<AtomicU64>,
}

impl Context {
    /// On a team store, the role can be taken from a worker while it runs.
    pub(crate) fn require_worker(&self) -> Result<()> {
        if self.team { Ok(self.actor.require(&[Role::Worker])?) } else { Ok(()) }
    }
}

impl Executor {
    pub fn new(store: Store, clock: Clock, actor: Actor) -> Self {
        Self {
            store,
            clock,
            actor: Arc::new(actor),
            rails: Arc::new([]),
            mark: None,

            guard: None,
            unlisted: None,
            keys: Arc::default(),
            automation: None,
            progress: Arc::default(),
            last_report: Arc::default(),
            settings: Arc::default(),
            failovers: Arc::default(),
        }
    }

    pub fn with_rails(&self, rails: Vec<RailHere>) -> Self {
        Self { rails: rails.into(), ..self.clone() }
    }

    /// Records only what the guard lets through.
    pub fn guarded(&self, guard: Arc<dyn Guard>) -> Self {
        Self { guard: Some(guard), ..self.clone() }
    }

    /// Marks its commits as an automation's, under the same login.
    pub fn running(&self, automation: Automation) -> Self {
        Self { automation: Some(automation), ..self.clone() }
    }

    /// Its commits do not write the rows that this takes. The caller must [list](Store::list) them later.
    pub fn leaving(&self, unlisted: Unlisted) -> Self {
        Self { unlisted: Some(unlisted), ..self.clone() }
    }

    /// The actor with the roles that the latest [`Self::context`] found.
    pub fn actor(&self) -> Actor {
        let Some(roles) = self.store.roles() else { return (*self.actor).clone() };
        let held = Actor { name: self.actor.name.clone(), roles };
        Actor { roles: self.actor.roles.iter().copied().filter(|&role| held.has(role)).collect(), ..held }
    }

    pub async fn context(&self) -> Result<Context> {
        let store_status = self.store.store_status().await?;
        self.progress.step();
        let failovers = self.store.database().failovers();
        if self.failovers.swap(failovers, Ordering::SeqCst) != failovers {
            *self.settings.lock() = Default::default();
        }
        let (position, mut settings) = self.settings.lock().clone();
        if position != store_status.settings_position {
            let subject = Settings::subject();
            let streams = self.store.subjects(std::slice::from_ref(&subject)).await?;
            settings = Arc::new((self.store.application.settings)(&streams[&subject].stream(&subject))?);
            *self.settings.lock() = (store_status.settings_position, settings.clone());
        }
        let team = self.store.is_team();
        #[cfg(feature = "testing")]
        let team = team || crate::testing::TEAM.get();
        let here = self.rails.iter().filter(|rail| (rail.is_ready)(&settings)).map(|rail| rail.name);
        let elsewhere = store_status.rails.iter().filter(|_| team).filter_map(|name| name.parse().ok());
        let reached: Vec<RailName> = here.chain(elsewhere).collect();
        let rails: Vec<RailName> =
            self.store.application.rails.iter().copied().filter(|rail| reached.contains(rail)).collect();
        let default_rail = (self.store.application.default_rail)(&rails, &settings);
        let now = self
            .clock
            .fixed_at()
            .unwrap_or(store_status.now + TimeDelta::seconds(settings.clock_offset_seconds));
        Ok(Context { now, settings, actor: self.actor().into(), team, rails, default_rail })
    }

    pub async fn keep_mark(&self) -> Result<()> {
        let Some(mark) = &self.mark else { return self.store.head().await.map(drop) };
        mark.keep(self).await
    }

    pub async fn execute<C: Command>(&self, command: C) -> Result<C::Outcome> {
        self.execute_all(&[command]).await?.remove(0)
    }

    /// Each command passes or fails alone. Only a store that cannot be reached fails them all.
    pub async fn execute_all<C: Command>(&self, commands: &[C]) -> Result<Vec<Result<C::Outcome>>> {
        self.execute_in(&mut Cache::default(), commands).await
    }

    /// As [`Self::execute_all`], starting from what an earlier batch has read and written.
    pub async fn execute_in<C: Command>(
        &self,
        cache: &mut Cache,
        commands: &[C],
    ) -> Result<Vec<Result<C::Outcome>>> {
        let mut batch = Commands::new(commands);
        batch::execute(self, cache, &mut batch).await?;
        Ok(batch.outcomes)
    }

    /// Runs the real decisions as a dry run, and commits nothing.
    pub async fn preview_in<C: Command>(
        &self,
        cache: &mut Cache,
        commands: &[C],
    ) -> Result<Vec<Result<Decision<C::Outcome>>>> {
        let mut batch = Commands::new(commands);
        let events = batch::preview(self, cache, &mut batch).await?;
        Ok(batch
            .outcomes
            .into_iter()
            .zip(events)
            .map(|(outcome, events)| Ok(Decision { events, outcome: outcome? }))
            .collect())
    }

    /// Runs a read-only function over the facts, loading what it asks for.
    pub async fn view<T: Send>(&self, look: impl Fn(&Facts) -> Result<T> + Send + Sync) -> Result<T> {
        self.view_each(&mut Cache::default(), &[()], |facts, _| look(facts)).await?.remove(0)
    }

    /// As [`Self::view`] for each item, with shared reads.
    pub async fn view_each<I: Sync, T: Send>(
        &self,
        cache: &mut Cache,
        items: &[I],
        look: impl Fn(&Facts, &I) -> Result<T> + Send + Sync,
    ) -> Result<Vec<Result<T>>> {
        let look = &look;
        let views: Vec<_> =
            items.iter().map(|item| move |facts: &Facts| Decision::with([], look(facts, item)?)).collect();
        let mut batch = Commands::new(&views);
        batch::preview(self, cache, &mut batch).await?;
        Ok(batch.outcomes)
    }
}

/// A check around every decision of an executor, such as that it matches the preview a person confirmed.
///
/// It runs inside the decision, so all that it reads guards the append too, and nothing can slip in between the
/// check and the commit.
pub trait Guard: Send + Sync {
    /// Gives the events of `decide`, or refuses them. It runs again whenever the decision does.
    fn check(&self, facts: &Facts, decide: &mut dyn FnMut() -> Result<Vec<Event>>) -> Result<Vec<Event>>;

    /// Called once the events that last passed the check are stored.
    fn stored(&self) {}
}
