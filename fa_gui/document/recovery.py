"""Keeps a copy of unsaved work on disk, and finds the copies that a crash left behind."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from fa_gui.document.document import Document
from fa_gui.document.faults import own_folder
from fa_gui.document.files import Files

_SOONEST_MS, _MS_PER_CELL = 1500, 0.002  # large studies are copied less often


def _lock(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # stale when its process is gone, however young or old
    return lock


def abandoned() -> list[Path]:
    """The copies whose window is no longer running, newest first."""
    copies = (own_folder() / "recovery").glob("*/*.latens")
    free = [copy for copy in copies if _lock(copy.parent).tryLock(0)]
    return sorted(free, key=lambda copy: -copy.stat().st_mtime)


def discard(copy: Path) -> None:
    shutil.rmtree(copy.parent, ignore_errors=True)


class Recovery(QObject):
    """Each window has a folder of its own, locked while the window lives."""

    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(document)
        self._document, self._files = document, files
        self._folder: Path | None = None
        self._held: QLockFile | None = None
        self._copied: object = None
        self._recovered: Path | None = None
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self._copy)
        document.changed.connect(self._follow)

    def recover(self, copy: Path) -> None:
        def opened() -> None:
            self._recovered = copy  # deleted only once the work is safe somewhere else

        self._files.recover(copy, opened)

    def clear(self) -> None:
        """The work is saved, or the user has chosen to lose it."""
        self.timer.stop()
        self._document.jobs.drop("recovery")
        self._let_go()
        if self._folder and self._held:
            self._held.unlock()
            shutil.rmtree(self._folder, ignore_errors=True)
        self._folder = self._held = self._copied = None

    def _follow(self) -> None:
        history = self._document.history
        if not history or not self._document.unsaved:
            self.clear()
        elif history.step is not self._copied and not self.timer.isActive():
            dataset = history.step.study.dataset
            self.timer.start(
                _SOONEST_MS + int(_MS_PER_CELL * len(dataset.rows) * len(dataset.columns))
            )

    def _copy(self) -> None:
        assert self._document.history
        self._copied = self._document.history.step
        with suppress(OSError):  # a profile that cannot be written must not stop the work
            path = self._own_folder() / f"{self._files.title}.latens"
            self._files.save_copy(path, lambda: self._keep_only(path))

    def _own_folder(self) -> Path:
        if self._folder is None:
            parent = own_folder() / "recovery"
            parent.mkdir(parents=True, exist_ok=True)
            self._folder = Path(tempfile.mkdtemp(dir=parent))  # readable by this user alone
            self._held = _lock(self._folder)
            self._held.tryLock(0)
        return self._folder

    def _keep_only(self, path: Path) -> None:
        self._let_go()
        for older in set(path.parent.glob("*.latens")) - {path}:
            older.unlink()

    def _let_go(self) -> None:
        if self._recovered:
            discard(self._recovered)
            self._recovered = None
