//! Rows that are worked the moment they open, and so are not written unless they stay.
//!
//! The commit that opens them counts them in the totals, and stores the span of their subjects in their place. A span
//! is removed only together with writing what is left of its rows. After a crash, any worker does that from the events.

use super::{
    Store,
    changes::Changes,
    read::{self, Loaded, prefix_end},
    row::Queue,
    rows::Column,
    snapshot::Snapshot,
    sql::{Connection, Value},
};
use crate::{Instant, Result, Tag};
use parking_lot::Mutex;
use std::sync::Arc;

/// A span is a row of `pulses`, whose detail is its first and last subject.
const SPANS: &str = "unlisted/";
const BETWEEN: char = '\n';

/// The rows that one job has left unwritten. Clones share them.
#[derive(Clone)]
pub struct Unlisted {
    queues: Vec<Queue>,
    failovers: u64,
    left_out: Arc<Mutex<LeftOut>>,
}

#[derive(Default)]
struct LeftOut {
    subjects: foldhash::HashSet<Tag>,
    /// The name and the last subject of each.
    spans: Vec<(String, Tag)>,
}

impl Unlisted {
    /// For rows that open in these queues and are due at once.
    pub fn new(store: &Store, queues: Vec<Queue>) -> Self {
        Self { queues, failovers: store.db.failovers(), left_out: Arc::default() }
    }

    /// For whoever works these rows, and leaves out no others.
    pub fn taking_no_more(&self) -> Self {
        Self { queues: Vec::new(), ..self.clone() }
    }

    /// Those of these subjects whose rows are unwritten.
    pub fn among(&self, mut subjects: Vec<Tag>) -> Vec<Tag> {
        let left_out = self.left_out.lock();
        subjects.retain(|subject| left_out.subjects.contains(subject));
        subjects
    }

    /// They are noted before the commit, which may succeed without saying so.
    pub(super) async fn take_from(
        &self,
        connection: &mut Connection,
        changes: &mut Changes,
        now: Instant,
    ) -> Result<()> {
        let subjects = changes.leave_out(&self.queues, now);
        let Some((first, last)) = subjects.iter().min().zip(subjects.iter().max()) else { return Ok(()) };
        let (name, span) = (format!("{SPANS}{:032x}", fastrand::u128(..)), format!("{first}{BETWEEN}{last}"));
        let values = [Value::Text(&name), Value::Int(now.timestamp()), Value::Text(&span)];
        connection.execute("INSERT INTO pulses (name, at, detail) VALUES ($1, $2, $3)", &values).await?;
        let left_out = &mut *self.left_out.lock();
        left_out.spans.push((name, last.clone()));
        left_out.subjects.extend(subjects);
        Ok(())
    }

    /// These changes are committed, so the rows that they wrote or closed are as they should be.
    pub(super) fn let_go_of(&self, changes: &Changes) {
        let left_out = &mut *self.left_out.lock();
        changes.written().for_each(|subject| _ = left_out.subjects.remove(subject));
    }
}

/// The stored spans, in which a row may be missing from its list.
pub struct UnlistedSpans(Vec<(String, Tag, Tag)>);

impl UnlistedSpans {
    async fn read(connection: &mut Connection) -> Result<Self> {
        let (sql, end) = ("SELECT name, detail FROM pulses WHERE name > $1 AND name < $2", prefix_end(SPANS));
        let rows =
            connection.fetch::<(String, String)>(sql, &[Value::Text(SPANS), Value::Text(&end)]).await?;
        let span = |(name, detail): (String, String)| {
            detail.split_once(BETWEEN).map(|(first, last)| (name, first.into(), last.into()))
        };
        Ok(Self(rows.into_iter().filter_map(span).collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn hold(&self, subject: &Tag) -> bool {
        self.0.iter().any(|(_, first, last)| (first..=last).contains(&subject))
    }
}

impl Snapshot {
    pub async fn unlisted(&mut self) -> Result<UnlistedSpans> {
        UnlistedSpans::read(&mut self.connection).await
    }
}

impl Store {
    /// Writes the rows that a job has left out and that are still open: those through a subject, or all.
    pub async fn list(&self, unlisted: &Unlisted, through: Option<&Tag>) -> Result<()> {
        let is_passed = |subject: &Tag| through.is_none_or(|through| subject <= through);
        let _turn = self.turn.lock().await;
        let (spans, subjects): (Vec<String>, Vec<Tag>) = {
            let LeftOut { subjects, spans } = &*unlisted.left_out.lock();
            let spans = spans.iter().filter(|(_, last)| is_passed(last)).map(|(name, _)| name.clone());
            (spans.collect(), subjects.iter().filter(|it| is_passed(it)).cloned().collect())
        };
        if spans.is_empty() && subjects.is_empty() {
            return Ok(());
        }
        let mut connection = self.db.lock().await?;
        // Another server may lack the commits that closed the others. The spans then stay, as after a crash.
        self.db.has_not_failed_over_since(unlisted.failovers)?;
        let streams = read::subjects_on(&mut connection, &subjects).await?;
        self.replace_spans(connection, &spans, streams).await?;
        let left_out = &mut *unlisted.left_out.lock();
        left_out.spans.retain(|(_, last)| !is_passed(last));
        left_out.subjects.retain(|subject| !is_passed(subject));
        Ok(())
    }

    pub async fn unlisted(&self) -> Result<UnlistedSpans> {
        UnlistedSpans::read(&mut self.db.read().await?).await
    }

    /// Writes the open rows of these spans, whoever left them. That is safe even while their job goes on.
    pub async fn list_spans(&self, spans: UnlistedSpans) -> Result<()> {
        for (name, first, last) in spans.0 {
            let mut connection = self.lock().await?;
            let streams = read::between_on(&mut connection, &first, &last).await?;
            self.replace_spans(connection, &[name], streams).await?;
        }
        Ok(())
    }

    async fn replace_spans(
        &self,
        mut connection: Connection,
        spans: &[String],
        streams: impl IntoIterator<Item = (Tag, Loaded)>,
    ) -> Result<()> {
        let mut changes = Changes::default();
        for (subject, loaded) in streams {
            changes.add(self.application, loaded.stream(&subject), 0);
        }
        changes.put_on_lists(&mut connection).await?;
        let names = Column::Text(spans.iter().map(String::as_str).collect());
        connection.over_rows("DELETE FROM pulses WHERE name {in}", &[names]).await?;
        connection.commit().await
    }
}
