use crate::{call::Call, output};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use owed_core::{
    domain::Language,
    engine::Result,
    slices::notices::{Letter, Topic, Wording, template_file},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Which {
    #[arg(value_parser = topics())]
    topic: Topic,
    /// en, de, fr or nl. A template that is given without one is for each language that has none of its own
    #[arg(long, value_parser = |typed: &str| Language::named(typed).ok_or("must be en, de, fr or nl"))]
    language: Option<Language>,
}

fn topics() -> impl TypedValueParser<Value = Topic> {
    PossibleValuesParser::new(Topic::names()).try_map(|name| name.parse::<Topic>())
}

#[derive(clap::Subcommand)]
pub enum Notices {
    /// Print a notice that is still to be sent as a letter. `owed cases posted` marks it as posted
    Letter { id: String },
    /// Print the template in use
    Template(Which),
    /// Check a template, the one in use if no file is given, and show it filled with samples
    Preview {
        #[command(flatten)]
        which: Which,
        file: Option<PathBuf>,
    },
    /// Use this template from now on. A broken one is refused
    Replace {
        #[command(flatten)]
        which: Which,
        file: PathBuf,
    },
    /// Go back to the built-in template
    Reset(Which),
    /// Try this machine's mail server, and send nothing
    Check,
}

impl Notices {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        let in_use = async |which: &Which| {
            let all = office.notice_templates(which.language).await;
            all.map(|all| {
                all.into_iter().find(|it| it.topic == which.topic).expect("every topic has a template")
            })
        };
        let wording = match self {
            Self::Letter { id } => {
                return call.answer(&office.letter(&office.subject(&id).await?).await?, printed);
            }
            Self::Template(which) => {
                return call.answer(&in_use(&which).await?, |it| output::printable(&it.source));
            }
            Self::Check => return call.done(office.check_mail().await?),
            Self::Preview { which, file } => {
                let in_use = in_use(&which).await?;
                let source = file.map_or(Ok(in_use.source), |file| template_file(&file))?;
                office.preview_template(which.topic, in_use.language, &source)?
            }
            Self::Replace { which, file } => {
                office.replace_template(which.topic, which.language, Some(&template_file(&file)?)).await?
            }
            Self::Reset(which) => office.replace_template(which.topic, which.language, None).await?,
        };
        call.answer(&wording, |Wording { subject, body }| {
            output::printable(&format!("Subject: {subject}\n\n{body}"))
        })
    }
}

pub(super) fn printed(letter: &Letter) -> String {
    let Letter { from, to, dated, subject, .. } = letter;
    output::printable(&format!("{from}\n\n{}\n\n{dated}\n\n{subject}\n\n{}", to.join("\n"), letter.text()))
}
