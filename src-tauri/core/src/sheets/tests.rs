//! Files as people save them, read through a table of four columns.

use super::*;
use engine::{Currency, Money, Result};
use proptest::{prelude::*, test_runner::RngSeed};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use std::io::{Cursor, Write};
use tempfile::NamedTempFile;

const COLUMNS: [Column; 4] = [
    Column::required("id", Holds::Id, "number"),
    Column::required("name", Holds::Text, "customer client"),
    Column::required("amount", Holds::Amount, ""),
    Column::optional("day", Holds::Date, ""),
];
const ADA: &str = "7|Ada Müller|1234.50 EUR|2027-01-31";

pub fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(27),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn shown(row: &Row<'_>) -> Result<String, RowFault> {
    let (id, name) = (row.needed(0, row.text(0)?)?, row.needed(1, row.text(1)?)?);
    let (amount, currency) = row.needed(2, row.amount(2, None)?)?;
    let money = amount.money(currency.unwrap_or(Currency::EUR)).map_err(|cause| row.fault(2, cause))?;
    Ok(format!("{id}|{name}|{money}|{}", row.date(3)?.map(|day| day.to_string()).unwrap_or_default()))
}

pub fn rows_of(file: &NamedTempFile, options: &ReadOptions) -> Result<Vec<String>> {
    let mut rows = Vec::new();
    read(file.path(), &COLUMNS, options, |row| {
        rows.push(shown(row).unwrap_or_else(|fault| fault.to_string()))
    })?;
    Ok(rows)
}

fn rows(bytes: impl AsRef<[u8]>) -> Vec<String> {
    rows_of(&file(bytes), &ReadOptions::default()).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    rows_of(&file(bytes), &ReadOptions::default()).unwrap_err().to_string()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{text}");
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    for text in [
        "id,name,amount,day\n7,Ada Müller,1234.50,2027-01-31",
        "\u{feff}ID; Name ;AMOUNT;Day\r\n7;Ada Müller;1.234,50 €;31.01.2027\r\n",
        "sep=:\nid:name:amount:day\n7:Ada Müller:1234.5:2027-01-31\n",
        "day\tamount\tClient\tNumber\r1/31/27\t1,234.50\t\"Ada\rMüller\"\t'7\r",
        "Our book, January\n\n;;;\nid;name;Amount (EUR);day\n;;;\n=\"7\";Ada Müller;1234,5;31 Jan 2027\nTotal:;1;1234,5;\n",
        "id|name|amount|day|note\n7|Ada Müller|1234.50|20270131|\"a\nb\"\nid|name|amount|day\n||1234.50||\n||||checked\n",
        "id,name,amount,day\n7,Ada Müller,1234.50,2027-01-31,\n",
    ] {
        assert_eq!(rows(text), [ADA], "{text}");
    }
}

#[test]
fn a_file_is_utf8_or_says_what_it_is_or_is_refused() {
    let text = "id;name;amount;day\r\n7;Ada Müller;1234,50 €;31.01.2027\r\n";
    let marked = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    assert_eq!(rows(marked().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), [ADA]);
    assert_eq!(rows(marked().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), [ADA]);

    let text = "id;name;amount\r1;Bo;5\r2;Jürgen Größe;5\r";
    for encoding in [encoding_rs::MACINTOSH, encoding_rs::WINDOWS_1252] {
        let saved = encoding.encode(text).0;
        assert_has(&refusal(&saved), "line 3 is not UTF-8 text; save the file as \"CSV UTF-8\"");
        let options = ReadOptions { encoding: Some(encoding.name().into()), ..ReadOptions::default() };
        assert_eq!(rows_of(&file(&saved), &options).unwrap()[1], "2|Jürgen Größe|5.00 EUR|");
    }
}

#[test]
fn a_fault_names_the_line_that_an_editor_shows() {
    for end in ["\n", "\r\n", "\r"] {
        let text = "Title\n\nid,name,amount\n\n1,\"A\nB\",x\n\n\n2,C,y".replace('\n', end);
        let rows = rows(text);
        assert_has(&rows[0], "line 5, amount: \"x\"");
        assert_has(&rows[1], "line 9, amount: \"y\"");
    }
}

