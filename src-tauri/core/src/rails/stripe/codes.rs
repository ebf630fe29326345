//! Which of Stripe's codes are worth a retry, and what they mean in our words.

use super::objects::Failure;
use crate::domain::Retry;
use engine::Reason;

#[rustfmt::skip]
const CODES: &[(&str, Retry, &[&str])] = &[
    ("insufficient_funds", Retry::InDays, &["insufficient_funds"]),
    ("card_declined", Retry::InDays, &["generic_decline", "do_not_honor", "card_velocity_exceeded", "withdrawal_count_limit_exceeded"]),
    ("technical_error", Retry::InHours, &["processing_error", "issuer_not_available", "try_again_later", "reenter_transaction"]),
    ("card_unusable", Retry::Never, &[
        "incorrect_number", "lost_card", "pickup_card", "stolen_card", "highest_risk_level", "transaction_not_allowed",
        "do_not_try_again", "expired_card", "invalid_account", "new_account_information_available", "fraudulent",
        "merchant_blacklist", "restricted_card", "card_not_supported", "currency_not_supported",
    ]),
    ("authentication_required", Retry::Never, &["authentication_required"]),
    ("authorisation_withdrawn", Retry::Never, &["revocation_of_authorization", "revocation_of_all_authorizations", "stop_payment_order"]),
    ("duplicate", Retry::Never, &["duplicate_transaction"]),
    // A debit's mandate and account live at Stripe, so the cure for both is another saved method.
    ("debit_unusable", Retry::Never, &[
        "authorization_revoked", "debit_not_authorized", "debit_authorization_not_match", "incorrect_account_holder_name",
        "account_closed", "invalid_account_number", "branch_does_not_exist", "bank_account_restricted",
    ]),
    ("disputed", Retry::Never, &["debit_disputed", "charge_disputed"]),
    ("holder_deceased", Retry::Never, &["recipient_deceased"]),
    ("no_reason_given", Retry::Never, &["refer_to_customer", "generic_could_not_process"]),
    // Stripe's own refusals.
    ("no_payment_method", Retry::Never, &["resource_missing", "payment_intent_incompatible_payment_method"]),
    ("amount_not_supported", Retry::Never, &["amount_too_small", "amount_too_large"]),
];

impl Failure {
    /// The advice code decides on a retry before the decline code, and that before the plain code. Advice to try
    /// later never overrules a code that forbids it, and an unknown code without advice goes to a person.
    pub fn meaning(&self) -> (Reason, Retry) {
        let code = self.decline_code.as_deref().or(self.code.as_deref()).unwrap_or_default();
        let known = CODES.iter().find(|(.., codes)| codes.contains(&code));
        let unknown = match self.r#type.as_deref() {
            Some("invalid_request_error") => "request_refused",
            _ => "card_declined",
        };
        let retry = match (self.advice_code.as_deref(), known) {
            (Some("do_not_try_again" | "confirm_card_data"), _) => Retry::Never,
            (_, Some((_, retry, _))) => *retry,
            (Some("try_again_later"), None) => Retry::InDays,
            (_, None) => Retry::Never,
        };
        (Reason::from_rail(known.map_or(unknown, |known| known.0), code), retry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn advice_and_decline_codes_decide_between_a_retry_and_a_person() {
        for (failure, reason, retry) in [
            (
                json!({"code": "card_declined", "decline_code": "insufficient_funds"}),
                "insufficient_funds",
                Retry::InDays,
            ),
            (
                json!({"decline_code": "do_not_honor", "advice_code": "do_not_try_again"}),
                "card_declined",
                Retry::Never,
            ),
            (
                json!({"decline_code": "generic_decline", "advice_code": "confirm_card_data"}),
                "card_declined",
                Retry::Never,
            ),
            (
                json!({"decline_code": "stolen_card", "advice_code": "try_again_later"}),
                "card_unusable",
                Retry::Never,
            ),
            (
                json!({"decline_code": "brand_new", "advice_code": "try_again_later"}),
                "card_declined",
                Retry::InDays,
            ),
            (json!({"decline_code": "brand_new"}), "card_declined", Retry::Never),
            (json!({"code": "processing_error"}), "technical_error", Retry::InHours),
            (json!({"code": "authentication_required"}), "authentication_required", Retry::Never),
            (json!({"code": "account_closed"}), "debit_unusable", Retry::Never),
            (json!({"type": "invalid_request_error"}), "request_refused", Retry::Never),
        ] {
            let meaning = serde_json::from_value::<Failure>(failure.clone()).unwrap().meaning();
            assert_eq!((&*meaning.0.code, meaning.1), (reason, retry), "{failure}");
        }
    }
}
