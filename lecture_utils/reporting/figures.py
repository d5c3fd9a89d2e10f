"""The report's pictures. `plots` and `explorers` draw them all."""

import base64
import textwrap
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.figure import Figure

from lecture_utils import explorers, plots
from lecture_utils.explorers.explorer import Explorer
from lecture_utils.plots.style import STYLE_FILE
from lecture_utils.reporting.evaluation import Evaluation, Model
from lecture_utils.reporting.wording import percent

_LONGEST_NAME = 18
_MOST_GROUPS_DRAWN = 6  # There are no more colours.
# The browser draws the text, so that names in any alphabet show. The salt fixes the file's ids.
_LOOK = {"svg.fonttype": "none", "svg.hashsalt": "report", "font.size": 11, "legend.fontsize": 10.5}


@dataclass(frozen=True)
class Picture:
    """A plot that is yet to be drawn, with its description."""

    description: str
    draw: Callable[..., Any]
    size: tuple[float, float] = (5.6, 3.9)
    narrow: "Picture | None" = None  # A phone shows this in place of a wide picture.

    def saved_as(self, kind: str) -> bytes:
        """The bytes of a "png" or "svg" file."""
        file = BytesIO()
        with style.context(["default", STYLE_FILE, _LOOK]), warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # The findings report hard labels.
            figure = Figure(figsize=self.size)
            self.draw(ax=figure.subplots())
            figure.savefig(file, format=kind, metadata={"Date": None})
        return file.getvalue()

    @property
    def address(self) -> str:
        """The picture as a data URL."""
        return "data:image/svg+xml;base64," + base64.b64encode(self.saved_as("svg")).decode()


def curves(evaluation: Evaluation) -> list[Picture]:
    """The ROC and precision-recall curves of every model."""
    rows = evaluation.best.sample.truth, _scores(evaluation, evaluation.models)
    is_marked = not evaluation.leads and evaluation.best.threshold_source != "costs"
    threshold = evaluation.best.threshold if is_marked else None
    return [
        Picture(
            "ROC curves: the share of positives found against the share of negatives flagged.",
            partial(
                plots.roc_curves, *rows, threshold=threshold, title="ROC: up and left is better"
            ),
        ),
        Picture(
            "Precision against recall, with the base rate as a dotted line.",
            partial(
                plots.pr_curves,
                *rows,
                threshold=threshold,
                title="Precision-recall: higher is better",
            ),
        ),
    ]


def of_probabilities(evaluation: Evaluation) -> list[Picture]:
    """The calibration and decision curves of the models that give probabilities."""
    models = [model for model in evaluation.models if model.calibration]
    if not models:
        return []
    rows = evaluation.best.sample.truth, _scores(evaluation, models)
    bins = [model.calibration for model in models if model.calibration]
    top = min(1, 1.1 * max(max(own.predicted.max(), own.observed.max()) for own in bins))
    reach = float(np.clip(5 * rows[0].mean(), 0.05, 0.9))
    return [
        Picture(
            "The share that was positive against the mean probability, in ten bins.",
            partial(
                plots.reliability_curves, *rows, top=top, title="Calibration: on the line is best"
            ),
        ),
        Picture(
            f"Net benefit at risk thresholds up to {percent(reach)}, against flagging all or none.",
            partial(
                plots.decision_curves,
                *rows,
                max_threshold=reach,
                title="Decision curve: higher is better",
            ),
        ),
    ]


def of_groups(evaluation: Evaluation) -> list[Picture]:
    """The groups' error rates, if they are few enough to tell apart by colour."""
    pictures, short = [], _short_names(evaluation.best.groups)
    for by, groups in evaluation.best.groups.items():
        if len(names := groups.index.unique("group")) > _MOST_GROUPS_DRAWN:
            continue
        title = "Rates by " + (short[by].replace("$", r"\$") or "group")
        title += ", under the highest-ranked model" if evaluation.leads else ""
        table = groups.rename(index=_short_names(names), level="group")
        draw = partial(plots.group_rates, table, ("recall", "fpr", "precision"), title=title)
        description = f"Recall, false positive rate and precision by {by or 'group'}."
        narrow = Picture(description, partial(_narrowly, draw), (4.4, 2 + 0.8 * len(names)))
        pictures.append(Picture(description, draw, (9, 1.6 + 0.55 * len(names)), narrow))
    return pictures


def explorer(evaluation: Evaluation) -> Explorer:
    """The best model's threshold explorer, on the rows that judge its threshold."""
    model = evaluation.best
    start = model.threshold if np.isfinite(model.threshold) else None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        return explorers.threshold(
            model.judged.truth,
            model.judged.scores,
            start=start,
            names=evaluation.class_names,
            curves=(),
        )


def _narrowly(draw: Callable[..., Any], ax: Any) -> None:
    """Draw a plot of named rows, with the names wrapped and the legend underneath."""
    draw(ax=ax)
    rows = [textwrap.fill(label.get_text(), 10) for label in ax.get_yticklabels()]
    ax.set_yticks(ax.get_yticks(), rows)
    ax.get_legend().remove()
    for text in ax.figure.legend(loc="outside lower center").get_texts():
        text.set_parse_math(False)


def _scores(evaluation: Evaluation, models: list[Model]) -> Any:
    if not evaluation.leads:
        return evaluation.best.sample.scores
    short = _short_names([model.name for model in evaluation.models])
    return {short[model.name]: model.sample.scores for model in models}


def _short_names(names: Any) -> dict[Any, str]:
    """Names that leave room for the plot. A long one is cut, and numbered to keep it distinct."""
    texts = ("".join(filter(str.isprintable, str(name))) for name in names)
    return {
        name: text if len(text) <= _LONGEST_NAME else f"{place}. {text[: _LONGEST_NAME - 4]}…"
        for place, (name, text) in enumerate(zip(names, texts, strict=True), 1)
    }
