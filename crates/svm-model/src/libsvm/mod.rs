//! LIBSVM's text format: lines of `key values`, then `SV`, then a line for each support vector
//! with its coefficients and its `index:value` entries.

mod header;
mod read;
mod write;

pub(crate) use read::{read, starts_model};
pub(crate) use write::write;

use crate::Kind;

const KINDS: [(&str, Kind); 5] = [
    ("c_svc", Kind::CSvc),
    ("nu_svc", Kind::NuSvc),
    ("one_class", Kind::OneClass),
    ("epsilon_svr", Kind::EpsilonSvr),
    ("nu_svr", Kind::NuSvr),
];

/// LIBSVM holds an index in a C `int`.
const MAX_INDEX: u32 = i32::MAX as u32;
