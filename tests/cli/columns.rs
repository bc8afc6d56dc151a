//! Which columns hold the puzzle and the solution, and what is said when that is unclear.

use crate::samples::*;
use crate::support::*;

#[test]
fn columns_are_found_in_any_order_with_or_without_names() {
    let (digits, hash) = (zeros(PUZZLE), "12345678901234567890123456789012345678ab");
    let columns = [("Puzzle", &*digits), ("SOLUTION", SOLUTION), ("id", "7"), ("hash", hash)];
    for delimiter in [",", ";", "\t", "|"] {
        for order in [[0, 1, 2, 3], [1, 0, 3, 2], [2, 3, 1, 0], [3, 0, 2, 1]] {
            let header = order.map(|at| columns[at].0).join(delimiter);
            let row = order.map(|at| columns[at].1).join(delimiter);
            for file in [format!("{header}\n{row}\n"), format!("{row}\n")] {
                run("convert", file).gives(0, &puzzle_lines(1)).says("solutions in");
            }
        }
    }
}

#[test]
fn a_name_settles_which_of_two_puzzles_is_meant() {
    let other = entry(1).puzzle;
    for name in ["puzzle", "Quizzes", "QUESTION", "input", "Board", "puzzle_string", "Sudoku Puzzle"] {
        run("convert", format!("other,{name}\n{other},{PUZZLE}\n")).gives(0, &puzzle_lines(1));
    }
}

#[test]
fn two_puzzle_columns_need_a_flag() {
    let other = entry(1).puzzle;
    let table = format!("a,b\n{other},{PUZZLE}\n");
    run("solve", &table).fails(r#"columns "a", "b" could each hold the puzzle; choose one with --column"#);
    for flag in ["b", "B", "2"] {
        run(&format!("convert --column {flag}"), &table).gives(0, &puzzle_lines(1));
    }
    for file in [
        format!("{other} {PUZZLE}\n"),
        format!("{other};{PUZZLE}\n"),
        format!("{{\"a\":\"{other}\",\"b\":\"{PUZZLE}\"}}\n"),
    ] {
        run("solve", &file).fails("--column");
        run("convert --column 2", &file).gives(0, &puzzle_lines(1));
    }
}

#[test]
fn two_solution_columns_matter_only_to_verify() {
    let table = format!("puzzle,a,b\n{PUZZLE},{SOLUTION},{}\n", other_solution());
    run("solve", &table).gives(0, &solution_lines(1));
    run("verify", &table).fails("choose one with --solution-column");
    run("verify --solution-column a", &table).gives(0, "");
    assert!(run("verify --solution-column b", &table).stdout.starts_with("in:2: wrong-solution: "));
}

#[test]
fn a_flag_that_names_no_column_is_refused() {
    let table = format!("id,puzzle\n1,{PUZZLE}\n");
    run("solve --column grid", &table)
        .fails(r#"--column "grid" names none of its columns, which are "id", "puzzle""#);
    run("solve --column 3", &table).fails("names none of its columns");
    run("verify --solution-column x", &table).fails("--solution-column \"x\" names none");
    run("solve --column grid", rows(PUZZLE, "\n", str::to_owned)).fails("no columns to choose from");
}

#[test]
fn an_id_that_looks_like_a_cell_never_shifts_the_board() {
    let row = |id: usize| format!("{id},{}\n", spaced(&zeros(&entry(id).puzzle), ","));
    run("convert", (0..9).map(row).collect::<String>()).gives(0, &puzzle_lines(9));
    let sparse = format!("1,5{}\n", ",0".repeat(80));
    run("convert", &sparse).fails("first cell of the puzzle; choose one with --column");
    run("convert --column 2", &sparse).gives(0, &format!("5{}\n", ".".repeat(80)));
}

#[test]
fn solutions_alone_are_puzzles() {
    run("solve", format!("id,solution\n1,{SOLUTION}\n")).gives(0, &solution_lines(1));
}

#[test]
fn several_files_share_one_header() {
    let folder = Folder::with(format!("id,puzzle\n1,{PUZZLE}\n"));
    folder.write("more", format!("puzzle;level\n{PUZZLE};easy\n"));
    folder
        .run("convert in more --format csv")
        .gives(0, &format!("id,puzzle,level\n1,{PUZZLE},\n,{PUZZLE},easy\n"));
}

#[test]
fn the_words_that_python_writes_into_json_are_read_and_carried_as_json() {
    let record = |loss: &str, range: &str| {
        format!(r#"{{"puzzle":"{PUZZLE}","loss":{loss},"range":{range},"note":"NaN"}}"#)
    };
    let (python, json) = (record("NaN", "[-Infinity,Infinity]"), record("null", "[-1e999,1e999]"));
    for file in [format!("{python}\n"), format!("[{python}]")] {
        run("convert --format jsonl", file).gives(0, &format!("{json}\n"));
    }
}

#[test]
fn json_that_is_not_read_gets_a_cause_of_its_own() {
    let by_column = format!(r#"{{"puzzle":{{"0":"{PUZZLE}","1":"{}"}}}}"#, entry(1).puzzle);
    run("solve", by_column).fails("orient=\"records\"");
    let line = |id| {
        format!(
            "{{\"prompt\": \"Solve this Sudoku: {}\", \"output\": \"{}\"}}\n",
            entry(id).puzzle,
            entry(id).solution
        )
    };
    run("solve", line(1) + &line(2))
        .gives(1, "malformed\nmalformed\n")
        .says("JSON Lines; puzzles in \"prompt\"");
}
