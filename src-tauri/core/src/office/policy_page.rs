//! Finding a policy, and its page with what may be done there.

use super::case::{ANY_TEXT, Offer};
use crate::{
    domain::{CollectionDay, Correction, PolicyFacts, PolicyId},
    slice::{Action, Office, Operation},
    slices::{
        cooling_off::CancelInCoolingOff,
        policies::{ChangePolicy, PolicyChange, book::NewTerms},
        refunds::PAY_BACK,
    },
    views::policy_page::{PolicyView, policy_view},
};
use chrono::Days;
use engine::{Cache, Command, Date, Decision, Facts, Result, Tag};
use serde::Serialize;
use strum::VariantArray;

/// Each dry run of a pay-back compares the whole account. An older premium's is left to the preview in its form.
const PAY_BACKS_TRIED: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, VariantArray)]
#[serde(rename_all = "camelCase")]
pub enum PolicyAct {
    Correct,
    Hold,
    Release,
    Cancel,
    End,
    RemoveEnd,
    Lapse,
    Reinstate,
    Terms,
    Charge,
    Credit,
    Died,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct PolicyPage {
    pub policy: PolicyView,
    pub today: Date,
    pub offers: Vec<Offer<PolicyAct>>,
    /// One for each collected premium, by its subject.
    pub pay_backs: Vec<Offer<Tag>>,
}

/// The act with placeholder answers, for a dry run.
fn probe(facts: &Facts, policy: &PolicyId, act: PolicyAct) -> Result<Decision> {
    let (last_day, terms) = facts.policy(policy).map(|policy| (policy.last_day(), policy.terms))?;
    let change = match act {
        PolicyAct::Correct => PolicyChange::Correct {
            correction: Correction { holder: Some(ANY_TEXT.into()), ..Default::default() }.into(),
        },
        PolicyAct::Hold => PolicyChange::Hold,
        PolicyAct::Release => PolicyChange::Release { waive_arrears: false },
        PolicyAct::End => PolicyChange::End { on: last_day.unwrap_or(terms.starts_on) + Days::new(1) },
        PolicyAct::RemoveEnd => PolicyChange::RemoveEnd,
        PolicyAct::Lapse => PolicyChange::Lapse,
        PolicyAct::Reinstate => PolicyChange::Reinstate,
        PolicyAct::Terms => {
            let other_day = if terms.collection_day == Some(CollectionDay::Start) { "1" } else { "start" };
            PolicyChange::Terms {
                terms: NewTerms { collection_day: other_day.into(), ..Default::default() }.into(),
            }
        }
        PolicyAct::Charge => PolicyChange::Charge { amount_cents: 1 },
        PolicyAct::Credit => PolicyChange::Credit { amount_cents: 1 },
        PolicyAct::Died => PolicyChange::Died { on: facts.today() },
        PolicyAct::Cancel => {
            let received_on = Some(terms.last_cooling_off_day().min(facts.today()));
            return CancelInCoolingOff { policy, received_on, reason: "" }.decide(facts);
        }
    };
    ChangePolicy { policy, change: &change, reason: ANY_TEXT }.decide(facts)
}

impl Office {
    pub async fn policy_page(&self, id: &PolicyId) -> Result<PolicyPage> {
        self.allow(Operation::See)?;
        let mut cache = Cache::default();
        let look = |facts: &Facts, id: &&PolicyId| Ok((policy_view(facts, id)?, facts.today()));
        let (policy, today) = self.executor.view_each(&mut cache, &[id], look).await?.remove(0)?;

        let probes: Vec<_> =
            PolicyAct::VARIANTS.iter().map(|&act| move |facts: &Facts| probe(facts, id, act)).collect();
        let tried = PolicyAct::VARIANTS.iter().zip(self.executor.preview_in(&mut cache, &probes).await?);
        let offers = tried.map(|(&kind, tried)| Offer { kind, refusal: tried.err() });
        let offers =
            offers.filter(|it| it.refusal.as_ref().is_none_or(|why| why.code != "NothingChanged")).collect();

        let mut collected = policy.premiums.iter().filter(|line| line.kept.is_some());
        let tries = (collected.by_ref().take(PAY_BACKS_TRIED))
            .map(|line| (line.row.subject.clone(), &line.row.subject, Action::named(PAY_BACK.name)));
        let mut pay_backs = self.offers(&mut cache, tries.collect()).await?;
        let older = collected.filter(|line| line.kept.is_some_and(|kept| kept.cents > 0));
        let refusal = self.allow(PAY_BACK.operation).err();
        pay_backs
            .extend(older.map(|line| Offer { kind: line.row.subject.clone(), refusal: refusal.clone() }));
        Ok(PolicyPage { policy, today, offers, pay_backs })
    }
}
