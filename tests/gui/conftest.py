import gc
import sys
import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from fa_gui import theme
from fa_gui.document import faults
from fa_gui.main_window import MainWindow
from tests.gui.user import User


@pytest.fixture(autouse=True)
def profile(qapp, tmp_path, monkeypatch):
    """Settings, logs and recovery files of this test's own."""
    qapp.setOrganizationName("Latens tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    monkeypatch.setattr(faults.QStandardPaths, "writableLocation", lambda _: str(tmp_path / "own"))
    if not qapp.styleSheet():
        theme.apply(qapp, dark=False)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0005)
    gc.disable()  # as in the application: only the GUI thread collects
    yield tmp_path / "own"
    QApplication.clipboard().clear()
    gc.collect(1)
    gc.enable()
    sys.setswitchinterval(interval)


@pytest.fixture
def start(qtbot, monkeypatch, profile):
    """Opens a window for a User, and checks afterwards that nothing went wrong behind it."""
    users = []

    def open_window():
        user = User(qtbot, MainWindow())
        monkeypatch.setattr(QFileDialog, "getOpenFileName", user.choose_file)
        monkeypatch.setattr(QFileDialog, "getSaveFileName", user.choose_file)
        monkeypatch.setattr(QMessageBox, "exec", lambda box: user.answer_question(box))
        users.append(user)
        return user

    yield open_window
    for user in users:
        user.document.shut_down()
        user.window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [thread for thread in threading.enumerate() if "latens-job" in thread.name]
    log = profile / "errors.log"
    assert not log.exists(), log.read_text()


@pytest.fixture
def user(start):
    return start()
