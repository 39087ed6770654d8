//! The names of a table's columns, and the parts that the options give them.

use std::collections::{HashMap, HashSet};

use svm_model::schema::Names;

use super::frame::Table;
use crate::error::quote;
use crate::summary::list;
use crate::{Error, Options};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Feature,
    Label,
    Weight,
    Group,
    Ignored,
}

/// A distinct name for every column: `column 3` where it has none, `x (2)` for a second `x`.
pub(super) fn names(table: &dyn Table) -> Vec<String> {
    let header = table.header().unwrap_or_default();
    let mut taken = HashSet::new();
    let mut repeats: HashMap<String, usize> = HashMap::new();
    let name = |position: usize| {
        let written = header.get(position).filter(|name| !name.is_empty()).cloned();
        let base = written.unwrap_or_else(|| format!("column {}", position + 1));
        let mut name = base.clone();
        while !taken.insert(name.clone()) {
            let count = repeats.entry(base.clone()).or_insert(1);
            *count += 1;
            name = format!("{base} ({count})");
        }
        name
    };
    (0..table.width()).map(name).collect()
}

/// Each column's role, and whether it is categorical as written. No label is chosen by default.
pub(super) fn assign(names: &[String], options: &Options) -> Result<(Vec<Role>, Vec<bool>), Error> {
    let index = Names::new(names);
    let find = |wanted: &String| {
        let numbered =
            || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < names.len());
        let exact = names.iter().position(|name| name == wanted);
        exact.or_else(numbered).or_else(|| index.find(wanted)).ok_or_else(|| {
            let (wanted, count, names) =
                (quote(wanted), names.len(), list(names.iter().map(quote)));
            Error::new(format!(
                "no column is {wanted}; give a number from 1 to {count}, or one of {names}"
            ))
        })
    };
    let mut roles = vec![Role::Feature; names.len()];
    for (columns, role) in [
        (options.label.as_slice(), Role::Label),
        (options.weight.as_slice(), Role::Weight),
        (options.group.as_slice(), Role::Group),
        (&options.ignore, Role::Ignored),
    ] {
        for position in columns.iter().map(find) {
            let position = position?;
            if ![Role::Feature, role].contains(&roles[position]) {
                let name = quote(&names[position]);
                return Err(Error::new(format!(
                    "column {name} is given to more than one of --label, --weight, --ignore and the groups"
                )));
            }
            roles[position] = role;
        }
    }
    let mut categorical = vec![false; names.len()];
    for column in &options.categorical {
        categorical[find(column)?] = true;
    }
    Ok((roles, categorical))
}
