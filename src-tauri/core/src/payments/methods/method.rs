//! What a premium is collected from: a mandate, an account, or a method that is saved at a rail. Policies that
//! name the same one share it, and a rail's final answer stops it for them all.

use crate::domain::{CollectsFrom, Explained, Iban, KnownRail, Person, PolicyId, Stops, SubjectIds};
use chrono_tz::Tz;
use engine::{
    BY_WORKER, BY_WORKER_OR_STAFF, Date, Family, Kind, RailName, Reason, RecordId, Result, Stream, Tag,
};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

pub const MANDATE_EXPIRED: &str = "mandate_expired";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PaymentMethod<'a> {
    Mandate {
        id: &'a str,
        iban: &'a Iban,
    },
    Account(&'a Iban),
    Saved(&'a str),
    /// The rail knows the payer by the policy alone, so nobody shares it.
    OnFile(&'a PolicyId),
}

/// A policy's holder, as one rail sees them.
#[derive(Clone, Copy)]
pub struct Payer<'a> {
    pub policy: &'a PolicyId,
    pub person: &'a Person,
    pub rail: RailName,
}

impl<'a> Payer<'a> {
    pub fn method(self) -> PaymentMethod<'a> {
        let Person { iban, mandate_id, stripe_payment_method, .. } = self.person;
        match (self.rail.terms().collects_from, iban, mandate_id, stripe_payment_method) {
            (CollectsFrom::SavedMethod, _, _, Some(saved)) => PaymentMethod::Saved(saved),
            (CollectsFrom::SavedMethod, ..) | (_, None, ..) => PaymentMethod::OnFile(self.policy),
            (CollectsFrom::Mandate, Some(iban), Some(id), _) => PaymentMethod::Mandate { id, iban },
            (_, Some(iban), ..) => PaymentMethod::Account(iban),
        }
    }

    /// The keys under which such a stop is indexed: the method's own id, its account, or both.
    pub fn keys(self, extent: Stops) -> impl Iterator<Item = MethodKey> {
        let (first, second) = match (self.method(), extent) {
            (PaymentMethod::Mandate { id, .. }, Stops::Method) => (id, None),
            (PaymentMethod::Mandate { id, iban }, Stops::MethodAndAccount) => (id, Some(iban.as_str())),
            (PaymentMethod::Mandate { iban, .. } | PaymentMethod::Account(iban), _) => (iban.as_str(), None),
            (PaymentMethod::Saved(saved), _) => (saved, None),
            (PaymentMethod::OnFile(policy), _) => (policy.as_str(), None),
        };
        std::iter::once(first).chain(second).map(MethodKey::of)
    }

    /// Whether a final answer for this payer, on a request of that day, also applies to `other`: another payer, or the
    /// same one after a correction.
    pub fn answers_for(self, other: Self, reason: &Reason, sent_on: Date) -> bool {
        match reason.stops() {
            Stops::Nothing => false,
            Stops::Method => self.has_method_of(other, reason, sent_on),
            // Each mandate has to be moved to a new account, so each gets an answer and a case of its own.
            Stops::Account => self.has_account_of(other) && !self.has_another_mandate_than(other),
            Stops::MethodAndAccount => {
                self.has_account_of(other) || self.has_method_of(other, reason, sent_on)
            }
        }
    }

    /// Whether the two draw on different accounts. A card is no account.
    pub fn has_another_account_than(self, other: Self) -> bool {
        use PaymentMethod::{Account, Mandate};
        matches!((self.method(), other.method()), (Mandate { iban, .. } | Account(iban), Mandate { iban: other, .. } | Account(other)) if iban != other)
    }

    fn has_another_mandate_than(self, other: Self) -> bool {
        matches!((self.method(), other.method()), (PaymentMethod::Mandate { id, .. }, PaymentMethod::Mandate { id: other, .. }) if id != other)
    }

    fn has_account_of(self, other: Self) -> bool {
        use PaymentMethod::{Account, Mandate};
        match (self.method(), other.method()) {
            // A joint account goes on under the mandates of its other holder.
            (Mandate { id, iban }, Mandate { id: other_id, iban: other_iban }) => {
                iban == other_iban
                    && (id == other_id || self.person.name_on_account() == other.person.name_on_account())
            }
            (Mandate { iban, .. } | Account(iban), Mandate { iban: other, .. } | Account(other)) => {
                iban == other
            }
            (method, other) => method == other,
        }
    }

    fn has_method_of(self, other: Self, reason: &Reason, sent_on: Date) -> bool {
        let (PaymentMethod::Mandate { id, .. }, PaymentMethod::Mandate { id: other_id, .. }) =
            (self.method(), other.method())
        else {
            return self.method() == other.method();
        };
        let (was, is, expired) = (self.person, other.person, reason.code == MANDATE_EXPIRED);
        // A book can give two policies different dates for one mandate, which makes neither of them a new signature.
        let signed_anew = is.mandate_signed_on > was.mandate_signed_on
            && (expired || self.policy == other.policy || is.mandate_signed_on >= Some(sent_on));
        let used_since = expired && is.mandate_last_used_on > was.mandate_last_used_on;
        id == other_id && !signed_anew && !used_since
    }
}

/// A hash of a method's id. It is never stored, and two methods may share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodKey(pub(super) u64);

