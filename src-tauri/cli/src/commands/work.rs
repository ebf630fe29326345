//! `owed work`

use crate::{
    call::{Call, stop_signal},
    output::{Progress, table},
};
use owed_core::{
    domain::{
        error::{Error, Result},
        money::{Money, Tally},
    },
    office::Office,
    slices::lists::{Filter, tally},
    store::{Lane, List, State},
};
use serde::Serialize;
use tokio::net::TcpListener;

#[derive(clap::Args)]
pub struct Work {
    /// Work until nothing more is due, then exit
    #[arg(long)]
    once: bool,
    /// Also serve webhooks and /healthz here, such as 127.0.0.1:8080
    #[arg(long, value_name = "ADDRESS", conflicts_with = "once")]
    listen: Option<String>,
}

impl Work {
    pub async fn run(self, call: &Call) -> Result<()> {
        let (office, stop) = (call.office().await?, stop_signal()?);
        let (worker, mut lookout) = (office.worker()?, office.lookout().await?);
        if self.once {
            let before = Standing::of(office).await?;
            let how_far = async || {
                let now = Standing::of(office).await?;
                let done = now.collected.count - before.collected.count;
                Ok((done, done + now.not_collected.count))
            };
            let worked = Progress::new("Collecting").following(worker.once(&stop), how_far).await;
            lookout.once().await.unwrap_or_else(|error| tracing::warn!(%error, "nobody could be told"));
            worked?;
            let warnings = super::dashboard::warnings(&office.health().await?.concerns);
            return call.answer(&Standing::of(office).await?.since(&before), |standing| {
                [Some(standing.in_words()), warnings].into_iter().flatten().collect::<Vec<_>>().join("\n\n")
            });
        }
        let Some(address) = self.listen else {
            tracing::info!("working");
            tokio::join!(worker.until(&stop), lookout.until(&stop));
            return Ok(());
        };
        let unusable = |cause| Error::unavailable("ListenerFailed", format!("{address}: {cause}"));
        let listener = TcpListener::bind(&address).await.map_err(unusable)?;
        tracing::info!("working, and listening on {}", listener.local_addr().map_err(unusable)?);
        let serving = async {
            let _stop_working_too = stop.clone().drop_guard();
            office.serve(listener, &stop).await
        };
        tokio::join!(serving, worker.until(&stop), lookout.until(&stop)).0
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Standing {
    collected: Tally,
    paid_out: Tally,
    not_collected: Tally,
    needs_attention: Tally,
}

impl Standing {
    async fn of(office: &Office) -> Result<Self> {
        let (totals, now) = (office.store().totals().await?, office.session().await?.now);
        let sum = |filter: Filter| tally(&filter.choose(&totals, now));
        let paid =
            |list| sum(Filter { lane: Some(Lane::Closed), states: vec![State::Paid], ..Filter::open(list) });
        Ok(Self {
            collected: paid(List::Premiums),
            paid_out: paid(List::Payouts),
            not_collected: sum(Filter::open(List::Premiums)),
            needs_attention: sum(Filter::cases()),
        })
    }

    /// What has moved since then, and what is open now.
    fn since(mut self, before: &Self) -> Self {
        for (now, then) in [(&mut self.collected, &before.collected), (&mut self.paid_out, &before.paid_out)]
        {
            now.count -= then.count;
            then.totals.iter().for_each(|total| now.add(0, Money::new(-total.cents, total.currency)));
        }
        self
    }

    fn in_words(&self) -> String {
        let rows = [
            ("premiums collected", &self.collected),
            ("payouts paid", &self.paid_out),
            ("premiums not collected yet", &self.not_collected),
            ("cases for a person", &self.needs_attention),
        ];
        table(
            &["", ">count", ">total"],
            rows.map(|(what, sum)| vec![what.into(), sum.count.to_string(), sum.amounts()]),
        )
    }
}
