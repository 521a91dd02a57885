"""The eddy viscosity against its papers' formulas, and what it does to a flow."""

import h5py
import numpy as np
import pytest

from flow_cases import (
    FLOW,
    MAPPED,
    POWER,
    SINGLE,
    STRETCH,
    WENO,
    assert_close,
    assert_runs_agree,
    ends,
    grid,
    lumpy_state,
)
from harness import CONFIGS
from mpi_cases import assert_same_run, needs_mpi, on
from turbulence_cases import BALL, SPECTRUM, VREMAN, WALE, box, integral, velocity

SHOWN = {"output.fields": "eddy_viscosity"}
EDDIES = box(x=12, y=10, z=14) | SPECTRUM | SHOWN
WALLS = ends(z="adiabatic") | {"gas.viscosity": 1e-4}
both_models = pytest.mark.parametrize("model", [WALE, VREMAN], ids=["wale", "vreman"])


def wale(g, widths):
    """Nicoud and Ducros (1999), equations 10 and 13. g[i, j] is du_i/dx_j."""
    g2 = np.einsum("ik...,kj...->ij...", g, g)
    sd = (g2 + g2.swapaxes(0, 1)) / 2 - np.multiply.outer(np.eye(3), np.trace(g2)) / 3
    ss, sdsd = (((g + g.swapaxes(0, 1)) / 2) ** 2).sum((0, 1)), (sd**2).sum((0, 1))
    return 0.42**2 * widths.prod(0) ** (2 / 3) * sdsd**1.5 / (ss**2.5 + sdsd**1.25)


def vreman(g, widths):
    """Vreman (2004), equations 5 to 8."""
    b = np.einsum("m...,im...,jm...->ij...", widths**2, g, g)
    invariant = (np.trace(b) ** 2 - (b**2).sum((0, 1))) / 2
    return 0.07 * np.sqrt(invariant / (g**2).sum((0, 1)))


@pytest.mark.parametrize(("model", "formula"), [(WALE, wale), (VREMAN, vreman)])
def test_the_viscosity_is_that_of_the_paper(run, device, model, formula):
    settings = lumpy_state() | grid(x=70, y=19, z=9) | MAPPED | STRETCH | SHOWN | model
    state = run(FLOW, settings | {"time.steps": 0}, device=device).snapshot()
    u = velocity(state)
    centres = np.meshgrid(state["z"], state["y"], state["x"], indexing="ij")[::-1]
    g = [np.gradient(u, axis=3 - j) / np.gradient(centres[j], axis=2 - j) for j in range(3)]
    widths = np.meshgrid(*(np.diff(state[f"{a}_face"]) for a in "zyx"), indexing="ij")[::-1]
    expected = state["rho"] * formula(np.stack(g, axis=1), np.array(widths))
    inside = (slice(1, -1),) * 3
    np.testing.assert_allclose(state["eddy_viscosity"][inside], expected[inside], rtol=1e-8)


@pytest.mark.parametrize("plane", ["xy", "xz", "yz"])
def test_a_rigid_rotation_has_a_viscosity_but_no_stress(run, plane):
    a, b = plane
    names = dict(zip("xyz", "uvw", strict=True))
    settings = box(**dict.fromkeys(plane, 24)) | ends(**dict.fromkeys(plane, "slip")) | SHOWN
    settings |= {f"initial.{names[a]}": f"(pi - {b})/4", f"initial.{names[b]}": f"({a} - pi)/4"}
    settings |= {"time.steps": 1, "time.dt": 1e-6}
    plain, middle = run(FLOW, settings).snapshot(), (slice(8, -8),) * 2
    for model, factor in ((WALE, 0.42**2 * (2 / 3) ** 0.25), (VREMAN, 0.07 / 2**0.5)):
        state = run(FLOW, settings | model).snapshot()
        expected = factor * (2 * np.pi / 24) ** 2 / 4
        np.testing.assert_allclose(state["eddy_viscosity"].squeeze()[middle], expected, rtol=1e-9)
        assert_close(state["p"].squeeze()[middle], plain["p"].squeeze()[middle], 1e-14)


