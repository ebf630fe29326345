//! The state of a recovery after a restore, and resuming the automations.

mod lost_acts;
mod refunds;

use crate::{
    domain::{
        Fix, Holder::NotTold, Known, KnownRail, KnownRestores, PolicyFacts, Record, SettingsEvent, Stops,
    },
    payments::{COLLECTING, LostDeed, PAYING_OUT, RailHeartbeats, RestoreDoubts},
    slice::Slice,
};
use chrono::TimeDelta;
use engine::{
    Automation, Command, Context, Decision, Event, Facts, Family, Instant, Invalid, Period, RailName,
    Refusal, Result, Settings, Tally,
    store::{Filter, Heartbeat},
    time_in_words,
};
use lost_acts::ENTERED_AGAIN;
use refunds::REFUNDS_IN_THE_GAP;
use serde::Serialize;
use std::sync::Arc;

pub static SLICE: Slice =
    Slice { reactions: &[REFUNDS_IN_THE_GAP, ENTERED_AGAIN], causes: CAUSES, ..Slice::NOTHING };

/// How long what people had done in a gap stays on show.
const LOST_DEEDS_SHOWN_FOR: TimeDelta = TimeDelta::days(90);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Recovery {
    pub noticed_at: Instant,
    /// What people did after this time is lost, and must be entered again.
    pub restored_to: Instant,
    /// Premiums up to this period are traced before they are sent.
    pub through: Period,
    pub paused: Vec<Automation>,
    /// Rails that have said what happened since, and those that a worker has yet to ask.
    pub asked: Vec<RailName>,
    pub to_ask: Vec<RailName>,
    /// A rail that sends files cannot be asked, so to resume, an admin must state whether bank files went out.
    pub needs_word_on_bank_files: bool,
}

impl Recovery {
    /// `None` unless something waits for an admin.
    pub fn of(context: &Context, heartbeats: &[Heartbeat]) -> Option<Self> {
        let (settings, restore) = (&context.settings, context.settings.restores().last()?);
        let has_answered = |rail: &RailName| {
            let names = [COLLECTING, PAYING_OUT].map(|it| rail.reconciled_heartbeat(it));
            names.iter().all(|name| {
                heartbeats
                    .iter()
                    .any(|heartbeat| heartbeat.name == *name && restore.is_reconciled_in(heartbeat))
            })
        };
        let (asked, to_ask) =
            context.rails.iter().copied().filter(|rail| rail.terms().can_be_asked).partition(has_answered);
        let recovery = Self {
            noticed_at: restore.noticed_at,
            restored_to: restore.restored_to,
            through: restore.through,
            paused: settings.paused_by_restore.iter().copied().collect(),
            asked,
            to_ask,
            needs_word_on_bank_files: context.rails.iter().any(|&rail| settings.awaits_word_on(rail)),
        };
        (recovery.needs_word_on_bank_files || !recovery.paused.is_empty()).then_some(recovery)
    }
}

#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct Gap {
    /// What people had done in it, oldest first, as far as this store's workers saw.
    pub deeds: Vec<LostDeed>,
    pub payments: Doubted,
    pub notices: Doubted,
}

/// The cases of things that may have left in the gap.
#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct Doubted {
    pub filter: Filter,
    pub tally: Tally,
}

/// The worker that noticed a restore stored them beside that event, from its logbook.
pub fn lost_deeds(facts: &Facts) -> Result<Vec<LostDeed>> {
    let mut deeds: Vec<LostDeed> = Vec::new();
    for restore in
        facts.settings.restores().iter().filter(|it| facts.now - it.noticed_at < LOST_DEEDS_SHOWN_FOR)
    {
        let stored = facts.record(restore.position)?.and_then(|record| record.raw.as_deref());
        deeds.extend(
            stored.and_then(|text| serde_json::from_str::<Vec<LostDeed>>(text).ok()).unwrap_or_default(),
        );
    }
    deeds.sort_by_key(|deed| deed.at);
    Ok(deeds)
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum RecoveryRefusal {
    #[error("nothing is paused because of a restore")]
    NothingToRecover,
    #[error(
        "SEPA cannot be asked what happened. Look in the bank's portal and the outbox, and say whether any bank file \
         went out after {0}"
    )]
    BankFilesUnconfirmed(String),
}

