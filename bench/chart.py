"""Rows as an SVG of bars. A row called "PANEL: NAME" is the bar NAME in the panel PANEL."""
from html import escape

from report import Row
from tables import quantity

WIDTH = 760
MARGIN = 20
BARS_X = 270
LONGEST_BAR = 370
LINE = 22

STYLE = """
text { font: 13px sans-serif; fill: #1f2328 }
.title { font-weight: bold; font-size: 14px }
.note { font-size: 11px; fill: #59636e }
.bar { fill: #afb8c1 }
.bar.ours { fill: #0969da }
text.ours { font-weight: bold }
"""


def text(x: float, y: int, content: str, style: str = "", anchor: str = "start") -> str:
    return (f'<text x="{x:.0f}" y="{y}" class="{style}" text-anchor="{anchor}">'
            f"{escape(content)}</text>")


def bar(y: int, name: str, row: Row, largest: float) -> list[str]:
    style = "ours" if name.startswith("Sleet") else ""
    length = max(1, LONGEST_BAR * row.value / largest) if largest else 1
    return [
        text(BARS_X - 8, y, name, style, "end"),
        f'<rect x="{BARS_X}" y="{y - 12}" width="{length:.1f}" height="15" class="bar {style}"/>',
        text(BARS_X + length + 6, y, quantity(row.value, row.unit), style),
    ]


def as_svg(hardware: str, rows: list[Row]) -> str:
    """Each panel has a scale of its own that starts at zero, with its smallest bar first."""
    panels: dict[str, dict[str, Row]] = {}
    for row in sorted(rows, key=lambda row: row.value):
        title, _, name = row.what.partition(": ")
        panels.setdefault(title, {})[name] = row
    shapes = []
    y = MARGIN + 10
    for title in dict.fromkeys(row.what.partition(": ")[0] for row in rows):
        shapes.append(text(MARGIN, y, title, "title"))
        largest = max(row.value for row in panels[title].values())
        for name, row in panels[title].items():
            y += LINE
            shapes += bar(y, name, row, largest)
        y += LINE + 14
    height = y + 10
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" role="img">',
        f"<title>Sleet beside other ID generators</title><style>{STYLE}</style>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        *shapes,
        text(MARGIN, y - 6, f"Shorter is better. {hardware}", "note"),
        "</svg>\n",
    ])
