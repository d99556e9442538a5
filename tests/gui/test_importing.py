import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QLineEdit,
    QPushButton,
    QWidget,
)

from fa_gui.importing.columns_page import PERSONAL, WORDING
from fa_gui.importing.pooling import BlockPool
from fa_gui.importing.review import ImportReview
from fa_gui.views.item_list import ItemList
from fa_model.base.notices import InputError
from fa_model.importing.sources import read, reread
from tests.importing.answers import IMPORT, rated, scores
from tests.importing.files import SURVEYS, analysed, names, opened, ratings, write_xlsx
from tests.samples import DATA, EXAMPLES
from tests.study.projects import FORMS

KEY = Qt.Key


class Driver:
    """Drives the dialog as the window does, but without a worker."""

    def __init__(self, qtbot, dataset):
        self.qtbot, self.data, self.parent = qtbot, dataset, QWidget()
        qtbot.addWidget(self.parent)
        self.review = ImportReview(self.parent)
        self.review.show_dataset(dataset)
        self.review.changed.connect(self.reread)
        with qtbot.waitActive(self.review):
            self.review.open()

    def reread(self, options):
        try:
            self.data = reread(self.data, options)
        except InputError as error:
            self.review.show_error(error.notice.message)
        else:
            self.review.show_dataset(self.data)

    def page(self, name):
        self.review.tabs.setCurrentWidget(page := getattr(self.review, name))
        return page

    def click(self, widget):
        place = widget.rect().center()
        place.setX(8)
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=place)

    def type(self, field, text, enter=True):
        field.setFocus()
        self.qtbot.keyClicks(field, text)
        if enter:
            self.qtbot.keyClick(field, KEY.Key_Return)


def test_an_unknown_scale_is_ordered_by_keyboard_and_by_dragging(qtbot):
    answers = ratings(high=4)
    words = ["Cold", "Tepid", "<b>Hot</b>", "Pass"]
    driver = Driver(qtbot, opened(names(6), *([words[a - 1] for a in row] for row in answers)))
    page = driver.review.answers
    listed = page.answers

    def place(word):
        return listed.row(listed.findItems(word, Qt.MatchFlag.MatchExactly)[0])

    assert driver.review.focusWidget() is listed
    listed.setCurrentRow(place("Pass"))
    qtbot.keyClick(listed, KEY.Key_Space)
    listed.setCurrentRow(place("Tepid"))
    for _ in range(3):
        page.up.click()
    listed.model().moveRow(QModelIndex(), place("Cold"), QModelIndex(), 0)  # what a drop does
    assert driver.data.questions  # a half-sorted scale gives no result
    driver.click(page.confirm)
    assert_array_equal(analysed(driver.data), np.where(answers == 4, np.nan, answers))
    assert not driver.review.banner.isVisible()

    listed.setCurrentRow(0)
    qtbot.keyClick(listed, KEY.Key_Down, Qt.KeyboardModifier.AltModifier)
    qtbot.waitUntil(lambda: driver.data.answer_sets[0].answers[0] == "Tepid")
    listed.setCurrentRow(place("Pass"))
    qtbot.keyClick(listed, KEY.Key_Space)
    assert not np.isnan(analysed(driver.data)).any()


@pytest.mark.parametrize("touched", [True, False])
def test_done_takes_an_order_only_if_the_answers_were_moved(qtbot, touched):
    rows = ([("Cold", "Tepid", "Hot")[a - 1] for a in row] for row in ratings(high=3))
    driver = Driver(qtbot, opened(names(6), *rows))
    listed = driver.data.answer_sets[0].answers
    if touched:
        driver.review.answers.reverse.click()
    driver.click(driver.review.ok)
    assert driver.data.options.answer_order == ((listed[::-1],) if touched else ())


@pytest.mark.parametrize("enter", [True, False])
def test_a_matrix_opens_on_its_n(qtbot, enter):
    driver = Driver(qtbot, read(DATA / "harman74.csv"))
    driver.type(driver.review.focusWidget(), "145", enter)
    assert driver.review.isVisible()
    driver.click(driver.review.ok)
    assert driver.data.matrix_n == 145


def test_values_are_settled_and_taken_back(qtbot):
    answers = ratings(300)
    answers[20, 1], answers[21, 2] = 44, -9
    driver = Driver(qtbot, opened(names(6), *answers))
    assert "44 occurs" in driver.review.message.text()
    driver.click(driver.review.banner.findChildren(QPushButton)[0])
    assert np.isnan(analysed(driver.data)).sum() == 2
    page = driver.review.missing
    page.values.setCurrentItem(page.values.findItems("−9", Qt.MatchFlag.MatchExactly)[0])
    driver.click(page.keep)
    assert analysed(driver.data)[21, 2] == -9
    driver.type(page.codes, ", 3")
    assert driver.data.options.missing_codes == (44, 3)


