//! Queries and append conditions, as dcb.events defines them.

use crate::{Event, Position, Tag};
use smallvec::SmallVec;

/// Matches an event that has any of the types and all of the tags. An empty list matches all.
#[derive(Clone, Debug, Default)]
pub struct QueryItem {
    pub types: Vec<String>,
    pub tags: SmallVec<[Tag; 1]>,
}

impl QueryItem {
    pub fn tagged(tag: Tag) -> Self {
        Self { types: Vec::new(), tags: [tag].into() }
    }

    pub fn matches(&self, event: &Event) -> bool {
        (self.types.is_empty() || self.types.iter().any(|name| *name == event.name))
            && self.tags.iter().all(|tag| event.all_tags().any(|own| own == tag))
    }
}

/// Matches an event that any of its items matches.
pub type Query = Vec<QueryItem>;

/// An append fails if an event matching one of these items lies after that item's position. Each item has its
/// own, because a decision may read its streams at different times.
#[derive(Clone, Debug, Default)]
pub struct Condition(pub Vec<(QueryItem, Position)>);

impl Condition {
    pub fn new(query: Query, after: Position) -> Self {
        Self(query.into_iter().map(|item| (item, after)).collect())
    }
}
