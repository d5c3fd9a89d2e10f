"""The course's data sets, read from disk. `data/README.md` gives their columns and credits."""

import pandas as pd

from lecture_utils.paths import DATA

_IMPACT_SPEEDS = pd.CategoricalDtype(["1-9", "10-24", "25-39", "40-54", "55+"], ordered=True)


def load_email() -> pd.DataFrame:
    """One inbox's mail from January to March 2012. The outcome is `spam`.

    >>> len(load_email())
    3921
    """
    return pd.read_csv(DATA / "email.csv", parse_dates=["time"])


def load_email_april() -> pd.DataFrame:
    """Later mail to the same inbox: a real holdout for models fitted to `load_email()`."""
    return pd.read_csv(DATA / "email_april.csv", parse_dates=["time"])


def load_census_train() -> pd.DataFrame:
    """Training rows of the 1994 US census extract. The outcome is `high_income`."""
    return pd.read_csv(DATA / "census_train.csv")


def load_census_test() -> pd.DataFrame:
    """Test rows of the census extract, with the same columns as `load_census_train()`."""
    return pd.read_csv(DATA / "census_test.csv")


def load_crashes() -> pd.DataFrame:
    """Front-seat occupants in US crashes, 1997-2002. The outcome is `dead`.

    `dvcat`, the impact speed, is an ordered category: `.cat.codes` numbers it from 0 to 4.
    """
    return pd.read_csv(DATA / "crashes.csv", dtype={"dvcat": _IMPACT_SPEEDS})


def load_wine() -> pd.DataFrame:
    """White wines and their chemistry. The outcome is `quality`, a grade from 3 to 9."""
    return pd.read_csv(DATA / "wine.csv")


def load_compas() -> pd.DataFrame:
    """A row per defendant: `race`, `decile_score` and the outcome, `two_year_recid`.

    The rows are rebuilt from counts, so they come sorted: shuffle before you split them.
    """
    counts = pd.read_csv(DATA / "compas_counts.csv")
    people = counts.loc[counts.index.repeat(counts["count"])]
    return people.drop(columns="count").reset_index(drop=True)


def load_segment() -> pd.DataFrame:
    """Small patches of outdoor photographs. The outcome is `surface`, one of seven classes."""
    return pd.read_csv(DATA / "segment.csv")


def load_yeast() -> pd.DataFrame:
    """Yeast genes. The outcomes are `function_1` to `function_14`, and a gene can have several."""
    return pd.read_csv(DATA / "yeast.csv")


def load_words() -> pd.DataFrame:
    """English words, each with ten people's ratings from -4 to 4 and a language model's score."""
    return pd.read_csv(DATA / "words.csv")
