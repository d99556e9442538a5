"""Of the columns that have one range, those that belong together."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from statistics import median

from fa_model.base.messages import msg
from fa_model.importing.answers.draft import Draft, gathered, runs, with_kin
from fa_model.importing.knowledge.facts import fold, says
from fa_model.importing.knowledge.ruling import Rule
from fa_model.importing.knowledge.thresholds import (
    FEWEST_ITEMS,
    GAP,
    LARGE_MAJORITY,
    MINORITY,
    RARE,
)

Group = list[Draft]

_NUMBER = re.compile(r"^\d ?")  # as in “5: Never”, which keeps its number when it is reversed


def core(group: Sequence[Draft]) -> tuple[Group, Group]:
    """The members, and the odd columns that have a questionnaire's range only by chance."""
    members, odd = list(group), []
    for rule in (_few_were_asked, _placed_apart, _named_apart, _practice, _background):
        if len(members) >= FEWEST_ITEMS and (verdict := rule(members)):
            members = [draft for draft in members if draft not in verdict.value]
            odd += [draft.because(verdict) for draft in verdict.value]
    return members, odd


@Rule(msg("Few were asked this question, so it would cost the block most of its respondents."))
def _few_were_asked(group: Group) -> Group:
    answered = {d: d.tally.total() or int(d.cells.filled.sum()) for d in group}
    usual = median(answered.values())
    return [d for d, count in answered.items() if count < (RARE if d.family else 1 / 2) * usual]


@Rule(msg("It has the range of a block, but stands apart from it."))
def _placed_apart(group: Group) -> Group:
    together = {draft for run in runs(group, GAP) if len(run) >= FEWEST_ITEMS for draft in run}
    if len(together) < LARGE_MAJORITY * len(group):
        return []
    staying = set(with_kin(together, group))
    return [draft for draft in group if draft not in staying]


@Rule(msg("It has the range of a block, but is not named like its items."))
def _named_apart(group: Group) -> Group:
    families = Counter(draft.family for draft in group)
    named = [draft.place for draft in group if draft.family and families[draft.family] > 1]
    if len(named) < max(LARGE_MAJORITY * len(group), FEWEST_ITEMS):
        return []
    places, unnamed = {d.place for d in group}, {d.place for d in group if not d.family}

    def is_amid(place: int) -> bool:
        beside = {place - 1, place + 1}
        return named[0] < place < named[-1] and (beside <= places or bool(beside & unnamed))

    return [draft for draft in group if not draft.family and not is_amid(draft.place)]


@Rule(msg("It is a practice item, before the real ones."))
def _practice(group: Group) -> Group:
    opening = list(takewhile(lambda draft: draft.has_cue("practice"), group))
    return opening if len(opening) <= MINORITY * len(group) else []


@Rule(msg("It asks about the respondent's background, before the questionnaire begins."))
def _background(group: Group) -> Group:
    asking = [d for d in group if not d.heading.stem and d.has_cue("background")]
    opening = list(takewhile(asking.__contains__, group))
    return opening if len(asking) <= MINORITY * len(group) else []


@Rule(msg("Their value labels differ from those of other columns with the same range."))
def by_labels(group: Sequence[Draft]) -> list[Group]:
    """Labels that only one item has, as in a depression inventory, part nothing."""
    kinds: list[tuple[dict[float, str], Group]] = []
    for draft in (draft for draft in group if draft.labels):
        own = {value: _NUMBER.sub("", fold(label)) for value, label in draft.labels.items()}
        fitting = (kind for kind in reversed(kinds) if _agree(own, kind[0]))
        if kind := next(fitting, None):
            kind[0].update(own)
            kind[1].append(draft)
        else:
            kinds.append((own, [draft]))
    # Reversed items have their neighbours' labels, in the opposite order.
    many = [(frozenset(own.values()) - {""}, ds) for own, ds in kinds if len(ds) >= FEWEST_ITEMS]
    shared = [(labels, draft) for labels, drafts in many for draft in drafts]
    kind_of = {draft: labels for labels, draft in shared}
    of_family = {draft.family: labels for labels, draft in shared if len(draft.family) > 1}
    # The items of GHQ1 … GHQ12 differ in their labels, but Q1 … Q12 may be anything.
    apart = {draft: labels for draft, labels in kind_of.items() if not _is_acronym(draft.family)}
    parts = gathered(group, lambda draft: apart.get(draft) or of_family.get(draft.family))
    return parts if len(parts) > 1 else []


def _is_acronym(family: str) -> bool:
    return len(family) > 2 and family.isalpha() and family.isupper() and not says(family, "item")


def _agree(own: dict[float, str], theirs: dict[float, str]) -> bool:
    return all(own[value] == theirs[value] for value in own.keys() & theirs.keys())
