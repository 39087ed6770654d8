//! NumPy's `.npy` arrays of one or two dimensions.

use std::io::{self, BufReader, Cursor, Read};

use npyz::{DType, Deserialize, NpyFile, Order, TypeChar};
use svm_model::schema::MAX_COLUMNS;

use super::frame::{Cells, Frame, Table};
use crate::source::{Bytes, peek};
use crate::{Error, Format, Summary};

type Array = NpyFile<BufReader<Bytes>>;
type Elements = Box<dyn Iterator<Item = io::Result<f64>> + Send>;

pub(crate) struct Npy {
    /// Row by row.
    elements: Elements,
    rows: u64,
    width: usize,
    rows_read: u64,
}

impl Npy {
    pub fn open(bytes: Bytes) -> Result<Self, Error> {
        let array = NpyFile::new(BufReader::new(check_header(bytes)?)).map_err(damaged)?;
        let (rows, width) = match *array.shape() {
            [0] | [0, _] | [_, 0] => return Err(Error::no_rows()),
            [rows] => (rows, 1),
            [rows, width] if width <= MAX_COLUMNS as u64 => (rows, width as usize),
            ref shape => {
                return Err(Error::new(format!(
                    "the array's shape is {shape:?}; it must be rows by at most {MAX_COLUMNS} columns"
                )));
            }
        };
        let is_by_column = array.order() == Order::Fortran;
        let mut elements = elements(array)?;
        if is_by_column {
            // Not reserved ahead: the file may hold far less than it declares.
            let mut all = Vec::new();
            elements.try_for_each(|element| element.map(|x| all.push(x))).map_err(damaged)?;
            let rows = rows as usize;
            elements = Box::new((0..all.len()).map(move |i| Ok(all[i % width * rows + i / width])));
        }
        Ok(Self { elements, rows, width, rows_read: 0 })
    }
}

/// The parser trusts the header's length and multiplies its numbers unchecked.
fn check_header(bytes: Bytes) -> Result<Bytes, Error> {
    const MAX_HEADER: usize = 1024;
    let (start, bytes) = peek(bytes, MAX_HEADER as u64)?;
    let mut fields = Cursor::new(start.get(8..).unwrap_or_default());
    let mut length = [0; 4];
    let size = if start.get(6) == Some(&1) { 2 } else { 4 };
    fields.read_exact(&mut length[..size]).map_err(damaged)?;
    let header = start[8 + size..].get(..u32::from_le_bytes(length) as usize).unwrap_or_default();
    let numbers = header.split(|byte| !byte.is_ascii_digit());
    let digits: usize = numbers.map(<[u8]>::len).sum();
    let brackets = header.iter().filter(|byte| b"([{".contains(byte)).count();
    if header.is_empty() || digits > 18 || brackets > 2 {
        return Err(Error::new(
            "the .npy header is damaged, or not that of an array of plain numbers",
        ));
    }
    Ok(bytes)
}

fn elements(array: Array) -> Result<Elements, Error> {
    fn of<T: Deserialize<TypeReader: Send> + 'static>(
        array: Array,
        convert: fn(T) -> f64,
    ) -> Result<Elements, Error> {
        let elements = array.data::<T>().map_err(Error::new)?;
        Ok(Box::new(elements.map(move |element| element.map(convert))))
    }
    let dtype = array.dtype();
    let plain = if let DType::Plain(plain) = &dtype { Some(plain) } else { None };
    match plain.map(|plain| (plain.type_char(), plain.size_field())) {
        Some((TypeChar::Float, 8)) => of::<f64>(array, f64::from),
        Some((TypeChar::Float, 4)) => of::<f32>(array, f64::from),
        Some((TypeChar::Int, 8)) => of::<i64>(array, |x| exactly(x.into())),
        Some((TypeChar::Int, 4)) => of::<i32>(array, f64::from),
        Some((TypeChar::Int, 2)) => of::<i16>(array, f64::from),
        Some((TypeChar::Int, 1)) => of::<i8>(array, f64::from),
        Some((TypeChar::Uint, 8)) => of::<u64>(array, |x| exactly(x.into())),
        Some((TypeChar::Uint, 4)) => of::<u32>(array, f64::from),
        Some((TypeChar::Uint, 2)) => of::<u16>(array, f64::from),
        Some((TypeChar::Uint, 1)) => of::<u8>(array, f64::from),
        Some((TypeChar::Bool, 1)) => of::<bool>(array, f64::from),
        _ => Err(Error::new(format!(
            "the array's type is {}; save it as float64, float32, an integer type or bool",
            dtype.descr()
        ))),
    }
}

/// Rounding could merge two labels, so such an integer is refused as an infinity is.
fn exactly(integer: i128) -> f64 {
    if integer as f64 as i128 == integer { integer as f64 } else { f64::INFINITY }
}

fn damaged(error: io::Error) -> Error {
    Error::new(format!("the array is cut short or damaged ({error})"))
}

impl Table for Npy {
    fn header(&self) -> Option<&[String]> {
        None
    }

    fn width(&self) -> usize {
        self.width
    }

    fn delimiter(&self) -> Option<u8> {
        None
    }

    fn read(&mut self, max_rows: usize) -> Result<Frame, Error> {
        let first = self.rows_read + 1;
        self.rows_read += (self.rows - self.rows_read).min(max_rows as u64);
        let mut columns = vec![Vec::new(); self.width];
        for row in first..=self.rows_read {
            for (number, (column, element)) in (1..).zip(columns.iter_mut().zip(&mut self.elements))
            {
                let value = element.map_err(damaged)?;
                if value.is_infinite() {
                    let cause = format!("column {number} is infinite or has too many digits");
                    return Err(Error::at(row, cause));
                }
                column.push(value);
            }
        }
        let columns = columns.into_iter().map(Cells::Numbers).collect();
        Ok(Frame { columns, lines: (first..=self.rows_read).collect() })
    }

    fn describe(&self, summary: &mut Summary) {
        summary.format = Format::Npy;
    }
}
