//! Every kind of file that Owed writes passes `xmllint` against its ISO 20022 schema.

use crate::reference;
use owed_core::payments::bank::book::{Balance, Statement};
use owed_core::{
    domain::{Address, CREDITOR_IBAN, CREDITOR_ID, CREDITOR_NAME, Person, PolicyId, Record, TROUBLE_PERCENT},
    engine::{CENTS_MAX, Money, Period, Settings},
    payments::{Direction, Lease, Moment, Order, Rail, methods::MandateAmendment},
    rails::sepa::{
        Sepa,
        rehearsal_bank::Lodged,
        settings::{BIC, COUNTRY, INITIATOR_ID, STREET, TOWN},
    },
};
use std::{collections::BTreeSet, process::Command, sync::Arc};

const NAMES: [&str; 7] =
    ["Ada Example", "Ægir Müßig & Søn", "Пример Иванов", "例子 王", "مثال علي", "<![CDATA[\"]]>\u{7}x", "🙂"];

fn moment(rehearsal: bool) -> Moment {
    let mut settings = (Settings::default().with(&CREDITOR_NAME, &"Exämple & Söhne ".repeat(8)))
        .with(&CREDITOR_IBAN, "DE02120300000000202051")
        .with(&CREDITOR_ID, "DE98ZZZ09999999999")
        .with(&BIC, if rehearsal { "" } else { "BANKDEFFXXX" })
        .with(&STREET, &"Musterstraße 1 ".repeat(8))
        .with(&TOWN, "Köln")
        .with(&COUNTRY, "DE")
        .with(&INITIATOR_ID, if rehearsal { "" } else { "B00000000000" })
        .with(&TROUBLE_PERCENT, "50");
    settings.rehearsal = rehearsal;
    Moment { now: "2027-01-28T05:00:00Z".parse().unwrap(), settings: Arc::new(settings) }
}

fn order(number: usize, direction: Direction, moment: &Moment) -> Order {
    let policy: PolicyId = format!("{}{number}", "Ü_<&".repeat(number % 49)).parse().unwrap();
    let line = |text: &str| Some(text.repeat(1 + number % 20));
    let address = Address {
        street: line("Bärengasse 1"),
        postcode: line("8001"),
        town: line("Zürich"),
        country: Some("CH".into()),
    };
    let person = Person {
        holder: NAMES[number % NAMES.len()].repeat(1 + number % 11),
        iban: Some(["CH9300762011623852957", "DE89370400440532013000"][number % 2].parse().unwrap()),
        bic: (number % 4 != 3).then(|| "BANKCHZZ".parse().unwrap()),
        mandate_id: Some(format!("M/{number}")),
        mandate_signed_on: Some("2026-01-01".parse().unwrap()),
        address: Some(address.into()),
        ..Person::default()
    };
    Order {
        subject: policy.collection(Period::new(2027, 2)),
        direction,
        policy,
        attempt: 1,
        request: 9_999_999_000 + number as i64,
        requested_at: moment.now,
        due_at: moment.now,
        amount: Money::eur([1, 8500, CENTS_MAX][number % 3]),
        person: person.into(),
        account_changed: false,
        // Every combination of a mandate's amendments.
        amendment: (number % 16 > 0).then(|| {
            let original = |bit: usize, text: &str| (number & bit > 0).then(|| text.to_string());
            Box::new(MandateAmendment {
                original_mandate_id: original(1, "M/old"),
                original_creditor_id: original(2, "DE98ABC09999999999"),
                original_creditor_name: original(4, &"Ältere & Co ".repeat(11)),
                new_account: number & 8 > 0,
            })
        }),
        reference: None,
        earlier_reference: None,
        refunds_reference: None,
        lease: Lease::starting_now(),
    }
}

async fn files(moment: &Moment) -> Vec<String> {
    let directions = [Direction::Collect, Direction::PayOut];
    let orders: Vec<Order> = (0..400).map(|number| order(number, directions[number / 200], moment)).collect();
    let preparation = Sepa.prepare(&orders, moment).await;
    assert!(preparation.references.iter().all(Result::is_ok));
    preparation
        .container
        .into_iter()
        .map(|event| Record::of(&event.record.unwrap()).raw.clone().unwrap())
        .collect()
}

/// Gives the name of the schema that the file passed.
fn validated(xml: &str) -> String {
    let schema = &xml.split_once("tech:xsd:").unwrap().1[..15];
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, xml).unwrap();
    let mut xmllint = Command::new("xmllint");
    xmllint
        .args(["--noout", "--nonet", "--schema"])
        .arg(reference(&format!("rails/xsd/{schema}.xsd")))
        .arg(file.path());
    let outcome = xmllint.output().expect("xmllint is installed");
    assert!(outcome.status.success(), "{}", String::from_utf8_lossy(&outcome.stderr));
    schema.into()
}

#[tokio::test]
async fn debits_and_payouts_pass_their_schemas() {
    for rehearsal in [false, true] {
        let files = files(&moment(rehearsal)).await;
        assert_eq!(
            files.iter().map(|xml| validated(xml)).collect::<Vec<_>>(),
            ["pain.008.001.08", "pain.001.001.09"]
        );
        for xml in files {
            assert!(xml.is_ascii() && !xml.contains('&'));
            assert_eq!(xml.contains("REHEARSAL"), rehearsal);
            assert_eq!(xml.matches("<PstlAdr>").count(), 100 + 1);
            assert_eq!(xml.matches("<BICFI>BANKCHZZ").count(), 150);
        }
    }
}

#[tokio::test]
async fn the_rehearsal_bank_s_answers_pass_their_schemas() {
    let moment = moment(true);
    let mut schemas = BTreeSet::new();
    for xml in files(&moment).await {
        let (mut replies, bookings) = Lodged::read(xml.as_bytes()).unwrap().replies(&moment);
        let balance = Some(Balance { on: bookings[0].on, amount: Money::eur(-500) });
        let (account, currency) = ("DE02120300000000202051".into(), owed_core::engine::Currency::EUR);
        let head = Statement {
            account,
            currency,
            is_final: true,
            number: Some(1),
            opening: balance,
            closing: balance,
            first_day: None,
        };
        replies.push(owed_core::rails::sepa::rehearsal_bank::statement(&head, &bookings, moment.now));
        schemas.extend(replies.iter().map(|reply| validated(&reply.text)));
    }
    assert_eq!(Vec::from_iter(schemas), ["camt.053.001.08", "camt.054.001.08", "pain.002.001.10"]);
}
