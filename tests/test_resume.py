"""However a run is stopped, resuming it gives what an unbroken run gives."""

import math
import shutil
import signal
import subprocess

import h5py
import numpy as np
import pytest

from harness import ROOT
from small_cases import (
    CASES,
    CHANNEL,
    ENDLESS,
    WAVE,
    assert_same_results,
    attribute,
    contents,
    listed_snapshots,
)

RESUME = ["--resume"]
ALWAYS_CHECKPOINT = {"output.checkpoint_minutes": 1e-9}


def assert_resumes_exactly(run, case, stopped, settings=None, device="cpu"):
    """Takes a stopped run a little further, and holds it against a straight one."""
    last_time = max(time for _, time in listed_snapshots(stopped.directory))
    settings = {**(settings or {}), "time.end": math.ceil(last_time) + 1}
    resumed = run(case, settings, flags=RESUME, into=stopped.directory, device=device)
    assert_same_results(resumed, run(case, settings, device=device))
    return resumed


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize("model", CASES)
def test_a_later_end_continues_exactly(run, device, model, precision):
    settings = {"precision": precision}
    first = run(CASES[model], settings, flags=RESUME, device=device)
    resumed = assert_resumes_exactly(run, CASES[model], first, settings, device)
    assert "resume  from" in resumed.process.stdout


@pytest.mark.parametrize("model", CASES)
def test_a_checkpoint_between_snapshots_changes_nothing(run, model):
    # So little time that each process takes one batch of steps, which ends wherever it happens to.
    settings = {"output.interval": 1e5, "output.history_steps": 1}
    flags = [*RESUME, "--max-walltime", "0.001s"]
    stopped = run(CASES[model], {**settings, **ENDLESS}, flags=flags, expect=75)
    assert "--max-walltime" in stopped.process.stderr
    assert len(stopped.snapshots) == 1
    settings["time.steps"] = stopped.summary["steps"] + 10
    resumed = run(CASES[model], settings, flags=RESUME, into=stopped.directory)
    assert_same_results(resumed, run(CASES[model], settings))


@pytest.mark.parametrize(
    ("model", "name"), [("navier-stokes", "SIGTERM"), ("advection", "SIGUSR1"), ("wave", "SIGINT")]
)
def test_a_signal_stops_at_a_checkpoint(run, model, name):
    with run.background(CASES[model], ENDLESS) as job:
        job.wait_for("snapshot_000002.h5")
        job.process.send_signal(getattr(signal, name))
        assert job.process.wait() == 75
        assert name in job.process.stderr.read()
    assert job.summary["status"] == "interrupted"
    step = attribute(job.directory / "checkpoint.h5", "step")
    assert step == job.summary["steps"] == job.history["step"][-1]
    assert_resumes_exactly(run, CASES[model], job)


def kill_while_writing(job, pattern):
    def is_frozen_in_the_act():
        if not list(job.directory.glob(pattern)):
            return False
        job.process.send_signal(signal.SIGSTOP)
        if list(job.directory.glob(pattern)):
            return True
        job.process.send_signal(signal.SIGCONT)
        return False

    job.wait_for(is_frozen_in_the_act)
    job.process.kill()
    job.process.wait()


@pytest.mark.parametrize("model", CASES)
@pytest.mark.parametrize("pattern", ["snapshot_*.part", "checkpoint.h5.part"])
def test_a_kill_in_mid_write_loses_nothing(run, model, pattern):
    with run.background(CASES[model], {**ENDLESS, **ALWAYS_CHECKPOINT}) as job:
        job.wait_for("checkpoint_previous.h5")
        kill_while_writing(job, pattern)
    with (job.directory / "history.csv").open("a") as history:
        history.write("1")  # The start of a row that the kill cut short.
    assert "resume  from" in assert_resumes_exactly(run, CASES[model], job).process.stdout


def test_a_second_cfdsim_is_refused_and_a_dead_one_blocks_nobody(run):
    with run.background(WAVE, ENDLESS) as job:
        job.wait_for("snapshot_000002.h5")
        for flag in ("--resume", "--overwrite"):
            refused = run(WAVE, flags=[flag], into=job.directory, expect=2)
            assert "another cfdsim is running" in refused.process.stderr
    assert not (job.directory / "checkpoint.h5").exists()
    changed = run(WAVE, {"grid.nx": 25}, flags=RESUME, into=job.directory, expect=2)
    assert "grid.nx: was 24" in changed.process.stderr
    assert_resumes_exactly(run, WAVE, job)


