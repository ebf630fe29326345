use super::*;
use crate::{
    payments::{
        Direction,
        bank::{
            bank_entry::Sighting,
            bank_file::Sum,
            findings::*,
            ids::{Id, Level},
        },
    },
    rails::sepa::read::read_bytes,
};
use engine::{Settings, instant};

const ACCOUNT: &str = "DE02120300000000202051";

fn debit() -> Id {
    Id::new(Direction::Collect, 7, &"a".into(), 1, instant(0))
}

fn payout() -> Id {
    Id::new(Direction::PayOut, 9, &"b".into(), 1, instant(0))
}

fn sift(xml: &str) -> Sifted {
    let mark = Mark::of(&Settings::default());
    let xml = (xml.replace("$DEBIT", &mark.write(Level::Payment, debit())))
        .replace("$PAYOUT", &mark.write(Level::Payment, payout()))
        .replace("$BATCH", &mark.write(Level::Batch, debit()))
        .replace("$FILE", &mark.write(Level::File, debit()));
    let mut sieve = Sieve::new(mark, vec![ACCOUNT.into()]);
    read_bytes("in.xml", xml.as_bytes(), &mut |_, item| sieve.take(item)).unwrap();
    sieve.sifted
}

fn entry(amount: &str, direction: &str, rest: &str) -> String {
    format!(
        "<Ntry><Amt Ccy='EUR'>{amount}</Amt><CdtDbtInd>{direction}</CdtDbtInd><Sts>BOOK</Sts>{rest}</Ntry>"
    )
}

fn detail(id: &str, rest: &str) -> String {
    format!("<NtryDtls><TxDtls><Refs><EndToEndId>{id}</EndToEndId></Refs>{rest}</TxDtls></NtryDtls>")
}

fn statement_of(account: &str, entries: &str) -> Sifted {
    sift(&format!(
        "<BkToCstmrStmt><Stmt><Acct><Id><IBAN>{account}</IBAN></Id></Acct>{entries}</Stmt></BkToCstmrStmt>"
    ))
}

fn booked(entries: &str) -> Vec<Finding> {
    statement_of(ACCOUNT, entries).findings
}

fn report(file: &str, batch: &str) -> Vec<Finding> {
    let batch = if batch.is_empty() {
        String::new()
    } else {
        format!("<OrgnlPmtInfAndSts><OrgnlPmtInfId>$BATCH</OrgnlPmtInfId>{batch}</OrgnlPmtInfAndSts>")
    };
    sift(&format!("<CstmrPmtStsRpt><OrgnlGrpInfAndSts><OrgnlMsgId>$FILE</OrgnlMsgId>{file}</OrgnlGrpInfAndSts>{batch}</CstmrPmtStsRpt>")).findings
}

fn why(code: &str) -> String {
    format!("<StsRsnInf><Rsn><Cd>{code}</Cd></Rsn></StsRsnInf>")
}

fn stray_keys(findings: &[Finding]) -> Vec<&str> {
    findings
        .iter()
        .map(|finding| if let Finding::Stray(stray) = finding { &*stray.key } else { panic!("{finding:?}") })
        .collect()
}

const AM04: &str = "<RtrInf><Rsn><Cd>AM04</Cd></Rsn></RtrInf>";
const UNPAID: &str =
    "<BkTxCd><Domn><Cd>PMNT</Cd><Fmly><Cd>IDDT</Cd><SubFmlyCd>UPDD</SubFmlyCd></Fmly></Domn></BkTxCd>";

#[test]
fn the_direction_tells_a_booking_from_a_return() {
    let paid = Said::Booked { cents: Some(8500), fee: 0, seen: Sighting::default() };
    let back = Said::Returned { cents: Some(8500), fee: 0, code: "".into(), seen: Sighting::default() };
    assert_eq!(
        booked(&entry("85", "CRDT", &detail("$DEBIT", ""))),
        [Finding::Payment(debit(), paid.clone())]
    );
    assert_eq!(
        booked(&entry("85", "DBIT", &detail("$DEBIT", ""))),
        [Finding::Payment(debit(), back.clone())]
    );
    assert_eq!(booked(&entry("85", "DBIT", &detail("$PAYOUT", ""))), [Finding::Payment(payout(), paid)]);
    assert_eq!(booked(&entry("85", "CRDT", &detail("$PAYOUT", ""))), [Finding::Payment(payout(), back)]);
}

#[test]
fn a_fee_counts_once_wherever_it_is_stated() {
    let fee = "<Chrgs><TtlChrgsAndTaxAmt Ccy='EUR'>3</TtlChrgsAndTaxAmt><Rcrd><Amt Ccy='EUR'>3</Amt></Rcrd></Chrgs>";
    let old_fee = "<Chrgs><Amt Ccy='EUR'>1</Amt></Chrgs><Chrgs><Amt Ccy='EUR'>2</Amt></Chrgs>";
    for (on_entry, on_detail) in [(fee, ""), ("", fee), (fee, fee), ("", old_fee)] {
        let found = booked(&entry(
            "88",
            "DBIT",
            &[on_entry, &detail("$DEBIT", &[on_detail, AM04].concat())].concat(),
        ));
        assert_eq!(
            found,
            [Finding::Payment(
                debit(),
                Said::Returned {
                    cents: Some(8800),
                    fee: 300,
                    code: "AM04".into(),
                    seen: Sighting::default()
                }
            )]
        );
    }
}

