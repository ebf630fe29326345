//! Ceded, retained and unmapped add up to the journal's premiums and claims, after every month's run.

use super::{Entry, Verdict, number, require, text};
use crate::{slice::Office, views::lists::RowView};
use engine::store::sql::Value;

pub async fn add_up_to_the_journal(office: &Office, log: &[Entry], rows: &[RowView]) -> Verdict {
    let cents = |totals: &serde_json::Value| {
        let sum = |of: &str| {
            totals[of]["totals"].as_array().unwrap().iter().map(|it| number(&it["cents"])).sum::<i64>()
        };
        [sum("premiums"), sum("claims")]
    };
    let (mut shared_out, mut unmapped, mut latest): ([i64; 2], _, _) = ([0, 0], 0, String::new());
    for run in log.iter().filter(|entry| entry.name == "BordereauRunFinished") {
        let cut = &run.data["cut"];
        let written =
            log.iter().filter(|it| it.name == "BordereauWritten" && it.data["period"] == cut["period"]);
        for [premiums, claims] in written
            .map(|it| &it.data["totals"])
            .chain([&run.data["retained"], &run.data["unmapped"]])
            .map(cents)
        {
            shared_out = [shared_out[0] + premiums, shared_out[1] + claims];
        }
        (unmapped, latest) = (unmapped + cents(&run.data["unmapped"])[0], text(&cut["period"]));
        let sql = "SELECT debit, credit, cents FROM journal WHERE number <= $1 AND substr(day, 1, 7) <= $2";
        let values = [Value::Int(number(&cut["lastNumber"])), Value::Text(&latest)];
        let mut connection = office.store().database().read().await.unwrap();
        let entries = connection.fetch::<(String, String, i64)>(sql, &values).await.unwrap();
        let debited = |account: &str| -> i64 {
            entries
                .iter()
                .map(|(debit, credit, cents)| {
                    (i64::from(debit == account) - i64::from(credit == account)) * cents
                })
                .sum()
        };
        require(
            shared_out == [-debited("premium"), debited("claims")],
            &run.id,
            "does not add up to the journal",
        )?;
    }
    let has_treaties = log.iter().any(|entry| entry.name == "TreatiesImported");
    require(!has_treaties || latest.as_str() >= "2027-10", "the bordereaux", "went dark")?;
    // Lines whose case an import has closed wait for the next run.
    let mut since = log.iter().rev().take_while(|entry| entry.name != "BordereauRunFinished");
    let is_seen = rows.iter().any(|row| row.id.starts_with("product-"))
        || since.any(|it| it.name == "TreatiesImported");
    require(unmapped == 0 || is_seen, "a product", "has unmapped premiums and no case")
}
