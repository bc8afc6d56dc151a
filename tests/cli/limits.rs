//! The stated limits are refused clearly.

use std::io::Write;

use crate::samples::*;
use crate::support::*;

const MIB: usize = 1 << 20;
const TOO_LONG: &str = "longer than the limit of 1 MiB";

#[test]
fn a_record_may_have_a_mebibyte_and_no_more() {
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
        run("convert", file(MIB)).gives(0, &format!("{PUZZLE}\n").repeat(3));
        let line = header.lines().count() + 2;
        run("convert", file(MIB + 10)).fails(&format!("in:{line}: this record is {TOO_LONG}"));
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
