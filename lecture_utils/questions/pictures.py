"""Draw a version's figure as a small PNG.

Ticks and labels take most of Matplotlib's time, and a question's versions share them. So each
frame is drawn once, and a version adds only its own lines or cells.
"""

from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import colormaps, style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import Rectangle
from PIL import Image

from lecture_utils.plots.style import INK, MUTED, line_style
from lecture_utils.questions.figures import Axis, Chart, Matrix

WIDTH = 420  # In CSS pixels. The picture has more, so that it prints sharply.
_STYLE: Any = ["default", {"font.size": 12, "text.parse_math": False, "axes.edgecolor": MUTED}]
_MARKERS = "os^D"


class _Frame:
    """Finished axes, and the artists that each version changes."""

    def __init__(self, ax: Axes, artists: Sequence[Any]) -> None:
        self.ax, self.artists = ax, artists
        for artist in artists:
            artist.set(animated=True, clip_on=False, in_layout=False)
        self.canvas = FigureCanvasAgg(ax.figure)  # type: ignore[arg-type]
        self.canvas.draw()
        self.background = self.canvas.copy_from_bbox(ax.figure.bbox)

    def png(self) -> bytes:
        self.canvas.restore_region(self.background)
        for artist in self.artists:
            self.ax.draw_artist(artist)
        picture = Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")
        file = BytesIO()
        picture.quantize(64, Image.Quantize.FASTOCTREE).save(file, "png")
        return file.getvalue()


def _new_axes(height: float) -> Axes:
    room_for_markers = ConstrainedLayoutEngine(w_pad=0.1)
    return Figure(figsize=(5, height), dpi=130, layout=room_for_markers).subplots()


def _ticks(axis: Axis) -> tuple[list[float], list[str]]:
    ticks = np.arange(axis.low, axis.high + axis.step / 2, axis.step).round(6).tolist()
    every = 1 if len(ticks) <= 11 else 2
    return ticks, [f"{tick:g}" * (place % every == 0) for place, tick in enumerate(ticks)]


@lru_cache(maxsize=32)
def _chart_frame(x: Axis, y: Axis, names: tuple[str, ...], diagonal: bool, joined: bool) -> _Frame:
    with style.context(_STYLE):
        ax = _new_axes(4.6)
        ax.set_xticks(*_ticks(x), fontsize=11)
        ax.set_yticks(*_ticks(y), fontsize=11)
        ax.set(xlabel=x.label, ylabel=y.label, xlim=(x.low, x.high), ylim=(y.low, y.high))
        ax.grid(color="#c8c8c8")
        if diagonal:
            ax.plot([0, 1], [0, 1], color=MUTED, linestyle=":")
        lines: list[Artist] = []
        for number, name in enumerate(names):
            look = line_style(number)
            if not joined:
                look["linestyle"] = "none"
            lines += ax.plot([], [], label=name, marker=_MARKERS[number % 4], markersize=7, **look)
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1.01), ncols=2, frameon=False)
        return _Frame(ax, lines)


@lru_cache(maxsize=32)
def _matrix_frame(classes: tuple[str, ...], down: str, across: str) -> _Frame:
    with style.context(_STYLE):
        ax, size = _new_axes(3.4), len(classes)
        ax.set_xticks(range(size), classes)
        ax.set_yticks(range(size), classes)
        ax.set(xlabel=across, ylabel=down, xlim=(-0.5, size - 0.5), ylim=(size - 0.5, -0.5))
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0)
        places = list(np.ndindex(size, size))
        tiles = [ax.add_patch(Rectangle((x - 0.49, y - 0.48), 0.98, 0.96)) for y, x in places]
        texts = [ax.text(x, y, "", ha="center", va="center", size=16, color=INK) for y, x in places]
        return _Frame(ax, [*tiles, *texts])


def draw_png(figure: Chart | Matrix) -> bytes:
    """The same figure gives the same bytes."""
    if isinstance(figure, Chart):
        frame = _chart_frame(figure.x, figure.y, (*figure.lines,), figure.diagonal, figure.joined)
        for line, points in zip(frame.artists, figure.lines.values(), strict=True):
            line.set_data(*zip(*points, strict=True))
    else:
        frame = _matrix_frame((*figure.classes,), figure.down, figure.across)
        cells = np.ravel(figure.cells)
        for place, cell in enumerate(cells):
            # Pale shades only, so that dark digits can be read on every cell.
            frame.artists[place].set_facecolor(colormaps["Blues"](0.1 + 0.4 * cell / cells.max()))
            frame.artists[place + len(cells)].set_text(f"{cell:g}")
    return frame.png()
