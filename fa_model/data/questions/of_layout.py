"""Questions about what a file holds, and which of its rows are respondents."""

import shlex
from collections.abc import Iterator, Sequence

import numpy as np

from fa_model.base.arrays import stretches
from fa_model.base.messages import Message, listing, msg, plural, sentences
from fa_model.base.notices import Fix, Notice, Severity
from fa_model.data.dataset import Column, Dataset, Repeats
from fa_model.data.questions.asking import flag, question, quoted
from fa_model.data.sheet import LongFormat

_MOST_BUTTONS = 4  # Review import offers the other occasions
_FEW = 5  # rows may share a word that still tells one from the rest


def about_the_layout(dataset: Dataset) -> Iterator[Notice]:
    found = dataset.arrangement
    if found.diagonal_in_doubt:
        yield _diagonal()
    if dataset.matrix is not None and not dataset.matrix_n:
        yield _sample_size()
    if 0 < dataset.previews_left_out == len(dataset.rows):
        message = msg("Every response in this file is a preview or a test, so none is left.")
        yield previews_notice(message, Severity.WARNING)
    yield from _about_the_rows(dataset)


def _about_the_rows(dataset: Dataset) -> Iterator[Notice]:
    found = dataset.arrangement
    if any(each.rule == "numbers_or_answers" for each in dataset.reasons):
        yield _header_or_respondent(found.header_rows[0])
    if dataset.sheet and dataset.sheet.long and dataset.sheet.long.rivals:
        yield _which_answers(dataset.sheet.long)
    if found.doubtful_rows:
        yield from _doubtful_rows(dataset)
    if found.crosstab:
        yield _crosstab()
    if found.counts:
        yield _frequencies(dataset.by_name[found.counts])
    if found.repeats and found.repeats.later_rows and not dataset.options.rows_as_respondents:
        yield _repeats(found.repeats, dataset)
    if found.short_rows:
        yield _short_rows(found.short_rows, dataset)


def previews_notice(message: Message, severity: Severity = Severity.NOTE) -> Notice:
    keep = Fix(msg("Keep them"), reading={"keep_previews": True})
    return Notice(
        "previews", message, (), (keep,), severity, msg("Keep them with --keep-previews.")
    )


def _diagonal() -> Notice:
    return question(
        "diagonal",
        msg(
            "This triangle could be covariances with their diagonal, or correlations without one "
            "or with reliabilities on it."
        ),
        msg("Say which with --diagonal, --no-diagonal or --ignore-diagonal."),
        Fix(msg("Covariances, with the diagonal"), reading={"diagonal": True}),
        Fix(msg("Correlations, without it"), reading={"diagonal": False}),
        Fix(msg("Correlations, with α or SD on it"), reading={"ignore_diagonal": True}),
    )


def _sample_size() -> Notice:
    return question(
        "sample_size",
        msg(
            "This is a matrix of correlations or covariances. How many respondents is it based on?"
        ),
        msg("Give their number with --n."),
    )


def _header_or_respondent(row: int) -> Notice:
    return question(
        "header_row",
        msg(
            "Row {row:,} counts up like the numbers of items, but could also be somebody's "
            "answers. Which is it?",
            row=row,
        ),
        msg("Use --header-row {row} if it holds headers, and --header-row 0 if not.", row=row),
        Fix(msg("The items' numbers"), reading={"header_row": row}),
        Fix(msg("A respondent"), reading={"header_row": 0}),
    )


def _which_answers(long: LongFormat) -> Notice:
    person, item, answer = long.columns
    columns = (answer, *long.rivals)
    return question(
        "answer_column",
        msg(
            "This table has a row for each answer, and {columns} could hold the answers. Which "
            "should be analysed?",
            columns=listing(map(quoted, columns), either=True),
        ),
        msg("Choose one as in {flag}.", flag=flag("long-columns", long.columns)),
        *(
            Fix(msg("Analyse “{column}”", column=x), reading={"long_columns": (person, item, x)})
            for x in columns[:_MOST_BUTTONS]
        ),
    )


def _doubtful_rows(dataset: Dataset) -> Iterator[Notice]:
    """Neighbours together. Those that a filter leaves out can do no harm."""
    read = dataset.rows[dataset.sample.unscreened.kept]
    for run in stretches(np.intersect1d(dataset.arrangement.doubtful_rows, read)):
        yield _respondents_or_not(run.tolist(), dataset)


def _respondents_or_not(rows: Sequence[int], dataset: Dataset) -> Notice:
    options, count = dataset.options, len(rows)
    out, kept = (*options.summary_rows, *rows), (*options.keep_rows, *rows)
    return question(
        "summary_rows",
        plural(
            "Row {rows} looks like a summary, a key or a test, but could also be somebody's "
            "answers. Which is it?",
            "Rows {rows} look like summaries, keys or tests, but could also be people's answers. "
            "Which are they?",
            count,
            rows=listing(_with_label(row, dataset) for row in rows),
        ),
        msg(
            "Say which with {out} or {kept}.",
            out=flag("summary-rows", out),
            kept=flag("keep-rows", kept),
        ),
        Fix(
            plural("It is a respondent", "They are respondents", count), reading={"keep_rows": kept}
        ),
        Fix(
            plural("It is no respondent", "They are no respondents", count),
            reading={"summary_rows": out},
        ),
    )


