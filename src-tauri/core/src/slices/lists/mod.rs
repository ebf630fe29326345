//! Any todo list, filtered, sorted and a page at a time.

use crate::{
    automation::{Cache, Clerk, Facts},
    domain::{
        calendar::{Instant, Period},
        error::Result,
        ids::{PolicyId, Tag},
        money::{Currency, Tally},
        policy::Policy,
        rail::RailName,
        reason::{Cause, Reason},
    },
    store::{Cursor, Lane, List, Row, Shelf, Sort, State, Total},
};
use serde::{Deserialize, Serialize};

pub const PAGE_ROWS_MAX: usize = 5000;

/// What is left out asks for nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase", default)]
pub struct Filter {
    pub lists: Vec<List>,
    /// Both open rows and cases, if not given.
    pub lane: Option<Lane>,
    pub states: Vec<State>,
    /// A reason code.
    pub reason: Option<String>,
    pub period: Option<Period>,
    pub rail: Option<RailName>,
    pub currency: Option<Currency>,
    pub late: Option<bool>,
    /// A login, or the empty text for cases that nobody has.
    pub assignee: Option<String>,
    pub snoozed: Option<bool>,
}

impl Filter {
    pub fn open(list: List) -> Self {
        Self { lists: vec![list], lane: Some(Lane::Open), ..Self::default() }
    }

    pub fn cases() -> Self {
        Self { lane: Some(Lane::Attention), ..Self::default() }
    }

    pub fn matches(&self, shelf: &Shelf, now: Instant) -> bool {
        (self.lists.is_empty() || self.lists.contains(&shelf.list))
            && self.lane.map_or(shelf.lane != Lane::Closed, |lane| lane == shelf.lane)
            && (self.states.is_empty() || self.states.contains(&shelf.state))
            && (self.reason.is_none() || self.reason == shelf.reason)
            && (self.period.is_none() || self.period == shelf.period)
            && (self.rail.is_none() || self.rail == shelf.rail)
            && self.currency.is_none_or(|currency| currency == shelf.currency)
            && self.late.is_none_or(|late| late == shelf.is_late(now))
            && self.assignee.as_deref().is_none_or(|who| who == shelf.assignee.as_deref().unwrap_or_default())
            && self
                .snoozed
                .is_none_or(|snoozed| snoozed == shelf.snoozed_until.is_some_and(|until| until > now))
    }

    pub fn choose(&self, totals: &[Total], now: Instant) -> Vec<Total> {
        totals.iter().filter(|total| self.matches(&total.shelf, now)).cloned().collect()
    }
}

pub fn tally<'a>(totals: impl IntoIterator<Item = &'a Total>) -> Tally {
    let mut tally = Tally::default();
    totals.into_iter().for_each(|total| tally.add(total.count, total.amount));
    tally
}

/// How many policies the store holds. Each has one row: its cooling-off window or its refund.
pub fn policy_count(totals: &[Total]) -> i64 {
    totals
        .iter()
        .filter(|total| matches!(total.shelf.list, List::CoolingOff | List::Refunds))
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
    pub holder: Option<String>,
    pub period: Option<Period>,
    pub assignee: Option<String>,
    pub snoozed_until: Option<Instant>,
}

impl RowView {
    pub fn new(subject: &Tag, row: Row, now: Instant) -> Self {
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
            kind: row.list.kind(),
            list: row.list,
            lane: row.lane,
            status,
            state: row.state,
            amount_cents: row.amount.cents,
            currency: row.amount.currency,
            due_at: row.due_at,
            late_at: row.late_at,
            overdue: row.shelf().is_late(now),
            next_at: row.next.map(|(_, at)| at),
            attempts: row.attempts,
            cause: row.reason.as_ref().map(Reason::cause),
            reason: row.reason.map(|reason| reason.code),
            outcome_unknown: row.outcome_unknown,
            rail: row.rail,
            policy: row.policy,
            holder: None,
            period: row.period,
            assignee: row.assignee,
            snoozed_until: row.snoozed_until.filter(|until| *until > now),
        }
    }

    /// A subject's row as it is now, with its holder's name.
    pub fn of(facts: &Facts, subject: &Tag) -> Result<Option<Self>> {
        _ = subject.policy().map(|policy| facts.stream(&policy.tag()));
        let Some(row) = facts.row(subject)? else { return Ok(None) };
        let stream = row.policy.as_ref().map(|policy| facts.stream(&policy.tag())).transpose()?;
        // A row must show even when its policy or person cannot be read.
        let policy = stream.and_then(|stream| Policy::fold(&stream).ok().flatten());
        let holder = policy
            .and_then(|policy| facts.person(policy.record).ok().flatten())
            .map(|person| person.holder.clone());
        Ok(Some(Self {
            holder,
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
    clerk: &Clerk,
    shelves: &[Total],
    sort: Sort,
    after: Option<&Cursor>,
    limit: usize,
) -> Result<Page> {
    let limit = limit.clamp(1, PAGE_ROWS_MAX);
    let places = clerk.store.page(shelves, sort, after, limit).await?;
    let views = clerk
        .view_each(&mut Cache::default(), &places, |facts, place| RowView::of(facts, &place.subject))
        .await?;
    let mut rows = views.into_iter().filter_map(Result::transpose).collect::<Result<Vec<RowView>>>()?;
    rows.retain(|row| row.lane != Lane::Closed);
    Ok(Page {
        matching: tally(shelves),
        rows,
        next: places.last().filter(|_| places.len() == limit).cloned(),
    })
}
