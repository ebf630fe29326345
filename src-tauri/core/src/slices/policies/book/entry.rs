//! One row of the book: what it states, and what that makes of a policy.

use super::columns::{self, *};
use crate::{
    domain::{
        Address, Bic, CollectionDay, Frequency, Iban, Person, PolicyId, Tax, Terms, checked_email, country,
    },
    registry,
    sheets::{Amount, Column, Registered, Row, RowFault, quoted},
};
use chrono::Datelike;
use engine::{Currency, Date, Money, RailName, day_in_words, past_day, plausible_day};
use std::{borrow::Cow, fmt::Display, str::FromStr};

/// An empty cell leaves a value as it is, so removing one takes a word.
const REMOVE: &str = "(none)";
/// A system's way of saying "never".
const NEVER_FROM_YEAR: i32 = 2999;

/// The text columns, in the order in which an entry packs them.
const TEXTS: [usize; 14] = [
    HOLDER,
    PRODUCT,
    IBAN,
    EMAIL,
    MANDATE_ID,
    ACCOUNT_HOLDER,
    STRIPE_CUSTOMER,
    STRIPE_PAYMENT_METHOD,
    STREET,
    POSTCODE,
    TOWN,
    COUNTRY,
    BIC,
    LANGUAGE,
];
/// Control characters, which no cell's text holds.
const BETWEEN: char = '\u{1f}';
const REMOVED: &str = "\u{18}";
const CHECKED: &str = "it was checked when it was read";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    #[default]
    InForce,
    Lapsed,
}

/// A policy as the book has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub terms: Terms,
    /// The day from which its premium and frequency count.
    pub effective_from: Option<Date>,
    pub person: Person,
    pub status: Status,
}

/// What a cell says of an optional value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stated<T> {
    #[default]
    Nothing,
    Removed,
    Is(T),
}

impl<T> Stated<T> {
    fn apply(self, value: &mut Option<T>) {
        match self {
            Self::Nothing => {}
            Self::Removed => *value = None,
            Self::Is(stated) => *value = Some(stated),
        }
    }
}

/// A good row. A million are held at once, so its texts share one allocation.
#[derive(Debug)]
pub struct Entry {
    pub id: PolicyId,
    pub line: u32,
    cells: Cells,
}

#[derive(Debug, PartialEq)]
struct Cells {
    premium: Option<Amount>,
    currency: Option<Currency>,
    frequency: Option<Frequency>,
    status: Option<Status>,
    /// The status is the word that an export gives a cancelled policy.
    cancelled: bool,
    rail: Stated<RailName>,
    starts_on: Option<Date>,
    paid_until: Stated<Date>,
    ends_on: Stated<Date>,
    cooling_off_ends_on: Stated<Date>,
    born_on: Stated<Date>,
    mandate_signed_on: Stated<Date>,
    mandate_last_used_on: Stated<Date>,
    effective_from: Option<Date>,
    collection_day: Stated<CollectionDay>,
    tax: Stated<Amount>,
    texts: Box<str>,
}

impl Registered for Entry {
    const COLUMNS: &'static [Column] = COLUMNS;

    fn read(row: &Row<'_>) -> Result<Self, Vec<RowFault>> {
        let mut reader = Reader { row, faults: Vec::new() };
        match (reader.note(row.required(POLICY_ID)), reader.cells()) {
            (Some(id), Some(cells)) if reader.faults.is_empty() => {
                let entry = Self { id, line: row.line(), cells };
                // A change can be checked only against its policy.
                let checked = if entry.lacks().is_none() { entry.terms(None).map(drop) } else { Ok(()) };
                checked.map(|()| entry).map_err(|fault| vec![fault])
            }
            _ => Err(reader.faults),
        }
    }

    fn id(&self) -> &str {
        self.id.as_str()
    }

    fn line(&self) -> u32 {
        self.line
    }

    fn repeats(&self, other: &Self) -> bool {
        self.id == other.id && self.cells == other.cells
    }
}

