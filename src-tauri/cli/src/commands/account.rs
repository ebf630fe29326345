//! `owed account`

use crate::{call::Call, output::table};
use owed_core::{
    domain::PolicyId,
    engine::{Date, Money, Result},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Account {
    policy: PolicyId,
    /// As it stood at the end of this day
    #[arg(long, value_name = "DATE")]
    as_of: Option<Date>,
    /// Write it to this .xlsx or .csv file too
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

impl Account {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        let statement = match &self.export {
            Some(path) => office.export_account(&self.policy, self.as_of, path).await?,
            None => office.account(&self.policy, self.as_of).await?,
        };
        call.answer(&statement, |statement| {
            let money = |cents| Money::new(cents, statement.currency);
            let rows = statement.lines.iter().map(|line| {
                let [amount, balance] = [line.amount_cents, line.balance_cents]
                    .map(|cents| Money::new(cents, line.currency).to_string());
                let cover = line.cover.map(|cover| format!("{} to {}", cover.from, cover.to));
                vec![line.date.to_string(), amount, balance, cover.unwrap_or_default(), line.text.clone()]
            });
            let whose = match statement.balance_cents {
                0 => "",
                1.. => ", owed to the insurer",
                _ => ", owed to the holder",
            };
            let mut text = vec![
                table(&["date", ">amount", ">balance", "cover", "what"], rows),
                format!("\nBalance: {}{whose}", money(statement.balance_cents)),
            ];
            text.extend(statement.paid_until.map(|day| format!("Paid until: {day}")));
            text.extend(
                statement.undecided.iter().map(|it| {
                    format!("For an admin to decide: {} for the cover {}", money(it.cents), it.cover)
                }),
            );
            text.join("\n")
        })
    }
}
