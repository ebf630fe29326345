//! One row opened on the desk, with what may be done to it. Each offer is a dry run of the real command.

use super::{Act, Action, Office, Operation};
use crate::{
    automation::{Cache, Command, Decision, Facts},
    domain::{
        account::Correction,
        calendar::{Date, Instant},
        error::{Error, Invalid, Result},
        ids::Tag,
    },
    slices::{
        bank_files::{self, CandidateView},
        case_desk::{AccountView, account_of, message_of, wait_for_a_pick, what_comes_next},
        lists::RowView,
        timeline::{self, Entry},
    },
};
use chrono::TimeDelta;
use serde::Serialize;
use strum::VariantArray;

/// Stands in for what a person will type, so that a dry run is refused only for what they cannot change.
pub(super) const ANY_TEXT: &str = "?";
const ANY_IBAN: &str = "DE89370400440532013000";

/// Refusals which say that an act is not meant for this kind of row, so that it is not worth showing.
const NOT_MEANT: &[&str] = &[
    "NotACase",
    "NotAClaim",
    "ClaimClosed",
    "NotAPremium",
    "NotAnArrival",
    "NothingToApprove",
    "NothingToPayBack",
    "NothingToRetry",
    "NoAccountToCorrect",
    "CannotBeClosed",
    "AlreadyClosed",
    "RefundNeedsNoStatement",
    "NothingChanged",
    "NotAnUnsentNotice",
    "NoticeNotDue",
    "NoLapseToDecide",
    "NothingToPick",
];

/// Refusals of what a dry run has typed in the person's place, and could not guess.
const ONLY_THE_GUESS: &[&str] = &["NotACandidate", "PaymentDoesNotFit"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, VariantArray)]
#[serde(rename_all = "camelCase")]
pub enum ActKind {
    CorrectAndRetry,
    Retry,
    StateRefund,
    CorrectClaim,
    WithdrawClaim,
    Approve,
    Decline,
    Bill,
    DoNotBill,
    MarkPosted,
    DoNotSend,
    Lapse,
    KeepInForce,
    PickPayment,
    SettleElsewhere,
    Postpone,
    Withdraw,
    WriteOff,
    PayBack,
    Claim,
    Assign,
    Snooze,
    Wake,
    Note,
}

impl ActKind {
    /// The act with its form filled in as well as it could be.
    fn probe(self, now: Instant, today: Date) -> Action {
        let account = Correction {
            iban: Some(ANY_IBAN.into()),
            holder: Some(ANY_TEXT.into()),
            mandate_signed_on: Some(today),
            ..Correction::default()
        };
        let soon = now + TimeDelta::days(3);
        match self {
            Self::CorrectAndRetry => Action::Retry { correction: Some(account), not_paid: true },
            Self::Retry => Action::Retry { correction: None, not_paid: true },
            Self::StateRefund => Action::StateRefund { amount_cents: 1, account },
            Self::CorrectClaim => Action::CorrectClaim { amount_cents: Some(1), account },
            Self::WithdrawClaim => Action::WithdrawClaim,
            Self::Approve => Action::Approve,
            Self::Decline => Action::Decline,
            Self::Bill => Action::Bill,
            Self::DoNotBill => Action::DoNotBill,
            Self::MarkPosted => Action::MarkPosted,
            Self::DoNotSend => Action::DoNotSend,
            Self::Lapse => Action::Lapse,
            Self::KeepInForce => Action::KeepInForce,
            Self::PickPayment => Action::PickPayment { payment: ANY_TEXT.into() },
            Self::SettleElsewhere => Action::SettleElsewhere,
            Self::Postpone => Action::Postpone { until: soon.date_naive() },
            Self::Withdraw => Action::Withdraw { not_paid: true },
            Self::WriteOff => Action::WriteOff { not_paid: true },
            Self::PayBack => Action::PayBack { amount_cents: None },
            Self::Claim => Action::Claim,
            Self::Assign => Action::Assign { to: Some(ANY_TEXT.into()) },
            Self::Snooze => Action::Snooze { until: Some(soon) },
            Self::Wake => Action::Snooze { until: None },
            Self::Note => Action::Note,
        }
    }
}

#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct Offer<K> {
    pub kind: K,
    /// Why this person cannot do it now. `None` means that they can.
    pub refusal: Option<Error>,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct CaseView {
    /// While its outcome is unknown, a retry, withdrawal or write-off must state that it was not paid.
    pub row: RowView,
    pub account: Option<AccountView>,
    /// The outside message of an inbox row.
    pub message: Option<String>,
    /// The payments that a return without an id may be of.
    pub candidates: Vec<CandidateView>,
    pub timeline: Vec<Entry>,
    pub next: String,
    /// The acts that are meant for this row.
    pub offers: Vec<Offer<ActKind>>,
}

impl Office {
    /// Any row, whether it is a case, open or closed.
    pub async fn case(&self, subject: &Tag) -> Result<CaseView> {
        self.allow(Operation::See)?;
        let look = |facts: &Facts, _: &()| {
            let (row, timeline) = (RowView::of(facts, subject), timeline::timeline(facts, subject));
            let (account, message) = (account_of(facts, subject), message_of(facts, subject));
            let candidates = bank_files::candidates(facts, subject)?;
            let row = row?.ok_or_else(|| Invalid::UnknownId(subject.id()))?;
            let next = wait_for_a_pick(facts, subject)?.unwrap_or_else(|| what_comes_next(facts, &row));
            let account = account?.map(AccountView::from);
            Ok((
                (facts.now, facts.today()),
                CaseView {
                    row,
                    account,
                    message: message?,
                    candidates,
                    timeline: timeline?,
                    next,
                    offers: vec![],
                },
            ))
        };
        let mut cache = Cache::default();
        let ((now, today), case) = self.clerk.view_each(&mut cache, &[()], look).await?.remove(0)?;
        let mut kinds = ActKind::VARIANTS.to_vec();
        kinds.retain(|kind| *kind != ActKind::Wake || case.row.snoozed_until.is_some());
        let actions: Vec<Action> = kinds.iter().map(|kind| kind.probe(now, today)).collect();
        let acts: Vec<Act> =
            actions.iter().map(|action| Act { subject, seen: None, action, reason: ANY_TEXT }).collect();
        Ok(CaseView { offers: self.offers(&mut cache, &kinds, &acts).await?, ..case })
    }

    /// The whole IBAN behind a row or a policy, for a person who asks to see it.
    pub async fn reveal_iban(&self, subject: &Tag) -> Result<Option<String>> {
        self.allow(Operation::WorkCases)?;
        let iban = |facts: &Facts| Ok(account_of(facts, subject)?.and_then(|person| person.iban.clone()));
        Ok(self.clerk.view(iban).await?.map(|iban| iban.as_str().into()))
    }

    /// Tries each command, and leaves out those that would do nothing or are not meant for their subject.
    pub(super) async fn offers<K: Clone, C: Command>(
        &self,
        cache: &mut Cache,
        kinds: &[K],
        commands: &[C],
    ) -> Result<Vec<Offer<K>>> {
        let offer = |(kind, tried): (&K, Result<Decision<C::Outcome>>)| match tried {
            Ok(decision) if decision.events.is_empty() => None,
            Err(refusal) if NOT_MEANT.contains(&refusal.code) => None,
            tried => Some(Offer {
                kind: kind.clone(),
                refusal: tried.err().filter(|it| !ONLY_THE_GUESS.contains(&it.code)),
            }),
        };
        Ok(kinds.iter().zip(self.clerk.preview_in(cache, commands).await?).filter_map(offer).collect())
    }
}
