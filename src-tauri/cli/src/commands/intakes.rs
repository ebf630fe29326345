//! `owed NAME import`, `enter` and `erase`: a command for each intake that a slice declares.

use super::{
    erase,
    import::{self, Import},
};
use crate::{call::Call, output::progress};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use owed_core::{
    domain::SubjectIds,
    engine::{Result, Tag},
    registry,
    slice::{Intake, IntakeReport},
};

pub struct Entering(&'static Intake, ArgMatches);

fn command(intake: &Intake) -> Command {
    let field = |(index, label): (usize, &&'static str)| {
        let name = intake.rows.columns[index].name;
        let arg = Arg::new(name).help(*label).required(true);
        if index == 0 { arg } else { arg.long(name.replace('_', "-")) }
    };
    let about = format!("Import, enter and erase the rows of the {} list", intake.list);
    Command::new(intake.list.to_string()).about(about).subcommand_required(true).subcommands([
        Import::augment_args(Command::new("import")).about(intake.explains),
        Command::new("enter").about(intake.form).args(intake.fields.iter().enumerate().map(field)),
        Command::new("erase")
            .about("Erase the personal data of closed rows")
            .arg(Arg::new("id").value_name("ID").num_args(1..).required(true)),
    ])
}

impl clap::Subcommand for Entering {
    fn augment_subcommands(owed: Command) -> Command {
        owed.subcommands(registry::intakes().map(command))
    }

    fn augment_subcommands_for_update(owed: Command) -> Command {
        Self::augment_subcommands(owed)
    }

    fn has_subcommand(name: &str) -> bool {
        registry::intakes().any(|intake| intake.list.as_str() == name)
    }
}

impl FromArgMatches for Entering {
    fn from_arg_matches(owed: &ArgMatches) -> Result<Self, clap::Error> {
        let chosen = |intake: &'static Intake| {
            Some(Self(intake, owed.subcommand_matches(intake.list.as_str())?.clone()))
        };
        registry::intakes()
            .find_map(chosen)
            .ok_or_else(|| clap::Error::new(clap::error::ErrorKind::MissingSubcommand))
    }

    fn update_from_arg_matches(&mut self, owed: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(owed).map(|entering| *self = entering)
    }
}

impl Entering {
    pub async fn run(self, call: &Call) -> Result<()> {
        let (office, list) = (call.office().await?, self.0.list);
        let (name, typed) = self.1.subcommand().expect("clap requires one");
        let texts =
            |name: &str| typed.get_many::<String>(name).into_iter().flatten().cloned().collect::<Vec<_>>();
        if name == "enter" {
            let fields =
                self.0.rows.columns[..self.0.fields.len()].iter().flat_map(|column| texts(column.name));
            return call
                .done(format!("{} is on the list.", office.enter_row(list, fields.collect()).await?.id()));
        } else if name == "erase" {
            let subject = |id: &String| Tag::new(list.as_str(), id.trim_start_matches(&format!("{list}-")));
            let subjects: Vec<Tag> = texts("id").iter().map(subject).collect();
            let erased =
                call.confirming(async |confirmed| office.erase_rows(&subjects, confirmed).await).await?;
            return call.answer(&erased, erase::in_words);
        }
        let import = Import::from_arg_matches(typed).expect("clap has checked the options");
        let report =
            office.import_intake(list, &import.file, &import.options(call.yes), &progress("Importing")).await;
        tell(call, report)
    }
}

pub fn tell(call: &Call, report: Result<IntakeReport>) -> Result<()> {
    let report = report.map_err(import::advised)?;
    let IntakeReport { outcome, new, changed, closed, unchanged, ref refused, .. } = report;
    let mut lines = vec![format!("{new} new, {changed} changed, {closed} closed, {unchanged} unchanged")];
    lines.extend(import::confirmation(outcome, report.digest.as_deref()));
    call.answer(&report, |report| import::in_words(outcome, lines, &report.layout, refused))?;
    import::verdict(outcome, refused)
}
