//! What a booked entry of a statement means for our payments.

use super::{Sieve, lines::Claim};
use crate::{
    payments::bank::{
        bank_entry::{ReturnEntry, Sighting},
        bank_file::Sum,
        findings::{Finding, Said, SaidOfFile, Stray, Unnamed, joined, key},
        ids::Id,
    },
    rails::sepa::read::{Amount, Detail, Entry, is_placeholder},
};
use engine::Reason;

/// The way in which a payment moves money on the insurer's account. Its return goes the other way.
fn natural_direction(id: Id) -> &'static str {
    if id.payout { "DBIT" } else { "CRDT" }
}

fn is_return_code(code: &str) -> bool {
    ["/UPDD", "/PRDD", "/RRTN"].iter().any(|ending| code.ends_with(ending))
}

fn names_payment(detail: &Detail) -> bool {
    !is_placeholder(&detail.end_to_end_id)
}

fn is_return(entry: &Entry, detail: &Detail) -> bool {
    detail.has_return_information || is_return_code(entry.code_of(detail))
}

fn fee_of(entry: &Entry, detail: &Detail) -> i64 {
    match detail.charges.cents() {
        0 if entry.has_lone_detail() => entry.charges.cents(),
        own => own,
    }
}

impl Sieve {
    /// Says whose each detail is. Where the entry is dealt with as a whole, there is one claim for all of it.
    pub(super) fn entry(&mut self, entry: &Entry) -> Vec<Claim> {
        // A payout to another account of the insurer's shows there under our id, and would look like a return.
        if self.own_account(&entry.account_iban).is_none() && !entry.account_iban.is_empty() {
            let mut details = entry.details.iter();
            if self.entry_bears_mark(entry) || details.any(|detail| self.detail_bears_mark(entry, detail)) {
                self.stray_entry(entry, false, "On an account that is not the insurer's in Owed");
            }
            return Vec::new();
        }
        let found_before = self.sifted.findings.len();
        let said: Vec<Option<Finding>> = entry
            .details
            .iter()
            .map(|detail| self.payment(entry, detail).or_else(|| self.unnamed(entry, detail)))
            .collect();
        let anonymous = |detail: &Detail| !names_payment(detail) && !detail.has_return_information;
        if said.iter().all(Option::is_none) && entry.details.iter().all(anonymous) && self.whole_entry(entry)
        {
            return vec![Claim::of(self.sifted.findings.get(found_before))];
        }
        let is_our_return = |said: &Option<Finding>| match said {
            Some(Finding::Payment(_, said)) => !matches!(said, Said::Booked { .. }),
            Some(Finding::Unnamed(unnamed)) => unnamed.is_return,
            _ => false,
        };
        if !entry.bank_reference.is_empty() && !said.is_empty() && said.iter().all(is_our_return) {
            let key = self.numbered(&identity(entry, &shown(entry.amount)));
            self.sifted.findings.push(Finding::Explained(key));
        }
        let booked =
            said.iter().position(|said| matches!(said, Some(Finding::Payment(_, Said::Booked { .. }))));
        if let Some(file) = booked.and_then(|index| self.file_of(entry, &entry.details[index]))
            && self.occurrence(format!("{file:?}")) == 1
        {
            self.sifted.findings.push(Finding::File(file, SaidOfFile::Itemised));
        }
        let mut claims = Vec::new();
        for (detail, said) in entry.details.iter().zip(said) {
            let next = self.sifted.findings.len();
            match said {
                Some(finding) => self.sifted.findings.push(finding),
                None => self.unmatched_detail(entry, detail),
            }
            claims.push(Claim::of(self.sifted.findings.get(next)));
        }
        claims
    }

    /// `what` identifies the movement: entries with the same value in two files may be the same movement.
    fn sighting(&mut self, entry: &Entry, what: &str) -> Sighting {
        let what = format!("{what} {}", entry.booked_on);
        let reference = entry.telling_reference().map(|reference| {
            // The details of one entry share its reference.
            key(&[reference, &self.occurrence(format!("{what} {reference}")).to_string()])
        });
        let (booked_on, earlier) = (entry.booked_on.parse().ok(), self.occurrence(what) - 1);
        Sighting { booked_on, notified: entry.is_notified(), reference, earlier }
    }

    /// Free text is searched only where the field is empty: anyone can quote our id in a transfer of their own.
    fn payment(&mut self, entry: &Entry, detail: &Detail) -> Option<Finding> {
        let looks_returned = entry.reversal || is_return(entry, detail);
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
        let (fee, code) = (fee_of(entry, detail), detail.return_code.as_str().into());
        let mut seen = |what: &str| self.sighting(entry, &format!("{what} {id:?}"));
        let said = match (entry.credit_debit_of(detail) == natural_direction(id), looks_returned) {
            (true, false) => Said::Booked { cents, fee, seen: seen("booked") },
            (true, true) if entry.reversal => Said::ReturnTakenBack { cents, seen: seen("taken back") },
            (true, true) => return None,
            (false, _) => Said::Returned { cents, fee, code, seen: seen("returned") },
        };
        Some(Finding::Payment(id, said))
    }