def _with_label(row: int, dataset: Dataset) -> str:
    """With its first word that few others have, by which the user will know it."""
    place = int(np.searchsorted(dataset.rows, row))
    for text in (c.text for c in dataset.columns if c.text is not None and c.role != "metadata"):
        word = text[place]
        if isinstance(word, str) and any(map(str.isalpha, word)) and (text == word).sum() <= _FEW:
            return f"{row} ({quoted(word)})"
    return str(row)


def _as_respondents(label: Message) -> Fix:
    return Fix(label, reading={"rows_as_respondents": True})


def _crosstab() -> Notice:
    return question(
        "crosstab",
        msg(
            "This looks like a table of counts or percentages. Factor analysis needs the answers "
            "themselves, with a row for each respondent: export the raw data."
        ),
        msg("If its rows are respondents after all, use --rows-as-respondents."),
        _as_respondents(msg("The rows are respondents")),
    )


def _frequencies(column: Column) -> Notice:
    counts = np.asarray(column.values)
    return question(
        "frequency",
        msg(
            "{column} seems to say how many people gave each row's answers: {people:,} people in "
            "{rows:,} rows. Should each row count that often?",
            column=column.in_words,
            people=int(counts.sum()),
            rows=len(counts),
        ),
        msg(
            "If so, use {flag}; if not, --rows-as-respondents.",
            flag=flag("frequency", [column.name]),
        ),
        Fix(msg("Count each row that often"), reading={"frequency": column.name}),
        _as_respondents(msg("Each row is one respondent")),
    )


def _repeats(repeats: Repeats, dataset: Dataset) -> Notice:
    options, pool = dataset.options, _as_respondents(msg("Pool all rows"))
    counts = {"rows": repeats.people + len(repeats.later_rows), "people": repeats.people}
    risk = msg("Pooling treats one person's rows as different people.")
    firsts = {"excluded_rows": (*options.excluded_rows, *repeats.later_rows)}
    if not repeats.id:
        finding = msg(
            "Of the {rows:,} rows, {copies:,} have all the answers of another one, as if they "
            "had been pasted twice or filled down. Copies make a sample seem larger than it is.",
            rows=counts["rows"],
            copies=len(repeats.later_rows),
        )
        hint = msg("Delete the copies, or use --excluded-rows or --rows-as-respondents.")
        once = Fix(msg("Leave out the copies"), reading=firsts)
        return question("occasion", finding, hint, once, pool)
    if not repeats.occasion:
        finding = msg(
            "The {rows:,} rows come from {people:,} people, by {id}. Analyse each one's first row, "
            "or pool them all?",
            id=dataset.by_name[repeats.id].in_words,
            **counts,
        )
        hint = msg("Use --where, --excluded-rows, --rows-as-respondents or --long-columns.")
        first = Fix(msg("Each one's first row"), reading=firsts)
        long = msg("If each row is one answer, choose its columns under Review import.")
        return question("occasion", sentences(finding, risk, long), hint, first, pool)
    finding = plural(
        "The {rows:,} rows come from {people:,} people on {count:,} occasion, in {column}. "
        "Which occasion should be analysed?",
        "The {rows:,} rows come from {people:,} people on {count:,} occasions, in {column}. "
        "Which occasion should be analysed?",
        len(repeats.occasions),
        column=dataset.by_name[repeats.occasion].in_words,
        **counts,
    )
    conditions = [f"{repeats.occasion}={value}" for value in repeats.occasions[:_MOST_BUTTONS]]
    fixes = [
        Fix(msg("Occasion “{value}”", value=value), reading={"where": (*options.where, condition)})
        for value, condition in zip(repeats.occasions, conditions, strict=False)
    ]
    hint = msg(
        "Choose one as in --where {condition}, or pool them with --rows-as-respondents.",
        condition=shlex.quote("; ".join([*options.where, *conditions[:1]])),
    )
    return question("occasion", sentences(finding, risk), hint, *fixes, pool)


def _short_rows(rows: Sequence[int], dataset: Dataset) -> Notice:
    finding = plural(
        "Row {rows} has fewer cells than the others.",
        "Rows {rows} have fewer cells than the others.",
        len(rows),
        rows=listing(rows),
    )
    risk = msg("The file may be cut off, or answers may have slipped into the wrong columns.")
    left_out = {"excluded_rows": (*dataset.options.excluded_rows, *rows)}
    return question(
        "short_rows",
        sentences(finding, risk),
        msg("Use --excluded-rows or, if only the last answers are blank, --keep-short-rows."),
        Fix(plural("Leave it out", "Leave them out", len(rows)), reading=left_out),
        Fix(msg("Only the last answers are blank"), reading={"keep_short_rows": True}),
    )
