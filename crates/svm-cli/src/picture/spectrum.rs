//! The eigenvalues of a kernel matrix.

use svg::Node;
use svg::node::element::Group;

use super::marks::{BLUE, DISC, GREY, INK, RED, STROKE, dashed, mark};
use super::{AREA, Axis, Figure};

/// Draws `rising` eigenvalues by their size, on a logarithmic axis. Those within `tolerance` of 0
/// have no sign to speak of.
pub fn spectrum(title: &str, rising: &[f64], tolerance: f64) -> Figure {
    let decades = |value: f64| value.abs().log10().clamp(-324.0, 309.0);
    // Exact zeros need a place too.
    let size = |value: f64| decades(value).max(decades(tolerance) - 8.0);
    let sizes =
        rising.iter().map(|&value| size(value)).chain([size(tolerance), size(tolerance) + 1.0]);
    let x = Axis::whole("rank, from the greatest", [1.0, rising.len() as f64], |at| at.to_string());
    let y = Axis::whole("size of the eigenvalue", sizes, |power| match power {
        -3.0..=4.0 => 10_f64.powi(power as i32).to_string(),
        _ => format!("1e{power}"),
    });
    let mut figure = Figure::new(title, [x, y]);

    let negative = rising.partition_point(|&value| value < -tolerance);
    let positive = rising.partition_point(|&value| value <= tolerance);
    for (range, colour, sign) in [
        (positive..rising.len(), BLUE, "positive"),
        (negative..positive, GREY, "within rounding of 0"),
        (0..negative, RED, "negative"),
    ] {
        figure.key(mark(DISC, [0.0; 2]).set("fill", colour), &format!("{} {sign}", range.len()));
        let mut dots = Group::new().set("fill", colour);
        for at in range {
            dots.append(mark(DISC, figure.pixel([(rising.len() - at) as f64, size(rising[at])])));
        }
        figure.draw(dots);
    }
    let rounding = figure.pixel([0.0, size(tolerance)])[1];
    figure.draw(dashed(mark(&format!("h{}", AREA[0]), [0.0, rounding]), INK));
    figure.key(dashed(mark(STROKE, [0.0; 2]), INK), "limit of rounding");
    figure
}
