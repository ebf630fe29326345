use crate::call::Call;
use owed_core::{engine::Result, slice::Office, slices::settings::StoreKind};

#[derive(clap::Args)]
pub struct Init {
    /// Make a rehearsal store: it can never reach real money, and its clock can be set
    #[arg(long)]
    rehearsal: bool,
}

impl Init {
    pub async fn run(self, call: &Call) -> Result<()> {
        let (kind, word) =
            if self.rehearsal { (StoreKind::Rehearsal, "rehearsal") } else { (StoreKind::Live, "live") };
        let office = Office::create(call.options()?, kind).await?;
        let zone = office.session().await?.time_zone;
        office.close().await;
        call.done(format!(
            "Created a {word} store in the time zone {zone}. It charges nobody until it has a schedule.\n\
             Next: owed policies import FILE, then owed runs schedule --from PERIOD --day DAY"
        ))
    }
}
