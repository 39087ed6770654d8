//! Tokens, and errors that point at them.

use winnow::ascii::float;
use winnow::combinator::{alt, delimited, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use crate::limits::Size;
use crate::{Error, Functions};

/// A place in a formula, with what has been read up to it.
pub(super) struct Cursor<'a> {
    text: &'a str,
    /// Never starts with white space.
    rest: &'a str,
    pub functions: &'a Functions,
    /// Never more than the tree will use. It stops a vast formula early.
    pub used: Size,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, functions: &'a Functions) -> Self {
        Cursor { text, rest: text.trim_start(), functions, used: Size::default() }
    }

    /// The byte offset of the next token.
    pub fn place(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    /// Takes the next token if it fits.
    pub fn accept<T>(&mut self, mut token: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        let (rest, value) = token.parse_peek(self.rest).ok()?;
        self.rest = rest.trim_start();
        Some(value)
    }

    pub fn skip(&mut self, symbol: char) -> bool {
        self.accept(symbol).is_some()
    }

    pub fn expect(&mut self, symbol: char) -> Result<(), Error> {
        if self.skip(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    pub fn word(&mut self) -> Option<&'a str> {
        let first = one_of(|c: char| c.is_alphabetic() || c == '_');
        self.accept((first, take_while(0.., |c: char| c.is_alphanumeric() || c == '_')).take())
    }

    pub fn number(&mut self) -> Result<f64, Error> {
        self.accept(float).ok_or_else(|| self.expected("a number"))
    }

    /// A word, or any text in single or double quotes. Inside, a doubled quote stands for itself.
    pub fn name(&mut self) -> Result<String, Error> {
        let quoted = |quote: char, doubled: &'static str| {
            let piece = alt((take_till(1.., quote), doubled.value(&doubled[1..])));
            delimited(quote, repeat::<_, &str, String, _, _>(0.., piece), quote)
        };
        if matches!(self.peek(), Some('"' | '\'')) {
            let name = self.accept(alt((quoted('"', "\"\""), quoted('\'', "''"))));
            return name.ok_or_else(|| self.error(self.place(), "this quote is never closed"));
        }
        self.word().map(str::to_owned).ok_or_else(|| self.expected("a name"))
    }

    /// Items between commas, up to and including `close`. A last comma is allowed.
    pub fn items(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        while !self.skip(close) {
            item(self)?;
            if !self.skip(',') && self.peek() != Some(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(())
    }

    /// Counts one more of something against its limit.
    pub fn count(&mut self, what: impl FnOnce(&mut Size) -> &mut usize) -> Result<(), Error> {
        *what(&mut self.used) += 1;
        self.used.check()
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = self.peek().map_or("the end".into(), |c| format!("`{}`", c.escape_debug()));
        self.error(self.place(), format!("expected {what} but found {found}"))
    }

    /// Gives a constructor's error a place.
    pub fn locate<T>(&self, place: usize, result: Result<T, Error>) -> Result<T, Error> {
        result.map_err(|error| self.error(place, error.to_string()))
    }

    pub fn error(&self, place: usize, cause: impl Into<String>) -> Error {
        const CONTEXT: usize = 40;
        let (before, after) = self.text.split_at(place);
        let position = before.chars().count();
        let shown = position.min(CONTEXT);
        let line: String = (before.chars().skip(position - shown))
            .chain(after.chars().take(CONTEXT))
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        let excerpt = format!("  {line}\n  {:shown$}^", "");
        Error::Formula { cause: cause.into(), position, excerpt }
    }
}
