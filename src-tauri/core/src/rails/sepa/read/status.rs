//! A pain.002: the bank's status report on a file, its batches and their payments, each at its own level.

use super::{
    PAYMENTS_TOGETHER_MAX, TOO_MANY_PAYMENTS, Unreadable, amount::Amount, statement::add_words, walk::Element,
};
use compact_str::CompactString;
use engine::Result;
use std::mem::take;

/// Empty text means that the file does not say.
#[derive(Debug, Default)]
pub struct Status {
    /// The id that we gave to the file, batch or payment.
    pub id: CompactString,
    pub status: CompactString,
    /// In the order given.
    pub reason_codes: Vec<CompactString>,
    pub words: String,
}

#[derive(Debug, Default)]
pub struct StatusReport {
    pub file: Status,
    pub batches: Vec<BatchStatus>,
}

#[derive(Debug, Default)]
pub struct BatchStatus {
    pub batch: Status,
    pub payments: Vec<PaymentStatus>,
}

#[derive(Debug, Default)]
pub struct PaymentStatus {
    pub payment: Status,
    pub amount: Option<Amount>,
}

#[derive(Default)]
pub(super) struct Reading {
    report: StatusReport,
    batch: BatchStatus,
    payment: PaymentStatus,
    count: usize,
}

impl Reading {
    /// Gives the report when its last element has come.
    pub fn take(&mut self, element: &Element) -> Result<Option<StatusReport>, Unreadable> {
        match element.path.split_once('/').unwrap_or((element.path, "")) {
            ("", _) => return Ok(Some(take(&mut self.report))),
            ("OrgnlGrpInfAndSts", path) => self.report.file.take(path, element.text, "OrgnlMsgId", "GrpSts"),
            ("OrgnlPmtInfAndSts", "") => {
                self.report.batches.push(take(&mut self.batch));
                self.count += 1;
            }
            ("OrgnlPmtInfAndSts", "TxInfAndSts") => {
                self.batch.payments.push(take(&mut self.payment));
                self.count += 1;
            }
            ("OrgnlPmtInfAndSts", path) => match path.strip_prefix("TxInfAndSts/") {
                Some("OrgnlTxRef/Amt/InstdAmt") => self.payment.amount = Some(element.amount()?),
                Some(path) => self.payment.payment.take(path, element.text, "OrgnlEndToEndId", "TxSts"),
                None => self.batch.batch.take(path, element.text, "OrgnlPmtInfId", "PmtInfSts"),
            },
            _ => {}
        }
        if self.count > PAYMENTS_TOGETHER_MAX + 1 { Err(TOO_MANY_PAYMENTS) } else { Ok(None) }
    }
}

impl Status {
    const REASONS_MAX: usize = 10;

    fn take(&mut self, path: &str, text: &str, id_name: &str, status_name: &str) {
        match path {
            "StsRsnInf/Rsn/Cd" | "StsRsnInf/Rsn/Prtry" if self.reason_codes.len() < Self::REASONS_MAX => {
                self.reason_codes.push(text.into());
            }
            "StsRsnInf/AddtlInf" => add_words(&mut self.words, text),
            _ if path == id_name => self.id = text.into(),
            _ if path == status_name => self.status = text.into(),
            _ => {}
        }
    }
}
