//! What a person can do to a row. A slice declares each kind of action once, and it is then offered in the window,
//! on the command line and, where the declaration allows it, in bulk.

use super::operation::Operation;
use crate::{
    domain::{Correction, Fix},
    registry,
};
use engine::{Command, Date, Decision, Facts, Instant, Invalid, List, Result, Tag};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

pub type Decide = fn(&Facts, &Act) -> Result<Decision>;

/// Several slices may declare the same name, as with [`RETRY`]. The first that is meant for the row decides.
#[derive(Clone, Copy, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ActionKind {
    /// As in `owed cases NAME`.
    pub name: &'static str,
    pub label: &'static str,
    pub operation: Operation,
    pub bulk: Bulk,
    #[serde(skip)]
    pub decide: Decide,
    /// The codes of refusals which mean that the action does not apply to this row. It is then hidden, not disabled.
    #[serde(skip)]
    pub not_meant: &'static [&'static str],
    /// The codes of refusals that depend on what the person will type. A dry run ignores them.
    #[serde(skip)]
    pub wrong_answers: &'static [&'static str],
    /// Of those with one name, this is tried last, wherever its slice is registered.
    #[serde(skip)]
    pub is_fallback: bool,
    pub asks: &'static [Ask],
    pub reason: ReasonRule,
    /// What it does, said before the person commits. One that neither explains nor asks is done without a form.
    pub explains: &'static str,
    /// What its form's button says, where that is not its label.
    pub verb: Option<&'static str>,
    pub key: Option<&'static str>,
    pub danger: bool,
    /// The case stays open in the window afterwards.
    pub stays: bool,
    #[serde(skip)]
    pub place: MenuPlace,
    /// The three with the lowest numbers get a button. The others are in a menu.
    pub button: Option<u8>,
    /// A case with one of these fixes, or with `Fix::Action(name)`, opens with this action's form.
    #[specta(type = Vec<String>)]
    pub form_for: &'static [Fix],
    /// A case with one of these fixes gives it a button before any other.
    #[specta(type = Vec<String>)]
    pub button_for: &'static [Fix],
}

