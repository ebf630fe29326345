//! The commands. Most only pass their arguments on to the office.

use super::{bulk, desktop, desktop::file_to_write, report};
use crate::host::Host;
use chrono::TimeDelta;
use owed_core::{
    domain::{Language, PolicyId},
    engine::{
        Currency, Date, Error, List, Money, Period, Position, RailName, Result, Role, Settings, Tag, Tally,
        store::{Backup, Cursor, Filter, Sort},
    },
    machine::MachineSettingView,
    office::{CaseView, Confirmation, Done, PolicyPage, Preview, Proposal, Restored, Session, TeamAddress},
    sheets::{self, ImportOptions, Layout, ReadOptions},
    slice::{IntakeReport, Office, Operation},
    slices::{
        bank_files::{BankFileView, BankImportView, BankImported, BankPage, Folders},
        bordereaux::TreatyView,
        claims::ClaimsReport,
        erasure::Erased,
        journal::{EntryFilter, ItemFilter, JournalExport, JournalPage},
        month_end::{MonthEnd, OpenItems},
        notices::{Letter, Printed, SentLetter, TemplateView, Topic, Wording},
        policies::{ImportReport, LatestImport, PolicyCounts, PolicyFilter, PolicyOrder, PolicyRows},
        recovery::{Gap, Recovery},
        settings::{SettingChange, SettingView, StoreKind},
        team::{Member, Team},
    },
    views::{
        audit_log::{AuditFilter, AuditPage},
        dashboard::Dashboard,
        feeds::{Exchanges, FeedLinks},
        figure::CauseGroup,
        lists::{Counted, Page},
        overview::{Overview, RunsView},
        report::{ReportChoice, ReportRows},
        run_preview::RunPreview,
        search::Found,
        timeline::Entry,
        verify::Verification,
    },
};
use std::path::{Path, PathBuf};

const PAGE_ROWS: usize = 100;
const DASHBOARD_ROWS: usize = 3;

