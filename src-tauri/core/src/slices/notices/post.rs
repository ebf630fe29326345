//! Letters that go by post. They are printed together, and count as sent once a person says that they are posted.

use super::{
    NOTICES, NOTIFYING, NoticeRefusal, STATEMENTS,
    content::{content, deadline},
    events::{Deadline, NoticeEvent},
    letter::{Letter, has_a_postal_address},
    notice, paper,
    send::{debits_from, draft},
    settings::window,
    state::{Notice, NoticeStage},
};
use crate::{
    domain::PolicyFacts,
    machine::LETTERS_FOLDER,
    slice::{Office, Operation},
};
use async_trait::async_trait;
use engine::{
    Automation, Cache, Context, Decision, Event, Executor, Facts, Family, Faults, Instant, Position,
    Processor, Readers, Result, Tag, local_time, off_thread,
    store::{Filter, Lane, Queue, Sort, tally},
};
use serde::Serialize;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};
use tokio_util::sync::CancellationToken;

/// The causes on the rows of letters that wait for the post.
pub(super) const TO_PRINT: &str = "to_print";
pub(super) const PRINTED: &str = "printed";

/// It bounds the memory that printing takes.
const LETTERS_PER_FILE_MAX: usize = 20_000;
const LETTERS_PER_BATCH: usize = 500;

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Printed {
    pub letters: u32,
    /// Those that still wait to be printed, as the file is full.
    pub left: i64,
    /// Marking as posted up to here leaves out what a colleague prints afterwards.
    pub through: Position,
}

/// A letter that has gone out.
#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct SentLetter {
    pub at: Instant,
    pub letter: Letter,
    pub bounced: bool,
}

fn filter(cause: &str) -> Filter {
    Filter {
        lists: vec![NOTICES, STATEMENTS],
        lane: Some(Lane::Open),
        reason: Some(cause.into()),
        ..Filter::default()
    }
}

/// The open notices with one of these causes, the most urgent first.
pub(super) async fn waiting_for(executor: &Executor, causes: &[&str], most: usize) -> Result<Vec<Tag>> {
    let (totals, now) = (executor.store.totals().await?, executor.context().await?.now);
    let buckets = Vec::from_iter(causes.iter().flat_map(|cause| filter(cause).choose(&totals, now)));
    let page = executor.store.page(&buckets, Sort::EarliestDeadline, None, most).await?;
    Ok(page.into_iter().map(|place| place.subject).collect())
}

struct Sheet {
    subject: Tag,
    version: u32,
    /// `None` if it is not to go as it stands. A worker then finds out why.
    letter: Option<(Letter, Option<Deadline>)>,
}

fn sheet(facts: &Facts, subject: &Tag) -> Result<Sheet> {
    let notice = notice(facts, subject)?;
    if !matches!(notice.stage, NoticeStage::ToPrint | NoticeStage::Printed) {
        return Err(NoticeRefusal::NotAnUnsentNotice.into());
    }
    let drafted = draft(facts, &notice)
        .ok()
        .and_then(Result::ok)
        .filter(|(content, _)| has_a_postal_address(content.person));
    let letter = drafted.map(|(content, letter)| (letter, content.deadline));
    Ok(Sheet { subject: subject.clone(), version: facts.stream(subject)?.version(), letter })
}

/// One that has changed since it was drafted stays as it is, and is printed again.
fn note_printed(facts: &Facts, sheet: &Sheet) -> Result<Decision> {
    let event = match &sheet.letter {
        _ if facts.stream(&sheet.subject)?.version() != sheet.version => return Decision::nothing(),
        Some((letter, deadline)) => {
            NoticeEvent::LetterPrinted { deadline: deadline.clone() }.on(&sheet.subject).with(letter.record())
        }
        None => NoticeEvent::NoticeTakenUpAgain { at: facts.now }.on(&sheet.subject),
    };
    Decision::record([event])
}

