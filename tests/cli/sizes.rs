//! Boards other than 9x9.

use crate::samples::*;
use crate::support::*;

const SYMBOLS: &str = "123456789ABCDEFGHIJKLMNOP";

/// A puzzle that singles solve, and its solution, for boxes of this height and width.
fn board(height: usize, width: usize, symbols: &str) -> (String, String) {
    let side = height * width;
    let symbol = |at: usize| {
        let (row, column) = (at / side, at % side);
        char::from(symbols.as_bytes()[(row % height * width + row / height + column) % side])
    };
    let is_blank = |at: usize| at / side == at % side;
    let puzzle = (0..side * side).map(|at| if is_blank(at) { '.' } else { symbol(at) }).collect();
    (puzzle, (0..side * side).map(symbol).collect())
}

fn numbers(cells: &str, between: &str, blank: &str) -> String {
    let number = |symbol| SYMBOLS.find(symbol).map_or(blank.to_owned(), |at| (at + 1).to_string());
    cells.chars().map(number).collect::<Vec<_>>().join(between)
}

#[test]
fn each_size_is_read_in_each_layout_with_or_without_the_flag() {
    let mut cases = Cases::default();
    for (height, width) in [(2, 2), (2, 3), (3, 4), (4, 4), (5, 5)] {
        let ((puzzle, solution), side) = (board(height, width, SYMBOLS), height * width);
        for (layout, header, record) in [
            ("line", "", puzzle.clone()),
            ("zeros", "", zeros(&puzzle)),
            ("table", "puzzle,solution\n", format!("{puzzle},{solution}")),
            ("numbers", "", numbers(&puzzle, " ", "0")),
            ("block", "", rows(&puzzle, "\n", str::to_owned) + "\n"),
            ("block of numbers", "", rows(&puzzle, "\n", |row| numbers(row, "\t", "-1")) + "\n"),
            ("json", "", format!("[[{}]]", rows(&puzzle, "],[", |row| numbers(row, ",", "0")))),
        ] {
            for (count, command) in [(1, "solve"), (9, "solve"), (2, &format!("solve --size {side}"))] {
                let run = run(command, header.to_owned() + &format!("{record}\n").repeat(count));
                let name = format!("{side}x{side} {layout} x{count}");
                cases.check(&name, run, 0, &format!("{solution}\n").repeat(count));
            }
        }
    }
    cases.finish();
}

#[test]
fn solutions_keep_the_alphabet_of_their_puzzles() {
    for symbols in ["0123456789ABCDEF", "ABCDEFGHIJKLMNOP"] {
        let (puzzle, solution) = board(4, 4, symbols);
        for command in ["solve", "solve --size 16"] {
            run(command, &puzzle).gives(0, &format!("{solution}\n"));
            run(command, rows(&puzzle.to_lowercase(), "\n", str::to_owned))
                .gives(0, &format!("{solution}\n"));
        }
    }
}

#[test]
fn the_flag_chooses_the_shape_of_the_boxes() {
    let (puzzle, solution) = board(3, 2, SYMBOLS);
    run("solve --size 3x2", &puzzle).gives(0, &format!("{solution}\n"));
    run("solve --size 6", &puzzle).gives(1, "invalid\n");
    run("solve --size 7", &puzzle).fails("--size");
}

#[test]
fn a_record_of_another_size_is_malformed() {
    let file = format!("{}{}\n", puzzle_lines(2), board(2, 2, SYMBOLS).0);
    run("convert", file).gives(1, &(puzzle_lines(2) + "malformed\n")).says("it has 16 cells, not 81");
    run("convert --size 16", PUZZLE).gives(1, "malformed\n").says("it has 81 cells, not 256");
}
