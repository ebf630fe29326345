//! What people do of their own accord.

use super::{
    BOOK_BANK, Deed, LISTED, LISTED_PAYEE, Listed, People, Phase, REASON, TYPED_BANK, act, iban_at,
    new_account,
};
use crate::{
    domain::{Correction, PolicyId},
    payments::COLLECTING,
    sheets::ImportOptions,
    simulation::{judge::Entry, outside::Outside},
    slice::Action,
    slices::{
        claims::NewClaim,
        inbox::TRANSLATING,
        policies::{PolicyChange, book::NewPolicy},
        runs::STARTING_RUNS,
    },
};
use chrono::Days;
use engine::{Date, Period, Tag};

const POLICIES_MAX: usize = 7;
/// It is typed in, so no import of the book brings it back after a restore.
const OWN_POLICY: &str = "T1";

fn claim(id: &str, policy: &str, iban: &str, cents: i64) -> NewClaim {
    NewClaim {
        claim_id: id.into(),
        policy_id: policy.into(),
        holder: "Ada Example".into(),
        iban: iban.into(),
        amount: format!("{}.00", cents / 100),
        ..NewClaim::default()
    }
}

fn own_policy(iban: &str, starts_on: Date) -> NewPolicy {
    NewPolicy {
        id: OWN_POLICY.into(),
        holder: "Ada Example".into(),
        premium: "10.00".into(),
        starts_on: Some(starts_on),
        account: Correction {
            iban: Some(iban.into()),
            mandate_id: Some("M-T1".into()),
            mandate_signed_on: Some(starts_on),
            stripe_customer: Some("cus_T1".into()),
            stripe_payment_method: Some("pm_card_T1".into()),
            ..Correction::default()
        },
        ..NewPolicy::default()
    }
}

impl People {
    /// From the list of what people had done in a restore's gap. Holds and corrections are forgotten.
    pub async fn enter_again(&mut self, lost: &[Entry]) {
        // A book that was changed and changed back looks like an older export, and people know that it is today's.
        self.import_with(ImportOptions { answered: true, ..ImportOptions::default() }).await.unwrap();
        let office = self.staff.first().unwrap_or(&self.office);
        for Entry { id, name, data, person, .. } in lost {
            let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
            let cents = || data["amount"]["cents"].as_i64().unwrap();
            let change = async |change| office.change_policy(&id.parse()?, None, &change, REASON).await;
            let entered = match name.as_str() {
                "PolicyCancelledInCoolingOff" => {
                    office
                        .cancel_policy(&id.parse().unwrap(), text(&data["receivedOn"]).parse().ok(), "")
                        .await
                }
                "PolicyIssued" if id == OWN_POLICY => {
                    let starts_on = text(&data["terms"]["startsOn"]).parse().unwrap();
                    office.issue_policy(&own_policy(&text(&person["iban"]), starts_on)).await.map(drop)
                }
                "PolicyEnded" => change(PolicyChange::End { on: text(&data["on"]).parse().unwrap() }).await,
                "PolicyEndOverruled" if data["on"].is_null() => change(PolicyChange::RemoveEnd).await,
                "ChargeAdded" => change(PolicyChange::Charge { amount_cents: cents() }).await,
                "CreditAdded" => change(PolicyChange::Credit { amount_cents: cents().abs() }).await,
                "PolicyLapsed" => change(PolicyChange::Lapse).await,
                "PolicyReinstated" => change(PolicyChange::Reinstate).await,
                "ClaimApproved" => {
                    let (id, cents) = (&id["payout-claim-".len()..], data["amountCents"].as_i64().unwrap());
                    office
                        .enter_claim(&claim(id, &text(&data["policy"]), &text(&person["iban"]), cents))
                        .await
                        .map(drop)
                }
                // Nobody sets out to do this in the gap, but it may have been under way at the backup.
                "PremiumPayBackOrdered" if id.starts_with("payout-payback-") => {
                    let policy: PolicyId = text(&data["policy"]).parse().unwrap();
                    let premium = policy.collection(text(&data["premium"])[11..18].parse().unwrap());
                    let action =
                        Action { amount_cents: data["amountCents"].as_i64(), ..Action::named("pay-back") };
                    act(office.clone(), premium, None, action).await
                }
                "ReceiptPayBackOrdered" => {
                    let receipt = Tag::from(text(&data["policy"]).replacen('-', ":", 1).as_str());
                    let action =
                        Action { amount_cents: data["amountCents"].as_i64(), ..Action::named("send-back") };
                    act(office.clone(), receipt, None, action).await
                }
                // What the receipt had paid was owed again, and a lost run may have collected it.
                "ReceiptLeftToAPerson" if data["reason"]["code"] == "receipt_undone" => {
                    let receipt = Tag::from(id.replacen('-', ":", 1).as_str());
                    act(office.clone(), receipt, None, Action::named("undo")).await
                }
                _ => Ok(()),
            };
            assert!(entered.as_ref().err().is_none_or(|error| error.is_refusal()), "{entered:?}");
        }
    }

