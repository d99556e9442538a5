"""Puts what reading found into words. A project stores the findings, and is described afresh."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fa_model.base.messages import MadeUpName, Message, joined, listing, msg, plural
from fa_model.data.dataset import Block, Dataset, ResponseScale, SuspectValue
from fa_model.data.made_up_names import with_words
from fa_model.data.questions import open_questions
from fa_model.data.questions.asking import quoted
from fa_model.data.reading_notices import reading_notices

# Those that have another name at home.
_PLATFORMS: dict[str, str] = {name: name for name in [msg("Wenjuanxing")]}
_MOST_RANGES = 3  # with more, the columns are scores


def described(dataset: Dataset) -> Dataset:
    """With its summary, notices and questions, and its blocks' titles."""
    dataset = with_words(dataset)
    return replace(
        dataset,
        blocks=tuple(Block(b.items, block_title(dataset, b.items)) for b in dataset.blocks),
        summary=summary_for(dataset, dataset.blocks[0].items if dataset.blocks else ()),
        notices=tuple(reading_notices(dataset)),
        questions=tuple(open_questions(dataset)),
    )


def pooled_blocks(dataset: Dataset, items: Sequence[str]) -> list[tuple[str, ...]]:
    """These items by the smallest blocks that they come from; [] unless those are several.

    Whatever items are left over make one more part.
    """
    left, parts = set(items), []
    for block in sorted(dataset.blocks, key=lambda block: len(block.items)):
        own = tuple(item for item in block.items if item in left)
        if len(own) > 1 and not set(items) <= set(block.items):
            parts.append(own)
            left -= set(own)
    if len(parts) < 2:
        return []
    rest = [tuple(item for item in items if item in left)] if left else []
    return sorted(parts + rest, key=lambda part: dataset.by_name[part[0]].number)


def pooling(dataset: Dataset, items: Sequence[str]) -> str:
    """The sentence that says which blocks an analysis pools, or ""."""
    if not (parts := pooled_blocks(dataset, items)):
        return ""

    def named(part: tuple[str, ...]) -> Message:
        size, question = item_count(len(part)), dataset.shared_question(part)
        return (
            msg("“{question}” ({size})", question=question, size=size)
            if question and question == own_question(dataset, part)
            else with_ends(size, part)
        )

    return msg(
        "The items of {count} blocks of questions were pooled: {blocks}.",
        count=len(parts),
        blocks=listing(map(named, parts)),
    )


def item_count(count: int) -> Message:
    return plural("{count:,} item", "{count:,} items", count)


def with_ends(text: str, items: Sequence[str]) -> Message:
    if len(items) == 1:
        return msg("{what} ({item})", what=text, item=items[0])
    if isinstance(items[0], MadeUpName):
        return msg("{what} ({first} …)", what=text, first=items[0])
    return msg("{what} ({first} … {last})", what=text, first=items[0], last=items[-1])


def own_question(dataset: Dataset, items: Sequence[str]) -> str:
    """The one that these items share, if any; with where they begin, if it was asked again."""
    question = dataset.shared_question(items)
    others = (block.items for block in dataset.blocks if set(items).isdisjoint(block.items))
    if not question or question not in map(dataset.shared_question, others):
        return question
    if isinstance(first := items[0], MadeUpName):
        first = msg("Column {number}", number=dataset.by_name[first].number)
    return msg("{first} …: {question}", first=first, question=question)


def block_title(dataset: Dataset, items: Sequence[str]) -> Message:
    """Its own question or else its first and last item, with its size and its range."""
    size = _size_and_scale(items, dataset)
    if question := own_question(dataset, items):
        return msg("{question} ({size})", question=question, size=size)
    return with_ends(size, items) if dataset.sheet and dataset.matrix is None else size


def _size_and_scale(items: Sequence[str], dataset: Dataset) -> Message:
    """“25 items, rated 1–6”."""
    size = item_count(len(items))
    if dataset.sheet is None or dataset.matrix is not None:
        return size
    scales = [dataset.by_name[item].scale for item in items]
    unordered = {item for each in dataset.answer_sets if not each.ordered for item in each.items}
    if unordered.issuperset(items):
        return msg("{size}, answers not yet in order", size=size)
    ranges = dict.fromkeys((scale.low, scale.high) for scale in scales if scale)
    if None in scales or len(ranges) > _MOST_RANGES:
        return msg("{size}, continuous", size=size)
    if len(ranges) > 1:
        return msg(
            "{size}, rated {spans}", size=size, spans=listing(span(*ends) for ends in ranges)
        )
    # One item's own labels may be names.
    ends, count = Counter(map(_end_labels, filter(None, scales))).most_common(1)[0]
    shared = ends if count > 1 and 2 * count >= len(scales) else None
    return msg("{size}, {scale}", size=size, scale=_scale(span(*next(iter(ranges))), shared))


