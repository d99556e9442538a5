"""What a project file stores of each value, in the current format version.

These tables are the format. A field that a class gains is neither written nor expected until it is
listed in one. Once a version is released, any change needs a new FORMAT_VERSION and a step
in `migration`.
"""

from fa_model.study.schema.of_data import DATA
from fa_model.study.schema.of_study import STUDY

FORMAT_VERSION = 4
SCHEMA = STUDY | DATA