impl Refusal for RecoveryRefusal {}

pub struct ResumeAfterRestore<'a> {
    pub heartbeats: &'a [Heartbeat],
    pub bank_files_went_out: Option<bool>,
    pub reason: &'a str,
    pub confirmed: bool,
}

impl Command for ResumeAfterRestore<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let subject = Settings::subject();
        let settings = facts.stored_settings()?.into();
        let recovery = Recovery::of(&Context { settings, ..Context::clone(facts) }, self.heartbeats);
        let (recovery, note) =
            (recovery.ok_or(RecoveryRefusal::NothingToRecover)?, Record::note(self.reason)?);
        let since = time_in_words(facts.settings.zone, recovery.restored_to);
        if recovery.needs_word_on_bank_files && self.bank_files_went_out.is_none() {
            return Err(RecoveryRefusal::BankFilesUnconfirmed(since).into());
        } else if !self.confirmed {
            let unasked = if recovery.to_ask.is_empty() {
                ""
            } else {
                " Not every rail has answered yet; each payment waits for its own answer."
            };
            let question = format!(
                "Cancellations, holds and corrections made after {since} are lost. Enter them again first.{unasked}"
            );
            return Err(Invalid::ConfirmationRequired(question).into());
        }
        let word = self.bank_files_went_out.map(|went_out| SettingsEvent::BankFilesConfirmed { went_out });
        let resumed =
            recovery.paused.into_iter().map(|automation| SettingsEvent::AutomationResumed { automation });
        let mut events: Vec<Event> =
            word.into_iter().chain(resumed).map(|event| event.on(&subject)).collect();
        events[0].record = Some(Arc::new(note));
        Decision::record(events)
    }
}

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    ("sent_before_restore", "May have been sent before the store was restored", "Import the bank's files of that time, which close the case if they show the payment. Send it again only if the bank has it in no file.", Fix::FindOut, NotTold, Stops::Nothing),
    ("paying_account_unknown", "The account that paid is not known", "The premium was collected in the time that a restore took away. Ask the provider or bank which account paid it, enter that and retry.", Fix::CorrectAccount, NotTold, Stops::Nothing),
    ("refunded_before_restore", "Came back, and may have been refunded before the store was restored", "Ask the provider or bank whether a refund left in the time that the store lost. If so, and the premium is withdrawn, recover the money from the customer. If the premium is owed again, collecting it recovers this money, so ask for nothing more. Then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("rerouted_before_restore", "Was sent to a bank account before the store was restored", "It may have been paid there, so it does not go back to the card. Enter that IBAN again and retry: nothing is sent until it is known whether it left.", Fix::CorrectAccount, NotTold, Stops::Nothing),
    ("default_rail_in_doubt", "May have gone by another rail before the store was restored", "Another rail may have been the default in the time that the store lost, and has not been asked. Make it the default and retry, which asks it first. Otherwise retry only once you know that no other rail has this payment.", Fix::Retry, NotTold, Stops::Nothing),
    ("lost_acts", "Something done to this policy was lost in a restore", "No money of the policy moves meanwhile. Enter again what is listed here, which closes the case. Close it yourself only once you know that the rest does not matter, and that no other rail collected in that time.", Fix::Close, NotTold, Stops::Nothing),
    ("after_lost_acts", "Held back, as a restore lost something done to its policy", "See to the policy's case about what was lost first. Then retry, or close this case if it is no longer owed.", Fix::Retry, NotTold, Stops::Nothing),
    ("mailed_before_restore", "May have been mailed before the store was restored", "Look in the mail server's log. Mark it as posted if it went out, and retry if it did not.", Fix::Retry, NotTold, Stops::Nothing),
];
