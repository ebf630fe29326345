//! `owed.toml`, as flat keys such as `smtp.host`.

use super::{MachineRefusal, keys::*};
use engine::{Error, Result, folder_of, store::postgres};
use std::{collections::BTreeMap, io::Write, path::Path};
use toml::{Table, Value};

pub(super) type Values = BTreeMap<&'static str, String>;

/// What the file holds in place of a secret.
pub(super) const IN_KEYCHAIN: &str = "keychain";

pub(super) fn read(path: &Path) -> Result<Values> {
    let text = match std::fs::read_to_string(path) {
        Ok(text) => text,
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(Values::new()),
        Err(cause) => return Err(Error::file(path, cause)),
    };
    let refuse = |cause: String| MachineRefusal::InvalidMachineSetting(path.display().to_string(), cause);
    // The parser's own text quotes the line, which may hold a secret.
    let table = text.parse::<Table>().map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        refuse(format!("line {}: {}", before.matches('\n').count() + 1, error.message()))
    })?;
    let mut values = Values::new();
    for (key, value) in table.into_iter().flat_map(flatten) {
        let setting = super::find(&key).map_err(|unknown| refuse(unknown.to_string()))?;
        let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into());
        if !text.is_empty() {
            check(setting, &text).map_err(|cause| refuse(format!("{key} {cause}")))?;
            values.insert(setting.key, text);
        }
    }
    Ok(values)
}

fn flatten((name, value): (String, Value)) -> Vec<(String, Value)> {
    match value {
        Value::Table(section) => {
            section.into_iter().map(|(key, value)| (format!("{name}.{key}"), value)).collect()
        }
        value => vec![(name, value)],
    }
}

/// Whether the file may hold this value. The error never repeats the value.
pub(super) fn check(setting: &MachineSetting, text: &str) -> Result<(), String> {
    let secret = |what| format!("must not hold {what}: enter that in the app, or use the environment");
    match setting.form {
        Form::Secret if text != IN_KEYCHAIN => {
            Err(secret(format!("the secret itself ({})", setting.variable)))
        }
        Form::Address => match postgres::parse_url(text).or_else(|_| url::Url::parse(text)) {
            Ok(url) if url.password().is_some() || url.query_pairs().any(|(name, _)| name == "password") => {
                Err(secret("a password".into()))
            }
            Ok(_) => Ok(()),
            Err(cause) => Err(format!("is not a full address ({cause})")),
        },
        Form::Number { least, most, .. }
            if !text.parse().is_ok_and(|number| (least..=most).contains(&number)) =>
        {
            Err(format!("must be a whole number from {least} to {most}"))
        }
        Form::Secret | Form::Number { .. } | Form::Text | Form::Folder => Ok(()),
    }
}

/// Replaces the file in one step, so that a crash leaves the old settings or the new.
pub(super) fn write(path: &Path, values: &Values) -> Result<()> {
    let mut sections: BTreeMap<&str, Table> = BTreeMap::new();
    for setting in every_setting() {
        let Some(text) = values.get(setting.key) else { continue };
        let (section, name) = setting.key.split_once('.').expect("every key names its section");
        let value = match (setting.form, text.parse::<i64>()) {
            (Form::Number { .. }, Ok(number)) => number.into(),
            _ => text.as_str().into(),
        };
        sections.entry(section).or_default().insert(name.into(), value);
    }
    let text = toml::to_string(&sections).expect("tables of text and numbers are valid TOML");
    let replace = || -> std::io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(folder_of(path))?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    replace().map_err(|cause| Error::file(path, cause))
}
