use crate::{
    call::Call,
    output::{printable, table, time, words},
};
use owed_core::{
    engine::{Money, Result, Tally, Zone},
    slice::Office,
    slices::settings::StoreKind,
    views::{
        dashboard::{self, Listing},
        health::{Concern, ConcernCode, Level},
        lists::RowView,
    },
};

#[derive(clap::Args)]
pub struct Dashboard {
    /// The most items to show of each list
    #[arg(long, default_value_t = 100)]
    pub limit: usize,
}

#[derive(serde::Serialize)]
struct Answer {
    #[serde(flatten)]
    dashboard: dashboard::Dashboard,
    concerns: Vec<Concern>,
}

/// What the lists themselves do not show.
pub fn warnings(concerns: &[Concern]) -> Option<String> {
    let unseen =
        |concern: &&Concern| concern.level >= Level::NotSetUp || concern.code == ConcernCode::JoinedLate;
    let lines: Vec<_> =
        concerns.iter().filter(unseen).map(|concern| format!("! {}", printable(&concern.text))).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

impl Dashboard {
    pub async fn run(self, call: &Call) -> Result<()> {
        self.print(call, call.office().await?).await
    }

    pub async fn print(self, call: &Call, office: &Office) -> Result<()> {
        let (dashboard, zone) = (office.dashboard(self.limit).await?, office.zone().await?);
        let store = if office.session().await?.kind == StoreKind::Live {
            "Live store"
        } else {
            "REHEARSAL store: no real money"
        };
        let concerns = office.health().await?.concerns;
        call.answer(&Answer { dashboard, concerns }, |Answer { dashboard, concerns }| {
            let mut parts = vec![
                format!("{store}. It is {} ({zone}).", time(zone, dashboard.now)),
                section("Runs not started", &dashboard.runs_not_started, &["period", "due", ""], |run| {
                    vec![run.id.clone(), time(zone, run.due_at), overdue(run)]
                }),
                rows("Premiums not collected", &dashboard.premiums_not_collected, zone),
                rows("Needs attention", &dashboard.needs_attention, zone),
            ];
            parts.extend(
                (dashboard.late_elsewhere.count > 0)
                    .then(|| rows("Late elsewhere", &dashboard.late_elsewhere, zone)),
            );
            parts.extend(warnings(concerns));
            parts.join("\n\n")
        })
    }
}

fn overdue(row: &RowView) -> String {
    if row.overdue { "OVERDUE".into() } else { String::new() }
}

pub const COLUMNS: &[&str] = &["id", "kind", ">amount", "due", ">attempts", "state", ""];

fn rows(title: &str, listing: &Listing, zone: Zone) -> String {
    section(title, listing, COLUMNS, |row| cells(row, zone))
}

pub fn cells(row: &RowView, zone: Zone) -> Vec<String> {
    let amount = if row.amount_cents == 0 {
        String::new()
    } else {
        Money::new(row.amount_cents, row.currency).to_string()
    };
    let state =
        row.cause.as_ref().map_or(words(row.state), |cause| format!("{}: {}", words(row.state), cause.title));
    vec![
        row.id.clone(),
        words(row.kind),
        amount,
        time(zone, row.due_at),
        row.attempts.to_string(),
        state,
        overdue(row),
    ]
}

fn section(
    title: &str,
    listing: &Listing,
    headers: &[&str],
    cells: impl Fn(&RowView) -> Vec<String>,
) -> String {
    if listing.count == 0 {
        return format!("{title}: none");
    }
    let sum = Tally { count: listing.count, totals: listing.totals.clone() };
    let amounts = if sum.totals.is_empty() { String::new() } else { format!(", {}", sum.amounts()) };
    let mut lines = vec![format!("{title}: {}{amounts}, {} overdue", listing.count, listing.overdue)];
    lines.extend((!listing.items.is_empty()).then(|| table(headers, listing.items.iter().map(cells))));
    let more = listing.count - listing.items.len() as i64;
    lines.extend((more > 0).then(|| format!(" and {more} more")));
    lines.join("\n")
}
