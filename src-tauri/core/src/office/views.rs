//! The lists and timelines, which everyone may see.

use crate::{
    domain::SubjectIds,
    registry,
    slice::{ActionKind, Intake, Office, Operation, SubjectWords, TodoList},
    slices::settings::StoreKind,
    views::{
        lists::{self, Page, RowView},
        timeline::{self, Entry},
    },
};
use engine::{
    Actor, Automation, Error, Instant, Invalid, RailName, Result, Tag,
    store::{Cursor, Filter, Sort},
};
use serde::Serialize;
use std::collections::BTreeMap;
use strum::VariantArray;

/// Who is working in which store, and when.
#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub kind: StoreKind,
    pub team: bool,
    pub actor: Actor,
    pub may: Vec<Operation>,
    pub actions: Vec<&'static ActionKind>,
    pub lists: Vec<&'static TodoList>,
    /// The words for each kind of subject that has rows.
    pub subjects: BTreeMap<&'static str, SubjectWords>,
    pub intakes: Vec<&'static Intake>,
    pub now: Instant,
    pub time_zone: String,
    pub paused: Vec<Automation>,
    /// Those that this machine or any worker of the team can reach.
    pub rails: Vec<RailName>,
    pub default_rail: Option<RailName>,
    pub rails_problem: Option<Error>,
}

impl Office {
    pub async fn session(&self) -> Result<Session> {
        let context = self.executor.context().await?;
        Ok(Session {
            kind: StoreKind::of(&context.settings),
            team: context.team,
            actor: (*context.actor).clone(),
            may: Operation::VARIANTS
                .iter()
                .copied()
                .filter(|&operation| self.allow(operation).is_ok())
                .collect(),
            actions: ActionKind::all(),
            lists: registry::lists().collect(),
            subjects: registry::subjects().map(|it| (it.kind, it.words)).collect(),
            intakes: registry::intakes().collect(),
            now: context.now,
            time_zone: context.settings.zone.name().into(),
            paused: context.settings.paused.iter().copied().collect(),
            rails: context.rails,
            default_rail: context.default_rail,
            rails_problem: self.rails_problem.clone(),
        })
    }

    pub async fn page(
        &self,
        filter: &Filter,
        sort: Sort,
        after: Option<&Cursor>,
        limit: usize,
    ) -> Result<Page> {
        self.allow(Operation::See)?;
        let buckets = filter.choose(&self.store().totals().await?, self.executor.context().await?.now);
        lists::page(&self.executor, &buckets, sort, after, limit).await
    }

    /// The subject behind the id of a policy, run, collection, payout or case.
    pub async fn subject(&self, id: &str) -> Result<Tag> {
        self.allow(Operation::See)?;
        self.executor.view(|facts| timeline::subject_of(facts, id)).await
    }

    /// A subject's row, open or closed.
    pub async fn row(&self, subject: &Tag) -> Result<RowView> {
        self.allow(Operation::See)?;
        self.executor
            .view(|facts| RowView::of(facts, subject))
            .await?
            .ok_or_else(|| Invalid::UnknownId(subject.id()).into())
    }

    pub async fn timeline(&self, subject: &Tag) -> Result<Vec<Entry>> {
        self.allow(Operation::See)?;
        self.executor.view(|facts| timeline::timeline(facts, subject)).await
    }
}
