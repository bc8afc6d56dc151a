//! Inputs that change during a run.

use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::Path;
use std::process::Command;

use crate::samples::*;
use crate::support::*;

const CHANGED: &str = "the file changed while it was being read";

/// Its results are more than a pipe holds, also for half of it.
fn many_puzzles() -> String {
    puzzle_lines(80).repeat(100)
}

/// Calls `change` after the command's first result. It cannot end before then, since nobody takes the rest.
fn meanwhile(command: &mut Command, change: impl FnOnce()) -> Run {
    let (mut child, mut first) = (command.spawn().unwrap(), [0]);
    child.stdout.as_mut().unwrap().read_exact(&mut first).unwrap();
    change();
    let mut run = Run::of(child);
    run.stdout.insert(0, first[0].into());
    run
}

fn open(path: &Path) -> File {
    File::options().write(true).open(path).unwrap()
}

fn shrink(path: &Path) {
    open(path).set_len(fs::metadata(path).unwrap().len() / 2).unwrap();
}

fn append(path: &Path) {
    File::options().append(true).open(path).unwrap().write_all(PUZZLE.as_bytes()).unwrap();
}

/// As `rsync --inplace --times` does: neither the size nor the time of modification tells.
fn overwrite(path: &Path) {
    let (file, before) = (open(path), fs::metadata(path).unwrap());
    // A file system's clock may be coarse.
    wait_until(|| {
        file.write_all_at(b"11", before.len() / 2).unwrap();
        file.set_modified(before.modified().unwrap()).unwrap();
        file.metadata().unwrap().ctime_nsec() != before.ctime_nsec()
    });
}

fn write_in_every_format(folder: &Folder) -> Vec<&'static str> {
    folder.write("in.txt", many_puzzles());
    let mut names = vec!["in.csv.gz", "in.zst", "in.zip"];
    if cfg!(feature = "parquet") {
        names.extend(["in.parquet", "in.npy", "in.npy.zip"]);
    }
    names.iter().for_each(|name| _ = folder.run(&format!("convert in.txt -o {name}")).gives(0, ""));
    #[cfg(feature = "parquet")]
    {
        let puzzles = arrow_array::StringArray::from_iter_values(many_puzzles().lines());
        let table =
            arrow_array::RecordBatch::try_from_iter([("puzzle", std::sync::Arc::new(puzzles) as _)]).unwrap();
        let file = File::create(folder.path("in.arrow")).unwrap();
        let mut writer = arrow_ipc::writer::FileWriter::try_new(file, &table.schema()).unwrap();
        writer.write(&table).and_then(|()| writer.finish()).unwrap();
        names.push("in.arrow");
    }
    names.push("in.txt");
    names
}

#[test]
fn any_write_to_an_input_fails_the_run_in_every_format() {
    let originals = Folder::new();
    for name in write_in_every_format(&originals) {
        for change in [shrink, append, overwrite] {
            let folder = Folder::with(fs::read(originals.path(name)).unwrap());
            meanwhile(&mut folder.command("solve in --summary-json out"), || change(&folder.path("in")))
                .fails(&format!("sudomill: in: {CHANGED}"));
            assert_eq!(folder.names(), ["in"], "{name}");
        }
    }
}

#[test]
fn so_does_one_to_redirected_input_or_under_a_shard() {
    let folder = Folder::with(many_puzzles());
    let input = folder.path("in");
    meanwhile(folder.command("solve").stdin(File::open(&input).unwrap()), || shrink(&input))
        .fails(&format!("<stdin>: {CHANGED}"));
    for shard in ["1/2", "2/2"] {
        folder.write("in", many_puzzles());
        meanwhile(&mut folder.command(&format!("solve in --shard {shard}")), || overwrite(&input))
            .fails(&format!("in: {CHANGED}"));
    }
}

#[test]
fn so_does_one_to_a_file_that_is_compared_with() {
    let folder = Folder::with(PUZZLE);
    // Here it is the messages that nobody takes.
    folder.write("train", format!("{PUZZLE}\n{}\n", &PUZZLE[1..]).repeat(5000));
    let mut child = folder.spawn("dedupe in --against train --rejects dropped -o out");
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    shrink(&folder.path("train"));
    Run::of(child).fails(&format!("train: {CHANGED}"));
    assert_eq!(folder.names(), ["in", "train"]);
}

#[test]
fn a_file_must_not_change_before_its_turn_or_after_it() {
    let folder = Folder::new();
    folder.make_fifo("pause");
    let names: Vec<String> = (0..40).map(|number| format!("f{number}")).collect();
    let replace = |path: &Path| {
        folder.write("new", puzzle_lines(2));
        fs::rename(folder.path("new"), path).unwrap();
    };
    for (name, change) in [("f0", &shrink as &dyn Fn(&Path)), ("later", &shrink), ("later", &replace)] {
        names.iter().map(String::as_str).chain(["later"]).for_each(|name| folder.write(name, PUZZLE));
        let child = folder.spawn(&format!("solve {} pause later", names.join(" ")));
        // This waits until the command has come to it.
        let pause = open(&folder.path("pause"));
        change(&folder.path(name));
        drop(pause);
        Run::of(child).fails(&format!("{name}: {CHANGED}"));
    }
}

#[test]
fn an_open_file_is_read_to_its_end_whatever_becomes_of_its_name() {
    let changes: [fn(&Path, &Path); 5] = [
        |input, _| fs::remove_file(input).unwrap(),
        |input, other| fs::write(other, INVALID).and_then(|()| fs::rename(other, input)).unwrap(),
        |input, other| fs::rename(input, other).unwrap(),
        |input, other| fs::hard_link(input, other).unwrap(),
        |input, _| fs::set_permissions(input, Permissions::from_mode(0o400)).unwrap(),
    ];
    for change in changes {
        let folder = Folder::with(many_puzzles());
        let run = meanwhile(&mut folder.command("convert in"), || {
            change(&folder.path("in"), &folder.path("other"))
        });
        assert!(run.is(0, &many_puzzles()), "{}", run.stderr);
    }
}
