//! A regression's predictions against the truth.

use svg::Node;
use svg::node::element::Group;

use super::marks::{self, BLUE, DISC, INK, MOST_MARKS, STROKE, dashed, mark, solid};
use super::{AREA, Axis, Figure};
use crate::text::{count, short};

/// Draws each row's `[actual, predicted]` value of `target`, and a tube of half-width `epsilon`.
pub fn fit(title: &str, target: &str, rows: &[[f64; 2]], epsilon: Option<f64>) -> Figure {
    let axis =
        |part| Axis::numbers(&format!("{part} {target}"), rows.as_flattened().iter().copied());
    let mut figure = Figure::new(title, ["actual", "predicted"].map(axis));

    let pixels: Vec<_> = rows.iter().map(|&row| figure.pixel(row)).collect();
    let shown = marks::thin(&pixels, MOST_MARKS);
    let mut dots = Group::new().set("class", "rows").set("fill", BLUE).set("fill-opacity", 0.5);
    shown.iter().for_each(|&at| dots.append(mark(DISC, pixels[at])));
    figure.draw(dots);
    figure.key(mark(DISC, [0.0; 2]).set("fill", BLUE), &count(rows.len(), "row"));
    figure.note(marks::thinning_note(shown.len(), rows.len(), "rows"));

    let ends = [0.0, AREA[0]].map(|x| figure.values([x, 0.0])[0]);
    let diagonal = |figure: &Figure, error: f64| {
        let [from, [x, y]] = ends.map(|actual| figure.pixel([actual, actual + error]));
        mark(&format!("L{x:.1} {y:.1}"), from)
    };
    figure.draw(solid(diagonal(&figure, 0.0), INK));
    figure.key(solid(mark(STROKE, [0.0; 2]), INK), "no error");
    if let Some(epsilon) = epsilon.filter(|&epsilon| epsilon > 0.0) {
        for error in [-epsilon, epsilon] {
            figure.draw(dashed(diagonal(&figure, error), INK).set("stroke-width", 0.8));
        }
        figure.key(dashed(mark(STROKE, [0.0; 2]), INK), &format!("tube, ±{}", short(epsilon)));
    }
    figure
}
