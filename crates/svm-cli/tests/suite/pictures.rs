//! Pictures are read back as XML, and measured against their own axes.

use std::fmt::Write;
use std::fs;

use rand::{RngExt, SeedableRng};
use rand_xorshift::XorShiftRng;
use roxmltree::{Document, Node};

use crate::sandbox::{Sandbox, assert_close, assert_holds, numbers, repository};

const BILLS: &str = "ksvm train penguins.csv --label species -c 10 --kernel 'rbf(gamma=8)' -o m \
    --ignore island,flipper_length_mm,body_mass_g,sex,year";

struct Picture<'a>(Document<'a>);

impl<'a> Picture<'a> {
    fn new(svg: &'a str) -> Self {
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        Self(Document::parse(svg).unwrap())
    }

    fn texts(&self) -> Vec<&str> {
        let texts = self.0.descendants().filter(|node| node.has_tag_name("text"));
        texts.filter_map(|node| node.text()).map(str::trim).collect()
    }

    fn parts(&self, class: &str) -> Vec<Node<'_, 'a>> {
        self.0.descendants().filter(|node| node.attribute("class") == Some(class)).collect()
    }

    /// The values at a pixel, read off the outer ticks of each axis.
    fn values(&self, pixel: &[f64]) -> [f64; 2] {
        let parts: Vec<_> = self.parts("ticks")[0].children().filter(Node::is_element).collect();
        [(0, "v5"), (1, "h-5")].map(|(axis, stroke)| {
            let mut ticks = parts.chunks(2).filter_map(|tick| {
                let at = numbers(&tick[0].attribute("d")?.strip_suffix(stroke)?[1..])[axis];
                Some((at, tick[1].text()?.trim().parse::<f64>().ok()?))
            });
            let (first, last) = (ticks.next().unwrap(), ticks.next_back().unwrap());
            first.1 + (pixel[axis] - first.0) * (last.1 - first.1) / (last.0 - first.0)
        })
    }

    fn pixels(&self, class: &str) -> Vec<Vec<f64>> {
        let paths = self.parts(class)[0].children().filter_map(|mark| mark.attribute("d"));
        paths.map(|path| numbers(path[1..].split('m').next().unwrap())).collect()
    }

    fn marks(&self, class: &str) -> Vec<[f64; 2]> {
        self.pixels(class).iter().map(|pixel| self.values(pixel)).collect()
    }

    /// The corners of the outlines of one `class`, where they are in sight.
    fn corners(&self, class: &str) -> Vec<[f64; 2]> {
        let paths = self.parts(class).into_iter().map(|path| path.attribute("d").unwrap());
        let pixels = numbers(&paths.collect::<String>().replace(['M', 'z'], " "));
        let in_sight = |at: &&[f64]| (0.0..640.0).contains(&at[0]) && (0.0..480.0).contains(&at[1]);
        pixels.chunks(2).filter(in_sight).map(|pixel| self.values(pixel)).collect()
    }

    fn assert_rings_lie_on_rows(&self) {
        let (rows, rings) = (self.pixels("rows"), self.pixels("support"));
        let is_on = |ring: &[f64], row: &[f64]| (ring[0] - row[0]).hypot(ring[1] - row[1]) < 0.2;
        assert!(!rings.is_empty());
        assert!(rings.iter().all(|ring| rows.iter().any(|row| is_on(ring, row))));
    }
}

/// A table of `x`, `y` and the label that `label` gives them.
fn table(rows: usize, label: impl Fn(f64, f64) -> String) -> String {
    let (mut random, mut table) = (XorShiftRng::seed_from_u64(1), String::from("x,y,label\n"));
    for _ in 0..rows {
        let (x, y) = (random.random_range(-1.0..1.0), random.random_range(-1.0..1.0));
        writeln!(table, "{:.3},{:.5},{}", 5000.0 + 100.0 * x, y / 10.0, label(x, y)).unwrap();
    }
    table
}

fn disc(x: f64, y: f64) -> String {
    if x.hypot(y) < 0.6 { "in" } else { "out" }.into()
}

#[test]
fn boundaries_and_margins_lie_where_the_scores_are_0_and_1() {
    let sandbox = Sandbox::new();
    sandbox.write("disc.csv", table(300, disc));
    let svg = sandbox.ok("ksvm train disc.csv -q -o m; ksvm plot m disc.csv -o -");
    let picture = Picture::new(&svg);
    picture.assert_rings_lie_on_rows();
    for (class, level) in [("region", 0.0), ("margin", 1.0)] {
        let rows: Vec<_> = picture.corners(class).iter().map(|[x, y]| format!("{x},{y}")).collect();
        sandbox.write("line.csv", format!("x,y\n{}\n", rows.join("\n")));
        let sizes: Vec<_> = numbers(&sandbox.ok("ksvm predict m line.csv --scores"))
            .iter()
            .map(|s| s.abs())
            .collect();
        assert_close(&sizes, &vec![level; rows.len()], 0.01, class);
    }
}

