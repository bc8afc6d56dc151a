"""Telling whether a file is what it was. Its checksum decides, and its stamp saves reading it again."""

import hashlib
import os
from typing import Any, TypeAlias

from ._stop import Poll

Stamp: TypeAlias = dict[str, int]
# A stamp, and "sha256". Those of earlier releases lack some fields.
Checksum: TypeAlias = dict[str, Any]

# By path and stamp, so that a worker reads a touched file once, and not for each of its shards.
_digests: dict[tuple[object, ...], str] = {}


def stamp(path: str) -> Stamp:
    """A writer can put the time of modification back, but not the ctime."""
    status = os.stat(path)
    return {"size": status.st_size, "modified_ns": status.st_mtime_ns, "changed_ns": status.st_ctime_ns}


def checksum(path: str, poll: Poll) -> Checksum:
    before, digest = stamp(path), hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            poll()
            digest.update(block)
    return {**before, "sha256": digest.hexdigest()}


def is_unchanged(path: str, known: Checksum, poll: Poll) -> bool:
    try:
        now = stamp(path)
    except FileNotFoundError:
        return False
    if now["size"] != known["size"]:
        return False
    if now.items() <= known.items() or "sha256" not in known:
        return True
    key = (path, *now.values())
    if key not in _digests:
        _digests[key] = checksum(path, poll)["sha256"]
    return bool(_digests[key] == known["sha256"])
