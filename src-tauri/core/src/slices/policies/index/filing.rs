//! Keeping the index in step with the events, in the transaction that stores them.

use super::{BEFORE_ID, PolicyBucket};
use crate::{
    domain::{EventRecords, Person, Policy, PolicyEvent, PolicyId, PolicyStatus, Record, declared_rails},
    registry::APPLICATION,
    slices::policies::obstacles::obstacle_on,
};
use chrono::Datelike;
use engine::{
    Date, Event, Index, IndexChanges, Map, RailName, Result, Stream, Tag,
    store::{
        Append, BETWEEN_FIELDS, Column, Store, bucket_key, in_order_on, records_on,
        sql::{Connection, Value},
        subjects_on,
    },
};

const POLICIES_PER_STEP: usize = 4096;
const NAME_BYTES_SORTED: usize = 24;

/// Names and premiums come in no order, so each batch of an import would touch every page of one large index. Each
/// bucket is therefore split into parts, and new policies go into the latest. The part is the low bits of the key.
const POLICIES_PER_PART: i64 = 100_000;
const PART_BITS: i64 = 0xff;

/// What is stored of a policy.
struct Entry {
    id: String,
    /// Without its part.
    bucket: i64,
    label: String,
    by_holder: String,
    by_premium: String,
    last_day: Option<i64>,
    ended: bool,
}

impl Entry {
    fn of(policy: &Policy, person: Option<&Person>, today: Date) -> Self {
        let (terms, standing, person) =
            (&policy.terms, policy.standing(today), person.filter(|_| !policy.erased));
        let unusable = |rail: &RailName| {
            standing == PolicyStatus::InForce
                && terms.rail.is_none_or(|own| own == *rail)
                && obstacle_on(*rail, policy, person).is_some()
        };
        let unusable_on = declared_rails().filter(unusable).collect();
        let (bucket, label) = bucket_key(&PolicyBucket {
            standing,
            product: terms.product.clone(),
            rail: terms.rail,
            unusable_on,
        });
        let name = person.map(|person| sorted_as(&person.holder)).unwrap_or_default();
        Self {
            id: policy.id.to_string(),
            bucket: bucket & !PART_BITS,
            label,
            by_holder: format!("{name}{BEFORE_ID}{}", policy.id),
            by_premium: format!("{}{:012}{BEFORE_ID}{}", terms.currency, terms.premium_cents, policy.id),
            last_day: policy.last_day().filter(|_| standing != PolicyStatus::Cancelled).map(day_number),
            ended: standing == PolicyStatus::Ended,
        }
    }
}

/// Özil sorts as "ozil".
fn sorted_as(name: &str) -> String {
    let ascii = deunicode::deunicode(name);
    let kept = ascii.chars().filter(|c| c.is_ascii_alphanumeric() || *c == ' ');
    kept.take(NAME_BYTES_SORTED).map(|c| c.to_ascii_lowercase()).collect()
}

fn day_number(day: Date) -> i64 {
    day.num_days_from_ce().into()
}

/// What a batch does to the index, each part with the index of its append. A run's batches do nothing to it.
pub struct Filing {
    today: Date,
    /// Worked out before the write lock is taken, since an import brings thousands at once.
    new: Vec<(usize, Entry)>,
    changed: Vec<(usize, Tag)>,
}

impl Filing {
    /// `today` may be a day off: [`refile_ended`] puts that right before the index is read.
    pub fn of(batch: &[Append], today: Date) -> Self {
        let mut filing = Self { today, new: Vec::new(), changed: Vec::new() };
        for (index, Append { events, .. }) in batch.iter().enumerate() {
            let mut subjects: Vec<&Tag> =
                events.iter().filter(|it| matters(it)).map(|it| &it.subject).collect();
            subjects.sort_unstable();
            subjects.dedup();
            for subject in subjects {
                let own = Stream::new(subject, events.iter().filter(|event| event.subject == *subject));
                // These events alone make a policy only if they issue it.
                match Policy::fold(&own) {
                    Ok(Some(policy)) => {
                        let person = own.events.iter().rev().find_map(|it| it.new_person());
                        filing.new.push((index, Entry::of(&policy, person, today)));
                    }
                    _ => filing.changed.push((index, subject.clone())),
                }
            }
        }
        filing
    }
}

