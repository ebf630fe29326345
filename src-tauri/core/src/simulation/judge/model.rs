//! The design's rules once more, over event names and JSON. Each decision in the log must be allowed where it stands.

use super::{Entry, Verdict, number, require, text};
use crate::views::lists::RowView;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Policy {
    cents: i64,
    starts_in: i32,
    every_months: i32,
    /// Its rhythm then follows from what was billed, so only overlaps are judged.
    changed_frequency: bool,
    rail: String,
    lapsed: bool,
    pub held: bool,
    ending: bool,
    /// A bank has said that its holder has died.
    died: bool,
    pub cancelled: bool,
    /// The first day of each premium.
    covers: Vec<String>,
    /// Instalments that an admin was asked about.
    passed_over: i64,
}

impl Policy {
    fn is_in_force(&self) -> bool {
        !self.lapsed && !self.cancelled
    }

    fn has_instalment(&self, period: &str) -> bool {
        let age = month_number(period) - self.starts_in;
        age >= 0 && age % self.every_months == 0
    }

    fn must_be_billed(&self, period: &str) -> bool {
        self.is_in_force() && !self.ending && !self.changed_frequency && self.has_instalment(period)
    }

    fn take_terms(&mut self, terms: &Value) {
        let every_months = if terms["frequency"] == "monthly" { 1 } else { 3 };
        self.changed_frequency |= self.every_months != 0 && self.every_months != every_months;
        (self.cents, self.every_months) = (number(&terms["premiumCents"]), every_months);
        self.starts_in = month_number(&text(&terms["startsOn"]));
        self.rail = terms["rail"].as_str().unwrap_or_default().into();
    }
}

/// A premium or a payout. Times are RFC 3339 in UTC, which sorts as text.
#[derive(Default)]
pub struct Debt {
    pub policy: String,
    pub cents: i64,
    /// Each amount that it has stood at.
    pub amounts: BTreeSet<i64>,
    pub gives_back: Option<String>,
    pub corrected: bool,
    pub came_back: bool,
    /// The largest payment on record, even if it has come back.
    pub most_paid_cents: i64,
    /// Attempts that were paid and have not come back.
    pub paid: BTreeSet<i64>,
    /// The event that closed it.
    pub closed: Option<String>,
    traced: bool,
    due_at: String,
    not_before: String,
    in_flight: Option<i64>,
    with_a_person: bool,
    tries: i32,
}

impl Debt {
    pub fn was_settled_by_hand(&self) -> bool {
        self.closed.as_deref().is_some_and(|how| how.ends_with("SettledElsewhere"))
    }

    fn may_be_requested(&self, id: &str, data: &Value) -> Verdict {
        let at = text(&data["at"]);
        require(self.in_flight.is_none(), id, "was twice in flight")?;
        require(
            self.paid.is_empty() && self.closed.is_none(),
            id,
            "was requested after it was paid or closed",
        )?;
        require(!self.with_a_person && self.tries < 3, id, "got a call that no person asked for")?;
        require(at >= self.not_before, id, "was requested before its wait was over")?;
        require(at >= self.due_at || data["rail"] == "sepa", id, "was requested before it was due")?;
        require(number(&data["amountCents"]) == self.cents, id, "was requested for another amount")
    }