/// Whether it may be done to many rows at once, and where the window offers that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, specta::Type)]
#[serde(tag = "on", content = "lists", rename_all = "camelCase")]
pub enum Bulk {
    Never,
    Lists(&'static [List]),
    CasesAndLists(&'static [List]),
    Everywhere,
}

/// A field of an action's form. A date comes with its label.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, specta::Type)]
#[serde(tag = "kind", content = "label", rename_all = "camelCase")]
pub enum Ask {
    Account,
    /// Only the email address of an account.
    Email,
    Amount,
    OptionalAmount,
    NotPaid,
    FutureDate(&'static str),
    PastDate(&'static str),
    Days,
    Colleague,
    Payment,
    Policy,
    /// A rail that pays out what it has collected.
    Provider,
    /// Whether the same goes for all that this payer sends.
    Always,
    /// An amount, a date and a reference, each of which may be left out.
    Settlement,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub enum ReasonRule {
    Required,
    Optional,
    NotAsked,
    /// The text is all that the action records.
    Note,
}

/// The parts of a row's menu, from the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MenuPlace {
    Retrying,
    Own,
    AnyCase,
}

impl ActionKind {
    /// Who may do it and whether it works in bulk have no default. Unless more is said, it asks only for a reason.
    pub const fn new(
        name: &'static str,
        label: &'static str,
        operation: Operation,
        bulk: Bulk,
        decide: Decide,
    ) -> Self {
        Self {
            name,
            label,
            operation,
            bulk,
            decide,
            not_meant: &[],
            wrong_answers: &[],
            is_fallback: false,
            asks: &[],
            reason: ReasonRule::Required,
            explains: "",
            verb: None,
            key: None,
            danger: false,
            stays: false,
            place: MenuPlace::Own,
            button: None,
            form_for: &[],
            button_for: &[],
        }
    }

    /// One of each name, in the order of a row's menu.
    pub fn all() -> Vec<&'static Self> {
        let mut kinds: Vec<&Self> = Vec::new();
        for kind in registry::actions() {
            kinds.extend(kinds.iter().all(|known| known.name != kind.name).then_some(kind));
        }
        kinds.sort_by_key(|kind| kind.place);
        kinds
    }
}

/// A slice makes its own cases retryable by declaring `ActionKind { decide, not_meant, ..RETRY }`.
pub const RETRY: ActionKind = ActionKind {
    key: Some("r"),
    explains: "It is tried again as it stands, with three fresh attempts.",
    asks: &[Ask::NotPaid],
    place: MenuPlace::Retrying,
    form_for: &[
        Fix::CorrectAccount,
        Fix::CorrectMandate,
        Fix::CorrectCard,
        Fix::CorrectEmail,
        Fix::CorrectAddress,
        Fix::Retry,
        Fix::FindOut,
    ],
    button_for: &[Fix::Close],
    ..ActionKind::new("retry", "Retry", Operation::WorkCases, Bulk::Everywhere, |_, _| Decision::nothing())
};

pub const CORRECT_AND_RETRY: ActionKind = ActionKind {
    key: Some("e"),
    explains: "It is sent again to what you enter, with three fresh attempts. An empty field stays as it is.",
    asks: &[Ask::Account, Ask::NotPaid],
    place: MenuPlace::Retrying,
    form_for: &[
        Fix::CorrectAccount,
        Fix::CorrectMandate,
        Fix::CorrectCard,
        Fix::CorrectEmail,
        Fix::CorrectAddress,
    ],
    ..ActionKind::new(
        "correct-and-retry",
        "Correct and retry",
        Operation::WorkCases,
        Bulk::Never,
        RETRY.decide,
    )
};

/// The name of an action, with what a person answered to its [`Ask`]s.
#[derive(Clone, Debug, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Action {
    pub name: Cow<'static, str>,
    pub account: Option<Correction>,
    pub amount_cents: Option<i64>,
    /// States that an attempt of unknown outcome moved no money.
    pub not_paid: bool,
    pub date: Option<Date>,
    /// The end of the days that were asked for.
    pub until: Option<Instant>,
    pub colleague: Option<String>,
    pub payment: Option<String>,
    pub policy: Option<String>,
    pub provider: Option<String>,
    pub always: bool,
    pub reference: Option<String>,
}

impl Action {
    pub const fn named(name: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            account: None,
            amount_cents: None,
            not_paid: false,
            date: None,
            until: None,
            colleague: None,
            payment: None,
            policy: None,
            provider: None,
            always: false,
            reference: None,
        }
    }

    pub fn retry(account: Option<Correction>, not_paid: bool) -> Self {
        let kind = if account.is_some() { CORRECT_AND_RETRY } else { RETRY };
        Self { account, not_paid, ..Self::named(kind.name) }
    }

    /// The account that a retry is to put right first.
    pub fn correction(&self) -> Option<&Correction> {
        self.account.as_ref().filter(|_| self.name == CORRECT_AND_RETRY.name)
    }

    pub fn date(&self) -> Result<Date> {
        Ok(self.date.ok_or_else(|| Invalid::InvalidText("give the date".into()))?)
    }

    pub fn kind(&self) -> Result<&'static ActionKind> {
        let unknown = || Invalid::InvalidText(format!("there is no action {}", self.name));
        Ok(self.declarations().last().ok_or_else(unknown)?)
    }

    pub fn declarations(&self) -> impl Iterator<Item = &'static ActionKind> {
        let named =
            move |last| registry::actions().filter(move |it| it.name == self.name && it.is_fallback == last);
        named(false).chain(named(true))
    }
}

/// An action on one row.
pub struct Act<'a> {
    pub subject: &'a Tag,
    /// The version that the person saw. The act is refused if the row has changed since.
    pub seen: Option<u32>,
    pub action: &'a Action,
    pub reason: &'a str,
}

impl Command for Act<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        facts.unchanged_since(self.subject, self.seen)?;
        self.action.account.iter().try_for_each(|account| account.check_dates(facts.today()))?;
        for kind in self.action.declarations() {
            match (kind.decide)(facts, self) {
                Err(refusal) if kind.not_meant.contains(&refusal.code) => {}
                decided => {
                    let decision = decided?;
                    // Last, so that a dry run names a missing role only for an act that would otherwise go through.
                    facts.actor.require(kind.operation.roles())?;
                    return Ok(decision);
                }
            }
        }
        // No slice takes it for this row, and the last says why.
        (self.action.kind()?.decide)(facts, self)
    }
}
