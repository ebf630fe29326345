//! The words of a notice: a text file with `Subject:` on its first line and Jinja's `{{ name }}` for values.

use super::{
    NoticeRefusal::{self, BrokenTemplate},
    events::TemplateEvent,
    topic::Topic,
};
use crate::slice::on_one_line;
use engine::{Command, Decision, Error, Facts, Family, Result};
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;
use std::{collections::BTreeMap, fs::File, io::Read, path::Path};
use strum::VariantArray;

const SOURCE_BYTES_MAX: usize = 20_000;
const WORDS_BYTES_MAX: usize = 100_000;
/// Steps of a template, which bounds a loop that would never end.
const FUEL: u64 = 20_000;

/// A value that is not known is the empty text.
pub(super) type Values = BTreeMap<&'static str, String>;

const FOR_ALL: &[(&str, &str)] = &[
    ("holder", "Ada Example"),
    ("policy_id", "P-1001"),
    ("product", "Home"),
    ("insurer", "Example Insurance"),
    ("creditor_id", "DE98ZZZ09999999999"),
    ("mandate_id", "M-1001"),
    ("account", "DE89 •••• 3000"),
    ("amount", "85.00 EUR"),
];

struct Outline {
    built_in: &'static str,
    /// Beyond those for all, each with a sample.
    values: &'static [(&'static str, &'static str)],
    /// Without these the notice would not do its job.
    needed: &'static [&'static str],
}

fn outline(topic: Topic) -> Outline {
    const PERIOD: (&str, &str) = ("period", "January 2027");
    const REASON: (&str, &str) = ("reason", "Not enough money in the account");
    match topic {
        Topic::Debits => Outline {
            built_in: include_str!("templates/debits.txt"),
            values: &[("date", "1 Feb 2027"), ("frequency", "monthly")],
            needed: &["amount", "date"],
        },
        Topic::FailedPayment => Outline {
            built_in: include_str!("templates/failed-payment.txt"),
            values: &[PERIOD, REASON, ("date", "7 Jan 2027")],
            needed: &["amount"],
        },
        Topic::Refund => {
            Outline { built_in: include_str!("templates/refund.txt"), values: &[], needed: &["amount"] }
        }
        Topic::LapseWarning => Outline {
            built_in: include_str!("templates/lapse-warning.txt"),
            values: &[PERIOD, REASON, ("deadline", "29 Jan 2027")],
            needed: &["amount", "deadline"],
        },
    }
}

fn samples(topic: Topic) -> Values {
    FOR_ALL.iter().chain(outline(topic).values).map(|(name, sample)| (*name, sample.to_string())).collect()
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
pub struct Wording {
    pub subject: String,
    pub body: String,
}

fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_fuel(Some(FUEL));
    environment
}

fn broken(cause: minijinja::Error) -> NoticeRefusal {
    let line = cause.line().map(|line| format!("line {line}: ")).unwrap_or_default();
    BrokenTemplate(format!("{line}{}", cause.detail().map_or(cause.kind().to_string(), String::from)))
}

impl Wording {
    pub(super) fn render(source: &str, values: &Values) -> Result<Self, NoticeRefusal> {
        let values: BTreeMap<&str, String> =
            values.iter().map(|(name, value)| (*name, on_one_line(value))).collect();
        let text = environment().render_str(source, values).map_err(broken)?;
        let (first, body) = text.split_once('\n').unwrap_or((&text, ""));
        match first.strip_prefix("Subject:").map(on_one_line) {
            _ if text.len() > WORDS_BYTES_MAX => {
                Err(BrokenTemplate("it gives more than 100 kB of text".into()))
            }
            Some(subject) if !subject.is_empty() && !body.trim().is_empty() => {
                Ok(Self { subject, body: format!("{}\n", body.trim()) })
            }
            _ => Err(BrokenTemplate(
                "it must start with a line \"Subject: ...\", and go on with the text".into(),
            )),
        }
    }
}

/// Reads no more of a file than it takes to tell that it is too long.
pub fn template_file(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(SOURCE_BYTES_MAX as u64 + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| Error::file(path, cause))? > SOURCE_BYTES_MAX {
        return Err(too_long().into());
    }
    String::from_utf8(bytes).map_err(|_| BrokenTemplate("save it as UTF-8 text".into()).into())
}

fn too_long() -> NoticeRefusal {
    BrokenTemplate("it is longer than 20 kB".into())
}

/// As Windows editors save it, or any other.
fn tidied(source: &str) -> String {
    source.trim_start_matches('\u{feff}').trim_start().replace("\r\n", "\n")
}

