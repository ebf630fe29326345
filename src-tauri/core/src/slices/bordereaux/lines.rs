//! The lines of a month: the journal's premiums and claims, shared out by the treaties.
//!
//! A month holds the difference between two cuts. So it has the entries that no earlier month took, and where the
//! treaties have changed since, it takes earlier lines back and gives them anew. Nothing that was delivered changes.

use super::{
    events::{Cut, Totals, treaties_at},
    treaties::{NO_PRODUCT, RETAINED, Share, Treaties, Treaty, UNMAPPED, parts},
};
use crate::{
    domain::{AccountEvent, PolicyEvent, PolicyId, SubjectIds},
    payments::{Direction, TransferFacts},
    slices::journal::{Entry, EntryFilter, EntryKind, Journal, LedgerAccount},
};
use engine::{Cache, Currency, Date, Error, Executor, Facts, Money, Position, Result, Tag};
use futures::{StreamExt, TryStreamExt, stream};
use serde::Serialize;

const ENTRIES_PER_PAGE: i64 = 8192;
const PAGES_AT_ONCE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum LineKind {
    Premium,
    /// Premium that is given back or no longer asked for. Its amounts are below zero.
    Refund,
    Claim,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    /// Or `retained`, or `unmapped`.
    pub reinsurer: String,
    pub policy: String,
    pub product: String,
    pub kind: LineKind,
    /// Without tax.
    pub gross_cents: i64,
    pub ceded_cents: i64,
    pub commission_cents: i64,
    pub currency: Currency,
    #[serde(skip)]
    pub share: Share,
    /// The journal's number and day.
    pub entry: i64,
    pub date: Date,
    /// The day whose treaties apply.
    pub treaty_day: Date,
    pub text: String,
    /// It takes back, or gives anew, a line of an earlier month.
    pub is_a_correction: bool,
}

impl Line {
    pub fn is_ceded(&self) -> bool {
        ![RETAINED, UNMAPPED].contains(&self.reinsurer.as_str())
    }

    pub fn money(&self, cents: i64) -> Money {
        Money::new(cents, self.currency)
    }

    fn taken_back(self) -> Self {
        let (gross_cents, ceded_cents, commission_cents) =
            (-self.gross_cents, -self.ceded_cents, -self.commission_cents);
        Self { gross_cents, ceded_cents, commission_cents, ..self }
    }

    fn says_the_same(&self, other: &Self) -> bool {
        let said = |it: &Self| (it.ceded_cents, it.commission_cents);
        self.reinsurer == other.reinsurer && said(self) == said(other)
    }

    /// This whole line as one for each party that has a share of it.
    fn shared_out(&self, treaties: &Treaties) -> Vec<Self> {
        let line = |reinsurer: &str, share, ceded_cents, commission_cents| Self {
            reinsurer: reinsurer.into(),
            share,
            ceded_cents,
            commission_cents,
            ..self.clone()
        };
        let Some(cessions) = treaties.cessions(&self.product, self.treaty_day) else {
            return vec![line(UNMAPPED, Share::ALL, self.gross_cents, 0)];
        };
        let ceded = |(treaty, cents): (&&Treaty, i64)| {
            let commission = if self.kind == LineKind::Claim { 0 } else { treaty.commission.of(cents) };
            line(&treaty.reinsurer, treaty.share, cents, commission)
        };
        let mut lines: Vec<Self> =
            cessions.iter().zip(parts(&cessions, self.gross_cents)).map(ceded).collect();
        let share = Share(Share::ALL.0 - lines.iter().map(|it| it.share.0).sum::<i64>());
        let cents = self.gross_cents - lines.iter().map(|it| it.ceded_cents).sum::<i64>();
        lines.extend((share > Share(0)).then(|| line(RETAINED, share, cents, 0)));
        lines
    }
}

