//! What a file says, as a flat table for people and scripts.

use super::{
    Item, Origin,
    amount::Amount,
    statement::Entry,
    status::{Status, StatusReport},
};
use serde::Serialize;

/// An empty cell means that the file does not say. The `tx` rows of a statement break their entry down.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Row<'a> {
    pub file: &'a str,
    pub message_type: &'a str,
    pub level: &'a str,
    pub position: String,
    pub original_message_id: &'a str,
    pub batch_id: &'a str,
    pub end_to_end_id: &'a str,
    pub amount: String,
    pub currency: String,
    pub credit_debit: &'a str,
    pub status: &'a str,
    pub reason_code: &'a str,
    pub reversal: &'a str,
    pub bank_tx_code: &'a str,
    pub amount_from: &'a str,
}

impl<'a> Row<'a> {
    fn with_amount(self, amount: Option<(Amount, &'a str)>) -> Self {
        let Some((amount, amount_from)) = amount else { return self };
        let currency = amount.currency.map(|currency| currency.to_string()).unwrap_or_default();
        Self { amount: amount.decimal(), currency, amount_from, ..self }
    }

    fn with_status(&self, level: &'a str, position: String, said: &'a Status) -> Self {
        let reason_code = said.reason_codes.first().map_or("", |code| code);
        Self { level, position, status: &said.status, reason_code, ..self.clone() }
    }
}

pub fn rows(origin: &Origin, item: Item, each: &mut dyn FnMut(Row)) {
    let base = Row { file: origin.file, message_type: origin.message_type, ..Row::default() };
    match item {
        Item::Entry(entry) => entry_rows(base, entry, each),
        Item::Report(report) => report_rows(base, report, each),
        Item::Section(_) => {}
    }
}

fn entry_rows<'a>(base: Row<'a>, entry: &'a Entry, each: &mut dyn FnMut(Row)) {
    let base = Row { status: &entry.status, reversal: if entry.reversal { "true" } else { "false" }, ..base };
    let row = Row {
        level: "entry",
        position: entry.number.to_string(),
        batch_id: entry.batches.iter().map(|batch| &*batch.id).find(|id| !id.is_empty()).unwrap_or_default(),
        credit_debit: &entry.credit_debit,
        bank_tx_code: &entry.code,
        ..base.clone()
    };
    each(row.with_amount(entry.amount.map(|amount| (amount, "Ntry"))));
    for (detail, number) in entry.details.iter().zip(1..) {
        let row = Row {
            level: "tx",
            position: format!("{}.{number}", entry.number),
            batch_id: entry.batch_id_of(detail),
            end_to_end_id: &detail.end_to_end_id,
            credit_debit: entry.credit_debit_of(detail),
            reason_code: &detail.return_code,
            bank_tx_code: entry.code_of(detail),
            ..base.clone()
        };
        each(row.with_amount(entry.amount_of(detail)));
    }
}

fn report_rows<'a>(base: Row<'a>, report: &'a StatusReport, each: &mut dyn FnMut(Row)) {
    let base = Row { original_message_id: &report.file.id, ..base };
    each(base.with_status("group", "0".into(), &report.file));
    for (batch, batch_number) in report.batches.iter().zip(1..) {
        let base = Row { batch_id: &batch.batch.id, ..base.clone() };
        each(base.with_status("batch", format!("{batch_number}"), &batch.batch));
        for (said, number) in batch.payments.iter().zip(1..) {
            let row = base.with_status("tx", format!("{batch_number}.{number}"), &said.payment);
            let row = Row { end_to_end_id: &said.payment.id, ..row };
            each(row.with_amount(said.amount.map(|amount| (amount, "InstdAmt"))));
        }
    }
}
