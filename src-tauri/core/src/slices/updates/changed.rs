//! Which policies belong in a status file.

use super::status_file::StatusFile;
use crate::{
    domain::{PolicyId, SubjectIds},
    payments::Payout,
    slices::policies::{ended_between, policy_pages},
};
use engine::{Context, Position, Result, Tag, store::Store};
use futures::{StreamExt, TryStreamExt, stream};

const EVENTS_PER_PAGE: i64 = 10_000;
const PAGES_AT_ONCE: usize = 3;

/// The events that change nothing in a policy's line.
const NO_NEWS: &[&str] = &[
    "CoolingOffEnded",
    "CaseNoted",
    "CaseAssigned",
    "CaseSnoozed",
    "PremiumCollectionPrepared",
    "PremiumCollectionSubmitted",
];

/// In order of id.
pub(super) async fn policies_in(
    store: &Store,
    context: &Context,
    file: &StatusFile,
) -> Result<Vec<PolicyId>> {
    let Some((after, since)) = file.since else {
        let ids = policy_pages(store).map_ok(|page| Vec::from_iter(page.into_iter().map(|policy| policy.id)));
        return ids.try_concat().await;
    };
    // No event says that a last day of cover has passed.
    let mut ids = ended_between(store, context.settings.day(since), context.today()).await?;
    let (through, mut distinct) = (file.through, 0);
    let read = |after: Position| {
        let store = store.clone();
        let page =
            tokio::spawn(async move { changed(&store, after, through.min(after + EVENTS_PER_PAGE)).await });
        async { page.await? }
    };
    let mut pages = stream::iter((after..through).step_by(EVENTS_PER_PAGE as usize))
        .map(read)
        .buffered(PAGES_AT_ONCE)
        .boxed();
    while let Some(page) = pages.try_next().await? {
        ids.extend(page);
        // A run names each policy several times, so the list is thinned out whenever it has doubled.
        if ids.len() > 2 * distinct {
            distinct = thin_out(&mut ids);
        }
    }
    thin_out(&mut ids);
    Ok(ids)
}

fn thin_out(ids: &mut Vec<PolicyId>) -> usize {
    ids.sort();
    ids.dedup();
    ids.len()
}

async fn changed(store: &Store, after: Position, through: Position) -> Result<Vec<PolicyId>> {
    let (mut ids, mut others) = (Vec::new(), Vec::new());
    for subject in store.subjects_between(after, through, NO_NEWS).await?.into_iter().filter(bears_on_a_line)
    {
        match subject.policy() {
            Some(policy) => ids.push(policy),
            None => others.push(subject),
        }
    }
    if !others.is_empty() {
        let streams = store.subjects(&others).await?;
        let tags = streams.values().flat_map(|stream| &stream.events).flat_map(|event| &event.tags);
        ids.extend(tags.filter(|tag| tag.kind() == "of").filter_map(|tag: &Tag| tag.name().parse().ok()));
    }
    thin_out(&mut ids);
    Ok(ids)
}

fn bears_on_a_line(subject: &Tag) -> bool {
    match subject.kind() {
        "policy" | "collection" | "cover" | "credit" => true,
        "payout" => Payout::claim_id(subject).is_none(),
        "notice" => super::status_line::is_about_arrears(subject),
        _ => false,
    }
}
