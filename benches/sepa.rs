//! A SEPA month: the run until its last file is in the outbox, then one statement with a detail for every debit.

use crate::rig::{BEFORE_THE_RUN, Outcome, RUN_IS_DUE, Rig};
use owed_core::{engine::Money, rails::sepa::rehearsal_bank::Lodged};
use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
};

const ACCOUNT: &str = "DE02120300000000202051";

pub async fn run(debits: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    for (key, value) in [
        ("creditor.name", "Example Insurance"),
        ("creditor.iban", ACCOUNT),
        ("creditor.id", "DE98ZZZ09999999999"),
    ] {
        rig.owed(BEFORE_THE_RUN, &["settings", "set", key, value])?;
    }
    rig.import(debits)?;
    rig.tell("bill and write", debits, &rig.owed(RUN_IS_DUE, &["work", "--once"])?);

    let statement = rig.folder.path().join("statement.xml");
    write_statement(&rig.folder.path().join("data/outbox"), &statement)?;
    let import =
        rig.owed("2027-01-07T06:00:00Z", &["bank", "import", "--json", &statement.display().to_string()])?;
    assert_eq!(import.json()?[0]["import"]["counts"]["paid"], debits, "debits paid");
    rig.tell("take in the statement", debits, &import);
    rig.finish().await
}

fn write_statement(outbox: &Path, to: &Path) -> Outcome {
    let mut out = BufWriter::new(File::create(to)?);
    write!(out, "<Document xmlns=\"urn:iso:std:iso:20022:tech:xsd:camt.053.001.08\"><BkToCstmrStmt><Stmt>")?;
    write!(out, "<Acct><Id><IBAN>{ACCOUNT}</IBAN></Id></Acct>")?;
    let code =
        "<BkTxCd><Domn><Cd>PMNT</Cd><Fmly><Cd>IDDT</Cd><SubFmlyCd>ESDD</SubFmlyCd></Fmly></Domn></BkTxCd>";
    for file in fs::read_dir(outbox)? {
        let Lodged { batch_id, settles_on, payments, .. } = Lodged::read(&fs::read(file?.path())?)?;
        let total = Money::eur(payments.iter().map(|payment| payment.cents).sum()).decimal();
        write!(
            out,
            "<Ntry><Amt Ccy=\"EUR\">{total}</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>"
        )?;
        write!(out, "<BookgDt><Dt>{settles_on}</Dt></BookgDt>{code}<NtryDtls>")?;
        for payment in payments {
            let amount = Money::eur(payment.cents).decimal();
            writeln!(
                out,
                "<TxDtls><Refs><PmtInfId>{batch_id}</PmtInfId><EndToEndId>{}</EndToEndId><MndtId>{}</MndtId></Refs>\
                 <Amt Ccy=\"EUR\">{amount}</Amt><CdtDbtInd>CRDT</CdtDbtInd>{code}<RltdPties><Dbtr><Pty><Nm>{}</Nm></Pty></Dbtr>\
                 <DbtrAcct><Id><IBAN>{}</IBAN></Id></DbtrAcct></RltdPties><RmtInf><Ustrd>Premium 2027-01</Ustrd></RmtInf></TxDtls>",
                payment.id, payment.mandate_id, payment.name, payment.iban
            )?;
        }
        write!(out, "</NtryDtls></Ntry>")?;
    }
    write!(out, "</Stmt></BkToCstmrStmt></Document>")?;
    Ok(out.flush()?)
}
