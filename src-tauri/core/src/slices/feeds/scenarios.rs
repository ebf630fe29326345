use super::{FeedKind, events::FedFile, receive::ReceiveFile, state::Feed};
use crate::scenario::*;
use engine::{Command, Facts, Tag};

/// A file whose content has this digest, saved at this time.
fn comes(name: &'static str, digest: &str, saved_at: &str) -> impl Command<Outcome = (Tag, String)> {
    let file = FedFile::new(name, digest.into(), 10, time(saved_at));
    move |facts: &Facts| ReceiveFile { name, kind: FeedKind::Policies, file: &file }.decide(facts)
}

fn after(name: &'static str) -> Scenario {
    given([]).and(comes(name, "a", "2027-01-01 05:00"))
}

fn latest(scenario: &Scenario) -> Feed {
    let subject = scenario.events().last().unwrap().subject.clone();
    scenario.see(|facts| Feed::of(facts, &subject))
}

#[test]
fn the_very_file_is_received_once_however_often_it_is_found() {
    after("day-1.csv").when(comes("day-1.csv", "a", "2027-01-01 05:00")).then_nothing();
}

#[test]
fn the_same_numbered_file_is_a_double_for_good_and_a_copy_for_a_week() {
    let later = after("day-1.csv").at("2027-06-01 06:00");
    later.when(comes("day-1.csv", "a", "2027-06-01 05:00")).then(["FeedCameAgain"]);
    let copy = || comes("day-1 (copy).csv", "a", "2027-01-02 05:00");
    after("day-1.csv").at("2027-01-07 06:00").when(copy()).then(["FeedCameAgain"]);
    assert!(latest(&after("day-1.csv").at("2027-01-09 06:00").when(copy()).then(["FeedReceived"])).repeats);
}

#[test]
fn the_next_of_a_series_is_never_dropped_as_a_double() {
    let next = after("day-1.csv").when(comes("day-2.csv", "a", "2027-01-01 05:30")).then(["FeedReceived"]);
    assert!(latest(&next).repeats);
}

#[test]
fn only_a_numbered_name_says_that_a_file_corrects_another() {
    let corrected = after("day-1.csv").when(comes("day-1.csv", "b", "2027-01-01 05:30"));
    assert_eq!(latest(&corrected.then(["FeedReplaced", "FeedReceived"])).place, 1);
    after("changes.csv").when(comes("changes.csv", "b", "2027-01-01 05:30")).then(["FeedReceived"]);
}

#[test]
fn a_file_is_late_by_its_number_or_else_by_its_time() {
    let is_late =
        |name, saved_at| !latest(&after("day-9.csv").and(comes(name, "b", saved_at))).newer.is_empty();
    assert!(is_late("day-8.csv", "2027-01-01 05:30") && !is_late("day-10.csv", "2026-12-01 05:00"));
    assert!(is_late("book.csv", "2026-12-31 05:00") && !is_late("book.csv", "2027-01-01 04:30"));
}
