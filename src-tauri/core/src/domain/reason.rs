//! Why something failed or needs a person: a stable code, its plain words and the suggested fix.

use Holder::{NotTold, Told};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reason {
    pub code: String,
    /// The rail's own code, such as AC04, where it has another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rail_code: Option<String>,
}

/// The form that a case opens with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fix {
    CorrectAccount,
    CorrectMandate,
    CorrectCard,
    CorrectEmail,
    Retry,
    FindOut,
    StateRefund,
    Approve,
    DecideLapse,
    Close,
    /// The name of an action that a slice declares.
    #[serde(untagged)]
    Action(&'static str),
}

/// Whether a premium that fails for this cause is the holder's to put right. If so they get a notice, and later a
/// lapse warning. A fault of ours or of a bank is no reason to write to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Holder {
    Told,
    NotTold,
}

/// What can no longer be collected from, once a rail has given this cause as its final answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stops {
    /// The answer is about this one payment.
    Nothing,
    /// The mandate, card or gateway account that was used.
    Method,
    /// The bank account itself, so a mandate can go on with another.
    Account,
    /// Both, as after a death.
    MethodAndAccount,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    pub code: String,
    pub rail_code: Option<String>,
    pub title: String,
    pub advice: &'static str,
    #[specta(type = String)]
    pub fix: Fix,
}

impl Reason {
    /// Outside codes pass through here too. One that is not shaped like a code may be personal text, and is dropped.
    pub fn new(code: &str) -> Self {
        Self { code: code_shaped(code).unwrap_or("unknown_reason").into(), rail_code: None }
    }

    pub fn from_rail(code: &str, rail_code: &str) -> Self {
        Self {
            rail_code: code_shaped(rail_code).filter(|own| *own != code).map(Into::into),
            ..Self::new(code)
        }
    }

    pub fn awaits_approval(&self) -> bool {
        self.code.starts_with("approval_") && self.cause().fix == Fix::Approve
    }

    /// Whether it is one of ours, and not a provider's own.
    pub fn is_known(&self) -> bool {
        self.known().is_some()
    }

    fn known(&self) -> Option<&'static Known> {
        CAUSES.iter().find(|known| known.0 == self.code)
    }

    /// `None` for a provider's own code.
    pub fn is_told_to_the_holder(&self) -> Option<bool> {
        self.known().map(|&(.., holder, _)| holder == Told)
    }

    /// A provider's own code may mean a stolen card, so it stops the method until a person has looked.
    pub fn stops(&self) -> Stops {
        self.known().map_or(Stops::Method, |&(.., stops)| stops)
    }

    pub fn cause(&self) -> Cause {
        let (title, advice, fix) = match self.known() {
            Some(&(_, title, advice, fix, ..)) => (title.into(), advice, fix),
            None => {
                let advice = "Ask the provider what this code means, then retry or close the case.";
                (format!("Refused with code {}", self.code), advice, Fix::Retry)
            }
        };
        Cause { code: self.code.clone(), rail_code: self.rail_code.clone(), title, advice, fix }
    }
}

/// `Account closed (AC04)`
impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.cause().title)?;
        self.rail_code.iter().try_for_each(|code| write!(f, " ({code})"))
    }
}

fn code_shaped(code: &str) -> Option<&str> {
    let plain = code.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-.".contains(&c));
    let digits = code.bytes().filter(u8::is_ascii_digit).count();
    (plain && (1..=64).contains(&code.len()) && digits <= 6).then_some(code)
}

pub const NO_PROVIDER_RESULT: &str = "NoProviderResult";

const NEW_ACCOUNT: &str = "Ask the customer for another account, enter it and retry.";
const NEW_MANDATE: &str = "Get a signed mandate from the customer, enter it and retry.";
const NEW_CARD: &str = "Have the customer save another payment method, enter its id and retry.";
const ASK_CUSTOMER: &str = "Speak to the customer, then retry, or close the case if they pay another way.";
const ASK_PROVIDER: &str = "Ask the provider or bank whether it was paid. Send it again only if it was not.";
const DECIDE: &str = "Decide whether it is still owed: retry to collect it, or close the case.";
const PUT_RIGHT: &str = "Put the money right with the customer, then close the case.";
const NEW_EMAIL: &str = "Enter the right address and retry, or print the letter and mark it as posted.";
const TRY_AGAIN: &str = "Retry once the cause is gone.";

