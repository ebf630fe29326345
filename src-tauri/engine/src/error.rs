//! The one error that crosses layers. Each slice declares its own refusals as an enum.

use serde::Serialize;
use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An enum whose variant names are stable codes and whose text says what to do next.
pub trait Refusal: Display + Into<&'static str> {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// A rule said no. Nothing changed.
    Refused,
    /// The database, a folder or a service could not be used. Trying later may work.
    Unavailable,
    /// Stored data or the program contradicts itself.
    Broken,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type, thiserror::Error)]
#[error("{code}: {message}")]
#[serde(rename = "Problem")]
pub struct Error {
    pub kind: ErrorKind,
    pub code: &'static str,
    pub message: String,
}

impl Error {
    pub fn unavailable(code: &'static str, message: impl Display) -> Self {
        Self { kind: ErrorKind::Unavailable, code, message: without_error_number(message) }
    }

    pub fn broken(code: &'static str, message: impl Display) -> Self {
        Self { kind: ErrorKind::Broken, code, message: message.to_string() }
    }

    /// A file or folder that could not be read or written.
    pub fn file(path: &std::path::Path, cause: impl Display) -> Self {
        // A temporary file adds its own name, which nobody knows.
        let cause = cause.to_string();
        let cause = cause.split(" at path \"").next().unwrap_or_default();
        Self::unavailable("FileUnavailable", format!("{}: {cause}", path.display()))
    }

    pub fn is_refusal(&self) -> bool {
        self.kind == ErrorKind::Refused
    }
}

/// Strips "(os error 20)" from messages such as "Not a directory (os error 20)": it tells a person nothing.
fn without_error_number(message: impl Display) -> String {
    let mut text = message.to_string();
    while let Some(start) = text.find(" (os error ")
        && let Some(length) = text[start..].find(')')
    {
        text.replace_range(start..=start + length, "");
    }
    text
}

impl<R: Refusal> From<R> for Error {
    fn from(refusal: R) -> Self {
        Self { kind: ErrorKind::Refused, message: refusal.to_string(), code: refusal.into() }
    }
}

/// A typed value that is not what it should be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum Invalid {
    #[error("\"{0}\" is not a three-letter currency code such as EUR")]
    InvalidCurrency(String),
    #[error("{0}")]
    InvalidAmount(String),
    #[error("\"{0}\" is not a period; write it as 2027-01")]
    InvalidPeriod(String),
    #[error("{0}")]
    InvalidText(String),
    #[error("{key}: {cause}")]
    InvalidSetting { key: String, cause: String },
    #[error("give a reason: it goes on the timeline")]
    ReasonRequired,
    #[error("nothing is known under the id \"{0}\"")]
    UnknownId(String),
    /// The same request goes through once the person has confirmed it.
    #[error("{0}")]
    ConfirmationRequired(String),
}

impl Refusal for Invalid {}
