use super::EndCoolingOff;
use crate::{domain::Terms, scenario::*, slices::refunds::REFUNDS};
use engine::{Role, store::State};

fn end() -> EndCoolingOff {
    EndCoolingOff(P1.clone())
}

#[test]
fn the_window_ends_once_with_its_thirtieth_day() {
    given([issued(terms())])
        .waits_until(&POLICY, "2027-02-01 00:00")
        .at("2027-01-31 23:59")
        .when(end())
        .then_refused("CoolingOffNotOverYet")
        .once_due(&POLICY)
        .when(end())
        .then(["CoolingOffEnded"])
        .leaves(&POLICY, State::Done)
        .when(end())
        .then_refused("CoolingOffAlreadyEnded");
}

#[test]
fn the_book_can_give_the_window_another_end() {
    given([issued(Terms { cooling_off_ends_on: Some(day("2027-01-14")), ..terms() })])
        .at("2027-01-15 00:00")
        .when(cancel())
        .then_refused("CoolingOffPeriodOver");
}

#[test]
fn a_cancellation_closes_the_window_and_opens_the_refund() {
    let scenario = given([issued(terms())]).when(cancel()).then(["PolicyCancelledInCoolingOff"]);
    assert_eq!(scenario.row(&POLICY).list, REFUNDS);
    scenario.at("2027-02-01 00:00").when(end()).then_refused("PolicyAlreadyCancelled");
}

#[test]
fn a_policy_is_cancelled_once() {
    given([issued(terms())]).and(cancel()).when(cancel()).then_refused("PolicyAlreadyCancelled");
}

#[test]
fn a_cancellation_counts_from_the_day_its_notice_was_received() {
    given([issued(terms())])
        .at("2027-02-10 09:00")
        .and(end())
        .when(cancel_received(Some("2027-02-01")))
        .then_refused("CoolingOffPeriodOver")
        .when(cancel_received(Some("2027-01-31")))
        .then(["PolicyCancelledInCoolingOff"]);
}

#[test]
fn the_refund_is_late_thirty_days_after_the_notice() {
    let scenario = given([issued(terms())]).at("2027-01-20 09:00").and(cancel_received(Some("2027-01-10")));
    assert_eq!(scenario.row(&POLICY).late_at, Some(time("2027-02-10 00:00")));
}

#[test]
fn a_notice_cannot_come_from_the_future() {
    given([issued(terms())]).when(cancel_received(Some("2027-01-02"))).then_refused("NoticeInTheFuture");
}

#[test]
fn it_takes_a_known_policy_and_a_member_of_staff() {
    given([]).when(cancel()).then_refused("UnknownId");
    given([issued(terms())]).by("worker", &[Role::Worker]).when(cancel()).then_refused("NotAllowed");
}
