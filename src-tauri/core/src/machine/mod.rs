//! What belongs to this machine and not to the store: addresses, folders and secrets.
//!
//! The environment outranks `owed.toml` in the data folder. The keychain is asked only for a secret that the file
//! says is there, so a machine without one never notices.

mod file;
mod keychain;
mod keys;

pub use keychain::Keychain;

use engine::{Error, Refusal, Result, create_private_folder};
use file::Values;
use keychain::SystemKeychain;
pub use keys::*;
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use std::{
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

const FILE_NAME: &str = "owed.toml";

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum MachineRefusal {
    #[error("{0}: {1}")]
    InvalidMachineSetting(String, String),
    #[error("there is no machine setting \"{0}\"; there are {known}", known = every_setting().map(|s| s.key).collect::<Vec<_>>().join(", "))]
    UnknownMachineSetting(String),
    #[error("{0} is set in the environment, which outranks anything saved here; change it there")]
    SetByEnvironment(&'static str),
    #[error("this account has no data folder; name one with --data-dir or OWED_DATA_DIR")]
    NoDataFolder,
}

impl Refusal for MachineRefusal {}

impl MachineSetting {
    /// Says what is wrong with this setting's value, under its name in the window and in the environment.
    pub fn refuse(&self, cause: impl fmt::Display) -> Error {
        let name = format!("{} ({})", self.label, self.variable);
        MachineRefusal::InvalidMachineSetting(name, cause.to_string()).into()
    }
}

fn find(key: &str) -> Result<&'static MachineSetting, MachineRefusal> {
    every_setting()
        .find(|setting| setting.key == key)
        .ok_or_else(|| MachineRefusal::UnknownMachineSetting(key.into()))
}

/// The folder that the command line and the desktop both open when none is named.
pub fn default_data_dir() -> Result<PathBuf> {
    Ok(dirs::data_local_dir().ok_or(MachineRefusal::NoDataFolder)?.join("owed"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Unset,
    File,
    Keychain,
    Environment,
}

/// A setting as a screen may show it.
#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct MachineSettingView {
    pub key: &'static str,
    pub variable: &'static str,
    pub label: &'static str,
    pub form: Form,
    pub source: Source,
    /// Left out for a secret, and for an address that holds one.
    pub value: Option<String>,
}

#[derive(Clone)]
pub struct Machine {
    data_dir: PathBuf,
    file: Values,
    environment: BTreeMap<&'static str, SecretString>,
    keychain: Option<Arc<dyn Keychain>>,
}

impl Machine {
    /// The settings of this process. Neither the folder nor the file need exist.
    pub fn load(data_dir: &Path) -> Result<Self> {
        let variables = every_setting().filter_map(|s| Some((s.variable, std::env::var(s.variable).ok()?)));
        Ok(Self::with_environment(data_dir, variables)?.with_keychain(Arc::new(SystemKeychain)))
    }

    /// The folder's file under these variables alone, with no keychain. An empty variable counts as unset.
    pub fn with_environment<'a>(
        data_dir: &Path,
        variables: impl IntoIterator<Item = (&'a str, String)>,
    ) -> Result<Self> {
        let mut environment = BTreeMap::new();
        for (variable, value) in variables {
            let (setting, value) =
                (every_setting().find(|setting| setting.variable == variable), value.trim());
            let Some(setting) = setting.filter(|_| !value.is_empty()) else { continue };
            if let Form::Number { .. } = setting.form {
                file::check(setting, value).map_err(|cause| setting.refuse(cause))?;
            }
            environment.insert(setting.key, value.into());
        }
        let file = file::read(&data_dir.join(FILE_NAME))?;
        Ok(Self { data_dir: data_dir.into(), file, environment, keychain: None })
    }

    pub fn with_keychain(self, keychain: Arc<dyn Keychain>) -> Self {
        Self { keychain: Some(keychain), ..self }
    }

    pub fn data_dir(&self) -> &Path {
        &self.data_dir
    }

    pub fn source(&self, setting: &MachineSetting) -> Source {
        match (self.environment.contains_key(setting.key), self.file.contains_key(setting.key)) {
            (true, _) => Source::Environment,
            (false, true) if setting.form == Form::Secret => Source::Keychain,
            (false, true) => Source::File,
            (false, false) => Source::Unset,
        }
    }

    /// Never gives a secret.
    pub fn text(&self, setting: &MachineSetting) -> Option<&str> {
        let given = self.environment.get(setting.key).map(ExposeSecret::expose_secret);
        given.or(self.file.get(setting.key).map(String::as_str)).filter(|_| setting.form != Form::Secret)
    }

    pub fn number(&self, setting: &MachineSetting) -> u32 {
        let Form::Number { default, .. } = setting.form else { panic!("{} is not a number", setting.key) };
        self.text(setting).map_or(default, |text| text.parse().expect("a number is checked when it is read"))
    }

    /// A relative path in the file starts from the data folder.
    pub fn folder(&self, setting: &MachineSetting) -> Option<PathBuf> {
        let path = Path::new(self.text(setting)?);
        Some(if self.source(setting) == Source::File { self.data_dir.join(path) } else { path.into() })
    }

    /// May block while a keychain prompts. One that cannot be used gives nothing, which stops only the rail concerned.
    pub fn secret(&self, setting: &MachineSetting) -> Option<SecretString> {
        if self.source(setting) != Source::Keychain {
            return self.environment.get(setting.key).cloned();
        }
        let secret = self.keychain().and_then(|keychain| keychain.read(&self.entry(setting)?));
        secret
            .inspect_err(|error| tracing::warn!(setting = setting.key, %error, "a secret is out of reach"))
            .ok()
    }

    pub fn views(&self) -> Vec<MachineSettingView> {
        let view = |setting: &MachineSetting| {
            let MachineSetting { key, variable, form, label } = *setting;
            let value = self.text(setting).filter(|text| file::check(setting, text).is_ok()).map(Into::into);
            MachineSettingView { key, variable, label, form, source: self.source(setting), value }
        };
        every_setting().map(view).collect()
    }

    pub fn save(&mut self, key: &str, typed: &str) -> Result<()> {
        self.save_all(&[(key, typed)])
    }

    /// Saves secrets to the keychain and anything else to the file, or nothing if one of them is refused. Empty text
    /// removes a setting.
    pub fn save_all(&mut self, changes: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<()> {
        let path = self.data_dir.join(FILE_NAME);
        let (mut values, mut secrets) = (file::read(&path)?, Vec::new());
        for (key, typed) in changes {
            let (setting, typed) = (find(key.as_ref())?, typed.as_ref().trim());
            if self.source(setting) == Source::Environment {
                return Err(MachineRefusal::SetByEnvironment(setting.variable).into());
            }
            let (was_set, is_secret) = (values.remove(setting.key).is_some(), setting.form == Form::Secret);
            if !typed.is_empty() {
                let text = if is_secret { file::IN_KEYCHAIN } else { typed };
                file::check(setting, text)
                    .map_err(|cause| MachineRefusal::InvalidMachineSetting(setting.label.into(), cause))?;
                values.insert(setting.key, text.into());
            }
            secrets.extend((is_secret && (was_set || !typed.is_empty())).then_some((setting, typed)));
        }
        create_private_folder(&self.data_dir).map_err(|cause| Error::file(&self.data_dir, cause))?;
        for (setting, typed) in secrets {
            self.keychain()?.write(&self.entry(setting)?, (!typed.is_empty()).then(|| typed.into()))?;
        }
        file::write(&path, &values)?;
        self.file = values;
        Ok(())
    }

    fn keychain(&self) -> Result<&dyn Keychain> {
        self.keychain.as_deref().ok_or_else(|| keychain::unavailable("there is none"))
    }

    /// Entries are per data folder, so that a rehearsal store never finds a live store's key.
    fn entry(&self, setting: &MachineSetting) -> Result<String> {
        let folder = self.data_dir.canonicalize().map_err(|cause| Error::file(&self.data_dir, cause))?;
        Ok(format!("{} in {}", setting.key, folder.display()))
    }
}

/// Shows where each value comes from, and never the value.
impl fmt::Debug for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(every_setting().map(|setting| (setting.key, self.source(setting)))).finish()
    }
}

#[cfg(test)]
mod tests;
