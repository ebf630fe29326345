//! What a booked entry of a statement means for our payments.

use super::{Finding, Said, SaidOfFile, Sieve, key};
use crate::{
    domain::bank_file::Sum,
    rails::sepa::{
        ids::Id,
        read::{Amount, Detail, Entry},
    },
};

/// The way in which a payment moves money on the insurer's account. Its return goes the other way.
fn natural_direction(id: Id) -> &'static str {
    if id.payout { "DBIT" } else { "CRDT" }
}

fn is_return_code(code: &str) -> bool {
    ["/UPDD", "/PRDD", "/RRTN"].iter().any(|ending| code.ends_with(ending))
}

fn names_payment(detail: &Detail) -> bool {
    !matches!(&*detail.end_to_end_id, "" | "NOTPROVIDED")
}

impl Sieve {
    pub(super) fn entry(&mut self, entry: &Entry) {
        // A payout to another account of the insurer's shows there under our id, and would look like a return.
        if !entry.account_iban.is_empty() && !self.accounts.iter().any(|ours| *ours == entry.account_iban) {
            let mut details = entry.details.iter();
            if self.entry_bears_mark(entry) || details.any(|detail| self.detail_bears_mark(entry, detail)) {
                self.stray_entry(entry, false, "On an account that is not the insurer's in Owed");
            }
            return;
        }
        let said: Vec<Option<Finding>> =
            entry.details.iter().map(|detail| self.payment(entry, detail)).collect();
        let anonymous = |detail: &Detail| !names_payment(detail) && !detail.has_return_information;
        if said.iter().all(Option::is_none) && entry.details.iter().all(anonymous) && self.whole_entry(entry)
        {
            return;
        }
        let is_our_return =
            |said: &Option<Finding>| matches!(said, Some(Finding::Payment(_, Said::Returned { .. })));
        if !entry.bank_reference.is_empty() && !said.is_empty() && said.iter().all(is_our_return) {
            self.sifted.findings.push(Finding::Explained(entry_key(entry)));
        }
        let booked =
            said.iter().position(|said| matches!(said, Some(Finding::Payment(_, Said::Booked { .. }))));
        if let Some(file) = booked.and_then(|index| self.file_of(entry, &entry.details[index]))
            && self.occurrence(format!("{file:?}")) == 1
        {
            self.sifted.findings.push(Finding::File(file, SaidOfFile::Itemised));
        }
        for (detail, said) in entry.details.iter().zip(said) {
            match said {
                Some(Finding::Payment(id, Said::Booked { .. })) if !self.booked.insert(id) => {
                    self.unmatched_detail(entry, detail, "Booked a second time")
                }
                Some(finding) => self.sifted.findings.push(finding),
                None => self.unmatched_detail(entry, detail, ""),
            }
        }
    }

    /// Free text is searched only where the field is empty: anyone can quote our id in a transfer of their own.
    fn payment(&self, entry: &Entry, detail: &Detail) -> Option<Finding> {
        let looks_returned =
            detail.has_return_information || entry.reversal || is_return_code(entry.code_of(detail));
        let id = if names_payment(detail) {
            self.mark.payment(&detail.end_to_end_id)?
        } else if looks_returned {
            let in_entry = || self.mark.payment(&entry.words).filter(|_| entry.has_lone_detail());
            self.mark.payment(&detail.words).or_else(in_entry)?
        } else {
            return None;
        };
        let cents = match entry.amount_of(detail) {
            Some((amount, _)) => Some(amount.euros()?.cents),
            None => None,
        };
        let fee = match detail.charges.cents() {
            0 if entry.has_lone_detail() => entry.charges.cents(),
            own => own,
        };
        let said = match (entry.credit_debit_of(detail) == natural_direction(id), looks_returned) {
            (true, false) => Said::Booked { cents, fee },
            (true, true) => return None,
            (false, _) => Said::Returned { cents, fee, code: detail.return_code.as_str().into() },
        };
        Some(Finding::Payment(id, said))
    }

    /// An entry whose details, if it has any, name nothing. Says whether it was dealt with.
    fn whole_entry(&mut self, entry: &Entry) -> bool {
        let looks_returned = entry.reversal || is_return_code(&entry.code);
        let bookings = self.bookings(entry).filter(|_| !looks_returned);
        let returned = self
            .mark
            .payment(&entry.words)
            .filter(|id| looks_returned && entry.credit_debit != natural_direction(*id));
        if let Some(bookings) = bookings {
            for (file, sum) in bookings {
                let occurrence = self.occurrence(format!("{file:?} {} {}", sum.cents, entry.booked_on));
                self.sifted.findings.push(Finding::File(file, SaidOfFile::Booked(Sum { occurrence, ..sum })));
            }
        } else if !entry.details.is_empty() {
            return false;
        } else if let (Some(id), Some(amount)) = (returned, entry.amount.and_then(Amount::euros)) {
            let code =
                entry.words.split_once("/RTRN/").and_then(|(_, rest)| rest.get(..4)).unwrap_or_default();
            let said =
                Said::Returned { cents: Some(amount.cents), fee: entry.charges.cents(), code: code.into() };
            self.sifted.findings.push(Finding::Payment(id, said));
        } else if is_return_code(&entry.code) || self.entry_bears_mark(entry) {
            self.stray_entry(entry, looks_returned, "");
        }
        true
    }

