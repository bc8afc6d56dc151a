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
    "ideal",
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

/// Whether one word of the name is that of a variant's rules.
pub(super) fn is_variant_name(name: &[u8]) -> bool {
    const STARTS: [&str; 22] = [
        "anti",
        "arrow",
        "cage",
        "constraints",
        "diagonal",
        "disjoint",
        "extraregion",
        "inequalit",
        "irregular",
        "jigsaw",
        "killer",
        "knight",
        "kropki",
        "littlekiller",
        "palindrome",
        "regions",
        "renban",
        "sandwich",
        "thermo",
        "variant",
        "visual",
        "whisper",
    ];
    let name = name.to_ascii_lowercase();
    let is_rule = |word: &[u8]| STARTS.iter().any(|start| word.starts_with(start.as_bytes()));
    let words = || name.split(|byte| !byte.is_ascii_alphabetic());
    words().any(is_rule) && !words().any(|word| is_puzzle_name(word) || is_solution_name(word))
}
