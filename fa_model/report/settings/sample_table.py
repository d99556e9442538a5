"""The flow from the file to the analysed sample: each rule, and how many it left out."""

from collections.abc import Iterator

from fa_model.base.messages import known_as, msg, plural, sentences
from fa_model.data.dataset import Dataset
from fa_model.data.made_up_names import as_named, worded_condition
from fa_model.data.sample import (
    ALL,
    EXPLORED,
    HELD_OUT,
    Exclusion,
    Holdout,
    Sample,
    Screening,
)
from fa_model.explore.result import Result
from fa_model.report.table import COUNT, Cell, Row, Table, headings, number
from fa_model.screening.care_rules import RULES
from fa_model.study.filters import quotes_detail


def flow_table(
    sample: Sample, dataset: Dataset, result: Result | None = None, *, brief: bool = False
) -> Table:
    """Without a `result` it ends on those who are kept. A matrix has no respondents, so no rows.

    `brief` gives screening one row, for beside a list of its rules.
    """
    rows = list(_flow(sample, dataset, result, brief)) if dataset.matrix is None else []
    order = msg("Each rule counts only those whom the rules above it kept.")
    note = sentences(
        order if len(sample.exclusions) > 1 and not brief else None, *division(sample, dataset)
    )
    top = headings(msg("Step"), msg("Left out"), msg("Remaining"))
    return Table("flow", msg("From the File to the Analysed Sample"), top, rows, note)


def analysed_flow_table(result: Result) -> Table:
    return flow_table(result.analysis.sample, result.dataset, result)


def _flow(sample: Sample, dataset: Dataset, result: Result | None, brief: bool) -> Iterator[Row]:
    two_files = sample.holdout and sample.holdout.kind == "file"
    start = msg("Respondents in the two files") if two_files else msg("Respondents in the file")
    if dataset.arrangement.repeats:
        start = msg("Responses")
    elif dataset.arrangement.tallied:
        start = msg("Rows in the file")
    remaining = sample.size
    yield _row(start, None, remaining)
    steps = (sample.unscreened if brief else sample).flow()
    losses = [(_rule(exclusion, dataset, sample.screening), count) for exclusion, count in steps]
    if brief and (screened := int(sample.screened_out.sum())):
        losses.append((msg("Screened out"), screened))
    for step, count in [*losses, *(_analysis_losses(result) if result else ())]:
        remaining -= count
        yield _row(step, count, remaining)
    if result:
        totals = [(msg("Analysed"), result.n)]
    elif sample.holdout:
        totals = [
            (msg("Exploratory part"), sample.part(EXPLORED).sum()),
            (msg("Held-out part"), sample.part(HELD_OUT).sum()),
        ]
    else:
        totals = []
    for name, count in totals:
        yield _row(name, None, count)._replace(kind="summary")


def _row(step: str, left_out: int | None, remaining: int) -> Row:
    return Row([Cell(step), number(left_out, COUNT), number(remaining, COUNT)])


def _rule(exclusion: Exclusion, dataset: Dataset, screening: Screening) -> str:
    if exclusion.rule == "singly":
        return msg("Excluded one by one in screening")
    if exclusion.rule == "previews":
        return msg("Previews and test responses")
    if exclusion.rule == "rows":
        return msg("Excluded one by one")
    if exclusion.rule != "condition":
        return RULES[exclusion.rule].step(screening)
    if not quotes_detail(exclusion, dataset):
        condition = worded_condition(dataset, exclusion.condition)
        return msg("Did not meet the condition “{condition}”", condition=condition)
    column = known_as(as_named(dataset, exclusion.column))
    return msg("Did not meet a condition on “{column}”", column=column)


def _analysis_losses(result: Result) -> Iterator[tuple[str, int]]:
    analysis, part = result.analysis, result.options.sample
    chosen = int(analysis.rows.sum())
    if part != ALL:
        other = msg("In the held-out part") if part == EXPLORED else msg("In the exploratory part")
        yield other, int(analysis.sample.kept.sum()) - chosen
    if silent := chosen - analysis.respondents:
        yield msg("Answered none of the items"), silent
    if incomplete := analysis.respondents - result.n:
        yield msg("Skipped an item (listwise deletion)"), incomplete


def division(sample: Sample, dataset: Dataset) -> Iterator[str]:
    """Sentences on how the held-out part was chosen, if there is one."""
    if sample.holdout:
        yield _choice(sample.holdout, dataset)
    if sample.redraws:
        yield plural(
            "The held-out part was chosen anew once, so it may have held respondents who had "
            "already been explored.",
            "The held-out part was chosen anew {count} times, so it may have held respondents who "
            "had already been explored.",
            sample.redraws,
        )


def _choice(holdout: Holdout, dataset: Dataset) -> str:
    if holdout.kind == "random":
        return msg("A random half was held out.")
    if holdout.kind == "file":
        return msg("The respondents of the second file were held out.")
    column = known_as(as_named(dataset, holdout.column))
    known = dataset.by_name.get(holdout.column)
    if holdout.value and known and not known.identifying:
        return msg(
            "Respondents with “{value}” in the column “{column}” were held out.",
            value=holdout.value,
            column=column,
        )
    return msg("Respondents were held out by their value in the column “{column}”.", column=column)
