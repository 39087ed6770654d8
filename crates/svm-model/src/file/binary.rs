//! What the binary format stores. Any change to these types, or to a type within them, is a new
//! version of the format.

use std::{borrow::Cow, collections::BTreeMap};

use serde::{Deserialize, Serialize};
use svm_kernels::{Functions, Kernel, Points};

use super::envelope;
use crate::{
    Calibration, Error, Expansion, Kind, Label, Model, Report, Result, Scaling,
    error::intact,
    model::{Basis, Vectors},
    schema::Schema,
};

/// The first byte is no text, so that nothing takes the file for one.
pub(super) const MAGIC: &[u8; 8] = b"\x89KSVM\r\n\x1a";

#[derive(Serialize, Deserialize)]
struct Texts<'a> {
    formula: Option<String>,
    classes: Cow<'a, [Label]>,
    schema: Cow<'a, Option<Schema>>,
    notes: Cow<'a, BTreeMap<String, String>>,
}

#[derive(Serialize, Deserialize)]
struct Numbers<'a> {
    kind: Kind,
    basis: StoredBasis<'a>,
    expansion: Cow<'a, Expansion>,
    calibration: Cow<'a, Option<Calibration>>,
    report: Cow<'a, Option<Report>>,
}

#[derive(Serialize, Deserialize)]
enum StoredBasis<'a> {
    Vectors { points: Points<'a>, scaling: Cow<'a, Option<Scaling>> },
    Given { columns: Cow<'a, [usize]>, width: Option<usize> },
}

pub(super) fn write(model: &Model) -> Result<Vec<u8>> {
    let formula = |kernel: &Kernel| kernel.functions().map(|_| kernel.to_string());
    let texts = Texts {
        formula: model.kernel().map(formula).transpose()?,
        classes: Cow::Borrowed(&model.classes),
        schema: Cow::Borrowed(&model.schema),
        notes: Cow::Borrowed(&model.notes),
    };
    let numbers = Numbers {
        kind: model.kind,
        basis: match &model.basis {
            Basis::Vectors(Vectors { points, scaling, .. }) => {
                StoredBasis::Vectors { points: points.view(), scaling: Cow::Borrowed(scaling) }
            }
            Basis::Given { columns, width } => {
                StoredBasis::Given { columns: columns.into(), width: *width }
            }
        },
        expansion: Cow::Borrowed(&model.expansion),
        calibration: Cow::Borrowed(&model.calibration),
        report: Cow::Borrowed(&model.report),
    };
    envelope::seal(MAGIC, &texts, &numbers)
}

pub(super) fn read(bytes: &[u8], functions: &Functions) -> Result<Model> {
    let (texts, numbers): (Texts, Numbers) = envelope::open(MAGIC, bytes)?;
    let basis = match (numbers.basis, texts.formula) {
        (StoredBasis::Vectors { points, scaling }, Some(formula)) => {
            let kernel = Kernel::parse_with(&formula, functions)?;
            Basis::Vectors(Vectors::new(kernel, points.into_owned(), scaling.into_owned()))
        }
        (StoredBasis::Given { columns, width }, None) => {
            Basis::Given { columns: columns.into_owned(), width }
        }
        _ => return Err(Error::Damaged("it has a kernel or support vectors, but not both".into())),
    };
    let model = Model {
        calibration: numbers.calibration.into_owned(),
        report: numbers.report.into_owned(),
        schema: texts.schema.into_owned(),
        notes: texts.notes.into_owned(),
        ..Model::new(numbers.kind, texts.classes.to_vec(), basis, numbers.expansion.into_owned())
    };
    intact(*model.classes == *texts.classes, "its classes do not suit its kind")?;
    model.checked()
}
