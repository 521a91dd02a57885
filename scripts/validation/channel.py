"""Turbulent channels at Mach 0.2, 1.5, 1.7 and 3."""

from dataclasses import dataclass, field

import numpy as np

from plotting.profiles import STRESSES, integral, lower_half, wall_figure
from plotting.reference import Reference
from plotting.style import save
from run_files import RunDirectory, Statistics
from validation import channel_budget
from validation.session import Session, Settings, grid
from validation.table import Row, at_most, relative

SCALARS = {"re_tau": "Re_τ", "centre_temperature": "centre temperature", "b_q": "B_q"}
NAMES = SCALARS | {name: f"peak of {name}" for name in STRESSES}
# In per cent.
LIMITS = {"re_tau": 3, "centre_temperature": 2, "b_q": 4} | dict.fromkeys(STRESSES, 7)


@dataclass
class Estimate:
    value: float
    error: float


@dataclass
class Published:
    """A channel's scalars, and its peak stresses over the square of its mass-weighted velocity."""

    scalars: dict[str, float]
    peaks: dict[str, float]
    table: str
    paper: str
    # How far off the peaks are, in per cent, whose differences docs/validation.md explains.
    known: dict[str, tuple[float, float]] = field(default_factory=dict)


# Coleman, Kim and Moser (1995), J. Fluid Mech. 305, 159-183: from their profiles, with the halves
# of the channel averaged.
MACH_1_5 = Published(
    {"re_tau": 221.6, "centre_temperature": 1.378, "b_q": -0.049},
    {"uu": 0.02868, "vv": 0.004251, "ww": 0.002488, "uw": 0.002692},
    "channel_m1.5_re3000.txt",
    "Coleman et al. (1995)",
    known={"vv": (-13, -7)},
)
# Moser, Kim and Mansour (1999), Phys. Fluids 11, 943-945: incompressible, so with no heat.
MACH_0_2 = Published(
    {"re_tau": 178.12},
    {"uu": 0.02874, "vv": 0.004809, "ww": 0.002845, "uw": 0.002941},
    "channel_re180.txt",
    "Moser et al. (1999)",
)
# Lee and Moser (2015), J. Fluid Mech. 774, 395-415. An LES resolves only a part of the stresses.
RE_550 = Published({"re_tau": 543.5}, {}, "channel_re550.txt", "Lee and Moser (2015)")
# Trettel and Larsson (2016), Phys. Fluids 28, 026102, cases M1.7R200 and M3.0R200.
MACH_1_7 = Published(
    {"re_tau": 321.61, "centre_temperature": 1.48322, "b_q": -0.05697},
    {"uu": 0.02893, "vv": 0.00432, "ww": 0.002658, "uw": 0.002669},
    "channel_m1.7.txt",
    "Trettel and Larsson (2016)",
)
MACH_3 = Published(
    {"re_tau": 649.89, "centre_temperature": 2.48703, "b_q": -0.13069},
    {"uu": 0.02731, "vv": 0.00417, "ww": 0.002634, "uw": 0.002504},
    "channel_m3.0.txt",
    "Trettel and Larsson (2016)",
)

COMMON: Settings = {"output.interval": 0, "output.history_steps": 100}


@dataclass
class Plan:
    """A run's cells, the time from which it is averaged, and its end."""

    cells: tuple[int, int, int]
    start: float
    end: float

    def settings(self) -> Settings:
        times = {"statistics.start": self.start, "time.end": self.end}
        return COMMON | grid(*self.cells) | times | {"precision": "single"}


