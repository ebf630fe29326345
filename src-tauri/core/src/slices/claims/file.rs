//! A claim as a row of a file, or as a form.

use crate::{
    domain::{account::Person, error::Result, ids::PolicyId, money::Currency},
    sheets::{self, Amount, Column, Holds, Registered, Row, RowFault},
};
use serde::Deserialize;

const CLAIM_ID: usize = 0;
const POLICY_ID: usize = 1;
const AMOUNT: usize = 2;
const HOLDER: usize = 3;
const IBAN: usize = 4;
const CURRENCY: usize = 5;

pub const COLUMNS: &[Column] = &[
    Column::required("claim_id", Holds::Id, "claim claimno claimnr claimnumber claimref claimreference"),
    Column::required(
        "policy_id",
        Holds::Id,
        "policy policyno policynr policynumber policyref policyreference",
    ),
    Column::required("amount", Holds::Amount, "approvedamount payout payoutamount amounttopay"),
    Column::required("holder", Holds::Text, "name accountholder payee beneficiary"),
    Column::required("iban", Holds::Id, "ibanno ibannumber accountiban"),
    Column::optional("currency", Holds::Text, "ccy curr currencycode"),
];

#[derive(Debug)]
pub struct Claim {
    pub id: String,
    pub line: u32,
    pub policy: PolicyId,
    pub amount: Amount,
    /// The policy's, if not given.
    pub currency: Option<Currency>,
    pub payee: Person,
}

impl Registered for Claim {
    const COLUMNS: &'static [Column] = COLUMNS;

    fn read(row: &Row<'_>) -> Result<Self, Vec<RowFault>> {
        let amount =
            row.currency(CURRENCY).and_then(|stated| row.needed(AMOUNT, row.amount(AMOUNT, stated)?));
        // A claim's id is held to the rules for a policy's.
        let id = row.required::<PolicyId>(CLAIM_ID).map(|id| id.to_string());
        match (id, row.required(POLICY_ID), amount, row.required(HOLDER), row.required(IBAN)) {
            (Ok(id), Ok(policy), Ok((amount, currency)), Ok(holder), Ok(iban)) => {
                let payee = Person { holder, iban: Some(iban), ..Person::default() };
                Ok(Self { id, line: row.line(), policy, amount, currency, payee })
            }
            (id, policy, amount, holder, iban) => {
                Err([id.err(), policy.err(), amount.err(), holder.err(), iban.err()]
                    .into_iter()
                    .flatten()
                    .collect())
            }
        }
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn line(&self) -> u32 {
        self.line
    }

    fn repeats(&self, other: &Self) -> bool {
        (&self.id, &self.policy, self.amount, self.currency, &self.payee)
            == (&other.id, &other.policy, other.amount, other.currency, &other.payee)
    }
}

/// As typed.
#[derive(Clone, Debug, Default, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase", default)]
pub struct NewClaim {
    pub claim_id: String,
    pub policy_id: String,
    pub amount: String,
    /// The name on the account.
    pub holder: String,
    pub iban: String,
    /// The policy's, if empty.
    pub currency: String,
}

impl NewClaim {
    pub fn claim(&self) -> Result<Claim> {
        let Self { claim_id, policy_id, amount, holder, iban, currency } = self.clone();
        let fields = [
            (CLAIM_ID, claim_id),
            (POLICY_ID, policy_id),
            (AMOUNT, amount),
            (HOLDER, holder),
            (IBAN, iban),
            (CURRENCY, currency),
        ];
        sheets::read_form(&fields)
    }
}