/// Makes a Tauri command of each row, `name(arguments) -> Answer = how to get it;`, and collects them all in `all()`.
/// Commands that keep state or use the desktop are ordinary functions, named after `also`.
macro_rules! commands {
    (
        |$host:ident|
        also [$($module:ident::$function:ident),* $(,)?];
        $($(#[$($doc:tt)*])* $name:ident($($argument:ident: $type:ty),*) -> $answer:ty = $body:expr;)*
    ) => {
        $(
            $(#[$($doc)*])*
            #[allow(unused_variables, reason = "a few commands need no store")]
            #[tauri::command]
            #[specta::specta]
            async fn $name($host: tauri::State<'_, Host>, $($argument: $type),*) -> Result<$answer> {
                $body
            }
        )*

        pub fn all() -> tauri_specta::Commands<tauri::Wry> {
            tauri_specta::collect_commands![$($module::$function,)* $($name),*]
        }
    };
}

commands! {
    |host|
    also [
        bulk::plan_bulk, bulk::act_in_bulk, report::report, report::export_report, desktop::desktop,
        desktop::set_start_at_login, desktop::choose_path, desktop::print_page, desktop::keep_open, desktop::quit,
    ];

    // Opening a store, and the demo.

    /// Fails with `StoreNotFound` on a first start.
    session() -> Session = host.opened().await?.session().await;
    create_store(kind: StoreKind) -> () = host.create(kind).await;
    show_demo(demo: bool) -> () = match host.reopen(Some(demo)).await {
        Err(error) if demo => Err(error),
        // Whatever is amiss with this machine's own store, the session says so.
        _ => Ok(()),
    };
    move_clock(hours: i32) -> () = {
        // In the demo the clock belongs to the visitor, whichever role they play.
        let office = host.office()?;
        office.as_role(Role::Admin).await.unwrap_or(office).move_clock(TimeDelta::hours(hours.into())).await
    };
    play_role(role: Role) -> () = host.play(role).await;
    restart_demo() -> () = host.restart_demo().await;

    // The overview, the lists and their rows.

    overview() -> Overview = host.office()?.overview().await;
    dashboard() -> Dashboard = host.office()?.dashboard(DASHBOARD_ROWS).await;
    search(typed: String) -> Found = host.office()?.search(&typed).await;
    counts(filters: Vec<Filter>) -> Vec<Counted> = host.office()?.counts(&filters).await;
    causes(filter: Filter) -> Vec<CauseGroup> = host.office()?.causes(&filter).await;
    tally(filter: Filter) -> Tally =
        Ok(host.office()?.page(&filter, Sort::default(), None, 1).await?.matching);
    page(filter: Filter, sort: Sort, after: Option<Cursor>) -> Page =
        host.office()?.page(&filter, sort, after.as_ref(), PAGE_ROWS).await;
    export_rows(filter: Filter, sort: Sort, path: String, replace: bool) -> u64 =
        host.office()?.export_rows(&filter, sort, &file_to_write(&path, replace)?, &host.progress()).await;
    open_row(subject: Tag) -> CaseView = host.office()?.case(&subject).await;
    reveal_iban(subject: Tag) -> Option<String> = host.office()?.reveal_iban(&subject).await;

    // Every form that changes the book, its money or its schedule is previewed and then confirmed.

    head() -> Position = host.office()?.head().await;
    preview(proposal: Proposal, since: Position) -> Preview =
        host.office()?.preview(&proposal, Some(since)).await;
    confirm(proposal: Proposal, confirmation: Confirmation) -> Done =
        host.office()?.confirm(&proposal, &confirmation).await;
    /// Reads an amount as a person typed it. An ambiguous one is refused.
    typed_amount(text: String, currency: Currency) -> Money = Ok(sheets::typed_amount(&text, currency)?);

    // Policies, claims and runs.

    policy_page(id: PolicyId) -> PolicyPage = host.office()?.policy_page(&id).await;
    /// Gives the number of lines.
    export_account(id: PolicyId, path: String, replace: bool) -> u64 =
        Ok(host.office()?.export_account(&id, None, &file_to_write(&path, replace)?).await?.lines.len() as u64);
    list_policies(filter: PolicyFilter, order: PolicyOrder, after: Option<String>, limit: u32) -> PolicyRows =
        host.office()?.list_policies(&filter, order, after.as_deref(), limit as usize).await;
    count_policies(filter: PolicyFilter) -> PolicyCounts = host.office()?.count_policies(&filter).await;
    export_policies(filter: PolicyFilter, order: PolicyOrder, path: String, replace: bool) -> u64 =
        host.office()?.export_policies(&filter, order, &file_to_write(&path, replace)?, &host.progress()).await;
    book_layout(path: String, options: ReadOptions) -> Layout =
        host.office()?.book_layout(Path::new(path.trim()), &options).await;
    import_policies(path: String, options: ImportOptions) -> ImportReport =
        host.office()?.import_policies(Path::new(path.trim()), &options, &host.progress()).await;
    latest_import() -> Option<LatestImport> = host.office()?.latest_import().await;
    load_sanctions_lists(paths: Vec<String>, is_checked: bool) -> Vec<String> = {
        let paths = paths.iter().map(|path| path.trim().into()).collect();
        host.office()?.load_sanctions_lists(paths, ReadOptions::default(), is_checked).await
    };
    treaties() -> Vec<TreatyView> = host.office()?.treaties().await;
    treaties_layout(path: String, options: ReadOptions) -> Layout =
        host.office()?.treaties_layout(Path::new(path.trim()), &options).await;
    import_treaties(path: String, options: ImportOptions) -> IntakeReport =
        host.office()?.import_treaties(Path::new(path.trim()), &options).await;
    save_bordereaux(period: Period, folder: String) -> Vec<PathBuf> =
        host.office()?.save_bordereaux(period, Path::new(folder.trim())).await;
    intake_layout(list: List, path: String, options: ReadOptions) -> Layout =
        host.office()?.intake_layout(list, Path::new(path.trim()), &options).await;
    import_intake(list: List, path: String, options: ImportOptions) -> IntakeReport =
        host.office()?.import_intake(list, Path::new(path.trim()), &options, &host.progress()).await;
    enter_row(list: List, typed: Vec<String>) -> Tag = host.office()?.enter_row(list, typed).await;
    claims_layout(path: String, options: ReadOptions) -> Layout =
        host.office()?.claims_layout(Path::new(path.trim()), &options).await;
    import_claims(path: String, options: ImportOptions) -> ClaimsReport =
        host.office()?.import_claims(Path::new(path.trim()), &options, &host.progress()).await;
    runs() -> RunsView = host.office()?.runs().await;
    preview_run(period: Period) -> RunPreview = host.office()?.preview_run(period, &host.progress()).await;

    // Erasure.

    erasure_obstacle(id: PolicyId) -> Option<Error> = host.office()?.erasure_obstacle(&id).await;
    erase(id: PolicyId, confirmed: bool, since: Position) -> Erased =
        host.office()?.unless_changed(&id.tag(), since).erase(&[id], confirmed).await;
    /// Gives the files that were deleted.
    delete_copies(confirmed: bool) -> Vec<PathBuf> = host.office()?.delete_copies(confirmed).await;

    // The policy system.

    exchanges(before: Option<Position>) -> Exchanges = host.office()?.exchanges(before, PAGE_ROWS).await;
    feed_links() -> FeedLinks = host.office()?.feed_links().await;
    check_feeds() -> Vec<String> = host.office()?.check_feeds().await;
    ask_for_status_file(full: bool) -> Tag = host.office()?.ask_for_status_file(full).await;

    // Files to and from the bank.

    bank_folders() -> Folders = host.office()?.bank_folders().await;
    bank_files(before: Option<Position>) -> BankPage<BankFileView> =
        host.office()?.bank_files(before, PAGE_ROWS).await;
    bank_imports(before: Option<Position>) -> BankPage<BankImportView> =
        host.office()?.bank_imports(before, PAGE_ROWS).await;
    import_bank_file(path: String) -> BankImported =
        host.office()?.import_bank_file(Path::new(path.trim())).await;
    save_bank_file(file: Tag, path: String, replace: bool, since: Position) -> PathBuf =
        host.office()?.unless_changed(&file, since).save_bank_file(&file, &file_to_write(&path, replace)?).await;

    // Letters, templates and the mail server.

    letter(subject: Tag) -> Letter = host.office()?.letter(&subject).await;
    sent_letters(subject: Tag) -> Vec<SentLetter> = host.office()?.sent_letters(&subject).await;
    save_sent_letters(subject: Tag, path: String, replace: bool) -> () =
        host.office()?.save_sent_letters(&subject, &file_to_write(&path, replace)?).await;
    print_letters(path: String, replace: bool) -> Printed =
        host.office()?.print_letters(&file_to_write(&path, replace)?).await;
    mark_letters_posted(through: Option<Position>) -> u32 = host.office()?.mark_letters_posted(through).await;
    notice_templates(language: Option<Language>) -> Vec<TemplateView> =
        host.office()?.notice_templates(language).await;
    preview_template(topic: Topic, language: Language, source: String) -> Wording =
        host.office()?.preview_template(topic, language, &source);
    check_mail() -> String = host.office()?.check_mail().await.map(Into::into);

    // What an auditor asks for.

    report_rows(choice: ReportChoice, after: Option<Tag>) -> ReportRows =
        host.office()?.report_rows(choice, after, PAGE_ROWS).await;
    export_report_rows(choice: ReportChoice, path: String, replace: bool) -> u64 =
        host.office()?.export_report_rows(choice, &file_to_write(&path, replace)?, &host.progress()).await;
    audit_log(filter: AuditFilter, before: Option<Position>) -> AuditPage =
        host.office()?.audit_log(&filter, before, PAGE_ROWS).await;
    audit_people() -> Vec<String> = host.office()?.audit_people().await;
    /// A page of a large commit's events, after one position and through another.
    audit_entries(after: Position, through: Position) -> Vec<Entry> =
        host.office()?.audit_entries(after, through.min(after.saturating_add(PAGE_ROWS as i64))).await;
    export_audit_log(filter: AuditFilter, path: String, replace: bool) -> u64 =
        host.office()?.export_audit_log(&filter, &file_to_write(&path, replace)?, &host.progress()).await;
    export_events(path: String, replace: bool) -> u64 =
        host.office()?.export_events(&file_to_write(&path, replace)?, &host.progress()).await;
    verify(noted: Option<String>) -> Verification =
        host.office()?.verify(noted.as_deref(), &host.progress()).await;
    rebuild() -> () = host.office()?.rebuild(&host.progress()).await;

    // Backups, restoring one, and resuming a restored store.

    backups() -> Vec<Backup> = host.office()?.backups();
    back_up(to: Option<String>) -> PathBuf =
        host.office()?.back_up(to.as_deref().map(str::trim).map(Path::new)).await;
    /// Also where the store is too damaged to open. Work goes on until the person has confirmed.
    restore(backup: String, confirmed: bool) -> Restored = {
        let options = match host.office() {
            Ok(office) => office.allow(Operation::Configure).map(|()| office.options().clone())?,
            Err(_) => host.options()?,
        };
        let progress = host.progress();
        let restoring = Office::restore(options, Path::new(backup.trim()), confirmed, &progress);
        if confirmed { host.while_closed(restoring).await } else { restoring.await }
    };
    recovery() -> Option<Recovery> = host.office()?.recovery().await;
    gap() -> Gap = host.office()?.gap().await;
    declare_restored(since: Position) -> () =
        host.office()?.unless_changed(&Settings::subject(), since).declare_restored().await;
    resume_after_restore(bank_files_went_out: Option<bool>, reason: String, confirmed: bool) -> () =
        host.office()?.resume_after_restore(bank_files_went_out, &reason, confirmed).await;

    // Business settings, which are events, and this machine's, which are a file and the keychain.

    settings() -> Vec<SettingView> = host.office()?.settings().await;
    /// Those of the open store's own folder, so the demo never shows or changes the real ones.
    machine_settings() -> Vec<MachineSettingView> = Ok(host.office()?.options().machine.views());
    /// An empty text removes one of this machine's settings. The processors start again with the new ones, once their
    /// batches are recorded.
    save_settings(business: Vec<SettingChange>, own: Vec<(String, String)>) -> () = {
        let reopens = !own.is_empty();
        let saved = host.office()?.save_settings(&business, own).await;
        if reopens { saved.and(host.reopen(None).await.map(drop)) } else { saved }
    };
    check_rail(rail: RailName) -> () = host.office()?.check_rail(rail).await;

    // Month end.

    month_end(period: Period) -> MonthEnd = host.office()?.month_end(period).await;
    keep_journal() -> () = host.office()?.keep_journal(&host.progress()).await;
    close_month(period: Period, seen: String, confirmed: bool) -> MonthEnd =
        host.office()?.close_month(period, Some(&seen), confirmed).await;
    journal(filter: EntryFilter, after: Option<i64>) -> JournalPage =
        host.office()?.journal(&filter, after, PAGE_ROWS).await;
    open_items(filter: ItemFilter, after: Option<(Option<Date>, Tag)>) -> OpenItems =
        host.office()?.open_items(&filter, after.as_ref(), PAGE_ROWS).await;
    export_journal(choice: JournalExport, path: String, replace: bool) -> u64 =
        host.office()?.export_journal(&choice, &file_to_write(&path, replace)?, &host.progress()).await;
    export_open_items(filter: ItemFilter, path: String, replace: bool) -> u64 =
        host.office()?.export_open_items(&filter, &file_to_write(&path, replace)?, &host.progress()).await;
    export_month_end(period: Period, path: String, replace: bool) -> MonthEnd =
        host.office()?.export_month_end(period, &file_to_write(&path, replace)?, &host.progress()).await;

    // Joining a team, and its people.

    /// The team that this machine opens, whether or not it can be reached.
    team_address() -> Option<TeamAddress> = Ok(host.options()?.team_address());
    pasted_address(url: String) -> TeamAddress = TeamAddress::from_url(url.trim());
    /// Like the next two, it gives the reason if the address or password could not be saved for the next start.
    connect(address: TeamAddress, password: String, create: Option<StoreKind>) -> Option<Error> =
        host.join(Office::connect(host.options()?, &address.url()?, &password, create).await?).await;
    change_password(password: String) -> Option<Error> =
        host.join(host.office()?.change_password(&password).await?).await;
    move_to_team(address: TeamAddress, password: String) -> Option<Error> = {
        let (options, url, progress) = (host.options()?, address.url()?, host.progress());
        let moving = async {
            let (connected, _) = Office::move_to(options, &url, &password, &progress).await?;
            Ok(host.remember(connected))
        };
        host.while_closed(moving).await
    };
    members() -> Vec<Member> = host.office()?.members().await;
    /// Gives the first password of a login that had to be created.
    add_member(login: String, roles: Vec<Role>) -> Option<String> =
        host.office()?.add_member(&login, &roles).await;
    /// Gives the new password.
    reset_password(login: String, since: Position) -> String =
        host.office()?.unless_changed(&Team::subject(), since).reset_password(&login).await;
    send_test_alert() -> () = {
        let office = host.office()?;
        office.allow(Operation::Configure)?;
        office.alerter().await?.send_test().await
    };
}
