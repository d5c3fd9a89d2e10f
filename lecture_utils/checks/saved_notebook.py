"""Find the notebook that `check()` is running in. A kernel sees no Markdown, but its file does."""

import json
import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The grader looks for these in worked notebooks too, so they must never change.
ANSWER_LABEL = "**Your answer to question {number}:**"
ANSWER_PLACEHOLDER = "*Double-click here, and replace this line with your answer.*"

_LABEL = re.compile(r"[\s#*_]*Your answer to question (\d+[a-z]?)\b[*_:]*", re.IGNORECASE)


@dataclass(frozen=True)
class SavedNotebook:
    """The text of each written question's answer cell. On Colab there is no `path`."""

    path: Path | None
    answers: dict[str, str]


def find_notebook(variables: dict[str, Any], exercise: str) -> SavedNotebook | None:
    """This copy of the exercise as last saved, or None if we cannot be sure which it is."""
    if colab := sys.modules.get("google.colab._message"):
        with suppress(colab.MessageError):
            if reply := colab.blocking_request("get_ipynb", timeout_sec=10):
                return SavedNotebook(None, written_answers(reply["ipynb"]["cells"]))
        return None
    copies = {
        path: cells for path in Path.cwd().glob("*.ipynb") if (cells := _read(path, exercise))
    }
    # VS Code and Jupyter each say which file they opened. It may have been renamed since.
    opened = variables.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")
    opened = variables.get("__session__") or opened
    found = [path for path in copies if path.name == Path(opened).name] or list(copies)
    return SavedNotebook(found[0], written_answers(copies[found[0]])) if len(found) == 1 else None


def _read(path: Path, exercise: str) -> list[Any]:
    """A notebook's cells, if it is a copy of the exercise."""
    set_up = re.compile(rf"""Checker\(\s*globals\(\),\s*["']{re.escape(exercise)}["']""")
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return cells if any(set_up.search("".join(cell["source"])) for cell in cells) else []
    except (OSError, ValueError, LookupError, TypeError):
        return []


def written_answers(cells: list[Any]) -> dict[str, str]:
    """What is typed in each written question's answer cell, by the question's name."""
    answers: dict[str, str] = {}
    for cell in cells:
        text = "".join(cell["source"])
        if label := _LABEL.match(text):
            name, text = f"q{label[1]}", text[label.end() :]
        elif str(cell.get("id")).startswith("answer-"):
            name = cell["id"].removeprefix("answer-")
        else:
            continue
        typed = text.replace(ANSWER_PLACEHOLDER.strip("*"), "").strip("* \t\r\n")
        answers[name] = answers.get(name, "") + typed
    return answers