def test_a_finished_run_is_left_alone(run):
    directory = run(CHANNEL).directory
    before = contents(directory)
    for end in (1, 0.5):
        again = run(CHANNEL, {"time.end": end}, flags=RESUME, into=directory)
        assert "already finished" in again.process.stdout
    changes = {"grid.nx": 9, "gas.viscosity": 0.003, "time.end": 2}
    message = run(CHANNEL, changes, flags=RESUME, into=directory, expect=2).process.stderr
    assert "grid.nx" in message and "gas.viscosity" in message and "time.end" not in message
    assert contents(directory) == before

    (directory / "summary.json").unlink()  # As after a kill just behind the last checkpoint.
    assert_same_results(run(CHANNEL, flags=RESUME, into=directory), run(CHANNEL))

    (directory / "checkpoint.h5").unlink()
    (directory / "checkpoint_previous.h5").unlink()
    assert "is gone" in run(CHANNEL, flags=RESUME, into=directory, expect=4).process.stderr
    assert len(listed_snapshots(directory)) == 5


def test_other_output_settings_and_removed_snapshots(run):
    first = run(CHANNEL, {"time.end": 0.6})
    first.snapshots[0].unlink()
    settings = {"time.end": 2, "output.interval": 1, "output.fields": '["u"]'}
    resumed = run(CHANNEL, {**settings, "output.layout": "xyz"}, flags=RESUME, into=first.directory)
    assert listed_snapshots(resumed.directory) == [
        (f"snapshot_00000{index}.h5", time) for index, time in enumerate([0.25, 0.5, 0.6, 1, 2], 1)
    ]
    listing = (resumed.directory / "snapshots.xdmf").read_text()
    assert (listing.count(":/rho<"), listing.count(":/vis/u<")) == (3, 2)


def test_an_end_that_misses_a_multiple_by_round_off_is_not_repeated(run):
    first = run(WAVE, {"output.interval": 0.1, "time.end": 0.3})
    run(WAVE, {"output.interval": 0.1, "time.end": 0.5}, flags=RESUME, into=first.directory)
    assert [time for _, time in listed_snapshots(first.directory)] == [0, 0.1, 0.2, 0.3, 0.4, 0.5]


@pytest.mark.parametrize(
    ("interval", "end"),
    [(0.7, 2.1), (0.7, "3*0.7"), (0.1, 0.3), ("1/3", "5/3"), ("pi/10", "1.1*pi")],
)
def test_an_end_on_a_multiple_continues_exactly_however_it_is_written(run, interval, end):
    settings = {"output.interval": interval}
    first = run(WAVE, {**settings, "time.end": end})
    again = run(WAVE, {**settings, "time.end": end}, flags=RESUME, into=first.directory)
    assert "already finished" in again.process.stdout
    assert_resumes_exactly(run, WAVE, first, settings)


def test_nohup_is_kept_though_a_library_takes_the_signal(run, tmp_path):
    source = (
        "#include <signal.h>\n__attribute__((constructor)) void f() { signal(SIGHUP, SIG_DFL); }"
    )
    library = tmp_path / "like_ucx.so"
    subprocess.run(
        ["cc", "-shared", "-xc", "-", "-o", library], input=source, text=True, check=True
    )
    prefix = ["nohup", "env", f"LD_PRELOAD={library}", "ASAN_OPTIONS=verify_asan_link_order=0"]
    with run.background(WAVE, ENDLESS, prefix=prefix) as job:
        job.wait_for("snapshots.xdmf")
        job.process.send_signal(signal.SIGHUP)
        job.wait_for(f"snapshot_{len(job.snapshots) + 5:06}.h5")
        job.process.terminate()
        assert "stopped by SIGTERM" in job.process.stderr.read()


def truncate(path):
    path.write_bytes(path.read_bytes()[:-1])


def zero_a_field(path):
    with h5py.File(path, "r+") as file:
        file["u"][...] = 0


