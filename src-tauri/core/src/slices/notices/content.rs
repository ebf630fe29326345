//! What a notice says today, if it still has anything to say.

use super::{
    advance::{self, needs_advance_notice},
    annual,
    arrears::{Arrears, is_to_be_transferred},
    events::{Deadline, WithdrawnBecause},
    notice, phrases,
    settings::{DAYS_TO_PAY, FORMAL_DAYS, days_for_holder, language_of},
    state::{Notice, NoticeStage},
    template::{Values, in_use},
    topic::Topic,
};
use crate::{
    domain::{
        CREDITOR_ID, CREDITOR_NAME, Language, Person, Policy, PolicyFacts, PolicyStatus, SubjectIds,
        refunds_the_method,
    },
    payments::{Outcome, Stage, Transfer, TransferFacts},
    slice::on_one_line,
};
use engine::{Context, Date, Facts, Money, Result, Tag, end_of_day};

pub(super) struct Content<'a> {
    pub topic: Topic,
    pub policy: Policy,
    pub person: &'a Person,
    pub source: &'a str,
    /// The language that the template is written in.
    pub language: Language,
    pub values: Values,
    /// The last is the total.
    pub items: Vec<(String, Money)>,
    /// What the holder is asked to transfer.
    pub to_pay: Option<Money>,
    pub deadline: Option<Deadline>,
    /// The arrears are on hold or postponed, so the holder is not to be pressed for them.
    pub suspended: bool,
}

/// Why there is nothing to say after all.
type Silence = Option<WithdrawnBecause>;

pub(super) fn content<'a>(
    facts: &Facts<'a>,
    notice: &Notice,
) -> Result<Result<Content<'a>, WithdrawnBecause>> {
    let about = notice.about.as_ref().map(|about| facts.transfer(about)).transpose();
    let (policy, about) = (facts.policy(&notice.policy)?, about?);
    let Some(person) = facts.person(policy.record)? else { return Ok(Err(WithdrawnBecause::HolderGone)) };
    let (source, language) = in_use(facts, notice.topic, language_of(&facts.settings, person))?;
    let texts = [
        ("holder", &*person.holder),
        ("policy_id", policy.id.as_str()),
        ("product", policy.terms.product.as_deref().unwrap_or_default()),
        ("insurer", facts.settings.text(&CREDITOR_NAME)),
        ("creditor_id", facts.settings.text(&CREDITOR_ID)),
        ("mandate_id", person.mandate_id.as_deref().unwrap_or_default()),
        ("account", &masked(Some(person))),
    ];
    let mut content = Content {
        topic: notice.topic,
        values: texts.into_iter().map(|(name, text)| (name, on_one_line(text))).collect(),
        policy,
        person,
        source,
        language,
        items: Vec::new(),
        to_pay: None,
        deadline: None,
        suspended: false,
    };
    if let Some(about) = &about {
        content.say("amount", language.amount(about.amount));
        content.say("period", about.subject.period().map(|it| language.month(it)).unwrap_or_default());
        content.say("reason", phrases::reason(about.reason.as_ref(), language));
    }
    let silence = match (notice.topic, &about) {
        (Topic::Statement, _) => content.statement(facts, notice)?,
        (Topic::Refund, Some(payout)) => content.refund(facts, payout)?,
        _ if content.policy.standing(facts.today()) != PolicyStatus::InForce => {
            Some(WithdrawnBecause::NotInForce)
        }
        (Topic::Debits, about) => content.debit(facts, notice, about.as_ref())?,
        _ if content.policy.holder_has_died() => Some(WithdrawnBecause::HolderGone),
        (Topic::LapseWarning | Topic::FormalNotice, _) => content.arrears(facts, notice)?,
        (Topic::Instalments, Some(premium)) => content.instalments(facts, &premium.subject)?,
        (_, Some(premium)) if !matches!(premium.stage(), Stage::Paid | Stage::Closed(_)) => {
            content.premium(facts, premium)
        }
        _ => Some(WithdrawnBecause::NoLongerOwed),
    };
    Ok(silence.map_or(Ok(content), Err))
}

