//! What the window and the command line ask of bordereaux.

use super::{
    BordereauRefusal,
    events::{Cut, bordereau_subject, cut_of, treaties_now},
    files,
    lines::{Line, each_line},
    run::cut_now,
};
use crate::{
    slice::{Office, Operation},
    slices::bank_files::folders,
};
use engine::{Date, Facts, Period, Result, Tag};
use serde::Serialize;
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct TreatyView {
    pub product: String,
    pub reinsurer: String,
    pub share: String,
    pub commission: String,
    pub from: Date,
    pub until: Option<Date>,
}

impl Office {
    pub async fn treaties(&self) -> Result<Vec<TreatyView>> {
        self.allow(Operation::See)?;
        let treaties = self.executor.view(treaties_now).await?;
        let views = treaties.all().cloned().map(|it| TreatyView {
            share: it.share.to_string(),
            commission: it.commission.to_string(),
            product: it.product,
            reinsurer: it.reinsurer,
            from: it.from,
            until: it.until,
        });
        Ok(views.collect())
    }

    /// Hands over a month's lines, the retained and unmapped ones too. Says whether its run has fixed them; if not,
    /// they are what the month holds so far.
    pub async fn bordereau_lines(&self, period: Period, take: &mut (dyn FnMut(Line) + Send)) -> Result<bool> {
        self.allow(Operation::SeeReports)?;
        let recorded = |facts: &Facts| {
            let (before, own) = (cut_of(facts, period.plus(-1)), cut_of(facts, period));
            Ok((before?, own?))
        };
        let (before, own) = self.executor.view(recorded).await?;
        let now = cut_now(self, period).await?;
        let cuts = match own {
            Some(own) => (before, own),
            None => (before.or(Some(Cut { period: period.plus(-1), ..now })), now),
        };
        let mut take = |line| {
            take(line);
            Ok(())
        };
        each_line(&self.executor, cuts, &mut take).await.map(|()| own.is_some())
    }

    /// Writes each reinsurer's files of a month into a folder, which is made if need be, for a person to send.
    pub async fn save_bordereaux(&self, period: Period, folder: &Path) -> Result<Vec<PathBuf>> {
        self.allow(Operation::SeeReports)?;
        let treaties = self.executor.view(treaties_now).await?;
        let subjects: BTreeSet<Tag> =
            treaties.all().map(|it| bordereau_subject(period, &it.reinsurer)).collect();
        self.keep_journal(&|_, _| ()).await?;
        if self.executor.view(|facts| cut_of(facts, period)).await?.is_some() {
            folders::create(folder)?;
        }
        let paths = files::write(&self.executor, period, &Vec::from_iter(subjects), folder).await?;
        if paths.is_empty() { Err(BordereauRefusal::NothingCeded(period).into()) } else { Ok(paths) }
    }
}
