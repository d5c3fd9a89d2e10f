"""What an output folder remembers between runs, in its `private` subfolder."""

import re
import secrets
import shutil
from pathlib import Path

from lecture_utils.teaching.autograder import given_cells
from lecture_utils.teaching.autograder.results import Autograded
from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.exercises import Exercise
from lecture_utils.teaching.grading import DEFAULT_CELL_TIMEOUT
from lecture_utils.teaching.grading.storage import fingerprint, read_json, write_json
from lecture_utils.teaching.lms.intake import Student
from lecture_utils.teaching.spreadsheets import comparable

# Covers every file in the subfolder.
FORMAT = 1

_MAX_STEM_BYTES = 100  # Windows allows 260 characters for the whole path.
_NOT_IN_A_FILE_NAME = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^\.|^(?i:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)'
)


def new_seed() -> int:
    """A seed that no student can guess."""
    return secrets.randbits(63)


class Record:
    """The exercise's editions, seed and time limit, everyone seen so far, and their results."""

    def __init__(self, out: Path, exercise: Exercise, cell_timeout: float | None) -> None:
        self.folder = out / "private"
        self._path = self.folder / "record.json"
        self._data = read_json(self._path) or {
            "format": FORMAT,
            "exercise": exercise.name,
            "title": exercise.title,
            "seed": new_seed(),
            "cell_timeout": DEFAULT_CELL_TIMEOUT,
            "students": {},
            "given": [],
        }
        if self._data["format"] > FORMAT:
            raise CourseError(f"{out} was written by a later release. Upgrade lecture-utils.")
        if (self._data["exercise"], self._data["title"]) != (exercise.name, exercise.title):
            raise CourseError(
                f'{out} holds the marks for {self._data["exercise"]} ("{self._data["title"]}"), '
                f'not {exercise.name} ("{exercise.title}"). Give each exercise its own --out. '
                f"If you only renamed the exercise, rename it in {self._path} too."
            )
        self.seed: int = self._data["seed"]
        # Or leaving the option off a later run would take points from slow notebooks.
        self.cell_timeout = self._data["cell_timeout"] = cell_timeout or self._data["cell_timeout"]
        # Students work in the edition that they were given, however the solution changes later.
        self.given = list(dict.fromkeys([*self._data["given"], *given_cells(exercise)]))
        self._data["given"] = self.given
        self.students: dict[str, dict[str, str]] = self._data["students"]
        self._names = {
            facts[key]: name
            for name, facts in self.students.items()
            for key in facts.keys() & {"lms_id", "also_called"}
        }
        self._awaited = {
            comparable(name): name
            for name, facts in self.students.items()
            if not facts.keys() & {"lms_id", "also_called", "last_handed_in"}
        }

    def enrol(self, student: Student) -> str:
        """Remember a student, and give the name that they had when first seen."""
        name = self.name_of(student)
        if student.lms_id:
            self._names[student.lms_id] = name
            self.students.setdefault(name, {})["lms_id"] = student.lms_id
        elif name not in self.students and comparable(name) in self._awaited:
            # Late work, named a little differently from the class list.
            name = self._names[student.name] = self._awaited.pop(comparable(name))
            self.students[name]["also_called"] = student.name
        self.students.setdefault(name, {})
        return name

    def name_of(self, student: Student) -> str:
        """The name under which this student is enrolled, if they are."""
        return self._names.get(student.lms_id or student.name, student.name)

    def file_stems(self) -> dict[str, str]:
        """Each student's name as a file name that is theirs alone, on any system."""
        stems, taken = {}, set()
        for name in self.students:
            stem = _NOT_IN_A_FILE_NAME.sub("_", name)
            stem = stem.encode(errors="replace")[:_MAX_STEM_BYTES].decode(errors="ignore")
            if stem != name or stem.casefold() in taken:
                stem += f"-{fingerprint(name)[:8]}"
            taken.add(stem.casefold())
            stems[name] = stem
        return stems

    def save(self) -> None:
        """Write the record where only the marker can read it."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_json(self._path, self._data)

    def result(self, key: str) -> Autograded | None:
        """The result stored under this key, if any."""
        stored = read_json(self.folder / "results" / f"{key}.json")
        return None if stored is None else Autograded.from_dict(stored)

    def store_result(self, key: str, result: Autograded) -> None:
        """Keep a result at once, so that an interrupted run resumes where it stopped."""
        write_json(self.folder / "results" / f"{key}.json", result.to_dict())

    def forget_results(self) -> None:
        """Make every notebook run again. The seed and the marks stay."""
        if (self.folder / "results").exists():
            shutil.rmtree(self.folder / "results")
