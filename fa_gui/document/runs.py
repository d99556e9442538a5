"""The resampling runs that the user starts, which go on while they work and then go stale."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from fa_gui.document.query import Query

if TYPE_CHECKING:
    from fa_gui.document.document import Document
    from fa_model.result import Result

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
        self.queries = {kind: Query(self, document.jobs, text) for kind, text in _LABELS.items()}
        for query in self.queries.values():
            query.changed.connect(self.changed)
            document.opened.connect(query.reset)

    def start(self, kind: str, result: "Result", run: Callable[..., Any], *settings: Any) -> None:
        key = model_key(result), settings
        self.queries[kind].ask(key, lambda _: (result, run(result, *settings)))

    def finished(self) -> Callable[["Result"], dict[str, Any]]:
        """Picks, from the runs finished by now, the outcomes that belong to a result."""
        runs = {kind: query.value for kind, query in self.queries.items() if query.value}
        return lambda result: {
            kind: outcome
            for kind, (ran_on, outcome) in runs.items()
            if model_key(ran_on) == model_key(result)
        }
