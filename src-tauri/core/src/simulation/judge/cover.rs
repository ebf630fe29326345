//! Each day of cover is billed once at its own rate, waived, or on a list.

use super::{Verdict, days::Calendar, number, require, text};
use chrono::NaiveDate;
use serde_json::Value;
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

type Days = RangeInclusive<NaiveDate>;

fn date(value: &Value) -> Option<NaiveDate> {
    value.as_str().map(|text| text.parse().unwrap())
}

fn days(cover: &Value) -> Option<Days> {
    Some(date(&cover["from"])?..=date(&cover["to"])?)
}

fn months(frequency: &Value) -> u32 {
    if frequency == "monthly" { 1 } else { 3 }
}

struct Charge {
    id: String,
    days: Days,
    cents: i64,
    is_waived: bool,
    paid_back_cents: i64,
}

#[derive(Default)]
struct Account {
    calendar: Calendar,
    paid_until: Option<NaiveDate>,
    /// The first run that came after it.
    first_run: Option<String>,
    lapsed: bool,
    cancelled: bool,
    charges: Vec<Charge>,
    waived: Vec<Days>,
    listed: Vec<Days>,
}

#[derive(Default)]
pub struct Covers {
    accounts: BTreeMap<String, Account>,
    billed_runs: BTreeSet<String>,
}

impl Covers {
    pub fn read(&mut self, id: &str, name: &str, data: &Value) -> Verdict {
        let policy = match id.split_once('-') {
            _ if name == "CollectionRunStarted" => {
                self.accounts.values_mut().for_each(|it| _ = it.first_run.get_or_insert(id.into()));
                return Ok(());
            }
            _ if name == "CollectionRunBilled" => return Ok(_ = self.billed_runs.insert(id.into())),
            Some(("collection", rest)) => rest[..rest.len() - 8].into(),
            Some(("cover", policy)) => policy.into(),
            Some(("payout", _)) => text(&data["policy"]),
            _ => id.to_string(),
        };
        if name == "PolicyIssued" {
            let (terms, account) = (&data["terms"], self.accounts.entry(policy.clone()).or_default());
            account.calendar.set((number(&terms["premiumCents"]), months(&terms["frequency"])), None);
        }
        self.accounts.get_mut(&policy).map_or(Ok(()), |account| account.read(id, name, data))
    }

    /// Once all has come to rest.
    pub fn are_accounted_for(&self, is_listed: impl Fn(&str) -> bool) -> Verdict {
        for (id, account) in self.accounts.iter().filter(|(_, account)| !account.cancelled) {
            let calendar =
                || account.calendar.days().take_while(|day| day.date.to_string().as_str() < "2029");
            for charge in account.charges.iter().filter(|charge| !charge.is_waived) {
                let excess =
                    charge.cents - Calendar::price(calendar().filter(|day| charge.days.contains(&day.date)));
                // The later part of an instalment makes up the cent that the first was rounded down by.
                let is_right = (0..=charge.paid_back_cents + 1).contains(&excess);
                require(is_right, &charge.id, "is not billed at its own rate")?;
            }
            for day in calendar()
                .filter(|day| day.is_insured && !account.lapsed && Some(day.date) > account.paid_until)
            {
                let period = day.instalment.format("%Y-%m").to_string();
                let is_due = self.billed_runs.contains(&period)
                    && account.first_run.as_ref().is_some_and(|it| *it <= period);
                let charged = account.charges.iter().map(|charge| &charge.days);
                let listed = account.listed.iter().filter(|_| is_listed(&format!("cover-{id}")));
                let is_known =
                    charged.chain(&account.waived).chain(listed).any(|days| days.contains(&day.date))
                        || is_listed(&format!("collection-{id}-{period}"))
                            && !account.has_a_premium(id, &period);
                require(
                    !is_due || is_known,
                    id,
                    &format!("has cover on {} that nobody accounts for", day.date),
                )?;
            }
        }
        Ok(())
    }
}

impl Account {
    fn has_a_premium(&self, policy: &str, period: &str) -> bool {
        self.charges.iter().any(|charge| charge.id == format!("collection-{policy}-{period}"))
    }

    fn read(&mut self, id: &str, name: &str, data: &Value) -> Verdict {
        let (cover, cents) = (days(&data["cover"]), number(&data["amount"]["cents"]));
        match name {
            "PolicyIssued" | "PolicyTermsChanged" => {
                self.calendar.start = date(&data["terms"]["startsOn"]).unwrap();
                self.paid_until = date(&data["terms"]["paidUntil"]);
            }
            "PolicyPremiumChanged" => {
                let from = date(&data["applies"]["from"]).or(date(&data["applies"]["fromNextInstalment"]));
                self.calendar.set((number(&data["premiumCents"]), months(&data["frequency"])), from);
            }
            "PolicyEnded" | "PolicyEndOverruled" => self.calendar.end = date(&data["on"]),
            "PolicyLapsed" | "PolicyReinstated" => self.lapsed = name == "PolicyLapsed",
            "PolicyCancelledInCoolingOff" => self.cancelled = true,
            "PremiumFellDue" | "CoverCharged" => {
                let Some(days) = cover else { return Ok(()) };
                let mut earlier = self.charges.iter().map(|charge| &charge.days).chain(&self.waived);
                require(
                    earlier.all(|it| it.end() < days.start() || days.end() < it.start()),
                    id,
                    "bills a day twice",
                )?;
                let cents = cents + number(&data["amountCents"]) - number(&data["carriedCents"]);
                self.charges.push(Charge {
                    id: id.into(),
                    days,
                    cents,
                    is_waived: false,
                    paid_back_cents: 0,
                });
            }
            "CoverRepriced" => self
                .charges
                .iter_mut()
                .filter(|it| Some(&it.days) == cover.as_ref())
                .for_each(|it| it.cents += cents),
            "PremiumWithdrawn" | "PremiumWrittenOff" => {
                self.charges.iter_mut().filter(|it| it.id == id).for_each(|it| it.is_waived = true)
            }
            "PremiumPayBackOrdered" if id.starts_with("payout-payback") => {
                let period = &text(&data["premium"])[11..18];
                let charges = self.charges.iter_mut().filter(|it| it.id.ends_with(period));
                charges.for_each(|it| it.paid_back_cents += number(&data["amountCents"]));
            }
            "ArrivalNotBilled" | "CoverWaived" => self.waived.extend(cover),
            "DifferencesListed" => {
                self.listed = data["differences"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter_map(|it| days(&it["cover"]))
                    .collect()
            }
            _ => {}
        }
        Ok(())
    }
}
