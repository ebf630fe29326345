//! Trying this machine's links to the policy system.

use crate::{
    machine::FEED_INBOX,
    rails::policy_system::Signatures,
    slice::{Office, Operation},
    slices::{bank_files::folders::at, feeds::Folders, updates::ping},
};
use engine::{Result, off_thread};

impl Office {
    /// Writes to each folder and sends a `ping`. Gives a sentence for each thing that it has tried.
    pub async fn check_feeds(&self) -> Result<Vec<String>> {
        self.allow(Operation::Configure)?;
        let (machine, context) = (self.options.machine.clone(), self.executor.context().await?);
        let (now, is_rehearsal) = (context.now, context.settings.rehearsal);
        let mut tried = off_thread(move || {
            let (inbox, outbox) =
                (Folders::inbox(&machine, &context.settings)?, Folders::outbox(&machine, &context.settings)?);
            let mut tried = Vec::new();
            for (what, folder) in [("inbox", inbox), ("outbox", outbox)] {
                let Some(folder) = folder else { continue };
                at(&folder, tempfile::NamedTempFile::new_in(&folder))?;
                tried.push(format!("The {what} can be written to."));
            }
            let is_set = Signatures::of(&machine)?.are_set_up();
            tried.extend(is_set.then(|| "The secret of the policy system's webhooks is well formed.".into()));
            Ok(tried)
        })
        .await?;
        if let Some(receiver) = self.receiver.clone()? {
            let (id, body) = ping(now);
            receiver.deliver(&id, &body).await?;
            tried.push("The policy system accepted a ping.".into());
        }
        match (tried.is_empty(), is_rehearsal) {
            (true, true) => {
                Err(FEED_INBOX.refuse("is feed-in in a rehearsal's data folder. Make that folder first"))
            }
            (true, false) => {
                Err(FEED_INBOX
                    .refuse("is not set on this machine, nor is any other link to the policy system"))
            }
            (false, _) => Ok(tried),
        }
    }
}