#[test]
fn an_ambiguous_value_is_settled_by_its_column_or_refused() {
    let start = "id;name;amount;day\n0;Z;5;\n1;A;1.234;01/02/2024\n";
    assert_has(&rows(start)[1], "line 3, amount: \"1.234\" could be 1.234 or 1234");
    let settled = rows(format!("{start}2;B;85,50;13/02/2024\n"));
    assert_eq!(settled, ["0|Z|5.00 EUR|", "1|A|1234.00 EUR|2024-02-01", "2|B|85.50 EUR|2024-02-13"]);
    assert_eq!(rows(format!("{start}2;B;85,50;02/13/2024\n"))[1], "1|A|1234.00 EUR|2024-01-02");
    let mixed = rows("id;name;amount;day\n1;A;1;13/02/2024\n2;B;1;01/02/2024\n3;C;1;02/13/2024\n");
    assert_has(&mixed[1], "could be 1 Feb 2024 or 2 Jan 2024");
}

#[test]
fn a_person_s_choice_settles_a_column_and_is_held_to() {
    let (date_order, decimal_mark) = (Some(DateOrder::MonthFirst), Some(DecimalMark::Comma));
    let options = ReadOptions { date_order, decimal_mark, ..ReadOptions::default() };
    let text = "id;name;amount;day\n1;A;1.234;01/02/2024\n2;B;1.50;\n3;C;1;13/02/2024";
    let rows = rows_of(&file(text), &options).unwrap();
    assert_eq!(rows[0], "1|A|1234.00 EUR|2024-01-02");
    assert_has(&rows[1], "decimal mark that was chosen");
    assert_has(&rows[2], "order that was chosen");
}

#[test]
fn a_damaged_row_is_refused_and_never_dropped() {
    for (line, cause) in [
        ("1.23E+11,A,1,", "what a spreadsheet made of the id"),
        ("1,A,85,50,2027-01-31", "has 5 cells, not 4"),
        ("1,#REF!,1,", "a formula failed"),
        ("1,A\u{1b}[2J,1,", "cannot be read"),
        (",,85.00,", "id: it is empty"),
        (",Total Cover Ltd,85.00,2027-01-31", "id: it is empty"),
    ] {
        let rows = rows(format!("id,name,amount,day\n{line}\n2,'t Hart,1,n/a\n"));
        assert_has(&rows[0], cause);
        assert_eq!(rows[1], "2|'t Hart|1.00 EUR|");
    }
    let stray = "id,name,amount,note\n1,A,1,\"open\n2,B,1,\n3,C,1,shut\"\n";
    assert_has(&refusal(stray), "line 2 opens a quotation mark");
}

#[test]
fn a_currency_in_the_header_counts_and_another_remark_does_not_match() {
    assert_eq!(rows("id,name,Amount CHF\n1,A,5"), ["1|A|5.00 CHF|"]);
    assert_has(&refusal("id,name,Amount (yearly)\n1,A,5"), "no column was found for amount");
}

#[test]
fn headers_that_do_not_match_are_shown_and_can_be_matched() {
    let book = file("Bestand\nNr;Kunde;Client;Betrag\n7;Ada;x;5\n");
    let shown = layout(book.path(), &COLUMNS, &ReadOptions::default()).unwrap();
    assert_eq!((shown.header_line, &shown.missing), (2, &vec!["id".to_string(), "amount".into()]));
    assert_eq!(
        shown.headings[1],
        Heading { header: "Kunde".into(), samples: vec!["Ada".into()], ..Heading::default() }
    );

    let chosen = [("nr", "id"), ("Kunde", "name"), ("Betrag", "amount")];
    let columns = chosen.map(|(header, column)| (header.into(), Some(column.into()))).into();
    let options = ReadOptions { columns, ..ReadOptions::default() };
    assert_eq!(rows_of(&book, &options).unwrap(), ["7|Ada|5.00 EUR|"]);
    assert_eq!(layout(book.path(), &COLUMNS, &options).unwrap().ignored().collect::<Vec<_>>(), ["Client"]);
}

#[test]
fn two_headers_for_one_column_are_refused_unless_one_is_its_name() {
    assert_has(&refusal("id,customer,client,amount\n1,A,B,1"), "AmbiguousColumns");
    assert_eq!(rows("id,customer,name,amount\n1,A,B,1"), ["1|B|1.00 EUR|"]);
}

