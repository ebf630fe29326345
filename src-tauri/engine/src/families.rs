//! The event families of an application, for the few readers that take events of any kind.

use crate::{CLOSED_BY_HAND, Event, Family, Kind, Map, Result, WITH_ROWS, Zone};

/// One [`Family`], without its type.
#[derive(Clone, Copy)]
pub struct Events {
    pub kinds: &'static [Kind],
    pub variants: &'static [&'static str],
    sentence: fn(&Event, Zone) -> Result<Option<String>>,
    holds: fn(&Event) -> Result<bool>,
}

impl Events {
    pub const fn of<F: Family + strum::VariantNames>() -> Self {
        Self {
            kinds: F::KINDS,
            variants: F::VARIANTS,
            sentence: |event, zone| {
                Ok(event.get::<F>()?.map(|happened| happened.sentence(&event.subject, zone)))
            },
            holds: |event| Ok(event.get::<F>()?.is_some()),
        }
    }
}

pub struct Families {
    by_type: Map<&'static str, (&'static Kind, Events)>,
    with_rows: Vec<&'static str>,
    closed_by_hand: Vec<&'static str>,
}

impl Families {
    /// The two lists are the kinds of subject that [`WITH_ROWS`] and [`CLOSED_BY_HAND`] stand for.
    pub fn new(
        all: impl Iterator<Item = Events>,
        with_rows: Vec<&'static str>,
        closed_by_hand: Vec<&'static str>,
    ) -> Self {
        let kinds = all.flat_map(|events| events.kinds.iter().map(move |kind| (kind.name, (kind, events))));
        Self { by_type: kinds.collect(), with_rows, closed_by_hand }
    }

    /// Every event type, with who may record it.
    pub fn kinds(&self) -> impl Iterator<Item = &'static Kind> {
        self.by_type.values().map(|(kind, _)| *kind)
    }

    /// The kinds of subject that a type may be recorded on.
    pub fn subjects_of(&self, kind: &Kind) -> &[&'static str] {
        match kind.subjects {
            WITH_ROWS => &self.with_rows,
            CLOSED_BY_HAND => &self.closed_by_hand,
            named => named,
        }
    }

    /// Whether an event is of a known type that may be recorded on its subject.
    pub fn belongs(&self, event: &Event) -> bool {
        self.by_type
            .get(&*event.name)
            .is_some_and(|(kind, _)| self.subjects_of(kind).contains(&event.subject.kind()))
    }

    /// Whether an event is of a known type, and has that type's shape.
    pub fn is_readable(&self, event: &Event) -> bool {
        self.by_type.get(&*event.name).is_some_and(|(_, events)| (events.holds)(event).unwrap_or(false))
    }

    pub fn sentence(&self, event: &Event, zone: Zone) -> String {
        let found =
            self.by_type.get(&*event.name).and_then(|(_, events)| (events.sentence)(event, zone).ok()?);
        found.unwrap_or_else(|| format!("An event of type {} cannot be read.", event.name))
    }
}
