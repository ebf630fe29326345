//! A claim as a row of a file, or as a form.

use crate::{
    domain::{Address, Person, PolicyId, country},
    sheets::{self, Amount, Column, Holds, Registered, Row, RowFault, Signs, Words, usual},
};
use engine::{Currency, Result};
use serde::Deserialize;

const CLAIM_ID: usize = 0;
const POLICY_ID: usize = 1;
const AMOUNT: usize = 2;
const HOLDER: usize = 3;
const IBAN: usize = 4;
const CURRENCY: usize = 5;
const BIC: usize = 6;
const STREET: usize = 7;
const POSTCODE: usize = 8;
const TOWN: usize = 9;
const COUNTRY: usize = 10;
const STATUS: usize = 11;

const STATUSES: Words = &[
    (
        "approved",
        "accepted authorised authorized genehmigt freigegeben anerkannt approuve accepte goedgekeurd toegekend",
    ),
    (
        "not_to_pay",
        "rejected declined denied withdrawn cancelled open pending paid settled closed abgelehnt offen bezahlt \
                    refuse rejete paye afgewezen betaald",
    ),
];

pub const COLUMNS: &[Column] = &[
    Column::required(
        "claim_id",
        Holds::Id,
        "claim claimno claimnr claimnumber claimref claimreference schadennummer schadennr \
        schadensnummer sinistre numerodesinistre ndegdesinistre ndegsinistre schadenummer schadenr",
    ),
    usual::POLICY_ID,
    Column::required(
        "amount",
        Holds::Amount,
        "approvedamount payout payoutamount amounttopay betrag auszahlungsbetrag entschadigung \
        montant indemnite bedrag uitkering",
    )
    .decides_money(Signs::Rival("amountapproved netamount amountnet payable settlementamount")),
    Column::required(
        "holder",
        Holds::Text,
        "name accountholder payee beneficiary kontoinhaber empfanger zahlungsempfanger \
        beneficiaire titulaireducompte begunstigde rekeninghouder",
    ),
    Column::required("iban", Holds::Id, usual::IBAN_ALIASES).decides_money(Signs::Rival("iban")),
    usual::CURRENCY,
    usual::BIC,
    usual::STREET,
    usual::POSTCODE,
    usual::TOWN,
    usual::COUNTRY,
    Column::optional("status", Holds::Text, "claimstatus schadenstatus statut")
        .one_of(|| STATUSES)
        .decides_money(Signs::Header("status statut decision")),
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
        match row.word(STATUS).map_err(|fault| vec![fault])? {
            Some("approved") => {}
            None if row.header(STATUS).is_empty() => {}
            _ => {
                return Err(vec![
                    row.fault(STATUS, "the claim is not approved for payment, so leave its row out"),
                ]);
            }
        }
        let amount =
            row.currency(CURRENCY).and_then(|stated| row.needed(AMOUNT, row.amount(AMOUNT, stated)?));
        // A claim's id is held to the rules for a policy's.
        let id = row.required::<PolicyId>(CLAIM_ID).map(|id| id.to_string());
        match (id, row.required(POLICY_ID), amount, row.required(HOLDER), account(row)) {
            (Ok(id), Ok(policy), Ok((amount, currency)), Ok(holder), Ok(account)) => {
                let payee = Person { holder, ..account };
                Ok(Self { id, line: row.line(), policy, amount, currency, payee })
            }
            (id, policy, amount, holder, account) => {
                Err([id.err(), policy.err(), amount.err(), holder.err(), account.err()]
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

/// The payee, but for the name.
fn account(row: &Row<'_>) -> Result<Person, RowFault> {
    let (iban, bic) = (Some(row.required(IBAN)?), row.parsed(BIC, str::parse)?);
    let text = |column| row.text(column).map(|text| text.map(String::from));
    let (street, postcode, town) = (text(STREET)?, text(POSTCODE)?, text(TOWN)?);
    let address = Address { street, postcode, town, country: row.parsed(COUNTRY, country::code)? };
    let address = (address != Address::default()).then(|| address.into());
    Ok(Person { iban, bic, address, ..Person::default() })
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
    /// For an account outside the EEA.
    pub bic: String,
    pub address: Address,
}

impl NewClaim {
    pub fn claim(&self) -> Result<Claim> {
        let Self { claim_id, policy_id, amount, holder, iban, currency, bic, address } = self.clone();
        let fields = [
            (CLAIM_ID, claim_id),
            (POLICY_ID, policy_id),
            (AMOUNT, amount),
            (HOLDER, holder),
            (IBAN, iban),
            (CURRENCY, currency),
            (BIC, bic),
            (STREET, address.street.unwrap_or_default()),
            (POSTCODE, address.postcode.unwrap_or_default()),
            (TOWN, address.town.unwrap_or_default()),
            (COUNTRY, address.country.unwrap_or_default()),
        ];
        sheets::read_form(&fields)
    }
}
