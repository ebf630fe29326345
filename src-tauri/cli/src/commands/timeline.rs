use crate::{
    call::Call,
    output::{table, time},
};
use owed_core::{
    engine::Result,
    views::timeline::{EntryMoney, Way},
};

#[derive(clap::Args)]
pub struct Timeline {
    /// Such as P-1001, 2027-01 or collection-P-1001-2027-01
    id: String,
}

impl Timeline {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        let (entries, zone) =
            (office.timeline(&office.subject(&self.id).await?).await?, office.zone().await?);
        call.answer(&entries, |entries| {
            let rows = entries.iter().map(|entry| {
                let who = entry
                    .automation
                    .as_ref()
                    .map_or(entry.actor.clone(), |automation| format!("Owed ({automation})"));
                let what = entry
                    .note
                    .as_ref()
                    .map_or(entry.text.clone(), |note| format!("{} \"{note}\"", entry.text));
                let money = match entry.money {
                    Some(EntryMoney { way: Way::In, amount }) => format!("+{amount}"),
                    Some(EntryMoney { way: Way::Out, amount }) => format!("-{amount}"),
                    Some(EntryMoney { way: Way::Closed, .. }) | None => String::new(),
                };
                vec![time(zone, entry.at), money, who, what]
            });
            table(&["when", "money", "who", "what"], rows)
        })
    }
}
