//! Plays the bank's client in a rehearsal: it empties the outbox, and fills the inbox as the clock moves.

use super::folders::{at, create, files_in, move_file, name_of};
use crate::{
    domain::CREDITOR_IBAN,
    machine::Machine,
    payments::{
        Moment,
        bank::{
            self, Booking, Reply,
            book::{Balance, Statement},
            lines::Remittance,
        },
    },
};
use engine::{Currency, Date, Error, Money, Result, add_business_days, is_business_day, local_time};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    fs::{self, File},
    path::{Path, PathBuf},
};

const STATEMENT_HOUR: u32 = 18;

/// Pending replies wait here, each named by the time at which it is due.
pub(super) fn vault(machine: &Machine) -> PathBuf {
    machine.data_dir().join("rehearsal-bank")
}

/// The pretend account, as of its latest statement.
#[derive(Default, Serialize, Deserialize)]
struct Account {
    number: i64,
    cents: i64,
    day: Option<Date>,
    to_book: Vec<Booking>,
}

impl Account {
    /// Workers that share the folder take turns.
    fn change(vault: &Path, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        create(vault)?;
        let (lock, path, draft) = (vault.join(".lock"), vault.join(".account"), vault.join(".account-draft"));
        let _turn = at(&lock, File::create(&lock).and_then(|file| file.lock().map(|()| file)))?;
        let before = if path.exists() { Some(at(&path, fs::read(&path))?) } else { None };
        let read = before.as_deref().map(serde_json::from_slice).transpose();
        let mut account: Self = read.map_err(|cause| Error::file(&path, cause))?.unwrap_or_default();
        change(&mut account)?;
        let after = serde_json::to_vec(&account).expect("it is plain data");
        if before.as_ref() == Some(&after) {
            return Ok(());
        }
        at(&path, fs::write(&draft, after).and_then(|()| fs::rename(&draft, &path)))
    }

    /// One for each day with bookings, and one for the latest business day, so that a clock that leaps gets few.
    fn statements(&mut self, moment: &Moment) -> Vec<Reply> {
        let (today, evening) =
            (moment.settings.day(moment.now), |day| local_time(moment.settings.zone, day, STATEMENT_HOUR));
        let latest = if is_business_day(today) && evening(today) <= moment.now {
            today
        } else {
            add_business_days(today, -1)
        };
        let mut days: BTreeSet<Date> =
            self.to_book.iter().map(|it| it.on).filter(|day| *day <= latest).collect();
        days.extend((self.day.is_some() || !days.is_empty()).then_some(latest));
        let mut replies = Vec::new();
        for on in days.split_off(&self.day.and_then(|day| day.succ_opt()).unwrap_or(Date::MIN)) {
            let bookings: Vec<Booking> = self.to_book.extract_if(.., |it| it.on <= on).collect();
            let balance = |cents| Some(Balance { on, amount: Money::eur(cents) });
            let opening = balance(self.cents);
            self.cents += bookings.iter().map(|it| it.cents).sum::<i64>();
            (self.number, self.day) = (self.number + 1, Some(on));
            let statement = Statement {
                account: moment.settings.text(&CREDITOR_IBAN).into(),
                currency: Currency::EUR,
                is_final: true,
                number: Some(self.number),
                opening,
                closing: balance(self.cents),
                first_day: None,
            };
            replies.push((bank::format().rehearsal_statement)(&statement, &bookings, evening(on)));
        }
        replies
    }
}

fn hold(vault: &Path, replies: Vec<Reply>) -> Result<()> {
    for reply in replies {
        let draft = vault.join(format!(".{}", reply.name));
        at(&draft, fs::write(&draft, reply.text))?;
        move_file(&draft, &vault.join(format!("{}_{}", reply.at.timestamp(), reply.name)))?;
    }
    Ok(())
}

pub(super) fn play_bank_client(outbox: &Path, vault: &Path, inbox: &Path, moment: &Moment) -> Result<()> {
    Account::change(vault, |account| {
        for path in files_in(outbox)? {
            let answer =
                fs::read(&path).ok().and_then(|file| (bank::format().rehearsal_replies)(&file, moment));
            let Some((replies, bookings)) = answer else { continue };
            hold(vault, replies)?;
            account.to_book.extend(bookings);
            _ = fs::remove_file(path);
        }
        hold(vault, account.statements(moment))?;
        for path in files_in(vault)? {
            if let Some((due, name)) = name_of(&path).split_once('_')
                && due.parse().is_ok_and(|due: i64| due <= moment.now.timestamp())
            {
                move_file(&path, &inbox.join(name))?;
            }
        }
        Ok(())
    })
}

/// Somebody transfers money to the pretend account. It is booked on the next business day.
pub(super) fn send_transfer(vault: &Path, from: &Remittance, amount: Money, today: Date) -> Result<()> {
    let booking = (bank::format().rehearsal_transfer)(from, amount, add_business_days(today, 1));
    Account::change(vault, |account| {
        account.to_book.push(booking);
        Ok(())
    })
}
