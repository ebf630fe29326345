//! The core against real databases and sockets.

mod rails;
