//! SEPA by file: direct debits and credit transfers go out as ISO 20022 files, and the bank answers with files.

mod findings;
pub(crate) mod party;
mod rail;
pub mod read;
mod reasons;
pub mod rehearsal_bank;
pub mod settings;
mod write;
mod xml;

pub use rail::Sepa;

use crate::{
    domain::{CREDITOR_IBAN, CREDITOR_ID, CREDITOR_NAME, CollectsFrom, InRehearsals, RailTerms},
    payments::{RailDescription, bank::BankFormat},
};
use engine::RailName;
use rehearsal_bank::Lodged;
use settings::{BIC, COUNTRY, INITIATOR_ID, POSTCODE, SEPA_INBOX, SEPA_OUTBOX, STREET, TOWN, USE_OUTBOX};
use std::sync::Arc;

pub const NAME: RailName = RailName::new("sepa");

pub static RAIL: RailDescription = RailDescription {
    name: NAME,
    in_words: "SEPA",
    in_a_book: "sepadirectdebit sepadd sepalastschrift prelevementsepa sepaincasso",
    in_rehearsals: InRehearsals::BuiltIn,
    terms: RailTerms {
        collects_from: CollectsFrom::Mandate,
        only_refunds: false,
        needs_advance_notice: true,
        resend_is_safe: false,
        can_be_asked: false,
        prepares: true,
        rejection_outranks_booking: true,
        business_days_normal: 3,
        pending_days_max: 10,
        look_up_minutes: 10 * 24 * 60,
        refund_wait_business_days: 5,
        return_window_days: 397,
        debit: None,
    },
    lead_days: settings::run_lead_days,
    objection: |direction, person, amount| rail::party(direction, person, amount, true).err(),
    files: Some(&FORMAT),
    connect: |_, _| Ok(Some(Arc::new(Sepa))),
    settings: settings::ALL,
    needs: Some("the insurer's name, IBAN and creditor id"),
    machine_settings: &[SEPA_OUTBOX, SEPA_INBOX],
};

static FORMAT: BankFormat = BankFormat {
    rail: NAME,
    sift: findings::sift,
    other_format: read::other_format,
    meaning: reasons::meaning,
    without_payments: write::without_payments,
    rehearsal_replies: |file, moment| Lodged::read(file).ok().map(|lodged| lodged.replies(moment)),
    rehearsal_transfer: rehearsal_bank::transfer,
    rehearsal_statement: rehearsal_bank::statement,
    in_every_file: &[
        CREDITOR_NAME,
        CREDITOR_IBAN,
        CREDITOR_ID,
        BIC,
        STREET,
        POSTCODE,
        TOWN,
        COUNTRY,
        INITIATOR_ID,
    ],
    use_outbox: USE_OUTBOX,
    outbox: SEPA_OUTBOX,
    inbox: SEPA_INBOX,
};
