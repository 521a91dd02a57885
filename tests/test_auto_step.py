"""`time.cfl = "auto"`: as long a step as the scheme bears, and never less safe than the default."""

import re

import numpy as np
import pytest

from flow_cases import CENTRAL, FLOW, assert_runs_agree, ends, grid, group
from harness import CONFIGS
from random_cases import random_flow

AUTO = {"time.cfl": "auto"}
WILLIAMSON = ([0, 5 / 9, 153 / 128], [1 / 3, 15 / 16, 8 / 15])
# Carpenter and Kennedy (1994): five stages, fourth order.
CARPENTER_KENNEDY = (
    [0, 0.4178904744998, 1.1921516946427, 1.6977846924715, 1.5141834442572],
    [0.1496590219992, 0.3792103129996, 0.8229550293870, 0.6994504559491, 0.1530572479682],
)


def last_step(run):
    return run.history["dt"][-1]


def longest_stable_step(scheme, widths, velocity, nu, mixing):
    """By von Neumann's method, for a gas with rho = c = 1, gamma = 1.4 and Pr = 0.7."""
    angles = np.meshgrid(*[np.linspace(0, np.pi, 25)] * len(widths), indexing="ij")
    first = [
        (8 * np.sin(a) - np.sin(2 * a)).ravel() / 6 / h for a, h in zip(angles, widths, strict=True)
    ]
    second = sum(
        (30 - 32 * np.cos(a) + 2 * np.cos(2 * a)).ravel() / 12 / h**2
        for a, h in zip(angles, widths, strict=True)
    )
    shift = -1j * sum(k * abs(u) for k, u in zip(first, velocity, strict=True))
    shift -= mixing * sum(16 * np.sin(a.ravel() / 2) ** 4 for a in angles)
    # Density, the velocity along the wave, and temperature.
    sound = np.array([[0, 1, 0], [1 / 1.4, 0, 1 / 1.4], [0, 0.4, 0]])
    matrices = -1j * np.linalg.norm(first, axis=0)[:, None, None] * sound
    rates = np.linalg.eigvals(matrices - nu * second[:, None, None] * np.diag([0, 4 / 3, 2]))
    rates = (rates + shift[:, None]).ravel()
    low, high = 0, 10 / np.abs(rates).max()
    for _ in range(30):
        dt, value, increment = (low + high) / 2, 1, 0
        for a, b in zip(*scheme, strict=True):
            increment = dt * rates * value - a * increment
            value = value + b * increment
        low, high = (dt, high) if np.abs(value).max() < 1 + 1e-6 else (low, dt)
    return low


@pytest.mark.parametrize("scheme", [WILLIAMSON, CARPENTER_KENNEDY], ids=["three", "five"])
@pytest.mark.parametrize(
    ("cells", "velocity", "nu", "mixing", "least_share"),
    [
        ({"x": 16}, [0.5], 0, 0, 0.9),
        ({"x": 8, "y": 8, "z": 8}, [0.1, -0.2, 0.3], 0, 0, 0.9),
        ({"y": 6, "z": 60}, [2, 0], 0, 0, 0.9),
        ({"x": 6, "y": 10, "z": 60}, [0, 0, 0], 0.002, 0, 0.65),
        ({"x": 16, "z": 16}, [0, 0], 1, 0, 0.8),
        ({"x": 16, "z": 16}, [0.3, 0], 0.01, 1, 0.55),
    ],
)
def test_the_step_is_just_inside_the_stable_one(
    run, device, scheme, cells, velocity, nu, mixing, least_share
):
    settings = (
        grid(**cells) | CENTRAL | AUTO | group("time", steps=7, rk_a=scheme[0], rk_b=scheme[1])
    )
    settings |= group("initial", rho=1, p=1 / 1.4) | {"scheme.mixing": mixing}
    settings |= {
        f"initial.{'uvw'['xyz'.index(a)]}": u for a, u in zip(cells, velocity, strict=True)
    }
    settings |= group("gas", viscosity=nu, prandtl=0.7) if nu else {}
    stable = longest_stable_step(scheme, [1 / n for n in cells.values()], velocity, nu, mixing)
    assert least_share < last_step(run(FLOW, settings, device=device)) / stable < 0.951


