//! Consequences of a proposal that its own events do not show, such as a refund that will follow.

use super::{
    account,
    after::After,
    money::{self, Movement, PAID_OUT},
    proposal::Proposal,
};
use crate::{
    domain::{
        AccountEvent, Explained, PolicyFacts, PolicyId, PolicyStatus, RefundWait, RowOwner, RunEvent,
        SubjectIds,
    },
    payments::{COLLECTING, PAYING_OUT, PAYOUTS, PREMIUMS, Payout, Stage, TransferEvent, TransferFacts},
    slice::Office,
    slices::{
        claims::far_above,
        policies::PolicyChange,
        refunds::{REFUNDING, REFUNDS, RefundPlan},
        runs::{STARTING_RUNS, SetSchedule, opens_at, preview_run},
    },
};
use engine::{
    Cache, Facts, List, Money, Period, Result, Tag, day_in_words, month_in_words,
    store::{Filter, tally},
    time_in_words,
};

#[derive(Default)]
pub(super) struct Words {
    pub remarks: Vec<String>,
    /// The message afterwards, where the events' own sentences would mislead.
    pub outcome: Option<String>,
}

pub(super) fn words(proposal: &Proposal, after: &After, movements: &mut Vec<Movement>) -> Result<Words> {
    let both = |remark: Option<String>| Words { remarks: remark.iter().cloned().collect(), outcome: remark };
    let mut words = match proposal {
        Proposal::CancelPolicy { policy, .. } => {
            Words { remarks: refund(after, policy, movements)?, outcome: None }
        }
        Proposal::ChangePolicy { policy, change: PolicyChange::Reinstate } => {
            both(still_ended(after, policy)?)
        }
        Proposal::EnterClaim { .. } if after.events.is_empty() => {
            both(Some(known_claim(after, &proposal.subject()?)?))
        }
        Proposal::ScheduleRuns { from, .. } => both(no_run_added(after, *from)?),
        _ => Words::default(),
    };
    let own = proposal.subject()?;
    if own.kind() == crate::payments::receipt::KIND {
        return Ok(Words { remarks: placing(after, &own)?, outcome: None });
    }
    let own = after.row(&own)?.and_then(|row| row.policy()).or(own.policy());
    words.remarks.extend(account::remarks(proposal, own.as_ref(), after, movements)?);
    for subject in after.subjects().filter(|it| it.kind() == "policy" && it.policy() != own) {
        words.remarks.push(format!("This changes policy {} too.", subject.name()));
    }
    for event in after.events {
        if let Some(TransferEvent::Overruled { reason }) = event.get()? {
            words.remarks.push(format!("{}. It is collected all the same.", reason.in_words()));
        }
    }
    Ok(words)
}

/// Whose account a receipt goes on or comes off, and what that does there.
fn placing(after: &After, receipt: &Tag) -> Result<Vec<String>> {
    let (facts, mut remarks) = (after.facts, Vec::new());
    for id in after.subjects().filter(|it| it.kind() == "policy").filter_map(Tag::policy) {
        let Some(policy) = after.policy(&id)? else { continue };
        let holder = facts.person(policy.record)?.map_or("", |person| &person.holder);
        let entries = after
            .events
            .iter()
            .filter(|it| it.subject == id.tag() && matches!(it.get::<AccountEvent>(), Ok(Some(_))));
        let told = entries.map(|it| crate::registry::APPLICATION.families.sentence(it, facts.settings.zone));
        let credit = Money::new(-policy.balance_cents, policy.terms.currency);
        let credit = (credit.cents > 0).then(|| format!("The account is then {credit} in credit."));
        remarks.push(format!("{id}, {holder}: {}", Vec::from_iter(told.chain(credit)).join(" ")));
    }
    let left =
        after.row(receipt)?.filter(|row| row.lane != engine::store::Lane::Closed && !remarks.is_empty());
    remarks.extend(left.map(|row| format!("{} is then unmatched.", row.amount)));
    Ok(remarks)
}

/// The refund is issued by its automation afterwards, from the same plan.
fn refund(after: &After, policy: &PolicyId, movements: &mut Vec<Movement>) -> Result<Vec<String>> {
    let facts = after.facts;
    let plan = RefundPlan::of(facts, &facts.policy(policy)?)?;
    for (premium, cents) in &plan.kept {
        let amount = Money::new(*cents, premium.amount.currency);
        let line = money::refund_line(after, premium, amount)?;
        money::count(movements, PAID_OUT, amount, premium.subject.period()).lines.push(line);
    }
    let mut remarks: Vec<String> = Vec::new();
    remarks.extend(plan.wait.map(|wait| {
        match wait {
            RefundWait::CollectionInFlight => {
                "A premium is in flight. The refund waits for its result, and includes it if it is collected."
                    .into()
            }
            RefundWait::UnclearReturn => {
                "A premium may have come back. The refund waits until that return's case is dealt with."
                    .into()
            }
            RefundWait::ReturnWindowUntil(until) => format!(
                "The refund waits until {}, as the premium may still come back.",
                time_in_words(facts.settings.zone, until)
            ),
        }
    }));
    if plan.paid_outside {
        remarks
            .push("Cover was paid outside Owed, so a case will ask for that amount and its account.".into());
    } else if after.subjects().any(|subject| subject.kind() == crate::payments::receipt::KIND) {
        remarks.push(
            "What came by transfer goes back to Unmatched receipts, where a supervisor pays it back.".into(),
        );
    } else if plan.kept.is_empty() && plan.wait.is_none() {
        remarks.push("Nothing was collected and kept, so nothing is refunded.".into());
    }
    Ok(remarks)
}

