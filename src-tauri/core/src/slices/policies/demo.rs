//! The demo's policyholders. Every name means "example" somewhere, and no bank has the code 00000000.

use super::book::NewPolicy;
use crate::{
    domain::{Correction, Frequency, PolicyId},
    rails::rehearsal::{Trouble, trouble},
    sheets::{TableWriter, Value},
    slice::demo::Stage,
};
use chrono::TimeDelta;
use engine::{Date, Money, Period, Result, Tag};
use std::path::Path;

pub const TROUBLE_PERCENT: i64 = 3;
const BOOK: std::ops::RangeInclusive<usize> = 10_001..=12_000;

const FIRST_NAMES: &str = "Ada Ben Cleo Dario Elif Finn Greta Hugo Ines Jonas Kaja Luca Mara Nils Olga Pavel Quinn \
    Rosa Sven Tara Umut Vera Wim Xenia Yann Zoë Amir Björn Chloé Dana Emil Freya Gino Hana Ivo Jana Kofi Léa Milo \
    Noor Otto Pia Rafael Sana Theo Ulla Viggo";
const LAST_NAMES: &str = "Example Sample Specimen Placeholder Muster Beispiel Exemple Voorbeeld Esempio Ejemplo \
    Exemplo Exempel Eksempel Esimerkki Przykład Příklad Példa Örnek Primer Exemplu Näide Piemērs Pavyzdys Sampla \
    Enghraifft Adibide Shembull Mfano Contoh Halimbawa Tauira";
/// Each with its least monthly premium, in cents.
const PRODUCTS: [(&str, i64); 5] =
    [("Home", 1800), ("Motor", 4200), ("Travel", 900), ("Life", 3500), ("Pet", 1400)];

pub fn id(number: usize) -> PolicyId {
    format!("P-{number}").parse().expect("a letter and a number make an id")
}

pub fn iban(account: usize) -> String {
    // The check digits are worked out over the account, followed by DE00 with its letters as numbers.
    format!("DE{:02}00000000{account:010}", 98 - (account as u64 * 1_000_000 + 131_400) % 97)
}

fn product(number: usize) -> (&'static str, Money) {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let (product, least) = PRODUCTS[random.usize(..PRODUCTS.len())];
    (product, Money::eur(least + random.i64(0..least / 5) * 10))
}

/// A monthly policy that follows from its number alone.
pub fn policy(number: usize, starts_on: Date) -> NewPolicy {
    let pick = |names: &'static str| {
        let names: Vec<&str> = names.split_whitespace().collect();
        names[number % names.len()]
    };
    let (product, monthly) = product(number);
    NewPolicy {
        id: id(number).to_string(),
        holder: format!("{} {}", pick(FIRST_NAMES), pick(LAST_NAMES)),
        premium: monthly.decimal(),
        starts_on: Some(starts_on),
        product: Some(product.into()),
        account: Correction {
            iban: Some(iban(number)),
            email: Some(format!("p{number}@example.com")),
            mandate_id: Some(format!("M-{number}")),
            mandate_signed_on: Some(starts_on - TimeDelta::days(150)),
            ..Correction::default()
        },
        ..NewPolicy::default()
    }
}

/// The first number from here on whose premium for a period, and the refund of it, meet exactly these troubles.
pub fn number_with(from: usize, period: Period, premium: Option<Trouble>, refund: Option<Trouble>) -> usize {
    let fits = |&number: &usize| {
        let payout = Tag::new("payout", &format!("refund-{}-{period}", id(number)));
        trouble(&id(number).collection(period), TROUBLE_PERCENT) == premium
            && trouble(&payout, TROUBLE_PERCENT) == refund
    };
    (from..).find(fits).expect("one number in some hundreds fits")
}

/// A monthly policy of the book that is years old, for each `nth` from 0 to 70.
pub fn regular(nth: usize) -> PolicyId {
    id(BOOK.start() + nth * 25)
}

/// Mostly old monthly policies. Two in 25 are quarterly or yearly, one is new, and one in 100 has lapsed.
pub fn write_book(stage: &Stage, path: &Path) -> Result<()> {
    let headers = "policy_id holder premium starts_on frequency product status cooling_off_ends_on iban email \
        mandate_id mandate_signed_on tax country";
    let mut book = TableWriter::create(path, "Book", &headers.split_whitespace().collect::<Vec<_>>())?;
    for number in BOOK {
        let mut random = fastrand::Rng::with_seed(!number as u64);
        let (frequency, is_new) = match number % 25 {
            5 => (Frequency::Quarterly, false),
            10 => (Frequency::Yearly, false),
            rest => (Frequency::Monthly, rest == 15),
        };
        let months_old = if is_new { random.i32(0..=1) } else { random.i32(5..60) };
        let starts_on = stage.overdue.plus(-months_old).day(random.u32(1..=28));
        let window = is_new.then(|| stage.today.max(starts_on) + TimeDelta::days(random.i64(2..30)));
        let NewPolicy { id, holder, account, .. } = policy(number, starts_on);
        let (product, monthly) = product(number);
        let premium = Money::eur(monthly.cents * i64::from(frequency.months()));
        let (country, tax_percent) = if number % 7 == 0 { ("NL", 21) } else { ("DE", 19) };
        let tax = (product != "Life").then(|| Money::eur(premium.cents * tax_percent / (100 + tax_percent)));
        let cells: [Value; 14] = [
            id.into(),
            holder.into(),
            premium.into(),
            starts_on.into(),
            frequency.to_string().into(),
            product.into(),
            if number % 100 == 20 { "lapsed" } else { "in_force" }.into(),
            window.into(),
            account.iban.into(),
            account.email.into(),
            account.mandate_id.into(),
            account.mandate_signed_on.into(),
            tax.into(),
            country.into(),
        ];
        book.row(&cells)?;
    }
    book.finish()
}
