"""Questions on lecture 9: diagnosing a weak model, scaling and coefficients."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from lecture_utils.questions import (
    Audit,
    Axis,
    Chart,
    Choice,
    Kind,
    Number,
    Version,
    question,
    require,
)
from lecture_utils.questions.ingredients import (
    SETTINGS,
    between,
    fit_logistic,
    listed,
    pick,
    sigmoid,
    table,
)

_CLUES = ["age", "load", "temperature"]


@question(9, Kind.BY_HAND)
def columns_after_expansion(rng: Generator) -> Version:
    """Count the columns that a pipeline makes."""
    numeric, sites, suppliers = between(rng, 4, 9), between(rng, 3, 9), between(rng, 10, 30)
    pairs = numeric * (numeric - 1) // 2
    total = 2 * numeric + pairs + sites + suppliers
    return Version(
        f"""
        {pick(rng, SETTINGS).intro} Its {numeric} numeric clues go through
        `PolynomialFeatures(degree=2, include_bias=False)`. Its two text clues, which have {sites}
        and {suppliers} categories, go through `OneHotEncoder()` and nothing else.

        How many columns reach the model?
        """,
        Number(
            total,
            {
                "columns-miscounted": [
                    total - 2,
                    total + pairs,
                    total - numeric,
                    2 * numeric + pairs + 2,
                ]
            },
            decimals=0,
        ),
        f"""
        The expansion holds the {numeric} originals, their {numeric} squares, and {pairs} products
        of pairs. The encoder makes a column for every category: {sites} + {suppliers}. That is
        **{total}** in all.
        """,
    )


@question(9, Kind.BY_HAND)
def scale_a_new_row(rng: Generator) -> Version:
    """What a fitted scaler does to a test row."""
    clue, value = pick(rng, _CLUES), between(rng, 10, 95)
    (mean, test_mean), (spread, test_spread) = rng.integers(40, 60, 2), rng.integers(6, 16, 2)
    scaled = (value - mean) / spread
    require(0.3 < abs(scaled) < 3 and abs(value - test_mean) < 3 * test_spread)
    rows = {
        "Rows": ["Mean", "Standard deviation"],
        "Training": [mean, spread],
        "Test": [test_mean, test_spread],
    }
    return Version(
        f"""
        A pipeline holds a `StandardScaler` and a logistic regression, and is used correctly. The
        table describes one clue, {clue}.

        {table(rows)}

        One test row has the value {value}. What value does the regression receive?
        """,
        Number(
            scaled,
            {
                "scaler-refitted": (value - test_mean) / test_spread,
                "scaler-miscomputed": [(value - mean) / spread**2, value / spread],
            },
            decimals=2,
        ),
        f"""
        The scaler learns from the training rows alone, and treats every later row alike: ({value} −
        {mean}) / {spread} = **{scaled:.2f}**.
        """,
    )


@question(9, Kind.BY_HAND)
def strongest_clue(rng: Generator) -> Version:
    """Compare coefficients that have different units."""
    spreads = rng.permutation(
        [between(rng, 0.2, 0.6, 0.1), between(rng, 4, 15), between(rng, 200, 900, 100)]
    )
    coefficients = np.array([float(f"{rng.uniform(0.2, 1.4) / spread:.2g}") for spread in spreads])
    effects = coefficients * spreads
    best = effects.argmax()
    require(np.sort(effects)[-2] < effects[best] - 0.05)
    rows = {"Clue": ["Coefficient", "Standard deviation"]} | {
        clue: [f"{coefficient:g}", f"{spread:g}"]
        for clue, coefficient, spread in zip(_CLUES, coefficients, spreads, strict=True)
    }
    return Version(
        f"""
        A logistic regression predicts which machines will fail. It was fitted to unscaled columns,
        each in its own units.

        {table(rows)}

        Find the clue that moves the log odds most for a change of one standard deviation. By how
        much does it move them?
        """,
        Number(
            effects[best],
            {
                "raw-coefficients-compared": [effects[coefficients.argmax()], coefficients.max()],
                "coefficient-rescaled-wrongly": np.max(coefficients / spreads),
            },
            decimals=2,
        ),
        f"""
        A coefficient is log odds per unit, so multiply it by its column's standard deviation:
        {listed(effects, ".3f")}. The largest is for {_CLUES[best]}: **{effects[best]:.2f}**.
        """,
    )


@question(9, Kind.BY_HAND)
def name_the_suspect(rng: Generator) -> Version:
    """Diagnose a weak model from three scores."""
    weak, strong, culprit = between(rng, 58, 66), between(rng, 84, 92), between(rng, 0, 2)
    training, scaled = [(weak, strong), (strong + 6, weak), (weak, weak)][culprit]
    diagnoses = [
        "The search for the coefficients did not finish.",
        "The model has learnt the noise in its training rows.",
        "A model of this kind can get little from these clues.",
    ]
    causes = ["unfinished-fit-assumed", "weak-means-overfitted", "equal-scores-prove-sound"]
    causes[2] = "gap-overlooked" if culprit == 1 else causes[2]
    signs = [
        "A finished fit with no penalty does not depend on units, yet scaling changed this one.",
        "It does far better on its own rows than on new ones, and scaling changes nothing.",
        "It is no better on its own rows, and scaling changes nothing.",
    ]
    return Version(
        f"""
        {pick(rng, SETTINGS).intro} It is a logistic regression with no penalty. Its AUC is
        {training / 100:.2f} on the training rows, and {weak / 100:.2f} on the validation rows. With
        the columns scaled, and no other change, the validation AUC is {scaled / 100:.2f}.

        What best explains the first validation score?
        """,
        Choice(diagnoses[culprit], {causes[i]: diagnoses[i] for i in range(3) if i != culprit}),
        f"{signs[culprit]} **{diagnoses[culprit]}**",
    )


@question(9, Kind.FIGURE)
def read_a_learning_curve(rng: Generator) -> Version:
    """Decide whether more rows would help."""
    sizes, needs_rows, floor = [1, 2, 3, 4, 5], pick(rng, [True, False]), between(rng, 0, 3) / 40
    if needs_rows:
        training = [1, 0.975, 0.975, 0.95, 0.95]
        validation = [floor + auc for auc in (0.55, 0.625, 0.675, 0.725, 0.75)]
    else:
        training = [floor + auc for auc in (0.75, 0.7, 0.675, 0.65, 0.65)]
        validation = [floor + auc for auc in (0.575, 0.625, 0.65, 0.65, 0.65)]
    more_rows, new_model = (
        "Label more rows for the same model.",
        "Look for a better model or clues.",
    )
    wrong = (
        {
            "gap-overlooked": [
                "Keep the model, which is near perfect.",
                "Make the model more flexible.",
            ]
        }
        if needs_rows
        else {
            "more-data-always-helps": more_rows,
            "weak-means-overfitted": "Make the model less flexible.",
        }
    )
    sign = "is still rising, and is far below" if needs_rows else "is flat, and has met"
    lines = {"Training": training, "Validation": validation}
    step = more_rows if needs_rows else new_model
    return Version(
        f"""
        {pick(rng, SETTINGS).intro} It needs an AUC of at least {between(rng, 0.84, 0.9, 0.01):.2f},
        and has drawn a learning curve.

        Which next step does the curve support best?
        """,
        Choice(step, wrong),
        f"The validation score {sign} the training score. **{step}**",
        figure=Chart(
            Axis("Training rows (thousands)", 1, 5, 1),
            Axis("AUC", 0.5, 1, 0.05),
            {
                name: list(zip(sizes, np.round(aucs, 3), strict=True))
                for name, aucs in lines.items()
            },
        ),
    )


@question(9, Kind.DATA)
def coefficient_per_deviation(rng: Generator) -> Version:
    """Fit a model, and find its strongest clue."""
    standard = rng.normal(size=(350, 3))
    clues = (standard * [2, 300, 12] + [10, 1500, 60]).round(1)
    failed = (rng.random(350) < sigmoid(standard @ rng.uniform(0.3, 1.3, 3) - 0.5)).astype(int)
    coefficients = fit_logistic(failed, *clues.T).params[1:]
    effects = coefficients * clues.std(axis=0)
    best = effects.argmax()
    require(np.sort(effects)[-2] < effects[best] - 0.05 and effects.min() > 0)
    return Version(
        f"""
        This file describes {len(failed)} machines, and `failed` is 1 for those that broke down. Fit
        a logistic regression to all three clues, with an intercept and no penalty.

        Find the clue that moves the log odds most for a change of one standard deviation. By how
        much does it move them?
        """,
        Number(
            effects[best],
            {
                "raw-coefficients-compared": [coefficients.max(), effects[coefficients.argmax()]],
                "coefficient-rescaled-wrongly": coefficients[best] * clues[:, best].var(),
            },
            decimals=2,
        ),
        f"""
        Fit `smf.logit("failed ~ age + load + temperature", data)`. Multiply each coefficient by its
        column's standard deviation: {listed(effects, ".3f")}. The largest is for {_CLUES[best]}:
        **{effects[best]:.2f}**.
        """,
        data=pd.DataFrame(clues, columns=_CLUES).assign(failed=failed),
    )


@question(9, Kind.AUDIT)
def audit_credit_for_a_change(rng: Generator) -> Version:
    """Audit the gain that is credited to one change."""
    start = between(rng, 600, 700)
    validation = np.cumsum([start, between(rng, 20, 90), between(rng, 20, 90)]) / 1000
    training = (
        validation
        + np.array([between(rng, 2, 10), between(rng, 2, 10), between(rng, 30, 70)]) / 1000
    )
    runs = ["Original", "Scaled", "Scaled, with new clues"]
    rows = {"Run": ["Training AUC", "Validation AUC"]} | {
        run: [f"{auc:.3f}" for auc in aucs]
        for run, *aucs in zip(runs, training, validation, strict=True)
    }
    audit = Audit(
        rng,
        validation[2] - validation[1],
        {
            "many-changes-at-once": (
                "It includes the gain from another change.",
                validation[2] - validation[0],
            ),
            "in-sample-score": (
                "It is measured on the rows that the models were fitted to.",
                training[2] - training[1],
            ),
        },
    )
    return Version(
        f"""
        {pick(rng, SETTINGS).intro} A colleague has been improving it.

        {table(rows)}

        The report says: "On unseen rows, the new clues add {audit.reported} to the AUC."
        """,
        audit,
        f"""
        Compare two runs that differ in that one thing, on the validation rows: {validation[2]:.3f}
        − {validation[1]:.3f} = **{audit.sound}**. {audit.conclusion}
        """,
    )
