use super::{matching::MatchReceipt, payers::remembered, *};
use crate::{
    domain::{
        LostAct, LostActs, PaymentReference, Person, PolicyEvent, PolicyFacts, PolicyId, Record,
        SettingsEvent, Terms, Verdict,
    },
    payments::{
        DiscrepancyEvent, LOST_ACTS, Payout, SENT_BEFORE_RESTORE, TransferFacts,
        bank::{
            book::{BookEvent, MovementKind},
            lines::Remittance,
        },
    },
    rails,
    scenario::*,
    slice::Action,
    slices::{account, policies::PolicyChange, runs::Start},
};
use engine::{Command, Decision, Event, Family, Role, Settings, store::Lane};

const DEBIT_S_TEXT: &str = "Premium 2027-01 policy P1";

fn nth(number: usize) -> Tag {
    Tag::new(KIND, &number.to_string())
}

fn from(name: &str, iban: &str, text: &str) -> Remittance {
    Remittance { name: name.into(), iban: iban.into(), text: text.into(), ..Remittance::default() }
}

fn ada(text: &str) -> Remittance {
    from("Ada Example", IBAN, text)
}

fn stranger(text: &str) -> Remittance {
    from("Pat Stranger", OTHER_IBAN, text)
}

fn movement(number: usize, cents: i64) -> Event {
    let (booked_on, amount, at) = (day("2027-01-04"), Money::eur(cents), time("2027-01-04 18:00"));
    let (account, import) = ("DE02".into(), "bankimport:1".into());
    BookEvent::BankMovementBooked { account, booked_on, amount, kind: MovementKind::Receipt, import, at }
        .on(&nth(number))
}

fn another(id: &str, holder: &str, iban: Option<&str>, cents: i64) -> Event {
    let person =
        Person { holder: holder.into(), iban: iban.and_then(|it| it.parse().ok()), ..Person::default() };
    let issued = PolicyEvent::PolicyIssued {
        terms: Terms { premium_cents: cents, ..terms() },
        window_closes_at: None,
    };
    issued.on(&Tag::new("policy", id)).with(Record::person(person))
}

impl Scenario {
    #[track_caller]
    fn receives(self, number: usize, cents: i64, from: Remittance) -> Self {
        let matching = |facts: &Facts| {
            MatchReceipt { subject: &nth(number), remembered: &remembered(facts)? }.decide(facts)
        };
        self.and_given([movement(number, cents).with(Record::from(&from))]).and(matching)
    }

    #[track_caller]
    fn has_balance(self, cents: i64) -> Self {
        assert_eq!(self.see(|facts| account::view(facts, &P1, None)).balance_cents, cents);
        self
    }

    fn next_month(self) -> Self {
        self.and_given([run_billed("2027-01")])
            .at("2027-02-01 06:00")
            .and(start("2027-02", Start::Automatic))
            .and(bill("2027-02"))
    }

    fn cents_of(&self, period: &str) -> i64 {
        self.row(&P1.collection(month(period))).amount.cents
    }

    fn placed(&self, number: usize) -> Vec<String> {
        let places = self.see(|facts| receipt(facts, &nth(number))).places.into_iter().filter(|it| it.1 != 0);
        places.map(|(to, cents)| format!("{cents} {}", to.in_words())).collect()
    }
}

fn returned() -> Scenario {
    premium_collected(terms())
        .and(rail_says(&PREMIUM, 1, returned_for_lack_of_funds()))
        .at("2027-01-04 19:00")
}

fn by_transfer() -> Scenario {
    premium_due(Terms { rail: Some(rails::transfer::NAME), ..terms() }).at("2027-01-04 19:00")
}

fn doing(number: usize, action: Action) -> impl Command {
    move |facts: &Facts| -> Result<Decision> {
        Decision::record(act(&nth(number), action.clone()).decide(facts)?.events)
    }
}

fn allocate(number: usize, policy: &str, cents: Option<i64>) -> impl Command + use<> {
    let name = if cents.is_some() { "split" } else { "allocate" };
    doing(number, Action { policy: Some(policy.into()), amount_cents: cents, ..Action::named(name) })
}

fn undo(number: usize) -> impl Command {
    doing(number, Action::named("undo"))
}

