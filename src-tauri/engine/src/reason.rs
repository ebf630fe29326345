//! Why something failed or needs a person, as a stable code. Its words are the application's.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reason {
    pub code: String,
    /// The rail's own code, such as AC04, if it differs from ours.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rail_code: Option<String>,
}

fn code_shaped(code: &str) -> Option<&str> {
    let plain = code.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-.".contains(&c));
    let digits = code.bytes().filter(u8::is_ascii_digit).count();
    (plain && (1..=64).contains(&code.len()) && digits <= 6).then_some(code)
}

impl Reason {
    /// Also takes codes from outside. One that is not shaped like a code may be personal text, and is dropped.
    pub fn new(code: &str) -> Self {
        Self { code: code_shaped(code).unwrap_or("unknown_reason").into(), rail_code: None }
    }

    pub fn from_rail(code: &str, rail_code: &str) -> Self {
        Self {
            rail_code: code_shaped(rail_code).filter(|own| *own != code).map(Into::into),
            ..Self::new(code)
        }
    }
}
