//! An export that is older than one already imported would undo what that one brought, so a person is asked first.

use super::import::ImportReport;
use crate::{
    sheets::file_digest,
    slice::{BookFile, ImportEvent},
};
use engine::{Facts, Instant, Result, off_thread, time_in_words};
use std::path::Path;

pub async fn book_file(path: &Path) -> Result<BookFile> {
    let path = path.to_owned();
    let saved_at = path.metadata().and_then(|file| file.modified()).ok().map(Instant::from);
    off_thread(move || Ok(BookFile { saved_at, digest: file_digest(&path)? })).await
}

/// A copy gets a new time, so what the file holds counts too.
pub fn question(facts: &Facts, file: &BookFile, trial: &ImportReport) -> Result<Option<String>> {
    let stream = facts.stream(&ImportEvent::subject())?;
    let earlier = ImportEvent::files(&stream)?;
    let Some(latest) = earlier.last().filter(|_| trial.changed > 0) else { return Ok(None) };
    let sign = match file.saved_at.zip(latest.saved_at) {
        Some((own, latest)) if own < latest => {
            let [own, latest] = [own, latest].map(|at| time_in_words(facts.settings.zone, at));
            format!("This file ({own}) is older than the one last imported ({latest})")
        }
        _ if file.digest != latest.digest && earlier.iter().any(|it| it.digest == file.digest) => {
            "This very file was imported before, and others have been since".into()
        }
        _ if trial.outdated > 0 => "This file gives premiums that later ones have replaced".into(),
        _ => return Ok(None),
    };
    Ok(Some(format!(
        "{sign}, so it may undo newer changes. Known policies that it would change: {}.",
        trial.changed
    )))
}
