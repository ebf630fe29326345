//! One year: a store, two workers, the people and the outside, taking steps in the order that the seed gives.

use super::{
    Flaw, Trial,
    in_turn::InTurn,
    judge::{self, Census, Evidence, journal::ClosedMonth},
    line::Line,
    outside::{DAY, HOUR, Happening, Outside},
    people::{People, Phase},
    post::Post,
    restore::{Gap, Step},
    stage::{Actor, FLAW},
};
use crate::{
    machine::Machine,
    payments::{Message, Rail},
    rails,
    registry::APPLICATION,
    slice::{Office, Options},
    slices::{inbox, runs::STARTING_RUNS, settings::StoreKind},
    views::lists::RowView,
};
use chrono::TimeDelta;
use engine::{
    Clock, Executor, Instant, Period, Processor, RailName, Result, drain, instant,
    store::{Filter, Sort, Store},
    testing::TEAM,
};
use parking_lot::Mutex;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};
use tempfile::TempDir;

const BEGINS: &str = "2026-12-20T12:00:00Z";
const FAULTS_STOP: &str = "2027-12-20T12:00:00Z";
/// No notice is waited for beyond this.
pub(super) const LAST_NOTICE: &str = "2028-08-01T00:00:00Z";
const STEPS_MAX: usize = 30_000;
const ACTORS_AT_ONCE: usize = 4;

/// Each has connections of its own, as a process has.
pub(super) struct Process {
    pub executor: Executor,
    processors: Vec<Arc<dyn Processor>>,
}

pub(super) enum Part {
    /// With the commits that its process had made before it.
    Pass {
        process: usize,
        queue: String,
        commits: u64,
    },
    Webhook(RailName, Message),
    Person,
}

pub struct World {
    pub(super) trial: Trial,
    clock: Clock,
    pub(super) outside: Arc<Mutex<Outside>>,
    pub(super) people: People,
    pub(super) gap: Gap,
    pub(super) closed: Vec<ClosedMonth>,
    /// How many orders a rail takes at once.
    batch: usize,
    pub(super) processes: Vec<Process>,
    /// The processor of each queue.
    queues: BTreeMap<String, usize>,
    /// Queues with something to fetch, whether or not a row is due.
    news: BTreeSet<String>,
    /// Queues whose due rows have to wait for time to pass.
    resting: BTreeSet<String>,
    pub(super) actors: Vec<(Part, Actor)>,
    /// When each queue's rows are due, as read after this many commits.
    due: (u64, Vec<(String, Instant)>),
    crashes: usize,
    _folder: TempDir,
}

fn rails_of(seed: u64) -> Vec<RailName> {
    match seed % 8 {
        0..4 => vec![rails::gateway::NAME],
        4 | 5 => vec![rails::sepa::NAME],
        6 => vec![rails::gateway::NAME, rails::sepa::NAME],
        _ => vec![rails::gateway::NAME, rails::sepa::NAME, rails::stripe::NAME, rails::stripe::NAME],
    }
}

async fn open_office(trial: Trial, folder: &TempDir, clock: &Clock, outside: &Mutex<Outside>) -> Office {
    let machine = Machine::with_environment(folder.path(), outside.lock().environment()).unwrap();
    let database_url =
        if trial.postgres { Some(owed_testkit::postgres::scratch_database().await) } else { None };
    // The store's id goes into the names of bank files, and so into the order in which they are worked.
    fastrand::seed(trial.seed);
    let options = Options { database_url, clock: clock.clone(), ..Options::new(machine) };
    let office = Office::create(options, StoreKind::Rehearsal).await.unwrap();
    let (lead_days, day) = {
        let mut outside = outside.lock();
        (outside.one_of(["0", "3"]), outside.one_of([1, 1, 15, 31]))
    };
    let default_rail = rails_of(trial.seed)[0].to_string();
    let own = [
        ("time-zone", "Europe/Berlin"),
        ("runs.lead-days", lead_days),
        ("default-rail", &default_rail),
        ("notices.from", "office@example.com"),
        (
            "notices",
            if trial.seed.is_multiple_of(3) || trial.flaw == Some(Flaw::NoFormalNotice) {
                "on"
            } else {
                "off"
            },
        ),
    ];
    for (key, value) in owed_testkit::bank::CREDITOR.into_iter().chain(own) {
        office.set_setting(key, value).await.unwrap();
    }
    office.schedule_runs("2027-01".parse().unwrap(), day, false).await.unwrap();
    office
}

