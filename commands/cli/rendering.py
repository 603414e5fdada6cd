"""Replies as text: plain for chat and pipes, in colour for a terminal, or as JSON."""

import json
from typing import TextIO

from commands.cli.reply import Line, Span, Styled, Table, View
from experience.textfile import visible


def as_json(data: object) -> str:
    from experience.wire import converter

    text = json.dumps(converter.unstructure(data), indent=2, ensure_ascii=False, default=str)
    # JSON escapes only the ASCII controls. The others could move a terminal's cursor just as well.
    return "\n".join(line if visible(line) == line else _escaped(line) for line in text.split("\n"))


def as_text(view: View) -> str:
    lines = []
    for block in view:
        lines += _aligned(block) if isinstance(block, Table) else ["".join(map(_plain, _spans(block)))]
    return "\n".join(lines)


def show(view: View, stream: TextIO) -> None:
    if stream.isatty():
        _in_colour(view, stream)
    elif view:
        print(as_text(view), file=stream, flush=True)


def _escaped(line: str) -> str:
    return "".join(letter if visible(letter) == letter else json.dumps(letter)[1:-1] for letter in line)


def _spans(line: Line) -> tuple[Span, ...]:
    return line if isinstance(line, tuple) else (line,)


def _plain(span: Span) -> str:
    return visible(span.text if isinstance(span, Styled) else span)


def _aligned(table: Table) -> list[str]:
    from rich.cells import cell_len

    rows = [[" ".join(_plain(cell).splitlines()) for cell in row] for row in (table.headers, *table.rows) if row]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]


def _in_colour(view: View, stream: TextIO) -> None:
    import rich.console
    import rich.table
    import rich.text

    def coloured(line: Line) -> rich.text.Text:
        spans = ((_plain(span), span.style if isinstance(span, Styled) else "") for span in _spans(line))
        return rich.text.Text.assemble(*spans)

    console = rich.console.Console(file=stream, highlight=False)
    for block in view:
        if isinstance(block, Table):
            table = rich.table.Table(box=None, pad_edge=False, show_header=bool(block.headers), header_style="dim")
            for header in block.headers or [""] * max(map(len, block.rows), default=0):
                table.add_column(coloured(header), overflow="fold")
            for row in block.rows:
                table.add_row(*map(coloured, row))
            console.print(table)
        else:
            console.print(coloured(block), soft_wrap=True)