/// Checks a template, and fills it with samples.
pub fn preview(topic: Topic, source: &str) -> Result<Wording, NoticeRefusal> {
    if source.len() > SOURCE_BYTES_MAX {
        return Err(too_long());
    }
    let (source, samples, environment) = (tidied(source), samples(topic), environment());
    // This finds a misspelt name even in a branch that the samples do not take.
    let used = environment.template_from_str(&source).map_err(broken)?.undeclared_variables(false);
    let is_known =
        |name: &str| samples.contains_key(name) || environment.globals().any(|(global, _)| global == name);
    if let Some(name) = used.iter().filter(|name| !is_known(name)).min() {
        let known = samples.keys().copied().collect::<Vec<_>>().join(", ");
        return Err(BrokenTemplate(format!("there is no value {name}; this notice has {known}")));
    }
    let (wording, needed) = (Wording::render(&source, &samples)?, outline(topic).needed);
    if let Some(name) = needed.iter().find(|name| !used.contains(**name)) {
        return Err(BrokenTemplate(format!("it must say {{{{ {name} }}}}")));
    }
    let mut sparse = samples;
    for optional in ["product", "creditor_id", "mandate_id", "account", "frequency", "reason", "date"] {
        sparse.entry(optional).and_modify(|value| {
            if !needed.contains(&optional) {
                value.clear()
            }
        });
    }
    Wording::render(&source, &sparse).map(|_| wording)
}

pub(super) fn source_of<'a>(facts: &Facts<'a>, wanted: Topic) -> Result<&'a str> {
    let mut latest = None;
    for member in facts.stream(&TemplateEvent::subject())?.of() {
        let (_, TemplateEvent::NoticeTemplateReplaced { topic, source }) = member?;
        latest = if *topic == wanted { source.as_deref() } else { latest };
    }
    Ok(latest.unwrap_or(outline(wanted).built_in))
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct TemplateView {
    pub topic: Topic,
    pub title: &'static str,
    pub source: String,
    pub built_in: bool,
    /// The names that it may use.
    pub values: Vec<&'static str>,
}

pub fn templates(facts: &Facts) -> Result<Vec<TemplateView>> {
    let view = |&topic: &Topic| {
        let (source, values) = (source_of(facts, topic)?, samples(topic).into_keys().collect());
        let built_in = source == outline(topic).built_in;
        Ok(TemplateView { topic, title: topic.in_words(), source: source.into(), built_in, values })
    };
    Topic::VARIANTS.iter().map(view).collect()
}

pub struct ReplaceTemplate<'a> {
    pub topic: Topic,
    /// `None` brings back the built-in one.
    pub source: Option<&'a str>,
}

impl Command for ReplaceTemplate<'_> {
    type Outcome = Wording;

    fn decide(&self, facts: &Facts) -> Result<Decision<Wording>> {
        let (topic, source) = (self.topic, self.source.map(tidied));
        let wanted = source.as_deref().unwrap_or(outline(topic).built_in);
        let (wording, changes) = (preview(topic, wanted)?, source_of(facts, topic)? != wanted);
        let replaced = TemplateEvent::NoticeTemplateReplaced { topic, source };
        Decision::with(changes.then(|| replaced.on(&TemplateEvent::subject())), wording)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_template_passes_the_checks_and_names_the_amount() {
        for &topic in Topic::VARIANTS {
            assert!(preview(topic, outline(topic).built_in).unwrap().body.contains("85.00 EUR"));
        }
    }

    #[test]
    fn a_template_saved_on_windows_is_taken() {
        let wording =
            preview(Topic::Refund, "\u{feff}Subject: For {{ holder }}\r\n\r\n{{ amount }}\r\n").unwrap();
        assert_eq!((&*wording.subject, &*wording.body), ("For Ada Example", "85.00 EUR\n"));
    }

    #[test]
    fn a_broken_template_is_refused_with_its_cause() {
        for (text, cause) in [
            ("Subject: x\n{{ amount }} {{ deadline }\n", "line 2"),
            (
                "Subject: x\n{{ amount }} {{ deadline }}{% if not holder %}{{ holdr }}{% endif %}",
                "no value holdr",
            ),
            ("Subject: x\n{{ amount }}", "must say {{ deadline }}"),
            ("{{ amount }} {{ deadline }}", "must start with"),
            ("Subject: {{ product }}\n{{ amount }} {{ deadline }}", "must start with"),
            (
                "Subject: x\n{{ amount }} {{ deadline }}{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
                "fuel",
            ),
        ] {
            let refusal = preview(Topic::LapseWarning, text).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{text}: {refusal}");
        }
    }
}
