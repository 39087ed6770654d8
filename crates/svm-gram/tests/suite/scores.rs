use std::assert_matches;

use proptest::prelude::*;
use svm_gram::{Error, Scorer, Term};
use svm_kernels::{Kernel, Points, laws};

use crate::cases::{Shape, coefficients, dot, levels, on_threads, plain, points, shapes};

/// Two outputs over `count` vectors; the second has two runs.
fn terms(count: usize) -> Vec<Term> {
    let term = |output, start, end| Term {
        output,
        start,
        coefficients: coefficients(end - start, (output + start) as u64),
    };
    vec![term(0, 0, count), term(1, 0, count / 4), term(1, count / 2, count)]
}

fn assert_plain(kernel: &Kernel, vectors: &Points<'_>, queries: &Points<'_>) {
    let (terms, biases) = (terms(vectors.len()), [0.25, -0.5]);
    let values = plain(kernel, queries, vectors);
    let largest = vectors.iter().chain(queries.iter()).map(|x| kernel.eval(x, x).abs());
    let error = 1e-13 * largest.fold(1.0, f64::max) * vectors.len() as f64;
    for level in levels() {
        let scorer = Scorer::with_level(
            kernel,
            vectors.clone().into_owned().into(),
            terms.clone(),
            biases.into(),
            level,
        )
        .unwrap();
        let (scores, signs) =
            (scorer.scores(queries).unwrap(), scorer.signs(queries, &|_| false).unwrap());
        assert!(scores.iter().zip(signs).all(|(&score, sign)| (score > 0.0) == (sign > 0.0)));

        let mut scratch = scorer.scratch();
        for ((query, values), found) in queries.iter().zip(&values).zip(scores.chunks(2)) {
            let (mut expected, mut alone) = (biases, [0.0; 2]);
            for term in &terms {
                expected[term.output] += dot(&values[term.start..], &term.coefficients);
            }
            let is_near = |output: usize| (found[output] - expected[output]).abs() <= error;
            assert!((0..2).all(is_near), "{kernel} at {level:?}: {found:?} for {expected:?}");
            scorer.score_into(query, &mut scratch, &mut alone).unwrap();
            assert_eq!(alone, found);
            scorer.signs_into(query, &mut scratch, &|_| false, &mut alone).unwrap();
            assert_eq!(alone.map(|sign| sign > 0.0), [found[0] > 0.0, found[1] > 0.0]);
        }
    }
}

proptest! {
    #![proptest_config(laws::config(48))]

    #[test]
    fn scores_are_the_plain_expansion(
        kernel in laws::any_kernels(),
        shape in shapes(),
        count in 1..90usize,
        are_sparse: [bool; 2],
        seed: u64,
    ) {
        let vectors = points(shape, count, are_sparse[0], seed);
        assert_plain(&kernel, &vectors, &points(shape, 100, are_sparse[1], !seed));
    }
}

#[test]
fn many_strips_score_as_one() {
    for (formula, shape) in [("linear", Shape::Text), ("rbf(gamma=4)", Shape::Clustered)] {
        let (vectors, queries) = (points(shape, 1200, true, 0), points(shape, 100, true, 1));
        assert_plain(&formula.parse().unwrap(), &vectors, &queries);
    }
}

#[test]
fn signs_are_right_where_f32_cannot_tell() {
    let (kernel, vectors) = ("rbf(gamma=1)".parse().unwrap(), Points::from_rows([[-1.0], [1.0]]));
    let terms = vec![Term { output: 0, start: 0, coefficients: vec![-1.0, 1.0] }];
    let scorer = Scorer::new(&kernel, vectors.unwrap(), terms, vec![0.0]).unwrap();
    let offsets: Vec<f64> = coefficients(200, 0).iter().map(|offset| offset * 1e-10).collect();
    let signs = scorer.signs(&Points::dense(&offsets[..], 200, 1).unwrap(), &|_| false).unwrap();
    assert!(signs.iter().zip(&offsets).all(|(sign, offset)| sign * offset > 0.0));
}

#[test]
fn threads_change_no_bit() {
    let (vectors, queries) =
        (points(Shape::Wide, 500, false, 0), points(Shape::Wide, 333, false, 1));
    let kernel = "rbf(gamma=1)".parse().unwrap();
    let scorer = Scorer::new(&kernel, vectors, terms(500), vec![0.0; 2]).unwrap();
    let [one, three] =
        [1, 3].map(|threads| on_threads(threads, || scorer.scores(&queries).unwrap()));
    assert_eq!(one, three);
}

#[test]
fn a_term_past_the_vectors_is_refused() {
    let vectors = points(Shape::Narrow, 3, false, 0);
    let scorer = Scorer::new(&Kernel::linear(), vectors, terms(4), vec![0.0; 2]);
    assert_matches!(scorer.err(), Some(Error::Shape { .. }));
}
