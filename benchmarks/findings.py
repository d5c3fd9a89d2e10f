"""How often does each of the report's findings appear? Prints a Markdown table.

    python -m benchmarks.findings [REPEATS]

On sound predictions every finding is a false alarm. On faulty ones, the share of reports that name
the fault is that finding's power. That needs less precision, and gets half of the repeats.
"""

import sys
from collections import Counter
from statistics import NormalDist

import numpy as np
from scipy.special import expit, logit

import lecture_utils as lu
from benchmarks.coverage import patients
from lecture_utils.reporting import measures


def sound(rng, rows, auc=0.8, base_rate=0.2, groups=3, auc_in_group=None):
    """The arguments of a report on calibrated probabilities."""
    truth, group = rng.random(rows) < base_rate, rng.integers(groups, size=rows)
    gaps = [2**0.5 * NormalDist().inv_cdf(one) for one in (auc, auc_in_group or auc)]
    gap = np.take(gaps, group == 0)
    score = expit(logit(base_rate) + gap * (rng.normal(gap * truth) - gap / 2))
    return {"y_true": truth, "y_score": score, "group": group}


def changed(change, **population):
    def draw(rng, rows):
        arguments = sound(rng, rows, **population)
        return arguments | {"y_score": change(rng, arguments["y_score"]), "group": None}

    return draw


def population(**options):
    return lambda rng, rows: sound(rng, rows, **options)


def repeated_visits(rng, rows):
    truth, score, patient = patients(rng, rows // 4, visits=4)
    return {"y_true": truth, "y_score": score, "cluster": patient, "group": patient % 3}


def with_costs(rng, rows):
    return sound(rng, rows) | {"fp_cost": 1, "fn_cost": 4}


def twins(rng, score):
    return {name: logit(score) + rng.normal(0, 0.5, len(score)) for name in "ab"}


SOUND = {
    "AUC 0.8, 20% positive, 3 groups": population(),
    "AUC 0.7, 50% positive, 10 groups": population(auc=0.7, base_rate=0.5, groups=10),
    "AUC 0.93, 15% positive": population(auc=0.93, base_rate=0.15),
    "4 rows a patient, with `cluster`": repeated_visits,
    "A threshold from costs": with_costs,
}
FAULTY = {
    "Random scores": ("no_better_than_baseline", changed(lambda rng, p: rng.permutation(p))),
    "1 − p": ("reversed_scores", changed(lambda rng, p: 1 - p)),
    "Flags for scores": ("hard_labels", changed(lambda rng, p: p > 0.3)),
    "AUC 0.995": ("suspiciously_perfect", population(auc=0.995)),
    "About 12 positives": ("few_cases", lambda rng, rows: sound(rng, rows, base_rate=12 / rows)),
    "Odds doubled": ("miscalibrated", changed(lambda rng, p: expit(logit(p) + np.log(2)))),
    "Log odds doubled": ("miscalibrated", changed(lambda rng, p: expit(2 * logit(p)))),
    "AUC 0.65 in one group": ("group_gap", population(auc_in_group=0.65)),
    "Two equal models": ("models_not_distinguishable", changed(twins)),
}
SIZES = (400, 4000)


def codes(draw, rows, repeats):
    """The set of findings in each of many reports."""
    rng = np.random.default_rng(0)
    return [{one.code for one in lu.report(**draw(rng, rows)).findings} for _ in range(repeats)]


def main(repeats="200"):
    measures.RESAMPLES = 100  # This is quicker, and only clustered findings use the resamples.
    print("| Predictions | Finding |", *(f"{rows:,} rows |" for rows in SIZES))
    print("|---|---|" + "--:|" * len(SIZES))
    false_alarms, reports = Counter(), 0
    for name, (code, draw) in [*((n, (None, d)) for n, d in SOUND.items()), *FAULTY.items()]:
        shares = []
        for rows in SIZES:
            found = codes(draw, rows, int(repeats) // (2 if code else 1))
            shares.append(np.mean([code in one if code else bool(one) for one in found]))
            if not code:
                false_alarms.update(kind for one in found for kind in one)
                reports += len(found)
        label = f"`{code}`" if code else "Any"
        print(f"| {name} | {label} |", *(f"{share:.1%} |" for share in shares), flush=True)
    print(f"\nFalse alarms in {reports:,} sound reports: {dict(false_alarms)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
