//! The part of a premium that is tax. The policy system states it, and Owed only keeps its proportion.

use super::{events::PolicyEvent, instalment::Cover, terms::Terms};
use engine::{Date, Position, Result, Stream};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tax {
    pub cents: i64,
    /// The premium with which it was stated.
    pub of_cents: i64,
    /// Where it is owed. It stays when the holder is erased, since a closed month's totals must.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub country: Option<String>,
    /// The `effective_from` of that premium. Without one, it counts for what is billed afterwards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<Date>,
}

impl Tax {
    /// The tax in any amount, in the same proportion.
    pub fn within(&self, cents: i64) -> i64 {
        share(cents, self.cents, self.of_cents)
    }
}

/// Half a cent is rounded away from zero, so that a credit takes back just what the same charge brought.
fn share(cents: i64, part: i64, whole: i64) -> i64 {
    let (exact, whole) = (i128::from(cents) * i128::from(part), i128::from(whole.max(1)));
    ((2 * exact + exact.signum() * whole) / (2 * whole)) as i64
}

/// The tax in an amount, and what it is totalled by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaxPart {
    pub cents: i64,
    pub country: Option<String>,
    pub product: Option<String>,
}

/// All that the book has said about a policy's tax before some event.
pub struct Taxes<'a>(Vec<(Position, &'a Terms)>);

impl<'a> Taxes<'a> {
    pub fn before(policy: &Stream<'a>, position: Position) -> Result<Self> {
        let mut stated = Vec::new();
        for member in policy.of::<PolicyEvent>() {
            if let (
                event,
                PolicyEvent::PolicyIssued { terms, .. } | PolicyEvent::PolicyTermsChanged { terms, .. },
            ) = member?
                && event.position < position
            {
                stated.push((event.position, terms));
            }
        }
        Ok(Self(stated))
    }

    pub fn are_stated(&self) -> bool {
        self.0.iter().any(|(_, terms)| terms.tax.is_some())
    }

    /// For a day of cover that was billed at this position.
    fn terms_on(&self, day: Date, billed: Position) -> Option<&'a Terms> {
        let counts = |(position, terms): &&(Position, &Terms)| {
            terms.tax.as_ref().and_then(|tax| tax.from).map_or(*position < billed, |from| from <= day)
        };
        self.0.iter().rfind(counts).or(self.0.first()).map(|(_, terms)| *terms)
    }

    /// The tax in the price of some cover. Where the tax changes within it, each day counts by its own premium.
    pub fn within(&self, cents: i64, cover: Cover, billed: Position) -> Option<TaxPart> {
        let first = self.terms_on(cover.from, billed).filter(|_| self.are_stated())?;
        let (mut part, mut whole, mut country) = (0, 0, None);
        for day in cover.from.iter_days().take_while(|day| *day <= cover.to) {
            let terms = self.terms_on(day, billed)?;
            part += terms.tax.as_ref().map_or(0, |tax| tax.cents);
            whole += terms.tax.as_ref().map_or(terms.premium_cents, |tax| tax.of_cents);
            country = country.or(terms.tax.as_ref().and_then(|tax| tax.country.as_ref()));
        }
        Some(TaxPart {
            cents: share(cents, part, whole),
            country: country.cloned(),
            product: first.product.clone(),
        })
    }
}
