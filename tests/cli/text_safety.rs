//! Users' text stays text, in a terminal and in a spreadsheet.

use crate::samples::*;
use crate::support::*;

#[test]
fn control_characters_are_escaped_in_messages() {
    let folder = Folder::new();
    folder.write("a\x1b[2J", format!("puzzle\u{202E},x\n{PUZZLE},\n\x07{},\n", &PUZZLE[1..]));
    for command in ["solve", "verify", "solve --column \x1b", "solve \x1bmissing"] {
        let run = folder.run(&format!("{command} a\x1b[2J"));
        let text = run.stdout + &run.stderr;
        assert!(text.contains("\\u{1b}") && !text.contains(['\x1b', '\x07', '\u{202E}']), "{text:?}");
    }
}

#[test]
fn text_that_we_put_into_a_cell_is_no_formula() {
    for (note, cell) in [
        ("=1+1", "'=1+1"),
        ("@a", "'@a"),
        ("+a", "'+a"),
        (" -a", "' -a"),
        ("-1.5", "-1.5"),
        ("a;=b", "\"a;=b\""),
    ] {
        let object = format!("{{\"puzzle\":\"{PUZZLE}\",\"=key\":\"{note}\"}}\n");
        run("convert --format csv", object).gives(0, &format!("puzzle,'=key\n{PUZZLE},{cell}\n"));
    }
    run("convert --format csv", format!("{}\n=A1\n", PUZZLE.replace('.', "-")))
        .gives(1, &format!("puzzle\n{PUZZLE}\n'=A1\n"));
}

#[test]
fn cells_pass_from_csv_to_csv_unchanged() {
    let table = format!("puzzle,=note\n{},=1+1\n{PUZZLE},\"a \"\"b\"\",\nc\"\n", zeros(PUZZLE));
    run("convert --format csv", &table).gives(0, &table);
}

#[test]
fn json_strings_are_escaped() {
    let run = run("convert --format jsonl", format!("puzzle,note\n{PUZZLE},\"\x1b\\\"\"\n\"\n"));
    assert_eq!(serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap()["note"], "\x1b\\\"\n");
}

#[test]
fn a_file_for_spreadsheets_guards_every_cell_and_reads_back() {
    let digits = zeros(PUZZLE);
    let folder = Folder::with(format!("id,puzzle,solution,note\n007,{digits},{SOLUTION},=1+1\n"));
    folder.run("convert in --spreadsheet -o safe").gives(0, "");
    assert_eq!(folder.read("safe"), format!("id,puzzle,solution,note\n'007,'{digits},'{SOLUTION},'=1+1\n"));
    folder.run("verify safe").gives(0, "").says("solutions in \"solution\"");
    folder.run("convert in --spreadsheet -o safe.jsonl").fails("--spreadsheet writes CSV");

    let mut cases = Cases::default();
    for style in styles() {
        let safe = run("solve --spreadsheet", style.file(3)).stdout;
        cases.check(style.name, run("convert", safe), 0, &puzzle_lines(3));
    }
    cases.finish();
}
