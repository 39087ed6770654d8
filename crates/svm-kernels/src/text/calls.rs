//! The `(key=value, …)` after the name of a base kernel or a g.

use super::cursor::Cursor;
use super::lists;
use crate::arguments::{Arguments, is_width};
use crate::{Base, Error, Factor, Kernel, Point, Points, Width};

pub(super) fn base(text: &mut Cursor, mut base: Base) -> Result<Kernel, Error> {
    arguments(text, &mut base, &[], |_, _| Ok(()))?;
    Kernel::new(base)
}

pub(super) fn radial(text: &mut Cursor) -> Result<Factor, Error> {
    let mut factor = Factor::radial(Width::Sigma(1.0))?;
    arguments(text, &mut factor, &[], |_, _| Ok(()))?;
    Ok(factor)
}

pub(super) fn affine(text: &mut Cursor, place: usize) -> Result<Factor, Error> {
    let (mut numbers, mut weights) = (Factor::affine(Point::Dense(&[]), 0.0)?, None);
    arguments(text, &mut numbers, &["weights"], |text, _| {
        lists::vector(text).map(|vector| weights = Some(vector))
    })?;
    let weights = weights.ok_or_else(|| text.error(place, "`affine` needs `weights=[…]`"))?;
    with_arguments_of(&numbers, Factor::affine(weights.row(0), 0.0)?)
}

pub(super) fn bumps(text: &mut Cursor, place: usize) -> Result<Factor, Error> {
    let width = Width::Sigma(1.0);
    let mut numbers = Factor::bumps(&Points::from_rows([[0.0]])?, None, width)?;
    let (mut centres, mut heights) = (None, None);
    arguments(text, &mut numbers, &["centres", "heights"], |text, key| match key {
        "centres" => lists::vectors(text).map(|points| centres = Some(points)),
        _ => lists::numbers(text).map(|values| heights = Some(values)),
    })?;
    let centres = centres.ok_or_else(|| text.error(place, "`bumps` needs `centres=[[…], …]`"))?;
    let factor = text.locate(place, Factor::bumps(&centres, heights.as_deref(), width))?;
    with_arguments_of(&numbers, factor)
}

/// Arguments come in any order, so the numbers are gathered on a stand-in until the lists are read.
fn with_arguments_of(stand_in: &Factor, mut factor: Factor) -> Result<Factor, Error> {
    stand_in.arguments().into_iter().try_for_each(|(key, value)| factor.set(key, value))?;
    Ok(factor)
}

/// Sets numbers on `call`, and leaves the values of the keys in `lists` to `read_list`.
fn arguments(
    text: &mut Cursor,
    call: &mut dyn Arguments,
    lists: &[&str],
    mut read_list: impl FnMut(&mut Cursor, &str) -> Result<(), Error>,
) -> Result<(), Error> {
    if !text.skip('(') {
        return Ok(());
    }
    let mut seen: Vec<&str> = Vec::new();
    text.items(')', |text| {
        let place = text.place();
        let key = text.word().filter(|key| call.accepts(key) || lists.contains(key));
        let key = key.ok_or_else(|| text.error(place, usage(call, lists)))?;
        if let Some(old) = seen.iter().find(|&&old| old == key || is_width(old) && is_width(key)) {
            return Err(text.error(place, format!("`{old}` is already given")));
        }
        seen.push(key);
        text.expect('=')?;
        if lists.contains(&key) {
            return read_list(text, key);
        }
        let place = text.place();
        let value = if text.accept("scale").is_some() { None } else { Some(text.number()?) };
        text.locate(place, call.set(key, value))
    })
}

fn usage(call: &dyn Arguments, lists: &[&str]) -> String {
    let numbers = call.arguments().into_iter().map(|(key, _)| match key {
        _ if call.has_width() && is_width(key) => "sigma=… or gamma=…".to_owned(),
        _ => format!("{key}=…"),
    });
    let keys: Vec<String> = lists.iter().map(|key| format!("{key}=[…]")).chain(numbers).collect();
    let keys = if keys.is_empty() { "no arguments".into() } else { keys.join(", ") };
    format!("`{}` takes {keys}", call.name())
}
