//! Takes in what the bank's client leaves in the inbox folder, and matches every stored import.

use super::{
    Folders,
    cases::{self, BankCase},
    folders::{create, files_in, move_file, name_of},
    import::{self, IMPORTS, record_once},
    match_import, receive, rehearsal,
};
use crate::{
    automation::{Clerk, Context, Decision, Facts, Faults, Processor, transfers::Flows},
    domain::{
        bank_import::BankImportEvent,
        error::{Error, ErrorKind, Result},
        event::Family,
        ids::Tag,
        money::Money,
        record::Record,
        settings::Automation,
    },
    files::off_thread,
    machine::Machine,
    rails::sepa::{findings::key, settings::REHEARSAL_BANK},
    store::{Map, Queue},
};
use async_trait::async_trait;
use parking_lot::Mutex;
use std::{
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};
use tokio_util::sync::CancellationToken;

/// Endings that clients give a file while they are still fetching it.
const UNFINISHED: [&str; 5] = ["part", "tmp", "filepart", "crdownload", "partial"];
/// A file that seems broken may still be growing. It is refused once it has stood still for this long.
const STILLNESS: Duration = Duration::from_secs(2);

type Version = (u64, Option<SystemTime>);

fn version(path: &Path) -> Option<Version> {
    path.metadata().ok().map(|about| (about.len(), about.modified().ok()))
}

fn refusal_key(path: &Path, (length, _): Version) -> String {
    key(&[&name_of(path), &length.to_string()])
}

pub(super) struct ImportProcessor {
    machine: Machine,
    flows: Flows,
    /// Refused files stay where they are, and are read again only when they change.
    refused: Mutex<Map<PathBuf, Version>>,
}

#[async_trait]
impl Processor for ImportProcessor {
    fn automation(&self) -> Automation {
        Automation::Inbox
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![IMPORTS]
    }

    async fn tend(&self, clerk: &Clerk, context: &Context) -> Result<()> {
        let Folders { outbox, inbox: Some(inbox) } = Folders::of(&self.machine, &context.settings) else {
            return Ok(());
        };
        if let Some(outbox) =
            outbox.filter(|_| context.settings.rehearsal && context.settings.is_on(&REHEARSAL_BANK))
        {
            let (vault, inbox, moment) =
                (self.machine.data_dir().join("rehearsal-bank"), inbox.clone(), context.moment());
            off_thread(move || rehearsal::open_for_business(&outbox, &vault, &inbox, &moment)).await?;
        }
        let mut outcome = Ok(());
        for path in files_in(&inbox)? {
            let unfinished = path
                .extension()
                .is_some_and(|ending| UNFINISHED.iter().any(|it| ending.eq_ignore_ascii_case(it)));
            if let Some(seen) =
                version(&path).filter(|seen| !unfinished && self.refused.lock().get(&path) != Some(seen))
            {
                outcome = outcome.and(self.take(clerk, &inbox, &path, seen).await);
            }
        }
        outcome
    }

    async fn work(&self, clerk: &Clerk, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        let mut faults = Faults::new();
        for import in subjects {
            match match_import(clerk, self.flows, import, stop).await {
                Err(error) if error.kind == ErrorKind::Unavailable => return Err(error),
                Err(error) => faults.push((import.clone(), error)),
                Ok(()) => {}
            }
        }
        Ok(faults)
    }
}

impl ImportProcessor {
    pub fn new(machine: Machine, flows: Flows) -> Self {
        Self { machine, flows, refused: Mutex::default() }
    }

    /// A file moves to `imported` only once it is stored.
    async fn take(&self, clerk: &Clerk, inbox: &Path, path: &Path, seen: Version) -> Result<()> {
        match receive(clerk, path).await {
            Ok((import, _)) => {
                self.forget_refusal(clerk, path).await?;
                let done = inbox.join("imported");
                create(&done)?;
                move_file(path, &done.join(format!("{}-{}", &import.name()[..8], name_of(path))))
            }
            Err(_) if version(path).is_none() => Ok(()),
            Err(refusal) if refusal.is_refusal() => {
                let age = seen.1.and_then(|changed| changed.elapsed().ok()).unwrap_or_default();
                tokio::time::sleep(STILLNESS.saturating_sub(age)).await;
                if version(path) == Some(seen) {
                    if self.refused.lock().get(path).is_some_and(|before| before.0 != seen.0) {
                        self.forget_refusal(clerk, path).await?;
                    }
                    refuse(clerk, refusal_key(path, seen), refusal).await?;
                    self.refused.lock().insert(path.into(), seen);
                }
                Ok(())
            }
            Err(error) => Err(error),
        }
    }

    /// The file has changed since it was refused, so that case is over.
    async fn forget_refusal(&self, clerk: &Clerk, path: &Path) -> Result<()> {
        let refused = self.refused.lock().remove(path);
        let Some(refused) = refused else { return Ok(()) };
        clerk
            .execute(|facts: &Facts| Decision::record(cases::closing(facts, &refusal_key(path, refused))?))
            .await
    }
}

/// A PDF or a provisional report beside the statements is listed, and troubles nobody. A broken file is a case.
async fn refuse(clerk: &Clerk, key: String, refusal: Error) -> Result<()> {
    let refused =
        BankImportEvent::BankImportRefused { at: clerk.context().await?.now, code: refusal.code.into() };
    record_once(clerk, refused.on(&import::subject(&key)).with(Record::raw(refusal.message.clone()))).await?;
    if matches!(refusal.code, "NotABankFile" | "ProvisionalReport") {
        return Ok(());
    }
    let case = BankCase {
        key,
        code: "bank_file_unreadable",
        amount: Money::NONE,
        file: None,
        words: refusal.message,
    };
    clerk.execute(|facts: &Facts| Decision::record(case.opening(facts)?)).await
}
