//! Turning a square of lines, in registers.

use fearless_simd::prelude::*;

use super::Real;

/// The most lines in a square.
const MOST_LANES: usize = f32::LANES;

/// Takes `T::LANES` lines, and gives their lanes as the first lines of the result.
#[inline(always)]
pub(crate) fn transpose<'a, S: Simd, T: Real>(
    simd: S,
    line: impl Fn(usize) -> &'a [T],
) -> [T::Vector<S>; MOST_LANES] {
    let mut lines = [T::default().splat(simd); MOST_LANES];
    for (index, loaded) in lines[..T::LANES].iter_mut().enumerate() {
        *loaded = T::load(simd, &T::lines(line(index))[0]);
    }
    // Each perfect shuffle moves one bit of the lane's number into the line's.
    for _ in 0..T::LANES.ilog2() {
        let old = lines;
        for index in 0..T::LANES / 2 {
            (lines[2 * index], lines[2 * index + 1]) =
                old[index].interleave(old[index + T::LANES / 2]);
        }
    }
    lines
}
