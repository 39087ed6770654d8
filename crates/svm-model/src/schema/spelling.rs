//! When two spellings are the same column name, or the same category.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

/// Which spellings count as one category.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// Only equal text, apart from outer spaces and how Unicode composes accents.
    Exact,
    /// Also another letter case, character width or spacing, a final full stop, and `12.0` for
    /// `12`. Codes of one or two letters, such as `a` and `A` or `Co` and `CO`, keep their case.
    Loose,
}

impl Spelling {
    /// Equal for the spellings of one category.
    pub(super) fn key(self, text: &str) -> String {
        if self == Self::Exact {
            return text.trim().nfc().collect();
        }
        let text: String = text.nfkc().collect();
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = match text.rsplit_once('.') {
            Some((word, "")) => word,
            Some((whole, zeros))
                if whole.parse::<i64>().is_ok() && zeros.bytes().all(|digit| digit == b'0') =>
            {
                whole
            }
            _ => &text,
        };
        let is_code = text.chars().filter(|letter| letter.is_alphabetic()).count() <= 2;
        if is_code && !text.eq_ignore_ascii_case("no") { text.into() } else { text.to_lowercase() }
    }
}

/// Positions by key. A key that several share finds nothing, so that no match is a guess.
#[derive(Clone, Debug)]
struct Index(HashMap<String, Option<usize>>);

impl Index {
    fn new(keys: impl Iterator<Item = String>) -> Self {
        let mut positions = HashMap::new();
        for (position, key) in keys.enumerate() {
            positions.entry(key).and_modify(|shared| *shared = None).or_insert(Some(position));
        }
        Self(positions)
    }

    fn get(&self, key: &str) -> Option<usize> {
        *self.0.get(key)?
    }
}

/// Finds a category among known ones: as written, or else by its [`Spelling::Loose`] form.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    exact: Index,
    loose: Index,
}

impl Vocabulary {
    /// Indexes `categories`.
    pub fn new(categories: &[String]) -> Self {
        let index = |spelling: Spelling| Index::new(categories.iter().map(|c| spelling.key(c)));
        Self { exact: index(Spelling::Exact), loose: index(Spelling::Loose) }
    }

    /// The position of the one category that `text` spells.
    pub fn find(&self, text: &str) -> Option<usize> {
        (self.exact.get(text))
            .or_else(|| self.exact.get(&Spelling::Exact.key(text)))
            .or_else(|| self.loose.get(&Spelling::Loose.key(text)))
    }
}

/// Finds a column by name: as written, or else ignoring letter case and what separates words, so
/// that `Body Mass (g)` finds `body_mass_g`.
#[derive(Clone, Debug)]
pub struct Names {
    exact: Index,
    loose: Index,
}

impl Names {
    /// Indexes a header.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>> + Clone) -> Self {
        Self {
            exact: Index::new(names.clone().into_iter().map(|name| name.as_ref().into())),
            loose: Index::new(names.into_iter().map(|name| Self::key(name.as_ref()))),
        }
    }

    /// The position of the one column that `name` spells.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).or_else(|| self.loose.get(&Self::key(name)))
    }

    fn key(name: &str) -> String {
        let separates = |c: &char| c.is_whitespace() || "_-.()[]".contains(*c);
        name.nfkc().filter(|c| !separates(c)).flat_map(char::to_lowercase).collect()
    }
}
