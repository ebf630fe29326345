//! Verification: the digest chain, the lists against a fresh replay, and the three promises. It reads one snapshot
//! a page at a time, changes nothing, and stops at the first thing that is wrong.

mod chain;
mod cover;
mod ledger;
mod promises;
mod receipts;
mod records;
mod stated;

use crate::{
    domain::{Policy, SubjectIds},
    payments::HighWaterMarks,
    slice::{Office, Operation, Progress},
};
use cover::Covers;
use engine::{
    Application, Error, Invalid, Position, Result, Stream, Tag,
    store::{Lane, Loaded, Replay, Snapshot, Store, StoredRow, UnlistedSpans, row_of},
};
use promises::Promises;
use records::Records;
use serde::Serialize;

const EVENTS_PER_PAGE: usize = 8192;

/// A digest may be noted by its start. Sixteen digits are 64 bits.
const NOTED_DIGITS: std::ops::RangeInclusive<usize> = 16..=64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
pub enum Breach {
    ChainBroken,
    NotedDigestMissing,
    StoreWentBack,
    TagIndexWrong,
    RecordEdited,
    RecordMissing,
    ErasureUnfinished,
    ListsDiffer,
    MovedTwice,
    OwedVanished,
    CoverUnaccounted,
    JournalDiffers,
    Unexplained,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub breach: Breach,
    pub message: String,
    pub advice: &'static str,
    pub position: Option<Position>,
    pub subject: Option<Tag>,
}

impl Finding {
    pub fn new(breach: Breach, message: String) -> Self {
        let advice = match breach {
            Breach::ListsDiffer | Breach::OwedVanished => {
                "Rebuild the lists from the events, and verify again."
            }
            Breach::StoreWentBack => {
                "If it was restored, let a worker run: it pauses the store and asks the rails. If not, find out who removed its latest commits."
            }
            Breach::CoverUnaccounted => {
                "Compare the policy's account with its terms. Any change to its start, end or premium compares them again."
            }
            Breach::JournalDiffers => {
                "Rebuild from the events, verify again, and compare the journal with what the general ledger was given."
            }
            Breach::ErasureUnfinished => "Erase this policy's holder again.",
            Breach::ChainBroken
            | Breach::RecordEdited
            | Breach::RecordMissing
            | Breach::NotedDigestMissing
            | Breach::TagIndexWrong => {
                "Keep a copy of the store as it is, find out who changed it, and restore a backup that verifies."
            }
            Breach::MovedTwice | Breach::Unexplained => {
                "Pause premiums and payouts, and compare that timeline with what the rail has on record."
            }
        };
        Self { breach, message, advice, position: None, subject: None }
    }

    fn at(position: Position, breach: Breach, message: String) -> Self {
        Self { position: Some(position), ..Self::new(breach, message) }
    }

    fn about(subject: &Tag, breach: Breach, what: &str) -> Self {
        let message = format!("{} {what}.", subject.id());
        Self { subject: Some(subject.clone()), ..Self::new(breach, message) }
    }

    fn unexplained(subject: &Tag, position: Position, what: &str) -> Self {
        Self { position: Some(position), ..Self::about(subject, Breach::Unexplained, what) }
    }
}

impl From<Finding> for Error {
    fn from(finding: Finding) -> Self {
        Self::broken(finding.breach.into(), finding.message)
    }
}

/// The counts are of what was checked before the finding, if there is one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    pub ok: bool,
    pub finding: Option<Finding>,
    pub head_position: Position,
    pub head_digest: String,
    pub commits: i64,
    pub events: i64,
    pub listed_rows: i64,
    /// Payments that a rail made a second time. Each has its case.
    pub paid_twice: i64,
    /// Where the chain holds the digest that was noted earlier.
    pub noted_position: Option<Position>,
}

/// Why a verification ends early.
enum Halt {
    Found(Finding),
    Failed(Error),
}

