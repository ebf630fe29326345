use super::{
    letter::Letter,
    template::{ReplaceTemplate, TemplateView, Wording},
    topic::Topic,
};
use crate::{
    slice::{Office, Operation},
    slices::notices,
};
use engine::{Result, Tag};

impl Office {
    /// A notice that is still to be sent, as it would read today.
    pub async fn letter(&self, subject: &Tag) -> Result<Letter> {
        self.allow(Operation::WorkCases)?;
        self.executor.view(|facts| notices::letter(facts, subject)).await
    }

    pub async fn notice_templates(&self) -> Result<Vec<TemplateView>> {
        self.allow(Operation::See)?;
        self.executor.view(notices::templates).await
    }

    /// Checks a template and fills it with samples. Nothing changes.
    pub fn preview_template(&self, topic: Topic, source: &str) -> Result<Wording> {
        self.allow(Operation::See)?;
        Ok(notices::preview(topic, source)?)
    }

    /// `None` brings back the built-in one. Gives the preview.
    pub async fn replace_template(&self, topic: Topic, source: Option<&str>) -> Result<Wording> {
        self.allow(Operation::Configure)?;
        self.executor.execute(ReplaceTemplate { topic, source }).await
    }
}
