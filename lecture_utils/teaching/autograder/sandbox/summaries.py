"""Summarise a variable, so that the grader can tell whether it still holds what was given."""

import hashlib
import inspect
from typing import Any

import numpy as np
import pandas as pd


def summary_of(value: Any) -> list[str]:
    """A hash of each column, whatever the container. A model or the like gives only its type.

    >>> summary_of([1, 0]) == summary_of(pd.Series([True, False])) != summary_of([0, 1])
    True
    """
    if isinstance(value, pd.DataFrame):
        return [f"{name}: {_hashed(column)}" for name, column in value.items()]
    if isinstance(value, np.ndarray | np.generic | pd.Series | list | tuple | range | int | float):
        return [_hashed(value)]
    return ["code" if callable(value) or inspect.ismodule(value) else type(value).__name__]


def _hashed(values: Any) -> str:
    try:
        numbers = np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return f"{np.asarray(values, dtype=object).shape} values"
    return hashlib.sha256(numbers.tobytes()).hexdigest()[:16]
