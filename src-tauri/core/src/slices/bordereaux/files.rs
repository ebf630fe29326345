//! A bordereau as a workbook and a CSV file. Its lines are worked out again, and must come to what its run recorded.

use super::{
    BordereauRefusal,
    events::{BordereauEvent, Totals, cut_of},
    lines::{Line, LineKind, each_line},
};
use crate::{
    domain::SubjectIds,
    sheets::{TableWriter, Value},
};
use engine::{Error, Executor, Facts, Period, Readers, Result, Tag, off_thread};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

#[rustfmt::skip]
const HEADERS: [&str; 15] = [
    "reinsurer", "period", "policy", "product", "kind", "date", "currency", "gross", "share", "ceded", "commission",
    "due_to_reinsurer", "correction", "journal_entry", "text",
];

fn cells(line: &Line, period: Period) -> [Value<'_>; HEADERS.len()] {
    let due = if line.kind == LineKind::Claim {
        -line.ceded_cents
    } else {
        line.ceded_cents - line.commission_cents
    };
    [
        line.reinsurer.as_str().into(),
        period.to_string().into(),
        line.policy.as_str().into(),
        line.product.as_str().into(),
        <&str>::from(line.kind).into(),
        line.date.into(),
        line.currency.code().into(),
        line.money(line.gross_cents).into(),
        line.share.to_string().into(),
        line.money(line.ceded_cents).into(),
        line.money(line.commission_cents).into(),
        line.money(due).into(),
        line.is_a_correction.then_some("yes").into(),
        line.entry.into(),
        line.text.as_str().into(),
    ]
}

struct Draft {
    recorded: Totals,
    counted: Totals,
    tables: Vec<TableWriter>,
}

/// Writes these bordereaux of one month in one pass over the journal, and gives the files.
pub async fn write(
    executor: &Executor,
    period: Period,
    subjects: &[Tag],
    folder: &Path,
) -> Result<Vec<PathBuf>> {
    let recorded = |facts: &Facts| {
        let (before, cut) = (cut_of(facts, period.plus(-1)), cut_of(facts, period));
        let mut written = Vec::new();
        for stream in facts.streams(subjects.iter().cloned())? {
            if let Some((_, BordereauEvent::BordereauWritten { reinsurer, totals, .. })) =
                stream.of().next().transpose()?
            {
                written.push((stream.tag.id(), reinsurer.clone(), totals.clone()));
            }
        }
        Ok(((before?, cut?.ok_or(BordereauRefusal::BordereauxNotWritten(period))?), written))
    };
    let (cuts, written) = executor.view(recorded).await?;
    let (mut drafts, mut paths) = (BTreeMap::new(), Vec::new());
    for (name, reinsurer, recorded) in written {
        let own = ["xlsx", "csv"].map(|ending| folder.join(format!("{name}.{ending}")));
        let tables = own
            .iter()
            .map(|path| TableWriter::create_for(Readers::AsUsual, path, "Bordereau", &HEADERS))
            .collect::<Result<_>>()?;
        drafts.insert(reinsurer, Draft { recorded, counted: Totals::default(), tables });
        paths.extend(own);
    }
    let mut add = |line: Line| {
        let Some(draft) = drafts.get_mut(&line.reinsurer) else { return Ok(()) };
        draft.counted.count(&line);
        let cells = cells(&line, period);
        draft.tables.iter_mut().try_for_each(|table| table.row(&cells))
    };
    each_line(executor, cuts, &mut add).await?;
    if drafts.values().any(|draft| draft.counted != draft.recorded) {
        let differs = format!(
            "the journal no longer gives the bordereaux of {period} as they were; run a verification"
        );
        return Err(Error::broken("BordereauDiffers", differs));
    }
    off_thread(move || drafts.into_values().flat_map(|draft| draft.tables).try_for_each(TableWriter::finish))
        .await?;
    Ok(paths)
}
