#!/usr/bin/env python3
"""Draws the output of `cfdsim --bench --json` under the device's roofline."""

import argparse
import json
from itertools import cycle
from pathlib import Path

import packages

if __name__ == "__main__":
    packages.require()

import numpy as np
from matplotlib.figure import Figure

from plotting import style


def draw(report: dict, peaks: dict[str, float]) -> Figure:
    """`peaks` are the device's GFLOP/s for each precision."""
    figure, (axes,) = style.panels(1, height=4.6, width=8)
    rows = [row for row in report["benchmarks"] if row["status"] == "ok"]
    bandwidth = next(row["gb_per_s"] for row in rows if row["name"] == "copy")
    solvers = [row for row in rows if row["gflop_per_s"]]
    intensity = np.geomspace(0.5, 64, 200)
    for (precision, peak), dashes in zip(peaks.items(), ("-", "--"), strict=True):
        roof = np.minimum(bandwidth * intensity, peak)
        axes.plot(intensity, roof, dashes, color="black", label=f"limit, {precision}")
    for row, marker in zip(solvers, cycle("osD^v<>PX*hp"), strict=False):
        place = row["gflop_per_s"] / row["gb_per_s"]
        if place >= intensity[0]:
            axes.plot(place, row["gflop_per_s"], marker, alpha=0.85, label=row["name"])
    axes.set(xscale="log", yscale="log", xlabel="flops per byte", ylabel="GFLOP/s")
    axes.set_title(style.literal(f"{report['device_name']}: a copy moves {bandwidth:,.0f} GB/s"))
    figure.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="the JSON file")
    parser.add_argument("picture", type=Path, help="the PNG or PDF file to write")
    for precision, h100 in (("double", 33500), ("single", 67000)):
        parser.add_argument(
            f"--{precision}", type=float, default=h100, help=f"peak GFLOP/s (H100: {h100})"
        )
    options = parser.parse_args()
    try:
        report = json.loads(options.report.read_text())
        figure = draw(report, {"double": options.double, "single": options.single})
    except (OSError, ValueError, KeyError, TypeError, StopIteration) as error:
        parser.error(f"{options.report} is not the output of cfdsim --bench --json: {error}")
    style.save(figure, options.picture)


if __name__ == "__main__":
    main()
