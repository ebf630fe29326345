//! The files that come from the policy system and the reinsurers.

use super::{BOOK_BANK, Deed, Listed, Payer, People, Phase, iban_at};
use crate::{sheets::ImportOptions, simulation::outside::Outside};
use chrono::TimeDelta;

const COLUMNS: &str = "policy_id,holder,premium,starts_on,frequency,rail,iban,mandate_id,mandate_signed_on,\
                       stripe_customer,stripe_payment_method,email,product,street,town\n";

impl People {
    /// Some are sold to a holder who has one already, under the same mandate.
    pub fn sell_a_policy(&mut self, outside: &mut Outside) {
        let (id, ordinary) = (format!("P{}", self.book.len() + 1), self.phase == Phase::Ordinary);
        let days =
            if ordinary { outside.one_of([-200, -40, -10, 0, 10]) } else { 0 } + outside.dice.i64(0..20);
        let shared = outside.dice.choice(&self.book).filter(|_| outside.chance(35));
        let (payer, rail) = match shared {
            Some(other) => (other.payer.clone(), other.rail),
            None => {
                let signed_on = if outside.chance(5) { "2020-01-01" } else { "2026-05-01" };
                let (iban, method) = (
                    iban_at(BOOK_BANK, outside.dice.u32(..)),
                    outside.one_of(["pm_card", "pm_card", "pm_debit"]),
                );
                (Payer { mandate: id.clone(), signed_on, iban, method }, *outside.one_of(&self.rails))
            }
        };
        let rail = if self.has_a_bank() && outside.chance(15) { crate::rails::transfer::NAME } else { rail };
        self.book.push(Listed {
            id: id.parse().unwrap(),
            euros: outside.dice.u32(10..200),
            starts_on: outside.now.date_naive() + TimeDelta::days(days),
            frequency: outside.one_of(["monthly", "monthly", "quarterly"]),
            rail,
            may_change_rail: ordinary,
            payer,
            email: outside.one_of(["ada@example.com", "ada@example.com", "gone@example.com", ""]),
        });
    }

    pub fn import(&mut self) -> Deed {
        self.import_with(ImportOptions::default())
    }

    pub(super) fn import_with(&mut self, options: ImportOptions) -> Deed {
        let line = |Listed { id, euros, starts_on, frequency, rail, payer, email, .. }: &Listed| {
            let Payer { mandate, signed_on, iban, method } = payer;
            let address = if id.as_str().ends_with(['2', '5']) { "," } else { "1 Sample Street,Exampleton" };
            let product = ["Pet", "Motor", "Home"][id.as_str()[1..].parse::<usize>().unwrap() % 3];
            format!(
                "{id},Ada Example,{euros}.00,{starts_on},{frequency},{rail},{iban},M-{mandate},{signed_on},cus_{mandate},{method}_{mandate},{email},{product},{address}\n"
            )
        };
        self.serial += 1;
        let (office, path) = (self.office.clone(), self.folder.join(format!("book-{}.csv", self.serial)));
        std::fs::write(&path, self.book.iter().map(line).fold(COLUMNS.to_owned(), |all, line| all + &line))
            .unwrap();
        Box::pin(async move {
            let report = office.import_policies(&path, &options, &|_, _| ()).await?;
            // The book has not heard of an account that a person put on a mandate.
            let mut faults = report.refused.faults.iter().map(|fault| format!("{fault:?}"));
            assert!(faults.all(|fault| fault.contains("mandate")), "{:?}", report.refused);
            Ok(())
        })
    }

    /// The first treaties know no Pet, and end for Home in June. Later ones change the past, and may map Pet.
    pub fn import_treaties(&mut self) -> Deed {
        self.serial += 1;
        let mut text = "product,reinsurer,share_percent,commission_percent,from,until\n\
            Motor,Example Re,33.3333,20,2027-01-01,\nHome,retained,100,,2027-01-01,2027-06-30\n"
            .to_owned();
        if std::mem::replace(&mut self.has_treaties, true) {
            let (share, product) = (10 + self.serial % 50, ["Pet", "Home"][self.serial as usize % 2]);
            text +=
                &format!("Motor,Sample Re,{share},15,2027-02-15,\n{product},Sample Re,100,,2027-01-02,\n");
        }
        let (office, path) = (self.office.clone(), self.folder.join(format!("treaties-{}.csv", self.serial)));
        std::fs::write(&path, text).unwrap();
        Box::pin(async move {
            assert_eq!(office.import_treaties(&path, &ImportOptions::default()).await?.refused.count, 0);
            Ok(())
        })
    }

    pub(super) fn change_the_book(&mut self, index: usize, outside: &mut Outside) -> Deed {
        let (listed, ordinary) = (&mut self.book[index], self.phase == Phase::Ordinary);
        match outside.dice.u32(..5) {
            0 if ordinary => listed.euros += 1,
            1 if ordinary => listed.frequency = outside.one_of(["monthly", "quarterly"]),
            2 | 3 if listed.may_change_rail => {
                (listed.rail, listed.may_change_rail) = (*outside.one_of(&self.rails), ordinary)
            }
            _ => {
                let (mandate, iban) =
                    (listed.payer.mandate.clone(), iban_at(BOOK_BANK, outside.dice.u32(..)));
                let sharing = self.book.iter_mut().filter(|other| other.payer.mandate == mandate);
                sharing.for_each(|other| other.payer.iban = iban.clone());
            }
        }
        self.import()
    }
}
