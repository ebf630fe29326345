//! What a section is made of, read from the events a page at a time and in order of subject.

use super::{
    Lines,
    accounts::Entries,
    lines::{Line, Section},
    policies,
    view::View,
};
use crate::{
    domain::{PolicyId, RefundEvent, RowOwner, SubjectIds, month_tags},
    payments::{Payout, TransferEvent},
    registry,
};
use engine::{
    Money, Position, Reason, Result, Stream, Tag, Tally,
    store::{Loaded, Row},
};

pub(super) const EVENTS_PER_PAGE: usize = 8192;
pub(super) const SUBJECTS_PER_PAGE: usize = 2048;

pub struct Item {
    pub subject: Tag,
    /// Of its event, where a subject can have several items in a section.
    pub position: Option<Position>,
    pub policy: Option<PolicyId>,
    pub line: Line,
    pub amount: Option<Money>,
    pub reason: Option<Reason>,
}

impl Item {
    /// What the next page starts after.
    pub(super) fn place(&self) -> Tag {
        self.position
            .map_or_else(|| self.subject.clone(), |position| Tag::new("event", &position.to_string()))
    }

    pub(super) fn of(subject: &Tag, row: Row) -> Self {
        let line = Line::of(row.list, row.lane, row.state);
        Self {
            subject: subject.clone(),
            position: None,
            policy: row.policy(),
            line,
            amount: Some(row.amount),
            reason: row.reason,
        }
    }
}

enum Source {
    Range { prefix: String, after: Option<Tag> },
    Subjects(std::vec::IntoIter<Tag>),
    Entries(Entries),
}

pub struct Items<'a> {
    view: &'a View,
    section: Section,
    line: Option<Line>,
    source: Source,
}

impl<'a> Items<'a> {
    /// Those of one line or of all, after the place of an earlier one.
    pub async fn of(
        view: &'a View,
        section: Section,
        line: Option<Line>,
        after: Option<Tag>,
    ) -> Result<Self> {
        let (period, policy) = (view.period, after.as_ref().and_then(Tag::policy));
        let tagged = async |tags: Vec<Tag>| -> Result<Source> {
            let mut subjects = Vec::new();
            for tag in &tags {
                subjects.extend(view.executor.store.subjects_tagged(tag, view.head).await?);
            }
            subjects.retain(|subject| Some(subject) > after.as_ref());
            Ok(Source::Subjects(subjects.into_iter()))
        };
        let source = match section {
            Section::Premiums if line.is_some_and(Line::is_due) => Source::Range {
                prefix: view.collections_prefix(),
                after: policy.map(|id| id.collection(period)),
            },
            Section::Premiums => Source::Range { prefix: "policy:".into(), after: policy.map(|id| id.tag()) },
            Section::Returns | Section::Fees => {
                tagged(vec![month_tags::returned(period), month_tags::payouts(period)]).await?
            }
            Section::Refunds => tagged(vec![month_tags::cancelled(period)]).await?,
            Section::Payouts | Section::Claims => tagged(vec![month_tags::payouts(period)]).await?,
            Section::Of(list) => match registry::report(list).and_then(|it| it.prefix(period)) {
                Some(prefix) => Source::Range { prefix: prefix.to_string(), after: after.clone() },
                None => tagged(Vec::from_iter(registry::report(list).map(|it| (it.tag)(period)))).await?,
            },
            Section::Discrepancies => Source::Range { prefix: "discrepancy:".into(), after: after.clone() },
            Section::Accounts => Source::Entries(Entries::of(view, after.as_ref()).await?),
            Section::Credits => tagged(vec![month_tags::credits(period)]).await?,
            Section::Differences => tagged(vec![month_tags::differences(period)]).await?,
        };
        Ok(Self { view, section, line, source })
    }

    /// A page may be empty before the last.
    pub async fn next(&mut self) -> Result<Option<Vec<Item>>> {
        let (view, store) = (self.view, &self.view.executor.store);
        let mut items = match &mut self.source {
            Source::Entries(entries) => entries.next(view).await?,
            Source::Range { prefix, after } => {
                let page = store.subjects_in_order(prefix, after.as_ref(), EVENTS_PER_PAGE).await?;
                *after = page.last().map(|(subject, _)| subject.clone()).or(after.take());
                self.items(&page).await?
            }
            Source::Subjects(subjects) => {
                let subjects: Vec<Tag> = subjects.take(SUBJECTS_PER_PAGE).collect();
                self.items(&Vec::from_iter(store.subjects(&subjects).await?)).await?
            }
        };
        if let Some((items, line)) = items.as_mut().zip(self.line) {
            items.retain(|item| item.line == line);
        }
        Ok(items)
    }

