"""However a case is typed or saved, it means what the clean file means."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import ROOT, cfdsim

CLEAN = """\
# Café au lait
grid = { nx = 64; lx = 2; origin = [-1, 0, 0.5]; };
time = { steps = 0; dt = 1e-3; };
boundary = { x = "slip"; };
initial = { rho = "2 - x/4"; p = 1; };
"""
CENTRES = -1 + (np.arange(64) + 0.5) / 32

SAVED = {
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
    "utf-32 big-endian without a mark": CLEAN.encode("utf-32-be"),
    "utf-16 with half a pair": (CLEAN + "# \ud83d").encode("utf-16", "surrogatepass"),
    "utf-8 with bytes of no encoding": CLEAN.replace("-", "\u2212").encode() + b"# \x81\xe9\xff",
    "latin-1": CLEAN.replace(" = ", "\u00a0= ").encode("latin-1"),
    "windows-1252 dash": CLEAN.replace("-", "\u2013").encode("cp1252"),
    "dos end of file": CLEAN.encode() + b"\x1a",
}
TYPED = {
    "crlf": ("\n", "\r\n"),
    "cr": ("\n", "\r"),
    "tabs": (" ", "\t"),
    "no-break spaces": (" ", "\u00a0"),
    "unicode minus": ("-", "\u2212"),
    "colons": (" =", ":"),
    "commas": (";", ","),
    "no semicolons": (";", ""),
    "doubled semicolons": (";", ";;"),
    "real for an integer": ("64", "64.0"),
    "exponent for an integer": ("64", "6.4E+1"),
    "leading zero": ("64", "064"),
    "plus sign": ("64", "+64"),
    "long suffix": ("64", "64L"),
    "formula for an integer": ("64", '"2^6"'),
    "bare points": ("0, 0.5", "0., .5"),
    "trailing comma": ("0.5]", "0.5,]"),
    "round list with a formula": ("[-1, 0, 0.5]", '(-1, 0.0, "1/2")'),
    "capitals": ('boundary = { x = "slip"', 'Boundary = { X = "SLIP"'),
    "one group for each end": ('x = "slip"', 'x_min = "slip"; x_max = { type = "slip"; }'),
    "formula over two lines": ('"2 - x/4"', '"2 - "  // the mean\n "x/4"'),
    "comment without a newline": ("p = 1; };\n", 'p = 1; }; # a " and a {'),
    "block comment": ("time =", '/* grid = " \n # */ time ='),
    "boundary on an inactive axis": ('x = "slip";', 'x = "slip"; y = "wall";'),
    "default of an idle key": ("time =", "gas = { prandtl = 0.70; }; time ="),
}


def assert_is_clean(result):
    snapshot = result.snapshot()
    np.testing.assert_allclose(snapshot["x"], CENTRES, atol=1e-15)
    np.testing.assert_allclose(snapshot["rho"][0, 0], 2 - CENTRES / 4, rtol=1e-15)
    assert snapshot["z_face"][0] == 0.5
    assert (result.directory / "case.cfg").read_text().count('"slip"') == 2


@pytest.mark.parametrize("name", [*SAVED, *TYPED])
def test_variant_gives_the_clean_result(run, tmp_path, name):
    content = SAVED.get(name) or CLEAN.replace(*TYPED[name]).encode()
    assert content != CLEAN.encode()
    path = tmp_path / "a <&> é.cfg"
    path.write_bytes(content)
    assert_is_clean(run(path))


def test_a_case_may_come_through_a_pipe(run):
    assert_is_clean(run(Path("/dev/stdin"), input=CLEAN))


def test_include_is_relative_to_the_including_file(run, tmp_path):
    lines = CLEAN.splitlines()
    (tmp_path / "a b").mkdir()
    (tmp_path / "a b/grid.cfg").write_text(lines[1] + '\n@include "time.cfg"', encoding="utf-16")
    (tmp_path / "a b/time.cfg").write_text(lines[2] + " # no newline")
    (tmp_path / "types.cfg").write_text('x = "slip";')
    case = f'@include "a b/grid.cfg"\nboundary = {{ @include "{tmp_path}/types.cfg" }};\n{lines[4]}'
    assert_is_clean(run(case))

    assert "case2.cfg:4: unknown key foo" in run(case + "\nfoo = 1;", expect=2).process.stderr
    (tmp_path / "a b/time.cfg").write_text("\n\ntime = { steps = -1; };")
    assert "a b/time.cfg:3: time.steps must be" in run(case, expect=2).process.stderr


def test_a_decimal_comma_locale_changes_nothing(run, tmp_path):
    command = ["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"]
    if not os.path.exists("/usr/share/i18n/locales/de_DE"):
        pytest.skip("the sources of the German locale are not installed")
    subprocess.run(command, check=True)
    # glibc's newlocale leaks its copy of LOCPATH.
    env = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8", "ASAN_OPTIONS": "detect_leaks=0"}
    assert_is_clean(run(CLEAN, env=env))


@pytest.mark.parametrize(
    "settings",
    [
        {"GRID.NX": " 2^6 "},
        {"grid.origin": "-1,0,1/2"},
        {"grid.origin": "[min(-1, 0), (0), '0.5']"},
        {"grid.dx": "1/32", "time.end": 0, "time.cfl": 0.5},
        {"boundary.x_min": "outflow", "boundary.x": '"Slip"'},
        {"initial": '{ temperature = "1/(2 - x/4)"; p = 1; }'},
        {"constants.slope": 0.25, "initial.rho": "2 - slope*x"},
        {"time.dt": "default"},
    ],
    ids=str,
)
def test_set_takes_values_as_they_are_typed(run, settings):
    assert_is_clean(run(CLEAN, settings))


@pytest.mark.parametrize(
    ("setting", "idle"),
    [
        ({"scheme.flux": "central"}, "sensor_threshold"),
        ({"gas.viscosity": 0}, "prandtl"),
        ({"constants.mu": 0}, "viscosity_law"),
        ({"grid.nz": 1}, "stretch_z"),
        ({"boundary.x": "slip"}, "u = 0.25"),
    ],
    ids=str,
)
def test_set_may_leave_keys_of_the_file_idle(run, setting, idle):
    case = """
        constants = { mu = 0.1; };
        grid = { nx = 4; lx = 1; nz = 4; lz = 1; stretch_z = 1; };
        gas = { viscosity = "mu"; viscosity_law = "power"; viscosity_exponent = 1; prandtl = 1; };
        scheme = { quadrature_points = 4; sensor_threshold = 0.1; };
        boundary = { x_min = { type = "inflow"; rho = 1; p = 1; u = 0.25; }; x_max = "outflow"; };
        time = { steps = 0; }; initial = { rho = 1; p = 1; };"""
    assert idle in (run(case).directory / "case.cfg").read_text()
    assert idle not in (run(case, setting).directory / "case.cfg").read_text()


def test_the_resolved_case_repeats_the_run(run):
    first = run(CLEAN, {"time.steps": 3, "initial.u": "0.1*noise(1)", "gas.gamma": "5/3"})
    second = run(first.directory / "case.cfg")
    assert second.summary["steps"] == 3
    for name, values in first.snapshot().items():
        np.testing.assert_array_equal(second.snapshot()[name], values)


def test_runge_kutta_coefficients_may_be_rounded(run):
    rounded = {"time.rk_a": "0, 0.555556, 1.195312", "time.rk_b": "0.333333, 0.9375, 0.533333"}
    assert run(CLEAN, {**rounded, "time.steps": 1}).summary["status"] == "finished"


def test_the_reference_of_keys_is_current():
    assert cfdsim("--keys").stdout == (ROOT / "docs/keys.md").read_text(), "run `make docs`"
