use std::sync::Arc;

use crate::error::positive;
use crate::limits::Size;
use crate::{Base, Columns, Custom, Error, Factor, Width};

/// A kernel function: an immutable tree, cheap to clone and to share between threads.
///
/// Only constructors make one, so its parameters are valid. It prints as a formula, parses from one,
/// and is serialised as one. The default is `rbf`, with its width taken from the data.
#[derive(Clone, PartialEq)]
pub struct Kernel(Arc<Tree>);

/// A node, with what is derived from its children.
#[derive(PartialEq)]
struct Tree {
    node: Node,
    size: Size,
    proven_psd: bool,
    needs_gamma: bool,
    refuses_negatives: bool,
}

/// The top of a kernel's tree, for code that compiles or translates kernels.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// A built-in kernel.
    Base(Base),
    /// A positive constant.
    Constant(f64),
    /// One or more kernels, each with a positive weight.
    Sum(Vec<(f64, Kernel)>),
    /// Two or more kernels.
    Product(Vec<Kernel>),
    /// g(x) k(x, z) g(z)
    Conformal(Kernel, Factor),
    /// k(x, z) / √(k(x, x) k(z, z)), or 0 where k(x, x) or k(z, z) is not positive.
    Normalize(Kernel),
    /// The kernel of points that are 0 outside some columns.
    Columns(Kernel, Columns),
    /// A user's function.
    Custom(Custom),
}

impl Kernel {
    /// Any built-in kernel.
    pub fn new(base: Base) -> Result<Kernel, Error> {
        Ok(Kernel::from_node(Node::Base(base.validate()?)))
    }

    /// x·z
    pub fn linear() -> Kernel {
        Kernel::from_node(Node::Base(Base::Linear))
    }

    /// (γ x·z + c)^d, for a degree d from 1 to 1000 and γ > 0.
    pub fn polynomial(degree: u32, gamma: f64, coef0: f64) -> Result<Kernel, Error> {
        Kernel::new(Base::Polynomial { degree, gamma: Some(gamma), coef0 })
    }

    /// exp(−‖x − z‖² / 2σ²) = exp(−γ ‖x − z‖²)
    pub fn rbf(width: Width) -> Result<Kernel, Error> {
        Kernel::new(Base::Rbf(width))
    }

    /// exp(−‖x − z‖ / σ), with the Euclidean distance.
    pub fn laplacian(width: Width) -> Result<Kernel, Error> {
        Kernel::new(Base::Laplacian(width))
    }

    /// tanh(γ x·z + c), for γ > 0. It is not positive semidefinite in general.
    pub fn sigmoid(gamma: f64, coef0: f64) -> Result<Kernel, Error> {
        Kernel::new(Base::Sigmoid { gamma: Some(gamma), coef0 })
    }

    /// The same positive value for all points.
    pub fn constant(value: f64) -> Result<Kernel, Error> {
        Ok(Kernel::from_node(Node::Constant(positive("a constant", value)?)))
    }

    /// The top of the tree.
    pub fn node(&self) -> &Node {
        &self.0.node
    }

    /// Whether the closure rules prove the kernel positive semidefinite on all data that it accepts.
    /// If not, it may still be: see [`MercerCheck`](crate::MercerCheck).
    pub fn is_proven_psd(&self) -> bool {
        self.0.proven_psd
    }

    /// Whether some width is yet to be taken from the data.
    pub fn needs_gamma(&self) -> bool {
        self.0.needs_gamma
    }

    /// Whether some part, such as `chi2`, takes only features of 0 or more.
    pub fn refuses_negatives(&self) -> bool {
        self.0.refuses_negatives
    }

    pub(crate) fn size(&self) -> Size {
        self.0.size
    }

    pub(crate) fn from_node(node: Node) -> Kernel {
        let children = node.children();
        let base = if let Node::Base(base) = &node { Some(base) } else { None };
        let (numbers, names) = match &node {
            Node::Conformal(_, factor) => (factor.numbers(), 0),
            Node::Columns(_, columns) => (columns.ranges().len(), columns.names().len()),
            _ => (0, 0),
        };
        let own_size = Size { depth: 1, nodes: 1, numbers, names };
        Kernel(Arc::new(Tree {
            size: children.iter().fold(own_size, |size, child| size.with_child(child.size())),
            proven_psd: match &node {
                Node::Base(base) => base.is_proven_psd(),
                Node::Custom(custom) => custom.psd,
                _ => children.iter().all(|child| child.is_proven_psd()),
            },
            needs_gamma: base.is_some_and(Base::needs_gamma)
                || children.iter().any(|child| child.needs_gamma()),
            refuses_negatives: base.is_some_and(|base| base.metric().refuses_negatives())
                || children.iter().any(|child| child.refuses_negatives()),
            node,
        }))
    }

    /// Every node, each before its children.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?.node();
            pending.extend(node.children().into_iter().rev());
            Some(node)
        })
    }

    /// A copy with each node changed, in the order of [`Kernel::nodes`].
    pub(crate) fn edit(
        &self,
        change: &mut dyn FnMut(&mut Node) -> Result<(), Error>,
    ) -> Result<Kernel, Error> {
        let mut node = self.node().clone();
        change(&mut node)?;
        node.rebuild(|child| child.edit(change))
    }
}

impl Node {
    fn children(&self) -> Vec<&Kernel> {
        match self {
            Node::Base(_) | Node::Constant(_) | Node::Custom(_) => vec![],
            Node::Sum(terms) => terms.iter().map(|(_, term)| term).collect(),
            Node::Product(factors) => factors.iter().collect(),
            Node::Conformal(k, _) | Node::Normalize(k) | Node::Columns(k, _) => vec![k],
        }
    }

    /// The kernel of this node with each child replaced.
    pub(crate) fn rebuild(
        mut self,
        mut replace: impl FnMut(&Kernel) -> Result<Kernel, Error>,
    ) -> Result<Kernel, Error> {
        let children = match &mut self {
            Node::Base(_) | Node::Constant(_) | Node::Custom(_) => vec![],
            Node::Sum(terms) => terms.iter_mut().map(|(_, term)| term).collect(),
            Node::Product(factors) => factors.iter_mut().collect(),
            Node::Conformal(k, _) | Node::Normalize(k) | Node::Columns(k, _) => vec![k],
        };
        for child in children {
            *child = replace(child)?;
        }
        Ok(Kernel::from_node(self))
    }
}

impl Default for Kernel {
    fn default() -> Kernel {
        Kernel::from_node(Node::Base(Base::Rbf(Width::FromData)))
    }
}

impl From<Custom> for Kernel {
    fn from(custom: Custom) -> Kernel {
        Kernel::from_node(Node::Custom(custom))
    }
}
