use super::{
    entry::{Birth, Entry},
    formats::Edition,
    hits::{note_delisting, screen_holder},
    lists::LoadLists,
};
use crate::{
    domain::{Correction, Person, PolicyEvent, Record},
    payments::{Payout, TransferEvent},
    scenario::*,
    slice::Action,
};
use engine::{Command, Event, Facts, Family, Role, Tag, store::State};
use std::sync::LazyLock;

static HIT: LazyLock<Tag> = LazyLock::new(|| "hit:P1-1".into());
static LIST: LazyLock<Tag> = LazyLock::new(|| "sanctions:own".into());
const LOADED: [&str; 2] = ["SanctionsListLoaded", "SanctionsListRenewed"];
const SENT: [&str; 2] = ["PayoutRequested", "PayoutScreened"];

/// Each name with its birth date. Their ids are 0, 1 and so on.
fn edition(listed: &[(&str, &str)]) -> Edition {
    let entry = |(id, (name, born)): (usize, &(&str, &str))| Entry {
        id: id.to_string(),
        names: vec![name.to_string()],
        births: Vec::from_iter(Birth::read(born, false)),
        ..Entry::default()
    };
    Edition { list: "own", entries: listed.iter().enumerate().map(entry).collect(), generated_on: None }
}

fn loading(edition: Edition, is_checked: bool) -> impl Command<Outcome = Vec<String>> {
    move |facts: &Facts| LoadLists { editions: std::slice::from_ref(&edition), is_checked }.decide(facts)
}

fn load(listed: &[(&str, &str)]) -> impl Command<Outcome = Vec<String>> + use<> {
    loading(edition(listed), false)
}

fn screen() -> impl Command {
    |facts: &Facts| screen_holder(facts, &P1)
}

fn doing(action: &'static str) -> impl Command {
    act(&HIT, Action::named(action))
}

fn holder_becomes(name: &str, born_on: Option<&str>) -> [Event; 1] {
    let person = Person {
        holder: name.into(),
        born_on: born_on.map(day),
        iban: IBAN.parse().ok(),
        ..Person::default()
    };
    [PolicyEvent::PolicyDetailsChanged { imported: true }.on(&POLICY).with(Record::person(person))]
}

fn held() -> Scenario {
    refund_issued()
        .and(load(&[("EXAMPLE, Ada", "")]))
        .when(request(&REFUND))
        .then(["SanctionsHitRaised", "PayoutHeld"])
}

