//! Advice that several causes share.

pub const NEW_ACCOUNT: &str = "Ask the customer for another account, enter it and retry.";
pub const NEW_MANDATE: &str = "Get a signed mandate from the customer, enter it and retry.";
pub const NEW_CARD: &str = "Have the customer save another payment method, enter its id and retry.";
pub const ASK_CUSTOMER: &str =
    "Speak to the customer, then retry, or close the case if they pay another way.";
pub const ASK_PROVIDER: &str =
    "Ask the provider or bank whether it was paid. Send it again only if it was not.";
pub const DECIDE: &str = "Decide whether it is still owed: retry to collect it, or close the case.";
pub const PUT_RIGHT: &str = "Put the money right with the customer, then close the case.";
pub const NEW_EMAIL: &str = "Enter the right address and retry, or print the letter and mark it as posted.";
pub const TRY_AGAIN: &str = "Retry once the cause is gone.";
