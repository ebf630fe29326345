//! Who a policyholder is and how they pay. All of it is personal data, so it lives in records, never in events.

use super::country;
use crate::sheets::TEXT_CHARACTERS_MAX;
use engine::{Date, Invalid, Result, past_day};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// An IBAN in upper case without spaces. `parse` checks it; a stored one was checked when it came in.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Iban(String);

impl Iban {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn country(&self) -> &str {
        self.0.get(..2).unwrap_or_default()
    }

    /// `DE89 •••• 3000`
    pub fn masked(&self) -> String {
        let tail = self.0.get(self.0.len().saturating_sub(4)..).unwrap_or_default();
        format!("{} •••• {tail}", self.0.get(..4).unwrap_or_default())
    }
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum IbanRefusal {
    #[error("the IBAN {0}")]
    InvalidIban(&'static str),
}
impl engine::Refusal for IbanRefusal {}

impl FromStr for Iban {
    type Err = IbanRefusal;

    fn from_str(text: &str) -> Result<Self, IbanRefusal> {
        use iban::ParseBaseIbanError as Base;
        use iban::ParseIbanError as Cause;
        let mut plain: String =
            text.chars().filter(|c| !c.is_whitespace() && !matches!(c, '-' | '.')).collect();
        plain.make_ascii_uppercase();
        let plain = plain.strip_prefix("IBAN").map_or(&*plain, |rest| rest.trim_start_matches(':'));
        let cause = match plain.parse::<iban::Iban>() {
            Ok(_) => return Ok(Self(plain.into())),
            Err(Cause::InvalidBaseIban { source: Base::InvalidChecksum }) => {
                "has wrong check digits: look for a mistyped or missing character"
            }
            Err(Cause::InvalidBaseIban { .. }) => "must be two letters, two digits and the account number",
            Err(Cause::InvalidBban(_)) => "has the wrong length or layout for its country",
            Err(Cause::UnknownCountry(_)) => "starts with an unknown country code",
        };
        Err(IbanRefusal::InvalidIban(cause))
    }
}

/// Masked, so that an IBAN cannot reach a log by way of `{:?}`.
impl fmt::Debug for Iban {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.masked())
    }
}

/// The code of an account's bank, in upper case without spaces. Banks outside the EEA are not found without it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Bic(String);

impl Bic {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Bic {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let bic = text.replace(char::is_whitespace, "").to_ascii_uppercase();
        let shaped = matches!(bic.len(), 8 | 11)
            && bic.bytes().all(|c| c.is_ascii_alphanumeric())
            && bic[4..6].bytes().all(|c| c.is_ascii_alphabetic());
        let cause = "a BIC has 8 or 11 letters and digits, of which the fifth and sixth are its country";
        shaped.then_some(Self(bic)).ok_or_else(|| Invalid::InvalidText(cause.into()))
    }
}

/// One plain address with a dot in its domain. Few servers take other letters than ASCII.
pub fn email_address(text: &str) -> Option<lettre::Address> {
    let plain = text.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"<>[]".contains(&byte));
    text.parse().ok().filter(|address: &lettre::Address| plain && address.domain().contains('.'))
}

/// The cause is worded to follow a field's name.
pub fn checked_email(text: &str) -> Result<String, &'static str> {
    email_address(text).map(|_| text.into()).ok_or("must be one address, such as ada@example.com")
}

/// A postal address. Banks outside the EEA need one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Address {
    pub street: Option<String>,
    pub postcode: Option<String>,
    pub town: Option<String>,
    /// Two capital letters.
    pub country: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Person {
    pub holder: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub born_on: Option<Date>,
    /// The name on the account, where it is not the policyholder's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account_holder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub iban: Option<Iban>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bic: Option<Bic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mandate_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mandate_signed_on: Option<Date>,
    /// The last day on which the mandate was used outside Owed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mandate_last_used_on: Option<Date>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stripe_customer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stripe_payment_method: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<Box<Address>>,
    /// As the book has it. It need not be one that Owed writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
}

impl Person {
    pub fn name_on_account(&self) -> &str {
        self.account_holder.as_deref().unwrap_or(&self.holder)
    }

    /// The BIC was that of the old account's bank, so it goes with the old account.
    pub fn set_iban(&mut self, iban: Option<Iban>) {
        if self.iban != iban {
            (self.iban, self.bic) = (iban, None);
        }
    }

