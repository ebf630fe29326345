//! Stopped payment methods. Their rules lie with the transfers that they stop, in `payments/methods`.

use crate::{
    payments::methods::{PAYMENT_METHODS, STOPPED_METHODS, StopEvent},
    slice::Slice,
};
use engine::Events;
pub static SLICE: Slice = Slice {
    events: &[Events::of::<StopEvent>()],
    reactions: &[PAYMENT_METHODS],
    vetoes: STOPPED_METHODS,
    causes: crate::payments::CAUSES,
    ..Slice::NOTHING
};
