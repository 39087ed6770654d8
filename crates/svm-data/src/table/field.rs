//! One column of a training table, from its cells to its place in the schema.

use svm_model::schema::{Column, Kind, Spelling};

use super::frame::{Cells, Values, categories};
use super::infer;
use super::numbers::{Convention, Place, Survey};
use super::roles::Role;
use crate::Error;

const ADVICE: &str = "; or name the column with --categorical or --ignore";

pub(super) struct Field {
    pub name: String,
    pub role: Role,
    /// Whether its cells are categories as written.
    pub categorical: bool,
    pub cells: Cells,
}

impl Field {
    pub fn place<'a>(&'a self, lines: &'a [u64]) -> Place<'a> {
        let advice = match self.role {
            Role::Label => "; to take its cells as class names, name it with --categorical",
            Role::Weight | Role::Group => "",
            Role::Feature | Role::Ignored => ADVICE,
        };
        Place { name: &self.name, lines, advice }
    }

    /// The survey of a column of numbers; `None` for any other.
    pub fn survey(&mut self) -> Option<Survey> {
        match self.role {
            Role::Ignored => return None,
            Role::Weight => return Some(Survey::of(&mut self.cells)),
            Role::Label | Role::Feature | Role::Group => {}
        }
        let is_long_label = self.role == Role::Label
            && matches!(&self.cells, Cells::Text(texts) if infer::has_long_integers(texts));
        if self.categorical || is_long_label || self.role == Role::Group {
            self.cells.texts();
            return None;
        }
        Some(Survey::of(&mut self.cells)).filter(|survey| infer::holds_numbers(&self.cells, survey))
    }

    pub fn values(
        &self,
        survey: Option<Survey>,
        convention: Convention,
        lines: &[u64],
    ) -> Result<Values<'_>, Error> {
        let place = self.place(lines);
        match (survey, &self.cells) {
            (Some(survey), cells) => {
                survey.into_numbers(cells, convention, place).map(Values::Numbers)
            }
            (None, Cells::Text(texts)) if self.role != Role::Ignored => {
                if self.role == Role::Feature && !self.categorical {
                    infer::refuse_units(texts, place)?;
                }
                Ok(Values::text(texts, |_| self.categorical))
            }
            (None, _) => Ok(Values::Unused),
        }
    }

    pub fn is_identifier(&self, values: &Values) -> bool {
        self.role == Role::Feature && !self.categorical && infer::is_identifier(&self.name, values)
    }

    /// The column of the schema, learned from `rows`, to which `weights` is parallel.
    pub fn learn(&self, values: &Values, rows: &[usize], weights: Option<&[f64]>) -> Column {
        let name = self.name.clone();
        // A class is listed even if all its rows weigh nothing.
        let weights = weights.filter(|_| self.role != Role::Label);
        let weighted =
            rows.iter().enumerate().map(|(i, &row)| (row, weights.map_or(1.0, |w| w[i])));
        let column = match values {
            _ if matches!(self.role, Role::Weight | Role::Group) || self.is_identifier(values) => {
                Column { name, kind: Kind::Ignored }
            }
            Values::Unused => Column { name, kind: Kind::Ignored },
            Values::Numbers(numbers) => {
                Column::numbers(name, weighted.map(|(row, w)| (numbers[row], w)))
            }
            Values::Text(texts) => {
                let spelling = if self.categorical { Spelling::Exact } else { Spelling::Loose };
                Column::categories(
                    name,
                    weighted.filter_map(|(row, w)| Some((texts[row]?, w))),
                    spelling,
                )
            }
        };
        if self.role != Role::Label {
            return column;
        }
        let classes = categories(&column).unwrap_or_default().to_vec();
        Column { kind: Kind::Label { classes }, ..column }
    }
}
