"""Draws a report Figure with matplotlib, on white, as PNG, SVG or PDF."""

import io
import math
import threading
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure as Canvas
from matplotlib.textpath import text_to_path

from fa_model import progress
from fa_model.files import PathLike, Target
from fa_model.report.figure import (
    ON_WHITE,
    Axis,
    Bars,
    Figure,
    Heat,
    Line,
    Mark,
    Panel,
    Points,
    Texts,
)
from fa_model.report.spans import printable

SUFFIXES = (".png", ".svg", ".pdf")
PRINT_DPI = 300
_MOST_PIXELS, _LONGEST_SIDE = 60e6, 65_000  # past these, a PNG has fewer dots per inch
_MOST_VECTOR_CELLS = 4000
_LABEL, _TICK = 10, 8.5  # points
_EDGE, _GAP, _TEXT_LINE, _COLOUR_BAR = 0.08, 0.12, 0.22, 0.7  # inches

# Each letter comes from the first of these that is installed and has it.
_LATIN_FONTS = ("Arial", "Liberation Sans")
_OTHER_FONTS = (
    *("Microsoft YaHei", "Microsoft JhengHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI"),
    *("Leelawadee UI", "PingFang SC", "Hiragino Sans GB", "Hiragino Sans", "Apple SD Gothic Neo"),
    *("Arial Unicode MS", "Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC"),
    *("WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "Droid Sans Fallback"),
)
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # $ is a dollar
    "text.usetex": False,
    "pdf.fonttype": 42,  # journals refuse Type 3
    "savefig.bbox": "standard",
    "font.size": _TICK,
    "axes.labelsize": _LABEL,
    "axes.titlesize": _LABEL,
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": ON_WHITE["muted"],
    "axes.labelcolor": ON_WHITE["ink"],
    "text.color": ON_WHITE["ink"],
    "xtick.color": ON_WHITE["ink"],
    "ytick.color": ON_WHITE["ink"],
}
_FRAMES = {"plain": "square,pad=0.12", "box": "square,pad=0.3", "round": "round,pad=0.6"}
_MARKERS = {"dot": "o", "ring": "o", "arrow": ">"}
_drawing = threading.Lock()  # matplotlib's settings are process-wide


def save_figure(figure: Figure, path: PathLike) -> Path:
    target = Target(path)
    return target.write(_render(figure, target.suffix(SUFFIXES)[1:], PRINT_DPI))


def png(figure: Figure, dpi: float = PRINT_DPI) -> bytes:
    return _render(figure, "png", dpi)


def _render(figure: Figure, kind: str, dpi: float) -> bytes:
    dpi = min(
        dpi, math.sqrt(_MOST_PIXELS / math.prod(figure.size)), _LONGEST_SIDE / max(figure.size)
    )
    image = io.BytesIO()
    with _drawing, matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({**_STYLE, "font.family": _fonts()})
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box
        _draw(figure).savefig(image, format=kind, dpi=dpi, facecolor="white")
    return image.getvalue()


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [name for name in (*_LATIN_FONTS, "DejaVu Sans", *_OTHER_FONTS) if name in installed]


def _draw(figure: Figure) -> Canvas:
    canvas = Canvas(figure.size)
    for panel, box in zip(figure.panels, _boxes(figure), strict=True):
        axes = canvas.add_axes(tuple(np.divide(box, figure.size * 2)))
        for layer, mark in enumerate(panel.marks):
            _draw_mark(axes, mark, panel, zorder=1 + layer / len(panel.marks))
        _draw_frame(axes, panel)
    return canvas


def _boxes(figure: Figure) -> list[tuple[float, float, float, float]]:
    """Each plot's left, bottom, width and height in inches: all equal, and clear of the labels."""
    panels, columns = figure.panels, figure.columns
    rows = math.ceil(len(panels) / columns)
    lefts = [max(_room(panel.y, True) for panel in panels[j::columns]) for j in range(columns)]
    below = max(_room(panel.x, panel.x.upright) for panel in panels) + _EDGE
    above = _EDGE + _TEXT_LINE * any(panel.title for panel in panels)
    right = _COLOUR_BAR * any(isinstance(m, Heat) for panel in panels for m in panel.marks)
    width = max((figure.size[0] - sum(lefts) - _EDGE) / columns - _GAP - right, 0.2)
    height = max(figure.size[1] / rows - above - below, 0.2)
    boxes = []
    for k in range(len(panels)):
        row, j = divmod(k, columns)
        left = _EDGE + sum(lefts[: j + 1]) + j * (width + _GAP + right)
        boxes.append((left, (rows - row - 1) * figure.size[1] / rows + below, width, height))
    return boxes


