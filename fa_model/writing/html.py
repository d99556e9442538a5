"""Tables for the clipboard, and the paper as HTML. Styles are inline, to be pasted too."""

import base64
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from fa_model.report.paper import Caption, Paragraph, Title
from fa_model.report.sections import Report
from fa_model.report.spans import Span, heading_spans, note_spans, printable
from fa_model.report.table import Cell, Table
from fa_model.writing import layout
from fa_model.writing.delimited import plain_cell
from fa_model.writing.excel_formats import number_format
from fa_model.writing.pages import PORTRAIT, Picture, PlacedTable, pages

_FONT = "font-family:'Times New Roman',Times,serif;color:#000000"
_RULE = "1px solid #000000"
_TEXT = "mso-number-format:'\\@'"  # or Excel reads =A1 as a formula and 1-2 as a date
_PIXELS_PER_INCH = 96
_PARAGRAPHS = {
    "body": "text-indent:36px;line-height:130%;margin:0 0 8px 0",
    "reference": "text-indent:-36px;margin:0 0 6px 36px",
    "note": "font-size:10pt;margin:4px 0 18px 0",
}


def table_text(table: Table) -> str:
    """Tab-separated, with one row of headings and every digit of each number."""
    file = io.StringIO()
    writer = csv.writer(file, "excel-tab", lineterminator="\n")
    # A lone spanner adds nothing; among several, it is what tells two columns called F1 apart.
    texts = [heading.text for heading in table.headings]
    repeated = len(set(texts)) < len(texts)
    writer.writerow(plain_cell(f"{h.spanner * repeated} {h.text}") for h in table.headings)
    for row in table.rows:
        writer.writerow(plain_cell(cell.value) for cell in layout.cells_of(row, table))
    return file.getvalue()


def table_html(table: Table) -> str:
    """Word pastes the rounded text with its formatting; Excel takes the numbers from x:num."""
    columns = layout.measure(table)
    note = _paragraph(Paragraph(note_spans(table.note), "note")) if table.note else ""
    return (
        '<html xmlns:x="urn:schemas-microsoft-com:office:excel">'
        f'<head><meta charset="utf-8"></head><body>{_table(table, columns, 11)}{note}</body></html>'
    )


def paper_page(report: Report) -> str:
    """The paper as one file, with its images inside."""
    body, images = paper_html(report, pixel_ratio=2)
    for name, image in images.items():
        source = f"data:image/png;base64,{base64.b64encode(image).decode()}"
        body = body.replace(f'<img src="{name}"', f'<img src="{source}"')
    width = round(PORTRAIT[0] * _PIXELS_PER_INCH)
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>Latens report</title>'
        f'</head><body style="width:{width}px;margin:48px auto">{body}</body></html>'
    )


def paper_html(report: Report, pixel_ratio: float = 1) -> tuple[str, dict[str, bytes]]:
    """What Word gets, in the HTML that Qt renders, and its PNG images by their src.

    Qt scales images roughly, so they are drawn for a screen with this `pixel_ratio`.
    """
    from fa_model.writing.images import png

    parts: list[str] = []
    images: dict[str, bytes] = {}
    for _, blocks in pages(report):
        for block in blocks:
            match block:
                case Title(text, level):
                    look = f"font-size:12pt;text-align:{'center' if level == 1 else 'left'}"
                    parts.append(f'<p style="{look};margin:14px 0 8px 0"><b>{_text(text)}</b></p>')
                case Paragraph():
                    parts.append(_paragraph(block))
                case Caption(label, title):
                    caption = f"<b>{label}</b><br><i>{_text(title)}</i>"
                    parts.append(f'<p style="margin:18px 0 6px 0">{caption}</p>')
                case PlacedTable(table, columns, points):
                    parts.append(_table(table, columns, points))
                case Picture(figure, scale):
                    name = f"figure-{len(images) + 1}.png"
                    images[name] = png(figure, _PIXELS_PER_INCH * pixel_ratio * scale)
                    width, height = (int(x * scale * _PIXELS_PER_INCH) for x in figure.size)
                    size = f'width="{width}" height="{height}" alt="{_text(figure.title)}"'
                    parts.append(f'<p style="margin:0"><img src="{name}" {size}></p>')
    return f'<div style="{_FONT};font-size:12pt">\n' + "\n".join(parts) + "\n</div>", images


