//! The folders that are shared with the policy system.

use crate::{
    machine::{FEED_INBOX, FEED_OUTBOX, Machine},
    slices::bank_files::{self, folders::reach},
};
use engine::{Result, Settings, Tag};
use std::path::{Path, PathBuf};

/// File systems allow 255 bytes for a name, and a kept file's starts with its feed's.
const NAME_BYTES_MAX: usize = 200;

#[derive(Clone, Debug)]
pub struct Folders {
    pub inbox: Option<PathBuf>,
    pub outbox: Option<PathBuf>,
}

impl Folders {
    /// A rehearsal store keeps to its own data folder. It uses both folders once somebody has made either.
    pub fn of(machine: &Machine, settings: &Settings) -> Self {
        if !settings.rehearsal {
            return Self { inbox: machine.folder(&FEED_INBOX), outbox: machine.folder(&FEED_OUTBOX) };
        }
        let [inbox, outbox] = ["feed-in", "feed-out"].map(|name| machine.data_dir().join(name));
        let in_use = inbox.exists() || outbox.exists();
        Self { inbox: in_use.then_some(inbox), outbox: in_use.then_some(outbox) }
    }

    /// The inbox, once it has been reached.
    pub fn inbox(machine: &Machine, settings: &Settings) -> Result<Option<PathBuf>> {
        let Self { inbox: Some(inbox), outbox } = Self::of(machine, settings) else { return Ok(None) };
        reach(machine, &inbox)?;
        // Owed would take its own status files, or the bank's files, for a feed.
        let (bank, real) =
            (bank_files::Folders::of(machine, settings), |path: &Path| path.canonicalize().ok());
        if [outbox, bank.inbox, bank.outbox].iter().flatten().any(|other| real(other) == real(&inbox)) {
            return Err(FEED_INBOX
                .refuse("must be a folder of its own, apart from the outbox and the bank's folders"));
        }
        Ok(Some(inbox))
    }

    /// The outbox, once it has been reached.
    pub fn outbox(machine: &Machine, settings: &Settings) -> Result<Option<PathBuf>> {
        let outbox = Self::of(machine, settings).outbox;
        outbox.iter().try_for_each(|outbox| reach(machine, outbox)).map(|()| outbox)
    }
}

/// Where a store keeps the files that it has received. Another store that is given the same inbox leaves them alone.
pub(super) fn received_in(inbox: &Path, settings: &Settings) -> PathBuf {
    inbox.join("received").join(&settings.store_id)
}

pub(super) fn kept_name(feed: &Tag, name: &str) -> String {
    format!("{}_{}", feed.name(), &name[name.ceil_char_boundary(name.len().saturating_sub(NAME_BYTES_MAX))..])
}
