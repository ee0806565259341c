"""Draws the speedups as bars: a panel for each setting, a colour for each suite."""

import io
from collections.abc import Sequence

from .measure import Row
from .text import by_setting, mean_speedup

FORMATS = ("svg", "png", "pdf")
_MEAN = "geomean"


def as_chart(rows: Sequence[Row], image_format: str) -> bytes:
    # Importing matplotlib takes longer than most commands do.
    import matplotlib  # type: ignore
    from matplotlib.figure import Figure  # type: ignore

    settings = by_setting(rows)
    suites = list(dict.fromkeys(row.suite for row in rows))
    most_bars = max(sum(len(r) + 1 for r in group.values()) for group in settings.values())
    with matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none"}):
        size = (max(8, 2 + 0.35 * most_bars), 3.2 * len(settings))
        figure = Figure(figsize=size, layout="constrained")
        panels = figure.subplots(len(settings), squeeze=False, sharey=True)[:, 0]
        for axes, (title, group) in zip(panels, settings.items(), strict=True):
            kernels = [*dict.fromkeys(row.kernel for r in group.values() for row in r), _MEAN]
            width = 0.8 / len(group)
            handles = []
            for index, (suite, members) in enumerate(group.items()):
                heights = {row.kernel: row.speedup for row in members}
                heights[_MEAN] = mean_speedup(members)
                shift = (index - (len(group) - 1) / 2) * width
                places = [kernels.index(kernel) + shift for kernel in heights]
                bars = axes.bar(places, heights.values(), width, color=f"C{suites.index(suite)}")
                axes.bar_label(bars, fmt="%.2f", fontsize=7)
                handles.append(bars)
            axes.axhline(1, color="black", linewidth=0.8)
            axes.set_xticks(range(len(kernels)), kernels, fontsize=8)
            axes.set(title=title, ylabel="speedup", ymargin=0.1)
            axes.spines[["top", "right"]].set_visible(False)
            axes.legend(handles, list(group), loc="upper left", bbox_to_anchor=(1, 1))
        image = io.BytesIO()
        figure.savefig(image, format=image_format)
    return image.getvalue()