def test_previews_and_filters(qtbot):
    driver = Driver(qtbot, read(SURVEYS / "qualtrics_worded.csv"))
    page = driver.page("respondents")
    driver.click(page.previews)
    assert "302 respondents" in driver.review.summary.text()
    qtbot.keyClicks(page.column, "Q1_4")
    driver.type(page.value, "Agree")
    assert set(analysed(driver.data)[:, 3]) == {5}
    driver.type(page.value, "Perhaps")
    assert "Nobody has “Perhaps”" in driver.review.message.text()
    driver.click(page.remove)
    assert driver.data.kept.all()


def test_the_sheet_and_its_layout(qtbot, tmp_path):
    sheets = {"A": [names(6), *ratings()], "B": [list("abcdef"), [], names(6), *ratings(40)]}
    driver = Driver(qtbot, read(write_xlsx(tmp_path / "a.xlsx", **sheets)))
    page = driver.review.file
    assert not page.encoding.isVisible()
    qtbot.keyClick(page.sheet, KEY.Key_Down)
    assert len(driver.data.rows) == 40
    page.header_row.selectAll()
    driver.type(page.header_row, "3")
    assert driver.data.blocks[0].items == tuple(names(6))
    qtbot.keyClick(page.content, KEY.Key_End)
    assert "No correlation or covariance matrix" in driver.review.message.text()
    assert page.content.value == "wide"
    driver.click(driver.review.preview.view.buttons["raw"])
    assert driver.review.preview.cells.item(0, 1).text() == "b"


def test_a_codebook_is_read_behind_the_dialog_and_never_written_over(user):
    user.open(EXAMPLES / "bfi.csv")
    user.menu("review", codebook := EXAMPLES / "bfi_wording.csv")
    review = user.window.findChild(ImportReview)
    review.tabs.setCurrentWidget(page := review.columns)
    user.click(page.codebook)
    user.settle()
    assert page.table.item(3, WORDING).text() == "Love children."
    user.next_file = EXAMPLES / "holzinger1939_wording.csv"
    user.click(page.codebook)
    user.settle()
    assert "names none of the data's columns" in review.message.text()
    page.table.item(0, WORDING).setText("Mine")
    user.settle()
    dataset = user.document.study.dataset
    assert (dataset.by_name["A4"].wording, codebook in dataset.files) == ("Love children.", True)


def test_wording_and_personal_columns(qtbot):
    driver = Driver(qtbot, read(EXAMPLES / "bfi.csv"))
    page = driver.page("columns")
    page.table.setCurrentCell(0, WORDING)
    qtbot.keyClick(page.table, KEY.Key_F2)
    driver.type(page.table.findChild(QLineEdit), "Mine")
    qtbot.waitUntil(lambda: driver.data.by_name["A1"].wording == "Mine")
    page.table.setCurrentCell(27, PERSONAL)
    qtbot.keyClick(page.table, KEY.Key_Space)
    assert driver.data.by_name["age"].role == "personal"


def test_quick_changes_add_up_while_the_worker_is_behind(qtbot):
    driver = Driver(qtbot, read(SURVEYS / "qualtrics_worded.csv"))
    review, asked = driver.review, []
    review.changed.disconnect()
    review.changed.connect(asked.append)
    page = driver.page("respondents")
    driver.click(page.previews)
    driver.type(page.rows, "9")
    review.show_dataset(reread(driver.data, asked[0]))
    driver.type(driver.page("missing").codes, "6")
    assert (asked[-1].keep_previews, asked[-1].excluded_rows) == (True, (9,))


def test_it_fits_a_small_screen_and_its_controls_have_names(qtbot):
    review = (driver := Driver(qtbot, read(SURVEYS / "qualtrics_worded.csv"))).review
    assert review.minimumSizeHint().width() <= 900
    assert review.minimumSizeHint().height() <= 480
    controls = [
        c for kind in (QComboBox, QLineEdit, QAbstractItemView) for c in review.findChildren(kind)
    ]
    assert all(
        c.accessibleName() or c.parent().accessibleName() or c.window() is not review
        for c in controls
    )
    assert driver.data.options == review.file.options


def test_the_window_follows_the_review_and_cancel_takes_it_back(user):
    user.open(SURVEYS / "qualtrics_worded.csv")
    user.click(user.window.review)
    review = user.window.findChild(ImportReview)
    review.tabs.setCurrentWidget(review.respondents)
    user.click(review.respondents.previews)
    user.settle()
    assert "302 respondents" in review.summary.text()
    user.click("Cancel", within=review)
    user.settle()
    assert user.document.study.dataset.kept.sum() == 300


def reviewing(user, page):
    user.click(user.window.review)
    review = user.window.findChild(ImportReview)
    review.tabs.setCurrentWidget(getattr(review, page))
    return review, getattr(review, page)


def test_a_range_is_changed_and_given_back(qtbot):
    driver = Driver(qtbot, read(DATA / "faults" / "results" / "four_beside_five.csv"))
    page = driver.page("ranges")
    page.blocks.setCurrentRow(1)
    assert page.blocks.currentItem().text() == "5 items, rated 1–4 (A1 … A5)"
    page.high.selectAll()
    driver.type(page.high, "5")
    assert "15 items, rated 1–5" in driver.review.summary.text()
    driver.click(page.reset)
    assert driver.data.by_name["A1"].scale.high == 4


