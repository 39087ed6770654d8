//! Where each class is predicted, with the margins, the rows and the support vectors.

use std::collections::{BTreeMap, BTreeSet};

use svg::Node;
use svg::node::element::{Group, Path};

use super::figure::{LONGEST_LABEL, text, widest};
use super::marks::{self, DISC, GREY, INK, MOST_MARKS, RING, SHAPES, STROKE, dashed, mark, solid};
use super::{AREA, Figure, Grid, Pixel};

/// What a model says at one node of the grid.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub class: usize,
    /// Above 0 and finite. It falls to 0 at a boundary, and is 1 on the margin.
    pub certainty: f64,
}

pub struct Row {
    pub at: [f64; 2],
    pub class: Option<usize>,
}

pub struct Regions {
    pub classes: Vec<String>,
    pub has_margins: bool,
    pub rows: Vec<Row>,
    pub support_vectors: Vec<[f64; 2]>,
}

/// How many classes the legend can name beside its other entries.
const NAMED: usize = Figure::KEYS - 5;

impl Grid {
    /// The values on the figure's axes at each node.
    pub fn places(&self, figure: &Figure) -> Vec<[f64; 2]> {
        self.nodes().map(|pixel| figure.values(pixel)).collect()
    }
}

impl Regions {
    /// `verdicts` has one for each of the grid's [places](Grid::places).
    pub fn draw(&self, figure: &mut Figure, grid: &Grid, verdicts: &[Verdict]) {
        let predicted: BTreeSet<usize> = verdicts.iter().map(|verdict| verdict.class).collect();
        let outline = |class: usize, level: f64| {
            marks::polygons(&grid.outline(|node| match verdicts[node] {
                own if own.class == class => own.certainty - level,
                other => -other.certainty - level,
            }))
        };
        let mut boundaries = Group::new().set("class", "boundaries");
        for &class in &predicted {
            let (region, colour) = (outline(class, 0.0), self.colour(Some(class)));
            boundaries.append(solid(region.clone(), INK).set("stroke-width", 1));
            figure.draw(wash(region, &colour, 0.14).set("class", "region"));
            if self.has_margins {
                let beyond = dashed(outline(class, 1.0), &colour).set("class", "margin");
                figure.draw(wash(beyond, &colour, 0.12));
            }
        }
        self.draw_rows(figure);
        self.draw_support_vectors(figure);
        figure.draw(boundaries);
        self.name_regions(figure, grid, verdicts);

        figure.key(solid(mark(STROKE, [0.0; 2]), INK), "boundary");
        if self.has_margins {
            figure.key(dashed(mark(STROKE, [0.0; 2]), GREY), "margin");
        }
    }

    fn colour(&self, class: Option<usize>) -> String {
        class.map_or(GREY.into(), |class| marks::class_colour(class, self.classes.len()))
    }

    fn draw_rows(&self, figure: &mut Figure) {
        let shape = |class: Option<usize>| class.map_or(DISC, |class| SHAPES[class % SHAPES.len()]);
        let dot = |class, at| mark(shape(class), at).set("fill", self.colour(class));
        let pixels: Vec<_> = self.rows.iter().map(|row| figure.pixel(row.at)).collect();
        let shown = marks::thin(&pixels, MOST_MARKS);
        let mut dots =
            Group::new().set("class", "rows").set("stroke", "#fff").set("stroke-width", 0.5);
        shown.iter().for_each(|&at| dots.append(dot(self.rows[at].class, pixels[at])));
        figure.draw(dots);
        figure.note(marks::thinning_note(shown.len(), pixels.len(), "rows"));

        for (class, name) in self.classes.iter().enumerate().take(NAMED) {
            figure.key(dot(Some(class), [0.0; 2]), name);
        }
        if self.classes.len() > NAMED {
            figure.key(None, &format!("and {} more", self.classes.len() - NAMED));
        }
        if self.rows.iter().any(|row| row.class.is_none()) {
            figure.key(dot(None, [0.0; 2]), "no known class");
        }
    }

    fn draw_support_vectors(&self, figure: &mut Figure) {
        let pixels: Vec<_> = self.support_vectors.iter().map(|&at| figure.pixel(at)).collect();
        // Rings are larger than dots, and as many would hide them.
        let shown = marks::thin(&pixels, MOST_MARKS / 6);
        let rings = Group::new().set("class", "support").set("fill", "none").set("stroke", INK);
        let mut rings = rings.set("stroke-width", 0.8).set("stroke-opacity", 0.7);
        shown.iter().for_each(|&at| rings.append(mark(RING, pixels[at])));
        figure.draw(rings);
        figure.key(solid(mark(RING, [0.0; 2]), INK).set("stroke-width", 0.8), "support vector");
        figure.note(marks::thinning_note(shown.len(), pixels.len(), "support vectors"));
    }

    /// With more classes than the eye has colours for, each name goes where its region is widest,
    /// unless it would cover another.
    fn name_regions(&self, figure: &mut Figure, grid: &Grid, verdicts: &[Verdict]) {
        if self.classes.len() < 10 {
            return;
        }
        let mut hearts: BTreeMap<usize, (usize, Pixel)> = BTreeMap::new();
        let halves: Vec<_> = self.classes.iter().map(|name| 0.6 * widest([name]) + 2.0).collect();
        let depths = grid.depths(|node| verdicts[node].class);
        for (([x, y], depth), &Verdict { class, .. }) in grid.nodes().zip(depths).zip(verdicts) {
            let half = halves[class];
            let fits = (half..AREA[0] - half).contains(&x) && (12.0..AREA[1] - 12.0).contains(&y);
            if fits && hearts.get(&class).is_none_or(|heart| depth > heart.0) {
                hearts.insert(class, (depth, [x, y + 4.0]));
            }
        }
        let mut names = Group::new().set("text-anchor", "middle").set("font-weight", "bold");
        let mut written: Vec<(Pixel, f64)> = Vec::new();
        for (class, (_, at)) in hearts {
            let is_clear = |&([x, y], other): &(Pixel, f64)| {
                (x - at[0]).abs() > halves[class] + other || (y - at[1]).abs() > 14.0
            };
            if !written.iter().all(is_clear) {
                continue;
            }
            written.push((at, halves[class]));
            let name = text(&self.classes[class], at, LONGEST_LABEL);
            names.append(name.clone().set("stroke", "#fff").set("stroke-width", 3));
            names.append(name);
        }
        figure.draw(names);
    }
}

fn wash(area: Path, colour: &str, opacity: f64) -> Path {
    area.set("fill", colour).set("fill-opacity", opacity).set("fill-rule", "evenodd")
}
