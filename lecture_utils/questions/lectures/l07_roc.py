"""Questions on lecture 7: ROC curves and the area under them."""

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
    draw_counts,
    draw_risks,
    listed,
    pick,
    rising,
    share_of_pairs,
    table,
)


@question(7, Kind.BY_HAND)
def auc_by_pairs(rng: Generator) -> Version:
    """The AUC, by counting pairs."""
    setting = pick(rng, SETTINGS)
    positives, negatives = rising(rng, 4, 3, 10), rising(rng, pick(rng, [4, 5, 6]), 1, 8)
    auc, pairs = share_of_pairs(positives, negatives), 4 * len(negatives)
    wins, ties = share_of_pairs(positives, negatives, tie=0), len({*positives} & {*negatives})
    require(auc > 0.55)
    return Version(
        f"""
        {setting.intro} A higher score is a stronger sign of one. The {setting.positives} score
        {listed(positives)}. The {setting.negative} ones score {listed(negatives)}.

        What is the AUC?
        """,
        Share(
            auc,
            {
                "auc-ties": [wins, share_of_pairs(positives, negatives, tie=1)],
                "auc-reversed": 1 - auc,
                "chance-level-auc": auc - 0.5,
            },
        ),
        f"""
        There are 4 × {len(negatives)} = {pairs} pairs. The positive wins {wins * pairs:.0f} and
        ties {ties}. A tie counts half, so the AUC is {auc * pairs:.1f} / {pairs} = **{auc:.3f}**.
        """,
    )


@question(7, Kind.BY_HAND)
def what_an_auc_says(rng: Generator) -> Version:
    """Say what an AUC means."""
    setting = pick(rng, SETTINGS)
    auc, accuracy, precision = rng.permutation(rising(rng, 3, 0.66, 0.96, 0.01))
    # Each claim has its true share, and the share that each misconception puts in its place.
    claims = {
        "A random positive outscores a random negative": (
            auc,
            {"auc-reversed": 1 - auc, "auc-as-accuracy": accuracy, "auc-as-precision": precision},
        ),
        "A random negative outscores a random positive": (
            1 - auc,
            {
                "auc-reversed": auc,
                "auc-as-accuracy": 1 - accuracy,
                "auc-as-precision": 1 - precision,
            },
        ),
        "The model's verdict on a random case is right": (accuracy, {"auc-as-accuracy": auc}),
        "A random flagged case turns out to be positive": (precision, {"auc-as-precision": auc}),
    }
    true_claim = pick(rng, list(claims))
    right = f"{true_claim} {claims.pop(true_claim)[0]:.0%} of the time."
    wrong: dict[str, list[str]] = {}
    for claim, (_, mistakes) in claims.items():
        # From one misconception, the two claims about pairs would say the same thing.
        cause = pick(rng, [cause for cause in mistakes if cause not in wrong] or list(mistakes))
        wrong.setdefault(cause, []).append(f"{claim} {mistakes[cause]:.0%} of the time.")
    return Version(
        f"""
        {setting.intro} Its AUC is {auc:.2f}, and no two scores are tied. At the threshold in use,
        its accuracy is {accuracy:.2f} and its precision is {precision:.2f}.

        Which statement is true of the test rows?
        """,
        Choice(right, wrong),
        f"""
        The AUC is about pairs of one positive and one negative. The positive scores higher in
        {auc:.0%} of them, and the negative in the other {1 - auc:.0%}. Accuracy is the share of
        verdicts that are right, and precision is the share of flagged cases that are positive. The
        AUC gives neither of those. **{right}**
        """,
    )


