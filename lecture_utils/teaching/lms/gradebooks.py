"""Canvas's gradebook export and Moodle's grading worksheet, filled in for upload."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.lms.intake import Student
from lecture_utils.teaching.spreadsheets import Row, Table, find_table, parse_number

# Canvas's importer finds these by position.
_CANVAS_IDENTITY = [
    *("Student", "LastName", "FirstName", "ID"),
    *("SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"),
]
_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")
_MOODLE_REQUIRED = ["Identifier", "Grade", "Maximum Grade", "Last modified (grade)"]
_EXCUSED = "EX"


@dataclass(frozen=True)
class Gradebook:
    """An export, cut down to one assignment so that an upload can change no other."""

    table: Table
    column: str
    out_of: float
    rows: dict[Student, Row]

    def fill(self, shares: Mapping[Student, float]) -> None:
        """Enter each finished grade, given as a share of full marks. Other rows are left."""
        for student, share in shares.items():
            if self.rows[student][self.column].upper() != _EXCUSED:
                self.rows[student][self.column] = f"{share * self.out_of:.2f}"


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    """Read either kind of export. `column` names the assignment in Canvas's."""
    if table := find_table(path, _MOODLE_REQUIRED, ["Full name"]):
        return _moodle(table, path)
    if table := find_table(path, ["ID", "Section"], _CANVAS_IDENTITY):
        return _canvas(table, path, column)
    raise CourseError(
        f"{path} is neither a Canvas gradebook (with columns ID and Section) nor a Moodle grading "
        f"worksheet (with {', '.join(_MOODLE_REQUIRED)}). Export Moodle's in English, from an "
        "assignment that is graded in points."
    )


def _canvas(table: Table, path: Path, wanted: str | None) -> Gradebook:
    column = _canvas_column(table, path, wanted)
    identity = [name for name in _CANVAS_IDENTITY if name in table.columns]
    possible = [row for row in table.rows if row[identity[0]].casefold() == "points possible"]
    out_of = _out_of({row[column] for row in possible}, path, f"Points Possible for {column}")
    heading = {identity[0]: "Points Possible", column: possible[0][column]}
    students = []
    for row in table.rows:
        if row["ID"]:
            name = "".join(row.get(part, "") for part in ("Student", "LastName", "FirstName"))
            number = _id(row["ID"], path)
            students.append((Student.on("canvas", re.sub(r"\W", "", name.lower()), number), row))
            row["ID"] = number
    upload = Table([*identity, column], [heading, *(row for _, row in students)])
    return Gradebook(upload, column, out_of, _one_row_each(students, path))


def _canvas_column(table: Table, path: Path, wanted: str | None) -> str:
    assignments = [found for name in table.columns if (found := _CANVAS_ASSIGNMENT.fullmatch(name))]
    matches = [
        found[0]
        for found in assignments
        if wanted is None or wanted.casefold() in map(str.casefold, found.group(0, "title", "id"))
    ]
    if len(matches) != 1:
        listed = "".join(f"\n  {found[0]}" for found in assignments) or " none"
        raise CourseError(f"Name one assignment with --column. {path} has:{listed}")
    return matches[0]


def _moodle(table: Table, path: Path) -> Gradebook:
    rows = [row for row in table.rows if row["Identifier"]]
    out_of = _out_of({row["Maximum Grade"] for row in rows}, path, "Maximum Grade")
    students = []
    for row in rows:
        name = row.get("Full name", "Participant").replace("_", " ")
        number = _id(row["Identifier"].split()[-1], path)
        students.append((Student.on("moodle", name, number), row))
    columns = ["Identifier", "Full name", *_MOODLE_REQUIRED[1:]]
    upload = Table([name for name in columns if name in table.columns], rows)
    return Gradebook(upload, "Grade", out_of, _one_row_each(students, path))


def _id(cell: str, path: Path) -> str:
    if not (found := re.fullmatch(r"0*(\d+)(?:[.,]0{1,2})?", cell)):
        raise CourseError(f'{path} has "{cell}" for a student\'s id. Export it again.')
    return found[1]


def _out_of(cells: set[str], path: Path, label: str) -> float:
    numbers = set(map(parse_number, cells))
    if len(numbers) != 1 or not (out_of := numbers.pop()) or out_of < 0:
        found = ", ".join(sorted(cells)) or "nothing"
        raise CourseError(f"{path} must give one number above 0 as {label}, but has {found}.")
    return out_of


def _one_row_each(students: list[tuple[Student, Row]], path: Path) -> dict[Student, Row]:
    seen = set()
    for student, _ in students:
        if student.lms_id in seen:
            raise CourseError(f"{path} has two rows for {student.name}. Export it again.")
        seen.add(student.lms_id)
    return dict(students)
