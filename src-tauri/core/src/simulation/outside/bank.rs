//! A bank that pays whatever file it is given, however often, and whose answers come late, twice and out of order.

use super::{DAY, Fate, Happening, Outside, Payment};
use crate::{domain::SubjectIds, payments::Order};
use engine::Money;
use owed_testkit::bank::{SentFile, detail, empty_outbox, entry, notification, statement};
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
}

impl Bank {
    pub fn new(data_dir: &Path) -> Self {
        let (orders, payments, files_lodged, files_written) = Default::default();
        Self { data_dir: data_dir.into(), orders, payments, files_lodged, files_written }
    }

    pub fn learn(&mut self, reference: &str, order: &Order) {
        self.orders.insert(reference.into(), order.clone());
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
        let (forth, back) = if debits { ("CRDT", "DBIT") } else { ("DBIT", "CRDT") };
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
                    outside.bank_says(notification(&[entry(&amount, back, &detail(&id, code))]));
                });
            }
        }
        if self.chance(50) {
            entries = vec![file.sum(&Money::eur(sum).decimal(), items.len())];
        }
        self.bank_says(statement(&entries));
    }

    /// A second copy has other bytes, as when one movement is in a notification and again in the statement.
    fn bank_says(&mut self, xml: String) {
        let xml = xml.replace("2027-01-06", &self.now.date_naive().to_string());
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
