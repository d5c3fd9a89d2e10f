"""What holds for every notebook in notebooks/solutions. Pick one with `-k NN_topic`."""

import json
import re
from dataclasses import asdict

import pytest

from lecture_utils.checks.checker import unseal
from lecture_utils.checks.judge import NOT_ATTEMPTED
from lecture_utils.teaching.autograder import autograde
from lecture_utils.teaching.exercises import load_exercise
from lecture_utils.teaching.exercises.answer_keys import public_keys
from lecture_utils.teaching.exercises.edition import edition_path, student_edition
from lecture_utils.teaching.exercises.solution import SOLUTION_BLOCK, is_solution
from lecture_utils.teaching.notebooks import notebook_bytes, read_notebook
from tests.support import ROOT

SOLUTIONS = sorted((ROOT / "notebooks" / "solutions").glob("*.ipynb"))


@pytest.fixture(scope="module", params=SOLUTIONS, ids=lambda path: path.stem)
def exercise(request):
    return load_exercise(request.param)


@pytest.fixture(scope="module")
def edition(exercise):
    return read_notebook(edition_path(exercise.path))


@pytest.fixture(scope="module")
def graded(confinement, exercise):
    notebooks = {"solution": exercise.path, "untouched": edition_path(exercise.path)}
    readers = [(key, path.read_bytes) for key, path in notebooks.items()]
    return dict(autograde(exercise, readers, seed=1, cell_timeout=300, jobs=2, sandbox=True))


def test_every_edition_has_a_solution():
    editions = sorted((ROOT / "notebooks" / "exercises").glob("*.ipynb"))
    assert [path.name for path in editions] == [path.name for path in SOLUTIONS]


def test_declared_answers_get_their_verdicts_and_the_edition_is_current(exercise):
    keys = public_keys(exercise)  # Refuses unless each WRONG gets its hint and each RIGHT passes.
    generated = notebook_bytes(student_edition(exercise, keys))
    assert generated == edition_path(exercise.path).read_bytes(), "Run `course refresh`."


def test_each_question_knows_two_misconceptions_and_another_right_answer(exercise):
    for name, question in exercise.autograded.items():
        assert len({wrong.hint for wrong in question.cell.wrong}) >= 2, name
        assert question.cell.right, name


def test_the_solution_earns_every_point(exercise, graded):
    result = graded["solution"]
    assert "solution notebook" in result.review_reason
    earned = {name: (q.points, q.message) for name, q in result.questions.items()}
    assert earned == {name: (q.points, "Right.") for name, q in exercise.autograded.items()}


def test_the_untouched_edition_earns_nothing(exercise, graded):
    result = graded["untouched"]
    assert result.review_reason is None
    earned = {name: (q.points, q.message) for name, q in result.questions.items()}
    assert earned == dict.fromkeys(exercise.autograded, (0, NOT_ATTEMPTED))
    assert result.written == {name: [] for name in exercise.written}


def test_the_edition_leaks_nothing(exercise, edition):
    text = "\n".join(cell.source for cell in edition.cells)
    keys = unseal(re.search(r'"([A-Za-z0-9+/=]{60,})"', text)[1])
    assert not is_solution(edition)
    assert not any(cell.get("outputs") for cell in edition.cells)
    for key in keys.values():
        assert all(call.startswith("example") for call in key.probe.calls)

    everything = text + json.dumps([asdict(key) for key in keys.values()])
    for cell in exercise.notebook.cells:
        for _, block in SOLUTION_BLOCK.findall(cell.source):
            secret = block.strip()
            assert len(secret) < 12 or secret not in everything
    for question in exercise.written.values():
        assert not [line for line in question.rubric.splitlines() if line[40:] and line in text]
