//! Indexing every premium of a book by one import, and opening an account with years of history.

use crate::rig::{Outcome, RUN_IS_DUE, Rig, rounded};
use std::{fmt::Write, time::Instant};

const IN_JANUARY: &str = "2027-01-10T12:00:00Z";

pub async fn indexing(policies: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    rig.tell("import", policies, &rig.import(policies)?);
    rig.tell("run", policies, &rig.owed(RUN_IS_DUE, &["work", "--once"])?);
    let book = std::fs::read_to_string(rig.folder.path().join("book.csv"))?;
    for (step, percent, from) in [("index ahead", 3, "2027-02-01"), ("index backdated", 5, "2027-01-01")] {
        let path = rig.folder.path().join("indexed.csv");
        std::fs::write(&path, indexed(&book, percent, from)?)?;
        let import = rig.owed(IN_JANUARY, &["policies", "import", &path.display().to_string(), "--json"])?;
        assert_eq!(import.json()?["changed"], policies, "premiums changed");
        rig.tell(step, policies, &import);
    }
    rig.tell("report", policies, &rig.owed(IN_JANUARY, &["report", "2027-01"])?);
    rig.finish().await
}

/// The whole book again, with every premium higher from a day on.
fn indexed(book: &str, percent: i64, from: &str) -> Outcome<String> {
    let mut lines = book.lines();
    let mut text = format!("{},effective_from\n", lines.next().unwrap_or_default());
    for line in lines {
        let [id, holder, premium, rest] = line.splitn(4, ',').collect::<Vec<_>>()[..] else { continue };
        let cents = premium.replace('.', "").parse::<i64>()? * (100 + percent) / 100;
        writeln!(text, "{id},{holder},{}.{:02},{rest},{from}", cents / 100, cents % 100)?;
    }
    Ok(text)
}

pub async fn history(policies: usize, years: usize) -> Outcome {
    let (rig, mut now) = (Rig::new(Vec::new()).await?, String::new());
    rig.import(policies)?;
    for month in 0..12 * years {
        now = format!("{}-{:02}-01T06:00:00Z", 2027 + month / 12, 1 + month % 12);
        rig.owed(&now, &["work", "--once"])?;
    }
    rig.tell("owed account", policies, &rig.owed(&now, &["account", "P00000001"])?);
    let (office, mut slowest) = (rig.office(&now).await?, 0_f64);
    for number in (1..=policies).step_by(policies.div_ceil(20)) {
        let (policy, start) = (format!("P{number:08}").parse()?, Instant::now());
        let account = office.account(&policy, None).await?;
        slowest = slowest.max(start.elapsed().as_secs_f64());
        assert_eq!((account.lines.len(), account.balance_cents), (24 * years, 0));
    }
    let line = serde_json::json!({
        "benchmark": "slowest account", "database": rig.database(), "years": years, "seconds": rounded(slowest),
    });
    println!("{line}");
    office.close().await;
    rig.finish().await
}
