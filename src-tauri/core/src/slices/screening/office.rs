//! What the window and the command line ask of screening.

use super::{
    HITS,
    formats::read_lists,
    hits::{Hit, Standing},
    lists::LoadLists,
    sweep::listed,
};
use crate::{
    domain::{PolicyId, SubjectIds},
    sheets::ReadOptions,
    slice::{Office, Operation},
};
use engine::{Cache, Facts, Result, Tag, off_thread};
use serde::Serialize;
use std::path::PathBuf;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HitView {
    pub id: String,
    pub policy: PolicyId,
    pub list: String,
    pub entry: String,
    /// As it is listed.
    pub name: String,
    pub screened_name: String,
    pub why: String,
}

impl Office {
    /// Loads all of the lists in these files or none, and gives a sentence for each. With `is_checked`, a list that is
    /// much smaller or older than the one in force replaces it too.
    pub async fn load_sanctions_lists(
        &self,
        paths: Vec<PathBuf>,
        options: ReadOptions,
        is_checked: bool,
    ) -> Result<Vec<String>> {
        self.allow(Operation::Import)?;
        let editions = off_thread(move || read_lists(&paths, &options)).await?;
        self.executor.execute(LoadLists { editions: &editions, is_checked }).await
    }

    /// Those that wait for a supervisor, or those that one has confirmed.
    pub async fn sanctions_hits(&self, confirmed: bool) -> Result<Vec<HitView>> {
        self.allow(Operation::See)?;
        let view = |facts: &Facts, subject: &Tag| {
            let hit = Hit::fold(&facts.stream(subject)?)?;
            let hit =
                hit.filter(|hit| hit.holds_payouts() && (hit.standing == Standing::Confirmed) == confirmed);
            let Some(hit) = hit else { return Ok(None) };
            Ok(hit.sides(facts)?.map(|sides| HitView {
                id: subject.id(),
                policy: hit.policy,
                list: hit.version.list,
                entry: sides.entry.id,
                name: sides.listed_name,
                screened_name: sides.party.name,
                why: sides.why,
            }))
        };
        let subjects = listed(&self.executor, HITS).await?;
        let views = self.executor.view_each(&mut Cache::default(), &subjects, view).await?;
        views.into_iter().filter_map(Result::transpose).collect()
    }
}
