"""Give a student their own copy of the course, and open it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from lecture_utils.paths import DOCS, EXERCISES, LECTURES
from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.files import visible_files, write_file
from lecture_utils.teaching.notebooks import (
    KERNEL_METADATA,
    read_notebook,
    slide_type,
    title,
    write_if_changed,
)

CONTENTS = "contents.ipynb"

_REFERENCE_PAGES = ("glossary", "which-metric")

_WELCOME = """\
# Evaluating Classifiers

A classifier says yes or no: spam, fraud, cancer. This course is about how to tell whether to
believe it. You need pandas, and to have met linear and logistic regression.

Take the lectures in order, and allow an hour for each and another for its exercise. Run a cell with
**Shift+Enter**. At each **check-in**, commit to an answer before you unfold ours or run the next
cell: a wrong guess teaches you more than a right one that you only read.

Keep two pages to hand: the [glossary](reference/glossary.ipynb) and
[which metric when](reference/which-metric.ipynb).

These copies are yours to change. To get a fresh one, rename yours and run `course start` again.
"""


def default_folder() -> Path:
    """Inside a student's copy, a second one would open with all their work missing."""
    is_a_copy = Path(CONTENTS).is_file() and Path(EXERCISES.name).is_dir()
    return Path("." if is_a_copy else "my-course")


def student_notebooks() -> Iterator[tuple[Path, NotebookNode]]:
    """Every notebook that a student gets, with its place in their folder."""
    yield Path(CONTENTS), _contents_page()
    for folder in (LECTURES, EXERCISES):
        for path in sorted(folder.glob("*.ipynb")):
            yield Path(folder.name, path.name), _unworked(read_notebook(path))
    for name in _REFERENCE_PAGES:
        yield Path("reference", f"{name}.ipynb"), _reference_page(name)


def exercise_data() -> Iterator[tuple[Path, bytes]]:
    """The data files that `course refresh` has put beside the exercises, with their places."""
    for path in visible_files(EXERCISES):
        if path.suffix != ".ipynb":
            yield path.relative_to(EXERCISES.parent), path.read_bytes()


def add_missing_notebooks(folder: Path) -> list[Path]:
    """Copy in the notebooks that the folder lacks, with their data. Nothing is overwritten."""
    added = {}
    for place, notebook in student_notebooks():
        if not (folder / place).exists():
            write_if_changed(notebook, folder / place)
            added[place] = title(notebook)
    for place, content in exercise_data():
        if not (folder / place).exists():
            write_file(folder / place, content)
    _add_to_contents(folder / CONTENTS, added)
    return list(added)


def open_jupyterlab(folder: Path, jupyter_arguments: list[str]) -> None:
    """Serve the folder until interrupted. Jupyter's defaults are localhost and a token."""
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    defaults = [f"--LabApp.default_url=/lab/tree/{CONTENTS}", "--allow-root"]
    LabApp.launch_instance([*defaults, *jupyter_arguments])


def _add_to_contents(path: Path, titles: dict[Path, str]) -> None:
    """Link to new notebooks from a cell at the end, since the student may have edited the rest."""
    try:
        page = read_notebook(path)
    except CourseError:
        return
    text = "".join(cell.source for cell in page.cells)
    links = [
        f"- [{heading}]({quote(place.as_posix())})"
        for place, heading in titles.items()
        if place.name != CONTENTS and quote(place.as_posix()) not in text
    ]
    if links:
        page.cells.append(new_markdown_cell("\n".join(["## Added since", "", *links])))
        write_if_changed(page, path)


def _unworked(notebook: NotebookNode) -> NotebookNode:
    """Drop speaker notes, and outputs too, so that the student predicts before they see."""
    notebook.cells = [cell for cell in notebook.cells if slide_type(cell) != "notes"]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def _reference_page(name: str) -> NotebookNode:
    """A page of the docs as a notebook, since JupyterLab opens Markdown files as source."""
    text = (DOCS / f"{name}.md").read_text(encoding="utf-8").replace("../notebooks/", "../")
    for page in _REFERENCE_PAGES:
        text = text.replace(f"]({page}.md", f"]({page}.ipynb")
    for heading in re.findall("^## (.+)", text, re.MULTILINE):
        anchor = heading.replace(" ", "-")  # JupyterLab's anchors keep their capitals.
        text = text.replace(f"](#{anchor.lower()})", f"](#{anchor})")
    return new_notebook(cells=[new_markdown_cell(text, id=name)], metadata=KERNEL_METADATA)


def _contents_page() -> NotebookNode:
    rows = ["| Lecture | Practice |", "|:--|:--|"]
    names = {path.name for folder in (LECTURES, EXERCISES) for path in folder.glob("*.ipynb")}
    for name in sorted(names):
        if (LECTURES / name).exists():
            topic = f"[{title(read_notebook(LECTURES / name))}](lectures/{quote(name)})"
        else:
            topic = title(read_notebook(EXERCISES / name))
        label = f"Exercise {int(name[:2])}" if name[:2].isdecimal() else "Exercise"
        practice = f"[{label}](exercises/{quote(name)})" if (EXERCISES / name).exists() else ""
        rows.append(f"| {topic} | {practice} |")
    page = new_markdown_cell(_WELCOME + "\n" + "\n".join(rows), id="contents")
    return new_notebook(cells=[page], metadata=KERNEL_METADATA)