impl Entry {
    /// What this row makes of the values last imported, or of a new policy.
    /// An absent column and an empty cell change nothing, so a sparse export never wipes an account.
    pub fn listing(&self, last: Option<&Listing>) -> Result<Listing, RowFault> {
        let mut terms = self.terms(last.map(|last| &last.terms))?;
        let mut person = last.map(|last| last.person.clone()).unwrap_or_default();
        let mut address = person.address.take().map(|address| *address).unwrap_or_default();
        for (column, text) in TEXTS.into_iter().zip(self.cells.texts.split(BETWEEN)) {
            let value = match text {
                "" => continue,
                REMOVED => None,
                text => Some(text.to_string()),
            };
            match column {
                HOLDER => person.holder = value.unwrap_or_default(),
                PRODUCT => terms.product = value,
                IBAN => person.set_iban(value.map(|iban| iban.parse().expect(CHECKED))),
                BIC => person.bic = value.map(|bic| bic.parse().expect(CHECKED)),
                EMAIL => person.email = value,
                MANDATE_ID => person.mandate_id = value,
                ACCOUNT_HOLDER => person.account_holder = value.filter(|name| *name != person.holder),
                STRIPE_CUSTOMER => person.stripe_customer = value,
                STRIPE_PAYMENT_METHOD => person.stripe_payment_method = value,
                LANGUAGE => person.language = value,
                STREET => address.street = value,
                POSTCODE => address.postcode = value,
                TOWN => address.town = value,
                COUNTRY => address.country = value,
                _ => unreachable!("every text column has a field"),
            }
        }
        self.cells.born_on.apply(&mut person.born_on);
        self.cells.mandate_signed_on.apply(&mut person.mandate_signed_on);
        self.cells.mandate_last_used_on.apply(&mut person.mandate_last_used_on);
        terms.tax.iter_mut().for_each(|tax| tax.country.clone_from(&address.country));
        person.address = (address != Address::default()).then(|| address.into());
        let status = self.cells.status.or(last.map(|last| last.status)).unwrap_or_default();
        Ok(Listing { terms, effective_from: self.cells.effective_from, person, status })
    }

    /// Nobody is born in the future, and no mandate is signed or used then.
    pub fn check_days(&self, today: Date) -> Result<(), RowFault> {
        let Cells { born_on, mandate_signed_on, mandate_last_used_on, .. } = self.cells;
        for (column, stated) in [
            (BORN_ON, born_on),
            (MANDATE_SIGNED_ON, mandate_signed_on),
            (MANDATE_LAST_USED_ON, mandate_last_used_on),
        ] {
            if let Stated::Is(day) = stated {
                past_day(day, today).map_err(|cause| self.fault(column, cause))?;
            }
        }
        Ok(())
    }

    pub fn premium(&self, last: Option<&Terms>) -> Result<Money, RowFault> {
        let currency = self.cells.currency.or(last.map(|last| last.currency)).unwrap_or(Currency::EUR);
        match (self.cells.premium, last) {
            (Some(amount), _) => amount.money(currency).map_err(|cause| self.fault(PREMIUM, cause)),
            (None, None) => Err(self.unknown(PREMIUM)),
            (None, Some(last)) => {
                let is_new_rate = currency != last.currency
                    || self.cells.frequency.is_some_and(|frequency| frequency != last.frequency)
                    || self.cells.effective_from.is_some();
                match is_new_rate {
                    true => Err(self
                        .fault(PREMIUM, "a new currency, frequency or effective_from needs the premium too")),
                    false => Ok(last.premium()),
                }
            }
        }
    }

    /// The first column that a new policy needs and that this row leaves out.
    fn lacks(&self) -> Option<usize> {
        let stated = [
            (HOLDER, self.text(HOLDER).is_some()),
            (PREMIUM, self.cells.premium.is_some()),
            (STARTS_ON, self.cells.starts_on.is_some()),
        ];
        stated.into_iter().find_map(|(column, is_stated)| (!is_stated).then_some(column))
    }

    fn unknown(&self, lacking: usize) -> RowFault {
        let (id, lacking) = (quoted(self.id.as_str()), COLUMNS[lacking].name);
        self.fault(POLICY_ID, format!("there is no policy {id}, and a new one needs its {lacking}"))
    }

    fn text(&self, column: usize) -> Option<&str> {
        let (_, text) =
            TEXTS.into_iter().zip(self.cells.texts.split(BETWEEN)).find(|(it, _)| *it == column)?;
        Some(text).filter(|text| !matches!(*text, "" | REMOVED))
    }

    /// Its mandate and IBAN, unless it is over and done with.
    pub(super) fn mandate_in_use(&self, today: Date) -> Option<(&str, &str)> {
        let is_over = self.cells.cancelled || matches!(self.cells.ends_on, Stated::Is(end) if end < today);
        self.text(MANDATE_ID).zip(self.text(IBAN)).filter(|_| !is_over)
    }

