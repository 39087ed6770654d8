//! Users' own functions. A formula holds only their names, as `custom("name")`.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::{Error, Point, Points};

type PairFunction = dyn Fn(Point, Point) -> f64 + Send + Sync;
type PointFunction = dyn Fn(Point) -> f64 + Send + Sync;
type BatchFunction = dyn Fn(&Points) -> Vec<f64> + Send + Sync;

/// A user's base kernel. Make a [`Kernel`](crate::Kernel) of it with `into()`.
///
/// The function must be symmetric, and take points in either layout.
#[derive(Clone)]
pub struct Custom {
    name: Arc<str>,
    function: Arc<PairFunction>,
    pub(crate) psd: bool,
}

impl Custom {
    /// A function, and the name that it is saved by.
    pub fn new(
        name: &str,
        function: impl Fn(Point, Point) -> f64 + Send + Sync + 'static,
    ) -> Custom {
        Custom { name: name.into(), function: Arc::new(function), psd: false }
    }

    /// States that you have a proof that the function is positive semidefinite.
    pub fn proven_psd(self) -> Custom {
        Custom { psd: true, ..self }
    }

    /// The name that it is saved by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// k(x, z)
    pub fn eval(&self, x: Point, z: Point) -> f64 {
        (self.function)(x, z)
    }
}

/// A user's g. Make a [`Factor`](crate::Factor) of it with `into()`.
#[derive(Clone)]
pub struct CustomFactor {
    name: Arc<str>,
    function: Arc<Calling>,
}

enum Calling {
    Each(Box<PointFunction>),
    Batch(Box<BatchFunction>),
}

impl CustomFactor {
    /// A function of one point, and the name that it is saved by.
    pub fn new(name: &str, g: impl Fn(Point) -> f64 + Send + Sync + 'static) -> CustomFactor {
        CustomFactor { name: name.into(), function: Arc::new(Calling::Each(Box::new(g))) }
    }

    /// A function that gives one value for each of many points, for when each call is costly.
    /// It fails by returning NaN or the wrong number of values; the kernel is then NaN.
    pub fn batched(
        name: &str,
        g: impl Fn(&Points) -> Vec<f64> + Send + Sync + 'static,
    ) -> CustomFactor {
        CustomFactor { name: name.into(), function: Arc::new(Calling::Batch(Box::new(g))) }
    }

    /// The name that it is saved by.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn eval(&self, x: Point) -> f64 {
        let alone = match (&*self.function, x) {
            (Calling::Each(g), _) => return g(x),
            (_, Point::Dense(values)) => Points::dense(values, 1, values.len()),
            (_, Point::Sparse { .. }) => Points::from_sparse_rows([x.entries()]),
        };
        alone.map_or(f64::NAN, |points| self.eval_all(&points)[0])
    }

    pub(crate) fn eval_all(&self, points: &Points) -> Vec<f64> {
        let values = match &*self.function {
            Calling::Each(g) => points.iter().map(g).collect(),
            Calling::Batch(g) => g(points),
        };
        if values.len() == points.len() { values } else { vec![f64::NAN; points.len()] }
    }
}

impl PartialEq for Custom {
    fn eq(&self, other: &Custom) -> bool {
        Arc::ptr_eq(&self.function, &other.function)
    }
}

impl PartialEq for CustomFactor {
    fn eq(&self, other: &CustomFactor) -> bool {
        Arc::ptr_eq(&self.function, &other.function)
    }
}

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Custom").field(&self.name).finish()
    }
}

impl fmt::Debug for CustomFactor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("CustomFactor").field(&self.name).finish()
    }
}

/// The users' functions that a formula may name, for [`Kernel::parse_with`](crate::Kernel::parse_with).
#[derive(Clone, Debug, Default)]
pub struct Functions {
    pub(crate) kernels: BTreeMap<Arc<str>, Custom>,
    pub(crate) factors: BTreeMap<Arc<str>, CustomFactor>,
}

impl Functions {
    /// No functions.
    pub fn new() -> Functions {
        Functions::default()
    }

    /// Adds a base kernel, in place of any other of its name.
    pub fn with_kernel(mut self, kernel: Custom) -> Functions {
        self.kernels.insert(kernel.name.clone(), kernel);
        self
    }

    /// Adds a g, in place of any other of its name.
    pub fn with_factor(mut self, factor: CustomFactor) -> Functions {
        self.factors.insert(factor.name.clone(), factor);
        self
    }

    /// The names of all the functions.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.kernels.keys().chain(self.factors.keys()).map(|name| &**name)
    }
}

/// Adds a function, unless another already has its name.
pub(crate) fn insert_once<F: Clone + PartialEq>(
    functions: &mut BTreeMap<Arc<str>, F>,
    name: &str,
    function: &F,
) -> Result<(), Error> {
    if functions.entry(name.into()).or_insert_with(|| function.clone()) == function {
        return Ok(());
    }
    Err(Error::Name(format!(
        "two different functions are named {name:?}, so a saved kernel could not tell them apart"
    )))
}
