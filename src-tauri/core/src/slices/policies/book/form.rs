//! A policy typed into a form, checked as a row of the book is.

use super::{columns::*, entry::Entry};
use crate::{
    domain::{Correction, Frequency, PolicyId},
    sheets,
};
use engine::{Date, RailName, Result};
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase", default)]
pub struct NewPolicy {
    pub id: String,
    pub holder: String,
    /// Per instalment, as typed.
    pub premium: String,
    /// The part of the premium that is tax, as typed.
    pub tax: Option<String>,
    pub currency: Option<String>,
    pub frequency: Option<Frequency>,
    pub starts_on: Option<Date>,
    pub paid_until: Option<Date>,
    pub ends_on: Option<Date>,
    pub cooling_off_ends_on: Option<Date>,
    /// From 1 to 31, or `start`.
    pub collection_day: Option<String>,
    pub product: Option<String>,
    pub rail: Option<RailName>,
    pub born_on: Option<Date>,
    pub language: Option<String>,
    pub mandate_last_used_on: Option<Date>,
    /// The account, mandate, email and address.
    pub account: Correction,
}

impl NewPolicy {
    pub fn entry(&self) -> Result<Entry> {
        let (account, address) = (&self.account, self.account.address.clone().unwrap_or_default());
        let fields = [
            (POLICY_ID, self.id.clone()),
            (HOLDER, self.holder.clone()),
            (PREMIUM, self.premium.clone()),
            (TAX, shown(&self.tax)),
            (CURRENCY, shown(&self.currency)),
            (FREQUENCY, shown(&self.frequency)),
            (STARTS_ON, shown(&self.starts_on)),
            (PAID_UNTIL, shown(&self.paid_until)),
            (ENDS_ON, shown(&self.ends_on)),
            (COOLING_OFF_ENDS_ON, shown(&self.cooling_off_ends_on)),
            (COLLECTION_DAY, shown(&self.collection_day)),
            (PRODUCT, shown(&self.product)),
            (RAIL, shown(&self.rail)),
            (BORN_ON, shown(&self.born_on)),
            (LANGUAGE, shown(&self.language)),
            (MANDATE_LAST_USED_ON, shown(&self.mandate_last_used_on)),
            (IBAN, shown(&account.iban)),
            (BIC, shown(&account.bic)),
            (ACCOUNT_HOLDER, shown(&account.holder)),
            (EMAIL, shown(&account.email)),
            (MANDATE_ID, shown(&account.mandate_id)),
            (MANDATE_SIGNED_ON, shown(&account.mandate_signed_on)),
            (STRIPE_CUSTOMER, shown(&account.stripe_customer)),
            (STRIPE_PAYMENT_METHOD, shown(&account.stripe_payment_method)),
            (STREET, shown(&address.street)),
            (POSTCODE, shown(&address.postcode)),
            (TOWN, shown(&address.town)),
            (COUNTRY, shown(&address.country)),
        ];
        sheets::read_form(&fields)
    }
}

/// What changes in a known policy, as a row in a file of changes states it: what is empty stays as it is, and `(none)`
/// removes a value.
#[derive(Clone, Debug, Default, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase", default)]
pub struct NewTerms {
    pub premium: String,
    pub frequency: Option<Frequency>,
    pub effective_from: Option<Date>,
    pub starts_on: Option<Date>,
    pub paid_until: String,
    pub collection_day: String,
}

impl NewTerms {
    pub fn entry(&self, policy: &PolicyId) -> Result<Entry> {
        sheets::read_form(&[
            (POLICY_ID, policy.to_string()),
            (PREMIUM, self.premium.clone()),
            (FREQUENCY, shown(&self.frequency)),
            (EFFECTIVE_FROM, shown(&self.effective_from)),
            (STARTS_ON, shown(&self.starts_on)),
            (PAID_UNTIL, self.paid_until.clone()),
            (COLLECTION_DAY, self.collection_day.clone()),
        ])
    }
}

fn shown(value: &Option<impl ToString>) -> String {
    value.as_ref().map(ToString::to_string).unwrap_or_default()
}