/// Code, title, advice, form, whether the holder is told, and what it stops when it is a rail's final answer.
type Known = (&'static str, &'static str, &'static str, Fix, Holder, Stops);

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    // What banks and providers say.
    ("insufficient_funds", "Not enough money in the account", ASK_CUSTOMER, Fix::Retry, Told, Stops::Nothing),
    ("account_closed", "Account closed", NEW_ACCOUNT, Fix::CorrectAccount, Told, Stops::Account),
    ("invalid_iban", "Wrong account number", NEW_ACCOUNT, Fix::CorrectAccount, Told, Stops::Account),
    ("account_blocked", "Account blocked for this payment", "The customer must speak to their bank, or give another account.", Fix::CorrectAccount, Told, Stops::Account),
    ("bank_unreachable", "The customer's bank cannot take this payment", NEW_ACCOUNT, Fix::CorrectAccount, Told, Stops::Account),
    ("no_mandate", "No valid mandate", NEW_MANDATE, Fix::CorrectMandate, Told, Stops::Method),
    ("mandate_expired", "The mandate has not been used for 36 months", "Get a newly signed mandate and enter it. If it was used outside Owed, import that day as mandate_last_used_on.", Fix::CorrectMandate, Told, Stops::Method),
    ("authorisation_withdrawn", "The customer has withdrawn their consent", NEW_CARD, Fix::CorrectCard, Told, Stops::Method),
    ("card_unusable", "The card cannot be used", NEW_CARD, Fix::CorrectCard, Told, Stops::Method),
    ("card_declined", "Card declined", ASK_CUSTOMER, Fix::CorrectCard, Told, Stops::Method),
    ("disputed", "The customer took the money back", ASK_CUSTOMER, Fix::Retry, Told, Stops::Nothing),
    ("refused_by_customer", "The customer refused the payment", ASK_CUSTOMER, Fix::Retry, Told, Stops::Nothing),
    ("holder_deceased", "The customer has died", "Tell the claims team, end the policy and close the case.", Fix::Close, NotTold, Stops::MethodAndAccount),
    ("no_reason_given", "The bank gave no reason", ASK_CUSTOMER, Fix::Retry, Told, Stops::Nothing),
    ("technical_error", "Technical fault at the provider", TRY_AGAIN, Fix::Retry, NotTold, Stops::Nothing),
    ("unknown_reason", "Refused without a known reason", ASK_CUSTOMER, Fix::Retry, Told, Stops::Nothing),
    ("duplicate", "Refused as a duplicate", ASK_PROVIDER, Fix::FindOut, NotTold, Stops::Nothing),
    ("own_funds_short", "Not enough money in the insurer's account", "Top up the account, then retry.", Fix::Retry, NotTold, Stops::Nothing),
    ("bank_fault", "Technical fault between the banks", TRY_AGAIN, Fix::Retry, NotTold, Stops::Nothing),
    ("date_refused", "The bank refused the date", "Check the SEPA lead time and cut-off, then retry.", Fix::Retry, NotTold, Stops::Nothing),
    ("file_refused", "The bank refused our file", "The customer is not at fault. Check the creditor settings with the bank, then retry.", Fix::Retry, NotTold, Stops::Nothing),
    ("regulatory_block", "Stopped for legal reasons", "Ask the bank what is missing, often an address or a full name. Enter it and retry.", Fix::CorrectAccount, NotTold, Stops::Nothing),
    ("recalled", "Recalled or cancelled at the bank", "Find out who cancelled it and why, then retry or close the case.", Fix::Retry, NotTold, Stops::Nothing),
    ("bank_free_text", "Refused for a reason given in words", "Read the bank's report or ask the bank, then retry or close the case.", Fix::Retry, Told, Stops::Nothing),
    ("authentication_required", "The customer must confirm this payment", "Have the customer save the card again with their bank's check, enter its id and retry.", Fix::CorrectCard, Told, Stops::Method),
    ("debit_unusable", "The saved account or its mandate cannot be used", NEW_CARD, Fix::CorrectCard, Told, Stops::Method),
    ("amount_not_supported", "The provider cannot take this amount or currency", "Move the policy to another rail and retry, or close the case.", Fix::Retry, NotTold, Stops::Nothing),
    ("request_refused", "The provider refused the request", "Look the code up in the provider's request log, put it right and retry.", Fix::Retry, NotTold, Stops::Nothing),
    ("cancelled_at_provider", "The payment was cancelled at the provider", DECIDE, Fix::Retry, NotTold, Stops::Nothing),
    ("refunded_at_provider", "Refunded in the provider's dashboard", DECIDE, Fix::Close, NotTold, Stops::Nothing),
    ("dispute_open", "The dispute is still open", "Answer it at the provider and wait. If it is won this closes by itself; if it is lost, retry.", Fix::Retry, NotTold, Stops::Nothing),
    ("refund_failed", "The refund could not go to the method that paid", "Ask the customer for an IBAN, enter it and retry.", Fix::CorrectAccount, NotTold, Stops::Nothing),
    ("already_returned", "The money has gone back another way", "Look at the payment's refunds and disputes at the provider before you pay anything more.", Fix::Close, NotTold, Stops::Nothing),
    ("unknown_to_provider", "The provider's account does not know this payment", "Check that the key belongs to the account that made it, and find out whether it was paid.", Fix::FindOut, NotTold, Stops::Nothing),
    // What is missing before anything is sent.
    ("outside_sepa", "The account lies outside SEPA", NEW_ACCOUNT, Fix::CorrectAccount, Told, Stops::Nothing),
    ("not_in_euros", "SEPA moves only euros", "Settle it another way, then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("address_needed", "A bank outside the EEA needs an address", "Enter the customer's town and two-letter country, and retry.", Fix::CorrectAccount, NotTold, Stops::Nothing),
    ("bic_needed", "A bank outside the EEA needs its BIC", "Enter the BIC of the bank that holds the account, and retry.", Fix::CorrectAccount, NotTold, Stops::Nothing),
    ("insurer_address_needed", "A payout outside the EEA needs the insurer's address", "Have an admin give the insurer's town and country in the SEPA settings, then retry.", Fix::Retry, NotTold, Stops::Nothing),
    ("name_unusable", "The name cannot be written for a bank", "Enter the name on the account in Latin letters, and retry.", Fix::CorrectAccount, NotTold, Stops::Nothing),
    ("mandate_unusable", "A bank would refuse the mandate's id or date", "The id may have up to 35 letters, digits, spaces and / - ? : ( ) . , ' +, and the date must not lie ahead. Correct it and retry.", Fix::CorrectMandate, NotTold, Stops::Nothing),
    ("no_account", "No account on file", NEW_ACCOUNT, Fix::CorrectAccount, Told, Stops::Nothing),
    ("no_payment_method", "No saved payment method", NEW_CARD, Fix::CorrectCard, Told, Stops::Method),
    // Silence.
    (NO_PROVIDER_RESULT, "No answer from the provider", ASK_PROVIDER, Fix::FindOut, NotTold, Stops::Nothing),
    ("pending_too_long", "Pending for too long", ASK_PROVIDER, Fix::FindOut, NotTold, Stops::Nothing),
    ("sent_before_restore", "May have been sent before the store was restored", "Import the bank's files of that time, which close the case if they show the payment. Send it again only if the bank has it in no file.", Fix::FindOut, NotTold, Stops::Nothing),
    ("paying_account_unknown", "The account that paid is not known", "The premium was collected in the time that a restore took away. Ask the provider or bank which account paid it, enter that and retry.", Fix::CorrectAccount, NotTold, Stops::Nothing),
    ("refunded_before_restore", "Came back, and may have been refunded before the store was restored", "Ask the provider or bank whether a refund left in the time that the store lost. If so, recover it from the customer. Then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("lost_acts", "Something done to this policy was lost in a restore", "No money of the policy moves meanwhile. Enter again what is listed here, which closes the case. Close it yourself only once you know that the rest does not matter, and that no other rail collected in that time.", Fix::Close, NotTold, Stops::Nothing),
    ("after_lost_acts", "Held back, as a restore lost something done to its policy", "See to the policy's case about what was lost first. Then retry, or close this case if it is no longer owed.", Fix::Retry, NotTold, Stops::Nothing),
    ("terms_lost", "A restore lost a change to the policy's instalments", "Import the book again and see to the policy's case. Then bill it: Owed first asks whether it was collected.", Fix::Close, NotTold, Stops::Nothing),
    ("mailed_before_restore", "May have been mailed before the store was restored", "Look in the mail server's log. Mark it as posted if it went out, and retry if it did not.", Fix::Retry, NotTold, Stops::Nothing),
    // Why an attempt is given back.
    ("high_water_unavailable", "The high-water mark cannot be written", "Check that the worker can write to its data folder, and that the disk is not full.", Fix::Retry, NotTold, Stops::Nothing),
    ("no_connection", "The rail could not be reached", "Check the network and the rail's address.", Fix::Retry, NotTold, Stops::Nothing),
    ("bad_credentials", "The rail refused our credentials", "Check the rail's token or key on the worker's machine.", Fix::Retry, NotTold, Stops::Nothing),
    ("wrong_provider_account", "The key seems to be for another account, as it finds none of our customers", "Check the rail's key on the worker's machine, and the customer ids in the book.", Fix::Retry, NotTold, Stops::Nothing),
    ("rate_limited", "The rail asked us to slow down", TRY_AGAIN, Fix::Retry, NotTold, Stops::Nothing),
    ("rail_unavailable", "The rail is out of service", TRY_AGAIN, Fix::Retry, NotTold, Stops::Nothing),
    ("file_withdrawn", "Its bank file was withdrawn", TRY_AGAIN, Fix::Retry, NotTold, Stops::Nothing),
    ("not_sent", "The request never left", TRY_AGAIN, Fix::Retry, NotTold, Stops::Nothing),
    // The policy changed under an open premium.
    ("policy_lapsed", "The policy has lapsed", DECIDE, Fix::Close, NotTold, Stops::Nothing),
    ("policy_ended", "The policy has ended", DECIDE, Fix::Close, NotTold, Stops::Nothing),
    ("cover_already_paid", "The book says this cover is paid", DECIDE, Fix::Close, NotTold, Stops::Nothing),
    ("cover_cut_short", "The policy ends early in this instalment", "Retry to collect it whole, and have any part that is not owed paid back. Or close the case.", Fix::Close, NotTold, Stops::Nothing),
    // Instalments that their run left out.
    ("partly_paid", "Paid in part before Owed had it", "Bill the remaining days pro rata, or decide not to.", Fix::Close, NotTold, Stops::Nothing),
    ("reinstated", "Fell due while the policy was lapsed or ended", "Bill it if cover was restored for that time, or decide not to.", Fix::Close, NotTold, Stops::Nothing),
    // Money that does not add up.
    ("paid_twice", "Paid a second time", PUT_RIGHT, Fix::Close, NotTold, Stops::Nothing),
    ("wrong_amount", "Another amount was paid", PUT_RIGHT, Fix::Close, NotTold, Stops::Nothing),
    ("impossible_amount", "Paid, but the rail gave an impossible amount", "It counts at the amount that was asked for. Ask the provider or bank what really moved, then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("more_than_paid", "Withdrawn, as it is more than is left of what was paid", "Money went back another way before it left. Pay back what is still owed, if anything, then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("partly_returned", "Part of the payment has gone back", "Look at its refunds and disputes at the provider, put the rest right, then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("dispute_inquiry", "The customer's bank is asking about the payment", "No money has been taken yet. Answer the inquiry at the provider, then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("paid_after_closing", "Paid after it was closed", PUT_RIGHT, Fix::Close, NotTold, Stops::Nothing),
    ("returned_after_closing", "Came back after it was settled", "Find out whether it is owed again and put that right, then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("refunded_and_returned", "Refunded, and then taken back as well", "Unless the payout was withdrawn before it left, recover the money from the customer. Then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("paid_outside", "Cover was paid outside Owed", "Look up what was paid and to which account it goes back, and state both.", Fix::StateRefund, NotTold, Stops::Nothing),
    // What a bank's files leave open.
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
    // Waiting for a second person.
    ("approval_changed_account", "Payout to a changed account", "A person typed or changed this account. Check it with the customer, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("approval_large_amount", "Large payout", "With it, this account gets more than the limit for 30 days. Check amount and account, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("approval_own_account", "Payout and account from one person", "Whoever asked for this payout also imported its account. Check both, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("approval_corrected_claim", "Corrected claim", "Check payee, account and amount, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("approval_late_notice", "Refund of a back-dated cancellation", "Check when the notice was received, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("approval_write_off", "Write-off asked for", "Read the reason, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("approval_declined", "A supervisor declined", "Read the supervisor's reason, then correct and retry, or close the case.", Fix::CorrectAccount, NotTold, Stops::Nothing),
    // Notices.
    ("no_email", "No email address on file", NEW_EMAIL, Fix::CorrectEmail, NotTold, Stops::Nothing),
    ("email_unusable", "The email address is malformed", NEW_EMAIL, Fix::CorrectEmail, NotTold, Stops::Nothing),
    ("email_refused", "The mail server refused the notice", NEW_EMAIL, Fix::CorrectEmail, NotTold, Stops::Nothing),
    ("email_delayed", "The mail server put the notice off", NEW_EMAIL, Fix::CorrectEmail, NotTold, Stops::Nothing),
    ("mail_unanswered", "No answer from the mail server", "It may have arrived. Retry, or print the letter and mark it as posted.", Fix::Retry, NotTold, Stops::Nothing),
    ("mail_unreachable", "The mail server could not be reached", "Check the network, and the mail server's name and port.", Fix::Retry, NotTold, Stops::Nothing),
    ("mail_not_encrypted", "No encrypted connection to the mail server", "Check that it offers TLS with a valid certificate.", Fix::Retry, NotTold, Stops::Nothing),
    ("mail_sender_refused", "The mail server refused our login or sender", "Check the mail user, the password and the address that notices come from.", Fix::Retry, NotTold, Stops::Nothing),
    ("template_failed", "The template fails for this notice", "Have an admin replace the template, then retry.", Fix::Retry, NotTold, Stops::Nothing),
    ("lapse_deadline_passed", "Unpaid after the lapse warning's deadline", "Check that no payment has come or is on its way. Then lapse the policy, or keep it in force.", Fix::DecideLapse, NotTold, Stops::Nothing),
    // Messages and rows that could not be worked.
    ("UnknownProviderEvent", "A message we cannot translate", "Read the message. Try it again after an update, or close the case if it needs nothing.", Fix::Retry, NotTold, Stops::Nothing),
    ("UnknownCollection", "A message about an unknown payment", "Find out which payment it means. Try it again, or close the case.", Fix::Retry, NotTold, Stops::Nothing),
    ("processing_failed", "Owed could not work this row", "Look in the log for the cause, then retry.", Fix::Retry, NotTold, Stops::Nothing),
    ("unreadable", "An event of this row cannot be read", "Run a verification, and restore the store from a backup if it is damaged.", Fix::Retry, NotTold, Stops::Nothing),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_text_and_account_numbers_never_become_a_code() {
        for personal in ["account of Ada Example closed", "DE89370400440532013000", ""] {
            assert_eq!(Reason::new(personal).code, "unknown_reason");
        }
        assert_eq!(Reason::from_rail("account_closed", "AC04").to_string(), "Account closed (AC04)");
    }
}
