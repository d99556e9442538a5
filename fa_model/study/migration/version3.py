"""A version 3 project, as version 4 stores it."""

from fa_model.study.migration.records import Members, Record


def from_version_3(manifest: Record, data: Record, members: Members) -> tuple[Record, Record]:
    """It left no row and no column of answers in doubt."""
    data["options"] |= {"summary_rows": [], "keep_rows": []}
    data["arrangement"]["doubtful_rows"] = []
    if data["sheet"] and data["sheet"]["long"]:
        data["sheet"]["long"]["rivals"] = []
    return manifest, data
