"""Questions on lecture 11: from the costs of errors to a threshold."""

import numpy as np
from numpy.random import Generator

from lecture_utils.questions import (
    Audit,
    Chart,
    Kind,
    Number,
    Share,
    Version,
    question,
    require,
)
from lecture_utils.questions.ingredients import (
    FPR_AXIS,
    SETTINGS,
    TPR_AXIS,
    between,
    count_outcomes,
    counts_table,
    draw_counts,
    draw_predictions,
    listed,
    pick,
    rising,
)

# One missed apple or bottle could not cost what a miss costs in these questions.
_COSTLY = [
    setting
    for setting in SETTINGS
    if setting.cases not in ("apples", "banknotes", "bottles", "reviews", "seedlings")
]


@question(11, Kind.BY_HAND)
def threshold_from_costs(rng: Generator) -> Version:
    """The cheapest threshold for calibrated probabilities."""
    setting, alarm, miss = pick(rng, _COSTLY), between(rng, 4, 40, 2), between(rng, 50, 300, 10)
    threshold = alarm / (alarm + miss)
    return Version(
        f"""
        {setting.intro} Its probabilities are calibrated. A miss costs £{miss}, a false alarm costs
        £{alarm}, and a right decision costs nothing.

        Which threshold gives the lowest expected cost?
        """,
        Share(
            threshold,
            {
                "costs-swapped": 1 - threshold,
                "odds-for-probability": alarm / miss,
                "errors-priced-alike": 0.5,
            },
        ),
        f"""
        At a probability p, flagging costs {alarm} × (1 − p) on average, and not flagging costs
        {miss} × p. They are equal at p = {alarm} / ({alarm} + {miss}) = **{threshold:.3f}**.
        """,
    )


@question(11, Kind.BY_HAND)
def inspection_paid_either_way(rng: Generator) -> Version:
    """A threshold when the action always has a price."""
    setting, fee, loss = pick(rng, _COSTLY), between(rng, 10, 60, 5), between(rng, 130, 400, 10)
    return Version(
        f"""
        {setting.intro} Its probabilities are calibrated. Each flag leads to an inspection, which
        costs £{fee} whatever it finds. An inspection prevents all harm. Without one, each of the
        {setting.positives} causes a loss of £{loss}.

        Above what probability is an inspection worth its price?
        """,
        Share(fee / loss, {"action-is-free": fee / (fee + loss), "costs-swapped": 1 - fee / loss}),
        f"""
        Inspecting costs {fee} for certain, and not inspecting costs {loss} × p on average. They are
        equal at p = {fee} / {loss} = **{fee / loss:.3f}**.
        """,
    )


@question(11, Kind.BY_HAND)
def cost_from_rates(rng: Generator) -> Version:
    """Expected cost from two error rates and a base rate."""
    setting, alarm, miss = pick(rng, _COSTLY), between(rng, 2, 15), between(rng, 40, 200, 10)
    rare, fpr, fnr = (between(rng, *span) / 100 for span in [(3, 15), (4, 20), (10, 35)])
    alarms, misses = (1 - rare) * fpr, rare * fnr
    cost = alarm * alarms + miss * misses
    return Version(
        f"""
        {setting.intro} The base rate is {rare:.0%}, the FPR is {fpr:.0%}, and the FNR is {fnr:.0%}.
        A false alarm costs £{alarm}, and a miss costs £{miss}.

        What is the expected cost per case, in pounds?
        """,
        Number(
            cost,
            {
                "rates-priced-not-counts": alarm * fpr + miss * fnr,
                "costs-swapped": miss * alarms + alarm * misses,
                "class-weights-swapped": alarm * rare * fpr + miss * (1 - rare) * fnr,
            },
            decimals=2,
        ),
        f"""
        Of all cases, {1 - rare:.2f} × {fpr} = {alarms:.4f} are false alarms, and {rare} × {fnr} =
        {misses:.4f} are misses. The cost is {alarm} × {alarms:.4f} + {miss} × {misses:.4f} =
        **{cost:.2f}**.
        """,
    )


@question(11, Kind.BY_HAND)
def net_benefit(rng: Generator) -> Version:
    """Net benefit at one risk threshold."""
    setting, (tp, fp, fn, tn) = pick(rng, _COSTLY), draw_counts(rng)
    t, n = between(rng, 0.2, 0.4, 0.05), tp + fp + fn + tn
    odds = t / (1 - t)
    benefit = (tp - fp * odds) / n
    require(benefit > 0.02)
    return Version(
        f"""
        {setting.intro} Its manager would act at a risk of {t}, and the table counts the decisions
        at that threshold.

        {counts_table(setting, tp, fp, fn, tn)}

        What is the model's net benefit per case, at this risk threshold?
        """,
        Number(
            benefit,
            {
                "net-benefit-weight": [(tp - fp * t) / n, (tp - fp / odds) / n],
                "rates-priced-not-counts": tp / (tp + fn) - odds * fp / (fp + tn),
            },
        ),
        f"""
        A false alarm weighs {t} / {1 - t:.2f} = {odds:.4f} of a true positive. The net benefit is
        ({tp} − {fp} × {odds:.4f}) / {n} = **{benefit:.3f}**.
        """,
    )