    fn read(&mut self, name: &str, data: &Value) {
        let attempt = number(&data["attempt"]);
        let step =
            ["PremiumCollection", "Premium", "Payout"].iter().find_map(|family| name.strip_prefix(family));
        match step.unwrap_or_default() {
            "Requested" | "Recovered" => (self.in_flight, self.tries) = (Some(attempt), self.tries + 1),
            "GivenBack" => {
                (self.in_flight, self.tries) = (None, self.tries - 1);
                // It was with a person for the bank's silence, and the bank never had it.
                self.with_a_person &= data["reason"]["code"] != "file_withdrawn";
            }
            "Collected" | "Paid" => {
                self.paid.insert(attempt);
                self.most_paid_cents = self.most_paid_cents.max(number(&data["amountCents"]));
                self.in_flight = self.in_flight.filter(|open| *open != attempt);
            }
            "AttemptFailed" | "Rejected" | "Returned" => {
                self.came_back |= self.paid.remove(&attempt);
                self.in_flight = self.in_flight.filter(|open| *open != attempt);
                if let Some(retry_at) = data["retryAt"].as_str() {
                    (self.in_flight, self.with_a_person, self.not_before) = (None, false, retry_at.into());
                }
            }
            "Escalated" => (self.in_flight, self.with_a_person) = (None, true),
            "Retried" => (self.with_a_person, self.tries, self.not_before) = (false, 0, String::new()),
            "Approved" | "Blocked" => self.with_a_person = false,
            "Postponed" | "AwaitsNotice" => self.not_before = text(&data["until"]),
            "Adjusted" => {
                self.cents = number(&data["amount"]["cents"]);
                self.amounts.insert(self.cents);
            }
            "Traced" => self.traced = true,
            "AccountCorrected" => self.corrected = true,
            "SettledElsewhere" | "WrittenOff" | "Withdrawn" => self.closed = Some(name.into()),
            _ if name == "ReceiptPayBackWithdrawn" => self.closed = Some(name.into()),
            _ => {}
        }
    }
}

#[derive(Default)]
pub struct Model {
    pub policies: BTreeMap<String, Policy>,
    pub debts: BTreeMap<String, Debt>,
    /// What a case about money that does not add up was opened on.
    pub doubted: BTreeSet<String>,
    /// Instalments of policies that came after their run, refunds and notices, until something is decided about them.
    pub unanswered: BTreeSet<String>,
    /// For each run that has started, the policies that it has yet to bill.
    runs: BTreeMap<String, BTreeSet<String>>,
    billed: BTreeSet<String>,
    /// The latest period whose run a restore may have taken away. Such a run bills what it may have billed then.
    lost_through: String,
    /// Policies of which a restore took away something that changes what a run asks for.
    lost_amounts: BTreeSet<String>,
    /// An admin has said that bank files went out in the time that was lost.
    lost_bank_files: bool,
}

fn month_number(date: &str) -> i32 {
    date[..4].parse::<i32>().unwrap() * 12 + date[5..7].parse::<i32>().unwrap()
}

impl Model {
    pub fn new(lost: &[Entry]) -> Self {
        // Whatever changes the balance goes into the next premium, as a receipt that a person placed or undid does.
        let names = ["PolicyPremiumChanged", "ChargeAdded", "CreditAdded", "CoverCharged"];
        let changes = lost.iter().filter(|entry| {
            names.contains(&entry.name.as_str()) || (entry.name == "ReceiptCredited" && entry.by.is_some())
        });
        Self { lost_amounts: changes.map(|entry| entry.id.clone()).collect(), ..Self::default() }
    }