@question(7, Kind.BY_HAND)
def auc_of_decisions(rng: Generator) -> Version:
    """What `roc_auc_score` gives for flags."""
    setting, (tp, fp, fn, tn) = pick(rng, SETTINGS), draw_counts(rng)
    tpr, fpr = tp / (tp + fn), fp / (fp + tn)
    auc = (1 + tpr - fpr) / 2
    return Version(
        f"""
        {setting.intro} An intern passes its decisions, and not its scores, to `roc_auc_score(truth,
        flagged)`.

        {counts_table(setting, tp, fp, fn, tn)}

        What number does the intern get?
        """,
        Share(
            auc,
            {
                "auc-as-accuracy": (tp + tn) / (tp + fp + fn + tn),
                "auc-ties": tpr * (1 - fpr),
                "chance-level-auc": auc - 0.5,
            },
        ),
        f"""
        Flags give one point, at FPR = {fpr:.4f} and TPR = {tpr:.4f}, joined to both corners. The
        area under those two lines is (1 + TPR − FPR) / 2 = **{auc:.3f}**. That is the balanced
        accuracy, and not the AUC of the scores.
        """,
    )


@question(7, Kind.FIGURE)
def area_under_a_curve(rng: Generator) -> Version:
    """Measure the area under a ROC curve."""
    fpr, tpr = (
        np.array([0, *rising(rng, 2, 0.1, 0.6, 0.1), 1]),
        np.array([0, *rising(rng, 2, 0.4, 0.9, 0.1), 1]),
    )
    require(np.all(np.diff(np.diff(tpr) / np.diff(fpr)) < -0.01))
    strips = np.diff(fpr) * (tpr[:-1] + tpr[1:]) / 2
    return Version(
        f"""
        {pick(rng, SETTINGS).intro} The model has only three different scores, so its ROC curve is
        three straight lines.

        What is its AUC?
        """,
        Share(
            strips.sum(),
            {
                "auc-ties": [np.diff(fpr) @ tpr[:-1], np.diff(fpr) @ tpr[1:]],
                "chance-level-auc": strips.sum() - 0.5,
                "auc-reversed": 1 - strips.sum(),
            },
        ),
        f"""
        Under each line is a strip, whose area is its width times its mean height:
        {listed(strips, ".3f", " + ")} = **{strips.sum():.3f}**.
        """,
        figure=Chart(
            FPR_AXIS, TPR_AXIS, {"Model": list(zip(fpr, tpr, strict=True))}, diagonal=True
        ),
    )


@question(7, Kind.FIGURE)
def curves_that_cross(rng: Generator) -> Version:
    """Choose between two models under a limit on false alarms."""
    setting, positives = pick(rng, SETTINGS), between(rng, 100, 900, 20)
    fpr = [0, 0.1, 0.3, 0.6, 1]
    early = [0, *rising(rng, 3, 0.5, 0.8, 0.1), 1]
    late = [0, between(rng, 0.3, 0.4, 0.1), between(rng, 0.8, 0.9, 0.1), 1, 1]
    require(np.trapezoid(late, fpr) > np.trapezoid(early, fpr) + 0.02)
    point = between(rng, 1, 2)
    best, worse = max(early[point], late[point]), min(early[point], late[point])
    good_early, good_late = rng.permutation(["Model A", "Model B"]).tolist()
    lines = {
        good_early: list(zip(fpr, early, strict=True)),
        good_late: list(zip(fpr, late, strict=True)),
    }
    return Version(
        f"""
        {setting.owner} will use one of two models to flag {setting.positives}, at one of the marked
        points. {good_late} has the higher AUC. The false positive rate must not exceed
        {fpr[point] + between(rng, 0.02, 0.1, 0.01):.0%}.

        Out of {positives} {setting.positives}, what is the most that it can expect to find?
        """,
        Number(
            positives * best,
            {
                "higher-auc-wins-everywhere" if point == 1 else "curve-underused": positives
                * worse,
                "limit-overshot": positives * late[point + 1],
            },
            decimals=0,
        ),
        f"""
        The last marked points within the limit are at an FPR of {fpr[point]}. The AUC does not
        decide: {good_early if point == 1 else good_late} is higher there. It finds {best} ×
        {positives} = **{positives * best:.0f}**.
        """,
        figure=Chart(FPR_AXIS, TPR_AXIS, dict(sorted(lines.items())), diagonal=True),
    )


