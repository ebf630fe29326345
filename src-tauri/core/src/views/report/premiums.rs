//! The premiums section without reading a million streams. Its lines come from the totals of the lists; what is due
//! and why the rest was not billed come from the counts that the run recorded. The two are kept apart, and must agree.

use super::{
    Lines, ReportSection,
    items::{EVENTS_PER_PAGE, Items, SUBJECTS_PER_PAGE},
    lines::{Line, Section},
    view::View,
};
use crate::{
    domain::month_tags,
    payments::{PREMIUMS, Transfer, TransferEvent},
    slices::{account::ArrivalEvent, runs::ARRIVALS},
    views::lists::policy_count,
};
use engine::{LIKENESS, Money, Result, Tally, store::Total};

pub(super) async fn section(view: &View, totals: &[Total]) -> Result<ReportSection> {
    let (mut lines, policies) = (listed(view, totals), policy_count(totals));
    let (mut due, not_reached) = from_the_run(view, policies, &mut lines).await?;
    let passed_over = view.run.finished && not_reached != 0;
    if passed_over || lines.sum(Line::is_due) != due || lines.0.values().any(|line| line.count < 0) {
        // The run failed on a policy, or counted one as not billed just before a change let another worker bill it.
        let recounted;
        (recounted, due) = Items::of(view, Section::Premiums, None, None).await?.add_up().await?;
        lines = listed(view, totals);
        lines.0.retain(|line, _| line.is_due());
        lines.0.extend(recounted.0.into_iter().filter(|(line, _)| !line.is_due()));
    }
    let all_counted = lines.sum(|_| true).count == policies;
    let section = lines.into_section(Section::Premiums, due);
    Ok(ReportSection { balanced: section.balanced && all_counted, ..section })
}

fn listed(view: &View, totals: &[Total]) -> Lines {
    let mut lines = Lines::default();
    for Total { bucket, count, amount, .. } in totals {
        if matches!(bucket.list, PREMIUMS | ARRIVALS) && bucket.period == Some(view.period) {
            lines.add(Line::of(bucket.list, bucket.lane, bucket.state), *count, *amount);
        }
    }
    lines
}

/// Adds the lines of policies that have no row in the period, and gives what is due and how many policies the run
/// has not accounted for.
async fn from_the_run(view: &View, policies: i64, lines: &mut Lines) -> Result<(Tally, i64)> {
    let Some(started) = view.started() else {
        lines.add(Line::NotBilledYet, policies, Money::NONE);
        return Ok((Tally::default(), policies));
    };
    let store = &view.executor.store;
    // Each policy carries one such tag, on the event that issues it.
    let arrived = store.count_tags(LIKENESS, started, view.head).await?;
    let billed_late = store.tally_tagged(&month_tags::billed_late(view.period), view.head).await?;
    let ahead = if view.run.finished { Tally::default() } else { billed_ahead(view).await? };

    let mut with_a_row = lines.sum(|line| !line.is_due()).count + billed_late.count;
    // The run counted these as not billed, and their rows count them as well.
    let tag = month_tags::left_out(view.period);
    for (_, arrival) in
        view.stream(&tag, &store.tagged(std::slice::from_ref(&tag)).await?[&tag]).of().flatten()
    {
        if let ArrivalEvent::InstalmentLeftOut { why, .. } = *arrival {
            lines.add(why.into(), -1, Money::NONE);
            with_a_row -= 1;
        }
    }
    lines.add(Line::ArrivedLater, arrived - with_a_row, Money::NONE);
    let not_reached = policies - arrived - view.run.billing.policies() - ahead.count;
    lines.add(Line::NotBilledYet, not_reached, Money::NONE);
    for (&why, &count) in &view.run.billing.excluded {
        lines.add(why.into(), count, Money::NONE);
    }
    let mut due = view.run.billing.billed.clone();
    due.merge(&billed_late);
    due.merge(&ahead);
    add_adjustments(view, &mut due).await?;
    Ok((due, not_reached))
}

/// The run counted each premium as it billed it, and a credit may have been set against it since.
async fn add_adjustments(view: &View, due: &mut Tally) -> Result<()> {
    let store = &view.executor.store;
    let adjusted = store.subjects_tagged(&month_tags::adjusted(view.period), view.head).await?;
    for page in adjusted.chunks(SUBJECTS_PER_PAGE) {
        for (subject, loaded) in store.subjects(page).await? {
            let Some(premium) = Transfer::fold(&view.stream(&subject, &loaded))? else { continue };
            due.add(0, Money { cents: premium.amount.cents - premium.billed_cents, ..premium.amount });
        }
    }
    Ok(())
}

/// The few pages that a run has billed beyond the progress that it has recorded.
async fn billed_ahead(view: &View) -> Result<Tally> {
    let (mut ahead, prefix) = (Tally::default(), view.collections_prefix());
    let late = month_tags::billed_late(view.period);
    let mut after = view.run.through.as_ref().map(|policy| policy.collection(view.period));
    loop {
        let page = view.executor.store.subjects_in_order(&prefix, after.as_ref(), EVENTS_PER_PAGE).await?;
        let Some((last, _)) = page.last() else { return Ok(ahead) };
        after = Some(last.clone());
        let events = page.iter().flat_map(|(_, loaded)| &loaded.events);
        for event in events.filter(|event| event.position <= view.head && !event.tags.contains(&late)) {
            if let Some(TransferEvent::FellDue(premium)) = event.get()? {
                ahead.add(1, Money::new(premium.amount_cents, premium.currency));
            }
        }
    }
}
