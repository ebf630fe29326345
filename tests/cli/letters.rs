//! Letters from outside: the built `owed`, real mail servers, and PDFs read back by Poppler and ZBar.

use crate::support::*;
use owed_testkit::{
    bank::CREDITOR,
    gateway::{FakeGateway, Kind, Reply, Status},
    mail::MailServer,
    mailbox::{Mailbox, report_on},
};
use std::process::Command;

on_both_databases!(a_warning_that_bounces_goes_by_post_and_its_deadline_starts_anew);

const WARNING: &str = "notice-lapse-warning-collection-P1-2027-01";
const HEADER: &str = "policy_id,holder,street,postcode,town,country,language,email,premium,starts_on,rail,iban,mandate_id,mandate_signed_on";

/// Each row gives the columns up to the email address, and pays 1,234.50 a month from an account of its own.
async fn insurer(
    database: Database,
    environment: &[(&'static str, String)],
    rows: &[(String, &str)],
) -> Owed {
    let owed = Owed::rehearsal(database, environment).await;
    let own = [
        ("creditor.street", "Beispielweg 1"),
        ("creditor.postcode", "00100"),
        ("creditor.town", "Musterstadt"),
        ("creditor.country", "DE"),
        ("notices.from", "office@example.com"),
        ("notices", "on"),
    ];
    CREDITOR.into_iter().chain(own).for_each(|(key, value)| _ = owed.ok(&["settings", "set", key, value]));
    let line = |((row, rail), account): (&(String, &str), u64)| {
        let iban = format!("DE{:02}00000000{account:010}", 98 - (account * 1_000_000 + 131_400) % 97);
        format!("\n{row},1234.50,2027-01-01,{rail},{iban},M{account},2026-12-01")
    };
    owed.file("book.csv", format!("{HEADER}{}", String::from_iter(rows.iter().zip(2..).map(line))));
    owed.ok(&["policies", "import", "book.csv"]);
    owed
}

fn tool(owed: &Owed, line: &str) -> String {
    let (program, arguments) = line.split_once(' ').unwrap();
    let output = Command::new(program).args(arguments.split(' ')).current_dir(&owed.folder).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Works, prints and posts. Gives the text of each page on one line, and leaves the PDF to be looked at.
fn post(owed: &Owed, now: &str) -> Vec<String> {
    owed.at(now).ok(&["work", "--once"]);
    let printed = owed.json(&["letters", "print", "post.pdf", "--yes"]);
    assert_eq!(owed.json(&["letters", "posted"])["posted"], printed["letters"]);
    assert_ne!(printed["letters"], 0, "{now}");
    let copy = format!("{}/letters-{}-{}.pdf", env!("CARGO_TARGET_TMPDIR"), &now[..10], printed["letters"]);
    std::fs::copy(owed.folder.path().join("post.pdf"), copy).unwrap();
    let text = tool(owed, "pdftotext -layout post.pdf -");
    text.split_terminator('\u{c}').map(|page| Vec::from_iter(page.split_whitespace()).join(" ")).collect()
}

#[track_caller]
fn a_page_says(pages: &[String], parts: &[&str]) {
    assert!(pages.iter().any(|page| parts.iter().all(|part| page.contains(part))), "{parts:?} in {pages:#?}");
}

async fn a_warning_that_bounces_goes_by_post_and_its_deadline_starts_anew(database: Database) {
    let (mail, gateway) = (MailServer::encrypted(), FakeGateway::start());
    let mailbox = Mailbox::beside(&mail);
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
    let environment = [mail.environment(), mailbox.environment(), gateway.environment().to_vec()].concat();
    let row = "P1,Ada Example,1 Sample Street,AB1 2CD,Exampleton,GB,,ada@example.com";
    let owed = insurer(database, &environment, &[(row.into(), "gateway")]).await;
    let work = |now: &str| _ = owed.at(now).ok(&["work", "--once"]);
    work("2027-01-01T07:00:00Z");
    work("2027-01-15T07:00:00Z");
    let warning = mail.received().pop().unwrap();
    assert!(warning.body.contains("by 29 Jan 2027"), "{}", warning.body);

    let (before, id) = (owed.story("P1"), warning.header("Message-ID").unwrap());
    mailbox.deliver("1", &report_on(&warning, "delayed"));
    mailbox.deliver("2", &format!("Subject: Out of office\nIn-Reply-To: {id}\n\nMessage-ID: {id}\n"));
    mailbox.deliver("3", &report_on(&warning, "failed").replace(&id[1..9], "00000000"));
    work("2027-01-15T09:00:00Z");
    assert_eq!(owed.story("P1"), before);

    mailbox.deliver("4", &report_on(&warning, "failed"));
    mailbox.deliver("5", &report_on(&warning, "failed"));
    a_page_says(
        &post(&owed, "2027-01-16T07:00:00Z"),
        &["Exampleton AB1 2CD", "UNITED KINGDOM", "by 30 Jan 2027"],
    );
    work("2027-01-30T23:00:00Z");
    assert_eq!(
        owed.story(WARNING)[3..],
        ["NoticeBounced", "NoticeLeftToThePost", "LetterPrinted", "NoticePosted"]
    );

    a_page_says(&post(&owed, "2027-01-31T07:00:00Z"), &["Formal notice", "by 2 Mar 2027"]);
    work("2027-03-02T23:00:00Z");
    owed.refused(&["cases", "lapse", WARNING, "--reason", "Unpaid"], "NoLapseToDecide");
    work("2027-03-03T00:00:00Z");
    owed.ok(&["cases", "lapse", WARNING, "--reason", "Unpaid"]);

    let sent = owed.json(&["letters", "show", WARNING]);
    let fates = Vec::from_iter(
        sent.as_array().unwrap().iter().map(|it| (&it["at"].as_str().unwrap()[..10], it["bounced"] == true)),
    );
    assert_eq!(fates, [("2027-01-15", true), ("2027-01-16", false), ("2027-01-31", false)]);
    assert_eq!(mailbox.unseen(), 5);
    owed.ok(&["verify"]);
}

#[tokio::test]
async fn a_token_logs_in_to_both_servers_and_the_greeting_has_a_real_name() {
    let (mail, row) = (MailServer::encrypted(), "P1,Ada Example,,,,,,ada@example.com");
    let mailbox = Mailbox::beside(&mail);
    let mut environment = [mail.environment_with_tokens(), mailbox.environment()].concat();
    environment.push(("OWED_SMTP_PER_MINUTE", "600".into()));
    let mut owed = insurer(Database::Sqlite, &environment, &[(row.into(), "sepa")]).await;
    owed.ok(&["work", "--once"]);
    assert!(mail.received()[0].hello.contains('.') && !mail.received()[0].hello.starts_with('['));

    owed.environment.push(("OWED_SMTP_OAUTH_REFRESH_TOKEN", "refresh".into()));
    owed.ok(&["notices", "check"]);
    owed.environment.push(("OWED_IMAP_FOLDER", "Nowhere".into()));
    owed.refused(&["notices", "check"], "MailboxUnavailable");
    owed.refused(&["work", "--once"], "MailboxUnavailable");
    owed.environment.push(("OWED_SMTP_OAUTH_SECRET", "a wrong one".into()));
    let said = owed.refused(&["notices", "check"], "MailUnavailable");
    assert!(said.contains("invalid_client") && !said.contains("a wrong one"), "{said}");
}

/// The book's language, then the country's, then the store's.
const HOLDERS: [&str; 4] = [
    "Ελένη Παπαδοπούλου-Δείγμα,Οδός Παραδείγματος 12,000 01,Αθήνα,GR,,",
    "Maximiliane Freifrau von und zu Musterhausen-Beispielsberg an der Probe Grundstücksverwaltungsgesellschaft mbH & Co. KG,Straße der Beispiele 123a,00200,Musterdorf,DE,,",
    "Żaneta Przykładowa-Łęcka,ul. Źródlana 5/7,00-001,Łódź,PL,fr,",
    "Daniël van 't Voorbeeld,Proefstraat 8,0000 AB,Voorbeeldam,NL,Polski,",
];

#[tokio::test]
async fn every_letter_is_printed_in_every_language() {
    let gateway = FakeGateway::start();
    let row =
        |(kind, rail)| HOLDERS.iter().enumerate().map(move |(nth, it)| (format!("{kind}{nth},{it}"), rail));
    let rows = Vec::from_iter(
        [("A", "gateway"), ("C", "gateway"), ("D", "sepa"), ("T", "transfer")].into_iter().flat_map(row),
    );
    let each = |act: &dyn Fn(usize)| (0..4).for_each(act);
    each(&|nth| {
        gateway.script(Kind::Charge, &format!("A{nth}"), [Reply::Is(Status::Rejected("account_closed"))])
    });
    let owed = insurer(Database::Sqlite, &gateway.environment(), &rows).await;
    owed.ok(&["settings", "set", "notices.statements", "on"]);

    let pages = post(&owed, "2026-12-20T12:00:00Z");
    a_page_says(&pages, &["Ελένη Παπαδοπούλου-Δείγμα", "GREECE", "1234.50 EUR", "3 Jan 2027, and monthly"]);
    a_page_says(&pages, &["1.234,50 €", "3. Januar 2027", "danach monatlich"]);
    a_page_says(
        &pages,
        &["Żaneta Przykładowa-Łęcka", "00-001 Łódź", "POLAND", "1 234,50 €", "3 janvier 2027"],
    );
    a_page_says(&pages, &["NETHERLANDS", "€ 1.234,50", "3 januari 2027"]);
    // All of the longest address, and nothing else, shows in the envelope's window.
    let window = tool(&owed, "pdftotext -r 254 -f 2 -l 2 -x 200 -y 620 -W 850 -H 280 post.pdf -");
    let address = HOLDERS[1].trim_end_matches(",DE,,").replace(',', " ");
    assert_eq!(Vec::from_iter(window.split_whitespace()).join(" "), address);
    each(&|nth| _ = owed.ok(&["policies", "cancel", &format!("D{nth}")]));

    let pages = post(&owed, "2027-01-01T07:00:00Z");
    a_page_says(&pages, &["für Januar 2027", "Das Konto ist aufgelöst"]);
    a_page_says(&pages, &["Premienota voor uw polis T3", "Kenmerk RF"]);
    each(&|nth| _ = owed.at("2027-01-10T07:00:00Z").ok(&["policies", "cancel", &format!("C{nth}")]));
    a_page_says(&post(&owed, "2027-01-10T07:00:00Z"), &["remboursé 1 234,50 €"]);
    let pages = post(&owed, "2027-01-20T07:00:00Z");
    a_page_says(&pages, &["Herinnering voor polis T3", "uiterlijk 3 februari 2027"]);
    each(&|nth| _ = owed.ok(&["policies", "cancel", &format!("T{nth}")]));

    let pages = post(&owed, "2027-02-04T07:00:00Z");
    let items = "Beitrag für Januar 2027 1.234,50 € Beitrag für Februar 2027 1.234,50 € Zu zahlen 2.469,00 €";
    a_page_says(&pages, &["Mahnung", "6. März 2027", "Beispielweg 1", items]);
    tool(&owed, "pdftoppm -r 150 -gray -f 1 -l 1 -singlefile post.pdf page");
    let setting = |key: &str| CREDITOR.iter().find(|it| it.0 == key).unwrap().1;
    let (name, iban) = (setting("creditor.name"), setting("creditor.iban"));
    let code = tool(&owed, "zbarimg --nodbus --raw -q page.pgm");
    assert!(code.starts_with(&format!("BCD\n002\n1\nSCT\n\n{name}\n{iban}\nEUR2469.00\n\nRF")), "{code}");
    assert!(
        pages[0].replace(' ', "").contains(code.lines().last().unwrap()),
        "the text has the same reference"
    );

    each(&|nth| {
        let id = format!("notice-lapse-warning-collection-A{nth}-2027-01");
        owed.ok(&[
            "cases",
            "agree-instalments",
            &id,
            "--amount",
            "1000",
            "--date",
            "2027-02-15",
            "--reason",
            "Agreed",
        ]);
    });
    a_page_says(&post(&owed, "2027-02-05T07:00:00Z"), &["15 mars 2027 1 000,00 € 15 avril 2027 469,00 €"]);
    let pages = post(&owed, "2028-01-15T07:00:00Z");
    a_page_says(&pages, &["jaaroverzicht 2027 voor polis C3", "Terugbetalingen € -1.234,50 Totaal € 0,00"]);
    owed.ok(&["verify"]);
}

#[tokio::test]
async fn new_letters_go_into_the_folder_once_a_day() {
    let row = |id: &str| format!("{id},Ada Example,1 Sample Street,00200,Musterdorf,DE,,");
    let mut owed = insurer(Database::Sqlite, &[], &[(row("P1"), "sepa")]).await;
    let folder = owed.folder.path().join("post");
    owed.environment.push(("OWED_LETTERS_FOLDER", folder.display().to_string()));
    assert!(!owed.run(&["work", "--once"]).status.success(), "a folder that is missing is an outage");
    std::fs::create_dir(&folder).unwrap();
    let files_at = |now: &str| {
        owed.at(now).ok(&["work", "--once"]);
        std::fs::read_dir(&folder).unwrap().count()
    };
    assert_eq!(files_at("2026-12-20T13:00:00Z"), 1);
    owed.file("more.csv", format!("{HEADER}\n{},85,2027-01-01,sepa,,,", row("P2")));
    owed.ok(&["policies", "import", "more.csv"]);
    assert_eq!(
        ["2026-12-20T18:00:00Z", "2026-12-21T06:00:00Z", "2026-12-22T06:00:00Z"].map(files_at),
        [1, 2, 2]
    );
    let second = tool(&owed, "pdftotext post/letters-2026-12-21-060000.pdf -");
    assert!(second.contains("P2") && !second.contains("P1"));
    // Whoever prints them is another user than the worker.
    let rights = |name: &str| std::fs::metadata(owed.folder.path().join(name)).unwrap().permissions();
    assert_eq!(rights("post/letters-2026-12-21-060000.pdf"), rights("more.csv"));
    assert_eq!(owed.json(&["letters", "posted"])["posted"], 2);
}
