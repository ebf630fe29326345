//! The demo's requests: one goes unanswered, one cannot be mailed, one is received, one is waived and two are awaited.

use super::{EVIDENCE, events::subject};
use crate::{
    slice::{Action, MAIL_FROM, demo::Stage},
    slices::policies::demo::regular,
};
use engine::Result;

async fn ask(stage: &Stage<'_>, request: [&str; 5]) -> Result<()> {
    stage.staff.enter_row(EVIDENCE, request.map(String::from).into()).await?;
    stage.work().await
}

pub async fn ask_in_vain(stage: &Stage<'_>) -> Result<()> {
    stage.admin.set_setting(MAIL_FROM.key, "office@example.com").await?;
    ask(stage, ["E-301", "A-9001", "Doctor's report", "Dr Vera Specimen", "surgery@example.com"]).await
}

pub async fn ask_several(stage: &Stage<'_>) -> Result<()> {
    let policy = regular(20);
    ask(stage, ["E-302", policy.as_str(), "Survey of the roof", "Sample Surveyors", "roofs@example.com"])
        .await?;
    ask(stage, ["E-303", "A-9002", "Proof of no claims", "Placeholder Motor Ltd", "claims@example.invalid"])
        .await?;
    ask(stage, ["E-304", "A-9003", "Vaccination record", "Example Vets", "vets@example.com"]).await?;
    ask(stage, ["E-305", "A-9004", "Valuation of a ring", "Muster Jewellers", "shop@example.com"]).await
}

pub async fn hear_back(stage: &Stage<'_>) -> Result<()> {
    let received = Action { date: Some(stage.today - chrono::Days::new(4)), ..Action::named("received") };
    stage.act(&stage.staff, &subject("E-304"), received, "").await?;
    stage
        .act(&stage.staff, &subject("E-305"), Action::named("waive"), "The ring is left out of the cover")
        .await?;
    ask(stage, ["E-306", "A-9005", "Health questionnaire", "Nils Exempel", "nils@example.com"]).await
}
