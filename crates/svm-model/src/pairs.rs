//! One against one: a score for each pair of classes, and the vote among them.

/// The pairs of classes in the order of a model's scores: (0, 1), (0, 2), …, (1, 2), ….
/// A score above 0 votes for the pair's first class.
pub fn pairs(classes: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..classes).flat_map(move |first| (first + 1..classes).map(move |second| (first, second)))
}

/// The number of [`pairs`].
pub fn pair_count(classes: usize) -> usize {
    classes * classes.saturating_sub(1) / 2
}

/// The position of (`first`, `second`) among the [`pairs`].
pub(crate) fn pair_index(first: usize, second: usize, classes: usize) -> usize {
    first * classes - first * (first + 1) / 2 + second - first - 1
}

/// Whether some class beats all others, so that the scores in doubt (NaN) cannot change the vote.
pub(crate) fn has_champion(scores: &[f64], classes: usize) -> bool {
    let beats = |a: usize, b: usize| match a < b {
        true => scores[pair_index(a, b, classes)] > 0.0,
        false => scores[pair_index(b, a, classes)] <= 0.0,
    };
    let best = (1..classes).fold(0, |best, rival| if beats(best, rival) { best } else { rival });
    (0..classes).all(|rival| rival == best || beats(best, rival))
}

/// Each class with its scores against all later classes.
fn by_first_class(mut scores: &[f64], classes: usize) -> impl Iterator<Item = (usize, &[f64])> {
    (0..classes).map(move |first| {
        let (own, rest) = scores.split_at(classes - first - 1);
        scores = rest;
        (first, own)
    })
}

fn count_votes(scores: &[f64], votes: &mut [u32]) {
    votes.fill(0);
    for (first, own) in by_first_class(scores, votes.len()) {
        let mut wins = 0;
        for (&score, rival) in own.iter().zip(&mut votes[first + 1..]) {
            wins += u32::from(score > 0.0);
            *rival += u32::from(score <= 0.0);
        }
        votes[first] += wins;
    }
}

/// The class with most votes, the earliest among equals. `votes` has a place for each class.
pub(crate) fn winner(scores: &[f64], votes: &mut [u32]) -> u32 {
    count_votes(scores, votes);
    first_largest(votes)
}

pub(crate) fn first_largest<T: PartialOrd>(values: &[T]) -> u32 {
    (1..values.len()).fold(0, |best, i| if values[i] > values[best] { i } else { best }) as u32
}

/// For each class, votes + s / (3 (|s| + 1)), where s sums its scores. The fraction stays
/// within ±1/3, so it only breaks ties.
pub(crate) fn one_against_rest(scores: &[f64], votes: &mut [u32], out: &mut [f64]) {
    count_votes(scores, votes);
    out.fill(0.0);
    for ((first, second), score) in pairs(votes.len()).zip(scores) {
        out[first] += score;
        out[second] -= score;
    }
    for (sum, &votes) in out.iter_mut().zip(&*votes) {
        *sum = f64::from(votes) + *sum / (3.0 * (sum.abs() + 1.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tied_vote_goes_to_the_earliest_class_and_ovr_breaks_it() {
        let cycle = [1.0, -1.0, 3.0];
        assert_eq!(winner(&cycle, &mut [0; 3]), 0);
        let mut out = [0.0; 3];
        one_against_rest(&cycle, &mut [0; 3], &mut out);
        assert_eq!(out, [1.0, 1.0 + 2.0 / 9.0, 1.0 - 2.0 / 9.0]);
    }

    #[test]
    fn doubt_matters_unless_a_class_beats_all_others() {
        let (settled, open) = ([f64::NAN, -1.0, -1.0], [1.0, f64::NAN, -1.0]);
        assert!(has_champion(&settled, 3) && !has_champion(&open, 3));
        assert_eq!(winner(&settled, &mut [0; 3]), 2);
    }

    #[test]
    fn a_zero_score_votes_for_the_second_class() {
        assert_eq!(winner(&[0.0], &mut [0; 2]), 1);
    }
}
