//! Work on a large batch, which keeps a thread busy for milliseconds.

use tokio::runtime::{Handle, RuntimeFlavor};

/// From this many decisions on, a batch is large.
pub(crate) const BULK: usize = 256;

/// Does the work in place, and for a large batch lets another thread take over this one's other tasks. Otherwise nobody
/// may be watching the sockets, and whoever holds the write lock would not hear the database's answer.
pub(crate) fn work_on<T>(decisions: usize, work: impl FnOnce() -> T) -> T {
    match decisions >= BULK && Handle::current().runtime_flavor() == RuntimeFlavor::MultiThread {
        true => tokio::task::block_in_place(work),
        false => work(),
    }
}
