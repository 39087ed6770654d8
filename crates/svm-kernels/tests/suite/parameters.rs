use proptest::prelude::*;
use svm_kernels::{Kernel, laws};

use crate::{assert_refused, kernel};

fn names(kernel: &Kernel) -> Vec<String> {
    kernel.parameters().into_iter().map(|parameter| parameter.name).collect()
}

proptest! {
    #![proptest_config(laws::config(256))]

    #[test]
    fn setting_a_parameter_changes_it_alone(k in laws::any_kernels(), value in 1..4u32) {
        for (place, name) in names(&k).iter().enumerate() {
            let changed = k.with_parameter(name, value.into())?;
            let mut expected = k.parameters();
            expected[place].value = Some(value.into());
            prop_assert_eq!(changed.parameters(), expected);
            laws::text_round_trips(&changed)?;
        }
    }
}

#[test]
fn parts_are_numbered_only_where_names_repeat() {
    let k = kernel("rbf + 2*conformal(rbf(sigma=1), radial) * constant(3)");
    let expected =
        "term.1.weight term.2.weight rbf.1.gamma radial.sigma rbf.2.sigma constant.value";
    assert_eq!(names(&k).join(" "), expected);
    assert_eq!(k.parameters()[2].value, None);
}

#[test]
fn a_short_name_must_fit_exactly_one_part() {
    assert_eq!(
        kernel("rbf * poly").with_parameter("sigma", 2.0),
        Ok(kernel("rbf(sigma=2) * poly"))
    );
    assert_eq!(kernel("rbf(sigma=1)").with_parameter("gamma", 2.0), Ok(kernel("rbf(gamma=2)")));
    assert_refused(kernel("rbf * poly").with_parameter("gamma", 1.0), "more than one parameter");
    assert_refused(kernel("rbf").with_parameter("degree", 1.0), "`degree`; it has rbf.gamma");
}

#[test]
fn a_new_value_is_checked_and_can_undo_a_proof() {
    assert_refused(kernel("rbf + linear").with_parameter("term.2.weight", 0.0), "a weight is 0");
    assert_refused(kernel("poly").with_parameter("degree", 2.5), "whole number");
    assert!(!kernel("rbf + poly").with_parameter("coef0", -1.0).unwrap().is_proven_psd());
}
