//! Owed's accounts, and what the insurer's chart calls them.

use crate::domain::{KnownRail, rail_named};
use engine::{Invalid, RailName, Setting, Settings, Shape};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, specta::Type)]
#[serde(try_from = "String", into = "String")]
#[specta(type = String)]
pub enum LedgerAccount {
    Receivable,
    Bank,
    /// What a rail has moved and the bank's statement has not shown, or the other way round.
    Transit(RailName),
    Unmatched,
    PayBacks,
    Premium,
    Tax,
    Charges,
    WriteOffs,
    Claims,
    BankFees,
    Elsewhere,
    Differences,
    OtherBusiness,
    Opening,
}

const fn mapping(key: &'static str, label: &'static str) -> Setting {
    Setting::new(key, "", Shape::Text(account_name), label)
}

pub const RECEIVABLE: Setting = mapping("ledger.receivable", "Receivables from policyholders");
pub const BANK: Setting = mapping("ledger.bank", "Bank account");
pub const TRANSIT: Setting = Setting::new(
    "ledger.transit",
    "",
    Shape::Text(names_by_rail),
    "Payments in transit, such as 1360, stripe=1361",
);
pub const UNMATCHED: Setting = mapping("ledger.unmatched", "Unmatched receipts");
pub const PAY_BACKS: Setting = mapping("ledger.pay-backs", "Receipts to pay back");
pub const PREMIUM: Setting = mapping("ledger.premium", "Premium income");
pub const TAX: Setting = mapping("ledger.tax", "Premium tax");
pub const CHARGES: Setting = mapping("ledger.charges", "Fees and other charges");
pub const WRITE_OFFS: Setting = mapping("ledger.write-offs", "Write-offs");
pub const CLAIMS: Setting = mapping("ledger.claims", "Claims paid");
pub const BANK_FEES: Setting = mapping("ledger.bank-fees", "Fees paid for returns");
pub const ELSEWHERE: Setting = mapping("ledger.elsewhere", "Settled outside Owed");
pub const DIFFERENCES: Setting = mapping("ledger.differences", "Payment differences");
pub const OTHER_BUSINESS: Setting = mapping("ledger.other-business", "Other business on the bank account");
pub const OPENING: Setting = mapping("ledger.opening", "Opening balances");

impl LedgerAccount {
    const PLAIN: [Self; 14] = {
        use LedgerAccount::*;
        [
            Receivable,
            Bank,
            Unmatched,
            PayBacks,
            Premium,
            Tax,
            Charges,
            WriteOffs,
            Claims,
            BankFees,
            Elsewhere,
            Differences,
            OtherBusiness,
            Opening,
        ]
    };

    pub fn setting(self) -> &'static Setting {
        match self {
            Self::Receivable => &RECEIVABLE,
            Self::Bank => &BANK,
            Self::Transit(_) => &TRANSIT,
            Self::Unmatched => &UNMATCHED,
            Self::PayBacks => &PAY_BACKS,
            Self::Premium => &PREMIUM,
            Self::Tax => &TAX,
            Self::Charges => &CHARGES,
            Self::WriteOffs => &WRITE_OFFS,
            Self::Claims => &CLAIMS,
            Self::BankFees => &BANK_FEES,
            Self::Elsewhere => &ELSEWHERE,
            Self::Differences => &DIFFERENCES,
            Self::OtherBusiness => &OTHER_BUSINESS,
            Self::Opening => &OPENING,
        }
    }

    fn name(self) -> &'static str {
        &self.setting().key["ledger.".len()..]
    }

    pub fn in_words(self) -> String {
        match self {
            Self::Transit(rail) => format!("In transit through {}", rail.in_words()),
            _ => self.setting().label.into(),
        }
    }
}

/// `receivable`, `transit:sepa`
impl fmt::Display for LedgerAccount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transit(rail) => write!(f, "{}:{rail}", self.name()),
            _ => f.write_str(self.name()),
        }
    }
}

impl FromStr for LedgerAccount {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let found = match text.strip_prefix("transit:") {
            Some(rail) => rail.parse().ok().map(Self::Transit),
            None => Self::PLAIN.into_iter().find(|account| account.name() == text),
        };
        found.ok_or_else(|| {
            let known = Self::PLAIN.map(Self::name).join(", ");
            Invalid::InvalidText(format!(
                "there is no account \"{text}\". Owed's are {known} and transit:RAIL"
            ))
        })
    }
}

impl TryFrom<String> for LedgerAccount {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        text.parse()
    }
}

impl From<LedgerAccount> for String {
    fn from(account: LedgerAccount) -> Self {
        account.to_string()
    }
}

fn account_name(typed: &str) -> Result<String, String> {
    let fits =
        typed.chars().count() <= 60 && !typed.contains(|c: char| c.is_control() || c == ',' || c == '=');
    fits.then(|| typed.into()).ok_or("must be one account's number or name, of 60 characters at most".into())
}

fn names_by_rail(typed: &str) -> Result<String, String> {
    let tidy = |part: &str| match part.split_once('=') {
        Some((_, name)) if name.trim().is_empty() => Err(format!("{} lacks its account", part.trim())),
        Some((rail, name)) => {
            let rail = rail_named(rail.trim()).map_err(|cause| format!("the word before = {cause}"))?;
            Ok(format!("{rail}={}", account_name(name.trim())?))
        }
        None => account_name(part.trim()),
    };
    let parts =
        typed.split(',').filter(|part| !part.trim().is_empty()).map(tidy).collect::<Result<Vec<_>, _>>()?;
    let mut rails = std::collections::BTreeSet::new();
    match parts.iter().all(|part| rails.insert(part.split_once('=').map(|(rail, _)| rail))) {
        true => Ok(parts.join(", ")),
        false => Err("gives one rail two accounts; write it as 1360, stripe=1361".into()),
    }
}

/// The insurer's chart, as it is mapped now. Entries are stored under Owed's names, so a mistake can be put right.
#[derive(Clone, Copy)]
pub struct Chart<'a>(pub &'a Settings);

impl<'a> Chart<'a> {
    pub fn mapped(self, account: LedgerAccount) -> Option<&'a str> {
        let text = self.0.text(account.setting());
        let LedgerAccount::Transit(rail) = account else { return Some(text).filter(|it| !it.is_empty()) };
        let own = text.split(", ").find_map(|part| part.strip_prefix(rail.as_str())?.strip_prefix('='));
        own.or_else(|| text.split(", ").find(|part| !part.is_empty() && !part.contains('=')))
    }

    /// Owed's own name, unless it is mapped.
    pub fn name(self, account: LedgerAccount) -> String {
        self.mapped(account).map_or_else(|| account.to_string(), Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rail_has_its_own_transit_account_or_the_common_one() {
        let settings = Settings::default().with(&TRANSIT, &TRANSIT.tidy(" Stripe = 1361,1360").unwrap());
        let name = |account: &str| Chart(&settings).name(account.parse().unwrap());
        assert_eq!(["transit:stripe", "transit:sepa", "bank"].map(name), ["1361", "1360", "bank"]);
        for typed in ["1360, 1361", "paypal=1361", "stripe=", "sepa=1, sepa=2"] {
            assert!(TRANSIT.tidy(typed).is_err(), "{typed}");
        }
    }
}
