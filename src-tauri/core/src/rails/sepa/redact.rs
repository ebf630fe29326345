//! Taking one person's payments out of a stored file of ours, in which each payment starts a line.

const PAYMENTS: [&str; 2] = ["DrctDbtTxInf", "CdtTrfTxInf"];

/// Leaves a comment in the place of each. The file's counts and sums stay, as a record of what was sent.
pub fn without_payments(xml: &str, references: &[String]) -> String {
    let redacted = |line: &str| {
        let element = PAYMENTS
            .iter()
            .find(|name| line.strip_prefix('<').is_some_and(|rest| rest.starts_with(**name)))?;
        let reference = line.split_once("<EndToEndId>")?.1.split_once('<')?.0;
        let (_, rest) = line
            .split_once(&format!("</{element}>"))
            .filter(|_| references.iter().any(|it| it == reference))?;
        Some(format!("<!-- {reference}: erased -->{rest}"))
    };
    xml.split_inclusive('\n').map(|line| redacted(line).unwrap_or_else(|| line.into())).collect()
}
