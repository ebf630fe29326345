//! Whether the store was restored and awaits recovery, and whether it is being backed up.

use super::{Concern, ConcernCode::*, Place, Signs};
use crate::slices::recovery::Recovery;
use engine::{BACKUP_HEARTBEAT, Context, time_in_words};

pub(super) fn examine(context: &Context, signs: Signs, concerns: &mut Vec<Concern>) {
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