impl World {
    pub async fn new(trial: Trial) -> Self {
        FLAW.set(trial.flaw);
        TEAM.set(trial.has_a_team());
        let folder = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap();
        let (now, names) = (BEGINS.parse().unwrap(), rails_of(trial.seed));
        let (clock, dice) = (Clock::fixed(now), fastrand::Rng::with_seed(trial.seed));
        let outside = Arc::new(Mutex::new(Outside::new(dice, now, &names, folder.path(), trial.flaw)));
        let office = open_office(trial, &folder, &clock, &outside).await;
        let people = People::new(office, trial.has_a_team(), names, folder.path().into()).await;
        let batch = outside.lock().one_of([1, 2, 10, 10]);
        let (gap, processes, queues, news, resting, actors, due) = Default::default();
        let mut world = Self {
            trial,
            clock,
            outside,
            people,
            gap,
            closed: Vec::new(),
            batch,
            processes,
            queues,
            news,
            resting,
            actors,
            due,
            crashes: 0,
            _folder: folder,
        };
        world.close().await;
        world.start_up().await;
        let context = world.processes[0].executor.context().await.unwrap();
        for (index, processor) in world.processes[0].processors.iter().enumerate() {
            world.queues.extend(processor.queues(&context).iter().map(|queue| (queue.to_string(), index)));
        }
        world
    }

    /// Opens the store for the people and for two workers, who then look at everything.
    pub(super) async fn start_up(&mut self) {
        let office = Office::open(self.people.office.options().clone()).await.unwrap();
        let real = &office.rails;
        let line = |rail: &Arc<dyn Rail>| {
            Arc::new(Line { rail: rail.clone(), outside: self.outside.clone(), batch: self.batch }) as _
        };
        let rails = real.iter().filter(|rail| self.people.rails.contains(&rail.name())).map(line).collect();
        let office = office.with_rails(rails).with_mailer(Arc::new(Post(self.outside.clone())));
        for _ in 0..2 {
            let mut worker = office.worker().unwrap();
            worker.executor.store =
                Store::open(&office.options().location(), false, &APPLICATION).await.unwrap();
            self.processes.push(Process { executor: worker.executor, processors: worker.processors });
        }
        self.people.log_in(office).await;
        self.due = (u64::MAX, Vec::new());
        self.wake_all();
    }

    pub(super) async fn close(&mut self) {
        for process in std::mem::take(&mut self.processes) {
            process.executor.store.close().await;
        }
        for store in self.people.stores() {
            store.close().await;
        }
    }

    pub(super) fn wake_all(&mut self) {
        self.resting.clear();
        self.news.extend(self.queues.keys().cloned());
    }

    pub async fn live_through_a_year(mut self) -> Result<Census, String> {
        (0..3).for_each(|_| self.people.sell_a_policy(&mut self.outside.lock()));
        self.people.import().await.unwrap();
        if self.trial.flaw.is_none() && self.trial.seed % 3 == 1 {
            self.people.import_treaties().await.unwrap();
        }
        self.outside.lock().plan(DAY, Happening::Errand);
        if self.trial.has_a_restore() {
            let minutes = self.outside.lock().dice.i64(0..250 * DAY);
            self.outside.lock().plan(minutes, Happening::Recovery(Step::BackUp));
        }
        let lived = self.live().await;
        self.actors.clear();
        let payments = self.outside.lock().payments();
        let rows = self.rows().await;
        let mails_taken = self.outside.lock().mails_taken.clone();
        let bank = {
            let bank = &self.outside.lock().bank;
            (bank.balance_cents, bank.transferred_cents)
        };
        let evidence = Evidence {
            payments: &payments,
            bank,
            mails_taken,
            rows: &rows,
            lost: &self.gap.lost,
            closed: &self.closed,
        };
        let judged = judge::hold_court(&self.people.office, evidence, self.trial).await;
        self.close().await;
        let mut census =
            judged.map_err(|found| format!("{found} {}", lived.clone().err().unwrap_or_default()))?;
        census.insert("crash".into(), self.crashes);
        lived.map(|()| census)
    }

