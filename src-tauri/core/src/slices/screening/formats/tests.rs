use super::{Edition, read_lists};
use crate::sheets::tests::file;
use engine::Result;

const EU: &str = r#"<?xml version="1.0"?><export generationDate="2027-01-02T10:00:00+01:00">
  <sanctionEntity logicalId="1">
    <nameAlias wholeName="Karim Mithal" strong="true"/>
    <nameAlias wholeName="" firstName="Karim" lastName="O&apos;Sample" strong="true"/>
    <nameAlias wholeName="The Baker" strong="true"><remark>low qaulity alias</remark></nameAlias>
    <nameAlias wholeName="Abu Example" strong="false"/>
    <birthdate calendarType="ISLAMIC" year="1390"/>
  </sanctionEntity>
  <sanctionEntity logicalId="2"><nameAlias wholeName="Ida Range"/><birthdate yearRangeFrom="1960" yearRangeTo="1965"/></sanctionEntity>
  <sanctionEntity logicalId="3" delistingDate="2026-12-01"><nameAlias wholeName="Gone Example"/></sanctionEntity>
</export>"#;

const UN: &str = "<CONSOLIDATED_LIST dateGenerated='2027-01-02T00:00:00Z'><INDIVIDUALS><INDIVIDUAL>
  <REFERENCE_NUMBER>XXi.001</REFERENCE_NUMBER><FIRST_NAME>KARIM</FIRST_NAME><SECOND_NAME>MITHAL</SECOND_NAME>
  <INDIVIDUAL_ALIAS><QUALITY>Good</QUALITY><ALIAS_NAME>Kerim Misal; Sample &amp; Son (a firm)</ALIAS_NAME></INDIVIDUAL_ALIAS>
  <INDIVIDUAL_ALIAS><QUALITY>Low</QUALITY><ALIAS_NAME>The Baker</ALIAS_NAME></INDIVIDUAL_ALIAS>
  <INDIVIDUAL_DATE_OF_BIRTH><TYPE_OF_DATE>APPROXIMATELY</TYPE_OF_DATE><YEAR>1970</YEAR></INDIVIDUAL_DATE_OF_BIRTH>
  </INDIVIDUAL></INDIVIDUALS></CONSOLIDATED_LIST>";

const SDN: &str = "7,\"MITHAL, Karim\",\"individual\",\"X\",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,\
                   \"DOB 02 Jan 1970; alt. DOB 1980 to 1982; a.k.a. 'BAKER'.\"\r\n\u{1a}";
const ALT: &str = "7,1,\"aka\",\"MISAL, Kerim\",-0- \r\n\u{1a}";

fn read(texts: &[&str]) -> Result<Vec<Edition>> {
    let files: Vec<_> = texts.iter().map(file).collect();
    read_lists(&files.iter().map(|file| file.path().into()).collect::<Vec<_>>(), &Default::default())
}

/// Each entry's id, names and weak names, and those of the years 1950, 1960 … 1990 in which it may be born.
fn entries(texts: &[&str]) -> Vec<String> {
    let entries = read(texts).unwrap().into_iter().flat_map(|edition| edition.entries);
    let in_words = |it: super::Entry| {
        let fits = |year: &i32| it.may_be_born_on(engine::Date::from_ymd_opt(*year, 6, 1));
        let years: Vec<i32> = (1950..2000).step_by(10).filter(fits).collect();
        format!("{}: {} / {} / {years:?}", it.id, it.names.join("; "), it.weak_names.join("; "))
    };
    entries.map(in_words).collect()
}

#[test]
fn each_format_gives_names_weak_names_and_years_of_birth() {
    let of_the_eu = [
        "1: Karim Mithal; Karim O'Sample / Abu Example; The Baker / [1970, 1980, 1990]",
        "2: Ida Range /  / [1960]",
    ];
    assert_eq!(entries(&[EU]), of_the_eu);
    let names = "KARIM MITHAL; Kerim Misal; Sample & Son; Sample & Son (a firm)";
    assert_eq!(entries(&[UN]), [format!("XXi.001: {names} / The Baker / [1970]")]);
    assert_eq!(entries(&[ALT, SDN]), ["7: MISAL, Kerim; MITHAL, Karim / BAKER / [1970, 1980]"]);
    let csv = "\u{feff}fileGenerationDate;Entity_LogicalId;NameAlias_WholeName;BirthDate_Year\n\
               02/01/2027;9;\"Sample; Ltd\";\n02/01/2027;9;;1950\n";
    assert_eq!(entries(&[csv]), ["9: Sample; Ltd /  / [1950]"]);
    let own = "id,name,born_on\nA,Karim Mithal,01/02/1970\nA,Kerim Misal,1990\nB,Ida Range,\n";
    let all_years = "B: Ida Range /  / [1950, 1960, 1970, 1980, 1990]";
    assert_eq!(entries(&[own]), ["A: Karim Mithal; Kerim Misal /  / [1970, 1990]", all_years]);
}

#[test]
fn a_published_list_that_is_cut_anywhere_is_refused() {
    for whole in [EU, UN, SDN] {
        for end in (70..whole.len()).step_by(7) {
            assert_eq!(read(&[&whole[..end]]).unwrap_err().code, "ListTruncated", "{}", &whole[..end]);
        }
    }
}

#[test]
fn what_is_no_whole_list_is_refused_with_its_cause() {
    for (text, cause) in [
        (ALT, "together with SDN.CSV"),
        ("<html><body>Please log in</body></html>", "web page"),
        ("<export></export>", "no names"),
        ("id,name\nA,Karim Mithal\nB,\n", "line 3, name"),
        ("id,name,born_on\nA,Karim Mithal,soon\n", "line 2, born_on"),
    ] {
        let refusal = read(&[text]).unwrap_err();
        assert!(refusal.code == "ListUnreadable" && refusal.message.contains(cause), "{refusal}");
    }
}

#[test]
fn a_placeholder_or_a_rough_year_on_an_own_list_clears_nobody_who_may_fit() {
    for (born, fits) in [
        ("0000-00-00", true),
        ("1900-01-01", true),
        ("9999-12-31", true),
        ("ca. 1964", true),
        ("1964", false),
    ] {
        let editions = read(&[&format!("id,name,born_on\nA,Karim Mithal,{born}\n")]).unwrap();
        assert_eq!(editions[0].entries[0].may_be_born_on("1967-03-05".parse().ok()), fits, "{born}");
    }
}

#[test]
fn a_table_that_is_cut_within_its_last_row_is_refused() {
    let eu = "fileGenerationDate;Entity_LogicalId;NameAlias_WholeName\n02/01/2027;9;Ida Ran";
    let own = "id,name,born_on\nA,Karim Mithal,\nB,Ida Ran";
    for cut in [eu, own, "id,name\nA,Karim Mithal\nB"] {
        assert_eq!(read(&[cut]).unwrap_err().code, "ListTruncated", "{cut}");
    }
    for end in ["ge\n", "ge\r\n", "ge,", "ge,1970"] {
        assert_eq!(read(&[&format!("{own}{end}")]).unwrap()[0].entries[1].names, ["Ida Range"]);
    }
}