def _table(table: Table, columns: Sequence[layout.Column], points: float) -> str:
    em = points * _PIXELS_PER_INCH / 72
    head = "".join(f"<tr>{row}</tr>\n" for row in _heading_rows(table, columns, em))
    body = "".join(f"<tr>{row}</tr>\n" for row in _body_rows(table, columns, em))
    return (
        f'<table cellspacing="0" cellpadding="2" width="{round(layout.total_width(columns) * em)}" '
        f'style="border-collapse:collapse;{_FONT};font-size:{points}pt">\n'
        f"<thead>{head}</thead><tbody>{body}</tbody></table>"
    )


def _heading_rows(table: Table, columns: Sequence[layout.Column], em: float) -> Iterator[str]:
    top, under = f"border-top:{_RULE}", f"border-bottom:{_RULE}"
    spanners = layout.spanners(table)
    if spanners:
        yield "".join(
            _td(_text(text), "center", [top, under * bool(text), _TEXT], f' colspan="{count}"')
            for text, _, count in spanners
        )
    whole = layout.total_width(columns)
    yield "".join(
        _td(
            _spans(heading_spans(heading.text)),
            "left" if column.is_text else "center",
            [top * (not spanners), under, "vertical-align:bottom", _TEXT],
            f' width="{column.width / whole:.1%}"',
        )
        for heading, column in zip(table.headings, columns, strict=True)
    )


def _body_rows(table: Table, columns: Sequence[layout.Column], em: float) -> Iterator[str]:
    margins = ["" if c.is_text else f"padding-right:{c.margin * em - 2:.0f}px" for c in columns]
    for row, indented, ruled in layout.dressed_rows(table):
        rule = f"border-bottom:{_RULE}" * ruled
        if row.kind == "heading":
            yield _cell(row.cells[0], True, [rule], f' colspan="{len(columns)}"')
            continue
        indent = f"padding-left:{layout.INDENT * em:.0f}px" * indented
        yield "".join(
            _cell(cell, columns[j].is_text, [rule, margins[j], indent * (j == 0)])
            for j, cell in enumerate(layout.cells_of(row, table))
        )


def _cell(cell: Cell, left: bool, styles: Sequence[str], attributes: str = "") -> str:
    if isinstance(cell.value, int | float):
        escaped = "".join(c if c.isalnum() else f"\\{ord(c):04X}" for c in number_format(cell))
        kind = f"mso-number-format:'{escaped}'"
        # LibreOffice reads sdval.
        attributes += f' x:num="{plain_cell(cell.value)}" sdval="{plain_cell(cell.value)}"'
    else:
        kind = _TEXT
        attributes += ' x:str sdnum="1033;0;@"'
    text = f"<b>{_text(cell.text)}</b>" if cell.bold else _text(cell.text)
    fill = "background-color:#fff2cc" * cell.marked
    return _td(text, "left" if left else "right", [*styles, fill, kind], attributes)


def _td(content: str, align: str, styles: Iterable[str], attributes: str) -> str:
    style = ";".join(filter(None, styles))
    return f'<td align="{align}" valign="top"{attributes} style="{style}">{content}</td>'


def _paragraph(paragraph: Paragraph) -> str:
    return f'<p style="{_FONT};{_PARAGRAPHS[paragraph.kind]}">{_spans(paragraph.spans)}</p>'


def _spans(spans: Iterable[Span]) -> str:
    return "".join(f"<i>{_text(text)}</i>" if italic else _text(text) for text, italic in spans)


def _text(text: str) -> str:
    return escape(printable(text)).replace("\n", " ")
