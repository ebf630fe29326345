//! Each policy's line in a period, worked out from its events.

use super::{
    items::Item,
    lines::Line,
    view::{View, as_of},
};
use crate::domain::{Policy, PolicyId, SubjectIds};
use engine::{Period, Result, Stream, Tag, store::Loaded};

pub(super) async fn items(view: &View, page: &[(Tag, Loaded)]) -> Result<Vec<Item>> {
    let ids: Vec<PolicyId> = page.iter().filter_map(|(subject, _)| subject.policy()).collect();
    let collections: Vec<Tag> = ids.iter().map(|id| id.collection(view.period)).collect();
    let streams = view.executor.store.neighbours(&collections).await?;
    let (mut items, mut unbilled) = (Vec::with_capacity(page.len()), Vec::new());
    for ((subject, loaded), collection) in page.iter().zip(&collections) {
        if let Some(row) = view.row(&view.stream(collection, &streams[collection])) {
            items.push(Item::of(collection, row));
        } else if let Some(policy) = Policy::fold(&view.stream(subject, loaded))? {
            let (subject, id) = (subject.clone(), Some(policy.id.clone()));
            unbilled.push((items.len(), policy, loaded));
            items.push(Item {
                subject,
                position: None,
                policy: id,
                line: Line::NotBilledYet,
                amount: None,
                reason: None,
            });
        }
    }

    for (index, policy, loaded) in unbilled {
        items[index].line = match (view.started(), view.looked_at(&policy.id)) {
            (Some(started), _) if policy.issued > started => Line::ArrivedLater,
            (_, Some(position)) => excluded(as_of(&policy.id.tag(), loaded, position), view.period)?,
            (_, None) => Line::NotBilledYet,
        };
    }
    Ok(items)
}

/// Why the run billed a policy nothing, as the policy was then. It may have changed just after the run read it.
fn excluded(mut stream: Stream, period: Period) -> Result<Line> {
    while let Some(policy) = Policy::fold(&stream)? {
        match policy.instalment(period) {
            Err(why) => return Ok(why.into()),
            // Other premiums, or an admin's charge, had billed those days.
            Ok(_) if !policy.is_plain_in(period) && policy.balance_cents == 0 => return Ok(Line::PaidUp),
            Ok(_) => _ = stream.events.pop(),
        }
    }
    Ok(Line::NotBilledYet)
}
