//! Terms that a person has entered hold until the book says something new about them.

use super::{
    book::{Entry, Listing, NewTerms, Status},
    listing::terms_events,
};
use crate::domain::{BookTerms, Person, Policy, PolicyEvent, Terms};
use engine::{Event, Facts, Family, Result};

/// What a person's change records. The first one notes what the book had said.
pub(super) fn enter(facts: &Facts, policy: &Policy, typed: &NewTerms) -> Result<Vec<Event>> {
    let Listing { terms, effective_from, .. } =
        typed.entry(&policy.id)?.listing(Some(&bare(policy.terms.clone())))?;
    let events = terms_events(facts, policy, terms, effective_from)?;
    let book = Some(BookTerms::of(&policy.terms, policy.rates.effective_from).into());
    let noted =
        (!events.is_empty() && policy.in_book.is_none()).then_some(PolicyEvent::PolicyBookNoted { book });
    Ok(events.into_iter().chain(noted.map(|noted| noted.on(&policy.id.tag()))).collect())
}

fn bare(terms: Terms) -> Listing {
    Listing { terms, effective_from: None, person: Person::default(), status: Status::InForce }
}

#[derive(Default)]
pub(super) struct Kept {
    /// The columns in which the row repeats what a person has overruled.
    pub columns: Vec<&'static str>,
    /// Notes what the book says now, if that has changed.
    pub noted: Option<Event>,
}

/// Takes out of a row's listing what the book had said before a person changed it.
pub(super) fn keep(policy: &Policy, entry: &Entry, listing: &mut Listing) -> Kept {
    let Some(before) = policy.in_book.as_deref() else { return Kept::default() };
    let (own, mut columns) = (&policy.terms, Vec::new());
    // A column that the row leaves out says what it said before.
    let whole = entry.listing(Some(&bare(before.applied_to(own)))).map(|it| it.terms);
    let mut book = BookTerms::of(whole.as_ref().unwrap_or(&listing.terms), listing.effective_from);
    let terms = &mut listing.terms;
    if (book.premium, book.frequency) == (before.premium, before.frequency) {
        book.effective_from = book.effective_from.or(before.effective_from);
        if terms.rate() != own.rate() {
            (terms.premium_cents, terms.frequency) = (own.premium_cents, own.frequency);
            listing.effective_from = None;
            columns.push("premium");
        } else if listing.effective_from.take_if(|day| Some(*day) == before.effective_from).is_some()
            && before.effective_from != policy.rates.effective_from
        {
            columns.push("effective_from");
        }
    }
    macro_rules! keep_own {
        ($($field:ident),*) => {$(
            if book.$field == before.$field && terms.$field != own.$field {
                terms.$field = own.$field;
                columns.push(stringify!($field));
            }
        )*};
    }
    keep_own!(starts_on, paid_until, collection_day);
    let agrees = book == BookTerms::of(terms, listing.effective_from.or(policy.rates.effective_from));
    let noted =
        (book != *before).then(|| PolicyEvent::PolicyBookNoted { book: (!agrees).then(|| book.into()) });
    Kept { columns, noted: noted.map(|noted| noted.on(&policy.id.tag())) }
}
