//! A pretend bank for rehearsals. It reads our files and answers as a real one does: a status report at once, the
//! booking as one net sum on the day, and returns some days later. Some payers then make up for a return by transfer.

mod account;
mod replies;

pub use account::{statement, transfer};

use super::read::{
    Unreadable,
    walk::{Node, walk},
};
use crate::payments::bank::ids::thirty_bits;
use engine::{Date, Money, Result};

/// A file of ours as the bank sees it.
#[derive(Debug, Default)]
pub struct Lodged {
    pub file_id: String,
    pub batch_id: String,
    pub payouts: bool,
    pub account: String,
    pub settles_on: Date,
    pub payments: Vec<LodgedPayment>,
}

#[derive(Debug, Default)]
pub struct LodgedPayment {
    pub id: String,
    pub cents: i64,
    pub name: String,
    pub iban: String,
    pub mandate_id: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fate {
    Paid,
    Rejected(&'static str),
    Returned { code: &'static str, business_days: i64, fee: Money },
}

impl Lodged {
    pub fn read(mut bytes: &[u8]) -> Result<Self, Unreadable> {
        let (mut lodged, mut payment) = (Self::default(), LodgedPayment::default());
        walk(&mut bytes, &["CstmrDrctDbtInitn", "CstmrCdtTrfInitn"], &mut |node| {
            let Node::Closed(element) = node else { return Ok(()) };
            let path = element.path.strip_prefix("PmtInf/").unwrap_or(element.path);
            let text = || element.text.to_owned();
            match path.split_once('/').unwrap_or((path, "")) {
                ("GrpHdr", "MsgId") => lodged.file_id = text(),
                ("PmtInfId", _) => lodged.batch_id = text(),
                ("PmtMtd", _) => lodged.payouts = element.text == "TRF",
                ("ReqdColltnDt", _) | ("ReqdExctnDt", "Dt") => {
                    lodged.settles_on = text().parse().unwrap_or_default()
                }
                ("CdtrAcct" | "DbtrAcct", "Id/IBAN") => lodged.account = text(),
                ("DrctDbtTxInf" | "CdtTrfTxInf", path) => match path {
                    "PmtId/EndToEndId" => payment.id = text(),
                    "InstdAmt" | "Amt/InstdAmt" => {
                        payment.cents = element.amount()?.euros().map_or(0, |it| it.cents)
                    }
                    "Dbtr/Nm" | "Cdtr/Nm" => payment.name = text(),
                    "DbtrAcct/Id/IBAN" | "CdtrAcct/Id/IBAN" => payment.iban = text(),
                    "RmtInf/Ustrd" => payment.text = text(),
                    "DrctDbtTx/MndtRltdInf/MndtId" => payment.mandate_id = text(),
                    "" => lodged.payments.push(std::mem::take(&mut payment)),
                    _ => {}
                },
                _ => {}
            }
            Ok(())
        })?;
        Ok(lodged)
    }

    /// The outcome depends only on the account and the day, so a rehearsal can be repeated.
    fn fate(&self, payment: &LodgedPayment, trouble_percent: i64) -> Fate {
        let dice = thirty_bits(&format!("{} {} {}", payment.iban, payment.mandate_id, self.settles_on));
        let returned =
            |code, business_days, fee| Fate::Returned { code, business_days, fee: Money::eur(fee) };
        match (i64::from(dice % 100) < trouble_percent, self.payouts, dice / 100 % 20) {
            (false, ..) => Fate::Paid,
            (_, true, 0..5) => Fate::Rejected("AC01"),
            (_, true, _) => returned("AC04", 2, 0),
            (_, false, 0..13) => returned("AM04", 2, 300),
            (_, false, 13..16) => returned("MS03", 2, 0),
            (_, false, 16) => returned("AC04", 2, 300),
            (_, false, 17) => returned("MD06", 8, 300),
            (_, false, 18) => Fate::Rejected("MD01"),
            (_, false, _) => Fate::Rejected("AC01"),
        }
    }
}
