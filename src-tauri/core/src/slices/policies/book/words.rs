//! The words that books use for a frequency, a status, a rail and a country.

use super::Status;
use crate::{
    domain::{country, policy::Frequency, rail::RailName},
    sheets::{key, quoted},
};

/// A bare number is refused: 12 may be twelve months or twelve times a year.
pub(super) fn frequency(text: &str) -> Result<Frequency, String> {
    match &*key(text) {
        "monthly" | "month" => Ok(Frequency::Monthly),
        "quarterly" | "quarter" => Ok(Frequency::Quarterly),
        "halfyearly" | "halfyear" | "semiannual" | "semiannually" | "sixmonthly" => Ok(Frequency::HalfYearly),
        "yearly" | "year" | "annual" | "annually" => Ok(Frequency::Yearly),
        _ => Err(unknown(text, "monthly, quarterly, half-yearly or yearly")),
    }
}

pub(super) fn status(text: &str) -> Result<Status, String> {
    match &*key(text) {
        "inforce" | "active" => Ok(Status::InForce),
        // Only a person cancels in cooling-off. What was cancelled elsewhere is merely not billed.
        "lapsed" | "inactive" | "cancelled" | "canceled" => Ok(Status::Lapsed),
        _ => Err(unknown(text, "in_force or lapsed")),
    }
}

pub(super) fn rail(text: &str) -> Result<RailName, String> {
    match &*key(text) {
        "sepadirectdebit" | "sepadd" => Ok(RailName::Sepa),
        name => name.parse().map_err(|_| unknown(text, "gateway, sepa or stripe")),
    }
}

pub(super) fn country(text: &str) -> Result<String, String> {
    country::code(text).map_err(|_| unknown(text, "the country's two letters, such as DE"))
}

fn unknown(text: &str, choices: &str) -> String {
    format!("{} is not known; write {choices}", quoted(text))
}
