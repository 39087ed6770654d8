use std::sync::Arc;

use rayon::prelude::*;

use crate::arguments::{Argument, Arguments, given};
use crate::error::finite;
use crate::{CustomFactor, Error, Metric, Point, Points, Width};

/// The g of g(x) k(x, z) g(z): one of three that can be saved, or a [`CustomFactor`].
#[derive(Clone, Debug, PartialEq)]
pub struct Factor(pub(crate) Form);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Radial { width: Width },
    Affine { weights: Arc<Points<'static>>, offset: f64 },
    Bumps { centres: Arc<Points<'static>>, heights: Arc<[f64]>, width: Width },
    Custom(CustomFactor),
}

impl Factor {
    /// g(x) = exp(−‖x‖² / 2σ²)
    pub fn radial(width: Width) -> Result<Factor, Error> {
        Ok(Factor(Form::Radial { width: fixed(width)? }))
    }

    /// g(x) = w·x + b, for weights w and offset b.
    pub fn affine<'a>(weights: impl Into<Point<'a>>, offset: f64) -> Result<Factor, Error> {
        let weights = weights.into();
        weights.validate(0)?;
        let weights = match weights {
            Point::Dense(values) => Points::from_rows([values])?,
            Point::Sparse { .. } => Points::from_sparse_rows([weights.entries()])?,
        };
        Ok(Factor(Form::Affine { weights: weights.into(), offset: finite("offset", offset)? }))
    }

    /// g(x) = Σ hᵢ exp(−‖x − cᵢ‖² / 2σ²), Amari and Wu's factor, for centres c and heights h.
    /// Heights are 1 unless given.
    pub fn bumps(centres: &Points, heights: Option<&[f64]>, width: Width) -> Result<Factor, Error> {
        let count = centres.len();
        let heights: Arc<[f64]> = heights.map_or_else(|| vec![1.0; count].into(), Into::into);
        if count == 0 || heights.len() != count {
            return Err(Error::Shape(format!(
                "`bumps` needs at least one centre, and one height for each; it has {count} and {}",
                heights.len()
            )));
        }
        heights.iter().try_for_each(|&height| finite("a height", height).map(drop))?;
        // A formula does not record the width of sparse centres, so neither does the factor.
        let centres = if centres.is_sparse() {
            Points::from_sparse_rows(centres.iter().map(Point::entries))?
        } else {
            centres.view().into_owned()
        };
        Ok(Factor(Form::Bumps { centres: centres.into(), heights, width: fixed(width)? }))
    }

    /// g(x)
    pub fn eval(&self, x: Point) -> f64 {
        let bump = |centre, width: &Width| {
            (-width.gaussian_rate() * Metric::SquaredDistance.eval(x, centre)).exp()
        };
        match &self.0 {
            Form::Radial { width } => bump(Point::Sparse { indices: &[], values: &[] }, width),
            Form::Affine { weights, offset } => Metric::Dot.eval(weights.row(0), x) + offset,
            Form::Bumps { centres, heights, width } => {
                centres.iter().zip(&**heights).map(|(at, height)| height * bump(at, width)).sum()
            }
            Form::Custom(custom) => custom.eval(x),
        }
    }

    /// g of every row. A batched function is called once, on this thread.
    pub fn eval_all(&self, points: &Points) -> Vec<f64> {
        match &self.0 {
            Form::Custom(custom) => custom.eval_all(points),
            Form::Bumps { .. } if points.len().saturating_mul(self.numbers()) > 1 << 16 => {
                (0..points.len()).into_par_iter().map(|row| self.eval(points.row(row))).collect()
            }
            _ => points.iter().map(|x| self.eval(x)).collect(),
        }
    }

    /// What counts against [`limits::NUMBERS`](crate::limits::NUMBERS).
    pub(crate) fn numbers(&self) -> usize {
        match &self.0 {
            Form::Affine { weights, .. } => weights.values().len() + 1,
            Form::Bumps { centres, .. } => centres.values().len() + 2 * centres.len(),
            Form::Radial { .. } | Form::Custom(_) => 0,
        }
    }
}

fn fixed(width: Width) -> Result<Width, Error> {
    given("the width of a g", width.argument().1)?;
    width.validate().map(|()| width)
}

impl From<CustomFactor> for Factor {
    fn from(custom: CustomFactor) -> Factor {
        Factor(Form::Custom(custom))
    }
}

impl Arguments for Factor {
    fn name(&self) -> &'static str {
        match self.0 {
            Form::Radial { .. } => "radial",
            Form::Affine { .. } => "affine",
            Form::Bumps { .. } => "bumps",
            Form::Custom(_) => "custom",
        }
    }

    fn arguments(&self) -> Vec<Argument> {
        match self.0 {
            Form::Radial { width } | Form::Bumps { width, .. } => vec![width.argument()],
            Form::Affine { offset, .. } => vec![("offset", Some(offset))],
            Form::Custom(_) => vec![],
        }
    }

    fn set(&mut self, key: &str, value: Option<f64>) -> Result<(), Error> {
        match &mut self.0 {
            Form::Radial { width } | Form::Bumps { width, .. } => {
                *width = fixed(Width::from_argument(key, value))?;
            }
            Form::Affine { offset, .. } => *offset = finite("offset", given(key, value)?)?,
            Form::Custom(_) => {}
        }
        Ok(())
    }

    fn has_width(&self) -> bool {
        matches!(self.0, Form::Radial { .. } | Form::Bumps { .. })
    }
}