#[test]
fn a_transfer_that_quotes_a_returned_debit_pays_it_and_stops_its_retry() {
    let paid = returned()
        .receives(1, 8500, ada(DEBIT_S_TEXT))
        .leaves(&nth(1), State::Paid)
        .leaves(&PREMIUM, State::Paid);
    paid.has_balance(0)
        .at("2027-01-20 06:00")
        .when(request(&PREMIUM))
        .then_refused("PremiumCollectionNotOpen");
}

#[test]
fn after_a_short_payment_only_the_rest_is_collected() {
    let short = returned().receives(1, 4000, ada(DEBIT_S_TEXT)).has_balance(4500);
    assert_eq!(next_order(short, &PREMIUM).amount, Money::eur(4500));
}

#[test]
fn a_premium_that_is_paid_twice_pays_the_next_month() {
    let twice = returned()
        .receives(1, 8500, ada(DEBIT_S_TEXT))
        .receives(2, 8500, ada(DEBIT_S_TEXT))
        .has_balance(-8500);
    let february = Tag::from("collection:2027-02:P1");
    assert_eq!(twice.next_month().leaves(&february, State::Paid).has_balance(0).cents_of("2027-02"), 0);
}

#[test]
fn a_shortfall_of_up_to_one_euro_is_written_off() {
    returned().receives(1, 8400, ada("P1")).leaves(&PREMIUM, State::Paid).has_balance(0);
    returned().receives(1, 8399, ada("P1")).leaves(&PREMIUM, State::Retrying).has_balance(101);
}

#[test]
fn the_oldest_debt_is_paid_first_and_before_a_charge_that_is_not_billed_yet() {
    let charged = by_transfer().next_month().and(change(PolicyChange::Charge { amount_cents: 300 }));
    let paid = charged.receives(1, 10_000, ada("Premium 2027-02 policy P1")).has_balance(7300);
    assert_eq!((paid.cents_of("2027-01"), paid.cents_of("2027-02")), (0, 7000));
}

#[test]
fn a_debit_that_was_in_flight_meanwhile_leaves_a_credit_or_is_not_tried_again() {
    let crossed = premium_requested(terms()).receives(1, 8500, ada("P1"));
    assert_eq!(crossed.cents_of("2027-01"), 8500);
    crossed.clone().and(rail_says(&PREMIUM, 1, Verdict::Paid)).has_balance(-8500);
    crossed.and(rail_says(&PREMIUM, 1, no_funds())).leaves(&PREMIUM, State::Paid).has_balance(0);
}

#[test]
fn a_payer_by_transfer_is_late_like_any_other_and_no_processor_has_their_premium() {
    let row = by_transfer().row(&PREMIUM);
    assert_eq!((row.state, row.next, row.late_at), (State::Open, None, Some(time("2027-01-06 06:00"))));
    let held = by_transfer().and(change(PolicyChange::Hold)).next_month();
    held.leaves(&P1.collection(month("2027-02")), State::Held);
}

#[test]
fn the_payment_reference_decides_whoever_pays_and_whatever_else_they_hold() {
    let reference = PaymentReference::of(&P1).to_string();
    let book = by_transfer().and_given([another("P2", "Pat Stranger", Some(OTHER_IBAN), 1234)]);
    for text in [reference.clone(), format!("ref:{} 2027", reference.to_lowercase().replace(' ', ""))] {
        assert_eq!(
            book.clone().receives(1, 1234, stranger(&text)).placed(1),
            ["1234 a payment on policy P1"]
        );
    }
}

#[test]
fn an_account_decides_only_where_it_leaves_one_policy() {
    by_transfer().receives(1, 4000, ada("Thanks")).has_balance(4500);
    let two = by_transfer().and_given([another("H7", "Ada Example", Some(IBAN), 2000)]);
    two.clone().receives(1, 8500, ada("Thanks")).has_balance(0);
    two.receives(1, 4000, ada("Thanks")).a_person_has(&nth(1), SEVERAL_POLICIES);
    let couple = by_transfer().and_given([another("H7", "Ben Example", Some(IBAN), 2000)]);
    couple.receives(1, 8500, ada("Thanks")).a_person_has(&nth(1), SEVERAL_POLICIES);
}

