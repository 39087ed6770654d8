use std::assert_matches;

use super::*;

fn column(name: &str, kind: Kind) -> Column {
    Column { name: name.into(), kind }
}

fn number(name: &str) -> Column {
    column(name, Kind::Number { fill: 7.0 })
}

fn words(texts: &[&str], spelling: Spelling) -> Column {
    Column::categories("word", texts.iter().map(|&text| (text, 1.0)), spelling)
}

fn category(categories: &[&str], fill: u32) -> Kind {
    Kind::Category { categories: categories.iter().map(|&text| text.into()).collect(), fill }
}

#[test]
fn a_weight_is_repetition_and_zero_is_absence() {
    let weighted = Column::numbers("x", [(1.0, 1.0), (2.0, 1.0), (5.0, 3.0), (0.0, 0.0)]);
    assert_eq!(weighted.kind, Kind::Number { fill: 5.0 });
    assert_eq!(weighted, Column::numbers("x", [1.0, 2.0, 5.0, 5.0, 5.0].map(|x| (x, 1.0))));
    let weighted = Column::categories("x", [("a", 1.0), ("b", 2.0), ("c", 0.0)], Spelling::Loose);
    assert_eq!(weighted.kind, category(&["a", "b"], 1));
    assert_eq!(Column::numbers("x", [(f64::NAN, 1.0)]).kind, Kind::Ignored);
}

#[test]
fn words_merge_and_codes_do_not() {
    let texts = ["male", "Male", "male", "male.", "a", "A", "cafe\u{301}", "café", "2", "2.0"];
    assert_eq!(words(&texts, Spelling::Loose).kind, category(&["2", "A", "a", "café", "male"], 4));
    assert_eq!(words(&texts, Spelling::Exact).features(), 8);
}

#[test]
fn one_column_never_stands_for_two() {
    let schema = Schema::named(vec![number("x"), number("X")]).unwrap();
    let binding = schema.bind(&["X", "x"]).unwrap();
    assert_eq!(binding.columns().map(|(position, _)| position).collect::<Vec<_>>(), [1, 0]);
    let missing = Error::MissingColumns { needed: vec!["X".into()], found: vec!["x".into()] };
    assert_eq!(schema.bind(&["x"]).unwrap_err(), missing);
}

#[test]
fn positions_allow_for_the_label_and_ignored_columns() {
    let label = column("y", Kind::Label { classes: vec![] });
    let schema = Schema::positional(vec![label, column("id", Kind::Ignored), number("x")]).unwrap();
    for width in 1..=3 {
        let binding = schema.bind_by_position(width).unwrap();
        assert_eq!(binding.columns().last(), Some((width - 1, &number("x"))));
    }
    assert_matches!(schema.bind_by_position(4), Err(Error::Width { found: 4, .. }));
}

#[test]
fn many_categories_give_sparse_points() {
    let texts: Vec<String> = (100..200).map(|code| code.to_string()).collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let schema = Schema::named(vec![words(&texts, Spelling::Loose), number("x")]).unwrap();
    assert_eq!(schema.features_of("X"), Some(100..101));
    let cells = [[Cell::Number(142.0), Cell::Missing], [Cell::Text("new"), Cell::Number(2.0)]];
    let applied = schema.bind(&["word", "x"]).unwrap().apply(2, |r, c| cells[r][c]).unwrap();
    assert_eq!(applied.points.row(0).entries().collect::<Vec<_>>(), [(42, 1.0), (100, 7.0)]);
    assert_eq!(applied.points.row(1).entries().collect::<Vec<_>>(), [(100, 2.0)]);
    assert_eq!((applied.filled, applied.unseen), (vec![0, 1], vec![1, 0]));
}

#[test]
fn a_column_of_numbers_refuses_text_and_infinity() {
    let binding = Schema::named(vec![number("x")]).unwrap().bind(&["x"]).unwrap();
    for cell in [Cell::Text("ten"), Cell::Number(f64::INFINITY)] {
        assert_matches!(
            binding.apply(1, |_, _| cell).err(),
            Some(Error::NotANumber { row: 0, .. })
        );
    }
}

#[test]
fn broken_schemas_are_refused() {
    let label = |name| column(name, Kind::Label { classes: vec![] });
    for columns in [
        vec![],
        vec![number("x"), number("x")],
        vec![number("x"), label("y"), label("z")],
        vec![column("x", Kind::Number { fill: f64::NAN })],
        vec![column("x", category(&["a"], 1))],
        vec![column("x", category(&["a", "a"], 0))],
    ] {
        assert_matches!(Schema::named(columns), Err(Error::Invalid(_)));
    }
}