@question(11, Kind.FIGURE)
def cheapest_point_on_a_curve(rng: Generator) -> Version:
    """Price the points of a ROC curve."""
    setting, miss = pick(rng, _COSTLY), between(rng, 3, 12)
    positives, negatives = between(rng, 50, 200, 10), between(rng, 600, 1500, 100)
    fpr = np.array([0, 0.1, *rising(rng, 2, 0.2, 0.7, 0.1), 1])
    tpr = np.array([0, *rising(rng, 2, 0.4, 0.9, 0.1), 1, 1])
    bills = negatives * fpr + miss * positives * (1 - tpr)
    best = bills.argmin()
    require(np.sort(bills)[1] > bills[best] + 1 and best > 0)
    return Version(
        f"""
        {setting.intro} A batch has {positives} {setting.positive} and {negatives:,}
        {setting.negative} ones. A false alarm costs £1, and a miss costs £{miss}.

        What is the batch's total cost, in pounds, at the cheapest of the five marked points?
        """,
        Number(
            bills[best],
            {
                "rates-priced-not-counts": bills[np.argmin(fpr + miss * (1 - tpr))],
                "costs-swapped": np.min(miss * negatives * fpr + positives * (1 - tpr)),
            },
            decimals=0,
        ),
        f"""
        A point costs {negatives} × FPR + {miss} × {positives} × (1 − TPR). From left to right, that
        is {listed(bills, ".0f")}. The lowest is **{bills[best]:.0f}**.
        """,
        figure=Chart(
            FPR_AXIS, TPR_AXIS, {"Model": list(zip(fpr, tpr, strict=True))}, diagonal=True
        ),
    )


@question(11, Kind.DATA)
def a_cost_for_each_row(rng: Generator) -> Version:
    """Decide row by row when each miss has its own cost."""
    setting, data, alarm = (
        pick(rng, _COSTLY),
        draw_predictions(rng, "probability"),
        between(rng, 8, 20),
    )
    data["miss_cost"] = rng.lognormal(3.8, 1, len(data)).round().astype(int) + 1
    truth, p, miss = data.to_numpy().T
    thresholds = alarm / (alarm + miss)
    require(np.abs(p - thresholds).min() > 1e-6)

    def bill(flagged: np.ndarray) -> float:
        return np.sum(alarm * flagged * (1 - truth) + miss * ~flagged * truth)

    _, fp, fn, _ = count_outcomes(data.truth, p >= thresholds)
    return Version(
        f"""
        {setting.intro} In this file, {setting.columns}, and `probability` is calibrated. A false
        alarm costs £{alarm}, and a miss costs that row's `miss_cost`. Right decisions cost nothing.

        For each row, take the decision with the lower expected cost. Judged by `truth`, what do
        those decisions cost in all, in pounds?
        """,
        Number(
            bill(p >= thresholds),
            {
                "one-cost-for-all": bill(p >= alarm / (alarm + miss.mean())),
                "threshold-is-always-half": bill(p >= 0.5),
                "costs-swapped": bill(p >= 1 - thresholds),
            },
            decimals=0,
        ),
        f"""
        Each row has its own threshold: flag where `data.probability >= {alarm} / ({alarm} +
        data.miss_cost)`. That makes {fp} false alarms, for £{alarm * fp}, and {fn} misses, for
        £{bill(p >= thresholds) - alarm * fp:.0f}. The total is **{bill(p >= thresholds):.0f}**.
        """,
        data=data,
    )


@question(11, Kind.AUDIT)
def audit_a_saving(rng: Generator) -> Version:
    """Audit the saving that is claimed for a model."""
    setting, (tp, fp, fn, tn) = pick(rng, _COSTLY), draw_counts(rng)
    alarm, miss = between(rng, 2, 9), between(rng, 10, 90, 5)
    bill, flag_all, flag_none = alarm * fp + miss * fn, alarm * (fp + tn), miss * (tp + fn)
    simple = min(flag_all, flag_none)
    audit = Audit(
        rng,
        simple - bill,
        {
            "weaker-baseline": (
                "It compares with the more expensive of the two simple rules.",
                max(flag_all, flag_none) - bill,
            ),
            "costs-swapped": (
                "It swaps the two costs in the model's own bill.",
                simple - miss * fp - alarm * fn,
            ),
            "one-error-priced": ("It leaves out the false alarms.", simple - miss * fn),
        },
        form=Number,
        decimals=0,
    )
    require(simple > bill and simple > miss * fp + alarm * fn)
    return Version(
        f"""
        {setting.intro} A false alarm costs £{alarm}, and a miss costs £{miss}.

        {counts_table(setting, tp, fp, fn, tn)}

        The report says: "Against the cheaper of flagging all and flagging none, the model saves
        £{audit.reported} on these cases."
        """,
        audit,
        f"""
        Flagging all costs {flag_all}, and flagging none costs {flag_none}. The model costs {alarm}
        × {fp} + {miss} × {fn} = {bill}. It saves {simple} − {bill} = **{audit.sound}**.
        {audit.conclusion}
        """,
    )
