"""Runs the lecture that a test module is named after, so that its claims can be checked."""

import pytest

from lecture_utils.paths import LECTURES
from tests.lectures.lecture import Lecture


@pytest.fixture(scope="module")
def finished_lecture(request):
    return Lecture(LECTURES / f"{request.path.stem.removeprefix('test_')}.ipynb")


@pytest.fixture
def lecture(finished_lecture):
    """What one test quotes must not count in another, or the order of tests would matter."""
    finished_lecture.forget_quotes()
    return finished_lecture
