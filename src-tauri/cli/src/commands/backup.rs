//! `owed backup`, `owed restore` and `owed recovery`

use crate::{
    call::Call,
    output::{progress, table, time},
};
use owed_core::{
    domain::KnownRail,
    engine::{Invalid, RailName, Result, Tally, Zone},
    office::Selection,
    payments::LostDeed,
    slice::{Action, Office},
    slices::recovery::{Doubted, Gap},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Backup {
    /// A new file. Without one, it goes among the store's own backups
    file: Option<PathBuf>,
    /// Show the store's own backups instead
    #[arg(long, conflicts_with = "file")]
    list: bool,
}

impl Backup {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        if !self.list {
            let path = office.back_up(self.file.as_deref()).await?;
            return call.answer(&serde_json::json!({ "path": path }), |_| {
                format!("The store was backed up to {}.", path.display())
            });
        }
        let zone = office.zone().await?;
        let row = |backup: &owed_core::engine::store::Backup| {
            let size = format!("{:.1} MB", backup.bytes as f64 / 1e6);
            vec![time(zone, backup.at), backup.kind.to_string(), size, backup.path.display().to_string()]
        };
        call.answer(&office.backups()?, |backups| match backups.is_empty() {
            true => "There are no backups.".into(),
            false => table(&["made", "kind", ">size", "file"], backups.iter().map(row)),
        })
    }
}

#[derive(clap::Args)]
pub struct Restore {
    /// A backup. `owed backup --list` shows the store's own
    file: PathBuf,
}

