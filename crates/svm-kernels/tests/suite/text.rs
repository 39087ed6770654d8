use proptest::prelude::*;
use svm_kernels::{Columns, Error, Factor, Kernel, Points, Width, laws, limits};

use crate::{assert_refused, kernel};

proptest! {
    #![proptest_config(laws::config(1024))]

    #[test]
    fn any_number_and_any_name_round_trip(bits in any::<u64>(), name in "[\"'\\\\,() a\n\u{e9}]{0,6}") {
        let value = f64::from_bits(bits);
        prop_assume!(value.is_finite() && value != 0.0);
        let k = Kernel::sigmoid(value.abs(), value)?.scaled(value.abs())?;
        laws::text_round_trips(&k.restricted(Columns::named([name]))?)?;
    }

    #[test]
    fn a_damaged_formula_is_refused_or_is_another_kernel(
        k in laws::any_kernels(),
        place in any::<prop::sample::Index>(),
        damage in "[-+*(),.=:'e0-9\\[\\]{}\u{e9}]{0,2}",
    ) {
        let mut formula = k.to_string();
        let place = place.index(formula.len());
        formula.replace_range(place..=place, &damage);
        match formula.parse() {
            Ok(other) => laws::text_round_trips(&other)?,
            Err(Error::Formula { position, .. }) => prop_assert!(position <= formula.chars().count()),
            Err(other) => prop_assert!(false, "{} has no place", other),
        }
    }
}

#[test]
fn formulas_print_in_one_plain_form() {
    let cases = [
        (" rbf ( ) ", "rbf"),
        (".7 * rbf(gamma = 2e0,)\n+ linear*3", "0.7*rbf(gamma=2) + 3*linear"),
        ("((poly(coef0=1)))", "poly(degree=2, gamma=1, coef0=1)"),
        ("sigmoid", "sigmoid(gamma=scale, coef0=0)"),
        ("2*3 + (linear + rbf) * rbf", "constant(6) + (linear + rbf) * rbf"),
        ("rbf(gamma=0.000000001)", "rbf(gamma=1e-9)"),
        (
            "columns(rbf, age, 9.., 2..5, 0, 'it''s')",
            r#"columns(rbf, 0, 2..=4, 9.., "age", "it's")"#,
        ),
    ];
    for (written, printed) in cases {
        assert_eq!(kernel(written).to_string(), printed);
    }
}

#[test]
fn an_error_points_at_its_place() {
    // `@` marks the place, and is no part of the formula.
    let cases = [
        ("@", "expected a kernel but found the end"),
        ("linear + @gauss", "there is no kernel `gauss`; the names are linear, poly"),
        ("linear @rbf", "expected `+`, `*` or the end"),
        ("rbf @- linear", "a difference of kernels is not a kernel"),
        ("rbf + @-1*linear", "a weight is -1.0"),
        ("@0*linear", "a weight is 0.0"),
        ("1e200*@1e200*linear", "a weight is inf"),
        ("rbf(@2)", "`rbf` takes sigma=… or gamma=…"),
        ("linear(@gamma=1)", "`linear` takes no arguments"),
        ("rbf(gamma=1, @sigma=1)", "`gamma` is already given"),
        ("rbf(gamma=@nan)", "gamma is NaN"),
        ("rbf(gamma=0.5,@5)", "`rbf` takes"),
        ("rbf(gamma=1@", "expected `,` or `)` but found the end"),
        ("poly(degree=@2.5)", "a whole number"),
        ("poly(coef0=@scale)", "must be a number"),
        ("columns(rbf, 'é', @3..3)", "this range holds no column"),
        ("columns(rbf, @4294967296)", "expected a column from 0 to"),
        ("columns(rbf, @'age)", "never closed"),
        ("conformal(rbf, @rbf)", "expected a g"),
        ("conformal(rbf, @bumps(centres=[[1]], heights=[]))", "one height for each"),
        ("conformal(rbf, bumps(centres=[[1], @[1, 2]]))", "this vector has 2 values"),
        ("conformal(rbf, affine(weights={2: 1, @2: 1}))", "indices must rise"),
    ];
    for (marked, expected) in cases {
        let result = marked.replace('@', "").parse::<Kernel>();
        let Err(Error::Formula { position, .. }) = result else { panic!("{marked}: {result:?}") };
        assert_eq!(Some(position), marked.chars().position(|c| c == '@'), "{marked}");
        assert_refused(result, expected);
    }
}

#[test]
fn the_message_draws_a_caret() {
    let message = "rbf(gamma=-1)".parse::<Kernel>().unwrap_err().to_string();
    assert!(message.ends_with("at character 11 of the formula\n  rbf(gamma=-1)\n            ^"));
}

#[test]
fn whatever_is_within_the_limits_parses_and_nothing_else() {
    let nested = |depth| (1..depth).fold(Kernel::linear(), |k, _| k.normalize());
    let long = |nodes| Kernel::product(vec![Kernel::linear(); nodes - 1]).unwrap();
    for k in [nested(limits::DEPTH), long(limits::NODES)] {
        assert_eq!(k.check_resolved(), Ok(()));
        assert_eq!(k.to_string().parse(), Ok(k));
    }
    for k in [nested(limits::DEPTH + 1), long(limits::NODES + 1)] {
        assert_refused(k.check_resolved(), "has more than");
        assert_refused(k.to_string().parse::<Kernel>(), "has more than");
    }
}

#[test]
fn endless_formulas_are_stopped_by_a_limit() {
    let endless = |start: &str, piece: &str, times| {
        (start.to_owned() + &piece.repeat(times)).parse::<Kernel>()
    };
    assert_refused(endless("", "(", 1_000_000), "levels of nesting");
    assert_refused(endless("", "1+", 1_000_000), "parts");
    assert_refused(endless("columns(rbf,", "a,", 1_000_000), "names of columns");
    assert_refused(endless("conformal(rbf,affine(weights=[", "0,", limits::NUMBERS), "numbers");
}

#[test]
fn bumps_with_thousands_of_centres_round_trip() {
    let values: Vec<f64> = (0..100_000).map(|i| f64::from(i).sin()).collect();
    let centres = Points::dense(values, 5_000, 20).unwrap();
    let g = Factor::bumps(&centres, None, Width::Sigma(1.0)).unwrap();
    let some = centres.select(&[0, 7, 9]);
    assert_eq!(g.eval_all(&some), Vec::from_iter(some.iter().map(|x| g.eval(x))));
    laws::text_round_trips(&Kernel::linear().conformal(g)).unwrap();
}

#[test]
fn serde_holds_the_formula() {
    assert_eq!(serde_json::to_string(&kernel("2*rbf")).unwrap(), r#""2*rbf""#);
    assert_eq!(serde_json::from_str::<Kernel>(r#""2*rbf""#).unwrap(), kernel("2*rbf"));
}
