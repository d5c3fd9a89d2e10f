"""Turn whatever holds a column of data into a NumPy array, or say why it can't be one."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def aligned_columns(**named: ArrayLike | None) -> dict[str, NDArray[Any]]:
    """One array per argument that was given, with row i of each describing the same case."""
    given = {name: values for name, values in named.items() if values is not None}
    columns = {name: _column(values, name) for name, values in given.items()}
    (first, first_column), *others = columns.items()
    for name, column in others:
        if len(column) != len(first_column):
            raise ValueError(
                f"{first} has {len(first_column):,} rows but {name} has {len(column):,}. "
                + _how_to_align(first, name)
            )
    indexes = {name: values.index for name, values in given.items() if hasattr(values, "iloc")}  # type: ignore[union-attr]
    _require_one_index(indexes)
    if len(first_column) == 0:
        raise ValueError(f"{first} is empty: there are 0 rows to evaluate.")
    return columns


def finite_numbers(column: NDArray[Any], name: str) -> NDArray[Any]:
    """The column as numbers. It keeps its precision, so that no two scores merge."""
    if column.dtype.kind in "OUS":
        column = _numbers_from_objects(column, name)
    if column.dtype.kind == "b":
        return column.astype(np.int64)
    if column.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold ordinary numbers, not {column.dtype}.")
    if column.dtype.kind == "f" and not np.isfinite(column).all():
        raise ValueError(
            f"{name} is missing (NaN) or infinite in {count_of(~np.isfinite(column))}. "
            "Find out why, then fix those rows or drop them from every input."
        )
    return column


def as_precise_as(scores: NDArray[Any], thresholds: Any) -> NDArray[Any]:
    """Round thresholds as the scores were rounded, so that 0.7 flags a float32 score of 0.7."""
    with np.errstate(over="ignore"):
        return np.asarray(thresholds, dtype=scores.dtype if scores.dtype.kind == "f" else None)


def ranks_of_categories(values: Any, name: str) -> Any:
    """Scores such as low < medium < high as 0, 1 and 2. Other scores are left as they are."""
    dtype = getattr(values, "dtype", None)
    if not hasattr(dtype, "categories"):
        return values
    import pandas as pd

    assert isinstance(dtype, pd.CategoricalDtype)
    if not dtype.ordered:
        return values
    # Levels such as "1" to "5" keep their numbers, or a threshold of 4 would mean "5".
    levels = pd.to_numeric(pd.Series(dtype.categories, dtype=object), errors="coerce")
    if levels.isna().any():
        levels = pd.Series(range(len(levels)))
    elif not levels.is_monotonic_increasing:
        raise ValueError(
            f"{name} has categories whose order is not that of their numbers. "
            "Pass its .cat.codes to use the order, or .astype(float) to use the numbers."
        )
    if dtype.categories.dtype.kind in "biuf":
        return values
    scores = np.where(pd.isna(values), np.nan, levels.to_numpy()[pd.Categorical(values).codes])
    return pd.Series(scores, values.index) if isinstance(values, pd.Series) else scores


def checked_weights(column: NDArray[Any] | None) -> NDArray[np.float64] | None:
    """Weights say how many cases each row stands for, so none is negative."""
    if column is None:
        return None
    weights = finite_numbers(column, "weights").astype(np.float64, copy=False)
    if weights.min() < 0:
        raise ValueError(f"weights is negative in {count_of(weights < 0)}. Use 0 or more.")
    if weights.max() == 0:
        raise ValueError(f"All {len(weights):,} weights are zero, so there is nothing to count.")
    return weights


def codes_of(
    column: NDArray[Any], name: str, sort: bool = False
) -> tuple[NDArray[np.intp], list[Any]]:
    """A number from 0 for each row's group or cluster, and the name that each number stands for."""
    import pandas as pd

    codes, names = pd.factorize(column, sort=sort)
    if codes.min() < 0:
        raise ValueError(f"{name} is missing in {count_of(codes < 0)}. Give those a name.")
    return codes, list(pd.Index(names, tupleize_cols=False))


def count_of(rows: NDArray[np.bool_]) -> str:
    """How many rows are marked, for an error message."""
    return f"{np.count_nonzero(rows):,} of {len(rows):,} rows"


def _column(values: Any, name: str) -> NDArray[Any]:
    column = np.asarray(values)
    if isinstance(values, np.ma.MaskedArray):
        column = np.where(np.ma.getmaskarray(values), None, column)  # type: ignore[call-overload]
    elif column.dtype.kind == "U" and not isinstance(values, np.ndarray):
        column = np.asarray(values, dtype=object)  # NumPy would spell a NaN among words as "nan".
    if column.ndim == 0:
        raise TypeError(
            f"{name} must be a list, array or Series with a value per row, "
            f"not a single {type(values).__name__}."
        )
    if column.shape[1:] == (2,):
        raise ValueError(
            f"{name} has two columns, as predict_proba returns. Keep the positive class's: "
            "model.predict_proba(X)[:, 1]."
        )
    if column.shape[1:] not in [(), (1,)]:
        raise ValueError(f"{name} must be one column, but its shape is {column.shape}.")
    return column.reshape(len(column))


def _numbers_from_objects(column: NDArray[Any], name: str) -> NDArray[Any]:
    import pandas as pd

    text = next((value for value in column if isinstance(value, str | bytes)), None)
    if text is not None:
        raise TypeError(
            f"{name} must hold numbers, but it holds text such as {str(text)!r}. "
            "Convert numbers with pd.to_numeric, and make grades an ordered pd.Categorical. "
            "If these are labels, the arguments are swapped: the true labels come first."
        )
    return pd.to_numeric(np.where(pd.isna(column), np.nan, column))


def _require_one_index(indexes: dict[str, Any]) -> None:
    names = list(indexes)
    for name in names[1:]:
        if not indexes[name].equals(indexes[names[0]]):
            raise ValueError(
                f"{names[0]} and {name} have different indexes, so their rows may not match. "
                + _how_to_align(names[0], name)
                + " If they are already in the same order, pass one as .to_numpy()."
            )


def _how_to_align(first: str, second: str) -> str:
    return (
        "A fit may have dropped rows with missing values. "
        f"To align two Series, use {first}.loc[{second}.index]."
    )
