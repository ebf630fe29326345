//! The columns of the book, and the other headers under which they are known.

use crate::sheets::{Column, Holds};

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
    POLICY_ID = Column::required("policy_id", Holds::Id,
        "id policy policyno policynr policynumber policyref policyreference contractid contractno contractnumber");
    HOLDER = Column::required("holder", Holds::Text,
        "name fullname holdername policyholder policyholdername customer customername insured insuredname");
    PREMIUM = Column::required("premium", Holds::Amount,
        "amount premiumamount instalment installment instalmentamount installmentamount");
    STARTS_ON = Column::required("starts_on", Holds::Date,
        "start starts startdate policystart policystartdate coverstart inception inceptiondate effectivedate");
    CURRENCY = Column::optional("currency", Holds::Text, "ccy curr currencycode");
    FREQUENCY = Column::optional("frequency", Holds::Text,
        "freq paymentfrequency billingfrequency premiumfrequency interval billinginterval");
    PRODUCT = Column::optional("product", Holds::Text, "productname plan tariff");
    EMAIL = Column::optional("email", Holds::Text, "emailaddress mail");
    STATUS = Column::optional("status", Holds::Text, "policystatus");
    PAID_UNTIL = Column::optional("paid_until", Holds::Date, "paidto paidtodate paidthrough paidupto");
    ENDS_ON = Column::optional("ends_on", Holds::Date, "end ends enddate policyend policyenddate coverend");
    COOLING_OFF_ENDS_ON = Column::optional("cooling_off_ends_on", Holds::Date,
        "coolingoffend coolingoffends coolingoffenddate coolingoffuntil");
    RAIL = Column::optional("rail", Holds::Text, "paymentrail");
    IBAN = Column::optional("iban", Holds::Id, "ibanno ibannumber accountiban");
    MANDATE_ID = Column::optional("mandate_id", Holds::Id, "mandate mandateref mandatereference umr");
    MANDATE_SIGNED_ON = Column::optional("mandate_signed_on", Holds::Date,
        "mandatedate mandatesigned mandatesignaturedate");
    STRIPE_CUSTOMER = Column::optional("stripe_customer", Holds::Id, "stripecustomerid");
    STRIPE_PAYMENT_METHOD = Column::optional("stripe_payment_method", Holds::Id, "stripepaymentmethodid");
    ACCOUNT_HOLDER = Column::optional("account_holder", Holds::Text, "accountholdername nameonaccount");
    STREET = Column::optional("street", Holds::Text, "streetaddress addressline1");
    POSTCODE = Column::optional("postcode", Holds::Text, "postalcode zip zipcode");
    TOWN = Column::optional("town", Holds::Text, "city");
    COUNTRY = Column::optional("country", Holds::Text, "countrycode");
    BIC = Column::optional("bic", Holds::Text, "biccode swift swiftcode swiftbic bicswift");
    MANDATE_LAST_USED_ON = Column::optional("mandate_last_used_on", Holds::Date,
        "mandatelastused mandatelastuse lastcollectiondate lastdebitdate");
}
