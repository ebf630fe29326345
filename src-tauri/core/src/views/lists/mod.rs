//! Any todo list, filtered, sorted and a page at a time.

mod export;
mod summary;
pub use summary::{Counted, WorkSummary};

use crate::{
    domain::{Cause, Explained, Policy, PolicyFacts, PolicyId, RowOwner, SubjectIds},
    slices::{cooling_off::COOLING_OFF, refunds::REFUNDS},
};
use engine::{
    Cache, Currency, Executor, Facts, Instant, List, Period, RailName, Reason, Result, Tag, Tally,
    store::{Cursor, Lane, Row, Sort, State, Total, tally},
};
use serde::Serialize;

pub const PAGE_ROWS_MAX: usize = 5000;

/// How many policies the store holds. Each has one row: its cooling-off window or its refund.
pub fn policy_count(totals: &[Total]) -> i64 {
    totals
        .iter()
        .filter(|total| matches!(total.bucket.list, COOLING_OFF | REFUNDS))
        .map(|total| total.count)
        .sum()
}

/// The lanes of the articles. [`State`] is finer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Open,
    Requested,
    NeedsAttention,
    Closed,
}

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct RowView {
    pub id: String,
    /// What commands name it by.
    pub subject: Tag,
    /// To be sent back with an act, which is refused if the row has changed since.
    pub version: u32,
    pub kind: &'static str,
    pub list: List,
    pub lane: Lane,
    pub status: Status,
    pub state: State,
    pub amount_cents: i64,
    pub currency: Currency,
    pub due_at: Instant,
    pub late_at: Option<Instant>,
    pub overdue: bool,
    /// When a processor next looks at it.
    pub next_at: Option<Instant>,
    pub attempts: u32,
    pub reason: Option<String>,
    pub cause: Option<Cause>,
    pub outcome_unknown: bool,
    /// `None` for the store's default rail.
    pub rail: Option<RailName>,
    pub policy: Option<PolicyId>,
    /// The policy's holder, unless the row has a person of its own.
    pub holder: Option<String>,
    /// What it is for, where no amount says that.
    pub about: Option<String>,
    pub period: Option<Period>,
    pub assignee: Option<String>,
    pub snoozed_until: Option<Instant>,
}

impl RowView {
    pub fn new(subject: &Tag, row: Row, now: Instant) -> Self {
        let policy = row.policy();
        let status = match (row.lane, row.state) {
            (Lane::Closed, _) => Status::Closed,
            (Lane::Attention, _) => Status::NeedsAttention,
            (Lane::Open, State::Sending | State::Unanswered | State::Pending) => Status::Requested,
            (Lane::Open, _) => Status::Open,
        };
        Self {
            id: subject.id(),
            subject: subject.clone(),
            version: 0,
            kind: crate::registry::list(row.list).kind,
            list: row.list,
            lane: row.lane,
            status,
            state: row.state,
            amount_cents: row.amount.cents,
            currency: row.amount.currency,
            due_at: row.due_at,
            late_at: row.late_at,
            overdue: row.bucket().is_late(now),
            next_at: row.next.map(|(_, at)| at),
            attempts: row.attempts,
            cause: row.reason.as_ref().map(Reason::cause),
            reason: row.reason.map(|reason| reason.code),
            outcome_unknown: row.outcome_unknown,
            rail: row.rail,
            policy,
            holder: None,
            about: None,
            period: row.period,
            assignee: row.assignee,
            snoozed_until: row.snoozed_until.filter(|until| *until > now),
        }
    }

    /// A subject's row as it is now, with its holder's name.
    pub fn of(facts: &Facts, subject: &Tag) -> Result<Option<Self>> {
        _ = subject.policy().map(|policy| facts.stream(&policy.tag()));
        let Some(row) = facts.row(subject)? else { return Ok(None) };
        let stream = row.policy().map(|policy| facts.stream(&policy.tag())).transpose()?;
        // A row must show even when its policy or person cannot be read.
        let policy = stream.and_then(|stream| Policy::fold(&stream).ok().flatten());
        let holder = policy
            .and_then(|policy| facts.person(policy.record).ok().flatten())
            .map(|person| person.holder.clone());
        let own = crate::registry::particulars(facts, subject).ok().flatten();
        let (holder, about) = own.map_or((holder, None), |own| (own.name, own.about));
        Ok(Some(Self {
            holder,
            about,
            version: facts.stream(subject)?.version(),
            ..Self::new(subject, row, facts.now)
        }))
    }
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    /// Of all rows that match, on this page or not.
    pub matching: Tally,
    pub rows: Vec<RowView>,
    /// Where the next page starts. `None` on the last.
    pub next: Option<Cursor>,
}

pub async fn page(
    executor: &Executor,
    buckets: &[Total],
    sort: Sort,
    after: Option<&Cursor>,
    limit: usize,
) -> Result<Page> {
    let limit = limit.clamp(1, PAGE_ROWS_MAX);
    let places = executor.store.page(buckets, sort, after, limit).await?;
    let views = executor
        .view_each(&mut Cache::default(), &places, |facts, place| RowView::of(facts, &place.subject))
        .await?;
    let mut rows = views.into_iter().filter_map(Result::transpose).collect::<Result<Vec<RowView>>>()?;
    rows.retain(|row| row.lane != Lane::Closed);
    Ok(Page {
        matching: tally(buckets),
        rows,
        next: places.last().filter(|_| places.len() == limit).cloned(),
    })
}