impl From<Finding> for Halt {
    fn from(finding: Finding) -> Self {
        Self::Found(finding)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        match error.code {
            "StoreDamaged" => Self::Found(Finding::new(
                Breach::ChainBroken,
                format!("The store is damaged: {}.", error.message),
            )),
            _ => Self::Failed(error),
        }
    }
}

struct Verifier<'a> {
    snapshot: Snapshot,
    application: &'a Application,
    noted: Option<String>,
    promises: Promises,
    covers: Covers,
    records: Records,
    result: Verification,
    progress: Progress<'a>,
}

/// `noted` is a head digest from earlier. The chain must still hold it, so nothing up to there has been rewritten.
pub async fn verify(store: &Store, noted: Option<&str>, progress: Progress<'_>) -> Result<Verification> {
    let noted = noted.map(|typed| typed.split_whitespace().collect::<String>().to_ascii_lowercase());
    let is_digest = |it: &str| NOTED_DIGITS.contains(&it.len()) && it.bytes().all(|c| c.is_ascii_hexdigit());
    if !noted.as_deref().is_none_or(is_digest) {
        let rule = "a digest is 64 hexadecimal digits; give at least the first 16";
        return Err(Invalid::InvalidText(rule.into()).into());
    }
    let snapshot = store.snapshot().await?;
    let (head_position, head_digest) = (snapshot.head.position, snapshot.head.digest.clone());
    let result = Verification { head_position, head_digest, ..Verification::default() };
    let mut verifier = Verifier {
        snapshot,
        application: store.application,
        noted,
        promises: Promises::default(),
        covers: Covers::default(),
        records: Records::default(),
        result,
        progress,
    };
    match verifier.everything().await {
        Ok(()) => Ok(Verification { ok: true, ..verifier.result }),
        Err(Halt::Found(finding)) => Ok(Verification { finding: Some(finding), ..verifier.result }),
        Err(Halt::Failed(error)) => Err(error),
    }
}

impl Verifier<'_> {
    async fn everything(&mut self) -> Result<(), Halt> {
        self.chain().await?;
        self.records.all_explained(&mut self.snapshot).await?;
        self.replay().await?;
        self.result.paid_twice = self.promises.across_subjects(&mut self.snapshot).await?;
        self.covers.check(&mut self.snapshot, &self.promises.given_back_cents).await?;
        Ok(())
    }

    /// Each event is read twice: once in the order of the log, and once with its subject.
    fn advance(&self, events_read: i64) {
        (self.progress)(events_read as u64, Some(2 * self.result.head_position as u64));
    }

    async fn replay(&mut self) -> Result<(), Halt> {
        let (mut replay, mut after, mut events) = (Replay::default(), None::<Tag>, 0);
        let unlisted = self.snapshot.unlisted().await?;
        loop {
            let page = self.snapshot.subjects_in_order(after.as_ref(), EVENTS_PER_PAGE).await?;
            let last = page.last().map(|(subject, _)| subject.clone());
            let stored = self.snapshot.rows(after.as_ref(), last.as_ref(), page.len() + 1).await?;
            self.page(&mut replay, &page, &stored, &unlisted)?;
            self.people(&page).await?;
            events += page.iter().map(|(_, loaded)| loaded.events.len() as i64).sum::<i64>();
            self.advance(self.result.events + events);
            after = last;
            if after.is_none() {
                break;
            }
        }
        self.result.listed_rows = replay.listed();
        if events != self.result.events {
            let message =
                format!("Only {events} of {} events can be found by their subjects.", self.result.events);
            return Err(Finding::new(Breach::TagIndexWrong, message).into());
        }
        match self.snapshot.wrong_total(&replay).await? {
            Some(message) => Err(Finding::new(Breach::ListsDiffer, message).into()),
            None => Ok(()),
        }
    }

    /// A record that was deleted before format 3 left no digest, so a holder's record is checked for directly.
    async fn people(&mut self, page: &[(Tag, Loaded)]) -> Result<(), Halt> {
        let streams = page.iter().filter(|(subject, _)| subject.kind() == "policy");
        let policies: Vec<Policy> =
            streams.filter_map(|(subject, loaded)| Policy::fold(&loaded.stream(subject)).ok()?).collect();
        let missing =
            self.snapshot.records_missing(policies.iter().map(|policy| policy.record).collect()).await?;
        let Some(policy) = policies.iter().find(|policy| policy.erased != missing.contains(&policy.record))
        else {
            return Ok(());
        };
        let (breach, what) = match policy.erased {
            true => (Breach::ErasureUnfinished, "was erased, but its holder is still on record"),
            false => (Breach::RecordMissing, "has lost its holder's record, and nobody erased it"),
        };
        Err(Finding::about(&policy.id.tag(), breach, what).into())
    }

    /// Both are in order of subject.
    fn page(
        &mut self,
        replay: &mut Replay,
        page: &[(Tag, Loaded)],
        stored: &[StoredRow],
        unlisted: &UnlistedSpans,
    ) -> Result<(), Finding> {
        let stray = |row: &StoredRow| {
            Finding::about(&row.id.as_str().into(), Breach::ListsDiffer, "is on a list, but has no events")
        };
        let mut stored = stored.iter().peekable();
        for (subject, loaded) in page {
            let own = match stored.next_if(|row| row.id.as_str() <= subject.as_str()) {
                Some(row) if row.id != subject.as_str() => return Err(stray(row)),
                own => own,
            };
            let stream = loaded.stream(subject);
            let row = row_of(self.application, &stream);
            let is_unlisted = own.is_none()
                && row.as_ref().is_some_and(|row| row.lane == Lane::Open)
                && unlisted.hold(subject);
            self.promises.of_subject(&stream, own.is_some() || is_unlisted)?;
            closed_only_as_a_case(self.application, &stream)?;
            if let Some(difference) = replay.compare(row.as_ref(), own, is_unlisted) {
                return Err(Finding::about(subject, Breach::ListsDiffer, difference));
            }
        }
        stored.next().map_or(Ok(()), |row| Err(stray(row)))
    }
}

