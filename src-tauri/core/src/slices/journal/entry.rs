//! One entry of the journal, and how it is stored.

use super::accounts::LedgerAccount;
use engine::{
    Date, Error, Money, Position, Result, Tag,
    store::{
        BETWEEN_FIELDS, BETWEEN_ROWS, Column,
        sql::{Connection, Value},
    },
};
use serde::{Deserialize, Serialize};

/// What an entry is for. A month's figures have a line for each.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    specta::Type,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EntryKind {
    OpeningBalance,
    Billed,
    Charged,
    Credited,
    Collected,
    Received,
    Returned,
    Refunded,
    WrittenOff,
    SettledElsewhere,
    Difference,
    Tax,
    Claim,
    Fee,
    PaymentsIn,
    PaymentsOut,
    TransferIn,
    OtherDebit,
    MissingStatement,
    ProviderPayout,
    OtherBusiness,
    PayBack,
}

impl EntryKind {
    pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;

    pub fn in_words(self) -> &'static str {
        match self {
            Self::OpeningBalance => "Brought in from before the first statement",
            Self::Billed => "Billed",
            Self::Charged => "Fees and other charges",
            Self::Credited => "Credited, waived or cancelled",
            Self::Collected => "Collected",
            Self::Received => "Received by transfer",
            Self::Returned => "Came back",
            Self::Refunded => "Refunded",
            Self::WrittenOff => "Written off",
            Self::SettledElsewhere => "Settled elsewhere",
            Self::Difference => "Differences left to their cases",
            Self::Tax => "Tax",
            Self::Claim => "Claims paid",
            Self::Fee => "Fees for returns",
            Self::PaymentsIn => "Owed's payments, booked in",
            Self::PaymentsOut => "Owed's payouts and returns, booked out",
            Self::TransferIn => "Transfers that came in",
            Self::OtherDebit => "Other debits",
            Self::MissingStatement => "Statements that never came",
            Self::ProviderPayout => "Paid out by the provider",
            Self::OtherBusiness => "Other business",
            Self::PayBack => "Receipts paid back",
        }
    }
}

/// What a tax entry is totalled by. An empty text means that the book gives none.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaxGroup {
    pub country: String,
    pub product: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// From 1, in the order of the events.
    pub number: i64,
    pub position: Position,
    pub date: Date,
    /// The day to which it belongs, if that day's month was closed by then.
    pub belongs_on: Option<Date>,
    pub debit: LedgerAccount,
    pub credit: LedgerAccount,
    /// Never below zero.
    pub amount: Money,
    pub kind: EntryKind,
    /// Empty if it concerns no policy.
    pub policy: String,
    /// On whose timeline its event stands.
    pub subject: Tag,
    /// The import of the bank's file that showed it.
    pub statement: Option<Tag>,
    pub text: String,
    pub tax: TaxGroup,
    /// The premium of which a tax entry is part. Below zero for a credit.
    pub taxed_cents: i64,
}

const COLUMNS: &str = "number, position, day, belongs_on, debit, credit, cents, currency, kind, policy, subject, statement, words, country, product, taxed_cents";

/// Columns joined into one text, which is read several times faster than rows.
pub(super) fn as_text(columns: &str) -> String {
    format!("string_agg({}, '{BETWEEN_ROWS}')", columns.replace(", ", &format!(" || '{BETWEEN_FIELDS}' || ")))
}

pub(super) fn parse_rows<T>(
    text: &str,
    parse: impl Fn(&mut dyn Iterator<Item = &str>) -> Option<T>,
) -> Result<Vec<T>> {
    let damaged =
        || Error::broken("JournalDamaged", "the journal cannot be read. `owed rebuild` makes it anew");
    text.split_terminator(BETWEEN_ROWS)
        .map(|row| parse(&mut row.split(BETWEEN_FIELDS)).ok_or_else(damaged))
        .collect()
}

/// The next field of a row.
pub(super) fn field<T: std::str::FromStr>(fields: &mut dyn Iterator<Item = &str>) -> Option<T> {
    fields.next()?.parse().ok()
}

pub(super) fn texts(owned: &[String]) -> Column<'_> {
    Column::Text(owned.iter().map(String::as_str).collect())
}

impl Entry {
    /// Those that meet a condition, in order.
    pub(super) async fn read(
        connection: &mut Connection,
        condition: &str,
        values: &[Value<'_>],
        limit: usize,
    ) -> Result<Vec<Self>> {
        let sql = format!(
            "SELECT {} FROM (SELECT * FROM journal WHERE {condition} ORDER BY number LIMIT {limit}) AS page",
            as_text(COLUMNS)
        );
        let mut entries = parse_rows(&connection.fetch_text(&sql, values).await?, |row| {
            Some(Self {
                number: field(row)?,
                position: field(row)?,
                date: field(row)?,
                belongs_on: field(row),
                debit: field(row)?,
                credit: field(row)?,
                amount: Money::new(field(row)?, field(row)?),
                kind: field(row)?,
                policy: field(row)?,
                subject: row.next()?.into(),
                statement: row.next().filter(|it| !it.is_empty()).map(Tag::from),
                text: field(row)?,
                tax: TaxGroup { country: field(row)?, product: field(row)? },
                taxed_cents: field(row)?,
            })
        })?;
        entries.sort_by_key(|entry| entry.number);
        Ok(entries)
    }

    pub(super) async fn write(connection: &mut Connection, entries: &[Self]) -> Result<()> {
        let numbers = |of: fn(&Self) -> i64| Column::Int(entries.iter().map(of).collect());
        let text = |of: fn(&Self) -> &str| Column::Text(entries.iter().map(of).collect());
        let written = |of: fn(&Self) -> String| Vec::from_iter(entries.iter().map(of));
        let (days, belongs) = (
            written(|it| it.date.to_string()),
            written(|it| it.belongs_on.map(|day| day.to_string()).unwrap_or_default()),
        );
        let (debits, credits) = (written(|it| it.debit.to_string()), written(|it| it.credit.to_string()));
        let columns = [
            numbers(|it| it.number),
            numbers(|it| it.position),
            texts(&days),
            texts(&belongs),
            texts(&debits),
            texts(&credits),
            numbers(|it| it.amount.cents),
            text(|it| it.amount.currency.code()),
            text(|it| it.kind.into()),
            text(|it| &it.policy),
            text(|it| it.subject.as_str()),
            text(|it| it.statement.as_ref().map_or("", Tag::as_str)),
            text(|it| &it.text),
            text(|it| &it.tax.country),
            text(|it| &it.tax.product),
            numbers(|it| it.taxed_cents),
        ];
        connection.over_rows(&format!("INSERT INTO journal ({COLUMNS}) {{rows}}"), &columns).await.map(drop)
    }
}
