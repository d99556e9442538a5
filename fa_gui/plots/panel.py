"""One panel of a figure: a pyqtgraph view with its axes, title and marks."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QGraphicsScene, QGraphicsSimpleTextItem

from fa_gui import theme
from fa_gui.plots.marks import Marks
from fa_model.report.figure import Axis, Panel


class Plot:
    def __init__(self, scene: QGraphicsScene) -> None:
        self.title = QGraphicsSimpleTextItem()
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.left = _Axis("left", linkView=self.box)
        self.bottom = _Axis("bottom", linkView=self.box)
        self.marks = Marks()
        self.box.addItem(self.marks, ignoreBounds=True)
        self.narrow = self.square = False
        self._parts = self.title, self.box, self.left, self.bottom
        for part in self._parts:
            scene.addItem(part)

    @property
    def title_height(self) -> float:
        return self.title.boundingRect().height() + 2 if self.title.text() else 0

    def set_visible(self, visible: bool) -> None:
        for part in self._parts:
            part.setVisible(visible)

    def draw(self, panel: Panel, font: QFont, narrow: bool) -> None:
        self.narrow, self.square = narrow, panel.square
        self.title.setText(panel.title)
        self.title.setFont(theme.tabular(font, bold=True))
        self.title.setBrush(theme.colours().ink)
        self.box.invertY(panel.y.limits[0] > panel.y.limits[1])
        self.box.setRange(xRange=panel.x.limits, yRange=sorted(panel.y.limits), padding=0)
        self.left.draw(panel.y, font)
        self.bottom.draw(panel.x, font)
        self.marks.show_marks(panel.marks)

    def place(self, area: QRectF) -> None:
        """`area` is for the marks; the axes and title go around it."""
        self.box.setGeometry(area)
        self.box.updateMatrix()  # now, not while painting, which would ask for a second paint
        left, bottom = self.left.depth, self.bottom.depth
        self.left.setGeometry(QRectF(area.left() - left, area.top(), left, area.height()))
        self.bottom.setGeometry(QRectF(area.left(), area.bottom(), area.width(), bottom))
        across = area.center().x() - self.title.boundingRect().width() / 2
        self.title.setPos(across, area.top() - self.title_height)


class _Axis(pg.AxisItem):
    def __init__(self, side: str, **settings: Any) -> None:
        super().__init__(side, maxTickLength=4, **settings)
        self.depth = 0  # the room that it takes beside the marks
        self._drawn: object = None
        self._upright = False
        self.enableAutoSIPrefix(False)
        self.setTickDensity(1.6)

    def draw(self, axis: Axis, font: QFont) -> None:
        colours = theme.colours()
        state = axis.label, axis.ticks, axis.visible, axis.upright, colours
        if state == self._drawn:
            return
        self._drawn, self._upright = state, axis.upright
        font = QFont(font)
        font.setPixelSize(11)
        self.setStyle(tickFont=font, hideOverlappingLabels=False, maxTickLevel=0)
        self.setPen(colours.muted)
        self.setOpacity(axis.visible)
        self.setTextPen(colours.ink if axis.ticks else colours.muted)
        self.setTicks(None if axis.ticks is None else [list(axis.ticks)])
        self.setLabel(html.escape(axis.label) or None, color=colours.muted.name())
        texts = [text for _, text in axis.ticks or [(0, "−0.0")]]
        longest = max(map(QFontMetrics(font).horizontalAdvance, texts))
        lengthwise = axis.upright or self.orientation == "left"
        self.depth = (
            (longest if lengthwise else 10) + 14 + 18 * bool(axis.label) if axis.visible else 8
        )
        (self.setWidth if self.orientation == "left" else self.setHeight)(self.depth)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [text.replace("-", "−") for text in super().tickStrings(values, scale, spacing)]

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
