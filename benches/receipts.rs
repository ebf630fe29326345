//! One statement of transfers, from the file to the policies' accounts.

use crate::rig::{BEFORE_THE_RUN, Outcome, RUN_IS_DUE, Rig};
use owed_core::domain::PaymentReference;
use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

const ACCOUNT: &str = "DE02120300000000202051";

pub async fn run(policies: usize, receipts: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    let book = rig.book(policies)?;
    let rows = std::fs::read_to_string(&book)?;
    std::fs::write(&book, rows.replace('\n', ",transfer\n").replacen(",transfer\n", ",rail\n", 1))?;
    rig.owed(BEFORE_THE_RUN, &["policies", "import", &book.display().to_string()])?;
    rig.owed(RUN_IS_DUE, &["work", "--once"])?;
    take_in(&rig, "2027-01-05T06:00:00Z", policies, receipts)?;
    rig.finish().await
}

/// Transfers for this month's premiums of the first policies in the book.
pub fn take_in(rig: &Rig, now: &str, policies: usize, receipts: usize) -> Outcome {
    let [book, statement] = ["book.csv", "statement.xml"].map(|name| rig.folder.path().join(name));
    write_statement(std::fs::read_to_string(book)?.lines().skip(1).take(receipts), &now[..10], &statement)?;
    rig.owed(now, &["settings", "set", "creditor.iban", ACCOUNT])?;
    let import = rig.owed(now, &["bank", "import", "--json", &statement.display().to_string()])?;
    // By chance, a few of those with no useful text fit two policies.
    let matched = import.json()?[0]["import"]["counts"]["receiptsMatched"].as_u64().unwrap_or_default();
    assert!(matched as usize >= receipts - receipts / 1000, "only {matched} receipts matched");
    rig.tell(&format!("match {receipts} receipts"), policies, &import);
    Ok(())
}

/// Six in ten quote their payment reference, three their policy, and one nothing of use. The book is in random order.
fn write_statement<'a>(rows: impl Iterator<Item = &'a str>, day: &str, to: &Path) -> Outcome {
    let mut out = BufWriter::new(File::create(to)?);
    write!(out, "<Document xmlns=\"urn:iso:std:iso:20022:tech:xsd:camt.053.001.08\"><BkToCstmrStmt><Stmt>")?;
    write!(out, "<Acct><Id><IBAN>{ACCOUNT}</IBAN></Id></Acct>")?;
    for (number, row) in rows.enumerate() {
        let [id, holder, premium, _, _, iban, ..] = row.split(',').collect::<Vec<_>>()[..] else { continue };
        let text = match number % 10 {
            0..6 => PaymentReference::of(&id.parse()?).to_string(),
            6..9 => format!("Premium {} policy {id}", &day[..7]),
            _ => "Insurance".into(),
        };
        writeln!(
            out,
            "<Ntry><Amt Ccy=\"EUR\">{premium}</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>\
             <BookgDt><Dt>{day}</Dt></BookgDt><AcctSvcrRef>R{number}</AcctSvcrRef><NtryDtls><TxDtls><RltdPties>\
             <Dbtr><Pty><Nm>{holder}</Nm></Pty></Dbtr><DbtrAcct><Id><IBAN>{iban}</IBAN></Id></DbtrAcct></RltdPties>\
             <RmtInf><Ustrd>{text}</Ustrd></RmtInf></TxDtls></NtryDtls></Ntry>"
        )?;
    }
    write!(out, "</Stmt></BkToCstmrStmt></Document>")?;
    Ok(out.flush()?)
}
