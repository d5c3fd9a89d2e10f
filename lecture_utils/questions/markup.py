"""A version as HTML, for practice, for an LMS and for paper alike."""

import base64
from collections.abc import Callable
from functools import cache
from html import escape

from markdown_it import MarkdownIt

from lecture_utils.questions.misconceptions import MISCONCEPTIONS
from lecture_utils.questions.pictures import WIDTH, draw_png
from lecture_utils.questions.versions import Version

_MARKDOWN = MarkdownIt("js-default")  # It has tables, and shows any HTML in the text as text.
_CELL = 'style="padding:0.2em 0.8em;border-bottom:1px solid #aaa;text-align:right"'

# Takes a file's name and content, and returns the address at which the page will find it.
Attach = Callable[[str, bytes], str]


def as_data_url(name: str, content: bytes) -> str:
    """Keep a file inside the page itself."""
    kind = "image/png" if name.endswith(".png") else "text/csv"
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def prose_html(text: str) -> str:
    """An LMS takes no style sheet, so a table carries its own spacing."""
    html = _MARKDOWN.render(text)
    return html.replace("<th>", f"<th {_CELL}>").replace("<td>", f"<td {_CELL}>")


@cache
def line_html(text: str) -> str:
    return _MARKDOWN.renderInline(text)


def prompt_html(version: Version, attach: Attach) -> str:
    """The prompt, with its figure and its data file just before the last paragraph."""
    extras = ""
    if version.figure:
        address = attach(f"figure-{version.code}.png", draw_png(version.figure))
        extras += (
            f'<p><img src="{address}" alt="{escape(version.figure.alt)}" width="{WIDTH}" '
            'style="max-width:100%;height:auto"></p>\n'
        )
    if version.data is not None:
        name = f"data-{version.code}.csv"
        link = f'<a href="{attach(name, version.csv.encode())}" download="{name}">{name}</a>'
        extras += f"<p>Data file: {link} ({len(version.data)} rows)</p>\n"
    html = prose_html(version.prompt)
    last_paragraph = html.rfind("\n<p>") + 1 or len(html)
    return html[:last_paragraph] + extras + html[last_paragraph:]


def hint(cause: str) -> str:
    """What to tell a student whose answer has this cause."""
    entry = MISCONCEPTIONS.get(cause)
    return f"{entry.sentence} See {entry.place}." if entry else cause
