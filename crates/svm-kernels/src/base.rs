use crate::arguments::{Argument, Arguments, given};
use crate::error::{finite, positive, require};
use crate::{Error, Map, Metric, Width};

/// The built-in kernels. Each is a [`Metric`] followed by a [`Map`]. Below, r is ‖x − z‖.
///
/// [`Kernel::new`](crate::Kernel::new) checks the parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    /// `linear`: x·z
    Linear,
    /// `poly`: (γ x·z + c)^d. Proven positive semidefinite for c ≥ 0.
    Polynomial {
        /// d, from 1 to 1000.
        degree: u32,
        /// γ > 0, or `None` to take it from the data.
        gamma: Option<f64>,
        /// c
        coef0: f64,
    },
    /// `sigmoid`: tanh(γ x·z + c). Not positive semidefinite in general.
    Sigmoid {
        /// γ > 0, or `None` to take it from the data.
        gamma: Option<f64>,
        /// c
        coef0: f64,
    },
    /// `rbf`, the Gaussian: exp(−r² / 2σ²) = exp(−γ r²)
    Rbf(Width),
    /// `laplacian`: exp(−r / σ)
    Laplacian(Width),
    /// `laplacian_l1`: exp(−Σ |x − z| / σ)
    LaplacianL1(Width),
    /// `matern32`: (1 + s) exp(−s), where s = √3 r / σ
    Matern32(Width),
    /// `matern52`: (1 + s + s²/3) exp(−s), where s = √5 r / σ
    Matern52(Width),
    /// `rational_quadratic`: (1 + r² / 2ασ²)^−α
    RationalQuadratic {
        /// σ
        width: Width,
        /// α > 0
        alpha: f64,
    },
    /// `chi2`: exp(−γ Σ (x − z)² / (x + z)), for features of 0 or more.
    ChiSquared {
        /// γ > 0
        gamma: f64,
    },
    /// `intersection`: Σ min(x, z), for features of 0 or more.
    Intersection,
}

impl Base {
    /// What each name means in a formula when it stands without arguments.
    pub(crate) const DEFAULTS: [Base; 11] = [
        Base::Linear,
        Base::Polynomial { degree: 2, gamma: Some(1.0), coef0: 0.0 },
        Base::Sigmoid { gamma: None, coef0: 0.0 },
        Base::Rbf(Width::FromData),
        Base::Laplacian(Width::FromData),
        Base::LaplacianL1(Width::FromData),
        Base::Matern32(Width::FromData),
        Base::Matern52(Width::FromData),
        Base::RationalQuadratic { width: Width::FromData, alpha: 1.0 },
        Base::ChiSquared { gamma: 1.0 },
        Base::Intersection,
    ];

    /// The sum over columns.
    pub fn metric(&self) -> Metric {
        match self {
            Base::Linear | Base::Polynomial { .. } | Base::Sigmoid { .. } => Metric::Dot,
            Base::Rbf(_)
            | Base::Laplacian(_)
            | Base::Matern32(_)
            | Base::Matern52(_)
            | Base::RationalQuadratic { .. } => Metric::SquaredDistance,
            Base::LaplacianL1(_) => Metric::L1,
            Base::ChiSquared { .. } => Metric::ChiSquared,
            Base::Intersection => Metric::Intersection,
        }
    }

    /// The function of that sum. A γ that the data have yet to give is NaN.
    pub fn map(&self) -> Map {
        let matern_rate =
            |twice_nu: f64, width: Width| (2.0 * twice_nu).sqrt() * width.gaussian_rate().sqrt();
        match *self {
            Base::Linear | Base::Intersection => Map::Identity,
            Base::Polynomial { degree, gamma, coef0 } => {
                Map::Power { gamma: gamma.unwrap_or(f64::NAN), coef0, degree }
            }
            Base::Sigmoid { gamma, coef0 } => Map::Tanh { gamma: gamma.unwrap_or(f64::NAN), coef0 },
            Base::Rbf(width) => Map::Exp { rate: width.gaussian_rate() },
            Base::Laplacian(width) => Map::ExpRoot { rate: width.laplacian_rate() },
            Base::LaplacianL1(width) => Map::Exp { rate: width.laplacian_rate() },
            Base::Matern32(width) => Map::Matern32 { rate: matern_rate(3.0, width) },
            Base::Matern52(width) => Map::Matern52 { rate: matern_rate(5.0, width) },
            Base::RationalQuadratic { width, alpha } => Map::InversePower {
                rate: (width.gaussian_rate() / alpha).clamp(0.0, f64::MAX),
                exponent: alpha,
            },
            Base::ChiSquared { gamma } => Map::Exp { rate: gamma },
        }
    }

