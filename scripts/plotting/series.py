"""Quantities against time: history.csv and the probes."""

import numpy as np
from matplotlib.figure import Figure

from plotting.reference import Reference
from plotting.style import describe_constants, label, legend_above, panels
from run_files import RunDirectory, read_csv

ROUND_OFF = {"double": 1e-11, "single": 1e-5}


def decay_rate(history: dict[str, np.ndarray]) -> np.ndarray:
    """-dK/dt: the viscous dissipation, and with it the pressure's work and the scheme's losses."""
    return -np.gradient(history["kinetic_energy"], history["time"])


def decays_freely(case: dict[str, str]) -> bool:
    """Whether the flow is viscous, closed and not driven."""
    closed = all(v in ("periodic", "slip") for k, v in case.items() if k.endswith(".type"))
    unforced = all(
        case.get(f"forcing.{key}", "(0, 0, 0)") == "(0, 0, 0)"
        for key in ("force", "gravity", "bulk_velocity")
    )
    return closed and unforced and case.get("gas.viscosity", "0") != "0"


def split_constants(run: RunDirectory) -> tuple[dict[str, np.ndarray], dict[str, float]]:
    """The columns that change, and the values of those that do so only by round-off."""
    history = run.history
    tolerance = ROUND_OFF[run.case.get("precision", "double")]
    changing, constant = {}, {}
    for name, values in history.items():
        known = values[~np.isnan(values)]  # rows by an earlier version may lack a column
        if name in ("step", "time") or not len(known):
            continue
        scale = np.abs(known).max()
        if name.startswith("momentum"):
            scale = np.sqrt(2 * history["mass"] * history["kinetic_energy"]).max()
        elif name.startswith("mean_"):
            scale = max(np.abs(history[end + name[4:]]).max() for end in ("min", "max"))
        elif name == "dt" and len(values) > 2:
            known = values[:-1]  # the last step is cut short
            values = np.append(known, np.nan)
        if np.ptp(known) <= tolerance * scale:
            constant[name] = known[0] if abs(known[0]) > tolerance * scale else 0.0
        else:
            changing[name] = values
    return changing, constant


def history_figure(run: RunDirectory, references: list[Reference]) -> Figure:
    changing, constant = split_constants(run)
    if "kinetic_energy" in changing and decays_freely(run.case):
        changing["decay_rate"] = decay_rate(run.history)
    if not changing:
        changing = {"dt": run.history["dt"]}
    figure, all_axes = panels(len(changing), height=2.4)
    for axes, (name, values) in zip(all_axes, changing.items(), strict=True):
        axes.plot(run.history["time"], values, ".-" if len(values) < 20 else "-")
        axes.set(xlabel=label("time"), ylabel=label(name))
        axes.set_xlim(axes.get_xlim())
        column, text = name, "{}"
        if name == "decay_rate" and "dissipation" not in changing:
            column, text = "dissipation", "dissipation in {}"
        if [each for each in references if each.draw(axes, "time", column, label=text)]:
            axes.legend()
    if constant:
        figure.supxlabel("Constant:  " + describe_constants(constant), size="small", wrap=True)
    return figure


def stays(probe: dict[str, np.ndarray]) -> list[dict[str, np.ndarray]]:
    """A probe's rows, cut wherever a resumed run has moved it."""
    moves = np.flatnonzero(np.diff([probe[axis] for axis in "xyz"]).any(axis=0)) + 1
    parts = np.split(np.arange(len(probe["time"])), moves)
    return [{name: values[part] for name, values in probe.items()} for part in parts]


def probe_figure(run: RunDirectory) -> Figure | None:
    paths = sorted(run.path.glob("probe_*.csv"), key=lambda path: (len(path.name), path.name))
    probes = [
        stay for rows in map(read_csv, paths) if len(rows.get("time", ())) for stay in stays(rows)
    ]
    if not probes:
        return None
    names = [name for name in probes[0] if name not in ("step", "time", "x", "y", "z")]
    names = [name for name in names if any(probe[name].any() for probe in probes)] or names
    figure, all_axes = panels(len(names), columns=2, height=2.2)
    for axes, name in zip(all_axes, names, strict=True):
        for probe in probes:
            place = ", ".join(f"{probe[axis][0]:.4g}" for axis in "xyz")
            axes.plot(probe["time"], probe[name], linewidth=1, label=f"({place})")
        axes.set(xlabel=label("time"), ylabel=label(name))
    if len(probes) <= 7:  # beyond that the colours repeat
        legend_above(figure, {str(line.get_label()): line for line in all_axes[0].lines}, 4)
    return figure
