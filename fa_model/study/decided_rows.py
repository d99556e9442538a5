"""The rows that the user has called respondents, or none, in a later export of the file."""

from dataclasses import replace

from fa_model.data.dataset import Dataset
from fa_model.importing.sources import reread
from fa_model.study.correspondence import Correspondence


def with_rows_decided(earlier: Dataset, fresh: Dataset) -> Dataset:
    """A row that was no respondent is asked about again, unless it looks like none now too."""
    before, found = earlier.options, fresh.arrangement
    if not (before.keep_rows or before.summary_rows):
        return fresh
    passed = found.skipped_rows
    everyone = reread(fresh, fresh.options.change(keep_rows=passed)) if before.keep_rows else fresh
    now = Correspondence.of(earlier, everyone).rows
    own, rows = earlier.own_rows.tolist(), {*fresh.rows.tolist(), *passed}
    shifts = {0: 0} | {row: now[row] - row for row in own if row in now}
    end = max([own[-1], *earlier.arrangement.skipped_rows])
    shifts[end + 1] = max(rows) - end
    out, doubtful, strangers = set[int](), {*found.doubtful_rows}, rows - {*now.values()}
    for row in before.summary_rows:
        places = _beside_its_neighbours(row, shifts) & strangers
        known = places & {*found.doubtful_rows, *passed}
        out |= known
        doubtful |= known or places
    kept = [now[row] for row in before.keep_rows if row in now]
    asking = replace(fresh, arrangement=replace(found, doubtful_rows=tuple(sorted(doubtful))))
    return reread(asking, fresh.options.change(keep_rows=kept, summary_rows=out))


def _beside_its_neighbours(row: int, shifts: dict[int, int]) -> set[int]:
    """A project has none of its cells, so it is taken to have moved with the rows around it."""
    above, below = max(x for x in shifts if x < row), min(x for x in shifts if x > row)
    return {row + shifts[above], row + shifts[below]}
