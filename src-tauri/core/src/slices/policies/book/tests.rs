use super::*;
use crate::{
    domain::Frequency,
    rails,
    sheets::{
        ReadOptions, RowFault,
        tests::{file, seeded},
    },
};
use engine::{Money, Tally};
use proptest::prelude::*;

const HEADER: &str = "policy_id,holder,premium,starts_on";
const IBAN: &str = "DE89370400440532013000";

fn book(text: &str) -> Book {
    Book::read(file(text).path(), &ReadOptions::default()).unwrap()
}

fn listing(headers: &str, cells: &str, last: Option<&Listing>) -> Listing {
    let book = book(&format!("{HEADER},{headers}\nP1,Ada Example,85.00,2027-01-01,{cells}"));
    assert_eq!(book.refused.faults, []);
    book.entries[0].listing(last).unwrap()
}

fn faults(book: &Book) -> Vec<String> {
    book.refused.faults.iter().map(RowFault::to_string).collect()
}

fn premiums(book: &Book) -> Tally {
    book.entries.iter().map(|entry| entry.premium(None).unwrap()).collect()
}

fn ids(book: &Book) -> Vec<&str> {
    book.entries.iter().map(|entry| entry.id.as_str()).collect()
}

#[test]
fn the_example_and_the_template_are_good_books() {
    let example = book(include_str!("../../../../../../examples/book.csv"));
    assert_eq!((example.refused.count, example.layout.ignored().count()), (0, 0));
    assert_eq!((premiums(&example).count, premiums(&example).amounts()), (12, "1482.20 EUR".into()));
    let headers: Vec<&str> = COLUMNS.iter().map(|column| column.name).collect();
    assert_eq!(include_str!("../../../../../../examples/template.csv").trim_end(), headers.join(","));
}

#[test]
fn a_row_becomes_terms_a_person_and_a_status() {
    let Listing { terms, person, status, .. } = listing(
        "Currency,Payment frequency,Status,Rail,IBAN,E-mail,City,Country,End date,Agent",
        "chf,Half Yearly,Lapsed,SEPA,de89 3704 0044 0532 0130 00,ada@example.com,Bern,Schweiz,9999-12-31,x",
        None,
    );
    assert_eq!((terms.premium().to_string(), terms.frequency), ("85.00 CHF".into(), Frequency::HalfYearly));
    assert_eq!((terms.rail, terms.ends_on, status), (Some(rails::sepa::NAME), None, Status::Lapsed));
    assert_eq!((person.iban.unwrap().as_str(), person.email.as_deref()), (IBAN, Some("ada@example.com")));
    assert_eq!(person.address.unwrap().country.as_deref(), Some("CH"));
}

#[test]
fn a_sparse_export_wipes_nothing_and_a_word_removes_a_value() {
    let headers = "currency,frequency,status,iban,ends_on,town";
    let full = listing(headers, &format!("JPY,yearly,lapsed,{IBAN},2030-01-01,Bern"), None);
    assert_eq!(listing("agent", "x", Some(&full)), full);
    assert_eq!(listing(headers, ",,,-,NULL,", Some(&full)), full);

    let cleared = listing(headers, ",,,(none),(None),(none)", Some(&full));
    assert_eq!((cleared.person.iban, cleared.person.address, cleared.terms.ends_on), (None, None, None));
}

#[test]
fn every_fault_of_a_row_is_named_and_the_good_rows_remain() {
    let book = book(&format!(
        "{HEADER},frequency,iban,ends_on,agent\nP2,Bo,5,2027-01-01\nP3,,x,2027-01-01,12,DE89370400440532013001\n\
         P4,Cy,5,2027-01-01,,,2026-01-01\nP5,Di,0,2027-01-01\nP6,Ed,85,50,2027-01-01,,,,x\nP1,Ada,7.50 CHF,2027-01-01"
    ));
    let places: Vec<_> =
        book.refused.faults.iter().map(|it| (it.line, it.column.as_deref().unwrap_or(""))).collect();
    assert_eq!(
        places,
        [
            (3, "premium"),
            (3, "frequency"),
            (3, "holder"),
            (3, "iban"),
            (4, "ends_on"),
            (5, "premium"),
            (6, "")
        ]
    );
    assert_eq!((book.refused.count, ids(&book)), (4, vec!["P1", "P2"]));
    assert_eq!(premiums(&book).totals, [Money::new(750, "CHF".parse().unwrap()), Money::eur(500)]);
    assert_eq!(book.layout.ignored().collect::<Vec<_>>(), ["agent"]);
}

#[test]
fn of_differing_rows_for_one_policy_none_is_taken() {
    let rows = ["007,A,5", "7,A,5", "P1,B,5", "P1,B,6", "P2,C,5", "P2,C,5", "P3,D,x", "P3,D,5"];
    let book = book(&format!("{HEADER}\n{}", rows.map(|row| format!("{row},2027-01-01\n")).concat()));
    assert_eq!((book.refused.count, ids(&book)), (7, vec!["P2"]));
    assert!(faults(&book)[0].starts_with("line 2, policy_id: \"007\" differs from \"7\" on line 3"));
    assert!(faults(&book)[3].starts_with("line 5, policy_id: \"P1\" is also on line 4"));
}

#[test]
fn a_file_that_is_wrong_throughout_lists_only_its_first_faults() {
    let book = book(&format!("{HEADER}\n{}", "P1,Ada,x,2027-01-01\n".repeat(1500)));
    assert_eq!((book.refused.count, book.refused.faults.len()), (1500, 1000));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn every_row_is_either_taken_or_refused(
        rows in prop::collection::vec(
            ("0?[pP][1-9]", "Ada|", "85|1\\.234|[0-9.]{1,5}", "2027-01-01|[0-9]{1,2}/2/2027", "[^,\"\r\n\0]{0,6}"),
            1..12,
        ),
        extra in prop::sample::select(&COLUMNS[4..]),
    ) {
        let lines: String = rows.iter().map(|(a, b, c, d, e)| format!("{a},{b},{c},{d},{e}\n")).collect();
        let book = book(&format!("{HEADER},{}\n{lines}", extra.name));
        prop_assert_eq!(book.entries.len() + book.refused.count as usize, rows.len());
        prop_assert!(book.entries.is_sorted_by(|one, other| one.id < other.id));
        for entry in &book.entries {
            let first = entry.listing(None).unwrap();
            prop_assert_eq!(entry.listing(Some(&first)).unwrap(), first);
        }
    }
}
