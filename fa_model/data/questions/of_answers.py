"""Questions about answers: their order, and values that may be none."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fa_model.base.messages import Message, listing, msg, plural, sentences
from fa_model.base.notices import Fix, Notice
from fa_model.data.dataset import AnswerSet, Dataset, SuspectValue
from fa_model.data.import_options import ImportOptions
from fa_model.data.questions.asking import flag, question, quoted, typed
from fa_model.data.sheet import written


def about_the_answers(dataset: Dataset) -> Iterator[Notice]:
    yield from (_order(answers) for answers in dataset.answer_sets if not answers.ordered)
    # One question a value, but one for all fractions, which imputed means leave by the dozen.
    undecided = [value for value in dataset.suspect_values if value.status == "open"]
    fractions = [v for v in undecided if not isinstance(v.code, str) and v.code % 1]
    yield from (_values([value], dataset) for value in undecided if value not in fractions)
    if fractions:
        yield _values(fractions, dataset)


def _order(answers: AnswerSet) -> Notice:
    return question(
        "answer_order",
        msg(
            "The order of the answers to {items} is not known: {answers}. "
            "Put them in order, lowest first.",
            items=listing(answers.items, most=4),
            answers=listing(map(quoted, answers.answers), most=12),
        ),
        msg(
            "List them all as --answer-order 'lowest|…|highest', "
            "and any that is no answer under --missing-codes."
        ),
        items=answers.items,
    )


def as_missing(group: Sequence[SuspectValue], options: ImportOptions) -> dict[str, Any]:
    """The decision that blanks these values. It gives a stray remark's place, never its text."""
    if group[0].stray_rows:
        cells = [(row, value.items[0]) for value in group for row in value.stray_rows]
        return {"stray_cells": (*options.stray_cells, *cells)}
    local = any(value.local for value in group)
    only = _items(group) if local else ()
    return options.deciding([value.code for value in group], missing=True, only=only)


def _items(group: Sequence[SuspectValue]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for value in group for item in value.items))


def _values(group: Sequence[SuspectValue], dataset: Dataset) -> Notice:
    options, codes, items = dataset.options, [value.code for value in group], _items(group)
    blanking = as_missing(group, options)
    fixes = [Fix(msg("Treat as missing"), reading=blanking)]
    hints = [msg("To treat it as missing, use {flag}.", flag=_blanking_flag(blanking))]
    ask = msg("Correct it in the file, or treat it as missing.")
    if not isinstance(codes[0], str):
        keeping = options.deciding(codes, missing=False)
        fixes.append(Fix(msg("Keep as an answer"), reading=keeping))
        to_keep = flag("real-answers", keeping["real_answers"])
        hints.append(msg("To keep it, use {flag}.", flag=to_keep))
        ask = msg("Is it a real answer, or a missing one?")
    elif ends := _as_an_end(group[0], dataset):
        fixes += ends
        hints.append(msg("If it is an end of the scale, list all answers under --answer-order."))
        ask = msg("Is it a missing answer, or an end of the scale?")
    message = sentences(_occurrence(group, items, dataset), ask)
    return question("ambiguous_value", message, sentences(*hints), *fixes, items=items)


def _blanking_flag(decision: dict[str, Any]) -> str:
    """It does just what the button does."""
    if "missing_codes" in decision:
        return flag("missing-codes", decision["missing_codes"])
    if cells := decision.get("stray_cells"):
        return "--stray-cells " + shlex.quote("; ".join(f"{row}={name}" for row, name in cells))
    pairs = (f"{written(code)}={typed(names)}" for code, names in decision["missing_in"])
    return "--missing-in=" + shlex.quote("; ".join(pairs))


def _as_an_end(value: SuspectValue, dataset: Dataset) -> list[Fix]:
    """A word that many gave to several items may label a point that has no number."""
    columns = [dataset.by_name[item] for item in value.items]
    if value.stray_rows or len(columns) < 2 or not all(column.scale for column in columns):
        return []
    numbers = np.unique(dataset.answers(value.items))
    points, word = [written(number) for number in numbers[~np.isnan(numbers)]], str(value.code)
    orders = {msg("The lowest answer"): [word, *points], msg("The highest answer"): [*points, word]}
    return [
        Fix(label, reading={"answer_order": (*dataset.options.answer_order, order)})
        for label, order in orders.items()
    ]


def _occurrence(group: Sequence[SuspectValue], items: Sequence[str], dataset: Dataset) -> Message:
    count, scale = sum(value.count for value in group), dataset.by_name[items[0]].scale
    found = {
        "value": listing((quoted(v.code) for v in group), either=True),
        "items": listing(items),
    }
    if group[0].stray_rows:
        return plural(
            "{value} stands in row {rows} of {items}, but is not like the other answers.",
            "{value} stands in rows {rows} of {items}, but is not like the other answers.",
            len(group[0].stray_rows),
            rows=listing(group[0].stray_rows),
            **found,
        )
    code = group[0].code
    if isinstance(code, str) or (scale and scale.low <= code <= scale.high and not code % 1):
        return plural(
            "{value} occurs {count:,} time in {items}, but is not like the other answers.",
            "{value} occurs {count:,} times in {items}, but is not like the other answers.",
            count,
            **found,
        )
    if scale:
        return plural(
            "{value} occurs {count:,} time in {items}, but the other answers run from {low} to "
            "{high}.",
            "{value} occurs {count:,} times in {items}, but the other answers run from {low} to "
            "{high}.",
            count,
            low=quoted(scale.low),
            high=quoted(scale.high),
            **found,
        )
    return plural(
        "{value} occurs {count:,} time in {items}, but lies far from the other values.",
        "{value} occurs {count:,} times in {items}, but lies far from the other values.",
        count,
        **found,
    )
