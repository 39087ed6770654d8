//! The page round a plot: title, axes, legend and caption.

use svg::node::element::{Group, Path, Rectangle, SVG, Text, Title};
use svg::{Document, Node};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::marks::{GREY, INK, mark, solid};
use super::{AREA, Axis, Pixel};
use crate::text::plain;

/// The reader's font is unknown, so this is the width of a letter in a broad one.
const LETTER: f64 = 7.2;
const LINE: f64 = 20.0;
const TOP: f64 = 40.0;
pub(super) const LONGEST_LABEL: usize = 40;
const LONGEST_LINE: usize = 100;
/// In lines. A formula can run to pages.
const LONGEST_NOTE: usize = 6;

pub struct Figure {
    title: String,
    axes: [Axis; 2],
    plot: SVG,
    legend: Vec<(Option<Path>, String)>,
    caption: Vec<String>,
}

impl Figure {
    /// The most entries that fit in a legend.
    pub(super) const KEYS: usize = 24;

    pub fn new(title: &str, axes: [Axis; 2]) -> Self {
        // A nested `svg` cuts off what lies beyond it.
        let plot = SVG::new().set("width", AREA[0]).set("height", AREA[1]);
        Self { title: title.into(), axes, plot, legend: Vec::new(), caption: Vec::new() }
    }

    pub(super) fn pixel(&self, [x, y]: [f64; 2]) -> Pixel {
        [AREA[0] * self.axes[0].share(x), AREA[1] * (1.0 - self.axes[1].share(y))]
    }

    /// The inverse of [`pixel`](Self::pixel).
    pub(super) fn values(&self, [x, y]: Pixel) -> [f64; 2] {
        [self.axes[0].value(x / AREA[0]), self.axes[1].value(1.0 - y / AREA[1])]
    }

    pub(super) fn draw(&mut self, node: impl Into<Box<dyn Node>>) {
        self.plot.append(node);
    }

    /// Adds a line to the legend. Its `symbol` is centred on the origin.
    pub(super) fn key(&mut self, symbol: impl Into<Option<Path>>, meaning: &str) {
        self.legend.push((symbol.into(), meaning.into()));
    }

    /// Adds a paragraph below the plot.
    pub fn note(&mut self, paragraph: impl Into<Option<String>>) {
        let Some(paragraph) = paragraph.into() else { return };
        let (start, mut line) = (self.caption.len(), String::new());
        for word in paragraph.split(' ') {
            if !line.is_empty() && line.width() + word.width() >= LONGEST_LINE {
                self.caption.push(std::mem::take(&mut line));
            }
            line += if line.is_empty() { "" } else { " " };
            line += word;
        }
        self.caption.push(line);
        if self.caption.len() > start + LONGEST_NOTE {
            self.caption.truncate(start + LONGEST_NOTE - 1);
            self.caption.push("…".into());
        }
    }

