"""Each student's grade: the autograder's result joined with what the marker entered."""

from dataclasses import dataclass, field
from typing import Literal

from lecture_utils.teaching.autograder.results import Autograded
from lecture_utils.teaching.exercises import Exercise
from lecture_utils.teaching.grading.sheets import Mark
from lecture_utils.teaching.spreadsheets import Table, format_points

Status = Literal["graded", "needs_review", "missing"]

_BEFORE_QUESTIONS = ["student", "status", "score", "max_score"]
_AFTER_QUESTIONS = ["total", "max_total", "late", "note"]


@dataclass
class Grade:
    """One student. Without a `result`, they handed in nothing."""

    student: str
    result: Autograded | None = None
    version: str = ""
    late: bool = False
    notes: list[str] = field(default_factory=list)
    override: Mark = field(default_factory=Mark)
    marks: dict[str, Mark] = field(default_factory=dict)

    @property
    def autograded(self) -> float | None:
        """The autograder's points, provisional or not."""
        return self.result.points if self.result else None

    @property
    def status(self) -> Status:
        if self.override.points is not None:
            return "graded"
        if self.result is None:
            return "missing"
        unsettled = self.result.review_reason or self.override.earlier is not None
        return "needs_review" if unsettled else "graded"

    @property
    def score(self) -> float | None:
        """The autograded points that count."""
        if self.override.points is not None:
            return self.override.points
        return self.autograded if self.status == "graded" else None

    @property
    def unmarked(self) -> list[str]:
        return [name for name, mark in self.marks.items() if mark.points is None]

    @property
    def total(self) -> float | None:
        """The score plus the written marks, once all of them are known."""
        if self.score is None or self.unmarked:
            return None
        return self.score + sum(mark.points or 0 for mark in self.marks.values())

    @property
    def is_short_of_time(self) -> bool:
        """Whether the time limit may have cost points, and the marker has not ruled on it."""
        return bool(self.result and self.result.is_short_of_time and self.override.points is None)

    @property
    def note(self) -> str:
        """What the marker should know about this row."""
        notes = list(self.notes)
        if self.override.points is not None:
            notes.append("The score is from overrides.csv.")
        elif self.result and self.result.review_reason:
            notes.append(self.result.review_reason)
        if self.is_short_of_time:
            notes.append("A cell ran out of time.")
        if self.result and self.override.earlier is not None:
            notes.append(
                f"The work or its result has changed since you gave {self.override.earlier:g} in "
                "overrides.csv. Enter a new mark there, or empty the old one."
            )
        if self.status == "graded" and self.unmarked:
            notes.append(f"Still to mark: {', '.join(self.unmarked)}.")
        return " ".join(notes)


def max_score(exercise: Exercise) -> float:
    """The points for the autograded questions."""
    return sum(question.points for question in exercise.autograded.values())


def max_total(exercise: Exercise) -> float:
    """The points for the whole exercise."""
    return max_score(exercise) + sum(question.points for question in exercise.written.values())


def answer_of(grade: Grade, question: str) -> str:
    """The student's written answer, or nothing."""
    return grade.result.written_text(question).strip() if grade.result else ""


def grade_table(grades: list[Grade], exercise: Exercise) -> Table:
    """grades.csv. What is not known is empty, never 0."""
    rows = []
    for grade in grades:
        questions = grade.result.questions if grade.result else {}
        points = {
            "score": grade.score,
            "max_score": max_score(exercise),
            **{name: question.points for name, question in questions.items()},
            **{name: mark.points for name, mark in grade.marks.items()},
            "total": grade.total,
            "max_total": max_total(exercise),
        }
        rows.append(
            {name: format_points(value) for name, value in points.items()}
            | {"student": grade.student, "status": grade.status, "note": grade.note}
            | {"late": "late" if grade.late else ""}
        )
    return Table(
        [*_BEFORE_QUESTIONS, *exercise.autograded, *exercise.written, *_AFTER_QUESTIONS], rows
    )
