use super::notices::printed;
use crate::{call::Call, output::time};
use owed_core::{
    engine::{Invalid, Position, Result},
    slices::notices::{Printed, SentLetter},
};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Letters {
    /// Write every letter that waits for the post into one PDF
    Print { file: PathBuf },
    /// Mark the printed letters as posted today. Their deadlines run from now
    Posted {
        /// Only those printed up to here, as `print` says. Without it, all that are printed
        #[arg(long, value_name = "POSITION")]
        through: Option<Position>,
    },
    /// Show what has gone out under a notice, exactly as it went
    Show {
        id: String,
        /// Write it as a PDF instead
        #[arg(long, value_name = "FILE")]
        pdf: Option<PathBuf>,
    },
}

impl Letters {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        match self {
            Self::Print { file } => {
                // It may hold letters that are marked as posted and not yet on paper.
                let question = format!("There is a file at {} already. It will be replaced.", file.display());
                let print = async |agreed: bool| match file.is_file() && !agreed {
                    true => Err(Invalid::ConfirmationRequired(question.clone()).into()),
                    false => office.print_letters(&file).await,
                };
                call.answer(&call.confirming(print).await?, |&Printed { letters, left, through }| {
                    match letters {
                        0 => "No letter waits for the post, so no file was written.".into(),
                        _ => format!(
                            "Letters in {}: {letters}. Left for the next file: {left}.\n\
                         Once they have gone: owed letters posted --through {through}",
                            file.display()
                        ),
                    }
                })
            }
            Self::Posted { through } => {
                let posted = serde_json::json!({ "posted": office.mark_letters_posted(through).await? });
                call.answer(&posted, |it| format!("Letters marked as posted: {}.", it["posted"]))
            }
            Self::Show { id, pdf: Some(file) } => {
                office.save_sent_letters(&office.subject(&id).await?, &file).await?;
                call.done(format!("The copy is in {}.", file.display()))
            }
            Self::Show { id, pdf: None } => {
                let (sent, zone) =
                    (office.sent_letters(&office.subject(&id).await?).await?, office.zone().await?);
                let one = |SentLetter { at, letter, bounced }: &SentLetter| {
                    let how =
                        letter.email.as_ref().map_or("Posted".into(), |email| format!("Mailed to {email}"));
                    let fate = if *bounced { " It bounced." } else { "" };
                    format!("{how} on {}.{fate}\n\n{}", time(zone, *at), printed(letter))
                };
                call.answer(&sent, |sent| match sent.is_empty() {
                    true => "No letter is kept for this.".into(),
                    false => Vec::from_iter(sent.iter().map(one)).join("\n"),
                })
            }
        }
    }
}