    /// Whether money would come from and go to the same place.
    pub fn same_account(&self, other: &Self) -> bool {
        self.iban == other.iban
            && self.stripe_customer == other.stripe_customer
            && self.stripe_payment_method == other.stripe_payment_method
    }
}

/// What a person typed into an account form. A field left out or empty stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase", default)]
pub struct Correction {
    pub iban: Option<String>,
    pub bic: Option<String>,
    /// The name on the account.
    pub holder: Option<String>,
    pub email: Option<String>,
    pub mandate_id: Option<String>,
    pub mandate_signed_on: Option<Date>,
    pub stripe_customer: Option<String>,
    pub stripe_payment_method: Option<String>,
    pub address: Option<Address>,
}

impl Correction {
    /// Whether it gives an account, a mandate or a card, and not only a name or an address.
    pub fn names_a_method(&self) -> bool {
        let ids =
            [&self.iban, &self.bic, &self.mandate_id, &self.stripe_customer, &self.stripe_payment_method];
        self.mandate_signed_on.is_some() || ids.into_iter().flatten().any(|id| !id.trim().is_empty())
    }

    /// Refuses a mandate that is signed in the future. It is apart from [`Self::applied_to`] as it needs today's date.
    pub fn check_dates(&self, today: Date) -> Result<(), Invalid> {
        let signed_on = self.mandate_signed_on.map(|day| past_day(day, today)).transpose();
        signed_on.map(drop).map_err(|cause| invalid("the day on which the mandate was signed:", cause))
    }

    pub fn applied_to(&self, person: &Person) -> Result<Person> {
        let mut corrected = person.clone();
        if let Some(iban) = filled(&self.iban)? {
            corrected.set_iban(Some(iban.parse::<Iban>()?));
        }
        if let Some(bic) = filled(&self.bic)? {
            corrected.bic = Some(bic.parse()?);
        }
        if let Some(name) = filled(&self.holder)? {
            corrected.account_holder = (name != person.holder).then_some(name);
        }
        if let Some(email) = filled(&self.email)? {
            corrected.email = Some(checked_email(&email).map_err(|cause| invalid("the email", cause))?);
        }
        corrected.mandate_id = filled(&self.mandate_id)?.or(corrected.mandate_id);
        corrected.mandate_signed_on = self.mandate_signed_on.or(corrected.mandate_signed_on);
        corrected.stripe_customer = filled(&self.stripe_customer)?.or(corrected.stripe_customer);
        corrected.stripe_payment_method =
            filled(&self.stripe_payment_method)?.or(corrected.stripe_payment_method);
        if let Some(typed) = &self.address {
            let known = corrected.address.take().map(|address| *address).unwrap_or_default();
            let country = filled(&typed.country)?.map(|text| country::code(&text)).transpose();
            let address = Address {
                street: filled(&typed.street)?.or(known.street),
                postcode: filled(&typed.postcode)?.or(known.postcode),
                town: filled(&typed.town)?.or(known.town),
                country: country.map_err(|cause| invalid("the country", cause))?.or(known.country),
            };
            corrected.address = (address != Address::default()).then(|| address.into());
        }
        Ok(corrected)
    }
}

fn invalid(field: &str, cause: impl fmt::Display) -> Invalid {
    Invalid::InvalidText(format!("{field} {cause}"))
}

fn filled(field: &Option<String>) -> Result<Option<String>, Invalid> {
    match field.as_deref().map(str::trim) {
        None | Some("") => Ok(None),
        Some(text) if text.chars().count() > TEXT_CHARACTERS_MAX => {
            Err(Invalid::InvalidText(format!("a field is longer than {TEXT_CHARACTERS_MAX} characters")))
        }
        Some(text) => Ok(Some(text.into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_iban_is_read_as_people_type_it() {
        for typed in ["de89 3704 0044 0532 0130 00", "IBAN: DE89-3704-0044-0532-0130-00"] {
            assert_eq!(typed.parse::<Iban>().unwrap().as_str(), "DE89370400440532013000");
        }
    }

    #[test]
    fn a_mistyped_iban_is_refused_without_being_repeated() {
        let refusal = "DE89370400440532013001".parse::<Iban>().unwrap_err().to_string();
        assert!(refusal.contains("check digits") && !refusal.contains("3704"), "{refusal}");
    }
}