def _room(axis: Axis, lengthwise: bool) -> float:
    """The depth of an axis' ticks and label."""
    if not axis.visible:
        return 0
    texts = ["−0.00"] if axis.ticks is None else [printable(text) for _, text in axis.ticks]
    ticks = _widest(texts) if lengthwise else _TICK / 72
    return ticks + 0.1 + _TEXT_LINE * bool(axis.label)


def _widest(texts: Sequence[str]) -> float:
    font = font_manager.FontProperties(size=_TICK)
    sizes = (text_to_path.get_text_width_height_descent(text, font, False) for text in texts)
    return 1.04 * max((width for width, _, _ in sizes), default=0) / 72


def _draw_frame(axes: Axes, panel: Panel) -> None:
    axes.set(xlim=panel.x.limits, ylim=panel.y.limits, title=printable(panel.title))
    for axis, drawn, side in [(panel.x, axes.xaxis, "bottom"), (panel.y, axes.yaxis, "left")]:
        drawn.set_visible(axis.visible)
        axes.spines[side].set_visible(axis.visible)
        drawn.set_label_text(printable(axis.label))
        if axis.ticks is not None and axis.visible:
            ticks = [tick for tick in axis.ticks if min(axis.limits) <= tick[0] <= max(axis.limits)]
            drawn.set_ticks([at for at, _ in ticks], [printable(text) for _, text in ticks])
    axes.tick_params(length=2.5, width=0.7, pad=2.5)
    axes.tick_params("x", labelrotation=90 * panel.x.upright)
    if panel.square:
        axes.set_aspect("equal")
    if any(getattr(mark, "legend", "") for mark in panel.marks):
        axes.legend(loc="upper right", frameon=False)


def _draw_mark(axes: Axes, mark: Mark, panel: Panel, zorder: float) -> None:
    progress.checkpoint()
    if isinstance(mark, Heat):
        return _draw_heat(axes, mark)
    colour = ON_WHITE[mark.colour]
    if isinstance(mark, Texts):
        return _draw_texts(axes, mark, panel, color=colour, zorder=zorder + 2)
    look: dict[str, Any] = {"color": colour, "label": printable(mark.legend), "zorder": zorder}
    match mark:
        case Line():
            axes.plot(mark.x, mark.y, "--" if mark.dashed else "-", linewidth=mark.width, **look)
        case Points():
            ring = {"markerfacecolor": "none", "markeredgewidth": 1}
            look |= ring if mark.shape == "ring" else {"markeredgewidth": 0}
            axes.plot(mark.x, mark.y, _MARKERS[mark.shape], markersize=mark.size, **look)
        case Bars():
            y, start, end = np.broadcast_arrays(mark.y, mark.start, mark.end)
            corners = [(start, y - 0.35), (end, y - 0.35), (end, y + 0.35), (start, y + 0.35)]
            axes.add_collection(
                PolyCollection(list(np.transpose(corners, (2, 0, 1))), linewidths=0, **look)
            )
    return None


def _draw_texts(axes: Axes, mark: Texts, panel: Panel, **look: Any) -> None:
    if mark.frame != "none":
        edge = "none" if mark.frame == "plain" else look["color"]
        look["bbox"] = {"boxstyle": _FRAMES[mark.frame], "fc": "white", "ec": edge, "lw": 0.6}
    for x, y, text in zip(mark.x, mark.y, mark.texts, strict=True):
        if min(panel.y.limits) <= y <= max(panel.y.limits):
            axes.text(x, y, printable(text), size=mark.size, ha=mark.align, va="center", **look)


def _draw_heat(axes: Axes, mark: Heat) -> None:
    ends = [ON_WHITE["negative"], "white", ON_WHITE["positive"]]
    mesh = axes.pcolormesh(
        *(np.arange(count + 1) - 0.5 for count in mark.values.shape[::-1]),
        mark.values,
        cmap=LinearSegmentedColormap.from_list("diverging", ends, 255),
        vmin=-mark.limit,
        vmax=mark.limit,
        rasterized=mark.values.size > _MOST_VECTOR_CELLS,
    )
    width, height = np.divide(axes.bbox.size, axes.figure.dpi)
    length = min(2.5 / height, 1)
    bar = axes.inset_axes((1 + _GAP / width, 1 - length, 0.13 / width, length))
    axes.figure.colorbar(mesh, cax=bar).outline.set_visible(False)  # type: ignore[operator]