fn still_ended(after: &After, policy: &PolicyId) -> Result<Option<String>> {
    let ended =
        after.policy(policy)?.filter(|policy| policy.standing(after.facts.today()) == PolicyStatus::Ended);
    Ok(ended.and_then(|policy| policy.last_day()).map(|last| {
        format!(
            "The lapse is lifted, but the policy stays ended, with cover until {}. To bill it again, change or \
             remove its end date.",
            day_in_words(last)
        )
    }))
}

fn known_claim(after: &After, payout: &Tag) -> Result<String> {
    let standing = match after.facts.transfer(payout)?.stage() {
        Stage::Paid => "has been paid",
        Stage::Closed(_) => "is closed",
        Stage::WithAPerson => "waits for a person",
        _ => "is on the payout list",
    };
    Ok(format!("This claim was entered before, and {standing}. It is not paid again."))
}

/// A new schedule adds no run for periods up to the latest run that has started.
fn no_run_added(after: &After, from: Period) -> Result<Option<String>> {
    let schedule = after.facts.schedule()?;
    let latest = schedule.started().next_back().filter(|latest| from < *latest);
    let missing = latest.and_then(|latest| from.through(latest).find(|it| !schedule.runs.contains_key(it)));
    Ok(missing.zip(latest).map(|(missing, latest)| {
        format!(
            "No run is added for {}, since the run of {} has started. The schedule applies to the runs after that.",
            month_in_words(missing),
            month_in_words(latest)
        )
    }))
}

impl Office {
    /// The money that automations will move as soon as a proposal is recorded.
    pub(crate) async fn what_it_sets_going(&self, proposal: &Proposal) -> Result<Vec<String>> {
        let remark = match *proposal {
            Proposal::ScheduleRuns { from, day } => self.run_due_at_once(from, day).await?,
            Proposal::Pause { automation, paused: false } => match automation {
                STARTING_RUNS => self.missed_run().await?,
                REFUNDING => self.waiting_on(REFUNDS, "Refunds").await?,
                COLLECTING => self.waiting_on(PREMIUMS, "Premiums").await?,
                PAYING_OUT => self.waiting_on(PAYOUTS, "Payouts").await?,
                _ => None,
            },
            _ => None,
        };
        Ok(remark.into_iter().collect())
    }

    async fn waiting_on(&self, list: List, name: &str) -> Result<Option<String>> {
        let (totals, now) = (self.store().totals().await?, self.executor.context().await?.now);
        let open = tally(&Filter::open(list).choose(&totals, now));
        Ok((open.count > 0).then(|| format!("{name} on the list: {}, for {}.", open.count, open.amounts())))
    }

    async fn run_due_at_once(&self, from: Period, day: u32) -> Result<Option<String>> {
        let (now, command) =
            (self.executor.context().await?.now, [SetSchedule { from, day, confirmed: true }]);
        let decision = self.executor.preview_in(&mut Cache::default(), &command).await?.remove(0)?;
        let due = decision.events.iter().filter(|event| {
            matches!(event.get(), Ok(Some(RunEvent::CollectionRunScheduled { starts_at, .. })) if *starts_at <= now)
        });
        self.starting_by_itself(due.filter_map(|event| event.subject.period()).collect()).await
    }

    async fn missed_run(&self) -> Result<Option<String>> {
        let due = |facts: &Facts| {
            let runs = facts.schedule()?.runs.into_iter();
            let due = runs.filter(|(_, run)| run.started.is_none() && opens_at(facts, run) <= facts.now);
            Ok(due.map(|(period, _)| period).collect())
        };
        self.starting_by_itself(self.executor.view(due).await?).await
    }

    async fn starting_by_itself(&self, due: Vec<Period>) -> Result<Option<String>> {
        // Several runs in the past wait for an admin, who sees each before starting it.
        let [period] = due[..] else { return Ok(None) };
        let billed = preview_run(&self.executor, period, &|_| ()).await?.billed;
        let (month, amounts) = (month_in_words(period), billed.amounts());
        Ok(Some(format!(
            "The run of {month} is due at once. Premiums in it: {}, for {amounts}.",
            billed.count
        )))
    }
}

/// A claim is questioned when it is far above what its policy pays. A refund needs no question: it is refused above
/// what was paid.
pub(super) fn far_above_the_premiums(after: &After) -> Result<Option<String>> {
    let Some(subject) = after.subjects().find(|subject| Payout::claim_id(subject).is_some()) else {
        return Ok(None);
    };
    let was = after.facts.row(subject)?.map(|row| row.amount);
    let Some(claim) = after.transfer(subject)?.filter(|claim| was != Some(claim.amount)) else {
        return Ok(None);
    };
    Ok(after.policy(&claim.policy)?.and_then(|policy| far_above(&policy.terms, claim.amount)))
}
