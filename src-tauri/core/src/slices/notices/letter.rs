//! What a notice says today, if it still has anything to say.

use super::{
    NoticeRefusal,
    events::{Deadline, WithdrawnBecause},
    notice,
    occasions::needs_advance_notice,
    settings::DAYS_TO_PAY,
    state::{Notice, NoticeStage},
    template::{Values, Wording, source_of},
    topic::Topic,
};
use crate::{
    domain::{
        Address, CREDITOR_ID, CREDITOR_NAME, Explained, Person, Policy, PolicyFacts, PolicyStatus,
        RunProgress, SubjectIds, Terms, refunds_the_method,
    },
    payments::{Outcome, Stage, Transfer, TransferFacts},
    slices::account::{ArrivalEvent, next_premium},
};
use chrono::Days;
use engine::{Date, Facts, Money, Result, Tag, day_in_words, end_of_day};
use serde::Serialize;

pub(super) struct Content<'a> {
    pub person: &'a Person,
    pub values: Values,
    pub deadline: Option<Deadline>,
    /// The premium is on hold or postponed, so the holder is not to be pressed for it.
    pub suspended: bool,
}

impl Content<'_> {
    pub fn wording(&self, facts: &Facts, topic: Topic) -> Result<Result<Wording, NoticeRefusal>> {
        Ok(Wording::render(source_of(facts, topic)?, &self.values))
    }
}

pub(super) fn content<'a>(
    facts: &Facts<'a>,
    notice: &Notice,
) -> Result<Result<Content<'a>, WithdrawnBecause>> {
    let about = notice.about.as_ref().map(|about| facts.transfer(about)).transpose();
    let (policy, about) = (facts.policy(&notice.policy)?, about?);
    let Some(person) = facts.person(policy.record)? else { return Ok(Err(WithdrawnBecause::HolderGone)) };
    let mut values = Values::from([
        ("holder", person.holder.clone()),
        ("policy_id", policy.id.to_string()),
        ("product", policy.terms.product.clone().unwrap_or_default()),
        ("insurer", facts.settings.text(&CREDITOR_NAME).into()),
        ("creditor_id", facts.settings.text(&CREDITOR_ID).into()),
        ("mandate_id", person.mandate_id.clone().unwrap_or_default()),
        ("account", masked(Some(person))),
        ("amount", about.as_ref().map_or(policy.terms.premium(), |about| about.amount).to_string()),
        (
            "period",
            notice
                .about
                .as_ref()
                .and_then(Tag::period)
                .map(|it| it.day(1).format("%B %Y").to_string())
                .unwrap_or_default(),
        ),
    ]);
    let next_attempt = about.as_ref().and_then(|about| match about.stage() {
        Stage::Waiting(at) => Some(facts.settings.day(at.max(about.due_at)).max(facts.today())),
        _ => None,
    });
    let (mut deadline, mut suspended) = (None, false);
    match (notice.topic, &about) {
        (Topic::Refund, Some(payout)) if is_on_its_way(payout) => {
            let payee = payout.account.map(|account| facts.person(account)).transpose()?.flatten();
            let by_card = refunds_the_method(payout.rail);
            values.insert("account", masked(payee.filter(|_| !by_card)));
        }
        (Topic::Refund, _) => return Ok(Err(WithdrawnBecause::NotOnItsWay)),
        _ if policy.standing(facts.today()) != PolicyStatus::InForce => {
            return Ok(Err(WithdrawnBecause::NotInForce));
        }
        (Topic::Debits, _) => {
            let debit = match &about {
                Some(premium) => next_attempt.map(|day| (day, premium.amount)),
                None => next_debit(facts, &policy, notice.round == 1)?,
            };
            let Some((day, amount)) = debit.filter(|_| needs_advance_notice(facts, &policy)) else {
                return Ok(Err(WithdrawnBecause::NoDebitAhead));
            };
            // A debit with a balance or part of an instalment in it differs from those that follow.
            let Terms { frequency, .. } = policy.terms;
            let then = match policy.terms.premium() {
                _ if about.is_some() => String::new(),
                premium if premium == amount => frequency.to_string(),
                premium => format!("{premium} {frequency}"),
            };
            values.extend([("date", day_in_words(day)), ("amount", amount.to_string()), ("frequency", then)]);
        }
        (topic, Some(premium)) if !matches!(premium.stage(), Stage::Paid | Stage::Closed(_)) => {
            let reason = premium.reason.as_ref();
            if reason.is_some_and(|reason| reason.code == "holder_deceased") {
                return Ok(Err(WithdrawnBecause::HolderGone));
            }
            let day = facts.today() + Days::new(facts.settings.number(&DAYS_TO_PAY) as u64);
            let over_at = end_of_day(facts.settings.zone, day);
            deadline = (topic == Topic::LapseWarning).then_some(Deadline { day, over_at });
            suspended = deadline.is_some() && (policy.held || premium.postponed);
            values.extend([
                // A provider's own code means nothing to a customer.
                (
                    "reason",
                    reason.filter(|it| it.is_known()).map(|reason| reason.cause().title).unwrap_or_default(),
                ),
                ("date", next_attempt.map(day_in_words).unwrap_or_default()),
                ("deadline", day_in_words(day)),
            ]);
        }
        _ => return Ok(Err(WithdrawnBecause::NoLongerOwed)),
    }
    Ok(Ok(Content { person, values, deadline, suspended }))
}

