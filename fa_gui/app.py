"""Starts the window, and ends it in an order that leaves no thread behind."""

import argparse
import gc
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from fa_gui import resources, theme
from fa_gui.main_window import MainWindow
from fa_model import __version__


def prepare(app: QApplication) -> None:
    app.setOrganizationName("Latens")
    app.setApplicationName("Latens")
    app.setApplicationVersion(__version__)
    app.setWindowIcon(QIcon(str(resources.ICON)))
    theme.follow_setting(app)
    # Each call from Qt into Python waits this long for a worker that holds the interpreter lock.
    sys.setswitchinterval(0.0002)
    # Left to itself, the collector could finalise a QObject on a worker thread.
    gc.disable()
    timer = QTimer(app, interval=500)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    due = [age for age in range(3) if gc.get_count()[age] > gc.get_threshold()[age]]
    if due:
        gc.collect(max(due))


def main() -> int:
    parser = argparse.ArgumentParser(prog="latens", description="Exploratory factor analysis.")
    parser.add_argument("file", nargs="?", type=Path, help="a survey file or a .latens study")
    arguments, for_qt = parser.parse_known_args()
    app = QApplication([sys.argv[0], *for_qt])
    prepare(app)
    window = MainWindow()
    sys.excepthook = lambda _kind, error, _trace: window.document.report(error)
    window.show()
    # The libraries that are now loaded never become garbage, so collections need not visit them.
    window.document.loaded.connect(gc.freeze)
    if arguments.file:
        window.files.open(arguments.file)
    status = app.exec()
    window.document.shut_down()
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return status
