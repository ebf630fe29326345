//! Who must be told what, and what may not happen to a holder who was not.

use super::{Entry, Verdict, require, text};
use chrono::TimeDelta;
use engine::Instant;
use std::collections::{BTreeMap, BTreeSet};

/// The default days of a warning and a formal notice. A change of the clocks can take an hour off.
const TO_PAY: [TimeDelta; 2] = [TimeDelta::days(14), TimeDelta::days(30)];
const ADVANCE: TimeDelta = TimeDelta::hours(13 * 24 - 1);

#[derive(Default)]
struct Told {
    is_formal: bool,
    /// When its current letter went out, unless that has bounced.
    at: Option<Instant>,
    /// An advance notice that no longer binds: it was withdrawn, or later news has followed it.
    is_past: bool,
    /// The id of the mail that was last requested, and when.
    mail: Option<(String, Instant)>,
}

#[derive(Default)]
pub struct Letters {
    are_on: bool,
    notices: BTreeMap<String, Told>,
    /// The ids of mails that a server took, and that no notice has been counted as sent for.
    mails_taken: Vec<String>,
    /// The starts of the ids of notices that must exist.
    owed: BTreeSet<String>,
    /// The failure that last added a warning to those, and its time.
    warned_for: Option<(String, Instant)>,
}

impl Letters {
    pub fn new(mails_taken: Vec<String>) -> Self {
        Self { mails_taken, ..Self::default() }
    }

    pub fn read(&mut self, entry: &Entry) -> Verdict {
        let Entry { id, name, data, at, .. } = entry;
        let policy = id.strip_prefix("collection-").map(|rest| &rest[..rest.len() - 8]).unwrap_or_default();
        let is_theirs = ["insufficient_funds", "account_closed"].contains(&&*text(&data["reason"]["code"]));
        let warning = format!("notice-lapse-warning-collection-{policy}-");
        match name.as_str() {
            "SettingChanged" if data["key"] == "notices" => self.are_on = data["value"] == "on",
            "PremiumReturned" | "PremiumCollectionAttemptFailed" if self.are_on && is_theirs => {
                self.owed.insert(format!("notice-failed-payment-{id}"));
                if data["retryAt"].is_string() && name != "PremiumReturned" && self.owed.insert(warning) {
                    self.warned_for = Some((id.clone(), *at));
                }
            }
            // Its policy was cancelled while it was in flight, so it was never in arrears.
            "PremiumWithdrawn" if self.warned_for == Some((id.clone(), *at)) => {
                _ = self.owed.remove(&warning)
            }
            // Nor was one that a credit covers in full as it fails.
            "PremiumAdjusted"
                if data["amount"]["cents"] == 0 && self.warned_for == Some((id.clone(), *at)) =>
            {
                _ = self.owed.remove(&warning)
            }
            "PayoutPaid" if self.are_on && id.starts_with("payout-refund") => {
                _ = self.owed.insert(format!("notice-refund-{id}"))
            }
            "PremiumCollectionRequested" if data["rail"] == "sepa" && data["attempt"] == 1 => {
                let notice =
                    self.notices.get(&format!("notice-debits-policy-{policy}")).filter(|it| !it.is_past);
                // A file is written up to a week before the day that it is for.
                let is_in_time = |told: Instant| *at + TimeDelta::days(7) >= told + ADVANCE;
                require(
                    notice.is_none_or(|it| it.at.is_some_and(is_in_time)),
                    id,
                    "was debited before its notice",
                )?
            }
            _ if id.starts_with("notice-") => self.of_a_notice(entry)?,
            _ => {}
        }
        Ok(())
    }

    fn of_a_notice(&mut self, Entry { id, name, at, raw, mail, .. }: &Entry) -> Verdict {
        let told = self.notices.entry(id.clone()).or_default();
        let has_had_its_days = told.at.is_some_and(|told_at| {
            *at >= told_at + TO_PAY[usize::from(told.is_formal)] - TimeDelta::hours(1)
        });
        match name.as_str() {
            "NoticeFellDueAgain" => {
                *told = Told { is_past: told.is_past || told.at.is_some(), ..Told::default() }
            }
            "NoticeWithdrawn" => told.is_past = true,
            "NoticeRequested" => {
                require(told.at.is_none(), id, "was sent again")?;
                require(!told.is_formal, id, "is a formal notice that went by email")?;
                told.mail = mail.clone().map(|mail| (mail, *at));
            }
            "NoticeSent" => {
                require(raw.is_some(), id, "was sent, and its words were not kept")?;
                let (mail, requested_at) = told.mail.clone().unzip();
                let taken = self.mails_taken.iter().position(|it| Some(it) == mail.as_ref());
                let taken = taken.map(|index| self.mails_taken.swap_remove(index));
                require(taken.is_some(), id, "counts as sent, and no mail server took it")?;
                // A mail leaves within minutes of its request or not at all, however late its answer is recorded.
                told.at = requested_at;
            }
            "NoticePosted" => told.at = Some(*at),
            "NoticeBounced" => told.at = None,
            "FormalNoticeFellDue" => {
                require(has_had_its_days, id, "led to a formal notice with nobody warned")?;
                *told = Told { is_formal: true, ..Told::default() };
            }
            "LapseDeadlinePassed" => {
                require(told.is_formal && has_had_its_days, id, "led to a lapse with nobody told")?
            }
            _ => {}
        }
        Ok(())
    }

    pub fn were_all_opened(&self) -> Verdict {
        let exists = |start: &String| self.notices.keys().any(|id| id.starts_with(start));
        self.owed
            .iter()
            .try_for_each(|start| require(exists(start), start, "was owed to the holder and never opened"))
    }
}