fn masked(person: Option<&Person>) -> String {
    person.and_then(|person| person.iban.as_ref()).map(|iban| iban.masked()).unwrap_or_default()
}

fn is_on_its_way(payout: &Transfer) -> bool {
    payout.stage() == Stage::Paid || payout.open_attempt().is_some_and(|it| it.outcome == Outcome::Pending)
}

/// The day and amount of the next debit, or where a new premium is dated ahead, of the first at that premium.
fn next_debit(facts: &Facts, policy: &Policy, is_first_notice: bool) -> Result<Option<(Date, Money)>> {
    let schedule = facts.schedule()?;
    let (Some((first, day)), latest) = (schedule.plan, schedule.started().next_back()) else {
        return Ok(None);
    };
    let mut from = latest.map_or(first, |latest| first.max(latest.plus(1)));
    // The latest run's debit may be about to go out, and a new policy that came after the run is billed at once.
    if let Some(latest) = latest.filter(|_| is_first_notice) {
        let stream = facts.stream(&policy.id.collection(latest))?;
        match (Transfer::fold(&stream)?, ArrivalEvent::latest(&stream)?) {
            (Some(it), _)
                if it.amount == policy.terms.premium()
                    && matches!(it.stage(), Stage::Waiting(_) | Stage::InFlight(_)) =>
            {
                return Ok(Some((facts.settings.day(it.due_at).max(facts.today()), it.amount)));
            }
            (None, Some(ArrivalEvent::FirstPremiumOwed { amount, .. })) => {
                return Ok(Some((facts.today(), *amount)));
            }
            (None, None) if !RunProgress::fold(&facts.stream(&RunProgress::subject(latest))?)?.finished => {
                from = latest
            }
            _ => {}
        }
    }
    if let Some(dated) = policy.rates.effective_from.filter(|_| policy.balance_cents == 0 && !is_first_notice)
    {
        from = from.max(policy.period_of(dated));
    }
    Ok(next_premium(facts, policy, &[], from, day)?.map(|next| (next.due_on.max(facts.today()), next.amount)))
}

/// A notice as it is printed.
#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Letter {
    pub topic: Topic,
    pub from: String,
    pub date: Date,
    /// The name, and as many lines of the postal address as are on file.
    pub to: Vec<String>,
    pub subject: String,
    pub body: String,
}

pub fn letter(facts: &Facts, subject: &Tag) -> Result<Letter> {
    let notice = notice(facts, subject)?;
    if !matches!(notice.stage, NoticeStage::Waiting(_) | NoticeStage::WithAPerson) {
        return Err(NoticeRefusal::NotAnUnsentNotice.into());
    }
    let content = content(facts, &notice)?.map_err(|_| NoticeRefusal::NothingToTell)?;
    let Wording { subject, body } = content.wording(facts, notice.topic)??;
    let Address { street, postcode, town, country } =
        content.person.address.as_deref().cloned().unwrap_or_default();
    let place = postcode.into_iter().chain(town).collect::<Vec<_>>().join(" ");
    let lines = [Some(content.person.holder.clone()), street, Some(place), country];
    Ok(Letter {
        topic: notice.topic,
        from: facts.settings.text(&CREDITOR_NAME).into(),
        date: facts.today(),
        to: lines.into_iter().flatten().filter(|line| !line.is_empty()).collect(),
        subject,
        body,
    })
}
