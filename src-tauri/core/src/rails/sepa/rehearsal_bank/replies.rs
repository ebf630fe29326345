//! The rehearsal bank's files: pain.002.001.10, camt.053.001.08 and camt.054.001.08.

use super::{Fate, Lodged, LodgedPayment};
use crate::{
    domain::TROUBLE_PERCENT,
    payments::{Moment, bank::Reply},
    rails::sepa::xml::Xml,
};
use engine::{Date, Instant, Money, add_business_days, local_time};
use std::collections::BTreeMap;

const STATEMENT_HOUR: u32 = 18;
const NOTICE: Option<&str> = Some("REHEARSAL: written by Owed's pretend bank");

type Return<'a> = (&'a LodgedPayment, &'static str, Money);

impl Lodged {
    /// All that the bank will ever say about this file, each with the time at which it says it.
    pub fn replies(&self, moment: &Moment) -> Vec<Reply> {
        let trouble_percent = moment.settings.number(&TROUBLE_PERCENT);
        let (mut booked, mut rejected) = (Vec::new(), Vec::new());
        let mut returns: BTreeMap<i64, Vec<Return>> = BTreeMap::new();
        for payment in &self.payments {
            match self.fate(payment, trouble_percent) {
                Fate::Paid => booked.push(payment),
                Fate::Rejected(code) => rejected.push((payment, code)),
                Fate::Returned { code, business_days, fee } => {
                    booked.push(payment);
                    returns.entry(business_days).or_default().push((payment, code, fee));
                }
            }
        }
        let evening = |day| local_time(moment.settings.zone, day, STATEMENT_HOUR).max(moment.now);
        let mut replies = vec![self.status_report(moment.now, &rejected)];
        if !booked.is_empty() {
            replies.push(self.statement(evening(self.settles_on), &booked));
        }
        for (business_days, returns) in &returns {
            let day = add_business_days(self.settles_on, *business_days);
            replies.push(self.notification(evening(day), day, returns));
        }
        replies
    }

    fn reply(
        &self,
        at: Instant,
        message: &str,
        root: &str,
        body: impl FnOnce(&mut Xml, &dyn Fn(&mut Xml, &str)),
    ) -> Reply {
        let id = format!("REHEARSAL-{:08X}", super::thirty_bits(&format!("{} {message} {at}", self.file_id)));
        let stamp = |xml: &mut Xml, id_name: &str| {
            xml.text(id_name, &id).text("CreDtTm", &at.format("%Y-%m-%dT%H:%M:%SZ").to_string());
        };
        let xml = Xml::document(message, root, NOTICE, |xml| {
            xml.line("GrpHdr", |xml| stamp(xml, "MsgId"));
            body(xml, &stamp);
        });
        Reply { at, name: format!("{id}-{}.xml", message[..8].replace('.', "")), text: xml }
    }

    fn status_report(&self, at: Instant, rejected: &[(&LodgedPayment, &str)]) -> Reply {
        self.reply(at, "pain.002.001.10", "CstmrPmtStsRpt", |xml, _| {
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

    fn statement(&self, at: Instant, booked: &[&LodgedPayment]) -> Reply {
        let sum = Money::eur(booked.iter().map(|payment| payment.cents).sum());
        let (direction, code) =
            if self.payouts { ("DBIT", ["ICDT", "ESCT"]) } else { ("CRDT", ["IDDT", "ESDD"]) };
        self.reply(at, "camt.053.001.08", "BkToCstmrStmt", |xml, stamp| {
            xml.line("Stmt", |xml| {
                stamp(xml, "Id");
                xml.text("Acct/Id/IBAN", &self.account);
                // The pretend account is swept every night.
                for (kind, balance) in [("OPBD", Money::NONE), ("CLBD", sum)] {
                    xml.line("Bal", |xml| {
                        xml.text("Tp/CdOrPrtry/Cd", kind).amount("Amt", balance).text("CdtDbtInd", direction);
                        xml.text("Dt/Dt", &self.settles_on.to_string());
                    });
                }
                entry(xml, sum, direction, self.settles_on, code, |xml| {
                    xml.within("Btch", |xml| {
                        xml.text("PmtInfId", &self.batch_id).text("NbOfTxs", &booked.len().to_string());
                    });
                });
            });
        })
    }

    fn notification(&self, at: Instant, day: Date, returns: &[Return]) -> Reply {
        let (direction, code) =
            if self.payouts { ("CRDT", ["ICDT", "RRTN"]) } else { ("DBIT", ["IDDT", "UPDD"]) };
        self.reply(at, "camt.054.001.08", "BkToCstmrDbtCdtNtfctn", |xml, stamp| {
            xml.line("Ntfctn", |xml| {
                stamp(xml, "Id");
                xml.text("Acct/Id/IBAN", &self.account);
                for &(payment, reason, fee) in returns {
                    let amount = Money::eur(payment.cents + fee.cents);
                    entry(xml, amount, direction, day, code, |xml| {
                        xml.within("TxDtls", |xml| self.returned(xml, payment, reason, fee));
                    });
                }
            });
        })
    }

    fn returned(&self, xml: &mut Xml, payment: &LodgedPayment, reason: &str, fee: Money) {
        xml.within("Refs", |xml| {
            xml.text("PmtInfId", &self.batch_id)
                .text("EndToEndId", &payment.id)
                .text("MndtId", &payment.mandate_id);
        });
        xml.amount("Amt", Money::eur(payment.cents + fee.cents));
        if fee.cents > 0 {
            xml.within("Chrgs/Rcrd", |xml| {
                xml.amount("Amt", fee).text("ChrgInclInd", "true");
            });
        }
        xml.text(if self.payouts { "RltdPties/Cdtr/Pty/Nm" } else { "RltdPties/Dbtr/Pty/Nm" }, &payment.name);
        xml.text("RtrInf/Rsn/Cd", reason);
    }
}

fn entry(
    xml: &mut Xml,
    amount: Money,
    direction: &str,
    day: Date,
    code: [&str; 2],
    details: impl FnOnce(&mut Xml),
) {
    xml.line("Ntry", |xml| {
        xml.amount("Amt", amount).text("CdtDbtInd", direction).text("Sts/Cd", "BOOK");
        xml.text("BookgDt/Dt", &day.to_string()).within("BkTxCd/Domn", |xml| {
            xml.text("Cd", "PMNT").within("Fmly", |xml| {
                xml.text("Cd", code[0]).text("SubFmlyCd", code[1]);
            });
        });
        xml.within("NtryDtls", details);
    });
}
