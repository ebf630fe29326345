//! Plays the bank's client in a rehearsal: it empties the outbox, and fills the inbox as the clock moves.

use super::folders::{at, create, files_in, move_file, name_of};
use crate::payments::{Moment, bank};
use engine::Result;
use std::{fs, path::Path};

/// Pending replies wait in the `vault` folder, each named by the time at which it is due.
pub(super) fn play_bank_client(outbox: &Path, vault: &Path, inbox: &Path, moment: &Moment) -> Result<()> {
    create(vault)?;
    for path in files_in(outbox)? {
        let replies = fs::read(&path).ok().and_then(|file| (bank::format().rehearsal_replies)(&file, moment));
        let Some(replies) = replies else { continue };
        for reply in replies {
            let draft = vault.join(format!(".{}", reply.name));
            at(&draft, fs::write(&draft, reply.text))?;
            move_file(&draft, &vault.join(format!("{}_{}", reply.at.timestamp(), reply.name)))?;
        }
        _ = fs::remove_file(path);
    }
    for path in files_in(vault)? {
        if let Some((due, name)) = name_of(&path).split_once('_')
            && due.parse().is_ok_and(|due: i64| due <= moment.now.timestamp())
        {
            move_file(&path, &inbox.join(name))?;
        }
    }
    Ok(())
}
