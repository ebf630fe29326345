//! Spaces requests evenly, just under Stripe's limits.

use std::{collections::HashMap, sync::Arc, time::Duration};
use tokio::{
    sync::Mutex,
    time::{Instant, Interval, MissedTickBehavior, interval, sleep_until},
};

/// The rest is a margin for requests that the network bunches together.
const SHARE_OF_LIMIT: f64 = 0.96;

pub struct Pacer {
    per_endpoint: u32,
    endpoints: parking_lot::Mutex<HashMap<String, Arc<Ticker>>>,
    account: Ticker,
    quiet_until: parking_lot::Mutex<Instant>,
}

/// Lets one caller through per tick, in the order in which they came.
struct Ticker {
    gap: Duration,
    /// Made on first use, as it needs a runtime.
    ticks: Mutex<Option<Interval>>,
}

impl Ticker {
    fn new(per_second: u32) -> Self {
        Self {
            gap: Duration::from_secs_f64(1.0 / (f64::from(per_second) * SHARE_OF_LIMIT)),
            ticks: Mutex::new(None),
        }
    }

    async fn pass(&self, quiet_until: &parking_lot::Mutex<Instant>) {
        let mut ticks = self.ticks.lock().await;
        let until = *quiet_until.lock();
        if until > Instant::now() {
            sleep_until(until).await;
        }
        let ticks = ticks.get_or_insert_with(|| interval(self.gap));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        ticks.tick().await;
    }
}

impl Pacer {
    /// A live account takes four times one endpoint's limit in all. A sandbox takes no more than one endpoint does.
    pub fn new(per_endpoint: u32, live: bool) -> Self {
        Self {
            per_endpoint,
            endpoints: Default::default(),
            account: Ticker::new(if live { 4 * per_endpoint } else { per_endpoint }),
            quiet_until: Instant::now().into(),
        }
    }

    pub async fn turn(&self, endpoint: &str) {
        let new = || Arc::new(Ticker::new(self.per_endpoint));
        let own = Arc::clone(self.endpoints.lock().entry(endpoint.into()).or_insert_with(new));
        own.pass(&self.quiet_until).await;
        self.account.pass(&self.quiet_until).await;
    }

    /// Holds back every request, since the limit is shared with other workers and other software.
    pub fn back_off(&self, time: Duration) {
        let mut until = self.quiet_until.lock();
        *until = (*until).max(Instant::now() + time);
    }
}
