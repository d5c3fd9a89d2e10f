"""Pack this installation up as a wheel again, which needs neither a checkout nor a network."""

import base64
import csv
import hashlib
import io
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import lecture_utils
from lecture_utils.paths import COURSE_ROOT, DATA, DOCS, EXERCISES, LECTURES
from lecture_utils.teaching.exercises.edition import require_no_answers
from lecture_utils.teaching.files import visible_files, zip_bytes

_TAG = "py3-none-any"
_WHEEL = f"Wheel-Version: 1.0\nGenerator: lecture-utils\nRoot-Is-Purelib: true\nTag: {_TAG}\n"


def build_wheel(added: dict[str, bytes] | None = None) -> tuple[str, bytes]:
    """The wheel's name and content, with no solutions. Files `added` go under `notebooks/`."""
    require_no_answers()
    installed = metadata.distribution("lecture-utils")
    stem = f"lecture_utils-{installed.version}"
    info = f"{stem}.dist-info"
    files = dict(_package_files())
    for place, content in (added or {}).items():
        files[f"lecture_utils/_course/notebooks/{place}"] = content
    for file in installed.files or []:
        is_kept = file.name in ("METADATA", "entry_points.txt") or "licenses" in file.parts
        if file.parts[0] == info and is_kept:
            files[file.as_posix()] = file.read_binary()
    files[f"{info}/WHEEL"] = _WHEEL.encode()

    record = io.StringIO()
    rows = [(name, _checksum(content), len(content)) for name, content in files.items()]
    csv.writer(record).writerows([*rows, (f"{info}/RECORD", "", "")])
    files[f"{info}/RECORD"] = record.getvalue().encode()
    return f"{stem}-{_TAG}.whl", zip_bytes(files)


def _package_files() -> Iterator[tuple[str, bytes]]:
    package = Path(lecture_utils.__file__).parent
    for path in visible_files(package):
        place = path.relative_to(package)
        if place.parts[0] != "_course":
            yield f"lecture_utils/{place.as_posix()}", path.read_bytes()
    for folder in (DATA, DOCS, LECTURES, EXERCISES):
        for path in visible_files(folder):
            place = path.relative_to(COURSE_ROOT)
            yield f"lecture_utils/_course/{place.as_posix()}", path.read_bytes()


def _checksum(content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest())
    return "sha256=" + digest.decode().rstrip("=")