@question(7, Kind.DATA)
def youden_threshold(rng: Generator) -> Version:
    """Choose a threshold by Youden's J, and judge it fairly."""
    setting, (truth, risk) = pick(rng, SETTINGS), draw_risks(rng, 400, centre=-1)
    score, is_test = np.ceil(risk * 20).astype(int), rng.permutation(400) < 200
    flagged = score >= np.arange(1, 21)[:, None]  # A row for each threshold.

    def youden(rows: np.ndarray) -> np.ndarray:
        return flagged[:, rows & (truth == 1)].mean(1) - flagged[:, rows & (truth == 0)].mean(1)

    on_validation, on_test = youden(~is_test), youden(is_test)
    best = on_validation.argmax()
    require(np.sum(on_validation > on_validation[best] - 1e-6) == 1)
    require(best + 1 in score[~is_test])
    return Version(
        f"""
        {setting.intro} In this file, {setting.columns}. The `score` is a whole number, and a score
        that reaches the threshold is flagged. The column `part` says whether a row is for
        validation or for the test.

        Choose the threshold with the largest Youden's J, giving each part its proper job. What J do
        you report for that threshold?
        """,
        Share(
            on_test[best],
            {"judged-where-chosen": on_validation[best], "chosen-on-test": on_test.max()},
        ),
        f"""
        J is TPR − FPR. On the validation rows it is largest at a threshold of {best + 1}, where it
        is {on_validation[best]:.3f}. Those rows chose the threshold, so report J on the test rows:
        **{on_test[best]:.3f}**.
        """,
        data=pd.DataFrame(
            {"truth": truth, "score": score, "part": np.where(is_test, "test", "validation")}
        ),
    )


@question(7, Kind.AUDIT)
def audit_auc_code(rng: Generator) -> Version:
    """Audit the code that computes an AUC."""
    setting, grades = pick(rng, SETTINGS), np.array([0.1, 0.3, 0.8])
    negatives, positives = rising(rng, 3, 2, 30, 2)[::-1], rising(rng, 3, 1, 12)
    scores = np.repeat(grades, positives), np.repeat(grades, negatives)
    auc, wins = share_of_pairs(*scores), share_of_pairs(*scores, tie=0)
    audit = Audit(
        rng,
        auc,
        {
            "labels-for-scores": (
                "It ranks decisions, and not scores.",
                share_of_pairs(scores[0] >= 0.5, scores[1] >= 0.5),
            ),
            "auc-reversed": (
                "It ranks by the probability of the wrong one of the two classes.",
                1 - auc,
            ),
            "auc-ties": ("It gives no credit for ties.", wins),
        },
    )
    sound = pick(
        rng,
        [
            "roc_auc_score(truth, p)",
            "roc_auc_score(truth, 100 * p)",
            "roc_auc_score(1 - truth, 1 - p)",
        ],
    )
    code = {
        None: sound,
        "labels-for-scores": "roc_auc_score(truth, p >= 0.5)",
        "auc-reversed": "roc_auc_score(truth, 1 - p)",
        "auc-ties": "np.mean([a > b for a in p[truth == 1] for b in p[truth == 0]])",
    }[audit.flaw]
    rows = {
        "p": grades.tolist(),
        setting.negative.capitalize(): negatives,
        setting.positive.capitalize(): positives,
    }
    pairs = sum(positives) * sum(negatives)
    return Version(
        f"""
        {setting.intro} Its probability `p` takes three values, and the table counts the
        {setting.cases} at each. In the code, {setting.columns}.

        {table(rows)}

        ```python
        auc = {code}
        ```

        The report says: "The model's AUC is {audit.reported}."
        """,
        audit,
        f"""
        Of the {sum(positives)} × {sum(negatives)} = {pairs} pairs, the positive wins
        {wins * pairs:.0f} and ties {2 * (auc - wins) * pairs:.0f}. With ties as half, the AUC is
        **{audit.sound}**. {audit.conclusion}
        """,
    )
