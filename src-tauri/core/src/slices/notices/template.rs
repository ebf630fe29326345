//! The words of a notice: a text file with `Subject:` on its first line and Jinja's `{{ name }}` for values.

use super::{
    NoticeRefusal::{self, BrokenTemplate},
    phrases,
    settings::store_language,
    shared_events::TemplateEvent,
    template_stop,
    topic::Topic,
};
use crate::{
    domain::{Frequency, Language},
    slice::on_one_line,
};
use engine::{Command, Decision, Error, Facts, Family, Money, Period, Reason, Result};
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;
use std::{collections::BTreeMap, fs::File, io::Read, path::Path};
use strum::VariantArray;

const SOURCE_BYTES_MAX: usize = 20_000;
const WORDS_BYTES_MAX: usize = 100_000;
/// Steps of a template, which bounds a loop that would never end.
const FUEL: u64 = 20_000;

/// A value that is not known is the empty text. None holds a line break.
pub(super) type Values = BTreeMap<&'static str, String>;

const FOR_ALL: &[(&str, &str)] = &[
    ("holder", "Ada Example"),
    ("policy_id", "P-1001"),
    ("product", "Home"),
    ("insurer", "Example Insurance"),
    ("creditor_id", "DE98ZZZ09999999999"),
    ("mandate_id", "M-1001"),
    ("account", "DE89 •••• 3000"),
];

/// Each file has a line `== topic` above each template.
fn built_in(topic: Topic, language: Language) -> &'static str {
    let file = language.of([
        include_str!("templates/en.txt"),
        include_str!("templates/de.txt"),
        include_str!("templates/fr.txt"),
        include_str!("templates/nl.txt"),
    ]);
    let own = file.split("== ").find_map(|part| part.strip_prefix(<&str>::from(topic)));
    own.expect("every language has every topic").trim_start()
}

/// The values that a topic has beyond those for all: first those without which it would not do its job.
fn values_of(topic: Topic) -> (&'static [&'static str], &'static [&'static str]) {
    match topic {
        Topic::Debits => (&["amount", "date"], &["frequency", "charges"]),
        Topic::PaymentRequest => (&["amount", "date"], &["period"]),
        Topic::FailedPayment => (&["amount"], &["period", "reason", "date"]),
        Topic::Refund => (&["amount"], &[]),
        Topic::LapseWarning | Topic::FormalNotice => (&["amount", "deadline"], &["period", "reason"]),
        Topic::Instalments => (&["amount"], &["date"]),
        Topic::Statement => (&["amount", "year"], &["since"]),
    }
}

fn samples(topic: Topic, language: Language) -> Values {
    let (january, (needed, others)) = (Period::new(2027, 1), values_of(topic));
    let sample = |name: &str| match name {
        "amount" => language.amount(Money::eur(8500)),
        "charges" => language.amount(Money::eur(300)),
        "date" | "since" => language.day(january.plus(1).day(1)),
        "deadline" => language.day(january.day(29)),
        "period" => language.month(january),
        "frequency" => language.of(phrases::frequency(Frequency::Monthly)).into(),
        "reason" => phrases::reason(Some(&Reason::new("insufficient_funds")), language),
        _ => "2027".into(),
    };
    let own = needed.iter().chain(others).map(|name| (*name, sample(name)));
    FOR_ALL.iter().map(|(name, sample)| (*name, sample.to_string())).chain(own).collect()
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
pub fn preview(topic: Topic, language: Language, source: &str) -> Result<Wording, NoticeRefusal> {
    if source.len() > SOURCE_BYTES_MAX {
        return Err(too_long());
    }
    let (source, samples, environment) = (tidied(source), samples(topic, language), environment());
    // This finds a misspelt name even in a branch that the samples do not take.
    let used = environment.template_from_str(&source).map_err(broken)?.undeclared_variables(false);
    let is_known =
        |name: &str| samples.contains_key(name) || environment.globals().any(|(global, _)| global == name);
    if let Some(name) = used.iter().filter(|name| !is_known(name)).min() {
        let known = samples.keys().copied().collect::<Vec<_>>().join(", ");
        return Err(BrokenTemplate(format!("there is no value {name}; this notice has {known}")));
    }
    let (wording, needed) = (Wording::render(&source, &samples)?, values_of(topic).0);
    if let Some(name) = needed.iter().find(|name| !used.contains(**name)) {
        return Err(BrokenTemplate(format!("it must say {{{{ {name} }}}}")));
    }
    let mut sparse = samples;
    for optional in
        ["product", "creditor_id", "mandate_id", "account", "frequency", "reason", "date", "charges", "since"]
    {
        sparse.entry(optional).and_modify(|value| {
            if !needed.contains(&optional) {
                value.clear()
            }
        });
    }
    Wording::render(&source, &sparse).map(|_| wording)
}

/// An admin's own template, and whether it was given for this very language. With `None`, the one for all languages.
fn own<'a>(facts: &Facts<'a>, wanted: Topic, reader: Option<Language>) -> Result<Option<(&'a str, bool)>> {
    let mut latest = None;
    for member in facts.stream(&TemplateEvent::subject())?.of() {
        let (_, TemplateEvent::NoticeTemplateReplaced { topic, language, source }) = member?;
        let applies = *language == reader || (language.is_none() && !matches!(latest, Some((_, true))));
        if *topic == wanted && applies {
            latest = source.as_deref().map(|source| (source, language.is_some()));
        }
    }
    Ok(latest)
}

