"""Draws the speedups as bars: a panel for each setting, a colour for each suite."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from ..support.figures import add_legend, fitted, render
from .measure import Row
from .text import by_setting, mean_speedup

FORMATS = ("svg", "png", "pdf")
_LONGEST_TITLE, _LONGEST_NAME = 160, 32
_TITLE_WIDTH = 70


def as_chart(rows: Sequence[Row], image_format: str) -> bytes:
    settings = by_setting(rows)
    colours = {suite: f"C{n}" for n, suite in enumerate(dict.fromkeys(row.suite for row in rows))}
    most_bars = max(sum(len(r) + 1 for r in group.values()) for group in settings.values())

    def draw(figure: Any) -> None:
        panels = figure.subplots(len(settings), squeeze=False, sharey=True)[:, 0]
        for axes, (title, group) in zip(panels, settings.items(), strict=True):
            lines = textwrap.fill(
                fitted(title, _LONGEST_TITLE), _TITLE_WIDTH, break_on_hyphens=False
            )
            axes.set(title=lines, ylabel="speedup", ymargin=0.1)
            _draw_panel(axes, group, colours)

    return render(draw, (max(8, 2 + 0.35 * most_bars), 3.2 * len(settings)), image_format)


def _draw_panel(axes: Any, suites: Mapping[str, Sequence[Row]], colours: Mapping[str, str]) -> None:
    kernels = list(dict.fromkeys(row.kernel for rows in suites.values() for row in rows))
    width = 0.8 / len(suites)
    handles = []
    for index, (suite, rows) in enumerate(suites.items()):
        heights = {kernels.index(row.kernel): row.speedup for row in rows}
        heights[len(kernels)] = mean_speedup(rows)
        shift = (index - (len(suites) - 1) / 2) * width
        places = [place + shift for place in heights]
        handles.append(axes.bar(places, heights.values(), width, color=colours[suite]))
        axes.bar_label(handles[-1], fmt="%.2f", fontsize=7)
    axes.axhline(1, color="black", linewidth=0.8)
    ticks = [fitted(kernel, _LONGEST_NAME) for kernel in [*kernels, "geomean"]]
    axes.set_xticks(range(len(ticks)), ticks, fontsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    labels = [fitted(suite, _LONGEST_NAME) for suite in suites]
    add_legend(axes, handles, labels, loc="upper left", bbox_to_anchor=(1, 1))