def change_the_time(path):
    with h5py.File(path, "r+") as file:
        file.attrs["time"] += 0.125


def flip_a_bit_of_the_case(path):
    path.write_bytes(path.read_bytes().replace(b"fixed", b"fixee"))


@pytest.mark.parametrize(
    "damage", [truncate, zero_a_field, change_the_time, flip_a_bit_of_the_case]
)
def test_a_damaged_checkpoint_is_named_and_the_previous_used(run, damage):
    first = run(WAVE, ALWAYS_CHECKPOINT)
    damage(first.directory / "checkpoint.h5")
    resumed = assert_resumes_exactly(run, WAVE, first)
    assert "checkpoint.h5 is damaged" in resumed.process.stderr

    for name in ("checkpoint.h5", "checkpoint_previous.h5"):
        damage(first.directory / name)
    before = contents(first.directory)
    message = run(WAVE, ENDLESS, flags=RESUME, into=first.directory, expect=4).process.stderr
    assert "checkpoint.h5 is damaged" in message and "checkpoint_previous.h5 is damaged" in message
    assert contents(first.directory) == before


def test_a_newer_format_is_refused(run):
    directory = run(WAVE, ALWAYS_CHECKPOINT).directory
    with h5py.File(directory / "checkpoint.h5", "r+") as file:
        file.attrs["format_version"] = 99
    assert "format 99" in run(WAVE, flags=RESUME, into=directory, expect=4).process.stderr


def test_files_of_format_1_still_open(run, tmp_path):
    fixtures = ROOT / "tests/fixtures/format_1"
    case = fixtures / "case.cfg"
    directory = shutil.copytree(fixtures, tmp_path / "old")
    with h5py.File(fixtures / "snapshot_000001.h5") as file:
        stored = {name: file[name][()] for name in ("rho", "u", "p")}

    resumed = run(case, {"time.steps": 4}, flags=RESUME, into=directory)
    assert "at step 2," in resumed.process.stdout
    assert len(listed_snapshots(directory)) == 2
    for name in ("snapshot_000001.h5", "checkpoint.h5"):
        start = run(case, {"initial.file": fixtures / name, "time.steps": 0}).snapshot()
        for field, values in stored.items():
            np.testing.assert_allclose(start[field], values, rtol=1e-13)


def test_averages_of_format_1_still_go_on(run, tmp_path):
    fixtures = ROOT / "tests/fixtures/format_1_averages"
    case = fixtures / "case.cfg"
    directory = shutil.copytree(fixtures, tmp_path / "old")
    run(case, {"time.steps": 8}, flags=RESUME, into=directory)
    for ours, theirs in (
        (directory, run(case, {"time.steps": 8}).directory),
        (fixtures, run(case).directory),
    ):
        with h5py.File(ours / "statistics.h5") as a, h5py.File(theirs / "statistics.h5") as b:
            assert a.attrs["samples"] == b.attrs["samples"] > 0
            assert set(a) <= set(b)
            for name in ("z", "rho", "u", "uu", "uw"):
                np.testing.assert_allclose(a[name], b[name], rtol=1e-9, atol=1e-14)


@pytest.mark.gpu
@pytest.mark.parametrize("model", CASES)
def test_a_checkpoint_moves_between_cpu_and_gpu(run, model):
    moved = run(CASES[model], {"time.end": 0.25})
    for end, device in ((0.5, "gpu"), (1, "cpu")):
        run(CASES[model], {"time.end": end}, flags=RESUME, into=moved.directory, device=device)
    for name, values in run(CASES[model]).snapshot().items():
        np.testing.assert_allclose(moved.snapshot()[name], values, rtol=0, atol=1e-11)


def test_a_finished_run_lists_only_the_keys_that_were_changed(run):
    case = """grid = { nx = 8; nz = 4; lx = 1; lz = 1; }; time = { steps = 1; };
        initial = { rho = 1; p = 1; }; output = { slices = { z = [0.5]; every_steps = 1; }; };"""
    again = run(case, {"output.fields": "mach"}, flags=["--resume"], into=run(case).directory)
    assert "output.fields: was" in again.process.stderr
    assert "output.slices.fields" not in again.process.stderr