    pub fn read(&mut self, id: &str, name: &str, data: &Value) -> Verdict {
        if matches!(name, "PolicyJoinedLate" | "InstalmentLeftOut") {
            self.is_passed_over(id, data)?;
        }
        match name {
            "CollectionRunStarted" => {
                let due = self.policies.iter().filter(|(_, policy)| policy.must_be_billed(id));
                let first = self.runs.insert(id.into(), due.map(|(id, _)| id.clone()).collect()).is_none();
                require(first, id, "started twice")?;
            }
            "CollectionRunBilled" => {
                require(self.runs[id].is_empty(), id, "left out a policy that was due")?;
                self.billed.insert(id.into());
            }
            "StoreWentBack" | "BankFilesConfirmed" => self.restored(name, data),
            "PremiumFellDue" => self.falls_due(id, data)?,
            "CoolingOffRefundIssued"
            | "CoolingOffRefundStated"
            | "PremiumPayBackOrdered"
            | "ReceiptPayBackOrdered"
            | "ClaimApproved" => {
                let gives_back =
                    data["premium"].as_str().map(|tag| format!("collection-{}-{}", &tag[19..], &tag[11..18]));
                self.open(id, text(&data["policy"]), gives_back, data)?;
            }
            // This case comes before it is known whether anything is amiss, so it excuses nothing.
            "DiscrepancyFound" if data["reason"]["code"] == "doubted_after_refund" => {}
            "DiscrepancyFound" => {
                let about = text(&data["about"]);
                self.doubted.insert(match about.strip_prefix("collection:") {
                    Some(rest) => format!("collection-{}-{}", &rest[8..], &rest[..7]),
                    None => about.replacen(':', "-", 1),
                });
            }
            "CaseSettledElsewhere" | "CaseWrittenOff" if id.starts_with("credit-") => {
                _ = self.unanswered.remove(id)
            }
            "ArrivalNotBilled"
            | "DifferencesCleared"
            | "CreditSettled"
            | "CoolingOffRefundCompleted"
            | "CoolingOffNothingToRefund" => _ = self.unanswered.remove(id),
            "PolicyJoinedLate"
            | "InstalmentLeftOut"
            | "InstalmentListedAgain"
            | "DifferencesListed"
            | "CreditAwaitsRefund"
            | "FirstPremiumOwed"
            | "NoticeFellDue"
            | "NoticeFellDueAgain"
            | "NoticeBounced"
            | "ArrearsCameBack" => _ = self.unanswered.insert(id.into()),
            "NoticeRequested" => require(self.unanswered.contains(id), id, "was sent again")?,
            "NoticeSent" | "NoticePosted" if data["deadline"].is_object() => {}
            "NoticeSent" | "NoticePosted" | "NoticeWithdrawn" | "LapseDecided" => {
                _ = self.unanswered.remove(id)
            }
            "BillingFailed" | "RowStalled" => {
                require(data["code"] == "RailUnavailable", id, "broke its processor")?
            }
            _ if name.starts_with("Policy") => self.policy_changes(id, name, data),
            _ => {}
        }
        let Some(debt) = self.debts.get_mut(id) else { return Ok(()) };
        if name.ends_with("Requested") {
            debt.may_be_requested(id, data)?;
            let policy = self.policies.get(&debt.policy);
            let stopped = name.starts_with("Premium") && policy.is_some_and(|it| it.held || it.cancelled);
            require(!stopped, id, "was requested on hold or after a cancellation")?;
        }
        debt.read(name, data);
        Ok(())
    }

    fn restored(&mut self, name: &str, data: &Value) {
        match name {
            "StoreWentBack" => self.lost_through = text(&data["through"]),
            _ => self.lost_bank_files = data["wentOut"] == true,
        }
    }

    fn open(&mut self, id: &str, policy: String, gives_back: Option<String>, data: &Value) -> Verdict {
        let (cents, due_at) = (number(&data["amountCents"]), text(&data["dueAt"]));
        // The rest of a refund goes where the refund would have gone, also to an account that a person gave it.
        let replaced = id.strip_suffix("-rest").and_then(|first| self.debts.get(first));
        // After a death, a credit goes to the estate's account, which a person gives with the order.
        let to_the_estate = id.starts_with("payout-credit-")
            && data["account"].is_null()
            && self.policies.get(&policy).is_some_and(|it| it.died);
        let corrected = to_the_estate || replaced.is_some_and(|first| first.corrected);
        let debt =
            Debt { policy, gives_back, corrected, cents, amounts: [cents].into(), due_at, ..Debt::default() };
        require(self.debts.insert(id.into(), debt).is_none(), id, "was opened twice")
    }

    fn is_passed_over(&mut self, id: &str, data: &Value) -> Verdict {
        let (policy, period) = (&id["collection-".len()..id.len() - 8], &id[id.len() - 7..]);
        self.policies.get_mut(policy).expect("only a policy has instalments").passed_over += 1;
        // The run cannot know what such a policy owes, so it lists the instalment for an admin.
        if data["termsLost"] == true && self.lost_amounts.contains(policy) {
            self.runs.get_mut(period).ok_or(format!("{id} was listed before its run"))?.remove(policy);
        }
        Ok(())
    }

