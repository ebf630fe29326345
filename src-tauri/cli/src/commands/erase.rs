use crate::call::Call;
use owed_core::{domain::PolicyId, engine::Result, slices::erasure::Erased};

#[derive(clap::Args)]
pub struct Erase {
    /// The policies whose holders are erased
    #[arg(required_unless_present = "delete_copies", value_name = "POLICY")]
    policies: Vec<PolicyId>,
    /// Delete the copies of the store that Owed made in the data folder: its backups, and the file that a move left
    #[arg(long, conflicts_with = "policies")]
    delete_copies: bool,
}

impl Erase {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        if self.delete_copies {
            let deleted = call.confirming(async |confirmed| office.delete_copies(confirmed).await).await?;
            return call.answer(&deleted, |deleted| format!("Copies deleted: {}.", deleted.len()));
        }
        let erased = call.confirming(async |confirmed| office.erase(&self.policies, confirmed).await).await?;
        call.answer(&erased, in_words)
    }
}

pub fn in_words(erased: &Erased) -> String {
    let (records, files) = (erased.records_deleted, erased.bank_files_redacted);
    let done =
        format!("Erased. Records deleted: {records}. Stored bank files redacted: {files}. What remains:");
    let text = erased.remains.iter().fold(done, |text, remains| format!("{text}\n- {remains}"));
    if erased.copies.is_empty() {
        text
    } else {
        text + "\n`owed erase --delete-copies` deletes Owed's own copies."
    }
}
