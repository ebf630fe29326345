//! Payers with no mandate, who send each premium themselves. There is nothing to connect to, and nothing is sent.

use crate::{
    domain::{CollectsFrom, InRehearsals, RailTerms},
    payments::RailDescription,
};
use engine::RailName;

pub const NAME: RailName = RailName::new("transfer");

pub static RAIL: RailDescription = RailDescription {
    name: NAME,
    in_words: "bank transfer",
    in_a_book: "banktransfer credittransfer standingorder invoice uberweisung ueberweisung rechnung dauerauftrag \
                selbstzahler virement overschrijving overboeking",
    in_rehearsals: InRehearsals::IfSetUp,
    terms: RailTerms {
        collects_from: CollectsFrom::Nobody,
        only_refunds: true,
        needs_advance_notice: false,
        resend_is_safe: false,
        can_be_asked: false,
        prepares: false,
        rejection_outranks_booking: false,
        // A day for the transfer, and the statement that shows it comes the next morning.
        business_days_normal: 2,
        pending_days_max: 0,
        look_up_minutes: 24 * 60,
        refund_wait_business_days: 0,
        return_window_days: 0,
        debit: None,
    },
    lead_days: |_| 0,
    objection: |_, _, _| None,
    files: None,
    connect: |_, _| Ok(None),
    settings: &[],
    needs: None,
    machine_settings: &[],
};
