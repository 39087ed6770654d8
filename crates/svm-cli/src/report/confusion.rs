//! A confusion matrix as text.

use svm_model::Label;
use svm_tune::metrics::Confusion;
use unicode_width::UnicodeWidthStr;

use super::Sheet;
use crate::text::{amount, plain};

/// The widest matrix that a terminal is likely to show unbroken.
const MAX_WIDTH: usize = 140;
const MISTAKES_SHOWN: usize = 10;

/// Adds the matrix or, if it is too wide, its commonest mistakes. The class after the last of
/// `classes` stands for labels that the model does not know.
pub fn describe(sheet: &mut Sheet, confusion: &Confusion, classes: &[Label]) {
    let name = |class: usize| {
        classes.get(class).map_or("(other)".into(), |label| plain(&label.to_string()).into_owned())
    };
    if let Some(lines) = matrix(confusion, classes.len(), name) {
        sheet.add("confusion", "a row for each actual class, a column for each predicted");
        return lines.into_iter().for_each(|line| sheet.add("", line));
    }
    let mut mistakes: Vec<_> = confusion.cells().filter(|cell| cell.0 != cell.1).collect();
    mistakes.sort_by(|a, b| b.2.total_cmp(&a.2));
    for (rank, (actual, predicted, rows)) in mistakes.into_iter().take(MISTAKES_SHOWN).enumerate() {
        let mistake = format!("{} × {} taken for {}", amount(rows), name(actual), name(predicted));
        sheet.add(if rank == 0 { "mistakes" } else { "" }, mistake);
    }
}

fn matrix(
    confusion: &Confusion,
    classes: usize,
    name: impl Fn(usize) -> String,
) -> Option<Vec<String>> {
    let rows = classes + usize::from(confusion.cells().any(|cell| cell.0 == classes));
    let names = std::iter::once(String::new()).chain((0..rows).map(&name)).collect();
    let counts = (0..classes).map(|predicted| {
        let counts = (0..rows).map(|actual| amount(confusion.get(actual, predicted)));
        std::iter::once(name(predicted)).chain(counts).collect()
    });
    let mut lines = vec![String::new(); rows + 1];
    for (at, column) in std::iter::once::<Vec<String>>(names).chain(counts).enumerate() {
        let width = column.iter().map(|cell| cell.width()).max()?;
        for (line, cell) in lines.iter_mut().zip(&column) {
            let gap = " ".repeat(width - cell.width());
            *line += &if at == 0 { format!("{cell}{gap}") } else { format!("  {gap}{cell}") };
        }
        if lines[0].width() > MAX_WIDTH {
            return None;
        }
    }
    Some(lines)
}
