//! Tables: delimited text and NumPy arrays. Both are read into frames, and from there alike.

mod delimited;
mod dialect;
mod field;
mod frame;
mod header;
mod infer;
mod layout;
mod npy;
mod numbers;
mod records;
mod roles;
mod stream;
mod train;

pub(crate) use delimited::Delimited;
pub(crate) use frame::Table;
pub(crate) use npy::Npy;
pub(crate) use stream::Stream;
pub(crate) use train::read;