    pub fn states_iban(&self) -> bool {
        self.text(IBAN).is_some()
    }

    pub fn states_end(&self) -> bool {
        self.cells.ends_on != Stated::Nothing
    }

    pub fn states_currency(&self) -> bool {
        self.cells.currency.is_some()
    }

    pub fn states_frequency(&self) -> bool {
        self.cells.frequency.is_some()
    }

    pub fn states_status(&self) -> bool {
        self.cells.status.is_some()
    }

    fn terms(&self, last: Option<&Terms>) -> Result<Terms, RowFault> {
        if let Some(column) = last.is_none().then(|| self.lacks()).flatten() {
            return Err(self.unknown(column));
        }
        let (cells, premium) = (&self.cells, self.premium(last)?);
        let starts_on =
            cells.starts_on.or(last.map(|last| last.starts_on)).expect("a new policy lacks nothing");
        let mut terms = last.cloned().unwrap_or(Terms::new(premium, starts_on));
        (terms.premium_cents, terms.currency) = (premium.cents, premium.currency);
        terms.starts_on = starts_on;
        terms.frequency = cells.frequency.unwrap_or(terms.frequency);
        cells.rail.apply(&mut terms.rail);
        cells.paid_until.apply(&mut terms.paid_until);
        cells.ends_on.apply(&mut terms.ends_on);
        cells.cooling_off_ends_on.apply(&mut terms.cooling_off_ends_on);
        cells.collection_day.apply(&mut terms.collection_day);
        terms.tax = self.tax(terms.tax.take(), premium)?;
        if let Some(day) = cells.effective_from.filter(|day| *day < terms.starts_on).map(day_in_words) {
            let start = day_in_words(terms.starts_on);
            return Err(self.fault(EFFECTIVE_FROM, format!("{day} is before the policy starts on {start}")));
        }
        // Ending on the day before the start means that there never was cover.
        match terms.ends_on.filter(|end| (terms.starts_on - *end).num_days() > 1).map(day_in_words) {
            Some(end) => {
                let start = day_in_words(terms.starts_on);
                Err(self
                    .fault(ENDS_ON, format!("the policy would end on {end}, before it starts on {start}")))
            }
            None => Ok(terms),
        }
    }

    /// A row that gives a new premium and no tax keeps the tax's proportion.
    fn tax(&self, known: Option<Box<Tax>>, premium: Money) -> Result<Option<Box<Tax>>, RowFault> {
        let cents = match self.cells.tax {
            Stated::Nothing => return Ok(known),
            Stated::Removed => return Ok(None),
            Stated::Is(amount) if amount.is_zero() => 0,
            Stated::Is(amount) => {
                amount.money(premium.currency).map_err(|cause| self.fault(TAX, cause))?.cents
            }
        };
        if cents >= premium.cents {
            return Err(self.fault(TAX, format!("is part of the premium, so it must be less than {premium}")));
        }
        let from = self.cells.effective_from;
        let still_holds = |tax: &Tax| {
            tax.within(premium.cents) == cents && (tax.from.is_none() || from.is_none() || tax.from == from)
        };
        Ok(match known {
            Some(tax) if still_holds(&tax) => Some(tax),
            _ => Some(Tax { cents, of_cents: premium.cents, country: None, from }.into()),
        })
    }

    fn fault(&self, column: usize, cause: impl Display) -> RowFault {
        RowFault::new(self.line, COLUMNS[column].name, cause)
    }
}

/// Reads on past a fault, so that one pass shows all that is wrong with a row.
struct Reader<'a> {
    row: &'a Row<'a>,
    faults: Vec<RowFault>,
}