/// The deadline of a lapse warning or formal notice that goes out today.
pub(super) fn deadline(
    context: &Context,
    topic: Topic,
    person: Option<&Person>,
    premiums: Vec<Tag>,
) -> Deadline {
    let setting = if topic == Topic::FormalNotice { FORMAL_DAYS } else { DAYS_TO_PAY };
    let day = context.today() + days_for_holder(&context.settings, &setting, person);
    Deadline { day, over_at: end_of_day(context.settings.zone, day), premiums }
}

impl Content<'_> {
    fn say(&mut self, name: &'static str, value: String) {
        self.values.insert(name, value);
    }

    fn say_day(&mut self, name: &'static str, day: Option<Date>) {
        self.say(name, day.map(|day| self.language.day(day)).unwrap_or_default());
    }

    /// Ends the items with their sum, which is then the letter's amount.
    fn add_up(&mut self, label: crate::domain::Translated, total: Money) {
        self.items.push((self.language.of(label).into(), total));
        self.say("amount", self.language.amount(total));
    }

    fn refund(&mut self, facts: &Facts, payout: &Transfer) -> Result<Silence> {
        let payee = payout.account.map(|account| facts.person(account)).transpose()?.flatten();
        self.say("account", masked(payee.filter(|_| !refunds_the_method(payout.rail))));
        let is_pending = payout.open_attempt().is_some_and(|it| it.outcome == Outcome::Pending);
        Ok((payout.stage() != Stage::Paid && !is_pending).then_some(WithdrawnBecause::NotOnItsWay))
    }

    fn debit(&mut self, facts: &Facts, notice: &Notice, postponed: Option<&Transfer>) -> Result<Silence> {
        let debit = match postponed {
            Some(premium) => next_attempt(facts, premium).map(|day| (day, premium.amount, 0)),
            None => advance::next_debit(facts, &self.policy, notice)?,
        };
        let Some((day, amount, later_cents)) = debit.filter(|_| needs_advance_notice(facts, &self.policy))
        else {
            return Ok(Some(WithdrawnBecause::NoDebitAhead));
        };
        // A debit with a balance or part of an instalment in it differs from those that follow.
        let (language, terms) = (self.language, &self.policy.terms);
        let frequency = language.of(phrases::frequency(terms.frequency));
        let (rates, next) = (&self.policy.rates, day + chrono::Months::new(1));
        let in_words = |cents, how_often| {
            format!(
                "{} {}",
                language.amount(Money { cents, ..amount }),
                language.of(phrases::frequency(how_often))
            )
        };
        let ahead =
            Vec::from_iter(rates.later.iter().filter(|(from, _)| *from > next).map(|(from, rate)| {
                format!("{}: {}", language.day(*from), in_words(rate.premium_cents, rate.frequency))
            }));
        let then = match terms.premium() {
            _ if postponed.is_some() => String::new(),
            _ if !ahead.is_empty() => {
                let rate = rates.on(next);
                format!("{} ({})", in_words(rate.premium_cents, rate.frequency), ahead.join("; "))
            }
            premium if premium == amount => frequency.into(),
            premium => format!("{} {frequency}", language.amount(premium)),
        };
        let charges = (later_cents > 0).then(|| language.amount(Money { cents: later_cents, ..amount }));
        self.values.extend([
            ("amount", language.amount(amount)),
            ("frequency", then),
            ("charges", charges.unwrap_or_default()),
        ]);
        self.say_day("date", Some(day));
        Ok(None)
    }

    /// A failed payment, or a request to pay.
    fn premium(&mut self, facts: &Facts, premium: &Transfer) -> Silence {
        if self.topic == Topic::PaymentRequest {
            if !is_to_be_transferred(premium) {
                return Some(WithdrawnBecause::NoLongerOwed);
            }
            (self.to_pay, self.suspended) = (Some(premium.amount), self.policy.held);
            self.say_day("date", Some(facts.settings.day(premium.due_at).max(facts.today())));
        } else {
            let retry = next_attempt(facts, premium);
            self.say_day("date", retry);
            // A transfer could cross a debit that is still to come.
            self.to_pay = (retry.is_none() && premium.open_attempt().is_none()).then_some(premium.amount);
        }
        premium
            .reason
            .as_ref()
            .filter(|it| it.code == "holder_deceased")
            .map(|_| WithdrawnBecause::HolderGone)
    }

    fn arrears(&mut self, facts: &Facts, ladder: &Notice) -> Result<Silence> {
        let (arrears, language) = (Arrears::of(facts, &self.policy.id, &[])?, self.language);
        if !arrears.bear_out(ladder) {
            return Ok(Some(WithdrawnBecause::NoLongerOwed));
        }
        let (demanded, currency) = (arrears.to_demand(), arrears.currency(&self.policy));
        let months =
            Vec::from_iter(demanded.iter().filter_map(|it| Some(language.month(it.subject.period()?))));
        for (premium, month) in demanded.iter().zip(&months) {
            self.items.push((format!("{} {month}", language.of(phrases::PREMIUM_FOR)), premium.amount));
        }
        let balance = Money::new(self.policy.balance_cents, self.policy.terms.currency);
        if balance.cents != 0 && balance.currency == currency {
            let label = if balance.cents > 0 { phrases::CHARGES } else { phrases::CREDIT };
            self.items.push((language.of(label).into(), balance));
        }
        let total = Money::new(self.items.iter().map(|(_, amount)| amount.cents).sum(), currency);
        self.add_up(phrases::TO_PAY, total);
        self.suspended =
            self.policy.held || total.cents <= 0 || !demanded.iter().any(|it| ladder.claims(&it.subject));
        let premiums = demanded.iter().map(|premium| premium.subject.clone()).collect();
        let deadline = deadline(facts, self.topic, Some(self.person), premiums);
        self.say("period", months.join(", "));
        self.say_day("deadline", Some(deadline.day));
        (self.to_pay, self.deadline) = (Some(total).filter(|it| it.cents > 0), Some(deadline));
        Ok(None)
    }

    fn instalments(&mut self, facts: &Facts, premium: &Tag) -> Result<Silence> {
        let ladder = notice(facts, &Topic::LapseWarning.subject(premium))?;
        let (NoticeStage::InInstalments(_), Some(&(day, first))) = (ladder.stage, ladder.instalments.first())
        else {
            return Ok(Some(WithdrawnBecause::NoLongerOwed));
        };
        self.items.extend(ladder.instalments.iter().map(|&(day, amount)| (self.language.day(day), amount)));
        let cents = ladder.instalments.iter().map(|(_, amount)| amount.cents).sum();
        self.add_up(phrases::TOTAL, Money { cents, ..first });
        self.say_day("date", Some(day));
        self.to_pay = Some(first);
        Ok(None)
    }

    fn statement(&mut self, facts: &Facts, notice: &Notice) -> Result<Silence> {
        let year = annual::year_of(&notice.subject).ok_or(super::NoticeRefusal::NotAnUnsentNotice)?;
        let (paid, since) =
            (annual::paid_in(facts, &self.policy, year), annual::known_since(facts, &self.policy, year));
        let (language, mut totals) = (self.language, Vec::new());
        for (currency, sums) in paid? {
            let parts = [phrases::PAYMENTS, phrases::RETURNS, phrases::REFUNDS, phrases::OF_EARLIER_YEARS]
                .into_iter()
                .zip(sums);
            let parts = parts.enumerate().filter(|(nth, (_, cents))| *nth == 0 || *cents != 0);
            self.items.extend(
                parts.map(|(_, (label, cents))| (language.of(label).into(), Money::new(cents, currency))),
            );
            let total = Money::new(sums.iter().sum(), currency);
            self.add_up(phrases::TOTAL, total);
            totals.push(language.amount(total));
        }
        self.values.extend([("amount", totals.join(" + ")), ("year", year.to_string())]);
        self.say_day("since", since?);
        Ok(None)
    }
}

fn next_attempt(context: &Context, premium: &Transfer) -> Option<Date> {
    match premium.stage() {
        Stage::Waiting(at) => Some(context.settings.day(at.max(premium.due_at)).max(context.today())),
        _ => None,
    }
}

fn masked(person: Option<&Person>) -> String {
    person.and_then(|person| person.iban.as_ref()).map(|iban| iban.masked()).unwrap_or_default()
}
