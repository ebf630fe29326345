//! Everything the window can ask for, and be told. `scripts/bindings` turns it into TypeScript.

mod bulk;
mod cases;
mod desktop;
mod lists;
mod members;
mod policies;
mod runs;
mod settings;
mod store;

use crate::{live, window};
use owed_core::domain::money::Currency;
use std::{collections::BTreeMap, error::Error, path::Path};
use tauri_specta::{Builder, ErrorHandlingMode, collect_commands, collect_events};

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
        .commands(collect_commands![
            bulk::plan_bulk,
            bulk::act_in_bulk,
            cases::open_row,
            cases::reveal_iban,
            cases::act,
            cases::typed_amount,
            desktop::desktop,
            desktop::set_start_at_login,
            desktop::choose_path,
            desktop::keep_open,
            desktop::quit,
            lists::counts,
            lists::dashboard,
            lists::page,
            lists::tally,
            lists::causes,
            lists::overview,
            lists::search,
            lists::export_rows,
            policies::policy_page,
            policies::change_policy,
            policies::preview_cancellation,
            policies::cancel_policy,
            policies::issue_policy,
            policies::book_layout,
            policies::import_policies,
            policies::latest_import,
            policies::export_policies,
            runs::runs,
            runs::schedule_runs,
            runs::preview_run,
            runs::start_run,
            settings::settings,
            settings::set_setting,
            settings::pause,
            settings::check_rail,
            settings::machine_settings,
            settings::save_machine_settings,
            members::members,
            store::session,
            store::create_store,
            store::show_demo,
            store::move_clock,
            store::play_role,
            store::restart_demo,
        ])
}

pub fn export(api: Builder<tauri::Wry>, path: &Path) -> Result<(), Box<dyn Error>> {
    let letters = || 'A'..='Z';
    let codes =
        letters().flat_map(|a| letters().flat_map(move |b| letters().map(move |c| format!("{a}{b}{c}"))));
    let unusual: BTreeMap<Currency, u32> = (codes.filter_map(|code| code.parse::<Currency>().ok()))
        .map(|currency| (currency, currency.decimals()))
        .filter(|&(_, decimals)| decimals != 2)
        .collect();
    Ok(api.constant("CURRENCY_DECIMALS", unusual).export(specta_typescript::Typescript::default(), path)?)
}
