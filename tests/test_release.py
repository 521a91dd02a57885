"""The promises of a release: its case files still run, and its directories open and resume."""

import shutil

import h5py
import numpy as np
import pytest

import plot
from gradient_reference import curl, gradient
from harness import ROOT
from plotting.options import Options
from plotting.sheets import sheets
from run_files import RunDirectory, read_csv
from small_cases import contents, listed_snapshots
from test_configs import smaller_grid

RELEASE = ROOT / "tests/fixtures/0.1.0"
FIGURES = {
    "flow": "history fields_x fields_y fields_z slice_y0 slice_z0 probes profiles wall_units",
    "characteristic": "history fields probes",
    "advection": "history fields_x fields_y fields_z slice_y0 probes",
    "wave": "history fields slice_y0 probes",
}
each_run = pytest.mark.parametrize("name", FIGURES)

# Of second order in the release, and now of the scheme's. They have a test of their own.
CORRECTED = {"vorticity_z", "vorticity_z_quantiles", "enstrophy"}


def assert_close(name, ours, theirs, what):
    """To round-off, since CPUs and compilers fuse different multiply-adds. Fields are near 1."""
    tolerance = 1e-5 if name == "characteristic" else 1e-11
    np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance, err_msg=what)


def datasets(path):
    with h5py.File(path) as file:
        return {key: item[()] for key, item in file.items() if isinstance(item, h5py.Dataset)}


def datasets_of_all_groups(path):
    with h5py.File(path) as file:
        names = []
        file.visit(names.append)
        return {name: file[name][()] for name in names if isinstance(file[name], h5py.Dataset)}


@pytest.fixture
def old(name, tmp_path):
    return shutil.copytree(RELEASE / name, tmp_path / name)


@pytest.mark.parametrize("case", sorted(RELEASE.glob("configs/*.cfg")), ids=lambda case: case.stem)
def test_its_shipped_cases_run(run, case):
    result = run(case, dict.fromkeys(smaller_grid(case), 24) | {"time.steps": 2})
    assert (result.summary["status"], result.summary["steps"]) == ("finished", 2)


@each_run
def test_its_resolved_cases_give_its_results(run, name):
    ours = run(RELEASE / name / "case.cfg").snapshot()
    stored = datasets(RELEASE / name / "snapshot_000001.h5")
    for key in stored.keys() - CORRECTED:
        assert_close(name, ours[key], stored[key], key)


def test_its_vorticity_and_enstrophy_differ_only_by_their_order(run):
    ours = run(RELEASE / "flow/case.cfg").directory
    fields = datasets(RELEASE / "flow/snapshot_000001.h5")
    shares = np.diff(fields["z_face"]) / np.ptp(fields["z_face"])
    for directory, order in ((RELEASE / "flow", 2), (ours, 4)):
        vorticity = curl(gradient(fields, order, walls="z"))
        enstrophy = (fields["rho"] * (vorticity**2).sum(0) / 2).mean((1, 2)) @ shares
        written = datasets(directory / "snapshot_000001.h5") | read_csv(directory / "history.csv")
        assert_close("flow", written["vorticity_z"], vorticity[2], f"at order {order}")
        quantiles = np.quantile(vorticity[2], [0.1, 0.5], axis=(1, 2)).T
        assert_close("flow", written["vorticity_z_quantiles"], quantiles, f"at order {order}")
        assert_close("flow", written["enstrophy"][-1], enstrophy, f"at order {order}")


@each_run
@pytest.mark.parametrize("engine", ["h5netcdf", "netcdf4"])
def test_its_files_open_in_xarray(name, engine):
    xarray = pytest.importorskip("xarray")
    for path in (RELEASE / name).glob("s*.h5"):
        data = xarray.load_dataset(path, engine=engine)
        dimensions = (
            "z" if path.stem == "statistics" else "xyz" if name == "characteristic" else "zyx"
        )
        assert data.u.dims == tuple(dimensions)
        np.testing.assert_array_equal(data.u, datasets(path)["u"])


@each_run
def test_its_runs_are_drawn(name, tmp_path):
    drawn = sheets({name: RunDirectory(RELEASE / name)}, Options())
    assert list(drawn) == FIGURES[name].split()
    assert plot.main([str(RELEASE / name), "--figure", "fields", "--output", str(tmp_path)]) == 0
    assert list(tmp_path.glob("fields*.png"))


@each_run
@pytest.mark.parametrize("file", ["snapshot_000001.h5", "checkpoint.h5"])
def test_its_files_start_a_run(run, name, file):
    start = run(RELEASE / f"{name}.cfg", {"initial.file": RELEASE / name / file, "time.steps": 0})
    stored, ours = datasets(RELEASE / name / "snapshot_000001.h5"), start.snapshot()
    for key in stored.keys() - {"time"} - CORRECTED:
        assert_close(name, ours[key], stored[key], key)


@each_run
def test_its_finished_runs_are_left_alone(run, name, old):
    run(RELEASE / f"{name}.cfg", flags=["--resume"], into=old)
    assert contents(RELEASE / name).items() <= contents(old).items()


@each_run
def test_its_runs_go_on_as_they_did(run, name, old, device):
    run(RELEASE / f"{name}.cfg", {"time.end": 2}, flags=["--resume"], into=old, device=device)
    continued = RELEASE / f"{name}_continued"
    for path in (RELEASE / name).glob("s*_*.h5"):
        assert (old / path.name).read_bytes() == path.read_bytes()
    assert listed_snapshots(old) == listed_snapshots(continued)
    for path in continued.glob("*.xdmf"):
        listed = (old / path.name).read_text().count("<Time ")
        assert listed == path.read_text().count("<Time ") == 3

    for path in [*continued.glob("*.h5"), *continued.glob("*.csv")]:
        read = read_csv if path.suffix == ".csv" else datasets
        ours, theirs = read(old / path.name), read(path)
        for key in theirs.keys() - CORRECTED:
            assert_close(name, ours[key], theirs[key], f"{key} in {path.name}")
    for path in (RELEASE / name).glob("*.csv"):
        ours = read_csv(old / path.name)
        for key, values in read_csv(path).items():
            np.testing.assert_array_equal(ours[key][: len(values)], values)
    assert sheets({name: RunDirectory(old)}, Options(figures=["history"]))["history"].panels


def test_a_run_with_open_faces_a_body_scalars_and_budgets_goes_on_as_it_did(run, tmp_path):
    release = RELEASE.with_name("0.2.0")
    old = shutil.copytree(release / "open", tmp_path / "open")
    run(release / "open.cfg", {"time.end": 1}, flags=["--resume"], into=old)
    for name in ("snapshot_000002.h5", "statistics.h5", "forces.csv", "history.csv"):
        read = read_csv if name.endswith(".csv") else datasets_of_all_groups
        ours = read(old / name)
        for key, values in read(release / "open_continued" / name).items():
            assert_close("open", ours[key], values, f"{key} in {name}")
