//! The events that concern many notices: a mailing of advance notices, the templates, and a template that fails.

use super::topic::Topic;
use crate::domain::{Language, PolicyId};
use chrono_tz::Tz;
use engine::{BY_ADMIN, BY_STAFF, BY_WORKER, Family, Instant, Kind, Tag};
use serde::{Deserialize, Serialize};

/// A change that concerns every direct debit is one event. Its notices are then opened a page at a time.
#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum MailingEvent {
    MailingFellDue { at: Instant },
    MailingProgressed { through: Tag },
    MailingFinished {},
}

impl MailingEvent {
    pub fn subject() -> Tag {
        Tag::new("mailing", "advance-notices")
    }
}

impl Family for MailingEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("MailingFellDue", &["mailing"], BY_ADMIN),
        Kind::new("MailingProgressed", &["mailing"], BY_WORKER),
        Kind::new("MailingFinished", &["mailing"], BY_WORKER),
    ];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::MailingFellDue { .. } => {
                "All who pay by SEPA are to be told of their coming debits.".into()
            }
            Self::MailingProgressed { through } => {
                format!("Notices were opened up to policy {}.", through.name())
            }
            Self::MailingFinished {} => "The mailing is finished.".into(),
        }
    }
}

/// Templates are events, so that every worker of a team sends the same words.
#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum TemplateEvent {
    /// Without a source, the built-in one comes back. Without a language, it is for each that has none of its own.
    NoticeTemplateReplaced {
        topic: Topic,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        language: Option<Language>,
        source: Option<String>,
    },
}

impl TemplateEvent {
    pub fn subject() -> Tag {
        Tag::from("templates")
    }
}

impl Family for TemplateEvent {
    const KINDS: &'static [Kind] = &[Kind::new("NoticeTemplateReplaced", &["templates"], BY_ADMIN)];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        let Self::NoticeTemplateReplaced { topic, language, source } = self;
        let language = language.map(|it| format!(" in {}", it.in_words())).unwrap_or_default();
        let how = if source.is_some() { "replaced" } else { "set back to the built-in one" };
        format!("The template of the {}{language} was {how}.", topic.in_words())
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum TemplateStopEvent {
    /// The policy is the first that it failed for.
    TemplateFailed {
        topic: Topic,
        language: Language,
        policy: PolicyId,
        at: Instant,
    },
    TemplateMended {
        at: Instant,
    },
    TemplateStopEnded {
        at: Instant,
    },
}

impl TemplateStopEvent {
    pub fn subject() -> Tag {
        Tag::new("mailing", "templates")
    }
}

impl Family for TemplateStopEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("TemplateFailed", &["mailing"], BY_WORKER),
        Kind::new("TemplateMended", &["mailing"], BY_STAFF),
        Kind::new("TemplateStopEnded", &["mailing"], BY_WORKER),
    ];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::TemplateFailed { topic, language, policy, .. } => format!(
                "The template of the {} in {} failed, first for policy {policy}. The letters that need it wait.",
                topic.in_words(),
                language.in_words()
            ),
            Self::TemplateMended { .. } => {
                "The letters that wait for a template are to be tried again.".into()
            }
            Self::TemplateStopEnded { .. } => "No letter waits for a template any more.".into(),
        }
    }
}
