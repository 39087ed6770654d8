//! A kernel tree, with the work that its terms have in common pulled out.

use svm_kernels::{Columns, Factor, Kernel, Map, Metric, Node};

pub(super) struct Plan {
    pub root: Step,
    pub channels: Vec<Channel>,
    pub scales: Vec<Scale>,
}

pub(super) enum Step {
    Base {
        channel: usize,
        map: Map,
    },
    Constant(f64),
    Sum(Vec<(f64, Step)>),
    Product(Vec<Step>),
    Scaled {
        scale: usize,
        inner: Box<Step>,
        /// Whether this normalises a positive semidefinite kernel, and so stays within ±1.
        is_cosine: bool,
    },
    /// A user's function, called entry by entry. `size` is the scale that holds √k(x, x).
    Plain {
        kernel: Kernel,
        mask: Mask,
        size: usize,
    },
}

/// A metric on a set of columns, computed once for all the terms that use it.
pub(super) struct Channel {
    pub metric: Metric,
    pub mask: Mask,
    pub maps: Vec<Map>,
}

/// A number computed once per point.
pub(super) enum Scale {
    Factor(Factor, Mask),
    /// k(x, x) to this power, or 0 where that is not positive.
    Diagonal(Kernel, Mask, f64),
}

/// The columns that pass every restriction above a node.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Mask(pub Option<Columns>);

impl Mask {
    pub fn admits(&self, column: u32) -> bool {
        self.0.as_ref().is_none_or(|columns| columns.contains(column))
    }

    fn and(&self, columns: &Columns) -> Self {
        Self(Some(self.0.as_ref().unwrap_or(columns).intersection(columns)))
    }
}

impl Plan {
    pub fn new(kernel: &Kernel) -> Self {
        let mut plan = Self { root: Step::Constant(0.0), channels: Vec::new(), scales: Vec::new() };
        plan.root = plan.compile(kernel, &Mask::default());
        plan
    }

    fn compile(&mut self, kernel: &Kernel, mask: &Mask) -> Step {
        match kernel.node() {
            Node::Base(base) => {
                let (channel, map) = (self.channel(base.metric(), mask), base.map());
                self.channels[channel].maps.push(map);
                Step::Base { channel, map }
            }
            Node::Constant(value) => Step::Constant(*value),
            Node::Sum(terms) => Step::Sum(
                terms.iter().map(|(weight, term)| (*weight, self.compile(term, mask))).collect(),
            ),
            Node::Product(factors) => {
                Step::Product(factors.iter().map(|factor| self.compile(factor, mask)).collect())
            }
            Node::Conformal(inner, factor) => {
                self.scaled(Scale::Factor(factor.clone(), mask.clone()), inner, mask)
            }
            Node::Normalize(inner) => {
                self.scaled(Scale::Diagonal(inner.clone(), mask.clone(), -0.5), inner, mask)
            }
            Node::Columns(inner, columns) => self.compile(inner, &mask.and(columns)),
            Node::Custom(_) => {
                self.scales.push(Scale::Diagonal(kernel.clone(), mask.clone(), 0.5));
                Step::Plain {
                    kernel: kernel.clone(),
                    mask: mask.clone(),
                    size: self.scales.len() - 1,
                }
            }
        }
    }

    fn channel(&mut self, metric: Metric, mask: &Mask) -> usize {
        let known = self
            .channels
            .iter()
            .position(|channel| channel.metric == metric && channel.mask == *mask);
        known.unwrap_or_else(|| {
            self.channels.push(Channel { metric, mask: mask.clone(), maps: Vec::new() });
            self.channels.len() - 1
        })
    }

    fn scaled(&mut self, scale: Scale, inner: &Kernel, mask: &Mask) -> Step {
        let is_cosine = matches!(scale, Scale::Diagonal(..)) && inner.is_proven_psd();
        let inner = Box::new(self.compile(inner, mask));
        self.scales.push(scale);
        Step::Scaled { scale: self.scales.len() - 1, inner, is_cosine }
    }
}

impl Step {
    /// The tiles that evaluating this step takes, beside its result.
    pub fn spare_tiles(&self) -> usize {
        match self {
            Self::Sum(terms) => {
                1 + terms.iter().map(|(_, term)| term.spare_tiles()).max().unwrap_or(0)
            }
            Self::Product(factors) => 1 + factors.iter().map(Self::spare_tiles).max().unwrap_or(0),
            Self::Scaled { inner, .. } => inner.spare_tiles(),
            Self::Base { .. } | Self::Constant(_) | Self::Plain { .. } => 0,
        }
    }

    /// The cost of an entry once its metrics are known, in multiply-adds.
    pub fn cost(&self) -> usize {
        match self {
            Self::Base { .. } => 12,
            Self::Constant(_) => 1,
            Self::Sum(terms) => terms.iter().map(|(_, term)| 2 + term.cost()).sum(),
            Self::Product(factors) => factors.iter().map(|factor| 2 + factor.cost()).sum(),
            Self::Scaled { inner, .. } => 2 + inner.cost(),
            Self::Plain { .. } => 2000,
        }
    }

    /// Whether the step is linear in each point.
    pub fn is_linear(&self) -> bool {
        match self {
            Self::Base { map, .. } => *map == Map::Identity,
            Self::Sum(terms) => terms.iter().all(|(_, term)| term.is_linear()),
            _ => false,
        }
    }
}
