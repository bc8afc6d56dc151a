//! 729-character puzzles.

use fastrand::Rng;

use crate::samples::*;
use crate::support::*;

fn pencilmarks(mut allows: impl FnMut(usize, u8) -> bool) -> String {
    let symbols = (0..81).flat_map(|cell| (b'1'..=b'9').map(move |digit| (cell, digit)));
    symbols.map(|(cell, digit)| if allows(cell, digit) { char::from(digit) } else { '.' }).collect()
}

fn of_puzzle() -> String {
    pencilmarks(|cell, digit| [b'.', digit].contains(&PUZZLE.as_bytes()[cell]))
}

#[test]
fn marks_count_even_where_no_cell_is_given() {
    let solution = SOLUTION.as_bytes();
    let mut rng = Rng::with_seed(1);
    // Each cell has a second candidate. Some puzzles lack the right one in their first cell.
    let puzzle = |number: u32| {
        let extra: Vec<u8> = solution.iter().map(|digit| b'1' + (digit - b'1' + rng.u8(1..9)) % 9).collect();
        let is_right = |cell, digit| digit == solution[cell] && (cell > 0 || !number.is_multiple_of(4));
        pencilmarks(|cell, digit| {
            is_right(cell, digit) || digit == extra[cell] || rng.u32(..100) < number / 10
        }) + "\n"
    };
    let file: String = (0..300).map(puzzle).collect();
    let expected = run("count --engine textbook --limit 20", &file).stdout;
    assert!(["0", "1", "2"].iter().all(|count| expected.lines().any(|line| line == *count)));
    for flags in ["--engine bitmask", "--simd portable", "--simd auto"] {
        run(&format!("count --limit 20 {flags}"), &file).gives(0, &expected);
    }
}

#[test]
fn they_mix_with_plain_puzzles_and_convert_whole() {
    let without_solution = pencilmarks(|cell, digit| {
        [b'.', digit].contains(&PUZZLE.as_bytes()[cell]) && (cell, digit) != (0, b'6')
    });
    let file = format!("{}\n{PUZZLE}\n{without_solution}\n", of_puzzle());
    run("solve", &file).gives(1, &format!("{SOLUTION}\n{SOLUTION}\nunsolvable\n"));
    run("convert", &file).gives(0, &file);
    run("dedupe --by exact", file.repeat(2)).gives(0, &file);
    let table = format!("id,marks,solution\n1,{},{SOLUTION}\n", of_puzzle().replace('.', "0"));
    run("verify", table).gives(0, "").says("1 unique");
    run("solve", format!("2{}", &of_puzzle()[1..])).gives(1, "malformed\n");
    for command in ["canon", "augment", "dedupe", "verify --minimal"] {
        run(command, &file).fails("does not cover pencilmark puzzles");
    }
}

#[test]
fn candidates_may_be_listed_for_each_cell() {
    // Only the lists rule out the second solution.
    let cell = |(given, digit): (char, char)| match (given, digit) {
        ('.', '5') => "156".to_owned(),
        ('.', digit) => format!("1{digit}"),
        _ => given.to_string(),
    };
    let cells: Vec<String> = MULTIPLE.chars().zip(SOLUTION.chars()).map(cell).collect();
    let rule = "*------+------+------*\n";
    let grid: String = cells.chunks(9).map(|row| format!("| {} |\n", row.join("  "))).collect();
    for file in [
        format!("{}\n", cells.join(",")),
        format!("{rule}{grid}{rule}"),
        format!("puzzle\n\"{}\"\n", cells.join(" ")),
    ] {
        run("solve", file).gives(0, &solution_lines(1));
    }
}
