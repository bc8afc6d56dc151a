//! `score`: grading a model's answers by the rules.

use super::batch::{Batch, Job, Product};
use super::plan::{Main, Plan};
use crate::error::Result;
use crate::escape::decode;
use crate::grid::Puzzle;
use crate::read::{Fields, Place, Source};
use crate::solver::{Answers, Status};
use crate::stats::{Finding, Grade, Verdict};
use crate::write::{Replacement, Type, Value};

/// Where `score` finds the answers to grade.
///
/// ```
/// let mut score = sudomill::jobs::Score::new("prediction");
/// score.group_by = Some("difficulty".into());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Score {
    /// The column of the answers: its name, or its number from 1.
    pub prediction_column: String,
    /// A column whose values each get figures of their own.
    pub group_by: Option<String>,
}

impl Score {
    /// Grades the answers in this column, without groups.
    pub fn new(prediction_column: impl Into<String>) -> Score {
        Score { prediction_column: prediction_column.into(), group_by: None }
    }

    fn columns(&self, source: &Source) -> Result<(usize, Option<usize>)> {
        let group =
            self.group_by.as_deref().map(|name| source.column_named(name, "--group-by")).transpose()?;
        Ok((source.column_named(&self.prediction_column, "--prediction-column")?, group))
    }
}

impl Job for Score {
    fn plan(&self) -> Plan<'_> {
        Plan {
            name: "score",
            main: Main::Results(&[
                ("verdict", Type::Text),
                ("blanks", Type::Number),
                ("blanks_right", Type::Number),
                ("givens_changed", Type::Number),
            ]),
            fails_on: &[Finding::Malformed],
            reserved_column: Some(&self.prediction_column),
            ..Plan::default()
        }
    }

    fn accept(&self, source: &Source) -> Result<()> {
        if source.is_empty { Ok(()) } else { self.columns(source).map(drop) }
    }

    fn process<'a>(&self, batch: &Batch<'a>, answers: &mut Answers, product: &mut Product<'a>) {
        let Ok((prediction_column, group_column)) = self.columns(batch.source) else { return };
        product.solving(|| batch.solver.search(batch.puzzles(), 2, answers));
        let schema = batch.source.schema();
        let prediction_place = match schema.puzzle {
            Place::Run(_) if prediction_column + schema.notation.shape.cells() <= schema.names.len() => {
                Place::Run(prediction_column)
            }
            _ => Place::Column(prediction_column),
        };
        let [mut prediction, mut supplied] = [(); 2].map(|()| vec![0; schema.notation.shape.cells()]);
        let mut fields = Fields::default();
        product.parcel.stats.scores.get_or_insert_default();
        for record in batch.records() {
            product.note_if_malformed(&record);
            let grade = record.puzzle.ok().map(|index| {
                let puzzle = batch.puzzles().get(index);
                product.count(&record, puzzle, &answers.all()[index]);
                fields.clear();
                _ = batch.source.layout.split(record.text, &mut fields);
                let is_readable = schema.read(prediction_place, &fields, &mut prediction).is_ok();
                // Among several solutions, the dataset's own is the fairest to count cells against.
                let is_supplied = answers.all()[index].status() != Status::Unique
                    && schema.read_solution(&fields, &mut supplied) == Some(Ok(()))
                    && puzzle.is_solved_by(&supplied);
                let grade = grade(
                    puzzle,
                    is_readable.then_some(&prediction),
                    if is_supplied { Some(&supplied) } else { answers.solution(index) },
                );
                let group = group_column.map(|at| {
                    fields.known.get(at).map(|field| decode(field.text.trim_ascii())).unwrap_or_default()
                });
                product.parcel.stats.scores.get_or_insert_default().add(&grade, group.as_deref());
                grade
            });
            let verdict = grade.as_ref().map_or(Status::Malformed.name(), |grade| grade.verdict.name());
            if product.format.has_columns() {
                let numbers = grade
                    .map(|grade| [grade.blanks, grade.blanks_right, grade.givens_changed].map(Value::Number));
                let [blanks, right, changed] = numbers.unwrap_or([Value::Null; 3]);
                product.row(&record, Replacement::default(), &[Value::Text(verdict), blanks, right, changed]);
            } else {
                product.plain(None, Some(verdict));
            }
        }
    }
}

/// Without a `reference` solution, no blank has a right digit, and none is counted.
fn grade(puzzle: Puzzle<'_>, prediction: Option<&[u8]>, reference: Option<&[u8]>) -> Grade {
    let is_correct = prediction.is_some_and(|prediction| puzzle.is_solved_by(prediction));
    let reference = if is_correct { prediction } else { reference };
    let mut grade = Grade { verdict: Verdict::Wrong, blanks: 0, blanks_right: 0, givens_changed: 0 };
    for (at, &given) in puzzle.cells.iter().enumerate() {
        let predicted = prediction.map(|prediction| prediction[at]);
        if given != 0 {
            grade.givens_changed += u64::from(predicted.is_some_and(|digit| digit != given));
        } else if let Some(reference) = reference {
            grade.blanks += 1;
            grade.blanks_right += u64::from(predicted == Some(reference[at]));
        }
    }
    grade.verdict = match prediction {
        None => Verdict::Unreadable,
        _ if is_correct => Verdict::Correct,
        _ if grade.givens_changed > 0 => Verdict::ChangedGivens,
        _ => Verdict::Wrong,
    };
    grade
}
