use std::assert_matches;

use proptest::prelude::*;
use svm_gram::{Block, Error, Gram, KernelGram, Minor, Options, Precision, Usage};
use svm_kernels::{Custom, Kernel, Point, Points, laws};

use crate::cases::{Shape, coefficients, dot, levels, on_threads, plain, points, shapes};

pub fn entries(block: Block<'_>) -> Vec<f64> {
    match block {
        Block::Single(entries) => entries.iter().map(|&entry| entry.into()).collect(),
        Block::Double(entries) => entries.to_vec(),
    }
}

/// A block and the sums of `columns`, from the second round of calls, which finds the cache warm.
fn read(
    gram: &dyn Gram,
    precision: Precision,
    (rows, members): (&[usize], &[usize]),
    (columns, weights): (&[usize], &[f64]),
) -> (Vec<f64>, Vec<f64>) {
    gram.prepare(&|| false).unwrap();
    let mut view = gram.view(rows, precision, Usage::Repeated);
    let mut round = |count: usize| {
        let (block, mut sums) = (entries(view.block(members).unwrap()), vec![0.0; rows.len()]);
        view.accumulate(&columns[..count], &weights[..count], &mut sums, &|| false).unwrap();
        (block, sums)
    };
    round(columns.len() / 2);
    round(columns.len())
}

/// Every entry must be within the error that the matrix itself states.
fn assert_plain(kernel: &Kernel, points: &Points<'_>) {
    let rows: Vec<usize> = (0..points.len()).filter(|row| row % 11 != 5).collect();
    let members: Vec<usize> = (0..rows.len()).step_by(rows.len() / 20 + 1).collect();
    let columns: Vec<usize> = (0..points.len()).step_by(points.len() / 14 + 1).collect();
    let weights = coefficients(columns.len(), 0);
    let in_block = points.select(&members.iter().map(|&at| rows[at]).collect::<Vec<_>>());
    let expected_block = plain(kernel, &in_block, &in_block).concat();
    let expected_columns = plain(kernel, &points.select(&rows), &points.select(&columns));

    for level in levels() {
        let gram =
            KernelGram::new(kernel, points, &Options { level, ..Options::default() }).unwrap();
        let exact = gram.accuracy(Precision::Double);
        assert!(expected_block.iter().all(|entry| entry.abs() <= exact.largest * (1.0 + 1e-12)));
        for precision in [Precision::Single, Precision::Double] {
            // The plain evaluation rounds too.
            let error = gram.accuracy(precision).error + exact.error;
            if error.is_infinite() {
                assert_eq!(precision, Precision::Single);
                continue;
            }
            let (block, sums) = read(&gram, precision, (&rows, &members), (&columns, &weights));
            let place = format!("{kernel} at {level:?} in {precision:?}");
            for (found, expected) in block.iter().zip(&expected_block) {
                assert!((found - expected).abs() <= error, "{place}: {found} for {expected}");
            }
            for (found, entries) in sums.iter().zip(&expected_columns) {
                let (expected, error) = (dot(entries, &weights), error * weights.len() as f64);
                assert!((found - expected).abs() <= error, "{place}: sum {found} for {expected}");
            }
        }
    }
}

proptest! {
    #![proptest_config(laws::config(96))]

    #[test]
    fn any_kernel_on_any_shape_gives_the_plain_values(
        kernel in laws::any_kernels(),
        shape in shapes(),
        rows in prop_oneof![1..70usize, 290..450usize],
        is_sparse: bool,
        seed: u64,
    ) {
        assert_plain(&kernel, &points(shape, rows, is_sparse, seed));
    }

    #[test]
    fn signed_points_give_the_plain_values(
        kernel in laws::any_kernels().prop_filter("refuses them", |k| !k.refuses_negatives()),
        points in laws::signed_points(1..=40, 1..=8),
    ) {
        assert_plain(&kernel, &points);
    }
}

#[test]
fn a_users_kernel_joins_a_formula() {
    let own = Custom::new("first", |x: Point, z: Point| x.get(0).min(z.get(0)));
    let kernel = Kernel::from(own) + "rbf(gamma=1)".parse::<Kernel>().unwrap();
    assert_plain(&kernel, &points(Shape::Narrow, 300, false, 0));
}

#[test]
fn a_narrow_kernel_skips_only_what_vanishes() {
    for formula in ["rbf(gamma=2)", "rbf(gamma=9) + laplacian_l1(gamma=8) * matern32(sigma=1)"] {
        for is_sparse in [false, true] {
            let (kernel, points) =
                (formula.parse().unwrap(), points(Shape::Clustered, 2500, is_sparse, 0));
            assert_plain(&kernel, &points);
            let gram = KernelGram::new(&kernel, &points, &Options::default()).unwrap();
            assert!(gram.costs(2500).block > 4, "{formula} is not taken as narrow");
        }
    }
}

