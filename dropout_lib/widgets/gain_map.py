"""Lesson 09's explorer: dropout's gain or harm, at each width and rate."""

from collections.abc import Mapping

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, SymLogNorm
from matplotlib.patches import Rectangle

from ..plots import COLOURS, LINES
from ..plots.style import INK
from ..sweeps import Point
from .explorer import Explorer

STRONG = 3  # a square with more percentage points than this is too dark for black text


class GainMap(Explorer):
    """A map for each task in `tasks`, whose points cover the same widths at the same rates."""

    def __init__(
        self, tasks: Mapping[str, Mapping[str, Point]], width: int = 128, drop: float = 0.3
    ) -> None:
        self.points = {
            (task, point.setting.width, point.setting.drop): point
            for task, points in tasks.items()
            for point in points.values()
        }
        self.widths = sorted({width for _, width, _ in self.points})
        self.drops = sorted({0.0} | {drop for _, _, drop in self.points})
        squares = len(tasks) * len(self.widths) * len(self.drops)
        if len(self.drops) < 2 or len(self.points) != squares:
            raise ValueError("tasks must each hold every width, at drop 0 and at every other rate")
        alt = "A table of dropout's gain by width and rate, beside one width's error curves."
        super().__init__(alt, columns=2, width_ratios=[5, 4])
        self.task = self.choice("Training set", next(iter(tasks)), list(tasks))
        self.width = self.choice("Width", width, self.widths, ordered=True)
        self.drop = self.choice("Drop rate", drop, self.drops[1:], ordered=True)
        self._draw_map()
        self._draw_curves()

    def _draw_map(self) -> None:
        ax, shape = self.axes[0], (len(self.widths), len(self.drops) - 1)
        colours = [COLOURS["no dropout"], "white", COLOURS["dropout"]]
        image = ax.imshow(
            np.zeros(shape),
            cmap=LinearSegmentedColormap.from_list("gain", colours),
            norm=SymLogNorm(1, vmin=-10, vmax=10),
            origin="lower",
            aspect="auto",
            interpolation="nearest",
        )
        self.map = self.moving(image)
        self.numbers = [
            self.moving(ax.text(column, row, "", ha="center", va="center"))
            for row, column in np.ndindex(shape)
        ]
        frame = Rectangle((0, 0), 1, 1, fill=False, color=INK, lw=3, clip_on=False)
        self.frame = self.moving(ax.add_patch(frame))
        ax.set_xticks(range(shape[1]), self.drops[1:])
        ax.set_yticks(range(shape[0]), self.widths)
        ax.set(
            xlabel="drop",
            ylabel="width",
            title="Gain in percentage points\n(blue: dropout helps, orange: it harms)",
        )

    def _draw_curves(self) -> None:
        ax, zeros = self.axes[1], np.zeros(len(self.drops))
        blue = COLOURS["dropout"]
        self.test, self.train = (
            self.moving(ax.plot(self.drops, zeros, LINES[line], color=blue, label=label)[0])
            for label, line in (("test", "held out"), ("training", "training"))
        )
        self.baseline = self.moving(ax.axhline(0, color=COLOURS["no dropout"], lw=1.5))
        self.dots = self.moving(ax.plot([], [], "o", color=INK, ms=5)[0])
        self.moving(ax.yaxis)  # on one scale for all widths, small gains would be invisible
        ax.set(xticks=self.drops, xlabel="drop", ylabel="error (%)")
        ax.set_title("Errors at the chosen width\n(orange: test error without dropout)")
        ax.legend(handles=[self.test, self.train], loc="upper left", ncols=2, borderaxespad=0)

    def update(self) -> str:
        rows = [[self.points[self.task.value, w, drop] for drop in self.drops] for w in self.widths]
        test = np.array([[point.test for point in row] for row in rows])
        gains = test[:, :1] - test[:, 1:]  # (widths, rates, seeds)
        self.map.set_data(gains.mean(axis=2))
        for number, gain in zip(self.numbers, gains.reshape(len(self.numbers), -1)):
            doubt = "?" if gain.min() <= 0 <= gain.max() else ""
            colour = "white" if abs(gain.mean()) > STRONG else INK
            number.set(text=f"{gain.mean():+.1f}{doubt}", color=colour)

        i, j = self.widths.index(self.width.value), self.drops.index(self.drop.value)
        self.frame.set_xy((j - 1.5, i - 0.5))
        self.axes[1].set_ylim(0, min(100, 1.25 * test[i].max()))
        self.test.set_ydata(test[i].mean(axis=1))
        self.train.set_ydata([point.train.mean() for point in rows[i]])
        self.baseline.set_ydata([test[i, 0].mean()] * 2)
        self.dots.set_data(np.full(test.shape[2], self.drop.value), test[i, j])
        by_seed = ", ".join(f"{gain:+.1f}" for gain in gains[i, j - 1])
        return (
            f"The recorded test error is {test[i, 0].mean():.1f}% without dropout and "
            f"{test[i, j].mean():.1f}% with it. The seeds gain {by_seed} percentage points. "
            "A question mark means that not all seeds agree on whether dropout helps."
        )
