"""What was asked, as a paragraph for a paper: the items and their response scale."""

from collections import Counter

from fa_model.base.messages import listing, msg, plural
from fa_model.data.dataset import ResponseScale
from fa_model.data.description import item_count, pooling
from fa_model.data.questions.asking import quoted
from fa_model.report.paper.prose import Prose, Sentences, paragraphs, spelled
from fa_model.study.harmless import Harmless

_MOST_SCALES = 4  # in one sentence


class MeasureProse(Prose):
    def text(self) -> list[str]:
        return paragraphs([self._items, self._response_scales])

    def _items(self) -> Sentences:
        dataset, items = self.result.dataset, self.starting_items
        if question := dataset.shared_question(items):
            yield msg(
                "The measure (“{question}”) comprised {number} items.",
                number=spelled(self.starting_count),
                question=question,
            )
        else:
            yield msg("The measure comprised {number} items.", number=spelled(self.starting_count))
        yield pooling(dataset, items)

    def _response_scales(self) -> Sentences:
        if not self.result.analysis.has_answers:
            return
        harmless = Harmless(dataset := self.result.dataset)
        columns = [dataset.by_name[item] for item in self.starting_items]
        rated = Counter(
            _ends(x.scale, labelled=harmless.labels_may_leave(x)) for x in columns if x.scale
        )
        continuous = len(columns) - rated.total()
        if not rated:
            yield msg("All were continuous measures.")
            return
        if len(rated) == 1 and not continuous:
            yield msg("Each was answered on a scale {ends}.", ends=next(iter(rated)))
        else:
            kinds = (
                msg("{ends} for {items}", ends=x, items=item_count(n)) for x, n in rated.items()
            )
            yield msg("The response scale ran {kinds}.", kinds=listing(kinds, most=_MOST_SCALES))
        if continuous:
            yield plural(
                "The other item was a continuous measure.",
                "The other {number} items were continuous measures.",
                continuous,
                number=spelled(continuous),
            )


def _ends(scale: ResponseScale, *, labelled: bool) -> str:
    """“from 1 (Never) to 5 (Always)”."""
    labels = dict(scale.labels) if labelled else {}

    def end(value: float) -> str:
        if value not in labels:
            return quoted(value)
        return msg("{value} (“{label}”)", value=quoted(value), label=labels[value])

    return msg("from {low} to {high}", low=end(scale.low), high=end(scale.high))
