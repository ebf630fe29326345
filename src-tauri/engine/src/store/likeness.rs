//! Finding look-alike ids among those that 0.1.0 tagged. Its likeness took no account of invisible or foreign
//! characters, and a stored tag never changes.

use super::Store;
use crate::{Event, LIKENESS, Map, Position, Result, Tag};

/// The event that brought an id in, under the tag that it would get today.
pub(super) type Retagged = Map<Tag, Position>;

impl Store {
    /// Older events that would carry one of these tags under today's rule, each with that tag.
    pub(super) async fn tagged_otherwise(&self, tags: &[Tag]) -> Result<Vec<(Tag, Event)>> {
        if !tags.iter().any(|tag| tag.kind().starts_with(LIKENESS)) {
            return Ok(Vec::new());
        }
        let retagged = self.retagged.get_or_try_init(|| self.retag()).await?;
        let positions: Vec<Position> = tags.iter().filter_map(|tag| retagged.get(tag).copied()).collect();
        let events = if positions.is_empty() { Vec::new() } else { self.at(positions).await? };
        Ok(events
            .into_iter()
            .filter_map(|event| Some(((self.application.likeness_tag)(&event.subject)?, event)))
            .collect())
    }

    /// Read once, as no more such events are ever recorded. The two rules agree on plain ASCII.
    async fn retag(&self) -> Result<Retagged> {
        let beyond_ascii = if self.is_team() { "~ '[^ -~]'" } else { "GLOB '*[^ -~]*'" };
        let sql = format!(
            "SELECT t.tag, e.subject, e.position FROM event_tags t CROSS JOIN events e \
             WHERE t.tag >= 'like' AND t.tag < 'likf' AND t.tag {beyond_ascii} AND e.position = t.position"
        );
        let found = self.db.read().await?.fetch::<(String, String, i64)>(&sql, &[]).await?;
        let differing = found.into_iter().filter_map(|(stored, subject, position)| {
            (self.application.likeness_tag)(&subject.into())
                .filter(|today| today.as_str() != stored)
                .map(|tag| (tag, position))
        });
        Ok(differing.collect())
    }
}
