//! How far a row's scores are from voting for another class.

use std::cmp::Reverse;

use svm_model::pairs;

/// The narrowest win of the predicted `class`, if it wins all its pairs. Otherwise there is no
/// margin to be beyond, and this is the least score whose other sign would change the vote. So on
/// both sides of a boundary it is the same score that falls to 0, which keeps the line smooth.
pub fn certainty(class: usize, classes: usize, scores: &[f64]) -> f64 {
    let matches = || {
        let result =
            |((a, b), &score): (_, &f64)| if score > 0.0 { (a, b, score) } else { (b, a, -score) };
        pairs(classes).zip(scores).map(result)
    };
    let mut votes = vec![0; classes];
    matches().for_each(|(winner, ..)| votes[winner] += 1);
    let is_unbeaten = votes[class] == classes - 1;

    // The earliest class wins among equals.
    let rank = |class: usize, gain: usize| Some((votes[class] + gain, Reverse(class)));
    let rivals = (0..classes).filter(|&rival| rival != class);
    let runner_up = rivals.filter_map(|rival| rank(rival, 1)).max();
    let decides = |winner, loser| match winner == class {
        true => is_unbeaten || runner_up.max(rank(loser, 2)) > rank(class, 0),
        false => !is_unbeaten && loser != class && rank(loser, 1) > rank(class, 0),
    };
    let sizes = matches().filter(|&(winner, loser, _)| decides(winner, loser)).map(|m| m.2);
    sizes.fold(if is_unbeaten { 1e100 } else { 0.99 }, f64::min).max(f64::MIN_POSITIVE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_scores_that_decide_count() {
        assert_eq!(certainty(0, 3, &[2.0, 3.0, 0.1]), 2.0);
        // In this cycle, class 0 wins the tie. It would also win if its loss of 0.1 were a win.
        assert_eq!(certainty(0, 3, &[0.5, -0.1, 0.3]), 0.3);
        assert!(certainty(0, 3, &[5.0, -5.0, 5.0]) < 1.0);
    }
}
