"""A build with three ghost layers and six variables, which CFDSIM_ENLARGED names, against the usual
one. They differ by round-off, as faces near walls sum in another order. See make/enlarged.mk."""

import os
import re

import pytest

from flow_cases import CENTRAL, FLOW, POWER, assert_runs_agree, ends, grid, quadrature
from mpi_cases import assert_same_run
from small_cases import CHANNEL
from test_gpu_flow import CASES, COMMON, GRAVITY
from test_implicit import CHANNEL as FLAT_CHANNEL

ENLARGED = os.environ.get("CFDSIM_ENLARGED")

pytestmark = pytest.mark.skipif(not ENLARGED, reason="needs the build of `make test-enlarged`")

TRACED = {"output.fields": "mach"}
ALL_CASES = CASES | {
    "traced line": TRACED | grid(y=70) | quadrature(3, "characteristic") | ends(y="slip"),
    "traced plane": TRACED
    | grid(x=37, z=19)
    | quadrature(2, "characteristic")
    | ends(x=("slip", "outflow")),
}
# Axes with as few cells as there are ghost layers, or fewer.
for cells in (2, 3, 4):
    box = grid(x=cells, y=cells, z=cells) | POWER | GRAVITY
    ALL_CASES[f"{cells} closed"] = box | ends(x="slip", y="adiabatic", z="sliding") | quadrature(3)
    ALL_CASES[f"{cells} open"] = box | ends(x=("inflow", "pressure"), z=("isothermal", "outflow"))
    ALL_CASES[f"{cells} periodic"] = box | CENTRAL


def test_it_takes_more_memory(run):
    def megabytes(**binary):
        report = run(CHANNEL, grid(x=64, y=64, z=64), flags=["--check"], **binary).process.stdout
        return float(re.search(r"memory\D+([\d.]+) Mi?B", report)[1])

    # Either change alone makes a state at most 1.2 times as large.
    assert megabytes(binary=ENLARGED) > 1.2 * megabytes()


@pytest.mark.parametrize("name", ALL_CASES)
def test_same_answers(run, device, name):
    settings = COMMON | ALL_CASES[name]
    enlarged = run(FLOW, settings, device=device, binary=ENLARGED)
    tolerance = 1e-4 if settings.get("precision") == "single" else 1e-11
    assert_runs_agree(enlarged, run(FLOW, settings, device=device), tolerance)


WATCHED = {
    "statistics.start": 0,
    "statistics.every_steps": 2,
    "output.probes": "1,1,0.9",
    "output.slices.z": -0.9,
    "output.slices.every_steps": 9,
}


def test_same_implicit_steps(run, device):
    settings = FLAT_CHANNEL | {"time.steps": 20}
    enlarged = run(FLOW, settings, device=device, binary=ENLARGED)
    assert_runs_agree(enlarged, run(FLOW, settings, device=device), 1e-11)


def test_same_statistics_probes_slices_and_checkpoints(run, device):
    enlarged = run(CHANNEL, WATCHED, device=device, binary=ENLARGED)
    assert_same_run(enlarged, run(CHANNEL, WATCHED, device=device), 1e-11)


def test_it_resumes_with_the_same_bits(run, device):
    options = {"device": device, "binary": ENLARGED}
    first = run(CHANNEL, WATCHED | {"time.end": 0.5}, **options)
    resumed = run(CHANNEL, WATCHED, flags=["--resume"], into=first.directory, **options)
    assert_runs_agree(resumed, run(CHANNEL, WATCHED, **options), 0)
