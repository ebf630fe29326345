use super::*;
use std::io::Write;

pub(super) const STATEMENT: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<c:Document xmlns:c="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><c:BkToCstmrStmt><c:Stmt>
<c:Ntry><c:Amt Ccy="EUR"> 0088.5 </c:Amt><c:CdtDbtInd>DBIT</c:CdtDbtInd><c:Sts> <c:Cd>BOOK</c:Cd> </c:Sts><c:Novel/>
<c:NtryDtls><c:TxDtls><c:Refs><c:EndToEndId>Ä&amp;<![CDATA[<]]>&#66;</c:EndToEndId></c:Refs>
<c:RtrInf><c:Rsn><c:Prtry>X1</c:Prtry></c:Rsn></c:RtrInf></c:TxDtls></c:NtryDtls></c:Ntry>
</c:Stmt></c:BkToCstmrStmt></c:Document>"#;

const ROWS: [&str; 2] = ["camt.053.001.08 1  88.50 BOOK ", "camt.053.001.08 1.1 Ä&<B 88.50 BOOK X1"];

fn said(bytes: &[u8]) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    read_bytes("in.xml", bytes, &mut |origin, item| {
        rows::rows(origin, item, &mut |row| {
            let cells = [
                row.message_type,
                &row.position,
                row.end_to_end_id,
                &row.amount,
                row.status,
                row.reason_code,
            ];
            lines.push(cells.join(" "));
        })
    })?;
    Ok(lines)
}

fn refusal(bytes: impl AsRef<[u8]>) -> &'static str {
    let refusal = said(bytes.as_ref()).unwrap_err();
    assert!(refusal.message.contains("in.xml: "), "{refusal}");
    refusal.code
}

pub(super) fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn prefixes_entities_and_unknown_elements_make_no_difference() {
    assert_eq!(said(STATEMENT.as_bytes()).unwrap(), ROWS);
}

#[test]
fn an_envelope_makes_no_difference() {
    let wrapped = STATEMENT.replace("<c:Document", "<Envelope><AppHdr/><c:Document") + "</Envelope>";
    assert_eq!(said(wrapped.as_bytes()).unwrap(), ROWS);
}

#[test]
fn the_declared_encoding_is_followed() {
    for declared in ["ISO-8859-1\"", "windows-1252\" standalone=\"yes\""] {
        let latin = STATEMENT.replace("UTF-8\"", declared);
        assert_eq!(said(&encoding_rs::WINDOWS_1252.encode(&latin).0).unwrap(), ROWS);
    }
    assert_eq!(said(format!("\u{feff}{STATEMENT}").as_bytes()).unwrap(), ROWS);
    let wide = format!("\u{feff}{}", STATEMENT.replace("UTF-8", "UTF-16"));
    assert_eq!(said(&wide.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()).unwrap(), ROWS);
}

#[test]
fn a_declaration_of_any_length_is_survived() {
    for padding in 0..80 {
        let padded =
            STATEMENT.replace("UTF-8\"", &format!("ISO-8859-1\"{}", " ".repeat(padding))).replace('Ä', "A");
        assert!(said(padded.as_bytes()).is_ok() && said(format!("\u{feff}{padded}").as_bytes()).is_ok());
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for length in 0..STATEMENT.len() {
        let code = refusal(&STATEMENT.as_bytes()[..length]);
        assert!(matches!(code, "BankFileTruncated" | "BankFileBroken"), "{length}: {code}");
    }
    assert_eq!(refusal(&STATEMENT[..STATEMENT.len() - 13]), "BankFileTruncated");
}

#[test]
fn what_is_wrong_with_a_file_is_named() {
    assert_eq!(
        refusal(STATEMENT.replace("<c:Document", "<!DOCTYPE d [<!ENTITY a 'b'>]><c:Document")),
        "DoctypeRefused"
    );
    assert_eq!(refusal(STATEMENT.replace("</c:Refs>", "</c:Other>")), "BankFileBroken");
    assert_eq!(refusal(STATEMENT.replace("0088.5", "88,50")), "BankFileBroken");
    assert_eq!(refusal(STATEMENT.replace("DBIT", "")), "BankFileBroken");

    assert_eq!(refusal(STATEMENT.replace("BkToCstmrStmt", "CstmrDrctDbtInitn")), "NotABankFile");
    assert_eq!(refusal("policy_id,holder\nP1,Ada Example"), "NotABankFile");
    assert_eq!(refusal(b"%PDF-1.7\n\xff\xfe<<"), "NotABankFile");
}

#[test]
fn a_file_past_a_limit_is_refused() {
    for filling in ["x".repeat(2 << 20), "&amp;".repeat((1 << 20) + 9), "<a>".repeat(100)] {
        assert_eq!(refusal(STATEMENT.replace("<c:Novel/>", &filling)), "BankFileTooLarge");
    }
    let folder = tempfile::tempdir().unwrap();
    File::create(folder.path().join("huge.xml")).unwrap().set_len(BYTES_MAX + 1).unwrap();
    assert_eq!(
        read_path(&folder.path().join("huge.xml"), &mut |_, _| {}).unwrap_err().code,
        "BankFileTooLarge"
    );
}

#[test]
fn a_zip_gives_its_bank_files_and_passes_over_the_rest() {
    let file = STATEMENT.as_bytes();
    let zip =
        zipped(&[("a.xml", file), ("__MACOSX/._a.xml", b"\0"), ("a.pdf", b"%PDF"), ("day/b.C53", file)]);
    assert_eq!(said(&zip).unwrap(), [ROWS, ROWS].concat());
    assert_eq!(read_bytes("in.zip", &zip, &mut |_, _| {}).unwrap().members_skipped, 1);
}

#[test]
fn one_bad_member_refuses_the_zip() {
    let file = STATEMENT.as_bytes();
    assert_eq!(refusal(zipped(&[("a.xml", file), ("b.xml", &file[..200])])), "BankFileTruncated");
    assert_eq!(refusal(zipped(&[("a.xml", file), ("b.zip", &zipped(&[("a.xml", file)]))])), "BankFileBroken");
    assert_eq!(refusal(zipped(&[("a.pdf", b"%PDF")])), "NotABankFile");
    assert_eq!(refusal(&zipped(&[("a.xml", file)])[..99]), "BankFileBroken");
}
