use super::chain::{gaps, in_order};
use crate::payments::bank::book::{Balance, Statement};
use engine::{Currency, Money};

/// Of a day in January, with its opening and closing balance in cents.
fn statement(number: Option<i64>, day: u32, [opening, closing]: [i64; 2]) -> Statement {
    let on = engine::Period::new(2027, 1).day(day);
    let balance = |cents| Some(Balance { on, amount: Money::eur(cents) });
    let (account, currency) = ("DE02".into(), Currency::EUR);
    Statement {
        account,
        currency,
        is_final: true,
        number,
        opening: balance(opening),
        closing: balance(closing),
        first_day: Some(on),
    }
}

fn report(number: Option<i64>, day: u32, balances: [i64; 2]) -> Statement {
    Statement { is_final: false, ..statement(number, day, balances) }
}

/// What each gap amounts to.
fn missing(statements: &[Statement]) -> Vec<Option<i64>> {
    let mut statements = Vec::from_iter(statements.iter().rev());
    in_order(&mut statements);
    gaps(&statements).into_iter().map(|gap| gap.cents()).collect()
}

#[test]
fn a_skipped_number_or_another_opening_balance_is_a_gap() {
    let first = statement(Some(1), 4, [0, 100]);
    assert_eq!(missing(&[first.clone(), statement(Some(2), 5, [100, 50])]), []);
    assert_eq!(missing(&[first.clone(), statement(Some(3), 6, [50, 50])]), [Some(-50)]);
    assert_eq!(missing(&[first.clone(), statement(Some(3), 6, [100, 100])]), [Some(0)]);
    assert_eq!(missing(&[first.clone(), statement(Some(2), 4, [90, 90])]), [Some(-10)]);
    assert_eq!(
        missing(&[first, Statement { opening: None, closing: None, ..statement(Some(3), 6, [0, 0]) }]),
        [None]
    );
    assert_eq!(missing(&[statement(None, 4, [0, 100]), statement(None, 6, [50, 50])]), [Some(-50)]);
    assert_eq!(missing(&[report(None, 4, [0, 100]), report(None, 6, [50, 50])]), [Some(-50)]);
}

#[test]
fn the_ways_in_which_banks_count_and_overlap_are_no_gap() {
    let afresh = [statement(Some(250), 4, [0, 100]), statement(Some(1), 5, [100, 50])];
    let always_one = [statement(Some(1), 4, [0, 100]), statement(Some(1), 5, [100, 50])];
    let one_series =
        [statement(Some(1), 4, [0, 100]), report(Some(2), 5, [100, 70]), statement(Some(3), 5, [100, 50])];
    let through_the_day = [report(None, 4, [0, 30]), report(None, 4, [0, 100]), report(None, 5, [100, 50])];
    let whole_month =
        Statement { closing: statement(None, 31, [0, 50]).closing, ..statement(None, 4, [0, 0]) };
    let exported_again = [statement(None, 4, [0, 100]), statement(None, 5, [100, 50]), whole_month];
    for statements in [&afresh[..], &always_one, &one_series, &through_the_day, &exported_again] {
        assert_eq!(missing(statements), [], "{statements:?}");
    }
}
