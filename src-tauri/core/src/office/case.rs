//! One row in detail, with the actions that are offered on it. Each offer is a dry run of the real command.

use crate::{
    domain::{Correction, SubjectIds},
    slice::{Act, Action, ActionKind, Ask, Office, Operation},
    slices::{
        bank_files::{self, CandidateView},
        receipts::{self, LikelyPolicy},
    },
    views::{
        case::{AccountView, Step, account_of, message_of, wait_for_a_pick, what_comes_next, working},
        lists::RowView,
        timeline::{self, Entry},
    },
};
use chrono::TimeDelta;
use engine::{Cache, Date, Decision, Error, Facts, Instant, Invalid, Result, Tag};
use serde::Serialize;

/// Stands in for what a person will type, so that a dry run is refused only for what they cannot change.
pub(super) const ANY_TEXT: &str = "?";
const ANY_IBAN: &str = "DE89370400440532013000";
const ANY_EMAIL: &str = "anyone@example.invalid";

/// The action with placeholder answers, for a dry run.
fn probe(kind: &ActionKind, now: Instant, today: Date) -> Action {
    let (mut action, soon) = (Action::named(kind.name), now + TimeDelta::days(3));
    for ask in kind.asks {
        match ask {
            Ask::Account => {
                let (iban, holder) = (Some(ANY_IBAN.into()), Some(ANY_TEXT.into()));
                action.account = Some(Correction {
                    iban,
                    holder,
                    mandate_signed_on: Some(today),
                    ..Correction::default()
                });
            }
            Ask::Amount | Ask::OptionalAmount => action.amount_cents = Some(1),
            Ask::Email => {
                action.account = Some(Correction { email: Some(ANY_EMAIL.into()), ..Correction::default() })
            }
            Ask::NotPaid => action.not_paid = true,
            Ask::FutureDate(_) => action.date = Some(soon.date_naive()),
            Ask::PastDate(_) => action.date = Some(today),
            Ask::Days => action.until = Some(soon),
            Ask::Colleague => action.colleague = Some(ANY_TEXT.into()),
            Ask::Payment => action.payment = Some(ANY_TEXT.into()),
            Ask::Policy => action.policy = Some(ANY_TEXT.into()),
            Ask::Provider => action.provider = receipts::providers().next().map(|rail| rail.to_string()),
            Ask::Always | Ask::Settlement => {}
        }
    }
    action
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
    /// The policies that an unmatched receipt may be for, the likeliest first.
    pub likely: Vec<LikelyPolicy>,
    /// What its slice has to tell of it, each with a label.
    pub details: Vec<(&'static str, String)>,
    /// How its amount comes about, where Owed has worked that out.
    pub working: Vec<Step>,
    pub timeline: Vec<Entry>,
    pub next: String,
    /// The acts that are meant for this row.
    pub offers: Vec<Offer<&'static str>>,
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
            let own = crate::registry::particulars(facts, subject).ok().flatten();
            let account = account?.filter(|_| own.is_none()).map(AccountView::from);
            Ok((
                (facts.now, facts.today()),
                CaseView {
                    row,
                    account,
                    message: message?,
                    candidates,
                    likely: receipts::likely_policies(facts, subject)?,
                    details: own.map(|own| own.details).unwrap_or_default(),
                    // A case must open even when it is one because its events cannot be read.
                    working: working(facts, subject).unwrap_or_default(),
                    timeline: timeline?,
                    next,
                    offers: vec![],
                },
            ))
        };
        let mut cache = Cache::default();
        let ((now, today), case) = self.executor.view_each(&mut cache, &[()], look).await?.remove(0)?;
        let acts = ActionKind::all().into_iter().map(|kind| (kind.name, subject, probe(kind, now, today)));
        Ok(CaseView { offers: self.offers(&mut cache, acts.collect()).await?, ..case })
    }

    pub async fn act(&self, act: Act<'_>) -> Result<()> {
        self.allow(act.action.kind()?.operation)?;
        self.executor.execute(act).await
    }

    /// The whole IBAN behind a row or a policy, for a person who asks to see it.
    pub async fn reveal_iban(&self, subject: &Tag) -> Result<Option<String>> {
        self.allow(Operation::WorkCases)?;
        let iban = |facts: &Facts| Ok(account_of(facts, subject)?.and_then(|person| person.iban.clone()));
        Ok(self.executor.view(iban).await?.map(|iban| iban.as_str().into()))
    }

    /// Tries each action on its row, and leaves out those that would do nothing or are not meant for it.
    pub(crate) async fn offers<K>(
        &self,
        cache: &mut Cache,
        tries: Vec<(K, &Tag, Action)>,
    ) -> Result<Vec<Offer<K>>> {
        let acts: Vec<Act> = tries
            .iter()
            .map(|(_, subject, action)| Act { subject, seen: None, action, reason: ANY_TEXT })
            .collect();
        let decided = self.executor.preview_in(cache, &acts).await?;
        let offer = |((kind, _, action), tried): ((K, &Tag, Action), Result<Decision>)| match tried {
            Ok(decision) if decision.events.is_empty() => None,
            Err(refusal) if action.declarations().any(|it| it.not_meant.contains(&refusal.code)) => None,
            Err(refusal) if action.declarations().any(|it| it.wrong_answers.contains(&refusal.code)) => {
                Some(Offer { kind, refusal: None })
            }
            tried => Some(Offer { kind, refusal: tried.err() }),
        };
        Ok(tries.into_iter().zip(decided).filter_map(offer).collect())
    }
}
