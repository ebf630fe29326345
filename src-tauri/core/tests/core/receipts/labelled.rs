//! A seeded, model-labelled set of remittance texts as people type them. The book is dense, so nearly every slip of
//! the finger gives another holder's id, and few premiums are in use, so an amount proves little.

use super::*;
use fastrand::Rng;
use owed_core::{
    domain::PaymentReference,
    engine::{Event, Money},
    payments::receipt::{Destination, ReceiptEvent, remittance_in},
};
use std::{any::Any, collections::BTreeMap};

const POLICIES: usize = 900;
const GIVEN: [&str; 12] =
    ["Ada", "Björn", "Chloé", "Dario", "Elif", "Finn", "Greta", "Hugo", "Inès", "Jürgen", "Kaja", "Luca"];
const SYLLABLES: [&str; 12] =
    ["mus", "bei", "sam", "exa", "vor", "pro", "lör", "tek", "dum", "fik", "nul", "zed"];

struct Holder {
    id: String,
    given: &'static str,
    surname: String,
    iban: String,
    cents: i64,
}

/// Three numberings, of which the last is bare numbers that run through years and amounts.
fn holder(index: usize, dice: &mut Rng) -> Holder {
    let id = match (index % 3, index / 3) {
        (0, nth) => format!("P-{}", 10_200 + nth),
        (1, nth) => format!("HH/2024/{:05}", 300 + nth),
        (_, nth @ ..100) => format!("{}", 1980 + nth),
        (_, nth @ ..200) => format!("{}", 8400 + nth),
        (_, nth) => format!("{}", 20_269_900 + nth),
    };
    let surname = String::from_iter((0..3).map(|_| SYLLABLES[dice.usize(..SYLLABLES.len())]));
    let (given, cents) =
        (GIVEN[dice.usize(..GIVEN.len())], dice.choice([8500, 8500, 2027, 4250, 12_000, 3390]).unwrap());
    Holder {
        id,
        given,
        surname: surname[..1].to_uppercase() + &surname[1..],
        iban: own_iban(&format!("P{}", index + 2)),
        cents,
    }
}

fn typed(id: &str, dice: &mut Rng) -> String {
    let id = match dice.u32(..7) {
        0 => id.to_lowercase(),
        1 => id.replace(['-', '/'], ""),
        2 => id.replace(['-', '/'], " "),
        3 => id.replace('/', "-").replace("P-", ""),
        4 => id.replace("/00", "/").replace("P-10", "P 10 "),
        _ => id.into(),
    };
    let before = [
        "",
        "",
        "Policy ",
        "policy no. ",
        "Pol.",
        "VS-Nr. ",
        "Vertrag Nr.",
        "Police n° ",
        "polisnummer: ",
        "Ref ",
        "Beitrag ",
        "#",
    ];
    dice.choice(before).unwrap().to_owned() + &id
}

fn mistyped(text: &str, dice: &mut Rng) -> String {
    let mut typed = Vec::from_iter(text.chars());
    let at = typed.len() - 1 - dice.usize(..2);
    match dice.u32(..3) {
        0 if typed[at] != typed[at - 1] => typed.swap(at, at - 1),
        1 => _ = typed.remove(at),
        _ => {
            typed[at] =
                char::from_digit((typed[at].to_digit(10).unwrap_or(0) + dice.u32(1..10)) % 10, 10).unwrap()
        }
    }
    String::from_iter(typed)
}

