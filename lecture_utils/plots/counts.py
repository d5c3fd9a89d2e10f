"""Pictures of one confusion matrix."""

from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from lecture_utils.metrics.confusion import Confusion
from lecture_utils.metrics.rates import ratio
from lecture_utils.plots import style

_LAYOUT = (("tn", "fp"), ("fn", "tp"))
_SUM_ALONG = {"row": 1, "column": 0, "total": None}
_FRAME_SHAPE = {"row": (1, 2), "column": (2, 1), "total": (2, 2)}
_MEMBERS = {"positives": ("fn", "tp"), "negatives": ("fp", "tn"), "flagged": ("tp", "fp")}
_MAX_ICONS = 5000


def confusion_heatmap(
    confusion: Confusion,
    *,
    names: tuple[str, str] = style.CLASS_NAMES,
    normalize: Literal["row", "column", "total"] | None = None,
    title: str = "Confusion matrix",
    ax: Axes | None = None,
) -> Axes:
    """The four cells, each named and in its own colour, and darker the more it holds.

    With `normalize`, each cell also shows its fraction, and a frame holds the cells that make 100%.
    """
    if normalize and normalize not in _SUM_ALONG:
        raise ValueError(f"normalize must be one of {list(_SUM_ALONG)}, not {normalize!r}.")
    counts = np.array([list(_counts(confusion, row).values()) for row in _LAYOUT])
    # Weights may sum to 1, and whole numbers would then show four zeros.
    count_form = ",.0f" if counts.sum() >= 100 else ".3g"
    totals = counts.sum(axis=_SUM_ALONG[normalize or "total"], keepdims=True) + np.zeros((2, 2))
    values, form = (ratio(counts, totals), ".1%") if normalize else (counts, count_form)
    depth = np.sqrt(np.nan_to_num(ratio(values, np.nanmax(values, initial=0))))
    ax = style.new_axes(ax)
    for (row, column), value in np.ndenumerate(values):
        outcome = style.OUTCOMES[_LAYOUT[row][column]]
        fill = to_rgba(outcome.colour, 0.12 + 0.48 * depth[row, column])
        ax.add_patch(Rectangle((column - 0.45, row - 0.41), 0.9, 0.82, fc=fill))
        text = "undefined" if np.isnan(value) else format(value, form)
        ax.text(column, row - 0.17, text, ha="center", va="center", size="xx-large", weight="bold")
        caption = outcome.label
        if normalize:
            caption += f"\n{counts[row, column]:{count_form}} of {totals[row, column]:{count_form}}"
        ax.text(column, row + 0.17, caption, ha="center", va="center")
    if normalize:
        height, width = _FRAME_SHAPE[normalize]
        for row, column in np.ndindex(2 // height, 2 // width):
            corner = (column - 0.47, row - 0.45)
            size = (width - 0.06, height - 0.1)
            ax.add_patch(Rectangle(corner, *size, fill=False, ec=style.INK, linewidth=2.5))
    ax.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5))
    ax.set_xticks([0, 1], ["not flagged", "flagged"])
    ax.set_yticks([0, 1], names)
    ax.tick_params(length=0, labelcolor=style.INK)
    ax.spines[:].set_visible(False)
    return style.label_axes(ax, title, "Prediction", "Truth")


def icon_array(
    confusion: Confusion,
    *,
    among: Literal["positives", "negatives", "flagged"] | None = None,
    cases_per_icon: float = 1,
    title: str = "Every case, by outcome",
    ax: Axes | None = None,
) -> Axes:
    """An icon per case. With `among`, only the cases that a rate divides by are filled."""
    if among and among not in _MEMBERS:
        raise ValueError(f"among must be one of {list(_MEMBERS)}, not {among!r}.")
    # In this order the positives sit together, and so do the flagged cases, and the negatives.
    cases = _counts(confusion, ("fn", "tp", "fp", "tn"))
    icons = {cell: round(count / cases_per_icon) for cell, count in cases.items()}
    total = sum(icons.values())
    if not 0 < total <= _MAX_ICONS:
        raise ValueError(
            f"That makes {total:,} icons. Set cases_per_icon to get from 1 to {_MAX_ICONS:,}."
        )
    rows = min([1, 2, 5, 10, 20, 25, 40, 50], key=lambda n: abs(np.log(total / n**2 / 1.6)))
    columns = -(-total // rows)
    size = min(15, 0.8 * min(360 / columns, 215 / rows))
    ax = style.new_axes(ax)
    start = 0
    for cell, count in icons.items():
        outcome = style.OUTCOMES[cell]
        x, y = np.divmod(np.arange(start, start + count), rows)
        is_counted = among is None or cell in _MEMBERS[among]
        label = f"{outcome.label}: {cases[cell]:,.0f}"
        # An outline shows on a projector, where a pale fill does not.
        look = {"color": outcome.colour, "fillstyle": "full" if is_counted else "none"}
        ax.plot(x, y, outcome.marker, markersize=size, mew=size / 10, label=label, **look)  # type: ignore[arg-type]
        start += count
    ax.set(xlim=(-0.7, columns - 0.3), ylim=(rows - 0.3, -0.7), xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    style.legend_beside(ax, markerscale=11 / size)
    unit = "one case" if cases_per_icon == 1 else f"about {cases_per_icon:,g} cases"
    return style.label_axes(ax, title, f"Each icon is {unit}", "")


def _counts(confusion: Confusion, cells: tuple[str, ...]) -> dict[str, float]:
    if not isinstance(confusion, Confusion):
        given = type(confusion).__name__
        raise TypeError(f"Pass what lu.confusion(y_true, y_pred) returns, not a {given}.")
    return {cell: getattr(confusion, cell) for cell in cells}
