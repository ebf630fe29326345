//! The demo's treaties know every product but Pet, and its bordereaux are sent before they are late.

use super::BORDEREAUX;
use crate::slice::{Action, demo::Stage};
use engine::{
    Error, Result,
    store::{Filter, Sort},
};

pub async fn import_treaties(stage: &Stage<'_>) -> Result<()> {
    let from = stage.overdue.plus(-3).day(1);
    let rows = [
        "Home,Example Re,40,25",
        "Motor,Example Re,30,20",
        "Motor,Muster Rück,20,22.5",
        "Life,retained,100,",
        "Travel,retained,100,",
    ];
    let text = rows
        .iter()
        .fold("product,reinsurer,share_percent,commission_percent,from\n".to_string(), |all, row| {
            format!("{all}{row},{from}\n")
        });
    let path = stage.admin.options.machine.data_dir().join("treaties.csv");
    std::fs::write(&path, text).map_err(|cause| Error::file(&path, cause))?;
    stage.admin.import_treaties(&path, &Default::default()).await.map(drop)
}

pub async fn send_them(stage: &Stage<'_>) -> Result<()> {
    let store = stage.admin.store();
    let late =
        Filter { late: Some(true), ..Filter::open(BORDEREAUX) }.choose(&store.totals().await?, stage.now);
    for row in store.page(&late, Sort::default(), None, 100).await? {
        if row.subject.kind() == "bordereau" {
            stage.act(&stage.supervisor, &row.subject, Action::named("mark-sent"), "").await?;
        }
    }
    Ok(())
}