impl Restore {
    pub async fn run(self, call: &Call) -> Result<()> {
        let restore = async |confirmed| {
            Office::restore(call.options()?, &self.file, confirmed, &progress("Checking the backup")).await
        };
        let restored = call.confirming(restore).await?;
        let zone = call.office().await?.zone().await?;
        call.answer(&restored, |restored| {
            let kept = |path: &PathBuf| format!("The store it replaced is kept as {}.\n", path.display());
            let replaced = restored.replaced.as_ref().map(kept).unwrap_or_default();
            let next =
                restored.recovery.as_ref().map_or("It lacked nothing.".into(), |it| in_words(it, zone));
            format!("The backup was restored.\n{replaced}{next}")
        })
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum BankFiles {
    /// No file went to the bank since the time that the store went back to
    None,
    /// Some did, or may have. Each SEPA payment that could be in one goes to a person
    Sent,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Finding {
    /// They all went out. Payments are closed as settled elsewhere, and notices count as sent
    Sent,
    /// None of them did, so they go now
    NotSent,
}

#[derive(clap::Args)]
pub struct Decide {
    finding: Finding,
    /// What you checked
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

impl Decide {
    async fn run(self, call: &Call, office: &Office, cases: Doubted, if_sent: Action) -> Result<()> {
        let (action, words) = match self.finding {
            Finding::Sent => (if_sent, "closed"),
            Finding::NotSent => (Action::retry(None, true), "sent"),
        };
        let plan =
            office.plan_bulk(&Selection::Matching { filter: cases.filter }, action, &|_, _| ()).await?;
        let decide = async |confirmed: bool| {
            let Tally { count, .. } = plan.report.done;
            let sum = Some(plan.report.done.amounts()).filter(|_| !plan.report.done.totals.is_empty());
            let sum = sum.map(|sum| format!(" ({sum})")).unwrap_or_default();
            match confirmed || count == 0 {
                true => office.act_in_bulk(&plan, &self.reason, &|_, _| (), &Default::default()).await,
                false => Err(Invalid::ConfirmationRequired(format!("To be {words}: {count}{sum}.")).into()),
            }
        };
        let report = call.confirming(decide).await?;
        call.answer(&report, |report| {
            let left = report.refused.count + plan.report.refused.count;
            format!("Decided: {}. Left as cases: {left}.", report.done.count)
        })
    }
}

#[derive(clap::Subcommand)]
pub enum Recovery {
    /// Show what the store is waiting for
    Status,
    /// Treat the store as restored, where no high-water mark can show it: a new machine, or a restored data folder
    Start,
    /// List what people did in the time that a restore lost, and count the payments and notices that may have left
    Gap,
    /// Decide on all SEPA payments that may have left
    Payments(Decide),
    /// Decide on all notices that may have left
    Notices(Decide),
    /// Let the store send again
    Resume {
        /// What you checked
        #[arg(long, value_name = "TEXT")]
        reason: String,
        /// Needed where SEPA is in use
        #[arg(long)]
        bank_files: Option<BankFiles>,
    },
}

impl Recovery {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        match self {
            Self::Status => {}
            Self::Gap => {
                let zone = office.zone().await?;
                return call.answer(&office.gap().await?, |gap| gap_in_words(gap, zone));
            }
            Self::Payments(decide) => {
                return decide.run(call, office, office.gap().await?.payments, Action::named("settle")).await;
            }
            Self::Notices(decide) => {
                return decide.run(call, office, office.gap().await?.notices, Action::named("posted")).await;
            }
            Self::Start => office.declare_restored().await?,
            Self::Resume { reason, bank_files } => {
                let went_out = bank_files.map(|word| word == BankFiles::Sent);
                call.confirming(async |confirmed| {
                    office.resume_after_restore(went_out, &reason, confirmed).await
                })
                .await?;
                return call
                    .done("The store sends again. Each payment that may have left before is traced first.");
            }
        }
        let (zone, unnoticed) = (office.zone().await?, office.has_gone_back().await?);
        call.answer(&office.recovery().await?, |recovery| match recovery {
            _ if unnoticed => {
                "The store is older than this machine last saw it. Run `owed work --once`: it sends nothing."
                    .into()
            }
            Some(recovery) => in_words(recovery, zone),
            None => "Nothing is paused because of a restore.".into(),
        })
    }
}

fn gap_in_words(gap: &Gap, zone: Zone) -> String {
    let rows = |deed: &LostDeed| {
        let steps = deed.steps.iter().map(|step| (step.id.clone(), step.text.clone()));
        let more = (deed.more > 0).then(|| (String::new(), format!("And {} more.", deed.more)));
        steps
            .chain(more)
            .map(|(id, text)| vec![time(zone, deed.at), deed.actor.clone(), id, text])
            .collect::<Vec<_>>()
    };
    let deeds = match gap.deeds.is_empty() {
        true => "Owed has no note of anything that people did and a restore took away.".into(),
        false => table(&["when", "who", "id", "what"], gap.deeds.iter().flat_map(rows)),
    };
    let cases =
        [("payments", &gap.payments), ("notices", &gap.notices)].map(|(what, Doubted { tally, .. })| {
            let decide = format!("owed recovery {what} sent|not-sent --reason TEXT");
            (tally.count > 0)
                .then(|| format!("The {what} that may have left wait as cases ({}): {decide}", tally.count))
        });
    [deeds].into_iter().chain(cases.into_iter().flatten()).collect::<Vec<_>>().join("\n")
}

fn in_words(recovery: &owed_core::slices::recovery::Recovery, zone: Zone) -> String {
    let rails =
        |rails: &[RailName]| rails.iter().map(|rail| rail.in_words()).collect::<Vec<_>>().join(" and ");
    let (since, sepa) = (time(zone, recovery.restored_to), recovery.needs_word_on_bank_files);
    let steps = [
        Some(format!("The store has gone back to {since} ({zone}), and is paused.")),
        (!recovery.asked.is_empty())
            .then(|| format!("- Done: what happened since was asked of {}.", rails(&recovery.asked))),
        (!recovery.to_ask.is_empty()).then(|| {
            format!("- Let a worker ask {} what happened since: owed work --once", rails(&recovery.to_ask))
        }),
        Some("- Enter again what people did since. To list it: owed recovery gap".into()),
        sepa.then(|| {
            "- Find out whether any bank file went to the bank since, and import the bank's files again."
                .into()
        }),
        Some(format!(
            "- Then: owed recovery resume --reason TEXT{}",
            if sepa { " --bank-files none|sent" } else { "" }
        )),
    ];
    steps.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
