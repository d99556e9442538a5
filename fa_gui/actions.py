"""Every action in one table: its menu, text, shortcut, what it does and when it is enabled."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from fa_gui.dialogs.help import About, Manual
from fa_gui.document import Document

if TYPE_CHECKING:
    from fa_gui.main_window import MainWindow

Key = QKeySequence.StandardKey
TABS = ("Data", "Solution", "Compare", "Plots", "Checks", "Scales", "Stability", "Report")


def _always(_: Document) -> bool:
    return True


def _open(document: Document) -> bool:
    return document.history is not None


def _solvable(document: Document) -> bool:
    return _open(document) and document.problem is None


def _halved(document: Document) -> bool:
    return _solvable(document) and document.study.options.sample == "half"


def _undoable(document: Document) -> bool:
    return bool(document.history and document.history.before)


def _redoable(document: Document) -> bool:
    return bool(document.history and document.history.after)


@dataclass(frozen=True)
class Action:
    text: str
    run: Callable[[], object]
    enabled: Callable[[Document], bool] = _open
    shortcut: Key | str = ""


def menus(window: "MainWindow") -> dict[str, list[dict[str, Action]]]:
    """Each menu's groups of actions, by key."""
    commands, document = window.commands, window.document

    def export(key: str, text: str, shortcut: str = "") -> dict[str, Action]:
        enabled = _halved if key == "half" else _solvable
        return {key: Action(text, partial(commands.export, key), enabled, shortcut)}

    return {
        "&File": [
            {
                "open": Action("&Open…", commands.open, _always, Key.Open),
                "paste": Action("Open &pasted cells", commands.paste, _always, Key.Paste),
                "review": Action("Review &import…", commands.review_import, shortcut="Ctrl+I"),
            },
            {
                "save": Action("&Save", commands.save, shortcut=Key.Save),
                "save_as": Action("Save &as…", commands.save_as, shortcut="Ctrl+Shift+S"),
            },
            {"quit": Action("&Quit", window.close, _always, Key.Quit)},
        ],
        "&Edit": [
            {
                "undo": Action("Undo", document.undo, _undoable, Key.Undo),
                "redo": Action("Redo", document.redo, _redoable, Key.Redo),
            },
            {
                "find": Action(
                    "&Find an item", lambda: window.workspace.find_item(), shortcut=Key.Find
                )
            },
        ],
        "&Model": [
            {
                "more": Action(
                    "One factor &more", partial(document.step_factors, 1), shortcut="Ctrl+Up"
                ),
                "fewer": Action(
                    "One factor &fewer", partial(document.step_factors, -1), shortcut="Ctrl+Down"
                ),
            },
            {
                "name": Action(
                    "&Name the factors…",
                    lambda: window.workspace.solution.name_factors(),
                    _solvable,
                    "F2",
                ),
                "drop": Action(
                    "&Drop the selected items\tDel",
                    lambda: window.workspace.drop_selected(),
                    _solvable,
                ),
            },
            {
                "cancel": Action(
                    "&Cancel the calculation", document.jobs.cancel, _always, Key.Cancel
                )
            },
        ],
        "E&xport": [
            {
                **export("excel", "Export to &Excel…", "Ctrl+E"),
                "sheets": Action("Choose the &sheets…", commands.choose_sheets, _solvable),
                **export("word", "&Word report…", "Ctrl+Shift+E"),
            },
            {
                **export("script", "&Python script…"),
                **export("lavaan", "&lavaan syntax…"),
                **export("json", "&JSON…"),
                **export("half", "Confirmation &half…"),
            },
        ],
        "&View": [
            {
                tab.lower(): Action(tab, partial(window.show_tab, tab), shortcut=f"Ctrl+{k}")
                for k, tab in enumerate(TABS, start=1)
            }
        ],
        "&Help": [
            {
                "manual": Action(
                    "Latens &manual", lambda: Manual(window).show(), _always, Key.HelpContents
                ),
                "about": Action("&About Latens", lambda: About(window).open(), _always),
            }
        ],
    }
