//! The one file that looks upward: lower layers ask it what the application declares.

use crate::{
    domain::{Known, Policy, Record, SubjectIds, settings_from},
    payments::{DISCREPANCIES, Payout, RailDescription, Veto, default_rail, methods::stops_by_method},
    slice::{
        ActionKind, AutomationKind, Duty, Intake, ListReport, Particulars, Slice, SubjectKind, TodoList,
        demo::{Chapter, Scene},
    },
    slices::{SLICES, policies::PolicyIndex},
};
use engine::{
    Application, Facts, Families, Instant, List, RailName, Result, Setting, Tag, store::Row, with_handling,
};
use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock},
};

/// Every rail, in the order in which they are preferred.
pub fn rails() -> &'static [&'static RailDescription] {
    crate::rails::ALL
}

pub fn rail(name: RailName) -> Option<&'static RailDescription> {
    rails().iter().copied().find(|rail| rail.name == name)
}

/// One part of every slice, in the order of their registration.
fn all<T>(part: fn(&Slice) -> &'static [T]) -> impl Iterator<Item = &'static T> {
    SLICES.iter().flat_map(move |slice| part(slice))
}

pub fn actions() -> impl Iterator<Item = &'static ActionKind> {
    all(|slice| slice.actions)
}

pub fn automations() -> impl Iterator<Item = AutomationKind> {
    SLICES.iter().filter_map(|slice| slice.automation)
}

pub fn cause(code: &str) -> Option<&'static Known> {
    all(|slice| slice.causes).find(|known| known.0 == code)
}

pub fn chapters(scene: Scene) -> Vec<&'static Chapter> {
    all(|slice| slice.demo).filter(|chapter| chapter.scene == scene).collect()
}

pub fn intakes() -> impl Iterator<Item = &'static Intake> {
    SLICES.iter().filter_map(|slice| slice.intake.as_ref())
}

/// Programs may go by the place of the one that 0.1.0 had, so the others follow it.
pub fn reports() -> impl Iterator<Item = &'static ListReport> {
    let of = |is_first| {
        let all = SLICES.iter().filter_map(|slice| slice.report.as_ref());
        all.filter(move |report| (report.list == crate::slices::notices::NOTICES) == is_first)
    };
    of(true).chain(of(false))
}

pub fn report(list: List) -> Option<&'static ListReport> {
    reports().find(|report| report.list == list)
}

pub fn particulars(facts: &Facts, subject: &Tag) -> Result<Option<Particulars>> {
    let is_its_own = |slice: &Slice| slice.subjects.iter().any(|it| it.kind == subject.kind());
    let describe = SLICES.iter().find_map(|slice| slice.particulars.filter(|_| is_its_own(slice)));
    describe.map(|describe| describe(facts, subject)).transpose()
}

pub fn duties() -> &'static [&'static Duty] {
    static DUTIES: LazyLock<Vec<&Duty>> = LazyLock::new(|| all(|slice| slice.duties).collect());
    &DUTIES
}

pub fn lists() -> impl Iterator<Item = &'static TodoList> {
    all(|slice| slice.lists)
}

pub fn list(name: List) -> &'static TodoList {
    lists().find(|declared| declared.list == name).expect("a row is on a list that a slice declares")
}

/// Every business setting.
pub fn settings() -> impl Iterator<Item = &'static Setting> {
    all(|slice| slice.settings).chain(rails().iter().flat_map(|rail| rail.settings))
}

pub fn subjects() -> impl Iterator<Item = &'static SubjectKind> {
    all(|slice| slice.subjects)
}

pub fn subject_kinds(subject: &Tag) -> impl Iterator<Item = &'static SubjectKind> {
    static KINDS: LazyLock<Vec<&SubjectKind>> = LazyLock::new(|| subjects().collect());
    let kind = subject.kind();
    KINDS.iter().copied().filter(move |declared| declared.kind == kind)
}

