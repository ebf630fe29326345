//! ISO 20022 reason codes in our words, each with its rule for trying again.

use crate::{
    domain::Retry,
    payments::{Direction, bank::DUPLICATE},
};
use engine::Reason;

/// An empty code means that the bank gave none.
pub fn meaning(code: &str, direction: Direction) -> (Reason, Retry) {
    let debit = direction == Direction::Collect;
    let (ours, retry) = match code.to_ascii_uppercase().as_str() {
        "AM04" if debit => ("insufficient_funds", Retry::InDays),
        "AM04" => ("own_funds_short", Retry::InDays),
        // Where privacy rules apply, MS03 also stands for a lack of funds.
        "MS03" if debit => ("no_reason_given", Retry::Once),
        "MS03" | "" => ("no_reason_given", Retry::Never),
        "AB05" | "AB06" | "ED05" | "TM01" => ("bank_fault", Retry::InHours),
        "DT01" | "CH03" => ("date_refused", Retry::InHours),
        "AC01" | "AC03" => ("invalid_iban", Retry::Never),
        "AC04" => ("account_closed", Retry::Never),
        "AC06" | "AC13" | "AG01" | "SL01" => ("account_blocked", Retry::Never),
        "RC01" | "CNOR" | "DNOR" => ("bank_unreachable", Retry::Never),
        "MD01" | "MD02" => ("no_mandate", Retry::Never),
        "MD06" => ("disputed", Retry::Never),
        "MS02" => ("refused_by_customer", Retry::Never),
        "MD07" => ("holder_deceased", Retry::Never),
        "AM05" | "DUPL" | "DU01" | "DU02" | "DU03" | "DU04" | "DU05" => (DUPLICATE, Retry::Never),
        "FF01" | "AG02" | "AM10" | "AM18" | "BE05" => ("file_refused", Retry::Never),
        "BE04" | "RR01" | "RR02" | "RR03" | "RR04" => ("regulatory_block", Retry::Never),
        "FOCR" | "CUST" => ("recalled", Retry::Never),
        "NARR" => ("bank_free_text", Retry::Never),
        _ => ("unknown_reason", Retry::Never),
    };
    (Reason::from_rail(ours, code), retry)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::Explained;
    use crate::domain::Verdict;
    use crate::rails::sepa::FORMAT;
    use Direction::Collect;
    use Direction::PayOut;

    #[test]
    fn every_code_has_plain_words() {
        let codes =
            "AM04 MS03 AB05 DT01 AC01 AC04 AC06 RC01 MD01 MD06 MS02 MD07 AM05 FF01 BE04 FOCR NARR ZZ99";
        for (code, direction) in codes.split(' ').flat_map(|code| [(code, Collect), (code, PayOut)]) {
            let words = FORMAT.reason(code, direction).in_words();
            assert!(!words.contains("with code") && words.ends_with(&format!("({code})")), "{words}");
        }
    }

    #[test]
    fn only_what_time_can_cure_is_retried() {
        assert_eq!(meaning("AM04", Collect).1, Retry::InDays);
        assert_eq!(meaning("MS03", Collect).1, Retry::Once);
        for code in ["AC04", "MD06", "ZZ99", ""] {
            assert_eq!(meaning(code, Collect).1, Retry::Never);
        }
        assert!(matches!(FORMAT.returned("AM04", PayOut, None), Verdict::Returned(_, Retry::Never, _)));
    }

    #[test]
    fn a_duplicate_reject_is_no_failure() {
        for code in ["AM05", "DUPL", "DU01", "DU02", "du04"] {
            assert!(matches!(FORMAT.rejected(code, Collect), Verdict::Doubtful(_)));
        }
    }
}
