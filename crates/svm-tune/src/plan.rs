//! The order of a search: by kernel, and within one along paths where each fit starts the next.

use std::collections::HashMap;

use svm_model::Formulation;

use crate::Candidate;
use crate::grid::parameter;

/// Positions of candidates that differ only in C, which rises, or for want of C in a falling nu.
/// Either way the first is the smoothest model, and the quickest to fit.
pub(crate) type Path = Vec<usize>;

/// For each distinct kernel, its paths.
pub(crate) fn paths_by_kernel(candidates: &[Candidate]) -> Vec<Vec<Path>> {
    let mut kernels: Vec<Vec<Path>> = Vec::new();
    // Two functions may have the same name, so the formula only narrows the choice.
    let mut by_formula = HashMap::<String, Vec<usize>>::new();
    for (at, Candidate { kernel, formulation, .. }) in candidates.iter().enumerate() {
        let namesakes = by_formula.entry(format!("{kernel:?}")).or_default();
        let known =
            namesakes.iter().find(|&&known| candidates[kernels[known][0][0]].kernel == *kernel);
        let Some(paths) = known.map(|&known| &mut kernels[known]) else {
            namesakes.push(kernels.len());
            kernels.push(vec![vec![at]]);
            continue;
        };
        let is_along =
            |path: &&mut Path| split(candidates[path[0]].formulation).0 == split(*formulation).0;
        match paths.iter_mut().find(is_along) {
            Some(path) => path.push(at),
            None => paths.push(vec![at]),
        }
    }
    let place = |at: &usize| split(candidates[*at].formulation).1;
    kernels
        .iter_mut()
        .flatten()
        .for_each(|path| path.sort_by(|a, b| place(a).total_cmp(&place(b))));
    kernels
}

/// What all formulations of a path have in common, and this one's place on it.
fn split(mut formulation: Formulation) -> (Formulation, f64) {
    let (name, sign) = if formulation.c().is_some() { ("C", 1.0) } else { ("nu", -1.0) };
    let place = parameter(&mut formulation, name).map_or(0.0, std::mem::take);
    (formulation, sign * place)
}