PLANS = {
    "full": {
        "spin_up": Plan((128, 96, 80), 300, 600),
        "medium": Plan((192, 144, 112), 80, 900),
        "double": Plan((192, 144, 112), 0, 600),
        "implicit": Plan((192, 144, 112), 0, 600),
        "mach0.2_spin_up": Plan((96, 72, 112), 100, 150),
        "mach0.2": Plan((192, 144, 112), 30, 330),
        "fine": Plan((256, 192, 144), 40, 700),
        "mach1.7_spin_up": Plan((112, 72, 72), 200, 400),
        "mach1.7": Plan((304, 160, 128), 60, 600),
        "mach3": Plan((192, 128, 144), 150, 420),
        "les": Plan((144, 144, 112), 180, 620),
    },
    "small": {
        "spin_up": Plan((40, 32, 40), 200, 300),
        "medium": Plan((40, 32, 40), 20, 150),
        "double": Plan((40, 32, 40), 0, 130),
        "implicit": Plan((40, 32, 40), 0, 130),
        "mach0.2_spin_up": Plan((32, 32, 48), 40, 60),
        "mach0.2": Plan((48, 40, 48), 10, 50),
        "fine": Plan((48, 40, 48), 20, 150),
        "mach1.7_spin_up": Plan((48, 40, 40), 100, 200),
        "mach1.7": Plan((64, 48, 48), 20, 120),
        "mach3": Plan((48, 40, 64), 150, 300),
        "les": Plan((48, 48, 48), 60, 120),
    },
    "tiny": {
        "spin_up": Plan((8, 8, 12), 0, 1),
        "medium": Plan((8, 8, 16), 0, 2),
        "double": Plan((8, 8, 16), 0, 2),
        "implicit": Plan((8, 8, 16), 0, 2),
        "mach0.2_spin_up": Plan((8, 8, 16), 0, 1),
        "mach0.2": Plan((8, 8, 20), 0, 2),
        "fine": Plan((12, 8, 20), 0, 2),
        "mach1.7_spin_up": Plan((8, 8, 16), 0, 1),
        "mach1.7": Plan((8, 8, 20), 0, 2),
        "mach3": Plan((8, 8, 24), 0, 2),
        "les": Plan((8, 10, 24), 0, 2),
    },
}


def simulate(
    session: Session,
    name: str,
    case: str,
    earlier: RunDirectory | None = None,
    changes: Settings | None = None,
) -> RunDirectory:
    """The mean temperature takes hundreds of time units to settle: an `earlier` run spares that."""
    settings = PLANS[session.size][name].settings() | (changes or {})
    if earlier:
        settings["initial.file"] = str(earlier.path.resolve() / "checkpoint.h5")
    return session.run(f"channel_{name}", case, settings)


def figures_of(statistics: Statistics) -> dict[str, Estimate]:
    """The peaks are of the mean of the channel's halves, whose errors count as independent."""
    scalars, profiles = statistics.scalars, statistics.profiles
    figures = {name: Estimate(scalars[name], scalars[f"{name}_error"]) for name in SCALARS}
    for name in STRESSES:
        values, errors = profiles[name], profiles[f"{name}_error"]
        mean = np.abs(values + (-1 if name == "uw" else 1) * values[::-1]) / 2
        peak = mean.argmax()
        figures[name] = Estimate(mean[peak], np.hypot(errors, errors[::-1])[peak] / 2)
    return figures


def stress_imbalance(run: RunDirectory) -> float:
    """The total stress falls linearly in whatever the force acts on: volume or mass."""
    profiles, tau = run.statistics.profiles, run.statistics.scalars["tau_wall"]
    weight = np.diff(run.last.faces["z"])
    if run.case["forcing.per"] == "mass":
        weight = weight * profiles["rho"]
    share_below = (np.cumsum(weight) - weight / 2) / weight.sum()
    return np.abs(profiles["total_stress"] / tau - (1 - 2 * share_below)).max()


def state_rows(run: RunDirectory) -> list[Row]:
    verdict = run.statistics.scalars["verdict"]
    averaged = run.history["time"] >= run.statistics.scalars["start_time"]
    upwinded = run.history["upwind_fraction"][averaged].mean()
    state = Row("state", verdict, criterion="turbulent", passed=verdict == "turbulent")
    return [
        state.sourced("the published flow"),
        at_most("total stress off its line, of τ_w", 100 * stress_imbalance(run), 2, "%").sourced(
            "exact balance"
        ),
        at_most("cells upwinded", 100 * upwinded, 0.1, "%"),
    ]


def velocity_row(profiles: dict[str, np.ndarray], reference: Reference) -> Row:
    """Both sides are averaged over their halves, and scaled by their own mass flux."""
    theirs = lower_half(reference)
    if "u" not in theirs:  # an incompressible table in wall units, which ends in the middle
        theirs |= {"distance": theirs["z_plus"] / theirs["z_plus"][-1], "u": theirs["u_plus"]}
    distance = theirs["distance"]
    mass_flux = theirs.get("rho", 1) * theirs.get("u_favre", theirs["u"])
    bulk = integral(mass_flux, distance)[-1] + mass_flux[-1] * (1 - distance[-1])
    half = profiles["z"] < 0
    ours = (profiles["u"] + profiles["u"][::-1])[half] / 2
    u = np.interp(1 + profiles["z"][half], distance, theirs["u"] / bulk)
    departure = 100 * np.abs(ours - u).max() / u.max()
    return at_most("mean u off the profile, of the centre's", departure, 3, "%")


