//! Everything the window can ask for, and be told. `scripts/bindings` turns it into TypeScript.

mod bulk;
mod desktop;
mod report;
mod table;

use crate::{live, window};
use owed_core::{
    domain::{CollectsFrom, KnownRail, declared_rails},
    engine::Currency,
};
use std::{collections::BTreeMap, error::Error, path::Path};
use tauri_specta::{Builder, ErrorHandlingMode, collect_events};

pub fn api() -> Builder<tauri::Wry> {
    Builder::new()
        // Amounts are bounded so that they and their sums are exact in JavaScript.
        .dangerously_cast_bigints_to_number()
        .error_handling(ErrorHandlingMode::Throw)
        .disable_serde_phases()
        .events(collect_events![
            window::CloseWouldStopWork,
            window::FilesDropped,
            live::StoreChanged,
            live::JobProgressed
        ])
        .commands(table::all())
}

pub fn export(api: Builder<tauri::Wry>, path: &Path) -> Result<(), Box<dyn Error>> {
    let letters = || 'A'..='Z';
    let codes =
        letters().flat_map(|a| letters().flat_map(move |b| letters().map(move |c| format!("{a}{b}{c}"))));
    let unusual: BTreeMap<Currency, u32> = (codes.filter_map(|code| code.parse::<Currency>().ok()))
        .map(|currency| (currency, currency.decimals()))
        .filter(|&(_, decimals)| decimals != 2)
        .collect();
    let saving: Vec<_> =
        declared_rails().filter(|rail| rail.terms().collects_from == CollectsFrom::SavedMethod).collect();
    let api = api.constant("CURRENCY_DECIMALS", unusual).constant("SAVED_METHOD_RAILS", saving);
    let api = api.constant("PROVIDERS", Vec::from_iter(owed_core::slices::receipts::providers()));
    Ok(api.export(specta_typescript::Typescript::default(), path)?)
}
