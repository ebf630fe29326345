//! Arrears that a person has agreed to take in monthly parts. The ladder pauses until one is missed.

use super::{
    NoticeRefusal,
    arrears::{Arrears, is_to_be_transferred},
    events::NoticeEvent,
    ladder::warn_at,
    late_at,
    occasions::open,
    state::Notice,
    topic::Topic,
};
use crate::{domain::Record, payments::Stage, slice::Act};
use chrono::Months;
use engine::{
    Context, Date, Decision, Event, Facts, Family, Instant, Invalid, Money, Result, add_business_days,
    end_of_day,
};

const INSTALMENTS_MAX: i64 = 24;
/// For a transfer made on the last day to reach the bank's statement.
const DAYS_OF_GRACE: i64 = 3;

fn looked_for_at(context: &Context, day: Date) -> Instant {
    end_of_day(context.settings.zone, add_business_days(day, DAYS_OF_GRACE))
}

pub(super) fn agree(facts: &Facts, act: &Act) -> Result<Decision> {
    let ladder =
        Notice::fold(&facts.stream(act.subject)?)?.filter(|it| it.is_a_ladder() && it.can_be_withdrawn());
    let ladder = ladder.ok_or(NoticeRefusal::NotArrears)?;
    let arrears = Arrears::of(facts, &ladder.policy, &[])?;
    let premiums = arrears.to_demand();
    let currency = premiums.first().ok_or(NoticeRefusal::NothingToTell)?.amount.currency;
    if premiums
        .iter()
        .any(|it| !is_to_be_transferred(it) && matches!(it.stage(), Stage::Waiting(_) | Stage::InFlight(_)))
    {
        return Err(NoticeRefusal::StillBeingCollected.into());
    }
    let wrong = |cause: String| Invalid::InvalidText(cause);
    // A notice's row has no amount, so what was typed was read with two decimals.
    let each = act.action.amount_cents.unwrap_or(0).saturating_mul(10_i64.pow(currency.decimals())) / 100;
    let (each, first) = (Money::new(each, currency).payable()?.cents, act.action.date()?);
    let total: i64 = premiums.iter().map(|premium| premium.amount.cents).sum();
    if first < facts.today() || first > facts.today() + Months::new(3) {
        return Err(wrong("the first instalment must be due within the next three months".into()).into());
    } else if each * INSTALMENTS_MAX < total {
        let (total, least) =
            (Money::new(total, currency), Money::new((total - 1) / INSTALMENTS_MAX + 1, currency));
        return Err(wrong(format!(
            "to pay {total} in {INSTALMENTS_MAX} months, each instalment needs {least}"
        ))
        .into());
    }
    let parts = (0..).map(|nth| (first + Months::new(nth), each.min(total - each * i64::from(nth))));
    let agreed = NoticeEvent::InstalmentsAgreed {
        instalments: parts
            .take_while(|it| it.1 > 0)
            .map(|(day, cents)| (day, Money::new(cents, currency)))
            .collect(),
        premiums: premiums.iter().map(|premium| premium.subject.clone()).collect(),
        check_at: looked_for_at(facts, first),
    };
    let letter = open(facts, Topic::Instalments, &ladder.policy, ladder.about.as_ref(), facts.now)?;
    Decision::record([agreed.on(act.subject).with(Record::note(act.reason)?)].into_iter().chain(letter))
}

/// The plan holds while no more is unpaid than its coming instalments. A later premium counts once it would have had
/// a warning.
pub(super) fn check(facts: &Facts, ladder: &Notice) -> Result<Vec<Event>> {
    let mut unpaid_cents = 0;
    for premium in Arrears::of(facts, &ladder.policy, &[])?.to_demand() {
        let counts = ladder.claims(&premium.subject) || warn_at(facts, premium)? <= facts.now;
        unpaid_cents += if counts { premium.amount.cents } else { 0 };
    }
    let coming =
        Vec::from_iter(ladder.instalments.iter().filter(|(day, _)| looked_for_at(facts, *day) > facts.now));
    let (due_at, late_at) = (facts.now, late_at(facts.now));
    let events = match coming.first() {
        Some((day, _)) if unpaid_cents <= coming.iter().map(|(_, amount)| amount.cents).sum() => {
            vec![NoticeEvent::InstalmentKept { check_at: looked_for_at(facts, *day) }]
        }
        // The plan replaced any deadline, so the holder gets a new one.
        _ if ladder.was_warned => {
            vec![NoticeEvent::InstalmentMissed {}, NoticeEvent::FormalNoticeFellDue { due_at, late_at }]
        }
        _ => vec![NoticeEvent::InstalmentMissed {}, NoticeEvent::NoticeFellDueAgain { due_at, late_at }],
    };
    Ok(events.into_iter().map(|event| event.on(&ladder.subject)).collect())
}
