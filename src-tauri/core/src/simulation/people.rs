//! What the insurer's people do through the year. They do odd things at odd moments, but they never lie: before
//! they state that something was not paid, they ask the provider.

use super::outside::{Outside, Standing};
use crate::{
    domain::{
        account::Correction, calendar::Date, error::Result, ids::PolicyId, rail::RailName,
        settings::Automation,
    },
    office::{Act, Action, Office},
    sheets::ImportOptions,
    slices::{claims::NewClaim, lists::RowView, policies::PolicyChange},
    store::{Lane, List, State},
};
use chrono::{Days, TimeDelta};
use futures::future::LocalBoxFuture;
use std::path::PathBuf;

const REASON: &str = "The customer called";
const POLICIES_MAX: usize = 7;
const COLUMNS: &str = "policy_id,holder,premium,starts_on,frequency,rail,iban,mandate_id,mandate_signed_on,\
                       stripe_customer,stripe_payment_method,email\n";

pub type Deed = LocalBoxFuture<'static, Result<()>>;

struct Listed {
    id: PolicyId,
    euros: u32,
    starts_on: Date,
    frequency: &'static str,
    rail: RailName,
    iban: String,
    method: &'static str,
    email: &'static str,
}

pub struct People {
    pub office: Office,
    pub rails: Vec<RailName>,
    pub folder: PathBuf,
    book: Vec<Listed>,
    serial: u32,
}

fn some_iban(outside: &mut Outside) -> String {
    let account = format!("37040044{:010}", outside.dice.u32(..));
    format!("DE{:02}{account}", 98 - format!("{account}131400").parse::<u128>().unwrap() % 97)
}

impl People {
    pub fn new(office: Office, rails: Vec<RailName>, folder: PathBuf) -> Self {
        Self { office, rails, folder, book: Vec::new(), serial: 0 }
    }

    pub fn sell_a_policy(&mut self, outside: &mut Outside) {
        let days = outside.one_of([-200, -40, -10, 0, 10]) + outside.dice.i64(0..20);
        self.book.push(Listed {
            id: format!("P{}", self.book.len() + 1).parse().unwrap(),
            euros: outside.dice.u32(10..200),
            starts_on: outside.now.date_naive() + TimeDelta::days(days),
            frequency: outside.one_of(["monthly", "monthly", "quarterly"]),
            rail: *outside.one_of(&self.rails),
            iban: some_iban(outside),
            method: outside.one_of(["pm_card", "pm_card", "pm_debit"]),
            email: outside.one_of(["ada@example.com", "ada@example.com", "gone@example.com", ""]),
        });
    }

    pub fn import(&mut self) -> Deed {
        let line = |Listed { id, euros, starts_on, frequency, rail, iban, method, email }: &Listed| {
            format!(
                "{id},Ada Example,{euros}.00,{starts_on},{frequency},{rail},{iban},M-{id},2020-01-01,cus_{id},{method}_{id},{email}\n"
            )
        };
        self.serial += 1;
        let (office, path) = (self.office.clone(), self.folder.join(format!("book-{}.csv", self.serial)));
        std::fs::write(&path, self.book.iter().map(line).fold(COLUMNS.to_owned(), |all, line| all + &line))
            .unwrap();
        Box::pin(async move {
            let report = office.import_policies(&path, &ImportOptions::default(), &|_, _| ()).await?;
            assert_eq!(report.refused.count, 0, "{:?}", report.refused);
            Ok(())
        })
    }

    /// Something that nobody was waiting for. It may well be refused.
    pub fn errand(&mut self, outside: &mut Outside) -> Deed {
        let (office, index) = (self.office.clone(), outside.dice.usize(..self.book.len()));
        let (policy, today) = (self.book[index].id.clone(), outside.now.date_naive());
        let change = match outside.dice.u32(..100) {
            0..12 if self.book.len() < POLICIES_MAX => {
                self.sell_a_policy(outside);
                return self.import();
            }
            0..24 => return self.change_the_book(index, outside),
            24..32 => {
                let received = today.min(self.book[index].starts_on + Days::new(30));
                return Box::pin(async move { office.cancel_policy(&policy, Some(received), "").await });
            }
            32..38 => return self.approve_a_claim(policy, outside),
            38..46 => return self.pay_back(policy, outside),
            46..50 => {
                let automation = outside.one_of([Automation::Runs, Automation::Premiums, Automation::Inbox]);
                return Box::pin(async move { office.pause(automation, true, "").await });
            }
            50..58 => PolicyChange::Hold,
            58..76 => PolicyChange::Release { waive_arrears: outside.chance(25) },
            76..80 => PolicyChange::Lapse,
            80..92 => PolicyChange::Reinstate,
            92..94 => PolicyChange::End { on: today + Days::new(outside.dice.u64(..60)) },
            _ => PolicyChange::Correct { correction: new_account(outside).into() },
        };
        Box::pin(async move { office.change_policy(&policy, None, &change, REASON).await })
    }

