"""Run a solution notebook as the lectures' tests run a lecture, and hold its prose to the run."""

import re

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from tests.lectures.lecture import Lecture
from tests.lectures.prose_numbers import unexplained

POINTS = re.compile(r"\*\*([\d.]+) points?:\*\*")


class Solution(Lecture):
    """A solution after its last cell. Its `%%question` cells are not run: their hints are prose."""

    def __init__(self, exercise, scratch):
        hints = {
            question.position: new_markdown_cell("\n".join(w.hint for w in question.cell.wrong))
            for question in exercise.autograded.values()
        }
        cells = [
            hints.get(position, cell)
            for position, cell in enumerate(exercise.notebook.cells)
            if not cell.source.startswith("%load_ext")
        ]
        nbformat.write(new_notebook(cells=cells), scratch / exercise.path.name)
        super().__init__(scratch / exercise.path.name)
        self._written = exercise.written.values()

    def unquoted_numbers(self):
        """The numbers in model answers and rubrics that are in neither `says` nor the prompt."""
        unquoted = []
        for question in self._written:
            answer = self.without_quotes(POINTS.sub("", question.rubric))
            unquoted += unexplained(answer, question.prompt)
        return unquoted
