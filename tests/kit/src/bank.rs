//! A bank's side of SEPA files, written without any of Owed's own code.

use std::path::Path;

pub const ACCOUNT: &str = "DE02120300000000202051";
pub const CREDITOR: [(&str, &str); 3] = [
    ("creditor.name", "Example Insurance"),
    ("creditor.iban", ACCOUNT),
    ("creditor.id", "DE98ZZZ09999999999"),
];

/// A pain.008 or pain.001.
#[derive(Clone, Debug)]
pub struct SentFile(pub String);

/// Takes away all that lies in an outbox, as a bank's client does.
pub fn empty_outbox(outbox: &Path) -> Vec<SentFile> {
    let paths = std::fs::read_dir(outbox).into_iter().flatten().map(|entry| entry.unwrap().path());
    let take = |path| {
        let file = SentFile(std::fs::read_to_string(&path).unwrap());
        std::fs::remove_file(path).unwrap();
        assert!(file.0.ends_with("</Document>\n"), "half a file was in the outbox");
        file
    };
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "xml")).map(take).collect()
}

impl SentFile {
    /// The text of every element of this name.
    pub fn all(&self, name: &str) -> Vec<&str> {
        self.0.split(&format!("<{name}>")).skip(1).map(|rest| rest.split('<').next().unwrap()).collect()
    }

    pub fn first(&self, name: &str) -> &str {
        self.all(name)[0]
    }

    /// The end-to-end id of a policy's payment.
    pub fn id_of(&self, policy: &str) -> &str {
        let index = self.all("Ustrd").iter().position(|text| text.ends_with(&format!("policy {policy}")));
        self.all("EndToEndId")[index.expect("the policy is in the file")]
    }

    fn directions(&self) -> (&str, &str) {
        if self.first("PmtMtd") == "DD" { ("CRDT", "DBIT") } else { ("DBIT", "CRDT") }
    }

    /// A pain.002.001.03 with a status and reason for the batch, and the policies rejected by name.
    pub fn report(&self, status: &str, code: &str, rejected: &[(&str, &str)]) -> String {
        let why = |code: &str| {
            if code.is_empty() {
                String::new()
            } else {
                format!("<StsRsnInf><Rsn><Cd>{code}</Cd></Rsn></StsRsnInf>")
            }
        };
        let named = |&(policy, code): &(&str, &str)| {
            format!(
                "<TxInfAndSts><OrgnlEndToEndId>{}</OrgnlEndToEndId><TxSts>RJCT</TxSts>{}</TxInfAndSts>",
                self.id_of(policy),
                why(code)
            )
        };
        let (file, batch, named) =
            (self.first("MsgId"), self.first("PmtInfId"), String::from_iter(rejected.iter().map(named)));
        format!(
            "<Document xmlns='urn:iso:std:iso:20022:tech:xsd:pain.002.001.03'><CstmrPmtStsRpt>\
             <OrgnlGrpInfAndSts><OrgnlMsgId>{file}</OrgnlMsgId></OrgnlGrpInfAndSts>\
             <OrgnlPmtInfAndSts><OrgnlPmtInfId>{batch}</OrgnlPmtInfId><PmtInfSts>{status}</PmtInfSts>{}{named}\
             </OrgnlPmtInfAndSts></CstmrPmtStsRpt></Document>",
            why(code)
        )
    }

    /// An entry that books the file as one sum.
    pub fn sum(&self, amount: &str, count: usize) -> String {
        let batch = self.first("PmtInfId");
        entry(
            amount,
            self.directions().0,
            &format!("<Btch><PmtInfId>{batch}</PmtInfId><NbOfTxs>{count}</NbOfTxs></Btch>"),
        )
    }

    /// An entry that books one payment.
    pub fn booking(&self, policy: &str, amount: &str) -> String {
        entry(amount, self.directions().0, &detail(self.id_of(policy), ""))
    }

    /// An entry that takes one payment back.
    pub fn return_of(&self, policy: &str, amount: &str, code: &str) -> String {
        entry(amount, self.directions().1, &detail(self.id_of(policy), code))
    }
}