fn choosing(chosen: &[(&str, &str)]) -> ReadOptions {
    let columns = chosen.iter().map(|(header, column)| (header.to_string(), Some(column.to_string())));
    ReadOptions { columns: columns.collect(), ..ReadOptions::default() }
}

#[test]
fn of_two_headers_with_one_name_a_person_chooses() {
    let book = file("id,Name,Name,amount\n1,A,B,1");
    let refusal = rows_of(&book, &ReadOptions::default()).unwrap_err().message;
    assert_has(&refusal, "\"Name (column 2)\" and \"Name (column 3)\"");
    assert_eq!(rows_of(&book, &choosing(&[("Name (column 2)", "name")])).unwrap(), ["1|A|1.00 EUR|"]);
    assert_eq!(rows_of(&book, &choosing(&[("name column 3", "name")])).unwrap(), ["1|B|1.00 EUR|"]);

    let alike = file("id,Full name,FULLNAME,amount\n1,A,B,1");
    assert_eq!(rows_of(&alike, &choosing(&[("FULLNAME", "name")])).unwrap(), ["1|B|1.00 EUR|"]);
}

#[test]
fn a_row_is_never_taken_for_the_header() {
    let header_line =
        |text: &str| layout(file(text).path(), &COLUMNS, &ReadOptions::default()).unwrap().header_line;
    assert_eq!(header_line("Ref,Who,Fee,Kind\n1,A,5,Shop\n2,B,6,Customer\n"), 1);
    assert_eq!(header_line("Customer\nRef,Who,Fee\n1,A,5\nAmount,Number,checked\n"), 2);

    let headless = file("P1,Ada,5.00\nP2,Bo,6.00\n");
    for options in [ReadOptions::default(), choosing(&[("P1", "id"), ("Ada", "name"), ("5.00", "amount")])] {
        assert_eq!(rows_of(&headless, &options).unwrap_err().code, "NoHeader");
    }
}

#[test]
fn a_person_can_say_which_line_is_the_header() {
    let book = file("id,name,amount\nNr,Wer,Betrag\n7,Ada,5\n");
    let on = |line| ReadOptions {
        header_line: Some(line),
        ..choosing(&[("Nr", "id"), ("Wer", "name"), ("Betrag", "amount")])
    };
    assert_eq!(rows_of(&book, &on(2)).unwrap(), ["7|Ada|5.00 EUR|"]);
    assert_eq!(read(book.path(), &COLUMNS, &on(2), |_| ()).unwrap().skipped_lines, [1]);
    assert_eq!(rows_of(&book, &on(3)).unwrap_err().code, "NoHeader");
    assert_eq!(rows_of(&book, &on(9)).unwrap_err().code, "UnknownLine");
}

fn workbook(sheets: &[&str]) -> Vec<u8> {
    let mut book = Workbook::new();
    book.add_worksheet().set_name("Cover").unwrap().write(1, 1, "Our book").unwrap();
    for name in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        let (day, format) =
            (ExcelDateTime::from_ymd(2027, 1, 31).unwrap(), Format::new().set_num_format("d/m/yy"));
        sheet.write(0, 0, "January").unwrap().write_row(2, 1, ["Id", "Name", "Amount", "Day"]).unwrap();
        for (row, id) in [(3, 7.0), (5, 7.0), (6, 1234567890123456789.0)] {
            sheet
                .write(row, 1, id)
                .unwrap()
                .write(row, 2, "Ada Müller")
                .unwrap()
                .write(row, 3, 1234.5)
                .unwrap();
        }
        sheet.write_with_format(3, 4, &day, &format).unwrap().write(5, 4, 46418).unwrap();
        sheet.write(3, 7, "a remark").unwrap().write(8, 0, "Total").unwrap().write(8, 3, 3703.5).unwrap();
    }
    book.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_is_read_past_its_cover_with_its_own_dates_and_numbers() {
    let rows = rows(workbook(&["Book"]));
    assert_eq!((&rows[..2], rows.len()), (&[ADA.to_string(), ADA.into()][..], 3));
    assert_has(&rows[2], "line 7, id:");
}

