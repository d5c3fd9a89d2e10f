"""Questions on lecture 5: likelihood, log loss and information criteria."""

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
    Share,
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
    rising,
    sigmoid,
    table,
)


@question(5, Kind.BY_HAND)
def log_loss_of_four_rows(rng: Generator) -> Version:
    """Log loss, row by row."""
    setting, p = pick(rng, SETTINGS), rng.permutation(rising(rng, 4, 0.05, 0.95, 0.05))
    truth = (rng.random(4) < p).astype(int)
    require(0 < truth.sum() < 4)
    given = np.where(truth, p, 1 - p)
    loss = -np.log(given).mean()
    rows = {"Row": range(1, 5), "Probability": [f"{x:.2f}" for x in p], "Truth": truth}
    return Version(
        f"""
        {setting.intro} The table gives the model's probability that each is {setting.positive}, and
        the truth, where 1 means {setting.positive}.

        {table(rows)}

        What is the log loss on these rows?
        """,
        Number(
            loss,
            {
                "wrong-outcome-scored": -np.log(p).mean(),
                "negatives-not-scored": -(truth * np.log(p)).mean(),
                "wrong-logarithm": -np.log10(given).mean(),
                "total-for-mean": 4 * loss,
                "likelihood-sign": -loss,
            },
        ),
        f"""
        The probabilities given to what happened are {listed(given, ".2f")}. Their natural logs add
        up to {-4 * loss:.4f}. Change the sign and divide by 4: **{loss:.3f}**.
        """,
    )


@question(5, Kind.BY_HAND)
def aic_from_a_description(rng: Generator) -> Version:
    """Count the coefficients, and work out AIC."""
    numeric, regions, shifts = between(rng, 2, 7), between(rng, 4, 8), between(rng, 3, 4)
    log_l = -between(rng, 150, 900, 0.1)
    k = 1 + numeric + (regions - 1) + (shifts - 1)
    return Version(
        f"""
        {pick(rng, SETTINGS).intro} It is a logistic regression with an intercept. Its clues are
        {numeric} numeric columns, the site ({regions} categories) and the shift ({shifts}
        categories). Its log-likelihood is {log_l:.1f}.

        What is its AIC?
        """,
        Number(
            2 * k - 2 * log_l,
            {
                "k-omits-intercept": 2 * (k - 1) - 2 * log_l,
                "k-miscounts-categories": [2 * (numeric + 3) - 2 * log_l, 2 * (k + 2) - 2 * log_l],
                "aic-not-doubled": 2 * k - log_l,
                "likelihood-sign": 2 * k + 2 * log_l,
            },
            decimals=1,
        ),
        f"""
        Count 1 intercept, {numeric} slopes, and {regions - 1} + {shifts - 1} dummies, so k = {k}.
        AIC = 2k − 2 log L = {2 * k} + {-2 * log_l:.1f} = **{2 * k - 2 * log_l:.1f}**.
        """,
    )


@question(5, Kind.BY_HAND)
def akaike_weight(rng: Generator) -> Version:
    """Share out the support among three models."""
    delta = rng.permutation([0, *rising(rng, 2, 0.6, 6, 0.2)])
    aic, asked = between(rng, 300, 2000) + delta, between(rng, 0, 2)
    support = np.exp(-delta / 2)
    weight = support[asked] / support.sum()
    return Version(
        f"""
        Three logistic regressions are meant to find {pick(rng, SETTINGS).positives}. All were
        fitted to the same rows and the same outcome.

        {table({"Model": "ABC", "AIC": [f"{x:.1f}" for x in aic]})}

        What is the Akaike weight of model {"ABC"[asked]}?
        """,
        Share(
            weight,
            {
                "weights-not-normalised": support[asked],
                "aic-not-doubled": support[asked] ** 2 / np.sum(support**2),
                "higher-aic-is-better": 1 / support[asked] / np.sum(1 / support),
            },
        ),
        f"""
        The deltas from the lowest AIC are {listed(delta, ".1f")}. Take exp(−Δ/2) of each:
        {listed(support, ".4f")}. The weight is {support[asked]:.4f} / {support.sum():.4f} =
        **{weight:.3f}**.
        """,
    )


@question(5, Kind.BY_HAND)
def which_aics_compare(rng: Generator) -> Version:
    """Find the one fair comparison of AICs."""
    setting, n = pick(rng, SETTINGS), between(rng, 800, 3000, 100)
    better, worse, fewer_rows, other_outcome = rng.permutation(list("ABCD"))
    aic = round(0.6 * n) + between(rng, 0, 50)
    fits = {
        better: [setting.positive, n, aic],
        worse: [setting.positive, n, aic + between(rng, 11, 40)],
        fewer_rows: [setting.positive, n - between(rng, 150, 300), aic - between(rng, 60, 120)],
        other_outcome: ["checked late", n, aic + pick(rng, [-1, 1]) * between(rng, 130, 200)],
    }
    lower, higher = sorted([other_outcome, better], key=lambda name: int(fits[name][2]))
    rows = {"Model": ["Outcome", "Rows used", "AIC"]} | dict(sorted(fits.items()))
    return Version(
        f"""
        {setting.owner} fitted four logistic regressions to its records of {n:,} {setting.cases}. A
        fit drops any row in which one of its clues is missing.

        {table(rows)}

        Which claim do these AICs support?
        """,
        Choice(
            f"Model {better} is better than model {worse}.",
            {
                "higher-aic-is-better": f"Model {worse} is better than model {better}.",
                "aic-across-data": [
                    f"Model {fewer_rows} is better than model {pick(rng, [better, worse])}.",
                    f"Model {lower} is better than model {higher}.",
                ],
            },
        ),
        f"""
        AICs compare only on the same rows and the same outcome. Model {fewer_rows} has fewer rows,
        and model {other_outcome} has another outcome. Of the two that are left, **model {better}**
        has the lower AIC.
        """,
    )


