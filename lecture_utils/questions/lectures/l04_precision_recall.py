"""Questions on lecture 4: precision, recall, base rates and F-scores."""

from numpy.random import Generator

from lecture_utils.questions import Audit, Choice, Kind, Matrix, Share, Version, question, require
from lecture_utils.questions.ingredients import (
    SETTINGS,
    between,
    count_outcomes,
    counts_table,
    draw_counts,
    draw_predictions,
    pick,
)


@question(4, Kind.BY_HAND)
def believe_the_flag(rng: Generator) -> Version:
    """Bayes' rule: how often a flag is right."""
    setting = pick(rng, SETTINGS)
    rare, recall, fpr = (between(rng, *span) / 100 for span in [(1, 8), (70, 95), (2, 12)])
    hits, alarms = 10_000 * rare * recall, 10_000 * (1 - rare) * fpr
    precision = hits / (hits + alarms)
    return Version(
        f"""
        {setting.intro} Of all {setting.cases}, {rare:.0%} are {setting.positive}. The model flags
        {recall:.0%} of those, and {fpr:.0%} of the {setting.negative} ones. It has just raised a
        flag.

        What is the chance that this flag is right?
        """,
        Share(
            precision,
            {
                "precision-recall-swapped": recall,
                "precision-as-specificity": 1 - fpr,
                "base-rate-ignored": recall / (recall + fpr),
                "joint-for-conditional": rare * recall,
            },
        ),
        f"""
        Picture 10,000 {setting.cases}. Of the {10_000 * rare:.0f} positives, {hits:.0f} are
        flagged. Of the {10_000 * (1 - rare):,.0f} negatives, {alarms:.0f} are. So the precision is
        {hits:.0f} / ({hits:.0f} + {alarms:.0f}) = **{precision:.3f}**.
        """,
    )


@question(4, Kind.BY_HAND)
def f_beta_from_rates(rng: Generator) -> Version:
    """F-beta from precision and recall."""
    precision, recall = between(rng, 20, 90) / 100, between(rng, 20, 90) / 100
    beta = pick(rng, [0.5, 2, 3])

    def f_score(beta: float) -> float:
        return (1 + beta**2) * precision * recall / (beta**2 * precision + recall)

    return Version(
        f"""
        {pick(rng, SETTINGS).intro} Its precision is {precision:.2f}, and its recall is
        {recall:.2f}.

        What is its F-beta score, with beta = {beta}?
        """,
        Share(
            f_score(beta),
            {
                "beta-reversed": f_score(1 / beta),
                "beta-ignored": f_score(1),
                "f1-as-ordinary-mean": (precision + beta**2 * recall) / (1 + beta**2),
            },
        ),
        f"""
        F-beta = (1 + β²) × precision × recall / (β² × precision + recall). With β² = {beta**2},
        that is {1 + beta**2} × {precision} × {recall} / ({beta**2} × {precision} + {recall}) =
        **{f_score(beta):.3f}**. It leans towards {"recall" if beta > 1 else "precision"}.
        """,
    )


@question(4, Kind.BY_HAND)
def what_moves_with_the_base_rate(rng: Generator) -> Version:
    """Which rates change when the model moves to a new site."""
    setting, (before, after) = (
        pick(rng, SETTINGS),
        rng.permutation([between(rng, 1, 6), between(rng, 15, 35)]),
    )
    moves, opposite = ("falls", "rises") if after < before else ("rises", "falls")
    more = "more" if after < before else "fewer"
    return Version(
        f"""
        {setting.intro} Where it was tested, {before}% were {setting.positive}. At a second site,
        {after}% are. Each class looks just the same at both sites, and the threshold is the same.
        The model makes some errors of each kind.

        What happens at the second site?
        """,
        Choice(
            f"Precision {moves}, and recall stays the same.",
            {
                "precision-recall-swapped": f"Recall {moves}, and precision stays the same.",
                "base-rate-ignored": "Neither precision nor recall changes.",
                "base-rate-reversed": f"Precision {opposite}, and recall stays the same.",
                "recall-follows-base-rate": f"Precision {moves}, and recall {moves} along with it.",
            },
        ),
        f"""
        Recall is worked out among the positives alone, so it stays the same, as does the FPR. At
        {after}% in place of {before}%, there are {more} negatives for each
        positive, and so {more} false alarms for each true positive. **Precision {moves}.**
        """,
    )


