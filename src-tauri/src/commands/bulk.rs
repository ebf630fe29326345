//! One act on many rows: first a plan, which stays here while a person confirms it.

use crate::host::Host;
use owed_core::{
    engine::{Error, Result},
    office::{BulkPlan, BulkReport, Selection},
    slice::Action,
};
use serde::Serialize;
use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};
use tauri::State;
use tokio::sync::Mutex;

static PLANS_MADE: AtomicU32 = AtomicU32::new(0);
static LATEST: Mutex<Option<(u32, Arc<BulkPlan>)>> = Mutex::const_new(None);

#[derive(Serialize, specta::Type)]
pub struct Planned {
    /// Names the plan, so that a confirmation can never apply to another.
    id: u32,
    report: BulkReport,
}

#[tauri::command]
#[specta::specta]
pub async fn plan_bulk(host: State<'_, Host>, selection: Selection, action: Action) -> Result<Planned> {
    let id = PLANS_MADE.fetch_add(1, Ordering::Relaxed);
    let plan = host.office()?.plan_bulk(&selection, action, &host.progress()).await?;
    let report = plan.report.clone();
    let mut latest = LATEST.lock().await;
    if latest.as_ref().is_none_or(|(other, _)| *other < id) {
        *latest = Some((id, plan.into()));
    }
    Ok(Planned { id, report })
}

#[tauri::command]
#[specta::specta]
pub async fn act_in_bulk(host: State<'_, Host>, plan: u32, reason: String) -> Result<BulkReport> {
    let kept = LATEST.lock().await.clone().filter(|(id, _)| *id == plan);
    let (_, plan) = kept.ok_or_else(|| Error::unavailable("PlanGone", "select the rows again"))?;
    host.office()?.act_in_bulk(&plan, &reason, &host.progress(), &Default::default()).await
}