def agreement(name: str, runs: str, first: dict[str, Estimate], second: dict[str, Estimate]) -> Row:
    one, other = first[name], second[name]
    row = relative(f"{NAMES[name]}, {runs}", one.value, other.value, None, one.error)
    errors = abs(one.value - other.value) / np.hypot(one.error, other.error)
    row.difference += f", {errors:.1f} σ" if np.isfinite(errors) else ""
    row.criterion, row.passed = "within 3 σ", bool(errors <= 3)
    return row.sourced("one flow, within its sampling error")


def published_row(name: str, ours: Estimate, published: Published) -> Row:
    theirs = (published.scalars | published.peaks)[name]
    row = relative(NAMES[name], ours.value, theirs, LIMITS[name], ours.error)
    low, high = published.known.get(name, (0, 0))
    row.is_known = bool(low < 100 * (ours.value / theirs - 1) < high)
    return row.sourced(published.paper)


def compare(session: Session, run: RunDirectory, published: Published, name: str) -> list[Row]:
    """Also draws the profiles, and holds them against the published ones if the user has those."""
    references = session.references_from(published.table)
    save(wall_figure(run.statistics, references), session.folder / f"channel_{name}.png")
    rows = [
        published_row(name, ours, published)
        for name, ours in figures_of(run.statistics).items()
        if name in published.scalars | published.peaks
    ]
    return rows + [
        velocity_row(run.statistics.profiles, reference).sourced(published.paper)
        for reference in references
    ]


def mach_1_5(session: Session) -> list[Row]:
    case = "channel_dns" if session.size == "full" else "channel"
    single = simulate(session, "medium", case, simulate(session, "spin_up", case))
    fine = simulate(session, "fine", case, single)
    double = simulate(session, "double", case, single, {"precision": "double"})
    implicit = simulate(session, "implicit", case, single, {"time.implicit": "z"})
    on_medium, on_fine = single.statistics.scalars, fine.statistics.scalars
    rows = compare(session, fine, MACH_1_5, "mach1.5") + state_rows(fine)
    quantity, error = "Re_τ, medium grid against fine", on_medium["re_tau_error"]
    rows.append(relative(quantity, on_medium["re_tau"], on_fine["re_tau"], 1, error))
    in_single, in_double = figures_of(single.statistics), figures_of(double.statistics)
    rows += [agreement(name, "single against double", in_single, in_double) for name in NAMES]
    with_solves = figures_of(implicit.statistics)
    rows += [agreement(name, "implicit against explicit", with_solves, in_single) for name in NAMES]
    return session.if_resolved(rows)


def mach_0_2(session: Session) -> list[Row]:
    case = "channel_mach0.2"
    run = simulate(session, "mach0.2", case, simulate(session, "mach0.2_spin_up", case))
    rows = compare(session, run, MACH_0_2, "mach0.2") + state_rows(run)
    return session.if_resolved(rows + channel_budget.compare(session, run))


def large_eddies(session: Session) -> list[Row]:
    run = simulate(session, "les", "channel_les")
    _, *profile = compare(session, run, RE_550, "les")
    scalars, theirs = run.statistics.scalars, RE_550.scalars["re_tau"]
    friction = relative("Re_τ", scalars["re_tau"], theirs, 4, scalars["re_tau_error"])
    return session.if_resolved([friction.sourced(RE_550.paper), *profile, *state_rows(run)])


def mach_1_7(session: Session) -> list[Row]:
    case = "channel_mach1.7"
    run = simulate(session, "mach1.7", case, simulate(session, "mach1.7_spin_up", case))
    return session.if_resolved(compare(session, run, MACH_1_7, "mach1.7") + state_rows(run))


def mach_3(session: Session) -> list[Row]:
    """The grid is too coarse for DNS, so only the state is judged."""
    run = simulate(session, "mach3", "channel_mach3")
    state, *others = state_rows(run)
    reported = [row.reported() for row in compare(session, run, MACH_3, "mach3") + others]
    return session.if_resolved([state, *reported])
