//! Whole matrices, precomputed ones, and functions of any objects.

use std::assert_matches;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use svm_gram::{Error, FnGram, Gram, Options, Precision, Precomputed, Usage};
use svm_gram::{check_definite, cross_matrix, multiply, submatrix};

use crate::cases::{Shape, coefficients, dot, plain, points};
use crate::views::entries;

fn similarity(i: usize, j: usize) -> f64 {
    (-(i.abs_diff(j) as f64) / 9.0).exp()
}

fn table(len: usize, entry: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    (0..len * len).map(|at| entry(at / len, at % len)).collect()
}

#[test]
fn a_cross_matrix_has_rows_by_columns() {
    let (rows, columns) = (points(Shape::Text, 70, true, 0), points(Shape::Text, 9, false, 1));
    let kernel = "matern52(sigma=1) * poly(degree=2, coef0=1)".parse().unwrap();
    let found = cross_matrix(&kernel, &rows, &columns).unwrap();
    assert_eq!(found.shape(), (70, 9));
    let expected = plain(&kernel, &columns, &rows).concat();
    assert!(found.iter().zip(expected).all(|(found, plain)| (found - plain).abs() < 1e-13));
}

#[test]
fn every_source_gives_its_entries() {
    let tiny_cache = Options { cache_bytes: 1 << 12, ..Options::default() };
    let by_blocks = |rows: &[usize], columns: &[usize], out: &mut [f64]| {
        let pairs = rows.iter().flat_map(|&i| columns.iter().map(move |&j| (i, j)));
        out.iter_mut().zip(pairs).for_each(|(out, (i, j))| *out = similarity(i, j));
        Ok(())
    };
    let sources: [&dyn Gram; 3] = [
        &Precomputed::new(table(90, similarity), 90).unwrap(),
        &FnGram::new(90, similarity, &tiny_cache).unwrap(),
        &FnGram::from_blocks(90, by_blocks, &Options::default()).unwrap(),
    ];
    let (rows, columns): (Vec<_>, Vec<_>) = ((0..90).rev().collect(), (0..90).step_by(3).collect());
    let weights = coefficients(columns.len(), 0);
    for gram in sources {
        assert_eq!(gram.diagonal(), [1.0; 90]);
        for (&row, found) in rows.iter().zip(multiply(gram, &rows, &columns, &weights).unwrap()) {
            let expected: Vec<f64> = columns.iter().map(|&j| similarity(row, j)).collect();
            assert!((found - dot(&expected, &weights)).abs() < 1e-14);
        }
        let block =
            entries(gram.view(&rows, Precision::Single, Usage::Once).block(&columns).unwrap());
        assert_eq!(block, table(30, |i, j| similarity(3 * i, 3 * j)));
        assert_eq!(submatrix(gram, &[4, 7], &[1]).unwrap()[(1, 0)], similarity(7, 1));
    }
}

#[test]
fn a_function_is_not_asked_twice() {
    let calls = AtomicUsize::new(0);
    let counted = |i, j| {
        calls.fetch_add(1, Relaxed);
        similarity(i, j)
    };
    let (gram, rows) =
        (FnGram::new(50, counted, &Options::default()).unwrap(), Vec::from_iter(0..50));
    for _ in 0..2 {
        multiply(&gram, &rows, &[3, 4], &[1.0, 1.0]).unwrap();
        assert_eq!(calls.load(Relaxed), 50 + 2 * 50);
    }
}

#[test]
fn what_is_no_kernel_is_refused() {
    let precomputed = |entry: fn(usize, usize) -> f64| Precomputed::new(table(20, entry), 20);
    assert_matches!(precomputed(|i, _| i as f64).err(), Some(Error::NotSymmetric { .. }));
    assert_matches!(precomputed(|_, _| f64::NAN).err(), Some(Error::NotFinite { .. }));
    assert_matches!(Precomputed::new(vec![1.0; 6], 2).err(), Some(Error::Shape { .. }));

    let distances = precomputed(|i, j| i.abs_diff(j) as f64).unwrap();
    assert_matches!(check_definite(&distances), Err(Error::NotDefinite { .. }));
    check_definite(&precomputed(|i, j| -(i.abs_diff(j) as f64)).unwrap()).unwrap();
}
