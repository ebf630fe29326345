//! The outside world. Its vocabulary stops here.