    fn falls_due(&mut self, id: &str, data: &Value) -> Verdict {
        let (policy_id, period) = (&id["collection-".len()..id.len() - 8], &id[id.len() - 7..]);
        self.open(id, policy_id.into(), None, data)?;
        let policy = self.policies.get_mut(policy_id).expect("only a policy is billed");
        let from = text(&data["cover"]["from"]);
        let in_force = policy.is_in_force() || period <= self.lost_through.as_str();
        let due = in_force && (policy.changed_frequency || policy.has_instalment(period));
        // Amounts and days are judged with the policy's account.
        if !data["cover"].is_null() {
            require(due && from.starts_with(period), id, "was billed although it was not due")?;
            policy.covers.push(from);
        }
        self.unanswered.remove(id);
        self.runs.get_mut(period).ok_or(format!("{id} was billed before its run"))?.remove(policy_id);
        Ok(())
    }

    fn policy_changes(&mut self, id: &str, name: &str, data: &Value) {
        let policy = self.policies.entry(id.into()).or_default();
        match name {
            "PolicyIssued" | "PolicyTermsChanged" => policy.take_terms(&data["terms"]),
            "PolicyPremiumChanged" => policy.cents = number(&data["premiumCents"]),
            "PolicyLapsed" | "PolicyReinstated" => policy.lapsed = name == "PolicyLapsed",
            "PolicyHeld" | "PolicyReleased" => policy.held = name == "PolicyHeld",
            "PolicyEnded" => policy.ending = true,
            "PolicyPaymentStopped" | "PolicyPaymentResumed" => {
                policy.died = data["reason"]["code"] == "holder_deceased"
            }
            "PolicyCancelledInCoolingOff" => {
                policy.cancelled = true;
                self.unanswered.insert(id.into());
            }
            _ => {}
        }
        for (_, to_bill) in self.runs.iter_mut().filter(|(period, _)| !policy.must_be_billed(period)) {
            to_bill.remove(id);
        }
        let missed = self
            .runs
            .keys()
            .next_back()
            .filter(|latest| name == "PolicyIssued" && policy.must_be_billed(latest));
        self.unanswered.extend(missed.map(|period| format!("collection-{id}-{period}")));
    }

    /// Whether a premium could be in a bank file that a restore took away, and nobody has been asked about it.
    pub fn may_be_in_a_lost_file(&self, id: &str) -> bool {
        self.lost_bank_files
            && self.debts.get(id).is_some_and(|debt| !debt.traced)
            && self.may_have_left_in_the_gap(id)
    }

    /// Whether a premium that may have left in a gap is on another rail than its policy.
    pub fn is_at_an_earlier_rail(&self, premium: &RowView) -> bool {
        let policy = premium.policy.as_ref().map(|id| &self.policies[id.as_str()]);
        policy.zip(premium.rail).is_some_and(|(policy, rail)| policy.rail != rail.as_str())
            && self.may_have_left_in_the_gap(&premium.id)
    }

    pub fn may_have_left_in_the_gap(&self, id: &str) -> bool {
        self.lost_through.as_str() >= &id[id.len() - 7..]
    }

    /// Instalments that Owed never billed may have been paid before it had the policy.
    pub fn paid_outside_at_most(&self, id: &str) -> i64 {
        let policy = &self.policies[id];
        let first_billed = policy.covers.iter().map(|from| month_number(from)).min();
        let months = (first_billed.unwrap_or(month_number("2028-01")) - policy.starts_in).max(0);
        (i64::from(months) + policy.passed_over) * policy.cents
    }

    pub fn is_billed_through(&self, last: &str) -> Verdict {
        let mut periods =
            (1..=12).map(|month| format!("2027-{month:02}")).filter(|period| period.as_str() <= last);
        periods.try_for_each(|period| require(self.billed.contains(&period), &period, "was never billed"))
    }
}
