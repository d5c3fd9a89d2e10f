"""The sentences that open a report, for a reader who will go no further."""

import math
from collections.abc import Iterator

from lecture_utils.metrics.interval import Interval
from lecture_utils.reporting.evaluation import Evaluation, Model
from lecture_utils.reporting.wording import number, percent, with_interval

_SLIGHT_LEAD = 0.005  # In AUC.


def summarise(evaluation: Evaluation) -> list[str]:
    """What was tested, how well the best model ranks, and what its threshold does."""
    best, truth = evaluation.best, evaluation.best.sample.truth
    negative, positive = (
        name if name in ("negative", "positive") else f"“{name}”" for name in evaluation.class_names
    )
    subject = f"“{best.name}”" if evaluation.leads else "the model"
    return [
        f"Of these {len(truth):,} cases, {truth.sum():,} ({percent(truth.mean())}) "
        f"{'was' if truth.sum() == 1 else 'were'} {positive}.",
        *_comparison(evaluation),
        f"Given one {positive} case and one {negative} case, {subject} "
        f"puts them in the right order {_share(best.measures['roc_auc'], ' of the time')}. "
        "A coin would manage 50%.",
        " ".join(_decisions(best, positive)),
        _against_no_model(best),
    ]


def threshold_note(model: Model) -> str:
    """Where the threshold came from."""
    chose = len(model.sample.truth) - len(model.judged.truth)
    return {
        "given": "The threshold was given.",
        "labels": "The scores have two values, and the higher is read as a flag.",
        "costs": f"The threshold was the cheapest on {chose:,} rows picked at random, and is "
        f"judged only on the other {len(model.judged.truth):,}.",
        "convention": "The threshold of 0.5 is only a convention. "
        "Give the costs of the two errors to get one that suits the job.",
        "base rate": "No threshold was given, so this one flags about as many cases as are "
        "positive. Give the costs of the two errors to get one that suits the job.",
    }[model.threshold_source]


def _comparison(evaluation: Evaluation) -> Iterator[str]:
    if not evaluation.leads:
        return
    best, leads = evaluation.best.name, evaluation.leads
    opening = f"Of the {len(leads) + 1} models, “{best}” ranks these cases best"
    closest = min(leads, key=lambda name: leads[name]["roc_auc"].low)
    lead = leads[closest]["roc_auc"]
    if not lead.low > 0:
        yield f"{opening}, but its lead over “{closest}” could be luck."
    elif lead.high < _SLIGHT_LEAD:
        yield f"{opening}, but its lead over “{closest}” is too slight to matter much."
    else:
        yield f"{opening}, by more than luck would explain."


def _decisions(model: Model, positive: str) -> Iterator[str]:
    counts, measures = model.counts, model.measures
    if model.threshold == math.inf:
        yield "Its threshold is set to flag nothing."
    elif not counts.flagged:
        yield f"At a threshold of {model.threshold:.10g} it flags nothing."
    else:
        yield f"At a threshold of {model.threshold:.10g} it flags {percent(counts.flagged_share)}"
        yield f"of cases, and finds {_share(measures['recall'], f' of the {positive} ones')}."
        yield f"A flag is right {_share(measures['precision'], ' of the time')}."
    if model.threshold_source not in ("given", "labels"):
        yield threshold_note(model)


def _against_no_model(model: Model) -> str:
    if cost := model.measures.get("expected_cost"):
        rival = model.baselines["expected_cost"]
        return (
            f"Its errors cost {with_interval(cost, 'expected_cost')} per case. With no model, the "
            f"best you could do is {number(rival.value, 'expected_cost')}, by {rival.policy}."
        )
    accuracy, rival = model.measures["accuracy"], model.baselines["accuracy"]
    return (
        f"It is right in {with_interval(accuracy, 'accuracy')} of all cases, where "
        f"{rival.policy} would be right in {number(rival.value, 'accuracy')}."
    )


def _share(one: Interval, of: str) -> str:
    text = percent(one.estimate) + of
    if math.isnan(one.low):
        return text
    low, high = percent(one.low), percent(one.high)
    return text if low == high else f"{text} (likely range {low} to {high})"
