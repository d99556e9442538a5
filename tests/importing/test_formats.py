import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from fa_model.base.messages import translated
from fa_model.base.notices import InputError
from fa_model.base.progress import Cancelled, Progress
from fa_model.data import limits
from fa_model.importing.formats import labelled, typed
from fa_model.importing.formats.detection import read_pasted, read_sheet
from fa_model.importing.sources import read
from tests.importing.files import SURVEYS, analysed, as_text, fixed, names, ratings, write_xlsx
from tests.pseudo import PSEUDO, english

ANSWERS = ratings(300)
FRAME = pd.DataFrame(ANSWERS, columns=names(6), dtype=float)
WRITERS = {
    "sav": pyreadstat.write_sav,
    "zsav": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
    "por": pyreadstat.write_por,
    "dta": pyreadstat.write_dta,
    "xpt": pyreadstat.write_xport,
    "xlsx": lambda frame, path: write_xlsx(path, Data=[list(frame), *frame.to_numpy()]),
    "csv": lambda frame, path: frame.to_csv(path, index=False),
}


def write_ods(path, rows):
    content = (
        f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    )
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", content)
    return path


@pytest.mark.parametrize("kind", WRITERS)
def test_a_format_is_known_by_its_content_and_read_in_chunks(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(labelled, "_CHUNK_CELLS", 594)
    monkeypatch.setattr(typed, "_BLOCK_ROWS", 7)
    WRITERS[kind](FRAME, tmp_path / "données.xls")
    assert_array_equal(analysed(read(tmp_path / "données.xls")), ANSWERS)


def test_labels_and_user_missing_values(tmp_path):
    frame = FRAME.copy()
    frame.iloc[10:13, 0] = 6, 7, -3
    labels = {1: "Low", 3: "No opinion", 2: "Lowish", 4: "Highish", 5: "High", 6: "Don't know"}
    pyreadstat.write_sav(
        frame,
        tmp_path / "a.sav",
        column_labels={"q1": "I like it"},
        variable_value_labels=dict.fromkeys(frame, labels),
        missing_ranges={"q1": [{"lo": -np.inf, "hi": 0}, 7]},
    )
    data = read(tmp_path / "a.sav")
    assert np.argwhere(np.isnan(analysed(data))).tolist() == [[10, 0], [11, 0], [12, 0]]
    assert data.by_name["q1"].wording == "I like it"
    assert data.by_name["q1"].scale.labels[-1] == (5, "High")


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        *[
            (encoding, "Größe, gewöhnlich")
            for encoding in ("utf-8", "cp1252", "utf-16", "utf-16-le")
        ],
        ("cp1251", "Совершенно не согласен с этим"),
        ("gbk", "我非常不同意这个说法"),
        ("cp932", "この意見について、私はまったくそう思わないと答えました"),
    ],
)
def test_the_encoding_is_found_from_a_single_late_cell(tmp_path, encoding, word):
    rows = [names(6), *np.tile(ANSWERS, (30, 1)), [word]]
    (tmp_path / "a.csv").write_bytes(as_text(rows, ",").encode(encoding))
    assert read_sheet(tmp_path / "a.csv").columns[0].words == ("q1", word)


@pytest.mark.parametrize(
    ("encoding", "stem"),
    [("gbk", "问题"), ("big5", "問題"), ("cp932", "質問"), ("cp949", "문항"), ("cp1251", "Вопрос")],
)
def test_the_encoding_is_found_from_one_numbered_word(tmp_path, encoding, stem):
    headers = [f"{stem}{k}" for k in range(1, 7)]
    (tmp_path / "a.csv").write_bytes(as_text([headers, *ANSWERS], ",").encode(encoding))
    assert read_sheet(tmp_path / "a.csv").row(0) == headers


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_cells_stay_as_they_are_written(ending):
    text = 'sep=;\na;a;NA\nNone;"x;\ny";1,5\n 007 ; 2 ;'
    table = read_pasted(text.replace("\n", ending))
    assert [table.row(k) for k in (1, 2, 3)] == [
        ["a", "a", "NA"],
        ["None", "x;\ny", 1.5],
        ["007", 2, ""],
    ]


@pytest.mark.parametrize("line", [5, 250])
def test_a_stray_quotation_mark_swallows_no_rows(line):
    lines = as_text([names(6), *ANSWERS], ",").splitlines()
    for place in (line, line + 20):
        lines[place] = '"' + lines[place]
    with pytest.raises(InputError, match=f"Line {line + 1} opens a quotation mark"):
        read_pasted("\n".join(lines))


def test_a_workbook_opens_on_its_data_and_keeps_its_columns_in_place(tmp_path):
    codebook = [[name, f"The wording of {name}"] for name in names(200)]
    data = [[], ["", *names(6)], *(["", *row] for row in ANSWERS[:30])]
    table = read_sheet(path := write_xlsx(tmp_path / "a.xlsx", Codebook=codebook, Data=data))
    assert (table.name, table.siblings, table.columns[1][1]) == ("Data", ("Codebook", "Data"), "q1")
    with pytest.raises(InputError, match="It has Codebook and Data"):
        read_sheet(path, sheet="Other")


