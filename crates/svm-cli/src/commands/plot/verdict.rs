//! The class that a row's scores vote for, and how far they are from voting for another.

use std::cmp::Reverse;

use svm_model::pairs;

use crate::picture::Verdict;

/// The certainty is the class's narrowest win, if it wins all its pairs. Otherwise there is no
/// margin to be beyond, and it is the least score whose other sign would change the vote. So on
/// both sides of a boundary it is the same score that falls to 0, which keeps the line smooth.
pub fn verdict(classes: usize, scores: &[f64]) -> Verdict {
    let matches = || {
        let result =
            |((a, b), &score): (_, &f64)| if score > 0.0 { (a, b, score) } else { (b, a, -score) };
        pairs(classes).zip(scores).map(result)
    };
    let mut votes = vec![0; classes];
    matches().for_each(|(winner, ..)| votes[winner] += 1);

    // The earliest class wins among equals.
    let rank = |class: usize, gain: usize| Some((votes[class] + gain, Reverse(class)));
    let class = (0..classes).max_by_key(|&class| rank(class, 0)).unwrap_or(0);
    let is_unbeaten = votes[class] == classes - 1;
    let rivals = (0..classes).filter(|&rival| rival != class);
    let runner_up = rivals.filter_map(|rival| rank(rival, 1)).max();
    let decides = |winner, loser| match winner == class {
        true => is_unbeaten || runner_up.max(rank(loser, 2)) > rank(class, 0),
        false => !is_unbeaten && loser != class && rank(loser, 1) > rank(class, 0),
    };
    let sizes = matches().filter(|&(winner, loser, _)| decides(winner, loser)).map(|m| m.2);
    let least = sizes.fold(if is_unbeaten { 1e100 } else { 0.99 }, f64::min);
    Verdict { class, certainty: least.max(f64::MIN_POSITIVE) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_scores_that_decide_count() {
        let of = |scores: [f64; 3]| (verdict(3, &scores).class, verdict(3, &scores).certainty);
        assert_eq!(of([2.0, 3.0, 0.1]), (0, 2.0));
        assert_eq!(of([0.1, -3.0, -2.0]), (2, 2.0));
        // In this cycle, class 0 wins the tie. It would also win if its loss of 0.1 were a win.
        assert_eq!(of([0.5, -0.1, 0.3]), (0, 0.3));
        assert!(of([5.0, -5.0, 5.0]).1 < 1.0);
    }
}
