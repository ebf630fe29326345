//! The pretend account: its entries, and the camt.053.001.08 that lists them.

use super::replies::document;
use crate::{
    payments::bank::{Booking, Reply, book::Statement, lines::Remittance},
    rails::sepa::xml::Xml,
};
use engine::{Date, Instant, Money};

fn direction(cents: i64) -> &'static str {
    if cents < 0 { "DBIT" } else { "CRDT" }
}

/// `code` is the family and subfamily of the bank transaction code.
pub(super) fn booking(cents: i64, on: Date, code: [&str; 2], details: impl FnOnce(&mut Xml)) -> Booking {
    let entry = Xml::fragment(|xml| {
        xml.line("Ntry", |xml| {
            xml.amount("Amt", Money::eur(cents.abs()))
                .text("CdtDbtInd", direction(cents))
                .text("Sts/Cd", "BOOK");
            xml.text("BookgDt/Dt", &on.to_string()).within("BkTxCd/Domn", |xml| {
                xml.text("Cd", "PMNT").within("Fmly", |xml| {
                    xml.text("Cd", code[0]).text("SubFmlyCd", code[1]);
                });
            });
            xml.within("NtryDtls", details);
        });
    });
    Booking { on, cents, entry }
}

pub fn transfer(from: &Remittance, amount: Money, on: Date) -> Booking {
    booking(amount.cents, on, ["RCDT", "ESCT"], |xml| {
        xml.within("TxDtls", |xml| {
            xml.amount("Amt", amount).within("RltdPties", |xml| {
                xml.text("Dbtr/Pty/Nm", &from.name).text("DbtrAcct/Id/IBAN", &from.iban);
            });
            xml.text("RmtInf/Ustrd", &from.text);
        });
    })
}

pub fn statement(statement: &Statement, bookings: &[Booking], at: Instant) -> Reply {
    let number = statement.number.unwrap_or_default();
    let id = format!("REHEARSAL-STATEMENT-{number:05}");
    document(&id, at, "camt.053.001.08", "BkToCstmrStmt", |xml| {
        xml.line("Stmt", |xml| {
            xml.text("Id", &id)
                .text("ElctrncSeqNb", &number.to_string())
                .text("Acct/Id/IBAN", &statement.account);
            for (kind, balance) in [("OPBD", statement.opening), ("CLBD", statement.closing)] {
                let Some(balance) = balance else { continue };
                xml.line("Bal", |xml| {
                    xml.text("Tp/CdOrPrtry/Cd", kind).amount("Amt", Money::eur(balance.amount.cents.abs()));
                    xml.text("CdtDbtInd", direction(balance.amount.cents))
                        .text("Dt/Dt", &balance.on.to_string());
                });
            }
            bookings.iter().for_each(|booking| xml.insert(&booking.entry));
        });
    })
}