@both_models
def test_laminar_shear_is_left_alone(run, model):
    settings = box(x=4, y=5, z=16) | ends(z=("isothermal", "sliding")) | POWER | STRETCH | SHOWN
    settings |= {"initial.u": "sin(z)", "initial.v": "z/20", "time.steps": 0}
    assert not run(FLOW, settings | model).snapshot()["eddy_viscosity"].any()
    oblique = box(x=12, y=12, z=12) | SHOWN | model | {"time.steps": 0}
    oblique |= {"initial.u": "sin(x + y + z)", "initial.w": "-sin(x + y + z)"}
    assert run(FLOW, oblique).snapshot()["eddy_viscosity"].max() < 1e-15


@pytest.mark.parametrize(("model", "power"), [(WALE, 3), (VREMAN, 1)])
def test_it_falls_towards_a_wall_by_the_papers_power(run, model, power):
    settings = box(x=8, y=8, z=64) | WALLS | SHOWN | model | {"grid.lz": 0.1}
    settings |= {"initial.u": "z*(4 + sin(x)*cos(y))", "initial.v": "z*sin(x)"}
    settings |= {"initial.w": "-z^2/2*cos(x)*cos(y)", "time.steps": 0}
    state = run(FLOW, settings).snapshot()
    mu, z = state["eddy_viscosity"].mean(axis=(1, 2)), state["z"]
    assert np.log(mu[3] / mu[1]) / np.log(z[3] / z[1]) == pytest.approx(power, abs=0.05)


def test_a_step_adds_the_stress_and_the_fluxes(run, device):
    """Against centred differences of the equations, which differ by their truncation error."""
    settings = box(x=64, z=60) | SHOWN | {"time.steps": 1, "time.dt": 1e-5}
    settings |= {"initial.u": "sin(x)*cos(z) + 0.3*cos(x)", "initial.v": "cos(x + z)"}
    settings |= {"initial.w": "-cos(x)*sin(z)", "initial.p": "10 + sin(x - z)"}
    settings |= {"scalars.1.name": "dye", "scalars.1.initial": "cos(x)*sin(z)"}
    numbers = {"les.prandtl": 0.4, "les.schmidt": 0.3}
    modelled = run(FLOW, settings | VREMAN | numbers, device=device)
    first, plain, state = modelled.snapshot(0), run(FLOW, settings).snapshot(), modelled.snapshot()

    def slope(values, axis):
        difference = np.roll(values, -1, 2 - axis) - np.roll(values, 1, 2 - axis)
        return difference * values.shape[2 - axis] / (4 * np.pi)

    u, mu = velocity(first), first["eddy_viscosity"]
    g = np.array([[slope(component, axis) for axis in range(3)] for component in u])
    stress = mu * (g + g.swapaxes(0, 1) - 2 / 3 * np.multiply.outer(np.eye(3), np.trace(g)))
    force = np.array([sum(slope(row[axis], axis) for axis in range(3)) for row in stress])
    spread = {
        name: sum(slope(mu * slope(first[name], axis), axis) for axis in range(3))
        for name in ("T", "dye")
    }
    heating = (stress * g).sum((0, 1)) + 3.5 / 0.4 * spread["T"]
    for change, expected in (
        (velocity(state) - velocity(plain), force),
        ((state["p"] - plain["p"]) / 0.4, heating),
        (state["dye"] - plain["dye"], spread["dye"] / 0.3),
    ):
        assert np.linalg.norm(change / 1e-5 - expected) < 0.04 * np.linalg.norm(expected)


@pytest.mark.parametrize(
    "more",
    [
        WALE,
        VREMAN | POWER | {"gas.viscosity": 0.01, "gas.reference_temperature": 90},
        WALE | {"gas.viscosity": 0.01, "scheme.order": 8},
    ],
)
def test_the_history_accounts_for_the_lost_kinetic_energy(run, more):
    """At this Mach number the pressure does next to no work."""
    history = run(
        FLOW,
        EDDIES
        | more
        | {"initial.p": 100, "time.end": 1, "time.cfl": "auto", "output.history_steps": 4},
    ).history
    lost = history["kinetic_energy"][0] - history["kinetic_energy"][-1]
    assert lost == pytest.approx(integral(history, "dissipation"), rel=0.005)
    assert np.all(history["subgrid_dissipation"] > 0.05 * history["dissipation"])


