use super::{
    DAYS_UNTIL, MAYBE_MAILED, NO_SENDER, NOT_RECEIVED, UNDELIVERED, chase, events::subject, intake::Entry,
};
use crate::{
    domain::{CREDITOR_NAME, Correction, Person, Retry, SettingsEvent},
    payments::{Delivery, Lease},
    scenario::*,
    slice::{Action, MAIL_FROM, Outgoing},
};
use engine::{Command, Decision, Facts, Family, Reason, Result, Role, Settings, Tag, store::State};
use std::sync::LazyLock;

static E1: LazyLock<Tag> = LazyLock::new(|| subject("E1"));

fn listed(email: &str) -> Entry {
    let party = Person { holder: "Dr Example".into(), email: Some(email.into()), ..Person::default() };
    Entry {
        id: "E1".into(),
        line: 2,
        reference: P1.clone(),
        wanted: "A report".into(),
        party,
        received_on: None,
    }
}

fn entry() -> Entry {
    listed("dr@example.com")
}

fn received_on(on: &str) -> Entry {
    Entry { received_on: Some(day(on)), ..entry() }
}

fn requested() -> Scenario {
    given([]).with(&MAIL_FROM, "office@example.com").with(&CREDITOR_NAME, "Example Mutual").and(entry())
}

fn step() -> impl Command<Outcome = Option<Outgoing>> {
    |facts: &Facts| chase::step(facts, &E1, Lease::starting_now())
}

fn answer(outgoing: Outgoing, delivery: Delivery) -> impl Command {
    move |facts: &Facts| -> Result<Decision> { (outgoing.record)(facts, delivery.clone()) }
}

fn doing(name: &'static str) -> impl Command {
    act(&E1, Action::named(name))
}

fn receive(on: &str) -> impl Command {
    act(&E1, Action { date: Some(day(on)), ..Action::named("received") })
}

fn correct(email: &str) -> impl Command {
    let account = Some(Correction { email: Some(email.into()), ..Correction::default() });
    act(&E1, Action { account, ..Action::named("correct-address") })
}

impl Scenario {
    #[track_caller]
    fn outgoing(&self) -> Outgoing {
        self.clone().when(step()).outcome().expect("there is no mail")
    }

    #[track_caller]
    fn mails(self, delivery: Delivery) -> Self {
        let outgoing = self.outgoing();
        self.and(step()).and(answer(outgoing, delivery))
    }

    #[track_caller]
    fn mailed(self) -> Self {
        self.once_due(&E1).mails(Delivery::Accepted)
    }
}

fn unanswered() -> Scenario {
    requested().mailed().mailed().mailed().once_due(&E1).and(step())
}

#[test]
fn a_request_is_mailed_reminded_twice_and_then_goes_to_a_person() {
    let first = requested().outgoing().mail;
    assert_eq!(first.subject, "Request: evidence for P1 (E1)");
    let asked = requested().mailed().waits_until(&E1, "2027-01-08 00:00").at("2027-01-07 23:59");
    let due = asked.when(step()).then_refused("ChaseNotDue").once_due(&E1);
    let reminder = due.outgoing().mail;
    assert!(reminder.body.contains("On 1 Jan 2027 we asked") && reminder.body.contains("A report"));
    assert_ne!(reminder.id, first.id);
    due.mailed()
        .waits_until(&E1, "2027-01-15 00:00")
        .mailed()
        .waits_until(&E1, "2027-01-22 00:00")
        .once_due(&E1)
        .when(step())
        .then(["EvidenceChaseEscalated"])
        .a_person_has(&E1, NOT_RECEIVED);
}

#[test]
fn the_days_are_settings() {
    let quick = requested().with(&DAYS_UNTIL[0], "2").with(&DAYS_UNTIL[1], "4");
    quick.mailed().waits_until(&E1, "2027-01-03 00:00").mailed().waits_until(&E1, "2027-01-05 00:00");
}

#[test]
fn a_chase_that_stalls_is_late_and_catches_up_one_mail_at_a_time() {
    let stalled = requested().mailed().at("2027-01-25 09:00");
    assert_eq!(stalled.row(&E1).late_at, Some(time("2027-01-09 00:00")));
    stalled.mailed().waits_until(&E1, "2027-01-28 00:00").mailed().waits_until(&E1, "2027-01-31 00:00");
}

#[test]
fn a_receipt_or_a_waiver_closes_it_at_any_stage() {
    for stage in [requested(), requested().and(step()), requested().mailed(), unanswered()] {
        stage.clone().and(receive("2027-01-01")).leaves(&E1, State::Done);
        stage.clone().and(received_on("2027-01-01")).leaves(&E1, State::Done);
        let waived = stage.and(doing("waive")).leaves(&E1, State::Withdrawn).at("2027-03-01 00:00");
        waived
            .when(step())
            .then_refused("ChaseNotDue")
            .when(receive("2027-01-01"))
            .then_refused("NotSuchARequest");
    }
    given([]).when(received_on("2026-12-30")).then(["EvidenceRequested", "EvidenceReceived"]);
    requested().when(received_on("2027-01-02")).then_refused("ImpossibleReceiptDay");
}

#[test]
fn a_mail_that_leaves_as_the_evidence_comes_in_is_told_and_reopens_nothing() {
    let sent = answer(requested().outgoing(), Delivery::Accepted);
    requested()
        .and(step())
        .and(receive("2027-01-01"))
        .when(sent)
        .then(["EvidenceMailSent"])
        .leaves(&E1, State::Done);
}

