//! What every slice shares: the policy, its holder, the schedule of runs, causes and settings. Nothing here does I/O.

mod advice;
mod cause;
pub mod country;
mod facts;
mod ids;
pub mod month_tags;
mod person;
mod policy;
mod rail;
mod record;
mod restore;
mod run;
mod search_terms;
mod settings;

pub use advice::{
    ASK_CUSTOMER, ASK_PROVIDER, DECIDE, NEW_ACCOUNT, NEW_CARD, NEW_EMAIL, NEW_MANDATE, PUT_RIGHT, TRY_AGAIN,
};
pub use cause::{Cause, Explained, Fix, Holder, Known, NO_PROVIDER_RESULT, Stops};
pub use facts::{PolicyFacts, RowOwner, changed_policies};
pub use ids::{ID_CHARACTERS_MAX, PolicyId, SubjectIds};
pub use person::{Address, Bic, Correction, Iban, Person, checked_email, email_address};
pub use policy::{
    COOLING_OFF_DAYS, Cancellation, Cover, Exclusion, Frequency, Policy, PolicyEvent, RefundEvent,
    RefundWait, Standing, StoppedBy, Terms, periods_near,
};
pub use rail::{
    CollectsFrom, DebitTerms, InRehearsals, KnownRail, RailTerms, Report, Retry, Verdict, declared_rails,
    rail_named, refunds_the_method, run_lead_days,
};
pub use record::{EventRecords, Record, RedactionEvent};
pub use restore::{KnownRestores, LostAct, LostActs, Restore};
pub use run::{Billing, RUN_HOUR, RunEvent, RunProgress, Schedule, ScheduledRun};
pub use search_terms::{
    Reference, email_term, iban_end_term, iban_term, mandate_term, name_terms, plain, spellings,
};
pub use settings::{
    ANSWER_MINUTES, APPROVALS, CREDITOR_IBAN, CREDITOR_ID, CREDITOR_NAME, DEFAULT_RAIL, FUNDS_WAIT_FIRST,
    FUNDS_WAIT_SECOND, GENERAL, GRACE_HOURS, LEAD_DAYS, SettingsEvent, TROUBLE_PERCENT, one_line,
    settings_from,
};