pub fn vetoes() -> &'static [&'static Veto] {
    static VETOES: LazyLock<Vec<&Veto>> = LazyLock::new(|| all(|slice| slice.vetoes).collect());
    &VETOES
}

pub fn charges_are_deferred(facts: &Facts, policy: &Policy) -> Result<bool> {
    SLICES.iter().try_fold(false, |deferred, slice| Ok(deferred || (slice.defers_charges)(facts, policy)?))
}

pub static APPLICATION: LazyLock<Application> = LazyLock::new(application);

/// Owed, as the engine sees it.
pub fn application() -> Application {
    let kinds = |wanted: fn(&&SubjectKind) -> bool| {
        let kinds: BTreeSet<&str> = subjects().filter(wanted).map(|it| it.kind).collect();
        Vec::from_iter(kinds)
    };
    Application {
        families: Families::new(
            all(|slice| slice.events).copied(),
            kinds(|_| true),
            kinds(|it| !it.closed_by_hand.is_empty()),
        ),
        row: |stream| {
            let row =
                subject_kinds(&stream.tag).find_map(|kind| (kind.row)(stream).transpose()).transpose()?;
            row.map(|row| with_handling(row, stream)).transpose()
        },
        unreadable_row: |subject| Row {
            owner: subject.policy().map(|policy| policy.tag()),
            ..Row::new(DISCREPANCIES, Instant::UNIX_EPOCH)
        },
        settings: settings_from,
        rails: rails().iter().map(|rail| rail.name).collect(),
        default_rail,
        reactions: all(|slice| slice.reactions).copied().collect(),
        read_record: |json| Some(Arc::new(serde_json::from_str::<Record>(json).ok()?)),
        likeness_tag: |subject| {
            let of_policy = subject.policy().map(|policy| policy.likeness_tag());
            of_policy.or_else(|| Payout::claim_id(subject).map(Payout::claim_likeness))
        },
        keyed: stops_by_method(),
        index: &PolicyIndex,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_unique<'a>(mut names: impl Iterator<Item = &'a str>) -> bool {
        let mut seen = BTreeSet::new();
        names.all(|name| seen.insert(name))
    }

    #[test]
    fn every_variant_is_declared_and_every_name_is_used_once() {
        for family in all(|slice| slice.events) {
            let declared: BTreeSet<_> = family.kinds.iter().map(|kind| kind.variant).collect();
            assert_eq!(declared, family.variants.iter().copied().collect());
        }
        assert!(is_unique(all(|slice| slice.events).flat_map(|family| family.kinds).map(|kind| kind.name)));
        assert!(is_unique(all(|slice| slice.causes).map(|cause| cause.0)));
        assert!(is_unique(settings().map(|setting| setting.key)));
        assert!(is_unique(reports().flat_map(|it| it.lines).map(|line| line.1)));
        assert!(is_unique(lists().map(|it| it.list.as_str())));
        assert!(is_unique(lists().filter_map(|it| Some(it.sidebar?.1))));
    }

    #[test]
    fn duties_name_events_that_exist() {
        for name in duties().iter().flat_map(|(opens, ends)| ends.iter().chain([opens])) {
            assert!(APPLICATION.families.kinds().any(|kind| kind.name == *name), "{name}");
        }
    }

    #[test]
    fn verify_watches_every_slice_that_has_events_and_a_list_of_its_own() {
        // `verify` has a second reading of transfers, which need no duties.
        let own = SLICES.iter().filter(|it| {
            !it.events.is_empty() && it.lists.iter().any(|it| it.list != crate::payments::PREMIUMS)
        });
        own.for_each(|slice| assert!(!slice.duties.is_empty(), "{}", slice.lists[0].list));
    }

    #[test]
    fn an_automation_has_the_name_of_its_list() {
        for slice in SLICES {
            let name = slice.automation.map(|it| it.name.as_str().replace('-', "_"));
            assert!(name.is_none_or(|name| slice.lists[0].list.as_str() == name));
        }
    }
}
