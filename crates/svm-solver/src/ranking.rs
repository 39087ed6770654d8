//! The few greatest of many numbers, in about the time that reading them takes.

/// Values are passed over this many at a time, by one vector comparison.
const RUN: usize = 8;

/// The places of the `count` greatest positive values, greatest first. `value` makes each from a
/// target and a sum. Values that agree to six digits count as equal, and the earlier comes first.
pub(crate) fn greatest(
    targets: &[f64],
    sums: &[f64],
    value: impl Fn(f64, f64) -> f64,
    count: usize,
) -> Vec<usize> {
    // Positive floats order as their bits do. A key is the top 32 of those, flipped, then the place.
    let key =
        |value: f64, place: usize| u64::from(!(value.to_bits() >> 31) as u32) << 32 | place as u64;
    let (mut best, mut floor) = (Vec::with_capacity(4 * count + RUN), 0.0);
    let mut include = |start: usize, targets: &[f64], sums: &[f64]| {
        let values = targets.iter().zip(sums).map(|(&target, &sum)| value(target, sum));
        if !values.clone().fold(false, |any, value| any | (value > floor)) {
            return;
        }
        let (mut keys, mut found) = ([0; RUN], 0);
        for (place, value) in (start..).zip(values) {
            keys[found % RUN] = key(value, place);
            found += usize::from(value > floor);
        }
        let len = best.len() + found;
        best.extend(keys);
        best.truncate(len);
        if best.len() >= 4 * count {
            let last = *best.select_nth_unstable(count - 1).1;
            best.truncate(count);
            floor = f64::from_bits(((!last >> 32) + 1) << 31);
        }
    };
    let ((runs, last_targets), (sums, last_sums)) =
        (targets.as_chunks::<RUN>(), sums.as_chunks::<RUN>());
    for (index, (targets, sums)) in runs.iter().zip(sums).enumerate() {
        include(index * RUN, targets, sums);
    }
    include(runs.len() * RUN, last_targets, last_sums);
    if best.len() > count {
        best.select_nth_unstable(count);
        best.truncate(count);
    }
    best.sort_unstable();
    best.into_iter().map(|key| key as u32 as usize).collect()
}
