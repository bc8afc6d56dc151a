//! Output files appear complete or not at all.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};

use crate::samples::*;
use crate::support::*;

#[test]
fn a_failed_run_changes_no_file() {
    let archive = gzip(puzzle_lines(5000));
    let folder = Folder::with(&archive[..archive.len() - 20]);
    folder.write("out", "old");
    folder.run("verify in -o out --keep good --rejects bad --summary-json summary").fails("truncated");
    assert_eq!(folder.names(), ["in", "out"]);
    assert_eq!(folder.read("out"), "old");
}

#[test]
fn a_new_file_has_the_usual_permissions_and_a_replaced_one_keeps_its_own() {
    let folder = Folder::with(PUZZLE);
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    folder.run("solve in -o out").gives(0, "");
    assert_eq!(mode("out"), mode("in"));
    fs::set_permissions(folder.path("out"), Permissions::from_mode(0o640)).unwrap();
    folder.run("convert in -o out").gives(0, "");
    assert_eq!((mode("out"), folder.read("out")), (0o640, puzzle_lines(1)));
    assert_eq!(folder.names(), ["in", "out"]);
}

#[test]
fn a_replaced_file_keeps_its_owner_and_group_but_no_special_bits() {
    let folder = Folder::with(PUZZLE);
    folder.write("out", "old");
    // Only root may give a file away. For anybody else, it stays their own.
    _ = chown(folder.path("out"), Some(1234), Some(5678));
    fs::set_permissions(folder.path("out"), Permissions::from_mode(0o6750)).unwrap();
    let old = fs::metadata(folder.path("out")).unwrap();
    folder.run("solve in -o out").gives(0, "");
    let new = fs::metadata(folder.path("out")).unwrap();
    assert_eq!((new.uid(), new.gid(), new.mode() & 0o7777), (old.uid(), old.gid(), 0o750));
    assert_eq!(folder.read("out"), solution_lines(1));
}

#[test]
fn parquet_under_a_compressed_name_is_refused_before_any_input_is_read() {
    let folder = Folder::new();
    // Nobody ever writes to it.
    folder.make_fifo("in");
    for arguments in [
        "solve in -o x.parquet.gz",
        "solve in -o x.PARQUET.zst",
        "convert in -o x.pq.zip",
        "solve in --format parquet -o x.gz",
        "verify in --keep x.parquet.zstd",
        "verify in -o findings --rejects x.parquet.gz",
        "dedupe in -o x.pq.gz",
        "generate --count 1 -o x.parquet.gz",
    ] {
        folder.run(arguments).gives(2, "").says("cannot write x.").says("cannot be compressed whole");
        assert_eq!(folder.names(), ["in"]);
    }
}

#[test]
#[cfg(feature = "parquet")]
fn typed_records_go_to_a_compressed_name_only_in_another_format() {
    let folder = Folder::with(puzzle_lines(3));
    folder.run("convert in -o in.parquet").gives(0, "");
    for arguments in ["verify in.parquet --keep x.gz", "dedupe in.parquet -o x.txt.zip"] {
        folder.run(arguments).fails("cannot be compressed whole");
        assert_eq!(folder.names(), ["in", "in.parquet"]);
    }
    for name in ["x.csv.gz", "x.npy.zst"] {
        folder.run(&format!("verify in.parquet --keep {name}")).gives(0, "");
        folder.run(&format!("convert {name}")).gives(0, &puzzle_lines(3));
    }
}

#[test]
fn an_input_is_never_an_output() {
    let folder = Folder::with(PUZZLE);
    symlink("in", folder.path("soft")).unwrap();
    fs::hard_link(folder.path("in"), folder.path("hard")).unwrap();
    for output in ["-o in", "-o ./in", "-o soft", "-o hard", "--keep in", "--rejects in", "--summary-json in"]
    {
        folder.run(&format!("verify in {output}")).fails("is an input too");
    }
    let mut redirected = folder.command("solve -o in");
    Run::of(redirected.stdin(File::open(folder.path("in")).unwrap()).spawn().unwrap())
        .fails("is an input too");
    folder.run("verify in --keep same --rejects ./same").fails("is named for two outputs");
    assert_eq!(folder.read("in"), PUZZLE);
}

#[test]
fn a_symlink_is_written_through() {
    let folder = Folder::with(PUZZLE);
    symlink("target", folder.path("link")).unwrap();
    // The target is missing at first, and then replaced.
    for (command, content) in [("solve", solution_lines(1)), ("convert", puzzle_lines(1))] {
        folder.run(&format!("{command} in -o link")).gives(0, "");
        assert!(folder.path("link").is_symlink());
        assert_eq!(folder.read("target"), content);
    }
}

#[test]
fn fifos_work_as_input_and_output() {
    let folder = Folder::new();
    folder.make_fifo("in");
    folder.make_fifo("out");
    let child = folder.spawn("solve in -o out");
    let input = folder.path("in");
    std::thread::spawn(move || fs::write(input, puzzle_lines(3)).unwrap());
    assert_eq!(folder.read("out"), solution_lines(3));
    Run::of(child).gives(0, "");
    assert!(fs::metadata(folder.path("out")).unwrap().file_type().is_fifo());
}

#[test]
fn devices_are_written_directly() {
    run("solve -o /dev/stdout", PUZZLE).gives(0, &solution_lines(1));
    run("verify --keep /dev/null --rejects /dev/null", PUZZLE).gives(0, "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_fails_the_run_and_leaves_no_other_output() {
    let folder = Folder::with(PUZZLE);
    folder.run("solve in -o /dev/full --summary-json summary").fails("cannot write /dev/full: No space left");
    folder.run("solve in -o out --summary-json /dev/full").fails("No space left");
    folder.run("verify in -o out --keep /dev/full").fails("No space left");
    let full = File::options().write(true).open("/dev/full").unwrap();
    Run::of(folder.command("solve in").stdout(full).spawn().unwrap()).fails("standard output: No space left");
    assert_eq!(folder.names(), ["in"]);
}

#[test]
fn an_impossible_output_fails_before_any_work() {
    run("solve --summary-json missing/summary", PUZZLE).gives(2, "").says("cannot write missing/summary");
    run("solve -o .", PUZZLE).fails("cannot write .");
}

#[test]
fn a_file_size_limit_is_a_write_error_that_leaves_nothing() {
    let folder = Folder::with(puzzle_lines(100));
    let script = format!("ulimit -f 1; exec '{}' solve in -o out", env!("CARGO_BIN_EXE_sudomill"));
    let output =
        std::process::Command::new("sh").args(["-c", &script]).current_dir(folder.path("")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write out: File too large"));
    assert_eq!((output.status.code(), folder.names()), (Some(2), vec!["in".to_owned()]));
}
