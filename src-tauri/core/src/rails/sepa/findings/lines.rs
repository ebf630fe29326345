//! Every booked entry on the insurer's account, as lines that add up to it to the cent.

use super::Sieve;
use crate::{
    payments::bank::{
        book::Statement,
        findings::Finding,
        lines::{Line, LineKind, Remittance, View},
    },
    rails::sepa::read::{Amount, Detail, Entry, Section, is_placeholder},
};
use engine::{Currency, Date, Money};

/// Whose an entry or detail is, as far as the file tells.
#[derive(Clone, PartialEq)]
pub(super) enum Claim {
    Ours,
    /// Matching finds out, and if so makes a bank case with this key.
    Perhaps(String),
    Theirs,
}

impl Claim {
    pub fn of(finding: Option<&Finding>) -> Self {
        match finding {
            None => Self::Theirs,
            Some(Finding::Unnamed(unnamed)) if !unnamed.is_return => {
                Self::Perhaps(format!("{}-1", unnamed.key))
            }
            Some(_) => Self::Ours,
        }
    }
}

fn signed(amount: Option<Amount>, direction: &str) -> Option<Money> {
    let money = amount?.money()?;
    Some(Money { cents: if direction == "DBIT" { -money.cents } else { money.cents }, ..money })
}

fn remittance(entry: &Entry, detail: Option<&Detail>) -> Remittance {
    let Some(detail) = detail else {
        return Remittance { remark: entry.words.clone(), ..Remittance::default() };
    };
    // A reversal keeps the parties of the entry that it takes back.
    let party = if (entry.credit_debit_of(detail) == "CRDT") != entry.reversal {
        &detail.debtor
    } else {
        &detail.creditor
    };
    Remittance {
        name: party.name.to_string(),
        iban: party.iban.to_string(),
        text: detail.purpose.clone(),
        end_to_end_id: Some(&*detail.end_to_end_id)
            .filter(|id| !is_placeholder(id))
            .unwrap_or_default()
            .into(),
        remark: if detail.remark.is_empty() { &entry.words } else { &detail.remark }.clone(),
    }
}

impl Sieve {
    /// A file that names no IBAN is taken to be of the account that is in use.
    pub(super) fn own_account(&self, iban: &str) -> Option<&String> {
        self.accounts.iter().rfind(|ours| !ours.is_empty() && (iban.is_empty() || *ours == iban))
    }

    /// Says whether any of it is money coming in that is no payment of ours.
    pub(super) fn lines(&mut self, entry: &Entry, claims: &[Claim]) -> bool {
        let (Some(_), Some(whole)) =
            (self.own_account(&entry.account_iban), signed(entry.amount, &entry.credit_debit))
        else {
            return false;
        };
        let before = self.sifted.lines.len();
        if claims.iter().all(|claim| *claim == Claim::Ours)
            || entry.details.is_empty()
            || entry.has_lone_detail()
        {
            self.line(entry, entry.details.first(), whole, claims.first().unwrap_or(&Claim::Theirs));
        } else {
            let (mut ours, mut rest) = (0_i64, whole.cents);
            for (detail, claim) in entry.details.iter().zip(claims) {
                let amount = signed(entry.amount_of(detail).map(|it| it.0), entry.credit_debit_of(detail));
                let Some(amount) = amount.filter(|it| it.currency == whole.currency) else { continue };
                rest = rest.saturating_sub(amount.cents);
                match claim {
                    Claim::Ours => ours = ours.saturating_add(amount.cents),
                    _ => self.line(entry, Some(detail), amount, claim),
                }
            }
            self.line(entry, entry.details.first(), Money { cents: ours, ..whole }, &Claim::Ours);
            // Charges, or details that the bank left out or gave no amount for.
            self.line(entry, None, Money { cents: rest, ..whole }, &Claim::Theirs);
        }
        self.sifted.lines[before..].iter().any(|line| line.amount.cents > 0 && line.kind != LineKind::Ours)
    }

    fn line(&mut self, entry: &Entry, detail: Option<&Detail>, amount: Money, claim: &Claim) {
        let booked_on = entry.booked_on.parse().or_else(|_| entry.valued_on.parse()).ok();
        let is_like = |line: &&mut Line| {
            (line.kind, line.booked_on, line.amount.currency) == (LineKind::Ours, booked_on, amount.currency)
                && line.amount.cents.signum() == amount.cents.signum()
        };
        // A statement has all of its day, so a million debits that it books one by one need only one line.
        let recent = self.sifted.lines[self.section_start..].iter_mut().rev().take(2);
        if let Some(sum) =
            recent.filter(|_| *claim == Claim::Ours && entry.view == View::Statement).find(is_like)
        {
            sum.amount.cents = sum.amount.cents.saturating_add(amount.cents);
            return;
        }
        let mut remittance = remittance(entry, detail);
        let is_a_sum = entry.details.len() > 1 || entry.batches.iter().any(|batch| batch.count > Some(1));
        let kind = match remittance.is_bare() {
            _ if *claim == Claim::Ours => LineKind::Ours,
            true if is_a_sum && detail.is_none() => LineKind::Sum,
            true => LineKind::Bare,
            false => LineKind::Detailed,
        };
        if kind == LineKind::Ours {
            let batch = entry.batches.first().map_or("", |batch| &batch.id);
            let mandate = detail.map_or("", |detail| &detail.mandate_id);
            let text = crate::payments::bank::findings::key(&[batch, &remittance.end_to_end_id, mandate]);
            remittance = Remittance { text, ..Remittance::default() };
        }
        let line = Line {
            section: self.sections,
            view: entry.view,
            account: self.own_account(&entry.account_iban).cloned().unwrap_or_default(),
            opening_cents: None,
            booked_on,
            // A statement may show a batch as one sum, so its transfers cannot wait for that.
            is_undated: !is_a_sum && entry.booked_on.parse::<Date>().is_err(),
            amount,
            kind,
            is_reversal: entry.reversal,
            reference: entry.bank_reference.to_string(),
            remittance,
            perhaps_ours: if let Claim::Perhaps(key) = claim { Some(key.clone()) } else { None },
        };
        self.sifted.lines.extend((amount.cents != 0).then_some(line));
    }

    pub(super) fn section(&mut self, section: &Section) {
        let Section { view, number, opening, closing, .. } = *section;
        let account = self.own_account(&section.account_iban).cloned();
        let lines = &mut self.sifted.lines[self.section_start..];
        lines.iter_mut().for_each(|line| line.booked_on = line.booked_on.or(closing.map(|it| it.on)));
        let first_day = lines.iter().filter_map(|line| line.booked_on).min();
        if lines.iter().all(|line| line.booked_on == first_day) {
            lines.iter_mut().for_each(|line| line.opening_cents = opening.map(|it| it.amount.cents));
        }
        let amount = closing.or(opening).map(|it| it.amount).or(lines.first().map(|line| line.amount));
        let currency = amount.map(|it| it.currency).or(section.currency).unwrap_or(Currency::EUR);
        let says_anything = number.is_some() || closing.or(opening).is_some();
        self.sifted.statements.extend(account.filter(|_| says_anything).map(|account| Statement {
            account,
            currency,
            is_final: view == View::Statement,
            number,
            opening,
            closing,
            first_day,
        }));
        (self.sections, self.section_start) = (self.sections + 1, self.sifted.lines.len());
    }
}
