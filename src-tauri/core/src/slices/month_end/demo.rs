//! The last month is left for the visitor to close.

use crate::slice::demo::Stage;
use engine::{Period, Result};

pub async fn close_the_older_months(stage: &Stage<'_>) -> Result<()> {
    stage.supervisor.close_month(Period::of(stage.today).plus(-2), None, true).await.map(drop)
}
