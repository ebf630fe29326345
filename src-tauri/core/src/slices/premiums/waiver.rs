//! A release can waive the premiums that fell due during the hold. A withdrawn premium gets no request and so no trace,
//! so one that may have been collected in a restore's gap is withdrawn only once its rail has answered.

use crate::{
    domain::{KnownRestores, Policy, PolicyEvent},
    payments::{GapDoubts, LostActsFacts, Stage, Transfer, TransferEvent},
};
use engine::{Event, Facts, Family, Instant, Result, Stream, Tag};

pub(super) fn waives(event: &Event) -> bool {
    matches!(event.get(), Ok(Some(PolicyEvent::PolicyReleased { arrears_waived: true })))
}

pub(super) fn is_unsent(premium: &Transfer) -> bool {
    matches!(premium.stage(), Stage::Held | Stage::Waiting(_) | Stage::WithAPerson)
        && premium.open_attempt().is_none()
}

/// Whether a waiver at this time takes the premium in. `policy` is its policy's stream until then.
fn is_in_arrears(facts: &Facts, premium: &Transfer, policy: &Stream, at: Instant) -> Result<bool> {
    let holds = policy.of().flatten().filter(|(_, it)| matches!(it, PolicyEvent::PolicyHeld {}));
    let Some((held, _)) = holds.last() else { return Ok(false) };
    Ok(is_unsent(premium) && (facts.stamp(held.position)?.at..=at).contains(&premium.due_at))
}

/// Whether the waiver that is being decided withdraws the premium.
pub(super) fn applies_at_once(facts: &Facts, premium: &Transfer, policy: &Policy) -> Result<bool> {
    if !is_in_arrears(facts, premium, &facts.stream(&policy.id.tag())?, facts.now)? {
        return Ok(false);
    }
    let release = (premium.stage() == Stage::Held)
        .then(|| TransferEvent::Released { at: facts.now }.on(&premium.subject));
    let released = Transfer::fold(&facts.stream(&premium.subject)?.followed_by(release.as_slice()))?;
    if !released.is_some_and(|it| facts.awaits_trace(&it, policy)) {
        return Ok(true);
    }
    // One that was withdrawn in the gap was not paid there, and its policy's case waits for that to be entered again.
    let lost = facts.lost_acts_of(&policy.id)?;
    Ok(lost.iter().any(|act| act.subject == premium.subject && act.name == "PremiumWithdrawn"))
}

/// Whether these events waive a premium, be it at once or after its trace.
pub fn is_being_waived(facts: &Facts, subject: &Tag, decided: &[Event]) -> Result<bool> {
    let Some(release) = decided.iter().find(|it| waives(it)) else { return Ok(false) };
    let Some(premium) = Transfer::fold(&facts.stream(subject)?)? else { return Ok(false) };
    is_in_arrears(facts, &premium, &facts.stream(&release.subject)?, facts.now)
}

/// Whether a release since a restore has waived the premium as it stood then.
pub(super) fn was_waived(facts: &Facts, premium: &Transfer) -> Result<bool> {
    let Some(restore) = facts.settings.restores().first() else { return Ok(false) };
    let policy = facts.stream(&premium.policy.tag())?;
    for release in policy.events.iter().filter(|it| it.position > restore.position && waives(it)) {
        let Some(then) = Transfer::fold(&facts.stream(&premium.subject)?.before(release))? else { continue };
        if is_in_arrears(facts, &then, &policy.before(release), facts.stamp(release.position)?.at)? {
            return Ok(true);
        }
    }
    Ok(false)
}
