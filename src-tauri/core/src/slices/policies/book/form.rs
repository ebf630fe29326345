//! A policy typed into a form, checked as a row of the book is.

use super::{columns::*, entry::Entry};
use crate::{
    domain::{Correction, Frequency},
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
    pub currency: Option<String>,
    pub frequency: Option<Frequency>,
    pub starts_on: Option<Date>,
    pub paid_until: Option<Date>,
    pub ends_on: Option<Date>,
    pub cooling_off_ends_on: Option<Date>,
    pub product: Option<String>,
    pub rail: Option<RailName>,
    /// The account, mandate, email and address.
    pub account: Correction,
}

impl NewPolicy {
    pub fn entry(&self) -> Result<Entry> {
        fn shown(value: &Option<impl ToString>) -> String {
            value.as_ref().map(ToString::to_string).unwrap_or_default()
        }
        let (account, address) = (&self.account, self.account.address.clone().unwrap_or_default());
        let fields = [
            (POLICY_ID, self.id.clone()),
            (HOLDER, self.holder.clone()),
            (PREMIUM, self.premium.clone()),
            (CURRENCY, shown(&self.currency)),
            (FREQUENCY, shown(&self.frequency)),
            (STARTS_ON, shown(&self.starts_on)),
            (PAID_UNTIL, shown(&self.paid_until)),
            (ENDS_ON, shown(&self.ends_on)),
            (COOLING_OFF_ENDS_ON, shown(&self.cooling_off_ends_on)),
            (PRODUCT, shown(&self.product)),
            (RAIL, shown(&self.rail)),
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
