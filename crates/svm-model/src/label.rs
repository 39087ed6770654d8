//! The name of a class.

use std::{cmp::Ordering, fmt};

use serde::{Deserialize, Serialize};

/// The name of a class: a number or a text.
///
/// Numbers compare by value, so `1` and `1.0` are one class, and sort before all texts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Label {
    /// A whole number. Conversion from `f64` gives this wherever it is exact.
    Integer(i64),
    /// Any other number.
    Real(f64),
    /// A text.
    Text(String),
}

impl Label {
    /// The number, if the label is one.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(value) => Some(value as f64),
            Self::Real(value) => Some(value),
            Self::Text(_) => None,
        }
    }

    /// The whole part tells apart the large integers that round to one `f64`.
    fn whole_part(&self) -> i128 {
        match *self {
            Self::Integer(value) => value.into(),
            Self::Real(value) => value as i128,
            Self::Text(_) => 0,
        }
    }
}

impl Ord for Label {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Text(_), _) => Ordering::Greater,
            (_, Self::Text(_)) => Ordering::Less,
            _ => {
                // Adding zero turns -0 into 0.
                let [a, b] = [self, other].map(|label| label.number().unwrap_or_default() + 0.0);
                a.total_cmp(&b).then(self.whole_part().cmp(&other.whole_part()))
            }
        }
    }
}

impl PartialOrd for Label {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Label {}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Real(value) => fmt::Debug::fmt(value, f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl From<f64> for Label {
    fn from(value: f64) -> Self {
        let whole = value as i64;
        if whole as f64 == value && whole != i64::MAX {
            Self::Integer(whole)
        } else {
            Self::Real(value)
        }
    }
}

impl From<f32> for Label {
    fn from(value: f32) -> Self {
        f64::from(value).into()
    }
}

macro_rules! from_integers {
    ($($type:ty)+) => {$(
        impl From<$type> for Label {
            /// A number beyond `i64` becomes its decimal text, and so stays distinct.
            fn from(value: $type) -> Self {
                i64::try_from(value as i128)
                    .map_or_else(|_| Self::Text(value.to_string()), Self::Integer)
            }
        }
    )+};
}
from_integers!(bool i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl From<String> for Label {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Label {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// Why `classes` cannot name the classes of a model, if there is a reason.
pub(crate) fn fault(classes: &[Label]) -> Option<String> {
    if let Some(bad) = classes.iter().find(|class| class.number().is_some_and(|x| !x.is_finite())) {
        return Some(format!("a class cannot be called {bad}"));
    }
    let mut sorted: Vec<_> = classes.iter().collect();
    sorted.sort_unstable();
    let [twice, _] = sorted.array_windows().find(|[a, b]| a == b)?;
    Some(format!("class {twice} is listed twice"))
}
