//! Making a commit of some events, and inserting both.

use super::{
    commits::{COMMIT_COLUMNS, Commit, Contents, Head},
    read, records,
    rows::Column,
    seals::Sealed,
    search_index,
    sql::Connection,
};
use crate::{Event, Position, Result, Stamp, Tag};

/// All of a commit that needs no positions, and so can be worked out before it has the lock.
pub(super) struct Draft {
    pub contents: Contents,
    pub records: DraftRecords,
}

pub(super) struct DraftRecords {
    sealed: Vec<Sealed>,
    /// In order, each with the place of its event in the commit.
    terms: Vec<(String, Position)>,
}

impl Draft {
    pub fn of(events: &[&Event]) -> Result<Self> {
        let (contents, sealed) = Contents::sealing(events.iter().copied())?;
        Ok(Self { contents, records: DraftRecords { sealed, terms: search_index::terms_of(events) } })
    }
}

impl Commit {
    /// Gives the events the positions that follow a head. Without events there is no commit.
    pub(super) fn after<'a>(
        head: &Head,
        stamp: &Stamp,
        events: impl Iterator<Item = &'a mut Event>,
        contents: Contents,
    ) -> Option<Self> {
        let (first_position, mut last_position) = (head.position + 1, head.position);
        for event in events {
            last_position += 1;
            event.position = last_position;
        }
        let commit = Self {
            first_position,
            last_position,
            stamp: stamp.clone(),
            digest: contents.digest(head, stamp),
        };
        (first_position <= last_position).then_some(commit)
    }

    pub(super) fn head(&self) -> Head {
        Head { position: self.last_position, digest: self.digest.clone() }
    }

    /// The commit comes first, since PostgreSQL admits events and records only into a commit of their transaction.
    pub(super) async fn insert(
        &self,
        connection: &mut Connection,
        events: &[&Event],
        DraftRecords { sealed, mut terms }: DraftRecords,
    ) -> Result<()> {
        let columns = [
            Column::Int(vec![self.first_position]),
            Column::Int(vec![self.last_position]),
            Column::Int(vec![self.stamp.at.timestamp()]),
            Column::Text(vec![&self.stamp.actor]),
            Column::TextOrNull(vec![self.stamp.automation.as_deref()]),
            Column::Text(vec![&self.digest]),
        ];
        connection.over_rows(&format!("INSERT INTO commits ({COMMIT_COLUMNS}) {{rows}}"), &columns).await?;
        insert_events(connection, events).await?;
        records::insert(connection, events, &sealed).await?;
        terms.iter_mut().for_each(|(_, place)| *place += self.first_position);
        search_index::insert(connection, &terms).await
    }
}

async fn insert_events(connection: &mut Connection, events: &[&Event]) -> Result<()> {
    let joined =
        |event: &&Event| event.tags.iter().map(Tag::as_str).collect::<Vec<_>>().join(read::BETWEEN_TAGS);
    let tags: Vec<String> = events.iter().map(joined).collect();
    let columns = [
        Column::Int(events.iter().map(|event| event.position).collect()),
        Column::Text(events.iter().map(|event| &*event.name).collect()),
        Column::Text(events.iter().map(|event| event.subject.as_str()).collect()),
        Column::Text(tags.iter().map(String::as_str).collect()),
        Column::Text(events.iter().map(|event| event.data.as_str()).collect()),
    ];
    connection.over_rows("INSERT INTO events (position, type, subject, tags, data) {rows}", &columns).await?;
    if connection.is_postgres() {
        // On PostgreSQL a trigger indexes the tags, so that no client can index tags that an event lacks.
        return Ok(());
    }

    let mut further: Vec<(&str, i64)> =
        events.iter().flat_map(|event| event.tags.iter().map(|tag| (tag.as_str(), event.position))).collect();
    further.sort_unstable();
    further.dedup();
    let (tags, positions) = further.into_iter().unzip();
    let columns = [Column::Text(tags), Column::Int(positions)];
    connection.over_rows("INSERT INTO event_tags (tag, position) {rows}", &columns).await.map(drop)
}