    async fn live(&mut self) -> Result<(), String> {
        let (faults_stop, mut quiet_days): (Instant, _) = (FAULTS_STOP.parse().unwrap(), 0);
        let mut seen = 0;
        for _ in 0..STEPS_MAX {
            self.close_a_month().await;
            let idle = self.actors.is_empty();
            if !idle && (self.actors.len() >= ACTORS_AT_ONCE || self.chance(80)) {
                self.take_a_step().await?;
            } else if !idle && self.is_stormy() && self.chance(5) {
                self.send_people(false).await;
            } else if self.start_what_is_due().await {
                self.advance(self.actors.len() - 1).await?;
            } else if !(self.actors.is_empty() || (self.is_stormy() && self.chance(10))) {
                self.take_a_step().await?;
            } else if self.outside.lock().empty_the_outbox() {
                self.resting.clear();
            } else if self.is_stormy() && self.now() >= faults_stop && idle && self.people.phase.is_settled()
            {
                self.outside.lock().trouble_percent = 0;
            } else if !self.pass_time().await {
                // Nothing is left to wait for. A few more days of every processor must show no other picture.
                let news = self.people.office.store().log(seen, i64::MAX).await.unwrap();
                seen = news.last().map_or(seen, |event| event.position);
                // Notices on hold are put off weekly for ever, each on its own weekday, and that changes nothing.
                let changed = news.iter().any(|event| &*event.name != "NoticeDeferred");
                quiet_days = if changed { 0 } else { quiet_days + 1 };
                if quiet_days > 2 && !self.send_people(true).await {
                    return Ok(());
                }
                self.move_clock(self.now() + TimeDelta::days(1));
                self.wake_all();
            } else {
                quiet_days = 0;
            }
        }
        Err("things never come to rest".into())
    }

    /// Every other month, on a day that the seed gives and whatever is under way, so that much comes too late for it.
    async fn close_a_month(&mut self) {
        let period =
            Period::of((self.now() - TimeDelta::days(self.trial.seed as i64 % 9)).date_naive()).plus(-1);
        let is_due = self.closed.last().is_none_or(|last| last.period.plus(1) < period);
        if is_due && self.is_stormy() && self.trial.flaw.is_none() && self.people.phase != Phase::Recovering {
            self.closed.push(ClosedMonth::close(&self.people.office, period).await);
        }
    }

    pub(super) fn chance(&self, percent: u32) -> bool {
        self.outside.lock().chance(percent)
    }

    fn is_stormy(&self) -> bool {
        self.outside.lock().trouble_percent > 0
    }

    pub(super) fn now(&self) -> Instant {
        self.outside.lock().now
    }

    pub(super) fn move_clock(&mut self, to: Instant) {
        // Whatever is in the outbox leaves before the night, so that a person who asks the bank gets the truth.
        self.outside.lock().empty_the_outbox();
        self.outside.lock().move_clock(to);
        self.clock.set(to);
        self.resting.clear();
    }

    async fn rows(&self) -> Vec<RowView> {
        self.people.office.page(&Filter::default(), Sort::default(), None, 5000).await.unwrap().rows
    }

    fn commits(&self) -> u64 {
        let workers = self.processes.iter().map(|process| &process.executor.store);
        workers.chain(self.people.stores()).map(Store::appends_made).sum()
    }

