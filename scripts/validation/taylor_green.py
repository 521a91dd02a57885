"""The Taylor-Green vortex at Re 1600."""

from plotting.series import decay_rate
from plotting.style import label, panels, save
from run_files import RunDirectory
from validation.session import Session, Settings
from validation.table import Row, relative

# The spectral solution on 512^3 points for case C3.5 of the first International Workshop on
# High-Order CFD Methods (2012). It is incompressible, so its dissipation is also its -dK/dt.
PEAK_DISSIPATION, PEAK_TIME = 0.01286, 8.97
SIDES = {"full": (256, 384), "small": (64, 96), "tiny": (8, 12)}


def octant(side: int) -> Settings:
    """The vortex is mirrored in the planes 0 and pi of each axis, so an eighth of it will do."""
    settings: Settings = {"constants.n": side // 2, "grid.origin": [0, 0, 0]}
    for axis in "xyz":
        settings |= {f"grid.l{axis}": "pi", f"boundary.{axis}": "slip"}
    return settings


def peak(run: RunDirectory) -> tuple[float, float]:
    rate = decay_rate(run.history)
    return rate.max(), run.history["time"][rate.argmax()]


def check(session: Session) -> list[Row]:
    common: Settings = {"precision": "single", "time.end": 10.5, "output.interval": 0}
    common["output.fields"] = ["p"]
    runs = {
        side: session.run(f"taylor_green_{side}", "taylor_green", common | octant(side))
        for side in SIDES[session.size]
    }
    figure, (left, right) = panels(2, height=3.2)
    rows = []
    for side, run in runs.items():
        left.plot(run.history["time"], run.history["kinetic_energy"], label=f"${side}^3$")
        right.plot(run.history["time"], decay_rate(run.history), linewidth=1)
        height, time = peak(run)
        delay = time - PEAK_TIME
        pair = [
            relative(f"peak of −dK/dt, {side}³", height, PEAK_DISSIPATION, 2),
            Row("its time", f"{time:.2f}", f"{PEAK_TIME}", f"{delay:+.2f}", "within 0.2"),
        ]
        pair[1].passed = bool(abs(delay) <= 0.2)
        rows += pair if side == max(runs) else [row.reported() for row in pair]
    right.plot(PEAK_TIME, PEAK_DISSIPATION, "k+", markersize=12, label="published peak")
    for axes, name, column in (
        (left, "kinetic_energy", "kinetic_energy"),
        (right, "decay_rate", "dissipation"),
    ):
        axes.set(xlabel=label("time"), ylabel=label(name), xlim=(0, common["time.end"]))
        for reference in session.references_from("taylor_green_re1600.txt"):
            reference.draw(axes, "time", column, label="{}" if axes is left else None)
        axes.legend()
    left.set_ylim(0.06, None)
    save(figure, session.folder / "taylor_green.png")
    return session.if_resolved(rows)
