use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use svm_data::{Expected, MAX_INDEX, Options};

use crate::common::*;

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![prop::num::f64::NORMAL, (1..2000).prop_map(|n| f64::from(n) / 4.0)]
}

fn scraps() -> impl Strategy<Value = String> {
    let scraps = [
        "1", "2.5", "0", "-", ",", ",", ";", "\t", " ", "\n", "\n", "\r", ":", "\"", "#", "x", "y",
        "NA", "é", "qid:", "Total", "\0",
    ];
    vec(select(scraps.to_vec()), 0..40).prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn libsvm_text_keeps_every_bit(rows in vec(btree_map(0..=MAX_INDEX, number(), 0..6), 1..8)) {
        let rows: Vec<Vec<(u32, f64)>> = rows.into_iter().map(Vec::from_iter).collect();
        let line = |row: &Vec<(u32, f64)>| {
            row.iter().fold("1".to_string(), |line, (i, x)| format!("{line} {i}:{x:e}")) + "\n"
        };
        prop_assert_eq!(entries(&read(rows.iter().map(line).collect::<String>()).points), rows);
    }

    #[test]
    fn tables_keep_every_bit(
        rows in (2..6_usize).prop_flat_map(|width| vec(vec(number(), width), 1..8)),
        (delimiter, mark) in select(vec![(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", ".")]),
        has_header in any::<bool>(),
    ) {
        let join = |cells: Vec<String>| cells.join(delimiter) + "\n";
        let header = join((0..rows[0].len()).map(|column| format!("x{column}")).collect());
        let cells = |row: &Vec<f64>| row.iter().map(|x| format!("{x:?}").replace('.', mark)).collect();
        let body: String = rows.iter().map(cells).map(join).collect();
        let text = if has_header { header + &body } else { body };
        let data = read_with(&text, &Options { unlabelled: true, ..Options::default() });
        prop_assert_eq!(data.map(|data| dense(&data.points)), Ok(rows), "{}", text);
    }

    #[test]
    fn any_text_gives_a_label_for_each_point_or_a_place_in_the_file(text in scraps()) {
        let schema = read("x,y,z\n1,x,2\n").schema.unwrap();
        let lines = 1 + text.matches(['\n', '\r']).count() as u64;
        match read_with(&text, &Options::default()) {
            Ok(data) => prop_assert_eq!(data.points.len(), data.lines.len()),
            Err(error) => prop_assert!(error.line().is_none_or(|line| (1..=lines).contains(&line))),
        }
        for expected in [Expected::Schema(&schema), Expected::Columns(2), Expected::Indices] {
            for batch in predict(&text, expected).map(|read| read.0).unwrap_or_default() {
                prop_assert_eq!(batch.points.len(), batch.labels.len());
            }
        }
    }
}