@pytest.mark.parametrize("cell", ["XFD1048576", "Z1048576", "XFD5000"])
def test_a_stray_cell_is_refused_but_mere_formatting_is_not(tmp_path, cell):
    for value in (None, 1):
        with xlsxwriter.Workbook(tmp_path / f"{value}.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, names(3))
            sheet.write(cell, value, book.add_format({"bold": True}))
    assert read_sheet(tmp_path / "None.xlsx").height == 1
    with pytest.raises(InputError, match="stray cells"):
        read_sheet(tmp_path / "1.xlsx")


def test_repeats_in_an_opendocument_sheet(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="2"/>'
    gap = '<table:table-cell table:number-columns-repeated="80"/>'
    first = f"<table:table-row>{cell}{gap}</table:table-row>"
    empty = f'<table:table-row table:number-rows-repeated="1000000">{gap}</table:table-row>'
    assert read_sheet(write_ods(tmp_path / "a.ods", first + empty)).row(0) == [2]
    stray = f"<table:table-row>{gap}{cell}</table:table-row>"
    with pytest.raises(InputError, match="stray cells"):
        read_sheet(write_ods(tmp_path / "b.ods", first + empty + stray))


@pytest.mark.parametrize("kind", ["csv", "xlsx", "sav"])
@pytest.mark.parametrize(("limit", "size"), [("CELLS", 1500), ("COLUMNS", 5), ("BYTES", 5000)])
def test_limits(tmp_path, monkeypatch, kind, limit, size):
    WRITERS[kind](FRAME, tmp_path / "a")
    monkeypatch.setattr(limits, f"MOST_{limit}", size)
    with pytest.raises(InputError) as refusal:
        read_sheet(tmp_path / "a")
    assert refusal.value.notice.kind == "too_large"


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"", "is empty"),
        (b"\n\n,,\n", "is empty"),
        (b"%PDF-1.7", "a PDF"),
        (b"<html><table>", "a web page"),
        (bytes(range(256)) * 9, "not a table of text"),
        ((SURVEYS / "typed_by_hand.xlsx").read_bytes()[:9000], "damaged or cut short"),
        ((SURVEYS / "spss_user_missing.sav").read_bytes()[:40000], "damaged or cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_gets_a_plain_message(tmp_path, content, told):
    (tmp_path / "a.xlsx").write_bytes(content)
    with pytest.raises(InputError, match=told):
        read(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    "content", [b"", b"%PDF-", b'{"a":', bytes(range(256)), b'a,b\n"1\n2"3', None]
)
def test_a_refusal_leaves_no_english_in_translation(tmp_path, content):
    if content is not None:
        (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError) as refusal:
        read_sheet(tmp_path / "a")
    assert not english([translated(refusal.value.notice.message, PSEUDO)], [tmp_path])


def test_a_path_that_is_no_file(tmp_path):
    for path, told in {tmp_path: "a folder", tmp_path / "a.csv": "no file"}.items():
        with pytest.raises(InputError, match=told):
            read_sheet(path)


@given(st.data())
def test_a_damaged_text_file_opens_or_gets_a_plain_message(tmp_path_factory, data):
    content = bytearray(FRAME[:20].to_csv(index=False).encode())
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    (path := tmp_path_factory.getbasetemp() / "damaged.csv").write_bytes(content)
    with suppress(InputError):
        assert read(path).columns


@pytest.mark.parametrize("kind", ["csv", "xlsx", "sav"])
def test_reading_reports_progress_and_can_be_cancelled(tmp_path, kind):
    WRITERS[kind](FRAME, tmp_path / "a")
    job = Progress(lambda label, share: job.cancel() if share else None)
    with job.watching(), pytest.raises(Cancelled):
        read(tmp_path / "a")


def test_semicolons_inside_the_cells_of_a_comma_separated_file(tmp_path):
    rows = ["a,b,c", *["x; y,x; y,z"] * 20]
    (tmp_path / "a.csv").write_text("\n".join(rows), "utf-8")
    assert read(tmp_path / "a.csv").sheet.row(1) == ["x; y", "x; y", "z"]


CELLS = st.sampled_from([1.0, 2.5, -3.0, "", "Agree", "a,b", 'say "no"', "two\nlines", "né"])


@given(st.lists(st.lists(CELLS, max_size=4), min_size=1, max_size=25))
def test_rows_far_down_a_text_file_come_back_whole_across_blocks(rows):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typed, "_BLOCK_ROWS", 2)
        table = read_pasted(as_text([names(4), *ratings(220, 4).tolist(), *rows], ","))
    assert [table.row(k) for k in range(221, table.height)] == [[*r, *[""] * 4][:4] for r in rows]
    assert table.short_rows == tuple(k for k, row in enumerate(rows, 221) if 0 < len(row) < 4)


@pytest.mark.parametrize("end", ["\x1a", "\0" * 300])
def test_the_bulk_of_a_long_text_is_read_as_its_head_is(tmp_path, end):
    (path := tmp_path / "a.csv").write_text("a,Finished\n" + "1,TRUE\n" * 900 + end)
    sheet = read_sheet(path)
    assert (sheet.height, sheet.columns[1].words) == (901, ("Finished", "TRUE"))


def test_a_sheets_exact_name_goes_before_one_that_is_like_it(tmp_path):
    write_xlsx(path := tmp_path / "a.xlsx", **{"Data": [[1]], "Data ": [[2]]})
    assert [read_sheet(path, sheet=name).row(0) for name in ("Data", "Data ")] == [[1], [2]]


def test_a_tilde_is_the_home_folder_in_reading_as_in_saving(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    FRAME.to_csv(tmp_path / "a.csv", index=False)
    assert read_sheet("~/a.csv").height == 301
    assert read("~/a.csv").source == tmp_path / "a.csv"


def test_a_sheet_without_items_offers_the_others(tmp_path):
    means = [["group", "mean"], *([k % 2, k / 7] for k in range(300))]
    data = read(
        write_xlsx(tmp_path / "a.xlsx", Means=means, Raw=[names(4), *ratings(9, 4)]), sheet="Means"
    )
    with pytest.raises(InputError, match="another sheet: Raw") as caught:
        analysed(data)
    assert_array_equal(analysed(fixed(data, caught.value.notice.fixes[0])), ratings(9, 4))
