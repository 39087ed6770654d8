//! The largest kernel that can be parsed or trained on. Parsing and training apply the same limits,
//! so a kernel that trains can be saved and loaded.

use crate::Error;

/// Levels of the tree.
pub const DEPTH: usize = 64;
/// Nodes of the tree.
pub const NODES: usize = 10_000;
/// Numbers in all lists together: centres, heights, weights and ranges of columns.
pub const NUMBERS: usize = 10_000_000;
/// Names of columns.
pub const NAMES: usize = 100_000;

/// How much of each limit a tree uses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Size {
    pub depth: usize,
    pub nodes: usize,
    pub numbers: usize,
    pub names: usize,
}

impl Size {
    pub fn with_child(self, child: Size) -> Size {
        Size {
            depth: self.depth.max(child.depth + 1),
            nodes: self.nodes.saturating_add(child.nodes),
            numbers: self.numbers.saturating_add(child.numbers),
            names: self.names.saturating_add(child.names),
        }
    }

    pub fn check(&self) -> Result<(), Error> {
        let within = |used, limit, what| {
            if used > limit { Err(Error::Limit { what, limit }) } else { Ok(()) }
        };
        within(self.depth, DEPTH, "levels of nesting")?;
        within(self.nodes, NODES, "parts")?;
        within(self.numbers, NUMBERS, "numbers in its lists")?;
        within(self.names, NAMES, "names of columns")
    }
}
