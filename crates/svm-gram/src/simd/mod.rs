//! What vector code needs to be written once for `f32` and `f64` and for every instruction set.
//!
//! Data is laid out in *lines* of 64 bytes, whatever the width of the CPU's registers.

mod buffer;
pub(crate) mod math;
mod real;
mod transpose;

pub use buffer::Buffer;
pub(crate) use buffer::footprint;
pub use real::Real;
pub(crate) use transpose::transpose;
