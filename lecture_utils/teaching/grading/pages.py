"""The web pages: feedback for each student, the class report and the written answers."""

import os
import re
from collections import Counter
from pathlib import Path
from statistics import median

from jinja2 import Environment, PackageLoader, StrictUndefined

from lecture_utils.teaching.exercises import Exercise
from lecture_utils.teaching.files import write_file
from lecture_utils.teaching.grading import summary
from lecture_utils.teaching.grading.grades import Grade, answer_of, max_score, max_total
from lecture_utils.teaching.grading.markup import render_line, render_message, render_prose
from lecture_utils.teaching.spreadsheets import format_points

_POINTS_IN_HEADING = re.compile(r"\([\d.]+ points?\)")


def write_pages(grades: list[Grade], exercise: Exercise, out: Path, stems: dict[str, str]) -> None:
    """Write every page. Each is one file, with no script and nothing to fetch."""
    templates = _templates(exercise)

    def write(path: Path, template: str, **values: object) -> None:
        page = templates.get_template(template).render(values)
        write_file(path, page.encode(errors="replace"))

    for grade in grades:
        name = os.fsdecode(f"{stems[grade.student]}.html".encode())  # UTF-8 in any locale.
        write(out / "feedback" / name, "feedback.html", grade=grade)
    if exercise.written:
        write(out / "written.html", "written.html", grades=[each for each in grades if each.marks])
    scores = [grade.score for grade in grades if grade.score is not None]
    write(
        out / "report.html",
        "report.html",
        statuses=Counter(grade.status for grade in grades),
        median=median(scores) if scores else None,
        bars=summary.histogram(scores, max_score(exercise)),
        questions=summary.hardest_first(grades, exercise),
        misconceptions=summary.misconceptions(grades),
    )


def _templates(exercise: Exercise) -> Environment:
    templates = Environment(
        loader=PackageLoader("lecture_utils.teaching.grading"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        prose=render_prose,
        below_heading=lambda question: question.prompt.partition("\n")[2],
        message=render_message,
        line=render_line,
        points=format_points,
    )
    templates.globals.update(
        exercise=exercise,
        max_score=max_score(exercise),
        max_total=max_total(exercise),
        answer_of=answer_of,
        headings={
            name: _POINTS_IN_HEADING.sub("", question.prompt.partition("\n")[0]).strip("# ")
            for name, question in (exercise.autograded | exercise.written).items()
        },
    )
    return templates
