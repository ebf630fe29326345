//! The alert of a machine that cannot use the store at all, and so cannot agree with others on who sends it.

use crate::{machine::ALERT_URL, rails::alerts::Hook, slice::Options};
use engine::{Error, Result, create_private_folder, folder_of};
use std::{fs, path::PathBuf};

pub struct LoneAlert {
    /// Holds what was said, so that a worker that is started again and again says it once.
    note: PathBuf,
    told: Option<String>,
}

impl LoneAlert {
    pub fn of(options: &Options) -> Self {
        let note = options.machine.data_dir().join("alerted");
        Self { told: fs::read_to_string(&note).ok(), note }
    }

    pub async fn raise(&mut self, hook: &Hook, signature: &str, cause: &Error) -> Result<()> {
        if self.told.is_none() {
            let host = whoami::hostname().unwrap_or_default();
            let text = format!("The worker on {host} cannot work: {}.", cause.message.trim_end_matches('.'));
            hook.say(&format!("{signature}: {text}")).await?;
            // A data folder that cannot be written costs only a repeat.
            _ = create_private_folder(folder_of(&self.note)).and_then(|()| fs::write(&self.note, &text));
            self.told = Some(text);
        }
        Ok(())
    }

    pub async fn call_off(&mut self, hook: &Hook, signature: &str) -> Result<()> {
        if let Some(text) = &self.told {
            hook.say(&format!("{signature}: No longer so: {text}")).await?;
            _ = fs::remove_file(&self.note);
            self.told = None;
        }
        Ok(())
    }
}

impl Options {
    /// For a worker that could not even start.
    pub async fn alert_to(&self, cause: &Error) -> Result<()> {
        let Some(hook) = Hook::configured(&self.machine, &ALERT_URL)? else { return Ok(()) };
        LoneAlert::of(self).raise(&hook, "Owed", cause).await
    }
}