#[test]
fn the_same_file_again_changes_nothing_and_undoes_nothing() {
    requested().mailed().when(entry()).then_nothing().and(doing("waive")).when(entry()).then_nothing();
    let corrected = requested().and(correct("new@example.com")).when(entry()).then_nothing();
    let corrected = corrected.when(Entry { wanted: "A\u{a0}Report".into(), ..entry() }).then_nothing();
    let reworded = || Entry { wanted: "Two reports".into(), ..entry() };
    let corrected = corrected.and(reworded()).when(reworded()).then_nothing();
    assert_eq!(corrected.outgoing().mail.to.email.to_string(), "new@example.com");
}

#[test]
fn an_id_is_not_used_for_another_request() {
    let other_policy = Entry { reference: "P2".parse().unwrap(), ..entry() };
    requested()
        .when(other_policy)
        .then_refused("RequestDiffers")
        .when(Entry { id: "e1".into(), ..entry() })
        .then_refused("LookAlikeRequestId")
        .and(receive("2027-01-01"))
        .when(Entry { wanted: "An X-ray".into(), ..entry() })
        .then_refused("RequestDiffers");
}

#[test]
fn a_corrected_address_gets_the_whole_chase() {
    let reminded = || requested().mailed().mailed().at("2027-01-10 09:00");
    for corrected in [reminded().and(correct("new@example.com")), reminded().and(listed("new@example.com"))] {
        let mail = corrected.outgoing().mail;
        assert!(mail.subject.starts_with("Request") && mail.to.email.user() == "new");
        corrected.mailed().waits_until(&E1, "2027-01-17 00:00");
    }
    requested().when(correct("dr@example.com")).then_refused("SameAddress");
}

#[test]
fn a_mistaken_receipt_is_taken_back_and_the_same_file_does_not_repeat_it() {
    let mistaken = requested().mailed().at("2027-01-03 09:00").and(received_on("2027-01-02"));
    let reopened = mistaken.and(doing("reopen")).waits_until(&E1, "2027-01-08 00:00");
    let reopened = reopened.when(received_on("2027-01-02")).then_nothing();
    reopened.when(received_on("2027-01-03")).then(["EvidenceReceived"]);
    let by_both = requested().and(receive("2027-01-01")).and(received_on("2026-12-31"));
    by_both.and(doing("reopen")).when(received_on("2026-12-31")).then_nothing();
    unanswered().and(doing("waive")).and(doing("reopen")).a_person_has(&E1, NOT_RECEIVED);
}

#[test]
fn three_faults_make_a_case_and_an_outage_counts_as_none() {
    let fault = || Delivery::Failed(Reason::new("email_delayed"), Retry::InHours);
    let down =
        requested().mails(Delivery::NotTried(Reason::new("mail_unreachable"))).leaves(&E1, State::Open);
    let id = down.outgoing().mail.id;
    let failed = down.mails(fault()).leaves(&E1, State::Retrying).once_due(&E1);
    assert_eq!(failed.outgoing().mail.id, id);
    let silent = failed.and(step()).once_due(&E1).when(step()).then(["EvidenceMailFailed"]);
    silent.once_due(&E1).mails(fault()).a_person_has(&E1, UNDELIVERED).and(doing("retry")).mailed();
}

#[test]
fn a_reopened_request_begins_again_at_an_address_from_the_file() {
    let reopened = requested().mailed().and(received_on("2027-01-01")).and(doing("reopen"));
    let moved = reopened.and(Entry { received_on: Some(day("2027-01-01")), ..listed("new@example.com") });
    assert_eq!(moved.outgoing().mail.subject, "Request: evidence for P1 (E1)");
}

#[test]
fn without_a_sender_a_person_asks_by_hand() {
    given([]).with(&MAIL_FROM, "office@example.com").and(entry()).and(step()).a_person_has(&E1, NO_SENDER);
    let case = given([]).and(entry()).and(step()).a_person_has(&E1, NO_SENDER);
    let asked = case.and(doing("mark-asked")).waits_until(&E1, "2027-01-08 00:00");
    asked.when(doing("mark-asked")).then_refused("NotSuchARequest");
}

#[test]
fn after_the_case_a_call_or_a_retry_begins_a_new_round() {
    unanswered()
        .and(doing("mark-asked"))
        .waits_until(&E1, "2027-01-29 00:00")
        .mailed()
        .waits_until(&E1, "2027-02-05 00:00");
    let retried = unanswered().and(doing("retry"));
    assert_ne!(retried.outgoing().mail.id, requested().outgoing().mail.id);
    retried.mailed().waits_until(&E1, "2027-01-29 00:00");
}

#[test]
fn a_mail_that_may_have_left_before_a_restore_goes_to_a_person() {
    let went_back = |at: &str| {
        let (at, restored_to, through) = (time(at), time("2027-01-02 00:00"), "2027-01".parse().unwrap());
        let paused = vec![super::CHASING];
        [SettingsEvent::went_back(at, restored_to, through, paused, vec![]).on(&Settings::subject())]
    };
    let restored = |at| requested().mailed().at(at).and_given(went_back(at));
    restored("2027-01-09 00:00").and(step()).a_person_has(&E1, MAYBE_MAILED).and(doing("retry")).mailed();
    restored("2027-01-05 00:00").mailed().waits_until(&E1, "2027-01-15 00:00");
    given(went_back("2027-01-05 00:00")).and(entry()).a_person_has(&E1, MAYBE_MAILED);
}

#[test]
fn it_takes_a_member_of_staff() {
    requested().by("worker", &[Role::Worker]).when(doing("waive")).then_refused("NotAllowed");
}
