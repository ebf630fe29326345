//! pain.008.001.08 and pain.001.001.09. A file holds one batch: the payments of one direction and one day.

use super::{
    party::{NAME_CHARACTERS_MAX, Party, PostalAddress, plain},
    settings::{BATCH_BOOKING, BIC, initiator_id, insurer_address},
    xml::Xml,
};
use crate::{
    domain::{CREDITOR_IBAN, CREDITOR_ID, CREDITOR_NAME, SubjectIds},
    payments::{
        Direction, Moment, Order, Payout,
        bank::ids::{Id, Level, Mark},
        methods::MandateAmendment,
    },
};
use engine::{Date, Money, Settings};

const REMITTANCE_CHARACTERS_MAX: usize = 140;

pub struct Payment<'a> {
    pub order: &'a Order,
    pub id: Id,
    pub party: Party<'a>,
}

/// At least one payment, all in one direction.
pub struct Batch<'a> {
    pub payments: &'a [Payment<'a>],
    pub settles_on: Date,
    pub mark: &'a Mark,
    pub moment: &'a Moment,
}

impl Batch<'_> {
    pub fn id(&self) -> Id {
        self.payments[0].id
    }

    pub fn total(&self) -> Money {
        Money::eur(self.payments.iter().map(|payment| payment.order.amount.cents).sum())
    }

    pub fn to_xml(&self) -> String {
        let warning = self.settings().rehearsal.then_some("REHEARSAL FILE: never send it to a bank");
        match self.id().direction() {
            Direction::Collect => Xml::document("pain.008.001.08", "CstmrDrctDbtInitn", warning, |xml| {
                self.header(xml);
                xml.line("PmtInf", |xml| self.debits(xml));
            }),
            Direction::PayOut => Xml::document("pain.001.001.09", "CstmrCdtTrfInitn", warning, |xml| {
                self.header(xml);
                xml.line("PmtInf", |xml| self.transfers(xml));
            }),
        }
    }

    fn settings(&self) -> &Settings {
        &self.moment.settings
    }

    /// A rehearsal shows in the fields that a bank's portal puts on the screen.
    fn marked(&self, text: &str, characters_max: usize) -> String {
        plain(&[if self.settings().rehearsal { "REHEARSAL " } else { "" }, text].concat(), characters_max)
    }

    fn header(&self, xml: &mut Xml) {
        xml.line("GrpHdr", |xml| {
            xml.text("MsgId", &self.mark.write(Level::File, self.id()));
            xml.text("CreDtTm", &self.moment.now.format("%Y-%m-%dT%H:%M:%SZ").to_string());
            self.sums(xml);
            xml.within("InitgPty", |xml| {
                xml.text("Nm", &self.marked(self.settings().text(&CREDITOR_NAME), NAME_CHARACTERS_MAX));
                xml.text("Id/OrgId/Othr/Id", &initiator_id(self.settings(), self.id().direction()));
            });
        });
    }

    fn sums(&self, xml: &mut Xml) {
        xml.text("NbOfTxs", &self.payments.len().to_string()).text("CtrlSum", &self.total().decimal());
    }

    fn batch_header(&self, xml: &mut Xml, method: &str) {
        xml.text("PmtInfId", &self.mark.write(Level::Batch, self.id())).text("PmtMtd", method);
        xml.text("BtchBookg", &self.settings().is_on(&BATCH_BOOKING).to_string());
        self.sums(xml);
    }

    /// `role` is `Cdtr` or `Dbtr`.
    fn insurer(&self, xml: &mut Xml, role: &str) {
        let name = plain(self.settings().text(&CREDITOR_NAME), NAME_CHARACTERS_MAX);
        let beyond_eea = self.payments.iter().any(|payment| payment.party.beyond_eea);
        let address = beyond_eea.then(|| insurer_address(self.settings()));
        xml.within(role, |xml| named(xml, &name, &address.as_ref().and_then(PostalAddress::new)));
        xml.text(&format!("{role}Acct/Id/IBAN"), self.settings().text(&CREDITOR_IBAN));
        let bic = Some(self.settings().text(&BIC)).filter(|bic| !bic.is_empty());
        xml.within(&format!("{role}Agt"), |xml| bank(xml, bic));
        xml.text("ChrgBr", "SLEV");
    }

    fn debits(&self, xml: &mut Xml) {
        self.batch_header(xml, "DD");
        xml.within("PmtTpInf", |xml| {
            xml.text("SvcLvl/Cd", "SEPA").text("LclInstrm/Cd", "CORE").text("SeqTp", "RCUR");
        });
        xml.text("ReqdColltnDt", &self.settles_on.to_string());
        self.insurer(xml, "Cdtr");
        xml.within("CdtrSchmeId/Id/PrvtId/Othr", |xml| {
            xml.text("Id", self.settings().text(&CREDITOR_ID)).text("SchmeNm/Prtry", "SEPA");
        });
        for Payment { order, id, party } in self.payments {
            xml.line("DrctDbtTxInf", |xml| {
                xml.text("PmtId/EndToEndId", &self.mark.write(Level::Payment, *id));
                xml.amount("InstdAmt", order.amount);
                xml.within("DrctDbtTx/MndtRltdInf", |xml| mandate(xml, party, order.amendment.as_deref()));
                xml.within("DbtrAgt", |xml| bank(xml, party.bic));
                xml.within("Dbtr", |xml| named(xml, &party.name, &party.address))
                    .text("DbtrAcct/Id/IBAN", party.iban);
                let period = order.subject.period().map(|period| period.to_string()).unwrap_or_default();
                self.remittance(xml, &format!("Premium {period} policy {}", order.policy));
            });
        }
    }

    fn transfers(&self, xml: &mut Xml) {
        self.batch_header(xml, "TRF");
        xml.text("PmtTpInf/SvcLvl/Cd", "SEPA").text("ReqdExctnDt/Dt", &self.settles_on.to_string());
        self.insurer(xml, "Dbtr");
        for Payment { order, id, party } in self.payments {
            xml.line("CdtTrfTxInf", |xml| {
                xml.text("PmtId/EndToEndId", &self.mark.write(Level::Payment, *id));
                xml.within("Amt", |xml| {
                    xml.amount("InstdAmt", order.amount);
                });
                xml.text("CdtrAgt/FinInstnId/BICFI", party.bic.unwrap_or_default());
                xml.within("Cdtr", |xml| named(xml, &party.name, &party.address))
                    .text("CdtrAcct/Id/IBAN", party.iban);
                let purpose = match Payout::claim_id(&order.subject) {
                    Some(id) => format!("Claim {id} policy"),
                    None if Payout::is_of_a_receipt(&order.subject) => "Your transfer paid back,".into(),
                    None => "Refund policy".into(),
                };
                self.remittance(xml, &format!("{purpose} {}", order.policy));
            });
        }
    }

    fn remittance(&self, xml: &mut Xml, text: &str) {
        xml.text("RmtInf/Ustrd", &self.marked(text, REMITTANCE_CHARACTERS_MAX));
    }
}

