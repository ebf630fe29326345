//! A receipt is allocated by itself only when one reading is possible: by its payment reference, else by a policy id in
//! its text, else by its account.

use super::{
    DOUBTFUL, NO_POLICY, PERHAPS_COUNTED, POLICY_CLOSED, SEVERAL_POLICIES,
    evidence::{Candidate, Evidence, Named, Needs, Payer, all, slips},
    payers::{Remembered, remembered},
    placing::{allocated, can_take, left_to_a_person},
    receipt,
};
use crate::{
    domain::{AccountEvent, PolicyId, PolicyStatus},
    payments::{
        TransferEvent,
        bank::lines::Remittance,
        receipt::{Destination, Receipt},
    },
    slices::{account::Account, inbox::TRANSLATING},
};
use async_trait::async_trait;
use engine::{
    Automation, Cache, Closing, Command, Context, Date, Decision, Executor, Facts, Faults, Money, Processor,
    Result, Tag, faults, store::Queue,
};
use tokio_util::sync::CancellationToken;

pub(super) const TO_MATCH: Queue = Queue::named("receipts");

/// A payment that a person has recorded by hand may be a receipt that is booked up to this many days apart from it.
const DAYS_APART_MAX: i64 = 14;

/// Where it goes, or why a person must say.
pub(super) type Reading<T = Destination> = Result<T, &'static str>;

pub(super) fn read(
    facts: &Facts,
    from: &Remittance,
    amount: Money,
    remembered: &Remembered,
) -> Result<Reading> {
    let evidence = Evidence::new(facts, from, amount);
    let references = evidence.by_reference()?;
    let rule = from.payer_key().and_then(|payer| remembered.get(&payer));
    if let Some(to) = rule.filter(|_| references.is_empty()) {
        return Ok(Ok(to.clone()));
    }
    let named = evidence.by_id(&references)?;
    let credible = credible(&evidence, &named)?;
    let mut ids = Vec::from_iter(references.iter().map(|(id, _)| id));
    ids.extend(credible.iter().filter(|it| references.is_empty() || !it.is_faint).map(|it| it.id()));
    ids.sort_unstable();
    ids.dedup();
    let is_strange = evidence.has_a_strange_reference(&references);
    let policy = match (&ids[..], &credible[..]) {
        ([_, _, ..], _) => Err(SEVERAL_POLICIES),
        ([id], _) if !references.is_empty() => {
            match is_strange && !evidence.amount_agrees(&evidence.candidate(id)?.policy)? {
                true => Err(SEVERAL_POLICIES),
                false => Ok((*id).clone()),
            }
        }
        (_, [first, ..]) if pays_another_too(&evidence, first, &named)? => Err(SEVERAL_POLICIES),
        (_, [first, ..]) => by_its_id(&evidence, &first.candidate, &credible)?,
        (_, []) => by_its_account(facts, &evidence, is_strange || named.iter().any(|it| !it.is_faint))?,
    };
    Ok(policy.map(Destination::Policy))
}

/// The ids in the text that are borne out. Of two that share their digits, the one that fits better is kept.
fn credible<'n>(evidence: &Evidence, named: &'n [Named]) -> Result<Vec<&'n Named>> {
    let mut borne_out = Vec::new();
    for it in named {
        let (payer, policy) = (it.candidate.payer, &it.candidate.policy);
        let amount_agrees =
            (named.len() > 1 || payer == Payer::Stranger) && evidence.amount_agrees(policy)?;
        let holds = match it.needs {
            Needs::Nothing => true,
            Needs::PayerOrAmount => payer > Payer::Stranger || amount_agrees,
            Needs::Payer => {
                payer >= Payer::Name || (payer == Payer::Family && evidence.amount_agrees(policy)?)
            }
        };
        borne_out.extend(holds.then_some((it, (payer, amount_agrees))));
    }
    let has_a_clear_one = borne_out.iter().any(|(it, _)| !it.is_faint);
    let is_outdone = |(it, fit): &(&Named, _)| {
        let overlaps = |other: &Named| other.atoms.start < it.atoms.end && it.atoms.start < other.atoms.end;
        (it.is_faint && has_a_clear_one)
            || borne_out.iter().any(|(other, better)| overlaps(other) && better > fit)
    };
    Ok(borne_out.iter().filter(|it| !is_outdone(it)).map(|(it, _)| *it).collect())
}

