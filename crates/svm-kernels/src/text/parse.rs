//! Sums, products and the rules, by recursive descent.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::calls;
use super::cursor::Cursor;
use super::lists;
use crate::arguments::Arguments;
use crate::error::positive;
use crate::{Base, Error, Factor, Kernel};

pub(super) fn formula(text: &mut Cursor) -> Result<Kernel, Error> {
    let kernel = sum(text)?;
    if text.peek().is_some() {
        return Err(text.expected("`+`, `*` or the end"));
    }
    kernel.size().check().map(|()| kernel)
}

fn sum(text: &mut Cursor) -> Result<Kernel, Error> {
    text.count(|used| &mut used.depth)?;
    let mut terms = vec![term(text)?];
    while text.skip('+') {
        terms.push(term(text)?);
    }
    if text.peek() == Some('-') {
        return Err(text.error(text.place(), "a difference of kernels is not a kernel"));
    }
    text.used.depth -= 1;
    match terms.as_slice() {
        [(None, only)] => Ok(only.clone()),
        _ => Kernel::sum(terms.into_iter().map(|(weight, k)| (weight.unwrap_or(1.0), k))),
    }
}

/// A product, and its numbers multiplied into one weight. Numbers alone are a constant.
fn term(text: &mut Cursor) -> Result<(Option<f64>, Kernel), Error> {
    let (mut weight, mut factors) = (None, Vec::new());
    loop {
        let place = text.place();
        if matches!(text.peek(), Some('0'..='9' | '.' | '-')) {
            let number = text.number()?;
            let product = positive("a weight", number)
                .and_then(|number| positive("a weight", number * weight.unwrap_or(1.0)));
            weight = Some(text.locate(place, product)?);
        } else {
            factors.push(operand(text)?);
        }
        if !text.skip('*') {
            break;
        }
    }
    match weight {
        Some(value) if factors.is_empty() => {
            text.count(|used| &mut used.nodes)?;
            Ok((None, Kernel::constant(value)?))
        }
        _ => Ok((weight, Kernel::product(factors)?)),
    }
}

fn operand(text: &mut Cursor) -> Result<Kernel, Error> {
    if text.peek() == Some('(') {
        return parenthesised(text, sum);
    }
    let place = text.place();
    let name = text.word().ok_or_else(|| text.expected("a kernel"))?;
    text.count(|used| &mut used.nodes)?;
    match name {
        "normalize" => Ok(parenthesised(text, sum)?.normalize()),
        "conformal" => parenthesised(text, |text| {
            let kernel = sum(text)?;
            text.expect(',')?;
            Ok(kernel.conformal(factor(text)?))
        }),
        "columns" => {
            text.expect('(')?;
            let kernel = sum(text)?;
            text.expect(',')?;
            let columns = lists::columns(text)?;
            text.locate(place, kernel.restricted(columns))
        }
        "constant" => parenthesised(text, |text| {
            let (place, value) = (text.place(), text.number()?);
            text.locate(place, Kernel::constant(value))
        }),
        "custom" => custom(text, &text.functions.kernels).map(Kernel::from),
        _ => match Base::DEFAULTS.into_iter().find(|base| base.name() == name) {
            Some(base) => calls::base(text, base),
            None => Err(text.error(place, unknown_kernel(name))),
        },
    }
}

fn factor(text: &mut Cursor) -> Result<Factor, Error> {
    let place = text.place();
    match text.word() {
        Some("radial") => calls::radial(text),
        Some("affine") => calls::affine(text, place),
        Some("bumps") => calls::bumps(text, place),
        Some("custom") => custom(text, &text.functions.factors).map(Factor::from),
        _ => Err(text.error(place, "expected a g: radial, affine, bumps or custom")),
    }
}

fn custom<F: Clone>(text: &mut Cursor, supplied: &BTreeMap<Arc<str>, F>) -> Result<F, Error> {
    let name = parenthesised(text, Cursor::name)?;
    supplied.get(name.as_str()).cloned().ok_or(Error::MissingFunction(name))
}

fn parenthesised<'a, T>(
    text: &mut Cursor<'a>,
    inside: impl FnOnce(&mut Cursor<'a>) -> Result<T, Error>,
) -> Result<T, Error> {
    text.expect('(')?;
    let value = inside(text)?;
    text.expect(')').map(|()| value)
}

fn unknown_kernel(name: &str) -> String {
    let bases = Base::DEFAULTS.map(|base| base.name()).join(", ");
    format!(
        "there is no kernel `{name:.40}`; the names are {bases}, \
         constant, normalize, conformal, columns and custom"
    )
}