def span(low: float, high: float) -> Message:
    ends = {"low": quoted(low), "high": quoted(high)}
    return msg("{low} to {high}", **ends) if low < 0 else msg("{low}–{high}", **ends)


def _end_labels(scale: ResponseScale) -> tuple[str, str] | None:
    labels = dict(scale.labels)
    return (labels[scale.low], labels[scale.high]) if {scale.low, scale.high} <= {*labels} else None


def _scale(numbers: Message, ends: tuple[str, str] | None) -> Message:
    """“Never … Always → 1–5”, or “rated 1–5”."""
    if ends:
        return msg("{low} … {high} → {span}", low=ends[0], high=ends[1], span=numbers)
    return msg("rated {span}", span=numbers)


def summary_for(dataset: Dataset, items: Sequence[str]) -> Message:
    """How the file was read, with these as its items."""
    return joined(_summary(dataset, items), " · ")


def _summary(dataset: Dataset, items: Sequence[str]) -> Iterator[Message]:
    if dataset.matrix is not None:
        unit = np.allclose(np.diag(dataset.matrix), 1)
        yield msg("Correlation matrix") if unit else msg("Covariance matrix")
        yield item_count(len(items))
        yield msg("N = {n:,}", n=dataset.matrix_n) if dataset.matrix_n else msg("N is needed")
        return
    found, sheet = dataset.arrangement, dataset.sheet
    if found.platform:
        yield msg("{platform} export", platform=_PLATFORMS.get(found.platform, found.platform))
    if sheet and len(sheet.siblings) > 1:
        yield msg("Sheet “{name}”", name=sheet.name)
    count, repeated = int(dataset.kept.sum()), found.repeats and found.repeats.later_rows
    if repeated or found.tallied:
        yield plural("{count:,} row", "{count:,} rows", count)
    else:
        yield plural("{count:,} respondent", "{count:,} respondents", count)
    none = msg("no items chosen") if dataset.blocks else msg("no items found")
    yield _size_and_scale(items, dataset) if items else none
    yield from _what_rows_are(dataset)
    blanked = [v for v in dataset.suspect_values if v.status == "missing"]
    if codes := [_named(v) for v in blanked if not set(v.items).isdisjoint(items)]:
        yield msg("{codes} read as missing", codes=listing(dict.fromkeys(codes), most=3))
    yield from _rows_left_out(dataset)
    if sheet and not found.header_rows:
        yield msg("no header row")


def _what_rows_are(dataset: Dataset) -> Iterator[Message]:
    found, sheet = dataset.arrangement, dataset.sheet
    if sheet and sheet.long:
        rows, answer = sheet.long.rows, sheet.long.columns[-1]
        yield msg("reshaped from {rows:,} rows of “{answer}”", rows=rows, answer=answer)
    if column := dataset.options.frequency:
        yield msg("rows counted by {column}", column=dataset.by_name[column].in_words)
    if found.repeats and found.repeats.later_rows and dataset.options.rows_as_respondents:
        yield msg("pooled rows of {people:,} people", people=found.repeats.people)
    if found.transposed:
        yield msg("items in rows")


def _rows_left_out(dataset: Dataset) -> Iterator[Message]:
    if previews := dataset.previews_left_out:
        yield plural("{count:,} preview left out", "{count:,} previews left out", previews)
    read = dataset.sample.unscreened.kept
    if filtered := int((~read).sum()) - previews:
        yield msg("{count:,} filtered out", count=filtered)
    if screened := int((read & ~dataset.kept).sum()):
        yield msg("{count:,} screened out", count=screened)
    if skipped := dataset.rows_passed_over:
        yield plural(
            "{count:,} row of summaries or notes left out",
            "{count:,} rows of summaries or notes left out",
            len(skipped),
        )
    if others := len(dataset.options.summary_rows):
        yield plural("{count:,} other row left out", "{count:,} other rows left out", others)


def _named(value: SuspectValue) -> str:
    """Reports repeat summaries and notices, and a stray remark may name somebody."""
    return msg("stray text") if value.stray_rows else quoted(value.code)