/// A number that is borne out by nothing else is a second policy after all, if the amount is that of both.
fn pays_another_too(evidence: &Evidence, first: &Named, named: &[Named]) -> Result<bool> {
    is_for_both(
        evidence,
        &first.candidate,
        named.iter().filter(|it| it.id() != first.id()).map(|it| &it.candidate),
    )
}

/// Whether the amount is this policy's premium or debt, and that of one of the others on top.
fn is_for_both<'c>(
    evidence: &Evidence,
    own: &Candidate,
    others: impl Iterator<Item = &'c Candidate>,
) -> Result<bool> {
    let sums = |it: &Candidate| -> Result<[i64; 2]> {
        Ok([it.policy.terms.premium_cents, evidence.debts(&it.policy)?.iter().sum()])
    };
    let others = all(others.map(sums))?.concat();
    Ok(!others.is_empty()
        && !evidence.pays_a_debt(&own.policy)?
        && sums(own)?
            .iter()
            .map(|cents| evidence.amount.cents - cents)
            .any(|rest| rest > 0 && others.contains(&rest)))
}

/// An id has no check digits, and in a full book a slip of the finger gives somebody else's.
fn by_its_id(evidence: &Evidence, named: &Candidate, all: &[&Named]) -> Result<Reading<PolicyId>> {
    let (id, amount_agrees) = (&named.policy.id, evidence.amount_agrees(&named.policy)?);
    if !amount_agrees && evidence.has_a_stray_id(id, all) {
        return Ok(Err(SEVERAL_POLICIES));
    } else if amount_agrees && named.payer >= Payer::Name {
        return Ok(Ok(id.clone()));
    }
    let (by_account, by_name) = (evidence.by_account(), evidence.by_name());
    let mut own = Vec::from_iter(by_account?.into_iter().chain(by_name?));
    own.retain(|it| it.policy.id != *id);
    if !amount_agrees && is_for_both(evidence, named, own.iter())? {
        return Ok(Err(SEVERAL_POLICIES));
    }
    let near = if own.is_empty() { Vec::new() } else { slips(id) };
    let is_unrelated = named.payer == Payer::Stranger && !amount_agrees;
    let mut is_doubtful = is_unrelated && !own.is_empty();
    let neighbours = if named.payer == Payer::Stranger || !amount_agrees && named.payer == Payer::Family {
        evidence.neighbours(id)?
    } else {
        Vec::new()
    };
    for other in own.iter().filter(|it| near.contains(&it.policy.id)).chain(&neighbours) {
        let has_its_amount = other.policy.terms.premium() == evidence.amount;
        is_doubtful |= (other.payer, has_its_amount) > (named.payer, amount_agrees);
    }
    Ok(if is_doubtful { Err(DOUBTFUL) } else { Ok(id.clone()) })
}

/// With `names_another`, the text has an id or reference that the payer does not bear out.
fn by_its_account(facts: &Facts, evidence: &Evidence, names_another: bool) -> Result<Reading<PolicyId>> {
    let mut own = evidence.by_account()?;
    let is_live = |it: &Candidate| {
        Ok(it.policy.standing(facts.today()) == PolicyStatus::InForce
            || !evidence.debts(&it.policy)?.is_empty())
    };
    // An account that several people pay from, such as a couple's, does not say whose premium it is.
    let is_one_payer = own.iter().all(|it| it.holder == own[0].holder);
    narrow(&mut own, is_live)?;
    if is_one_payer {
        narrow(&mut own, |it| evidence.amount_agrees(&it.policy))?;
        narrow(&mut own, |it| evidence.pays_a_debt(&it.policy))?;
    }
    Ok(match &own[..] {
        [] => Err(if names_another { DOUBTFUL } else { NO_POLICY }),
        [only]
            if (names_another || evidence.has_a_stray_id(&only.policy.id, &[]))
                && !evidence.amount_agrees(&only.policy)? =>
        {
            Err(DOUBTFUL)
        }
        [only] if pays_another_s_debt(evidence, only)? => Err(SEVERAL_POLICIES),
        [only] => Ok(only.policy.id.clone()),
        _ => Err(SEVERAL_POLICIES),
    })
}

/// The account is on file for one policy, but its payer may hold or name another that is waiting for this amount.
fn pays_another_s_debt(evidence: &Evidence, own: &Candidate) -> Result<bool> {
    let (by_name, in_the_text) = (evidence.by_name(), evidence.by_names_in_the_text());
    let others = by_name?.into_iter().chain(in_the_text?).filter(|it| it.policy.id != own.policy.id);
    Ok(all(others.map(|it| evidence.pays_a_debt(&it.policy)))?.contains(&true))
}

