//! What a statement, report or notification says of the account as a whole: its number and its balances.

use super::walk::Element;
use crate::payments::bank::{book::Balance, lines::View};
use compact_str::CompactString;
use engine::{Currency, Date, Money};

#[derive(Debug, Default)]
pub struct Section {
    pub view: View,
    pub account_iban: CompactString,
    pub currency: Option<Currency>,
    pub number: Option<i64>,
    pub opening: Option<Balance>,
    pub closing: Option<Balance>,
    balance: BalanceNote,
}

#[derive(Debug, Default)]
struct BalanceNote {
    kind: CompactString,
    amount: Option<Money>,
    is_debit: bool,
    on: Option<Date>,
}

/// The first name in a path is that of its section.
pub(super) fn view_of(element: &Element) -> View {
    match element.path.split('/').next() {
        Some("Ntfctn") => View::Notification,
        Some("Rpt") => View::Report,
        _ => View::Statement,
    }
}

impl Section {
    pub(super) fn take(&mut self, path: &str, element: &Element) {
        let text = element.text;
        // Banks that do not number their statements write zero.
        let number = || text.parse().ok().filter(|number| *number > 0);
        match path {
            "Acct/Ccy" => self.currency = text.parse().ok(),
            // The legal number counts statements alone, where the electronic one may count downloads.
            "LglSeqNb" => self.number = number().or(self.number),
            "ElctrncSeqNb" => self.number = self.number.or(number()),
            "Bal/Tp/CdOrPrtry/Cd" => self.balance.kind = text.into(),
            "Bal/Amt" => self.balance.amount = element.amount().ok().and_then(|amount| amount.money()),
            "Bal/CdtDbtInd" => self.balance.is_debit = text == "DBIT",
            "Bal/Dt/Dt" | "Bal/Dt/DtTm" => self.balance.on = text.get(..10).and_then(|day| day.parse().ok()),
            "Bal" => self.finish_balance(),
            _ => {}
        }
    }

    fn finish_balance(&mut self) {
        let BalanceNote { kind, amount, is_debit, on } = std::mem::take(&mut self.balance);
        let signed = amount.map(|it| Money { cents: if is_debit { -it.cents } else { it.cents }, ..it });
        let balance = on.zip(signed).map(|(on, amount)| Balance { on, amount });
        match &*kind {
            "OPBD" | "PRCD" => self.opening = self.opening.or(balance),
            "CLBD" => self.closing = balance,
            _ => {}
        }
    }
}
