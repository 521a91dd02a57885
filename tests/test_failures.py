"""Each failure is made to happen, and must explain itself and leave the earlier files whole."""

import os
import re
import resource
import shutil
import subprocess

import h5py
import numpy as np
import pytest

from small_cases import CASES, CHANNEL, WAVE, assert_same_results, contents, listed_snapshots

UNSTABLE = {"navier-stokes": 0.3, "advection": 1.2, "wave": 0.2}


@pytest.mark.parametrize("model", CASES)
def test_divergence_is_explained_and_never_stored(run, device, model):
    settings = {
        "time.dt": UNSTABLE[model],
        "time.steps": 100000,
        "output.every_steps": 50 if model == "wave" else 1,
        "output.checkpoint_minutes": 1e-9,
    }
    result = run(CASES[model], settings, device=device, expect=3)
    found = re.search(
        r"diverged at step (\d+), time \S+: \w+ = \S+ in cell \(\d+, \d+, \d+\), "
        r"at \(x, y, z\) = \(.*\)\.\nTry a time.dt below",
        result.process.stderr,
    )
    assert found, result.process.stderr
    assert (result.summary["status"], result.summary["steps"]) == ("diverged", int(found[1]))
    assert result.history["step"][-1] < int(found[1])
    assert len(listed_snapshots(result.directory)) == len(result.snapshots)
    for path in [*result.snapshots, result.directory / "checkpoint.h5"]:
        with h5py.File(path) as file:
            assert file.attrs["step"] < int(found[1])
            assert all(np.isfinite(file[name]).all() for name in file if name != "vis")


def test_a_diverged_run_goes_on_with_a_shorter_step(run):
    settings = {"time.end": 30, "output.every_steps": 1, "output.checkpoint_minutes": 1e-9}
    case = CASES["navier-stokes"]
    first = run(case, {**settings, "time.dt": UNSTABLE["navier-stokes"]}, expect=3)
    assert "--resume" in first.process.stderr
    settings["time.end"] = first.summary["time"] + 1
    second = run(case, {**settings, "time.cfl": 0.5}, flags=["--resume"], into=first.directory)
    assert second.summary["status"] == "finished"
    assert second.summary["time"] == settings["time.end"]


def test_overflow_of_single_precision_output_is_a_divergence(run):
    settings = {"time.dt": 0.2, "time.steps": 100, "output.every_steps": 10}
    result = run(WAVE, {**settings, "output.precision": "single"}, expect=3)
    assert "too large for single precision" in result.process.stderr
    assert result.summary["status"] == "diverged"
    assert np.isfinite(result.snapshot()["u"]).all()


@pytest.mark.parametrize("model", CASES)
def test_too_little_memory_is_found_before_any_work(run, device, model):
    huge = {"grid.nx": 20000, "grid.ny": 20000, "grid.nz": 2000, "grid.lz": 2}
    result = run(CASES[model], huge, device=device, expect=5)
    assert re.search(
        r"too little .* needs [\d.]+ TB, and [\d.]+ .B are free", result.process.stderr
    )
    assert not result.directory.exists()


def test_a_bad_initial_state_writes_nothing(run):
    result = run(CHANNEL, {"initial.rho": "x > 3.5 && z > 0.8 ? -1 : 1"}, expect=2)
    assert "initial.rho is -1 in cell (7, 0, 8)" in result.process.stderr
    assert not result.directory.exists()


def with_file_size_limit(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


@pytest.mark.parametrize(
    ("name", "size", "settings"),
    [
        ("case.cfg", 100, {}),
        ("snapshot_000000.h5", 3000, {}),
        ("snapshot_000000.h5", 30000, {}),
        ("checkpoint.h5", 20000, {"output.fields": '["u"]'}),
        ("history.csv", 60000, {"output.history_steps": 1, "time.end": 30, "output.interval": 10}),
        ("snapshots.xdmf", 45000, {"output.interval": 1 / 28}),
    ],
)
def test_a_full_disk_names_the_file_and_resume_recovers(run, name, size, settings):
    settings = {**settings, "output.checkpoint_minutes": 1e-9}
    full = run(CHANNEL, settings, expect=4, **with_file_size_limit(size))
    assert f"cannot write {full.directory / name}: File too large" in full.process.stderr
    assert not list(full.directory.glob("*.part"))
    if full.snapshots:
        assert listed_snapshots(full.directory)
        assert np.isfinite(full.snapshot()["u"]).all()
        assert (full.directory / "history.csv").read_text().endswith("\n")
    resumed = run(CHANNEL, settings, flags=["--resume"], into=full.directory)
    assert_same_results(resumed, run(CHANNEL, settings))


@pytest.fixture
def as_ordinary_user():
    """A prefix under which permissions bind, even for root."""
    if os.geteuid() != 0:
        return []
    prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    if not shutil.which("setpriv") or subprocess.run([*prefix, "true"], check=False).returncode:
        pytest.skip("root can write anywhere")
    return prefix


def test_a_read_only_directory(run, as_ordinary_user):
    directory = run(WAVE).directory
    before = contents(directory)
    directory.chmod(0o555)
    for into in (directory, directory / "below"):
        options = {"flags": ["--resume"], "into": into, "prefix": as_ordinary_user}
        message = run(WAVE, {"time.end": 2}, expect=4, **options).process.stderr
        assert str(into) in message and "Permission denied" in message
    directory.chmod(0o755)
    assert contents(directory) == before


def test_a_file_in_the_place_of_the_directory(run, tmp_path):
    taken = tmp_path / "taken"
    taken.write_text("mine")
    assert "Not a directory" in run(WAVE, into=taken, expect=4).process.stderr
    assert taken.read_text() == "mine"
