//! A product that no treaty knows is one case, until the treaties cover every day on which it had a line.

use super::{
    events::{BordereauEvent, product_subject, treaties_now, unmapped_tag},
    lines::product_at,
    treaties::{NO_PRODUCT, Treaties},
};
use crate::{domain::SubjectIds, payments::TransferEvent, slice::Office};
use engine::{Cache, Date, Decision, Event, Facts, Family, Position, Result, Stream, Tag};
use std::collections::BTreeMap;

const EVENTS_PER_PAGE: usize = 16_384;

/// Each product with the first and last day on which no treaty knew it, by the subject of its case.
#[derive(Default)]
pub struct Unmapped(BTreeMap<Tag, (String, (Date, Date))>);

impl Unmapped {
    pub fn note(&mut self, product: &str, day: Date) {
        let (_, days) =
            self.0.entry(product_subject(product)).or_insert_with(|| (product.into(), (day, day)));
        *days = (days.0.min(day), days.1.max(day));
    }

    /// Opens their cases, or adds the days to those that are open.
    pub fn cases(&self, facts: &Facts) -> Result<Vec<Event>> {
        let (treaties, streams) = (treaties_now(facts), facts.streams(self.0.keys().cloned()));
        let (treaties, mut events) = (treaties?, Vec::new());
        for (stream, (product, days)) in streams?.iter().zip(self.0.values()) {
            let known = open_case(stream)?.map(|(_, known)| known);
            let days = known.map_or(*days, |known| (known.0.min(days.0), known.1.max(days.1)));
            if known != Some(days) && !treaties.know(product, days) {
                let found =
                    BordereauEvent::ProductFoundUnmapped { product: product.clone(), days, at: facts.now };
                events.push(found.on(&stream.tag));
            }
        }
        Ok(events)
    }
}

fn open_case<'a>(stream: &Stream<'a>) -> Result<Option<(&'a str, (Date, Date))>> {
    Ok(match stream.of().last().transpose()? {
        Some((_, BordereauEvent::ProductFoundUnmapped { product, days, .. })) => Some((product, *days)),
        _ => None,
    })
}

/// Closes the cases that these treaties settle.
pub fn now_mapped(facts: &Facts, treaties: &Treaties) -> Result<Vec<Event>> {
    let mut subjects: Vec<Tag> =
        facts.tagged(&unmapped_tag())?.events.iter().map(|it| it.subject.clone()).collect();
    subjects.sort_unstable();
    subjects.dedup();
    let mut events = Vec::new();
    for stream in facts.streams(subjects)? {
        let is_mapped = open_case(&stream)?.is_some_and(|(product, days)| treaties.know(product, days));
        events.extend(is_mapped.then(|| BordereauEvent::ProductMapped {}.on(&stream.tag)));
    }
    Ok(events)
}

/// Raises a case as soon as such a product is billed. The month's run finds whatever this leaves out, such as claims.
pub async fn watch_billing(office: &Office) -> Result<()> {
    let executor = &office.executor;
    let treaties = &executor.view(treaties_now).await?;
    if treaties.first_day.is_none() {
        return Ok(());
    }
    let look = |after: Position, through: Position| async move {
        // As long as the book has no such product without a case, a run's million premiums are not read.
        let products = office.count_policies(&Default::default()).await?.products;
        let is_news = |facts: &Facts| {
            let named =
                products.iter().map(|(product, _)| if product.is_empty() { NO_PRODUCT } else { product });
            let unknown = named.filter(|product| treaties.cessions(product, facts.today()).is_none());
            let cases = facts.streams(unknown.map(product_subject))?;
            Ok(cases.iter().any(|case| !matches!(open_case(case), Ok(Some(_)))))
        };
        if !executor.view(is_news).await? {
            return Ok(true);
        }
        let mut unmapped = Unmapped::default();
        for from in (after..through).step_by(EVENTS_PER_PAGE) {
            let mut log = executor.store.log(from, through.min(from + EVENTS_PER_PAGE as Position)).await?;
            log.retain(|event| event.name == "PremiumFellDue");
            let billed = executor.view_each(&mut Cache::default(), &log, billed).await?;
            let billed = billed.into_iter().filter_map(|it| it.ok()?);
            billed
                .filter(|it| treaties.cessions(&it.0, it.1).is_none())
                .for_each(|it| unmapped.note(&it.0, it.1));
        }
        executor.execute(|facts: &Facts| Decision::record(unmapped.cases(facts)?)).await.map(|()| true)
    };
    executor.store.follow("bordereaux", look).await
}

fn billed(facts: &Facts, event: &Event) -> Result<Option<(String, Date)>> {
    let (Some(TransferEvent::FellDue(premium)), Some(policy)) = (event.get()?, event.subject.policy()) else {
        return Ok(None);
    };
    Ok(Some((product_at(facts, &policy, event.position)?, facts.settings.day(premium.due_at))))
}