    /// The files of ours that an entry books as sums.
    fn bookings(&self, entry: &Entry) -> Option<Vec<(Id, Sum)>> {
        let booking = |file: Id, amount: Option<Amount>, fee_cents, count| {
            let (cents, booked_on) = (amount?.euros()?.cents, entry.booked_on.parse().ok());
            let reference = Some(&*entry.bank_reference).filter(|it| !it.is_empty());
            let source = reference.map(|it| (entry.notified, key(&[it])));
            let sum = Sum { cents, fee_cents, count, booked_on, occurrence: 1, source };
            (entry.credit_debit == natural_direction(file)).then_some((file, sum))
        };
        let mut named = (entry.batches.iter())
            .filter_map(|batch| {
                Some((self.mark.file(&batch.id).or_else(|| self.mark.file(&batch.message_id))?, batch))
            })
            .peekable();
        if entry.batches.len() > 1 && named.peek().is_some() {
            return named.map(|(file, batch)| booking(file, batch.total, 0, batch.count)).collect();
        }
        let in_detail = || self.file_of(entry, entry.details.first()?);
        let file =
            named.next().map(|(file, _)| file).or_else(in_detail).or_else(|| self.mark.file(&entry.words))?;
        let count = entry.batches.first().and_then(|batch| batch.count);
        Some(vec![booking(file, entry.amount, entry.charges.cents(), count)?])
    }

    fn file_of(&self, entry: &Entry, detail: &Detail) -> Option<Id> {
        self.mark.file(entry.batch_id_of(detail)).or_else(|| self.mark.file(&detail.message_id))
    }

    fn entry_bears_mark(&self, entry: &Entry) -> bool {
        let mut ids = entry.batches.iter().flat_map(|batch| [&batch.id, &batch.message_id]);
        self.mark.is_in(&entry.words) || ids.any(|id| self.mark.is_in(id))
    }

    fn detail_bears_mark(&self, entry: &Entry, detail: &Detail) -> bool {
        [&detail.end_to_end_id, entry.batch_id_of(detail), &detail.message_id, &detail.words]
            .iter()
            .any(|text| self.mark.is_in(text))
    }

    fn unmatched_detail(&mut self, entry: &Entry, detail: &Detail, remark: &str) {
        let is_return = detail.has_return_information || is_return_code(entry.code_of(detail));
        let in_entry = || entry.details.len() == 1 && self.entry_bears_mark(entry);
        if !(is_return || self.detail_bears_mark(entry, detail) || in_entry()) {
            return;
        }
        let amount = entry.amount_of(detail).map(|(amount, _)| amount);
        let (shown, direction) = (shown(amount), entry.credit_debit_of(detail));
        let name = if names_payment(detail) { &detail.end_to_end_id } else { &entry.bank_reference };
        let words = [
            remark,
            &movement(direction, &shown, entry),
            &*detail.end_to_end_id,
            &detail.return_code,
            &detail.words,
            &entry.words,
            &entry.bank_reference,
        ];
        self.stray(
            &[name, direction, &shown, &entry.booked_on],
            is_return,
            amount.and_then(Amount::euros),
            &words,
        );
    }

    fn stray_entry(&mut self, entry: &Entry, is_return: bool, remark: &str) {
        let shown = shown(entry.amount);
        let batch = entry.batches.first().map_or("", |batch| &batch.id);
        let payment = entry.details.first().map_or("", |detail| &detail.end_to_end_id);
        let movement = movement(&entry.credit_debit, &shown, entry);
        let words = [remark, &movement, batch, payment, &entry.words, &entry.bank_reference];
        self.stray(&identity(entry, &shown), is_return, entry.amount.and_then(Amount::euros), &words);
    }
}

fn shown(amount: Option<Amount>) -> String {
    amount.map_or("an unstated amount".into(), |amount| amount.to_string())
}

fn movement(direction: &str, amount: &str, entry: &Entry) -> String {
    let kind = if direction == "CRDT" { "Credit" } else { "Debit" };
    let day = if entry.booked_on.is_empty() { "an unstated day" } else { &entry.booked_on };
    format!("{kind} of {amount}, booked on {day}")
}

fn identity<'a>(entry: &'a Entry, amount: &'a str) -> [&'a str; 4] {
    [&entry.bank_reference, &entry.credit_debit, amount, &entry.booked_on]
}

fn entry_key(entry: &Entry) -> String {
    key(&identity(entry, &shown(entry.amount)))
}
