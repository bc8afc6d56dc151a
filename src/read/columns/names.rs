//! What people call the columns of puzzles and of solutions.

/// The more telling names come first.
pub(super) const PUZZLE_NAMES: &[&str] = &[
    "puzzle", "quiz", "quizze", "question", "problem", "input", "unsolved", "sudoku", "board", "grid",
    "initial", "start", "given", "clue", "prompt", "mission", "value",
];
pub(super) const SOLUTION_NAMES: &[&str] = &[
    "solution",
    "answer",
    "solved",
    "output",
    "target",
    "label",
    "completion",
    "groundtruth",
    "sudomillsolution",
];

/// The names that can mean nothing but a puzzle.
pub(super) const SURE_PUZZLE_NAMES: &[&str] = PUZZLE_NAMES.split_at(4).0;

/// The place of a column's name among `known`, whatever its letter case, punctuation or plural.
pub(super) fn rank(name: &[u8], known: &[&str]) -> Option<usize> {
    let letters: Vec<u8> =
        name.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase).collect();
    known.iter().position(|known| known.as_bytes() == letters.strip_suffix(b"s").unwrap_or(&letters))
}

pub(in crate::read) fn is_puzzle_name(name: &[u8]) -> bool {
    rank(name, PUZZLE_NAMES).is_some()
}

pub(in crate::read) fn is_solution_name(name: &[u8]) -> bool {
    rank(name, SOLUTION_NAMES).is_some()
}

/// Whether one word of the name is a puzzle's, as in `puzzle_string`.
pub(super) fn mentions_puzzles(name: &[u8]) -> bool {
    name.split(|byte| !byte.is_ascii_alphabetic()).any(is_puzzle_name)
}
