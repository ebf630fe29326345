//! Real banks' files are read as `expected.tsv` says.

use crate::reference;
use owed_core::rails::sepa::read::{read_path, rows::rows};
use std::collections::BTreeMap;

type Cells = BTreeMap<String, String>;

#[test]
fn every_sample_reads_as_expected() {
    let mut table =
        csv::ReaderBuilder::new().delimiter(b'\t').from_path(reference("rails/expected.tsv")).unwrap();
    let mut expected: BTreeMap<String, Vec<Cells>> = BTreeMap::new();
    for row in table.deserialize::<Cells>().map(Result::unwrap) {
        expected.entry(row["file"].clone()).or_default().push(row);
    }
    assert!(expected.len() >= 15);
    for (file, expected) in expected {
        let mut read: Vec<Cells> = Vec::new();
        read_path(&reference("rails/samples").join(&file), &mut |origin, item| {
            rows(origin, item, &mut |row| read.push(serde_json::from_value(serde_json::json!(row)).unwrap()));
        })
        .unwrap();
        read.iter().zip(&expected).for_each(|(read, expected)| assert_eq!(read, expected));
        assert_eq!(read.len(), expected.len(), "{file}");
    }
}
