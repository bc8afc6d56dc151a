//! What the user should know about the columns that are not read, or not as they may expect.

use super::Choice;
use super::names::{is_puzzle_name, is_solution_name};
use crate::read::ReadOptions;
use crate::table::Place;

impl Choice<'_> {
    pub(super) fn warnings(&self, puzzle: Place, options: &ReadOptions) -> Vec<String> {
        let mut warnings = Vec::new();
        let variants = self.columns(|census| census.has_variant);
        if !variants.is_empty() {
            warnings.push(format!(
                "the rules of a variant, in {}, are not applied; only rows, columns and boxes count",
                self.list(&variants)
            ));
        }
        let at = match puzzle {
            Place::Column(at) => at,
            Place::Run(start) => {
                warnings.extend(self.disorder(start));
                return warnings;
            }
        };
        let (census, name) = (&self.census[at], self.list(&[at]));
        if census.is_prose() && census.has_examples {
            warnings.push(format!("some texts in {name} hold several puzzles, of which the last is read"));
        }
        let has_rival = || self.census.iter().any(|other| other.boards() == 0 && is_puzzle_name(&other.name));
        let are_full = census.open + census.prompts == 0 && census.full + census.answers > 0;
        if are_full && options.column.is_none() && (is_solution_name(&census.name) || has_rival()) {
            warnings.push(format!(
                "no board with blanks was found, so the full boards in {name} are read as the puzzles"
            ));
        }
        warnings
    }

    pub(super) fn stray_solutions(&self, puzzle: Place, solution: Option<Place>) -> Option<String> {
        let mut strays = self.columns(|census| census.holds_solutions() || census.answers > 0);
        strays.retain(|&column| ![Some(puzzle), solution].contains(&Some(Place::Column(column))));
        (!strays.is_empty()).then(|| {
            format!(
                "what looks like solutions in {} is not checked; see --solution-column",
                self.list(&strays)
            )
        })
    }
}
