//! What a bank's files can leave open.

use crate::domain::{Fix, Holder::NotTold, Known, Stops};

#[rustfmt::skip]
pub const CAUSES: &[Known] = &[
    ("unmatched_return", "A return that matches no payment", "Import the bank's camt.054 if it has the details. Otherwise find the payment and pick it, or close the case if it is none of Owed's.", Fix::Close, NotTold, Stops::Nothing),
    ("return_unclear", "A return that does not say which payment it is of", "Find out which payment came back, and pick it. Refunds of these payments wait until then. If it is none of them, close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("booked_twice", "The bank booked a payment twice", "Ask the bank to reverse the second booking, or put it right with the customer. Then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("returned_twice", "The bank took a payment back twice", "Ask the bank to reverse the second return, then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("payee_unconfirmed", "The bank could not confirm the payee's name", "Compare the names on the timeline, then release or cancel the payout at the bank. The case closes when it is booked.", Fix::FindOut, NotTold, Stops::Nothing),
    ("unmatched_id", "The bank uses an id of ours that does not match", "It may be from a withdrawn file, or from before a restore. Find the payment, put it right and close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("sum_does_not_fit", "The booked sum does not fit the file", "Import the bank's reject report or camt.054 for this file. The case closes once the sum fits.", Fix::Close, NotTold, Stops::Nothing),
    ("file_booked_twice", "The bank booked a file twice", "Ask the bank at once to reverse the second booking, then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("file_duplicate", "The bank refused a file as a duplicate", "The first copy is probably live, so nothing is sent again. The case closes when it is booked; if not, ask the bank.", Fix::Close, NotTold, Stops::Nothing),
    ("file_partly_rejected", "A rejected file names only some payments", "Ask the bank what became of the others. The case closes once each has an answer.", Fix::Close, NotTold, Stops::Nothing),
    ("file_rejected_and_booked", "A file was both rejected and booked", "Ask the bank which holds, and check its payments before any is sent again.", Fix::Close, NotTold, Stops::Nothing),
    ("file_held", "The bank holds a payout file", "A payee's name could not be confirmed. Release or cancel the file at the bank.", Fix::Close, NotTold, Stops::Nothing),
    ("file_overtaken", "A saved bank file is out of date", "A payment in it, or the insurer's own details, changed after it was saved. Do not upload it: withdraw it under Bank files, and a new one is written. If the bank has it already, mark it as uploaded.", Fix::Close, NotTold, Stops::Nothing),
    ("withdrawn_file_at_bank", "A withdrawn file reached the bank", "Have the bank stop it at once: its payments may be in another file too.", Fix::Close, NotTold, Stops::Nothing),
    ("bank_file_unreadable", "A file in the inbox cannot be read", "Fetch it from the bank again, and remove the broken one. Close the case once that day's file is imported.", Fix::Close, NotTold, Stops::Nothing),
];
