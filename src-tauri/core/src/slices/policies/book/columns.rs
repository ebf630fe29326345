//! The columns of the book, and the usual English, German, French and Dutch headers under which they are known.

use crate::{
    domain::Frequency,
    registry,
    sheets::{Column, Holds, Signs, Words, usual},
};
use std::sync::LazyLock;

/// Declares the list, and a constant for each column's index in it.
macro_rules! columns {
    ($($index:ident = $column:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($index),* }
        $(pub(super) const $index: usize = Index::$index as usize;)*
        pub const COLUMNS: &[Column] = &[$($column),*];
    };
}

columns! {
    POLICY_ID = usual::OWN_POLICY_ID;
    HOLDER = Column::required("holder", Holds::Text,
        "name fullname holdername policyholder policyholdername customer customername insured insuredname \
         versicherungsnehmer kunde kundenname nom nomcomplet souscripteur assure preneurdassurance \
         naam verzekeringnemer polishouder klantnaam")
        .only_if_new();
    PREMIUM = Column::required("premium", Holds::Amount,
        "amount premiumamount instalment installment instalmentamount installmentamount \
         beitrag zahlbeitrag pramie praemie betrag prime cotisation montant premie termijnpremie bedrag")
        .only_if_new();
    STARTS_ON = Column::required("starts_on", Holds::Date,
        "start starts startdate policystart policystartdate coverstart inception inceptiondate effectivedate \
         beginn versicherungsbeginn vertragsbeginn startdatum dateeffet datedeffet debut datededebut \
         ingangsdatum begindatum")
        .only_if_new()
        .or_in_changes("effective_from");
    CURRENCY = usual::CURRENCY;
    FREQUENCY = Column::optional("frequency", Holds::Text,
        "freq paymentfrequency billingfrequency premiumfrequency interval billinginterval zahlweise zahlungsweise \
         zahlungsrhythmus periodicite fractionnement frequence betaaltermijn betalingstermijn betaalfrequentie")
        .one_of(|| FREQUENCIES)
        .decides_money(Signs::HeaderOrWords("freq interval periodic rhythm paymode paymentmode premiummode billingmode \
            billingcycle billingperiod paymentcycle paymentperiod paymentterm instalments installments peryear \
            zahlweis zahlungsweis turnus termijn fractionn echeancier",
            "1m 3m 6m 12m 1y 1j"));
    PRODUCT = Column::optional("product", Holds::Text, "productname plan tariff produkt tarif sparte produit");
    EMAIL = Column::optional("email", Holds::Text, "emailaddress mail emailadresse courriel adresseemail emailadres");
    STATUS = Column::optional("status", Holds::Text, "policystatus vertragsstatus statut polisstatus")
        .one_of(|| STATUSES)
        .decides_money(Signs::HeaderOrWords("status statut etatdu cancel lapse activ aktiv actie inforce storn kundig resili opzeg royem",
            "terminated expired ended suspended closed void gekundigt beendet ruhend resilie suspendu opgezegd beeindigd"));
    PAID_UNTIL = Column::optional("paid_until", Holds::Date,
        "paidto paidtodate paidthrough paidupto bezahltbis payejusquau betaaldtot betaaldtm")
        .decides_money(Signs::HeaderOrDates("paidt paidu nextdue bezahlt betaald payejusqu"));
    ENDS_ON = Column::optional("ends_on", Holds::Date,
        "end ends enddate policyend policyenddate coverend ende ablauf ablaufdatum versicherungsende vertragsende \
         enddatum fin datefin datedefin einddatum")
        .decides_money(Signs::HeaderOrDates("expir terminat enddat einddat ablauf vertragsend datefin datedefin validto validuntil"));
    COOLING_OFF_ENDS_ON = Column::optional("cooling_off_ends_on", Holds::Date,
        "coolingoffend coolingoffends coolingoffenddate coolingoffuntil widerrufbis finderenonciation bedenktijdtot")
        .decides_money(Signs::Header("coolingoff widerruf renonciation bedenktijd"));
    RAIL = Column::optional("rail", Holds::Text, "paymentrail")
        .one_of(rails)
        .decides_money(Signs::HeaderOrWords("zahlungsart zahlart modedepaiement betaalwijze",
            "directdebit card creditcard invoice cash transfer banktransfer lastschrift rechnung uberweisung \
             prelevement virement incasso factuur"));
    IBAN = Column::optional("iban", Holds::Id, usual::IBAN_ALIASES).decides_money(Signs::Rival("iban"));
    MANDATE_ID = Column::optional("mandate_id", Holds::Id,
        "mandate mandateref mandatereference umr mandatsreferenz mandatsnummer rum referencemandat referencedumandat \
         machtigingskenmerk kenmerkmachtiging mandaatid");
    MANDATE_SIGNED_ON = Column::optional("mandate_signed_on", Holds::Date,
        "mandatedate mandatesigned mandatesignaturedate mandatsdatum datemandat datedumandat datedesignaturedumandat \
         datummachtiging machtigingsdatum mandaatdatum");
    STRIPE_CUSTOMER = Column::optional("stripe_customer", Holds::Id, "stripecustomerid");
    STRIPE_PAYMENT_METHOD = Column::optional("stripe_payment_method", Holds::Id, "stripepaymentmethodid");
    ACCOUNT_HOLDER = Column::optional("account_holder", Holds::Text,
        "accountholdername nameonaccount kontoinhaber titulaireducompte rekeninghouder tenaamstelling");
    STREET = usual::STREET;
    POSTCODE = usual::POSTCODE;
    TOWN = usual::TOWN;
    COUNTRY = usual::COUNTRY;
    BIC = usual::BIC;
    MANDATE_LAST_USED_ON = Column::optional("mandate_last_used_on", Holds::Date,
        "mandatelastused mandatelastuse lastcollectiondate lastdebitdate");
    EFFECTIVE_FROM = Column::optional("effective_from", Holds::Date, "premiumeffectivefrom premiumfrom premiumvalidfrom");
    COLLECTION_DAY = Column::optional("collection_day", Holds::Text, "debitday billingday einzugstag jourdeprelevement incassodag");
    TAX = Column::optional("tax", Holds::Amount,
        "taxamount premiumtax insurancetax ipt steuer versicherungsteuer versicherungssteuer taxe assurantiebelasting");
    BORN_ON = usual::BORN_ON;
    LANGUAGE = Column::optional("language", Holds::Text, "lang locale sprache langue taal");
}

