//! Facts in two columns.

use std::fmt;

use crate::text::plain;

/// Lines of a key and a value. An empty key continues the one above.
#[derive(Default)]
pub struct Sheet(Vec<(&'static str, String)>);

impl Sheet {
    pub fn add(&mut self, key: &'static str, value: impl fmt::Display) {
        self.0.push((key, plain(&value.to_string()).into_owned()));
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |(key, value): &(&str, String)| format!("{key:<9} {value}");
        f.write_str(&self.0.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}
