//! Takes in what the bank's client leaves in the inbox folder, and matches every stored import.

use super::{
    bank_case::{self, BankCase, BankCaseEvent, Concerning, InboxFile},
    folders::{Folders, create, digest_of, files_in, move_file, name_of, reach},
    import::{self, BankImportEvent, IMPORTS, receive, record_once},
    matching::{match_again, match_import},
    pick::record_pick,
    rehearsal,
};
use crate::{
    domain::Record,
    machine::Machine,
    payments::{
        Routing,
        bank::{self, REHEARSAL_BANK, findings::key},
    },
    slices::inbox::TRANSLATING,
};
use async_trait::async_trait;
use engine::{
    Automation, Context, Decision, Error, ErrorKind, Executor, Facts, Family, Faults, Map, Money, Processor,
    Reason, Result, Tag, off_thread, store::Queue,
};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use std::{
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};
use tokio_util::sync::CancellationToken;

/// Endings that clients give a file while they are still fetching it.
const UNFINISHED: [&str; 5] = ["part", "tmp", "filepart", "crdownload", "partial"];
/// A file that seems broken may still be growing. It is refused once it has stood still for this long.
const STILLNESS: Duration = Duration::from_secs(2);

/// A file's length, and when it was changed and made, as far as its file system says.
type Version = (u64, Option<SystemTime>, Option<SystemTime>);

fn version(path: &Path) -> Option<Version> {
    path.metadata().ok().map(|about| (about.len(), about.modified().ok(), about.created().ok()))
}

fn path_key(path: &Path) -> String {
    key(&[&path.to_string_lossy()])
}

pub(super) struct ImportProcessor {
    machine: Machine,
    /// Refused files stay where they are, and are read again only when they change.
    refused: Mutex<Map<PathBuf, Version>>,
}

#[async_trait]
impl Processor for ImportProcessor {
    fn automation(&self) -> Automation {
        TRANSLATING
    }

    fn hears_answers(&self) -> bool {
        true
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![IMPORTS]
    }

    async fn before_pass(&self, executor: &Executor, context: &Context) -> Result<()> {
        let Folders { outbox, inbox: Some(inbox) } = Folders::of(&self.machine, &context.settings) else {
            return Ok(());
        };
        reach(&self.machine, &inbox)?;
        if let Some(outbox) =
            outbox.filter(|_| context.settings.rehearsal && context.settings.is_on(&REHEARSAL_BANK))
        {
            reach(&self.machine, &outbox)?;
            let (vault, inbox, moment) = (rehearsal::vault(&self.machine), inbox.clone(), context.moment());
            off_thread(move || rehearsal::play_bank_client(&outbox, &vault, &inbox, &moment)).await?;
        }
        let mut outcome = Ok(());
        for path in files_in(&inbox)? {
            let unfinished = path
                .extension()
                .is_some_and(|ending| UNFINISHED.iter().any(|it| ending.eq_ignore_ascii_case(it)));
            if let Some(seen) =
                version(&path).filter(|seen| !unfinished && self.refused.lock().get(&path) != Some(seen))
            {
                outcome = outcome.and(self.take(executor, &inbox, &path, seen).await);
            }
        }
        outcome
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        let mut faults = Faults::new();
        for subject in subjects {
            let worked = match subject.kind() {
                bank_case::KIND => record_pick(executor, subject).await,
                _ => match_import(executor, subject, stop).await,
            };
            match worked {
                Err(error) if error.kind == ErrorKind::Unavailable => return Err(error),
                Err(error) => faults.push((subject.clone(), error)),
                Ok(()) => {}
            }
        }
        Ok(faults)
    }
}

impl ImportProcessor {
    pub fn new(machine: Machine) -> Self {
        Self { machine, refused: Mutex::default() }
    }

    /// A file moves to `imported` only once it is stored, and one that comes again once it is matched again.
    async fn take(&self, executor: &Executor, inbox: &Path, path: &Path, seen: Version) -> Result<()> {
        match receive(executor, path).await {
            Ok((import, new)) => {
                self.refused.lock().remove(path);
                if !new && !match_again(executor, &import, true).await? {
                    return Ok(());
                }
                let done = inbox.join("imported");
                create(&done)?;
                move_file(path, &done.join(format!("{}-{}", &import.name()[..8], name_of(path))))
            }
            Err(_) if version(path).is_none() => Ok(()),
            Err(refusal) if refusal.is_refusal() => {
                let age = seen.1.and_then(|changed| changed.elapsed().ok()).unwrap_or_default();
                tokio::time::sleep(STILLNESS.saturating_sub(age)).await;
                if version(path) == Some(seen) {
                    refuse(executor, inbox, path, seen, refusal).await?;
                    self.refused.lock().insert(path.into(), seen);
                }
                Ok(())
            }
            Err(error) => Err(error),
        }
    }
}

/// Every file in the inbox that has caused a case. They are in the store, so a restart forgets none.
fn files_with_cases<'a>(facts: &Facts<'a>) -> Result<Vec<&'a InboxFile>> {
    let openings = facts.tagged(&bank_case::inbox_cases())?;
    let cases = openings.of().flatten().filter_map(|(_, opened)| match opened {
        BankCaseEvent::BankCaseOpened { concerning, .. } => concerning.inbox_file.as_ref(),
        _ => None,
    });
    Ok(cases.collect())
}

/// Records a refused file. It is a case each time it arrives,
/// though not when it is renamed. Only a person closes that case: banks reuse file names, so the next file of that name
/// need not replace this one.
async fn refuse(executor: &Executor, inbox: &Path, path: &Path, seen: Version, refusal: Error) -> Result<()> {
    let times =
        [seen.1, seen.2].map(|time| time.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()));
    let (source, digest) = (path.to_owned(), Sha256::new_with_prefix(format!("{times:?}")));
    let file =
        InboxFile { path: path_key(path), arrival: off_thread(move || digest_of(&source, digest)).await? };
    let key = key(&[&file.path, &file.arrival]);
    let refused =
        BankImportEvent::BankImportRefused { at: executor.context().await?.now, code: refusal.code.into() };
    record_once(executor, refused.on(&import::subject(&key)).with(Record::raw(refusal.message.clone())))
        .await?;
    let (code, format) = match refusal.code {
        "NotABankFile" => ("bank_file_format", (bank::format().other_format)(path)),
        _ => ("bank_file_unreadable", None),
    };
    let alike = files_in(inbox)?.into_iter().filter(|other| version(other) == Some(seen));
    let still_there: Vec<String> = alike.map(|other| path_key(&other)).collect();
    let case = BankCase {
        key,
        code,
        amount: Money::NONE,
        concerning: Concerning { inbox_file: Some(file.clone()), ..Concerning::default() },
        words: refusal.message,
    };
    let open = |facts: &Facts| {
        let is_renamed =
            |known: &&InboxFile| known.arrival == file.arrival && !still_there.contains(&known.path);
        let opening = if files_with_cases(facts)?.iter().any(is_renamed) {
            None
        } else {
            case.opening_for(facts, Reason::from_rail(code, format.unwrap_or_default()))?
        };
        Decision::record(opening)
    };
    executor.execute(open).await
}