fn matters(event: &Event) -> bool {
    event.subject.kind() == "policy"
        && !matches!(event.get::<PolicyEvent>(), Ok(None | Some(PolicyEvent::CoolingOffEnded {})))
}

async fn refile(connection: &mut Connection, subjects: &[Tag], today: Date) -> Result<()> {
    if subjects.is_empty() {
        return Ok(());
    }
    let streams = subjects_on(connection, subjects).await?;
    let ids = Column::Text(streams.keys().map(Tag::name).collect());
    let remove = "DELETE FROM policy_index WHERE id {in} RETURNING bucket || '\x1f' || id";
    let removed = connection.over_rows(remove, &[ids]).await?;
    let buckets = removed.iter().filter_map(|row| {
        let (bucket, id) = row.split_once(BETWEEN_FIELDS)?;
        Some((id, bucket.parse().ok()?))
    });
    let streams = streams.iter().map(|(subject, loaded)| loaded.stream(subject));
    file(connection, streams.collect(), buckets.collect(), today).await
}

/// A policy whose events cannot be read is a case already, and is left out.
async fn file(
    connection: &mut Connection,
    streams: Vec<Stream<'_>>,
    were_on: Map<&str, i64>,
    today: Date,
) -> Result<()> {
    let policies: Vec<Policy> = streams.iter().filter_map(|stream| Policy::fold(stream).ok()?).collect();
    let records =
        records_on(connection, &APPLICATION, policies.iter().map(|policy| policy.record).collect()).await?;
    let person = |policy: &Policy| Record::of(records.get(&policy.record)?.as_ref().ok()?).person.as_deref();
    let entries: Vec<Entry> = policies.iter().map(|it| Entry::of(it, person(it), today)).collect();
    write(connection, &entries.iter().collect::<Vec<_>>(), were_on).await
}

/// Inserts entries and corrects the counts. `were_on` has the buckets that policies have just been taken from.
async fn write(connection: &mut Connection, entries: &[&Entry], were_on: Map<&str, i64>) -> Result<()> {
    if entries.is_empty() && were_on.is_empty() {
        return Ok(());
    }
    let filed = "SELECT CAST(coalesce(sum(count), 0) AS BIGINT) FROM policy_buckets";
    let latest_part = connection.fetch::<(i64,)>(filed, &[]).await?[0].0 / POLICIES_PER_PART;
    let bucket =
        |entry: &&Entry| entry.bucket | (were_on.get(&*entry.id).unwrap_or(&latest_part) & PART_BITS);
    let columns = [
        Column::Text(entries.iter().map(|entry| &*entry.id).collect()),
        Column::Int(entries.iter().map(bucket).collect()),
        Column::Text(entries.iter().map(|entry| &*entry.by_holder).collect()),
        Column::Text(entries.iter().map(|entry| &*entry.by_premium).collect()),
        Column::IntOrNull(entries.iter().map(|entry| entry.last_day).collect()),
        Column::Int(entries.iter().map(|entry| entry.ended.into()).collect()),
    ];
    let insert = "INSERT INTO policy_index (id, bucket, by_holder, by_premium, last_day, ended) {rows}";
    connection.over_rows(insert, &columns).await?;

    let mut counts: Map<i64, (&str, i64)> = Map::default();
    entries.iter().for_each(|entry| counts.entry(bucket(entry)).or_insert((&entry.label, 0)).1 += 1);
    were_on.values().for_each(|bucket| counts.entry(*bucket).or_default().1 -= 1);
    let columns = [
        Column::Int(counts.keys().copied().collect()),
        Column::Text(counts.values().map(|(label, _)| *label).collect()),
        Column::Int(counts.values().map(|(_, count)| *count).collect()),
    ];
    let add = "INSERT INTO policy_buckets (bucket, label, count) {rows} \
               ON CONFLICT (bucket) DO UPDATE SET count = policy_buckets.count + excluded.count";
    connection.over_rows(add, &columns).await?;
    if !were_on.is_empty() {
        connection.execute("DELETE FROM policy_buckets WHERE count = 0", &[]).await?;
    }
    Ok(())
}

