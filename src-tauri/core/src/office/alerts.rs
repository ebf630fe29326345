//! Sends one alert for each problem, however many workers see it, and pings a dead man's switch while all is well.

use super::lone_alert::LoneAlert;
use crate::{
    machine::{ALERT_URL, PING_URL},
    rails::alerts::Hook,
    slice::Office,
    views::health::{Concern, ConcernCode, Health},
};
use chrono::TimeDelta;
use engine::{Instant, Map, Result};
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// An alert's heartbeat is empty while a worker sends it, and then holds what was said.
const PREFIX: &str = "alert/";
const LOOK: Duration = Duration::from_secs(5);
/// An idle processor looks at its list every ten seconds, so even a healthy run can be overdue for that long.
const SETTLING: Duration = Duration::from_secs(12);
/// A restart or a hiccup can look like a fault for a while.
const SETTLING_LONG: Duration = Duration::from_secs(25);
/// After this long, another worker may take over an alert that was claimed and never delivered.
const SENDING_MAX: TimeDelta = TimeDelta::seconds(30);
const PING: Duration = Duration::from_secs(60);

pub struct Alerter {
    office: Office,
    alerts: Option<Hook>,
    ping: Option<Hook>,
    /// Read beforehand, since the store may be what has failed.
    signature: &'static str,
    lone: LoneAlert,
    lost_since: Option<std::time::Instant>,
    pinged: Option<std::time::Instant>,
    /// Since when each alert has been waiting to be raised or called off.
    unsettled: Map<String, std::time::Instant>,
}

/// How long a concern must last before people are told, if they are at all.
fn settling(concern: &Concern) -> Option<Duration> {
    use ConcernCode::*;
    match concern.code {
        RunOverdue | FeedLate | SeveralRunsMissed | RailOutage => Some(SETTLING),
        // These describe this machine more than the store.
        NothingWorking | RailsMisconfigured => None,
        _ => concern.stops_work().then_some(SETTLING_LONG),
    }
}

impl Office {
    /// With this machine's addresses for alerts and pings. The demo tells nobody.
    pub async fn alerter(&self) -> Result<Alerter> {
        let (settings, machine) = (self.executor.context().await?.settings, &self.options.machine);
        let hook = |setting| if settings.demo { Ok(None) } else { Hook::configured(machine, setting) };
        Ok(Alerter {
            office: self.clone(),
            alerts: hook(&ALERT_URL)?,
            ping: hook(&PING_URL)?,
            signature: if settings.rehearsal { "Owed (rehearsal)" } else { "Owed" },
            lone: LoneAlert::of(&self.options),
            lost_since: None,
            pinged: None,
            unsettled: Map::default(),
        })
    }
}

impl Alerter {
    pub async fn until(&mut self, stop: &CancellationToken) {
        let mut failure = None;
        let watch = async {
            while self.alerts.is_some() || self.ping.is_some() {
                tokio::time::sleep(LOOK).await;
                let outcome = self.look(true).await;
                if let Some(error) = outcome.as_ref().err().filter(|error| failure.as_ref() != Some(*error)) {
                    tracing::warn!(%error, "nobody could be told");
                }
                failure = outcome.err();
            }
        };
        stop.run_until_cancelled(watch).await;
    }

    /// For `owed work --once`: alerts about every problem now, without waiting to see whether it lasts.
    pub async fn once(&mut self) -> Result<()> {
        if self.alerts.is_none() && self.ping.is_none() { Ok(()) } else { self.look(false).await }
    }

    /// Shows that the alert address works.
    pub async fn send_test(&self) -> Result<()> {
        let hook = self.alerts.as_ref().ok_or_else(|| ALERT_URL.refuse("is not set on this machine"))?;
        hook.say(&self.signed("This is a test. Alerts will arrive here.")).await
    }

    async fn look(&mut self, patient: bool) -> Result<()> {
        let health = match self.office.health_of_this_worker().await {
            Ok(health) => health,
            Err(cause) => {
                let lost_for = self.lost_since.get_or_insert_with(std::time::Instant::now).elapsed();
                let hook = self.alerts.as_ref().filter(|_| !patient || lost_for >= SETTLING_LONG);
                let Some(hook) = hook else { return Ok(()) };
                return self.lone.raise(hook, self.signature, &cause).await;
            }
        };
        self.lost_since = None;
        let ping_is_due = !patient || self.pinged.is_none_or(|at| at.elapsed() >= PING);
        let pinged = match &self.ping {
            Some(hook) if ping_is_due && health.is_working() => {
                self.pinged = Some(std::time::Instant::now());
                hook.ping().await
            }
            _ => Ok(()),
        };
        self.alert(&health, patient).await.and(pinged)
    }

    async fn alert(&mut self, health: &Health, patient: bool) -> Result<()> {
        let (store, name) =
            (self.office.store().clone(), |it: &Concern| format!("{PREFIX}{}/{}", it.code, it.about));
        let (now, mut raised) = (store.store_status().await?.now, store.heartbeats().await?);
        raised.retain(|heartbeat| heartbeat.name.starts_with(PREFIX));
        let before = std::mem::take(&mut self.unsettled);
        let mut has_settled = |name: &str, settling: Duration| {
            let since = before.get(name).copied().unwrap_or_else(std::time::Instant::now);
            self.unsettled.insert(name.into(), since);
            !patient || since.elapsed() >= settling
        };
        let is_told = |name: &str| {
            raised.iter().any(|heartbeat| heartbeat.name == name && !heartbeat.detail.is_empty())
        };
        let new: Vec<&Concern> = (health.concerns.iter())
            .filter(|it| settling(it).is_some_and(|wait| !is_told(&name(it)) && has_settled(&name(it), wait)))
            .collect();
        raised.retain(|heartbeat| {
            health.concerns.iter().all(|it| name(it) != heartbeat.name)
                && has_settled(&format!("end of {}", heartbeat.name), SETTLING)
        });
        let Some(hook) = &self.alerts else { return Ok(()) };
        self.lone.call_off(hook, self.signature).await?;
        for concern in new {
            self.raise(hook, name(concern), &concern.text, now).await?;
        }
        for over in raised {
            if store.remove_heartbeat(&over.name).await? && !over.detail.is_empty() {
                hook.say(&self.signed(&format!("No longer so: {}", over.detail))).await?;
            }
        }
        Ok(())
    }

    async fn raise(&self, hook: &Hook, name: String, text: &str, now: Instant) -> Result<()> {
        if self.office.store().claim_heartbeat(&name, now, now - SENDING_MAX).await? {
            hook.say(&self.signed(text)).await?;
            self.office.store().leave_heartbeat(&name, now, text).await?;
        }
        Ok(())
    }

    fn signed(&self, text: &str) -> String {
        format!("{}: {text}", self.signature)
    }
}
