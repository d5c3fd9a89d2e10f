import numpy as np
from scipy.stats import binom

KNOWN_TOO_LATE = (
    "reminders",
    "late fees",
    "bill",
    "meals",
    "waiting",
    "fuel",
    "attended",
    "midterm",
)


def find_the_leaking_clue(sheet):
    (leak,) = [clue for clue in sheet.names if any(word in clue for word in KNOWN_TOO_LATE)]
    return leak


def choose_the_split(sheet):
    if "next year" not in sheet:
        return "some sites, in all the years"
    return "the last year, at all" if "same sites" in sheet else "those sites in that year"


def chance_of_a_lucky_winner(sheet):
    chance, tries = sheet.numbers
    return binom.sf(0, tries, chance)


def rows_from_familiar_people(sheet):
    training, validation = (np.repeat(sheet.heading, row.astype(int)) for row in sheet.table)
    return np.isin(validation, training).mean()


def rehearse_next_year(sheet):
    assert sheet.figure.down == "Fitted to"
    return np.mean([sheet.figure.cells[year][year + 1] for year in range(3)])


def accuracy_on_strangers(sheet):
    rows = sheet.data.to_numpy().tolist()
    seen = {person for person, part, _, _ in rows if part == "training"}
    return np.mean([truth == guess for person, _, truth, guess in rows if person not in seen])


def audit_a_pipeline(sheet):
    runs = sheet.frame
    (auc,) = runs.AUC[
        (runs["Columns selected"] == "inside each fold") & (runs["Folds dealt"] != "by row")
    ]
    return float(auc)
