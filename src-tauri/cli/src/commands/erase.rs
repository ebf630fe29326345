//! `owed erase`

use crate::call::Call;
use owed_core::domain::{error::Result, ids::PolicyId};

#[derive(clap::Args)]
pub struct Erase {
    /// The policies whose holders are erased
    #[arg(required = true, value_name = "POLICY")]
    policies: Vec<PolicyId>,
}

impl Erase {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        let erased = call.confirming(async |confirmed| office.erase(&self.policies, confirmed).await).await?;
        call.answer(&erased, |erased| {
            let (records, files) = (erased.records_deleted, erased.bank_files_redacted);
            let done = format!(
                "Erased. Records deleted: {records}. Stored bank files redacted: {files}. What remains:"
            );
            erased.remains.iter().fold(done, |text, remains| format!("{text}\n- {remains}"))
        })
    }
}