/// The template for a reader, and the language of its values. One for all languages is taken to be in the store's.
pub(super) fn in_use<'a>(facts: &Facts<'a>, topic: Topic, reader: Language) -> Result<(&'a str, Language)> {
    Ok(match own(facts, topic, Some(reader))? {
        Some((source, true)) => (source, reader),
        Some((source, false)) => (source, store_language(&facts.settings)),
        None => (built_in(topic, reader), reader),
    })
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct TemplateView {
    pub topic: Topic,
    pub language: Language,
    pub title: &'static str,
    pub source: String,
    pub built_in: bool,
    /// The names that it may use.
    pub values: Vec<&'static str>,
}

/// Without a language, those of the store's.
pub fn templates(facts: &Facts, language: Option<Language>) -> Result<Vec<TemplateView>> {
    let language = language.unwrap_or(store_language(&facts.settings));
    let view = |&topic: &Topic| {
        let (source, values) =
            (in_use(facts, topic, language)?.0, samples(topic, language).into_keys().collect());
        let built_in = source == built_in(topic, language);
        Ok(TemplateView { topic, language, title: topic.in_words(), source: source.into(), built_in, values })
    };
    Topic::VARIANTS.iter().map(view).collect()
}

pub struct ReplaceTemplate<'a> {
    pub topic: Topic,
    /// `None` is for each language that has no template of its own.
    pub language: Option<Language>,
    /// `None` brings back the built-in one.
    pub source: Option<&'a str>,
}

impl Command for ReplaceTemplate<'_> {
    type Outcome = Wording;

    fn decide(&self, facts: &Facts) -> Result<Decision<Wording>> {
        let (topic, language, source) = (self.topic, self.language, self.source.map(tidied));
        let shown_in = language.unwrap_or(store_language(&facts.settings));
        let wording = preview(topic, shown_in, source.as_deref().unwrap_or(built_in(topic, shown_in)))?;
        if own(facts, topic, language)? == source.as_deref().map(|source| (source, language.is_some())) {
            return Decision::with([], wording);
        }
        let replaced =
            TemplateEvent::NoticeTemplateReplaced { topic, language, source }.on(&TemplateEvent::subject());
        Decision::with([replaced].into_iter().chain(template_stop::mend(facts)?), wording)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_template_passes_the_checks_and_names_the_amount() {
        for &language in Language::VARIANTS {
            for &topic in Topic::VARIANTS {
                let wording = preview(topic, language, built_in(topic, language)).unwrap();
                assert!(wording.body.contains(&language.amount(Money::eur(8500))), "{topic} {language}");
            }
        }
    }

    #[test]
    fn a_template_saved_on_windows_is_taken() {
        let wording =
            preview(Topic::Refund, Language::En, "\u{feff}Subject: For {{ holder }}\r\n\r\n{{ amount }}\r\n")
                .unwrap();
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
            let refusal = preview(Topic::LapseWarning, Language::En, text).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{text}: {refusal}");
        }
    }
}