    fn change_the_book(&mut self, index: usize, outside: &mut Outside) -> Deed {
        let listed = &mut self.book[index];
        match outside.dice.u32(..5) {
            0 => listed.euros += 1,
            1 => listed.iban = some_iban(outside),
            2 => listed.frequency = outside.one_of(["monthly", "quarterly"]),
            _ => listed.rail = *outside.one_of(&self.rails),
        }
        self.import()
    }

    /// Some are entered twice.
    fn approve_a_claim(&self, policy: PolicyId, outside: &mut Outside) -> Deed {
        let claim = NewClaim {
            claim_id: format!("C{}", outside.dice.u32(..4)),
            policy_id: policy.to_string(),
            holder: "Ben Example".into(),
            iban: "NL91ABNA0417164300".into(),
            amount: "250.00".into(),
            ..NewClaim::default()
        };
        let office = self.office.clone();
        Box::pin(async move { office.enter_claim(&claim).await.map(drop) })
    }

    fn pay_back(&self, policy: PolicyId, outside: &mut Outside) -> Deed {
        let period =
            crate::domain::calendar::Period::of(outside.now.date_naive()).plus(-outside.dice.i32(0..2));
        let action = Action::PayBack { amount_cents: outside.one_of([None, Some(700)]) };
        let (office, subject) = (self.office.clone(), policy.collection(period));
        Box::pin(async move {
            office.act(Act { subject: &subject, seen: None, action: &action, reason: REASON }).await
        })
    }

    /// What a person does about a row on a list, if anything.
    pub fn work(&self, row: RowView, outside: &mut Outside) -> Option<Deed> {
        let action = match (row.list, row.lane) {
            (List::Runs, _) if row.overdue && row.state == State::Open => {
                let office = self.office.clone();
                return Some(Box::pin(async move { office.start_run(row.period.unwrap(), None).await }));
            }
            (List::Inbox, Lane::Attention) => Action::Retry { correction: None, not_paid: false },
            _ if outside.trouble_percent == 0 => return None,
            (_, _) if row.state == State::AwaitingApproval => {
                outside.one_of([Action::Approve, Action::Decline])
            }
            (List::Premiums | List::Payouts, Lane::Attention) => decide(&row, outside)?,
            (List::Premiums, _) if outside.chance(15) => {
                let until = outside.now.date_naive() + Days::new(outside.dice.u64(1..20));
                outside.one_of([Action::Postpone { until }, Action::Withdraw { not_paid: false }])
            }
            (List::Arrivals, _) => outside.one_of([Action::Bill, Action::DoNotBill]),
            (List::Refunds, Lane::Attention) => {
                Action::StateRefund { amount_cents: 500, account: new_account(outside) }
            }
            (List::Notices, Lane::Attention) if row.reason.as_deref() == Some("lapse_deadline_passed") => {
                outside.one_of([Action::Lapse, Action::KeepInForce, Action::KeepInForce])
            }
            (List::Notices, Lane::Attention) => {
                let address = Correction { email: Some("new@example.com".into()), ..Correction::default() };
                let retry = Action::Retry { correction: Some(address), not_paid: false };
                outside.one_of([retry, Action::MarkPosted, Action::DoNotSend])
            }
            (List::Discrepancies, _) => Action::SettleElsewhere,
            _ => return None,
        };
        let office = self.office.clone();
        Some(Box::pin(async move {
            office
                .act(Act { subject: &row.subject, seen: Some(row.version), action: &action, reason: REASON })
                .await
        }))
    }
}

fn new_account(outside: &mut Outside) -> Correction {
    Correction { iban: Some(some_iban(outside)), ..Correction::default() }
}

/// On a case about money, after asking the provider.
fn decide(row: &RowView, outside: &mut Outside) -> Option<Action> {
    let live = outside.payments().into_iter().find(|it| it.key == row.id && it.standing != Standing::Gone);
    let not_paid = row.outcome_unknown;
    Some(match (live.map(|payment| payment.standing), outside.dice.u32(..10)) {
        (Some(Standing::Moved), 0..3) if row.outcome_unknown => Action::SettleElsewhere,
        (Some(_), _) => return None,
        (None, 0) => Action::WriteOff { not_paid },
        (None, 1) => Action::SettleElsewhere,
        (None, 2..6) => Action::Retry { correction: Some(new_account(outside)), not_paid },
        (None, _) => Action::Retry { correction: None, not_paid },
    })
}
