use svm_data::Expected;

use crate::common::*;

fn array(descr: &str, by_column: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if by_column { "True" } else { "False" };
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

fn doubles(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

#[test]
fn every_type_and_order_reads_as_a_table() {
    let expected = content(&read("1,2,3\n4,5,6\n"));
    let big_endian = [1, 2, 3, 4, 5, 6].map(i32::to_be_bytes).concat();
    let singles = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(f32::to_le_bytes).concat();
    for bytes in [
        array("<f8", false, "2, 3", &doubles(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])),
        array("<f4", false, "2, 3", &singles),
        array(">i4", false, "2, 3", &big_endian),
        array("|u1", true, "2, 3", &[1, 4, 2, 5, 3, 6]),
    ] {
        assert_eq!(content(&read(&bytes)), expected);
        let (batches, _) = predict(&bytes, Expected::Columns(2)).unwrap();
        assert_eq!(entries(&batches[0].points), expected.0);
    }
}

#[test]
fn nan_is_missing_and_infinity_an_error() {
    let with = |value| array("<f8", false, "2, 2", &doubles(&[1.0, 0.0, value, 1.0]));
    assert_eq!(dense(&read(with(f64::NAN)).points), [[1.0], [1.0]]);
    refused(with(f64::INFINITY), Some(2), "infinite");
}

#[test]
fn declared_sizes_are_not_trusted() {
    for by_column in [false, true] {
        refused(array("<f8", by_column, "999999999999, 3", &doubles(&[1.0; 5])), None, "cut short");
    }
    refused(array("<f8", false, "3, 999999999999", &[]), None, "at most 1000000 columns");
    refused(array("<f8", false, "99999999999999, 99999999999999", &[]), None, "damaged");
    refused(array("<f8", false, "2, 2, 2", &[]), None, "shape");
    refused(array("<f8", false, "0, 2", &[]), None, "no rows");
    refused(array("<U3", false, "1, 2", &[]), None, "type");
    refused(b"\x93NUMPY\x02\x00\xff\xff\xff\xff", None, "damaged");
    refused(b"\x93NUMPY", None, "damaged");
}

#[test]
fn long_integers_are_not_merged() {
    let data = [1, (1 << 53) + 1].map(i64::to_le_bytes).concat();
    refused(array("<i8", false, "1, 2", &data), Some(1), "too many digits");
}
