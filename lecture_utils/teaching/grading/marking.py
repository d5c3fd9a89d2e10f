"""What the marker is asked for: a row for each score to override, and each answer to mark."""

from pathlib import Path

from lecture_utils.teaching.exercises import Exercise
from lecture_utils.teaching.grading.grades import Grade, answer_of, max_score
from lecture_utils.teaching.grading.sheets import Sheet
from lecture_utils.teaching.spreadsheets import Row, format_points

_MARKS_COLUMNS = ["question", "student", "answer", "mark", "out_of", "comment", "note", "rubric"]
_OVERRIDES_COLUMNS = ["student", "autograded", "mark", "out_of", "comment", "reason", "note"]
_MAX_ANSWER_IN_A_CELL = 5000


def join_marks(grades: list[Grade], exercise: Exercise, out: Path, private: Path) -> list[str]:
    """Read the marker's two sheets into the grades, bring them up to date, and return notices."""
    overrides = Sheet(out / "overrides.csv", [*_OVERRIDES_COLUMNS, "ref"], private)
    marks = Sheet(out / "marks.csv", [*_MARKS_COLUMNS, "ref"], private)
    for grade in sorted(
        grades, key=lambda each: ("needs_review", "missing", "graded").index(each.status)
    ):
        work = [grade.version, format_points(grade.autograded)]
        grade.override = overrides.ask(_override_row(grade, exercise), work)
    for name, question in exercise.written.items():
        answers = [(answer_of(grade, name), grade) for grade in grades if grade.status != "missing"]
        for answer, grade in sorted(answers, key=lambda pair: not pair[0]):
            shown = {
                "question": name,
                "student": grade.student,
                "answer": _shortened(answer) or _why_no_answer(grade),
                "out_of": format_points(question.points),
                "rubric": " ".join(question.rubric.split()),  # Line breaks would make rows tall.
            }
            # With no answer found, the marker judged the whole file.
            grade.marks[name] = marks.ask(shown, answer.split() or grade.version)
    overrides.save()
    marks.save()
    return overrides.notices + marks.notices


def _override_row(grade: Grade, exercise: Exercise) -> Row:
    out_of = format_points(max_score(exercise))
    return {
        "question": "score",
        "student": grade.student,
        "autograded": "" if grade.autograded is None else f"{grade.autograded:g} of {out_of}",
        "out_of": out_of,
        "reason": (grade.result.review_reason or "") if grade.result else "Nothing handed in.",
    }


def _why_no_answer(grade: Grade) -> str:
    was_read = grade.result and grade.result.written
    return "(no answer found)" if was_read else "(not read: look at what they handed in)"


def _shortened(answer: str) -> str:
    if len(answer) <= _MAX_ANSWER_IN_A_CELL:
        return answer
    return answer[:_MAX_ANSWER_IN_A_CELL] + " [continues in written.html]"
