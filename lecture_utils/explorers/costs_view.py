"""The cost explorer: two costs move the best threshold."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from lecture_utils.explorers import stills, tables
from lecture_utils.explorers.explorer import Explorer
from lecture_utils.explorers.stops import Stops, axis, counts_at, round_step, shortest_cut
from lecture_utils.explorers.tables import Table
from lecture_utils.metrics.ranking import Ranking, rank
from lecture_utils.plots.style import CLASS_NAMES, OUTCOMES

_COSTS = (1, 2, 3, 4, 5, 10, 20, 50, 100)
_CASES = 1000
_NOISE = 1e-10


def costs(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Hashable = None,
    names: Sequence[str] = CLASS_NAMES,
    fp_cost: float = 1,
    fn_cost: float = 5,
) -> Explorer:
    """Set the costs of a false alarm and a miss, and watch the cheapest threshold move.

    `fp_cost` and `fn_cost` are where the sliders start. For probabilities, it also marks the
    threshold that the formula gives, which is the best one only if they are calibrated.

    >>> costs([1, 0, 0, 1], [0.6, 0.2, 0.7, 0.7])
    Cost explorer: negative and positive, starting with a false alarm at 1 and a miss at 5
    """
    if not (0 < fp_cost < np.inf and 0 < fn_cost < np.inf):
        raise ValueError(f"Costs must be finite and above 0, not {fp_cost} and {fn_cost}.")
    ranking = rank(y_true, y_score, pos_label=pos_label)
    fp_costs, fn_costs = (sorted({*_COSTS, cost}) for cost in (fp_cost, fn_cost))
    pairs = list(product(fp_costs, fn_costs))
    stops = Stops.over(ranking)
    winners = _cheapest_thresholds(ranking, stops, pairs)
    stops = replace(stops, values=sorted({*stops.values, *winners}))
    sweep = counts_at(ranking, stops.values)
    best = [stops.values.index(winner) for winner in winners]
    bills = np.array([_CASES * sweep.expected_cost(*pair) for pair in pairs])
    # The valley is what matters, so a steep side may leave the top of the chart.
    tops = np.minimum(bills.max(axis=1), 2.5 * np.minimum(bills[:, 0], bills[:, -1])).tolist()
    cost_axes = [_cost_axis(top) for top in tops]

    policies = [("cost", "At the cheapest", bills[range(len(pairs)), best])]
    formula = None
    if ranking.are_probabilities:
        formula = tables.written([fp / (fp + fn) for fp, fn in pairs], ".3g")
        at_formula = counts_at(ranking, [Decimal(text) for text in formula])
        paid = [_CASES * at_formula.expected_cost(*pair)[i] for i, pair in enumerate(pairs)]
        policies.append(("cost_at_formula", "At the formula's", np.array(paid)))
    policies.append(("cost_flagging_all", "Flagging everything", bills[:, 0]))
    policies.append(("cost_flagging_none", "Flagging nothing", bills[:, -1]))

    names = tables.class_names(names)
    table = {
        "names": names,
        "axis": axis(float(stops.grid[0]), float(stops.grid[-1])),
        "thresholds": stops.text,
        "counts": tables.count_columns(sweep),
        "fp_stops": {"text": tables.written(fp_costs, "g"), "start": fp_costs.index(fp_cost)},
        "fn_stops": {"text": tables.written(fn_costs, "g"), "start": fn_costs.index(fn_cost)},
        "fp_part": [_drawn(sweep.expected_cost(cost, 0)) for cost in fp_costs],
        "fn_part": [_drawn(sweep.expected_cost(0, cost)) for cost in fn_costs],
        "best": best,
        "cost_axes": cost_axes,
        "formula": formula,
        "policies": [
            {"name": name, "label": label, "text": tables.written(bill, ",.1f")}
            for name, label, bill in policies
        ],
    }
    summary = (
        f"Cost explorer: {' and '.join(names)}, "
        f"starting with a false alarm at {fp_cost:g} and a miss at {fn_cost:g}"
    )
    return Explorer("costs", summary, table, _draw_still)


def _cheapest_thresholds(
    ranking: Ranking, stops: Stops, pairs: list[tuple[float, float]]
) -> list[Decimal]:
    """Try every score, and give a short threshold that flags the same rows as the best."""
    sweep = ranking.at_every_score()
    # Scores that differ only by a fit's noise stay together, or each computer would cut elsewhere.
    scores = sweep.thresholds
    rows = np.flatnonzero(np.append(~np.isclose(scores[:-1], scores[1:], _NOISE, 0), True))
    # Flagging more only costs more, unless it reaches another positive.
    rows = rows[np.diff(sweep.tp[rows], prepend=-1) > 0]
    fp, fn = sweep.fp[rows].astype(float), sweep.fn[rows].astype(float)
    best = [rows[np.argmin(fp_cost * fp + fn_cost * fn)] for fp_cost, fn_cost in pairs]
    roundest = {row: shortest_cut(ranking, sweep.thresholds[row]) for row in set(best) - {0}}
    return [roundest.get(row, stops.values[-1]) for row in best]


def _drawn(cost_per_case: np.ndarray) -> list[float]:
    return [float(f"{cost:.4g}") for cost in _CASES * cost_per_case]


def _cost_axis(top: float) -> Table:
    step = float(round_step((top or 1) / 5))
    return axis(0, float(f"{step * (top // step + 1):.3g}"), most_ticks=6)


def _draw_still(figure: Figure, table: Table) -> None:
    fp, fn = table["fp_stops"], table["fn_stops"]
    pair = fp["start"] * len(fn["text"]) + fn["start"]
    row = table["best"][pair]
    chart, numbers = stills.side_by_side(figure, 5, 3)
    ax, thresholds = chart.subplots(), np.array(table["thresholds"], dtype=float)
    parts = table["fn_part"][fn["start"]], table["fp_part"][fp["start"]]
    labels = f"misses, at {fn['text'][fn['start']]}", f"false alarms, at {fp['text'][fp['start']]}"
    ax.stackplot(
        thresholds, *parts, labels=labels, colors=[OUTCOMES[o].colour for o in ("fn", "fp")]
    )
    ax.axvline(thresholds[row], color="black")
    ax.set(xlabel="Threshold", ylabel="Cost per 1,000", ylim=(0, table["cost_axes"][pair]["high"]))
    ax.set_title(f"Cheapest threshold {table['thresholds'][row]}")
    ax.legend()
    policies = stills.readings({}, table["policies"], pair)
    bill = [(f"Cost {label.lower()}", text) for label, text in policies]
    stills.draw_readings(numbers, stills.readings(table["counts"], [], row) + bill)
