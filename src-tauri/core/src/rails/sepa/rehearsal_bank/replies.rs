//! What the rehearsal bank does with a file: a pain.002.001.10, its bookings, and a camt.054.001.08 for returns.

use super::{
    Fate, Lodged, LodgedPayment,
    account::{booking, transfer},
    thirty_bits,
};
use crate::{
    domain::TROUBLE_PERCENT,
    payments::{
        Moment,
        bank::{Booking, Reply, lines::Remittance},
    },
    rails::sepa::xml::Xml,
};
use engine::{Date, Instant, Money, add_business_days, local_time};
use std::collections::BTreeMap;

const NOTIFICATION_HOUR: u32 = 18;
const NOTICE: Option<&str> = Some("REHEARSAL: written by Owed's pretend bank");

pub(super) fn document(
    id: &str,
    at: Instant,
    message: &str,
    root: &str,
    body: impl FnOnce(&mut Xml),
) -> Reply {
    let text = Xml::document(message, root, NOTICE, |xml| {
        xml.line("GrpHdr", |xml| {
            xml.text("MsgId", id).text("CreDtTm", &at.format("%Y-%m-%dT%H:%M:%SZ").to_string());
        });
        body(xml);
    });
    Reply { at, name: format!("{id}-{}.xml", message[..8].replace('.', "")), text }
}

impl Lodged {
    /// All that the bank will ever say about this file, each with its time, and all that it will book.
    pub fn replies(&self, moment: &Moment) -> (Vec<Reply>, Vec<Booking>) {
        let trouble_percent = moment.settings.number(&TROUBLE_PERCENT);
        let (mut booked, mut rejected, mut bookings) = (Vec::new(), Vec::new(), Vec::new());
        let mut returns: BTreeMap<Date, Vec<Booking>> = BTreeMap::new();
        for payment in &self.payments {
            match self.fate(payment, trouble_percent) {
                Fate::Paid => booked.push(payment),
                Fate::Rejected(code) => rejected.push((payment, code)),
                Fate::Returned { code, business_days, fee } => {
                    booked.push(payment);
                    let day = add_business_days(self.settles_on, business_days);
                    returns.entry(day).or_default().push(self.returned(payment, code, fee, day));
                    bookings.extend(made_up_for(payment, day).filter(|_| code == "AM04"));
                }
            }
        }
        let mut replies = vec![self.status_report(moment.now, &rejected)];
        bookings.extend((!booked.is_empty()).then(|| self.sum(&booked)));
        for (day, returns) in returns {
            let evening = local_time(moment.settings.zone, day, NOTIFICATION_HOUR).max(moment.now);
            replies.push(self.notification(evening, day, &returns));
            bookings.extend(returns);
        }
        (replies, bookings)
    }

    fn reply_id(&self, occasion: &str) -> String {
        format!("REHEARSAL-{:08X}", thirty_bits(&format!("{} {occasion}", self.file_id)))
    }

    /// Which way its payments move the account.
    fn sign(&self) -> i64 {
        if self.payouts { -1 } else { 1 }
    }

    fn status_report(&self, at: Instant, rejected: &[(&LodgedPayment, &str)]) -> Reply {
        document(&self.reply_id("status"), at, "pain.002.001.10", "CstmrPmtStsRpt", |xml| {
            xml.line("OrgnlGrpInfAndSts", |xml| {
                xml.text("OrgnlMsgId", &self.file_id);
                xml.text("OrgnlMsgNmId", if self.payouts { "pain.001.001.09" } else { "pain.008.001.08" });
            });
            xml.line("OrgnlPmtInfAndSts", |xml| {
                xml.text("OrgnlPmtInfId", &self.batch_id);
                xml.text("PmtInfSts", if rejected.is_empty() { "ACCP" } else { "PART" });
                for (payment, code) in rejected {
                    xml.line("TxInfAndSts", |xml| {
                        xml.text("OrgnlEndToEndId", &payment.id)
                            .text("TxSts", "RJCT")
                            .text("StsRsnInf/Rsn/Cd", code);
                    });
                }
            });
        })
    }

    fn sum(&self, booked: &[&LodgedPayment]) -> Booking {
        let cents: i64 = booked.iter().map(|payment| payment.cents).sum();
        let code = if self.payouts { ["ICDT", "ESCT"] } else { ["IDDT", "ESDD"] };
        booking(cents * self.sign(), self.settles_on, code, |xml| {
            xml.within("Btch", |xml| {
                xml.text("PmtInfId", &self.batch_id).text("NbOfTxs", &booked.len().to_string());
            });
        })
    }

    fn notification(&self, at: Instant, day: Date, returns: &[Booking]) -> Reply {
        let id = self.reply_id(&day.to_string());
        document(&id, at, "camt.054.001.08", "BkToCstmrDbtCdtNtfctn", |xml| {
            xml.line("Ntfctn", |xml| {
                xml.text("Id", &id).text("Acct/Id/IBAN", &self.account);
                returns.iter().for_each(|booking| xml.insert(&booking.entry));
            });
        })
    }

    fn returned(&self, payment: &LodgedPayment, reason: &str, fee: Money, day: Date) -> Booking {
        let code = if self.payouts { ["ICDT", "RRTN"] } else { ["IDDT", "UPDD"] };
        let amount = Money::eur(payment.cents + fee.cents);
        booking(-amount.cents * self.sign(), day, code, |xml| {
            xml.within("TxDtls", |xml| {
                xml.within("Refs", |xml| {
                    xml.text("PmtInfId", &self.batch_id)
                        .text("EndToEndId", &payment.id)
                        .text("MndtId", &payment.mandate_id);
                });
                xml.amount("Amt", amount);
                if fee.cents > 0 {
                    xml.within("Chrgs/Rcrd", |xml| {
                        xml.amount("Amt", fee).text("ChrgInclInd", "true");
                    });
                }
                xml.text(
                    if self.payouts { "RltdPties/Cdtr/Pty/Nm" } else { "RltdPties/Dbtr/Pty/Nm" },
                    &payment.name,
                );
                xml.text("RtrInf/Rsn/Cd", reason);
            });
        })
    }
}

/// Half of those who lacked the funds transfer the money the next day, quoting the debit. Some send only a part.
fn made_up_for(debit: &LodgedPayment, returned_on: Date) -> Option<Booking> {
    let cents = [Some(debit.cents), None, Some(debit.cents), None, Some(debit.cents / 2 + 1), None];
    let cents = cents[thirty_bits(&format!("{} {returned_on}", debit.iban)) as usize % cents.len()]?;
    let LodgedPayment { name, iban, text, .. } = debit;
    let from =
        Remittance { name: name.clone(), iban: iban.clone(), text: text.clone(), ..Remittance::default() };
    Some(transfer(&from, Money::eur(cents), add_business_days(returned_on, 1)))
}
