"""Questions on lecture 13: splits, leaks and lucky winners."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from lecture_utils.questions import (
    Audit,
    Choice,
    Kind,
    Matrix,
    Number,
    Share,
    Version,
    question,
    require,
)
from lecture_utils.questions.ingredients import (
    SETTINGS,
    between,
    listed,
    pick,
    rising,
    table,
)

# What is predicted and when, clues that are known by then, and clues that are not.
_TASKS = [
    (
        "whether a loan will be repaid, on the day that it is requested",
        [
            "the applicant's income",
            "the number of earlier loans repaid",
            "the amount",
            "the years at the present address",
        ],
        ["the number of reminders sent for this loan", "the late fees on this loan"],
    ),
    (
        "whether a patient will stay over a week, as they are admitted",
        [
            "the patient's age",
            "the pulse on arrival",
            "the number of stays in the past year",
            "the reason given for admission",
        ],
        ["the bill for this stay", "the number of meals served to them"],
    ),
    (
        "whether a flight will land late, a day before it leaves",
        [
            "the airline",
            "the planned hour of departure",
            "the share of late flights last month",
            "the weather forecast",
        ],
        ["the minutes spent waiting to take off", "the fuel burnt"],
    ),
    (
        "whether a student will finish a course, on its first day",
        [
            "the entry grade",
            "the number of courses finished before",
            "the distance from home",
            "the date of enrolment",
        ],
        ["the number of classes attended in this course", "the midterm mark"],
    ),
]


@question(13, Kind.BY_HAND)
def find_the_leaking_clue(rng: Generator) -> Version:
    """Tell a leak from a strong clue."""
    task, honest, late = pick(rng, _TASKS)
    leak, others = (
        pick(rng, late).capitalize(),
        [clue.capitalize() for clue in rng.permutation(honest)[:3]],
    )
    aucs = rng.permutation(rising(rng, 4, 0.58, 0.75, 0.01))
    require(aucs[0] < aucs[1:].max())
    strongest = others[aucs[1:].argmax()]
    scores = {clue: [f"{auc:.2f}"] for clue, auc in zip([leak, *others], aucs, strict=True)}
    return Version(
        f"""
        A model is to predict {task}. It was built from old records, with four clues.

        {table({"Clue": ["AUC alone"], **dict(sorted(scores.items()))})}

        Which clue is a leak?
        """,
        Choice(
            leak,
            {
                "strong-clue-is-leak": strongest,
                "known-clue-is-leak": [clue for clue in others if clue != strongest],
            },
        ),
        f"""
        Ask when each value is written down. **{leak}** is not known until after the prediction is
        needed. A leak need not be the strongest clue.
        """,
    )


@question(13, Kind.BY_HAND)
def choose_the_split(rng: Generator) -> Version:
    """Match the split to what will be new."""
    setting, sites, year = pick(rng, SETTINGS), between(rng, 12, 60), between(rng, 2019, 2025)
    splits = {
        "places": "Hold out some sites, in all the years.",
        "time": "Hold out the last year, at all of the sites.",
        "both": "Hold out some sites and the last year, and test on those sites in that year.",
    }
    new = pick(rng, list(splits))
    use = {
        "places": "to go through the records of other sites, for those same years",
        "time": "next year, at those same sites",
        "both": "next year, at sites that have just opened",
    }[new]
    shuffled = "Hold out rows at random."
    wrong: dict[str, list[str]] = {
        "places": {"group-leak": [shuffled, splits["time"]]},
        "time": {"time-leak": [shuffled, splits["places"]]},
        "both": {"group-leak": [shuffled, splits["time"]], "time-leak": [splits["places"]]},
    }[new]
    if new != "both":
        wrong["split-too-strict"] = [splits["both"]]
    return Version(
        f"""
        {setting.owner} has records of {setting.cases} from {sites} sites, for {year - 4} to {year}.
        Sites differ, and things change from year to year. A model will be used {use}.

        Which split is the closest rehearsal of that use?
        """,
        Choice(splits[new], wrong),
        f"Split by whatever will be new on the day, and by nothing else. **{splits[new]}**",
    )


@question(13, Kind.BY_HAND)
def chance_of_a_lucky_winner(rng: Generator) -> Version:
    """How often the best of many useless models passes."""
    tries, chance = between(rng, 8, 40), between(rng, 1, 6) / 100
    none = (1 - chance) ** tries
    return Version(
        f"""
        {pick(rng, SETTINGS).owner} will adopt any model that passes a test on its validation rows.
        A useless model passes by luck with a chance of {chance:.0%}. A team tries {tries} useless
        models, whose luck is independent, and shows only the best.

        What is the chance that the model they show passes?
        """,
        Share(
            1 - none,
            {
                "winners-curse": chance,
                "none-for-at-least-one": none,
                "chances-added": tries * chance,
            },
        ),
        f"""
        The best one passes unless all {tries} fail. That has a chance of {1 - chance:.2f} to the
        power {tries}, or {none:.4f}. So it passes with a chance of **{1 - none:.3f}**.
        """,
    )


@question(13, Kind.BY_HAND)
def rows_from_familiar_people(rng: Generator) -> Version:
    """Measure a leak through repeated people."""
    who = pick(rng, ["Patient", "Customer", "Speaker", "Driver"])
    training = rng.integers(2, 9, 6) * (rng.permutation(6) < between(rng, 3, 4))
    validation = rng.integers(1, 8, 6) * (rng.permutation(6) < 5)
    require(np.all(training + validation > 0))
    is_shared = (training > 0) & (validation > 0)
    leaked = validation[is_shared].sum()
    require(leaked < validation.sum())
    return Version(
        f"""
        A data set has several rows for each {who.lower()}. A random split dealt them like this.

        {table({who: "ABCDEF", "Training rows": training, "Validation rows": validation})}

        What share of the validation rows come from someone whom the model has seen in training?
        """,
        Share(
            leaked / validation.sum(),
            {"groups-for-rows": [is_shared.sum() / 5, is_shared.sum() / validation.sum()]},
        ),
        f"""
        {who}s {listed(np.array(list("ABCDEF"))[is_shared])} are on both sides. They have {leaked}
        of the {validation.sum()} validation rows: **{leaked / validation.sum():.3f}**.
        """,
    )


@question(13, Kind.FIGURE)
def rehearse_next_year(rng: Generator) -> Version:
    """Pick the scores that rehearse next year."""
    first = between(rng, 2016, 2022)
    ahead = np.subtract.outer(range(4), range(4)).T  # The year scored, less the year fitted.
    cells = (
        88 - 4 * np.abs(ahead) - 3 * (ahead > 0) + 5 * (ahead == 0) + rng.integers(-3, 4, (4, 4))
    )
    forward = cells.diagonal(1)
    return Version(
        f"""
        {pick(rng, SETTINGS).intro} Each January it will fit a new model to the year just ended, and
        use it for one year. The matrix gives the accuracy, in per cent, of a model fitted to each
        past year, on the rows of each past year.

        Average the cells that rehearse this plan. What accuracy do they give, in per cent?
        """,
        Number(
            forward.mean(),
            {
                "in-sample-score": cells.diagonal().mean(),
                "time-leak": [cells.diagonal(-1).mean(), cells[np.abs(ahead) == 1].mean()],
            },
            decimals=1,
        ),
        f"""
        The plan always scores the year straight after the one fitted. Those cells lie just to the
        right of the diagonal: {listed(forward)}. Their mean is **{forward.mean():.1f}**.
        """,
        figure=Matrix(cells.tolist(), [str(first + i) for i in range(4)], "Fitted to", "Scored on"),
    )


@question(13, Kind.DATA)
def accuracy_on_strangers(rng: Generator) -> Version:
    """Score a model on people whom it has not seen."""
    who = pick(rng, ["patient", "customer", "speaker", "driver"])
    person, is_training = rng.integers(100, 350, 400), rng.permutation(400) < 240
    is_new = ~np.isin(person, person[is_training])
    truth = rng.integers(2, size=400)
    is_right = rng.random(400) < np.where(is_new, 0.68, np.where(is_training, 0.98, 0.92))
    accuracy = is_right[is_new].mean()
    return Version(
        f"""
        This file holds a model's `predicted` class and the `truth`. A {who} can have several rows,
        and each row was put at random in the training or the validation `part`. In use, the model
        will meet only new people.

        From the rows that rehearse that use, what is its accuracy?
        """,
        Share(
            accuracy,
            {"group-leak": is_right[~is_training].mean(), "in-sample-score": is_right.mean()},
        ),
        f"""
        Keep the validation rows whose {who} has no training row, with
        `~data.{who}.isin(train.{who})`. The model is right on {is_right[is_new].sum()} of those
        {is_new.sum()}: **{accuracy:.3f}**.
        """,
        data=pd.DataFrame(
            {
                who: person,
                "part": np.where(is_training, "training", "validation"),
                "truth": truth,
                "predicted": np.where(is_right, truth, 1 - truth),
            }
        ),
    )


@question(13, Kind.AUDIT)
def audit_a_pipeline(rng: Generator) -> Version:
    """Audit which of four runs was reported."""
    who = pick(rng, ["patient", "customer", "speaker", "driver"])
    honest = between(rng, 620, 760) / 1000
    selection, repeats = between(rng, 30, 100) / 1000, between(rng, 30, 100) / 1000
    runs = [
        ["inside each fold", f"by {who}", honest],
        ["once, on all rows", f"by {who}", honest + selection],
        ["inside each fold", "by row", honest + repeats],
        ["once, on all rows", "by row", honest + selection + repeats],
    ]
    rows = {"Run": ["Columns selected", "Folds dealt", "AUC"]} | {
        name: [*runs[i][:2], f"{runs[i][2]:.3f}"]
        for name, i in zip("ABCD", rng.permutation(4), strict=True)
    }
    audit = Audit(
        rng,
        honest,
        {
            "preprocessing-leak": (
                "The held-out rows helped to select the columns of that run.",
                honest + selection,
            ),
            "group-leak": (
                "That run has the same people on both sides of a split.",
                honest + repeats,
            ),
        },
    )
    return Version(
        f"""
        A model will be used on new people. Its data has several rows for each {who}, and 3,000
        columns, of which the 20 that best predict the outcome are kept. It was cross-validated in
        four ways.

        {table(rows)}

        The report says: "In use, we expect an AUC of {audit.reported}."
        """,
        audit,
        f"""
        Selecting columns is part of fitting, so it belongs inside each fold. People will be new, so
        the folds must be dealt by {who}. That run gives **{audit.sound}**. {audit.conclusion}
        """,
    )
