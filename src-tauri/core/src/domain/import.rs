//! The record that a book was imported. What it changed stands on each policy.

use super::{
    error::Result,
    event::{BY_ADMIN, Family, Kind, Stream},
    ids::{PolicyId, Position, Tag},
};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

pub const ABSENT_LISTED_MAX: usize = 1000;

/// Policies in force that a file lacked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct AbsentPolicies {
    pub count: u32,
    /// The first 1,000, in order.
    pub ids: Vec<PolicyId>,
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum ImportEvent {
    BookImported { new: u32, changed: u32, unchanged: u32, refused: u32, absent: AbsentPolicies },
}

impl Family for ImportEvent {
    const KINDS: &'static [Kind] = &[Kind::new("BookImported", &["imports"], BY_ADMIN)];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        let Self::BookImported { new, changed, unchanged, refused, absent } = self;
        format!(
            "The book was imported: {new} new, {changed} changed, {unchanged} unchanged, {refused} refused, and {} \
             in force but not in the file.",
            absent.count
        )
    }
}

impl ImportEvent {
    pub fn subject() -> Tag {
        Tag::from("imports")
    }

    /// The latest import, with what it lacked.
    pub fn latest<'a>(stream: &Stream<'a>) -> Result<Option<(Position, &'a AbsentPolicies)>> {
        let latest = stream.of::<Self>().last().transpose()?;
        Ok(latest.map(|(event, Self::BookImported { absent, .. })| (event.position, absent)))
    }
}
