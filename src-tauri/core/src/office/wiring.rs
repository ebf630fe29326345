//! Where slices are joined to the store, to each other's flows and to rails. A new automation is added here.

use super::Office;
use crate::{
    automation::{
        Processor, Sequels,
        transfers::{Flows, Sender, transfer_row},
        with_handling,
    },
    domain::{
        account::Person,
        error::Result,
        event::Stream,
        policy::Policy,
        rail::RailName,
        reason::Reason,
        settings::{self, Setting},
        transfer::{Direction, Transfer},
    },
    registry,
    slices::{
        bank_files, cases, collection_runs, cooling_off, inbox, notices, payment_methods, payouts, policies,
        premium_collection, recovery, refunds,
    },
    store::{Projection, Row},
};
use std::sync::Arc;

pub const FLOWS: Flows = &[&premium_collection::Premiums, &payouts::Payouts];

pub(super) const SEQUELS: Sequels = &[
    &payment_methods::PaymentMethods,
    &notices::Occasions,
    &recovery::RefundsInTheGap,
    &recovery::EnteredAgain,
];

/// Every todo list: each kind of subject gets its row from its slice.
pub struct Lists;

impl Projection for Lists {
    fn row(&self, stream: &Stream) -> Result<Option<Row>> {
        let row = match stream.tag.kind() {
            _ if Direction::of(&stream.tag).is_some() => match Transfer::fold(stream)? {
                Some(transfer) => Some(transfer_row(transfer)),
                None => collection_runs::arrival_row(stream)?,
            },
            "policy" => match Policy::fold(stream)?.map(|policy| (policy.cancellation, policy)) {
                Some((Some(cancellation), policy)) => {
                    Some(refunds::refund_row(stream, policy, cancellation)?)
                }
                Some((None, policy)) => Some(cooling_off::window_row(policy)),
                None => None,
            },
            "run" => collection_runs::run_row(stream)?,
            "message" => inbox::message_row(stream)?,
            "notice" => notices::notice_row(stream)?,
            "mailing" => notices::mailing_row(stream)?,
            "discrepancy" => cases::discrepancy_row(stream)?,
            "bankfile" => bank_files::file_row(stream)?,
            "bankimport" => bank_files::import_row(stream)?,
            "bankcase" => bank_files::case_row(stream)?,
            _ => None,
        };
        row.map(|row| with_handling(row, stream)).transpose()
    }

    fn obstacle(&self, rail: RailName, policy: &Policy, person: Option<&Person>) -> Option<Reason> {
        policies::obstacle_on(rail, policy, person)
    }
}

pub(super) fn processors(office: &Office) -> Vec<Arc<dyn Processor>> {
    let mut processors: Vec<Arc<dyn Processor>> = vec![
        Arc::new(collection_runs::RunProcessor),
        Arc::new(cooling_off::WindowProcessor),
        Arc::new(refunds::RefundProcessor),
        Arc::new(notices::NoticeProcessor::new(office.mailer.clone())),
    ];
    processors.extend(bank_files::processors(&office.options.machine, FLOWS));
    for rail in office.clerk.rails_to_work() {
        processors.push(Arc::new(inbox::InboxProcessor { rail: rail.clone(), flows: FLOWS }));
        processors.extend(
            FLOWS.iter().map(|&flow| Arc::new(Sender::new(rail.clone(), flow, FLOWS)) as Arc<dyn Processor>),
        );
    }
    processors
}

/// Every business setting.
pub(super) fn settings() -> impl Iterator<Item = &'static Setting> {
    let of_rails = registry::rails().iter().flat_map(|rail| rail.settings);
    settings::GENERAL.iter().chain(of_rails).chain(notices::settings::ALL)
}