@question(4, Kind.BY_HAND)
def f1_of_the_other_class(rng: Generator) -> Version:
    """F1 when the other class is called positive."""
    setting, (tp, fp, fn, tn) = pick(rng, SETTINGS), draw_counts(rng)
    f1, turned = 2 * tp / (2 * tp + fp + fn), 2 * tn / (2 * tn + fp + fn)
    return Version(
        f"""
        {setting.intro} Its F1 is {f1:.3f}.

        {counts_table(setting, tp, fp, fn, tn)}

        A salesperson describes the same decisions as "finding the {setting.negatives}", and calls
        those the positives. What F1 do they get?
        """,
        Share(
            turned,
            {"f1-is-symmetric": f1, "f1-complement": 1 - f1},
        ),
        f"""
        The {tn} true negatives become the true positives, and the {fp + fn} errors are still
        errors. F1 = 2 × {tn} / (2 × {tn} + {fp + fn}) = **{turned:.3f}**. No decision has changed,
        so always ask which class an F1 is about.
        """,
    )


@question(4, Kind.FIGURE)
def precision_or_recall(rng: Generator) -> Version:
    """Turn a manager's question into a rate."""
    setting, (tp, fp, fn, tn) = pick(rng, SETTINGS), draw_counts(rng)
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    if pick(rng, [True, False]):
        asked = f"Of the {setting.cases} that we flag, what share are really {setting.positive}?"
        name, right, other, total = "precision", precision, recall, tp + fp
    else:
        asked = f"Of the {setting.cases} that are really {setting.positive}, what share do we flag?"
        name, right, other, total = "recall", recall, precision, tp + fn
    return Version(
        f"""
        {setting.intro} The matrix counts its decisions.

        A manager asks: "{asked}" What is the answer?
        """,
        Share(
            right,
            {"precision-recall-swapped": other, "rate-over-everyone": tp / (tp + fp + fn + tn)},
        ),
        f"The manager is asking for the {name}: {tp} / {total} = **{right:.3f}**.",
        figure=Matrix([[tn, fp], [fn, tp]], [setting.negative, setting.positive]),
    )


@question(4, Kind.DATA)
def f1_from_scores(rng: Generator) -> Version:
    """F1 at a given threshold."""
    setting, data = pick(rng, SETTINGS), draw_predictions(rng)
    threshold = between(rng, 0.1, 0.3, 0.05)
    tp, fp, fn, tn = count_outcomes(data.truth, data.score >= threshold)
    tp_at_half, fp_at_half, fn_at_half, _ = count_outcomes(data.truth, data.score >= 0.5)
    f1 = 2 * tp / (2 * tp + fp + fn)
    require(tp > 0)
    return Version(
        f"""
        {setting.intro} In this file, {setting.columns}. A `score` of {threshold} or more is
        flagged.

        What is the model's F1?
        """,
        Share(
            f1,
            {
                "f1-as-ordinary-mean": (tp / (tp + fp) + tp / (tp + fn)) / 2,
                "threshold-is-always-half": 2
                * tp_at_half
                / (2 * tp_at_half + fp_at_half + fn_at_half),
                "positive-means-good": 2 * tn / (2 * tn + fp + fn),
            },
        ),
        f"""
        `lu.confusion_at(data.truth, data.score, {threshold})` gives TP = {tp}, FP = {fp} and
        FN = {fn}. F1 = 2 TP / (2 TP + FP + FN) = {2 * tp} / {2 * tp + fp + fn} = **{f1:.3f}**.
        """,
        data=data,
    )


@question(4, Kind.AUDIT)
def audit_precision_code(rng: Generator) -> Version:
    """Audit a line of code that computes precision."""
    setting, (tp, fp, fn, tn) = pick(rng, SETTINGS), draw_counts(rng)
    audit = Audit(
        rng,
        tp / (tp + fp),
        {
            "precision-recall-swapped": ("It is the recall.", tp / (tp + fn)),
            "precision-as-specificity": ("It is 1 minus the false positive rate.", tn / (tn + fp)),
            "positive-means-good": (
                f"It is the precision for the {setting.negatives}, which are not the positives.",
                tn / (tn + fn),
            ),
        },
    )
    call = {
        None: "precision_score(truth, flagged)",
        "precision-recall-swapped": "precision_score(flagged, truth)",
        "precision-as-specificity": "1 - flagged[truth == 0].mean()",
        "positive-means-good": "precision_score(truth == 0, flagged == 0)",
    }[audit.flaw]
    if audit.flaw is None:
        call = pick(rng, [call, "truth[flagged == 1].mean()", "recall_score(flagged, truth)"])
    return Version(
        f"""
        {setting.intro} In the code, {setting.columns}, and `flagged` is 1 for a flag.

        {counts_table(setting, tp, fp, fn, tn)}

        ```python
        precision = {call}
        ```

        The report says: "The precision is {audit.reported}."
        """,
        audit,
        f"""
        Precision is the share of the flagged cases that are positive: {tp} / ({tp} + {fp}) =
        **{audit.sound}**. {audit.conclusion}
        """,
    )
