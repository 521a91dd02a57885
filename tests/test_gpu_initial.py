"""A GPU runs a flow's initial formulas itself, and must get what the host gets."""

import numpy as np
import pytest

from flow_cases import SINGLE, STRETCH, ends, grid

pytestmark = pytest.mark.gpu

CASE = """gas = { r = 0.7; viscosity = 0.001; }; time = { steps = 1; };
output = { precision = "double"; };
initial = { rho = "1 + 0.1*noise(1)"; p = "1 + x*y + z"; v = "noise(x)";
            w = "x < 0.5 && !(y > z)"; };"""
OF_ONE = """sin cos tan asin acos atan sinh cosh tanh sech asinh atanh exp exp2 expm1 log ln
log2 log10 log1p sqrt cbrt erf erfc tgamma j0 j1 floor ceil round trunc rint abs fabs sign"""
OF_TWO = "pow atan2 hypot fmod remainder copysign fdim fmin fmax min max"
CALLS = [f"{name}(0.5 + 0.4*noise(2))" for name in OF_ONE.split()]
CALLS += [f"{name}(2 + x, 2.5 + noise(3))" for name in OF_TWO.split()] + ["acosh(2 + z)"]
VOLUME = grid(x=35, y=9, z=11) | STRETCH | ends(z="isothermal")

CASES = {
    "every function": VOLUME | {"initial.u": f"({' + '.join(CALLS)})/50"},
    "single": VOLUME | SINGLE | {"time.cfl": "auto"},
    "implicit": VOLUME | {"time.implicit": "z"},
    "plane": grid(y=9, z=40),
    "line": grid(y=600),
    "too deep for the GPU": VOLUME | {"initial.u": "x*(1 - " * 40 + "y" + ")" * 40},
    "perturbed": VOLUME | {"initial.perturbation.temperature": "0.1*noise(4)"},
}


def step_line(run):
    return next(line for line in run.process.stdout.splitlines() if line.startswith("  step "))


def assert_same_start(run, case, settings):
    cpu, gpu = (run(case, settings, device=device) for device in ("cpu", "gpu"))
    assert step_line(gpu) == step_line(cpu)
    tolerance = 1e-5 if "precision" in settings else 1e-14
    for name, values in cpu.snapshot(0).items():
        np.testing.assert_allclose(gpu.snapshot(0)[name], values, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("name", CASES)
def test_the_first_state_and_step_are_the_hosts(run, name):
    assert_same_start(run, CASE, CASES[name])


@pytest.mark.parametrize("replaced", [" rho =", " p ="])
def test_a_temperature_stands_in(run, replaced):
    assert_same_start(run, CASE.replace(replaced, " temperature ="), VOLUME)


def test_the_step_is_limited_from_a_later_piece(run):
    settings = grid(x=4096, z=4100) | SINGLE | {"initial.u": "z > 0.9998*lz ? 50 : 0"}
    settings |= {"output.fields": "u", "output.precision": "single"}
    gpu = run(CASE, settings, device="gpu")
    assert step_line(gpu) == step_line(run(CASE, settings, flags=["--check"]))
    assert list(np.flatnonzero(gpu.snapshot(0)["u"].max(axis=(1, 2)))) == [4099]


@pytest.mark.parametrize(
    "fault",
    [
        {"initial.rho": "noise(1) + 0.99"},
        {"initial.u": "sqrt(0.9*lz - z)"},
        {"initial.u": "z > 0.9*lz ? 1e9 : 0"},
        {"initial.p": "z > 0.9*lz ? 1e39 : 1"} | SINGLE,
    ],
)
def test_a_bad_cell_is_refused_in_the_same_words(run, tmp_path, fault):
    case = tmp_path / "case.cfg"
    case.write_text(CASE)
    cpu, gpu = (run(case, VOLUME | fault, device=device, expect=2) for device in ("cpu", "gpu"))
    assert "in cell" in gpu.process.stderr
    assert gpu.process.stderr == cpu.process.stderr
    assert not gpu.directory.exists()
