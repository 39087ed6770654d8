use std::fmt::{self, Debug, Display, Formatter};

use crate::arguments::{Argument, Arguments};
use crate::factor::Form;
use crate::{Base, Columns, Factor, Kernel, Node, Point};

impl Display for Kernel {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.node() {
            Node::Base(base) => write!(f, "{base}"),
            Node::Constant(value) => write!(f, "constant({})", number(*value)),
            Node::Sum(terms) => joined(f, " + ", terms, |f, (weight, k)| {
                if *weight != 1.0 || terms.len() == 1 {
                    write!(f, "{}*", number(*weight))?;
                }
                grouped(f, k, matches!(k.node(), Node::Sum(_)))
            }),
            Node::Product(factors) => joined(f, " * ", factors, |f, k| {
                grouped(f, k, matches!(k.node(), Node::Sum(_) | Node::Product(_)))
            }),
            Node::Conformal(k, g) => write!(f, "conformal({k}, {g})"),
            Node::Normalize(k) => write!(f, "normalize({k})"),
            Node::Columns(k, columns) => write!(f, "columns({k}, {columns})"),
            Node::Custom(custom) => write!(f, "custom({})", quoted(custom.name())),
        }
    }
}

impl Debug for Kernel {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "Kernel({self})")
    }
}

impl Display for Base {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut arguments = self.arguments();
        if self.has_width() {
            arguments.retain(|(_, value)| value.is_some());
        }
        f.write_str(self.name())?;
        if arguments.is_empty() { Ok(()) } else { write!(f, "({})", keyed(arguments)) }
    }
}

impl Display for Factor {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}({}", self.name(), keyed(self.arguments()))?;
        match &self.0 {
            Form::Radial { .. } => {}
            Form::Affine { weights, .. } => write!(f, ", weights={}", vector(weights.row(0)))?,
            Form::Bumps { centres, heights, .. } => {
                f.write_str(", centres=[")?;
                joined(f, ", ", centres.iter(), |f, centre| write!(f, "{}", vector(centre)))?;
                f.write_str("]")?;
                if heights.iter().any(|&height| height != 1.0) {
                    write!(f, ", heights={}", vector(Point::Dense(heights)))?;
                }
            }
            Form::Custom(custom) => f.write_str(&quoted(custom.name()))?,
        }
        f.write_str(")")
    }
}

impl Display for Columns {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let ranges = self.ranges().iter().map(|range| match (*range.start(), *range.end()) {
            (first, last) if first == last => first.to_string(),
            (first, u32::MAX) => format!("{first}.."),
            (first, last) => format!("{first}..={last}"),
        });
        let items = ranges.chain(self.names().iter().map(|name| quoted(name)));
        joined(f, ", ", items, |f, item| f.write_str(&item))
    }
}

/// The shortest digits that read back to the same bits.
fn number(value: f64) -> impl Display {
    let plain = value == 0.0 || (1e-5..1e16).contains(&value.abs());
    fmt::from_fn(move |f| if plain { write!(f, "{value}") } else { write!(f, "{value:e}") })
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn keyed(arguments: Vec<Argument>) -> impl Display {
    fmt::from_fn(move |f| {
        joined(f, ", ", &arguments, |f, (key, value)| match value {
            Some(value) => write!(f, "{key}={}", number(*value)),
            None => write!(f, "{key}=scale"),
        })
    })
}

fn vector(point: Point) -> impl Display {
    fmt::from_fn(move |f| {
        let sparse = matches!(point, Point::Sparse { .. });
        f.write_str(if sparse { "{" } else { "[" })?;
        joined(f, ", ", point.entries(), |f, (column, value)| {
            if sparse {
                write!(f, "{column}: ")?;
            }
            write!(f, "{}", number(value))
        })?;
        f.write_str(if sparse { "}" } else { "]" })
    })
}

fn grouped(f: &mut Formatter, kernel: &Kernel, parentheses: bool) -> fmt::Result {
    if parentheses { write!(f, "({kernel})") } else { write!(f, "{kernel}") }
}

fn joined<T>(
    f: &mut Formatter,
    separator: &str,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Formatter, T) -> fmt::Result,
) -> fmt::Result {
    for (place, item) in items.into_iter().enumerate() {
        if place > 0 {
            f.write_str(separator)?;
        }
        write(f, item)?;
    }
    Ok(())
}