#[test]
fn the_manuals_picture_is_the_one_that_its_command_makes() {
    let svg = Sandbox::new().ok(&format!("{BILLS} -q; ksvm plot m penguins.csv -o -"));
    let kept = fs::read_to_string(repository().join("docs/regions.svg")).unwrap();
    let (made, kept) = (Picture::new(&svg), Picture::new(&kept));
    assert_eq!(made.pixels("rows"), kept.pixels("rows"));
    assert_eq!(made.parts("region").len(), 3);
    assert_close(&made.marks("rows")[0], &[39.1, 18.7], 0.001, "the first penguin");
    assert_holds(&made.texts().join("\n"), &["bill_length_mm", "Gentoo", "support vector"]);
}

#[test]
fn features_are_chosen_by_name_or_number_and_the_rest_are_stated() {
    let sandbox = Sandbox::new();
    sandbox.ok("ksvm train penguins.csv --label species --scale standard -o m");
    let plot = |options| sandbox.ok(&format!("ksvm plot m penguins.csv -o - {options}"));
    let svg = plot("-x 'Body Mass (g)' -y bill_depth_mm");
    assert_eq!(svg, plot("-x 6 -y 4"));
    let picture = Picture::new(&svg);
    assert_close(&picture.marks("rows")[0], &[3750.0, 18.7], 0.001, "the first penguin");
    assert_holds(&picture.texts().join(" ").replace('\u{a0}', " "), &["island = Biscoe"]);

    let svg = plot("-x sex -y island");
    let picture = Picture::new(&svg);
    picture.assert_rings_lie_on_rows();
    assert!(picture.texts().contains(&"Torgersen"));

    for (options, phrase) in [
        ("-x beak", "no feature \"beak\"; choose from \"island\""),
        ("-y species", "no feature \"species\""),
        ("-x 0", "no feature \"0\""),
        ("-x 3 -y bill_length_mm", "the same feature"),
    ] {
        sandbox.refuses(&format!("ksvm plot m penguins.csv -o p.svg {options}"), &[phrase]);
    }
}

#[test]
fn libsvm_features_go_by_their_index() {
    let sandbox = Sandbox::new();
    sandbox.write("d", "1 2:1 7:30 2000000000:1\n-1 2:3 2000000000:1\n1 7:50\n-1 2:4 7:10\n");
    for train in ["ksvm svm-train -q -g 0.01 d m", "ksvm train d -q -o m"] {
        let svg = sandbox.ok(&format!("{train}; ksvm plot m d -x 7 -y 2 -o -"));
        let picture = Picture::new(&svg);
        picture.assert_rings_lie_on_rows();
        assert_close(&picture.marks("rows")[3], &[10.0, 4.0], 0.005, train);
    }
}

#[test]
fn a_regression_shows_its_predictions_against_the_truth() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", table(40, |x, y| (500.0 + 100.0 * x * y).to_string()));
    let svg =
        sandbox.ok("ksvm train d.csv --task regress --epsilon 3 -q -o m; ksvm plot m d.csv -o -");
    let picture = Picture::new(&svg);
    for (axis, column) in ["cut -d, -f3 d.csv", "ksvm predict m d.csv"].into_iter().enumerate() {
        let drawn: Vec<_> = picture.marks("rows").iter().map(|mark| mark[axis]).collect();
        assert_close(&drawn, &numbers(&sandbox.ok(column)), 2e-4, column);
    }
    assert!(picture.texts().contains(&"tube, ±3"));
    sandbox.refuses("ksvm plot m d.csv -x y -o p.svg", &["leave out -x and -y"]);
    sandbox
        .refuses("cut -d, -f1,2 d.csv | ksvm plot m - -o p.svg", &["no row has an actual value"]);
}

#[test]
fn outliers_have_a_boundary_and_no_margin() {
    let train = "ksvm train penguins.csv --task outliers -q -o m";
    let svg = Sandbox::new().ok(&format!("{train}; ksvm plot m penguins.csv -o -"));
    let picture = Picture::new(&svg);
    assert!(picture.texts().contains(&"outlier") && !picture.corners("region").is_empty());
    assert!(picture.parts("margin").is_empty());
}

#[test]
fn a_hundred_thousand_rows_make_a_small_file_that_keeps_a_lone_row() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", table(100_000, disc) + "5150,0.15,in\n");
    let svg = sandbox.ok("head -300 d.csv | ksvm train - -q -o m; ksvm plot m d.csv -o -");
    assert!(svg.len() < 250_000, "{} bytes", svg.len());
    let picture = Picture::new(&svg);
    assert!(picture.marks("rows").iter().any(|[x, _]| (x - 5150.0).abs() < 0.1));
    assert_holds(&picture.texts().join(" "), &["of 100001 rows are drawn"]);
}

