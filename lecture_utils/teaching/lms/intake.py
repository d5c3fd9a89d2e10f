"""Whose each file in a download is."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from lecture_utils.teaching.lms.download import NOTEBOOK_SUFFIX, Entry

_CANVAS = re.compile(
    r"(?:(?=LATE_|anon_)|(?P<name>.*?)_)(?P<late>LATE_)?(?P<id>[1-9]\d*|anon_[A-Za-z0-9]{5})"
    r"_(?:[1-9]\d{2,}_.+|text\.html|link\.html)"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*")
_MARKERS_OWN_FILES = {".csv", ".md", ".ods", ".txt", ".xlsx"}


@dataclass(frozen=True)
class Student:
    """The name in our files, and the id that stays the same if an LMS changes the name."""

    name: str
    lms_id: str | None = None

    @classmethod
    def on(cls, lms: str, name: str, number: str) -> "Student":
        """A student of Canvas or Moodle. The number tells namesakes apart."""
        return cls(f"{name}_{number}".lstrip("_"), f"{lms}:{number}")


def sort_by_student(entries: list[Entry], *, zipped: bool) -> dict[Student, list[Entry]]:
    """Share out a download by the names at its top level."""
    entries = _unwrapped(entries) if zipped else entries
    canvas = _is_from_canvas({entry.parts[0] for entry in entries})
    files = defaultdict(list)
    for entry in entries:
        if student := _owner(entry, canvas):
            files[student].append(entry)
    return files


def is_late(entries: Sequence[Entry]) -> bool:
    """Whether Canvas flagged any of these files. Moodle's names do not say."""
    return any(found["late"] for entry in entries if (found := _CANVAS.fullmatch(entry.parts[0])))


def _is_from_canvas(tops: set[str]) -> bool:
    """A plain name can fit the pattern by chance, as name_2027_101_week2 does for a whole class."""
    fitting = [found for top in tops if (found := _CANVAS.fullmatch(top))]
    ids = {found["id"] for found in fitting}
    students = {found.group("name", "id") for found in fitting}
    return 2 * len(fitting) > len(tops) and 2 * len(ids) > len(students)


def _unwrapped(entries: list[Entry]) -> list[Entry]:
    """Step inside the folder that someone zipped whole."""
    while len({entry.parts[0] for entry in entries}) == 1:
        inside = [replace(entry, parts=entry.parts[1:]) for entry in entries if entry.parts[1:]]
        if not inside or _MOODLE.fullmatch(entries[0].parts[0]):
            break
        entries = inside
    return entries


def _owner(entry: Entry, canvas: bool) -> Student | None:
    top = entry.parts[0]
    if found := _MOODLE.fullmatch(top):
        return Student.on("moodle", found["name"], found["id"])
    if canvas and (found := _CANVAS.fullmatch(top)):
        return Student.on("canvas", found["name"] or "", found["id"])
    if len(entry.parts) > 1 or not entry.open:
        return Student(top)
    if NOTEBOOK_SUFFIX.search(top):
        return Student(NOTEBOOK_SUFFIX.sub("", top))
    file = PurePosixPath(top)
    return None if file.suffix.lower() in _MARKERS_OWN_FILES else Student(file.stem)