@pytest.mark.parametrize(
    "more",
    [
        ends(x="slip", z="adiabatic") | STRETCH | {"gas.viscosity": 0.01},
        BALL | {"gas.viscosity": 0.01, "grid.nx": 20, "grid.ny": 18, "grid.nz": 16},
    ],
    ids=["walls", "body"],
)
def test_no_energy_passes_a_wall(run, more):
    result = run(FLOW, EDDIES | WALE | more | {"time.steps": 10})
    assert_close(result.history["energy"], result.history["energy"][0], 1e-13)
    state = result.snapshot()
    assert np.median(state["eddy_viscosity"]) > 1e-3
    if "solid" in state:
        beside = sum(np.roll(state["solid"], by, axis) for by in (-1, 1) for axis in range(3))
        assert beside.any() and not state["eddy_viscosity"][beside > 0].any()


def test_slip_walls_are_planes_of_symmetry(run):
    vortex = {"initial.u": "sin(x)*cos(y)*cos(z)", "initial.v": "-cos(x)*sin(y)*cos(z)"}
    settings = box(x=12, y=12, z=12) | vortex | WALE | {"time.steps": 10}
    half = ends(x="slip", z="slip") | {"grid.nx": 6, "grid.lx": "pi", "grid.nz": 6, "grid.lz": "pi"}
    whole, part = (velocity(run(FLOW, settings | more).snapshot()) for more in ({}, half))
    assert_close(part, whole[:, :6, :, :6], 1e-13)


def test_eddies_carry_no_heat_through_an_adiabatic_atmosphere(run):
    settings = box(x=8, y=8, z=12) | ends(z="slip") | WALE | {"forcing.gravity": [0, 0, -1]}
    settings |= {"initial.p": "10*(1 - z/35)^3.5", "initial.rho": "(1 - z/35)^2.5"}
    settings |= {
        "initial.u": "sin(y)/10",
        "initial.v": "sin(x)/10",
        "time.dt": 1e-4,
        "time.steps": 1,
    }
    slow, fast = (run(FLOW, settings | {"les.prandtl": pr}).snapshot()["T"] for pr in (1, 0.1))
    still = settings | {"les.prandtl": 0.1, "forcing.gravity": [0, 0, 0]}
    without_gravity = run(FLOW, still).snapshot()["T"]
    conducted = without_gravity - run(FLOW, still | {"les.prandtl": 1}).snapshot()["T"]
    assert np.abs(fast - slow).max() < 1e-3 * np.abs(conducted).max()


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"time.cfl": "auto"},
        {"time.cfl": 1.6},
        WALLS | STRETCH | {"time.cfl": "auto", "time.implicit": "z", "grid.nz": 40},
    ],
)
def test_the_step_is_limited_by_a_large_eddy_viscosity(run, more):
    settings = EDDIES | more | {"time.steps": 30}
    history = run(FLOW, settings | VREMAN | {"les.constant": 100}).history
    assert history["dt"][6] < 0.3 * run(FLOW, settings | {"time.steps": 6}).history["dt"][6]
    assert np.all(np.diff(history["kinetic_energy"]) < 0)


@pytest.mark.parametrize("more", [{}, {"grid.stretch_x": 0.01}], ids=["planes", "sites"])
def test_the_statistics_hold_the_stress_that_acts(run, device, more):
    settings = EDDIES | more | WALLS | STRETCH | {"initial.u": "z*(2*pi - z)/10"}
    settings |= {"time.steps": 1, "time.dt": 1e-7, "statistics.every_steps": 1}
    modelled, plain = run(FLOW, settings | WALE, device=device), run(FLOW, settings).snapshot()
    state = modelled.snapshot()
    gain = (state["rho"] * state["u"] - plain["rho"] * plain["u"]).mean(axis=(1, 2)) / 1e-7
    gain *= np.diff(state["z_face"])
    with h5py.File(modelled.directory / "statistics.h5") as file:
        mean = {name: file[name][()] for name in file}
    assert np.abs(mean["subgrid_stress"]).max() > 1e-3
    assert_close(mean["subgrid_stress"], np.cumsum(gain) - gain / 2, 1e-6)
    assert_close(mean["eddy_viscosity"], state["eddy_viscosity"].mean(axis=(1, 2)), 1e-6)
    parts = mean["viscous_stress"] + mean["subgrid_stress"] - mean["rho"] * mean["uw"]
    assert_close(mean["total_stress"], parts, 1e-14)


