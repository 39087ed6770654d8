//! Numbers set by name. Parsing, printing and searching all go through these.

use crate::Error;
use crate::error::{positive, require};

/// A name and its value, or `None` for a value that the data will give.
pub(crate) type Argument = (&'static str, Option<f64>);

/// A part of a formula that is written `name(argument=value, …)`.
pub(crate) trait Arguments {
    fn name(&self) -> &'static str;

    fn arguments(&self) -> Vec<Argument>;

    /// Sets an argument and checks its domain. `key` is one that [`Arguments::accepts`].
    fn set(&mut self, key: &str, value: Option<f64>) -> Result<(), Error>;

    fn accepts(&self, key: &str) -> bool {
        self.arguments().iter().any(|(own, _)| *own == key) || (self.has_width() && is_width(key))
    }

    /// Whether `sigma` and `gamma` are two ways to give one [`Width`].
    fn has_width(&self) -> bool;
}

pub(crate) fn is_width(key: &str) -> bool {
    matches!(key, "sigma" | "gamma")
}

pub(crate) fn given(key: &str, value: Option<f64>) -> Result<f64, Error> {
    value.ok_or_else(|| Error::Name(format!("{key} must be a number here, not `scale`")))
}

/// How far a kernel of distances reaches.
///
/// γ = 1/σ for the two Laplacians, and γ = 1/(2σ²) for all others.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Width {
    /// The length σ > 0.
    Sigma(f64),
    /// The rate γ > 0.
    Gamma(f64),
    /// To be set by [`Kernel::resolve`](crate::Kernel::resolve).
    #[default]
    FromData,
}

impl Width {
    pub(crate) fn from_argument(key: &str, value: Option<f64>) -> Width {
        value.map_or(Width::FromData, if key == "sigma" { Width::Sigma } else { Width::Gamma })
    }

    pub(crate) fn argument(self) -> Argument {
        match self {
            Width::Sigma(sigma) => ("sigma", Some(sigma)),
            Width::Gamma(gamma) => ("gamma", Some(gamma)),
            Width::FromData => ("gamma", None),
        }
    }

    pub(crate) fn validate(self) -> Result<(), Error> {
        match self {
            Width::Sigma(sigma) => {
                positive("sigma", sigma)?;
                let squares_safely = (1e-154..=1e154).contains(&sigma);
                require(squares_safely, "sigma", sigma, "from 1e-154 to 1e154").map(drop)
            }
            Width::Gamma(gamma) => positive("gamma", gamma).map(drop),
            Width::FromData => Ok(()),
        }
    }

    /// γ = 1/(2σ²)
    pub(crate) fn gaussian_rate(self) -> f64 {
        self.rate(|sigma| 0.5 / (sigma * sigma))
    }

    /// γ = 1/σ
    pub(crate) fn laplacian_rate(self) -> f64 {
        self.rate(f64::recip)
    }

    fn rate(self, of_sigma: impl Fn(f64) -> f64) -> f64 {
        match self {
            Width::Sigma(sigma) => of_sigma(sigma),
            Width::Gamma(gamma) => gamma,
            Width::FromData => f64::NAN,
        }
    }
}
