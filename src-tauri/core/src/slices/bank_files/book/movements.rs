//! From a day's lines to its movements: a receipt for each credit, other business for each debit, and a sum for our
//! own payments.

use super::{
    LINES_PER_COMMIT,
    day::{Day, Known, Source},
};
use crate::{
    domain::{PolicyFacts, Record},
    payments::{
        bank::{
            book::{BookEvent, DAY, DEBIT, MovementKind, RECEIPT, account_subject},
            lines::{Line, Mention, digest},
        },
        receipt::{Receipt, ReceiptEvent, remittance_in},
    },
};
use engine::{Command, Currency, Date, Decision, Event, Facts, Family, Map, Money, Result, Stream, Tag};

/// What one statement, report or notification shows of one day.
pub(super) struct DayOfLines<'a> {
    account: String,
    currency: Currency,
    on: Date,
    import: &'a Tag,
    subject: Tag,
    pub lines: Vec<Line>,
    mentions: Vec<Mention>,
}

impl<'a> DayOfLines<'a> {
    pub fn new(account: String, currency: Currency, on: Date, import: &'a Tag, lines: Vec<Line>) -> Self {
        let subject = Tag::new(DAY, &format!("{on}-{account}-{currency}"));
        let mentions = lines.iter().map(|line| line.mention(subject.name())).collect();
        Self { account, currency, on, import, subject, lines, mentions }
    }

    /// Notes the lines on their day. Gives the subject of each that is no payment of ours.
    pub fn note(&self, facts: &Facts) -> Result<Decision<Vec<Option<Tag>>>> {
        let (mut day, mut mentions) = (Day::fold(&facts.stream(&self.subject)?)?, self.mentions.clone());
        let Line { view, opening_cents, .. } = self.lines[0];
        let news = day.take_in(Source { view, opening_cents }, &mut mentions);
        let seen = |lines: &[Mention]| BookEvent::BankLinesSeen { view, opening_cents, lines: lines.into() };
        let subjects =
            mentions.iter().map(|it| &day.lines[it.line]).map(|it| (!it.is_ours()).then(|| self.own(it)));
        Decision::with(news.chunks(LINES_PER_COMMIT).map(|it| seen(it).on(&self.subject)), subjects.collect())
    }

    /// It follows from the line alone, so a receipt has the same id again after a restore.
    fn own(&self, known: &Known) -> Tag {
        let Mention { cents, likeness, .. } = known.first();
        let id = digest(&[&format!("{cents} {likeness} {}", known.twins_before)]);
        Tag::new(if *cents > 0 { RECEIPT } else { DEBIT }, &format!("{}-{id:013x}", self.on))
    }

    fn movement(&self, facts: &Facts, subject: &Tag, cents: i64) -> Event {
        let kind = match subject.kind() {
            RECEIPT => MovementKind::Receipt,
            DEBIT => MovementKind::Other,
            _ => MovementKind::Payments,
        };
        let (account, import, amount) =
            (self.account.clone(), self.import.clone(), Money::new(cents, self.currency));
        BookEvent::BankMovementBooked { account, booked_on: self.on, amount, kind, import, at: facts.now }
            .on(subject)
    }
}

fn movements<'a>(stream: &'a Stream) -> impl Iterator<Item = i64> + 'a {
    stream.of().flatten().filter_map(|(_, happened)| match happened {
        BookEvent::BankMovementBooked { amount, .. } => Some(amount.cents),
        _ => None,
    })
}

/// Books a line that names a payer or a purpose, and says whether it is new or newly described.
pub(super) struct Opening<'a> {
    pub day: &'a DayOfLines<'a>,
    pub line: &'a Line,
    pub subject: &'a Tag,
}

impl Command for Opening<'_> {
    type Outcome = bool;

    fn decide(&self, facts: &Facts) -> Result<Decision<bool>> {
        let (stream, record) = (facts.stream(self.subject)?, || Record::from(&self.line.remittance));
        if stream.events.is_empty() {
            return Decision::with(
                [self.day.movement(facts, self.subject, self.line.amount.cents).with(record())],
                true,
            );
        }
        let known = Receipt::fold(&stream)?.map(|receipt| facts.record(receipt.record)).transpose()?;
        let was_bare = remittance_in(known.flatten()).is_some_and(|known| known.is_bare());
        let described = || ReceiptEvent::ReceiptDescribed { at: facts.now }.on(self.subject).with(record());
        Decision::with(was_bare.then(described), was_bare)
    }
}

/// Books all of a day that depends on its other lines: bare sums, our own payments and the total.
pub(super) struct Restate<'a> {
    pub day: &'a DayOfLines<'a>,
    /// The bare lines of this file. One of another file that is not booked yet is left to that file's import.
    pub bare: Map<&'a Tag, &'a Line>,
}

impl Command for Restate<'_> {
    /// The lines that it books for the first time.
    type Outcome = Vec<Tag>;

    fn decide(&self, facts: &Facts) -> Result<Decision<Vec<Tag>>> {
        let DayOfLines { account, currency, on, subject, .. } = self.day;
        let (stream, account) = (facts.stream(subject), facts.stream(&account_subject(account, *currency)));
        let (stream, account) = (stream?, account?);
        let day = Day::fold(&stream)?;
        let amounts = day.amounts();
        let (sums, wanted): (Vec<Tag>, Vec<i64>) = day
            .lines
            .iter()
            .zip(&amounts)
            .filter(|it| it.0.may_shrink())
            .map(|it| (self.day.own(it.0), *it.1))
            .unzip();
        let (mut events, mut opened, mut total) = (Vec::new(), Vec::new(), amounts.iter().sum::<i64>());
        for (sum, wanted) in facts.streams(sums)?.iter().zip(wanted) {
            let cents = wanted - movements(sum).sum::<i64>();
            let movement = || self.day.movement(facts, &sum.tag, cents);
            match self.bare.get(&sum.tag) {
                _ if cents == 0 => {}
                _ if !sum.events.is_empty() => events.push(movement()),
                Some(line) => {
                    events.push(movement().with(Record::from(&line.remittance)));
                    opened.push(sum.tag.clone());
                }
                None => {}
            }
        }
        for sign in [1, -1] {
            let wanted = day.payments_cents(sign, u8::MAX) * sign;
            let cents = wanted - movements(&stream).filter(|cents| cents.signum() == sign).sum::<i64>();
            events.extend((cents != 0).then(|| self.day.movement(facts, subject, cents)));
            total += wanted;
        }
        for (_, happened) in account.of().flatten() {
            if let BookEvent::BankDayMoved { on: day, amount } = happened {
                total -= if day == on { amount.cents } else { 0 };
            }
        }
        let moved = BookEvent::BankDayMoved { on: *on, amount: Money::new(total, *currency) };
        events.extend((total != 0).then(|| moved.on(&account.tag)));
        Decision::with(events, opened)
    }
}
