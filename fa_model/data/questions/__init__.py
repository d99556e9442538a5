"""What has to be asked about a file before a result can be trusted."""

from collections.abc import Iterator

from fa_model.base.notices import Notice
from fa_model.data.dataset import Dataset
from fa_model.data.questions.of_answers import about_the_answers
from fa_model.data.questions.of_layout import about_the_layout


def open_questions(dataset: Dataset) -> Iterator[Notice]:
    """The most basic first."""
    yield from about_the_layout(dataset)
    yield from about_the_answers(dataset)
