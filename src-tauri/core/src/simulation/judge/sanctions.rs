//! No payout leaves for a listed payee, or on a policy with a hit, unless a person has cleared it.

use super::{Entry, Verdict, number, require, text};
use crate::simulation::people::LISTED_PAYEE;
use std::collections::{BTreeMap, BTreeSet};

pub fn held_back_every_listed_payee(log: &[Entry]) -> Verdict {
    let (mut is_listed, mut listed_accounts) = (false, BTreeSet::new());
    // The policy of each payout and hit, and for each policy with a hit whether a person has cleared it.
    let (mut policies, mut cleared) = (BTreeMap::new(), BTreeMap::new());
    for (index, Entry { position, id, name, data, person, by, .. }) in log.iter().enumerate() {
        listed_accounts.extend((person["holder"] == LISTED_PAYEE).then_some(*position));
        if data["policy"].is_string() {
            policies.insert(id, text(&data["policy"]));
        }
        match name.as_str() {
            "SanctionsListLoaded" => is_listed = true,
            "SanctionsHitRaised" => _ = cleared.insert(policies[id].clone(), false),
            "SanctionsHitCleared" => _ = cleared.insert(policies[id].clone(), by.is_some()),
            "PayoutRequested" if is_listed => {
                let is_to_him = listed_accounts.contains(&number(&data["account"]));
                let may_leave =
                    policies.get(id).and_then(|policy| cleared.get(policy)).copied().unwrap_or(!is_to_him);
                require(may_leave, id, "left for a listed payee")?;
                let mut next = log[index + 1..].iter().filter(|entry| entry.id == *id);
                require(
                    next.next().is_some_and(|it| it.name == "PayoutScreened"),
                    id,
                    "names no list that it passed",
                )?;
            }
            _ => {}
        }
    }
    Ok(())
}