impl Totals {
    pub fn count(&mut self, line: &Line) {
        let tally = if line.kind == LineKind::Claim { &mut self.claims } else { &mut self.premiums };
        tally.add(1, line.money(line.ceded_cents));
        if line.commission_cents != 0 {
            self.commission.add(1, line.money(line.commission_cents));
        }
    }
}

/// What an entry adds to premium income or to the claims paid, if it is on either account.
fn gross(entry: &Entry) -> Option<i64> {
    match (entry.debit, entry.credit) {
        (LedgerAccount::Claims, _) | (_, LedgerAccount::Premium) => Some(entry.amount.cents),
        (LedgerAccount::Premium, _) | (_, LedgerAccount::Claims) => Some(-entry.amount.cents),
        _ => None,
    }
}

pub fn product_at(facts: &Facts, policy: &PolicyId, position: Position) -> Result<String> {
    let mut product = None;
    for member in facts.stream(&policy.tag())?.of() {
        if let (
            event,
            PolicyEvent::PolicyIssued { terms, .. } | PolicyEvent::PolicyTermsChanged { terms, .. },
        ) = member?
            && event.position <= position
        {
            product = terms.product.as_deref();
        }
    }
    Ok(product.unwrap_or(NO_PRODUCT).into())
}

/// The day and position at which the premium or claim behind an entry arose, so that what goes back is shared out
/// as it was when it came.
fn origin(facts: &Facts, entry: &Entry, policy: &PolicyId) -> Result<Option<(Date, Position)>> {
    let of_transfer = |subject: &Tag| -> Result<_> {
        let opened = facts.stream(subject)?.events.first().map_or(0, |event| event.position);
        // By the zone of that time, since a later change of zone must move no line.
        let zone = facts.settings.text_at(&engine::TIME_ZONE, opened).parse().unwrap_or_default();
        Ok(Some((engine::local_day(zone, facts.transfer(subject)?.due_at), opened)))
    };
    match Direction::of(&entry.subject) {
        Some(Direction::Collect) if entry.kind == EntryKind::Billed => return Ok(None),
        Some(_) => {
            return of_transfer(facts.transfer(&entry.subject)?.premium.as_ref().unwrap_or(&entry.subject));
        }
        None => {}
    }
    let stream = facts.stream(&entry.subject)?;
    let Some(event) = stream.events.iter().find(|event| event.position == entry.position) else {
        return Ok(None);
    };
    let mut premiums = facts.premiums_of(policy)?.into_iter();
    let (premium, day) = match event.get()? {
        Some(AccountEvent::CoverRepriced { cover, .. } | AccountEvent::CoverCharged { cover, .. }) => {
            (premiums.find(|it| it.cover == Some(*cover)), Some(cover.from))
        }
        Some(_) => (None, None),
        None => (premiums.next(), None),
    };
    let billed = premium.map(|it| of_transfer(&it.subject)).transpose()?.flatten();
    Ok(billed.filter(|(_, opened)| *opened < entry.position).or(day.map(|day| (day, entry.position))))
}

fn whole_line(facts: &Facts, (entry, gross_cents): &(Entry, i64)) -> Result<Line> {
    let (policy, own_day) = (entry.policy.parse::<PolicyId>()?, entry.belongs_on.unwrap_or(entry.date));
    _ = facts.stream(&policy.tag());
    let (day, position) = origin(facts, entry, &policy)?.unwrap_or((own_day, entry.position));
    let kind = match entry.kind {
        EntryKind::Claim => LineKind::Claim,
        _ if *gross_cents < 0 => LineKind::Refund,
        _ => LineKind::Premium,
    };
    Ok(Line {
        reinsurer: String::new(),
        product: product_at(facts, &policy, position)?,
        policy: entry.policy.clone(),
        kind,
        gross_cents: *gross_cents,
        ceded_cents: 0,
        commission_cents: 0,
        currency: entry.amount.currency,
        share: Share::ALL,
        entry: entry.number,
        date: entry.date,
        treaty_day: day.min(entry.date),
        text: format!("{} ({})", entry.text, entry.subject.id()),
        is_a_correction: false,
    })
}

