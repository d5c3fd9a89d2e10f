from tests.gradebook.marker import marker  # noqa: F401
