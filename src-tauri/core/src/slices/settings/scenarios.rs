use super::{ChangeSetting, CreateStore, MoveClock, PauseAutomation, StoreKind};
use crate::{
    domain::{ANSWER_MINUTES, DEFAULT_RAIL},
    payments::COLLECTING,
    scenario::*,
};
use chrono::TimeDelta;
use engine::Role;

fn create(kind: StoreKind) -> CreateStore {
    CreateStore { kind, store_id: "EXAMPLE".into(), time_zone: "UTC".into() }
}

fn window(typed: &str) -> ChangeSetting<'_> {
    ChangeSetting { setting: &ANSWER_MINUTES, typed }
}

#[test]
fn a_store_is_created_as_live_or_rehearsal_and_stays_so() {
    given([])
        .when(create(StoreKind::Live))
        .then(["StoreCreated"])
        .when(create(StoreKind::Rehearsal))
        .then_refused("StoreExists");
}

#[test]
fn a_live_store_has_no_movable_clock_and_no_rehearsal_rail() {
    given([])
        .and(create(StoreKind::Live))
        .when(MoveClock(TimeDelta::days(1)))
        .then_refused("LiveStoreKeepsRealTime")
        .when(ChangeSetting { setting: &DEFAULT_RAIL, typed: "rehearsal" })
        .then_refused("LiveStoreHasNoRehearsalRail");
}

#[test]
fn the_clock_of_a_rehearsal_moves_only_forward() {
    given([])
        .and(create(StoreKind::Rehearsal))
        .when(MoveClock(TimeDelta::days(-1)))
        .then_refused("ClockOutOfRange")
        .when(MoveClock(TimeDelta::days(1)))
        .then(["ClockMoved"]);
}

#[test]
fn a_setting_is_checked_and_recorded_when_it_changes() {
    given([])
        .when(window("4"))
        .then_refused("InvalidSetting")
        .when(window("90"))
        .then(["SettingChanged"])
        .when(window(" 90 "))
        .then_nothing();
}

#[test]
fn only_an_admin_configures_and_pauses() {
    given([])
        .by("ben", &[Role::Supervisor, Role::Worker])
        .when(window("90"))
        .then_refused("NotAllowed")
        .when(PauseAutomation { automation: COLLECTING, paused: true, reason: "" })
        .then_refused("NotAllowed");
}
