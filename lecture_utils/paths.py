"""Where the course's data, notebooks and docs are, in a checkout or an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "_course"

COURSE_ROOT = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parent
DATA = COURSE_ROOT / "data"
DOCS = COURSE_ROOT / "docs"
LECTURES = COURSE_ROOT / "notebooks" / "lectures"
EXERCISES = COURSE_ROOT / "notebooks" / "exercises"
SOLUTIONS = COURSE_ROOT / "notebooks" / "solutions"  # Only a checkout has these.
