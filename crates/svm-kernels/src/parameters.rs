//! Every number of a kernel by name, for searches.

use std::collections::HashMap;

use crate::arguments::{Argument, Arguments};
use crate::error::positive;
use crate::{Error, Kernel, Node};

/// A number in a kernel that [`Kernel::with_parameter`] can set.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// `part.argument`, such as `rbf.gamma`, `constant.value` or `term.weight`. Where several parts
    /// share a name they are numbered from 1, as in `rbf.2.gamma`.
    pub name: String,
    /// Its value, or `None` if the data will give it.
    pub value: Option<f64>,
}

/// Something in the tree that has arguments.
struct Part<'k> {
    label: String,
    /// The node's place in [`Kernel::nodes`], and for a sum the term's place in it.
    place: (usize, usize),
    call: Call<'k>,
}

#[derive(Clone, Copy)]
enum Call<'k> {
    Named(&'k dyn Arguments),
    Number(&'static str, Argument),
}

impl Kernel {
    /// All parameters, each part's before those of the parts inside it.
    pub fn parameters(&self) -> Vec<Parameter> {
        self.parts().iter().flat_map(Part::parameters).collect()
    }

    /// The kernel with one parameter changed. All other parameters keep their names.
    ///
    /// `name` is a [`Parameter::name`], or its last word if only one part has such an argument.
    /// A [`Width`](crate::Width) may be set as `sigma` or as `gamma`.
    pub fn with_parameter(&self, name: &str, value: f64) -> Result<Kernel, Error> {
        self.size().check()?;
        let (label, key) = name.rsplit_once('.').map_or((None, name), |(a, b)| (Some(a), b));
        let mut parts = self.parts();
        parts.retain(|part| label.is_none_or(|label| label == part.label) && part.accepts(key));
        let &[Part { place: (target, term), .. }] = parts.as_slice() else {
            return Err(self.no_single_parameter(name, parts.len()));
        };
        let mut places = 0..;
        self.edit(&mut |node| {
            match node {
                _ if places.next() != Some(target) => {}
                Node::Base(base) => base.set(key, Some(value))?,
                Node::Conformal(_, factor) => factor.set(key, Some(value))?,
                Node::Constant(constant) => *constant = positive("a constant", value)?,
                Node::Sum(terms) => terms[term].0 = positive("a weight", value)?,
                _ => {}
            }
            Ok(())
        })
    }

    fn parts(&self) -> Vec<Part<'_>> {
        let mut calls = Vec::new();
        for (index, node) in self.nodes().enumerate() {
            calls.extend(Call::all_of(node).into_iter().enumerate().map(|(i, c)| ((index, i), c)));
        }
        let (mut totals, mut seen) = (HashMap::new(), HashMap::new());
        for (_, call) in &calls {
            *totals.entry(call.name()).or_insert(0) += 1;
        }
        let mut label = |name: &'static str| {
            let number = seen.entry(name).and_modify(|count| *count += 1).or_insert(1);
            if totals[name] > 1 { format!("{name}.{number}") } else { name.to_owned() }
        };
        calls
            .into_iter()
            .map(|(place, call)| Part { label: label(call.name()), place, call })
            .collect()
    }

    fn no_single_parameter(&self, name: &str, found: usize) -> Error {
        let names: Vec<String> = self.parameters().into_iter().map(|p| p.name).collect();
        let known = if names.is_empty() { "none".into() } else { names.join(", ") };
        let count = if found == 0 { "no" } else { "more than one" };
        Error::Name(format!("the kernel has {count} parameter `{name}`; it has {known}"))
    }
}

impl Call<'_> {
    fn all_of(node: &Node) -> Vec<Call<'_>> {
        match node {
            Node::Base(base) => vec![Call::Named(base)],
            Node::Conformal(_, factor) => vec![Call::Named(factor)],
            Node::Constant(value) => vec![Call::Number("constant", ("value", Some(*value)))],
            Node::Sum(terms) => {
                terms.iter().map(|term| Call::Number("term", ("weight", Some(term.0)))).collect()
            }
            _ => vec![],
        }
    }

    fn name(self) -> &'static str {
        match self {
            Call::Named(call) => call.name(),
            Call::Number(name, _) => name,
        }
    }
}

impl Part<'_> {
    fn parameters(&self) -> impl Iterator<Item = Parameter> {
        let arguments = match self.call {
            Call::Named(call) => call.arguments(),
            Call::Number(_, argument) => vec![argument],
        };
        arguments
            .into_iter()
            .map(|(key, value)| Parameter { name: format!("{}.{key}", self.label), value })
    }

    fn accepts(&self, key: &str) -> bool {
        match self.call {
            Call::Named(call) => call.accepts(key),
            Call::Number(_, (own, _)) => own == key,
        }
    }
}