    async fn next_due(&mut self) -> Vec<(String, Instant)> {
        let (store, commits) = (self.people.office.store(), self.commits());
        if self.due.0 != commits {
            let sql = "SELECT DISTINCT queue, next_at FROM todo WHERE queue IS NOT NULL";
            let rows = store.database().read().await.unwrap().fetch::<(String, i64)>(sql, &[]).await.unwrap();
            self.due = (commits, rows.into_iter().map(|(queue, at)| (queue, instant(at))).collect());
        }
        self.due.1.clone()
    }

    /// On to the next time at which anything happens, or with all processes down, far beyond it.
    async fn pass_time(&mut self) -> bool {
        let (now, stormy) = (self.now(), self.is_stormy());
        // The next run is always on its list, and a warning for a premium on hold is looked at week after week.
        let for_ever = |queue: &str, at: Instant| {
            ["runs", "bordereaux"].contains(&queue)
                || (queue.starts_with("notices") && at > LAST_NOTICE.parse::<Instant>().unwrap())
        };
        let rows = self.next_due().await.into_iter();
        let rows = rows.filter(|(queue, at)| *at > now && (stormy || !for_ever(queue, *at)));
        let Some(next) = rows.map(|(_, at)| at).chain(self.outside.lock().next_planned()).min() else {
            return false;
        };
        let downtime = match stormy && self.chance(3) {
            true => self.outside.lock().one_of([HOUR, HOUR, DAY, DAY, 4 * DAY, 4 * DAY, 20 * DAY, 65 * DAY]),
            false => 0,
        };
        self.move_clock(next.max(now) + TimeDelta::minutes(downtime));
        true
    }

    async fn start_what_is_due(&mut self) -> bool {
        let before = self.actors.len();
        // A restore ends all actors.
        while self.actors.len() <= before {
            let happening = self.outside.lock().take_due();
            match happening {
                Some(Happening::AtTheProvider(deed)) => deed(&mut self.outside.lock()),
                Some(Happening::News(queue)) => _ = self.news.insert(queue),
                Some(Happening::FollowUp) => _ = self.send_people(true).await,
                Some(Happening::Recovery(step)) => self.take(step).await,
                Some(Happening::Webhook(rail, message)) => self.deliver(rail, message),
                Some(Happening::Errand) => {
                    let minutes = self.outside.lock().dice.i64(0..20 * DAY);
                    if self.is_stormy() {
                        self.outside.lock().plan(minutes, Happening::Errand);
                    }
                    self.send_people(true).await;
                }
                None => return self.start_a_pass().await,
            }
        }
        true
    }

    fn deliver(&mut self, rail: RailName, message: Message) {
        let (executor, messages) =
            (self.outside.lock().one_of(&self.processes).executor.clone(), [message.clone()]);
        let line = self.people.office.rail(rail).unwrap().clone();
        let taken_in = async move { inbox::take_in(&executor, &*line, &messages).await.map(drop) };
        self.actors.push((Part::Webhook(rail, message), Actor::new(taken_in)));
    }

    /// Says whether anybody had anything to do. Once the faults have stopped they only start what waits for them.
    async fn send_people(&mut self, to_the_desk: bool) -> bool {
        let office = self.people.office.clone();
        let mut deeds = Vec::new();
        if to_the_desk || self.chance(50) {
            for automation in office.session().await.unwrap().paused {
                let by_the_restore = self.people.phase == Phase::Recovering && automation != STARTING_RUNS;
                if !by_the_restore && (self.is_stormy() || automation != STARTING_RUNS) {
                    office.pause(automation, false, "").await.unwrap();
                }
            }
            let mut rows = self.rows().await;
            rows.retain(|row| row.period.is_none_or(|period| period.to_string().as_str() < "2028"));
            if !self.is_stormy() && rows.iter().any(|row| row.list == inbox::INBOX) {
                let in_vain = self.messages_about_the_forgotten().await;
                rows.retain(|row| !in_vain.contains(&row.id));
            }
            self.outside.lock().empty_the_outbox();
            self.outside.lock().dice.shuffle(&mut rows);
            deeds.extend(
                rows.into_iter().filter_map(|row| self.people.work(row, &mut self.outside.lock())).take(4),
            );
        }
        if self.is_stormy() {
            deeds.push(self.people.errand(&mut self.outside.lock()));
        } else {
            office.pause(STARTING_RUNS, true, "").await.unwrap();
        }
        let busy = !deeds.is_empty();
        self.actors.extend(deeds.into_iter().map(|deed| (Part::Person, Actor::new(deed))));
        busy
    }

