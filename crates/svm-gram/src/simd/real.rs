use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, f64x8};

use crate::{Block, Precision};

/// `f32` or `f64`.
pub trait Real: SimdFloatElement + Pod + Send + Sync {
    /// 64 bytes of these numbers, in memory.
    type Line: Copy;
    /// A line in registers.
    type Vector<S: Simd>: SimdFloat<S, Element = Self, Array = Self::Line>;

    /// The numbers in a line.
    const LANES: usize = 64 / size_of::<Self>();
    /// Which of the two this is.
    const PRECISION: Precision;
    /// The stored bits of the significand.
    const FRACTION_BITS: u32;
    /// The largest relative error of one rounding.
    const ROUNDOFF: f64 = 1.0 / (2u64 << Self::FRACTION_BITS) as f64;

    /// The nearest number to `value`.
    fn of(value: f64) -> Self;
    /// This number as an `f64`.
    fn wide(self) -> f64;
    /// The whole lines of a slice.
    fn lines(values: &[Self]) -> &[Self::Line];
    /// The whole lines of a mutable slice.
    fn lines_mut(values: &mut [Self]) -> &mut [Self::Line];
    /// Marks a square block with its precision.
    fn block(values: &[Self]) -> Block<'_>;

    /// Reads a line.
    #[inline(always)]
    fn load<S: Simd>(simd: S, line: &Self::Line) -> Self::Vector<S> {
        Self::Vector::load_array_ref(simd, line)
    }

    /// This number in every lane.
    #[inline(always)]
    fn splat<S: Simd>(self, simd: S) -> Self::Vector<S> {
        Self::Vector::splat(simd, self)
    }
}

macro_rules! real {
    ($number:ty, $vector:ident, $lanes:literal, $precision:ident) => {
        impl Real for $number {
            type Line = [$number; $lanes];
            type Vector<S: Simd> = $vector<S>;

            const PRECISION: Precision = Precision::$precision;
            const FRACTION_BITS: u32 = <$number>::MANTISSA_DIGITS - 1;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn wide(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn lines(values: &[Self]) -> &[Self::Line] {
                values.as_chunks().0
            }

            #[inline(always)]
            fn lines_mut(values: &mut [Self]) -> &mut [Self::Line] {
                values.as_chunks_mut().0
            }

            fn block(values: &[Self]) -> Block<'_> {
                Block::$precision(values)
            }
        }
    };
}

real!(f32, f32x16, 16, Single);
real!(f64, f64x8, 8, Double);