#[async_trait::async_trait]
impl IndexChanges for Filing {
    /// The events must be in the transaction already.
    async fn apply(&self, connection: &mut Connection, passes: &[bool]) -> Result<()> {
        let new: Vec<&Entry> =
            self.new.iter().filter(|(at, _)| passes[*at]).map(|(_, entry)| entry).collect();
        write(connection, &new, Map::default()).await?;
        let changed = self.changed.iter().filter(|(at, _)| passes[*at]).map(|(_, subject)| subject.clone());
        refile(connection, &changed.collect::<Vec<_>>(), self.today).await
    }
}

pub struct PolicyIndex;

#[async_trait::async_trait]
impl Index for PolicyIndex {
    fn tables(&self) -> &'static str {
        "policy_index"
    }

    fn changes(&self, batch: &[Append], today: Date) -> Option<Box<dyn IndexChanges>> {
        let filing = Filing::of(batch, today);
        if filing.new.is_empty() && filing.changed.is_empty() { None } else { Some(Box::new(filing)) }
    }

    async fn is_unbuilt(&self, connection: &mut Connection) -> Result<bool> {
        let unfiled = "SELECT subject FROM events WHERE subject > 'policy:' AND subject < 'policy;' \
                       AND NOT EXISTS (SELECT 1 FROM policy_buckets) LIMIT 1";
        Ok(!connection.fetch_text(unfiled, &[]).await?.is_empty())
    }

    async fn rebuild(&self, connection: &mut Connection) -> Result<()> {
        connection.execute("DELETE FROM policy_index", &[]).await?;
        connection.execute("DELETE FROM policy_buckets", &[]).await?;
        let (mut after, today) = (None, chrono::Utc::now().date_naive());
        loop {
            let page = in_order_on(connection, "policy:", after.as_ref(), POLICIES_PER_STEP).await?;
            let Some((last, _)) = page.last() else { return Ok(()) };
            after = Some(last.clone());
            let streams = page.iter().map(|(subject, loaded)| loaded.stream(subject)).collect();
            file(connection, streams, Map::default(), today).await?;
        }
    }
}

/// The policies whose last day of cover is on or after one day, and before another.
pub async fn ended_between(store: &Store, from: Date, before: Date) -> Result<Vec<PolicyId>> {
    let sql = "SELECT id FROM policy_index WHERE ended IN (0, 1) AND last_day >= $1 AND last_day < $2";
    let values = [Value::Int(day_number(from)), Value::Int(day_number(before))];
    let ids = store.database().read().await?.fetch::<(String,)>(sql, &values).await?;
    Ok(ids.into_iter().filter_map(|(id,)| id.parse().ok()).collect())
}

/// No event says that a last day of cover has passed, so whoever reads the index first moves those policies.
/// It works both ways, since a clock can be set back.
pub(super) async fn refile_ended(store: &Store, today: Date) -> Result<()> {
    let misfiled = "SELECT id FROM policy_index WHERE ended = 0 AND last_day < $1 UNION ALL \
                        SELECT id FROM policy_index WHERE ended = 1 AND last_day >= $1 LIMIT $2";
    let values = [Value::Int(day_number(today)), Value::Int(POLICIES_PER_STEP as i64)];
    loop {
        let ids = store.database().read().await?.fetch::<(String,)>(misfiled, &values).await?;
        if ids.is_empty() {
            return Ok(());
        }
        let subjects: Vec<Tag> = ids.into_iter().map(|(id,)| format!("policy:{id}").into()).collect();

        let mut connection = store.lock().await?;
        refile(&mut connection, &subjects, today).await?;
        connection.commit().await?;
    }
}
