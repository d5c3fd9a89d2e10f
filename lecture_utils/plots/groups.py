"""One classifier, drawn separately for each group of people."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from lecture_utils.metrics.groups import rates_by_group
from lecture_utils.plots import style

_MARKERS = "osD^vP"
_LABELS = {"base_rate": "Base rate"} | style.RATE_LABELS


def group_rates(
    table: pd.DataFrame,
    rates: Sequence[str] = ("fpr", "fnr", "precision"),
    *,
    title: str = "Each group's rates",
    ax: Axes | None = None,
) -> Axes:
    """A row per named rate of a `rates_by_group` table, with a dot and an interval per group."""
    groups = table.index.unique("group")
    ax = style.new_axes(ax, 1.8 + 0.35 * len(rates) * len(groups))
    rows = np.arange(len(rates))
    for number, group in enumerate(groups):
        own = table.loc[[(rate, group) for rate in rates]]
        heights = rows + 0.5 * ((number + 0.5) / len(groups) - 0.5)
        look = _look(number)
        ax.hlines(heights, own["low"], own["high"], color=look["color"], linewidth=3)
        ax.plot(own["estimate"], heights, linestyle="", label=str(group), **look)
    style.name_rows(ax, [_LABELS[rate] for rate in rates])
    ax.set_xlim(0, 1)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="x")
    style.legend_beside(ax)
    return style.label_axes(ax, title, "Rate, with its interval", "")


def outcome_by_score(
    groups: Mapping[str, tuple[Any, Any]],
    *,
    pos_label: Hashable = None,
    xlabel: str = "Score",
    ylabel: str = "Share positive",
    title: str = "What each score means in each group",
    ax: Axes | None = None,
) -> Axes:
    """The share of positives at each whole-number score, with its 95% Wilson interval.

    `groups` maps each group's name to its (truth, scores).
    """
    ax = style.new_axes(ax)
    for number, (name, (truth, scores)) in enumerate(groups.items()):
        shares = rates_by_group(truth, scores, scores, np.inf, pos_label=pos_label).loc["base_rate"]
        places = shares.index + 0.14 * (number - (len(groups) - 1) / 2)  # Side by side.
        look = _look(number)
        ax.vlines(places, shares["low"], shares["high"], color=look["color"], linewidth=2)
        ax.plot(places, shares["estimate"], linewidth=1, label=name, **look)
        ax.set_xticks(np.union1d(shares.index, ax.get_xticks()) if number else shares.index)
    ax.set_ylim(0, 1)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y")
    style.legend_beside(ax)
    return style.label_axes(ax, title, xlabel, ylabel)


def gaps_left(
    errors: pd.Series,
    precision: pd.Series,
    *,
    named: Mapping[Any, str],
    within: float,
    title: str = "The gaps that each rule leaves",
    ax: Axes | None = None,
) -> Axes:
    """A dot per rule, for the gaps that it leaves between two groups, in percentage points.

    The picture reaches `within` points from no gap at all. `named` labels some rules, by index.
    """
    ax = style.new_axes(ax, 4.4)
    shown = (errors <= within) & (precision <= within)
    ax.plot(errors[shown], precision[shown], "o", color="#B0B0B0")
    marks = [("no gaps", (0, 0), "*", 20)]
    marks += [(name, (errors[rule], precision[rule]), "o", 10) for rule, name in named.items()]
    for name, point, marker, size in marks:
        ax.plot(*point, marker, color=style.INK, markersize=size)
        ax.annotate(name, point, xytext=(11, -5), textcoords="offset points")
    ax.set(xlim=(-0.04 * within, 1.04 * within), ylim=(-0.06 * within, None))
    ax.locator_params(steps=[1, 5, 10])
    note = f"Each dot is a rule.\n{(~shown).sum()} more lie\nfurther out."
    ax.text(1.03, 0.5, note, transform=ax.transAxes, color=style.MUTED, va="center")
    return style.label_axes(
        ax, title, "Larger of the gaps in FPR and FNR (points)", "Gap in precision (points)"
    )


def _look(number: int) -> dict[str, Any]:
    return {
        "color": style.line_style(number)["color"],
        "marker": _MARKERS[number % len(_MARKERS)],
        "markersize": 8,
        "markeredgecolor": "white",
    }
