//! The rest of the table: the window's commands that change the store without being a proposal.

use super::{table::World, *};
use owed_core::{
    engine::{Money, Role, Settings, store::Filter},
    office::Selection,
    sheets::ImportOptions,
    slices::{runs::ARRIVALS, settings::SettingChange, team::Team},
};
use std::collections::BTreeSet;

const QUIET: owed_core::slice::Progress = &|_, _| ();

/// `confirm` has its rows in `table`, and each of the others a test of its name below.
const WITH_A_ROW: &str = "confirm act_in_bulk save_settings save_bank_file import_policies import_claims add_member \
    reset_password close_month erase declare_restored resume_after_restore";

/// They record nothing in the store.
const READING: &str = "head preview plan_bulk report report_rows export_report export_report_rows audit_log \
    audit_people audit_entries export_audit_log export_events verify backups back_up recovery gap bank_folders bank_files \
    bank_imports open_row reveal_iban typed_amount claims_layout counts dashboard page tally causes overview search \
    export_rows letter sent_letters save_sent_letters notice_templates preview_template check_mail policy_page export_account book_layout latest_import list_policies count_policies \
    export_policies erasure_obstacle runs preview_run settings check_rail machine_settings session team_address \
    pasted_address members send_test_alert treaties treaties_layout save_bordereaux intake_layout month_end keep_journal journal open_items export_journal \
    export_open_items export_month_end exchanges feed_links check_feeds";

/// They concern only the person's own desktop, files, login or store, which no second person has.
const ONE_S_OWN: &str = "desktop set_start_at_login choose_path print_page keep_open quit create_store show_demo \
    play_role restart_demo connect change_password move_to_team restore delete_copies";

/// Nothing is shown that could go stale. A bank's file is a fact that counts once, lists are made anew from the
/// events, and each press is meant to move a rehearsal's clock. A form refuses an id that is in use. Letters are
/// written as they stand, and only those that a person has printed are marked, once. A status file only tells
/// how things stand.
const NOTHING_TO_CONFIRM: &str = "ask_for_status_file print_letters mark_letters_posted load_sanctions_lists import_bank_file rebuild move_clock enter_row";

/// It confirms its preview by the same code as `import_claims`.
const LIKE_CLAIMS: &str = "import_intake import_treaties";