pub fn detail(id: &str, return_code: &str) -> String {
    let why = if return_code.is_empty() {
        String::new()
    } else {
        format!("<RtrInf><Rsn><Cd>{return_code}</Cd></Rsn></RtrInf>")
    };
    format!("<TxDtls><Refs><EndToEndId>{id}</EndToEndId></Refs>{why}</TxDtls>")
}

pub fn entry(amount: &str, direction: &str, details: &str) -> String {
    format!(
        "<Ntry><Amt Ccy='EUR'>{amount}</Amt><CdtDbtInd>{direction}</CdtDbtInd><Sts>BOOK</Sts>\
         <BookgDt><Dt>2027-01-06</Dt></BookgDt><NtryDtls>{details}</NtryDtls></Ntry>"
    )
}

/// A camt.053.001.02.
pub fn statement(entries: &[String]) -> String {
    format!(
        "<Document xmlns='urn:iso:std:iso:20022:tech:xsd:camt.053.001.02'><BkToCstmrStmt><Stmt>\
         <Acct><Id><IBAN>{ACCOUNT}</IBAN></Id></Acct>{}</Stmt></BkToCstmrStmt></Document>",
        entries.concat()
    )
}

/// The same entries as a camt.054.001.02.
pub fn notification(entries: &[String]) -> String {
    statement(entries)
        .replace("camt.053", "camt.054")
        .replace("BkToCstmrStmt", "BkToCstmrDbtCdtNtfctn")
        .replace("Stmt>", "Ntfctn>")
}

/// An entry for a transfer that comes in. Whatever is empty is left out.
pub fn transfer(amount: &str, name: &str, iban: &str, text: &str) -> String {
    let within = |path: &str, text: &str| {
        let text = text.replace('&', "&amp;").replace('<', "&lt;");
        let wrap = |inner: String, name: &str| {
            if inner.is_empty() { inner } else { format!("<{name}>{inner}</{name}>") }
        };
        path.rsplit('/').fold(text, wrap)
    };
    let (name, iban, text) =
        (within("Dbtr/Nm", name), within("DbtrAcct/Id/IBAN", iban), within("RmtInf/Ustrd", text));
    entry(amount, "CRDT", &format!("<TxDtls><RltdPties>{name}{iban}</RltdPties>{text}</TxDtls>"))
}

/// The same entry with the bank's reference.
pub fn referenced(reference: &str, entry: &str) -> String {
    entry.replacen("<NtryDtls>", &format!("<AcctSvcrRef>{reference}</AcctSvcrRef><NtryDtls>"), 1)
}

/// A camt.053.001.02 of one day, with its number and its opening and closing balances in cents.
pub fn numbered_statement(
    number: u32,
    day: &str,
    [opening, closing]: [i64; 2],
    entries: &[String],
) -> String {
    let balance = |kind: &str, cents: i64| {
        let (whole, part, direction) =
            (cents.abs() / 100, cents.abs() % 100, if cents < 0 { "DBIT" } else { "CRDT" });
        format!(
            "<Bal><Tp><CdOrPrtry><Cd>{kind}</Cd></CdOrPrtry></Tp><Amt Ccy='EUR'>{whole}.{part:02}</Amt>\
             <CdtDbtInd>{direction}</CdtDbtInd><Dt><Dt>{day}</Dt></Dt></Bal>"
        )
    };
    statement(entries)
        .replace("2027-01-06", day)
        .replacen("<Acct>", &format!("<ElctrncSeqNb>{number}</ElctrncSeqNb><Acct>"), 1)
        .replacen("</Acct>", &format!("</Acct>{}{}", balance("OPBD", opening), balance("CLBD", closing)), 1)
}

/// The same entries as a camt.052.001.02.
pub fn report(entries: &[String]) -> String {
    statement(entries)
        .replace("camt.053", "camt.052")
        .replace("BkToCstmrStmt", "BkToCstmrAcctRpt")
        .replace("Stmt>", "Rpt>")
}