#[test]
fn of_two_sheets_that_fit_a_person_chooses() {
    let book = workbook(&["Now", "Old"]);
    assert_has(&refusal(&book), "SeveralSheets: the sheets \"Now\", \"Old\"");
    assert_eq!(layout(file(&book).path(), &COLUMNS, &ReadOptions::default()).unwrap().sheet, None);
    let options = ReadOptions { sheet: Some("old".into()), ..ReadOptions::default() };
    assert_eq!(rows_of(&file(book), &options).unwrap()[0], ADA);
}

#[test]
fn what_is_no_table_is_refused_with_its_cause() {
    assert_has(&refusal("\n\n"), "EmptyFile");
    assert_has(&refusal(b"\xd0\xcf\x11\xe0\xa1\xb1"), "old .xls");
    assert_has(&refusal(b"\x89PNG\0\0"), "neither CSV nor xlsx");
    assert_has(&refusal(&workbook(&["Book"])[..900]), "not a whole xlsx workbook");
}

#[test]
fn input_past_a_limit_is_refused() {
    assert_has(
        &refusal(format!("id,name,amount\n1,{},1", "x".repeat(2 << 20))),
        "line 2 is longer than 1 MB",
    );
    assert_has(&refusal(format!("id,name,amount{}", ",".repeat(COLUMNS_MAX))), "more than 1,000 columns");
    let huge = file("");
    huge.as_file().set_len(FILE_BYTES_MAX + 1).unwrap();
    assert_eq!(rows_of(&huge, &ReadOptions::default()).unwrap_err().code, "FileTooLarge");
}

#[test]
fn an_archive_that_unpacks_beyond_reason_is_refused_whatever_it_states() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&vec![b' '; 17 << 20]).unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();
    assert_has(&refusal(&bytes), "FileTooLarge");

    let directory = bytes.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap();
    bytes[directory + 24..directory + 28].copy_from_slice(&100u32.to_le_bytes());
    assert_has(&refusal(&bytes), "not a whole xlsx workbook");
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_text_gives_rows_or_a_refusal(body in "([0-9,;.'\"=/:\r\n €éTE+-]|Total|Jan|\\PC){0,200}") {
        match rows_of(&file(format!("id,name,amount,day\n{body}")), &ReadOptions::default()) {
            Ok(rows) => prop_assert!(rows.len() <= body.split(['\r', '\n']).count()),
            Err(error) => prop_assert!(error.is_refusal()),
        }
    }

    #[test]
    fn a_damaged_workbook_gives_its_rows_or_a_refusal(place in any::<prop::sample::Index>(), byte: u8) {
        let mut bytes = workbook(&["Book"]);
        *place.get_mut(&mut bytes) = byte;
        match rows_of(&file(bytes), &ReadOptions::default()) {
            Ok(rows) => prop_assert_eq!(rows.len(), 3),
            Err(error) => prop_assert!(error.is_refusal()),
        }
    }

    #[test]
    fn what_is_written_is_read_back(
        id in "['=+@-]{0,2}[A-Za-z0-9]{1,5}",
        name in "['=+@\"-]{0,2}[aZ=][a-zA-Zü<&,;\" ]{0,9}[a-z\"]",
        cents in 1..=engine::CENTS_MAX,
        ending in "csv|xlsx",
    ) {
        let book = tempfile::Builder::new().suffix(&format!(".{ending}")).tempfile().unwrap();
        let mut writer = TableWriter::create(book.path(), "Book", &["id", "name", "amount"]).unwrap();
        writer.row(&[id.as_str().into(), name.as_str().into(), Money::eur(cents).into()]).unwrap();
        writer.finish().unwrap();
        let expected = format!("{id}|{name}|{}|", Money::eur(cents));
        prop_assert_eq!(rows_of(&book, &ReadOptions::default()).unwrap(), [expected]);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_value_is_read_or_refused_in_a_short_message(text in "([0-9]{1,4}|[,.' /:T€é+-]|Mar|\\PC){0,9}") {
        let amount = typed_amount(&text, Currency::EUR).map_err(|cause| cause.to_string());
        let day = date::read(&text, cell::ColumnFormat::Unknown);
        prop_assert!(amount.iter().all(|money| money.payable().is_ok()));
        prop_assert!(amount.err().into_iter().chain(day.err()).all(|cause| cause.chars().count() < 200));
    }
}