#[test]
fn every_command_of_the_window_is_accounted_for() {
    let table = include_str!("../../../../src/commands/table.rs").split_once("\ncommands! {").unwrap().1;
    let (functions, rows) = table.split_once("];").unwrap();
    let functions = functions.split(',').filter_map(|path| Some(path.split_once("::")?.1.trim()));
    let rows = rows.lines().filter_map(|line| Some(line.strip_prefix("    ")?.split_once('(')?.0));
    let offered: BTreeSet<&str> = functions.chain(rows.filter(|name| !name.contains([' ', '/']))).collect();
    let known = [WITH_A_ROW, READING, ONE_S_OWN, NOTHING_TO_CONFIRM, LIKE_CLAIMS]
        .into_iter()
        .flat_map(str::split_whitespace);
    let strays: Vec<&str> = offered.symmetric_difference(&known.collect()).copied().collect();
    assert!(strays.is_empty(), "each command needs a row or a reason here: {strays:?}");
    for name in WITH_A_ROW.split_whitespace().skip(1) {
        assert!(include_str!("commands.rs").contains(&format!("async fn {name}()")), "{name} has no row");
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn act_in_bulk() {
    let world = World::new().await;
    world.me.work_at("2027-01-01T06:00:00Z").await;
    world.me.issue_policy(&new_policy("P2", "2026-06-01")).await.unwrap();
    let late = Selection::Matching { filter: Filter::open(ARRIVALS) };
    let show = async || world.me.plan_bulk(&late, Action::named("bill"), QUIET).await.unwrap();
    // The row stays as it was, and yet it would now be billed for more.
    let raises_the_premium = async || {
        let book = file("policy_id,holder,premium,starts_on\nP2,Nils Sample,99.00,2026-06-01\n");
        world.colleague.import_policies(book.path(), &Default::default(), QUIET).await.unwrap();
    };
    let send = async |plan: &owed_core::office::BulkPlan| {
        let report = world.me.act_in_bulk(plan, "", QUIET, &Default::default()).await?;
        report.refused.causes.into_iter().try_for_each(|(refusal, _)| Err(refusal))?;
        assert_eq!(report.done.totals, [Money::eur(9900)]);
        assert_eq!(plan.report.movements[0].total, report.done);
        Ok(())
    };
    world.binds("a bulk act", show, raises_the_premium, send).await;
}

fn file(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn save_settings() {
    let world = World::new().await;
    let show = async || {
        let setting =
            world.me.settings().await.unwrap().into_iter().find(|it| it.key == "grace-hours").unwrap();
        [SettingChange { key: setting.key.into(), was: Some(setting.value), typed: "48".into() }]
    };
    let meanwhile = async || world.colleague.set_setting("grace-hours", "72").await.unwrap();
    world.binds("settings", show, meanwhile, async |form| world.me.save_settings(form, vec![]).await).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn save_bank_file() {
    let world = World::new().await;
    let (file, folder) = (world.with_a_bank_file().await, tempfile::tempdir().unwrap());
    let saves_it_too = async || drop(world.colleague.save_bank_file(&file, folder.path()).await.unwrap());
    let send = async |since: &Position| {
        world.me.unless_changed(&file, *since).save_bank_file(&file, folder.path()).await
    };
    world.binds("saving a bank file", async || world.head().await, saves_it_too, send).await;
}

fn dry_run() -> ImportOptions {
    ImportOptions { dry_run: true, ..ImportOptions::default() }
}

fn confirming(digest: &str) -> ImportOptions {
    ImportOptions { confirms: Some(digest.into()), ..ImportOptions::default() }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn import_policies() {
    let world = World::new().await;
    let book = file(
        "policy_id,holder,premium,starts_on\nP2,Nils Sample,10.00,2027-01-01\nP3,Kees Specimen,30.00,2027-01-01\n",
    );
    let show =
        async || world.me.import_policies(book.path(), &dry_run(), QUIET).await.unwrap().digest.unwrap();
    let meanwhile =
        async || drop(world.colleague.issue_policy(&new_policy("P2", "2027-02-01")).await.unwrap());
    let send =
        async |digest: &String| world.me.import_policies(book.path(), &confirming(digest), QUIET).await;
    world.binds("importing a book", show, meanwhile, send).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn import_claims() {
    let world = World::new().await;
    let rows = format!("C1,P1,420,Other Payee Ltd,{OTHER_IBAN}\nC2,P1,10,Ada Example,{IBAN}\n");
    let claims = file(&format!("claim_id,policy_id,amount,holder,iban\n{rows}"));
    let show =
        async || world.me.import_claims(claims.path(), &dry_run(), QUIET).await.unwrap().digest.unwrap();
    let meanwhile = async || drop(confirmed(&world.colleague, claim("420")).await);
    let send =
        async |digest: &String| world.me.import_claims(claims.path(), &confirming(digest), QUIET).await;
    world.binds("importing claims", show, meanwhile, send).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn add_member() {
    let world = World::new().await;
    let taken = std::sync::OnceLock::new();
    let show = async || {
        let login = owed_testkit::postgres::scratch_login("cleo");
        _ = taken.set(login.clone());
        login
    };
    let adds_her = async || {
        drop(world.me.reopen().await.add_member(taken.get().unwrap(), &[Role::Admin]).await.unwrap())
    };
    world
        .binds("adding a member", show, adds_her, async |login| {
            world.me.add_member(login, &[Role::Staff]).await
        })
        .await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn erase() {
    let world = World::new().await;
    confirmed(&world.me, end_on("2026-12-31")).await;
    world.me.work_at("2027-03-01T06:00:00Z").await;
    let meanwhile = async || drop(confirmed(&world.colleague, end_on("2027-01-01")).await);
    let send = async |since: &Position| {
        world.me.unless_changed(&policy("P1").tag(), *since).erase(&[policy("P1")], true).await
    };
    world.binds("erasing", async || world.head().await, meanwhile, send).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn declare_restored() {
    let world = World::new().await;
    let meanwhile = async || world.colleague.declare_restored().await.unwrap();
    let send = async |since: &Position| {
        world.me.unless_changed(&Settings::subject(), *since).declare_restored().await
    };
    world.binds("declaring a restore", async || world.head().await, meanwhile, send).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn resume_after_restore() {
    let world = World::new().await;
    let show = async || world.me.declare_restored().await.unwrap();
    let resume =
        async |office: &Office| office.resume_after_restore(Some(false), "All entered again", true).await;
    let meanwhile = async || resume(&world.colleague).await.unwrap();
    world.binds("resuming", show, meanwhile, async |_| resume(&world.me).await).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn reset_password() {
    let world = World::new().await;
    let login = crate::team::join(&world.me, "cleo", &[Role::Staff]).await.login;
    let meanwhile = async || drop(world.me.reopen().await.reset_password(&login).await.unwrap());
    let send = async |since: &Position| {
        world.me.unless_changed(&Team::subject(), *since).reset_password(&login).await
    };
    world.binds("resetting a password", async || world.head().await, meanwhile, send).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn close_month() {
    let (world, january) = (World::new().await, "2027-01".parse().unwrap());
    world.me.work_at("2027-01-01T06:00:00Z").await;
    world.me.clock.set(at("2027-01-31T23:00:00Z"));
    let show = async || world.me.month_end(january).await.unwrap().digest;
    let credits_the_policy = async || {
        let book = file("policy_id,premium,effective_from\nP1,10.00,2027-01-01\n");
        world.colleague.import_policies(book.path(), &Default::default(), QUIET).await.unwrap();
        world.me.clock.set(at("2027-02-01T01:00:00Z"));
    };
    let send = async |seen: &String| world.me.close_month(january, Some(seen), true).await;
    world.binds("a close", show, credits_the_policy, send).await;
}