#[test]
fn an_id_that_could_be_a_year_or_an_amount_needs_something_else_to_agree() {
    let book = by_transfer()
        .and_given([another("2027", "Cleo Sample", None, 3000), another("8500", "Dario Muster", None, 8500)]);
    for (cents, from, is_placed) in [
        (3000, stranger("Club fee 2027"), false),
        (8500, stranger("85.00 for January"), false),
        (1000, stranger("Policy 2027"), false),
        (3000, stranger("Policy 2027"), true),
        (1000, from("SAMPLE CLEO", "", "2027 insurance"), true),
    ] {
        assert_eq!(
            book.clone().receives(1, cents, from.clone()).placed(1).len(),
            usize::from(is_placed),
            "{from:?}"
        );
    }
}

#[test]
fn a_slip_of_the_finger_does_not_pay_a_neighbour_s_policy() {
    let book = by_transfer().and_given([another("P2", "Cleo Sample", None, 8500)]);
    let slipped = book.clone().receives(1, 8500, ada("Policy P2")).a_person_has(&nth(1), DOUBTFUL);
    let likely = slipped.see(|facts| likely_policies(facts, &nth(1)));
    assert_eq!(Vec::from_iter(likely.iter().map(|it| it.policy.as_str())), ["P1", "P2"]);
    book.receives(1, 8500, from("Ben Example", "", "Policy P2")).a_person_has(&nth(1), DOUBTFUL);
}

#[test]
fn a_receipt_for_two_policies_is_split_by_a_person_and_never_beyond_its_amount() {
    let both = by_transfer().and_given([another("P2", "Ada Example", None, 2000)]).receives(
        1,
        10_500,
        ada("P1 + P2"),
    );
    let part = both.a_person_has(&nth(1), SEVERAL_POLICIES).and(allocate(1, "P1", Some(8500))).has_balance(0);
    let part = part.when(allocate(1, "P2", Some(2001))).then_refused("MoreThanIsLeft");
    let part = part
        .when(allocate(1, "P9", None))
        .then_refused("UnknownId")
        .when(allocate(1, " ", None))
        .then_refused("PolicyRequired");
    part.and(allocate(1, "P2", None))
        .leaves(&nth(1), State::Paid)
        .when(allocate(1, "P1", None))
        .then_refused("NothingToPlace");
}

#[test]
fn undoing_an_allocation_makes_the_premium_and_its_shortfall_owed_again() {
    let undone =
        returned().receives(1, 8450, ada("P1")).and(undo(1)).a_person_has(&nth(1), UNDONE).has_balance(8500);
    assert_eq!(next_order(undone.clone(), &PREMIUM).amount, Money::eur(8500));
    undone.when(undo(1)).then_refused("NothingToUndo");
}

#[test]
fn undoing_takes_a_credit_first_and_what_a_later_month_used_goes_on_the_next() {
    let twice = returned().receives(1, 8500, ada("P1")).receives(2, 8500, ada("P1"));
    assert_eq!(twice.clone().and(undo(1)).has_balance(0).cents_of("2027-01"), 0);
    twice.next_month().and(undo(2)).has_balance(8500);
}

#[test]
fn a_payer_who_is_always_other_business_is_remembered_until_that_is_undone() {
    let always = Action { always: true, provider: Some("Stripe".into()), ..Action::named("provider-payout") };
    let known = by_transfer().receives(1, 90_000, stranger("Payout")).and(doing(1, always)).receives(
        2,
        8500,
        stranger("P1"),
    );
    assert_eq!(known.placed(2), ["8500 a payout from Stripe"]);
    known.and(undo(2)).receives(3, 100, stranger("Payout")).a_person_has(&nth(3), NO_POLICY);
}

#[test]
fn a_nameless_payer_is_not_remembered_and_sepa_is_no_provider() {
    let waiting = by_transfer().receives(1, 100, Remittance::default());
    let waiting = waiting
        .when(doing(1, Action { always: true, ..Action::named("other-business") }))
        .then_refused("PayerUnknown");
    waiting
        .when(doing(1, Action { provider: Some("sepa".into()), ..Action::named("provider-payout") }))
        .then_refused("NotAProvider");
}

