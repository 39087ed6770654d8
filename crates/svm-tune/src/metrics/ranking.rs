//! How well scores rank one class above another.

/// The area under the ROC curve: the chance that a positive row scores above a negative one, a
/// tie counting half. NaN unless both kinds occur. Panics if the slices differ in length.
pub fn auc(positive: &[bool], scores: &[f64], weights: Option<&[f64]>) -> f64 {
    let mut rows: Vec<_> = super::rows(positive, scores, weights).collect();
    rows.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (mut ordered_pairs, mut positives, mut negatives) = (0.0, 0.0, 0.0);
    for tie in rows.chunk_by(|a, b| a.1 == b.1) {
        let weight = |side| tie.iter().filter(|row| row.0 == side).map(|row| row.2).sum::<f64>();
        ordered_pairs += weight(true) * (negatives + weight(false) / 2.0);
        positives += weight(true);
        negatives += weight(false);
    }
    ordered_pairs / (positives * negatives)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_the_weighted_share_of_ordered_pairs() {
        let positive: Vec<bool> = (0..40).map(|i| i % 3 == 0).collect();
        let scores: Vec<f64> = (0..40).map(|i| f64::from(i * 7 % 11)).collect();
        let weights: Vec<f64> = (0..40).map(|i| f64::from(i % 4)).collect();
        let (mut ordered, mut all) = (0.0, 0.0);
        for p in (0..40).filter(|&i| positive[i]) {
            for n in (0..40).filter(|&i| !positive[i]) {
                all += weights[p] * weights[n];
                ordered +=
                    weights[p] * weights[n] * ((scores[p] - scores[n]).clamp(-1.0, 1.0) + 1.0);
            }
        }
        assert_eq!(auc(&positive, &scores, Some(&weights)), ordered / 2.0 / all);
    }

    #[test]
    fn zeros_of_either_sign_tie_and_one_class_has_no_area() {
        assert_eq!(auc(&[true, false], &[0.0, -0.0], None), 0.5);
        assert!(auc(&[true, true], &[1.0, 2.0], None).is_nan());
    }
}