impl Reader<'_> {
    fn cells(&mut self) -> Option<Cells> {
        let row = self.row;
        let currency = self.note(row.currency(CURRENCY)).flatten();
        let premium = self.note(row.amount(PREMIUM, currency).and_then(|it| row.if_needed(PREMIUM, it)));
        let starts_on = self.note(day(row, STARTS_ON).and_then(|it| row.if_needed(STARTS_ON, it)));
        let frequency = self.note(frequency(row)).flatten();
        let status = self.note(word(row, STATUS)).flatten();
        let rail = self.stated(RAIL, || {
            // A rail for rehearsals is taken by its name, but never offered as what a word may mean.
            let unlisted =
                registry::rails().iter().find(|rail| !rail.is_real() && row.says(RAIL, rail.name.as_str()));
            unlisted.map_or_else(|| word(row, RAIL), |rail| Ok(Some(rail.name)))
        });
        let [paid_until, cooling_off_ends_on, born_on, mandate_signed_on, mandate_last_used_on] =
            [PAID_UNTIL, COOLING_OFF_ENDS_ON, BORN_ON, MANDATE_SIGNED_ON, MANDATE_LAST_USED_ON]
                .map(|it| self.stated(it, || day(row, it)));
        let ends_on = match row.date(ENDS_ON) {
            Ok(Some(never)) if never.year() >= NEVER_FROM_YEAR => Stated::Removed,
            _ => self.stated(ENDS_ON, || day(row, ENDS_ON)),
        };
        let effective_from = self.note(day(row, EFFECTIVE_FROM)).flatten();
        let collection_day =
            self.stated(COLLECTION_DAY, || row.parsed(COLLECTION_DAY, str::parse::<CollectionDay>));
        let tax = self.stated(TAX, || Ok(row.amount(TAX, currency)?.map(|(amount, _)| amount)));
        let texts = self.texts();
        let (premium, starts_on) = (premium?, starts_on?);
        let (premium, currency) =
            premium.map_or((None, currency), |(amount, currency)| (Some(amount), currency));
        Some(Cells {
            premium,
            currency,
            frequency,
            status,
            cancelled: row.says(STATUS, "cancelled"),
            rail,
            starts_on,
            paid_until,
            ends_on,
            cooling_off_ends_on,
            born_on,
            mandate_signed_on,
            mandate_last_used_on,
            effective_from,
            collection_day,
            tax,
            texts,
        })
    }

    fn texts(&mut self) -> Box<str> {
        let (row, mut packed) = (self.row, String::with_capacity(256));
        for column in TEXTS {
            let text = self.stated(column, || match column {
                HOLDER => row.if_needed(HOLDER, row.text(HOLDER)?),
                IBAN => {
                    row.parsed(IBAN, |text| text.parse::<Iban>().map(|it| it.as_str().to_string().into()))
                }
                BIC => row.parsed(BIC, |text| text.parse::<Bic>().map(|it| it.as_str().to_string().into())),
                EMAIL => row.parsed(EMAIL, |text| checked_email(text).map(Cow::from)),
                COUNTRY => row.parsed(COUNTRY, |text| country::code(text).map(Cow::from)),
                _ => row.text(column),
            });
            match text {
                Stated::Nothing => {}
                Stated::Removed => packed.push_str(REMOVED),
                Stated::Is(text) => packed.push_str(&text),
            }
            packed.push(BETWEEN);
        }
        packed.trim_end_matches(BETWEEN).into()
    }

    fn stated<T>(&mut self, column: usize, read: impl FnOnce() -> Result<Option<T>, RowFault>) -> Stated<T> {
        if !COLUMNS[column].required && self.row.says(column, REMOVE) {
            return Stated::Removed;
        }
        self.note(read()).flatten().map_or(Stated::Nothing, Stated::Is)
    }

    fn note<T>(&mut self, read: Result<T, RowFault>) -> Option<T> {
        read.map_err(|fault| self.faults.push(fault)).ok()
    }
}

fn word<T: FromStr>(row: &Row<'_>, column: usize) -> Result<Option<T>, RowFault> {
    Ok(row
        .word(column)?
        .map(|value| value.parse().ok().expect("each value of the column is listed by its name")))
}

/// An "Annual premium" is never billed every month.
fn frequency(row: &Row<'_>) -> Result<Option<Frequency>, RowFault> {
    match (word(row, FREQUENCY)?, columns::frequency_in(row.header(PREMIUM))) {
        (Some(stated), Some(headed)) if stated != headed => Err(row.fault(
            PREMIUM,
            format!(
                "the header says {headed}, but the frequency is {stated}; give the amount of one instalment"
            ),
        )),
        (stated, headed) => Ok(stated.or(headed)),
    }
}

fn day(row: &Row<'_>, column: usize) -> Result<Option<Date>, RowFault> {
    row.date(column)?.map(|day| plausible_day(day).map_err(|cause| row.fault(column, cause))).transpose()
}
