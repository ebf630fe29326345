//! The register of event families, for the few readers that take events of any kind.

use super::{
    bank_case::BankCaseEvent,
    bank_entry::BankEntryEvent,
    bank_file::BankFileEvent,
    bank_import::BankImportEvent,
    case::{CaseEvent, DiscrepancyEvent},
    error::Result,
    event::{Event, Family, Kind},
    import::ImportEvent,
    inbox::InboxEvent,
    notice::{MailingEvent, NoticeEvent, TemplateEvent},
    payment_method::StopEvent,
    policy::{PolicyEvent, RefundEvent},
    record::RedactionEvent,
    run::{ArrivalEvent, RunEvent},
    settings::SettingsEvent,
    team::TeamEvent,
    transfer::TransferEvent,
};
use chrono_tz::Tz;
use std::{borrow::Cow, sync::LazyLock};

struct Entry {
    kinds: &'static [Kind],
    #[cfg(test)]
    variants: &'static [&'static str],
    holds: fn(&Event) -> Result<bool>,
    sentence: fn(&Event, Tz) -> Result<Option<String>>,
}

const fn entry<F: Family + strum::VariantNames>() -> Entry {
    Entry {
        kinds: F::KINDS,
        #[cfg(test)]
        variants: F::VARIANTS,
        holds: |event| Ok(event.get::<F>()?.is_some()),
        sentence: |event, zone| Ok(event.get::<F>()?.map(|happened| happened.sentence(&event.subject, zone))),
    }
}

const FAMILIES: &[Entry] = &[
    entry::<TransferEvent>(),
    entry::<PolicyEvent>(),
    entry::<RefundEvent>(),
    entry::<StopEvent>(),
    entry::<ImportEvent>(),
    entry::<RunEvent>(),
    entry::<ArrivalEvent>(),
    entry::<InboxEvent>(),
    entry::<BankFileEvent>(),
    entry::<BankImportEvent>(),
    entry::<BankCaseEvent>(),
    entry::<BankEntryEvent>(),
    entry::<NoticeEvent>(),
    entry::<MailingEvent>(),
    entry::<TemplateEvent>(),
    entry::<CaseEvent>(),
    entry::<DiscrepancyEvent>(),
    entry::<SettingsEvent>(),
    entry::<TeamEvent>(),
    entry::<RedactionEvent>(),
];

/// Every event type, with who may record it.
pub fn kinds() -> impl Iterator<Item = &'static Kind> {
    FAMILIES.iter().flat_map(|family| family.kinds)
}

/// The declaration of a stored type.
pub fn kind(name: &str) -> Option<&'static Kind> {
    static KINDS: LazyLock<foldhash::HashMap<&str, &Kind>> =
        LazyLock::new(|| kinds().map(|kind| (kind.name, kind)).collect());
    KINDS.get(name).copied()
}

/// Whether an event is of a known type, and has that type's shape.
pub fn is_readable(event: &Event) -> bool {
    FAMILIES.iter().any(|family| (family.holds)(event).unwrap_or(false))
}

/// A stored type name, without a copy of it for each event.
pub fn name(stored: &str) -> Cow<'static, str> {
    kind(stored).map_or_else(|| stored.to_owned().into(), |known| known.name.into())
}

pub fn sentence(event: &Event, zone: Tz) -> String {
    let found = FAMILIES.iter().find_map(|family| (family.sentence)(event, zone).ok().flatten());
    found.unwrap_or_else(|| format!("An event of type {} cannot be read.", event.name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn every_variant_is_declared_and_every_name_is_used_once() {
        for family in FAMILIES {
            let declared: BTreeSet<_> = family.kinds.iter().map(|kind| kind.variant).collect();
            assert_eq!(declared, family.variants.iter().copied().collect());
        }
        assert_eq!(kinds().map(|kind| kind.name).collect::<BTreeSet<_>>().len(), kinds().count());
    }
}
