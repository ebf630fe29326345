//! One policy's line in a status file.

use crate::{
    domain::{Policy, PolicyFacts, PolicyId},
    payments::{Stage, Transfer},
    sheets::Value,
    slices::{
        account::standing,
        notices::{Topic, arrears_stage},
        policies::corrections,
    },
};
use engine::{Facts, Money, Result, Tag};
use std::collections::BTreeMap;

pub(super) const HEADERS: [&str; 11] = [
    "policy_id",
    "status",
    "paid_until",
    "balance",
    "currency",
    "ends_on",
    "on_hold",
    "arrears_stage",
    "payment_method",
    "payment_reason",
    "corrections",
];

pub(super) type Line = [Value<'static>; HEADERS.len()];

pub(super) fn line(facts: &Facts, id: &PolicyId) -> Result<Line> {
    // All are asked for before the first is needed, so that they come in one read.
    let (own, others, _) =
        (facts.stream(&id.tag()), facts.tagged(&id.concerning_tag()), facts.collections_of(id));
    let policy = own.and(others).and_then(|_| facts.policy(id))?;
    let (account, corrected) = (standing(facts, &policy), corrected(facts, &policy));
    let (account, currency) = (account?, policy.terms.currency);
    let is_owing = account.balance_cents > 0;
    let (method, reason) = match (&policy.stop, if is_owing { latest_failure(facts, id)? } else { None }) {
        (Some(stopped), _) => ("stopped", Some(stopped.reason.code.clone())),
        (None, Some(failure)) => ("failing", Some(failure)),
        (None, None) => ("ok", None),
    };
    Ok([
        id.to_string().into(),
        policy.standing(facts.today()).to_string().into(),
        account.paid_until.into(),
        Money::new(account.balance_cents, currency).into(),
        currency.to_string().into(),
        policy.last_day().into(),
        if policy.held { "yes" } else { "no" }.into(),
        if is_owing { arrears_stage(facts, id)? } else { None }.into(),
        method.into(),
        reason.into(),
        corrected?.into(),
    ])
}

/// As a JSON object. Most policies have one event, and then need no look at their record.
fn corrected(facts: &Facts, policy: &Policy) -> Result<Option<String>> {
    let is_as_issued = |name: &str| matches!(name, "PolicyIssued" | "CoolingOffEnded");
    if facts.stream(&policy.id.tag())?.events.iter().all(|event| is_as_issued(&event.name)) {
        return Ok(None);
    }
    let values =
        BTreeMap::from_iter(facts.record(policy.record)?.into_iter().flat_map(|it| corrections(policy, it)));
    Ok((!values.is_empty()).then(|| serde_json::json!(values).to_string()))
}

/// Why the latest premium that is still owed was not collected.
fn latest_failure(facts: &Facts, id: &PolicyId) -> Result<Option<String>> {
    let premiums = facts.collections_of(id)?.into_iter().rev().filter_map(|it| Transfer::fold(&it).ok()?);
    let mut owed = premiums.filter(|premium| !matches!(premium.stage(), Stage::Paid | Stage::Closed(_)));
    Ok(owed.find_map(|premium| premium.reason).map(|reason| reason.code))
}

pub(super) fn is_about_arrears(notice: &Tag) -> bool {
    Topic::of(notice) == Some(Topic::LapseWarning)
}