def test_the_budget_counts_the_model_and_the_forcing(run, device):
    settings = EDDIES | WALE | {"gas.viscosity": 0.01, "forcing.isotropic.power": 0.02}
    settings |= {"statistics.budgets": "true", "statistics.budget_steps": 1}
    result = run(FLOW, settings | {"statistics.average": "xyz", "time.end": 1}, device=device)
    with h5py.File(result.directory / "statistics.h5") as file:
        term = {name: item[()] for name, item in file["budgets"].items()}
    subgrid = result.history["subgrid_dissipation"].mean()
    assert -term["subgrid_dissipation"] == pytest.approx(subgrid, rel=0.01)
    assert term["forcing"] == pytest.approx(0.02, rel=1e-3)
    assert abs(term["residual"]) < 0.03 * subgrid


OPEN = ends(x=("inflow", "pressure"), z=("sliding", "slip")) | {"scheme.flux": "hybrid"}
MIXED = {
    "open": EDDIES | WALE | POWER | OPEN | STRETCH | {"initial.p": 1, "grid.nx": 35},
    # Without a stream, the first Re_tau would be the root of round-off.
    "implicit": EDDIES
    | VREMAN
    | SINGLE
    | POWER
    | WALLS
    | {"grid.lz": 1, "time.implicit": "z", "initial.u": 0.3},
    "body": EDDIES | WALE | POWER | BALL | {"grid.ny": 18, "grid.nz": 20, "scheme.order": 6},
    "guarded plane": box(y=130, z=9)
    | VREMAN
    | WENO
    | {"scheme.flux": "hybrid", "initial.p": 1e-4}
    | {"initial.v": "15*sin(y)*cos(z)", "initial.rho": "abs(y - 3) < 1 ? 1e-4 : 1"},
    "line": box(z=140) | WALE | {"initial.w": "sin(z)", "time.rk_a": [0, 1], "time.rk_b": [1, 0.5]},
}
STEPS = {"time.steps": 12, "statistics.every_steps": 3}


@pytest.mark.parametrize("name", MIXED)
def test_a_resumed_run_has_the_same_bits(run, device, name):
    settings = MIXED[name] | STEPS
    first = run(FLOW, settings | {"time.steps": 5}, device=device)
    resumed = run(FLOW, settings, device=device, flags=["--resume"], into=first.directory)
    assert_runs_agree(resumed, run(FLOW, settings, device=device), 0)
    assert resumed.history["subgrid_dissipation"][-1] > 0
    assert resumed.history["limited_cells"][-1] > 0 or "guarded" not in name


@needs_mpi
@pytest.mark.parametrize("name", ["open", "body", "guarded plane"])
def test_ranks_give_the_same_bits(run, device, name):
    settings = MIXED[name] | STEPS
    shared = run(FLOW, settings, device=device, **on(4))
    assert_same_run(shared, run(FLOW, settings, device=device), sums=1e-10)


@pytest.mark.gpu
@pytest.mark.parametrize("name", MIXED)
def test_gpu_agrees_with_cpu(run, name):
    settings = MIXED[name] | STEPS | SHOWN
    tolerance = 1e-4 if settings.get("precision") == "single" else 1e-10
    if "guarded" in name:
        tolerance = 1e-8  # on one device, the last bit of gamma moves its near vacuum by 2e-10
    assert_runs_agree(run(FLOW, settings, device="gpu"), run(FLOW, settings), tolerance)


def test_check_holds_a_channel_to_the_spacing_that_les_needs(run):
    case, short = CONFIGS / "channel_les.cfg", {"grid.lx": "pi/4", "grid.ly": "pi/8", "grid.ny": 18}
    for cells, is_coarse in ((18, False), (6, True)):
        checked = run(case, short | {"grid.nx": cells}, flags=["--check"])
        assert ("too coarse for" in checked.process.stderr) == is_coarse
