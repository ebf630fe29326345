//! What an application tells the engine about itself.

use crate::{
    Date, Families, KeyedEvents, Position, RailName, Reaction, Result, Settings, Stream, Tag,
    store::{Append, Row, sql::Connection},
};
use std::{any::Any, sync::Arc};

pub struct Application {
    pub families: Families,
    /// The row that these events give their subject. It must not depend on their positions, which new ones lack.
    pub row: fn(&Stream) -> Result<Option<Row>>,
    /// Where a subject is listed if not even its first event can be read.
    pub unreadable_row: fn(&Tag) -> Row,
    /// What the events of [`Settings::subject`] add up to.
    pub settings: fn(&Stream) -> Result<Settings>,
    /// In the order in which they are preferred.
    pub rails: Vec<RailName>,
    /// Chooses, among the reachable rails, the one for work that names no rail.
    pub default_rail: fn(&[RailName], &Settings) -> Option<RailName>,
    pub reactions: Vec<Reaction>,
    /// Reads what [`Erasable::to_json`] wrote.
    pub read_record: fn(&str) -> Option<Arc<dyn Erasable>>,
    /// The tag that a subject shares with those whose ids look like its own, if look-alikes matter for its kind.
    pub likeness_tag: fn(&Tag) -> Option<Tag>,
    pub keyed: KeyedEvents,
    pub index: &'static dyn Index,
}

/// What is stored beside an event and can be erased later, such as a name or a note. The event's position is its id.
pub trait Erasable: Any + std::fmt::Debug + Send + Sync {
    fn to_json(&self) -> String;

    /// The terms under which search finds the record. They are erased with it.
    fn search_terms(&self, subject: &Tag) -> Vec<String>;
}

pub type RecordId = Position;

/// Tables of the application's own, kept in step with the events in the transaction that stores them.
#[async_trait::async_trait]
pub trait Index: Send + Sync {
    /// The names of the index's tables that hold personal data, separated by commas.
    fn tables(&self) -> &'static str;

    /// Worked out before the write lock is taken. `None` if the batch changes nothing in the index.
    fn changes(&self, batch: &[Append], today: Date) -> Option<Box<dyn IndexChanges>>;

    /// Rebuilds the index from the events, under the write lock.
    async fn rebuild(&self, connection: &mut Connection) -> Result<()>;

    /// Whether the store is older than the index, which must then be built before it is used.
    async fn is_unbuilt(&self, connection: &mut Connection) -> Result<bool>;
}

#[async_trait::async_trait]
pub trait IndexChanges: Send + Sync {
    /// `passes` says which appends of the batch are stored. Their events are in the transaction already.
    async fn apply(&self, connection: &mut Connection, passes: &[bool]) -> Result<()>;
}
