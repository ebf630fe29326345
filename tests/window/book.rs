//! Importing a book as people do, and browsing it.

use crate::harness::{Insurer, Window};
use owed_testkit::bank::statement;

const HEADER: &str = "policy_id,holder,premium,starts_on";

async fn importing(insurer: &mut Insurer) -> Window {
    let window = insurer.window(&[]).await;
    window.click("Policies").await;
    window.click("Import the book").await;
    window
}

async fn import(window: &Window, figures: &str) {
    window.click("Preview").await;
    window.sees(figures).await;
    window.click("Import").await;
    window.sees("The file was imported").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_doubtful_file_is_settled_once_and_imported_only_as_previewed() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = importing(&mut insurer).await;
    let path = window.session.home.path().join("mac.csv");
    let save = |premium: &str| {
        let start = format!(
            "policy_id,Name,Name,premium,starts_on,Pay mode,State\rP1,Agent,Ada Example,{premium},2020-01-01,M,Active\r"
        );
        std::fs::write(
            &path,
            [start.as_bytes(), b"N1,Agent,J\x9frgen Gr\x9a\xa7e,5,2020-01-01,M,Active\r"].concat(),
        )
        .unwrap();
    };
    save("10.00");
    window.fill("File", path.to_str().unwrap()).await;
    window.sees("Line 3 is not UTF-8 text").await;
    window.choose("Encoding", "macintosh").await;
    window.choose("Name (column 3)", "holder").await;
    window.sees("\"Pay mode\" may hold frequency").await;
    window.choose("Pay mode", "frequency").await;
    window.choose("“m” in frequency", "monthly").await;
    window.inspect("import-matching").await;
    let gap =
        "return pressable('Preview').getBoundingClientRect().top - field('File').getBoundingClientRect().top";
    let before = window.script(gap, &[]).await.unwrap();
    window.choose("State", "").await;
    assert_eq!(window.script(gap, &[]).await, Some(before), "the button holds still as the question goes");
    window.click("Preview").await;
    window.sees("P1 premium 999.00 EUR 10.00 EUR").await;
    window.inspect("import-preview").await;

    save("1137.00");
    window.click("Import").await;
    window.sees("The file has changed since it was previewed").await;
    assert_eq!(insurer.office.policy_count().await.unwrap(), 1);
    window.click("Back").await;
    import(&window, "P1 premium 999.00 EUR 1137.00 EUR").await;

    window.click("Import another file").await;
    window.fill("File", path.to_str().unwrap()).await;
    window.choose("Encoding", "macintosh").await;
    window.sees("As in an earlier import").await;
    import(&window, "New 0 Changed 0 Unchanged 2").await;
    window.click("Show the policies").await;
    window.sees_in("[role=grid]", "Jürgen Größe").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_first_of_two_sheets_can_be_chosen() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = importing(&mut insurer).await;
    let (mut book, path) = (rust_xlsxwriter::Workbook::new(), window.session.home.path().join("book.xlsx"));
    for (name, premium) in [("Now", "12"), ("Old", "7")] {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet.write_row(0, 0, HEADER.split(',')).unwrap();
        sheet.write_row(1, 0, ["N1", "Nils Sample", premium, "2020-01-01"]).unwrap();
    }
    book.save(&path).unwrap();
    window.fill("File", path.to_str().unwrap()).await;
    window.sees("say which sheet to read").await;
    window.choose("Sheet", "Now").await;
    import(&window, "Premiums per instalment €12.00").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dropped_file_goes_to_the_import_of_the_screen_that_it_falls_on() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let window = insurer.window(&[]).await;
    window.click("Policies").await;
    window.sees_in("[role=grid]", "Ada Example").await;
    window.session.drop_files(&[&window
        .session
        .file("Bestand März.csv", &format!("{HEADER}\nN1,Nils Sample,12,2020-01-01"))]);
    window.click("Preview").await;
    window.sees("Premiums per instalment €12.00").await;
    let other = window.session.file("other.csv", &format!("{HEADER}\nN1,Nils Sample,14,2020-01-01"));
    window.session.drop_files(&[&other]);
    window.holds("File", &other).await;
    import(&window, "Premiums per instalment €14.00").await;

    window.click("Bank files").await;
    window.sees_in("main h1", "Bank files").await;
    let statements = ["a.xml", "b.xml"].map(|name| window.session.file(name, &statement(&[])));
    window.session.drop_files(&[&statements[0], &statements[1]]);
    window.click("Import 2 files").await;
    window.sees_in("[role=dialog]", "It was imported before").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_list_is_filtered_sorted_and_exported() {
    let mut insurer = Insurer::of(&["Ada Example", "Ben Sample"], None).await;
    let rows = "N1,Nils Sample,12,2020-01-01,Home,stripe,\nN2,Olga Example,1234567.89,2020-01-01,Home,,\nN3,Pia Muster,3,2020-01-01,Motor,,lapsed";
    let more = insurer.session().file("more.csv", &format!("{HEADER},product,rail,status\n{rows}"));
    insurer.office.import_policies(more.as_ref(), &Default::default(), &|_, _| ()).await.unwrap();
    let window = insurer.window(&[]).await;
    window.click("Policies").await;
    window.sees("Its rail is not set up").await;
    window.inspect("policies").await;

    window.choose("Product", "=Home").await;
    window.click("Premium").await;
    window.click("Premium").await;
    window.sees_in("[role=row][aria-rowindex='2']", "Olga Example").await;
    window.click("Export").await;
    let saved = window.save_as("home.csv", "2 rows saved").await;
    assert_eq!(saved.lines().skip(1).map(|line| &line[..2]).collect::<Vec<_>>(), ["N2", "N1"]);

    window.click("Cannot be collected (1)").await;
    window.stops_seeing("Olga Example").await;
    window.choose("Status", "=in_force").await;
    window.click("N1").await;
    window.sees_in("main h1", "Nils Sample").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn rows_that_are_refused_for_different_reasons_are_each_named() {
    let mut insurer = Insurer::of(&["Ada Example", "Ben Sample", "Cleo Specimen"], None).await;
    let window = crate::cases::desk(&mut insurer).await;
    window.press("x").await;
    window.click("Select all 3 matching").await;
    window.click("Retry…").await;
    window.focus_reaches("Reason").await;
    insurer.colleague("P1", owed_core::slice::Action::named("settle"), "Paid at the counter").await;
    insurer.colleague("P2", owed_core::slice::Action::named("write-off"), "Too small").await;
    window.types("The bank mended it").await;
    window.click("Retry: 3 rows").await;
    window.sees("Refused: 2 rows. Each has its own reason.").await;
    for policy in ["P1", "P2"] {
        window.sees_in("[role=dialog]", &format!("collection-{policy}-{}: ", insurer.period)).await;
    }
}
