"""Another file's respondents, to follow a study's own."""

import numpy as np

from fa_model.base.arrays import Array, Mask
from fa_model.base.messages import listing, msg
from fa_model.base.notices import InputError
from fa_model.data.dataset import SecondFile
from fa_model.data.description import span
from fa_model.importing.layout.places import Places
from fa_model.importing.layout.row_keys import joint
from fa_model.study.correspondence import Correspondence
from fa_model.study.recognising import SAME_ANSWERS, coded

_TIMES_CHANCE, _FEWEST_REPEATS = 2, 5  # patterns of answers in both files, if they overlap
_STRAY_SHARE, _SURELY_SEEN = 0.02, 20  # a few odd values get a question of their own
# Only its cells join the study, so these questions could not be asked later.
_OF_THE_FILE = ("header_row", "answer_column", "summary_rows", "short_rows")


def as_second_file(match: Correspondence) -> SecondFile:
    """The later data, but for those whom the earlier data's own file has already."""
    earlier, fresh = match.earlier, match.later
    if earlier.sheet is None or earlier.matrix is not None or fresh.source is None:
        raise InputError(msg("A second file can join only answers that came from a file."))
    if doubt := next((each for each in fresh.questions if each.kind in _OF_THE_FILE), None):
        message = msg(
            "{file} raises a question that has to be settled in the file itself: {question}",
            file=fresh.source.name,
            question=doubt.message,
        )
        raise InputError(message, kind="update")
    _require_same_coding(match)
    answers = Places.of(fresh).answers
    cells = {old.name: answers(new.number) for old, new in match.pairs}
    repeats = _repeats(match) & (match.places < len(earlier.own_rows))
    if second := _without(SecondFile(fresh.source, fresh.rows, cells), repeats):
        return second
    raise InputError(msg("Everyone in {file} is in the study already.", file=fresh.source.name))


def continues_second(match: Correspondence) -> bool:
    """Whether the later data take the second file's place, and not the first's or both."""
    first, second = _shares_continued(match)
    return second > first and (first <= 0.5 or not _repeats(match).any())


def _shares_continued(match: Correspondence) -> list[float]:
    """Of the first and the second file's respondents, in the later data."""
    found = np.isin(np.arange(len(match.earlier.rows)), match.places)
    return [
        part.sum() / max(len(part), 1) for part in np.split(found, [len(match.earlier.own_rows)])
    ]


def second_beside(match: Correspondence) -> SecondFile | None:
    """What remains of the earlier second file, once the later data are the first."""
    earlier = match.earlier
    if earlier.second is None or (_shares_continued(match)[1] > 0.5 and _repeats(match).any()):
        return None
    back = Correspondence.of(match.later, earlier, {new: old for old, new in match.names.items()})
    return _without(earlier.second, _repeats(back)[len(earlier.own_rows) :])


def _repeats(match: Correspondence) -> Mask:
    """The later rows that are earlier responses again, and must not count twice.

    In a separate sample some answer like somebody else by chance, as often as within a sample.
    """
    repeats, now = np.zeros(len(match.places), bool), match.stayed[1]
    if not (items := coded(pair for pair in match.pairs if pair[0].role == "item")):
        return repeats
    agreement = 1 - np.mean(list(match.changes.values()), axis=0)
    first, second = np.split(joint(*items), [len(match.earlier.rows)])
    by_chance = sum(np.sum(np.bincount(side) > 1) for side in (first, second))
    shared = len(np.intersect1d(first, second))
    if match.id or shared > _TIMES_CHANCE * by_chance + _FEWEST_REPEATS:
        repeats[now] = agreement >= SAME_ANSWERS
    return repeats


def _without(second: SecondFile, repeats: Mask) -> SecondFile | None:
    rows = np.flatnonzero(~repeats)
    cells = {name: column.take(rows) for name, column in second.cells.items()}
    return SecondFile(second.source, second.rows[rows], cells) if len(rows) else None


def _require_same_coding(match: Correspondence) -> None:
    """Answers from 0 to 4 cannot join answers from 1 to 5, unless the user has given the range."""
    earlier, fresh = match.earlier, match.later
    given = {item for *_, items in earlier.options.response_range for item in items}
    rated = {old.name for old, new in match.pairs if old.scale and new.values is not None} - given
    for block in earlier.blocks:
        items = [item for item in block.items if item in rated]
        both = earlier.answers(items), fresh.answers([match.names[item] for item in items])
        first, second = (answers[np.isfinite(answers)] for answers in both)
        if first.size and second.size and (_exceeds(first, second) or _exceeds(second, first)):
            message = msg(
                "The answers to {items} run {first} in the study and {second} in {file}. Code both "
                "files alike or, if they are, give the response range in Review import.",
                items=listing(items, most=3),
                first=span(first.min(), first.max()),
                second=span(second.min(), second.max()),
                file=fresh.source and fresh.source.name,
            )
            raise InputError(message, kind="update")


def _exceeds(answers: Array, others: Array) -> bool:
    """So many lie outside the others' range that the others should have had some there too."""
    outside = (answers < others.min()) | (answers > others.max())
    return bool(outside.mean() > _STRAY_SHARE and outside.mean() * others.size > _SURELY_SEEN)