    pub(crate) fn is_proven_psd(&self) -> bool {
        match *self {
            Base::Polynomial { coef0, .. } => coef0 >= 0.0,
            Base::Sigmoid { .. } => false,
            _ => true,
        }
    }

    pub(crate) fn needs_gamma(&self) -> bool {
        self.arguments().iter().any(|(_, value)| value.is_none())
    }

    /// Fills a missing width from the γ that suits `rbf` on the same data.
    pub(crate) fn fill_gamma(&mut self, gamma: f64) -> Result<(), Error> {
        match self {
            _ if !self.needs_gamma() => Ok(()),
            // The same σ as that `rbf`, so that the default follows the data's unit.
            Base::Laplacian(_) => self.set("gamma", Some(2f64.sqrt() * gamma.sqrt())),
            _ => self.set("gamma", Some(gamma)),
        }
    }

    /// Setting each argument to its own value checks its domain.
    pub(crate) fn validate(mut self) -> Result<Base, Error> {
        self.arguments().into_iter().try_for_each(|(key, value)| self.set(key, value))?;
        Ok(self)
    }
}

impl Arguments for Base {
    fn name(&self) -> &'static str {
        match self {
            Base::Linear => "linear",
            Base::Polynomial { .. } => "poly",
            Base::Sigmoid { .. } => "sigmoid",
            Base::Rbf(_) => "rbf",
            Base::Laplacian(_) => "laplacian",
            Base::LaplacianL1(_) => "laplacian_l1",
            Base::Matern32(_) => "matern32",
            Base::Matern52(_) => "matern52",
            Base::RationalQuadratic { .. } => "rational_quadratic",
            Base::ChiSquared { .. } => "chi2",
            Base::Intersection => "intersection",
        }
    }

    fn arguments(&self) -> Vec<Argument> {
        match *self {
            Base::Linear | Base::Intersection => vec![],
            Base::Polynomial { degree, gamma, coef0 } => {
                vec![("degree", Some(degree.into())), ("gamma", gamma), ("coef0", Some(coef0))]
            }
            Base::Sigmoid { gamma, coef0 } => vec![("gamma", gamma), ("coef0", Some(coef0))],
            Base::Rbf(width)
            | Base::Laplacian(width)
            | Base::LaplacianL1(width)
            | Base::Matern32(width)
            | Base::Matern52(width) => vec![width.argument()],
            Base::RationalQuadratic { width, alpha } => {
                vec![width.argument(), ("alpha", Some(alpha))]
            }
            Base::ChiSquared { gamma } => vec![("gamma", Some(gamma))],
        }
    }

    fn set(&mut self, key: &str, value: Option<f64>) -> Result<(), Error> {
        match (self, key) {
            (Base::Linear | Base::Intersection, _) => {}
            (Base::Polynomial { degree, .. }, "degree") => {
                let value = given(key, value)?;
                let fits = (1.0..=1000.0).contains(&value) && value.fract() == 0.0;
                *degree = require(fits, "degree", value, "a whole number from 1 to 1000")? as u32;
            }
            (Base::Polynomial { coef0, .. } | Base::Sigmoid { coef0, .. }, "coef0") => {
                *coef0 = finite("coef0", given(key, value)?)?;
            }
            (Base::Polynomial { gamma, .. } | Base::Sigmoid { gamma, .. }, _) => {
                *gamma = value.map(|value| positive("gamma", value)).transpose()?;
            }
            (Base::ChiSquared { gamma }, _) => *gamma = positive("gamma", given(key, value)?)?,
            (Base::RationalQuadratic { alpha, .. }, "alpha") => {
                *alpha = positive("alpha", given(key, value)?)?;
            }
            (
                Base::Rbf(width)
                | Base::Laplacian(width)
                | Base::LaplacianL1(width)
                | Base::Matern32(width)
                | Base::Matern52(width)
                | Base::RationalQuadratic { width, .. },
                _,
            ) => {
                *width = Width::from_argument(key, value);
                width.validate()?;
            }
        }
        Ok(())
    }

    fn has_width(&self) -> bool {
        matches!(self.metric(), Metric::SquaredDistance | Metric::L1)
    }
}
