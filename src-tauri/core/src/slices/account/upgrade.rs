//! Owed 0.1.0 kept no accounts, so each policy of such a store is compared once. What that finds waits for a person.

use super::compare;
use crate::domain::{KnownRestores, SubjectIds};
use chrono_tz::Tz;
use engine::{BY_WORKER, Context, Decision, ErrorKind, Executor, Facts, Family, Kind, Position, Result, Tag};
use serde::{Deserialize, Serialize};

/// Each policy is read with all its premiums, so a page is small.
const EVENTS_PER_PAGE: usize = 512;

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
pub enum AccountsEvent {
    AccountsOpened {},
}

impl AccountsEvent {
    pub fn subject() -> Tag {
        Tag::from("accounts")
    }
}

impl Family for AccountsEvent {
    const KINDS: &'static [Kind] = &[Kind::new("AccountsOpened", &["accounts"], BY_WORKER)];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        "Every policy's past was compared with its terms, and the differences were listed.".into()
    }
}

pub(super) fn are_opened(facts: &Facts) -> Result<bool> {
    Ok(!facts.settings.began_without_accounts()
        || !facts.stream(&AccountsEvent::subject())?.events.is_empty())
}

/// Whether an event is from the time of Owed 0.1.0.
pub fn was_before_accounts(facts: &Facts, position: Position) -> Result<bool> {
    Ok(facts.settings.began_without_accounts()
        && facts.stream(&AccountsEvent::subject())?.events.iter().all(|opened| opened.position > position))
}

/// Cut short, it starts again, and records nothing twice.
pub async fn open_accounts(executor: &Executor, context: &Context) -> Result<()> {
    if !context.settings.began_without_accounts() || executor.view(are_opened).await? {
        return Ok(());
    }
    let mut after = None;
    loop {
        let page = executor.store.subjects_in_order("policy:", after.as_ref(), EVENTS_PER_PAGE).await?;
        let Some((last, _)) = page.last() else { break };
        after = Some(last.clone());
        let policies = page.iter().filter_map(|(subject, _)| subject.policy());
        let commands: Vec<_> = policies
            .map(|policy| move |facts: &Facts| Decision::record(compare(facts, &policy, &[])?))
            .collect();
        // A policy that cannot be read is a case already.
        let mut errors = executor.execute_all(&commands).await?.into_iter().filter_map(Result::err);
        errors.find(|error| error.kind != ErrorKind::Broken).map_or(Ok(()), Err)?;
    }
    let opened = |facts: &Facts| {
        Decision::record(
            (!are_opened(facts)?).then(|| AccountsEvent::AccountsOpened {}.on(&AccountsEvent::subject())),
        )
    };
    executor.execute(opened).await
}
