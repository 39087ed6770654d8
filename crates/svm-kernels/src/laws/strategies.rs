//! Random points and random kernel trees. Their numbers are moderate, so that nothing overflows.

use std::ops::RangeInclusive;

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use crate::{Base, Columns, Factor, Kernel, Points, Width};

/// Restrictions and factors mention only the columns below this.
const COLUMNS: usize = 6;

/// Dense points with values from 0 to 2, which every kernel accepts. Zeros, whole numbers and equal
/// rows are common. [`Points::to_sparse`] gives their sparse twin.
pub fn points(
    rows: RangeInclusive<usize>,
    columns: RangeInclusive<usize>,
) -> impl Strategy<Value = Points<'static>> {
    points_from(0.0, rows, columns)
}

/// Like [`points`], with values from −2 to 2. See [`Kernel::refuses_negatives`].
pub fn signed_points(
    rows: RangeInclusive<usize>,
    columns: RangeInclusive<usize>,
) -> impl Strategy<Value = Points<'static>> {
    points_from(-2.0, rows, columns)
}

fn points_from(
    lowest: f64,
    rows: RangeInclusive<usize>,
    columns: RangeInclusive<usize>,
) -> impl Strategy<Value = Points<'static>> {
    (rows, columns, any::<bool>()).prop_flat_map(move |(rows, columns, repeat)| {
        let value = prop_oneof![2 => Just(0.0), 1 => Just(1.0), 4 => lowest..2.0];
        vec(value, rows * columns).prop_map(move |mut values| {
            if repeat && rows > 2 {
                values.copy_within(..columns, (rows - 1) * columns);
            }
            Points::dense(values, rows, columns).expect("the values are finite")
        })
    })
}

/// Resolved trees of every built-in kernel, rule and g, all proven positive semidefinite.
pub fn kernels() -> BoxedStrategy<Kernel> {
    trees(psd_leaves())
}

/// Like [`kernels`], with sigmoids and polynomials of negative `coef0` among the leaves.
pub fn any_kernels() -> BoxedStrategy<Kernel> {
    let unproven =
        (1..=3u32, 0.1..1.0, -1.0..0.0, any::<bool>()).prop_map(|(d, gamma, c, tanh)| {
            let kernel =
                if tanh { Kernel::sigmoid(gamma, c) } else { Kernel::polynomial(d, gamma, c) };
            kernel.expect("the parameters are in their domains")
        });
    trees(prop_oneof![4 => psd_leaves(), 1 => unproven])
}

/// Trees of every rule over leaves of your own.
pub fn trees(leaves: impl Strategy<Value = Kernel> + 'static) -> BoxedStrategy<Kernel> {
    let rules = |inner: BoxedStrategy<Kernel>| {
        let weight = prop_oneof![1 => Just(1.0), 3 => 0.1..3.0];
        let columns = btree_set(0..COLUMNS as u32, 1..COLUMNS).prop_map(Columns::numbers);
        prop_oneof![
            vec((weight, inner.clone()), 1..=3).prop_map(Kernel::sum),
            vec(inner.clone(), 2).prop_map(Kernel::product),
            (inner.clone(), factors()).prop_map(|(k, g)| Ok(k.conformal(g))),
            inner.clone().prop_map(|k| Ok(k.normalize())),
            (inner, columns).prop_map(|(k, columns)| k.restricted(columns)),
        ]
        .prop_map(|kernel| kernel.expect("the weights are positive and no list is empty"))
    };
    leaves.prop_recursive(3, 12, 2, rules).boxed()
}

/// Every built-in g, with dense and sparse vectors.
pub fn factors() -> BoxedStrategy<Factor> {
    let vectors = |rows| {
        (signed_points(rows, 1..=COLUMNS), any::<bool>())
            .prop_map(|(points, sparse)| if sparse { points.to_sparse() } else { points })
    };
    let wide = || (2.0..6.0).prop_map(Width::Sigma);
    prop_oneof![
        wide().prop_map(Factor::radial),
        (vectors(1..=1), -1.0..1.0).prop_map(|(w, offset)| Factor::affine(w.row(0), offset)),
        (vectors(1..=3), proptest::option::of(vec(-1.0..2.0, 3)), wide()).prop_map(
            |(at, heights, width)| {
                Factor::bumps(&at, heights.as_deref().map(|all| &all[..at.len()]), width)
            }
        ),
    ]
    .prop_map(|factor| factor.expect("the parameters are in their domains"))
    .boxed()
}

fn psd_leaves() -> BoxedStrategy<Kernel> {
    let width = prop_oneof![(0.5..3.0).prop_map(Width::Sigma), (0.05..2.0).prop_map(Width::Gamma)];
    let base =
        (width, 1..=3u32, 0.1..1.0, 0.0..2.0).prop_flat_map(|(width, degree, gamma, coef0)| {
            proptest::sample::select(vec![
                Base::Linear,
                Base::Polynomial { degree, gamma: Some(gamma), coef0 },
                Base::Rbf(width),
                Base::Laplacian(width),
                Base::LaplacianL1(width),
                Base::Matern32(width),
                Base::Matern52(width),
                Base::RationalQuadratic { width, alpha: 0.25 + coef0 },
                Base::ChiSquared { gamma },
                Base::Intersection,
            ])
        });
    prop_oneof![10 => base.prop_map(Kernel::new), 1 => (0.1..3.0).prop_map(Kernel::constant)]
        .prop_map(|kernel| kernel.expect("the parameters are in their domains"))
        .boxed()
}
