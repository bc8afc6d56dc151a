"""A real scheduler and two worker processes, on loopback only."""

import concurrent.futures
import gzip
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import distributed
import pytest

import sudomill
import sudomill.dask


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


@pytest.fixture
def source(tmp_path, monkeypatch, puzzles):
    """A relative name, which the workers' own directory does not have."""
    monkeypatch.chdir(tmp_path)
    rows = [f'{at},{puzzle[at % 300 == 7 :]},"two\nlines"\n' for at, puzzle in enumerate(puzzles)]
    Path("in.csv").write_text("id,puzzle,note\n" + "".join(rows))
    return "in.csv"


def joined(summary):
    return b"".join(Path(part).read_bytes() for part in summary["parts"]).decode()


def test_parts_and_summary_equal_one_machines(client, source, command, puzzles):
    Path("more.gz").write_bytes(gzip.compress("\n".join(puzzles).encode()))
    files = [source, "more.gz"]
    summary = sudomill.dask.solve(files, "solved", scheduler=client.scheduler.address, shards=7, format="csv")
    assert joined(summary) == command("solve", *files, "--format", "csv", status=1).stdout
    assert (
        Path(summary["parts"][2]).read_text()
        == command("solve", *files, "--format", "csv", "--shard", "3/7", status=1).stdout
    )
    alone = sudomill.solve_file(files)
    assert summary["guesses"].pop("mean") == pytest.approx(alone["guesses"].pop("mean"))
    assert all(
        summary[name] == alone[name] for name in ("records", "statuses", "findings", "guesses", "messages")
    )
    assert [(part["name"], part["records"]) for part in summary["inputs"]] == [(name, 2000) for name in files]
    assert summary["unsplit"] == ["more.gz"]
    assert (
        joined(sudomill.dask.verify(files, "findings", scheduler=client))
        == command("verify", *files, status=1).stdout
    )


def test_a_rerun_makes_only_what_is_missing(client, source):
    first = sudomill.dask.solve(source, "out", scheduler=client, shards=5)
    whole, inodes = joined(first), [os.stat(part).st_ino for part in first["parts"]]
    os.remove(first["parts"][1])
    os.truncate(first["parts"][3], 10)
    os.utime(source)
    second = sudomill.dask.solve(source, "out", scheduler=client)
    assert (joined(second), second["parts_reused"], second["statuses"]) == (whole, 3, first["statuses"])
    assert [os.stat(part).st_ino for part in second["parts"]][::2] == inodes[::2]


def test_parts_of_another_job_are_refused(client, source):
    sudomill.dask.solve(source, "out", scheduler=client, shards=2)
    with pytest.raises(ValueError, match=r"other options \(first\)"):
        sudomill.dask.solve(source, "out", scheduler=client, first=True)
    with pytest.raises(ValueError, match=r"other options \(2 shards\)"):
        sudomill.dask.solve(source, "out", scheduler=client, shards=3)
    with pytest.raises(ValueError, match="other options"):
        sudomill.dask.verify(source, "out", scheduler=client)
    Path(source).write_text(Path(source).read_text().replace("two", "TWO"))
    with pytest.raises(ValueError, match="other input"):
        sudomill.dask.solve(source, "out", scheduler=client)


def test_a_folder_of_format_version_1_resumes(client, tmp_path, monkeypatch, solutions):
    monkeypatch.chdir(tmp_path)
    for name, content in json.loads(Path(__file__).with_name("cluster-v1.json").read_text()).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)
    summary = sudomill.dask.solve("in.txt", "out", scheduler=client)
    assert (joined(summary).split(), summary["parts_reused"], summary["records"]) == (solutions[:4], 1, 4)


def test_a_worker_killed_in_the_middle_of_a_part(client, source, command):
    pids = list(client.run(os.getpid).values())
    with concurrent.futures.ThreadPoolExecutor() as pool:
        # The slow engine keeps both workers inside their parts for long enough.
        options = {"shards": 2, "engine": "textbook", "max_guesses": 20_000}
        running = pool.submit(sudomill.dask.solve, source, "out", scheduler=client, **options)
        while len(list(Path("out").glob(".sudomill-*.tmp"))) < 2:
            assert not running.done(), running.result()
            time.sleep(0.002)
        os.kill(pids[0], signal.SIGKILL)
        summary = running.result(timeout=120)
    assert (
        joined(summary)
        == command("solve", source, "--engine", "textbook", "--max-guesses", 20_000, status=1).stdout
    )
    assert sorted(os.listdir("out")) == ["_sudomill", "part-00001.txt", "part-00002.txt"]


def test_the_command_starts_a_local_cluster(source, command):
    def run(*arguments):
        program = Path(sys.executable).with_name("sudomill-dask")
        return subprocess.run([program, *arguments], capture_output=True, text=True, timeout=120)

    done = run("verify", source, "-o", "out", "--summary-json", "summary.json")
    assert done.returncode == 1 and "7 malformed" in done.stderr, done.stderr
    assert joined(json.loads(Path("summary.json").read_text())) == command("verify", source, status=1).stdout
    assert run("solve", "missing", "-o", "elsewhere").returncode == 2
