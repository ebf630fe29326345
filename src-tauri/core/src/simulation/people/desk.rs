//! What people do about the rows that wait for them.

use super::{Deed, People, Phase, act, new_account};
use crate::{
    domain::Correction,
    payments::{DISCREPANCIES, PAYOUTS, PREMIUMS, SENT_BEFORE_RESTORE},
    simulation::{
        outside::{Fate, HOUR, Happening, Outside},
        restore::Step,
    },
    slice::{Action, Office},
    slices::{
        inbox::INBOX,
        notices::NOTICES,
        receipts::RECEIPTS,
        refunds::{CREDITS, REFUNDS},
        runs::{ARRIVALS, RUNS},
        screening::HITS,
    },
    views::lists::RowView,
};
use chrono::Days;
use engine::store::{Lane, State};

impl People {
    /// Sometimes on the wrong policy, and then mostly put right.
    fn place(&self, office: Office, receipt: RowView, in_the_gap: bool, outside: &mut Outside) -> Deed {
        let policy = Some(outside.one_of(&self.book).id.to_string());
        let action = match outside.dice.u32(..6) {
            0 => Action::named("other-business"),
            1 | 2 if !in_the_gap => Action::named("send-back"),
            3 => Action { policy, amount_cents: Some(receipt.amount_cents / 2), ..Action::named("split") },
            _ => Action { policy, ..Action::named("allocate") },
        };
        let undoing = outside
            .chance(25)
            .then(|| act(office.clone(), receipt.subject.clone(), None, Action::named("undo")));
        let placing = act(office, receipt.subject, Some(receipt.version), action);
        Box::pin(async move {
            placing.await?;
            match undoing {
                Some(undoing) => undoing.await,
                None => Ok(()),
            }
        })
    }

    /// What a person does about a row on a list, if anything.
    #[expect(clippy::too_many_lines, reason = "one arm for each list")]
    pub fn work(&self, row: RowView, outside: &mut Outside) -> Option<Deed> {
        let (admin, somebody, in_the_gap) =
            (self.office.clone(), self.somebody(outside), self.phase == Phase::BackedUp);
        let action = match (row.list, row.lane) {
            (RUNS, _) if row.overdue && row.state == State::Open => {
                return Some(Box::pin(async move { admin.start_run(row.period.unwrap(), None).await }));
            }
            (INBOX, Lane::Attention) => Action::retry(None, false),
            (NOTICES, _) if row.reason.as_deref() == Some("to_print") => Action::named("posted"),
            _ if outside.trouble_percent == 0 => return None,
            (_, _) if row.state == State::AwaitingApproval => outside.one_of([
                Action::named("approve"),
                Action::named("approve"),
                Action::named("approve"),
                Action::named("decline"),
            ]),
            (PREMIUMS | PAYOUTS, Lane::Attention) => decide(&row, outside)?,
            (PREMIUMS, _) if outside.chance(15) => {
                let until = outside.now.date_naive() + Days::new(outside.dice.u64(1..20));
                outside.one_of([
                    Action { date: Some(until), ..Action::named("postpone") },
                    Action::named("withdraw"),
                ])
            }
            (ARRIVALS | CREDITS, _) if in_the_gap && matches!(row.subject.kind(), "cover" | "credit") => {
                return None;
            }
            (CREDITS, Lane::Attention) => {
                let to_the_estate =
                    Action { account: Some(new_account(outside)), ..Action::named("refund-to-estate") };
                outside.one_of([
                    Action::named("refund-credit"),
                    Action::named("refund-credit"),
                    to_the_estate,
                    Action::named("settle"),
                ])
            }
            (ARRIVALS, _) => {
                let bills = outside.chance(50) || outside.payments().iter().any(|it| it.key == row.id);
                // Only a restore lists a debit that the bank has seen.
                if outside.bank.has_seen(&row.id) {
                    outside.plan(HOUR, Happening::Recovery(Step::FetchBankFiles));
                }
                return Some(act(
                    admin,
                    row.subject,
                    Some(row.version),
                    if bills { Action::named("bill") } else { Action::named("do-not-bill") },
                ));
            }
            (REFUNDS, Lane::Attention) if !in_the_gap => {
                let premium =
                    row.policy.as_ref().and_then(|id| self.listed(id)).map_or(5, |listed| listed.euros);
                let amount_cents = i64::from(outside.one_of([5, premium, premium])) * 100;
                Action {
                    amount_cents: Some(amount_cents),
                    account: Some(new_account(outside)),
                    ..Action::named("refund")
                }
            }
            (RECEIPTS, Lane::Attention) => return Some(self.place(somebody, row, in_the_gap, outside)),
            (HITS, Lane::Attention) => Action::named(outside.one_of(["clear-hit", "confirm-hit"])),
            (NOTICES, Lane::Attention) => about_a_notice(&row, outside),
            (DISCREPANCIES, _)
                if row.reason.as_deref() == Some("paid_after_closing")
                    && !in_the_gap
                    && outside.chance(60) =>
            {
                let (premium, amount_cents) = (row.policy?.collection(row.period?), Some(row.amount_cents));
                return Some(act(
                    somebody,
                    premium,
                    None,
                    Action { amount_cents, ..Action::named("pay-back") },
                ));
            }
            (DISCREPANCIES, _) => Action::named("settle"),
            _ => return None,
        };
        // A holder who has had to prove a payment may have had enough.
        let fed_up = action.name == "settle" && row.list == PREMIUMS && row.outcome_unknown;
        let cancellation =
            row.policy.filter(|_| fed_up && outside.chance(40)).map(|id| self.cancel(&id, outside));
        let deed = act(somebody, row.subject, Some(row.version), action);
        let Some(cancellation) = cancellation else { return Some(deed) };
        outside.plan(2 * HOUR, Happening::FollowUp);
        Some(Box::pin(async move { deed.await.and(cancellation.await) }))
    }
}

fn about_a_notice(row: &RowView, outside: &mut Outside) -> Action {
    if row.reason.as_deref() == Some("lapse_deadline_passed") {
        return outside.one_of([
            Action::named("lapse"),
            Action::named("keep-in-force"),
            Action::named("keep-in-force"),
        ]);
    }
    let address = Correction { email: Some("new@example.com".into()), ..Correction::default() };
    let retry = Action::retry(Some(address), false);
    outside.one_of([retry, Action::named("posted"), Action::named("do-not-send")])
}

/// On a case about money, after asking the provider. What went out in a restore's gap is left to the bank's files.
fn decide(row: &RowView, outside: &mut Outside) -> Option<Action> {
    let live = outside.payments().into_iter().find(|it| it.key == row.id && it.standing != Fate::Gone);
    let not_paid = row.outcome_unknown;
    let may_settle = row.outcome_unknown && row.reason.as_deref() != Some(SENT_BEFORE_RESTORE);
    Some(match (live.map(|payment| payment.standing), outside.dice.u32(..10)) {
        (Some(Fate::Moved), 0..3) if may_settle => Action::named("settle"),
        (Some(Fate::Undecided), 0..3) if may_settle && row.list == PREMIUMS => Action::named("settle"),
        (Some(_), _) => return None,
        (None, 0) => Action { not_paid, ..Action::named("write-off") },
        (None, 1) => Action::named("settle"),
        (None, 2..6) => Action::retry(Some(new_account(outside)), not_paid),
        (None, _) => Action::retry(None, not_paid),
    })
}
