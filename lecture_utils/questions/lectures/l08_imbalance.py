"""Questions on lecture 8: rare positives, and the top of a ranking."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from lecture_utils.questions import (
    Audit,
    Chart,
    Choice,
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
    counts_table,
    draw_risks,
    listed,
    pick,
    rising,
    share_of_pairs,
    table,
)


@question(8, Kind.BY_HAND)
def average_precision_of_a_ranking(rng: Generator) -> Version:
    """Average precision from the places of the positives."""
    setting, n = pick(rng, SETTINGS), between(rng, 30, 80, 10)
    places = np.array(rising(rng, pick(rng, [3, 4]), 1, 14))
    precisions = np.arange(1, len(places) + 1) / places
    is_positive = np.isin(np.arange(1, n + 1), places)
    return Version(
        f"""
        {setting.owner} ranks {n} {setting.cases} from the highest score down, with no ties. The
        only {setting.positive} ones are in places {listed(places)}.

        What is the average precision?
        """,
        Share(
            precisions.mean(),
            {
                "ap-miscounted": [
                    precisions[-1],
                    np.mean(is_positive.cumsum() / np.arange(1, n + 1)),
                ],
                "auc-for-ap": share_of_pairs(-places, -np.flatnonzero(~is_positive) - 1),
            },
        ),
        f"""
        At each positive, note the precision so far:
        {listed(f"{i}/{place}" for i, place in enumerate(places, 1))}. Their mean is
        **{precisions.mean():.3f}**.
        """,
    )


@question(8, Kind.BY_HAND)
def lift_at_the_top(rng: Generator) -> Version:
    """Lift among the highest scores."""
    setting, n = pick(rng, SETTINGS), between(rng, 4000, 20_000, 1000)
    positives, checked = between(rng, 80, 300, 10), between(rng, 200, 600, 50)
    found = between(rng, 30, 75)
    lift = (found / checked) / (positives / n)
    return Version(
        f"""
        {setting.owner} has {n:,} {setting.cases}, and {positives} of them are {setting.positive}.
        It can check only the {checked} with the highest scores. Those turn out to include {found}
        {setting.positive} ones.

        What is the lift?
        """,
        Number(
            lift,
            {
                "gain-as-precision": (found / positives) / (positives / n),
                "lift-wrong-reference": [
                    (found / checked) / 0.5,
                    (found / positives) / ((checked - found) / (n - positives)),
                ],
            },
            decimals=1,
        ),
        f"""
        The precision is {found} / {checked}, and the base rate is {positives} / {n}. The first is
        **{lift:.1f}** times the second.
        """,
    )


@question(8, Kind.BY_HAND)
def standardised_partial_auc(rng: Generator) -> Version:
    """Standardise a partial AUC."""
    limit = pick(rng, [0.1, 0.2, 0.25, 0.3])
    raw, chance = round(limit * between(rng, 0.3, 0.85, 0.01), 4), limit**2 / 2
    standardised = (1 + (raw - chance) / (limit - chance)) / 2
    return Version(
        f"""
        {pick(rng, SETTINGS).intro} Only false positive rates up to {limit} are of use. The area
        under that part of its ROC curve is {raw}.

        McClish's standardised partial AUC rescales this area, in a straight line, so that chance
        gets 0.5 and a perfect model gets 1. What is it here?
        """,
        Share(
            standardised,
            {
                "partial-auc-scale": [raw / limit, (1 + raw / limit) / 2],
                "chance-level-auc": 2 * standardised - 1,
            },
        ),
        f"""
        A perfect model fills the strip, and gets {limit}. Chance gets a triangle: {limit}² / 2 =
        {chance:g}. The model is ({raw} − {chance:g}) / ({limit} − {chance:g}) =
        {2 * standardised - 1:.4f} of the way from one to the other. That far from 0.5 towards 1 is
        **{standardised:.3f}**.
        """,
    )


@question(8, Kind.BY_HAND)
def does_the_remedy_help(rng: Generator) -> Version:
    """Compare a remedy with moving the threshold."""
    setting, remedy = pick(rng, SETTINGS), pick(rng, ["undersampling", "class weights", "SMOTE"])
    recall, precision, gain = between(rng, 70, 85), between(rng, 20, 30), pick(rng, [-7, 0, 7])
    rows = {
        "Model and threshold": ["Recall", "Precision"],
        "Plain, at 0.5": [between(rng, 5, 15) / 100, between(rng, 55, 70) / 100],
        "Plain, at a lower threshold": [recall / 100, precision / 100],
        f"With {remedy}, at 0.5": [recall / 100, (precision + gain) / 100],
    }
    verdicts = {
        7: "It helps: at the same recall, it has fewer false alarms.",
        0: "It adds nothing: moving the threshold does just as well.",
        -7: "It does harm: at the same recall, it has more false alarms.",
    }
    return Version(
        f"""
        {setting.intro} Such cases are rare, and the recall must reach {recall}%. It has tried
        {remedy} as a remedy. These figures come from a very large validation set, at the real base
        rate.

        {table(rows)}

        What do they show about the remedy?
        """,
        Choice(
            verdicts[gain],
            {
                "rebalancing-improves-ranking": "It is essential: the plain model finds too few.",
                "one-error-alone": "The first row is the one to use, as its precision is highest.",
                "remedy-misjudged": verdicts[-7 if gain > 0 else 7],
            },
        ),
        f"""
        Compare at the recall that is needed. The plain model gets there with a precision of
        {precision / 100}, and the remedy with {(precision + gain) / 100}. **{verdicts[gain]}**
        """,
    )


@question(8, Kind.FIGURE)
def precision_behind_a_roc_curve(rng: Generator) -> Version:
    """The precision that a good ROC curve hides."""
    setting, rare = pick(rng, SETTINGS), between(rng, 1, 6) / 100
    fpr, tpr = (
        [0, 0.1, between(rng, 0.2, 0.3, 0.1), 0.6, 1],
        [0, *rising(rng, 2, 0.6, 0.9, 0.1), 1, 1],
    )
    point = between(rng, 1, 2)
    hits, alarms = 10_000 * rare * tpr[point], 10_000 * (1 - rare) * fpr[point]
    precision = hits / (hits + alarms)
    return Version(
        f"""
        {setting.intro} Only {rare:.0%} of all {setting.cases} are {setting.positive}. It sets the
        threshold so as to find {tpr[point]:.0%} of those.

        What is its precision?
        """,
        Share(
            precision,
            {
                "base-rate-ignored": tpr[point] / (tpr[point] + fpr[point]),
                "precision-as-specificity": 1 - fpr[point],
                "joint-for-conditional": rare * tpr[point],
            },
        ),
        f"""
        At a TPR of {tpr[point]}, the curve has an FPR of {fpr[point]}. In 10,000 {setting.cases},
        that makes {hits:.0f} true positives and {alarms:,.0f} false alarms. The precision is
        {hits:.0f} / {hits + alarms:.0f} = **{precision:.3f}**.
        """,
        figure=Chart(
            FPR_AXIS, TPR_AXIS, {"Model": list(zip(fpr, tpr, strict=True))}, diagonal=True
        ),
    )


@question(8, Kind.DATA)
def gain_within_a_budget(rng: Generator) -> Version:
    """The share of positives among the highest scores."""
    setting, (truth, score) = pick(rng, SETTINGS), draw_risks(rng, 500, centre=-3.2)
    budget, order = between(rng, 40, 90, 10), np.argsort(-score, kind="stable")
    require(score[order[budget - 1]] > score[order[budget]])  # No tie at the edge of the budget.
    found, positives = truth[order[:budget]].sum(), truth.sum()
    return Version(
        f"""
        {setting.intro} In this file, {setting.columns}. There is time to check only the {budget}
        rows with the highest `score`.

        What share of all the {setting.positives} will be found?
        """,
        Share(
            found / positives,
            {
                "gain-as-precision": found / budget,
                "threshold-is-always-half": truth[score >= 0.5].sum() / positives,
                "rate-over-everyone": found / 500,
            },
        ),
        f"""
        `data.nlargest({budget}, "score").truth.sum()` gives {found}. The file has {positives}
        positives, so the gain is {found} / {positives} = **{found / positives:.3f}**.
        """,
        data=pd.DataFrame({"truth": truth, "score": score}),
    )


@question(8, Kind.AUDIT)
def audit_a_rebalanced_trial(rng: Generator) -> Version:
    """Audit a precision from a trial that dropped negatives."""
    setting, one_in = pick(rng, SETTINGS), pick(rng, [10, 20, 25, 40, 50])
    tp, fp = between(rng, 120, 180), between(rng, 6, 30)
    audit = Audit(
        rng,
        tp / (tp + one_in * fp),
        {
            "rebalanced-test": (
                "It treats the trial's mix of classes as the mix in real use.",
                tp / (tp + fp),
            ),
            "precision-recall-swapped": ("It is the recall.", tp / 200),
            "precision-as-specificity": ("It is 1 minus the false positive rate.", 1 - fp / 200),
        },
    )
    return Version(
        f"""
        {setting.intro} For a trial it kept all of one month's {setting.positives}, and a random 1
        in {one_in} of the {setting.negative} ones.

        {counts_table(setting, tp, fp, 200 - tp, 200 - fp)}

        The report says: "In real use, we expect a precision of {audit.reported}."
        """,
        audit,
        f"""
        Each negative in the trial stands for {one_in}, so {fp} false alarms stand for
        {one_in * fp}. The precision in use is {tp} / ({tp} + {one_in * fp}) = **{audit.sound}**.
        {audit.conclusion}
        """,
    )
