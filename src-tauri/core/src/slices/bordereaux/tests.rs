use super::treaties::{Share, Treaties, Treaty, parts};
use crate::{scenario::day, sheets::tests::seeded};
use proptest::prelude::*;

fn treaty(reinsurer: &str, share: &str, from: &str, until: Option<&str>) -> Treaty {
    let (product, reinsurer, share) = ("Motor".into(), reinsurer.into(), share.parse().unwrap());
    Treaty { product, reinsurer, share, commission: Share(0), from: day(from), until: until.map(day) }
}

fn treaties(rows: impl IntoIterator<Item = Treaty>) -> Treaties {
    let mut all = Treaties::default();
    rows.into_iter().for_each(|row| drop(all.insert(row)));
    all
}

#[test]
fn a_later_row_takes_over_and_an_ended_one_leaves_the_product_unknown() {
    let all = treaties([
        treaty("Example Re", "40", "2027-01-01", None),
        treaty("EXAMPLE RE", "12,5 %", "2027-03-01", Some("2027-03-31")),
    ]);
    let on = |on| {
        Some(
            all.cessions(" motor", day(on))?
                .iter()
                .map(|it| format!("{} {}", it.reinsurer, it.share))
                .collect(),
        )
    };
    let expected = [Some(""), Some("Example Re 40%"), Some("Example Re 12.5%"), None];
    assert_eq!(
        ["2026-12-31", "2027-02-28", "2027-03-31", "2027-04-01"].map(on),
        expected.map(|it| it.map(String::from))
    );
}

#[test]
fn a_new_cession_comes_out_of_what_was_retained_but_not_the_other_way_round() {
    let in_turn = |first, then| {
        treaties([treaty(first, "100", "2027-01-01", None), treaty(then, "50", "2027-06-01", None)])
    };
    assert_eq!(in_turn("retained", "Example Re").overshared("Motor"), None);
    for then in ["retained", "Other Re"] {
        assert_eq!(
            in_turn("Example Re", then).overshared("Motor"),
            Some((day("2027-06-01"), Share(1_500_000)))
        );
    }
}

#[test]
fn a_share_that_may_be_a_fraction_is_refused() {
    for text in ["0.5", "1", "101", "-5", "NaN", "half"] {
        assert!(text.parse::<Share>().is_err(), "{text}");
    }
    assert_eq!(["0.5%", "0", "33.3333"].map(|text| text.parse::<Share>().unwrap().0), [5000, 0, 333_333]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn parts_never_exceed_the_whole_and_a_refund_undoes_them(cents in 0..10_000i64, a in 1..500_000i64, b in 1..500_000i64) {
        let rows = [a, b, Share::ALL.0 - a - b].map(|share| Treaty { share: Share(share), ..treaty("Re", "0", "2027-01-01", None) });
        let (all, rows) = (parts(&rows.each_ref(), cents), rows.each_ref());
        prop_assert!(all.iter().all(|part| *part >= 0) && all.iter().sum::<i64>() == cents);
        prop_assert_eq!(parts(&rows, -cents), all.iter().map(|part| -part).collect::<Vec<_>>());
    }
}