    /// Something that nobody was waiting for. It may well be refused.
    pub fn errand(&mut self, outside: &mut Outside) -> Deed {
        let (office, index) = (self.somebody(outside), outside.dice.usize(..self.book.len()));
        let (policy, today) = (self.book[index].id.clone(), outside.now.date_naive());
        if self.has_a_bank() && outside.chance(40) {
            self.pay_by_transfer(index, outside);
        }
        let change = match outside.dice.u32(..100) {
            0..12 if self.book.len() < POLICIES_MAX => {
                self.sell_a_policy(outside);
                return self.import();
            }
            18..22 if self.has_treaties => return self.import_treaties(),
            0..22 => return self.change_the_book(index, outside),
            22..30 => return self.cancel(&policy, outside),
            30..38 if self.phase != Phase::Recovering => return self.enter_claims(index, outside),
            38..40 if self.phase == Phase::Ordinary => return self.insure_oneself(outside),
            40..46 if self.phase != Phase::BackedUp => {
                let period = Period::of(today).plus(-outside.dice.i32(0..2));
                let cents = outside.one_of([i64::from(self.book[index].euros) * 100, 700]);
                return act(
                    office,
                    policy.collection(period),
                    None,
                    Action { amount_cents: Some(cents), ..Action::named("pay-back") },
                );
            }
            46..50 => {
                let automation = outside.one_of([STARTING_RUNS, COLLECTING, TRANSLATING]);
                let admin = self.office.clone();
                return Box::pin(async move { admin.pause(automation, true, "").await });
            }
            50..58 => PolicyChange::Hold,
            58..76 => PolicyChange::Release { waive_arrears: outside.chance(25) },
            76..80 => PolicyChange::Lapse,
            80..87 => PolicyChange::Reinstate,
            87..92 => {
                let amount_cents = outside.dice.i64(1..15_000);
                let on = today - Days::new(outside.dice.u64(..90));
                let changes = [
                    PolicyChange::End { on },
                    PolicyChange::RemoveEnd,
                    PolicyChange::Charge { amount_cents },
                    PolicyChange::Credit { amount_cents },
                ];
                if self.phase.is_settled() { outside.one_of(changes) } else { PolicyChange::Reinstate }
            }
            92..94 => PolicyChange::End { on: today + Days::new(outside.dice.u64(..60)) },
            _ => PolicyChange::Correct { correction: new_account(outside).into() },
        };
        Box::pin(async move { office.change_policy(&policy, None, &change, REASON).await })
    }

    /// In full, short or twice, whether or not anything is owed, and from their own account or another.
    fn pay_by_transfer(&self, index: usize, outside: &mut Outside) {
        let Listed { id, euros, payer, .. } = &self.book[index];
        let (premium, elsewhere) = (i64::from(*euros) * 100, iban_at(BOOK_BANK, 7));
        let cents = outside.one_of([premium, premium, premium - 40, premium / 2]);
        let text = outside.one_of([
            crate::domain::PaymentReference::of(id).to_string(),
            format!("Premium 2027-01 policy {id}"),
            "Thanks".into(),
        ]);
        let iban = if text == "Thanks" { &elsewhere } else { outside.one_of([&payer.iban, &elsewhere]) };
        for _ in 0..outside.one_of([1, 1, 1, 2]) {
            outside.transfer(id.as_str(), iban, cents, &text);
        }
    }

    /// The notice is dated so that it falls within cooling-off, however long ago that was.
    pub(super) fn cancel(&self, policy: &PolicyId, outside: &mut Outside) -> Deed {
        let (office, policy, today) = (self.somebody(outside), policy.clone(), outside.now.date_naive());
        let received = self.listed(&policy).map(|listed| today.min(listed.starts_on + Days::new(30)));
        Box::pin(async move { office.cancel_policy(&policy, received, "").await })
    }

    /// One to a third party, or two to the holder that pass the limit only together. Some are entered twice. Two of the
    /// third parties are one man, who is put on a sanctions list just before the second claim.
    fn enter_claims(&self, index: usize, outside: &mut Outside) -> Deed {
        let (Listed { id, payer, .. }, number) = (&self.book[index], outside.dice.u32(..6));
        let claims = match number {
            0..3 => {
                let claim = claim(&format!("C{number}"), id.as_str(), &iban_at(TYPED_BANK, number), 25_000);
                vec![if number == 0 { claim } else { NewClaim { holder: LISTED_PAYEE.into(), ..claim } }]
            }
            _ => ["A", "B"]
                .map(|part| claim(&format!("C{number}{part}"), id.as_str(), &payer.iban, 300_000))
                .into(),
        };
        let (office, admin, list) =
            (self.somebody(outside), self.office.clone(), self.folder.join("list.csv"));
        std::fs::write(&list, format!("id,name\nS1,{LISTED}\n")).unwrap();
        Box::pin(async move {
            if number == 2 {
                admin.load_sanctions_lists(vec![list], Default::default(), false).await?;
            }
            for claim in &claims {
                office.enter_claim(claim).await?;
            }
            Ok(())
        })
    }

    /// A policy on an account of one's own, and a claim to it.
    fn insure_oneself(&self, outside: &mut Outside) -> Deed {
        let (office, iban, today) =
            (self.somebody(outside), iban_at(TYPED_BANK, 99), outside.now.date_naive());
        let form = own_policy(&iban, today);
        Box::pin(async move {
            office.issue_policy(&form).await?;
            office.enter_claim(&claim("CT", OWN_POLICY, &iban, 490_000)).await.map(drop)
        })
    }
}