    async fn start_a_pass(&mut self) -> bool {
        let now = self.now();
        let due: BTreeSet<String> =
            self.next_due().await.into_iter().filter(|row| row.1 <= now).map(|row| row.0).collect();
        let mut free = Vec::new();
        for queue in due.difference(&self.resting).chain(&self.news) {
            let busy = |process: usize| {
                self.actors.iter().any(|(part, _)| {
                    matches!(part, Part::Pass { process: p, queue: q, .. } if *p == process && self.queues[q] == self.queues[queue])
                })
            };
            let idle = (0..self.processes.len())
                .filter(|process| self.queues.contains_key(queue) && !busy(*process));
            free.extend(idle.map(|process| (process, queue.clone())));
        }
        let Some((process, queue)) = self.outside.lock().dice.choice(free) else { return false };
        let Process { executor, processors } = &self.processes[process];
        let processor: Arc<dyn Processor> = Arc::new(InTurn(processors[self.queues[&queue]].clone()));
        let executor = executor.clone();
        self.news.remove(&queue);
        let part = Part::Pass { process, queue, commits: executor.store.appends_made() };
        self.actors
            .push((part, Actor::new(async move { drain(&processor, &executor, &Default::default()).await })));
        true
    }

    async fn take_a_step(&mut self) -> Result<(), String> {
        let index = self.outside.lock().dice.usize(..self.actors.len());
        if self.outside.lock().goes_wrong() && self.chance(10) {
            self.crash(index).await;
            return Ok(());
        }
        self.advance(index).await
    }

    async fn advance(&mut self, index: usize) -> Result<(), String> {
        let outcome = self.actors[index].1.advance().await;
        judge::nothing_moved_twice(&self.outside.lock().payments())?;
        let Some(outcome) = outcome else { return Ok(()) };
        match (self.actors.remove(index).0, outcome) {
            (Part::Person, Err(refusal)) if refusal.is_refusal() => {}
            // A pass fails while a rail does not say what happened in a restore's gap. A worker would try again.
            (Part::Pass { queue, .. }, Err(error))
                if error.code == "RailUnavailable" && !self.gap.lost.is_empty() =>
            {
                self.resting.insert(queue.clone());
                self.outside.lock().plan(6 * HOUR, Happening::News(queue));
            }
            // A pass fails for as long as mail cannot leave, which is how the overview is told.
            (_, Err(error)) if error.code != "MailUnavailable" => return Err(error.to_string()),
            (Part::Pass { process, queue, commits }, _)
                if self.processes[process].executor.store.appends_made() == commits =>
            {
                self.resting.insert(queue);
            }
            _ => {}
        }
        Ok(())
    }

    /// The work in hand is lost, with all that its processors remembered. A webhook that got no reply comes again.
    pub(super) async fn crash(&mut self, index: usize) {
        self.crashes += 1;
        match self.actors.remove(index).0 {
            Part::Pass { process, queue, .. } => {
                self.news.insert(queue);
                self.processes[process].processors = self.people.office.worker().unwrap().processors;
            }
            Part::Webhook(rail, message) => self.outside.lock().plan(5, Happening::Webhook(rail, message)),
            Part::Person => {}
        }
        if self.trial.flaw == Some(Flaw::DroppedRow) {
            let sql = "DELETE FROM todo WHERE id = (SELECT min(id) FROM todo WHERE id LIKE 'collection:%')";
            self.people.office.store().database().write().await.unwrap().execute(sql, &[]).await.unwrap();
            self.due = Default::default();
        }
    }
}
