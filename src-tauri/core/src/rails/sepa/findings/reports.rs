//! What a status report means for our payments. The most specific level wins.

use super::Sieve;
use crate::{
    payments::bank::findings::{Finding, Said, SaidOfFile, Stray},
    rails::sepa::{
        FORMAT,
        read::{Amount, BatchStatus, PaymentStatus, Status, StatusReport},
    },
};

#[derive(Clone, Copy, PartialEq)]
enum ReportedStatus {
    Unsaid,
    Waiting,
    Accepted,
    Mixed,
    Held,
    Rejected,
}

fn standing(said: &Status) -> ReportedStatus {
    match &*said.status {
        "" => ReportedStatus::Unsaid,
        "ACCP" | "ACSP" | "ACWC" | "ACSC" | "ACCC" => ReportedStatus::Accepted,
        "PART" => ReportedStatus::Mixed,
        "RVCM" | "RVMC" | "RVNM" | "RVNA" => ReportedStatus::Held,
        "RJCT" | "CANC" => ReportedStatus::Rejected,
        _ => ReportedStatus::Waiting,
    }
}

/// Verification of Payee's answer on one payment, unless it is a match. It comes as a status or as a reason.
fn payee_doubt(said: &Status) -> Option<&str> {
    let mut codes = std::iter::once(&said.status).chain(&said.reason_codes).map(|code| code.as_str());
    codes.find(|code| matches!(*code, "RVMC" | "RVNM" | "RVNA"))
}

/// The first level that says anything.
fn inherited(levels: &[&Status]) -> ReportedStatus {
    levels
        .iter()
        .map(|level| standing(level))
        .find(|said| *said != ReportedStatus::Unsaid)
        .unwrap_or(ReportedStatus::Unsaid)
}

/// A duplicate code outranks any other, as it forbids sending again. NARR only points to free text.
fn code(levels: &[&Status]) -> Box<str> {
    let codes = || levels.iter().flat_map(|level| &level.reason_codes);
    let telling =
        codes().find(|code| FORMAT.is_duplicate(code)).or_else(|| codes().find(|code| *code != "NARR"));
    let cancelled = levels.iter().any(|level| level.status == "CANC");
    telling.or_else(|| codes().next()).map_or(if cancelled { "CUST" } else { "" }, |code| code).into()
}

impl Sieve {
    /// Says whether the report concerns us.
    pub(super) fn report(&mut self, report: &StatusReport) -> bool {
        let unnamed = [BatchStatus::default()];
        let batches = if report.batches.is_empty() { &unnamed[..] } else { &report.batches };
        let ours = batches.iter().filter(|batch| self.batch(&report.file, batch));
        ours.count() > 0
    }

    fn batch(&mut self, file: &Status, BatchStatus { batch, payments }: &BatchStatus) -> bool {
        let bears_mark = self.mark.is_in(&file.id) || self.mark.is_in(&batch.id);
        let (mut ours, mut held) = (bears_mark, false);
        for said in payments {
            if bears_mark || self.mark.is_in(&said.payment.id) {
                ours = true;
                held |= payee_doubt(&said.payment).is_some();
                self.payment_status([&said.payment, batch, file], said);
            }
        }
        let said = match inherited(&[batch, file]) {
            ReportedStatus::Rejected => {
                SaidOfFile::Rejected { code: code(&[batch, file]), named: payments.len() as i64 }
            }
            standing if held || standing == ReportedStatus::Held => SaidOfFile::Held,
            ReportedStatus::Accepted | ReportedStatus::Mixed => SaidOfFile::Accepted,
            _ => return ours,
        };
        match self.mark.file(&batch.id).or_else(|| self.mark.file(&file.id)) {
            Some(id) => self.sifted.findings.push(Finding::File(id, said)),
            None if bears_mark && said != SaidOfFile::Accepted => {
                let identity = [&*file.id, &batch.id, &file.status, &batch.status];
                self.stray(&identity, Stray::new(None, &[&["Status report"][..], &identity].concat()));
            }
            None => {}
        }
        ours
    }

    fn payment_status(&mut self, levels: [&Status; 3], PaymentStatus { payment, amount }: &PaymentStatus) {
        let rejected = match inherited(&levels) {
            ReportedStatus::Rejected => true,
            // Under PART, the payments that a bank names with a reason and no status are those that failed.
            ReportedStatus::Mixed => payment.status.is_empty() && !payment.reason_codes.is_empty(),
            _ => false,
        };
        if !rejected {
            let payout = self.mark.payment(&payment.id).filter(|id| id.payout);
            if let Some((id, status)) = payout.zip(payee_doubt(payment)) {
                let said =
                    Said::PayeeUnconfirmed { status: status.into(), name: payment.words.as_str().into() };
                self.sifted.findings.push(Finding::Payment(id, said));
            }
            return;
        }
        let code = code(&levels);
        match self.mark.payment(&payment.id) {
            Some(id) => self.sifted.findings.push(Finding::Payment(id, Said::Rejected { code })),
            None => {
                let words =
                    ["A rejected payment in the file", &levels[2].id, &payment.id, &code, &payment.words];
                self.stray(&words[..4], Stray::new(amount.and_then(Amount::euros), &words));
            }
        }
    }
}
