//! The words that Owed puts into a letter beside its template: labels, frequencies and reasons.

use crate::domain::{Explained, Frequency, Language, Translated};
use engine::Reason;

pub const POLICY: Translated = ["Policy", "Vertrag", "Contrat", "Polis"];
pub const PREMIUM_FOR: Translated = ["Premium for", "Beitrag für", "Cotisation pour", "Premie voor"];
pub const CHARGES: Translated =
    ["Other charges", "Weitere Forderungen", "Autres sommes dues", "Overige bedragen"];
pub const CREDIT: Translated = ["Credit", "Guthaben", "Avoir", "Tegoed"];
pub const TO_PAY: Translated = ["To pay", "Zu zahlen", "Total à payer", "Te betalen"];
pub const TOTAL: Translated = ["Total", "Summe", "Total", "Totaal"];
pub const PAYMENTS: Translated = ["Payments", "Zahlungen", "Paiements", "Betalingen"];
pub const RETURNS: Translated =
    ["Returned payments", "Rücklastschriften", "Paiements rejetés", "Storneringen"];
pub const REFUNDS: Translated = ["Refunds", "Erstattungen", "Remboursements", "Terugbetalingen"];
pub const OF_EARLIER_YEARS: Translated = [
    "Added for earlier years",
    "Nachtrag für Vorjahre",
    "Rappel des années précédentes",
    "Aanvulling over eerdere jaren",
];
pub const HOW_TO_PAY: Translated = [
    "Pay by bank transfer",
    "Zahlung per Überweisung",
    "Paiement par virement",
    "Betalen per overschrijving",
];
pub const PAYEE: Translated = ["Payee", "Empfänger", "Bénéficiaire", "Begunstigde"];
pub const AMOUNT: Translated = ["Amount", "Betrag", "Montant", "Bedrag"];
pub const REFERENCE: Translated = ["Reference", "Verwendungszweck", "Référence", "Kenmerk"];
pub const SCAN: Translated = [
    "Scan with your bank's app",
    "Mit der Banking-App scannen",
    "À scanner avec votre banque",
    "Scan met uw bank-app",
];

pub fn frequency(frequency: Frequency) -> Translated {
    match frequency {
        Frequency::Monthly => ["monthly", "monatlich", "chaque mois", "maandelijks"],
        Frequency::Quarterly => ["quarterly", "vierteljährlich", "chaque trimestre", "elk kwartaal"],
        Frequency::HalfYearly => ["half-yearly", "halbjährlich", "chaque semestre", "elk halfjaar"],
        Frequency::Yearly => ["yearly", "jährlich", "chaque année", "jaarlijks"],
    }
}

/// Causes, and what they mean to the holder.
#[rustfmt::skip]
const REASONS: &[(&str, Translated)] = &[
    ("insufficient_funds", ["Not enough money in the account", "Das Konto war nicht ausreichend gedeckt", "provision insuffisante", "onvoldoende saldo"]),
    ("account_closed", ["Account closed", "Das Konto ist aufgelöst", "compte clôturé", "de rekening is opgeheven"]),
    ("invalid_iban", ["Wrong account number", "Die IBAN ist falsch", "numéro de compte incorrect", "het rekeningnummer is onjuist"]),
    ("account_blocked", ["Account blocked for this payment", "Das Konto ist für diese Zahlung gesperrt", "compte bloqué pour ce paiement", "de rekening is geblokkeerd voor deze betaling"]),
    ("bank_unreachable outside_sepa", ["Your bank cannot take this payment", "Ihre Bank kann diese Zahlung nicht ausführen", "votre banque ne peut pas traiter ce paiement", "uw bank kan deze betaling niet verwerken"]),
    ("no_mandate mandate_expired debit_unusable", ["No valid mandate", "Es liegt kein gültiges Mandat vor", "absence de mandat valide", "er is geen geldige machtiging"]),
    ("authorisation_withdrawn", ["You have withdrawn your consent", "Sie haben Ihre Zustimmung widerrufen", "vous avez retiré votre autorisation", "u hebt uw toestemming ingetrokken"]),
    ("card_unusable", ["The card cannot be used", "Die Karte kann nicht verwendet werden", "la carte ne peut pas être utilisée", "de kaart kan niet worden gebruikt"]),
    ("card_declined", ["Card declined", "Die Karte wurde abgelehnt", "carte refusée", "de kaart is geweigerd"]),
    ("disputed refused_by_customer", ["You objected to the payment", "Sie haben der Zahlung widersprochen", "vous avez contesté le paiement", "u hebt de betaling geweigerd of laten terugboeken"]),
    ("no_reason_given unknown_reason bank_free_text", ["Your bank refused the payment", "Ihre Bank hat die Zahlung abgelehnt", "votre banque a refusé le paiement", "uw bank heeft de betaling geweigerd"]),
    ("authentication_required", ["Your bank needs you to confirm the payment", "Ihre Bank verlangt Ihre Bestätigung", "votre banque demande votre confirmation", "uw bank vraagt om uw bevestiging"]),
    ("no_account no_payment_method", ["We have no payment details from you", "Uns liegen keine Zahlungsdaten vor", "nous n'avons pas vos coordonnées de paiement", "wij hebben geen betaalgegevens van u"]),
];

/// Empty for a provider's own code or a fault of ours, which mean nothing to a customer.
pub fn reason(reason: Option<&Reason>, language: Language) -> String {
    let code = reason.filter(|it| it.is_known()).map_or("", |it| &it.code);
    let known = REASONS.iter().find(|(codes, _)| codes.split(' ').any(|it| it == code));
    known.map(|(_, words)| language.of(*words).into()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{domain::Holder, slices::SLICES};

    #[test]
    fn every_cause_that_the_holder_is_told_has_its_words() {
        for (code, ..) in SLICES.iter().flat_map(|slice| slice.causes).filter(|it| it.4 == Holder::Told) {
            assert_ne!(reason(Some(&Reason::new(code)), Language::De), "", "{code}");
        }
    }
}