fn mandate(xml: &mut Xml, party: &Party, amendment: Option<&MandateAmendment>) {
    let (id, signed_on) = party.mandate.expect("a debited party has a mandate");
    xml.text("MndtId", id).text("DtOfSgntr", &signed_on.to_string());
    let Some(amendment) = amendment else { return };
    xml.text("AmdmntInd", "true").within("AmdmntInfDtls", |xml| {
        amendment.original_mandate_id.iter().for_each(|id| _ = xml.text("OrgnlMndtId", id));
        if amendment.original_creditor_name.is_some() || amendment.original_creditor_id.is_some() {
            xml.within("OrgnlCdtrSchmeId", |xml| {
                if let Some(name) = &amendment.original_creditor_name {
                    xml.text("Nm", &plain(name, NAME_CHARACTERS_MAX));
                }
                if let Some(id) = &amendment.original_creditor_id {
                    xml.within("Id/PrvtId/Othr", |xml| _ = xml.text("Id", id).text("SchmeNm/Prtry", "SEPA"));
                }
            });
        }
        if amendment.new_account {
            // Same mandate, new debtor account.
            xml.text("OrgnlDbtrAcct/Id/Othr/Id", "SMNDA");
        }
    });
}

fn bank(xml: &mut Xml, bic: Option<&str>) {
    match bic {
        Some(bic) => xml.text("FinInstnId/BICFI", bic),
        None => xml.text("FinInstnId/Othr/Id", "NOTPROVIDED"),
    };
}

fn named(xml: &mut Xml, name: &str, address: &Option<PostalAddress>) {
    xml.text("Nm", name);
    if let Some(address) = address {
        xml.within("PstlAdr", |xml| {
            xml.text("StrtNm", &address.street).text("PstCd", &address.postcode);
            xml.text("TwnNm", &address.town).text("Ctry", address.country);
        });
    }
}

// Taking one person's payments out of a stored file of ours, in which each payment starts a line.

const PAYMENTS: [&str; 2] = ["DrctDbtTxInf", "CdtTrfTxInf"];

/// Leaves a comment in the place of each. The file's counts and sums stay, as a record of what was sent.
pub fn without_payments(xml: &str, references: &[String]) -> String {
    let redacted = |line: &str| {
        let element = PAYMENTS
            .iter()
            .find(|name| line.strip_prefix('<').is_some_and(|rest| rest.starts_with(**name)))?;
        let reference = line.split_once("<EndToEndId>")?.1.split_once('<')?.0;
        let (_, rest) = line
            .split_once(&format!("</{element}>"))
            .filter(|_| references.iter().any(|it| it == reference))?;
        Some(format!("<!-- {reference}: erased -->{rest}"))
    };
    xml.split_inclusive('\n').map(|line| redacted(line).unwrap_or_else(|| line.into())).collect()
}