@question(5, Kind.FIGURE)
def lowest_aic_on_a_chart(rng: Generator) -> Version:
    """Weigh fit against complexity."""
    k = np.arange(2, 16, 2)
    gains = sorted(rng.choice([1, 1, 1, 3, 4, 5, 6], 6), reverse=True)
    log_l = between(rng, -140, -132) + np.cumsum([0, *gains])
    aic = 2 * k - 2 * log_l
    best = aic.argmin()
    require(log_l[-1] <= -116 and 0 < best < 6)
    return Version(
        f"""
        {pick(rng, SETTINGS).intro} It tried seven logistic regressions on the same rows. Each
        log-likelihood in the chart is a whole number.

        What is the AIC of the model that AIC prefers?
        """,
        Number(
            aic[best],
            {
                "better-fit-is-better-model": aic[-1],
                "aic-not-doubled": np.min(2 * k - log_l),
                "likelihood-sign": np.min(2 * k + 2 * log_l),
            },
            decimals=0,
        ),
        f"""
        Two more coefficients add 4 to AIC, so they must raise log L by more than 2. That holds up
        to k = {k[best]}, where AIC = 2 × {k[best]} + 2 × {-log_l[best]} = **{aic[best]}**.
        """,
        figure=Chart(
            Axis("Coefficients, k (with the intercept)", 2, 14, 2),
            Axis("Log-likelihood", -140, -116, 2),
            {"Models": list(zip(k, log_l, strict=True))},
        ),
    )


@question(5, Kind.DATA)
def has_the_clue_earned_its_place(rng: Generator) -> Version:
    """The change in AIC when a categorical clue is added."""
    setting, sites = pick(rng, SETTINGS), between(rng, 4, 5)
    reading, site = rng.normal(size=300).round(2), rng.integers(sites, size=300)
    effects = rng.normal(0, pick(rng, [0, 0.6]), sites)
    truth = (rng.random(300) < sigmoid(-0.6 + reading + effects[site])).astype(int)
    dummies = [site == number for number in range(1, sites)]
    gain = fit_logistic(truth, reading, *dummies).llf - fit_logistic(truth, reading).llf
    change = 2 * (sites - 1) - 2 * gain
    require(abs(change) >= 1)
    return Version(
        f"""
        {setting.owner} has a file in which {setting.columns}. Fit two logistic regressions, with
        intercepts and no penalty: `truth ~ reading` and `truth ~ reading + site`.

        What is the second model's AIC minus the first model's?
        """,
        Number(
            change,
            {
                "better-fit-is-better-model": -2 * gain,
                "k-miscounts-categories": 2 - 2 * gain,
                "criteria-confused": np.log(300) * (sites - 1) - 2 * gain,
            },
            decimals=1,
        ),
        f"""
        Fit each with `smf.logit(formula, data).fit()`. The {sites} sites add {sites - 1}
        coefficients, and raise log L by {gain:.2f}. AIC changes by 2 × {sites - 1} − 2 ×
        {gain:.2f} = **{change:.1f}**, so AIC prefers the {"larger" if change < 0 else "smaller"}
        model.
        """,
        data=pd.DataFrame(
            {"truth": truth, "reading": reading, "site": np.array(list("ABCDE"))[site]}
        ),
    )


@question(5, Kind.AUDIT)
def audit_bic(rng: Generator) -> Version:
    """Audit a BIC."""
    n, clues, log_l = between(rng, 400, 3000, 50), between(rng, 3, 9), -between(rng, 120, 250, 0.5)
    k = clues + 1
    audit = Audit(
        rng,
        k * np.log(n) - 2 * log_l,
        {
            "criteria-confused": ("It is the AIC.", 2 * k - 2 * log_l),
            "k-omits-intercept": (
                "It does not count the intercept among the coefficients.",
                clues * np.log(n) - 2 * log_l,
            ),
            "wrong-logarithm": ("It takes a logarithm to base 10.", k * np.log10(n) - 2 * log_l),
        },
        form=Number,
        decimals=1,
    )
    return Version(
        f"""
        {pick(rng, SETTINGS).intro} It is a logistic regression with an intercept and {clues}
        numeric clues, fitted to {n:,} rows. Its log-likelihood is {log_l:.1f}.

        The report says: "Its BIC is {audit.reported}."
        """,
        audit,
        f"""
        With the intercept, k = {k}. BIC = k log n − 2 log L = {k} × {np.log(n):.3f} +
        {-2 * log_l:.0f} = **{audit.sound}**. {audit.conclusion}
        """,
    )