/// Of several, keeps those that pass, if any does.
fn narrow(candidates: &mut Vec<Candidate>, passes: impl Fn(&Candidate) -> Result<bool>) -> Result<()> {
    if candidates.len() > 1 {
        let passed = all(candidates.iter().map(passes))?;
        let (any, mut passed) = (passed.contains(&true), passed.into_iter());
        candidates.retain(|_| passed.next() == Some(true) || !any);
    }
    Ok(())
}

/// Whether the policy's account may hold this very payment already: a person saw it at the bank and recorded it by
/// hand, or it was made before Owed had the policy and is part of what the book calls paid.
fn may_be_counted(facts: &Facts, account: &Account, receipt: &Receipt) -> Result<bool> {
    let day_of = |position| facts.stamp(position).map(|stamp| facts.settings.day(stamp.at));
    let is_near = |day: Date| (day - receipt.booked_on).num_days().abs() <= DAYS_APART_MAX;
    let mut stated = Vec::new();
    for premium in account.premiums.iter().filter(|it| it.closing == Some(Closing::SettledElsewhere)) {
        let stream = facts.stream(&premium.subject)?;
        let mut settlements = stream.of().flatten().filter_map(|(event, happened)| match *happened {
            TransferEvent::SettlementStated { on, .. } => Some(Ok(on)),
            TransferEvent::SettledElsewhere {} => Some(day_of(event.position)),
            _ => None,
        });
        stated.extend(settlements.next().transpose()?.map(|day| (day, premium.amount.cents)));
    }
    for (_, entry) in facts.stream(&account.policy.id.tag())?.of().flatten() {
        if let AccountEvent::PaidElsewhere { amount, on } = *entry {
            stated.push((on, -amount.cents));
        }
    }
    stated.retain(|(day, _)| is_near(*day));
    let together: i64 = stated.iter().map(|(_, cents)| cents).sum();
    Ok(stated.iter().map(|(_, cents)| *cents).chain([together]).any(|cents| cents == receipt.amount.cents)
        || (account.debts().next().is_none() && receipt.booked_on < day_of(account.policy.issued)?))
}

/// Says whether the receipt has its place afterwards.
pub(super) struct MatchReceipt<'a> {
    pub subject: &'a Tag,
    pub remembered: &'a Remembered,
}

impl Command for MatchReceipt<'_> {
    type Outcome = bool;

    fn decide(&self, facts: &Facts) -> Result<Decision<bool>> {
        let receipt = receipt(facts, self.subject)?;
        if !receipt.awaits_matching() {
            return Decision::with([], receipt.left().cents == 0);
        }
        let why = match read(facts, &receipt.remittance(facts)?, receipt.amount, self.remembered)? {
            Ok(Destination::Policy(id)) => match Account::of(facts, &id, &[])? {
                account if can_take(&account.policy, &receipt).is_err() => POLICY_CLOSED,
                account if may_be_counted(facts, &account, &receipt)? => PERHAPS_COUNTED,
                account => return Decision::with(allocated(&account, &receipt, receipt.amount.cents)?, true),
            },
            Ok(to) => return Decision::with([receipt.placed(to, receipt.amount.cents)], true),
            Err(why) => why,
        };
        Decision::with([left_to_a_person(facts, &receipt, why)], false)
    }
}

/// Matches them in one batch, and says of each whether it has its place.
pub async fn match_receipts(
    executor: &Executor,
    cache: &mut Cache,
    subjects: &[Tag],
) -> Result<Vec<Result<bool>>> {
    if subjects.is_empty() {
        return Ok(Vec::new());
    }
    let remembered = &executor.view(remembered).await?;
    executor
        .execute_in(
            cache,
            &Vec::from_iter(subjects.iter().map(|subject| MatchReceipt { subject, remembered })),
        )
        .await
}

/// An import matches its own receipts. This takes those that it left, as when it was cut short.
pub(super) struct Matcher;

#[async_trait]
impl Processor for Matcher {
    fn automation(&self) -> Automation {
        TRANSLATING
    }

    fn hears_answers(&self) -> bool {
        true
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![TO_MATCH]
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], _: &CancellationToken) -> Result<Faults> {
        Ok(faults(subjects, &match_receipts(executor, &mut Cache::default(), subjects).await?))
    }
}
