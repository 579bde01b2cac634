"""The ratios as an SVG bar chart. It has no background, and its colours stand out from both white and black."""

import math
from xml.sax.saxutils import escape

from report import Report, ratio_cell

INK = "#767d86"
COLOURS = ["#2f81f7", "#d9730d", "#2da44e", "#a371f7"]
WIDTH, LEFT, RIGHT, TOP = 760, 150, 700, 64
BAR, GAP = 11, 7


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str, opacity: float = 1) -> str:
    size = f'width="{width:.1f}" height="{height:.1f}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="{colour}" opacity="{opacity}"/>'


def colour_of(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


class Axis:
    """Logarithmic, so that twice and half as fast are bars of one length, on either side of 1."""

    def __init__(self, ratios: list[float]) -> None:
        self.low = math.floor(math.log2(min([1.0, *ratios])))
        self.high = math.ceil(math.log2(max([2.0, *ratios])))

    def x(self, ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log2(ratio) - self.low) / (self.high - self.low)

    def draw(self, bottom: float) -> list[str]:
        shapes = []
        for power in range(self.low, self.high + 1):
            x = self.x(2.0**power)
            shapes.append(box(x - 0.5, TOP - GAP, 1, bottom - TOP + GAP, INK, 0.25 if power else 1))
            label = f"{2**power}x" if power >= 0 else f"1/{2**-power}"
            shapes.append(text(x, bottom + 15, label, 'text-anchor="middle"'))
        return shapes


def draw_row(axis: Axis, top: float, name: str, ratios: list[float | None], weight: str) -> list[str]:
    shapes = [text(LEFT - 10, top + len(ratios) * BAR / 2 + 4, name, f'text-anchor="end" font-weight="{weight}"')]
    for index, ratio in enumerate(ratios):
        start, end = sorted([axis.x(1), axis.x(ratio or 1)])
        y = top + index * BAR
        shapes.append(box(start, y, end - start, BAR - 1, colour_of(index)))
        shapes.append(text(end + 4, y + BAR - 2, ratio_cell(ratio), f'font-size="10" font-weight="{weight}"'))
    return shapes


def draw_chart(report: Report) -> str:
    rows = {kernel: [report.ratio(kernel, peer) for peer in report.peers] for kernel in report.kernels}
    axis = Axis([ratio for ratios in rows.values() for ratio in ratios if ratio])
    pitch = len(report.peers) * BAR + GAP
    bottom = TOP + (len(rows) + 1) * pitch
    title = f"How many times as fast {report.contender} is, on {report.devices[report.contender].split(', driver')[0]}"

    shapes = [text(LEFT, 20, title, 'font-size="15" font-weight="bold"'), *axis.draw(bottom)]
    for index, peer in enumerate(report.peers):
        x = LEFT + index * (RIGHT - LEFT) / max(4, len(report.peers))
        shapes += [box(x, 33, BAR, BAR, colour_of(index)), text(x + BAR + 5, 43, f"beside {peer}")]
    shapes += draw_row(axis, TOP, "geometric mean", [report.mean(peer) for peer in report.peers], "bold")
    for index, (kernel, ratios) in enumerate(rows.items(), 1):
        shapes += draw_row(axis, TOP + index * pitch, kernel.replace("_", " "), ratios, "normal")

    size = f'width="{WIDTH}" height="{bottom + 24}" viewBox="0 0 {WIDTH} {bottom + 24}"'
    style = f'font-family="sans-serif" font-size="13" fill="{INK}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {style}>'
    return "\n".join([opening, f"<title>{escape(title)}</title>", *shapes, "</svg>", ""])
