//! The entries of camt.052, camt.053 and camt.054, versions 02 to 08.

use super::{
    PAYMENTS_TOGETHER_MAX, TOO_MANY_PAYMENTS, Unreadable,
    amount::Amount,
    section::{Section, view_of},
    walk::Element,
};
use crate::payments::bank::lines::View;
use compact_str::CompactString;
use engine::Result;
use std::mem::take;

/// Free text is kept to find ids in and to show in a case.
const WORDS_BYTES_MAX: usize = 2_000;
const NAME_BYTES_MAX: usize = 140;

/// Empty text means that the file does not say.
#[derive(Debug, Default)]
pub struct Entry {
    /// Counts from 1 through the whole message.
    pub number: usize,
    pub view: View,
    pub account_iban: CompactString,
    pub amount: Option<Amount>,
    /// `CRDT` or `DBIT`: the real direction, also for a reversal.
    pub credit_debit: CompactString,
    pub reversal: bool,
    pub status: CompactString,
    pub booked_on: CompactString,
    pub valued_on: CompactString,
    pub bank_reference: CompactString,
    /// Such as `PMNT/IDDT/ESDD`.
    pub code: CompactString,
    pub charges: Charges,
    pub words: String,
    pub batches: Vec<BatchNote>,
    pub details: Vec<Detail>,
}

/// What one `NtryDtls` says about its batch.
#[derive(Debug, Default)]
pub struct BatchNote {
    pub id: CompactString,
    pub message_id: CompactString,
    pub count: Option<i64>,
    pub total: Option<Amount>,
}

#[derive(Debug, Default)]
pub struct Detail {
    /// Its place in the entry's `batches`.
    batch: usize,
    batch_id: CompactString,
    pub message_id: CompactString,
    pub end_to_end_id: CompactString,
    pub mandate_id: CompactString,
    /// The debtor's and the creditor's, as far as they are given.
    pub ibans: Vec<CompactString>,
    own_amount: Option<Amount>,
    transaction_amount: Option<Amount>,
    instructed_amount: Option<Amount>,
    credit_debit: CompactString,
    code: CompactString,
    pub has_return_information: bool,
    pub return_code: CompactString,
    pub charges: Charges,
    /// Names, accounts, mandate and free text.
    pub words: String,
    pub debtor: Party,
    pub creditor: Party,
    /// What the payer wrote: structured references and free text.
    pub purpose: String,
    /// The bank's own words.
    pub remark: String,
}

#[derive(Debug, Default)]
pub struct Party {
    pub name: CompactString,
    pub iban: CompactString,
}

#[derive(Debug, Default)]
pub struct Charges {
    total_cents: Option<i64>,
    listed_cents: i64,
}

impl Charges {
    /// In euros. Charges in another currency are left out.
    pub fn cents(&self) -> i64 {
        self.total_cents.unwrap_or(self.listed_cents)
    }
}

impl Entry {
    /// It stands in a notification or report, and not in a statement.
    pub fn is_notified(&self) -> bool {
        self.view != View::Statement
    }

    /// The reference that tells it from other entries in files of its kind. Reports are counted together with
    /// notifications, which may give the same entry another reference, so theirs tells nothing.
    pub fn telling_reference(&self) -> Option<&str> {
        Some(&*self.bank_reference).filter(|reference| !reference.is_empty() && self.view != View::Report)
    }

    /// One detail that stands for the whole entry.
    pub fn has_lone_detail(&self) -> bool {
        self.details.len() == 1 && self.batches.iter().all(|batch| batch.count.is_none_or(|count| count <= 1))
    }

    /// A detail's amount and the element that it is from.
    pub fn amount_of(&self, detail: &Detail) -> Option<(Amount, &'static str)> {
        let from = |amount: Option<Amount>, origin| amount.map(|amount| (amount, origin));
        from(detail.own_amount, "Amt")
            .or(from(detail.transaction_amount, "TxAmt"))
            .or(from(detail.instructed_amount, "InstdAmt"))
            .or_else(|| from(self.amount.filter(|_| self.has_lone_detail()), "Ntry"))
    }

    pub fn batch_id_of<'a>(&'a self, detail: &'a Detail) -> &'a str {
        or_else(&detail.batch_id, self.batches.get(detail.batch).map_or("", |batch| &batch.id))
    }

    pub fn credit_debit_of<'a>(&'a self, detail: &'a Detail) -> &'a str {
        or_else(&detail.credit_debit, &self.credit_debit)
    }