#[test]
fn a_sum_finds_its_file_wherever_the_bank_puts_the_id() {
    for place in [
        "<NtryDtls><Btch><PmtInfId>$BATCH</PmtInfId></Btch></NtryDtls>",
        "<NtryDtls><Btch><MsgId>$FILE</MsgId></Btch></NtryDtls>",
        "<NtryDtls><TxDtls><Refs><PmtInfId>$BATCH</PmtInfId><EndToEndId>NOTPROVIDED</EndToEndId></Refs></TxDtls></NtryDtls>",
        "<AddtlNtryInf>/PREF/$BATCH/NRTX/7</AddtlNtryInf>",
    ] {
        let sum = SaidOfFile::Booked(Sum {
            source: None,
            cents: 17000,
            fee_cents: 0,
            count: None,
            booked_on: None,
            occurrence: 1,
        });
        assert_eq!(booked(&entry("170", "CRDT", place)), [Finding::File(debit(), sum)], "{place}");
        assert_eq!(stray_keys(&booked(&entry("170", "DBIT", place))).len(), 1, "{place}");
    }
}

#[test]
fn a_return_named_only_in_free_text_is_found() {
    let found = booked(&entry(
        "85",
        "DBIT",
        &[UNPAID, "<AddtlNtryInf>/RTRN/MS03/EREF/$DEBIT</AddtlNtryInf>"].concat(),
    ));
    assert_eq!(
        found,
        [Finding::Payment(
            debit(),
            Said::Returned { cents: Some(8500), fee: 0, code: "MS03".into(), seen: Sighting::default() }
        )]
    );
}

#[test]
fn a_payment_booked_twice_in_one_statement_is_no_repeat() {
    let found = booked(&entry("85", "CRDT", &detail("$DEBIT", "")).repeat(2));
    let booking = |earlier| {
        let seen = Sighting { earlier, ..Sighting::default() };
        Finding::Payment(debit(), Said::Booked { cents: Some(8500), fee: 0, seen })
    };
    assert_eq!(found, [booking(0), booking(1)]);
}

#[test]
fn a_transfer_that_only_quotes_our_id_pays_nothing() {
    let quoting = entry("85", "CRDT", &detail("NOTPROVIDED", "<RmtInf><Ustrd>for $DEBIT</Ustrd></RmtInf>"));
    assert_eq!(stray_keys(&booked(&quoting)).len(), 1);
}

#[test]
fn what_is_not_ours_or_not_booked_is_counted() {
    let pending = entry("85", "CRDT", &detail("$DEBIT", "")).replace("BOOK", "PDNG");
    let sifted = statement_of(
        ACCOUNT,
        &[entry("9", "CRDT", &detail("RENT", "")), entry("1", "DBIT", ""), pending].concat(),
    );
    assert_eq!((sifted.findings.len(), sifted.not_ours, sifted.not_booked), (0, 1, 1));
}

#[test]
fn another_account_moves_none_of_our_payments() {
    let entries =
        [entry("85", "CRDT", &detail("$PAYOUT", "")), entry("85", "DBIT", &detail("X", AM04))].concat();
    let sifted = statement_of("DE89370400440532013000", &entries);
    assert_eq!((stray_keys(&sifted.findings).len(), sifted.not_ours), (1, 1));
}

#[test]
fn two_nameless_returns_are_two_and_keep_their_keys() {
    let twice = entry("85", "DBIT", &detail("NOTPROVIDED", AM04)).repeat(2);
    let (first, again) = (booked(&twice), booked(&twice));
    assert_ne!(stray_keys(&first)[0], stray_keys(&first)[1]);
    assert_eq!(first, again);
}

#[test]
fn a_notification_explains_the_bare_sum_of_returns_in_a_statement() {
    let head = ["<AcctSvcrRef>R1</AcctSvcrRef>", UNPAID].concat();
    let bare = booked(&entry("85", "DBIT", &head));
    let detailed = booked(&entry("85.00", "DBIT", &[head, detail("$DEBIT", AM04)].concat()));
    assert_eq!(detailed[0], Finding::Explained(stray_keys(&bare)[0].into()));
}

#[test]
fn a_reject_that_names_no_payment_is_of_the_whole_file() {
    let all = [Finding::File(debit(), SaidOfFile::Rejected { code: "FF01".into(), named: 0 })];
    assert_eq!(report(&["<GrpSts>RJCT</GrpSts>", &why("FF01")].concat(), ""), all);
    assert_eq!(
        report(
            "<GrpSts>PART</GrpSts>",
            &["<PmtInfSts>RJCT</PmtInfSts>", &why("NARR"), &why("FF01")].concat()
        ),
        all
    );
}

#[test]
fn the_most_specific_level_wins() {
    let named =
        |rest: &str| format!("<TxInfAndSts><OrgnlEndToEndId>$DEBIT</OrgnlEndToEndId>{rest}</TxInfAndSts>");
    let rejected = |code: &str| Finding::Payment(debit(), Said::Rejected { code: code.into() });
    let accepted = Finding::File(debit(), SaidOfFile::Accepted);
    assert_eq!(report("<GrpSts>PART</GrpSts>", &named(&why("AC01"))), [rejected("AC01"), accepted.clone()]);
    assert_eq!(
        report("<GrpSts>PART</GrpSts>", &named(&["<TxSts>ACWC</TxSts>", &why("DT06")].concat())),
        [accepted]
    );
    assert_eq!(
        report(&["<GrpSts>RJCT</GrpSts>", &why("DU01")].concat(), &named(&why("DT01")))[0],
        rejected("DU01")
    );
    assert_eq!(report("", &named("<TxSts>RVNM</TxSts>")), [Finding::File(debit(), SaidOfFile::Held)]);
    assert_eq!(report("<GrpSts>ACTC</GrpSts>", ""), []);
}