/// Nothing counts as printed before the file is whole. Without a letter, no file is written.
async fn print(executor: &Executor, causes: &[&str], path: &Path, readers: Readers) -> Result<u32> {
    let mut sheets = Vec::new();
    for subjects in waiting_for(executor, causes, LETTERS_PER_FILE_MAX).await?.chunks(LETTERS_PER_BATCH) {
        sheets
            .extend(executor.view_each(&mut Cache::default(), subjects, sheet).await?.into_iter().flatten());
    }
    let (sheets, count) = {
        let count = sheets.iter().filter(|sheet| sheet.letter.is_some()).count() as u32;
        (Arc::new(sheets), count)
    };
    if count > 0 {
        let (sheets, window, path) =
            (sheets.clone(), window(&executor.context().await?.settings), path.to_owned());
        off_thread(move || {
            paper::write(sheets.iter().filter_map(|it| Some(&it.letter.as_ref()?.0)), window, &path, readers)
        })
        .await?;
    }
    for batch in sheets.chunks(LETTERS_PER_BATCH) {
        let notes = Vec::from_iter(batch.iter().map(|sheet| move |facts: &Facts| note_printed(facts, sheet)));
        executor.execute_all(&notes).await?.into_iter().collect::<Result<()>>()?;
    }
    Ok(count)
}

/// A deadline runs from today, and is never earlier than the printed one.
pub(super) fn posted(
    facts: &Facts,
    notice: &Notice,
    before_restore: bool,
) -> Result<(Event, Option<Letter>)> {
    let (deadline, letter) = match notice.printed.clone().filter(|_| notice.stage == NoticeStage::Printed) {
        Some((_, None)) => (None, None),
        Some((_, Some(printed))) => {
            let person = facts.person(facts.policy(&notice.policy)?.record)?;
            let from_today = deadline(facts, notice.topic, person, printed.premiums.clone());
            (Some(if from_today.day > printed.day { from_today } else { printed }), None)
        }
        None => {
            let content = content(facts, notice)?.ok();
            let letter =
                content.as_ref().filter(|_| !before_restore).and_then(|it| Letter::write(facts, it).ok());
            (content.and_then(|content| content.deadline), letter)
        }
    };
    let posted =
        NoticeEvent::NoticePosted { deadline, debits_from: debits_from(facts, notice), before_restore };
    Ok((posted.on(&notice.subject), letter))
}

/// A letter that was printed before has its words on that event.
fn sent_letters(facts: &Facts, subject: &Tag) -> Result<Vec<SentLetter>> {
    let (mut sent, mut printed) = (Vec::<SentLetter>::new(), None);
    for member in facts.stream(subject)?.of() {
        let (event, happened) = member?;
        let kept = || Ok::<_, engine::Error>(Letter::kept_in(facts.record(event.position)?));
        match happened {
            NoticeEvent::LetterPrinted { .. } => printed = kept()?,
            NoticeEvent::NoticeSent { .. } | NoticeEvent::NoticePosted { before_restore: false, .. } => {
                let at = facts.stamp(event.position)?.at;
                sent.extend(kept()?.or(printed.take()).map(|letter| SentLetter {
                    at,
                    letter,
                    bounced: false,
                }));
            }
            NoticeEvent::NoticeBounced { .. } => {
                sent.last_mut().into_iter().for_each(|last| last.bounced = true)
            }
            NoticeEvent::NoticeFellDueAgain { .. } | NoticeEvent::FormalNoticeFellDue { .. } => {
                printed = None
            }
            _ => {}
        }
    }
    Ok(sent)
}

impl Office {
    /// Writes every letter that waits for the post, with today's date. That includes any that were printed before and
    /// are not marked as posted.
    pub async fn print_letters(&self, path: &Path) -> Result<Printed> {
        self.allow(Operation::WorkCases)?;
        let letters = print(&self.executor, &[TO_PRINT, PRINTED], path, Readers::Owner).await?;
        let left = tally(&filter(TO_PRINT).choose(&self.store().totals().await?, Instant::default())).count;
        Ok(Printed { letters, left, through: self.store().head().await?.position })
    }

