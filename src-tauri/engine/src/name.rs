//! Short names that the application declares as constants: those of lists, automations and rails.

use crate::Result;

/// The most bytes that such a name may have.
pub const NAME_BYTES_MAX: usize = 24;

/// Declares a name that can be a constant, be matched on and be copied freely, and that is stored as its text.
macro_rules! name {
    ($(#[$meta:meta])* $type:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, specta::Type)]
        #[specta(type = String)]
        pub struct $type([u8; $crate::name::NAME_BYTES_MAX]);

        impl $type {
            pub const fn new(name: &str) -> Self {
                let mut bytes = [0; $crate::name::NAME_BYTES_MAX];
                bytes.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
                Self(bytes)
            }

            pub fn as_str(&self) -> &str {
                str::from_utf8(&self.0).expect("it was made from a text").trim_end_matches('\0')
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }

        /// This reads a stored name. It does not say that the application declares it.
        impl std::str::FromStr for $type {
            type Err = $crate::error::Invalid;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let fits = text.len() <= $crate::name::NAME_BYTES_MAX;
                fits.then(|| Self::new(text)).ok_or_else(|| Self::Err::InvalidText("the name is too long".into()))
            }
        }

        $crate::tag::serde_as_text!($type);
    };
}

name!(
    /// A way for money to move. Each rail declares its own name.
    RailName
);

name!(
    /// A todo list.
    List
);

name!(
    /// Work that goes on by itself, and that an admin can pause.
    Automation
);

name!(
    /// Anything else that an application declares, such as a line of a report.
    Name
);
