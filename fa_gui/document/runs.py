"""The resampling runs that the user starts, which go on while they work and then go stale."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from fa_gui.document import tasks
from fa_gui.document.query import Query

if TYPE_CHECKING:
    from fa_gui.document.document import Document
    from fa_model.result import Result

Settings = dict[str, Any]  # by kind: the number of resamples, True, the groups' column

# The keys are the fields of the engine's Stability.
_LABELS = {
    "bootstrap": "Bootstrapping",
    "split_half": "Fitting the halves",
    "groups": "Fitting the groups",
}


def model_key(result: "Result") -> Hashable:
    """Equal for results that differ only in the factors' names or in what is done with them."""
    unnamed = result.options.change(labels=None, score_method="regression")
    return result.dataset, unnamed, result.rotated.loadings.tobytes()


class Runs(QObject):
    changed = Signal()

    def __init__(self, document: "Document") -> None:
        super().__init__(document)
        self._document = document
        self.queries = {kind: Query(self, document.jobs, text) for kind, text in _LABELS.items()}
        self._asked: dict[str, tuple[Hashable, Any]] = {}  # the model and the setting of each
        self._saved: Settings = {}
        for query in self.queries.values():
            query.changed.connect(self.changed)
            document.opened.connect(query.reset)
        document.opened.connect(self._asked.clear)
        document.changed.connect(self._repeat_saved)

    def start(self, kind: str, result: "Result", setting: Any) -> None:
        key = self._asked[kind] = model_key(result), setting
        self.queries[kind].ask(key, lambda _: (result, tasks.run_check(result, kind, setting)))

    def restore(self, settings: Settings) -> None:
        """A project file names its runs, which are seeded, and they are repeated on opening it."""
        self._saved = settings

    def _repeat_saved(self) -> None:
        if result := self._document.current:
            saved, self._saved = self._saved, {}
            for kind, setting in saved.items():
                self.start(kind, result, setting)

    def settings(self) -> Settings:
        """Of the runs that belong to the result on screen, finished or not."""
        result = self._document.current
        key = model_key(result) if result else None
        asked = {kind: setting for kind, (model, setting) in self._asked.items() if model == key}
        return self._saved | asked

    def finished(self) -> Callable[["Result"], dict[str, Any]]:
        """Picks, from the runs finished by now, the outcomes that belong to a result."""
        runs = {kind: query.value for kind, query in self.queries.items() if query.value}
        return lambda result: {
            kind: outcome
            for kind, (ran_on, outcome) in runs.items()
            if model_key(ran_on) == model_key(result)
        }
