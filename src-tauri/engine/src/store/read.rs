//! Reading events. Each statement gives them as one text, which is several times faster than a row for each.

use super::{
    Store,
    conditions::QueryItem,
    rows::Column,
    sql::{Connection, Value},
};
use crate::{Error, Event, Map, Position, Result, Stream, Tag};

/// Neither tags nor JSON hold control characters, so these three can separate tags, fields and events.
pub(super) const BETWEEN_TAGS: &str = "\x1d";
pub const BETWEEN_FIELDS: char = '\x1f';
pub const BETWEEN_ROWS: char = '\x1e';

const EVENTS_AS_TEXT: &str = "SELECT string_agg(e.position || '\x1f' || e.type || '\x1f' || e.subject || '\x1f' \
                              || e.tags || '\x1f' || e.data, '\x1e')";

/// All events of one subject or tag up to a position.
#[derive(Debug, Default)]
pub struct Loaded {
    pub events: Vec<Event>,
    pub as_of: Position,
}

impl Loaded {
    pub fn stream(&self, tag: &Tag) -> Stream<'_> {
        Stream::new(tag, &self.events)
    }

    /// `head` was read before the events. If a later event was read, so was everything before it.
    fn new(mut events: Vec<Event>, head: Position) -> Self {
        events.sort_unstable_by_key(|event| event.position);
        Self { as_of: events.last().map_or(head, |last| last.position.max(head)), events }
    }
}

/// Keeps insertion order: a batch visits its subjects in the same order many times, which suits the CPU cache.
pub type Streams = indexmap::IndexMap<Tag, Loaded, foldhash::fast::RandomState>;

impl Store {
    /// The events that match a query after a position, and the position up to which that answer is complete.
    pub async fn read(&self, query: &[QueryItem], after: Position) -> Result<Loaded> {
        let mut connection = self.db.read().await?;
        let head = super::commits::head(&mut connection).await?.position;
        let mut events = candidates(&mut connection, query.iter().collect(), after).await?;
        // Several statements may have seen several states, but each has seen everything up to the head.
        events.retain(|event| event.position <= head && query.iter().any(|item| item.matches(event)));
        Ok(Loaded::new(events, head))
    }

    /// The stream of each subject, an empty one where nothing has happened.
    pub async fn subjects(&self, subjects: &[Tag]) -> Result<Streams> {
        subjects_on(&mut self.db.read().await?, subjects).await
    }

    /// For each tag, the events that carry it beyond their subject.
    pub async fn tagged(&self, tags: &[Tag]) -> Result<Streams> {
        let otherwise = self.tagged_otherwise(tags).await?;
        let mut connection = self.db.read().await?;
        let head = super::commits::head(&mut connection).await?.position;
        let mut found: Map<Tag, Vec<Event>> = tags.iter().map(|tag| (tag.clone(), Vec::new())).collect();
        otherwise.into_iter().for_each(|(tag, event)| found.entry(tag).or_default().push(event));
        let mut events = by_further_tag(&mut connection, found.keys().map(Tag::as_str).collect(), 0).await?;
        events.sort_unstable_by_key(|event| event.position);
        events.dedup_by_key(|event| event.position);
        for event in events.iter().filter(|event| event.position <= head) {
            for tag in &event.tags {
                found.get_mut(tag).into_iter().for_each(|stream| stream.push(event.clone()));
            }
        }
        Ok(found.into_iter().map(|(tag, events)| (tag, Loaded::new(events, head))).collect())
    }

    /// The events after a position that carry a tag beyond their subject. The cost is that of those events.
    pub async fn tagged_after(&self, tag: &Tag, after: Position) -> Result<Loaded> {
        let mut connection = self.db.read().await?;
        let head = super::commits::head(&mut connection).await?.position;
        let sql = format!(
            "{EVENTS_AS_TEXT} FROM event_tags t CROSS JOIN events e \
             WHERE t.tag = $1 AND t.position > $2 AND e.position = t.position"
        );
        let text = connection.fetch_text(&sql, &[Value::Text(tag.as_str()), Value::Int(after)]).await?;
        Ok(Loaded::new(parse(&[text])?, head))
    }

    /// The first events in a range of positions that carry a tag beyond their subject, in order.
    pub async fn tagged_page(
        &self,
        tag: &Tag,
        after: Position,
        through: Position,
        limit: usize,
    ) -> Result<Vec<Event>> {
        let sql = format!(
            "{EVENTS_AS_TEXT} FROM (SELECT position FROM event_tags WHERE tag = $1 AND position > $2 \
             AND position <= $3 ORDER BY position LIMIT $4) t CROSS JOIN events e WHERE e.position = t.position"
        );
        let values =
            [Value::Text(tag.as_str()), Value::Int(after), Value::Int(through), Value::Int(limit as i64)];
        let text = self.db.read().await?.fetch_text(&sql, &values).await?;
        Ok(Loaded::new(parse(&[text])?, through).events)
    }