    pub fn code_of<'a>(&'a self, detail: &'a Detail) -> &'a str {
        or_else(&detail.code, &self.code)
    }
}

/// What banks write where they have no reference. It identifies nothing.
pub fn is_placeholder(text: &str) -> bool {
    const WORDS: [&str; 8] =
        ["NONREF", "NOREF", "NOTPROVIDED", "NOTAVAILABLE", "UNKNOWN", "NONE", "NULL", "NA"];
    let letters = || text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_uppercase());
    letters().all(|c| c == '0') || WORDS.iter().any(|word| letters().eq(word.chars()))
}

fn plain_iban(text: &str) -> CompactString {
    text.replace(' ', "").to_ascii_uppercase().into()
}

fn or_else<'a>(own: &'a str, inherited: &'a str) -> &'a str {
    if own.is_empty() { inherited } else { own }
}

#[derive(Default)]
pub(super) struct Reading {
    entries: usize,
    section: Section,
    entry: Entry,
    batch: BatchNote,
    detail: Detail,
}

impl Reading {
    /// Gives an entry when its last element has come.
    pub fn take(&mut self, element: &Element) -> Result<Option<Entry>, Unreadable> {
        // The first name is `Stmt`, `Rpt` or `Ntfctn`.
        let path = element.path.split_once('/').map_or("", |(_, below)| below);
        if let Some(path) = path.strip_prefix("Ntry/NtryDtls/TxDtls/") {
            self.take_detail(path, element)?;
        } else if let Some(path) = path.strip_prefix("Ntry/") {
            self.take_entry(path, element)?;
        } else if path == "Ntry" {
            self.entry.view = view_of(element);
            return self.finish_entry().map(Some);
        } else if path == "Acct/Id/IBAN" {
            self.section.account_iban = plain_iban(element.text);
        } else {
            self.section.take(path, element);
        }
        Ok(None)
    }

    /// Gives a section when its last element has come.
    pub fn finished_section(&mut self, element: &Element) -> Option<Section> {
        matches!(element.path, "Stmt" | "Rpt" | "Ntfctn").then(|| {
            self.section.view = view_of(element);
            take(&mut self.section)
        })
    }

    fn finish_entry(&mut self) -> Result<Entry, Unreadable> {
        self.entries += 1;
        let entry = Entry {
            number: self.entries,
            account_iban: self.section.account_iban.clone(),
            ..take(&mut self.entry)
        };
        if entry.amount.is_none()
            || entry.status.is_empty()
            || !matches!(&*entry.credit_debit, "CRDT" | "DBIT")
        {
            return Err(Unreadable::BankFileBroken(format!(
                "entry {} lacks its amount, direction or status",
                entry.number
            )));
        }
        Ok(entry)
    }

    fn take_entry(&mut self, path: &str, element: &Element) -> Result<(), Unreadable> {
        let (entry, text) = (&mut self.entry, element.text);
        match path {
            "Amt" => entry.amount = Some(element.amount()?),
            "CdtDbtInd" => entry.credit_debit = text.into(),
            "RvslInd" => entry.reversal = text == "1" || text.eq_ignore_ascii_case("true"),
            "Sts" | "Sts/Cd" | "Sts/Prtry" if !text.is_empty() => entry.status = text.into(),
            "BookgDt/Dt" | "BookgDt/DtTm" => entry.booked_on = text.chars().take(10).collect(),
            "ValDt/Dt" | "ValDt/DtTm" => entry.valued_on = text.chars().take(10).collect(),
            "AcctSvcrRef" if !is_placeholder(text) => entry.bank_reference = text.into(),
            "AddtlNtryInf" => add_words(&mut entry.words, text),
            "NtryDtls/Btch/PmtInfId" => self.batch.id = text.into(),
            "NtryDtls/Btch/MsgId" => self.batch.message_id = text.into(),
            "NtryDtls/Btch/NbOfTxs" => self.batch.count = text.parse().ok(),
            "NtryDtls/Btch/TtlAmt" => self.batch.total = element.amount().ok(),
            "NtryDtls" | "NtryDtls/TxDtls"
                if entry.details.len().max(entry.batches.len()) > PAYMENTS_TOGETHER_MAX =>
            {
                return Err(TOO_MANY_PAYMENTS);
            }
            "NtryDtls" => entry.batches.push(take(&mut self.batch)),
            "NtryDtls/TxDtls" => {
                entry.details.push(Detail { batch: entry.batches.len(), ..take(&mut self.detail) })
            }
            _ => take_shared(path, element, &mut entry.code, &mut entry.charges),
        }
        Ok(())
    }

