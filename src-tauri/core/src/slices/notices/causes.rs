//! Why a notice goes to a person.

use crate::domain::{Fix, Holder::NotTold, Known, NEW_EMAIL, Stops};

#[rustfmt::skip]
pub const CAUSES: &[Known] = &[
    ("no_email", "No email address on file", NEW_EMAIL, Fix::CorrectEmail, NotTold, Stops::Nothing),
    ("email_unusable", "The email address is malformed", NEW_EMAIL, Fix::CorrectEmail, NotTold, Stops::Nothing),
    ("email_refused", "The mail server refused the mail", NEW_EMAIL, Fix::CorrectEmail, NotTold, Stops::Nothing),
    ("email_delayed", "The mail server put the mail off", NEW_EMAIL, Fix::CorrectEmail, NotTold, Stops::Nothing),
    ("mail_unanswered", "No answer from the mail server", "It may have arrived. Retry, or print the letter and mark it as posted.", Fix::Retry, NotTold, Stops::Nothing),
    ("mail_unreachable", "The mail server could not be reached", "Check the network, and the mail server's name and port.", Fix::Retry, NotTold, Stops::Nothing),
    ("mail_not_encrypted", "No encrypted connection to the mail server", "Check that it offers TLS with a valid certificate.", Fix::Retry, NotTold, Stops::Nothing),
    ("mail_sender_refused", "The mail server refused our login or sender", "Check the mail user, the password and the address that notices come from.", Fix::Retry, NotTold, Stops::Nothing),
    ("mail_limit_reached", "The mail server says that we have sent too much", "Mail goes on by itself when the limit allows. If this keeps happening, ask the provider for a higher one.", Fix::Retry, NotTold, Stops::Nothing),
    ("mail_refused", "The mail server refuses our mail", "Ask its administrator why. Retry once it is allowed, or print the letter and mark it as posted.", Fix::Retry, NotTold, Stops::Nothing),
    ("template_failed", "A template fails", "The timeline says which. The letters that need it wait, and go once an admin has replaced it.", Fix::Retry, NotTold, Stops::Nothing),
    ("email_bounced", "The email bounced", "There is no postal address. Enter an address and retry, or print the letter and mark it as posted.", Fix::CorrectEmail, NotTold, Stops::Nothing),
    ("no_postal_address", "No postal address on file", "This letter must go by post. Enter the street and town, and retry.", Fix::CorrectAddress, NotTold, Stops::Nothing),
    ("to_print", "Waits to be printed", "Print the letters that wait for the post.", Fix::Retry, NotTold, Stops::Nothing),
    ("printed", "Printed, and not marked as posted", "Mark the printed letters as posted once they have gone.", Fix::Retry, NotTold, Stops::Nothing),
    ("awaits_template", "Waits for its template", "See the case for the template that fails.", Fix::Retry, NotTold, Stops::Nothing),
    ("lapse_deadline_passed", "Unpaid after the lapse warning's deadline", "Check that no payment has come or is on its way. Then lapse the policy, or keep it in force.", Fix::DecideLapse, NotTold, Stops::Nothing),
];
