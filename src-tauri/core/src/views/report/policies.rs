//! Each policy's line in a period, worked out from its events.

use super::{
    items::Item,
    lines::Line,
    view::{View, as_of},
};
use crate::{
    domain::{Cover, Policy, PolicyId, SubjectIds, periods_near},
    payments::Transfer,
};
use engine::{
    Period, Position, Result, Stream, Tag,
    store::{Loaded, Streams},
};

pub(super) async fn items(view: &View, page: &[(Tag, Loaded)]) -> Result<Vec<Item>> {
    let ids: Vec<PolicyId> = page.iter().filter_map(|(subject, _)| subject.policy()).collect();
    let collections: Vec<Tag> = ids.iter().map(|id| id.collection(view.period)).collect();
    let streams = view.executor.store.neighbours(&collections).await?;
    let (mut items, mut unbilled, mut other_periods) =
        (Vec::with_capacity(page.len()), Vec::new(), Vec::new());
    for ((subject, loaded), collection) in page.iter().zip(&collections) {
        if let Some(row) = view.row(&view.stream(collection, &streams[collection])) {
            items.push(Item::of(collection, row));
        } else if let Some(policy) = Policy::fold(&view.stream(subject, loaded))? {
            if policy.rescheduled {
                other_periods.extend(periods_near(view.period).map(|period| policy.id.collection(period)));
            }
            let (subject, id) = (subject.clone(), Some(policy.id.clone()));
            unbilled.push((items.len(), policy, loaded));
            items.push(Item { subject, policy: id, line: Line::NotBilledYet, amount: None, reason: None });
        }
    }
    let others = view.executor.store.subjects(&other_periods).await?;
    for (index, policy, loaded) in unbilled {
        items[index].line = match (view.started(), view.looked_at(&policy.id)) {
            (Some(started), _) if policy.issued > started => Line::ArrivedLater,
            (_, Some(position)) => {
                let covers = covers(&others, &policy, view.period, position)?;
                excluded(as_of(&policy.id.tag(), loaded, position), view.period, &covers)?
            }
            (_, None) => Line::NotBilledYet,
        };
    }
    Ok(items)
}

fn covers(others: &Streams, policy: &Policy, period: Period, position: Position) -> Result<Vec<Cover>> {
    let mut covers = Vec::new();
    for subject in
        periods_near(period).filter(|_| policy.rescheduled).map(|other| policy.id.collection(other))
    {
        covers.extend(
            Transfer::fold(&as_of(&subject, &others[&subject], position))?.and_then(|premium| premium.cover),
        );
    }
    Ok(covers)
}

/// Why the run billed a policy nothing, as the policy was then. It may have changed just after the run read it.
fn excluded(mut stream: Stream, period: Period, covers: &[Cover]) -> Result<Line> {
    while let Some(policy) = Policy::fold(&stream)? {
        if let Err(why) = policy.instalment(period, if policy.rescheduled { covers } else { &[] }) {
            return Ok(why.into());
        }
        stream.events.pop();
    }
    Ok(Line::NotBilledYet)
}
