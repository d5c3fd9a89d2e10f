"""The prevalence explorer: the same classifier, as positives get rare."""

from collections.abc import Hashable, Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from lecture_utils.explorers import stills, tables
from lecture_utils.explorers.explorer import Explorer
from lecture_utils.explorers.tables import Table
from lecture_utils.metrics.confusion import confusion_at
from lecture_utils.metrics.rates import Rates
from lecture_utils.plots.style import CLASS_NAMES, OUTCOMES

_CASES = 1000
_PERCENTS = [0.1, 0.2, 0.3, 0.5, 1, 2, 3, 4, 5, 7.5, 10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90]
_ICON_ORDER = ("tp", "fp", "fn", "tn")
_ICONS_PER_LINE = 50


def prevalence(
    y_true: ArrayLike,
    y_score: ArrayLike,
    threshold: float,
    *,
    pos_label: Hashable = None,
    names: Sequence[str] = CLASS_NAMES,
    rates: Sequence[str] = ("precision", "accuracy", "recall", "fpr"),
) -> Explorer:
    """Keep a classifier's recall and FPR, change the base rate, and see what 1,000 cases become.

    It starts at the data's own base rate.

    >>> prevalence([1, 0, 0, 0], [0.6, 0.2, 0.7, 0.1], 0.5)
    Prevalence explorer: negative and positive, starting at a base rate of 25.0%
    """
    seen = confusion_at(y_true, y_score, threshold, pos_label=pos_label)
    tables.require_both_classes(seen.positives, seen.negatives)
    own = f"{seen.base_rate:.1%}" if 0.001 <= seen.base_rate < 0.999 else f"{seen.base_rate:.4%}"
    stops = {f"{percent / 100:.1%}": percent / 100 for percent in _PERCENTS} | {own: seen.base_rate}
    text = sorted(stops, key=stops.__getitem__)

    positives = _CASES * np.array([stops[label] for label in text])
    negatives = _CASES - positives
    expected = Rates(
        tp=positives * seen.recall,
        fn=positives * seen.fnr,
        fp=negatives * seen.fpr,
        tn=negatives * seen.specificity,
    )
    # Rounding the running total keeps the icons at exactly 1,000.
    reached = np.cumsum([getattr(expected, name) for name in _ICON_ORDER], axis=0).round()
    icons = np.diff(reached, axis=0, prepend=0).astype(int).tolist()
    names = tables.class_names(names)
    table = {
        "names": names,
        "stops": {"text": text, "start": text.index(own)},
        "icons": dict(zip(_ICON_ORDER, icons, strict=True)),
        "cases": f"{_CASES:,}",
        "per_line": _ICONS_PER_LINE,
        "counts": tables.count_columns(expected, ",.1f"),
        "rates": tables.rate_columns(expected, rates),
    }
    summary = f"Prevalence explorer: {' and '.join(names)}, starting at a base rate of {own}"
    return Explorer("prevalence", summary, table, _draw_still)


def _draw_still(figure: Figure, table: Table) -> None:
    row = table["stops"]["start"]
    crowd, numbers = stills.side_by_side(figure, 5, 2)
    ax, drawn = crowd.subplots(), 0
    for name, column in table["icons"].items():
        line, place = np.divmod(drawn + np.arange(column[row]), _ICONS_PER_LINE)
        look = OUTCOMES[name]
        ax.plot(place, -line, look.marker, color=look.colour, markersize=5, label=name.upper())
        drawn += column[row]
    ax.set_title(f"{_CASES:,} cases at a base rate of {table['stops']['text'][row]}")
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0.03), ncols=4, frameon=False)
    ax.set_axis_off()
    stills.draw_readings(numbers, stills.readings(table["counts"], table["rates"], row))
