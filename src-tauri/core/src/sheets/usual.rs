//! Columns that several kinds of file have, with their usual English, German, French and Dutch headers.

use super::columns::{Column, Holds, Signs};

macro_rules! policy_id_aliases {
    () => {
        "policy policyno policynr policynumber policyref policyreference contractid contractno contractnumber \
         versicherungsnummer versicherungsnr versicherungsscheinnummer versicherungsscheinnr vsnr vertragsnummer \
         vertragsnr policennummer policennr police contrat numerodepolice nodepolice ndegdepolice ndegpolice \
         numerodecontrat nodecontrat ndegdecontrat ndegcontrat polis polisnummer polisnr contractnummer"
    };
}

/// Where a row is about something else, such as a claim, a plain "id" is that thing's.
pub const POLICY_ID: Column = Column::required("policy_id", Holds::Id, policy_id_aliases!());
pub const OWN_POLICY_ID: Column = Column { aliases: concat!("id ", policy_id_aliases!()), ..POLICY_ID };
pub const IBAN_ALIASES: &str = "ibanno ibannumber accountiban ibannr ibannummer numeroiban rekeningnummer";

pub const CURRENCY: Column = Column::optional(
    "currency",
    Holds::Currency,
    "ccy curr currencycode wahrung waehrung devise monnaie valuta munteenheid",
)
.decides_money(Signs::Header("currency wahrung waehrung devise valuta"));
pub const BORN_ON: Column = Column::optional(
    "born_on",
    Holds::Date,
    "born dob birthdate dateofbirth birthday geburtsdatum geborenam datedenaissance datenaissance geboortedatum",
);
pub const BIC: Column =
    Column::optional("bic", Holds::Text, "biccode codebic swift swiftcode swiftbic bicswift");
pub const STREET: Column =
    Column::optional("street", Holds::Text, "streetaddress addressline1 strasse rue straat");
pub const POSTCODE: Column =
    Column::optional("postcode", Holds::Text, "postalcode zip zipcode plz postleitzahl codepostal");
pub const TOWN: Column =
    Column::optional("town", Holds::Text, "city ort wohnort stadt ville plaats woonplaats");
pub const COUNTRY: Column = Column::optional("country", Holds::Text, "countrycode land pays");
