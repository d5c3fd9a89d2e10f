"""Parse Python code safely from any thread."""

import ast
from threading import Lock

# Before Python 3.11.8 and 3.12.2, two threads that parse at once can raise a SystemError.
_ONE_AT_A_TIME = Lock()


def parse_code(code: str) -> ast.Module:
    """The code's syntax tree."""
    with _ONE_AT_A_TIME:
        return ast.parse(code)  # noqa: TID251
