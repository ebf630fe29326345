//! Whether the store can be written, keeps time, was restored and awaits recovery, and is being backed up.

use super::{Concern, ConcernCode::*, Place, Signs};
use crate::slices::recovery::Recovery;
use engine::{BACKUP_HEARTBEAT, Context, Error, time_in_words};

impl Concern {
    pub fn unwritable(cause: &Error) -> Self {
        Self::new(StoreUnwritable, "", format!("This machine cannot write to the store: {}.", cause.message))
    }
}

pub(super) fn examine(context: &Context, signs: Signs, concerns: &mut Vec<Concern>) {
    concerns.extend(signs.failure_to_write.map(Concern::unwritable));
    let mut failures =
        signs.latest_workers.iter().flat_map(|it| it.failures.iter().map(move |failure| (it, failure)));
    concerns.extend(failures.find(|(_, failure)| failure.automation.is_none()).map(|(worker, failure)| {
        Concern::new(
            MachineFailing,
            "",
            format!("The worker on {} can send nothing: {}.", worker.host, failure.why),
        )
    }));
    concerns.extend(signs.recorded_ahead.map(|at| {
        let text = format!(
            "The store has entries from {}, which is still to come, and work may be waiting for that time. Check the clock of the machine that keeps the store.",
            time_in_words(context.settings.zone, at)
        );
        Concern::new(ClockWentBack, "", text)
    }));
    let text = match Recovery::of(context, signs.heartbeats) {
        _ if signs.gone_back => Some(
            "The store is older than this machine last saw it. A worker will pause it and ask the rails what happened."
                .into(),
        ),
        Some(recovery) => Some(format!(
            "The store has gone back to {}, and sends nothing until an admin resumes it.",
            time_in_words(context.settings.zone, recovery.restored_to)
        )),
        None => None,
    };
    concerns.extend(text.map(|text| Concern::new(StoreWentBack, "", text).at(Place::Recovery)));
    let failure =
        signs.heartbeat(BACKUP_HEARTBEAT).filter(|heartbeat| !heartbeat.detail.is_empty() && !context.team);
    concerns.extend(failure.map(|heartbeat| {
        Concern::new(BackupFailing, "", format!("The daily backup failed: {}.", heartbeat.detail))
    }));
}