impl MethodKey {
    /// The same on every machine of a team, which Rust's own hashers are not.
    fn of(id: &str) -> Self {
        Self(id.bytes().fold(0, |hash: u64, byte| hash.wrapping_mul(131).wrapping_add(byte.into())))
    }

    pub fn group(self) -> MethodGroup {
        MethodGroup((self.0 % 251) as u8)
    }
}

/// One of 251 groups into which all methods fall. That is too coarse to say anything of a person, so a stop can carry
/// it as a tag, and a request that races with a stop in its group is decided again.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MethodGroup(u8);

impl MethodGroup {
    pub fn tag(self) -> &'static Tag {
        static TAGS: LazyLock<Vec<Tag>> = LazyLock::new(|| {
            (0..=u8::MAX).map(|group| Tag::new("method-group", &group.to_string())).collect()
        });
        &TAGS[usize::from(self.0)]
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum StopEvent {
    /// The method is the one in the record `account`. `attempt` is the attempt of `premium` that got the answer.
    PaymentMethodStopped {
        policy: PolicyId,
        premium: Tag,
        attempt: Option<u32>,
        sent_on: Date,
        account: RecordId,
        rail: RailName,
        reason: Reason,
        group: MethodGroup,
    },
    /// Its case was closed with the method still stopped, so another premium is the case now.
    PaymentMethodCaseMoved { premium: Tag },
    PaymentMethodResumed {
        /// A person retried the mandate with a new account. The account that failed stays stopped.
        #[serde(default)]
        on_another_account: bool,
    },
}

impl Family for StopEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("PaymentMethodStopped", &["stop"], BY_WORKER),
        Kind::new("PaymentMethodCaseMoved", &["stop"], BY_WORKER_OR_STAFF).tagged(&["stop-case"]),
        Kind::new("PaymentMethodResumed", &["stop"], BY_WORKER_OR_STAFF),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        match self {
            Self::PaymentMethodStopped { premium, group, .. } => {
                vec![Stop::register(), group.tag().clone(), Stop::case_tag(premium)]
            }
            Self::PaymentMethodCaseMoved { premium } => vec![Stop::case_tag(premium)],
            Self::PaymentMethodResumed { .. } => Vec::new(),
        }
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::PaymentMethodStopped { policy, reason, .. } => {
                format!("The payment method of policy {policy} was stopped: {}.", reason.in_words())
            }
            Self::PaymentMethodCaseMoved { premium } => {
                format!("The case for the stopped payment method is now {}.", premium.id())
            }
            Self::PaymentMethodResumed { on_another_account: false } => {
                "The payment method may be used again.".into()
            }
            Self::PaymentMethodResumed { on_another_account: true } => {
                "The mandate may be used again on another account. The old account stays stopped.".into()
            }
        }
    }
}

/// A stopped method. It stays so when its policies move on to others, unless it is resumed.
#[derive(Clone, Debug)]
pub struct Stop {
    pub subject: Tag,
    pub policy: PolicyId,
    pub account: RecordId,
    pub rail: RailName,
    pub reason: Reason,
    /// The premium and attempt that got the answer.
    pub answered: (Tag, Option<u32>),
    pub sent_on: Date,
    /// The premium that is the case for this stop. All others wait behind it.
    pub case: Tag,
    pub resumed: bool,
    /// Its mandate was resumed on another account, so it holds only for the account that got the answer.
    pub narrowed: bool,
}

impl Stop {
    /// Carried by the first event of every stop.
    pub fn register() -> Tag {
        Tag::from("stops")
    }

    /// Carried by each event that makes this premium a stop's case.
    pub fn case_tag(premium: &Tag) -> Tag {
        Tag::new("stop-case", premium.name())
    }

    pub fn resume(&mut self, on_another_account: bool) {
        self.narrowed |= on_another_account;
        self.resumed |= !on_another_account;
    }

    pub fn fold(stream: &Stream) -> Result<Option<Self>> {
        let mut stop: Option<Self> = None;
        for member in stream.of::<StopEvent>() {
            match (&mut stop, member?.1) {
                (
                    None,
                    StopEvent::PaymentMethodStopped {
                        policy,
                        premium,
                        attempt,
                        sent_on,
                        account,
                        rail,
                        reason,
                        ..
                    },
                ) => {
                    stop = Some(Self {
                        subject: stream.tag.clone(),
                        policy: policy.clone(),
                        account: *account,
                        rail: *rail,
                        reason: reason.clone(),
                        answered: (premium.clone(), *attempt),
                        sent_on: *sent_on,
                        case: premium.clone(),
                        resumed: false,
                        narrowed: false,
                    });
                }
                (Some(stop), StopEvent::PaymentMethodCaseMoved { premium }) => stop.case = premium.clone(),
                (Some(stop), &StopEvent::PaymentMethodResumed { on_another_account }) => {
                    stop.resume(on_another_account)
                }
                (Some(_), StopEvent::PaymentMethodStopped { .. }) | (None, _) => {}
            }
        }
        Ok(stop)
    }
}

/// What a debit must tell the holder's bank, which last saw the mandate with other details.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MandateAmendment {
    pub original_mandate_id: Option<String>,
    pub original_creditor_id: Option<String>,
    pub original_creditor_name: Option<String>,
    pub new_account: bool,
}
