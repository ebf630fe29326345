//! Payers whose transfers always go the same way, such as a provider's payouts.

use super::receipt;
use crate::payments::receipt::{Destination, ReceiptEvent, payers};
use engine::{Facts, Result};
use std::collections::BTreeMap;

/// By [`payer_key`](crate::payments::bank::lines::Remittance::payer_key). Who the payer is stands only in a receipt's
/// record, so erasing that forgets them.
pub(super) type Remembered = BTreeMap<String, Destination>;

pub(super) fn remembered(facts: &Facts) -> Result<Remembered> {
    let stream = facts.tagged(&payers())?;
    // All are asked for before the first is needed, so that they share their reads.
    let senders: Vec<_> =
        stream.events.iter().map(|it| receipt(facts, &it.subject)?.remittance(facts)).collect();
    let mut remembered = Remembered::new();
    for (event, from) in stream.events.iter().zip(senders) {
        match (event.get()?, from?.payer_key()) {
            (
                Some(ReceiptEvent::PayerRemembered {
                    to: to @ (Destination::OtherBusiness | Destination::Provider(_)),
                }),
                Some(payer),
            ) => remembered.insert(payer, to.clone()),
            (_, Some(payer)) => remembered.remove(&payer),
            (_, None) => None,
        };
    }
    Ok(remembered)
}
