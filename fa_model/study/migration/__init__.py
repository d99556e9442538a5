"""Projects of earlier format versions, brought up to the current one a step at a time.

A step rewrites the stored JSON, so it never depends on what today's classes look like.
"""

from collections.abc import Callable

from fa_model.study.migration.records import Members, Record
from fa_model.study.migration.version1_data import completed, data_of
from fa_model.study.migration.version1_study import study_of
from fa_model.study.migration.version2 import from_version_2
from fa_model.study.migration.version3 import from_version_3

__all__ = ["STEPS", "Members", "completed"]

# By the version that each starts from: project.json and data/dataset.json of the next one.
STEPS: dict[int, Callable[[Record, Record, Members], tuple[Record, Record]]] = {
    1: lambda study, data, members: (study_of(study, data), data_of(study, data, members)),
    2: from_version_2,
    3: from_version_3,
}