def test_a_stray_remark_cannot_be_kept_as_an_answer(qtbot):
    rows = ratings().tolist()
    rows[7][1] = "ask Dr Kay"
    driver = Driver(qtbot, opened(names(6), *rows))
    page = driver.page("missing")
    driver.click(page.blank)
    assert (driver.data.options.stray_cells, page.keep.isEnabled()) == (((9, "q2"),), False)


def test_an_occasion_is_chosen_and_changed(user):
    user.open(IMPORT / "stacked_waves.csv")
    assert user.result is None
    user.click("Occasion “1”")
    user.settle()
    assert user.result.n == 100
    review, page = reviewing(user, "respondents")
    assert page.occasion.currentText() == "1"
    user.pick(page.occasion, "All, pooled")
    user.settle()
    assert user.result.n == 300
    review.reject()


def test_long_columns_are_shown_and_chosen(qtbot):
    driver = Driver(qtbot, read(IMPORT / "gorilla_long.csv"))
    page, preview = driver.review.file, driver.review.preview
    assert [choice.value for choice in page.long] == ["Participant Private ID", "item", "Response"]
    driver.click(preview.view.buttons["why"])
    assert preview.reasons.item(0).text().startswith("Respondents recur")
    qtbot.keyClick(page.content, KEY.Key_Home)
    assert (len(driver.data.rows), page.long[0].isVisible()) == (600, False)
    qtbot.keyClick(page.content, KEY.Key_Down)
    for choice, name in zip(page.long, ["Participant", "item", "Reaction"], strict=True):
        choice.setCurrentIndex(choice.findText(name, Qt.MatchFlag.MatchStartsWith))
        choice.activated.emit(choice.currentIndex())
    assert "60 respondents · 8 items, continuous" in driver.review.summary.text()


def test_rows_move_between_the_respondents_and_the_summaries(qtbot):
    rows = [[k, *row] for k, row in enumerate(ratings(), 1)]
    driver = Driver(qtbot, opened(["id", *names(6)], *rows, ["Median", *[3] * 6]))
    field = driver.page("respondents").summaries
    assert field.text() == "62"
    for text, first, last in (("2, 62", 3, 61), ("2", 3, 62), ("62", 2, 61), ("two", 2, 61)):
        field.selectAll()
        driver.type(field, text)
        assert driver.data.rows[[0, -1]].tolist() == [first, last]
    assert "must be a list of row numbers" in driver.review.message.text()


@pytest.mark.parametrize(("answer", "n"), [("It is a respondent", 61), ("It is no respondent", 60)])
def test_a_row_in_doubt_is_settled_with_one_click(user, tmp_path, answer, n):
    rows = [[k, *row] for k, row in enumerate(rated(scores(60, 6)).tolist(), 1)]
    table = [["id", *names(6)], ["pilot", 2, 3, 3, 4, 2, 3], *rows]
    user.open(write_xlsx(tmp_path / "a.xlsx", Data=table))
    user.click(answer)
    user.settle()
    assert user.result.n == n


def test_blocks_are_pooled_and_a_run_of_items_is_ticked_with_shift(user):
    user.open(FORMS)
    choice = user.workspace.chooser.choice
    assert choice.currentText().endswith("about social media? (10 items)")
    user.pick(choice, "＋ Pool several blocks…", renamed=True)
    pool = user.window.findChild(BlockPool)
    pool.list.setCurrentRow(2)
    QTest.keyClick(pool.list, KEY.Key_Space)
    user.click("Analyse", pool)
    user.settle()
    assert len(user.result.items) == 16
    assert any("2 blocks of questions were pooled" in notice for notice in user.notices())

    items = user.window.findChild(ItemList)
    for name, keys in (
        ("V17", Qt.KeyboardModifier.NoModifier),
        ("V23", Qt.KeyboardModifier.ShiftModifier),
    ):
        items.list.scrollToItem(entry := items.list.entries[name])
        place = items.list.visualItemRect(entry).center()
        QTest.mouseClick(items.list.viewport(), Qt.MouseButton.LeftButton, keys, place)
    user.settle()
    assert len(user.result.items) == 22


def test_tabs_that_need_a_result_wait_for_the_answer_to_a_question(user):
    user.open(DATA / "harman74.csv")
    user.menu("scales")
    assert user.workspace.page("data").isVisible()
    user.document.reread(user.document.study.dataset.options.change(n=145))
    user.settle()
    assert user.tab("Scales").isVisible()


def test_a_first_row_that_counts_up_is_made_a_respondent(user, tmp_path):
    user.open(write_xlsx(tmp_path / "a.xlsx", Data=[[1, 2, 3, 4, 5], *ratings(p=5).tolist()]))
    assert user.result is None
    user.click("A respondent")
    user.settle()
    assert user.result.n == 61


def test_the_notice_of_a_sheet_without_items_opens_another(user, tmp_path):
    means = [["group", "mean"], *([k % 2, k / 7] for k in range(900))]
    user.open(write_xlsx(tmp_path / "a.xlsx", Means=means, Raw=[names(6), *ratings()]))
    user.click("Open Raw")
    user.settle()
    assert user.document.study.dataset.blocks[0].items == tuple(names(6))
