use crate::harness::{PROGRAM, in_checkout};
use std::{fs::read_to_string, process::Command};

#[test]
fn the_committed_bindings_match_the_commands() {
    let folder = tempfile::tempdir().unwrap();
    let fresh = folder.path().join("bindings.ts");
    assert!(Command::new(PROGRAM).arg("--export-bindings").arg(&fresh).status().unwrap().success());
    let committed = read_to_string(in_checkout("ui/src/bindings.ts")).unwrap();
    assert!(committed == read_to_string(fresh).unwrap(), "the bindings have drifted: run scripts/bindings");
}
