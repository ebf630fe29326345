//! What the lists themselves say: nothing to bill, no schedule, runs and rows that are late, and work for people.

use super::{Concern, ConcernCode::*, Place, counted};
use crate::{
    domain::PolicyFacts,
    slices::runs::RUNS,
    views::{
        dashboard::runs_not_started,
        figure::{Buckets, Figure},
        lists::policy_count,
    },
};
use engine::{
    Facts, Result, Tally,
    store::{Filter, State},
    time_in_words,
};

pub(super) fn examine(facts: &Facts, buckets: Buckets, concerns: &mut Vec<Concern>) -> Result<()> {
    let when = |at| time_in_words(facts.settings.zone, at);
    if policy_count(buckets.totals) == 0 {
        concerns.push(Concern::new(NoPolicies, "", "The book is empty. Import it first.").at(Place::Import));
    }
    if facts.schedule()?.plan.is_none() {
        concerns.push(
            Concern::new(NoSchedule, "", "No runs are scheduled, so nobody is billed.").at(Place::Runs),
        );
    }

    let overdue: Vec<_> = runs_not_started(facts)?.into_iter().filter(|run| run.overdue).collect();
    if overdue.len() > 1 {
        let text = format!(
            "{} runs are due at once. Check the clock, then have an admin start each.",
            overdue.len()
        );
        concerns.push(Concern::new(SeveralRunsMissed, "", text).at(Place::Runs));
    }
    concerns.extend(overdue.iter().map(|run| {
        let text = format!("The {} run was due on {} and has not started.", run.id, when(run.due_at));
        Concern::new(RunOverdue, &run.id, text).at(Place::Runs)
    }));

    for list in crate::registry::lists().map(|it| it.list) {
        // Runs that have not started are named one by one above.
        let states = if list == RUNS { vec![State::Billing] } else { Vec::new() };
        let late = buckets.figure(Filter { late: Some(true), states, ..Filter::open(list) });
        if let Some(since) = late.late_since {
            let (rows, name) =
                (counted(late.count, "row is", "rows are"), list.to_string().replace('_', "-"));
            let text = format!("{rows} late on the {name} list{}, since {}.", worth(&late), when(since));
            concerns.push(Concern::new(RowsLate, list, text).at(Place::Rows { filter: late.filter }));
        }
    }

    if let Some(day) = crate::slices::bank_files::silent_since(facts)? {
        let text = format!(
            "No bank statement has come since {}, so a returned debit would go unnoticed.",
            engine::day_in_words(day)
        );
        concerns.push(Concern::new(NoStatement, "", text));
    }
    let (joined, cases) = (buckets.joined_late(), buckets.figure(Filter::cases()));
    if joined.count > 0 {
        let instalments = counted(joined.count, "instalment", "instalments");
        let text = format!(
            "An admin must decide on {instalments} of policies that joined late or were left out{}.",
            worth(&joined)
        );
        concerns.push(Concern::new(JoinedLate, "", text).at(Place::Runs));
    }
    if cases.count > 0 {
        let text = format!("{} a person{}.", counted(cases.count, "case needs", "cases need"), worth(&cases));
        concerns.push(Concern::new(CasesWaiting, "", text).at(Place::Rows { filter: cases.filter }));
    }
    Ok(())
}

fn worth(figure: &Figure) -> String {
    let tally = Tally { count: figure.count, totals: figure.totals.clone() };
    if tally.totals.is_empty() { String::new() } else { format!(" ({})", tally.amounts()) }
}
