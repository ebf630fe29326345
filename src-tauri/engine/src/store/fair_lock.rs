//! SQLite has no queue for its write lock, so a process in a run would keep it from all others. Whoever waits for
//! that lock holds one on a file beside the store, which the process that has just committed must get first.

use std::{
    fs::{File, TryLockError},
    path::Path,
    time::Duration,
};

const TRIES: u32 = 500;

/// Takes the lock file. It only makes turns fair, so after about a second the writer goes on without it.
pub(super) async fn pass(store_file: &Path) -> Option<File> {
    let file =
        File::options().create(true).append(true).read(true).open(store_file.with_extension("turn")).ok()?;
    for _ in 0..TRIES {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(1)).await,
            locked => return locked.ok().map(|()| file),
        }
    }
    None
}
