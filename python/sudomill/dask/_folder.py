"""The output folder of a cluster job: its manifest, its part files and their receipts.

    part-00001.txt          the results of shard 1
    _sudomill/manifest.json what the parts are made from, and the shards
    _sudomill/00001.json    written after the part: its size and its summary
    _sudomill/summary.json  written when all parts are there

Readers of Parquet datasets pass over names that start with an underscore.
"""

import contextlib
import glob
import hashlib
import json
import os
import uuid
from dataclasses import dataclass
from typing import Any

from .. import _files, _native
from .._request import Summary

# Of the manifest and the receipts. Fields may be added within a version.
VERSION = 1

_EXTENSIONS = {"lines": "txt"}


def _digest(path: str) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _stamp(path: str) -> dict[str, int]:
    status = os.stat(path)
    return {"size": status.st_size, "modified_ns": status.st_mtime_ns}


@dataclass(frozen=True)
class Folder:
    path: str
    job: dict[str, Any]
    # The client's, so that inputs keep the names that it gave them, in findings too.
    working_directory: str

    def request(self, **more: Any) -> str:
        return json.dumps({**self.job, "base": self.working_directory, **more})

    def input_bytes(self) -> int:
        return sum(os.path.getsize(path) for path in self._inputs())

    def part_path(self, number: int) -> str:
        extension = _EXTENSIONS.get(self.job["format"], self.job["format"])
        return os.path.join(self.path, f"part-{number + 1:05}.{extension}")

    def has_manifest(self) -> bool:
        return self._read("manifest") is not None

    def prepare(self, shards: int | None) -> list[str]:
        """The shards: those of an earlier run of the same job, or else new ones."""
        manifest = self._read("manifest")
        if manifest is None:
            if glob.glob("part-*", root_dir=self.path):
                raise ValueError(
                    f"{self.path} holds parts of an unknown job; choose another folder, or empty it"
                )
            if not shards or shards > 99_999:
                raise ValueError("shards must be from 1 to 99999")
            inputs = [{**_stamp(path), "sha256": _digest(path)} for path in self._inputs()]
            plan = _native.plan_shards(self.request(), shards)
            manifest = {"sudomill": _native.VERSION, "job": self.job, "inputs": inputs, "shards": plan}
            self._write("manifest", manifest)
        elif difference := self._difference(manifest, shards):
            raise ValueError(f"{self.path} holds parts made {difference}; choose another folder, or empty it")
        return list(manifest["shards"])

    def _difference(self, manifest: dict[str, Any], shards: int | None) -> str | None:
        if manifest["job"]["inputs"] != self.job["inputs"]:
            return f"from other input ({manifest['job']['inputs']})"
        if changed := sorted({name for name, _ in self._options(manifest["job"]) ^ self._options(self.job)}):
            return f"with other options ({', '.join(changed)})"
        if shards not in (None, len(manifest["shards"])):
            return f"with other options ({len(manifest['shards'])} shards)"
        if len(self._inputs()) != len(manifest["inputs"]):
            return "from other input (a directory has gained or lost files)"
        for path, known in zip(self._inputs(), manifest["inputs"], strict=True):
            if not _stamp(path).items() <= known.items() and _digest(path) != known["sha256"]:
                return f"from other input ({path!r} has changed)"
        return None

    @staticmethod
    def _options(job: dict[str, Any]) -> set[tuple[str, Any]]:
        return {(name, value) for name, value in job.items() if name != "inputs"}

    def make_part(self, number: int, shard: str) -> Summary:
        summary = _files.run(self.request(shard=shard, output=self.part_path(number), threads=1))
        # A receipt must never reach the disk before its part does.
        with open(self.part_path(number), "rb+") as part:
            os.fsync(part.fileno())
        self._write(f"{number + 1:05}", {"size": os.path.getsize(self.part_path(number)), "summary": summary})
        return summary

    def finished_part(self, number: int) -> Summary | None:
        receipt, path = self._read(f"{number + 1:05}"), self.part_path(number)
        if receipt is None or not os.path.exists(path) or os.path.getsize(path) != receipt["size"]:
            return None
        return dict(receipt["summary"])

    def conclude(self, summary: Summary) -> None:
        self._write("summary", summary)
        # What killed workers left.
        for pattern in (".sudomill-*.tmp", "_sudomill/*.tmp"):
            for name in glob.glob(pattern, root_dir=self.path):
                with contextlib.suppress(FileNotFoundError):
                    os.remove(os.path.join(self.path, name))

    def _inputs(self) -> list[str]:
        return _native.data_files([os.path.join(self.working_directory, path) for path in self.job["inputs"]])

    def _read(self, name: str) -> dict[str, Any] | None:
        path = os.path.join(self.path, "_sudomill", f"{name}.json")
        try:
            with open(path, encoding="utf-8") as file:
                content: dict[str, Any] = json.load(file)
        except FileNotFoundError:
            return None
        except ValueError as cause:
            raise ValueError(f"{path} is damaged: {cause}") from None
        if content["version"] > VERSION:
            raise ValueError(f"{path} has format version {content['version']}, which needs a later sudomill")
        return content

    def _write(self, name: str, content: dict[str, Any]) -> None:
        folder = os.path.join(self.path, "_sudomill")
        os.makedirs(folder, exist_ok=True)
        temporary = os.path.join(folder, f"{uuid.uuid4().hex}.tmp")
        with open(temporary, "x", encoding="utf-8") as file:
            json.dump({"version": VERSION, **content}, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, os.path.join(folder, f"{name}.json"))