@pytest.mark.parametrize(
    ("case", "settings"),
    [
        ("taylor_green", {"grid.nx": 24, "grid.ny": 24, "grid.nz": 24}),
        # The cells of the channel on 256^3, in a box of a few of them.
        (
            "channel",
            group("grid", nx=4, ny=4, nz=256, lx="pi/16", ly="pi/48", stretch_z=1.5)
            | group("initial", u="1.5*(1 - z^2)", v=0, w=0),
        ),
    ],
)
def test_the_step_is_2_3_times_the_default_as_the_start_up_lines_foretell(run, case, settings):
    text = (CONFIGS / f"{case}.cfg").read_text()
    settings = settings | {"time.steps": 7}
    auto, default = run(text, settings), run(text.replace('cfl = "auto";', ""), settings)
    gain = last_step(auto) / last_step(default)
    foretold = re.search(r'"auto" would make it ([\d.]+) times', default.process.stdout)
    assert gain > 2.3
    assert float(foretold[1]) == pytest.approx(gain, abs=0.1)
    assert "would make it" not in auto.process.stdout


@pytest.mark.parametrize("high", [1.2, 10, 1e4])
def test_a_shock_keeps_the_default_step_and_its_result(run, device, high):
    settings = grid(x=100, z=6) | ends(x="slip") | {"time.steps": 30}
    settings |= group("initial", rho=1, p=f"x < 0.5 ? {high} : 1")
    default, auto = (run(FLOW, settings | more, device=device) for more in ({}, AUTO))
    assert last_step(auto) == pytest.approx(last_step(default), rel=0.01)
    assert auto.snapshot()["p"].min() > 0.999


def test_a_faint_front_across_a_long_thin_grid_is_no_stray(run):
    settings = grid(x=6000, y=2, z=2) | group("initial", rho=1, p="x < 0.5 ? 1.01 : 1")
    default, auto = (run(FLOW, settings | more | {"time.steps": 1}) for more in ({}, AUTO))
    assert last_step(auto) == pytest.approx(last_step(default), rel=1e-12)


def test_a_few_faint_flags_do_not_shorten_the_step_but_a_small_blast_does(run, device):
    def first_step(bump, more):
        spot = "(abs(x - 0.5) + abs(y - 0.5) + abs(z - 0.5) < 0.01)"
        settings = grid(x=25, y=25, z=25) | group("initial", rho=1, p=f"1 + {bump}*{spot}")
        history = run(FLOW, settings | more | {"time.steps": 1}, device=device).history
        assert (history["upwind_fraction"][0] > 0) == (bump > 0)
        return history["dt"][-1]

    assert first_step(0.002, AUTO) == pytest.approx(first_step(0, AUTO), rel=2e-3)
    assert first_step(10, AUTO) == pytest.approx(first_step(10, {}), rel=1e-12)


@pytest.mark.parametrize("first_seed", range(0, 240, 20))
def test_no_random_flow_that_the_default_step_survives_diverges(run, first_seed):
    survivors = 0
    for seed in range(first_seed, first_seed + 20):
        settings = random_flow(seed) | {"output.history_steps": 1000}
        default = run(FLOW, settings | {"time.steps": 200}, expect=None)
        if default.process.returncode == 3:
            continue
        survivors += 1
        auto = run(FLOW, settings | AUTO | {"time.end": default.summary["time"]})
        assert auto.summary["steps"] <= 204, seed
    assert survivors >= 16


@pytest.mark.parametrize(
    ("case", "courant"),
    [
        ('model = "wave"; wave = { speed = 1; }; initial = { u = "sin(2*pi*x)"; };', 0.95),
        ('model = "advection"; initial = { u = 1; w = 0; };', 0.95 * np.sqrt(3) / 1.3722),
    ],
    ids=["wave", "advection"],
)
def test_the_other_models_take_their_own_limit(run, device, case, courant):
    done = run(case, grid(x=50) | AUTO | {"time.steps": 400}, device=device)
    assert last_step(done) == pytest.approx(courant / 50, rel=2e-3)
    assert np.abs(done.snapshot()["u"]).max() < 1.01


def test_a_constant_named_auto_keeps_its_meaning(run):
    settings = grid(x=16) | group("initial", rho=1, p="1 + 0.1*sin(2*pi*x)") | {"time.steps": 8}
    named = run(FLOW + "constants = { auto = 0.3; };", settings | AUTO)
    assert_runs_agree(named, run(FLOW, settings | {"time.cfl": 0.3}), 0)


def test_the_summary_gives_the_mean_step_and_the_cost_of_a_unit_of_time(run):
    summary = run(CONFIGS / "sod.cfg").summary
    assert summary["dt_mean"] == pytest.approx(0.2 / summary["steps"], rel=1e-8)
    seconds = 1e-9 * summary["ns_per_cell_step"] * summary["cells"] * summary["steps"]
    assert summary["seconds_per_time"] == pytest.approx(seconds / 0.2, rel=0.02)