#[test]
fn a_receipt_goes_back_to_the_account_that_sent_it_and_on_a_team_not_with_one_person() {
    let (payout, send_back) = (Payout::of_receipt(&nth(1), 1), || doing(1, Action::named("send-back")));
    let waiting = by_transfer().receives(1, 6000, stranger("Tennis"));
    waiting.clone().by("sam", &[Role::Staff]).when(send_back()).then_refused("NotAllowed");
    let ordered = waiting.and(send_back()).leaves(&nth(1), State::Done);
    assert_eq!(iban_of(&next_order(ordered.clone(), &payout)), OTHER_IBAN);
    let held = ordered.on_a_team().and(request(&payout)).a_person_has(&payout, "approval_receipt");
    let held = held.when(act(&payout, Action::named("approve"))).then_refused("SecondPersonRequired");
    let approved =
        held.by("ben", &[Role::Supervisor, Role::Worker]).and(act(&payout, Action::named("approve")));
    assert_eq!(next_order(approved, &payout).amount, Money::eur(6000));
}

#[test]
fn a_pay_back_can_be_called_off_only_until_it_has_left() {
    let payout = Payout::of_receipt(&nth(1), 1);
    let ordered =
        by_transfer().receives(1, 6000, stranger("Tennis")).and(doing(1, Action::named("send-back")));
    ordered.clone().and(undo(1)).leaves(&payout, State::Withdrawn).a_person_has(&nth(1), UNDONE);
    ordered.and(request(&payout)).when(undo(1)).then_refused("NothingToUndo");
}

#[test]
fn a_receipt_whose_pay_back_a_restore_has_lost_goes_nowhere_else_and_does_not_leave_twice() {
    let (payout, send_back) = (Payout::of_receipt(&nth(1), 1), || doing(1, Action::named("send-back")));
    let backed_up = by_transfer().receives(1, 6000, stranger("Tennis"));
    let gap = backed_up.clone().and(send_back());
    let acts = gap.events().filter(|it| it.subject == payout).filter_map(|it| LostAct::of(it).unwrap());
    let (since, at, through) = (time("2027-01-04 19:00"), time("2027-01-10 09:00"), month("2027-01"));
    let policy: PolicyId = nth(1).id().parse().unwrap();
    let case = Tag::new("discrepancy", &format!("{LOST_ACTS}-{policy}-1"));
    let lost = vec![LostActs { policy: policy.clone(), case: case.clone(), since, acts: acts.collect() }];
    let went_back = SettingsEvent::went_back(at, since, through, vec![], lost);
    let (about, reason) = (policy.tag(), Reason::new(LOST_ACTS));
    let found =
        DiscrepancyEvent::DiscrepancyFound { about, policy, reason, amount: Money::NONE, at, late_at: at };
    let entered_again = backed_up
        .at("2027-01-10 09:00")
        .and_given([
            went_back.on(&Settings::subject()),
            found.on(&case),
            SettingsEvent::BankFilesConfirmed { went_out: true }.on(&Settings::subject()),
        ])
        .when(allocate(1, "P1", None))
        .then_refused("PayBackLostInRestore")
        .when(doing(1, Action::named("other-business")))
        .then_refused("PayBackLostInRestore")
        .at("2027-06-01 09:00")
        .and(send_back());
    assert_eq!(entered_again.row(&case).lane, Lane::Closed);
    entered_again.and(request(&payout)).a_person_has(&payout, SENT_BEFORE_RESTORE);
}

#[test]
fn what_a_cancelled_policy_was_sent_waits_to_go_back() {
    let cancelled = by_transfer()
        .receives(1, 8500, ada("P1"))
        .and(cancel())
        .a_person_has(&nth(1), OF_A_CANCELLED_POLICY)
        .has_balance(0);
    let late = cancelled.receives(2, 8500, ada("P1")).a_person_has(&nth(2), POLICY_CLOSED);
    late.when(allocate(2, "P1", None)).then_refused("PolicyCannotTakeIt");
}