    fn take_detail(&mut self, path: &str, element: &Element) -> Result<(), Unreadable> {
        let (detail, text) = (&mut self.detail, element.text);
        take_remittance(detail, path, text);
        match path {
            "Refs/EndToEndId" => detail.end_to_end_id = text.into(),
            "Refs/MsgId" => detail.message_id = text.into(),
            "Refs/PmtInfId" => detail.batch_id = text.into(),
            "Amt" => detail.own_amount = Some(element.amount()?),
            "AmtDtls/TxAmt/Amt" => detail.transaction_amount = Some(element.amount()?),
            "AmtDtls/InstdAmt/Amt" => detail.instructed_amount = Some(element.amount()?),
            "CdtDbtInd" if matches!(text, "CRDT" | "DBIT") => detail.credit_debit = text.into(),
            "RtrInf/Rsn/Cd" | "RtrInf/Rsn/Prtry" if !text.is_empty() => {
                (detail.has_return_information, detail.return_code) = (true, text.into());
            }
            "RtrInf/AddtlInf" if !text.is_empty() => {
                detail.has_return_information = true;
                add_words(&mut detail.words, text);
            }
            "Refs/MndtId" if !is_placeholder(text) => {
                detail.mandate_id = text.into();
                add_words(&mut detail.words, text);
            }
            "RltdPties/DbtrAcct/Id/IBAN" | "RltdPties/CdtrAcct/Id/IBAN" if !is_placeholder(text) => {
                detail.ibans.truncate(1);
                detail.ibans.push(plain_iban(text));
                add_words(&mut detail.words, text);
            }
            "RmtInf/Ustrd"
            | "AddtlTxInf"
            | "RltdPties/Dbtr/Nm"
            | "RltdPties/Dbtr/Pty/Nm"
            | "RltdPties/Cdtr/Nm"
            | "RltdPties/Cdtr/Pty/Nm" => add_words(&mut detail.words, text),
            _ => take_shared(path, element, &mut detail.code, &mut detail.charges),
        }
        Ok(())
    }
}

fn take_remittance(detail: &mut Detail, path: &str, text: &str) {
    let name = || CompactString::from(&text[..text.floor_char_boundary(NAME_BYTES_MAX)]);
    match path {
        "RltdPties/Dbtr/Nm" | "RltdPties/Dbtr/Pty/Nm" if !is_placeholder(text) => detail.debtor.name = name(),
        "RltdPties/Cdtr/Nm" | "RltdPties/Cdtr/Pty/Nm" if !is_placeholder(text) => {
            detail.creditor.name = name()
        }
        "RltdPties/DbtrAcct/Id/IBAN" if !is_placeholder(text) => detail.debtor.iban = plain_iban(&name()),
        "RltdPties/CdtrAcct/Id/IBAN" if !is_placeholder(text) => detail.creditor.iban = plain_iban(&name()),
        // PostFinance puts codes of its own here, such as `?REJECT?0`.
        "RmtInf/Strd/AddtlRmtInf" if text.starts_with('?') => {}
        "RmtInf/Ustrd" | "RmtInf/Strd/CdtrRefInf/Ref" | "RmtInf/Strd/AddtlRmtInf" => {
            add_words(&mut detail.purpose, text)
        }
        "AddtlTxInf" => add_words(&mut detail.remark, text),
        _ => {}
    }
}

/// What entries and details spell alike.
fn take_shared(path: &str, element: &Element, code: &mut CompactString, charges: &mut Charges) {
    let cents = || Some(element.amount().ok()?.euros()?.cents);
    match path {
        "BkTxCd/Domn/Cd" => *code = element.text.into(),
        "BkTxCd/Domn/Fmly/Cd" | "BkTxCd/Domn/Fmly/SubFmlyCd" => code.extend(["/", element.text]),
        "Chrgs/TtlChrgsAndTaxAmt" => charges.total_cents = cents(),
        "Chrgs/Amt" | "Chrgs/Rcrd/Amt" => {
            charges.listed_cents = charges.listed_cents.saturating_add(cents().unwrap_or(0))
        }
        _ => {}
    }
}

pub(super) fn add_words(words: &mut String, text: &str) {
    let room = WORDS_BYTES_MAX.saturating_sub(words.len());
    if room > 0 && !text.is_empty() {
        words.extend([if words.is_empty() { "" } else { " " }, &text[..text.floor_char_boundary(room)]]);
    }
}
