//! What a person does with a notice that could not be sent, or whose deadline has passed.

use super::{NoticeRefusal, letter::content, notice};
use crate::{
    automation::{Command, Decision, Facts},
    domain::{
        account::Correction,
        error::Result,
        event::{Event, Family},
        ids::{PolicyId, Tag},
        notice::{Moot, Notice, NoticeEvent, NoticeStage},
        policy::PolicyEvent,
        record::Record,
        restore::MAILED_BEFORE_RESTORE,
    },
};

/// With `waiting`, one that is due and has not left will do as well, as when the mail server is down.
fn unsent(facts: &Facts, subject: &Tag, waiting: bool) -> Result<Notice> {
    let notice = notice(facts, subject)?;
    match notice.stage {
        NoticeStage::WithAPerson => Ok(notice),
        NoticeStage::Waiting(_) if waiting => Ok(notice),
        _ => Err(NoticeRefusal::NotAnUnsentNotice.into()),
    }
}

/// Corrects the policy's address, if one is given, and retries with a fresh three attempts.
pub struct RetryNotice<'a> {
    pub subject: &'a Tag,
    pub correction: Option<&'a Correction>,
    pub reason: &'a str,
}

impl RetryNotice<'_> {
    /// Whether this is a notice that could not be sent, and no other kind of case.
    pub fn applies(facts: &Facts, subject: &Tag) -> Result<bool> {
        let notice = Notice::fold(&facts.stream(subject)?).ok().flatten();
        Ok(notice.is_some_and(|notice| notice.stage == NoticeStage::WithAPerson))
    }
}

impl Command for RetryNotice<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let policy = facts.policy(&unsent(facts, self.subject, false)?.policy)?;
        let mut events: Vec<Event> = Vec::new();
        if let Some(correction) = self.correction {
            events.extend(PolicyEvent::correction(&policy.id, facts.person_record(&policy)?, correction)?);
        }
        events.push(
            NoticeEvent::NoticeRetried { at: facts.now }.on(self.subject).with(Record::note(self.reason)?),
        );
        Decision::record(events)
    }
}

/// The letter was printed and has gone by post. A warning's deadline counts from today, so it is never earlier
/// than the printed one.
pub struct MarkPosted<'a> {
    pub subject: &'a Tag,
    /// May be empty.
    pub reason: &'a str,
}

impl Command for MarkPosted<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let notice = unsent(facts, self.subject, true)?;
        if notice.due_at > facts.now {
            return Err(NoticeRefusal::NoticeNotDue.into());
        }
        let deadline = content(facts, &notice)?.ok().and_then(|content| content.deadline);
        let before_restore = notice.reason.is_some_and(|reason| reason.code == MAILED_BEFORE_RESTORE);
        Decision::record([NoticeEvent::NoticePosted { deadline, before_restore }
            .on(self.subject)
            .with_any_note(self.reason)?])
    }
}

pub struct WithdrawNotice<'a> {
    pub subject: &'a Tag,
    pub reason: &'a str,
}

impl Command for WithdrawNotice<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        unsent(facts, self.subject, true)?;
        let withdrawn = NoticeEvent::NoticeWithdrawn { why: Moot::ByAPerson };
        Decision::record([withdrawn.on(self.subject).with(Record::note(self.reason)?)])
    }
}

pub struct DecideLapse<'a> {
    pub subject: &'a Tag,
    pub lapse: bool,
    pub reason: &'a str,
}

impl DecideLapse<'_> {
    /// The policy whose lapse is to be decided.
    pub fn policy(&self, facts: &Facts) -> Result<PolicyId> {
        Ok(self.warning(facts)?.policy)
    }

    fn warning(&self, facts: &Facts) -> Result<Notice> {
        let warning = Notice::fold(&facts.stream(self.subject)?)?;
        Ok(warning
            .filter(|it| it.stage == NoticeStage::LapseToDecide)
            .ok_or(NoticeRefusal::NoLapseToDecide)?)
    }
}

impl Command for DecideLapse<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let (warning, note) = (self.warning(facts)?, Record::note(self.reason)?);
        if self.lapse && content(facts, &warning)?.is_err() {
            return Err(NoticeRefusal::NoGroundToLapse.into());
        }
        let decided = NoticeEvent::LapseDecided { lapsed: self.lapse }.on(self.subject).with(note);
        let lapsed =
            self.lapse.then(|| PolicyEvent::PolicyLapsed { imported: false }.on(&warning.policy.tag()));
        Decision::record([decided].into_iter().chain(lapsed))
    }
}
