//! A policy's account as a file, to send to its holder or an auditor.

use super::Statement;
use crate::{
    domain::{PolicyId, SubjectIds},
    sheets::{TableWriter, Value},
    slice::Office,
};
use engine::{Date, Money, Result, off_thread};
use std::path::Path;

const HEADERS: [&str; 10] = [
    "policy_id",
    "date",
    "kind",
    "text",
    "cover_from",
    "cover_to",
    "amount",
    "balance",
    "currency",
    "reference",
];

impl Office {
    /// Writes xlsx if the name ends so, and otherwise CSV. What waits for an admin is no part of it.
    pub async fn export_account(
        &self,
        policy: &PolicyId,
        as_of: Option<Date>,
        path: &Path,
    ) -> Result<Statement> {
        let statement = self.account(policy, as_of).await?;
        let mut table = TableWriter::create(path, "Statement", &HEADERS)?;
        for line in &statement.lines {
            let cells: [Value; HEADERS.len()] = [
                policy.as_str().into(),
                line.date.into(),
                line.kind.to_string().into(),
                line.text.as_str().into(),
                line.cover.map(|cover| cover.from).into(),
                line.cover.map(|cover| cover.to).into(),
                Money::new(line.amount_cents, line.currency).into(),
                Money::new(line.balance_cents, line.currency).into(),
                line.currency.to_string().into(),
                line.subject.id().into(),
            ];
            table.row(&cells)?;
        }
        off_thread(|| table.finish()).await.map(|()| statement)
    }
}
