//! What the first rows of each column hold. Each member of a nested object counts as a column.

use std::collections::{BTreeMap, HashMap};

use serde_json::value::RawValue;

use super::names::is_variant_name;
use crate::grid::{Board, Look, Notation, Problem};
use crate::read::fields::Field;
use crate::read::line::trim;
use crate::table::{FieldList, Path};

/// What stands in a sample for a value that was not looked at.
pub(in crate::read) const UNSEEN: &[u8] = b"(no board)";

const MAX_MEMBERS: usize = 1024;
const MAX_DEPTH: usize = 5;

#[derive(Clone, Default)]
pub(super) struct Census {
    /// The table's own column, and the way from there.
    pub column: usize,
    pub path: Path,
    /// The last word of that. Empty if the columns have no names.
    pub name: Vec<u8>,
    pub open: usize,
    pub full: usize,
    pub damaged: usize,
    other: usize,
    /// Fields that could be a single cell, empty ones included.
    pub cells: usize,
    pub filled: usize,
    /// Fields with a puzzle among other text, intact or not, and fields with a solution there.
    pub prompts: usize,
    pub answers: usize,
    /// Its first board with blanks, bare or in a text, and whether some text has several.
    pub first_puzzle: Option<Vec<u8>>,
    pub has_examples: bool,
    /// Its name is that of a variant's rules, and some row has any.
    pub has_variant: bool,
}

impl Census {
    /// Intact or not, but not among other text.
    pub fn boards(&self) -> usize {
        self.open + self.full + self.damaged
    }

    pub fn holds_boards(&self) -> bool {
        self.boards() > 0 && self.boards() >= self.other
    }

    pub fn holds_solutions(&self) -> bool {
        self.holds_boards() && self.full > self.open
    }

    /// Whether its boards stand among other text.
    pub fn is_prose(&self) -> bool {
        self.prompts.max(self.answers) > self.open + self.full
    }

    pub fn forget_boards(&mut self) {
        (self.open, self.full, self.damaged, self.answers) = (0, 0, 0, 0);
        self.filled = 1;
    }

    fn add(&mut self, notation: Notation, text: &[u8]) {
        const NO_RULES: [&str; 12] =
            ["", "\"\"", "null", "[]", "{}", "false", "0", "none", "classic", "standard", "normal", "no"];
        self.cells += usize::from(notation.read_cell(text).is_some());
        self.filled += usize::from(!text.is_empty());
        if is_variant_name(&self.name) {
            // A map of regions looks like a full board.
            let word = text.strip_prefix(b"\"").and_then(|word| word.strip_suffix(b"\"")).unwrap_or(text);
            self.has_variant |=
                text != UNSEEN && !NO_RULES.iter().any(|none| word.eq_ignore_ascii_case(none.as_bytes()));
            return;
        }
        self.has_variant |= self.name.eq_ignore_ascii_case(b"rules")
            && text.split(|byte| !byte.is_ascii_alphabetic()).any(is_variant_name);
        let is_objects = text.starts_with(b"[") && text[1..].trim_ascii_start().starts_with(b"{");
        let look = if is_objects { Look::Other } else { Look::of(notation, text) };
        if look == Look::Open && self.first_puzzle.is_none() {
            self.first_puzzle = Board::read(notation, text).ok().map(|board| board.cells);
        }
        match if look.is_board() { look } else { self.add_prose(notation, text, look) } {
            Look::Open => self.open += 1,
            Look::Full => self.full += 1,
            Look::Damaged => self.damaged += 1,
            Look::Other => self.other += usize::from(!text.is_empty()),
        }
    }

    /// Looks for boards within a text that is none. Returns what it looks like then.
    fn add_prose(&mut self, notation: Notation, text: &[u8], look: Look) -> Look {
        if text.len() < notation.shape.cells() {
            return look;
        }
        let Problem { puzzle, solution, follows_another } = Problem::in_text(notation, text);
        let is_answered = solution.is_some_and(|solution| {
            solution.look() == Look::Full || solution.board.is_err() && puzzle.is_some()
        });
        let is_prompt = puzzle.as_ref().is_some_and(|puzzle| puzzle.board.is_ok() || look == Look::Other);
        self.prompts += usize::from(is_prompt);
        self.answers += usize::from(is_answered);
        self.has_examples |= follows_another;
        self.first_puzzle =
            self.first_puzzle.take().or(puzzle.and_then(|puzzle| Some(puzzle.board.ok()?.cells)));
        if is_prompt || is_answered { Look::Other } else { look }
    }
}

/// The census of each of a table's columns, and after them that of each member of the objects in them.
pub(super) struct Table {
    notation: Notation,
    pub all: Vec<Census>,
    members: HashMap<(usize, Vec<String>), usize>,
}

impl Table {
    pub fn new(
        notation: Notation,
        names: Option<&[Vec<u8>]>,
        width: usize,
        rows: &[Vec<Field<'_>>],
    ) -> Table {
        let name = |column: usize| names.map_or(Vec::new(), |names| names[column].clone());
        let all =
            (0..width).map(|column| Census { column, name: name(column), ..Census::default() }).collect();
        let mut table = Table { notation, all, members: HashMap::new() };
        for row in rows {
            row.iter().take(width).enumerate().for_each(|(at, field)| table.add(at, trim(&field.text)));
        }
        table
    }

    fn add(&mut self, at: usize, text: &[u8]) {
        let may_open = text.starts_with(b"{")
            && self.all[at].path.0.len() < MAX_DEPTH
            && !is_variant_name(&self.all[at].name);
        let Some(Ok(members)) = may_open.then(|| serde_json::from_slice::<BTreeMap<String, &RawValue>>(text))
        else {
            return self.all[at].add(self.notation, text);
        };
        self.all[at].add(self.notation, UNSEEN);
        for (key, value) in members {
            let Census { column, path, .. } = &self.all[at];
            let keys = [&path.0[..], &[key]].concat();
            if let Some(member) = self.member(*column, keys) {
                self.add(member, value.get().as_bytes());
            }
        }
    }

    fn member(&mut self, column: usize, keys: Vec<String>) -> Option<usize> {
        let key = (column, keys);
        if !self.members.contains_key(&key) && self.members.len() < MAX_MEMBERS {
            self.members.insert(key.clone(), self.all.len());
            let name = key.1.last().cloned().unwrap_or_default().into_bytes();
            self.all.push(Census { column, path: Path(key.1.clone()), name, ..Census::default() });
        }
        self.members.get(&key).copied()
    }

    /// The census that a flag names. A path may also lead through lists, which are not gone into unasked.
    pub fn find(&mut self, column: usize, path: Path, rows: &[Vec<Field<'_>>]) -> Option<usize> {
        if let Some(known) = self.all.iter().position(|census| census.column == column && census.path == path)
        {
            return Some(known);
        }
        let mut census = Census { column, ..Census::default() };
        for field in rows.iter().filter_map(|row| FieldList::get(row, column)) {
            census.add(self.notation, path.follow(field).text);
        }
        (census.filled > 0).then(|| {
            self.all.push(Census { path, ..census });
            self.all.len() - 1
        })
    }
}
