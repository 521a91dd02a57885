"""What all figures share: fonts, symbols, grids of panels and saving."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

WIDTH = 10.0  # inches
DPI = 150
# Okabe and Ito's colours, which stay distinct for colour-blind readers.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
DASHES = ["-", (0, (4, 1.5)), (0, (5, 1.2, 1, 1.2)), (0, (1, 1.2)), (0, (8, 2))]

STYLE: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 12,
    "axes.titlesize": "medium",
    "figure.titlesize": 13,
    "legend.fontsize": "small",
    "legend.frameon": False,
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "axes.formatter.use_mathtext": True,
    "axes.formatter.limits": (-3, 6),
    "axes.xmargin": 0,
    "lines.linewidth": 1.4,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "agg.path.chunksize": 10000,
}
matplotlib.rcParams.update(STYLE)
JOURNAL_STYLE: dict[Any, Any] = {
    "lines.linewidth": 0.9,
    "axes.linewidth": 0.5,
    "axes.labelpad": 2,
    "axes.titlepad": 4,
    **{f"{a}tick.{kind}.width": 0.5 for a in "xy" for kind in ("major", "minor")},
    **{f"{a}tick.major.{key}": 2.5 for a in "xy" for key in ("size", "pad")},
    **{f"{a}tick.minor.size": 1.4 for a in "xy"},
}

LABELS = {
    **{name: f"${name}$" for name in "xyzuvwpT"},
    **{f"vorticity_{axis}": rf"$\omega_{axis}$" for axis in "xyz"},
    **{f"momentum_{a}": rf"momentum $\langle\rho {u}\rangle$" for a, u in ("xu", "yv", "zw")},
    **{f"{end}_{name}": f"{end} ${name}$" for end in ("min", "max", "mean") for name in "uwp"},
    **{f"{name}_rms": rf"${name}_\mathrm{{rms}}$" for name in "pT"},
    **{a + b: rf"$\widetilde{{{a}″{b}″}}$" for a, b in ("uu", "vv", "ww", "uv", "uw")},
    **{kind + axis: f"${kind}_{axis}$" for kind in "kr" for axis in "xyz"},
    "k": "$k$",
    "time": "$t$",
    "dt": r"time step $\Delta t$",
    "rho": r"$\rho$",
    "rho_rms": r"$\rho_\mathrm{rms}$",
    "min_rho": r"min $\rho$",
    "vorticity": r"vorticity $\omega$",
    "q_criterion": "$Q$",
    "dilatation": r"$\nabla\cdot\mathbf{u}$",
    "schlieren": r"$|\nabla\rho|$",
    "eddy_viscosity": r"eddy viscosity $\mu_t$",
    "z_plus": "$z^+$",
    "z_star": "$z^*$",
    "mach": "Mach number",
    "max_mach": "max Mach number",
    "sensor": "upwinded",
    "mass": r"mass $\langle\rho\rangle$",
    "kinetic_energy": "kinetic energy $K$",
    "dissipation": "viscous dissipation",
    "decay_rate": r"$-\mathrm{d}K/\mathrm{d}t$",
    "enstrophy": r"enstrophy $\langle\rho\omega^2\rangle/2$",
    "upwind_fraction": "share of cells upwinded",
    "re_tau": r"$Re_\tau$",
    "re_lambda": r"$Re_\lambda$",
    "turbulent_mach": "$M_t$",
    "kmax_eta": r"$k_\mathrm{max}\eta$",
    "re_theta": r"$Re_\theta$",
    "cf": "$C_f$",
    **{f"{name}_wall": f"${name}_w$" for name in "pqT"},
    "delta_99": r"$\delta_{99}$",
    "delta_star": r"$\delta^*$",
    "theta": r"$\theta$",
}


@dataclass(frozen=True)
class Paper:
    """For a journal a figure has exactly its width, and leaves its title to the caption."""

    width: float = WIDTH
    font: float = 12  # points
    dpi: float = DPI
    is_journal: bool = False

    @classmethod
    def of(cls, width: float | None, dpi: float | None) -> "Paper":
        return cls(width, 9, dpi or 400, True) if width else cls(dpi=dpi or DPI)

    @property
    def style(self) -> dict[Any, Any]:
        return {"font.size": self.font} | (JOURNAL_STYLE if self.is_journal else {})

    def grid(self, count: int, columns: int, height: float) -> tuple[int, float, float]:
        """The columns, the height of a row and the width, from those that suit the screen."""
        if not self.is_journal:
            return (1, 4, 6.5) if count == 1 < columns else (columns, height, self.width)
        fitting = min(columns, count, max(1, int(self.width / 2.1)))
        fitting = 2 if (count, fitting) == (4, 3) else fitting
        return fitting, min(0.7 * self.width / fitting, 0.8 * height) + 0.1, self.width

    def letter(self, number: int, count: int) -> str:
        return f"(${chr(ord('a') + number)}$)  " if self.is_journal and 1 < count <= 26 else ""


def literal(text: str) -> str:
    """Keeps matplotlib from reading a user's text as mathematics or as a hidden label."""
    return text.replace("$", r"\$").lstrip("_")


def label(name: str) -> str:
    return LABELS.get(name, literal(name.replace("_", " ")))


def panels(
    count: int, columns: int = 3, height: float = 2.7, width: float = WIDTH
) -> tuple[Figure, list[Axes]]:
    """`height` is that of one row, in inches."""
    columns = 2 if (count, columns) == (4, 3) else min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(width, rows * height + 0.4), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def band(axes: Axes, x: np.ndarray, y: np.ndarray, error: np.ndarray, **style: Any) -> None:  # noqa: ANN401
    """A line within two standard errors: on a log scale, those of its logarithm."""
    (line,) = axes.plot(x, y, **style)
    low, high = y - 2 * error, y + 2 * error
    if axes.get_yscale() == "log":
        factor = np.exp(np.minimum(2 * error / np.where(y > 0, y, np.nan), math.log(100)))
        low, high = y / factor, y * factor
    axes.fill_between(x, low, high, color=line.get_color(), alpha=0.25, lw=0)


def legend_above(figure: Figure, entries: dict[str, Artist]) -> None:
    """Beyond the figure's edge, which `save` moves out to hold it."""
    letters = max(len(re.sub(r"\\[a-z]+|[${}_^]", "", text)) for text in entries)
    em = matplotlib.rcParams["font.size"] / 72
    most = max(1, int(figure.get_figwidth() / em / (3.6 + 0.42 * letters)))
    columns = math.ceil(len(entries) / math.ceil(len(entries) / most))
    place = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "borderaxespad": 0}
    figure.legend(entries.values(), entries.keys(), ncols=columns, columnspacing=1.2, **place)


def note_below(figure: Figure, text: str) -> None:
    figure.text(0.5, 0, text, size="small", ha="center", va="top", wrap=True)


def describe_constants(values: dict[str, float], digits: int = 6) -> str:
    text = ",  ".join(
        f"{label(name)} = {float(f'{value:.{digits}g}') + 0:g}" for name, value in values.items()
    )
    return text.replace("= -", "= −")


def save(figure: Figure, path: Path, paper: Paper | None = None) -> None:
    paper = paper or Paper()
    path.parent.mkdir(parents=True, exist_ok=True)
    box: Bbox | str = "tight"
    if paper.is_journal:
        figure.draw_without_rendering()
        low, high = figure.get_tightbbox().padded(0.02).intervaly
        box = Bbox.from_extents(0, low, paper.width, high)
    figure.savefig(path, dpi=paper.dpi, bbox_inches=box)
    print(path)
