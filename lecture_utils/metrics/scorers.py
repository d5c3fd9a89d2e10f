"""Notice when a scikit-learn scorer hands a metric the scores of the wrong class.

scikit-learn picks the column of `predict_proba` by the `pos_label` given to `make_scorer`. It
cannot see one inside a user's function, and it reuses one scorer's column for the next. Scores do
not say whose they are, so we ask the model, which we find among the variables of the scorer's call.
"""

import inspect
from typing import Any

import numpy as np
from numpy.typing import NDArray

_ROWS_ASKED = 50
_NEEDED = {"estimator", "response_method", "X", "y_true", "y_pred"}


def require_the_positive_column(scores: NDArray[Any], truth: NDArray[np.bool_]) -> None:
    """Refuse a scorer's scores if they are for the class that `truth` counts as negative."""
    call = _calling_scorer()
    classes = np.asarray(getattr(call.get("estimator"), "classes_", [])).tolist()
    if len(classes) != 2 or call["response_method"].__name__ == "predict":
        return
    if not _rank_alike(scores, np.ravel(call["y_pred"])):  # The user has turned them round.
        return
    from sklearn.utils import _safe_indexing  # Public, whatever its name suggests.

    try:
        first_rows = _safe_indexing(call["X"], slice(_ROWS_ASKED))
    except (TypeError, KeyError, NotImplementedError):  # Some sparse matrices cannot be cut.
        first_rows = call["X"]
    output = np.asarray(call["response_method"](first_rows))[:_ROWS_ASKED]
    columns = output.T if output.ndim == 2 else [-output, output]
    given = np.ravel(call["y_pred"])[:_ROWS_ASKED]
    matches = [np.allclose(given, column) for column in columns]
    if matches not in ([True, False], [False, True]):
        return
    picked, other = classes if matches[0] else classes[::-1]
    if np.array_equal(truth, np.ravel(call["y_true"]) == other):
        raise ValueError(
            f"scikit-learn passed the scores for {picked!r}, but {other!r} is the positive class. "
            f"Give pos_label={other!r} to make_scorer itself, for every scorer that you use "
            f"together. Or fit the model to y == {other!r}, and use no pos_label."
        )


def _rank_alike(scores: NDArray[Any], originals: NDArray[Any]) -> bool:
    """Whether the scores are the originals, perhaps rounded or on another scale."""
    if len(scores) != len(originals):
        return False
    in_order = scores[originals.argsort()]
    return bool(np.all(in_order[1:] >= in_order[:-1]) and in_order[-1] > in_order[0])


def _calling_scorer() -> dict[str, Any]:
    """The variables of the scorer that is calling us, or nothing if none is."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_globals.get("__name__") == "sklearn.metrics._scorer":
            call = dict(frame.f_locals)
            return call if call.keys() >= _NEEDED else {}
    return {}
