//! SEPA as a rail. Preparing writes the files, which are stored with their attempts in one commit. The bank files slice
//! then delivers them, so sending and looking up have nothing to add.

use super::{
    NAME, RAIL,
    party::{NAME_CHARACTERS_MAX, Party, PostalAddress, is_in_eea, plain},
    settings::{FILE_SIZE, earliest_day, hand_in_by, insurer_address, settlement_day},
    write::{Batch, Payment},
};
use crate::{
    domain::{CREDITOR_IBAN, CREDITOR_ID, CREDITOR_NAME, Person, Record, Report, Retry, Verdict},
    payments::{
        Answer, Direction, Moment, Order, Pace, Preparation, Rail,
        bank::{
            bank_file::{self, BankFileEvent, Contents},
            ids::{Id, Level, Mark},
        },
    },
};
use async_trait::async_trait;
use chrono::{Days, TimeDelta};
use engine::{Currency, Date, Event, Family, Invalid, Money, RailName, Reason, Result, Settings, local_time};
use std::collections::BTreeMap;

const DEBIT_AHEAD_MAX: Days = Days::new(14);
/// One file is written while another is stored, unless two would take too much memory.
const OVERLAPPING_SIZE_MAX: usize = 5000;

pub struct Sepa;

#[async_trait]
impl Rail for Sepa {
    fn name(&self) -> RailName {
        NAME
    }

    fn is_ready(&self, settings: &Settings) -> bool {
        creditor_is_known(settings).is_ok()
    }

    fn gathers(&self) -> bool {
        true
    }

    fn answers_at_once(&self) -> bool {
        true
    }

    fn pace(&self, settings: &Settings) -> Pace {
        let size = settings.number(&FILE_SIZE) as usize;
        Pace {
            first_batch: size,
            batch: size,
            batches_at_once: if size <= OVERLAPPING_SIZE_MAX { 2 } else { 1 },
        }
    }

    async fn prepare(&self, orders: &[Order], moment: &Moment) -> Preparation {
        let (settings, mark) = (&*moment.settings, Mark::of(&moment.settings));
        let earliest = [Direction::Collect, Direction::PayOut]
            .map(|direction| earliest_day(settings, direction, moment.now));
        let mut days: BTreeMap<(bool, Date), Vec<Payment>> = BTreeMap::new();
        let mut references = Vec::with_capacity(orders.len());
        for order in orders {
            let earliest = earliest[usize::from(order.direction == Direction::PayOut)];
            references.push(payment(order, settings, earliest).map(|(day, payment)| {
                let reference = mark.write(Level::Payment, payment.id);
                days.entry((payment.id.payout, day)).or_default().push(payment);
                reference
            }));
        }
        let mut container = Vec::new();
        for (&(_, settles_on), payments) in &days {
            let files = payments.chunks(self.pace(settings).batch);
            container
                .extend(files.map(|payments| written(&Batch { payments, settles_on, mark: &mark, moment })));
        }
        Preparation { references, container }
    }

    async fn send(&self, orders: &[Order], _: &Moment) -> Vec<Answer> {
        orders.iter().map(|order| reported(order, Verdict::Pending)).collect()
    }

    async fn look_up(&self, orders: &[Order], moment: &Moment) -> Vec<Answer> {
        self.send(orders, moment).await
    }

    async fn check(&self, moment: &Moment) -> Result<()> {
        Ok(creditor_is_known(&moment.settings)?)
    }
}

fn creditor_is_known(settings: &Settings) -> Result<(), Invalid> {
    for setting in [CREDITOR_NAME, CREDITOR_IBAN, CREDITOR_ID] {
        if plain(settings.text(&setting), NAME_CHARACTERS_MAX).is_empty() {
            let cause = "must be set before a bank file can be written".into();
            return Err(Invalid::InvalidSetting { key: setting.label.into(), cause });
        }
    }
    Ok(())
}

pub(super) fn party(
    direction: Direction,
    person: &Person,
    amount: Money,
    our_bank_in_eea: bool,
) -> Result<Party<'_>, Reason> {
    match amount.currency {
        Currency::EUR => Party::new(person, direction == Direction::Collect, our_bank_in_eea),
        _ => Err(Reason::new("not_in_euros")),
    }
}

fn payment<'a>(order: &'a Order, settings: &Settings, earliest: Date) -> Result<(Date, Payment<'a>), Answer> {
    let refused = |reason| reported(order, Verdict::Failed(reason, Retry::Never));
    let our_bank_in_eea = is_in_eea(settings.text(&CREDITOR_IBAN));
    let party = party(order.direction, &order.person, order.amount, our_bank_in_eea).map_err(refused)?;
    let insurer_pays_abroad = order.direction == Direction::PayOut && party.beyond_eea;
    if insurer_pays_abroad && PostalAddress::new(&insurer_address(settings)).is_none() {
        return Err(refused(Reason::new("insurer_address_needed")));
    }
    let day = settlement_day(settings, order.direction, order.due_at, earliest);
    if party.mandate.is_some_and(|(_, signed_on)| signed_on > day) {
        return Err(refused(Reason::new("mandate_unusable")));
    }
    let id = Id::new(order.direction, order.request, &order.subject, order.attempt, order.requested_at);
    Ok((day, Payment { order, id, party }))
}

fn reported(order: &Order, verdict: Verdict) -> Answer {
    Answer::Reported(Report { attempt: Some(order.attempt), verdict, amount_cents: None })
}

fn written(batch: &Batch) -> Event {
    let (Moment { now, settings }, terms) = (batch.moment, &RAIL.terms);
    let pending_from =
        batch.payments.iter().map(|payment| payment.order.requested_at.max(payment.order.due_at)).min();
    let contents = Contents {
        leaves_at: local_time(settings.zone, batch.settles_on - DEBIT_AHEAD_MAX, 0).max(*now),
        stale_at: pending_from.unwrap_or(*now) + TimeDelta::days(terms.pending_days_max),
        payouts: batch.id().payout,
        total: batch.total(),
        settles_on: batch.settles_on,
        hand_in_by: hand_in_by(settings, batch.id().direction(), batch.settles_on),
        requests: batch.payments.iter().map(|payment| payment.order.request).collect(),
    };
    let subject = bank_file::subject(&batch.mark.write(Level::File, batch.id()));
    BankFileEvent::BankFileWritten { contents }.on(&subject).with(Record::raw(batch.to_xml()))
}
