"""Rows as text for a terminal, as Markdown and as JSON."""
import json
from dataclasses import asdict

from report import Row

Results = dict[str, list[Row]]

HEADINGS = ("what", "measured", "baseline", "its value", "ratio", "target", "met")
RIGHT_ALIGNED = {"measured", "its value", "ratio"}


def number(value: float) -> str:
    """Three significant digits, or all those before the point."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def quantity(value: float | None, unit: str) -> str:
    return "" if value is None else f"{number(value)} {unit}".strip()


def target_text(row: Row) -> str:
    if row.target is None:
        return ""
    bound = quantity(row.target.bound, "x" if row.target.on_ratio else row.unit)
    return f"{'at most' if row.target.upper else 'at least'} {bound}"


def cells(row: Row) -> tuple[str, ...]:
    return (
        row.what,
        quantity(row.value, row.unit),
        row.baseline or "",
        quantity(row.baseline_value, row.unit),
        quantity(row.ratio, "x"),
        target_text(row),
        {None: "", True: "yes", False: "NO"}[row.met],
    )


def aligned(rows: list[Row]) -> str:
    lines = [HEADINGS, *map(cells, rows)]
    widths = [max(map(len, column)) for column in zip(*lines)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if heading in RIGHT_ALIGNED else cell.ljust(width)
            for cell, width, heading in zip(line, widths, HEADINGS)
        ).rstrip()
        for line in lines
    )


def markdown_table(rows: list[Row]) -> str:
    rule = tuple("--:" if heading in RIGHT_ALIGNED else "---" for heading in HEADINGS)
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |"
        for line in (HEADINGS, rule, *map(cells, rows))
    )


def as_markdown(hardware: str, results: Results) -> str:
    tables = (f"### {name}\n\n{markdown_table(rows)}\n" for name, rows in results.items())
    return "\n".join((f"{hardware}\n", *tables))


def as_json(hardware: str, results: Results) -> str:
    rows = [
        {"benchmark": name, **asdict(row), "ratio": row.ratio, "met": row.met}
        for name, rows in results.items()
        for row in rows
    ]
    return json.dumps({"hardware": hardware, "rows": rows}, indent=2) + "\n"
