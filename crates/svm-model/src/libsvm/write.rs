//! Writing a LIBSVM model, with every number in full.

use std::fmt::{self, Display, Formatter};

use svm_kernels::{Base, Kernel, Map, Node};

use super::{KINDS, MAX_INDEX};
use crate::{Calibration, Error, Label, Model, Result, Task, model::Basis};

pub(crate) fn write(model: &Model) -> Result<String> {
    let refuse = |part: String| Error::CannotHold { format: "LIBSVM's model format", part };
    let kernel = match model.kernel() {
        Some(kernel) => kernel_lines(kernel)
            .ok_or_else(|| refuse(format!("the kernel {:.200}", kernel.to_string())))?,
        None => "precomputed".into(),
    };
    let fits = |label: &&Label| matches!(label, Label::Integer(n) if i32::try_from(*n).is_ok());
    if let Some(label) = model.classes.iter().find(|label| !fits(label)) {
        return Err(refuse(format!("the label \"{label}\", which is not a 32-bit integer")));
    }
    if model.scaling().is_some() {
        return Err(refuse("the scaling of columns".into()));
    }
    if model.schema.is_some() {
        return Err(refuse("the schema: column names, categories and fill values".into()));
    }
    let indices = model.support_vectors().and_then(|points| points.pattern()).unwrap_or_default().1;
    if let Some(index) = indices.iter().find(|&&index| index > MAX_INDEX) {
        return Err(refuse(format!("the index {index}")));
    }
    let text = fmt::from_fn(|f| {
        write_header(f, model, &kernel)?;
        write_vectors(f, model)
    });
    Ok(text.to_string())
}

/// What follows `kernel_type`, if LIBSVM has this kernel.
fn kernel_lines(kernel: &Kernel) -> Option<String> {
    let base = match kernel.node() {
        Node::Base(base) => base,
        Node::Constant(1.0) => return Some("polynomial\ndegree 0\ngamma 1\ncoef0 0".into()),
        _ => return None,
    };
    Some(match (base, base.map()) {
        (Base::Linear, _) => "linear".into(),
        (Base::Rbf(_), Map::Exp { rate }) => format!("rbf\ngamma {}", Number(rate)),
        (_, Map::Power { gamma, coef0, degree }) => {
            format!("polynomial\ndegree {degree}\ngamma {}\ncoef0 {}", Number(gamma), Number(coef0))
        }
        (_, Map::Tanh { gamma, coef0 }) => {
            format!("sigmoid\ngamma {}\ncoef0 {}", Number(gamma), Number(coef0))
        }
        _ => return None,
    })
}

fn write_header(f: &mut Formatter, model: &Model, kernel: &str) -> fmt::Result {
    let (expansion, classify) = (&model.expansion, model.task() == Task::Classify);
    let kind = KINDS.iter().filter(|&&(_, kind)| kind == model.kind).map(|(name, _)| name);
    line(f, "svm_type", kind)?;
    line(f, "kernel_type", [kernel])?;
    line(f, "nr_class", [expansion.coefficient_rows() + 1])?;
    line(f, "total_sv", [expansion.support.len()])?;
    line(f, "rho", expansion.biases.iter().map(|bias| Number(-bias)))?;
    if classify {
        line(f, "label", &model.classes)?;
    }
    match &model.calibration {
        Some(Calibration::Sigmoids(sigmoids)) => {
            line(f, "probA", sigmoids.iter().map(|sigmoid| Number(sigmoid.a)))?;
            line(f, "probB", sigmoids.iter().map(|sigmoid| Number(sigmoid.b)))?;
        }
        Some(Calibration::Laplace(scale)) => line(f, "probA", [Number(*scale)])?,
        Some(Calibration::Marks(marks)) => line(f, "prob_density_marks", marks.map(Number))?,
        None => {}
    }
    if classify {
        line(f, "nr_sv", &expansion.class_sizes)?;
    }
    writeln!(f, "SV")
}

fn write_vectors(f: &mut Formatter, model: &Model) -> fmt::Result {
    let count = model.expansion.support.len();
    for vector in 0..count {
        for &coefficient in model.expansion.coefficients.iter().skip(vector).step_by(count) {
            write!(f, "{} ", Number(coefficient))?;
        }
        match &model.basis {
            Basis::Given { columns, .. } => write!(f, "0:{} ", columns[vector] + 1)?,
            Basis::Vectors(vectors) => {
                for (index, value) in vectors.points.row(vector).entries().filter(|e| e.1 != 0.0) {
                    write!(f, "{index}:{} ", Number(value))?;
                }
            }
        }
        writeln!(f)?;
    }
    Ok(())
}

fn line(f: &mut Formatter, key: &str, values: impl IntoIterator<Item: Display>) -> fmt::Result {
    f.write_str(key)?;
    values.into_iter().try_for_each(|value| write!(f, " {value}"))?;
    writeln!(f)
}

/// The shortest text that reads back as the same number.
struct Number(f64);

impl Display for Number {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let plain = self.0 == 0.0 || (1e-5..1e16).contains(&self.0.abs());
        if plain { write!(f, "{}", self.0) } else { write!(f, "{:e}", self.0) }
    }
}
