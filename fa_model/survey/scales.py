"""Gives each column of numbers its response scale, and takes the missing codes out of it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from fa_model import progress
from fa_model.survey import ratings, vocabulary
from fa_model.survey.dataset import ResponseScale
from fa_model.survey.draft import Draft
from fa_model.survey.import_options import ImportOptions

FEWEST_ITEMS = 3


def blank_declared(draft: Draft, options: ImportOptions) -> None:
    """Blank the codes that the user or the file itself declares to be missing."""
    if draft.values is None:
        return
    codes = {code for code in options.missing_codes if not isinstance(code, str)}
    for low, high in draft.variable.missing_ranges:
        codes.update(np.unique(draft.values[(draft.values >= low) & (draft.values <= high)]))
        codes.update(value for value in draft.labels if low <= value <= high)
    declared = draft.variable.value_labels
    codes.update(value for value, label in declared if vocabulary.is_opt_out(label))
    for code in sorted(codes - set(options.real_answers)):
        draft.blank(float(code))


def find_scales(
    drafts: Sequence[Draft], found: dict[Draft, ratings.Rating], options: ImportOptions
) -> list[list[Draft]]:
    """The columns of numbers that could be items, grouped by their rating scale."""
    real = {code for code in options.real_answers if not isinstance(code, str)}
    numeric = [d for d in drafts if d.values is not None and d.scale_group is None]
    candidates = [found[draft] for draft in numeric if draft in found and not draft.role]
    apart = [[found[d]] for d in numeric if d in found and d.role == "demographic"]
    groups = ratings.group(candidates)
    for members in [*groups, *apart]:
        _settle(members, real)
    for draft in numeric:
        progress.checkpoint()
        if draft not in found and draft.role in (None, "demographic", "derived"):
            assert draft.values is not None
            sure, doubtful = ratings.judge_measure(draft.values, real | draft.labels.keys())
            draft.doubtful += doubtful
            for code in sure:
                draft.blank(code)
    return [[rating.draft for rating in members] for members in groups]


def _settle(members: Sequence[ratings.Rating], real: set[float]) -> None:
    pooled: ratings.Tally = Counter()
    labels: dict[float, str] = {}
    for rating in members:
        pooled.update(rating.tally)
        labels |= rating.draft.labels
    # A label such as “No data” does not make −9 an answer.
    vouched = {v for v in labels if v not in ratings.USUAL_CODES or {v + 1, -v} <= labels.keys()}
    points, sure, doubtful = ratings.judge(pooled, real | vouched)
    points += [value for value in vouched if ratings.LOWEST <= value <= ratings.HIGHEST]
    low, high = min(points), max(points)
    for rating in members:
        draft = rating.draft
        for code in sure:
            if code in rating.tally:
                draft.blank(code)
        if len(members) >= FEWEST_ITEMS or len(doubtful) == 1:
            draft.doubtful += [value for value in doubtful if value in rating.tally]
        own = sorted((v, label) for v, label in draft.labels.items() if low <= v <= high)
        draft.scale = ResponseScale(low, high, tuple(own))
