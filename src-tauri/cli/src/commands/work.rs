use crate::{
    call::{Call, stop_signal},
    output::{Progress, table},
};
use owed_core::{
    engine::{Error, Result},
    views::lists::WorkSummary,
};
use tokio::net::TcpListener;

#[derive(clap::Args)]
pub struct Work {
    /// Work until nothing more is due, then exit
    #[arg(long)]
    once: bool,
    /// Also serve webhooks, /healthz and /metrics here, such as 127.0.0.1:8080
    #[arg(long, value_name = "ADDRESS", conflicts_with = "once")]
    listen: Option<String>,
}

impl Work {
    pub async fn run(self, call: &Call) -> Result<()> {
        let (office, worker) = match call.office().await.and_then(|it| Ok((it, it.worker()?))) {
            Ok(opened) => opened,
            Err(error) => {
                call.options()?.alert_to(&error).await.unwrap_or_else(nobody_told);
                return Err(error);
            }
        };
        let (stop, mut alerter) = (stop_signal()?, office.alerter().await?);
        if self.once {
            let before = office.standing().await?;
            let how_far = async || {
                let now = office.standing().await?;
                let done = now.collected.count - before.collected.count;
                Ok((done, done + now.not_collected.count))
            };
            let worked = Progress::new("Collecting").following(worker.once(&stop), how_far).await;
            alerter.once().await.unwrap_or_else(nobody_told);
            worked?;
            let warnings = super::dashboard::warnings(&office.health().await?.concerns);
            return call.answer(&office.standing().await?.since(&before), |standing| {
                [Some(in_words(standing)), warnings].into_iter().flatten().collect::<Vec<_>>().join("\n\n")
            });
        }
        let Some(address) = self.listen else {
            tracing::info!("working");
            tokio::join!(worker.until(&stop), alerter.until(&stop));
            return Ok(());
        };
        let unusable = |cause| Error::unavailable("ListenerFailed", format!("{address}: {cause}"));
        let listener = TcpListener::bind(&address).await.map_err(unusable)?;
        tracing::info!("working, and listening on {}", listener.local_addr().map_err(unusable)?);
        let serving = async {
            let _stop_working_too = stop.clone().drop_guard();
            office.serve(listener, &stop).await
        };
        tokio::join!(serving, worker.until(&stop), alerter.until(&stop)).0
    }
}

fn nobody_told(error: Error) {
    tracing::warn!(%error, "nobody could be told");
}

fn in_words(standing: &WorkSummary) -> String {
    let rows = [
        ("premiums collected", &standing.collected),
        ("payouts paid", &standing.paid_out),
        ("premiums not collected yet", &standing.not_collected),
        ("cases for a person", &standing.needs_attention),
    ];
    table(
        &["", ">count", ">total"],
        rows.map(|(what, sum)| vec![what.into(), sum.count.to_string(), sum.amounts()]),
    )
}