#[test]
fn a_narrow_kernel_gives_the_same_sums_in_any_order_of_rows() {
    let (kernel, points) =
        ("rbf(gamma=2)".parse().unwrap(), points(Shape::Clustered, 2500, false, 0));
    let gram = KernelGram::new(&kernel, &points, &Options::default()).unwrap();
    let (locations, mut rows) = (gram.locations().unwrap(), Vec::from_iter(0..2500));
    let (columns, weights) = (Vec::from_iter(0..100), coefficients(100, 0));
    let mixed = svm_gram::multiply(&gram, &rows, &columns, &weights).unwrap();
    rows.sort_by_key(|&row| locations[row]);
    let sorted = svm_gram::multiply(&gram, &rows, &columns, &weights).unwrap();
    assert!(rows.iter().zip(sorted).all(|(&row, sum)| sum == mixed[row]));

    for (column, row) in (0..50).flat_map(|column| (0..2500).map(move |row| (column, row))) {
        let is_apart = locations[row].island != locations[column].island;
        assert!(!is_apart || kernel.eval(points.row(row), points.row(column)) < 1e-10);
    }
    assert_ne!(locations[0].island, locations[31].island);
}

#[test]
fn a_large_block_has_the_plain_values_on_both_sides() {
    let kernel = "rbf(gamma=1)".parse().unwrap();
    for (shape, len) in [(Shape::Narrow, 530), (Shape::Wide, 275)] {
        let (points, rows) = (points(shape, len, false, 0), Vec::from_iter(0..len));
        let expected = plain(&kernel, &points, &points).concat();
        let precisions = [(Precision::Single, 1e-5), (Precision::Double, 1e-13)];
        for (level, (precision, error)) in
            levels().into_iter().flat_map(|level| precisions.map(|each| (level, each)))
        {
            let gram = KernelGram::new(&kernel, &points, &Options { level, ..Options::default() })
                .unwrap();
            let view = || gram.view(&rows, precision, Usage::Repeated);
            // A cache then has none of the columns, some, and all.
            for columns in [vec![], Vec::from_iter((0..len).step_by(3)), rows.clone()] {
                let (weights, mut sums) = (vec![1.0; columns.len()], vec![0.0; len]);
                view().accumulate(&columns, &weights, &mut sums, &|| false).unwrap();
                let block = entries(view().block(&rows).unwrap());
                assert!(
                    block.iter().zip(&expected).all(|(found, plain)| (found - plain).abs() < error)
                );
            }
        }
    }
}

#[test]
fn a_steep_kernel_on_many_features_keeps_its_digits() {
    let (kernel, points) = ("rbf(gamma=100)".parse().unwrap(), points(Shape::Wide, 300, false, 0));
    assert_plain(&kernel, &points);
    let gram = KernelGram::new(&kernel, &points, &Options::default()).unwrap();
    assert!(gram.accuracy(Precision::Single).error < 1e-5);
}

#[test]
fn the_stated_errors_are_small() {
    let (kernel, points) = ("rbf(gamma=0.5)".parse().unwrap(), points(Shape::Wide, 300, false, 0));
    let gram = KernelGram::new(&kernel, &points, &Options::default()).unwrap();
    assert!(gram.accuracy(Precision::Single).error < 1e-5);
    assert!(gram.accuracy(Precision::Double).error < 1e-13);
}

#[test]
fn normalising_points_of_very_different_sizes_loses_nothing() {
    let rows = (0..80).map(|row| [1.2f64.powi(row), f64::from(row % 7)]);
    let points = Points::from_rows(rows).unwrap();
    let kernel = "normalize(poly(degree=3, coef0=1) + linear)".parse().unwrap();
    assert_plain(&kernel, &points);
    let gram = KernelGram::new(&kernel, &points, &Options::default()).unwrap();
    assert!(gram.accuracy(Precision::Double).error < 1e-13);
}

#[test]
fn a_large_offset_cancels_nothing() {
    let near = points(Shape::Narrow, 100, false, 0);
    let far: Vec<f64> = near.values().iter().map(|value| value + 1e8).collect();
    let far = Points::dense(far, near.len(), near.columns()).unwrap();
    for formula in ["rbf(gamma=1)", "laplacian(sigma=1)"] {
        let kernel = formula.parse().unwrap();
        let found = svm_gram::matrix(&kernel, &far).unwrap();
        let expected = plain(&kernel, &far, &far).concat();
        assert!(found.iter().zip(expected).all(|(found, plain)| (found - plain).abs() < 1e-13));
    }
}

#[test]
fn the_largest_index_costs_nothing() {
    let rows = (0..300).map(|row| [(row % 7, 1.0), (i32::MAX as u32 - row % 5, 0.5)]);
    assert_plain(&"rbf(gamma=1)".parse().unwrap(), &Points::from_sparse_rows(rows).unwrap());
}

