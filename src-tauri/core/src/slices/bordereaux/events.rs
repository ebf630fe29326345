//! What can happen to the treaties, a month's run, a bordereau and an unmapped product.

use super::treaties::{Treaties, Treaty, slug};
use crate::domain::month_tags;
use chrono_tz::Tz;
use engine::{
    BY_ADMIN, BY_SUPERVISOR, BY_WORKER, BY_WORKER_OR_ADMIN, Date, Facts, Family, Instant, Kind, Period,
    Position, Result, Tag, Tally, day_in_words, likeness, month_in_words, time_in_words,
};
use serde::{Deserialize, Serialize};

/// The entries of the journal that the runs up to a month have taken, and the treaties by which they were shared out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cut {
    pub period: Period,
    pub last_number: i64,
    /// The position of the latest import of treaties.
    pub treaties: Position,
}

/// One party's parts. Refunds are among the premiums.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub premiums: Tally,
    pub claims: Tally,
    pub commission: Tally,
}

impl Totals {
    pub fn in_words(&self) -> String {
        let amounts = |tally: &Tally| if tally.count == 0 { "none".into() } else { tally.amounts() };
        format!("premiums {}, claims {}", amounts(&self.premiums), amounts(&self.claims))
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum BordereauEvent {
    /// The rows that are new or changed.
    TreatiesImported {
        treaties: Vec<Treaty>,
    },
    BordereauRunScheduled {
        period: Period,
        due_at: Instant,
        late_at: Instant,
    },
    BordereauRunFinished {
        cut: Cut,
        retained: Totals,
        unmapped: Totals,
    },
    /// With `in_doubt`, one may have gone out for this month in the time that a restore lost.
    BordereauWritten {
        period: Period,
        reinsurer: String,
        totals: Totals,
        at: Instant,
        late_at: Instant,
        in_doubt: bool,
    },
    BordereauPutInOutbox {},
    BordereauSent {},
    /// `days` are the first and last on which it had lines that no treaty knows.
    ProductFoundUnmapped {
        product: String,
        days: (Date, Date),
        at: Instant,
    },
    ProductMapped {},
}

pub fn treaties_subject() -> Tag {
    Tag::from("treaties")
}

pub fn run_subject(period: Period) -> Tag {
    Tag::new("cession", &period.to_string())
}

pub fn bordereau_subject(period: Period, reinsurer: &str) -> Tag {
    Tag::new("bordereau", &format!("{period}-{}", slug(reinsurer)))
}

pub fn product_subject(product: &str) -> Tag {
    Tag::new("product", &likeness(product))
}

pub fn unmapped_tag() -> Tag {
    Tag::from("unmapped-products")
}

pub fn written_in(period: Period) -> Tag {
    Tag::new("bordereaux-in", &period.to_string())
}

impl Family for BordereauEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("TreatiesImported", &["treaties"], BY_ADMIN),
        Kind::new("BordereauRunScheduled", &["cession"], BY_WORKER_OR_ADMIN),
        Kind::new("BordereauRunFinished", &["cession"], BY_WORKER),
        Kind::new("BordereauWritten", &["bordereau"], BY_WORKER),
        Kind::new("BordereauPutInOutbox", &["bordereau"], BY_WORKER),
        Kind::new("BordereauSent", &["bordereau"], BY_SUPERVISOR),
        Kind::new("ProductFoundUnmapped", &["product"], BY_WORKER),
        Kind::new("ProductMapped", &["product"], BY_ADMIN),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        match self {
            Self::BordereauWritten { at, .. } => month_tags::around(*at, written_in),
            Self::ProductFoundUnmapped { .. } => vec![unmapped_tag()],
            _ => Vec::new(),
        }
    }

    fn sentence(&self, _: &Tag, zone: Tz) -> String {
        match self {
            Self::TreatiesImported { treaties } => {
                let rows = treaties.iter().map(|Treaty { product, reinsurer, share, from, .. }| {
                    format!("{product}: {reinsurer} {share} from {}", day_in_words(*from))
                });
                format!("Treaties were imported. {}.", rows.collect::<Vec<_>>().join("; "))
            }
            Self::BordereauRunScheduled { period, due_at, .. } => {
                format!(
                    "The bordereaux for {} are written on {}.",
                    month_in_words(*period),
                    time_in_words(zone, *due_at)
                )
            }
            Self::BordereauRunFinished { retained, unmapped, .. } => {
                format!(
                    "The bordereaux were written. Retained: {}. Unmapped: {}.",
                    retained.in_words(),
                    unmapped.in_words()
                )
            }
            Self::BordereauWritten { period, reinsurer, totals, .. } => {
                let month = month_in_words(*period);
                format!("The bordereau of {reinsurer} for {month} was written. Ceded: {}.", totals.in_words())
            }
            Self::BordereauPutInOutbox {} => "Its files were put in the folder for bordereaux.".into(),
            Self::BordereauSent {} => "It was marked as sent.".into(),
            Self::ProductFoundUnmapped { product, days, .. } => {
                format!("No treaty knows the product {product} {}.", days_in_words(*days))
            }
            Self::ProductMapped {} => {
                "The treaties now know the product. Its lines go into the next bordereaux.".into()
            }
        }
    }
}

pub fn days_in_words((first, last): (Date, Date)) -> String {
    match first == last {
        true => format!("on {}", day_in_words(first)),
        false => format!("from {} to {}", day_in_words(first), day_in_words(last)),
    }
}

/// The treaties as they were at a position, and the position of their latest import.
pub fn treaties_at(facts: &Facts, position: Position) -> Result<(Treaties, Position)> {
    let (mut all, mut latest) = (Treaties::default(), 0);
    for member in facts.stream(&treaties_subject())?.of() {
        if let (event, BordereauEvent::TreatiesImported { treaties }) = member?
            && event.position <= position
        {
            treaties.iter().for_each(|treaty| drop(all.insert(treaty.clone())));
            latest = event.position;
        }
    }
    Ok((all, latest))
}

pub fn treaties_now(facts: &Facts) -> Result<Treaties> {
    Ok(treaties_at(facts, Position::MAX)?.0)
}

/// `None` until the month's run has finished.
pub fn cut_of(facts: &Facts, period: Period) -> Result<Option<Cut>> {
    let stream = facts.stream(&run_subject(period))?;
    stream.of().try_fold(None, |cut, member| match member?.1 {
        BordereauEvent::BordereauRunFinished { cut, .. } => Ok(Some(*cut)),
        _ => Ok(cut),
    })
}
