//! Pictures, as SVG. Each is a function of plain data, and its size does not grow with the rows.
//!
//! `regions`, `fit`, `spectrum` and `heat_map` are the pictures. Each draws `marks` on a `figure`,
//! which has two of `axis` and is the only place where text is written.

mod axis;
mod contour;
mod figure;
mod fit;
mod heat_map;
mod marks;
mod regions;
mod spectrum;

pub use axis::Axis;
pub use contour::Grid;
pub use figure::Figure;
pub use fit::fit;
pub use heat_map::HeatMap;
pub use regions::{Regions, Row, Verdict};
pub use spectrum::spectrum;

/// Across and down from the top left corner of the plotting area.
type Pixel = [f64; 2];

/// The size of the plotting area.
const AREA: Pixel = [640.0, 480.0];
