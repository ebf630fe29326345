//! The words that books use for a frequency, a status, a rail and a country.

use super::Status;
use crate::{
    domain::{policy::Frequency, rail::RailName},
    sheets::{key, quoted},
};

/// The SEPA countries and a few more, by code and then by English and native name.
const COUNTRIES: &str = "AD andorra,AL albania,AT austria osterreich,AU australia,BE belgium belgie belgique,\
    BG bulgaria,CA canada,CH switzerland schweiz suisse svizzera,CY cyprus,CZ czechia czechrepublic,\
    DE germany deutschland,DK denmark danmark,EE estonia eesti,ES spain espana,FI finland suomi,FR france,\
    GB uk unitedkingdom greatbritain,GI gibraltar,GR greece,HR croatia hrvatska,HU hungary,IE ireland,\
    IS iceland,IT italy italia,LI liechtenstein,LT lithuania,LU luxembourg,LV latvia,MC monaco,MD moldova,\
    ME montenegro,MK northmacedonia,MT malta,NL netherlands thenetherlands nederland,NO norway norge,\
    PL poland polska,PT portugal,RO romania,RS serbia,SE sweden sverige,SI slovenia,SK slovakia,SM sanmarino,\
    US usa unitedstates,VA vaticancity";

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
    let name = key(text);
    let is_code = name.len() == 2 && name != "uk" && name.bytes().all(|byte| byte.is_ascii_alphabetic());
    if is_code {
        return Ok(name.to_ascii_uppercase());
    }
    let known = COUNTRIES.split(',').find(|names| names.split(' ').any(|known| known == name));
    known.map(|names| names[..2].into()).ok_or_else(|| unknown(text, "the country's two letters, such as DE"))
}

fn unknown(text: &str, choices: &str) -> String {
    format!("{} is not known; write {choices}", quoted(text))
}
