//! The kernel, and the scaling of what it sees.

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use svm_data::Dataset;
use svm_model::schema::Schema;
use svm_model::{Kernel, Point, Scale, Svm};

#[derive(Args)]
#[command(next_help_heading = "Kernel")]
pub struct KernelOptions {
    /// A formula such as '0.7*rbf(gamma=2) + 0.3*linear', or precomputed [default: rbf]
    ///
    /// The base kernels are linear, poly, rbf, laplacian, laplacian_l1, matern32, matern52,
    /// rational_quadratic, chi2, intersection and sigmoid. Combine them with +, *, normalize(k),
    /// conformal(k, g) and columns(k, NAME, ...). A width that is left out comes from the data.
    #[arg(short, long, value_name = "FORMULA")]
    kernel: Vec<String>,
    /// How to scale the columns, and a regression's target
    #[arg(long, value_enum, value_name = "METHOD", default_value_t = Method::Auto)]
    scale: Method,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    /// Leave data within [-1, 1] alone; else by range, or by magnitude where mostly zero
    Auto,
    /// Leave columns and target as they are
    None,
    /// Each column by its range
    Range,
    /// Each column by its mean and standard deviation
    Standard,
}

impl KernelOptions {
    /// The formula; `None` if the rows are kernel values.
    pub fn formula(&self) -> Result<Option<Kernel>> {
        ensure!(self.kernel.len() <= 1, "only `ksvm tune` takes --kernel more than once");
        Ok(self.formulas("rbf")?.pop())
    }

    /// The formulas given, or else `default`; none if the rows are kernel values.
    pub fn formulas(&self, default: &str) -> Result<Vec<Kernel>> {
        Ok(match &self.kernel[..] {
            [] => vec![default.parse()?],
            [only] if only == "precomputed" => Vec::new(),
            all => all.iter().map(|formula| formula.parse()).collect::<Result<_, _>>()?,
        })
    }

    pub fn scale(&self) -> Scale {
        match self.scale {
            Method::Auto => Scale::Auto,
            Method::None => Scale::None,
            Method::Range => Scale::Range,
            Method::Standard => Scale::Standard,
        }
    }

    pub fn apply<'a>(&self, svm: Svm<'a>, data: &Dataset) -> Result<Svm<'a>> {
        self.apply_formula(svm, data, self.formula()?)
    }

    /// As [`apply`](Self::apply), for a formula other than the one given.
    pub fn apply_formula<'a>(
        &self,
        svm: Svm<'a>,
        data: &Dataset,
        formula: Option<Kernel>,
    ) -> Result<Svm<'a>> {
        let Some(kernel) = formula else {
            let file = &data.summary.file;
            ensure!(data.summary.filled.is_empty(), "{file}: a precomputed kernel lacks values");
            return Ok(svm.precomputed());
        };
        let svm = svm.first_column(u32::from(is_numbered_from_one(data)));
        Ok(svm.kernel(with_named_columns(&kernel, data)?).scale(self.scale()))
    }
}

pub fn with_named_columns(kernel: &Kernel, data: &Dataset) -> Result<Kernel> {
    let names = data.schema.as_ref().map(column_of_each_feature).unwrap_or_default();
    Ok(kernel.with_named_columns(&names)?)
}

/// Column 0 of such a file is no feature, and must not count in the rule for gamma.
fn is_numbered_from_one(data: &Dataset) -> bool {
    let uses_zero = |point: Point| point.entries().next().is_some_and(|(index, _)| index == 0);
    data.schema.is_none() && !data.points.iter().any(uses_zero)
}

fn column_of_each_feature(schema: &Schema) -> Vec<&str> {
    let columns = schema.columns().iter();
    columns.flat_map(|column| std::iter::repeat_n(&*column.name, column.features())).collect()
}
