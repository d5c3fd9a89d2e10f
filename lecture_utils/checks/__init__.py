"""What a student's `check()` runs, and what a solution notebook declares its questions with.

An answer is read as plain data (`observe`), cut into parts (`parts`) and compared with one-way
fingerprints (`fingerprints`) to reach a verdict (`judge`). The grader takes the same steps. In work
for credit there are no fingerprints, and `check()` tests only the answer's form (`forms`).
"""

from typing import TYPE_CHECKING

from lecture_utils.checks.checker import Checker

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = ["Checker"]


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """Give a solution notebook the `%%question` cell."""
    from lecture_utils.checks.authoring import register_question_magic

    register_question_magic(shell)
