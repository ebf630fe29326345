//! Everything the window can ask for, and be told. `scripts/bindings` turns it into TypeScript.

mod audit;
mod backups;
mod bank;
mod bulk;
mod cases;
mod claims;
mod confirm;
mod desktop;
mod lists;
mod notices;
mod policies;
mod runs;
mod settings;
mod store;
mod team;

use crate::{live, window};
use owed_core::engine::Currency;
use std::{collections::BTreeMap, error::Error, path::Path};
use tauri_specta::{Builder, Commands, ErrorHandlingMode, collect_commands, collect_events};

const PAGE_ROWS: usize = 100;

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
        .commands(commands())
}

#[expect(clippy::too_many_lines, reason = "a line for each command")]
fn commands() -> Commands<tauri::Wry> {
    collect_commands![
        audit::report,
        audit::report_rows,
        audit::export_report,
        audit::export_report_rows,
        audit::audit_log,
        audit::audit_people,
        audit::audit_entries,
        audit::export_audit_log,
        audit::export_events,
        audit::verify,
        audit::rebuild,
        backups::backups,
        backups::back_up,
        backups::restore,
        backups::recovery,
        backups::declare_restored,
        backups::gap,
        backups::resume_after_restore,
        bank::bank_folders,
        bank::bank_files,
        bank::bank_imports,
        bank::import_bank_file,
        bank::save_bank_file,
        bulk::plan_bulk,
        bulk::act_in_bulk,
        cases::open_row,
        cases::reveal_iban,
        cases::typed_amount,
        claims::claims_layout,
        claims::import_claims,
        confirm::head,
        confirm::preview,
        confirm::confirm,
        desktop::desktop,
        desktop::set_start_at_login,
        desktop::choose_path,
        desktop::print_page,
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
        notices::letter,
        notices::notice_templates,
        notices::preview_template,
        notices::check_mail,
        policies::policy_page,
        policies::book_layout,
        policies::import_policies,
        policies::latest_import,
        policies::list_policies,
        policies::count_policies,
        policies::export_policies,
        policies::erasure_obstacle,
        policies::erase,
        audit::delete_copies,
        runs::runs,
        runs::preview_run,
        settings::settings,
        settings::save_settings,
        settings::check_rail,
        settings::machine_settings,
        store::session,
        store::create_store,
        store::show_demo,
        store::move_clock,
        store::play_role,
        store::restart_demo,
        team::team_address,
        team::pasted_address,
        team::connect,
        team::change_password,
        team::move_to_team,
        team::members,
        team::add_member,
        team::reset_password,
        team::send_test_alert,
    ]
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
