//! Names the formats that banks also export and Owed does not read, so that a person knows what to ask the bank for.

use std::{fs::File, io::Read, path::Path};

const BYTES_LOOKED_AT: u64 = 4096;

pub fn other_format(path: &Path) -> Option<&'static str> {
    let mut start = Vec::new();
    File::open(path).ok()?.take(BYTES_LOOKED_AT).read_to_end(&mut start).ok()?;
    let text = String::from_utf8_lossy(&start);
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let has = |part: &str| text.contains(part);
    Some(match () {
        _ if text.starts_with("%PDF") => "PDF",
        _ if text.starts_with("PK") => {
            if has("[Content_Types].xml") || has("xl/") {
                "xlsx"
            } else {
                "zip"
            }
        }
        _ if has("OFXHEADER") || has("<OFX>") => "OFX",
        _ if text.starts_with('<') => {
            ["pain.001", "pain.008"].into_iter().find(|name| has(name)).unwrap_or("XML")
        }
        _ if has(":20:") && has(":34F:") => "MT942",
        _ if has(":20:") && has(":25:") => "MT940",
        _ if text.starts_with("01,") && has("\n02,") => "BAI2",
        _ if text.starts_with("00000") && text.lines().next()?.len() == 128 => "CODA",
        _ if text.lines().next()?.contains([',', ';', '\t']) => "CSV",
        _ => return None,
    })
}