    /// The whole SVG file.
    pub fn finish(self) -> String {
        let [x, y] = &self.axes;
        let [x_labels, y_labels] = [x, y].map(|axis| widest(axis.ticks.iter().map(|t| &t.1)));
        let slanted = x_labels > AREA[0] / (x.ticks.len() as f64 + 1.0);
        let left = (y_labels + 48.0).max(if slanted { 0.75 * x_labels } else { 0.0 }).round();
        let x_name = AREA[1] + 42.0 + if slanted { (0.7 * x_labels - 8.0).round() } else { 0.0 };
        let legend = 50.0 + 1.15 * widest(self.legend.iter().map(|key| &key.1));
        let width = (left + AREA[0] + legend).round();
        let height = TOP + x_name + 18.0 + LINE * self.caption.len() as f64;

        let heading = text(&self.title, [0.0, -14.0], 75);
        let name = |axis: &Axis, at| text(&axis.name, at, 60).set("text-anchor", "middle");
        let mut page = Group::new()
            .set("transform", format!("translate({left} {TOP})"))
            .add(heading.set("font-size", 15).set("font-weight", "bold"))
            .add(self.ticks(slanted))
            .add(name(x, [AREA[0] / 2.0, x_name]).set("font-size", 13))
            .add(
                turned(name(y, [0.0; 2]), [-y_labels - 22.0, AREA[1] / 2.0], -90)
                    .set("font-size", 13),
            )
            .add(self.plot)
            .add(solid(mark(&format!("h{}v{}H0z", AREA[0], AREA[1]), [0.0; 2]), GREY));
        for (at, (symbol, meaning)) in self.legend.into_iter().enumerate() {
            let [x, y] = [AREA[0] + 24.0, LINE * (at as f64 + 0.5)];
            if let Some(symbol) = symbol {
                page.append(symbol.set("transform", format!("translate({x} {y})")));
            }
            page.append(text(&meaning, [x + 16.0, y + 4.0], LONGEST_LABEL));
        }
        for (at, line) in self.caption.iter().enumerate() {
            let y = x_name + 24.0 + LINE * at as f64;
            page.append(text(line, [0.0, y], LONGEST_LINE).set("fill", "#555"));
        }
        let paper = Rectangle::new().set("width", width).set("height", height).set("fill", "#fff");
        let document = Document::new().set("viewBox", (0, 0, width, height));
        let document = document.set("width", width).set("height", height).set("fill", INK);
        let document = document.set("font-family", "sans-serif").set("font-size", 12);
        format!("{}\n", document.add(Title::new(shown(&self.title))).add(paper).add(page))
    }

    fn ticks(&self, slanted: bool) -> Group {
        let mut ticks = Group::new().set("class", "ticks").set("text-anchor", "end");
        for (at, label) in &self.axes[0].ticks {
            let x = self.pixel([*at, 0.0])[0];
            ticks.append(solid(mark("v5", [x, AREA[1]]), GREY));
            ticks.append(match slanted {
                true => {
                    turned(text(label, [0.0; 2], LONGEST_LABEL), [x + 4.0, AREA[1] + 15.0], -45)
                }
                false => {
                    text(label, [x, AREA[1] + 19.0], LONGEST_LABEL).set("text-anchor", "middle")
                }
            });
        }
        for (at, label) in &self.axes[1].ticks {
            let y = self.pixel([0.0, *at])[1];
            ticks.append(solid(mark("h-5", [0.0, y]), GREY));
            ticks.append(text(label, [-9.0, y + 4.0], LONGEST_LABEL));
        }
        ticks
    }
}

/// Any text, as one line of at most `letters` letters. If it is cut, a tooltip has the whole.
pub(super) fn text(content: &str, [x, y]: Pixel, letters: usize) -> Text {
    let whole = shown(content);
    let text = if whole.width() <= letters {
        Text::new(whole)
    } else {
        let mut used = 0;
        let fits = |letter: &char| {
            used += letter.width().unwrap_or(0);
            used < letters
        };
        let start: String = whole.chars().take_while(fits).collect();
        Text::new(start + "…").add(Title::new(whole))
    };
    text.set("x", format!("{x:.1}")).set("y", format!("{y:.1}"))
}

/// The pixels that the longest of `labels` needs.
pub(super) fn widest<'a>(labels: impl IntoIterator<Item = &'a String>) -> f64 {
    let letters = labels.into_iter().map(|label| shown(label).width()).max().unwrap_or(0);
    LETTER * letters.min(LONGEST_LABEL) as f64
}

/// Writes out the characters that XML cannot hold. Markup is escaped when the file is written.
fn shown(content: &str) -> String {
    plain(content).replace('\u{fffe}', "\\u{fffe}").replace('\u{ffff}', "\\u{ffff}")
}

fn turned(text: Text, [x, y]: Pixel, degrees: i32) -> Text {
    text.set("transform", format!("translate({x:.1} {y:.1}) rotate({degrees})"))
}
