"""The grader reads students' code from several threads at once."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from lecture_utils.checks.syntax import parse_code


@pytest.fixture
def threads_switch_at_each_collection():
    def give_way(phase, info):
        time.sleep(0.001)

    gc.callbacks.append(give_way)
    yield
    gc.callbacks.remove(give_way)


def test_threads_may_parse_at_once(threads_switch_at_each_collection):
    def statements_found(depth):
        return statements_found(depth - 1) if depth else len(parse_code("x = f(1)\n" * 500).body)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(statements_found, range(8))) == [500] * 8
