"""Table → Dataset: headers, worded answers, missing codes and blocks of items."""

from fa_model.survey.dataset import Dataset
from fa_model.survey.frames import from_frame
from fa_model.survey.import_options import ImportOptions
from fa_model.survey.privacy import without_personal
from fa_model.survey.selection import select_items
from fa_model.survey.sources import read, read_codebook, read_paste, reread

__all__ = [
    "Dataset",
    "ImportOptions",
    "from_frame",
    "read",
    "read_codebook",
    "read_paste",
    "reread",
    "select_items",
    "without_personal",
]
