//! The text form. A formula mirrors its tree, and numbers print in full, so nothing is lost.
//!
//! ```text
//! sum     = term {"+" term}
//! term    = operand {"*" operand}
//! operand = number | "(" sum ")" | base ["(" key "=" value, … ")"] | "constant(" number ")"
//!         | "normalize(" sum ")" | "conformal(" sum "," g ")" | "columns(" sum "," column, … ")"
//!         | "custom(" name ")"
//! g       = ("radial" | "affine" | "bumps") ["(" key "=" value, … ")"] | "custom(" name ")"
//! ```

mod calls;
mod cursor;
mod lists;
mod parse;
mod print;

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{Error, Functions, Kernel};

impl Kernel {
    /// Reads a formula that may name users' functions, as `custom("name")`.
    pub fn parse_with(formula: &str, functions: &Functions) -> Result<Kernel, Error> {
        parse::formula(&mut cursor::Cursor::new(formula, functions))
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(formula: &str) -> Result<Kernel, Error> {
        Kernel::parse_with(formula, &Functions::new())
    }
}

impl Serialize for Kernel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.size().check().and_then(|()| self.functions()).map_err(ser::Error::custom)?;
        serializer.serialize_str(&self.to_string())
    }
}

impl<'de> Deserialize<'de> for Kernel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Kernel, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
