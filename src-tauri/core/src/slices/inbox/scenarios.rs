use super::{ReceiveMessage, message_subject, translate::TranslateMessage};
use crate::{
    domain::{Report, Verdict},
    payments::{About, Message, MessageRefusal, Translation},
    rails,
    scenario::*,
    slice::Action,
};
use engine::{Command, Facts, RailName, Reason, Result, Tag, store::State};
use std::sync::LazyLock;

const RAIL: RailName = rails::gateway::NAME;
static MESSAGE: LazyLock<Tag> = LazyLock::new(|| message_subject(RAIL, "evt_1"));

fn deliver() -> impl Command {
    |facts: &Facts| {
        ReceiveMessage { rail: RAIL, message: &Message { id: "evt_1".into(), body: "{}".into() } }
            .decide(facts)
    }
}

fn translate(says: Result<Vec<Translation>>) -> impl Command {
    TranslateMessage { subject: &MESSAGE, rail: RAIL, says, looked_up: false }
}

fn it_was_paid() -> impl Command {
    let report = Report { attempt: Some(1), verdict: Verdict::Paid, amount_cents: None };
    translate(Ok(vec![Translation { about: About::Subject(PREMIUM.clone()), report }]))
}

#[test]
fn a_message_is_stored_first_and_once() {
    given([])
        .when(deliver())
        .then(["MessageReceived"])
        .leaves(&MESSAGE, State::Open)
        .when(deliver())
        .then_nothing();
}

#[test]
fn it_is_translated_once_into_an_event_of_our_own() {
    premium_requested(terms())
        .and(deliver())
        .when(it_was_paid())
        .then(["PremiumCollected", "MessageTranslated"])
        .leaves(&MESSAGE, State::Done)
        .when(it_was_paid())
        .then_nothing();
}

#[test]
fn one_that_cannot_be_translated_is_kept_as_a_case() {
    given([])
        .and(deliver())
        .when(translate(Err(MessageRefusal::UnknownProviderEvent.into())))
        .then(["MessageKeptAsCase"])
        .a_person_has(&MESSAGE, "UnknownProviderEvent")
        .and(act(&MESSAGE, Action::named("settle")))
        .leaves(&MESSAGE, State::SettledElsewhere);
}

#[test]
fn one_that_cannot_be_matched_is_kept_and_can_be_tried_again() {
    premium_due(terms())
        .and(deliver())
        .and(it_was_paid())
        .and(retry(&MESSAGE))
        .and(it_was_paid())
        .a_person_has(&MESSAGE, "UnknownCollection")
        .and(request(&PREMIUM))
        .and(retry(&MESSAGE))
        .when(it_was_paid())
        .then(["PremiumCollected", "MessageTranslated"]);
}

#[test]
fn an_object_that_no_attempt_used_is_a_case_unless_it_was_only_cancelled() {
    let it_was = |verdict| {
        let report = Report { attempt: None, verdict, amount_cents: None };
        translate(Ok(vec![Translation { about: About::Object(PREMIUM.clone(), "R0".into()), report }]))
    };
    let delivered = premium_requested(terms()).and_given([prepared(1)]).and(deliver());
    delivered.clone().and(it_was(Verdict::Paid)).a_person_has(&MESSAGE, "UnknownCollection");
    delivered
        .when(it_was(Verdict::Cancelled(Reason::new("cancelled_at_provider"))))
        .then(["MessageTranslated"])
        .leaves(&MESSAGE, State::Done);
}

#[test]
fn an_id_that_may_hold_personal_data_stays_out_of_the_tag() {
    assert!(!message_subject(RAIL, "ada@example.com").as_str().contains("ada@"));
}
