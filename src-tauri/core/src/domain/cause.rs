//! Why something failed or needs a person, in plain words, and what is to be done about it.

use Holder::Told;
use easy_ext::ext;
use engine::Reason;
use serde::{Deserialize, Serialize};

/// The form that a case opens with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fix {
    CorrectAccount,
    CorrectMandate,
    CorrectCard,
    CorrectEmail,
    CorrectAddress,
    Retry,
    FindOut,
    StateRefund,
    Approve,
    DecideLapse,
    Close,
    /// The name of an action that a slice declares.
    #[serde(untagged)]
    Action(&'static str),
}

/// Whether a premium that fails for this cause is the holder's to fix. If so they get a notice, and later a lapse
/// warning. A fault of ours or of a bank is no reason to write to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Told,
    NotTold,
}

/// What may no longer be collected from, once a rail has given this cause as its final answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stops {
    /// The answer is about this one payment.
    Nothing,
    /// The mandate, card or gateway account that was used.
    Method,
    /// The bank account itself, so a mandate can go on with another.
    Account,
    /// Both, as after a death.
    MethodAndAccount,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    pub code: String,
    pub rail_code: Option<String>,
    pub title: String,
    pub advice: &'static str,
    #[specta(type = String)]
    pub fix: Fix,
}

#[ext(Explained)]
pub impl Reason {
    /// Whether a slice declares this cause. Otherwise it is a provider's own code.
    fn is_known(&self) -> bool {
        self.known().is_some()
    }

    fn known(&self) -> Option<&'static Known> {
        crate::registry::cause(&self.code)
    }

    /// `None` for a provider's own code.
    fn is_told_to_the_holder(&self) -> Option<bool> {
        self.known().map(|&(.., holder, _)| holder == Told)
    }

    /// A provider's own code may mean a stolen card, so it stops the method until a person has looked.
    fn stops(&self) -> Stops {
        self.known().map_or(Stops::Method, |&(.., stops)| stops)
    }

    /// `Account closed (AC04)`
    fn in_words(&self) -> String {
        let title = self.cause().title;
        self.rail_code.as_ref().map_or(title.clone(), |code| format!("{title} ({code})"))
    }

    fn cause(&self) -> Cause {
        let (title, advice, fix) = match self.known() {
            Some(&(_, title, advice, fix, ..)) => (title.into(), advice, fix),
            None => {
                let advice = "Ask the provider what this code means, then retry or close the case.";
                (format!("Refused with code {}", self.code), advice, Fix::Retry)
            }
        };
        Cause { code: self.code.clone(), rail_code: self.rail_code.clone(), title, advice, fix }
    }
}

pub const NO_PROVIDER_RESULT: &str = "NoProviderResult";

/// Code, title, advice, form, whether the holder is told, and what it stops when it is a rail's final answer.
pub type Known = (&'static str, &'static str, &'static str, Fix, Holder, Stops);

// Advice that several causes share.

pub const NEW_ACCOUNT: &str = "Ask the customer for another account, enter it and retry.";
pub const NEW_MANDATE: &str = "Get a signed mandate from the customer, enter it and retry.";
pub const NEW_CARD: &str = "Have the customer save another payment method, enter its id and retry.";
pub const ASK_CUSTOMER: &str =
    "Speak to the customer, then retry, or close the case if they pay another way.";
pub const ASK_PROVIDER: &str =
    "Ask the provider or bank whether it was paid. Send it again only if it was not.";
pub const DECIDE: &str = "Decide whether it is still owed: retry to collect it, or close the case.";
pub const PUT_RIGHT: &str = "Put the money right with the customer, then close the case.";
pub const NEW_EMAIL: &str = "Enter the right address and retry, or print the letter and mark it as posted.";
pub const TRY_AGAIN: &str = "Retry once the cause is gone.";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_text_and_account_numbers_never_become_a_code() {
        for personal in ["account of Ada Example closed", "DE89370400440532013000", ""] {
            assert_eq!(Reason::new(personal).code, "unknown_reason");
        }
        assert_eq!(Reason::from_rail("account_closed", "AC04").in_words(), "Account closed (AC04)");
    }
}