#[test]
fn neither_cache_nor_threads_change_a_bit() {
    let kernel = "rbf(gamma=2) + 0.1*linear".parse().unwrap();
    for shape in [Shape::Narrow, Shape::Wide, Shape::Text] {
        let points = points(shape, 1500, false, 1);
        let (members, columns): (Vec<_>, Vec<_>) = ((0..300).collect(), (0..900).rev().collect());
        let weights = coefficients(columns.len(), 1);
        let results = |cache_bytes, classes: u32, threads| {
            let groups = Some((0..1500).map(|row| row % classes).collect());
            let options = Options { cache_bytes, groups, ..Options::default() };
            let gram = KernelGram::new(&kernel, &points, &options).unwrap();
            // The second view is small enough to get a shelf of its own.
            [1, 4].map(|step| {
                let rows: Vec<usize> = (0..1500).step_by(step).collect();
                let call =
                    || read(&gram, Precision::Single, (&rows, &members), (&columns, &weights));
                on_threads(threads, call)
            })
        };
        let uncached = results(0, 1, 1);
        for (cache_bytes, classes, threads) in
            [(1 << 30, 1, 3), (1 << 30, 3, 1), (1 << 19, 3, 2), (1 << 30, 50, 2)]
        {
            assert!(results(cache_bytes, classes, threads) == uncached, "{shape:?} {cache_bytes}");
        }
    }
}

#[test]
fn sums_after_a_block_of_all_rows_are_the_same() {
    let (kernel, points) = ("rbf(gamma=1)".parse().unwrap(), points(Shape::Narrow, 40, false, 0));
    let gram = KernelGram::new(&kernel, &points, &Options::default()).unwrap();
    let (rows, weights) = (Vec::from_iter((5..40).chain([9])), coefficients(8, 0));
    let members = Vec::from_iter((0..36).rev().chain([3, 3]));
    for columns in [Vec::from_iter(6..14), Vec::from_iter(0..8)] {
        let [with_block, without] = [&members[..], &[0]].map(|members| {
            read(&gram, Precision::Single, (&rows, members), (&columns, &weights)).1
        });
        assert_eq!(with_block, without);
    }
}

#[test]
fn equal_rows_are_twins() {
    for shape in [Shape::Narrow, Shape::Text] {
        let points = points(shape, 9, false, 0);
        let gram = KernelGram::new(&Kernel::linear(), &points, &Options::default()).unwrap();
        assert_eq!([0, 1, 8].map(|row| gram.twin(row)), [Some(0), None, Some(0)]);
    }
}

#[test]
fn few_wide_rows_give_the_plain_values() {
    let narrow = points(Shape::Wide, 70 * 21, false, 0);
    let wide = Points::dense(narrow.values(), 70, 110 * 21).unwrap();
    for formula in ["linear", "rbf(gamma=0.05) + laplacian_l1(gamma=0.01)"] {
        let kernel = formula.parse().unwrap();
        assert_plain(&kernel, &wide);
        let gram = KernelGram::new(&kernel, &wide, &Options::default()).unwrap();
        assert_matches!(gram.prepare(&|| true), Err(Error::Cancelled));
    }
}

#[test]
fn a_minor_answers_as_its_matrix_does() {
    let (kernel, points) = ("rbf(gamma=1)".parse().unwrap(), points(Shape::Narrow, 100, false, 0));
    let gram = KernelGram::new(&kernel, &points, &Options::default()).unwrap();
    assert_eq!(gram.twin(99), Some(0));
    let ask = |gram: &dyn Gram, precision| {
        read(gram, precision, (&[20, 0, 7], &[2, 1]), (&[3, 99], &[1.0, -2.0]))
    };
    for rows in [vec![99, 7, 20, 3], Vec::from_iter(0..100)] {
        let minor = Minor::new(&gram, &rows).unwrap();
        let (block, sums) = ask(&gram, Precision::Double);
        assert_eq!(ask(&minor, Precision::Double), (block.clone(), sums.clone()));

        let (rough_block, rough_sums) = ask(&minor, Precision::Single);
        let error = minor.accuracy(Precision::Single).error;
        assert!(block.iter().zip(rough_block).all(|(a, b)| (a - b).abs() <= error));
        assert!(sums.iter().zip(rough_sums).all(|(a, b)| (a - b).abs() <= 3.0 * error));
    }
}

#[test]
fn an_overflow_is_an_error() {
    let points = Points::from_rows([[1e20], [2e20]]).unwrap();
    let gram = KernelGram::new(&"poly(degree=20)".parse().unwrap(), &points, &Options::default());
    assert_matches!(gram.err(), Some(Error::NotFinite { .. }));
}

#[test]
fn a_sum_can_be_cancelled() {
    for shape in [Shape::Narrow, Shape::Wide] {
        let (kernel, points) = ("rbf(gamma=1)".parse().unwrap(), points(shape, 300, false, 0));
        let gram = KernelGram::new(&kernel, &points, &Options::default()).unwrap();
        let rows: Vec<usize> = (0..300).collect();
        let mut view = gram.view(&rows, Precision::Single, Usage::Repeated);
        let result = view.accumulate(&rows, &[1.0; 300], &mut [0.0; 300], &|| true);
        assert_matches!(result, Err(Error::Cancelled));
    }
}
