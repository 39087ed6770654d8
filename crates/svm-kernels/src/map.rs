/// The scalar function that turns a [`Metric`](crate::Metric)'s value m into a base kernel's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Map {
    /// m
    Identity,
    /// (γ m + c)^d
    Power {
        /// γ
        gamma: f64,
        /// c
        coef0: f64,
        /// d
        degree: u32,
    },
    /// tanh(γ m + c)
    Tanh {
        /// γ
        gamma: f64,
        /// c
        coef0: f64,
    },
    /// exp(−a m)
    Exp {
        /// a
        rate: f64,
    },
    /// exp(−a √m)
    ExpRoot {
        /// a
        rate: f64,
    },
    /// (1 + r) exp(−r), where r = a √m
    Matern32 {
        /// a
        rate: f64,
    },
    /// (1 + r + r²/3) exp(−r), where r = a √m
    Matern52 {
        /// a
        rate: f64,
    },
    /// (1 + a m)^−p
    InversePower {
        /// a
        rate: f64,
        /// p
        exponent: f64,
    },
}

impl Map {
    /// The map's value at `m`.
    #[inline]
    pub fn eval(self, m: f64) -> f64 {
        // exp(−r) is 0 well before the cap, which keeps ∞ × 0 out of the Matérn kernels.
        let radius = |rate: f64| (rate * m.sqrt()).clamp(0.0, 1000.0);
        match self {
            Map::Identity => m,
            Map::Power { gamma, coef0, degree } => (gamma * m + coef0).powi(degree as i32),
            Map::Tanh { gamma, coef0 } => (gamma * m + coef0).tanh(),
            Map::Exp { rate } => (-rate * m).exp(),
            Map::ExpRoot { rate } => (-radius(rate)).exp(),
            Map::Matern32 { rate } => {
                let r = radius(rate);
                (1.0 + r) * (-r).exp()
            }
            Map::Matern52 { rate } => {
                let r = radius(rate);
                (1.0 + r + r * r / 3.0) * (-r).exp()
            }
            Map::InversePower { rate, exponent } => (-exponent * (rate * m).ln_1p()).exp(),
        }
    }
}