    /// The subjects that have an event after a position, other than one of these types.
    pub async fn subjects_changed(&self, after: Position, except: &[&'static str]) -> Result<Vec<Tag>> {
        self.subjects_between(after, self.head().await?.position, except).await
    }

    /// As [`Self::subjects_changed`], through another position.
    pub async fn subjects_between(
        &self,
        after: Position,
        through: Position,
        except: &[&'static str],
    ) -> Result<Vec<Tag>> {
        let sql = format!(
            "SELECT string_agg(subject, '\x1e') FROM (SELECT DISTINCT subject FROM events \
             WHERE position > $1 AND position <= $2 AND type NOT IN ('{}')) AS changed",
            except.join("', '")
        );
        let text = self.db.read().await?.fetch_text(&sql, &[Value::Int(after), Value::Int(through)]).await?;
        Ok(text.split_terminator(BETWEEN_ROWS).map(Tag::from).collect())
    }

    /// Whole streams in order of subject, of those that start with `prefix` and sort after `after`, until about
    /// `events` events are read. Nothing comes back once the range is exhausted.
    pub async fn subjects_in_order(
        &self,
        prefix: &str,
        after: Option<&Tag>,
        events: usize,
    ) -> Result<Vec<(Tag, Loaded)>> {
        in_order_on(&mut self.db.read().await?, prefix, after, events).await
    }

    /// The streams of subjects that lie close together in sort order, read as one range.
    pub async fn neighbours(&self, sorted: &[Tag]) -> Result<Streams> {
        let (Some(first), Some(last)) = (sorted.first(), sorted.last()) else {
            return Ok(Streams::default());
        };
        let mut connection = self.db.read().await?;
        let head = super::commits::head(&mut connection).await?.position;
        let mut streams: Streams =
            sorted.iter().map(|tag| (tag.clone(), Loaded::new(Vec::new(), head))).collect();
        streams.extend(into_streams(between(&mut connection, first, last).await?, head));
        Ok(streams)
    }

    /// The log after one position, up to and including another.
    pub async fn log(&self, after: Position, through: Position) -> Result<Vec<Event>> {
        log_on(&mut self.db.read().await?, after, through).await
    }

    /// The events at these positions, in order of position.
    pub async fn at(&self, positions: Vec<Position>) -> Result<Vec<Event>> {
        let sql = format!("{EVENTS_AS_TEXT} FROM events e WHERE e.position {{in}}");
        let texts = self.db.read().await?.over_rows(&sql, &[Column::Int(positions)]).await?;
        Ok(Loaded::new(parse(&texts)?, 0).events)
    }
}

/// Sorts after every text that starts with the prefix.
pub fn prefix_end(prefix: &str) -> String {
    format!("{prefix}{}{}", char::MAX, char::MAX)
}

pub(super) async fn log_on(
    connection: &mut Connection,
    after: Position,
    through: Position,
) -> Result<Vec<Event>> {
    let sql = format!("{EVENTS_AS_TEXT} FROM events e WHERE e.position > $1 AND e.position <= $2");
    let text = connection.fetch_text(&sql, &[Value::Int(after), Value::Int(through)]).await?;
    Ok(Loaded::new(parse(&[text])?, 0).events)
}

pub async fn in_order_on(
    connection: &mut Connection,
    prefix: &str,
    after: Option<&Tag>,
    events: usize,
) -> Result<Vec<(Tag, Loaded)>> {
    let head = super::commits::head(connection).await?.position;
    let (from, end) = (after.map_or(prefix, Tag::as_str), prefix_end(prefix));
    let sql = format!(
        "{EVENTS_AS_TEXT} FROM (SELECT * FROM events WHERE subject > $1 AND subject < $2 \
         ORDER BY subject LIMIT $3) AS e"
    );
    let values = [Value::Text(from), Value::Text(&end), Value::Int(events as i64)];
    let mut page = parse(&[connection.fetch_text(&sql, &values).await?])?;
    // The limit may have cut the last stream short.
    if let Some(last) = page.iter().map(|event| &event.subject).max().cloned() {
        page.retain(|event| event.subject != last);
        page.extend(by_subject(connection, vec![last.as_str()], 0).await?);
    }
    Ok(into_streams(page, head))
}

/// For a connection that holds the write lock.
pub(super) async fn between_on(
    connection: &mut Connection,
    first: &Tag,
    last: &Tag,
) -> Result<Vec<(Tag, Loaded)>> {
    Ok(into_streams(between(connection, first, last).await?, 0))
}

async fn between(connection: &mut Connection, first: &Tag, last: &Tag) -> Result<Vec<Event>> {
    let sql = format!("{EVENTS_AS_TEXT} FROM events e WHERE e.subject >= $1 AND e.subject <= $2");
    parse(&[connection.fetch_text(&sql, &[Value::Text(first.as_str()), Value::Text(last.as_str())]).await?])
}

fn into_streams(mut events: Vec<Event>, head: Position) -> Vec<(Tag, Loaded)> {
    events.sort_by(|a, b| a.subject.cmp(&b.subject));
    let mut streams: Vec<(Tag, Vec<Event>)> = Vec::new();
    for event in events {
        match streams.last_mut() {
            Some((subject, stream)) if *subject == event.subject => stream.push(event),
            _ => streams.push((event.subject.clone(), vec![event])),
        }
    }
    streams.into_iter().map(|(subject, events)| (subject, Loaded::new(events, head))).collect()
}

pub async fn subjects_on(connection: &mut Connection, subjects: &[Tag]) -> Result<Streams> {
    let head = super::commits::head(connection).await?.position;
    let mut streams = Streams::with_capacity_and_hasher(subjects.len(), Default::default());
    let mut wanted: Vec<&str> = Vec::with_capacity(subjects.len());
    for subject in subjects {
        if streams.insert(subject.clone(), Loaded::default()).is_none() {
            wanted.push(subject.as_str());
        }
    }
    for event in by_subject(connection, wanted, 0).await? {
        if let Some(stream) = streams.get_mut(&event.subject) {
            stream.events.reserve_exact(1);
            stream.events.push(event);
        }
    }
    streams.values_mut().for_each(|stream| *stream = Loaded::new(std::mem::take(&mut stream.events), head));
    Ok(streams)
}

/// A superset of the events after a position that match any of the items, each once and in order.
pub(super) async fn candidates(
    connection: &mut Connection,
    items: Vec<&QueryItem>,
    after: Position,
) -> Result<Vec<Event>> {
    let Some(mut tags) =
        items.iter().map(|item| Some(item.tags.first()?.as_str())).collect::<Option<Vec<&str>>>()
    else {
        return log_on(connection, after, Position::MAX).await;
    };
    tags.sort_unstable();
    tags.dedup();
    let mut events = by_subject(connection, tags.clone(), after).await?;
    events.extend(by_further_tag(connection, tags, after).await?);
    events.sort_unstable_by_key(|event| event.position);
    events.dedup_by_key(|event| event.position);
    Ok(events)
}

async fn by_subject(connection: &mut Connection, subjects: Vec<&str>, after: Position) -> Result<Vec<Event>> {
    let sql = format!("{EVENTS_AS_TEXT} FROM events e WHERE e.subject {{in}}");
    let mut events = parse(&connection.over_rows(&sql, &[Column::Text(subjects)]).await?)?;
    events.retain(|event| event.position > after);
    Ok(events)
}

async fn by_further_tag(connection: &mut Connection, tags: Vec<&str>, after: Position) -> Result<Vec<Event>> {
    let sql = format!(
        "{EVENTS_AS_TEXT} FROM ({{rows}}) AS v CROSS JOIN event_tags t CROSS JOIN events e \
         WHERE t.tag = v.column1 AND e.position = t.position"
    );
    let mut events = parse(&connection.over_rows(&sql, &[Column::Text(tags)]).await?)?;
    events.retain(|event| event.position > after);
    Ok(events)
}

fn parse(texts: &[String]) -> Result<Vec<Event>> {
    let one = |row: &str| -> Option<Event> {
        let mut fields = row.splitn(5, BETWEEN_FIELDS);
        let (position, name, subject) = (fields.next()?.parse().ok()?, fields.next()?, fields.next()?);
        let tags = fields.next()?.split_terminator(BETWEEN_TAGS).map(Tag::from).collect();
        let mut event = Event::raw(name, subject.into(), tags, fields.next()?.into());
        event.position = position;
        Some(event)
    };
    (texts.iter().flat_map(|text| text.split_terminator(BETWEEN_ROWS)))
        .map(|row| one(row).ok_or_else(|| Error::broken("StoreDamaged", "an event holds control characters")))
        .collect()
}
