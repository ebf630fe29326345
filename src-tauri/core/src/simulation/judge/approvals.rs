//! No payout that needs two people goes with one.

use super::{Entry, Verdict, number, require, text};
use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use std::collections::{BTreeMap, BTreeSet};

const LIMIT_CENTS: i64 = 500_000;
const LIMIT_DAYS: i64 = 30;
/// More than a few weeks, however those are counted.
const BACKDATED_DAYS: i64 = 42;

#[derive(Default)]
struct Payout {
    policy: String,
    /// Whoever asked for it or gave it another account.
    asked_by: BTreeSet<String>,
    /// Who approved it since then, and for which account and amount.
    approval: Option<(String, i64, i64)>,
    was_requested: bool,
    /// The attempt that has or may have moved money, with its account, amount and time.
    sent: Option<(i64, String, i64, DateTime<Utc>)>,
}

#[derive(Default)]
pub struct Approvals {
    /// The IBAN in each record, under the position of its event.
    accounts: BTreeMap<i64, String>,
    /// Who first entered each IBAN.
    entered_by: BTreeMap<String, Option<String>>,
    /// Policies whose cancellation was dated far back, and by whom.
    backdated: BTreeMap<String, String>,
    payouts: BTreeMap<String, Payout>,
}

impl Approvals {
    /// `is_typed` knows the accounts that no book has ever listed.
    pub fn read(&mut self, entry: &Entry, is_typed: fn(&str) -> bool) -> Verdict {
        let Entry { id, name, data, by, .. } = entry;
        if let Some(iban) = entry.person["iban"].as_str() {
            self.accounts.insert(entry.position, iban.into());
            self.entered_by.entry(iban.into()).or_insert(by.clone());
        }
        if name == "PolicyCancelledInCoolingOff" {
            let received_on: NaiveDate = text(&data["receivedOn"]).parse().unwrap();
            let late = (entry.at.date_naive() - received_on).num_days() > BACKDATED_DAYS;
            self.backdated.extend(by.clone().filter(|_| late).map(|by| (id.clone(), by)));
        }
        if name == "PayoutRequested" {
            self.may_leave(entry, is_typed)?;
        } else if !id.starts_with("payout-") {
            return Ok(());
        }
        let (payout, attempt) = (self.payouts.entry(id.clone()).or_default(), number(&data["attempt"]));
        match name.as_str() {
            "CoolingOffRefundIssued"
            | "CoolingOffRefundStated"
            | "PremiumPayBackOrdered"
            | "ReceiptPayBackOrdered"
            | "ClaimApproved" => {
                payout.policy = text(&data["policy"]);
                payout.asked_by.extend(by.clone());
            }
            "PayoutAccountCorrected" => payout.asked_by.extend(by.clone()),
            "PayoutApproved" => {
                payout.approval =
                    by.clone().map(|by| (by, number(&data["account"]), number(&data["amountCents"])))
            }
            "PayoutRequested" => {
                let iban = self.accounts[&number(&data["account"])].clone();
                payout.was_requested = true;
                payout.sent = Some((attempt, iban, number(&data["amountCents"]), entry.at));
            }
            "PayoutAttemptFailed"
            | "PayoutRejected"
            | "PayoutReturned"
            | "PayoutGivenBack"
            | "PayoutStatedNotPaid" => {
                payout.sent.take_if(|sent| sent.0 == attempt);
            }
            _ => {}
        }
        Ok(())
    }

    fn may_leave(&self, request: &Entry, is_typed: fn(&str) -> bool) -> Verdict {
        let (id, payout) = (&request.id, &self.payouts[&request.id]);
        let (account, cents) = (number(&request.data["account"]), number(&request.data["amountCents"]));
        let iban = &self.accounts[&account];
        let others =
            self.payouts.iter().filter(|(other, _)| *other != id).filter_map(|(_, it)| it.sent.as_ref());
        let recent =
            others.filter(|(_, to, _, at)| to == iban && request.at - *at < TimeDelta::days(LIMIT_DAYS));
        let backdated_by = self.backdated.get(&payout.policy).filter(|_| id.starts_with("payout-refund"));
        // Stripe gives back to the card that paid, whatever IBAN is on file.
        let typed = is_typed(iban) && request.data["rail"] != "stripe";
        let why = match () {
            _ if typed => "to an account that a person typed",
            _ if id.starts_with("payout-receipt") => "to a receipt's payer",
            _ if backdated_by.is_some() => "after a notice that was dated far back",
            _ if !payout.was_requested && cents + recent.map(|sent| sent.2).sum::<i64>() > LIMIT_CENTS => {
                "beyond the limit"
            }
            _ => return Ok(()),
        };
        let chose = self.entered_by[iban]
            .iter()
            .filter(|_| typed)
            .chain(backdated_by.filter(|_| !id.ends_with("-outside")));
        let had_a_hand: BTreeSet<&String> = payout.asked_by.iter().chain(chose).collect();
        let by_a_second_person = (payout.approval.as_ref())
            .is_some_and(|(by, to, sum)| (*to, *sum) == (account, cents) && !had_a_hand.contains(by));
        require(by_a_second_person, id, &format!("went {why} with one person"))
    }
}
