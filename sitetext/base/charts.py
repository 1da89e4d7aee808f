"""Line charts as SVG that needs no script, style sheet or font file."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from html import escape

# So narrow that a phone shows it nearly unscaled, and its text stays readable.
WIDTH = 400
LEFT, RIGHT, TOP, BOTTOM = 50, 390, 32, 192
LINE_HEIGHT = 18
MOST_MARKED_POINTS = 31
INK, GRID, SHADE = "#333333", "#dddddd", "#fbdcc0"
# Okabe and Ito's colours, which colour-blind readers can tell apart; then the same, dashed.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")


@dataclass(frozen=True)
class _Axes:
    """Where a position and a value fall on the picture."""

    points: int
    ticks: list[float]

    def x(self, position: int) -> float:
        share = position / (self.points - 1) if self.points > 1 else 0.5
        return round(LEFT + share * (RIGHT - LEFT), 1)

    def y(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        return round(BOTTOM - (value - low) / (high - low) * (BOTTOM - TOP), 1)


def line_chart(
    labels: Sequence[str],
    series: Mapping[str, Sequence[float]],
    title: str,
    shaded: Collection[int] = (),
    shade_name: str = "",
    from_zero: bool = True,
    order: Sequence[str] = (),
) -> str:
    """One line a series, one point a label. NaN leaves a gap. It fills its container's width.

    The labels at the positions `shaded` get a band, which the legend calls `shade_name`. Charts
    that are given one `order` of all their series draw each in the same colour.
    """
    lines = {name: values[: len(labels)] for name, values in series.items()}
    known = [value for values in lines.values() for value in values if math.isfinite(value)]
    parts = [f"<title>{_plain(title)}</title>", _text(0, 16, _cut(title, 48), 'font-weight="bold"')]
    if known:
        axes = _Axes(len(labels), _ticks(known, from_zero))
        parts += [_band(axes, position) for position in sorted(shaded)]
        parts += [*_value_axis(axes), *_label_axis(axes, labels)]
        for number, (name, values) in enumerate(lines.items()):
            style = order.index(name) if order else number
            parts += [*_line(axes, values, style), *_legend_entry(name, number, style)]
        if shaded:
            parts += _shade_entry(shade_name, len(lines))
        height = BOTTOM + 28 + LINE_HEIGHT * math.ceil((len(lines) + bool(shaded)) / 2)
    else:
        parts.append(_text(0, TOP + 10, "No data yet"))
        height = TOP + 20
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="100%"'
        f' role="img" font-family="sans-serif" font-size="12" fill="{INK}">{"".join(parts)}</svg>'
    )


def _ticks(values: list[float], from_zero: bool) -> list[float]:
    """Round numbers that take in every value. Counts get no fractions."""
    low, high = min(values), max(values)
    margin = max(abs(high) / 10 - (high - low), 0) / 2  # so that noise does not look like a trend
    low, high = (min(0, low), max(0, high)) if from_zero else (low - margin, high + margin)
    if low == high:
        high = low + 1
    rough = (high - low) / 5
    if all(value == int(value) for value in values):
        rough = max(rough, 1)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _value_axis(axes: _Axes) -> list[str]:
    parts = []
    for tick in axes.ticks:
        y, colour = axes.y(tick), INK if tick in (0, axes.ticks[0]) else GRID
        parts.append(f'<path d="M{LEFT} {y}H{RIGHT}" stroke="{colour}"/>')
        parts.append(_text(LEFT - 6, y + 4, _short_number(tick), 'text-anchor="end"'))
    return parts


def _label_axis(axes: _Axes, labels: Sequence[str]) -> list[str]:
    """The first, middle and last label: more would overlap."""
    last = len(labels) - 1
    anchors = {0: "start", last: "end"} if last else {0: "middle"}
    if last % 2 == 0 or last > 8:  # else the middle one is too far off the middle
        anchors.setdefault(last // 2, "middle")
    parts = []
    for position, anchor in anchors.items():
        x = axes.x(position)
        parts.append(f'<path d="M{x} {BOTTOM}v4" stroke="{INK}"/>')
        parts.append(_text(x, BOTTOM + 17, _cut(labels[position], 16), f'text-anchor="{anchor}"'))
    return parts


def _line(axes: _Axes, values: Sequence[float], number: int) -> list[str]:
    is_known = [*map(math.isfinite, values), False]  # the extra one stands beyond either end
    steps, marks = [], []
    for position, value in enumerate(values):
        if not is_known[position]:
            continue
        x, y = axes.x(position), axes.y(value)
        steps.append(f"{'L' if is_known[position - 1] else 'M'}{x} {y}")
        is_alone = not (is_known[position - 1] or is_known[position + 1])
        if is_alone or axes.points <= MOST_MARKED_POINTS:
            marks.append(f'<circle cx="{x}" cy="{y}" r="2.2" fill="{_colour(number)}"/>')
    return [_stroke("".join(steps), number), *marks]


def _band(axes: _Axes, position: int) -> str:
    reach = min(max((RIGHT - LEFT) / axes.points / 2, 1), 10)
    left, right = max(axes.x(position) - reach, LEFT), min(axes.x(position) + reach, RIGHT)
    return _shade(left, TOP, right - left, BOTTOM - TOP)


def _shade(x: float, y: float, width: float, height: float) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{SHADE}"/>'


def _legend_place(number: int) -> tuple[int, int]:
    row, column = divmod(number, 2)
    return column * WIDTH // 2, BOTTOM + 38 + row * LINE_HEIGHT


def _shade_entry(name: str, number: int) -> list[str]:
    x, y = _legend_place(number)
    return [_shade(x, y - 10, 18, 12), _text(x + 24, y, name)]


def _legend_entry(name: str, number: int, style: int) -> list[str]:
    x, y = _legend_place(number)
    return [_stroke(f"M{x} {y - 4}h18", style), _text(x + 24, y, _cut(name, 24))]


def _colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def _stroke(steps: str, number: int) -> str:
    dashes = ' stroke-dasharray="5 3"' if number // len(COLOURS) % 2 else ""
    return (
        f'<path d="{steps}" fill="none" stroke="{_colour(number)}" stroke-width="1.8"'
        f' stroke-linejoin="round"{dashes}/>'
    )


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {attributes}>{_plain(text)}</text>'


def _plain(text: str) -> str:
    """XML has no way to write most control characters."""
    return escape("".join(letter if letter.isprintable() else " " for letter in text))


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _short_number(value: float) -> str:
    for size, mark in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{mark}"
    return f"{value:g}"