fn among_other_words(text: &str, dice: &mut Rng) -> String {
    let before = [
        "",
        "",
        "",
        "Premium 2027-01 ",
        "Januar 2027 ",
        "EUR 85,00 ",
        "Rücklastschrift vom 04.01.2027 ",
        "Hausrat, ",
    ];
    let after = [
        "",
        "",
        "",
        " Jan 2027",
        " 01/2027",
        " 85.00 EUR",
        " due 20270104",
        ", thank you",
        " 20,27",
        " - 2026",
    ];
    [dice.choice(before).unwrap(), text, dice.choice(after).unwrap()].concat()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Label {
    /// It names this holder's policy and no other.
    Names,
    /// It is for this holder's policy, but does not name it rightly.
    MeantFor,
    /// No one policy may get it whole.
    ForAPerson,
}

/// The entry for a holder, and its label.
fn remittance(own: &Holder, other: &Holder, dice: &mut Rng) -> (String, Label) {
    let (name, elsewhere) =
        (format!("{} {}", own.given, own.surname), own_iban(&format!("P{}", dice.u32(10_000..90_000))));
    let (payer, iban, is_family) = match dice.u32(..20) {
        0..7 => (name, &own.iban, true),
        7..11 => {
            (format!("{}, {}", own.surname, own.given).to_uppercase().replace('Ö', "OE"), &own.iban, true)
        }
        11..14 => (name, &elsewhere, true),
        14..18 => (format!("Robin {}", own.surname), &elsewhere, true),
        _ => ("Robin Partner".into(), &elsewhere, false),
    };
    let reference = PaymentReference::of(&policy(&own.id)).to_string();
    let paid = if is_family {
        dice.choice([own.cents, own.cents, own.cents, own.cents, 4000, own.cents * 2]).unwrap()
    } else {
        own.cents
    };
    let (text, cents, label) = match dice.u32(..20) {
        0..2 => (reference, paid, Label::Names),
        2 => (reference.to_lowercase().replace(' ', ""), paid, Label::Names),
        3..13 => (typed(&own.id, dice), paid, Label::Names),
        // A stranger's slip onto a policy of the same premium leaves no trace that anybody could find.
        13 | 14 if is_family => (typed(&mistyped(&own.id, dice), dice), own.cents, Label::MeantFor),
        13..16 => (mistyped(&reference, dice), paid, Label::MeantFor),
        16 => ("Insurance premium".into(), paid, Label::MeantFor),
        17 | 18 => {
            let joint = dice.choice([" and ", ", ", " + ", " u. "]).unwrap();
            (format!("Policy {}{joint}{}", own.id, other.id), own.cents + other.cents, Label::ForAPerson)
        }
        _ => {
            let text = dice
                .choice([
                    "Invoice 8512",
                    "Rent 2027",
                    "INV-10234",
                    "Order 20270105",
                    "Refund 85.00",
                    "Dividend 2026",
                ])
                .unwrap();
            return (
                transfer(&Money::eur(paid).decimal(), "Example Trading", &elsewhere, text),
                Label::ForAPerson,
            );
        }
    };
    (transfer(&Money::eur(cents).decimal(), &payer, iban, &among_other_words(&text, dice)), label)
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn none_goes_to_the_wrong_policy_and_nine_in_ten_that_name_one_need_no_person() {
    let mut dice = Rng::with_seed(std::env::var("OWED_SEEDS").map_or(1, |seed| seed.parse().unwrap()));
    let holders = Vec::from_iter((0..POLICIES).map(|index| holder(index, &mut dice)));
    let row = |it: &Holder| {
        format!(
            "{},{} {},{},2027-01-01,transfer,{},,,\n",
            it.id,
            it.given,
            it.surname,
            Money::eur(it.cents).decimal(),
            it.iban
        )
    };
    let office = insurer_of(Database::Sqlite, &String::from_iter(holders.iter().map(row)), &[]).await;
    let set = Vec::from_iter(holders.iter().enumerate().map(|(index, own)| {
        remittance(own, &holders[(index + dice.usize(1..POLICIES)) % POLICIES], &mut dice)
    }));
    // The bank's own remark numbers them, in letters, so that it names no policy.
    let numbered = |(number, (entry, _)): (usize, &(String, Label))| {
        let number =
            String::from_iter(format!("{number:03}").bytes().map(|digit| char::from(digit - b'0' + b'a')));
        entry.replace("</Ntry>", &format!("<AddtlNtryInf>{number}</AddtlNtryInf></Ntry>"))
    };
    import(&office, &statement(&Vec::from_iter(set.iter().enumerate().map(numbered)))).await;

    let log = office.store().log(0, i64::MAX).await.unwrap();
    let booked = Vec::from_iter(log.iter().filter(|it| it.name == "BankMovementBooked"));
    let records = office.store().records(booked.iter().map(|it| it.position).collect()).await.unwrap();
    let number = |event: &&Event| {
        let record: &dyn Any = &**records[&event.position].as_ref().unwrap();
        remittance_in(record.downcast_ref()).unwrap().remark
    };
    let receipts = BTreeMap::from_iter(booked.iter().map(|it| (number(it), &it.subject)));
    let placed = BTreeMap::from_iter(log.iter().filter_map(|event| match event.get().unwrap()? {
        ReceiptEvent::ReceiptPlaced { to: Destination::Policy(id), .. } => {
            Some((&event.subject, id.as_str()))
        }
        _ => None,
    }));
    assert_eq!(receipts.len(), POLICIES);
    let (mut wrong, mut missed, mut naming) = (Vec::new(), Vec::new(), 0);
    for ((own, (entry, label)), receipt) in holders.iter().zip(&set).zip(receipts.into_values()) {
        let told = format!(
            "{} {} {} {label:?} {:?}: {}",
            own.id,
            own.surname,
            own.cents,
            placed.get(receipt),
            Vec::from_iter(
                entry
                    .split('<')
                    .filter_map(|it| it.split_once('>'))
                    .map(|it| it.1)
                    .filter(|it| !it.is_empty())
            )
            .join("|")
        );
        naming += usize::from(*label == Label::Names);
        match placed.get(receipt) {
            Some(id) if *id != own.id || *label == Label::ForAPerson => wrong.push(told),
            None if *label == Label::Names => missed.push(told),
            _ => {}
        }
    }
    eprintln!("{} of {naming} texts that name one policy were allocated unaided", naming - missed.len());
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(naming > 500 && missed.len() * 10 <= naming, "{missed:#?}");
}
