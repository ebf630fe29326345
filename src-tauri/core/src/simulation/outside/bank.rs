//! A bank that pays whatever file it is given, however often, and whose answers come late, twice and out of order.

use super::{DAY, Fate, HOUR, Happening, Outside, Payment};
use crate::{domain::SubjectIds, payments::Order};
use engine::Money;
use owed_testkit::bank::{
    SentFile, detail, empty_outbox, entry, notification, numbered_statement, referenced, report, transfer,
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

pub struct Bank {
    data_dir: PathBuf,
    /// What each end-to-end id stands for, which a bank does not know and the judge must.
    orders: BTreeMap<String, Order>,
    pub(super) payments: Vec<Payment>,
    /// The ids of the files that it was given.
    pub files_lodged: Vec<String>,
    files_written: Vec<String>,
    /// What the insurer's account really holds.
    pub balance_cents: i64,
    /// All that has come in by transfer.
    pub transferred_cents: i64,
    /// The number and closing balance of the latest statement, and the entries since.
    statement: (u32, i64),
    entries: Vec<String>,
}

const OPENING_CENTS: i64 = 1_000_000;

impl Bank {
    pub fn new(data_dir: &Path) -> Self {
        let (orders, payments, files_lodged, files_written) = Default::default();
        Self {
            data_dir: data_dir.into(),
            orders,
            payments,
            files_lodged,
            files_written,
            balance_cents: OPENING_CENTS,
            transferred_cents: 0,
            statement: (0, OPENING_CENTS),
            entries: Vec::new(),
        }
    }

    pub fn learn(&mut self, reference: &str, order: &Order) {
        self.orders.insert(reference.into(), order.clone());
    }

    /// Whether a collection or payout was in any file that it was given.
    pub fn has_seen(&self, id: &str) -> bool {
        self.payments.iter().any(|payment| payment.key == id)
    }
}

/// A payment in a file: its place among the bank's payments, and its end-to-end id.
type Item = (usize, String);

impl Outside {
    /// Says whether there was anything to take.
    pub fn empty_the_outbox(&mut self) -> bool {
        let mut files = empty_outbox(&self.bank.data_dir.join("outbox"));
        files.sort_by_key(|file| self.bank.orders[file.first("EndToEndId")].request);
        files.iter().for_each(|file| self.lodge(file.clone()));
        !files.is_empty()
    }

    fn lodge(&mut self, file: SentFile) {
        self.bank.files_lodged.push(file.first("MsgId").into());
        let (mut items, mut rejected) = (Vec::new(), Vec::new());
        let lost = self.goes_wrong() && self.chance(20);
        for id in file.all("EndToEndId") {
            let order = self.bank.orders[id].clone();
            let is_rejected = !lost && self.goes_wrong() && self.chance(40);
            let standing = if lost || is_rejected { Fate::Gone } else { Fate::Undecided };
            let iban = order.person.iban.as_ref().map(|iban| iban.as_str().into());
            match standing {
                Fate::Undecided => items.push((self.bank.payments.len(), id.to_owned())),
                _ => rejected.push((id, self.one_of(["AC01", "MS03", "AB05"]))),
            }
            self.bank.payments.push(Payment {
                key: order.subject.id(),
                cents: order.amount.cents,
                iban,
                standing,
            });
        }
        if lost {
            return;
        }
        let named = rejected.iter().map(|(id, code)| {
            format!(
                "<TxInfAndSts><OrgnlEndToEndId>{id}</OrgnlEndToEndId><TxSts>RJCT</TxSts>\
                 <StsRsnInf><Rsn><Cd>{code}</Cd></Rsn></StsRsnInf></TxInfAndSts>"
            )
        });
        if !rejected.is_empty() || self.chance(30) {
            let report = file.report(if rejected.is_empty() { "ACCP" } else { "PART" }, "", &[]);
            self.bank_says(
                report.replace("</OrgnlPmtInfAndSts>", &(named.collect::<String>() + "</OrgnlPmtInfAndSts>")),
            );
        }
        if !items.is_empty() {
            self.within(4 * DAY, move |outside| outside.book(&file, items));
        }
    }

    /// As one net sum, or payment by payment.
    fn book(&mut self, file: &SentFile, items: Vec<Item>) {
        let debits = file.first("PmtMtd") == "DD";
        let (forth, back, sign) = if debits { ("CRDT", "DBIT", 1) } else { ("DBIT", "CRDT", -1) };
        let (mut entries, mut sum) = (Vec::new(), 0);
        for (index, id) in items.iter().cloned() {
            let payment = &mut self.bank.payments[index];
            let amount = Money::eur(payment.cents).decimal();
            (payment.standing, sum) = (Fate::Moved, sum + payment.cents);
            entries.push(entry(&amount, forth, &detail(&id, "")));
            if self.goes_wrong() && self.chance(60) {
                let code = if debits {
                    self.one_of(["AM04", "AM04", "MS03", "MD06", "AC04", "MD01", "MD07"])
                } else {
                    "AC04"
                };
                let most = self.one_of([0, 5 * DAY, 50 * DAY]);
                self.within(most, move |outside| {
                    outside.bank.payments[index].standing = Fate::Gone;
                    let returned = outside.enter(
                        &entry(&amount, back, &detail(&id, code)),
                        -sign * outside.bank.payments[index].cents,
                    );
                    outside.bank_says(notification(&[returned]));
                });
            }
        }
        if self.chance(50) {
            entries = vec![file.sum(&Money::eur(sum).decimal(), items.len())];
        }
        self.enter(&entries.concat(), sign * sum);
    }

    /// Books entries today, for the next statement.
    fn enter(&mut self, entries: &str, cents: i64) -> String {
        if self.bank.entries.is_empty() {
            self.within(6 * HOUR, Self::write_a_statement);
        }
        let dated = entries.replace("2027-01-06", &self.now.date_naive().to_string());
        self.bank.entries.push(dated.clone());
        self.bank.balance_cents += cents;
        dated
    }

    /// Now and then one goes missing, until somebody fetches it weeks later.
    fn write_a_statement(&mut self) {
        let ((number, opening), closing) = (self.bank.statement, self.bank.balance_cents);
        self.bank.statement = (number + 1, closing);
        // The entries have their days already.
        let xml = numbered_statement(number + 1, &self.now.date_naive().to_string(), [opening, closing], &[]);
        let xml = xml.replace("</Stmt>", &(std::mem::take(&mut self.bank.entries).concat() + "</Stmt>"));
        match self.goes_wrong() && self.chance(25) {
            true => self.within(30 * DAY, |outside| outside.bank_says(xml)),
            false => self.bank_says(xml),
        }
    }

    /// The payer's name says which policy they mean, for the judge. Some transfers show in a report or notification too.
    pub fn transfer(&mut self, policy: &str, iban: &str, cents: i64, text: &str) {
        let entry = transfer(&Money::eur(cents).decimal(), &format!("Payer of {policy}"), iban, text);
        let reference = format!("T{}", self.bank.transferred_cents);
        let entry = [self.enter(&referenced(&reference, &entry), cents)];
        self.bank.transferred_cents += cents;
        match self.dice.u32(..4) {
            0 => self.bank_says(notification(&entry)),
            1 => self.bank_says(report(&entry)),
            _ => {}
        }
    }

    /// A second copy has other bytes, as when one movement is in a notification and again in the statement.
    fn bank_says(&mut self, xml: String) {
        for (copy, delay) in self.delays().into_iter().enumerate() {
            let xml = xml.clone() + &"\n".repeat(copy % 2);
            self.plan(delay, Happening::AtTheProvider(Box::new(|outside| outside.put_in_the_inbox(xml))));
        }
    }

    fn put_in_the_inbox(&mut self, xml: String) {
        let inbox = self.bank.data_dir.join("inbox");
        std::fs::create_dir_all(&inbox).unwrap();
        std::fs::write(inbox.join(format!("{:05}.xml", self.bank.files_written.len())), &xml).unwrap();
        self.bank.files_written.push(xml);
        self.plan(0, Happening::News("bank-imports".into()));
    }

    /// After a restore, somebody fetches them from the bank's portal within these minutes.
    pub fn send_all_files_again(&mut self, minutes: i64) {
        let files = self.bank.files_written.clone();
        self.within(minutes, |outside| files.into_iter().for_each(|xml| outside.put_in_the_inbox(xml)));
    }
}
