use std::io::{self, Cursor, Read, Write};

use niffler::compression::Format;
use svm_data::{Options, Source, Syntax};

use crate::common::*;

const FORMATS: [Format; 4] = [Format::Gzip, Format::Bzip, Format::Lzma, Format::Zstd];

fn compress(text: &str, format: Format) -> Vec<u8> {
    if format == Format::Lzma {
        return liblzma::encode_all(text.as_bytes(), 1).unwrap();
    }
    let mut bytes = Vec::new();
    let writer = niffler::get_writer(Box::new(&mut bytes), format, niffler::Level::One);
    writer.unwrap().write_all(text.as_bytes()).unwrap();
    bytes
}

#[test]
fn joined_streams_are_read_to_the_end() {
    let (start, end) = PENGUINS.split_at(5000);
    for format in FORMATS {
        let joined = [compress(start, format), compress(end, format)].concat();
        assert_eq!(content(&read(joined)), content(&read(PENGUINS)), "{format:?}");
    }
}

#[test]
fn a_stream_cut_anywhere_is_an_error() {
    for format in FORMATS {
        let one = compress("1 1:1\n2 1:2\n", format);
        let two = one.repeat(2);
        for length in (6..two.len()).filter(|&length| length != one.len()) {
            refused(&two[..length], None, "cut short");
        }
    }
}

#[test]
fn a_slow_pipe_reads_like_a_file() {
    struct Trickle(Cursor<Vec<u8>>);
    impl Read for Trickle {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            (&mut self.0).take(1).read(buffer)
        }
    }
    for bytes in [PENGUINS.into(), compress(PENGUINS, Format::Gzip)] {
        let source = Source::new("pipe", Trickle(Cursor::new(bytes)));
        let data = svm_data::read(source, &Options::default()).unwrap();
        assert_eq!(content(&data), content(&read(PENGUINS)));
    }
}

#[test]
fn spreadsheet_encodings_give_the_same_text() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    for (label, encoding) in [
        ("Adélie de Terre-Adélie", encoding_rs::WINDOWS_1252),
        ("Пингвин Адели", encoding_rs::WINDOWS_1251),
        ("アデリーペンギン", encoding_rs::SHIFT_JIS),
    ] {
        let text = format!("x,y\r\n1,{label}\r\n2,other\r\n");
        let marked = format!("\u{feff}{text}");
        let forms: [Vec<u8>; 4] = [
            encoding.encode(&text).0.into(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            marked.into(),
        ];
        for data in forms.map(read) {
            assert_eq!(data.labels, names(&[label, "other"]));
            assert_eq!(data.schema.unwrap().feature_names(), ["x"]);
        }
    }
    assert_eq!(read("\u{feff}1 1:1\n").labels, numbers(&[1.0]));
}

#[test]
fn the_encoding_is_told_where_ascii_ends() {
    let plain = format!("x,y\n{}", "1,abcdefghijklmnopqrstuvwxyz\n".repeat(40_000));
    let data = read([plain.as_bytes(), b"2,caf\xe9 cr\xe8me\n"].concat());
    assert_eq!(data.summary.encoding, Some("windows-1252"));
    let mixed = ["x,é\n".as_bytes(), &plain.as_bytes()[4..], b"2,caf\xe9\n"].concat();
    refused(mixed, Some(40_002), "not UTF-8");
    let greek = written(Syntax { encoding: "iso-8859-7".parse().ok(), ..Syntax::default() });
    assert_eq!(read_with(b"x,y\n1,\xe1\n", &greek).unwrap().labels, names(&["α"]));
}

#[test]
fn other_files_are_refused_by_name() {
    refused(b"PK\x03\x04\x14\0\0\0", None, "zip archive");
    refused(b"x\0,\0y\0\n\x001\0,\x002\0", None, "UTF-16");
    let endless = svm_data::read(Source::new("data", io::repeat(0)), &Options::default());
    assert_refused(endless, None, "not LIBSVM text");
    assert_eq!(Source::open("no such file").err().unwrap().file(), "no such file");
    assert_eq!(read("BZ,y\n1,2\n").points.len(), 1);
}
