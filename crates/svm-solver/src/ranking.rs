//! The few greatest of many numbers, in about the time that reading them takes.

/// The places of the `count` greatest positive values, greatest first. Values that agree to six
/// digits count as equal, and the earlier comes first.
pub(crate) fn greatest(values: impl Iterator<Item = f64>, count: usize) -> Vec<usize> {
    // Positive floats order as their bits do. A key is the top 32 of those, flipped, then the place.
    let key =
        |value: f64, place: usize| u64::from(!(value.to_bits() >> 31) as u32) << 32 | place as u64;
    let (mut best, mut floor) = (Vec::with_capacity(4 * count), 0.0);
    for (place, value) in values.enumerate() {
        if value > floor {
            best.push(key(value, place));
            if best.len() == 4 * count {
                let last = *best.select_nth_unstable(count - 1).1;
                best.truncate(count);
                floor = f64::from_bits(((!last >> 32) + 1) << 31);
            }
        }
    }
    if best.len() > count {
        best.select_nth_unstable(count);
        best.truncate(count);
    }
    best.sort_unstable();
    best.into_iter().map(|key| key as u32 as usize).collect()
}