/// A bare number is not among them: 12 may be twelve months or twelve times a year.
pub(super) const FREQUENCIES: Words = &[
    ("monthly", "month monatlich mensuel mensuelle maandelijks maand permaand"),
    (
        "quarterly",
        "quarter vierteljahrlich vierteljaehrlich quartalsweise trimestriel trimestrielle kwartaal perkwartaal",
    ),
    (
        "half-yearly",
        "halfyear semiannual semiannually sixmonthly halbjahrlich halbjaehrlich semestriel semestrielle halfjaarlijks halfjaar perhalfjaar",
    ),
    ("yearly", "year annual annually jahrlich jaehrlich annuel annuelle jaarlijks jaar perjaar"),
];

/// Only a person cancels in cooling-off. What was cancelled elsewhere is merely not billed.
pub(super) const STATUSES: Words = &[
    ("in_force", "active aktiv inkraft actif envigueur actief lopend"),
    ("lapsed", "inactive cancelled canceled inaktiv storniert inactif annule inactief vervallen geroyeerd"),
];

pub(super) fn rails() -> Words {
    static WORDS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        let real = registry::rails().iter().filter(|rail| rail.is_real());
        real.map(|rail| (rail.name.as_str(), rail.in_a_book)).collect()
    });
    &WORDS
}

/// The frequency that a premium's header names, as "Annual premium" does.
pub(super) fn frequency_in(header: &str) -> Option<Frequency> {
    const PARTS: [(Frequency, &[&str]); 4] = [
        (Frequency::HalfYearly, &["halfyear", "semiannual", "halbjahr", "semestr", "halfjaar"]),
        (Frequency::Quarterly, &["quarter", "quartal", "vierteljahr", "trimestr", "kwartaal"]),
        (
            Frequency::Yearly,
            &["annual", "yearly", "peryear", "annum", "jahres", "jahrlich", "annuel", "jaar"],
        ),
        (Frequency::Monthly, &["monthly", "permonth", "monats", "monatlich", "mensu", "maand"]),
    ];
    let named = PARTS.iter().find(|(_, parts)| parts.iter().any(|part| header.contains(part)));
    named.map(|(frequency, _)| *frequency)
}
