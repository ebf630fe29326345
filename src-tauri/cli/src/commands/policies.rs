use super::{
    import::{self, Import},
    policy_changes::{Change, Issue},
};
use crate::{call::Call, output::progress};
use owed_core::{
    domain::{PolicyId, PolicyStatus, rail_named},
    engine::{Date, RailName, Result},
    slices::policies::{Disagreement, ImportPreview, ImportReport, PolicyFilter, Uncollectable},
};
use std::path::PathBuf;

const IDS_SHOWN: usize = 10;

#[derive(clap::Subcommand)]
pub enum Policies {
    /// Load the book. A file with any refused row changes nothing
    Import(Import),
    /// Print the book as CSV
    Export {
        /// Write it to this file instead: xlsx if the name ends so, and otherwise CSV
        #[arg(long, value_name = "FILE")]
        to: Option<PathBuf>,
        #[command(flatten)]
        only: Only,
    },
    /// Cancel a policy in its cooling-off period. What it paid is refunded
    Cancel {
        id: PolicyId,
        /// The day on which the notice came, such as 2027-01-15 [default: today]
        #[arg(long, value_name = "DATE")]
        received: Option<Date>,
        #[arg(long, default_value = "", hide_default_value = true, value_name = "TEXT")]
        reason: String,
    },
    /// Add one policy to the book. The options are the columns of the book
    Issue(Box<Issue>),
    #[command(flatten)]
    Change(Change),
}

#[derive(clap::Args)]
pub struct Only {
    /// Only policies with this status
    #[arg(long, value_name = "in_force|lapsed|ended|cancelled")]
    status: Option<PolicyStatus>,
    /// Only those of this product
    #[arg(long, value_name = "NAME")]
    product: Option<String>,
    /// Only those on this rail, such as sepa
    #[arg(long, value_name = "RAIL", value_parser = rail_named)]
    rail: Option<RailName>,
    /// Only those in force that cannot be collected
    #[arg(long)]
    uncollectable: bool,
}

impl From<Only> for PolicyFilter {
    fn from(Only { status, product, rail, uncollectable }: Only) -> Self {
        Self { standing: status, product, rail, uncollectable }
    }
}

impl Policies {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        match self {
            Self::Import(import) => {
                let take = async |answered| {
                    let options = import.options(answered);
                    office.import_policies(&import.file, &options, &progress("Importing")).await
                };
                let report = call.confirming(take).await.map_err(import::advised)?;
                call.answer(&report, |report| {
                    import::in_words(report.outcome, lines(report), &report.layout, &report.refused)
                })?;
                import::verdict(report.outcome, &report.refused)
            }
            Self::Export { to: None, only } => {
                match office.print_policies(&only.into(), std::io::stdout()).await {
                    Err(error) if error.code == "OutputClosed" => Ok(()),
                    printed => printed.map(drop),
                }
            }
            Self::Export { to: Some(path), only } => {
                let count = office
                    .export_policies(&only.into(), Default::default(), &path, &progress("Exporting"))
                    .await?;
                call.done(format!("Policies written to {}: {count}.", path.display()))
            }
            Self::Issue(issue) => issue.run(call).await,
            Self::Change(change) => change.run(call).await,
            Self::Cancel { id, received, reason } => {
                office.cancel_policy(&id, received, &reason).await?;
                call.done(format!("{id} is cancelled, and on the list of refunds to issue."))
            }
        }
    }
}

fn lines(report: &ImportReport) -> Vec<String> {
    let ImportReport { new, changed, unchanged, closed, arrivals, assumed_paid, premiums, absent, .. } =
        report;

    let lines = [
        (true, format!("{new} new, {changed} changed, {unchanged} unchanged")),
        (true, format!("Premiums per instalment: {}.", premiums.amounts())),
        (*closed > 0, format!("Cancelled or erased, and left alone: {closed}.")),
        (
            *arrivals > 0,
            format!(
                "With an instalment in a run that has started: {arrivals}. An admin decides on those that joined late."
            ),
        ),
        (
            *assumed_paid > 0,
            format!("New without paid_until, and taken as paid up to their first run: {assumed_paid}."),
        ),
        (
            absent.count > 0,
            format!(
                "In force but not in the file, and still billed: {} ({}).",
                absent.count,
                first_ids(&absent.ids)
            ),
        ),
    ];
    let lines = lines.into_iter().filter_map(|(applies, line)| applies.then_some(line));
    let disagreement = |Disagreement { field, count, ids }: &Disagreement| {
        format!("Owed keeps another {field} than the file has: {count} ({}).", first_ids(ids))
    };
    lines
        .chain(report.disagreements.iter().map(disagreement))
        .chain(report.preview.iter().flat_map(preview_lines))
        .chain(import::confirmation(report.outcome, report.digest.as_deref()))
        .collect()
}

fn first_ids(all: &[PolicyId]) -> String {
    let mut ids: Vec<&str> = all.iter().take(IDS_SHOWN).map(PolicyId::as_str).collect();
    ids.extend((all.len() > IDS_SHOWN).then_some("and more"));
    ids.join(", ")
}

fn preview_lines(preview: &ImportPreview) -> Vec<String> {
    let mut lines = Vec::new();
    let shown = |value: &str| if value.is_empty() { "(none)".into() } else { value.to_string() };
    for change in preview.changes.iter().take(import::LINES_SHOWN) {
        lines.push(format!(
            "{}, {}: {} -> {}",
            change.policy,
            change.field,
            shown(&change.from),
            shown(&change.to)
        ));
    }
    if preview.changes.len() > import::LINES_SHOWN {
        let fields: Vec<_> =
            preview.changes_by_field.iter().map(|(field, count)| format!("{count} of {field}")).collect();
        lines.push(format!("Changes in all: {}. --json lists up to 10,000.", fields.join(", ")));
    }
    for taken in &preview.defaults {
        lines.push(format!("New policies without {} ({}): {}.", taken.field, taken.policies, taken.value));
    }
    let money = [
        ("Charged", &preview.charged),
        ("Credited", &preview.credited),
        ("For an admin to bill or not", &preview.listed),
    ];
    for (title, sum) in money.into_iter().filter(|(_, sum)| sum.count > 0) {
        lines.push(format!("{title}: {}, for {}.", sum.count, sum.amounts()));
    }
    lines.extend(uncollectable_lines(&preview.uncollectable));
    lines.extend(preview.question.clone());
    lines
}

pub fn uncollectable_lines(found: &Uncollectable) -> impl Iterator<Item = String> {
    found.causes.iter().map(|(cause, count)| {
        let named = found.policies.iter().filter(|(_, own)| own == cause).take(IDS_SHOWN);
        let mut ids: Vec<&str> = named.map(|(id, _)| id.as_str()).collect();
        ids.extend((*count as usize > ids.len()).then_some("and more"));
        format!("Could not be collected: {count} ({}). {cause}.", ids.join(", "))
    })
}