#[test]
fn a_payout_names_the_versions_that_it_passed() {
    let sent = refund_issued().and(load(&[("Ida Range", "")])).and(load(&[("Ida Ranger", "")]));
    let sent = sent.when(request(&REFUND)).then(SENT);
    assert_eq!(sent.events().last().unwrap().data, r#"{"passed":[{"list":"own","number":2}]}"#);
}

#[test]
fn only_a_supervisor_releases_a_held_payout() {
    held()
        .a_person_has(&HIT, "sanctions_hit")
        .leaves(&REFUND, State::Held)
        .when(retry(&REFUND))
        .then_refused("NotACase")
        .when(doing("settle"))
        .then_refused("CannotBeClosed")
        .by("sam", &[Role::Staff])
        .when(doing("clear-hit"))
        .then_refused("NotAllowed")
        .by("sue", &[Role::Supervisor, Role::Worker])
        .when(doing("clear-hit"))
        .then(["SanctionsHitCleared", "PayoutReleased"])
        .when(request(&REFUND))
        .then(SENT);
}

#[test]
fn the_pay_back_of_a_receipt_is_screened_although_it_has_no_policy() {
    let (subject, at) = (Tag::from("payout:receipt-7-1"), time("2027-01-01 06:00"));
    let payout = Payout {
        policy: "receipt-7".parse().unwrap(),
        amount_cents: 100,
        currency: engine::Currency::EUR,
        due_at: at,
        late_at: at,
        rail: None,
        account: None,
        account_changed: false,
        asked: Vec::new(),
        premium: None,
    };
    let payer = Person { holder: "Ida Range".into(), iban: IBAN.parse().ok(), ..Person::default() };
    given([TransferEvent::ReceiptPayBackOrdered(payout).on(&subject).with(Record::person(payer))])
        .and(load(&[("Ida Range", "")]))
        .when(request(&subject))
        .then(["SanctionsHitRaised", "PayoutHeld"])
        .when(act(&"hit:receipt-7-1".into(), Action::named("clear-hit")))
        .then(["SanctionsHitCleared", "PayoutReleased"])
        .when(request(&subject))
        .then(SENT);
}

#[test]
fn a_payout_waits_for_the_last_hit() {
    held()
        .and(load(&[("EXAMPLE, Ada", ""), ("Ada Exampel", "")]))
        .when(screen())
        .then(["SanctionsHitRaised"])
        .when(doing("clear-hit"))
        .then(["SanctionsHitCleared"])
        .when(act(&"hit:P1-2".into(), Action::named("clear-hit")))
        .then(["SanctionsHitCleared", "PayoutReleased"]);
}

#[test]
fn a_hit_holds_whatever_becomes_of_the_name_the_entry_or_the_list() {
    let confirmed = refund_issued().and(load(&[("Ada Example", "")])).and(screen()).and(doing("confirm-hit"));
    let confirmed = confirmed.leaves(&HIT, State::Waiting);
    let renamed = confirmed.clone().and_given(holder_becomes("Nils Sample", None));
    let retired =
        confirmed.clone().and(act(&LIST, Action::named("retire-list"))).leaves(&LIST, State::Withdrawn);
    let other =
        Edition { entries: edition(&[("", ""), ("Ida Range", "")]).entries.split_off(1), ..edition(&[]) };
    let delisted = confirmed.and(loading(other, false)).and(|facts: &Facts| note_delisting(facts, &HIT));
    for scenario in [renamed, retired, delisted.a_person_has(&HIT, "sanctions_delisted")] {
        scenario
            .when(request(&REFUND))
            .then(["PayoutHeld"])
            .and(doing("clear-hit"))
            .leaves(&REFUND, State::Open);
    }
}

#[test]
fn a_cleared_hit_returns_only_if_the_name_or_the_entry_changes() {
    let cleared = held().and(doing("clear-hit")).and(load(&[("EXAMPLE, Ada", ""), ("Ida Range", "")]));
    let cleared =
        cleared.and_given(holder_becomes("ADA EXAMPLE", Some("1970-01-01"))).when(screen()).then_nothing();
    cleared
        .clone()
        .and_given(holder_becomes("Adah Example", None))
        .when(screen())
        .then(["SanctionsHitRaised"]);
    cleared
        .and(load(&[("EXAMPLE, Ada", "1970"), ("Ida Range", "")]))
        .when(request(&REFUND))
        .then(["SanctionsHitRaisedAgain", "PayoutHeld"])
        .a_person_has(&HIT, "sanctions_hit");
}

#[test]
fn birth_dates_narrow_a_match_and_their_absence_clears_nothing() {
    for (born_on, listed, hits) in [
        (Some("1970-05-01"), "1970-01-05", true),
        (Some("1971-05-01"), "1970", true),
        (Some("1990-05-01"), "1970", false),
        (Some("1990-05-01"), "", true),
        (None, "1970", true),
        (Some("1967-03-05"), "0000-00-00", true),
        (Some("1967-03-05"), "1900-01-01", true),
        (Some("1967-03-05"), "9999-12-31", true),
        (Some("0001-01-01"), "1970", true),
        (Some("1900-01-01"), "1970", true),
        (Some("9999-12-31"), "1970", true),
    ] {
        let scenario = refund_issued().and_given(holder_becomes("Ada Example", born_on));
        let then = scenario.and(load(&[("Ada Example", listed)])).when(request(&REFUND));
        then.then(if hits { ["SanctionsHitRaised", "PayoutHeld"] } else { SENT });
    }
}

#[test]
fn the_name_on_the_account_is_screened_and_one_without_letters_waits() {
    let paying = |name: &str| {
        let account = Correction { holder: Some(name.into()), ..Correction::default() };
        let rejected = refund_issued().attempt(&REFUND, rejected("invalid_iban"));
        rejected.and(act(&REFUND, Action::retry(Some(account), false))).and(load(&[("Ida Range", "")]))
    };
    paying("I. Range").when(request(&REFUND)).then(["SanctionsHitRaised", "PayoutHeld"]);
    for name in ["???", "12345"] {
        paying(name).and(request(&REFUND)).a_person_has(&REFUND, "payee_not_screened");
    }
}

#[test]
fn a_list_that_has_shrunk_or_is_older_needs_a_person_s_word() {
    let dated = |count: usize, on: &str| Edition {
        generated_on: Some(day(on)),
        ..edition(&vec![("Ida Range", ""); count])
    };
    given([])
        .when(loading(dated(9, "2026-12-30"), false))
        .then(LOADED)
        .when(loading(dated(9, "2026-12-31"), false))
        .then(["SanctionsListRenewed"])
        .when(loading(dated(6, "2026-12-31"), false))
        .then_refused("ListShrunk")
        .when(loading(dated(9, "2026-12-29"), false))
        .then_refused("ListOutdated")
        .when(loading(dated(1, "2026-12-29"), true))
        .then(LOADED);
}
