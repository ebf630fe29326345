//! Tags by which a period's report finds the few things that a run's totals leave out.

use chrono::TimeDelta;
use engine::{Instant, Period, Tag};

fn month(kind: &str, period: Period) -> Tag {
    Tag::new(kind, &period.to_string())
}

/// On a premium that was billed outside its run.
pub fn billed_late(period: Period) -> Tag {
    month("billed-late", period)
}

/// On an instalment that its run counted as not billed, but that has a row for an admin to decide on.
pub fn left_out(period: Period) -> Tag {
    month("left-out", period)
}

/// On the change of a premium's amount after it was billed.
pub fn adjusted(period: Period) -> Tag {
    month("adjusted", period)
}

/// On the return of a premium of that period.
pub fn returned(period: Period) -> Tag {
    month("returned", period)
}

/// On a cancellation whose notice was received in that period.
pub fn cancelled(period: Period) -> Tag {
    month("cancelled", period)
}

/// On the opening or redating of a payout that is due in that period in some time zone.
pub fn payouts(period: Period) -> Tag {
    month("payouts", period)
}

/// On a credit that is listed for a refund in that period in some time zone.
pub fn credits(period: Period) -> Tag {
    month("credits", period)
}

/// On differences that are listed for an admin in that period in some time zone.
pub fn differences(period: Period) -> Tag {
    month("differences", period)
}

/// On a notice that falls due in that period in some time zone.
pub fn notices(period: Period) -> Tag {
    month("notices", period)
}

/// An event does not know the store's time zone, so near the turn of a month it is tagged with both months.
pub fn around(due_at: Instant, tag: fn(Period) -> Tag) -> Vec<Tag> {
    let local = |hours| tag(Period::of((due_at + TimeDelta::hours(hours)).date_naive()));
    let mut tags = vec![local(-12), local(14)];
    tags.dedup();
    tags
}