#[test]
fn a_credit_that_came_by_transfer_is_refunded_to_its_sender() {
    let (credit, payout) = (Tag::from("credit:P1-1"), Payout::of_receipt(&nth(1), 1));
    let ended = by_transfer()
        .receives(1, 10_000, from("Ben Example", OTHER_IBAN, "P1"))
        .and(change(PolicyChange::End { on: day("2027-01-31") }));
    let refunded = ended
        .and_given([run_billed("2027-01")])
        .and(act(&credit, Action::named("refund-credit")))
        .leaves(&credit, State::Done)
        .has_balance(0);
    let order = next_order(refunded, &payout);
    assert_eq!((order.amount, iban_of(&order)), (Money::eur(1500), OTHER_IBAN));
}

#[test]
fn a_transfer_that_a_person_has_recorded_as_settled_elsewhere_is_not_counted_again() {
    let stated = |cents| Action {
        amount_cents: cents,
        date: Some(day("2027-01-03")),
        reference: Some("R-7".into()),
        ..Action::named("settle")
    };
    let whole = returned()
        .when(act(&PREMIUM, stated(None)))
        .then(["PremiumSettlementStated", "PremiumSettledElsewhere"]);
    let note = whole.see(|facts| Ok(facts.record(whole.events().count() as i64)?.unwrap().note.clone()));
    assert_eq!(note.unwrap(), "The customer called (reference R-7)");
    whole.receives(1, 8500, ada("P1")).a_person_has(&nth(1), PERHAPS_COUNTED).has_balance(0);
    let part = returned()
        .when(act(&PREMIUM, stated(Some(8501))))
        .then_refused("MoreThanOwed")
        .and(act(&PREMIUM, stated(Some(4000))));
    assert_eq!(part.see(|facts| facts.transfer(&PREMIUM)).amount.cents, 4500);
    part.receives(1, 4000, ada("P1"))
        .a_person_has(&nth(1), PERHAPS_COUNTED)
        .receives(2, 4500, ada("P1"))
        .has_balance(0);
}

#[test]
fn a_sum_that_shrinks_after_it_was_placed_is_a_case_until_it_is_undone() {
    let shrunk = by_transfer()
        .receives(1, 8500, ada("P1"))
        .and_given([movement(1, -8500)])
        .a_person_has(&nth(1), PLACED_TWICE);
    shrunk.and(undo(1)).leaves(&nth(1), State::Withdrawn).has_balance(8500);
}

#[test]
fn an_account_does_not_decide_while_the_payer_holds_or_names_another_policy_that_waits_for_the_amount() {
    let own = by_transfer().and_given([another("H7", "Ada Example", Some(OTHER_IBAN), 8500)]);
    own.receives(1, 8500, from("Ada Example", OTHER_IBAN, "Beitrag Januar"))
        .a_person_has(&nth(1), SEVERAL_POLICIES);
    let spouse = by_transfer().and_given([another("H7", "Max Sample", Some(OTHER_IBAN), 8500)]);
    let max = |text| from("Max Sample", OTHER_IBAN, text);
    spouse
        .clone()
        .receives(1, 8500, max("Beitrag Januar Ada Example"))
        .a_person_has(&nth(1), SEVERAL_POLICIES);
    assert_eq!(spouse.receives(1, 8500, max("Beitrag Januar")).placed(1), ["8500 a payment on policy H7"]);
}

#[test]
fn one_id_with_the_amount_of_two_of_the_payer_s_policies_waits() {
    let two = by_transfer().and_given([another("H7", "Ada Example", Some(IBAN), 8500)]);
    two.receives(1, 17_000, ada("P1 beide")).a_person_has(&nth(1), SEVERAL_POLICIES);
}

#[test]
fn a_shortfall_is_written_off_too_when_the_transfer_comes_before_the_run_or_the_return() {
    let early = run_started(terms()).receives(1, 8450, ada("P1")).and(bill("2027-01")).has_balance(0);
    assert_eq!(early.cents_of("2027-01"), 0);
    let crossed =
        premium_requested(terms()).receives(1, 8450, ada("P1")).and(rail_says(&PREMIUM, 1, no_funds()));
    assert_eq!(crossed.clone().has_balance(0).cents_of("2027-01"), 0);
    assert_eq!(crossed.and(undo(1)).has_balance(8500).cents_of("2027-01"), 8500);
    let goodwill = premium_due(terms()).and(change(PolicyChange::Credit { amount_cents: 8450 }));
    assert_eq!(goodwill.cents_of("2027-01"), 50);
}