    /// The lines, and the total of those that are due.
    pub(super) async fn add_up(mut self) -> Result<(Lines, Tally)> {
        let (mut lines, mut total) = (Lines::default(), Tally::default());
        while let Some(items) = self.next().await? {
            for Item { line, amount, .. } in items {
                let amount = amount.unwrap_or(Money::NONE);
                lines.add(line, 1, amount);
                if line.is_due() {
                    total.add(1, amount);
                }
            }
        }
        Ok((lines, total))
    }

    async fn items(&self, page: &[(Tag, Loaded)]) -> Result<Option<Vec<Item>>> {
        let view = self.view;
        Ok(Some(match page.first().map(|(subject, _)| (self.section, subject.kind())) {
            None => return Ok(None),
            Some((Section::Premiums, "policy")) => policies::items(view, page).await?,
            Some((Section::Refunds, _)) => refunds(view, page).await?,
            Some(_) => {
                page.iter().filter_map(|(subject, loaded)| self.item(&view.stream(subject, loaded))).collect()
            }
        }))
    }

    /// A premium belongs to the period that it pays for, and anything else to the one in which it fell due.
    fn item(&self, stream: &Stream) -> Option<Item> {
        let row = self.view.row(stream)?;
        if !row.period.map_or_else(|| self.view.holds(row.due_at), |period| period == self.view.period) {
            return None;
        }
        let amount = match self.section {
            Section::Returns => returns(stream, row.amount).0?,
            Section::Fees => returns(stream, row.amount).1?,
            Section::Payouts if Payout::claim_id(&stream.tag).is_some() => return None,
            Section::Claims if Payout::claim_id(&stream.tag).is_none() => return None,
            _ => row.amount,
        };
        let amount = (amount.cents != 0 || !matches!(self.section, Section::Of(_))).then_some(amount);
        let item = Item { amount, ..Item::of(&stream.tag, row) };
        let line = match (self.section, item.line) {
            (Section::Credits, Line::Issued) => Line::Settled,
            (Section::Differences, Line::Dismissed) => Line::Decided,
            (Section::Differences, _) => Line::ToDecide,
            (_, line) => line,
        };
        Some(Item { line, ..item })
    }
}

/// All that has come back of a premium or payout, and the fees for it. A bank charges its fees in one currency.
fn returns(stream: &Stream, owed: Money) -> (Option<Money>, Option<Money>) {
    let plus = |sum: Option<Money>, more: Money| {
        Some(Money { cents: more.cents + sum.map_or(0, |sum| sum.cents), ..more })
    };
    let (mut paid, mut returned, mut fees) = (Vec::new(), None, None);
    for (_, happened) in stream.of::<TransferEvent>().flatten() {
        match *happened {
            TransferEvent::Paid { attempt, amount_cents, .. } => paid.push((attempt, amount_cents)),
            TransferEvent::Returned { attempt, fee, .. } => {
                let cents = paid
                    .iter()
                    .rfind(|(number, _)| *number == attempt)
                    .map_or(owed.cents, |(_, cents)| *cents);
                returned = plus(returned, Money { cents, ..owed });
                fees = fee.map_or(fees, |fee| plus(fees, fee));
            }
            TransferEvent::FeeCharged { fee, .. } => fees = plus(fees, fee),
            _ => {}
        }
    }
    (returned, fees)
}

/// A refund's amount is that of its payouts, or while it waits, what it expects to pay.
async fn refunds(view: &View, page: &[(Tag, Loaded)]) -> Result<Vec<Item>> {
    let tags: Vec<Tag> =
        page.iter().filter_map(|(subject, _)| Some(subject.policy()?.concerning_tag())).collect();
    let concerning = view.executor.store.tagged(&tags).await?;
    let item = |((subject, loaded), tag): (&(Tag, Loaded), &Tag)| {
        let stream = view.stream(subject, loaded);
        let (row, openings) = (view.row(&stream)?, view.stream(tag, &concerning[tag]));
        let payouts = openings.of::<TransferEvent>().flatten().filter_map(|(_, happened)| match happened {
            TransferEvent::RefundIssued(payout) | TransferEvent::RefundStated(payout) => {
                Some(Money::new(payout.amount_cents, payout.currency))
            }
            _ => None,
        });
        let amount =
            payouts.reduce(|sum, more| Money { cents: sum.cents + more.cents, ..sum }).unwrap_or(row.amount);
        let nothing =
            stream.of().flatten().any(|(_, it)| matches!(it, RefundEvent::CoolingOffNothingToRefund {}));
        let item = Item { amount: Some(amount), ..Item::of(subject, row) };
        Some(if nothing { Item { line: Line::NothingToRefund, ..item } } else { item })
    };
    Ok(page.iter().zip(&tags).filter_map(item).collect())
}