#[test]
fn many_classes_are_named_in_their_regions() {
    let sandbox = Sandbox::new();
    let square = |x: f64, y: f64| format!("r{}c{}", (2.5 * y + 2.5) as u8, (2.5 * x + 2.5) as u8);
    sandbox.write("d.csv", table(400, square));
    let svg = sandbox.ok("ksvm train d.csv -c 100 -q -o m; ksvm plot m d.csv -o -");
    let picture = Picture::new(&svg);
    assert_eq!(picture.parts("region").len(), 25);
    assert!(picture.texts().contains(&"r4c4") && picture.texts().contains(&"and 6 more"));
}

#[test]
fn markup_and_control_characters_stay_text() {
    let sandbox = Sandbox::new();
    let (script, long) = ("<script>alert(1)</script>", "]]>&".repeat(500));
    let header = "</text><a>,&amp;\u{1b}[2J,<!--";
    let rows = format!("1,2,{script}\n2,1,\"a\nb\u{ffff}\u{202e}\"\n3,3,{long}\n");
    sandbox.write("d.csv", format!("{header}\n{rows}"));
    let svg = sandbox.ok("ksvm train d.csv --header -q -o m; ksvm plot m d.csv --header -o -");
    let picture = Picture::new(&svg);
    for text in ["</text><a>", "&amp;\\u{1b}[2J", script, "a\\nb\\u{ffff}\\u{202e}"] {
        assert!(picture.texts().contains(&text), "{text} is not in {:?}", picture.texts());
    }
    assert!(picture.0.descendants().any(|node| node.text().map(str::trim) == Some(&long)));
    for element in picture.0.descendants().filter(Node::is_element) {
        assert!(["svg", "g", "path", "rect", "text", "title"].contains(&element.tag_name().name()));
    }
}

#[test]
fn degenerate_data_is_drawn() {
    for (rows, options) in [
        ("x,label\n1,a\n2,b\n3,a\n", ""),
        ("x,y,label\n1,5,a\n1,5,b\n", ""),
        ("x,y,label\n1,5,a\n1,5,b\n", "--scale none"),
        ("x,y,label\n1e150,1e-150,a\n-1e150,2e-150,b\n", ""),
        ("x,y,label\n0,1,a\n1,0,b\n", "--kernel chi2"),
        ("x,y,label\nred,big,a\nblue,small,b\n", ""),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("d.csv", rows);
        let svg =
            sandbox.ok(&format!("ksvm train d.csv {options} -q -o m; ksvm plot m d.csv -o -"));
        let picture = Picture::new(&svg);
        assert_eq!(picture.pixels("rows").len(), rows.lines().count() - 1, "{rows}");
        picture.assert_rings_lie_on_rows();
    }
}

#[test]
fn the_spectrum_counts_eigenvalues_by_sign() {
    let sandbox = Sandbox::new();
    sandbox.write("k.csv", "1,2,0,a\n2,1,0,b\n0,0,0,a\n");
    let check = "ksvm check-kernel k.csv --no-header --kernel precomputed --plot";
    let (code, report, _) = sandbox.run(&format!("{check} s.svg"));
    assert_eq!(code, Some(1));
    assert_holds(&report, &["witness"]);
    let svg = sandbox.read("s.svg");
    let counts = ["1 positive", "1 within rounding of 0", "1 negative"];
    assert_holds(&Picture::new(&svg).texts().join("\n"), &counts);
    assert_eq!(sandbox.run(&format!("{check} -")).1, svg);
    sandbox.refuses(&format!("{check} k.csv"), &["also an input"]);
}

#[test]
fn a_failed_plot_changes_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("p.svg", "old").write("k.csv", "1,0,a\n0,1,b\n").ok(BILLS);
    sandbox.ok("ksvm train k.csv --no-header --kernel precomputed -o k");
    sandbox.refuses("ksvm plot m penguins.csv -o ./m", &["also an input"]);
    sandbox.refuses("ksvm plot m penguins.csv -o penguins.csv", &["also an input"]);
    sandbox.refuses("ksvm plot k k.csv -o p.svg", &["precomputed kernel has no features"]);
    let broken = "(cat penguins.csv; echo Adelie,Dream,long,1,1,1,male,2007)";
    sandbox.refuses(&format!("{broken} | ksvm plot m - -o p.svg"), &["line 346"]);
    assert_eq!(sandbox.read("p.svg"), "old");
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok(BILLS);
    for script in ["plot m penguins.csv -o p.png", "check-kernel penguins.csv --plot p.PDF"] {
        sandbox.refuses(&format!("ksvm {script}"), &[".svg"]);
    }
}
