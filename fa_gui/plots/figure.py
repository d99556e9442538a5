"""Lays a figure's panels out, with their axes, and scrolls where it cannot be read any smaller."""

import html
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QScrollArea, QToolTip

from fa_gui import theme
from fa_gui.plots.marks import Marks
from fa_gui.widgets import tip
from fa_model.report.figure import Axis, Figure, Heat, Panel

_SCREEN_INCH = 86  # pixels; a little under 96, because screen text stays legible when tighter
_MOST_STRETCH = 1.7


class FigureView(QScrollArea):
    clicked = Signal(float, float)  # in the axes' units

    def __init__(self, fit: bool = False) -> None:
        """With `fit`, the figure always takes the size of the view."""
        super().__init__(widgetResizable=True, alignment=Qt.AlignmentFlag.AlignHCenter)
        self.figure: Figure | None = None
        self._fit = fit
        self.canvas = _Canvas(self.clicked)
        self.setWidget(self.canvas)
        self.viewport().setAutoFillBackground(False)

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        self.setAccessibleName(figure.title)
        self.setAccessibleDescription(figure.note)
        if not self._fit:
            width, height = (round(inches * _SCREEN_INCH) for inches in figure.size)
            square = figure.panels[0].square  # it shrinks well, and must be seen whole
            self.canvas.setMinimumSize(*((0, 0) if square else (width, height)))
            self.canvas.setMaximumSize(round(width * _MOST_STRETCH), round(height * _MOST_STRETCH))
        self.canvas.draw(figure)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and getattr(self, "figure", None):
            self.canvas.draw(self.figure)
        super().changeEvent(event)


class _Canvas(pg.GraphicsLayoutWidget):
    def __init__(self, clicked: Any) -> None:
        super().__init__()
        self._clicked = clicked
        self._pool: list[_Plot] = []  # reused, since building one costs more than drawing it
        self.plots: list[_Plot] = []
        self._arrangement = (0, 0)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.ci.setContentsMargins(4, 4, 10, 2)
        self.ci.setSpacing(0)

    def draw(self, figure: Figure) -> None:
        self.setBackground(theme.colours().paper)
        panels = [*figure.panels, *_colour_bars(figure)]
        columns = figure.columns + len(panels) - len(figure.panels)
        if (len(panels), columns) != self._arrangement:
            self._arrange(len(panels), columns)
        for k, (plot, panel) in enumerate(zip(self.plots, panels, strict=True)):
            plot.draw(panel, self.font(), narrow=k >= len(figure.panels))

    def _arrange(self, count: int, columns: int) -> None:
        self._arrangement = count, columns
        self.ci.clear()
        self._pool += [_Plot() for _ in range(count - len(self._pool))]
        self.plots = self._pool[:count]
        for k, plot in enumerate(self.plots):
            row, column = 3 * (k // columns), 2 * (k % columns)
            self.ci.addItem(plot.title, row, column + 1)
            self.ci.addItem(plot.left, row + 1, column)
            self.ci.addItem(plot.box, row + 1, column + 1)
            self.ci.addItem(plot.bottom, row + 2, column + 1)

    def position(self, x: float, y: float) -> QPoint:
        """Where a point of the first panel is on this widget."""
        return self.mapFromScene(self.plots[0].box.mapViewToScene(QPointF(x, y)))

    def _under(self, position: QPoint) -> tuple["_Plot", QPointF] | None:
        point = self.mapToScene(position)
        for plot in self.plots:
            if any(
                part.sceneBoundingRect().contains(point)
                for part in (plot.box, plot.left, plot.bottom)
            ):
                return plot, plot.box.mapSceneToView(point)
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        found = self._under(event.position().toPoint())
        if found and event.button() == Qt.MouseButton.LeftButton:
            self._clicked.emit(found[1].x(), found[1].y())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # so that it scrolls the figure

    def contextMenuEvent(self, event: QEvent) -> None:
        event.ignore()  # so that the pane shows its menu

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            found = self._under(event.pos())
            QToolTip.showText(
                event.globalPos(), tip(found[0].marks.tip_at(found[1]) if found else ""), self
            )
            return True
        return super().viewportEvent(event)


class _Plot:
    def __init__(self) -> None:
        self.title = pg.LabelItem()
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.left = _Axis("left", linkView=self.box)
        self.bottom = _Axis("bottom", linkView=self.box)
        self.marks = Marks()
        self.box.addItem(self.marks, ignoreBounds=True)

    def draw(self, panel: Panel, font: QFont, narrow: bool) -> None:
        self.title.setText(html.escape(panel.title), color=theme.colours().ink, bold=True)
        self.title.setMinimumWidth(0)
        self.title.setPreferredWidth(0)
        self.title.setFixedHeight(24 * bool(panel.title))
        self.box.setMaximumWidth(12 if narrow else 100_000)
        self.box.invertY(panel.y.limits[0] > panel.y.limits[1])
        self.box.setAspectLocked(panel.square)
        self.box.setRange(xRange=panel.x.limits, yRange=sorted(panel.y.limits), padding=0)
        self.left.draw(panel.y, font)
        self.bottom.draw(panel.x, font)
        self.marks.show_marks(panel.marks)


class _Axis(pg.AxisItem):
    def __init__(self, side: str, **settings: Any) -> None:
        super().__init__(side, maxTickLength=4, **settings)
        self._drawn: object = None
        self._upright = False
        self.enableAutoSIPrefix(False)

    def draw(self, axis: Axis, font: QFont) -> None:
        colours = theme.colours()
        state = axis.label, axis.ticks, axis.visible, axis.upright, colours
        if state == self._drawn:
            return
        self._drawn, self._upright = state, axis.upright
        font = QFont(font)
        font.setPixelSize(11)
        self.setStyle(
            tickFont=font, showValues=axis.visible, hideOverlappingLabels=False, maxTickLevel=0
        )
        self.setPen(colours.muted if axis.visible else colours.paper)
        self.setTextPen(colours.ink if axis.ticks else colours.muted)
        self.setTickDensity(1.6)
        self.setTicks(None if axis.ticks is None else [list(axis.ticks)])
        self.setLabel(
            html.escape(axis.label) if axis.visible and axis.label else None, color=colours.muted
        )
        texts = [text for _, text in axis.ticks or [(0, "−0.00")]]
        longest = max(map(QFontMetrics(font).horizontalAdvance, texts))
        upright = axis.upright or self.orientation == "left"
        depth = (longest if upright else 12) + 12 + 18 * bool(axis.label) if axis.visible else 8
        (self.setWidth if self.orientation == "left" else self.setHeight)(depth)

    def drawPicture(self, painter: QPainter, line: Any, ticks: Any, texts: Any) -> None:
        super().drawPicture(painter, line, ticks, [] if self._upright else texts)
        if self._upright:
            painter.setClipping(False)
            painter.rotate(-90)
            align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            for box, _, text in texts:
                painter.drawText(
                    QRectF(-box.top() - 300, box.center().x() - 10, 300, 20), align, text
                )


def _colour_bars(figure: Figure) -> list[Panel]:
    """The key to a heat map, as one more narrow panel."""
    steps = 41
    ramp = Heat(np.linspace(1, -1, steps)[:, None])
    return [
        Panel(
            Axis((-0.5, 0.5), visible=False),
            Axis(
                (steps - 0.5, -0.5),
                ticks=[
                    (20 - 10 * k, f"{k * mark.limit / 2:g}".replace("-", "−")) for k in range(-2, 3)
                ],
            ),
            [ramp],
        )
        for panel in figure.panels
        for mark in panel.marks
        if isinstance(mark, Heat)
    ][:1]
