//! `owed account`

use crate::{call::Call, output::table};
use owed_core::{
    domain::PolicyId,
    engine::{Date, Money, Result},
};

#[derive(clap::Args)]
pub struct Account {
    policy: PolicyId,
    /// As it stood at the end of this day
    #[arg(long, value_name = "DATE")]
    as_of: Option<Date>,
}

impl Account {
    pub async fn run(self, call: &Call) -> Result<()> {
        let statement = call.office().await?.account(&self.policy, self.as_of).await?;
        call.answer(&statement, |statement| {
            let money = |cents| Money::new(cents, statement.currency);
            let rows = statement.lines.iter().map(|line| {
                let amount = Money::new(line.amount_cents, line.currency);
                vec![line.date.to_string(), amount.to_string(), line.text.clone()]
            });
            let whose = match statement.balance_cents {
                0 => "",
                1.. => ", owed to the insurer",
                _ => ", owed to the holder",
            };
            let mut text = vec![
                table(&["date", ">amount", "what"], rows),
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
