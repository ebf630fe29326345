//! What a rail tells after a restore.

use crate::{
    domain::{Report, SettingsEvent, Verdict},
    payments::{Answer, Trace, TransferEvent, TransferFacts, sending::trace::RecordTrace},
    rails::gateway::NAME as RAIL,
    scenario::*,
};
use engine::{Family, Settings};

#[test]
fn an_attempt_whose_preparation_was_lost_gets_its_reference_back() {
    let (at, restored_to, through) = (time("2027-02-03 09:00"), time("2027-01-20 09:00"), month("2027-02"));
    for (in_the_backup, reference) in [(vec![], "R1"), (vec![prepared(1)], "R2")] {
        let went_back = SettingsEvent::went_back(at, restored_to, through, vec![], vec![]);
        let report = Report { attempt: Some(1), verdict: Verdict::Paid, amount_cents: None };
        let trace = Trace { answer: Answer::Reported(report), reference: Some(reference.into()) };
        let traced = premium_requested(terms())
            .and_given(in_the_backup)
            .at("2027-02-03 09:00")
            .and_given([went_back.on(&Settings::subject())])
            .when(RecordTrace { subject: &PREMIUM, rail: RAIL, trace })
            .then(["PremiumCollectionPrepared", "PremiumCollected", "PremiumCollectionTraced"]);
        let premium = traced.see(|facts| facts.transfer(&PREMIUM));
        assert_eq!(premium.attempt_on(RAIL, reference).map(|attempt| attempt.number), Some(1));
    }
}

#[test]
fn the_account_of_a_request_that_had_no_answer_at_the_backup_is_a_guess() {
    let (at, restored_to, through) = (time("2027-02-03 09:00"), time("2027-01-20 09:00"), month("2027-02"));
    let pending = TransferEvent::Submitted { attempt: 1, ask_at: at }.on(&PREMIUM);
    for (in_the_backup, is_a_guess) in [(vec![], true), (vec![pending], false)] {
        let went_back = SettingsEvent::went_back(at, restored_to, through, vec![], vec![]);
        let restored = premium_requested(terms())
            .and_given(in_the_backup)
            .and_given([went_back.on(&Settings::subject())]);
        let guessed = restored.see(|facts| {
            let attempt = &facts.transfer(&PREMIUM)?.attempts[0];
            Ok(attempt.has_a_guessed_account(&facts.stream(&PREMIUM)?, &facts.settings))
        });
        assert_eq!(guessed, is_a_guess);
    }
}
