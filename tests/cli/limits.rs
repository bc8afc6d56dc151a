//! The stated limits are refused clearly.

use std::io::Write;

use crate::samples::*;
use crate::support::*;

const MIB: usize = 1 << 20;
const TOO_LONG: &str = "longer than the limit of 1 MiB";

#[test]
fn a_record_may_be_as_long_as_the_limit_and_no_longer() {
    type WithNote = fn(&str) -> String;
    let styles: [(&str, WithNote); 4] = [
        ("", |note| format!("{PUZZLE} {note}\n")),
        ("puzzle,note\n", |note| format!("{PUZZLE},{note}\n")),
        ("puzzle,note\n", |note| format!("{PUZZLE},\"{note}\"\n")),
        ("", |note| format!("{{\"puzzle\":\"{PUZZLE}\",\"note\":\"{note}\"}}\n")),
    ];
    for (header, record) in styles {
        let file = |length: usize| {
            let long = record(&"n".repeat(length - record("").len()));
            format!("{header}{}{long}{}", record("a"), record("b"))
        };
        let limit = if header.is_empty() && !record("").starts_with('{') { 1 } else { 16 };
        run("convert", file(limit * MIB)).gives(0, &format!("{PUZZLE}\n").repeat(3));
        let line = header.lines().count() + 2;
        run("convert", file(limit * MIB + 10))
            .fails(&format!("in:{line}: this record is longer than the limit of {limit} MiB"));
    }
}

#[test]
fn an_endless_line_is_refused_plain_or_compressed() {
    for block in [vec![b'1'; MIB], gzip(vec![b'1'; MIB]), zstd(vec![b'x'; MIB])] {
        let folder = Folder::new();
        let mut child = folder.spawn("solve");
        let mut stdin = child.stdin.take().unwrap();
        wait_until(|| stdin.write_all(&block).is_err());
        Run::of(child).fails(TOO_LONG);
    }
}

#[test]
fn nesting_is_bounded() {
    run("solve", "[".repeat(100_000)).fails("nested deeper than the limit of 64 levels");
    let deep = format!("{{\"puzzle\":\"{PUZZLE}\",\"a\":{}{}}}\n", "[".repeat(100), "]".repeat(100));
    run("convert", format!("{{\"puzzle\":\"{PUZZLE}\"}}\n{deep}"))
        .gives(1, &format!("{PUZZLE}\nmalformed\n"))
        .says("in:2: malformed: its JSON is nested deeper");
    run("solve", gzip(gzip(gzip(gzip(PUZZLE))))).fails("compressed more than 3 times over");
}

#[test]
fn a_long_preamble_does_not_hide_the_table() {
    run("convert --format csv", format!("{}id,puzzle\n1,{PUZZLE}\n", "# a comment\n".repeat(10_000)))
        .gives(0, &format!("id,puzzle\n1,{PUZZLE}\n"));
}

#[test]
fn score_has_a_limit_on_its_groups() {
    let file = |groups: usize| -> String {
        let rows = (0..groups).map(|id| format!("1.....3..4.....2,no,{id}\n"));
        std::iter::once("puzzle,guess,id\n".to_owned()).chain(rows).collect()
    };
    let command = "score --prediction-column guess --group-by id -o /dev/null";
    run(command, file(100_000)).gives(0, "").says("and 99,950 more");
    run(command, file(100_001))
        .fails("in: the column of --group-by has more than the limit of 100,000 distinct values");
}

#[test]
fn many_copies_and_tiny_records_are_written_in_pieces_that_add_up() {
    let copies = run("augment --copies 20000 --format csv", format!("id,puzzle\n1,{PUZZLE}\n2,123\n")).stdout;
    let ids: Vec<&str> = copies.lines().skip(1).map(|row| &row[..1]).collect();
    assert!(ids == [["1"; 20_000], ["2"; 20_000]].concat());

    let findings =
        run("verify", format!("{}{}{INVALID}\n", puzzle_lines(81).repeat(200), "1\n".repeat(100_000))).stdout;
    assert_eq!(findings.lines().count(), 100_001);
    assert!(findings.lines().last().unwrap().starts_with("in:116201: invalid"));
}
