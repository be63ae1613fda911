"""Draws the wait for a first answer as an SVG bar chart, with a panel for each workload."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from tools.benchmark.report import number
from tools.benchmark.results import AFTERGLOW, SPARK_MEMORY, SPARK_ROCKSDB, Figure, Table

WIDTH, MARGIN, BARS_LEFT, BARS_WIDTH, ROW = 760, 16, 150, 530, 22
DECODER = "decoder alone"
COLOURS = {SPARK_ROCKSDB: "#8c959f", SPARK_MEMORY: "#8c959f", AFTERGLOW: "#d9580d", DECODER: "#c5ccd3"}


def as_svg(tables: Sequence[Table], footnote: str) -> str:
    shapes, y = [], MARGIN
    for table in tables:
        figure = Figure.FULL_LIST_S if table.key.startswith("listing") else Figure.COLD_S
        bars = {name: table.columns[name][figure] for name in COLOURS if name in table.columns}
        if not bars:
            continue
        if decoding := table.columns.get(AFTERGLOW, {}).get(Figure.DECODE_S):
            bars[DECODER] = decoding
        shapes.append(_text(MARGIN, y, f"{table.title}: {figure.value[0]}", 'font-weight="bold"'))
        for name, seconds in bars.items():
            y += ROW
            length = max(1, round(BARS_WIDTH * seconds / max(bars.values())))
            shapes += [
                _text(BARS_LEFT - 8, y, name, 'text-anchor="end"'),
                f'<rect x="{BARS_LEFT}" y="{y + 2}" width="{length}" height="{ROW - 6}" fill="{COLOURS[name]}"/>',
                _text(BARS_LEFT + length + 6, y, f"{number(seconds)} s"),
            ]
        y += ROW + MARGIN
    shapes.append(_text(MARGIN, y, f"Each panel has its own linear scale. {footnote}", 'font-size="11"'))
    height = y + ROW + MARGIN // 2
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" role="img"',
            ' font-family="sans-serif" font-size="13" fill="#1f2328">',
            "<title>Seconds to the first answer: afterglow and Spark's History Server</title>",
            f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def _text(x: int, row_top: int, text: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{row_top + 15}" {attributes}>{escape(text)}</text>'