    /// Marks all printed letters as posted today, or those printed up to a position. Gives their number.
    pub async fn mark_letters_posted(&self, through: Option<Position>) -> Result<u32> {
        self.allow(Operation::WorkCases)?;
        let mark = |facts: &Facts, subject: &Tag| {
            let notice = notice(facts, subject)?;
            let is_meant = notice.stage == NoticeStage::Printed
                && notice.printed.as_ref().is_some_and(|(at, _)| through.is_none_or(|last| *at <= last));
            Decision::with(
                is_meant.then(|| posted(facts, &notice, false)).transpose()?.map(|it| it.0),
                is_meant,
            )
        };
        let mut marked = 0;
        for subjects in
            waiting_for(&self.executor, &[PRINTED], i32::MAX as usize).await?.chunks(LETTERS_PER_BATCH)
        {
            let marks =
                Vec::from_iter(subjects.iter().map(|subject| move |facts: &Facts| mark(facts, subject)));
            for outcome in self.executor.execute_all(&marks).await? {
                marked += u32::from(outcome?);
            }
        }
        Ok(marked)
    }

    /// What has gone out under a notice, oldest first. Nothing is left once its holder is erased.
    pub async fn sent_letters(&self, subject: &Tag) -> Result<Vec<SentLetter>> {
        self.allow(Operation::WorkCases)?;
        self.executor.view(|facts| sent_letters(facts, subject)).await
    }

    /// Writes a copy of what has gone out under a notice.
    pub async fn save_sent_letters(&self, subject: &Tag, path: &Path) -> Result<()> {
        let (sent, path) = (self.sent_letters(subject).await?, path.to_owned());
        let window = window(&self.executor.context().await?.settings);
        match sent.is_empty() {
            true => Err(NoticeRefusal::NothingKept.into()),
            false => {
                off_thread(move || {
                    paper::write(sent.iter().map(|it| &it.letter), window, &path, Readers::Owner)
                })
                .await
            }
        }
    }
}

/// Prints new letters into a folder, once a day.
pub(super) struct FolderProcessor(PathBuf);

impl FolderProcessor {
    pub fn of(office: &Office) -> Option<Arc<dyn Processor>> {
        Some(Arc::new(Self(office.options.machine.folder(&LETTERS_FOLDER)?)))
    }
}

#[async_trait]
impl Processor for FolderProcessor {
    fn automation(&self) -> Automation {
        NOTIFYING
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        Vec::new()
    }

    async fn work(&self, _: &Executor, _: &[Tag], _: &CancellationToken) -> Result<Faults> {
        Ok(Faults::new())
    }

    /// Of a team's workers, the one that claims the day prints. It gives the day back if that fails.
    async fn before_pass(&self, executor: &Executor, context: &Context) -> Result<()> {
        const CLAIM: &str = "letters-printed";
        let (store, settings) = (&executor.store, &context.settings);
        if settings.demo
            || settings.paused.contains(&NOTIFYING)
            || waiting_for(executor, &[TO_PRINT], 1).await?.is_empty()
            || !store
                .claim_heartbeat(CLAIM, context.now, local_time(settings.zone, context.today(), 0))
                .await?
        {
            return Ok(());
        }
        let name =
            format!("letters-{}.pdf", context.now.with_timezone(&settings.zone).format("%Y-%m-%d-%H%M%S"));
        let printed = print(executor, &[TO_PRINT], &self.0.join(name), Readers::AsUsual).await;
        if !printed.as_ref().is_ok_and(|letters| *letters > 0) {
            store.remove_heartbeat(CLAIM).await?;
        }
        printed.map(drop)
    }
}
