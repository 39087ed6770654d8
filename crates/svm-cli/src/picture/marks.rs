//! Dots and lines, and how few of them will do.

use std::collections::HashSet;

use colorous::{Color, SINEBOW, TABLEAU10};
use svg::node::element::Path;

use super::Pixel;

pub const INK: &str = "#222";
pub const GREY: &str = "#888";
pub const BLUE: &str = "#4e79a7";
pub const RED: &str = "#e15759";

/// Paths from a mark's centre. Shapes tell classes apart where colours are not seen.
pub const DISC: &str = "m-3.5 0a1 1 0 007 0 1 1 0 00-7 0";
pub const SHAPES: [&str; 4] = [DISC, "m0-4.5 4 7h-8z", "m-3-3h6v6h-6z", "m0-4 4 4-4 4-4-4z"];
pub const RING: &str = "m-6 0a1 1 0 0012 0 1 1 0 00-12 0";
pub const SWATCH: &str = "m-7-7h14v14h-14z";
/// A piece of line, for a legend.
pub const STROKE: &str = "m-9 0h18";

/// The most marks of one sort in a picture.
pub const MOST_MARKS: usize = 3000;

pub fn hex(colour: Color) -> String {
    format!("#{colour:x}")
}

/// The colour of one of `classes` classes.
pub fn class_colour(class: usize, classes: usize) -> String {
    // The palette's last colour is a grey, which is kept for rows of no class.
    const ORDER: [usize; 9] = [0, 1, 4, 2, 6, 3, 5, 8, 7];
    if classes <= ORDER.len() {
        return hex(TABLEAU10[ORDER[class]]);
    }
    // Steps of the golden ratio keep the hues of any few classes far apart.
    let Color { r, g, b } = SINEBOW.eval_continuous((class as f64 * 0.618_034).fract());
    let [r, g, b] = [r, g, b].map(|channel| channel - channel / 5);
    hex(Color { r, g, b })
}

pub fn mark(shape: &str, [x, y]: Pixel) -> Path {
    Path::new().set("d", format!("M{x:.1} {y:.1}{shape}"))
}

/// A closed line for each of `rings`.
pub fn polygons(rings: &[Vec<Pixel>]) -> Path {
    let closed = |ring: &Vec<Pixel>| {
        let points: Vec<_> = ring.iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
        format!("M{}z", points.join(" "))
    };
    Path::new().set("d", rings.iter().map(closed).collect::<String>())
}

pub fn solid(path: Path, colour: &str) -> Path {
    path.set("fill", "none").set("stroke", colour).set("stroke-width", 1.3)
}

pub fn dashed(path: Path, colour: &str) -> Path {
    solid(path, colour).set("stroke-dasharray", "5 3")
}

/// The positions of at most `most` of `pixels`: all of them, or else one from each square of the
/// finest grid that allows it. So crowds thin out, and a point that stands alone stays.
pub fn thin(pixels: &[Pixel], most: usize) -> Vec<usize> {
    let mut kept: Vec<usize> = (0..pixels.len()).collect();
    // Shuffled, since a file that is sorted by class would give each square to its first class.
    let mut order = kept.clone();
    order.sort_unstable_by_key(|&at| (at as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mut side = 1.0;
    while kept.len() > most {
        let mut taken = HashSet::new();
        let is_first = |&at: &usize| taken.insert(pixels[at].map(|pixel| (pixel / side) as i32));
        kept = order.iter().copied().filter(is_first).collect();
        side *= 1.25;
    }
    kept
}

/// What to tell the reader, if [`thin`] left something out.
pub fn thinning_note(shown: usize, all: usize, noun: &str) -> Option<String> {
    (shown < all).then(|| format!("Crowds are thinned: {shown} of {all} {noun} are drawn."))
}
