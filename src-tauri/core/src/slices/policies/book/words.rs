//! The words that books use for a frequency, a status and a rail.

use crate::{domain::Frequency, registry, sheets::Words};
use std::sync::LazyLock;

/// A bare number is not among them: 12 may be twelve months or twelve times a year.
pub(super) const FREQUENCIES: Words = &[
    ("monthly", "month monatlich mensuel mensuelle maandelijks maand permaand"),
    (
        "quarterly",
        "quarter vierteljahrlich vierteljaehrlich quartalsweise trimestriel trimestrielle kwartaal perkwartaal",
    ),
    (
        "half-yearly",
        "halfyear semiannual semiannually sixmonthly halbjahrlich halbjaehrlich semestriel semestrielle halfjaarlijks halfjaar perhalfjaar",
    ),
    ("yearly", "year annual annually jahrlich jaehrlich annuel annuelle jaarlijks jaar perjaar"),
];

/// Only a person cancels in cooling-off. What was cancelled elsewhere is merely not billed.
pub(super) const STATUSES: Words = &[
    ("in_force", "active aktiv inkraft actif envigueur actief lopend"),
    ("lapsed", "inactive cancelled canceled inaktiv storniert inactif annule inactief vervallen geroyeerd"),
];

pub(super) fn rails() -> Words {
    static WORDS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        let real = registry::rails().iter().filter(|rail| rail.is_real());
        real.map(|rail| (rail.name.as_str(), rail.in_a_book)).collect()
    });
    &WORDS
}

/// The frequency that a premium's header names, as "Annual premium" does.
pub(super) fn frequency_in(header: &str) -> Option<Frequency> {
    const PARTS: [(Frequency, &[&str]); 4] = [
        (Frequency::HalfYearly, &["halfyear", "semiannual", "halbjahr", "semestr", "halfjaar"]),
        (Frequency::Quarterly, &["quarter", "quartal", "vierteljahr", "trimestr", "kwartaal"]),
        (
            Frequency::Yearly,
            &["annual", "yearly", "peryear", "annum", "jahres", "jahrlich", "annuel", "jaar"],
        ),
        (Frequency::Monthly, &["monthly", "permonth", "monats", "monatlich", "mensu", "maand"]),
    ];
    let named = PARTS.iter().find(|(_, parts)| parts.iter().any(|part| header.contains(part)));
    named.map(|(frequency, _)| *frequency)
}
