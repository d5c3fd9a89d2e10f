"""Build the zip that students get: the notebooks, the package that they import, and a README."""

from pathlib import Path
from urllib.parse import quote

from nbformat.v4 import new_markdown_cell

from lecture_utils.paths import EXERCISES
from lecture_utils.teaching.delivery.start import CONTENTS, exercise_data, student_notebooks
from lecture_utils.teaching.delivery.wheel import build_wheel
from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.exercises.rehearsal import rehearsed_edition
from lecture_utils.teaching.exercises.solution import Exercise, load_exercise
from lecture_utils.teaching.files import require_room_for_zip, write_file, zip_bytes
from lecture_utils.teaching.notebooks import notebook_bytes

FOLDER = "evaluating-classifiers"

_COMMAND = "course release"
_README = """\
# Evaluating Classifiers

You need Python 3.11 or later, and the internet while you install. Unzip this folder, and open a
terminal in it.

On macOS or Linux:

    python3 -m venv .venv
    .venv/bin/python -m pip install {wheel}
    .venv/bin/course start .

On Windows:

    py -m venv .venv
    .venv\\Scripts\\python -m pip install {wheel}
    .venv\\Scripts\\course start .

The last line opens the course in JupyterLab, and is the only one that you need next time. Read each
lecture, then work its exercise. To hand one in, save it and upload its file from `exercises`.
"""


def build_release(out: Path, solutions: list[Path]) -> None:
    """Write the zip. Each of `solutions` adds its edition, in place of one of the same name."""
    require_room_for_zip(out, _COMMAND)
    exercises = [load_exercise(path) for path in solutions]
    notebooks = {place.as_posix(): notebook for place, notebook in student_notebooks()}
    if exercises:
        links = [f"- [{each.title}]({quote(_place(each.path.name))})" for each in exercises]
        listing = "\n".join(["## From your instructor", "", *links])
        notebooks[CONTENTS].cells.append(new_markdown_cell(listing, id="from-your-instructor"))

    own_files = _own_files(exercises)
    wheel_name, wheel = build_wheel(own_files)  # So that `course start` can replace them too.
    files = {"README.md": _README.format(wheel=wheel_name).encode(), wheel_name: wheel}
    files |= {place: notebook_bytes(notebook) for place, notebook in notebooks.items()}
    files |= {place.as_posix(): content for place, content in exercise_data()}
    files = {f"{FOLDER}/{place}": content for place, content in (files | own_files).items()}
    write_file(out, zip_bytes(files, command=_COMMAND))


def _own_files(exercises: list[Exercise]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for exercise in exercises:
        edition = notebook_bytes(rehearsed_edition(exercise))
        for name, content in {exercise.path.name: edition, **exercise.read_files()}.items():
            if files.setdefault(_place(name), content) != content:
                raise CourseError(f"Two of your exercises need different files called {name}.")
    return files


def _place(name: str) -> str:
    return f"{EXERCISES.name}/{name}"
