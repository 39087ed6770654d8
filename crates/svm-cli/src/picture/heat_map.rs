//! The scores of a search, over two of its parameters.

use std::collections::BTreeMap;

use colorous::VIRIDIS;
use gpoint::GPoint;

use super::figure::{text, widest};
use super::marks::{INK, RED, SWATCH, hex, mark, solid};
use super::{AREA, Axis, Figure};

const FAILED: &str = "#ddd";

pub struct HeatMap {
    metric: String,
    /// -1 if a lower score is better.
    sign: f64,
    names: [String; 2],
    values: [Vec<String>; 2],
    cells: BTreeMap<[usize; 2], Option<f64>>,
}

impl HeatMap {
    /// An empty map of `metric`, over the parameters that go across and up.
    pub fn new(metric: &str, names: [&str; 2]) -> Self {
        let (values, cells) = Default::default();
        Self { metric: metric.into(), sign: 1.0, names: names.map(Into::into), values, cells }
    }

    pub fn lower_is_better(self) -> Self {
        Self { sign: -1.0, ..self }
    }

    /// Adds a point, whose score is `None` if it failed. Each axis takes its values in the order
    /// that they come, and each cell keeps its best score.
    pub fn add(&mut self, values: [String; 2], score: Option<f64>) {
        let cell = [0, 1].map(|axis| {
            let known = &mut self.values[axis];
            known.iter().position(|value| *value == values[axis]).unwrap_or_else(|| {
                known.push(values[axis].clone());
                known.len() - 1
            })
        });
        let merit = score.filter(|score| score.is_finite()).map(|score| self.sign * score);
        let best = self.cells.entry(cell).or_default();
        if merit > *best {
            *best = merit;
        }
    }

    /// The SVG file.
    pub fn draw(&self) -> String {
        let axes = [0, 1].map(|axis| Axis::bands(&self.names[axis], &self.values[axis]));
        let mut figure = Figure::new(&format!("Cross-validated {}", self.metric), axes);
        let [width, height] = [0, 1].map(|axis| AREA[axis] / self.values[axis].len() as f64);
        let tile = format!(
            "m{:.1} {:.1}h{width:.1}v{height:.1}h-{width:.1}z",
            -width / 2.0,
            -height / 2.0
        );
        let centre =
            |figure: &Figure, cell: [usize; 2]| figure.pixel(cell.map(|at| at as f64 + 0.5));

        // Colour follows rank, since good scores lie close together and bad ones far below them.
        let mut merits: Vec<f64> = self.cells.values().flatten().copied().collect();
        merits.sort_by(f64::total_cmp);
        merits.dedup();
        let last = merits.len().saturating_sub(1);
        let warmth = |merit: f64| {
            let better = merits.len() - merits.partition_point(|&other| other <= merit);
            1.0 - better as f64 / last.max(1) as f64
        };
        let colour = |merit| hex(VIRIDIS.eval_continuous(warmth(merit)));
        let label = |merit: f64| match merit.abs() {
            1e3..1e7 => format!("{:.0}", self.sign * merit),
            _ => format!("{:.4}", GPoint(self.sign * merit)),
        };
        let labels: Vec<_> = merits.iter().map(|&merit| label(merit)).collect();
        let has_room = 0.85 * widest(&labels) < width && height > 14.0;

        for (&cell, &merit) in &self.cells {
            let [x, y] = centre(&figure, cell);
            let fill = merit.map_or(FAILED.into(), colour);
            figure.draw(mark(&tile, [x, y]).set("fill", &*fill).set("stroke", fill));
            if let Some(merit) = merit.filter(|_| has_room) {
                let score = text(&label(merit), [x, y + 3.5], usize::MAX).set("font-size", 10);
                let ink = if warmth(merit) > 0.55 { INK } else { "#fff" };
                figure.draw(score.set("text-anchor", "middle").set("fill", ink));
            }
        }
        for (&cell, _) in self.cells.iter().filter(|cell| cell.1.is_some_and(|m| m == merits[last]))
        {
            figure.draw(solid(mark(&tile, centre(&figure, cell)), RED).set("stroke-width", 3));
        }

        let swatch = || mark(SWATCH, [0.0; 2]);
        let steps = merits.len().min(7);
        for rank in (0..steps).rev().map(|step| step * last / (steps - 1).max(1)) {
            figure.key(swatch().set("fill", colour(merits[rank])), &labels[rank]);
        }
        if steps > 0 {
            figure.key(solid(swatch(), RED).set("stroke-width", 2), "best");
        }
        if self.cells.values().any(Option::is_none) {
            figure.key(swatch().set("fill", FAILED), "no score");
        }
        figure.note("Colour follows the rank of the score.".to_owned());
        figure.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(map: &HeatMap) -> Vec<String> {
        let svg = map.draw();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let texts = document.descendants().filter(|node| node.has_tag_name("text"));
        texts.filter_map(|node| Some(node.text()?.trim().to_owned())).collect()
    }

    #[test]
    fn a_cell_shows_its_best_score() {
        let map = || HeatMap::new("score", ["C", "<kernel>"]);
        for (mut map, kept, dropped) in
            [(map(), "0.7", "0.2"), (map().lower_is_better(), "0.2", "0.7")]
        {
            for score in [None, Some(0.2), Some(f64::NAN), Some(0.7), None] {
                map.add(["1".into(), "rbf".into()], score);
            }
            let texts = texts(&map);
            let has = |text: &str| texts.iter().any(|shown| shown == text);
            assert!(has(kept) && has("<kernel>") && !has(dropped) && !has("no score"), "{texts:?}");
        }
    }

    #[test]
    fn a_search_without_a_score_has_no_best() {
        let mut map = HeatMap::new("score", ["C", ""]);
        map.add(["1".into(), String::new()], None);
        let texts = texts(&map);
        assert!(texts.contains(&"no score".into()) && !texts.contains(&"best".into()));
    }
}
