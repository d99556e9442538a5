"""Table → Dataset: headers, worded answers, missing codes and blocks of items."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fa_model.survey.import_options import ImportOptions

if TYPE_CHECKING:
    from fa_model.survey.dataset import Dataset
    from fa_model.survey.frames import from_frame
    from fa_model.survey.privacy import without_personal
    from fa_model.survey.selection import name_items, select_items
    from fa_model.survey.sources import read, read_codebook, read_paste, reread

__all__ = [
    "Dataset",
    "ImportOptions",
    "from_frame",
    "name_items",
    "read",
    "read_codebook",
    "read_paste",
    "reread",
    "select_items",
    "without_personal",
]

# Loaded on first use, so that a command's help need not wait for pandas.
_HOMES = {
    "Dataset": "dataset",
    "from_frame": "frames",
    "name_items": "selection",
    "select_items": "selection",
    "without_personal": "privacy",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'fa_model.survey' has no attribute {name!r}")
    return getattr(import_module(f"fa_model.survey.{_HOMES.get(name, 'sources')}"), name)