    /// Not every bank marks a return as one, so a debit under a mandate may be one too.
    fn unnamed(&mut self, entry: &Entry, detail: &Detail) -> Option<Finding> {
        let (direction, mandate) = (entry.credit_debit_of(detail), detail.mandate_id.to_string());
        let theirs = detail.ibans.iter().find(|iban| !self.accounts.iter().any(|ours| ours == iban.as_str()));
        let (iban, is_return) =
            (theirs.map(|iban| iban.to_string()).unwrap_or_default(), is_return(entry, detail));
        let may_be_return = is_return || entry.reversal || (direction == "DBIT" && !mandate.is_empty());
        if names_payment(detail) || !may_be_return || (mandate.is_empty() && iban.is_empty()) {
            return None;
        }
        let shown = shown(entry.amount_of(detail).map(|(amount, _)| amount));
        let key = key(&[direction, &shown, &entry.booked_on, &mandate, &iban]);
        let (file, words) = (self.file_of(entry, detail), words_of(entry, detail));
        let is_return = is_return || self.detail_bears_mark(entry, detail);
        let entry = self.return_entry(entry, detail, &key)?;
        Some(Finding::Unnamed(Box::new(Unnamed { key, entry, is_return, mandate, iban, file, words })))
    }

    /// `None` unless it has an amount in euros.
    fn return_entry(&mut self, entry: &Entry, detail: &Detail, key: &str) -> Option<ReturnEntry> {
        Some(ReturnEntry {
            credit: entry.credit_debit_of(detail) == "CRDT",
            reversal: entry.reversal,
            cents: entry.amount_of(detail)?.0.euros()?.cents,
            fee: fee_of(entry, detail),
            // It goes into an event, so free text in the place of a code is dropped.
            code: Reason::from_rail("", &detail.return_code).rail_code.unwrap_or_default(),
            seen: self.sighting(entry, key),
        })
    }

    /// An entry whose details, if it has any, name nothing. Says whether it was dealt with.
    fn whole_entry(&mut self, entry: &Entry) -> bool {
        let looks_returned = entry.reversal || is_return_code(&entry.code);
        let bookings = self.bookings(entry).filter(|_| !looks_returned);
        let returned = self
            .mark
            .payment(&entry.words)
            .filter(|id| entry.reversal || (looks_returned && entry.credit_debit != natural_direction(*id)));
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
            let (cents, fee) = (Some(amount.cents), entry.charges.cents());
            let mut seen = |what: &str| self.sighting(entry, &format!("{what} {id:?}"));
            let said = match entry.credit_debit == natural_direction(id) {
                true => Said::ReturnTakenBack { cents, seen: seen("taken back") },
                false => Said::Returned { cents, fee, code: code.into(), seen: seen("returned") },
            };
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
            let source = entry.telling_reference().map(|it| (entry.is_notified(), key(&[it])));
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

    /// A payer who makes up for a debit often copies its text into their transfer, with our id in it.
    fn quotes_a_debit(&self, entry: &Entry, detail: &Detail) -> bool {
        let is_a_transfer = entry.credit_debit_of(detail) == "CRDT"
            && !(entry.reversal || is_return(entry, detail) || entry.code_of(detail).contains("IDDT"))
            && detail.mandate_id.is_empty()
            && !(detail.debtor.name.is_empty() && detail.debtor.iban.is_empty());
        is_a_transfer
            && !self.mark.is_in(&detail.end_to_end_id)
            && self.mark.payment(&detail.purpose).is_some_and(|id| !id.payout)
    }

    fn unmatched_detail(&mut self, entry: &Entry, detail: &Detail) {
        let is_return = is_return(entry, detail);
        let in_entry = || entry.details.len() == 1 && self.entry_bears_mark(entry);
        if !(is_return || self.detail_bears_mark(entry, detail) || in_entry())
            || self.quotes_a_debit(entry, detail)
        {
            return;
        }
        let amount = entry.amount_of(detail).map(|(amount, _)| amount);
        let name: &str = match &*entry.bank_reference {
            _ if names_payment(detail) => &detail.end_to_end_id,
            "" => &detail.words,
            reference => reference,
        };
        let identity = [name, entry.credit_debit_of(detail), &shown(amount), &entry.booked_on];
        let stray = Stray::new(amount.and_then(Amount::euros), &[&words_of(entry, detail)]);
        let entry = is_return.then(|| self.return_entry(entry, detail, &key(&identity))).flatten();
        self.stray(&identity, Stray { is_return, entry, ..stray });
    }

    fn stray_entry(&mut self, entry: &Entry, is_return: bool, remark: &str) {
        let shown = shown(entry.amount);
        let batch = entry.batches.first().map_or("", |batch| &batch.id);
        let payment = entry.details.first().map_or("", |detail| &detail.end_to_end_id);
        let movement = movement(&entry.credit_debit, &shown, entry);
        let words = [remark, &movement, batch, payment, &entry.words, &entry.bank_reference];
        let (identity, amount) = (identity(entry, &shown), entry.amount.and_then(Amount::euros));
        let returned = amount.filter(|_| is_return).map(|amount| ReturnEntry {
            credit: entry.credit_debit == "CRDT",
            reversal: entry.reversal,
            cents: amount.cents,
            fee: entry.charges.cents(),
            code: String::new(),
            seen: self.sighting(entry, &key(&identity)),
        });
        self.stray(&identity, Stray { is_return, entry: returned, ..Stray::new(amount, &words) });
    }
}

/// What the bank wrote, for the person who gets the case.
fn words_of(entry: &Entry, detail: &Detail) -> String {
    let amount = shown(entry.amount_of(detail).map(|(amount, _)| amount));
    let movement = movement(entry.credit_debit_of(detail), &amount, entry);
    let id = if names_payment(detail) { &*detail.end_to_end_id } else { "" };
    joined(&[&movement, id, &detail.return_code, &detail.words, &entry.words, &entry.bank_reference])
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
    let name = if entry.bank_reference.is_empty() { &*entry.words } else { &*entry.bank_reference };
    [name, &entry.credit_debit, amount, &entry.booked_on]
}
