//! Whatever a file holds, the reader and the sieve give findings or a refusal that names it.

use super::{
    read_bytes, rows,
    tests::{STATEMENT, zipped},
};
use crate::{
    payments::{
        Direction,
        bank::ids::{Id, Level, Mark},
    },
    rails::sepa::findings::Sieve,
    sheets::tests::seeded,
};
use engine::{Settings, instant};
use proptest::{prelude::*, sample::select};

fn mark() -> Mark {
    Mark::of(&Settings::default())
}

/// The code of the refusal, if there is one.
fn sift(bytes: &[u8]) -> Result<Option<&'static str>, TestCaseError> {
    let mut sieve = Sieve::new(mark(), Vec::new());
    let read = read_bytes("in.xml", bytes, &mut |origin, item| {
        rows::rows(origin, item, &mut |_| {});
        sieve.take(item);
    });
    let Err(error) = read else { return Ok(None) };
    prop_assert!(
        error.is_refusal() && error.message.contains("in.xml") && error.message.len() < 600,
        "{error}"
    );
    Ok(Some(error.code))
}

fn amount() -> impl Strategy<Value = String> {
    let usual = select(&["85.00", "0", "0.01", "999999999999.99", "92233720368547758.07", "1e9", ""][..]);
    prop_oneof![3 => usual.prop_map(String::from), 1 => "-?[0-9]{0,20}(\\.[0-9]{0,6})?"]
}

fn id() -> impl Strategy<Value = String> {
    let ours = (select(&[Level::Payment, Level::Batch, Level::File][..]), any::<bool>(), 1..4_i64).prop_map(
        |(level, debit, at)| {
            let direction = if debit { Direction::Collect } else { Direction::PayOut };
            mark().write(level, Id::new(direction, at, &"a".into(), 1, instant(0)))
        },
    );
    (ours, 0..40_usize, "[-0-9A-Zé€]{0,30}", 0..4).prop_map(|(ours, cut, other, kind)| match kind {
        0 => format!("{}{other}", &ours[..cut.min(ours.len())]),
        _ => ours,
    })
}

/// Elements that an entry, a detail or a status may hold, with values that no bank should send.
fn fields() -> impl Strategy<Value = String> {
    let shapes = [
        "<Amt Ccy='EUR'>AMOUNT</Amt>",
        "<Amt Ccy='JPY'>AMOUNT</Amt>",
        "<AmtDtls><TxAmt><Amt Ccy='EUR'>AMOUNT</Amt></TxAmt><InstdAmt><Amt Ccy='EUR'>85</Amt></InstdAmt></AmtDtls>",
        "<Chrgs><Rcrd><Amt Ccy='EUR'>AMOUNT</Amt></Rcrd><Rcrd><Amt Ccy='EUR'>AMOUNT</Amt></Rcrd></Chrgs>",
        "<CdtDbtInd>DBIT</CdtDbtInd>",
        "<RvslInd>true</RvslInd>",
        "<Refs><EndToEndId>ID</EndToEndId></Refs>",
        "<Refs><PmtInfId>ID</PmtInfId><MsgId>ID</MsgId></Refs>",
        "<RtrInf><Rsn><Cd>AM04</Cd></Rsn></RtrInf>",
        "<NtryDtls><Btch><PmtInfId>ID</PmtInfId><NbOfTxs>AMOUNT</NbOfTxs></Btch></NtryDtls>",
        "<OrgnlMsgId>ID</OrgnlMsgId><GrpSts>RJCT</GrpSts>",
        "<OrgnlPmtInfId>ID</OrgnlPmtInfId><PmtInfSts>PART</PmtInfSts>",
        "<OrgnlEndToEndId>ID</OrgnlEndToEndId><TxSts>RJCT</TxSts>",
        "<StsRsnInf><Rsn><Cd>ID</Cd></Rsn></StsRsnInf>",
    ];
    let field = (select(shapes.to_vec()), amount(), id());
    let field = field
        .prop_map(|(shape, amount, id)| shape.replace("AMOUNT", &amount).replace(">ID<", &format!(">{id}<")));
    prop::collection::vec(field, 0..5).prop_map(|fields| fields.concat())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn odd_values_in_the_right_places(own in fields(), parts in prop::collection::vec(fields(), 0..4), sum in amount()) {
        let each = |name: &str| String::from_iter(parts.iter().map(|part| format!("<{name}>{part}</{name}>")));
        let head = format!("<Amt Ccy='EUR'>{sum}</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts>");
        let entry = format!("<Ntry>{head}{own}<NtryDtls>{}</NtryDtls></Ntry>", each("TxDtls"));
        sift(format!("<BkToCstmrStmt><Stmt>{entry}{entry}</Stmt></BkToCstmrStmt>").as_bytes())?;
        let batch = format!("<OrgnlPmtInfAndSts>{own}{}</OrgnlPmtInfAndSts>", each("TxInfAndSts"));
        sift(format!("<CstmrPmtStsRpt><OrgnlGrpInfAndSts>{own}</OrgnlGrpInfAndSts>{batch}</CstmrPmtStsRpt>").as_bytes())?;
    }

    #[test]
    fn damaged_bytes(zip: bool, damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6)) {
        let mut bytes = if zip { zipped(&[("a.xml", STATEMENT.as_bytes())]) } else { STATEMENT.into() };
        damage.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        sift(&bytes)?;
    }

    #[test]
    fn nesting_is_refused_only_past_its_limit(depth in prop_oneof![0..55_usize, 65..5000_usize]) {
        let nested = STATEMENT.replace("<c:Novel/>", &("<a>".repeat(depth) + &"</a>".repeat(depth)));
        prop_assert_eq!(sift(nested.as_bytes())?, (depth > 64).then_some("BankFileTooLarge"));
    }
}
