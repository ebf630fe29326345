//! How quickly the console's views answer while a whole run is open, and what acting on all of it takes.

use crate::rig::{Outcome, RUN_IS_DUE, Rig, rounded};
use owed_core::{
    domain::PolicyId,
    engine::{
        Result,
        store::{Filter, Sort},
    },
    office::Selection,
    payments::PREMIUMS,
    slice::{Action, Office},
    slices::policies::{PolicyFilter, PolicyOrder, PolicySort},
};
use serde_json::json;
use std::time::Instant;

const LOOKS: usize = 20;
const POLICY_PAGES: usize = 3;

/// The slowest of several looks, in milliseconds.
async fn slowest<T>(look: impl AsyncFn(usize) -> Result<T>) -> Outcome<f64> {
    let mut slowest: f64 = 0.0;
    for nth in 0..LOOKS {
        let start = Instant::now();
        look(nth).await?;
        slowest = slowest.max(start.elapsed().as_secs_f64());
    }
    Ok(rounded(slowest * 1000.0))
}

/// The slowest search of each kind.
async fn searches(office: &Office, policies: usize) -> Outcome<serde_json::Value> {
    let some = |typed: &[&str]| -> Vec<String> { typed.iter().map(|text| text.to_string()).collect() };
    let each = |typed: fn(usize) -> String| -> Vec<String> {
        (0..LOOKS).map(|nth| typed(1 + nth * policies / LOOKS)).collect()
    };
    // Each kind, and whether every one of its searches must find somebody.
    let kinds = [
        ("name", some(&["a", "anbel", "da an", "lu stosto", "luestö", "an-el van da", "nobody"]), false),
        ("iban", some(&["DE12", "DE12 0000 0000 1"]), false),
        ("ibanEnd", some(&["0417", "9130", "an 0417", "DE12 •••• 9130"]), false),
        ("idStart", some(&["P0001", "12", "P1"]), false),
        ("id", each(|number| format!("p {number}")), true),
        ("mandate", each(|number| format!("M-{number}")), true),
        ("email", each(|number| format!("p{number}@example.com")), true),
    ];
    let mut milliseconds = serde_json::Map::new();
    for (kind, typed, finds) in kinds {
        let search = async |nth: usize| {
            let (typed, found) = (&typed[nth % typed.len()], office.search(&typed[nth % typed.len()]).await?);
            assert!(!finds || !found.policies.is_empty(), "{typed} finds nobody");
            Ok(())
        };
        milliseconds.insert(kind.into(), slowest(search).await?.into());
    }
    Ok(milliseconds.into())
}

/// Of the first pages in every order, under no filter and under each that the book offers.
async fn slowest_policy_page(office: &Office) -> Outcome<f64> {
    let (all, mut slowest) = (PolicyFilter::default, 0.0_f64);
    let counts = office.count_policies(&all()).await?;
    let mut filters = vec![all(), PolicyFilter { uncollectable: true, ..all() }];
    filters.extend(counts.standings.into_iter().map(|(it, _)| PolicyFilter { standing: Some(it), ..all() }));
    filters.extend(counts.products.into_iter().map(|(it, _)| PolicyFilter { product: Some(it), ..all() }));
    filters.extend(counts.rails.into_iter().map(|(it, _)| PolicyFilter { rail: Some(it), ..all() }));
    for filter in &filters {
        for sort in [PolicySort::Id, PolicySort::Holder, PolicySort::Premium] {
            for order in [false, true].map(|descending| PolicyOrder { sort, descending }) {
                let mut after = None;
                for _ in 0..POLICY_PAGES {
                    let start = Instant::now();
                    after = office.list_policies(filter, order, after.as_deref(), 100).await?.next;
                    slowest = slowest.max(start.elapsed().as_secs_f64());
                }
            }
        }
    }
    Ok(rounded(slowest * 1000.0))
}

/// Bills the run that is due, collects none of it, and times the views.
pub async fn look_at_an_open_run(rig: &Rig, now: &str, policies: usize) -> Outcome<Office> {
    rig.owed(now, &["pause", "premiums"])?;
    rig.owed(now, &["work", "--once"])?;
    let (office, open) = (rig.office(now).await?, Filter::open(PREMIUMS));
    assert_eq!(office.page(&open, Sort::default(), None, 1).await?.matching.count, policies as i64);

    let ids: Vec<PolicyId> = (0..LOOKS)
        .map(|nth| format!("P{:08}", 1 + nth * policies / LOOKS).parse())
        .collect::<Result<_, _>>()?;
    let period = now[..7].parse()?;
    // Seen from the far end, the smallest premiums lie behind all the others.
    let deep = office.page(&open, Sort::SmallestAmount, None, 200).await?.next;
    let milliseconds = json!({
        "overview": slowest(async |_| office.overview().await).await?,
        "firstPage": slowest(async |_| office.page(&open, Sort::default(), None, 100).await).await?,
        "deepPage": slowest(async |_| office.page(&open, Sort::LargestAmount, deep.as_ref(), 100).await).await?,
        "search": searches(&office, policies).await?,
        "policyList": slowest_policy_page(&office).await?,
        "policyCounts": slowest(async |_| office.count_policies(&PolicyFilter::default()).await).await?,
        "row": slowest(async |nth| office.case(&ids[nth].collection(period)).await).await?,
        "policyPage": slowest(async |nth| office.policy_page(&ids[nth]).await).await?,
    });
    let database = rig.database();
    println!(
        "{}",
        json!({ "benchmark": "console", "database": database, "openRows": policies, "slowestMilliseconds": milliseconds })
    );
    Ok(office)
}

pub async fn run(policies: usize, bulk: bool) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    rig.import(policies)?;
    let (office, database) = (look_at_an_open_run(&rig, RUN_IS_DUE, policies).await?, rig.database());
    if bulk {
        let (start, all) = (Instant::now(), Selection::Matching { filter: Filter::open(PREMIUMS) });
        let plan = office.plan_bulk(&all, Action::named("withdraw"), &|_, _| ()).await?;
        let planned = start.elapsed().as_secs_f64();
        let report = office.act_in_bulk(&plan, "Wrong rates", &|_, _| (), &Default::default()).await?;
        assert_eq!(report.done.count, policies as i64);
        let (plan, act) = (rounded(planned), rounded(start.elapsed().as_secs_f64() - planned));
        println!(
            "{}",
            json!({ "benchmark": "bulk", "database": database, "rows": policies, "planSeconds": plan, "actSeconds": act })
        );
    }
    office.close().await;
    rig.finish().await
}
