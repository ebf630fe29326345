//! Where the desktop keeps secrets.

use engine::{Error, Result};
use secrecy::{ExposeSecret, SecretString};
use std::{sync::mpsc, time::Duration};

pub trait Keychain: Send + Sync {
    fn read(&self, entry: &str) -> Result<SecretString>;

    /// `None` removes the entry.
    fn write(&self, entry: &str, secret: Option<SecretString>) -> Result<()>;
}

/// The Secret Service, the macOS keychain or the Windows credential manager.
pub struct SystemKeychain;

/// Long enough for a person to answer the keychain's own prompt.
const PATIENCE: Duration = Duration::from_secs(20);

impl Keychain for SystemKeychain {
    fn read(&self, entry: &str) -> Result<SecretString> {
        with_entry(entry, |entry| entry.get_password().map(Into::into))
    }

    fn write(&self, entry: &str, secret: Option<SecretString>) -> Result<()> {
        with_entry(entry, move |entry| match secret {
            Some(secret) => entry.set_password(secret.expose_secret()),
            None => match entry.delete_credential() {
                Err(keyring::Error::NoEntry) => Ok(()),
                outcome => outcome,
            },
        })
    }
}

/// A keychain call cannot be cancelled, so it gets a thread that may be left behind.
fn with_entry<T: Send + 'static>(
    name: &str,
    call: impl FnOnce(keyring::Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<T> {
    let (name, (done, outcome)) = (name.to_owned(), mpsc::channel());
    std::thread::spawn(move || done.send(keyring::Entry::new("Owed", &name).and_then(call)).ok());
    match outcome.recv_timeout(PATIENCE) {
        Ok(outcome) => outcome.map_err(unavailable),
        Err(_) => Err(unavailable("it did not answer")),
    }
}

pub(super) fn unavailable(cause: impl std::fmt::Display) -> Error {
    let advice = "Unlock it, or give the secret in its environment variable";
    Error::unavailable(
        "KeychainUnavailable",
        format!("the system keychain cannot be used ({cause}). {advice}"),
    )
}
