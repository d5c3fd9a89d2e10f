"""Wrap a computed table as HTML, and show it in a notebook."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from io import BytesIO

from matplotlib import style
from matplotlib.figure import Figure

from lecture_utils.explorers.tables import Table
from lecture_utils.plots import OUTCOMES

# The shadow root keeps the page's styles out, and ours in. It also hides the sentence in the div.
_HTML = """\
<div class="lu-explorer" role="group" aria-label="{summary}" \
data-prevent-swipe>A still picture of an explorer. Run this cell, or trust the notebook, to move it.
<script>
((host, data, css) => {{
{script}
}})(document.currentScript.parentElement, {table}, {css});
</script>
</div>"""

_LEAVE_OUT_THE_STILL = (
    "// A page that runs scripts shows the explorer, and leaves out this picture."
)


@dataclass(frozen=True, repr=False, eq=False)
class Explorer:
    """An interactive figure. It shows itself in a notebook, and `.html` works in any web page."""

    kind: str
    summary: str
    table: Table
    draw_still: Callable[[Figure, Table], None]

    def __repr__(self) -> str:
        return self.summary

    @property
    def html(self) -> str:
        """The table, styles and script together. The same input gives the same text."""
        outcomes = {
            name: {"label": look.label, "colour": look.colour, "marker": look.marker}
            for name, look in OUTCOMES.items()
        }
        return _HTML.format(
            summary=escape(self.summary),
            script=_asset("parts.js") + _asset(f"{self.kind}.js"),
            table=_as_script({**self.table, "outcomes": outcomes}),
            css=_as_script(_asset("explorer.css")),
        )

    @property
    def png(self) -> bytes:
        """A still picture of the opening position."""
        file = BytesIO()
        with style.context(["default", {"text.parse_math": False}]):
            figure = Figure(figsize=(9.6, 3.6), layout="constrained")
            self.draw_still(figure, self.table)
            figure.savefig(file, format="png", dpi=80, metadata={"Software": None})
        return file.getvalue()

    def _ipython_display_(self) -> None:
        from IPython.display import display

        # Two outputs, because an untrusted JupyterLab would take HTML over a PNG in the same output
        # and then strip its script. It does pass over a script output, and so reaches the PNG.
        display({"text/html": self.html, "text/plain": self.summary}, raw=True)
        still = {"image/png": self.png, "text/plain": "A still picture of the explorer."}
        display({"application/javascript": _LEAVE_OUT_THE_STILL, **still}, raw=True)


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def _as_script(value: object) -> str:
    """JSON in which no name, however odd, can close the script."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
