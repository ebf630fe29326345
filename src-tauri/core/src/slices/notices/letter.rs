//! A notice in the words that go out. It is kept like this, in an erasable record.

use super::{
    NoticeRefusal, content::Content, phrases, settings::home_country, template::Wording, topic::Topic,
};
use crate::{
    domain::{
        Address, CREDITOR_BIC, CREDITOR_COUNTRY, CREDITOR_IBAN, CREDITOR_NAME, CREDITOR_POSTCODE,
        CREDITOR_STREET, CREDITOR_TOWN, Language, PaymentReference, Person, PolicyId, Record, country,
    },
    slice::on_one_line,
};
use engine::{Context, Currency, Date, Money, Result, Settings};
use serde::{Deserialize, Serialize};

/// What EPC069-12 allows for the payee's name.
const PAYEE_CHARACTERS_MAX: usize = 70;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Letter {
    pub topic: Topic,
    pub language: Language,
    pub from: String,
    pub from_address: Vec<String>,
    pub date: Date,
    /// That day, the policy's id and its payment reference, in the letter's language.
    pub dated: String,
    pub policy: String,
    pub reference: String,
    /// The name, and as many lines of the postal address as are on file.
    pub to: Vec<String>,
    /// Only for one that went by email.
    pub email: Option<String>,
    pub subject: String,
    pub body: String,
    /// Each with its amount. The last is the total.
    pub items: Vec<(String, String)>,
    pub payment: Option<Payment>,
}

/// How to pay by transfer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase", rename = "LetterPayment")]
pub struct Payment {
    pub title: String,
    pub lines: Vec<(String, String)>,
    /// The text of its EPC QR code, which only euros can have.
    pub code: Option<String>,
    pub code_caption: String,
}

impl Letter {
    pub(super) fn write(context: &Context, content: &Content) -> Result<Self, NoticeRefusal> {
        let (settings, language) = (&*context.settings, content.language);
        let Wording { subject, body } = Wording::render(content.source, &content.values)?;
        let [street, postcode, town, country] =
            [CREDITOR_STREET, CREDITOR_POSTCODE, CREDITOR_TOWN, CREDITOR_COUNTRY]
                .map(|setting| Some(settings.text(&setting).to_owned()));
        let (address, home) =
            (content.person.address.as_deref().cloned().unwrap_or_default(), home_country(settings));
        let holder_s_country = address.country.clone().unwrap_or(home.into());
        Ok(Self {
            topic: content.topic,
            language,
            from: settings.text(&CREDITOR_NAME).into(),
            from_address: lines(Address { street, postcode, town, country }, &holder_s_country),
            date: context.today(),
            dated: language.day(context.today()),
            policy: format!("{} {}", language.of(phrases::POLICY), content.policy.id),
            to: [vec![on_one_line(&content.person.holder)], lines(address, home)].concat(),
            reference: format!(
                "{} {}",
                language.of(phrases::REFERENCE),
                PaymentReference::of(&content.policy.id)
            ),
            email: None,
            subject,
            body,
            items: content
                .items
                .iter()
                .map(|(label, amount)| (label.clone(), language.amount(*amount)))
                .collect(),
            payment: content
                .to_pay
                .and_then(|amount| Payment::of(settings, language, &content.policy.id, amount)),
        })
    }

    /// All below the subject, as plain text.
    pub fn text(&self) -> String {
        let listed = |lines: &[(String, String)]| -> String {
            lines.iter().map(|(label, value)| format!("{label}: {value}\n")).collect()
        };
        let mut parts = vec![self.body.clone()];
        if self.payment.is_some() && !self.from_address.is_empty() {
            parts[0] += &format!("{}\n", self.from_address.join(", "));
        }
        parts.extend((!self.items.is_empty()).then(|| listed(&self.items)));
        parts.extend(
            self.payment.iter().map(|payment| format!("{}\n{}", payment.title, listed(&payment.lines))),
        );
        parts.join("\n")
    }

    pub(super) fn record(&self) -> Record {
        Record::raw(serde_json::to_string(self).expect("a letter is plain data"))
    }

    pub(super) fn kept_in(record: Option<&Record>) -> Option<Self> {
        serde_json::from_str(record?.raw.as_deref()?).ok()
    }
}

pub(super) fn has_a_postal_address(person: &Person) -> bool {
    person.address.as_ref().is_some_and(|address| address.street.is_some() && address.town.is_some())
}

/// The country is named only to a reader in another.
fn lines(Address { street, postcode, town, country }: Address, seen_from: &str) -> Vec<String> {
    let town_first = matches!(country.as_deref(), Some("GB" | "IE" | "US" | "CA" | "AU" | "NZ"));
    let place = if town_first { [town, postcode] } else { [postcode, town] };
    let abroad = country.filter(|it| it != seen_from).map(|it| country::on_an_envelope(&it).to_owned());
    let lines = [street, Some(Vec::from_iter(place.into_iter().flatten()).join(" ")), abroad];
    lines.into_iter().flatten().map(|line| on_one_line(&line)).filter(|line| !line.is_empty()).collect()
}

fn in_fours(text: &str) -> String {
    Vec::from_iter(text.as_bytes().chunks(4).map(String::from_utf8_lossy)).join(" ")
}

impl Payment {
    /// `None` while the insurer has given no account.
    fn of(settings: &Settings, language: Language, policy: &PolicyId, amount: Money) -> Option<Self> {
        let [name, iban, bic] = [CREDITOR_NAME, CREDITOR_IBAN, CREDITOR_BIC].map(|it| settings.text(&it));
        let reference = PaymentReference::of(policy);
        let lines = [
            (language.of(phrases::PAYEE), name.into()),
            ("IBAN", in_fours(iban)),
            ("BIC", bic.into()),
            (language.of(phrases::AMOUNT), language.amount(amount)),
            (language.of(phrases::REFERENCE), reference.to_string()),
        ];
        // Version 002 in UTF-8. The empty line is the purpose, and nothing may follow the last.
        let payee = String::from_iter(name.chars().take(PAYEE_CHARACTERS_MAX));
        let code = format!(
            "BCD\n002\n1\nSCT\n{bic}\n{payee}\n{iban}\nEUR{}\n\n{}",
            amount.decimal(),
            reference.as_str()
        );
        (!iban.is_empty()).then(|| Self {
            title: language.of(phrases::HOW_TO_PAY).into(),
            lines: lines
                .into_iter()
                .filter(|it| !it.1.is_empty())
                .map(|(label, it)| (label.into(), it))
                .collect(),
            code: (amount.currency == Currency::EUR).then_some(code),
            code_caption: language.of(phrases::SCAN).into(),
        })
    }
}
