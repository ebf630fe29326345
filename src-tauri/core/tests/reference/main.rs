//! Checks against schemas and sample files that belong to others and so lie outside the repository, in the
//! folder that `OWED_REFERENCE_DIR` names.

mod receipts;
mod sanctions;
mod sepa_samples;
mod sepa_schemas;
mod stripe_samples;

use std::path::PathBuf;

/// A path below the reference folder, such as `rails/expected.tsv`.
fn reference(path: &str) -> PathBuf {
    let folder =
        std::env::var_os("OWED_REFERENCE_DIR").expect("OWED_REFERENCE_DIR names the reference folder");
    PathBuf::from(folder).join(path)
}
