//! A request as a row of a file, or as a form. The same row again changes nothing, and undoes nothing that a person did.

use super::{
    CHASING, EvidenceRefusal, MAYBE_MAILED,
    chase::escalated,
    events::{EvidenceEvent::*, alike, subject},
    state::Request,
};
use crate::{
    domain::{Person, Policy, PolicyFacts, PolicyId, Record, checked_email},
    sheets::{Column, Holds, Registered, Row, RowFault, quoted},
    slice::{ImportedRow, Taken},
};
use engine::{Command, Date, Decision, Event, Facts, Family, Result, Tag, likeness, past_day};

const ID: usize = 0;
const REFERENCE: usize = 1;
const WANTED: usize = 2;
const FROM: usize = 3;
const EMAIL: usize = 4;
const RECEIVED_ON: usize = 5;

pub struct Entry {
    pub id: String,
    pub line: u32,
    pub reference: PolicyId,
    pub wanted: String,
    pub party: Person,
    pub received_on: Option<Date>,
}

impl Registered for Entry {
    const COLUMNS: &'static [Column] = &[
        Column::required("request_id", Holds::Id, "id request requestno requestnumber anforderungsnummer"),
        Column::required(
            "reference",
            Holds::Id,
            "ref policy policyid policyno policynumber application applicationno applicationnumber referenz",
        ),
        Column::required("wanted", Holds::Text, "evidence document requirement unterlage"),
        Column::required("from", Holds::Text, "name requestedfrom provider von"),
        Column::required("email", Holds::Text, "emailaddress mail emailadresse courriel emailadres"),
        Column::optional(
            "received_on",
            Holds::Date,
            "received receiveddate datereceived eingang eingegangenam",
        ),
    ];

    fn read(row: &Row<'_>) -> Result<Self, Vec<RowFault>> {
        // A request's id is held to the rules for a policy's.
        let id = row.required::<PolicyId>(ID).map(|id| id.to_string());
        let email = row.parsed(EMAIL, checked_email).and_then(|email| row.needed(EMAIL, email));
        match (
            id,
            row.required(REFERENCE),
            row.required(WANTED),
            row.required(FROM),
            email,
            row.date(RECEIVED_ON),
        ) {
            (Ok(id), Ok(reference), Ok(wanted), Ok(holder), Ok(email), Ok(received_on)) => {
                let party = Person { holder, email: Some(email), ..Person::default() };
                Ok(Self { id, line: row.line(), reference, wanted, party, received_on })
            }
            (id, reference, wanted, from, email, day) => {
                Err([id.err(), reference.err(), wanted.err(), from.err(), email.err(), day.err()]
                    .into_iter()
                    .flatten()
                    .collect())
            }
        }
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn line(&self) -> u32 {
        self.line
    }

    fn repeats(&self, other: &Self) -> bool {
        (&self.id, &self.reference, &self.wanted, &self.party, self.received_on)
            == (&other.id, &other.reference, &other.wanted, &other.party, other.received_on)
    }
}

impl ImportedRow for Entry {
    fn column_at_fault(code: &str) -> &'static str {
        match code {
            "ImpossibleReceiptDay" => "received_on",
            "PersonErased" => "reference",
            _ => "request_id",
        }
    }
}

impl Command for Entry {
    type Outcome = Taken;

    fn decide(&self, facts: &Facts) -> Result<Decision<Taken>> {
        let subject = subject(&self.id);
        let received = self.received_on.map(|on| receipt(facts, &subject, on, true)).transpose()?;
        let Some(known) = Request::fold(&facts.stream(&subject)?)? else {
            let taken = if received.is_some() { Taken::Closed } else { Taken::New };
            return Decision::with(self.open(facts, &subject)?.into_iter().chain(received), taken);
        };
        if known.reference != self.reference {
            return Err(EvidenceRefusal::RequestDiffers("reference").into());
        }
        // A receipt that a person has taken back stays so, until the file gives another day.
        let is_news = known.receipt_in_file != self.received_on;
        match (self.correction(facts, &subject, &known)?, received.filter(|_| is_news)) {
            (corrected, Some(received)) => Decision::with(
                corrected.into_iter().chain([received]),
                if known.outcome.is_some() { Taken::Changed } else { Taken::Closed },
            ),
            (Some(corrected), None) => Decision::with([corrected], Taken::Changed),
            (None, None) => Decision::with([], Taken::Unchanged),
        }
    }
}

impl Entry {
    fn record(&self, party: Person) -> Result<Record> {
        Ok(Record { person: Some(party.into()), ..Record::note(&self.wanted)? })
    }

    fn open(&self, facts: &Facts, subject: &Tag) -> Result<Vec<Event>> {
        let (alike, policy) = (facts.tagged(&alike(&self.id)), facts.stream(&self.reference.tag()));
        if let Some(known) = alike?.events.first() {
            return Err(EvidenceRefusal::LookAlikeRequestId(quoted(known.subject.name())).into());
        }
        let policy = Policy::fold(&policy?)?;
        policy.iter().try_for_each(|policy| facts.not_erased(policy))?;
        let (reference, is_of_a_policy) = (self.reference.clone(), policy.is_some());
        let requested = EvidenceRequested { reference, is_of_a_policy, at: facts.now }.on(subject);
        // What people enter between a restore and resuming may be entered for the second time.
        let in_doubt = facts.settings.paused_by_restore.contains(&CHASING) && self.received_on.is_none();
        let doubt = in_doubt.then(|| escalated(MAYBE_MAILED).on(subject));
        Ok([requested.with(self.record(self.party.clone())?)].into_iter().chain(doubt).collect())
    }

    /// The row is compared with what the file said before, and not with an address that a person has corrected since.
    fn correction(&self, facts: &Facts, subject: &Tag, known: &Request) -> Result<Option<Event>> {
        let (listed, party) = (facts.record(known.listed), facts.person(known.party));
        let listed = listed?.and_then(|record| record.imported.as_deref().or(record.person.as_deref()));
        let (Some(listed), Some(party)) = (listed, party?) else { return Ok(None) };
        // A file that was only saved in another way, with other spaces or accents, must not mail anybody anew.
        let wants_other = known.wanted(facts)?.map(likeness) != Some(likeness(&self.wanted));
        if known.outcome.is_some() && wants_other {
            return Err(EvidenceRefusal::RequestDiffers("text under wanted, and is closed").into());
        } else if known.outcome.is_some() || (*listed == self.party && !wants_other) {
            return Ok(None);
        }
        let email = if listed.email == self.party.email { &party.email } else { &self.party.email };
        let closes = self.received_on.is_some() && self.received_on != known.receipt_in_file;
        let restarts = (wants_other || *email != party.email) && !closes;
        let corrected =
            EvidenceRequestCorrected { imported: true, restarts_at: restarts.then_some(facts.now) };
        let record = Record {
            imported: Some(self.party.clone().into()),
            ..self.record(Person { email: email.clone(), ..self.party.clone() })?
        };
        Ok(Some(corrected.on(subject).with(record)))
    }
}

pub fn receipt(facts: &Facts, subject: &Tag, on: Date, imported: bool) -> Result<Event> {
    let on = past_day(on, facts.today()).map_err(EvidenceRefusal::ImpossibleReceiptDay)?;
    Ok(EvidenceReceived { on, imported }.on(subject))
}
