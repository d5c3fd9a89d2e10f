"""The two-group explorer: a threshold each, and three rates that will not all agree."""

from collections.abc import Hashable, Sequence

from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from lecture_utils.explorers import stills, tables
from lecture_utils.explorers.explorer import Explorer
from lecture_utils.explorers.stops import Stops, counts_at
from lecture_utils.explorers.tables import Table
from lecture_utils.explorers.threshold_view import histogram
from lecture_utils.metrics.columns import aligned_columns, count_of
from lecture_utils.metrics.inputs import Flags, read_scores
from lecture_utils.metrics.ranking import Ranking
from lecture_utils.plots.style import CLASS_NAMES


def groups(
    y_true: ArrayLike,
    y_score: ArrayLike,
    group: ArrayLike,
    *,
    pos_label: Hashable = None,
    start: float | None = None,
    names: Sequence[str] = CLASS_NAMES,
    rates: Sequence[str] = ("fpr", "fnr", "precision"),
) -> Explorer:
    """Give each of two groups its own threshold, and try to close every gap between their rates.

    >>> groups([1, 0, 0, 1], [7, 2, 6, 4], ["east", "east", "west", "west"], start=5)
    Two-group explorer: east and west, starting at 5
    """
    truth, (scores,), _ = read_scores(y_true, pos_label, None, y_score=y_score)
    membership = aligned_columns(y_true=y_true, y_score=y_score, group=group)["group"]
    stops = Stops.over(Ranking.of(truth, scores), start)
    panels = []
    for name, rows in _two_groups(membership):
        ranking = Ranking.of(truth.compress(rows), scores.compress(rows))
        sweep = counts_at(ranking, stops.values)
        panel = {
            "name": name,
            "base_rate": f"{sweep.base_rate[0]:.1%}",
            "histogram": histogram(ranking, stops),
            "rates": tables.rate_columns(sweep, rates, digits=6),  # The page subtracts these.
        }
        panels.append(panel)
    names = tables.class_names(names)
    table = {"names": names, "axis": stops.axis, "stops": stops.slider, "groups": panels}
    both = f"{panels[0]['name']} and {panels[1]['name']}"
    summary = f"Two-group explorer: {both}, starting at {stops.text[stops.start]}"
    return Explorer("groups", summary, table, _draw_still)


def _two_groups(membership: NDArray) -> list[tuple[str, Flags]]:
    """Each group's name and rows, in order of name."""
    import pandas as pd

    codes, labels = pd.factorize(membership)
    if codes.min() < 0:
        raise ValueError(f"group is missing in {count_of(codes < 0)}. Drop those rows.")
    names = [str(label) for label in labels.tolist()]
    if len(names) != 2:
        listed = ", ".join(names[:6]) + (", ..." if len(names) > 6 else "")
        raise ValueError(
            f"This explorer compares two groups, but group has {len(names):,}: {listed}. "
            "Keep the rows of two, as in people[people['group'].isin([first, second])]."
        )
    return sorted(((name, codes == i) for i, name in enumerate(names)), key=lambda pair: pair[0])


def _draw_still(figure: Figure, table: Table) -> None:
    row = table["stops"]["start"]
    panels = figure.subfigures(2, 2, height_ratios=[3, 1], squeeze=False)
    for (scores, numbers), group in zip(panels.T, table["groups"], strict=True):
        stills.draw_scores(scores, table, group["histogram"], f"{group['name']}: threshold")
        stills.draw_readings(numbers, stills.readings({}, group["rates"], row))
