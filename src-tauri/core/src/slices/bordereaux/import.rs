//! Treaties as the rows of a file. A row is known by its product, reinsurer and first day, and no import removes one.

use super::{
    BordereauRefusal,
    events::{BordereauEvent, treaties_now, treaties_subject},
    products, run,
    treaties::{RETAINED, Share, Treaties, Treaty, UNMAPPED, slug},
};
use crate::{
    domain::PolicyFacts,
    sheets::{Column, Holds, ImportOptions, ImportOutcome, Layout, ReadOptions, Registered, Row, RowFault},
    slice::{IntakeReport, Office},
};
use engine::{Decision, Facts, Family, Period, Result, day_in_words, plausible_day};
use std::path::Path;

const KIND: &str = "treaties";

const PRODUCT: usize = 0;
const REINSURER: usize = 1;
const SHARE: usize = 2;
const FROM: usize = 3;
const UNTIL: usize = 4;
const COMMISSION: usize = 5;

struct TreatyRow {
    id: String,
    line: u32,
    treaty: Treaty,
}

impl Registered for TreatyRow {
    const COLUMNS: &'static [Column] = &[
        Column::required(
            "product",
            Holds::Text,
            "productname productcode lineofbusiness produkt sparte produit",
        ),
        Column::required(
            "reinsurer",
            Holds::Text,
            "ruckversicherer rueckversicherer reassureur herverzekeraar",
        ),
        Column::required("share_percent", Holds::Text, "share quota quotashare cession anteil quote aandeel"),
        Column::required(
            "from",
            Holds::Date,
            "start startdate validfrom effectivefrom inception von beginn debut vanaf",
        ),
        Column::optional(
            "until",
            Holds::Date,
            "to end enddate validto validuntil expiry expirydate bis ende fin tot",
        ),
        Column::optional("commission_percent", Holds::Text, "commission cedingcommission provision provisie"),
    ];

    fn read(row: &Row<'_>) -> Result<Self, Vec<RowFault>> {
        let treaty = treaty(row).map_err(|fault| vec![fault])?;
        let id = format!("{}, {}, {}", treaty.product, slug(&treaty.reinsurer), treaty.from);
        Ok(Self { id, line: row.line(), treaty })
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn line(&self) -> u32 {
        self.line
    }

    fn repeats(&self, other: &Self) -> bool {
        self.treaty == other.treaty
    }
}

fn treaty(row: &Row<'_>) -> Result<Treaty, RowFault> {
    let (product, named) = (row.required(PRODUCT)?, row.required::<String>(REINSURER)?);
    let reinsurer = match slug(&named).as_str() {
        RETAINED => RETAINED.into(),
        key if key.is_empty() || key == UNMAPPED || key.len() > 100 => {
            return Err(row.fault(REINSURER, "must be a name of up to 100 letters, or the word retained"));
        }
        _ => named,
    };
    let share = row.parsed(SHARE, str::parse::<Share>)?;
    let share = if reinsurer == RETAINED { share.unwrap_or_default() } else { row.needed(SHARE, share)? };
    let from = plausible_day(row.needed(FROM, row.date(FROM)?)?).map_err(|cause| row.fault(FROM, cause))?;
    let until = row.date(UNTIL)?;
    if until.is_some_and(|until| until < from) {
        return Err(row.fault(UNTIL, format!("it would end before it begins on {}", day_in_words(from))));
    }
    let commission = row.parsed(COMMISSION, str::parse)?.unwrap_or_default();
    Ok(Treaty { product, reinsurer, share, commission, from, until })
}

/// The treaties with these rows, the rows that are news, and how many of those are new.
fn merged(known: &Treaties, rows: &[TreatyRow]) -> (Treaties, Vec<Treaty>, usize) {
    let (mut all, mut news, mut new) = (known.clone(), Vec::new(), 0);
    for TreatyRow { treaty, .. } in rows {
        let terms = |it: &Treaty| (it.share, it.commission, it.until);
        let before = all.insert(treaty.clone());
        new += usize::from(before.is_none());
        news.extend(before.is_none_or(|before| terms(&before) != terms(treaty)).then(|| treaty.clone()));
    }
    (all, news, new)
}

fn overshared(all: &Treaties, row: &TreatyRow) -> Option<String> {
    let (day, sum) = all.overshared(&row.treaty.product)?;
    let (product, day) = (&row.treaty.product, day_in_words(day));
    Some(format!("the shares of {product} would come to {sum} on {day}; lower one, or end one with until"))
}

fn record(facts: &Facts, known: &Treaties, rows: &[TreatyRow]) -> Result<Decision> {
    if treaties_now(facts)? != *known {
        return Err(BordereauRefusal::TreatiesChanged.into());
    }
    let (all, treaties, _) = merged(known, rows);
    let Some(first_day) = all.first_day.filter(|_| !treaties.is_empty()) else { return Decision::nothing() };
    let mut events = vec![BordereauEvent::TreatiesImported { treaties }.on(&treaties_subject())];
    if known.first_day.is_none() {
        // A treaty may be years older than anything that Owed has billed.
        let this_month = Period::of(facts.today());
        let first_billed =
            facts.schedule()?.started().next().map_or(this_month, |first| first.min(this_month));
        events.push(run::schedule(facts, Period::of(first_day).max(first_billed)));
    }
    Decision::record(events.into_iter().chain(products::now_mapped(facts, &all)?))
}

impl Office {
    pub async fn treaties_layout(&self, path: &Path, options: &ReadOptions) -> Result<Layout> {
        self.layout_of(KIND, TreatyRow::COLUMNS, path, options).await
    }

    pub async fn import_treaties(&self, path: &Path, options: &ImportOptions) -> Result<IntakeReport> {
        let mut file = self.read_to_import::<TreatyRow>(KIND, path, options).await?;
        let known = self.executor.view(treaties_now).await?;
        let (all, ..) = merged(&known, &file.entries);
        let fault = |row: &TreatyRow| {
            Some(RowFault::new(row.line, TreatyRow::COLUMNS[SHARE].name, overshared(&all, row)?))
        };
        file.refuse(file.entries.iter().filter_map(fault).collect());

        let (_, news, new) = merged(&known, &file.entries);
        let digest = file.shown.take().map(|mut shown| {
            shown.note(&(&news, new, &file.refused));
            shown.confirm(options)
        });
        let (digest, outcome) = (digest.transpose()?, options.outcome(&file.refused));
        if outcome == ImportOutcome::Imported {
            self.executor.execute(|facts: &Facts| record(facts, &known, &file.entries)).await?;
            self.remember_matchings(KIND, &file.layout).await?;
        }
        let (changed, unchanged) = (news.len() - new, file.entries.len() - news.len());
        Ok(IntakeReport {
            outcome,
            new,
            changed,
            closed: 0,
            unchanged,
            refused: file.refused,
            layout: file.layout,
            digest,
        })
    }
}