/// The entries after a number that are premiums or claims, each with its amount less the tax entry that follows it.
async fn page(
    journal: &mut Journal,
    all: &EntryFilter,
    after: i64,
    through: i64,
) -> Result<Vec<(Entry, i64)>> {
    let last = through.min(after + ENTRIES_PER_PAGE);
    let mut found: Vec<(Entry, i64)> = Vec::new();
    for entry in journal.entries(all, (after, last + 1), ENTRIES_PER_PAGE as usize + 1).await? {
        match (gross(&entry), entry.kind) {
            (Some(tax), EntryKind::Tax) => {
                let taxed = found.last_mut().filter(|(before, _)| before.number + 1 == entry.number);
                taxed.into_iter().for_each(|(_, cents)| *cents += tax);
            }
            (Some(cents), _) if entry.number <= last => found.push((entry, cents)),
            _ => {}
        }
    }
    Ok(found)
}

/// Hands over each line that lies between two cuts, in the order of the journal.
pub async fn each_line(
    executor: &Executor,
    (before, cut): (Option<Cut>, Cut),
    take: &mut (dyn FnMut(Line) -> Result<()> + Send),
) -> Result<()> {
    let at = |facts: &Facts, position| Ok::<_, Error>(treaties_at(facts, position)?.0);
    let both = |facts: &Facts| Ok((at(facts, before.map_or(0, |it| it.treaties))?, at(facts, cut.treaties)?));
    let (earlier, treaties) = executor.view(both).await?;
    let changed_from = treaties.differ_from(&earlier);
    let was_taken = |number: i64, date: Date| {
        before.is_some_and(|it| number <= it.last_number && date <= it.period.day(31))
    };

    let mut journal = Journal::open(&executor.store).await?;
    let all = EntryFilter { from: None, ..EntryFilter::months(cut.period, cut.period) };
    let from = changed_from.into_iter().chain([cut.period.day(1)]).min();
    let (first, last) = journal.numbers(&EntryFilter { from, ..all.clone() }).await?;
    let after = before.map_or(0, |it| if last == 0 { it.last_number } else { it.last_number.min(first) });
    let read = stream::try_unfold((journal, after), |(mut journal, after)| {
        let all = &all;
        async move {
            if after >= cut.last_number {
                return Ok::<_, Error>(None);
            }
            let entries = page(&mut journal, all, after, cut.last_number).await?;
            Ok(Some((entries, (journal, after + ENTRIES_PER_PAGE))))
        }
    });
    let spawn = |mut entries: Vec<(Entry, i64)>| {
        entries.retain(|(it, _)| {
            !was_taken(it.number, it.date) || changed_from.is_some_and(|day| day <= it.date)
        });
        let executor = executor.clone();
        let task =
            tokio::spawn(
                async move { executor.view_each(&mut Cache::default(), &entries, whole_line).await },
            );
        async { task.await? }
    };
    let mut pages = read.map_ok(spawn).try_buffered(PAGES_AT_ONCE).boxed();
    while let Some(page) = pages.try_next().await? {
        for whole in page {
            let mut whole = whole?;
            whole.is_a_correction = was_taken(whole.entry, whole.date);
            let old = if whole.is_a_correction { whole.shared_out(&earlier) } else { Vec::new() };
            let new = whole.shared_out(&treaties);
            let only_in = |these: &[Line], those: &[Line]| -> Vec<Line> {
                these
                    .iter()
                    .filter(|it| !those.iter().any(|other| it.says_the_same(other)))
                    .cloned()
                    .collect()
            };
            let taken_back = only_in(&old, &new).into_iter().map(Line::taken_back);
            taken_back.chain(only_in(&new, &old)).try_for_each(&mut *take)?;
        }
    }
    Ok(())
}
