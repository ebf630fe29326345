//! `owed verify` and `owed rebuild`

use crate::{call::Call, output::progress};
use owed_core::{engine::Result, views::verify::Verification};

#[derive(clap::Args)]
pub struct Verify {
    /// A head digest noted earlier, or its first 16 digits. Nothing up to it may have changed since
    #[arg(long, value_name = "DIGEST")]
    digest: Option<String>,
}

impl Verify {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        let verification = office.verify(self.digest.as_deref(), &progress("Verifying")).await?;
        call.answer(&verification, in_words)?;
        verification.finding.map_or(Ok(()), |finding| Err(finding.into()))
    }
}

fn in_words(checked: &Verification) -> String {
    if let Some(finding) = &checked.finding {
        return format!("The store does not verify. {}", finding.advice);
    }
    let mut lines = vec![
        format!("The digest chain is whole: {} events in {} commits.", checked.events, checked.commits),
        format!("The lists agree with a replay of the events: {} rows are open.", checked.listed_rows),
        "Nothing was sent twice, nothing owed has vanished, and everything is explained.".into(),
    ];
    if checked.paid_twice > 0 {
        lines.push(format!(
            "Payments that a rail made a second time, each with its case: {}.",
            checked.paid_twice
        ));
    }
    lines.extend(
        checked.noted_position.map(|position| format!("The noted digest is that of event {position}.")),
    );
    lines.push(format!("Head digest: {}", checked.head_digest));
    lines.join("\n")
}

pub async fn rebuild(call: &Call) -> Result<()> {
    call.office().await?.rebuild(&progress("Rebuilding")).await?;
    call.done("The lists were made anew from the events.")
}