/// Closing events are valid only on a case. On any other row they would remove work that nobody had done.
fn closed_only_as_a_case(application: &Application, stream: &Stream) -> Result<(), Finding> {
    let Some(closing) =
        stream.events.iter().position(|event| promises::CLOSINGS_BY_HAND.contains(&&*event.name))
    else {
        return Ok(());
    };
    let before = Stream::new(&stream.tag, stream.events[..closing].iter().copied());
    if row_of(application, &before).is_some_and(|row| row.lane == Lane::Attention) {
        return Ok(());
    }
    let position = stream.events[closing].position;
    let what = format!("was closed by hand while it was no case (event {position})");
    Err(Finding::unexplained(&stream.tag, position, &what))
}

impl Office {
    /// `noted` is a head digest from an earlier report or verification. What is wrong is a finding, not an error.
    pub async fn verify(&self, noted: Option<&str>, progress: Progress<'_>) -> Result<Verification> {
        self.allow(Operation::See)?;
        if let Err(damage) = self.store().check_pages().await {
            let message = format!("The store cannot be relied on: {}.", damage.message);
            let finding = Some(Finding::new(Breach::ChainBroken, message));
            return Ok(Verification { finding, ..Verification::default() });
        }
        let verification = verify(self.store(), noted, progress).await?;
        if verification.ok && self.executor.has_gone_back().await? {
            let message = "The store lacks commits that this machine has seen in it.".into();
            return Ok(Verification {
                ok: false,
                finding: Some(Finding::new(Breach::StoreWentBack, message)),
                ..verification
            });
        }
        if verification.ok
            && let Some(message) = self.check_journal(progress).await?
        {
            let finding = Some(Finding::new(Breach::JournalDiffers, message));
            return Ok(Verification { ok: false, finding, ..verification });
        }
        Ok(verification)
    }

    pub async fn rebuild(&self, progress: Progress<'_>) -> Result<()> {
        self.allow(Operation::Configure)?;
        let events = self.store().head().await?.position as u64;
        self.store().rebuild(&|read| progress(read, Some(events.max(read)))).await?;
        self.rebuild_journal(progress).await
    }
}
